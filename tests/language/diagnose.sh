#!/bin/sh
# Compiles a file in which each faulty line ends with "// error: TEXT" or "// warning: TEXT". Those lines must get a
# message of that kind that holds the text, and no other line may get one. "// OPTIONS: ..." adds to the command.
"$MCC_BUILD/mcc" -S -o /dev/null -ferror-limit=0 $(sed -n 's|^// OPTIONS:||p' "$1") "$1" 2>&1 | awk '
    FILENAME != "-" {
        if (match($0, /\/\/ (error|warning): /)) {
            kind[FNR] = substr($0, RSTART + 3, RLENGTH - 3)
            text[FNR] = substr($0, RSTART + RLENGTH)
        }
        next
    }
    /(error|warning): / && !/^ *[0-9]* \| / {
        line = match($0, /:[0-9]+:[0-9]+: /) ? substr($0, RSTART + 1) + 0 : 0
        if (line in kind && index($0, kind[line]) && index($0, text[line]))
            seen[line] = 1
        else
            faults = faults "unexpected: " $0 "\n"
    }
    END {
        for (line in kind)
            if (!(line in seen))
                faults = faults "missing on line " line ": " kind[line] text[line] "\n"
        printf "%s", faults
        exit faults != ""
    }' "$1" -
