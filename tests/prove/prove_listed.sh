#!/bin/sh
# Runs z3 on the files that the docs list. The rules that they name as too hard are only tested, since z3 would spend
# most of its time on them. No rule may fail.
command -v z3 >/dev/null || { echo "z3 is not installed"; exit 77; }
cd "$MCC_SOURCE" || exit 1
column() { grep '^| `' docs/unproved-rules.md | cut -d'|' -f"$1" | tr -d '`' | tr ' ' '\n' | grep .; }
exec "$MCC_BUILD/mcc-prove" $(column 5 | sed 's/^/--test-only=/') $(column 2)
