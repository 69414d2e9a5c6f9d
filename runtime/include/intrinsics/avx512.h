/* What AVX-512 F, BW, DQ and VL add, width by width. */
#pragma once

#include <intrinsics/avx.h>

/* ---- 128 bits ---- */

#pragma mcc defers _mm_
#define __WIDTH 128
#include <intrinsics/width.h>

#include <intrinsics/mask_registers.h>

#undef __NEEDS
#define __NEEDS "avx512f"
#define __MERGE_LANE_0(T, lane, new, old) __DO(T, "x86.merge_s", __DO(lane##_truths_128, "x86.kmask", __k), new, old)
#define __MASKED_SCALAR(name, T, lane, parameters, arguments) \
    __DEFINE(T, _mm_mask_##name, (T __old, __mmask8 __k, __BARE parameters), \
             __MERGE_LANE_0(T, lane, _mm_##name arguments, __old)) \
    __DEFINE(T, _mm_maskz_##name, (__mmask8 __k, __BARE parameters), _mm_mask_##name((T){0}, __k, __BARE arguments))
#pragma mcc declares __MASKED_SCALAR(name) _mm_mask_##name _mm_maskz_##name
#define __MASKED_FUSED_SCALAR(name, suffix, T, lane, more, passed) \
    __DEFINE(T, _mm_mask_##name, (T __a, __mmask8 __k, T __b, T __c __BARE more), \
             __MERGE_LANE_0(T, lane, _mm_##name(__a, __b, __c __BARE passed), __a)) \
    __DEFINE(T, _mm_maskz_##name, (__mmask8 __k, T __a, T __b, T __c __BARE more), \
             __MERGE_LANE_0(T, lane, _mm_##name(__a, __b, __c __BARE passed), (T){0})) \
    __DEFINE(T, _mm_mask3_##name, (T __a, T __b, T __c, __mmask8 __k __BARE more), \
             _mm_mask_move_##suffix(__c, __k, __c, _mm_##name(__a, __b, __c __BARE passed)))
#pragma mcc declares __MASKED_FUSED_SCALAR(name) _mm_mask_##name _mm_maskz_##name _mm_mask3_##name
#define __MASKED_SCALARS(suffix, T, lane) \
    __MASKED_SCALAR(add_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(sub_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(mul_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(div_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(min_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(max_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(move_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_FUSED_SCALAR(fmadd_##suffix, suffix, T, lane, (), ()) \
    __MASKED_FUSED_SCALAR(fmsub_##suffix, suffix, T, lane, (), ()) \
    __MASKED_FUSED_SCALAR(fnmadd_##suffix, suffix, T, lane, (), ()) \
    __MASKED_FUSED_SCALAR(fnmsub_##suffix, suffix, T, lane, (), ()) \
    __DEFINE(T, _mm_mask_load_##suffix, (T __old, __mmask8 __k, const void *__p), \
             __DO(T, "masked_load", __p, __TRUTHS(lane, __k & 1), (T){__old[0]})) \
    __DEFINE(T, _mm_maskz_load_##suffix, (__mmask8 __k, const void *__p), _mm_mask_load_##suffix((T){0}, __k, __p)) \
    __ACTION(_mm_mask_store_##suffix, (void *__p, __mmask8 __k, T __a), \
             __DO(void, "masked_store", __p, __a, __TRUTHS(lane, __k & 1)))
__MASKED_SCALARS(ss, __m128, __f32)
__MASKED_SCALARS(sd, __m128d, __f64)
__DEFINE(__m128, _mm_mask_sqrt_ss, (__m128 __old, __mmask8 __k, __m128 __a, __m128 __b),
         _mm_mask_move_ss(__old, __k, __a, _mm_sqrt_ss(__b)))
__DEFINE(__m128, _mm_maskz_sqrt_ss, (__mmask8 __k, __m128 __a, __m128 __b),
         _mm_maskz_move_ss(__k, __a, _mm_sqrt_ss(__b)))
__MASKED_SCALAR(sqrt_sd, __m128d, __f64, (__m128d __a, __m128d __b), (__a, __b))
__MASKED_SCALAR(cvtss_sd, __m128d, __f64, (__m128d __a, __m128 __b), (__a, __b))
__MASKED_SCALAR(cvtsd_ss, __m128, __f32, (__m128 __a, __m128d __b), (__a, __b))

/* ---- 256 bits ---- */

#pragma mcc defers _mm256_
#define __WIDTH 256
#include <intrinsics/width.h>

#include <intrinsics/mask_registers.h>

#define __PERMUTATIONS_ACROSS() \
    __PERMUTE_ACROSS(epi32, __MI, __i32, __i32) \
    __PERMUTE_ACROSS(epi64, __MI, __i64, __i64) \
    __PERMUTE_ACROSS(ps, __MF, __f32, __i32) \
    __PERMUTE_ACROSS(pd, __MD, __f64, __i64) \
    __MASKED_UNARY_IMMEDIATE(permutex_epi64, __MI, __i64, "x86.permq") \
    __MASKED_UNARY_IMMEDIATE(permutex_pd, __MD, __f64, "x86.permpd") \
    __MASKED(broadcastsd_pd, __MD, __f64, (__m128d __a), (__a))
#undef __EVEX
#define __EVEX "avx512f"
__PERMUTATIONS_ACROSS()

/* A part of a register: `operation` ends the names of the instructions, and the rest are the quadwords to broadcast. */
#define __PART(name, suffix, T, lane, Part, bits, operation, ...) \
    __DEFINE(Part, __MM(extract##name##_##suffix), (T __a, int __n), \
             __DO(__i64_##bits, "x86.extract" operation, (__MI)__a, __n)) \
    __DEFINE(Part, __MM(mask_extract##name##_##suffix), (Part __old, __mmask8 __k, T __a, int __n), \
             lane##_merge_##bits(__k, __MM(extract##name##_##suffix)(__a, __n), __old)) \
    __DEFINE(Part, __MM(maskz_extract##name##_##suffix), (__mmask8 __k, T __a, int __n), \
             __MM(mask_extract##name##_##suffix)((Part){0}, __k, __a, __n)) \
    __DEFINE(T, __MM(insert##name), (T __a, Part __b, int __n), \
             __DO(__MI, "x86.insert" operation, (__MI)__a, (__i64_##bits)__b, __n)) \
    __MASKED(insert##name, T, lane, (T __a, Part __b, int __n), (__a, __b, __n)) \
    __DEFINE(T, __MM(broadcast_##name), (Part __a), \
             __builtin_shufflevector((__i64_##bits)__a, (__i64_##bits)__a, __VA_ARGS__)) \
    __MASKED(broadcast_##name, T, lane, (Part __a), (__a))
#define __BLOCKS(name, suffix, T, lane, Part) \
    __PART(name, suffix, T, lane, Part, 128, __BY_WIDTH(, "128", "32x4"), __BY_WIDTH(, __FIRST4, __TWICE4))
#define __BLOCK_SHUFFLE(name, T, lane) \
    __DEFINE(T, __MM(shuffle_##name), (T __a, T __b, int __n), __DO(__MI, "x86.shuf128", (__MI)__a, (__MI)__b, __n)) \
    __MASKED(shuffle_##name, T, lane, (T __a, T __b, int __n), (__a, __b, __n))
#define __TWICE4 __FIRST4, __FIRST4
#define __DWORD_BLOCKS() \
    __BLOCKS(i32x4, epi32, __MI, __i32, __m128i) \
    __BLOCKS(f32x4, ps, __MF, __f32, __m128) \
    __BLOCK_SHUFFLE(i32x4, __MI, __i32) \
    __BLOCK_SHUFFLE(f32x4, __MF, __f32) \
    __BLOCK_SHUFFLE(i64x2, __MI, __i64) \
    __BLOCK_SHUFFLE(f64x2, __MD, __f64)
#define __QUADWORD_BLOCKS() \
    __BLOCKS(i64x2, epi64, __MI, __i64, __m128i) \
    __BLOCKS(f64x2, pd, __MD, __f64, __m128d) \
    __DEFINE(__MF, __MM(broadcast_f32x2), (__m128 __a), __MM(broadcastsd_pd)((__m128d)__a)) \
    __MASKED(broadcast_f32x2, __MF, __f32, (__m128 __a), (__a))
__DWORD_BLOCKS()
#undef __EVEX
#define __EVEX "avx512dq"
__QUADWORD_BLOCKS()

/* ---- 512 bits ---- */

#pragma mcc defers
#define __WIDTH 512
#include <intrinsics/width.h>

#undef __NEEDS
#define __NEEDS "avx512f"
__TYPES(__m512, 64, 32, 16, 8, __mmask64, __mmask32, __mmask16)
__CONSTRUCTORS(epi64, __m512i, __i64, long long, 8)

/* _MM_PERM_AAAA to _MM_PERM_DDDD, which count in base four. */
#define __LETTERS1(name) name##A, name##B, name##C, name##D
#define __LETTERS2(name) __LETTERS1(name##A), __LETTERS1(name##B), __LETTERS1(name##C), __LETTERS1(name##D)
#define __LETTERS3(name) __LETTERS2(name##A), __LETTERS2(name##B), __LETTERS2(name##C), __LETTERS2(name##D)
typedef enum {
    __LETTERS3(_MM_PERM_A),
    __LETTERS3(_MM_PERM_B),
    __LETTERS3(_MM_PERM_C),
    __LETTERS3(_MM_PERM_D)
} _MM_PERM_ENUM;

#pragma mcc defers _mm512_
#include <intrinsics/floats.h>
#include <intrinsics/integers.h>

__EXTENSIONS(8, 32, __m128i, 128, 16)
__EXTENSIONS(8, 64, __m128i, 128, 8)
__EXTENSIONS(16, 32, __m256i, 256, 16)
__EXTENSIONS(16, 64, __m128i, 128, 8)
__EXTENSIONS(32, 64, __m256i, 256, 8)
__WIDENING(cvtps_pd, __m512d, __f64, __m256, __f32_256, 8)
__WIDENING(cvtepi32_pd, __m512d, __f64, __m256i, __i32_256, 8)
__WIDENING(cvtph_ps, __m512, __f32, __m256i, __f16_256, 16)
#undef __NEEDS
#define __NEEDS "avx512bw"
__EXTENSIONS(8, 16, __m256i, 256, 32)

#include <intrinsics/mask_registers.h>

#include <intrinsics/mask_integers.h>
#include <intrinsics/rounding.h>

#undef __EVEX
#define __EVEX "avx512f"
__PERMUTATIONS_ACROSS()
#define _mm512_permutevar_epi32 _mm512_permutexvar_epi32
#define _mm512_mask_permutevar_epi32 _mm512_mask_permutexvar_epi32
#define _mm512_setzero_epi32 _mm512_setzero_si512
#define _mm512_setzero _mm512_setzero_ps
#define _mm512_undefined _mm512_undefined_ps
#define _mm512_undefined_epi32 _mm512_undefined_si512

#define __WIDE_FLOATS(suffix, T, lane) \
    __MASKED_UNARY(abs_##suffix, T, lane, "fabs") \
    __MASKED_UNARY(floor_##suffix, T, lane, "floor") \
    __MASKED_UNARY(ceil_##suffix, T, lane, "ceil") \
    __RELATION(eq, suffix, T, lane, _CMP_EQ_OQ) \
    __RELATION(lt, suffix, T, lane, _CMP_LT_OS) \
    __RELATION(le, suffix, T, lane, _CMP_LE_OS) \
    __RELATION(unord, suffix, T, lane, _CMP_UNORD_Q) \
    __RELATION(neq, suffix, T, lane, _CMP_NEQ_UQ) \
    __RELATION(nlt, suffix, T, lane, _CMP_NLT_US) \
    __RELATION(nle, suffix, T, lane, _CMP_NLE_US) \
    __RELATION(ord, suffix, T, lane, _CMP_ORD_Q)
__BOTH_FLOATS(__WIDE_FLOATS)
__WITH_MASKS(mullox_epi64, __m512i, __i64, (__m512i __a, __m512i __b), (__a, __b), (__u64_512)__a *(__u64_512)__b)

#define __FOURS(suffix, T, lane, Scalar, ...) \
    __DEFINE(T, _mm512_set4_##suffix, (__DOWN4(Scalar, __e)), (__OF(lane)){__VA_ARGS__}) \
    __DEFINE(T, _mm512_setr4_##suffix, (__UP4(Scalar, __e)), (__OF(lane)){__VA_ARGS__})
#define __EIGHT __UP4(, __e), __UP4(, __e)
__FOURS(epi32, __m512i, __i32, int, __EIGHT, __EIGHT)
__FOURS(epi64, __m512i, __i64, long long, __EIGHT)
__FOURS(ps, __m512, __f32, float, __EIGHT, __EIGHT)
__FOURS(pd, __m512d, __f64, double, __EIGHT)

#define __HALF_PART(name, suffix, T, lane, Part) __PART(name, suffix, T, lane, Part, 256, "64x4", __FIRST8)
__DWORD_BLOCKS()
__HALF_PART(i64x4, epi64, __m512i, __i64, __m256i)
__HALF_PART(f64x4, pd, __m512d, __f64, __m256d)

#define __WIDE_CAST(kind, bits, T, Part, Lanes, size) \
    __DEFINE(Part, _mm512_cast##kind##512_##kind##bits, (T __a), __DO(Lanes, "x86.extract" size, (__m512i)__a, 0)) \
    __DEFINE(T, _mm512_zext##kind##bits##_##kind##512, (Part __a), \
             __DO(__m512i, "x86.insert" size, (__m512i){0}, (Lanes)__a, 0)) \
    __DEFINE(T, _mm512_cast##kind##bits##_##kind##512, (Part __a), _mm512_zext##kind##bits##_##kind##512(__a))
#define __WIDE_CASTS(kind, letter) \
    __WIDE_CAST(kind, 128, __m512##letter, __m128##letter, __m128i, "32x4") \
    __WIDE_CAST(kind, 256, __m512##letter, __m256##letter, __m256i, "64x4")
__WIDE_CASTS(si, i)
__WIDE_CASTS(ps, )
__WIDE_CASTS(pd, d)
__DEFINE(int, _mm512_cvtsi512_si32, (__m512i __a), ((__i32_512)__a)[0])
__DEFINE(float, _mm512_cvtss_f32, (__m512 __a), __a[0])
__DEFINE(double, _mm512_cvtsd_f64, (__m512d __a), __a[0])

/* A reduction runs from the halves inward, which fixes how floats round. Lanes that a mask leaves out are `neutral`. */
#define __REDUCTION(name, T, Scalar, lane, operation, neutral) \
    __INTRINSIC Scalar _mm512_reduce_##name(T __a) \
    { \
        lane##_256 __half = __DO(lane##_256, operation, (lane##_256)_mm512_castsi512_si256((__m512i)__a), \
                                 (lane##_256)_mm512_extracti64x4_epi64((__m512i)__a, 1)); \
        lane##_128 __b = __DO(lane##_128, operation, (lane##_128)_mm256_castsi256_si128((__m256i)__half), \
                              (lane##_128)_mm256_extractf128_si256((__m256i)__half, 1)); \
        __b = __DO(lane##_128, operation, __b, (lane##_128)_mm_shuffle_epi32((__m128i)__b, 0x4e)); \
        if (sizeof(Scalar) == 4) \
            __b = __DO(lane##_128, operation, __b, (lane##_128)_mm_shuffle_epi32((__m128i)__b, 0xb1)); \
        return __b[0]; \
    } \
    __DEFINE(Scalar, _mm512_mask_reduce_##name, (lane##_mask_512 __k, T __a), \
             _mm512_reduce_##name(lane##_merge_512(__k, __a, (T)__DO(lane##_512, "splat", (Scalar)(neutral)))))
#pragma mcc declares __REDUCTION(name) _mm512_reduce_##name _mm512_mask_reduce_##name
#define __INTEGER_REDUCTIONS(bits, Scalar) \
    __REDUCTION(add_epi##bits, __m512i, Scalar, __i##bits, "add", 0) \
    __REDUCTION(mul_epi##bits, __m512i, Scalar, __i##bits, "mul", 1) \
    __REDUCTION(and_epi##bits, __m512i, Scalar, __i##bits, "and", -1) \
    __REDUCTION(or_epi##bits, __m512i, Scalar, __i##bits, "or", 0) \
    __REDUCTION(min_epi##bits, __m512i, Scalar, __i##bits, "smin", -1ULL >> (65 - bits)) \
    __REDUCTION(max_epi##bits, __m512i, Scalar, __i##bits, "smax", 1ULL << (bits - 1)) \
    __REDUCTION(min_epu##bits, __m512i, unsigned Scalar, __i##bits, "umin", -1) \
    __REDUCTION(max_epu##bits, __m512i, unsigned Scalar, __i##bits, "umax", 0)
#define __FLOAT_REDUCTIONS(suffix, T, Scalar, lane) \
    __REDUCTION(add_##suffix, T, Scalar, lane, "fadd", 0) \
    __REDUCTION(mul_##suffix, T, Scalar, lane, "fmul", 1) \
    __REDUCTION(min_##suffix, T, Scalar, lane, "x86.minp", __builtin_inf()) \
    __REDUCTION(max_##suffix, T, Scalar, lane, "x86.maxp", -__builtin_inf())
__INTEGER_REDUCTIONS(32, int)
__INTEGER_REDUCTIONS(64, long long)
__FLOAT_REDUCTIONS(ps, __m512, float, __f32)
__FLOAT_REDUCTIONS(pd, __m512d, double, __f64)

#undef __EVEX
#define __EVEX "avx512dq"
__QUADWORD_BLOCKS()
__HALF_PART(i32x8, epi32, __m512i, __i32, __m256i)
__HALF_PART(f32x8, ps, __m512, __f32, __m256)

#undef __EVEX
#define __EVEX "avx512f,vpclmulqdq"
__BINARY_IMMEDIATE(clmulepi64_epi128, __m512i, __i64, "x86.pclmulqdq")

#undef __EVEX
#define __EVEX "avx512f,vaes"
__WIDE_AES(enc)
__WIDE_AES(enclast)
__WIDE_AES(dec)
__WIDE_AES(declast)

#pragma mcc defers
