// What only the hardware would get wrong. The simulator stops at each of these.
// RUN: sh %S/../compile.sh -O2 -S %s -o %t/out.s && mcc-sim --lanes 64 %t/out.s && cat %t/out.s
#include <gpuintrin.h>

// After a page fault, the load would be done again and find what the store left.
// CHECK: ^replace:
// CHECK: flat_load_dword
// CHECK-NEXT: s_nop 0
// CHECK-NEXT: flat_store_dword
__attribute__((noinline)) int replace(int *object, int value)
{
    int old = *object;
    *object = value;
    return old;
}

typedef int Pair __attribute__((vector_size(8), aligned(4)));
static const int table[] __attribute__((aligned(8))) = {1, 2, 3, 4};

// The scalar load may straddle two pages.
// CHECK: ^pair_at:
// CHECK: s_load_dwordx2
__attribute__((noinline)) Pair pair_at(int index) { return *(const Pair *)&table[__builtin_amdgcn_readfirstlane(index)]; }

// Only the sum is aligned, so the constant cannot be the instruction's offset.
// CHECK: ^word_after:
// CHECK: s_load_dword .*, 0x0
__attribute__((noinline)) int word_after(int bytes)
{
    return *(const int *)((const char *)table + __builtin_amdgcn_readfirstlane(bytes) + 3);
}

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define EACH(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9) TEN(X, 10) TEN(X, 11)
#define READ(n) int word##n = __builtin_amdgcn_readfirstlane(*counter);
#define WRITE(n) *counter = word##n;

// The mask is spilled, and comes back one half at a time.
// CHECK: ^choose:
// CHECK: v_readlane_b32 vcc_hi
// CHECK: s_mov_b64 vcc, vcc
// CHECK-NEXT: s_cbranch_vcc
__attribute__((noinline)) void choose(volatile int *counter)
{
    _Bool is_small = (float)__builtin_amdgcn_readfirstlane(*counter) * 1.5f < 0.5f;
    *counter = is_small;
    EACH(READ)
    EACH(WRITE)
    if (is_small)
        *counter = 7;
}

int main(void)
{
    int object = 1, counter = 0;
    choose(&counter);
    return counter != 7 || replace(&object, 2) != 1 || pair_at(object - 1)[1] != 3 || word_after(object - 1) != 2;
}
