#!/bin/sh
# Scores shadowdemo on the shadow trials: trials.sh SEED [flags for render]. Run "make build" first.
set -eu
cd "$(dirname "$0")/.."
seed=$1 dir=out/trials/$1
shift
go run ./bench/trials make "$dir" -seed "$seed" >/dev/null
for scene in "$dir"/*.glb; do
	bin/shadowdemo render "$scene" --view shadow --size 960x540 -o "$dir/masks/$(basename "$scene" .glb).png" "$@"
done
go run ./bench/trials score "$dir" "$dir/masks" -errors "$dir/errors"
