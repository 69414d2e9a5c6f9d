// The instructions that plain C and the builtins become.
// RUN: mcc --target=amdgpu -O2 -S %s -o - | grep -vE 's_waitcnt|s_nop'
#include <gpuintrin.h>

typedef _Float16 Pair __attribute__((vector_size(4)));

// CHECK: ^median:
// CHECK-NEXT: v_med3_i32 v0, v0, -12, 50$
int median(int x) { return x < -12 ? -12 : x > 50 ? 50 : x; }

// CHECK: ^clamped:
// CHECK-NEXT: v_mul_f32 v0, .*-\|v[01]\|.* clamp$
float clamped(float x, float y) { return __builtin_amdgcn_fmed3f(x * -__builtin_fabsf(y), 0, 1); }

// CHECK: ^narrowed:
// CHECK-NEXT: v_med3_f16 v0, v0, v1, 2.0$
_Float16 narrowed(_Float16 x, _Float16 y) { return __builtin_amdgcn_fmed3f(x, y, 2); }

// CHECK: ^repacked:
// CHECK-NEXT: s_setpc_b64
Pair repacked(Pair pair) { return (Pair)__builtin_amdgcn_cvt_pkrtz(pair[0], pair[1]); }

// CHECK: ^crossed:
// CHECK-NEXT: v_pk_mul_f16 v0, .* op_sel:
Pair crossed(Pair a, Pair b) { return a * __builtin_shufflevector(b, b, 1, 0); }

// CHECK: ^woven:
// CHECK: v_perm_b32
// CHECK-NEXT: s_setpc_b64
unsigned woven(unsigned a, unsigned b) { return a >> 24 | (b & 0xff) << 8 | (a & 0xff00) << 8 | (b & 0xff000000); }

// CHECK: ^majority:
// CHECK-NEXT: v_bitop3_b32 .* bitop3:0xe8$
unsigned majority(unsigned a, unsigned b, unsigned c) { return (a & b) | (a & c) | (b & c); }

// CHECK: ^byte_sum:
// CHECK-NEXT: v_add_u32_sdwa .*BYTE_2
unsigned byte_sum(unsigned a, unsigned b) { return a + (b >> 16 & 0xff); }

// A uniform loop stays in the scalar unit, and touches no mask. So do its loads, of memory that nothing writes.
// CHECK: ^uniform:
// CHECK-NOT: exec
// CHECK: s_load_dword s
// CHECK-NOT: exec
// CHECK: s_cbranch_scc
// CHECK-NOT: exec
// CHECK: global_store_dword v[0-9]+, v[0-9]+, s\[
// CHECK: ^; VGPRs: [0-9], SGPRs: [0-9]+, LDS: 0 bytes, scratch: 0 bytes, occupancy: 8$
__gpu_kernel void uniform(const unsigned *restrict links, unsigned *restrict out)
{
    unsigned at = __gpu_block_id_x();
    while (links[at])
        at = links[at];
    out[__gpu_thread_id_x()] = at;
}

// Loads are issued together, and each is waited for only when it is needed.
// RUN: mcc --target=amdgpu -O2 -S %s -o -
// CHECK: ^gathered:
// CHECK: global_load_dword
// CHECK-NOT: vmcnt
// CHECK: global_load_dword
// CHECK-NOT: vmcnt
// CHECK: global_load_dword
// CHECK: s_waitcnt vmcnt\([12]\)
__gpu_kernel void gathered(float *data)
{
    unsigned i = __gpu_thread_id_x();
    data[i] = (data[i] + data[3 * i]) * data[5 * i];
}

// CHECK: ^with_literal:
// CHECK: v_fmaak_f32 v0, v[01], v[01], 0x40600000$
float with_literal(float x, float y) { return __builtin_fmaf(x, y, 3.5f); }

// CHECK: ^paired:
// CHECK: v_pk_add_f16 v0, v[01], v[01] op_sel_hi:
Pair paired(Pair a, Pair b) { return (Pair){a[0] + b[0], a[1] + b[0]}; }

// CHECK: ^first_voter:
// CHECK: s_ff1_i32_b64
int first_voter(float x, float y) { return __builtin_ctzll(__builtin_amdgcn_ballot_w64(x < y)); }

// CHECK: ^product_of_halves:
// CHECK: v_fma_mix_f32
float product_of_halves(_Float16 a, _Float16 b, float c) { return __builtin_fmaf(a, b, c); }

// CHECK: ^row_sum:
// CHECK: load_dwordx4
float row_sum(const float *rows, unsigned row)
{
    float sum = 0;
    for (unsigned i = 0; i < 16; i++)
        sum += rows[row * 16 + i];
    return sum;
}

typedef long Single __attribute__((vector_size(8)));

// CHECK: ^choice_of_one_lane:
// CHECK: v_cndmask
Single choice_of_one_lane(Single a, Single b, int n) { return n ? a : b; }
