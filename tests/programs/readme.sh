#!/bin/sh
# The README's example is true: each `$ build/mcc …` line in it prints what stands below it.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$MCC_SOURCE"
awk -v work="$work" '
    /^    \$ / { file = work "/" ++count; print substr($0, 7) >(file ".sh"); next }
    /^    / && file { print substr($0, 5) >(file ".expected"); next }
    /./ { file = "" }' README.md
for command in "$work"/*.sh; do
    sed 's|build/|"$MCC_BUILD"/|' "$command" | MCC_PROOF_CACHE=$work sh | expand | sed 's/ *$//' | grep . >"$work/actual"
    diff "${command%.sh}.expected" "$work/actual"
done
