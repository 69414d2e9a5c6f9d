#!/bin/sh
# usage: run.sh FIRST_SEED LAST_SEED PROCESSOR...
# Runs 100 generated functions for each seed, at -O0 and -O2, against the system compiler's unoptimised build.
# `generate SEED NUMBER` prints a program with just the function that differs.
set -u
build=${MCC_BUILD:-build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
first=$1 last=$2 status=0
shift 2
for processor; do
    case $processor in *-v2) flag=sse4_2 ;; *-v3) flag=avx2 ;; *-v4) flag=avx512vl ;; *) flag=sse2 ;; esac
    grep -qw $flag /proc/cpuinfo || { echo "skipped: this processor lacks $flag"; exit 77; }
done

run() {
    case $processor in
    gfx*) "$build/mcc" "$@" --target=amdgpu -mcpu="$processor" -S -o "$work/ours.s" && "$build/mcc-sim" "$work/ours.s" ;;
    *) "$build/mcc" "$@" -march="$processor" -o "$work/ours" -lm && timeout 10 "$work/ours" ;;
    esac
}

for seed in $(seq "$first" "$last"); do
    "$build/tests/differential/generate" "$seed" >"$work/program.c"
    cc -w -Wno-psabi -ffp-contract=off "$work/program.c" -o "$work/reference" -lm || exit 1
    "$work/reference" >"$work/expected" || exit 1
    for processor; do
        for level in -O0 -O2; do
            run $level -w -fverify "$work/program.c" >"$work/actual" 2>&1 && cmp -s "$work/expected" "$work/actual" && continue
            echo "seed $seed, $processor $level: $(diff "$work/expected" "$work/actual" | grep '^>' | head -3 | tr '\n' ' ')"
            status=1
        done
    done
done
exit $status
