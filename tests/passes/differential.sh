#!/bin/sh
# Compiles random programs with mcc and with another C compiler, and compares what they print.
# Usage: differential.sh CC GENERATOR FIRST_SEED LAST_SEED [OPTION...], where GENERATOR is csmith or generate.c's program.
set -eu
reference=$1 generator=$2 seed=$3 last=$4
shift 4
headers=$(dirname "$0")/data
if [ "$generator" = csmith ]; then
    headers=/usr/include/csmith
    if ! command -v csmith >/dev/null || [ ! -d $headers ]; then
        echo "csmith or its headers are missing"
        exit 77
    fi
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compared=0
for seed in $(seq "$seed" "$last"); do
    if [ "$generator" = csmith ]; then
        (cd "$work" && csmith --seed "$seed" --max-funcs 5)
    else
        "$generator" "$seed" 60
    fi >"$work/program.c"
    "$reference" -w -ffp-contract=off -I"$headers" "$work/program.c" -o "$work/expected"
    # Some of csmith's programs run for ever.
    timeout 2 "$work/expected" >"$work/expected.txt" || continue
    if ! { "$MCC_BUILD/mcc" -w -O2 -fverify "$@" -I"$headers" "$work/program.c" -o "$work/actual" &&
        timeout 20 "$work/actual" | diff "$work/expected.txt" -; }; then
        echo "seed $seed fails"
        exit 1
    fi
    compared=$((compared + 1))
done
echo "$compared programs agree"
[ "$compared" -gt 0 ]
