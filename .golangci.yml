version: "2"

linters:
  enable: [depguard, errorlint, gocritic, gochecknoglobals, lll, misspell, nilerr, revive, thelper, unconvert, unparam, usetesting]
  settings:
    lll: { line-length: 120, tab-width: 4 }
    errcheck:
      exclude-functions: ["fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "(*os.File).Close"]
    revive:
      rules: [{ name: exported }, { name: package-comments }, { name: context-as-argument }, { name: error-strings }, { name: unreachable-code }]
    # A package imports from its own floor and from those below it. Each rule lists a floor's packages, and everything
    # of ours that they may import. assets, render and reference stand side by side. docs/architecture.md draws them.
    depguard:
      rules:
        basics:
          files: ["**/{geom,linear,internal/cpu,internal/files,internal/glsl,internal/hdrfile,internal/jobs,internal/spatial,internal/tomledit,internal/words}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
        algorithms:
          files: ["**/{anim,octree,shaders,internal/gpu,internal/lod}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
        descriptions:
          files: ["**/{model,internal/pbr,internal/rig,internal/rt}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
        world:
          files: ["**/{scene,internal/world}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/internal/world
        visibility:
          files: ["**/{cull,shadow,internal/probes,internal/visibility}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/shadow
            - github.com/shadowpass/shadowpass/internal/probes
            - github.com/shadowpass/shadowpass/internal/visibility
        assets:
          files: ["**/assets/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/shadow
            - github.com/shadowpass/shadowpass/internal/probes
            - github.com/shadowpass/shadowpass/internal/visibility
            - github.com/shadowpass/shadowpass/assets
        render:
          files: ["**/render/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/shadow
            - github.com/shadowpass/shadowpass/internal/probes
            - github.com/shadowpass/shadowpass/internal/visibility
            - github.com/shadowpass/shadowpass/render
        reference:
          files: ["**/{reference,internal/pathtracer}/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/internal/cpu
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/tomledit
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/spatial
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/lod
            - github.com/shadowpass/shadowpass/model
            - github.com/shadowpass/shadowpass/internal/pbr
            - github.com/shadowpass/shadowpass/internal/rig
            - github.com/shadowpass/shadowpass/internal/rt
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/shadow
            - github.com/shadowpass/shadowpass/internal/probes
            - github.com/shadowpass/shadowpass/internal/visibility
            - github.com/shadowpass/shadowpass/reference
            - github.com/shadowpass/shadowpass/internal/pathtracer
  exclusions:
    rules:
      # go-gl's function pointers are global, a linker can set only a variable, and the trials keep tables.
      - { path: "internal/gpu/driver.go|testbed/testbed.go|bench/trials/", linters: [gochecknoglobals] }
      # JSON in a raw string cannot be wrapped without changing it.
      - { path: "assets/gltf_test.go|internal/testkit/gltftest.go", linters: [lll] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
