VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORM = $(shell go env GOOS)-$(shell go env GOARCH)
XVFB = $(if $(filter Linux,$(shell uname -s)),xvfb-run -a -s "-screen 0 1280x800x24")
PURE = ./geom ./octree ./anim ./scene ./shadow ./cull ./shaders ./assets/... ./internal/jobs ./internal/see \
	./internal/detail ./internal/occlusion ./internal/glsl ./internal/raytrace ./internal/bvh ./reference
QEMU = $(if $(and $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m)),$(shell command -v apt-get || command -v qemu-aarch64)),qemu-aarch64)
SLOW_EMULATED = EveryRay|AShadow
# What macOS lacks, and GPU timers.
OPTIONAL = -GL_ARB_multi_draw_indirect -GL_ARB_base_instance -GL_ARB_clip_control -GL_EXT_texture_filter_anisotropic \
	-GL_ARB_timer_query -GL_EXT_timer_query

.PHONY: demo build deps test lint generate api bench cross dist

demo: build
	bin/shadowdemo $(SCENE)

deps:
	@scripts/deps.sh build

build: deps
	CGO_ENABLED=1 go build -o bin/shadowdemo ./cmd/shadowdemo

test:
	@scripts/deps.sh test
	CGO_ENABLED=1 $(XVFB) go test -timeout 30m $(TESTFLAGS) ./...
	CGO_ENABLED=1 $(XVFB) go test -timeout 30m -race -short $$(go list ./... | grep -v /bench/)
	MESA_EXTENSION_OVERRIDE="$(OPTIONAL)" CGO_ENABLED=1 go test -count=1 -skip Soak ./render
	CGO_ENABLED=0 go test -tags purego ./octree ./anim ./scene ./internal/occlusion ./internal/raytrace
	CGO_ENABLED=0 GOARCH=arm64 go build ./...
	$(if $(QEMU),CGO_ENABLED=0 GOARCH=arm64 go test -short -skip "$(SLOW_EMULATED)" -exec $(QEMU) ./octree ./anim ./internal/occlusion ./internal/bvh)
	cd tools && go test ./neon

lint: deps
	go vet ./...
	CGO_ENABLED=0 go vet ./...
	CGO_ENABLED=0 GOARCH=arm64 go vet ./octree ./anim ./internal/occlusion ./internal/bvh
	cd tools && go vet ./... && go build -o ../bin/ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	bin/golangci-lint run
	cd tools && ../bin/golangci-lint run
	scripts/generate.sh check
	cd tools && go run ./api check ..

generate:
	scripts/generate.sh

# Records the exported names. Run it after adding one.
api: deps
	cd tools && go run ./api record ..

bench: build
	@scripts/deps.sh bench
	bench/run.sh

cross:
	@scripts/deps.sh cross
	CGO_ENABLED=0 GOARCH=arm64 go test -short -exec qemu-aarch64 $(PURE)
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc go build -o bin/shadowdemo.exe ./cmd/shadowdemo

dist: NAME = shadowpass-$(VERSION)-$(PLATFORM)
dist: deps
	rm -rf dist/$(NAME)
	CGO_ENABLED=1 go build -trimpath -ldflags "-X $(shell go list -m)/testbed.release=$(VERSION)" -o dist/$(NAME)/ ./cmd/shadowdemo
	cp -R README.md LICENSE docs examples dist/$(NAME)
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)
