#!/bin/sh
# Usage: csmith.sh FIRST_SEED LAST_SEED COMPILER [OPTION...]
# Random programs must print the same checksum in the simulator as natively. Those that run long natively are left out.
set -e
headers=${CSMITH_INCLUDE:-/usr/include/csmith}
if ! command -v csmith > /dev/null || ! test -f "$headers/csmith.h"; then
    echo "skipped: csmith or its headers are not installed"
    exit 77
fi
seeds=$(seq "$1" "$2")
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

agreed=0
for seed in $seeds; do
    (cd "$work" && csmith --seed "$seed" --max-funcs 5 > random.c)
    "${CC:-cc}" -w -I"$headers" "$work/random.c" -o "$work/native"
    expected=$(timeout 1 "$work/native") || continue
    "$@" -w -I"$headers" -S "$work/random.c" -o "$work/gpu.s"
    if [ "$("$MCC_BUILD/mcc-sim" "$work/gpu.s")" != "$expected" ]; then
        echo "seed $seed does not print $expected"
        exit 1
    fi
    agreed=$((agreed + 1))
done
echo "$agreed programs agree"
test "$agreed" -gt 0
