#!/bin/sh
# Usage: compare_probes.sh PROBES.c COMPILER [OPTION...]
# A probe is a function that is not static and has its whole signature on one line. Each is called with different
# inputs in all 64 lanes, as the compiler built it and as clang builds it unoptimised, and the two must agree.
# Inputs on which the probe is undefined are left out, as are probes whose names match the pattern in $SKIP.
set -e
here=$(dirname "$0")
probes=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
clang="sh $here/clang.sh -mcpu=gfx950 -S"

# Writes a call of COMPARE for each probe, and options that rename the reference's copy.
awk -v skip="^(dont_care_|undefined_arm$|${SKIP:-$})" -v renames="$work/renames" '
    match($0, /^([iuf][0-9x]+|_Bool|void) \*?[a-z0-9_]+\([^)]*\)/) {
        count = split(substr($0, 1, RLENGTH - 1), parts, /[(,] */)
        name = parts[1]; sub(/.*[ *]/, "", name)
        print "-D" name "(...)=reference_" name "(__VA_ARGS__)" > renames
        if (name ~ skip)
            next
        result = parts[1]; sub(/[a-z0-9_]+$/, "", result)
        types = inputs = first = second = checks = ""
        for (i = 2; i <= count && parts[i] != "void"; i++) {
            type = parts[i]; gsub(/const |restrict |volatile |[a-z0-9_]+$/, "", type); sub(/void/, "u8", type)
            comma = i > 2 ? ", " : ""
            kind = type; gsub(/[ *]|x[0-9]+/, "", kind)
            shape = sub(/\*/, "", type) ? "BUFFER" : "VALUE"
            types = types comma parts[i]
            inputs = inputs shape "(" type ", " kind ", input" i ") "
            first = first comma "input" i "[0]"; second = second comma "input" i "[1]"
            checks = checks " && AGREE(input" i ", " kind ")"
        }
        kind = result; gsub(/ |x[0-9]+/, "", kind); sub(/.*\*/, "u64", kind)
        shape = kind == "void" ? "COMPARE_EFFECTS" : "COMPARE"
        printf "%s(%s, %s, %s, (%s), %s, (%s), (%s), 1%s)\n", shape, name, result, kind, types, inputs, first, second, checks
    }' "$probes" > "$work/probes.inc"
test -s "$work/probes.inc"
grep -oE '\b(0x[0-9a-fA-F]+|[0-9]+)\b' "$probes" | sed 's/^0*\([0-9]\)/\1/; s/$/ull,/' | sort -u > "$work/constants.inc"

checks=shift-base,shift-exponent,signed-integer-overflow,integer-divide-by-zero,float-cast-overflow,builtin
$clang -O0 -Xclang -fsanitize=$checks -Xclang -fsanitize-recover=$checks -Xclang -fsanitize-minimal-runtime \
    -include "$here/data/probes/undefined.h" @"$work/renames" "$probes" -o "$work/reference.s"
$clang -O1 -I"$work" "$here/data/probes/driver.c" -o "$work/driver.s"
"$@" -S "$probes" -o "$work/subject.s"
"$MCC_BUILD/mcc-sim" --lanes 64 "$work/driver.s" "$work/reference.s" "$work/subject.s"
echo "$(wc -l < "$work/probes.inc") probes agree"
