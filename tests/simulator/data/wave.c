// Operations across a wave, which no native run can mirror. Each is checked against a plain C model of the same thing.
// REQUIRES: clang-22
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O0 -mcpu=gfx950 -S %s -o %t/wave.s && mcc-sim --lanes 64 %t/wave.s
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O2 -mcpu=gfx950 -S %s -o %t/wave.s && mcc-sim --lanes 64 %t/wave.s
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O2 -mcpu=gfx950 -DFAIL -S %s -o %t/wave.s; mcc-sim --lanes 64 %t/wave.s; test $? = 134
// CHECK: wave.c:[0-9]+: main: lane 41: assertion 'lane != 41' failed
#include <assert.h>
#include <gpuintrin.h>
#include <stdint.h>

#define VECTOR(T, count) T __attribute__((vector_size(sizeof(T) * count)))
#define dpp(control, rows, zero) __builtin_amdgcn_update_dpp(-1, lane + 100, control, rows, 15, zero)

static void test_lanes(int lane)
{
    assert(dpp(0x1b, 15, 0) == (lane ^ 3) + 100);
    assert(dpp(0x102, 15, 0) == (lane % 16 < 14 ? lane + 102 : -1));
    assert(dpp(0x113, 15, 1) == (lane % 16 >= 3 ? lane + 97 : 0));
    assert(dpp(0x121, 5, 0) == (lane & 16 ? -1 : (lane & 48) + (lane + 15) % 16 + 100));
    assert(dpp(0x138, 15, 0) == (lane ? lane + 99 : -1));
    assert(dpp(0x140, 15, 0) == (lane ^ 15) + 100);
    assert(dpp(0x142, 10, 0) == (lane & 16 ? (lane & 48) + 99 : -1));
    assert(__builtin_amdgcn_ds_swizzle(lane, 0x101f) == (lane ^ 4));
    assert(__builtin_amdgcn_ds_swizzle(lane, 0x0478) == (((lane & 56) | 3) ^ 1));
    assert(__builtin_amdgcn_ds_permute(4 * (lane + 5), lane) == (lane + 59) % 64);
    assert(__builtin_amdgcn_permlane32_swap(lane, lane + 100, 0, 0)[0] == (lane < 32 ? lane : lane + 68));
    assert(__builtin_amdgcn_permlane16_swap(lane, lane + 100, 0, 0)[1] == (lane & 16 ? lane + 100 : lane + 16));
    if (lane % 3 == 1) {
        assert(__builtin_amdgcn_ballot_w64(lane < 9) == 0x92 && __builtin_amdgcn_readfirstlane(lane) == 1);
        assert(__builtin_amdgcn_ds_bpermute(4 * (lane / 2), lane) == (lane / 2 % 3 == 1 ? lane / 2 : 0));
    }
}

#define TEST_ATOMICS(T, space) \
    do { \
        static space T cells[6] __attribute__((loader_uninitialized)); \
        for (int i = 0; i < 6; i++) \
            __atomic_store_n(&cells[i], 5, __ATOMIC_SEQ_CST); \
        T expected = 5, old = __atomic_fetch_add(&cells[0], 2, __ATOMIC_SEQ_CST); \
        __atomic_fetch_min(&cells[1], lane - 20, __ATOMIC_RELAXED); \
        __atomic_fetch_xor(&cells[2], lane == 7 ? 12 : 0, __ATOMIC_RELAXED); \
        __atomic_exchange_n(&cells[3], 9, __ATOMIC_ACQ_REL); \
        __atomic_fetch_sub(&cells[4], lane, __ATOMIC_RELAXED); \
        int won = __atomic_compare_exchange_n(&cells[5], &expected, lane + 10, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        assert(old == 5 + 2 * lane && won == (lane == 0) && expected == (won ? 5 : 10)); \
        assert(cells[0] == 133 && cells[1] == -20 && cells[2] == 9 && cells[3] == 9 && cells[4] == -2011); \
    } while (0)

static float float_total;

static void test_atomics(int lane)
{
    TEST_ATOMICS(int32_t, );
    TEST_ATOMICS(int64_t, );
    __atomic_fetch_add(&float_total, 0.5f, __ATOMIC_SEQ_CST);
    assert(float_total == 32);
}

__gpu_kernel void test_lds(int *passed)
{
    int lane = __gpu_thread_id_x();
    TEST_ATOMICS(int32_t, __gpu_local);
    TEST_ATOMICS(int64_t, __gpu_local);
    passed[lane] = 1;
}
// RUN: mcc-sim %t/wave.s --kernel test_lds --arg 'i32[64]'
// CHECK: ^arg0:( 1){64}$

static unsigned term(int line, int k, int input) { return (line * 7 + k * (3 + input) + line * k / 5) % 16; }

static void test_half_product(int lane)
{
    VECTOR(_Float16, 4) a, b;
    VECTOR(float, 16) c;
    for (int i = 0; i < 16; i++)
        a[i % 4] = term(lane % 32, lane / 32 * 4 + i % 4, 0), b[i % 4] = term(lane % 32, lane / 32 * 4 + i % 4, 1), c[i] = i;
    c = __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, c, 0, 0, 0);
    for (int i = 0; i < 16; i++) {
        float sum = i;
        for (int k = 0; k < 8; k++)
            sum += term(8 * (i / 4) + 4 * (lane / 32) + i % 4, k, 0) * term(lane % 32, k, 1);
        assert(c[i] == sum);
    }
}

/* A is E2M1, scaled by 4. B is E2M3, whose codes below 16 count eighths, scaled by 8 in its second byte. */
static void test_scaled_product(int lane)
{
    static const float e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};
    VECTOR(int, 8) a = {0}, b = {0};
    for (int i = 0; i < 32; i++) {
        a[i / 8] |= term(lane % 16, lane / 16 * 32 + i, 0) << i % 8 * 4;
        for (int bit = 0; bit < 4; bit++)
            b[(6 * i + bit) / 32] |= (term(lane % 16, lane / 16 * 32 + i, 1) >> bit & 1) << (6 * i + bit) % 32;
    }
    VECTOR(float, 4) c = {0};
    c = __builtin_amdgcn_mfma_scale_f32_16x16x128_f8f6f4(a, b, c, 4, 2, 0, 129, 1, 130 << 8);
    for (int i = 0; i < 4; i++) {
        float sum = 0;
        for (int k = 0; k < 128; k++)
            sum += 4 * e2m1[term(4 * (lane / 16) + i, k, 0)] * term(lane % 16, k, 1);
        assert(c[i] == sum);
    }
}

int main(void)
{
    int lane = __gpu_lane_id();
    test_lanes(lane), test_atomics(lane), test_half_product(lane), test_scaled_product(lane);
#ifdef FAIL
    assert(lane != 41);
#endif
    return 0;
}
