/* Kernels, threads and waves, under the names that clang's header of this name gives them. A mask has a bit for each of
 * the 64 lanes of a wave. */
#pragma once

#ifndef __AMDGCN__
#error "<gpuintrin.h> needs --target=amdgpu"
#endif

#include <stdint.h>

#define __gpu_generic __attribute__((address_space(0)))
#define __gpu_global __attribute__((address_space(1)))
#define __gpu_local __attribute__((address_space(3)))
#define __gpu_constant __attribute__((address_space(4)))
#define __gpu_private __attribute__((address_space(5)))
#define __gpu_kernel __attribute__((amdgpu_kernel, visibility("protected")))

#define __GPU_X_DIM 0
#define __GPU_Y_DIM 1
#define __GPU_Z_DIM 2

#define __GPU_FUNCTION static inline __attribute__((always_inline))

/* ---- The grid ---- */

/* The hidden arguments start with the numbers of blocks. */
#define __GPU_DIMENSION(axis, index) \
    __GPU_FUNCTION uint32_t __gpu_num_blocks_##axis(void) \
    { \
        return ((const __gpu_constant uint32_t *)__builtin_amdgcn_implicitarg_ptr())[index]; \
    } \
    __GPU_FUNCTION uint32_t __gpu_block_id_##axis(void) { return __builtin_amdgcn_workgroup_id_##axis(); } \
    __GPU_FUNCTION uint32_t __gpu_num_threads_##axis(void) { return __builtin_amdgcn_workgroup_size_##axis(); } \
    __GPU_FUNCTION uint32_t __gpu_thread_id_##axis(void) { return __builtin_amdgcn_workitem_id_##axis(); }
__GPU_DIMENSION(x, 0)
__GPU_DIMENSION(y, 1)
__GPU_DIMENSION(z, 2)

#define __GPU_ANY_DIMENSION(name) \
    __GPU_FUNCTION uint32_t name(int __dimension) \
    { \
        return __dimension == 0 ? name##_x() : __dimension == 1 ? name##_y() : name##_z(); \
    }
__GPU_ANY_DIMENSION(__gpu_num_blocks)
__GPU_ANY_DIMENSION(__gpu_block_id)
__GPU_ANY_DIMENSION(__gpu_num_threads)
__GPU_ANY_DIMENSION(__gpu_thread_id)

/* What a thread wrote before the barrier, the others of its block can read after it. */
__GPU_FUNCTION void __gpu_sync_threads(void)
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
}

__GPU_FUNCTION _Bool __gpu_is_ptr_local(void *__pointer) { return __builtin_amdgcn_is_shared(__pointer); }
__GPU_FUNCTION _Bool __gpu_is_ptr_private(void *__pointer) { return __builtin_amdgcn_is_private(__pointer); }
__GPU_FUNCTION void __gpu_thread_suspend(void) { __builtin_amdgcn_s_sleep(2); }

/* Ends the whole wave. */
__GPU_FUNCTION _Noreturn void __gpu_exit(void)
{
    __builtin_amdgcn_endpgm();
    __builtin_unreachable();
}

/* ---- The wave ---- */

__GPU_FUNCTION uint32_t __gpu_num_lanes(void) { return __builtin_amdgcn_wavefrontsize(); }
__GPU_FUNCTION uint32_t __gpu_lane_id(void)
{
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
__GPU_FUNCTION uint64_t __gpu_lane_mask(void) { return __builtin_amdgcn_read_exec(); }
__GPU_FUNCTION uint64_t __gpu_first_lane_id(uint64_t __mask)
{
    return __mask ? (uint64_t)__builtin_ctzll(__mask) : ~0ULL;
}
__GPU_FUNCTION _Bool __gpu_is_first_in_lane(uint64_t __mask)
{
    return __gpu_lane_id() == (uint32_t)__gpu_first_lane_id(__mask);
}
__GPU_FUNCTION uint64_t __gpu_ballot(uint64_t __mask, _Bool __vote)
{
    return __mask & __builtin_amdgcn_ballot_w64(__vote);
}

__GPU_FUNCTION void __gpu_sync_lane(uint64_t __mask)
{
    (void)__mask;
    __builtin_amdgcn_wave_barrier();
}

__GPU_FUNCTION uint32_t __gpu_read_first_lane_u32(uint64_t __mask, uint32_t __value)
{
    (void)__mask;
    return (uint32_t)__builtin_amdgcn_readfirstlane((int)__value);
}

/* The value in lane `__index` of this lane's group of `__width`, a power of two. */
__GPU_FUNCTION uint32_t __gpu_shuffle_idx_u32(uint64_t __mask, uint32_t __index, uint32_t __value, uint32_t __width)
{
    (void)__mask;
    uint32_t __lane = __index + (__width >= 64 ? 0 : __gpu_lane_id() & -__width);
    return (uint32_t)__builtin_amdgcn_ds_bpermute((int)(__lane * 4), (int)__value);
}

__GPU_FUNCTION uint64_t __gpu_read_first_lane_u64(uint64_t __mask, uint64_t __value)
{
    return (uint64_t)__gpu_read_first_lane_u32(__mask, (uint32_t)(__value >> 32)) << 32 |
           __gpu_read_first_lane_u32(__mask, (uint32_t)__value);
}

__GPU_FUNCTION uint64_t __gpu_shuffle_idx_u64(uint64_t __mask, uint32_t __index, uint64_t __value, uint32_t __width)
{
    return (uint64_t)__gpu_shuffle_idx_u32(__mask, __index, (uint32_t)(__value >> 32), __width) << 32 |
           __gpu_shuffle_idx_u32(__mask, __index, (uint32_t)__value, __width);
}

/* Floats travel as their bits. */
#define __GPU_FLOAT_READS(type, bits) \
    typedef union { \
        type __number; \
        uint##bits##_t __word; \
    } __gpu_bits_f##bits; \
    __GPU_FUNCTION type __gpu_read_first_lane_f##bits(uint64_t __mask, type __value) \
    { \
        __gpu_bits_f##bits __both = {__value}; \
        __both.__word = __gpu_read_first_lane_u##bits(__mask, __both.__word); \
        return __both.__number; \
    } \
    __GPU_FUNCTION type __gpu_shuffle_idx_f##bits(uint64_t __mask, uint32_t __index, type __value, uint32_t __width) \
    { \
        __gpu_bits_f##bits __both = {__value}; \
        __both.__word = __gpu_shuffle_idx_u##bits(__mask, __index, __both.__word, __width); \
        return __both.__number; \
    }
__GPU_FLOAT_READS(float, 32)
__GPU_FLOAT_READS(double, 64)

/* A scan is the sum over the lanes of the mask up to this one. Each round, a lane adds what the nearest lane that it
 * has not yet counted has gathered, and takes over that lane's link, so six rounds serve any mask.
 * The sum of a whole wave needs no links. */
#define __GPU_SUMS(type, suffix) \
    __GPU_FUNCTION type __gpu_lane_scan_##suffix(uint64_t __mask, type __value) \
    { \
        uint32_t __own = __gpu_lane_id(); \
        uint64_t __earlier = __mask & ((1ULL << __own) - 1); \
        uint32_t __link = __earlier ? 63U - (uint32_t)__builtin_clzll(__earlier) : 64U; \
        for (int __round = 0; __round < 6; __round++) { \
            uint32_t __source = __link < 64 ? __link : __own; \
            type __gathered = __gpu_shuffle_idx_##suffix(__mask, __source, __value, 64); \
            __value = __link < 64 ? __value + __gathered : __value; \
            __link = __gpu_shuffle_idx_u32(__mask, __source, __link, 64); \
        } \
        return __value; \
    } \
    __GPU_FUNCTION type __gpu_lane_sum_##suffix(uint64_t __mask, type __value) \
    { \
        if (__mask == ~0ULL) { \
            for (uint32_t __distance = 32; __distance; __distance /= 2) \
                __value += __gpu_shuffle_idx_##suffix(__mask, __gpu_lane_id() ^ __distance, __value, 64); \
            return __value; \
        } \
        uint32_t __last = 63U - (uint32_t)__builtin_clzll(__mask); \
        return __gpu_shuffle_idx_##suffix(__mask, __last, __gpu_lane_scan_##suffix(__mask, __value), 64); \
    }
__GPU_SUMS(uint32_t, u32)
__GPU_SUMS(uint64_t, u64)
__GPU_SUMS(float, f32)
__GPU_SUMS(double, f64)

/* The lanes of the mask that hold this lane's value; and the mask if all do, or else 0. */
#define __GPU_MATCHES(bits) \
    __GPU_FUNCTION uint64_t __gpu_match_any_u##bits(uint64_t __mask, uint##bits##_t __value) \
    { \
        uint64_t __own = 0; \
        for (uint64_t __left = __mask & __gpu_lane_mask(); __left;) { \
            uint32_t __first = (uint32_t)__builtin_ctzll(__left); \
            _Bool __is_same = __value == __gpu_shuffle_idx_u##bits(__mask, __first, __value, 64); \
            uint64_t __same = __gpu_ballot(__mask, __is_same); \
            __own = __is_same ? __same : __own; \
            __left &= ~__same; \
        } \
        return __own; \
    } \
    __GPU_FUNCTION uint64_t __gpu_match_all_u##bits(uint64_t __mask, uint##bits##_t __value) \
    { \
        uint64_t __same = __gpu_ballot(__mask, __value == __gpu_read_first_lane_u##bits(__mask, __value)); \
        return __same == __mask ? __mask : 0; \
    }
__GPU_MATCHES(32)
__GPU_MATCHES(64)
