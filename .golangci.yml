version: "2"

linters:
  enable: [depguard, errorlint, gocritic, gochecknoglobals, lll, misspell, nilerr, revive, thelper, unconvert, unparam, usetesting]
  settings:
    lll: { line-length: 120, tab-width: 4 }
    errcheck:
      exclude-functions: ["fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "(*os.File).Close"]
    revive:
      rules: [{ name: exported }, { name: package-comments }, { name: context-as-argument }, { name: error-strings }, { name: unreachable-code }]
    # A package imports only from the floors below its own. Each rule lists those that it uses.
    depguard:
      rules:
        floor0:
          files: ["**/{geom,linear}/*.go", "**/internal/{clock,files,floats,half,lists,parallel,prefetch,simd,spline,srgb,window,words}/*.go", "!$test"]
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
        floor1:
          files: ["**/{octree,anim,shaders,internal/bvh,internal/detail,internal/halve,internal/jobs,internal/subject}/*.go",
            "**/internal/{film,hdrfile,hdrfile/exr,microfacet,mikktspace,mipmap,sky}/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/clock
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/floats
            - github.com/shadowpass/shadowpass/internal/half
            - github.com/shadowpass/shadowpass/internal/halve
            - github.com/shadowpass/shadowpass/internal/hdrfile/exr
            - github.com/shadowpass/shadowpass/internal/lists
            - github.com/shadowpass/shadowpass/internal/microfacet
            - github.com/shadowpass/shadowpass/internal/simd
            - github.com/shadowpass/shadowpass/internal/srgb
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/linear
        floor2:
          files: ["**/{scene,internal/world}/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/detail
            - github.com/shadowpass/shadowpass/internal/floats
            - github.com/shadowpass/shadowpass/internal/halve
            - github.com/shadowpass/shadowpass/internal/lists
            - github.com/shadowpass/shadowpass/internal/bvh
            - github.com/shadowpass/shadowpass/internal/sky
            - github.com/shadowpass/shadowpass/internal/subject
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/octree
        floor3:
          files: ["**/{shadow,internal/extent,internal/shading,internal/glsl}/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/halve
            - github.com/shadowpass/shadowpass/internal/prefetch
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/shaders
        floor4:
          files: ["**/{cull,internal/drawlist,internal/exact,internal/gpu,internal/occlusion,internal/see}/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/bvh
            - github.com/shadowpass/shadowpass/internal/detail
            - github.com/shadowpass/shadowpass/internal/floats
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/lists
            - github.com/shadowpass/shadowpass/internal/occlusion
            - github.com/shadowpass/shadowpass/internal/prefetch
            - github.com/shadowpass/shadowpass/internal/shading
            - github.com/shadowpass/shadowpass/internal/simd
            - github.com/shadowpass/shadowpass/internal/window
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/octree
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/shadow
        floor5-render:
          files: ["**/render/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/cull
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/detail
            - github.com/shadowpass/shadowpass/internal/drawlist
            - github.com/shadowpass/shadowpass/internal/exact
            - github.com/shadowpass/shadowpass/internal/glsl
            - github.com/shadowpass/shadowpass/internal/gpu
            - github.com/shadowpass/shadowpass/internal/half
            - github.com/shadowpass/shadowpass/internal/jobs
            - github.com/shadowpass/shadowpass/internal/lists
            - github.com/shadowpass/shadowpass/internal/microfacet
            - github.com/shadowpass/shadowpass/internal/occlusion
            - github.com/shadowpass/shadowpass/internal/see
            - github.com/shadowpass/shadowpass/internal/shading
            - github.com/shadowpass/shadowpass/internal/sky
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/render/internal
            - github.com/shadowpass/shadowpass/scene
            - github.com/shadowpass/shadowpass/shaders
            - github.com/shadowpass/shadowpass/shadow
        floor5-assets:
          files: ["**/assets/**.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/anim
            - github.com/shadowpass/shadowpass/assets/internal
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/extent
            - github.com/shadowpass/shadowpass/internal/files
            - github.com/shadowpass/shadowpass/internal/hdrfile
            - github.com/shadowpass/shadowpass/internal/lists
            - github.com/shadowpass/shadowpass/internal/shading
            - github.com/shadowpass/shadowpass/internal/sky
            - github.com/shadowpass/shadowpass/internal/spline
            - github.com/shadowpass/shadowpass/internal/srgb
            - github.com/shadowpass/shadowpass/internal/subject
            - github.com/shadowpass/shadowpass/internal/words
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/scene
        floor5-raytrace:
          files: ["**/{reference,internal/raytrace,internal/score}/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/shadowpass/shadowpass/ }]
          allow:
            - github.com/shadowpass/shadowpass/internal/mikktspace
            - github.com/shadowpass/shadowpass/internal/mipmap
            - github.com/shadowpass/shadowpass/internal/parallel
            - github.com/shadowpass/shadowpass/geom
            - github.com/shadowpass/shadowpass/internal/bvh
            - github.com/shadowpass/shadowpass/internal/film
            - github.com/shadowpass/shadowpass/internal/microfacet
            - github.com/shadowpass/shadowpass/internal/raytrace
            - github.com/shadowpass/shadowpass/internal/score
            - github.com/shadowpass/shadowpass/internal/shading
            - github.com/shadowpass/shadowpass/internal/sky
            - github.com/shadowpass/shadowpass/internal/srgb
            - github.com/shadowpass/shadowpass/internal/world
            - github.com/shadowpass/shadowpass/linear
            - github.com/shadowpass/shadowpass/scene
  exclusions:
    rules:
      # go-gl's function pointers are global, a linker can set only a variable, and the trials keep tables.
      - { path: "internal/gpu/driver.go|testbed/testbed.go|bench/trials/", linters: [gochecknoglobals] }
      # JSON in a raw string cannot be wrapped without changing it.
      - { path: "assets/gltf_test.go|internal/gltftest/", linters: [lll] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
