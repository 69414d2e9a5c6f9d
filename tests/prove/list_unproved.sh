#!/bin/sh
# Writes docs/unproved-rules.md from the output of `mcc-prove -v`, given on the standard input.
cat <<END
# Rules that are tested, not proved

This is what \`mcc-prove\` proves with z3 $(z3 --version | cut -d' ' -f3) at the default effort. A name stands for the rules of that name that it
gives up on; a \`for\` may make several. [proofs.md](proofs.md#what-is-not-proved) says why. ctest fails if a rule that is not
named here goes unproved. This command writes the page:

    build/mcc-prove -v --cache="\$(mktemp -d)" | sh tests/prove/list_unproved.sh > docs/unproved-rules.md

| File | Rules | Proved | Tested only |
| --- | --- | --- | --- |
END
awk '/^(proved|tested|failed) / {
    split($4, place, ":"); file = place[1]
    if (!(file in rules)) files[++count] = file
    rules[file]++; all++
    if ($1 == "proved") { proved[file]++; all_proved++ }
    else if (!seen[file, $5]++) names[file] = names[file] " `" $5 "`"
    if ($NF ~ /^vectors:/) { bits = substr($NF, 9) + 0; limited[bits < 128 ? 64 : bits > 512 ? 512 : bits]++; all_limited++ }
}
END {
    for (i = 1; i <= count; i++)
        printf "| `%s` | %d | %d |%s |\n", files[i], rules[files[i]], proved[files[i]], names[files[i]]
    printf "| Together | %d | %d (%.1f%%) | |\n", all, all_proved, 100 * all_proved / all
    print "\n## Long vectors\n"
    print "A rule that moves lanes counts as proved once it is proved for short vectors, as [proofs.md](proofs.md#what-is-claimed)"
    print "describes. This is how far the proofs go on; `mcc-prove -v` gives the limit of each rule.\n"
    print "| Proved for | Rules |\n| --- | --- |"
    printf "| Every number of lanes | %d |\n", all_proved - all_limited
    for (bits = 512; bits >= 128; bits /= 2)
        printf "| Short vectors, and all of up to %d bits | %d |\n", bits, limited[bits]
    printf "| Short vectors only | %d |\n", limited[64]
}'
