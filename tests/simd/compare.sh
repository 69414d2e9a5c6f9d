#!/bin/sh
# compare.sh BUILD each|chains|shuffles LEVEL SEED COUNT [FOLDER]
# Builds a generated program with mcc at -O0 and -O2, and with clang at -O0, and compares what the processor makes of them.
# The files are kept if a folder is given.
set -eu
build=$1 mode=$2 level=$3 seed=$4 count=$5
data=$(dirname "$0")/data
command -v clang-22 >/dev/null || { echo "skipped: no clang-22"; exit 77; }
work=${6:-$(mktemp -d)}
[ $# -gt 5 ] || trap 'rm -rf "$work"' EXIT

case $level in
avx) flags=-mavx ;;
ice-lake) flags="-march=x86-64-v4 -msha -mvaes -mavx512vnni -mavx512ifma -mavx512vbmi -mavx512vpopcntdq" ;;
avx512*) flags="-march=x86-64-v3 -m$level" ;;
x86-64) flags= ;;
x86-64-v4) flags="-march=$level -maes -mpclmul -mvpclmulqdq -madx" ;;
*) flags="-march=$level -maes -mpclmul" ;;
esac
features_with() { "$build/mcc" "$@" -E -dM -x c /dev/null | sed -n 's/^#define __\(.*\)__ 1$/\1/p' | tr 'A-Z_' 'a-z.' | sort; }
features_with -march=native >"$work/present"
features_with $flags >"$work/needed"
missing=$(comm -13 "$work/present" "$work/needed" | tr '\n' ' ')
[ -z "$missing" ] || { echo "skipped: this processor lacks $missing"; exit 77; }
extensions=$(grep -xE 'ss+e.*[0-9]|avx.*|fma|f16c|bmi2?|lzcnt|popcnt|movbe|v?aes|sha|v?pclmul.*|xsave' "$work/needed" | sed -E 's/512(vnni|vpopcntdq)/512_\1/; s/^/+/' | tr -d '\n')

echo '#include <immintrin.h>' >"$work/header.c"
"$build/mcc" -E -P "$work/header.c" -o "$work/ours.i"
clang-22 -E -P -dD "$work/header.c" | tr -cs 'A-Za-z0-9_' '\n' | grep '^_[a-z_]' | sort -u >"$work/theirs.i"
"$build/tests/simd/generate_simd" "$mode" "$seed" "$count" "$(cat "$work/needed")" "$work/ours.i" "$work/theirs.i" >"$work/program.c"

clang-22 -O1 -fno-strict-aliasing -w -c "$data/harness.c" -o "$work/harness.o"
clang-22 -O0 -w $flags -I"$data" "$work/program.c" "$work/harness.o" -o "$work/reference"
"$work/reference" >"$work/expected"
status=0
for optimisation in -O0 -O2; do
    "$build/mcc" $optimisation -fverify -w $flags -I"$data" -S "$work/program.c" -o "$work/subject.s"
    # The processor would run an instruction from a later level, so the assembler is told to refuse it.
    as -march="generic64$extensions" "$work/subject.s" -o "$work/subject.o"
    "$build/mcc" "$work/subject.o" "$work/harness.o" -o "$work/subject" -lm
    "$work/subject" | diff - "$work/expected" | sed -n "s/^> /wrong at $optimisation: /p" | grep . && status=1
done
echo "$(wc -l <"$work/expected") functions compared"
exit $status
