/* What AVX-512 F, BW, DQ and VL add, width by width. */
#pragma once

#include <intrinsics/avx.h>

/* ---- 128 bits ---- */

#define __WIDTH 128
#include <intrinsics/width.h>

#include <intrinsics/mask_registers.h>

#undef __NEEDS
#define __NEEDS "avx512f"
#define __MASKED_SCALAR(name, T, lane, parameters, arguments) \
    __DEFINE(T, _mm_mask_##name, (T __old, __mmask8 __k, __BARE parameters), \
             __DO(T, "x86.merge_s", __TRUTHS(lane, __k), _mm_##name arguments, __old)) \
    __DEFINE(T, _mm_maskz_##name, (__mmask8 __k, __BARE parameters), _mm_mask_##name((T){0}, __k, __BARE arguments))
#define __ROUNDED_SCALAR(name, suffix, T, lane) \
    __DEFINE(T, _mm_##name##_round_##suffix, (T __a, T __b, int __n), \
             __DO(T, "x86." #name "_round_s", __a, __b[0], __n)) \
    __MASKED_SCALAR(name##_round_##suffix, T, lane, (T __a, T __b, int __n), (__a, __b, __n)) \
    __MASKED_SCALAR(name##_##suffix, T, lane, (T __a, T __b), (__a, __b))
#define __MASKED_SCALARS(suffix, T, lane) \
    __ROUNDED_SCALAR(add, suffix, T, lane) \
    __ROUNDED_SCALAR(sub, suffix, T, lane) \
    __ROUNDED_SCALAR(mul, suffix, T, lane) \
    __ROUNDED_SCALAR(div, suffix, T, lane) \
    __MASKED_SCALAR(min_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(max_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __MASKED_SCALAR(move_##suffix, T, lane, (T __a, T __b), (__a, __b)) \
    __SCALAR_FUSED_MASKS(fmadd_##suffix, suffix, T, lane) \
    __SCALAR_FUSED_MASKS(fmsub_##suffix, suffix, T, lane) \
    __SCALAR_FUSED_MASKS(fnmadd_##suffix, suffix, T, lane) \
    __SCALAR_FUSED_MASKS(fnmsub_##suffix, suffix, T, lane)
#define __SCALAR_FUSED_MASKS(name, suffix, T, lane) \
    __DEFINE(T, _mm_mask_##name, (T __a, __mmask8 __k, T __b, T __c), \
             __DO(T, "x86.merge_s", __TRUTHS(lane, __k), _mm_##name(__a, __b, __c), __a)) \
    __DEFINE(T, _mm_maskz_##name, (__mmask8 __k, T __a, T __b, T __c), \
             __DO(T, "x86.merge_s", __TRUTHS(lane, __k), _mm_##name(__a, __b, __c), (T){0})) \
    __DEFINE(T, _mm_mask3_##name, (T __a, T __b, T __c, __mmask8 __k), \
             _mm_mask_move_##suffix(__c, __k, __c, _mm_##name(__a, __b, __c)))
__MASKED_SCALARS(ss, __m128, __f32)
__MASKED_SCALARS(sd, __m128d, __f64)
__DEFINE(__m128, _mm_mask_sqrt_ss, (__m128 __old, __mmask8 __k, __m128 __a, __m128 __b),
         _mm_mask_move_ss(__old, __k, __a, _mm_sqrt_ss(__b)))
__DEFINE(__m128, _mm_maskz_sqrt_ss, (__mmask8 __k, __m128 __a, __m128 __b),
         _mm_maskz_move_ss(__k, __a, _mm_sqrt_ss(__b)))
__MASKED_SCALAR(sqrt_sd, __m128d, __f64, (__m128d __a, __m128d __b), (__a, __b))

/* ---- 256 bits ---- */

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
    __TRUNCATION(cvtepi32_epi16, __HALF_MI, __i32, __HALF(__i16)) \
    __TRUNCATION(cvtepi64_epi32, __HALF_MI, __i64, __HALF(__i32))
#define __TRUNCATION(name, T, from, To) \
    __DEFINE(T, __MM(name), (__MI __a), __builtin_convertvector((__OF(from))__a, To))
__PERMUTATIONS_ACROSS()
#undef __EVEX
#define __EVEX "avx512bw"
__TRUNCATION(cvtepi16_epi8, __m128i, __i16, __i8_128)

/* ---- 512 bits ---- */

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

#include <intrinsics/floats.h>
#include <intrinsics/integers.h>
#include <intrinsics/mask_registers.h>

__PERMUTATIONS_ACROSS()
#define _mm512_setzero _mm512_setzero_ps
#define _mm512_undefined _mm512_undefined_ps
#define _mm512_undefined_epi32 _mm512_undefined_si512

#define __ROUNDED(name, suffix, T, lane) \
    __MASKED_BINARY_IMMEDIATE(name##_round_##suffix, T, lane, "x86." #name "_roundp")
#define __WIDE_FLOATS(suffix, T, lane) \
    __ROUNDED(add, suffix, T, lane) \
    __ROUNDED(sub, suffix, T, lane) \
    __ROUNDED(mul, suffix, T, lane) \
    __ROUNDED(div, suffix, T, lane) \
    __UNARY(abs_##suffix, T, lane, "fabs", lane) \
    __UNARY(floor_##suffix, T, lane, "floor", lane) \
    __UNARY(ceil_##suffix, T, lane, "ceil", lane)
__BOTH_FLOATS(__WIDE_FLOATS)

#define __PART(name, suffix, T, Part, Lanes, size, ...) \
    __DEFINE(Part, _mm512_extract##name##_##suffix, (T __a, int __n), \
             __DO(Lanes, "x86.extract" size, (__m512i)__a, __n)) \
    __DEFINE(T, _mm512_insert##name, (T __a, Part __b, int __n), \
             __DO(__m512i, "x86.insert" size, (__m512i)__a, (Lanes)__b, __n)) \
    __DEFINE(T, _mm512_broadcast_##name, (Part __a), __builtin_shufflevector((Lanes)__a, (Lanes)__a, __VA_ARGS__))
#define __QUARTER(name, suffix, T, Part) __PART(name, suffix, T, Part, __m128i, "32x4", __FIRST4, __FIRST4)
#define __HALF_PART(name, suffix, T, Part) __PART(name, suffix, T, Part, __m256i, "64x4", __FIRST8)
__QUARTER(i32x4, epi32, __m512i, __m128i)
__QUARTER(f32x4, ps, __m512, __m128)
__HALF_PART(i64x4, epi64, __m512i, __m256i)
__HALF_PART(f64x4, pd, __m512d, __m256d)
__BINARY_IMMEDIATE(shuffle_i32x4, __m512i, __i64, "x86.shuf128")
__BINARY_IMMEDIATE(shuffle_i64x2, __m512i, __i64, "x86.shuf128")
__BINARY_IMMEDIATE(shuffle_f32x4, __m512, __i64, "x86.shuf128")
__BINARY_IMMEDIATE(shuffle_f64x2, __m512d, __i64, "x86.shuf128")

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

__EXTENSIONS(8, 32, __m128i, 128, 16)
__EXTENSIONS(8, 64, __m128i, 128, 8)
__EXTENSIONS(16, 32, __m256i, 256, 16)
__EXTENSIONS(16, 64, __m128i, 128, 8)
__EXTENSIONS(32, 64, __m256i, 256, 8)
__WIDENING(cvtps_pd, __m512d, __f64, __m256, __f32_256, 8)
__WIDENING(cvtepi32_pd, __m512d, __f64, __m256i, __i32_256, 8)
__WIDENING(cvtph_ps, __m512, __f32, __m256i, __f16_256, 16)
__TRUNCATION(cvtepi32_epi8, __m128i, __i32, __i8_128)
__TRUNCATION(cvtepi64_epi16, __m128i, __i64, __i16_128)

/* Sums run from the halves inward, which fixes how floats round. */
#define __SUM(suffix, T, Scalar, lane, last) \
    __INTRINSIC Scalar _mm512_reduce_add_##suffix(T __a) \
    { \
        lane##_256 __half = \
            (lane##_256)_mm512_extracti64x4_epi64((__m512i)__a, 1) + (lane##_256)_mm512_castsi512_si256((__m512i)__a); \
        lane##_128 __b = (lane##_128)_mm256_extractf128_si256((__m256i)__half, 1) + \
                         (lane##_128)_mm256_castsi256_si128((__m256i)__half); \
        __b += (lane##_128)_mm_shuffle_epi32((__m128i)__b, 0x4e); \
        return last; \
    }
__SUM(epi32, __m512i, int, __u32, __b[0] + __b[1])
__SUM(epi64, __m512i, long long, __u64, __b[0])
__SUM(ps, __m512, float, __f32, __b[0] + __b[1])
__SUM(pd, __m512d, double, __f64, __b[0])

/* A mask is an integer. */
#define __MASK_LOGIC(bits) \
    __DEFINE(__mmask##bits, _kand_mask##bits, (__mmask##bits __a, __mmask##bits __b), __a &__b) \
    __DEFINE(__mmask##bits, _kandn_mask##bits, (__mmask##bits __a, __mmask##bits __b), ~__a &__b) \
    __DEFINE(__mmask##bits, _kor_mask##bits, (__mmask##bits __a, __mmask##bits __b), __a | __b) \
    __DEFINE(__mmask##bits, _kxor_mask##bits, (__mmask##bits __a, __mmask##bits __b), __a ^ __b) \
    __DEFINE(__mmask##bits, _knot_mask##bits, (__mmask##bits __a), ~__a)
#define __MASK_CONVERSIONS(bits, integer_bits, Integer) \
    __MASK_LOGIC(bits) \
    __DEFINE(Integer, _cvtmask##bits##_u##integer_bits, (__mmask##bits __a), __a) \
    __DEFINE(__mmask##bits, _cvtu##integer_bits##_mask##bits, (Integer __a), __a)
__MASK_CONVERSIONS(16, 32, unsigned)
#define _mm512_kand _kand_mask16
#define _mm512_kandn _kandn_mask16
#define _mm512_kor _kor_mask16
#define _mm512_kxor _kxor_mask16
#define _mm512_knot _knot_mask16

#undef __EVEX
#define __EVEX "avx512bw"
__MASK_CONVERSIONS(32, 32, unsigned)
__MASK_CONVERSIONS(64, 64, unsigned long long)
__EXTENSIONS(8, 16, __m256i, 256, 32)
__TRUNCATION(cvtepi16_epi8, __m256i, __i16, __i8_256)

#undef __EVEX
#define __EVEX "avx512dq"
__MASK_CONVERSIONS(8, 32, unsigned)
__QUARTER(i64x2, epi64, __m512i, __m128i)
__QUARTER(f64x2, pd, __m512d, __m128d)
__HALF_PART(i32x8, epi32, __m512i, __m256i)
__HALF_PART(f32x8, ps, __m512, __m256)

#undef __EVEX
#define __EVEX "avx512f,vpclmulqdq"
__BINARY_IMMEDIATE(clmulepi64_epi128, __m512i, __i64, "x86.pclmulqdq")
