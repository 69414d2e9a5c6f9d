#!/bin/sh
# Builds a program that checks itself, at -O0 and -O2, and expects it to print "ok". A line "// OPTIONS: ..." in it
# adds to the command.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for level in -O0 -O2; do
    "$MCC_BUILD/mcc" $level -fverify "$1" $(sed -n 's|^// OPTIONS:||p' "$1") -o "$work/program" -lm -pthread
    output=$("$work/program") || output="$output (status $?)"
    [ "$output" = ok ] || { echo "at $level: $output"; exit 1; }
done
