#!/bin/sh
# Writes the generated assembly, or with "check" fails if it is stale.
set -eu
cd "$(dirname "$0")/../tools"
fresh=$(mktemp)
trap 'rm -f "$fresh"' EXIT
for package in octree anim internal/visibility internal/lod internal/rt internal/probes; do
	for pair in kernels:amd64 neon:arm64; do
		file=$package/kernel_${pair#*:}.s
		go run ./${pair%:*} ${package#internal/} >"$fresh"
		if [ "${1:-}" != check ]; then
			cat "$fresh" >"../$file"
		elif ! cmp -s "$fresh" "../$file"; then
			echo "$file is stale; run: make generate" >&2
			exit 1
		fi
	done
done
