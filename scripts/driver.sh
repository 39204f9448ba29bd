#!/bin/sh
# Runs a command on another software driver: driver.sh zink|mesa|softpipe COMMAND...
set -eu
driver=$1 out=$(cd "$(dirname "$0")/.." && pwd)/out
shift
case $driver in
zink) # OpenGL on Vulkan, on lavapipe
	export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}" # without which it complains
	export GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1 VK_ICD_FILENAMES="/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json"
	;;
softpipe) # Mesa's other rasteriser, which has all that we use of OpenGL 4.1 but does not claim it
	export GALLIUM_DRIVER=softpipe LIBGL_ALWAYS_SOFTWARE=1 MESA_EXTENSION_OVERRIDE=+GL_ARB_sample_shading \
		MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410
	;;
mesa)
	[ -d "$out/mesa" ] || micromamba create -y -q -p "$out/mesa" -c conda-forge mesalib
	# Two versions of Mesa crash if they share a cache.
	export LD_LIBRARY_PATH="$out/mesa/lib" __EGL_VENDOR_LIBRARY_DIRS="$out/mesa/share/glvnd/egl_vendor.d" \
		MESA_SHADER_CACHE_DIR="$out/mesa-cache"
	;;
*) echo "usage: $0 zink|mesa|softpipe COMMAND..." >&2 && exit 2 ;;
esac
exec "$@"
