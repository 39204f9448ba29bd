#!/bin/sh
# Time the reference tracer and Embree on the same triangles and rays, and print a JSON line for each.
# Needs Go, and Debian's g++ libembree-dev. SRC is the repository; nothing is written to it.
set -eu
[ $# = 1 ] || { echo "usage: SRC=repository $0 SCENE" >&2; exit 2; }
here=$(dirname "$(realpath "$0")") CACHE=${CACHE:-${TMPDIR:-/tmp}/shadowpass-peers} SRC=$(realpath "${SRC:-.}")
mkdir -p "$CACHE"
echo "{\"Replace\":{\"$SRC/internal/pathtracer/peer_test.go\":\"$here/_embree_rays_test.go\"}}" >"$CACHE/rays.json"
CGO_ENABLED=0 go -C "$SRC" test -vet=off -overlay "$CACHE/rays.json" -c -o "$CACHE/rays.test" ./internal/pathtracer
[ "$CACHE/embree_rays" -nt "$here/embree_rays.cpp" ] ||
	g++ -std=c++17 -O2 "$here/embree_rays.cpp" -o "$CACHE/embree_rays" -lembree3
SCENE=$1 DUMP=$CACHE/rays.bin "$CACHE/rays.test" -test.run '^TestPeerRays$' >"$CACHE/rays.log" || { cat "$CACHE/rays.log" >&2; exit 1; }
grep '^{' "$CACHE/rays.log"
"$CACHE/embree_rays" "$CACHE/rays.bin"
