#!/bin/sh
# Proves every built-in rule, but only tests those that docs/unproved-rules.md names, on which z3 would spend a third of its
# time. No rule may be false, no guard may stay unmet, and 95% must be proved. With the version of z3 that the list was made
# by, every rule that is not in it must be proved.
command -v z3 >/dev/null || { echo "z3 is not installed"; exit 77; }
list=$MCC_SOURCE/docs/unproved-rules.md
names=$(grep '^| `' "$list" | cut -d'|' -f5 | tr -d '`' | tr '\n' ' ')
is_listed_version=$(grep -cF "z3 $(z3 --version | cut -d' ' -f3) " "$list")
"$MCC_BUILD/mcc-prove" -v $(printf -- '--test-only=%s ' $names) "$@" |
awk -v names="$names" -v is_strict="$is_listed_version" '
BEGIN { split(names, words, " "); for (i in words) is_listed[words[i]] = 1 }
$1 == "tested" && !($5 in is_listed) {
    print $4, "rule", $5, "is not proved, and docs/unproved-rules.md does not name it"
    faults += is_strict
}
$1 == "proved" || $1 == "tested" { next }
{ print }
/guard that no test has met/ { faults++ }
/^[0-9]+ rules?: / { rules = $1; proved = $3; faults += $8 }
END {
    if (rules == 0 || 100 * proved < 95 * rules) { print "fewer than 95% of the rules were proved"; faults++ }
    exit faults > 0
}'
