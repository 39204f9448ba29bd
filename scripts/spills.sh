#!/bin/sh
# Has Mesa's drivers for Intel and NVIDIA compile every program that some runs use, with no such GPU, and prints how many
# registers each spills, with its defines. The runs are check, and the demo and any scene files given, by default and with
# --filter exact. scripts/shims.sh comes first.
set -eu
cd "$(dirname "$0")/.."
out=$PWD/out/spills
rm -rf "$out"
mkdir -p "$out"

# compile NAME ARGUMENTS... runs the program. Its pictures are black, so a check fails.
compile() {
	run=$out/$gpu-$1
	shift
	mkdir -p "$run"
	GALLIUM_THREAD=0 MESA_DEBUG=context MESA_SHADER_CACHE_DISABLE=true MESA_SHADER_CAPTURE_PATH=$run LD_PRELOAD=$PWD/out/shims/$gpu.so \
		MESA_LOADER_DRIVER_OVERRIDE=$driver INTEL_STUB_GPU_PLATFORM=tgl NOUVEAU_CHIPSET=162 \
		LD_LIBRARY_PATH=$out AUDIT_EGL=$egl AUDIT_LOG=$run/log AUDIT_COMPILER=1 bin/shadowdemo "$@" >/dev/null 2>&1 || true
	grep '^compiled' "$run/log" | while read -r _ program message; do
		[ -f "$run/$program.shader_test" ] || continue
		defines=$(sed -n '/^\[fragment shader\]/,/^\/\//s/^#define \([A-Z_]*[A-Z]\)$/\1/p' "$run/$program.shader_test" |
			grep -v '^TONE_\|^LINEAR\|^MAP_' | tr '\n' ' ')
		echo "$message" | awk -v defines="$defines" '
			/^FS SIMD|^VS SIMD/ { match($0, /[0-9]+:[0-9]+ spills/); print substr($0, RSTART, RLENGTH) + 0, $1, $2, defines }
			/^type: / { print ($4 + 0) / 4, $2 == "0," ? "VS" : "FS", "-", defines }'
	done >>"$out/$gpu.txt"
}

cc -shared -fPIC -O1 -o "$out/libEGL.so.1" internal/testkit/audit/audit.c -ldl
egl=$(cc -print-file-name=libEGL.so.1)
for pair in intel:iris nouveau:nouveau; do
	gpu=${pair%:*} driver=${pair#*:}
	compile check check
	for scene in demo "$@"; do
		for filter in pcf exact; do
			compile "$(basename "$scene")-$filter" render "$scene" --filter $filter --size 320x180 -o "$out/picture.png"
		done
	done
	sort -u "$out/$gpu.txt" | sort -rn | awk -v gpu="$gpu" '
		{ all++ } $1 > 0 { spilling++; print }
		END { printf "%s: %d of %d shaders spill\n", gpu, spilling, all; exit all == 0 }'
done
