#!/bin/sh
# Times shadowpass beside its peers, back to back, for the figures in docs/performance.md.
# Each part may be named alone: frames, ogre, levels, window, streaming, threads, cull, pose, rays, cycles. Workloads
# and results go to out/bench. Four run only if named: ogre needs micromamba, levels the models that
# levels/README.md lists, rays libembree-dev, and cycles blender.
set -eu
cd "$(dirname "$0")/.."
out=$PWD/out/bench peers=bench/peers
mkdir -p "$out"

city() { # name objects lights [options]
	name=$1 objects=$2 lights=$3
	shift 3
	[ -f "$out/$name.glb" ] || $peers/make_city.py --objects "$objects" --lights "$lights" "$@" -o "$out/$name.glb"
}

ours() { # label scene [flags]
	label=$1
	shift
	printf '%s\t' "$label"
	GALLIUM_NOOP=${NOOP:-1} GALLIUM_THREAD=0 bin/shadowdemo bench --json --ambient flat "$@" # as the peers draw
}

frames() {
	city small 2000 8 && city medium 20000 32 && city large 200000 32
	city still 20000 32 --still
	for name in small medium large; do
		printf '%s godot\t' $name
		FRAMES=${FRAMES:-120} $peers/godot_frame.sh "$out/$name.glb" noop
		for mode in parallel serial; do ours "$name $mode" "$out/$name.glb" --cull $mode; done
	done
	for mode in parallel serial; do ours "crowd $mode" crowd --cull $mode; done
	ours still "$out/still.glb"
	ours level level
	GALLIUM_NOOP=1 GALLIUM_THREAD=0 bin/shadowdemo bench "$out/large.glb" --ambient flat --sweep --frames 100 --trace "$out/trace.json"
}

ogre() {
	city medium 20000 32 && city street 20000 32 --street
	[ -z "${LEVEL:-}" ] || cp "$LEVEL" "$out/level.glb" # one with a camera and lights of its own
	for name in ${LEVEL:+level} medium street; do
		for threads in 0 2; do
			printf '%s ogre %s\t' $name $threads
			THREADS=$threads FRAMES=120 $peers/ogre_frame.sh "$out/$name.glb" noop
		done
		ours "$name" "$out/$name.glb"
		printf '%s llvmpipe ogre\t' $name
		FRAMES=5 WARMUP=3 $peers/ogre_frame.sh "$out/$name.glb" llvmpipe
		NOOP=0 ours "$name llvmpipe" "$out/$name.glb" --msaa 1 --warmup 3 --frames 5
	done
}

levels() {
	for name in arena town ship sponza; do
		scene=bench/levels/$name.toml
		ours "$name no-op" $scene --disable cache --frames 200
		[ $name != sponza ] || continue # its frames take many seconds in software
		for flags in "--filter pcf" "--ambient occluded" "--filter exact" "--filter moments" "--light-size 0.5"; do
			# shellcheck disable=SC2086
			NOOP=0 ours "$name $flags" $scene --disable cache --size 960x540 --warmup 1 --frames 3 $flags
		done
	done
}

window() { go test ./testbed/internal/viewer -run '^$' -bench Demo -benchtime 300x; }

streaming() { GALLIUM_NOOP=1 GALLIUM_THREAD=0 go test ./render -run '^$' -bench Streaming -benchtime 3000x; }

threads() {
	city small 2000 8 && city deep 200000 32 --far 400
	gcc -O2 -pthread $peers/cores.c -o bin/cores
	for name in deep small; do
		printf '%s\t' $name
		bench/threads.py bin/shadowdemo bin/cores "$out/$name.glb"
	done
}

cull() {
	go build -o bin/ ./bench/cullbench
	for boxes in 10000 100000 1000000; do
		[ -f "$out/$boxes.bin" ] || $peers/make_cull.py --boxes $boxes -o "$out/$boxes.bin"
		$peers/bullet_cull.sh "$out/$boxes.bin"
		bin/cullbench "$out/$boxes.bin"
	done
}

rays() { city medium 20000 32 && $peers/embree_rays.sh "$out/medium.glb"; }

cycles() { blender -b --factory-startup --python-exit-code 1 -P bench/cycles.py -- bin/shadowdemo "$out/cycles"; }

pose() { go test ./anim -run '^$' -bench . -benchtime 0.3s; }

[ $# -gt 0 ] || set -- frames window streaming threads cull pose
for part; do
	$part >"$out/$part.txt"
	cat "$out/$part.txt"
	[ "$part" != frames ] || bench/plot.py "$out"
done
