#!/bin/sh
# usage: cross_abi.sh GENERATOR FIRST_SEED LAST_SEED
# Random functions are defined by one of mcc and gcc and called by the other, and check every value that passes.
set -eu
command -v gcc > /dev/null || { echo "needs gcc"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for seed in $(seq "$2" "$3"); do
    "$1" "$seed" > calls.c
    for side in CALLER CALLEE; do
        gcc -w -Wno-psabi -Wno-packed-bitfield-compat -D$side -c calls.c -o gcc-$side.o
    done
    for level in -O0 -O2; do
        for sides in CALLER:CALLEE CALLEE:CALLER; do
            "$MCC_BUILD/mcc" $level -fverify -w -D${sides%:*} calls.c gcc-${sides#*:}.o -o calls
            ./calls || { echo "seed $seed fails at $level with mcc as the ${sides%:*}"; exit 1; }
        done
    done
done
