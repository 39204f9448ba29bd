#!/bin/sh
# Runs a command on another software driver: driver.sh zink|mesa COMMAND...
set -eu
driver=$1 out=$(cd "$(dirname "$0")/.." && pwd)/out
shift
case $driver in
zink) # OpenGL on Vulkan, on lavapipe
	export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}" # without which it complains
	export GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1 VK_ICD_FILENAMES="/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json"
	;;
mesa)
	[ -d "$out/mesa" ] || micromamba create -y -q -p "$out/mesa" -c conda-forge mesalib
	# Two versions of Mesa crash if they share a cache.
	export LD_LIBRARY_PATH="$out/mesa/lib" __EGL_VENDOR_LIBRARY_DIRS="$out/mesa/share/glvnd/egl_vendor.d" \
		MESA_SHADER_CACHE_DIR="$out/mesa-cache"
	;;
*) echo "usage: $0 zink|mesa COMMAND..." >&2 && exit 2 ;;
esac
exec "$@"
