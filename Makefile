VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORM = $(shell go env GOOS)-$(shell go env GOARCH)
XVFB = $(if $(filter Linux,$(shell uname -s)),xvfb-run -a -s "-screen 0 1280x800x24")
PURE = ./geom ./octree ./anim ./model ./scene ./shadow ./cull ./shaders ./assets/... ./internal/jobs \
	./internal/lod ./internal/rig ./internal/world ./internal/visibility ./internal/pathtracer ./internal/probes ./internal/rt ./reference
QEMU = $(if $(and $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m)),$(shell command -v apt-get || command -v qemu-aarch64)),qemu-aarch64)
SLOW_EMULATED = EveryRay|AShadow
# What macOS lacks, and GPU timers.
OPTIONAL = -GL_ARB_multi_draw_indirect -GL_ARB_base_instance -GL_ARB_clip_control -GL_EXT_texture_filter_anisotropic \
	-GL_ARB_timer_query -GL_EXT_timer_query

MINGW = CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc
STAMP = -trimpath -ldflags "-X $(shell go list -m)/testbed.release=$(VERSION)"
# These have targets of their own.
SLOW = Soak|Release

.PHONY: demo build deps test race soak portable compat fuzz lint generate bench zink mesa softpipe spills cross dist

demo: build
	bin/shadowdemo $(SCENE)

deps:
	@scripts/deps.sh build

build: deps
	CGO_ENABLED=1 go build -o bin/shadowdemo ./cmd/shadowdemo

test:
	@scripts/deps.sh test
	CGO_ENABLED=1 $(XVFB) go test -timeout 30m -skip "$(SLOW)" $(TESTFLAGS) ./...

race:
	@scripts/deps.sh test
	CGO_ENABLED=1 $(XVFB) go test -timeout 30m -race -short $(TESTFLAGS) $$(go list ./... | grep -v /bench/)

soak: deps
	CGO_ENABLED=1 go test -timeout 30m -run Soak $(TESTFLAGS) ./render

# What runs on other machines: plain OpenGL 4.1, plain Go in place of AVX2, and NEON.
portable:
	@scripts/deps.sh portable
	MESA_EXTENSION_OVERRIDE="$(OPTIONAL)" CGO_ENABLED=1 go test -timeout 30m -count=1 -skip Soak ./render
	CGO_ENABLED=0 go test -tags purego ./octree ./anim ./scene ./internal/visibility ./internal/rt ./internal/pathtracer
	CGO_ENABLED=0 GOARCH=arm64 go build ./...
	$(if $(QEMU),CGO_ENABLED=0 GOARCH=arm64 go test -short -skip "$(SLOW_EMULATED)" -exec $(QEMU) ./octree ./anim ./internal/visibility ./internal/rt ./internal/probes)
	$(if $(QEMU),CGO_ENABLED=0 GOARCH=arm64 go test -run Kernel -exec $(QEMU) ./internal/lod)
	cd tools && go test ./neon

# Needs the repository's history.
compat:
	@scripts/deps.sh test
	CGO_ENABLED=1 $(XVFB) go test -timeout 30m -count=1 -run Release $(TESTFLAGS) ./testbed

fuzz:
	scripts/fuzz.sh

lint: deps
	go vet ./...
	CGO_ENABLED=0 go vet ./...
	CGO_ENABLED=0 GOARCH=arm64 go vet ./octree ./anim ./internal/visibility ./internal/rt ./internal/lod ./internal/probes
	cd tools && go vet ./... && go build -o ../bin/ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	bin/golangci-lint run
	cd tools && ../bin/golangci-lint run
	scripts/generate.sh check

generate:
	scripts/generate.sh

bench: build
	@scripts/deps.sh bench
	bench/run.sh

zink: build
	@scripts/deps.sh zink
	scripts/driver.sh zink bin/shadowdemo check
	scripts/driver.sh zink go test -timeout 60m -count=1 -skip Soak $(TESTFLAGS) ./render

# The newest Mesa that conda-forge has. Needs micromamba.
mesa: build
	scripts/driver.sh mesa bin/shadowdemo check
	scripts/driver.sh mesa go test -timeout 60m -count=1 -skip Soak $(TESTFLAGS) ./render

softpipe: build
	scripts/driver.sh softpipe bin/shadowdemo check

# What Mesa's compilers for Intel and NVIDIA make of the shaders.
spills: build
	@scripts/deps.sh spills
	scripts/shims.sh
	scripts/spills.sh $(SCENE)

cross:
	@scripts/deps.sh cross
	$(MINGW) go build -o bin/shadowdemo.exe ./cmd/shadowdemo
	$(MINGW) go test -c -o bin/render.test.exe ./render
	$(XVFB) scripts/wine.sh
	CGO_ENABLED=0 GOARCH=arm64 go test -timeout 60m -short -exec qemu-aarch64 $(PURE)

# On Debian it makes the archive for Windows too.
dist: NAME = shadowpass-$(VERSION)
dist:
	@scripts/deps.sh dist
	rm -rf dist/$(NAME)-$(PLATFORM)
	CGO_ENABLED=1 go build $(STAMP) -o dist/$(NAME)-$(PLATFORM)/ ./cmd/shadowdemo
	cp -R README.md LICENSE docs examples dist/$(NAME)-$(PLATFORM)
	tar -C dist -czf dist/$(NAME)-$(PLATFORM).tar.gz $(NAME)-$(PLATFORM)
ifneq ($(shell command -v apt-get),)
	rm -rf dist/$(NAME)-windows-amd64 dist/$(NAME)-windows-amd64.zip
	$(MINGW) go build $(STAMP) -o dist/$(NAME)-windows-amd64/ ./cmd/shadowdemo
	cp -R README.md LICENSE docs examples dist/$(NAME)-windows-amd64
	cd dist && zip -qr $(NAME)-windows-amd64.zip $(NAME)-windows-amd64
endif
