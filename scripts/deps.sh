#!/bin/sh
# Installs the system packages that a job needs, if any are missing: build, or a target of the Makefile.
set -eu
job=$1

as_root() {
	echo "+ $*" >&2
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if command -v apt-get >/dev/null; then
	wanted="gcc libc6-dev pkg-config libgl-dev libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev
		libgl1 libegl-dev libegl-mesa0 libglx-mesa0 libgl1-mesa-dri"
	case $job in
	test) wanted="$wanted git xvfb xauth xdotool x11-xkb-utils glslang-tools gltfpack draco imagemagick chromium" ;;
	portable) [ "$(uname -m)" = aarch64 ] || wanted="$wanted qemu-user binutils-aarch64-linux-gnu" ;;
	zink) wanted="$wanted mesa-vulkan-drivers" ;;
	spills) wanted="$wanted libdrm-dev" ;;
	dist) wanted="$wanted gcc-mingw-w64-x86-64 zip" ;;
	bench) wanted="$wanted xvfb xauth python3 g++ libbullet-dev nlohmann-json3-dev godot3-runner" ;;
	cross) wanted="$wanted qemu-user gcc-mingw-w64-x86-64 wine wine64 xvfb xauth xdotool gltfpack draco imagemagick" ;;
	esac
	missing=
	for package in $wanted; do
		dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
	done
	[ -n "$missing" ] || exit 0
	echo "Installing missing packages:$missing" >&2
	as_root apt-get update -qq
	# shellcheck disable=SC2086
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
elif [ "$(uname -s)" = Darwin ]; then
	xcode-select -p >/dev/null 2>&1 || { echo "Install Apple's compiler with: xcode-select --install" >&2; exit 1; }
elif [ "$(uname -s)" != Linux ]; then
	command -v gcc >/dev/null || { echo "Install a MinGW-w64 gcc, and put it on PATH." >&2; exit 1; }
elif ! command -v cc >/dev/null || ! pkg-config --exists gl x11 xcursor xi xinerama xrandr xxf86vm 2>/dev/null ||
	{ [ "$job" = test ] && ! command -v xvfb-run >/dev/null; }; then
	cat >&2 <<-END
		Install a C compiler, pkg-config, Mesa, and the OpenGL and X11 headers; for the tests, Xvfb and xdotool too.
		  Fedora: dnf install gcc pkgconf mesa-libGL-devel mesa-libEGL mesa-dri-drivers libX{11,cursor,i,inerama,randr,xf86vm}-devel xorg-x11-server-Xvfb xdotool
		  Arch:   pacman -S gcc pkgconf mesa libx{11,cursor,i,inerama,randr,xf86vm} xorg-server-xvfb xdotool
	END
	exit 1
fi
