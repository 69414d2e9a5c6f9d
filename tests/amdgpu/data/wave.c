// Operations across a wave and a block, each checked against a plain C model. The kernel also takes arguments of every
// kind, calls a function that uses the launch's inputs, and reaches LDS through a flat pointer.
// RUN: for level in -O0 -O2; do sh %S/../compile.sh $level -S %s -o %t/wave.s && mcc-sim --lanes 64 %t/wave.s || exit 1; done
// RUN: for level in -O0 -O2; do sh %S/../compile.sh $level -S %s -o %t/wave.s && mcc-sim %t/wave.s --kernel block --grid 1,2 --block 64,2 --arg i8=-3 --arg i16=500 --arg f64=2.5 --arg i32=7 --arg i32=8 --arg i32=9 --arg 'passed:i32[2]' || exit 1; done
// CHECK: ^passed: 128 128$
// CHECK: ^passed: 128 128$
#include <assert.h>
#include <gpuintrin.h>

static void test_lanes(uint32_t lane)
{
    assert(__gpu_lane_id() == lane && __gpu_lane_mask() == ~0ULL);
    assert(__gpu_shuffle_idx_u32(~0ULL, 3, lane, 8) == (lane & 56) + 3);
    assert(__gpu_shuffle_idx_f64(~0ULL, 63 - lane, lane * 0.5, 64) == (63 - lane) * 0.5);
    assert(__builtin_amdgcn_readlane(lane * 3, 9) == 27);
    if (lane % 3 != 1)
        return;
    uint64_t mask = __gpu_lane_mask();
    assert(mask == 0x2492492492492492 && __gpu_ballot(mask, lane < 9) == 0x92);
    assert(__gpu_is_first_in_lane(mask) == (lane == 1) && __gpu_read_first_lane_u64(mask, (uint64_t)lane << 40) == 1ULL << 40);
    assert(__gpu_lane_scan_u32(mask, 2) == 2 * (lane / 3 + 1) && __gpu_lane_sum_f32(mask, lane) == 651);
    assert(__gpu_match_any_u64(mask, lane / 32) == (mask & 0xffffffffULL << (lane & 32)));
    assert(__gpu_match_all_u32(mask, lane % 3) == mask && __gpu_match_all_u32(mask, lane) == 0);
}

/* Each lane keeps the vote and the count of the round in which it left. */
static void test_leaving(uint32_t lane)
{
    uint64_t votes;
    uint32_t round = 0;
    do
        votes = __builtin_amdgcn_ballot_w64(1);
    while (round++ < lane);
    assert(votes == ~0ULL << lane && round == lane + 1);
}

#define TEST_ATOMICS(T, cells) \
    do { \
        for (int i = 0; i < 7; i++) \
            __atomic_store_n(&cells[i], 5, __ATOMIC_SEQ_CST); \
        T expected = 5, old = __atomic_fetch_add(&cells[0], 1, __ATOMIC_SEQ_CST); \
        __atomic_fetch_or(&cells[1], 1 << lane % 4, __ATOMIC_RELAXED); \
        __atomic_fetch_xor(&cells[2], lane == 7 ? 12 : 0, __ATOMIC_RELEASE); \
        __atomic_exchange_n(&cells[3], 9, __ATOMIC_ACQ_REL); \
        __atomic_fetch_sub(&cells[4], lane % 2, __ATOMIC_RELAXED); \
        __atomic_fetch_nand(&cells[5], -1, __ATOMIC_ACQUIRE); \
        int won = __atomic_compare_exchange_n(&cells[6], &expected, lane + 10, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        __atomic_thread_fence(__ATOMIC_SEQ_CST); \
        assert(__gpu_lane_sum_u32(~0ULL, old) == 64 * 5 + 2016 && __gpu_lane_sum_u32(~0ULL, won) == 1); \
        assert(cells[0] == 69 && cells[1] == 15 && cells[2] == 9 && cells[3] == 9 && cells[4] == -27 && cells[5] == 5); \
    } while (0)

__attribute__((noinline)) void test_flat_atomics(int64_t *cells, uint32_t lane) { TEST_ATOMICS(int64_t, cells); }

int main(void)
{
    static int8_t bytes[8] __attribute__((aligned(4)));
    static int16_t halves[8] __attribute__((aligned(4)));
    static int32_t words[7];
    static int64_t pairs[7];
    uint32_t lane = __gpu_thread_id_x();
    test_lanes(lane);
    test_leaving(lane);
    TEST_ATOMICS(int8_t, bytes);
    TEST_ATOMICS(int16_t, halves);
    TEST_ATOMICS(int32_t, words);
    test_flat_atomics(pairs, lane);
    return 0;
}

typedef struct { int32_t terms[3]; } Triple;

static __gpu_local uint32_t ranks[128] __attribute__((loader_uninitialized));

__attribute__((noinline)) static uint32_t rank(void) { return __gpu_thread_id_y() * __gpu_num_threads(0) + __gpu_thread_id(0); }

__attribute__((noinline)) void store_rank(uint32_t *place)
{
    uint32_t own;
    assert(__gpu_is_ptr_local(place) && !__gpu_is_ptr_private(place) && __gpu_is_ptr_private(&own));
    *place = rank() + __gpu_block_id_y() * __gpu_num_blocks_y();
}

__gpu_kernel void block(int8_t small, int16_t medium, double real, Triple triple, int32_t *passed)
{
    static __gpu_local int32_t words[7] __attribute__((loader_uninitialized));
    static __gpu_local int64_t pairs[7] __attribute__((loader_uninitialized));
    uint32_t lane = __gpu_lane_id();
    assert(small == -3 && medium == 500 && real == 2.5 && triple.terms[lane % 3] == 7 + lane % 3);
    store_rank((uint32_t *)&ranks[rank()]);
    __gpu_sync_threads();
    assert(ranks[127 - rank()] == 127 - rank() + 2 * __gpu_block_id_y());
    if (__gpu_thread_id_y() == 0) {
        TEST_ATOMICS(int32_t, words);
        TEST_ATOMICS(int64_t, pairs);
    }
    __atomic_fetch_add(&passed[__gpu_block_id_y()], 1, __ATOMIC_RELAXED);
}
