#!/bin/sh
# Usage: conventions.sh FIRST_SEED LAST_SEED
# mcc's code calls clang's, clang's calls mcc's and mcc's calls its own, with random records as arguments and results.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mcc() { sh "$MCC_SOURCE/tests/amdgpu/compile.sh" -w -O2 "$@"; }
mcc_alone() { mcc -DSAME_COMPILER "$@"; }
clang() { sh "$MCC_SOURCE/tests/simulator/clang.sh" -O1 -mcpu=gfx950 "$@"; }

status=0
for seed in $(seq "$1" "$2"); do
    "$MCC_BUILD/tests/amdgpu/generate-conventions" "$seed" > "$work/program.c" || exit
    for compiler in mcc mcc_alone clang; do
        for side in CALLER CALLEE; do
            $compiler -I "$MCC_SOURCE/tests/amdgpu/data" -D$side -S "$work/program.c" -o "$work/$compiler.$side.s" || exit
        done
    done
    for pair in mcc:clang clang:mcc mcc_alone:mcc_alone; do
        "$MCC_BUILD/mcc-sim" --lanes 2 "$work/${pair%:*}.CALLER.s" "$work/${pair#*:}.CALLEE.s" && continue
        echo "seed $seed: ${pair%:*} calling ${pair#*:}"
        status=1
    done
done
exit $status
