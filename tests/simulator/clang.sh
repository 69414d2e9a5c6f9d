#!/bin/sh
# Compiles C for the GPU with clang and mcc's GPU headers. clang's code is the independent check on the simulator.
if ! command -v clang-22 > /dev/null; then
    echo "skipped: clang-22 is not installed"
    exit 77
fi
exec clang-22 --target=amdgcn-amd-amdhsa -nogpulib -nostdlibinc \
    -isystem "$(dirname "$0")/../../runtime/amdgpu/include" -ffp-contract=off -w "$@"
