/* What AVX, AVX2, FMA and F16C add: first at 128 bits, then at 256. */
#pragma once

#include <intrinsics/sse.h>

#pragma mcc defers _mm_

#undef __NEEDS
#define __NEEDS "avx"
__DEFINE(__m128, _mm_cmp_ss, (__m128 __a, __m128 __b, int __n), __DO(__m128, "x86.cmp_s", __a, __b[0], __n))
__DEFINE(__m128d, _mm_cmp_sd, (__m128d __a, __m128d __b, int __n), __DO(__m128d, "x86.cmp_s", __a, __b[0], __n))

#undef __NEEDS
#define __NEEDS "fma"
#define __SCALAR_FUSED(suffix, T, Scalar) \
    __IN_LANE_0(fmadd_##suffix, T, (T __a, T __b, T __c), __DO(Scalar, "fma", __a[0], __b[0], __c[0])) \
    __IN_LANE_0(fmsub_##suffix, T, (T __a, T __b, T __c), __DO(Scalar, "fma", __a[0], __b[0], -__c[0])) \
    __IN_LANE_0(fnmadd_##suffix, T, (T __a, T __b, T __c), __DO(Scalar, "fma", -__a[0], __b[0], __c[0])) \
    __IN_LANE_0(fnmsub_##suffix, T, (T __a, T __b, T __c), __DO(Scalar, "fma", -__a[0], __b[0], -__c[0]))
__BOTH_SCALARS(__SCALAR_FUSED)

#undef __NEEDS
#define __NEEDS "f16c"
__WIDENING(cvtph_ps, __m128, __f32, __m128i, __f16_128, 4)
__DEFINE(float, _cvtsh_ss, (unsigned short __a), _mm_cvtph_ps(_mm_cvtsi32_si128(__a))[0])
__DEFINE(unsigned short, _cvtss_sh, (float __a, int __n), ((__u16_128)_mm_cvtps_ph(_mm_set_ss(__a), __n))[0])

#pragma mcc defers
#define __WIDTH 256
#include <intrinsics/width.h>

#undef __NEEDS
#define __NEEDS "avx"
__TYPES(__m256, 32, 16, 8, 4, __mmask32, __mmask16, __mmask8)
__CONSTRUCTORS(epi64x, __m256i, __i64, long long, 4)

#pragma mcc defers _mm256_
#include <intrinsics/floats.h>
#include <intrinsics/integers.h>
#include <intrinsics/lane_masks.h>

#undef __NEEDS
#define __NEEDS "avx"

/* The compiler clears the upper halves wherever that is needed, and never leaves a value of the program's in a register
 * that the program can name, so these two have nothing to do. */
__ACTION(_mm256_zeroupper, (void), )
__ACTION(_mm256_zeroall, (void), )

#define __HALVES(suffix, narrowing, widening, pair, T, Half, Pointee) \
    __DEFINE(T, _mm256_set_##pair, (Half __high, Half __low), \
             __builtin_shufflevector((__m128i)__low, (__m128i)__high, __FIRST4)) \
    __DEFINE(T, _mm256_setr_##pair, (Half __low, Half __high), _mm256_set_##pair(__high, __low)) \
    __DEFINE(T, _mm256_cast##widening, (Half __a), _mm256_set_##pair((Half){0}, __a)) \
    __DEFINE(T, _mm256_zext##widening, (Half __a), _mm256_set_##pair((Half){0}, __a)) \
    __DEFINE(Half, _mm256_cast##narrowing, (T __a), __builtin_shufflevector((__m256i)__a, (__m256i)__a, __FIRST2)) \
    __DEFINE(Half, _mm256_extractf128_##suffix, (T __a, int __n), __DO(__m128i, "x86.extract128", (__m256i)__a, __n)) \
    __DEFINE(T, _mm256_insertf128_##suffix, (T __a, Half __b, int __n), \
             __DO(__m256i, "x86.insert128", (__m256i)__a, (__m128i)__b, __n)) \
    __BINARY_IMMEDIATE(permute2f128_##suffix, T, __i64, "x86.perm2x128") \
    __DEFINE(T, _mm256_loadu2_##pair, (const Pointee *__high, const Pointee *__low), \
             _mm256_set_##pair(*(const Half##_u *)__high, *(const Half##_u *)__low)) \
    __ACTION(_mm256_storeu2_##pair, (Pointee * __high, Pointee * __low, T __a), \
             *(Half##_u *)__low = _mm256_cast##narrowing(__a), \
             *(Half##_u *)__high = _mm256_extractf128_##suffix(__a, 1))
__HALVES(ps, ps256_ps128, ps128_ps256, m128, __m256, __m128, float)
__HALVES(pd, pd256_pd128, pd128_pd256, m128d, __m256d, __m128d, double)
__HALVES(si256, si256_si128, si128_si256, m128i, __m256i, __m128i, void)

__DEFINE(__m256, _mm256_broadcast_ps, (const __m128 *__p), _mm256_set_m128(_mm_loadu_ps(__p), _mm_loadu_ps(__p)))
__DEFINE(__m256d, _mm256_broadcast_pd, (const __m128d *__p), _mm256_set_m128d(_mm_loadu_pd(__p), _mm_loadu_pd(__p)))
__DEFINE(__m256d, _mm256_broadcast_sd, (const double *__p), _mm256_set1_pd(*(const __any_double *)__p))
__DEFINE(float, _mm256_cvtss_f32, (__m256 __a), __a[0])
__DEFINE(double, _mm256_cvtsd_f64, (__m256d __a), __a[0])
__DEFINE(int, _mm256_cvtsi256_si32, (__m256i __a), ((__i32_256)__a)[0])
__WIDENING(cvtps_pd, __m256d, __f64, __m128, __f32_128, 4)
__WIDENING(cvtepi32_pd, __m256d, __f64, __m128i, __i32_128, 4)

#undef __NEEDS
#define __NEEDS "f16c"
__WIDENING(cvtph_ps, __m256, __f32, __m128i, __f16_128, 8)

#undef __NEEDS
#define __NEEDS "avx2"
__DEFINE(__m128i, _mm256_extracti128_si256, (__m256i __a, int __n), _mm256_extractf128_si256(__a, __n))
__DEFINE(__m256i, _mm256_inserti128_si256, (__m256i __a, __m128i __b, int __n), _mm256_insertf128_si256(__a, __b, __n))
__DEFINE(__m256i, _mm256_broadcastsi128_si256, (__m128i __a), _mm256_set_m128i(__a, __a))
#define _mm_broadcastsi128_si256 _mm256_broadcastsi128_si256
__BINARY_IMMEDIATE(permute2x128_si256, __m256i, __i64, "x86.perm2x128")
__UNARY_IMMEDIATE(permute4x64_epi64, __m256i, __i64, "x86.permq")
__UNARY_IMMEDIATE(permute4x64_pd, __m256d, __f64, "x86.permpd")
__DEFINE(__m256i, _mm256_permutevar8x32_epi32, (__m256i __a, __m256i __i),
         __DO(__i32_256, "x86.permvar", (__i32_256)__i, (__i32_256)__a))
__DEFINE(__m256, _mm256_permutevar8x32_ps, (__m256 __a, __m256i __i), __DO(__m256, "x86.permvar", (__i32_256)__i, __a))
__EXTENSIONS(8, 16, __m128i, 128, 16)
__EXTENSIONS(8, 32, __m128i, 128, 8)
__EXTENSIONS(8, 64, __m128i, 128, 4)
__EXTENSIONS(16, 32, __m128i, 128, 8)
__EXTENSIONS(16, 64, __m128i, 128, 4)
__EXTENSIONS(32, 64, __m128i, 128, 4)

#undef __NEEDS
#define __NEEDS "vpclmulqdq"
__BINARY_IMMEDIATE(clmulepi64_epi128, __m256i, __i64, "x86.pclmulqdq")

#define __WIDE_AES(round) \
    __INTRINSIC __MI __MM(aes##round##_epi128)(__MI __a, __MI __key) \
    { \
        __asm__("vaes" #round " %2, %1, %0" : "=x"(__a) : "x"(__a), "x"(__key)); \
        return __a; \
    }
#pragma mcc declares __WIDE_AES(round) __MM(aes##round##_epi128)
#undef __NEEDS
#define __NEEDS "vaes"
__WIDE_AES(enc)
__WIDE_AES(enclast)
__WIDE_AES(dec)
__WIDE_AES(declast)

#pragma mcc defers
