#!/bin/sh
# Proves every built-in rule but those that the docs list as too hard, on which z3 would spend most of its time. None
# may fail, and z3 may give up on few others: where it does depends a little on its version.
command -v z3 >/dev/null || { echo "z3 is not installed"; exit 77; }
set -- $(grep '^| ' "$MCC_SOURCE/docs/unproved-rules.md" | cut -d'|' -f3 | tr -d '`,' | tr ' ' '\n' | sed -n 's/^[a-z]/--test-only=&/p')
report=$("$MCC_BUILD/mcc-prove" "$@")
status=$?
echo "$report"
unlisted=$(echo "$report" | grep -c 'is tested, not proved')
[ "$unlisted" -le 50 ] || { echo "docs/unproved-rules.md lacks $unlisted rules"; exit 1; }
exit $status
