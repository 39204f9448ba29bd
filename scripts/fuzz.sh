#!/bin/sh
# Fuzzes every reader in turn, for FUZZTIME each.
set -eu
cd "$(dirname "$0")/.."
grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=' ' read -r place target; do
	echo "$(dirname "$place") $target"
	# Without the last flag, a short run spends its time shrinking inputs.
	go test "$(dirname "$place")" -run '^$' -fuzz "^$target\$" -fuzztime "${FUZZTIME:-30s}" -fuzzminimizetime 1x </dev/null
done
