#!/bin/sh
# Every function that <immintrin.h> defines under -E, which puts nothing off, must be found when it is put off.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo '#include <immintrin.h>' >"$work/all.c"
"$MCC_BUILD/mcc" -E -P "$work/all.c" | tr '\n' ' ' | grep -oE '__target__\([^()]*\)\)\)[^(]*' | grep -oE '\w+ *$' >"$work/names"
[ "$(wc -l <"$work/names")" -gt 2000 ]
sed 's/.*/_Static_assert(sizeof(\&&), "");/' "$work/names" >>"$work/all.c"
"$MCC_BUILD/mcc" -fsyntax-only "$work/all.c"
