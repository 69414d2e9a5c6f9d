#!/bin/sh
# Usage: compile.sh OPTION... -o FILE.s
# mcc for the GPU with its checks on. The simulator does not check encodings, so llvm-mc does, where it is installed.
set -e
processor=gfx950
for word; do
    case $word in -mcpu=*) processor=${word#-mcpu=} ;; esac
    test "$previous" = -o && output=$word
    previous=$word
done
"$MCC_BUILD/mcc" --target=amdgpu -fverify "$@"
assembler=$(command -v llvm-mc-22 || command -v llvm-mc) || exit 0
"$assembler" -triple=amdgcn-amd-amdhsa -mcpu="$processor" -filetype=obj "$output" -o "$output.o"
