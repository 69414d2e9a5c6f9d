#!/bin/sh
# Usage: random_lanes.sh FIRST_SEED LAST_SEED
# Random programs with divergent control flow must agree with a native run, lane by lane, at -O0 and -O2.
lanes=$MCC_SOURCE/tests/simulator
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$lanes/data/lanes/lanes.h" "$work"

status=0
for seed in $(seq "$1" "$2"); do
    "$MCC_BUILD/tests/amdgpu/generate-lanes" "$seed" > "$work/program.c"
    "${CC:-cc}" -w -ffp-contract=off "$work/program.c" -o "$work/native" && "$work/native" > "$work/expected" || exit 1
    for level in -O0 -O2; do
        sh "$MCC_SOURCE/tests/amdgpu/compile.sh" -w $level -S "$work/program.c" -o "$work/gpu.s" &&
            "$MCC_BUILD/mcc-sim" --lanes 64 "$work/gpu.s" > "$work/actual" && cmp -s "$work/expected" "$work/actual" && continue
        echo "seed $seed, $level: $(diff "$work/expected" "$work/actual" | sed -n 2p)"
        status=1
    done
done
exit $status
