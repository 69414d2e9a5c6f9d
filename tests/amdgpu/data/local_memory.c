// A variable in LDS takes room only in the kernels that can reach it.
// RUN: mcc --target=amdgpu -mcpu=gfx942 -O2 -S %s -o %t/out.s && grep group_segment_fixed_size %t/out.s | grep amdhsa | sort
// CHECK: size 40016$
// CHECK-NEXT: size 50016$
// RUN: mcc-sim %t/out.s --kernel first --block 1 --arg 'out:i32[1]' && mcc-sim %t/out.s --kernel second --block 1 --arg 'out:i32[1]'
// CHECK: ^out: 321$
// CHECK: ^out: 654$
#include <gpuintrin.h>

#define KEEPER(name, count) \
    __attribute__((noinline)) static int name(int value) \
    { \
        static __gpu_local volatile int words[count] __attribute__((loader_uninitialized)); \
        int old = words[0]; \
        words[0] = value; \
        return old; \
    }

KEEPER(in_first, 10000)
KEEPER(in_second, 12500)
KEEPER(in_both, 1)
KEEPER(by_pointer, 1)

static int (*volatile pointer)(int) = by_pointer;

__gpu_kernel void first(int *out)
{
    in_first(1), in_both(20), pointer(300);
    *out = in_first(0) + in_both(0) + pointer(0);
}

__gpu_kernel void second(int *out)
{
    in_second(4), in_both(50), pointer(600);
    *out = in_second(0) + in_both(0) + pointer(0);
}
