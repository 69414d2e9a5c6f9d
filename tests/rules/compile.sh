#!/bin/sh
# usage: compile.sh FOLDER [TEXT]
# Compiles a rule file, given as TEXT or on the standard input, into FOLDER as the target `t`.
set -e
if [ $# -gt 1 ]; then printf '%s\n' "$2"; else cat; fi > "$1/t.rules"
cd "$1"
mcc-rulegen t opcodes.h rules.c attributes.inc "$MCC_SOURCE/midend/ir/operations.rules" \
    "$MCC_SOURCE/midend/rules/vocabulary.rules" t.rules
