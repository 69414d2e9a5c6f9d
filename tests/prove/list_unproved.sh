#!/bin/sh
# Writes docs/unproved-rules.md from the output of `mcc-prove -v`, given on the standard input.
cat <<'END'
# Rules that are tested, not proved

This table gives what z3 4.8.12 proves of each file at the default effort. A name stands for the rules of that name
that it gives up on; a `for` may make several. A built-in file that is absent has been tested, but has no recorded z3 run.
ctest proves the files listed here, and only tests the rules named.

    build/mcc-prove -v | sh tests/prove/list_unproved.sh > docs/unproved-rules.md

| File | Rules | Proved | Tested only |
| --- | --- | --- | --- |
END
awk '/^(proved|tested|failed) / {
    split($4, place, ":"); file = place[1]
    if (!(file in rules)) files[++count] = file
    rules[file]++; all++
    if ($1 == "proved") { proved[file]++; all_proved++ }
    else if (!seen[file, $5]++) names[file] = names[file] " `" $5 "`"
}
END {
    for (i = 1; i <= count; i++)
        printf "| `%s` | %d | %d |%s |\n", files[i], rules[files[i]], proved[files[i]], names[files[i]]
    printf "| Together | %d | %d | |\n", all, all_proved
}'
