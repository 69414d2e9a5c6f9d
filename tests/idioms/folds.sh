#!/bin/sh
# Usage: folds.sh FILE.c
# Each function of the file stands on one line that ends in `// => OPERATION...`. At -O2 it must come to exactly those
# operations, in any order; `ret` and the widening of a returned _Bool are not listed.
set -eu
text=$("$MCC_BUILD/mcc" -O2 -S -emit-llvm -fverify "$1" -o -)
printf '%s\n' "$text" | awk '
    FNR == NR {
        if (!sub(/ *\/\/ =>/, "\n")) next
        split($0, halves, "\n")
        name = halves[1]; sub(/\(.*/, "", name); sub(/.*[ *]/, "", name)
        wanted[name] = halves[2]; is_truth[name] = $1 == "_Bool"; total++
        next
    }
    /^define/ { name = $0; sub(/\(.*/, "", name); sub(/.*@/, "", name); found = ""; split("", balance); next }
    /^ / {
        operation = $2 == "=" ? $3 : $1
        if (operation == "icmp" || operation == "fcmp") operation = $4
        if (operation == "call") { operation = $0; sub(/.*@llvm\./, "", operation); sub(/\.v?[0-9]*[if][0-9].*/, "", operation) }
        if (operation == "ret" || operation == "extractvalue" || (is_truth[name] && /zext i1 .* to i8$/)) next
        found = found " " operation; balance[operation]++
    }
    /^}/ && name in wanted {
        for (i = split(wanted[name], operations, " "); i > 0; i--) balance[operations[i]]--
        agrees = 1
        for (operation in balance) if (balance[operation]) agrees = 0
        if (!agrees) print name ": wanted" wanted[name] ", found" found
        passed += agrees
    }
    END { print passed + 0 " of " total + 0 " fold as wanted"; exit !total || passed != total }
' "$1" -
