#!/bin/sh
# Builds Mesa's stand-ins for Intel's and NVIDIA's kernel drivers, in out/shims, from Debian's source of the installed
# Mesa. With one preloaded, the real driver compiles shaders for a GPU that is not there, and draws nothing.
set -eu
out=$(cd "$(dirname "$0")/.." && pwd)/out/shims
[ ! -f "$out/nouveau.so" ] || exit 0
mkdir -p "$out/lists/partial"
cd "$out"
. /etc/os-release
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $VERSION_CODENAME main" >sources.list
set -- -qq -o Dir::Etc::SourceList="$out/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$out/lists" -o Dir::Cache="$out"
apt-get "$@" update
apt-get "$@" source --download-only mesa
mkdir -p mesa
tar -xf mesa_*.orig.tar.* -C mesa --strip-components=1
cd mesa
echo "#define MESA_GIT_SHA1" >src/git_sha1.h # their build would write it
build() {
	name=$1
	shift
	# shellcheck disable=SC2046
	cc -shared -fPIC -O1 -w -fvisibility=hidden -ffunction-sections -Wl,--gc-sections,--no-undefined -o "../$name.so" \
		-D_GNU_SOURCE -DHAVE_PTHREAD -DHAVE_STRUCT_TIMESPEC -DHAVE_TIMESPEC_GET -DHAVE_ENDIAN_H -DHAVE_LINUX_FUTEX_H \
		-DHAVE_MEMFD_CREATE -DHAVE_SECURE_GETENV -DMAJOR_IN_SYSMACROS -DUSE_GCC_ATOMIC_BUILTINS -DHAVE___BUILTIN_CLZ \
		-DHAVE_FUNC_ATTRIBUTE_VISIBILITY -DPACKAGE_VERSION='""' \
		-Iinclude -Isrc -Isrc/intel -Isrc/gallium/include -Isrc/gallium/auxiliary $(pkg-config --cflags libdrm) "$@" \
		src/drm-shim/*.c src/c11/impl/*posix.c src/c11/impl/time.c \
		$(for file in anon_file hash_table log os_file os_misc ralloc set u_debug u_process vma; do echo "src/util/$file.c"; done) -ldl -lm
}
build intel src/intel/tools/intel_noop_drm_shim.c src/intel/dev/*device_info.c src/intel/dev/intel_hwconfig.c src/intel/dev/intel_debug.c src/intel/common/intel_gem.c -ldrm
build nouveau src/nouveau/drm-shim/nouveau_noop.c
