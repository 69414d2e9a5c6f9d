#!/bin/sh
# mcc compiles itself into a second stage, and that compiles a third. The two must emit the same assembly for mcc's
# sources. The first stage's may differ: the host compiler can evaluate arguments, and so number nodes, in another order.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The build's own commands say which files make up mcc, and with which definitions and folders.
sed -n 's|^ *"command": "\(.*\)",$|\1|p' "$MCC_BUILD/compile_commands.json" |
    grep -E -- '-o (frontend|midend|backend|targets)/.*(mcc|mcc_[a-z0-9_]*)\.dir/|-o CMakeFiles/(mcc|mcc_[a-z0-9_]*)\.dir/' |
    grep -v -E 'mcc_(simulator|sim)[a-z_]*\.dir' |
    sed -E 's/^[^ ]* //; s/ -(f|W|O|g)[^ ]*//g; s/ -o [^ ]+ -c / /; s/\\(.)/\1/g' > "$work/commands"

# usage: build_stage COMPILER FOLDER
build_stage() {
    mkdir "$2"
    number=0
    while read -r arguments; do
        number=$((number + 1))
        eval "\"\$1\" -O2 -S -o \"\$2/$number.s\" $arguments"
    done < "$work/commands"
}

link_stage() { "$MCC_BUILD/mcc" "$1"/*.s -o "$1-mcc" -lm -pthread; }

build_stage "$MCC_BUILD/mcc" "$work/2"
link_stage "$work/2"
build_stage "$work/2-mcc" "$work/3"
link_stage "$work/3"
build_stage "$work/3-mcc" "$work/4"
diff -r -q "$work/3" "$work/4"
echo "$number files agree"
