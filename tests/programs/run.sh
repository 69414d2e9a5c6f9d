#!/bin/sh
# usage: run.sh PROGRAM.c PROCESSOR
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [ "$2" = x86-64-v3 ] && ! grep -qw avx2 /proc/cpuinfo; then
    echo "skipped: this processor lacks AVX2"
    exit 77
fi
cc -w -Wno-psabi -ffp-contract=off "$1" -o "$work/reference" -lm
"$work/reference" >"$work/expected"
for level in -O0 -O2; do
    case $2 in
    gfx*)
        "$MCC_BUILD/mcc" $level -fverify --target=amdgpu -mcpu="$2" -S "$1" -o "$work/program.s"
        "$MCC_BUILD/mcc-sim" "$work/program.s" >"$work/actual"
        if command -v llvm-mc-22 >/dev/null; then
            llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu="$2" -filetype=obj "$work/program.s" -o "$work/program.o"
        else
            echo "not assembled: needs llvm-mc-22"
        fi
        ;;
    *)
        "$MCC_BUILD/mcc" $level -fverify -march="$2" "$1" -o "$work/program" -lm
        "$work/program" >"$work/actual"
        ;;
    esac
    diff "$work/expected" "$work/actual" || { echo "differs at $level"; exit 1; }
done
