version: "2"

linters:
  enable: [depguard, errorlint, gocritic, gochecknoglobals, misspell, nilerr, revive, thelper, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: ["fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "(*os.File).Close"]
    revive:
      rules: [{ name: exported }, { name: package-comments }, { name: context-as-argument }, { name: error-strings }, { name: unreachable-code }]
    # A package imports only from the floors below its own.
    depguard:
      rules:
        floor0:
          files: ["**/geom/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/octree
            - pkg: github.com/shadowpass/shadowpass/anim
            - pkg: github.com/shadowpass/shadowpass/shaders
            - pkg: github.com/shadowpass/shadowpass/internal/world
            - pkg: github.com/shadowpass/shadowpass/scene
            - pkg: github.com/shadowpass/shadowpass/shadow
            - pkg: github.com/shadowpass/shadowpass/cull
            - pkg: github.com/shadowpass/shadowpass/internal/gpu
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
        floor1:
          files: ["**/octree/*.go", "**/anim/*.go", "**/shaders/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/internal/world
            - pkg: github.com/shadowpass/shadowpass/scene
            - pkg: github.com/shadowpass/shadowpass/shadow
            - pkg: github.com/shadowpass/shadowpass/cull
            - pkg: github.com/shadowpass/shadowpass/internal/gpu
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
            - pkg: github.com/shadowpass/shadowpass/octree$
            - pkg: github.com/shadowpass/shadowpass/anim$
            - pkg: github.com/shadowpass/shadowpass/shaders$
        floor2:
          files: ["**/internal/world/*.go", "**/scene/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/shadow
            - pkg: github.com/shadowpass/shadowpass/cull
            - pkg: github.com/shadowpass/shadowpass/internal/gpu
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
        floor3:
          files: ["**/shadow/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/cull
            - pkg: github.com/shadowpass/shadowpass/internal/gpu
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
        floor4:
          files: ["**/cull/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/internal/gpu
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
        floor5:
          files: ["**/internal/gpu/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/render
            - pkg: github.com/shadowpass/shadowpass/assets
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace
            - pkg: github.com/shadowpass/shadowpass/testbed
        floor6:
          files: ["**/render/*.go", "**/assets/*.go", "**/internal/raytrace/*.go", "**/assets/internal/*/*.go", "!$test"]
          deny:
            - pkg: github.com/shadowpass/shadowpass/testbed
            - pkg: github.com/shadowpass/shadowpass/render$
            - pkg: github.com/shadowpass/shadowpass/assets$
            - pkg: github.com/shadowpass/shadowpass/internal/raytrace$
  exclusions:
    rules:
      # go-gl's function pointers are global, a linker can set only a variable, and the trials keep tables.
      - { path: "internal/gpu/gpu.go|testbed/testbed.go|bench/trials/", linters: [gochecknoglobals] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
