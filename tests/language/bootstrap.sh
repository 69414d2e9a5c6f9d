#!/bin/sh
# mcc compiles itself into a second stage, whose output for the same sources must be the first stage's, byte for
# byte. A third stage would then be the second again.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/2" "$work/3"

# The build's own commands say which files make up mcc, and with which definitions and folders.
sed -n 's|^ *"command": "\(.*\)",$|\1|p' "$MCC_BUILD/compile_commands.json" |
    grep -E -- '-o (frontend|midend|backend|targets)/.*(mcc|mcc_[a-z0-9_]*)\.dir/|-o CMakeFiles/(mcc|mcc_[a-z0-9_]*)\.dir/' |
    grep -v -E 'mcc_(simulator|sim)[a-z_]*\.dir' |
    sed -E 's/^.*(gcc|cc|clang)[-0-9]* //; s/ -(f|W|O|g)[^ ]*//g; s/ -o [^ ]+ -c / /; s/\\(.)/\1/g' > "$work/commands"

compile_all() {
    number=0
    while read -r arguments; do
        number=$((number + 1))
        eval "\"\$1\" -O2 -S -o \"\$2/$number.s\" $arguments"
    done < "$work/commands"
}

compile_all "$MCC_BUILD/mcc" "$work/2"
(cd "$work/2" && "$MCC_BUILD/mcc" ./*.s -o "$work/mcc" -lm -pthread)
compile_all "$work/mcc" "$work/3"
diff -r -q "$work/2" "$work/3"
echo "$number files agree"
