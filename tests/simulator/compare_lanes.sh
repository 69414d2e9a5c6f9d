#!/bin/sh
# Usage: compare_lanes.sh PROGRAM.c COMPILER [OPTION...]
# Runs a program written with data/lanes/lanes.h in 64 lanes at once, and natively one lane after another.
# Both must print the same.
set -e
program=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$@" -S "$program" -o "$work/gpu.s"
"${CC:-cc}" -w -ffp-contract=off "$program" -o "$work/native" -lm
"$work/native" > "$work/expected"
test -s "$work/expected"
"$MCC_BUILD/mcc-sim" --lanes 64 "$work/gpu.s" > "$work/actual"
diff "$work/expected" "$work/actual" | head -20
cmp -s "$work/expected" "$work/actual"
