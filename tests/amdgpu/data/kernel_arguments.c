// A kernel's arguments lie where clang puts them, and a runtime is told of each.
// RUN: mcc --target=amdgpu -O2 -fverify -S %s -o %t/out.s && grep '\.offset' %t/out.s
// CHECK: offset: 0, .size: 1, .value_kind: by_value
// CHECK-NEXT: offset: 1, .size: 0, .value_kind: by_value
// CHECK-NEXT: offset: 8, .size: 16, .value_kind: by_value
// CHECK-NEXT: offset: 24, .size: 4, .value_kind: dynamic_shared_pointer
// CHECK-NEXT: offset: 32, .size: 8, .value_kind: global_buffer
// RUN: sh %S/../compile.sh -O0 -S %s -o %t/out.s && mcc-sim %t/out.s --kernel add --arg i8=1 --arg u64=20 --arg u64=300 --arg u32=0 --arg 'sum:u64[2]'
// CHECK: ^sum: 21 300$
#include <gpuintrin.h>

typedef struct {
} Empty;

__gpu_kernel void add(char small, Empty nothing, __int128 large, __gpu_local int *room, __int128 *sum)
{
    Empty copy = nothing;
    *sum = small + large + sizeof copy;
}
