// The spill test spills registers of both kinds.
// RUN: mcc --target=amdgpu -O2 -S %S/lanes/spills.c -o - | sed -n '/^crowded:/,/^;/p' > %t/crowded.s
// RUN: test $(grep -c 'v_writelane_b32' %t/crowded.s) -gt 64 && test $(grep -c 'scratch_store.* s33' %t/crowded.s) -gt 20

// The paged test fills the lanes of the vector registers too.
// RUN: mcc --target=amdgpu -O2 -S %S/lanes/paged_scalars.c -o - | sed -n '/^near:/,/^;/p' | grep -c 's_mov_b32 exec_lo, -1'

// A loop whose body is longer than a branch can reach.
// RUN: sh %S/../compile.sh -O2 -S %s -o %t/far.s && grep -c 's_setpc_b64 s.28' %t/far.s && mcc-sim --lanes 64 %t/far.s
#define TIMES_8(step) step step step step step step step step
#define STEP x = x * 0x9e3779b9 ^ x >> 13;

int main(void)
{
    unsigned lane = __builtin_amdgcn_workitem_id_x(), x = lane, expected;
    for (volatile unsigned round = 0; round < lane % 3; round++) {
        TIMES_8(TIMES_8(TIMES_8(TIMES_8(STEP STEP))))
    }
    expected = x;
    x = lane;
    for (unsigned step = 0; step < lane % 3 * 8192; step++)
        STEP
    return x != expected;
}
