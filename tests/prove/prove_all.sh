#!/bin/sh
# Proves every built-in rule. None may fail, and those that are only tested must be the ones that the docs list.
command -v z3 >/dev/null || { echo "z3 is not installed"; exit 77; }
report=$("$MCC_BUILD/mcc-prove") || { echo "$report"; exit 1; }
echo "$report" | tail -n 1

status=0
for name in $(echo "$report" | sed -n "s/.*rule '\(.*\)' is tested, not proved.*/\1/p" | sort -u); do
    grep -qF "\`$name\`" "$MCC_SOURCE/docs/unproved-rules.md" && continue
    echo "$name is not proved, and docs/unproved-rules.md does not list it"
    status=1
done
exit $status
