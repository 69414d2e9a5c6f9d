/* The intrinsics on 128 bits, from SSE to SSE4.2, without the forms that use MMX registers. */
#pragma once

#include <intrinsics/constants.h>
#include <intrinsics/general.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#define __WIDTH 128
#include <intrinsics/width.h>

#undef __NEEDS
#define __NEEDS "sse2"
__TYPES(__m128, 16, 8, 4, 2, __mmask16, __mmask8, __mmask8)
__CONSTRUCTORS(epi64x, __m128i, __i64, long long, 2)
typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef short __any_short __attribute__((__may_alias__, __aligned__(1)));
typedef int __any_int __attribute__((__may_alias__, __aligned__(1)));
typedef long long __any_long __attribute__((__may_alias__, __aligned__(1)));
typedef float __any_float __attribute__((__may_alias__, __aligned__(1)));
typedef double __any_double __attribute__((__may_alias__, __aligned__(1)));

#pragma mcc defers _mm_
#include <intrinsics/floats.h>
#include <intrinsics/integers.h>
#include <intrinsics/lane_masks.h>

/* ---- Moves ---- */

#undef __NEEDS
#define __NEEDS "sse2"
#define __WITH_LANE(T, vector, value, lane) __DO(T, "insert", (T)(vector), value, lane)
#define __LOW_BITS(bits, Scalar, lane) \
    __DEFINE(__m128i, _mm_loadu_si##bits, (const void *__p), (lane){*(const Scalar *)__p}) \
    __ACTION(_mm_storeu_si##bits, (void *__p, __m128i __a), *(Scalar *)__p = ((lane)__a)[0])
__LOW_BITS(16, __any_short, __i16_128)
__LOW_BITS(32, __any_int, __i32_128)
__LOW_BITS(64, __any_long, __i64_128)
__DEFINE(__m128i, _mm_loadl_epi64, (const void *__p), _mm_loadu_si64(__p))
__ACTION(_mm_storel_epi64, (void *__p, __m128i __a), _mm_storeu_si64(__p, __a))
__DEFINE(__m128i, _mm_move_epi64, (__m128i __a), __builtin_shufflevector(__a, (__m128i){0}, 0, 2))
__DEFINE(__m128i, _mm_cvtsi32_si128, (int __a), (__i32_128){__a})
__DEFINE(__m128i, _mm_cvtsi64_si128, (long long __a), (__m128i){__a})
__DEFINE(int, _mm_cvtsi128_si32, (__m128i __a), ((__i32_128)__a)[0])
__DEFINE(long long, _mm_cvtsi128_si64, (__m128i __a), __a[0])
__DEFINE(float, _mm_cvtss_f32, (__m128 __a), __a[0])
__DEFINE(double, _mm_cvtsd_f64, (__m128d __a), __a[0])
__DEFINE(__m128, _mm_movehl_ps, (__m128 __a, __m128 __b), __builtin_shufflevector(__a, __b, 6, 7, 2, 3))
__DEFINE(__m128, _mm_movelh_ps, (__m128 __a, __m128 __b), __builtin_shufflevector(__a, __b, 0, 1, 4, 5))

#define __HALF_MOVES(name, T, Pointee, lane) \
    __DEFINE(T, _mm_load##name, (T __a, const Pointee *__p), \
             __WITH_LANE(__m128d, __a, *(const __any_double *)__p, lane)) \
    __ACTION(_mm_store##name, (Pointee * __p, T __a), *(__any_double *)__p = ((__m128d)__a)[lane])
__HALF_MOVES(l_pd, __m128d, double, 0)
__HALF_MOVES(h_pd, __m128d, double, 1)
__HALF_MOVES(l_pi, __m128, __m64, 0)
__HALF_MOVES(h_pi, __m128, __m64, 1)

#define __SCALAR_MOVES(packed, single, T, Scalar, reversal) \
    __DEFINE(T, _mm_set_##single, (Scalar __a), (T){__a}) \
    __DEFINE(T, _mm_load_##single, (const Scalar *__p), (T){*(const __any_##Scalar *)__p}) \
    __DEFINE(T, _mm_load1_##packed, (const Scalar *__p), _mm_set1_##packed(*(const __any_##Scalar *)__p)) \
    __DEFINE(T, _mm_loadr_##packed, (const Scalar *__p), \
             _mm_shuffle_##packed(*(const T *)__p, *(const T *)__p, reversal)) \
    __DEFINE(T, _mm_move_##single, (T __a, T __b), __DO(T, "x86.movs", __a, __b)) \
    __ACTION(_mm_store_##single, (Scalar * __p, T __a), *(__any_##Scalar *)__p = __a[0]) \
    __ACTION(_mm_store1_##packed, (Scalar * __p, T __a), *(T *)__p = _mm_set1_##packed(__a[0])) \
    __ACTION(_mm_storer_##packed, (Scalar * __p, T __a), *(T *)__p = _mm_shuffle_##packed(__a, __a, reversal))
__SCALAR_MOVES(ps, ss, __m128, float, 0x1b)
__SCALAR_MOVES(pd, sd, __m128d, double, 1)

__INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __m, char *__p)
{
    for (unsigned __chosen = _mm_movemask_epi8(__m); __chosen; __chosen &= __chosen - 1)
        __p[__builtin_ctz(__chosen)] = ((const char *)&__a)[__builtin_ctz(__chosen)];
}

#define _mm_set_ps1 _mm_set1_ps
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_ps1 _mm_load1_ps
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_ps1 _mm_store1_ps
#define _mm_store_pd1 _mm_store1_pd
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

#define _MM_TRANSPOSE4_PS(row0, row1, row2, row3) \
    do { \
        __m128 __low01 = _mm_unpacklo_ps(row0, row1), __high01 = _mm_unpackhi_ps(row0, row1); \
        __m128 __low23 = _mm_unpacklo_ps(row2, row3), __high23 = _mm_unpackhi_ps(row2, row3); \
        (row0) = _mm_movelh_ps(__low01, __low23); \
        (row1) = _mm_movehl_ps(__low23, __low01); \
        (row2) = _mm_movelh_ps(__high01, __high23); \
        (row3) = _mm_movehl_ps(__high23, __high01); \
    } while (0)

/* ---- Comparisons ---- */

__COMPARISON(cmplt_epi8, __i8, <)
__COMPARISON(cmplt_epi16, __i16, <)
__COMPARISON(cmplt_epi32, __i32, <)

#define __FLOAT_RELATION(name, packed, single, T, lane, predicate) \
    __DEFINE(T, _mm_##name##_##packed, (T __a, T __b), __DO(lane, "x86.cmpp", __a, __b, predicate)) \
    __DEFINE(T, _mm_##name##_##single, (T __a, T __b), __DO(T, "x86.cmp_s", __a, __b[0], predicate))
/* SSE has no predicates for these, so the operands change places. */
#define __MIRRORED_RELATION(name, mirror, packed, single, T) \
    __DEFINE(T, _mm_##name##_##packed, (T __a, T __b), _mm_##mirror##_##packed(__b, __a)) \
    __DEFINE(T, _mm_##name##_##single, (T __a, T __b), _mm_move_##single(__a, _mm_##mirror##_##single(__b, __a)))
#define __SCALAR_RELATION(name, T, relation) \
    __DEFINE(int, _mm_comi##name, (T __a, T __b), __a[0] relation __b[0]) \
    __DEFINE(int, _mm_ucomi##name, (T __a, T __b), __a[0] relation __b[0])
#define __FLOAT_RELATIONS(packed, single, T, lane) \
    __FLOAT_RELATION(cmpeq, packed, single, T, lane, _CMP_EQ_OQ) \
    __FLOAT_RELATION(cmplt, packed, single, T, lane, _CMP_LT_OS) \
    __FLOAT_RELATION(cmple, packed, single, T, lane, _CMP_LE_OS) \
    __FLOAT_RELATION(cmpunord, packed, single, T, lane, _CMP_UNORD_Q) \
    __FLOAT_RELATION(cmpneq, packed, single, T, lane, _CMP_NEQ_UQ) \
    __FLOAT_RELATION(cmpnlt, packed, single, T, lane, _CMP_NLT_US) \
    __FLOAT_RELATION(cmpnle, packed, single, T, lane, _CMP_NLE_US) \
    __FLOAT_RELATION(cmpord, packed, single, T, lane, _CMP_ORD_Q) \
    __MIRRORED_RELATION(cmpgt, cmplt, packed, single, T) \
    __MIRRORED_RELATION(cmpge, cmple, packed, single, T) \
    __MIRRORED_RELATION(cmpngt, cmpnlt, packed, single, T) \
    __MIRRORED_RELATION(cmpnge, cmpnle, packed, single, T) \
    __SCALAR_RELATION(eq_##single, T, ==) \
    __SCALAR_RELATION(neq_##single, T, !=) \
    __SCALAR_RELATION(lt_##single, T, <) \
    __SCALAR_RELATION(le_##single, T, <=) \
    __SCALAR_RELATION(gt_##single, T, >) \
    __SCALAR_RELATION(ge_##single, T, >=)
__FLOAT_RELATIONS(ps, ss, __m128, __i32_128)
__FLOAT_RELATIONS(pd, sd, __m128d, __i64_128)

/* ---- Lane 0 ---- */

#define __IN_LANE_0(name, T, parameters, value) __DEFINE(T, _mm_##name, parameters, __WITH_LANE(T, __a, value, 0))
#define __SCALAR_ARITHMETIC(suffix, T, Scalar) \
    __IN_LANE_0(add_##suffix, T, (T __a, T __b), __a[0] + __b[0]) \
    __IN_LANE_0(sub_##suffix, T, (T __a, T __b), __a[0] - __b[0]) \
    __IN_LANE_0(mul_##suffix, T, (T __a, T __b), __a[0] * __b[0]) \
    __IN_LANE_0(div_##suffix, T, (T __a, T __b), __a[0] / __b[0]) \
    __IN_LANE_0(cvtsi32_##suffix, T, (T __a, int __b), (Scalar)__b) \
    __IN_LANE_0(cvtsi64_##suffix, T, (T __a, long long __b), (Scalar)__b) \
    __DEFINE(T, _mm_min_##suffix, (T __a, T __b), __DO(T, "x86.min_s", __a, __b[0])) \
    __DEFINE(T, _mm_max_##suffix, (T __a, T __b), __DO(T, "x86.max_s", __a, __b[0])) \
    __DEFINE(int, _mm_cvt##suffix##_si32, (T __a), __DO(int, "x86.cvt_s2si", __a[0])) \
    __DEFINE(int, _mm_cvtt##suffix##_si32, (T __a), __DO(int, "x86.cvtt_s2si", __a[0])) \
    __DEFINE(long long, _mm_cvt##suffix##_si64, (T __a), __DO(long long, "x86.cvt_s2si", __a[0])) \
    __DEFINE(long long, _mm_cvtt##suffix##_si64, (T __a), __DO(long long, "x86.cvtt_s2si", __a[0]))
#define __BOTH_SCALARS(family) family(ss, __m128, float) family(sd, __m128d, double)
__BOTH_SCALARS(__SCALAR_ARITHMETIC)
__IN_LANE_0(sqrt_ss, __m128, (__m128 __a), __DO(float, "sqrt", __a[0]))
__IN_LANE_0(sqrt_sd, __m128d, (__m128d __a, __m128d __b), __DO(double, "sqrt", __b[0]))
__IN_LANE_0(cvtsd_ss, __m128, (__m128 __a, __m128d __b), (float)__b[0])
__IN_LANE_0(cvtss_sd, __m128d, (__m128d __a, __m128 __b), (double)__b[0])
__DEFINE(__m128, _mm_rcp_ss, (__m128 __a), __DO(__m128, "x86.rcp_s", __a, __a[0]))
__DEFINE(__m128, _mm_rsqrt_ss, (__m128 __a), __DO(__m128, "x86.rsqrt_s", __a, __a[0]))
__WIDENING(cvtps_pd, __m128d, __f64, __m128, __f32_128, 2)
__WIDENING(cvtepi32_pd, __m128d, __f64, __m128i, __i32_128, 2)
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64

__INTRINSIC unsigned _mm_getcsr(void)
{
    unsigned __state;
    __asm__ __volatile__("stmxcsr %0" : "=m"(__state));
    return __state;
}
__ACTION(_mm_setcsr, (unsigned __state), __asm__ __volatile__("ldmxcsr %0" ::"m"(__state) : "memory"))

/* ---- After SSE2 ---- */

#undef __NEEDS
#define __NEEDS "sse3"
__ACTION(_mm_monitor, (const void *__p, unsigned __extensions, unsigned __hints),
         __asm__ __volatile__("monitor" ::"a"(__p), "c"(__extensions), "d"(__hints)))
__ACTION(_mm_mwait, (unsigned __extensions, unsigned __hints),
         __asm__ __volatile__("mwait" ::"a"(__hints), "c"(__extensions) : "memory"))
__DEFINE(__m128d, _mm_loaddup_pd, (const double *__p), _mm_load1_pd(__p))

#undef __NEEDS
#define __NEEDS "sse4.1"
#define __SCALAR_ROUNDING(suffix, T, Scalar) \
    __DEFINE(T, _mm_round_##suffix, (T __a, T __b, int __n), __DO(T, "x86.round_s", __a, __b[0], __n)) \
    __DEFINE(T, _mm_floor_##suffix, (T __a, T __b), _mm_round_##suffix(__a, __b, _MM_FROUND_FLOOR)) \
    __DEFINE(T, _mm_ceil_##suffix, (T __a, T __b), _mm_round_##suffix(__a, __b, _MM_FROUND_CEIL))
__BOTH_SCALARS(__SCALAR_ROUNDING)
__BINARY_IMMEDIATE(dp_pd, __m128d, __f64, "x86.dpp")
__BINARY_IMMEDIATE(insert_ps, __m128, __f32, "x86.insertps")
__UNARY(minpos_epu16, __m128i, __i16, "x86.phminposuw", __i16)
__DEFINE(int, _mm_extract_ps, (__m128 __a, int __n), ((__i32_128)__a)[__n & 3])
__DEFINE(int, _mm_test_all_ones, (__m128i __a), _mm_testc_si128(__a, ~(__m128i){0}))
#define _mm_test_all_zeros _mm_testz_si128
#define _mm_test_mix_ones_zeros _mm_testnzc_si128
#define _MM_PICK_OUT_PS(source, lane) _mm_insert_ps(_mm_setzero_ps(), source, _MM_MK_INSERTPS_NDX(lane, 0, 0xe))
#define _MM_EXTRACT_FLOAT(destination, source, lane) ((destination) = ((__m128)(source))[(lane) & 3])
__EXTENSIONS(8, 16, __m128i, 128, 8)
__EXTENSIONS(8, 32, __m128i, 128, 4)
__EXTENSIONS(8, 64, __m128i, 128, 2)
__EXTENSIONS(16, 32, __m128i, 128, 4)
__EXTENSIONS(16, 64, __m128i, 128, 2)
__EXTENSIONS(32, 64, __m128i, 128, 2)

/* A string comparison gives an index or a mask, and four flags. */
#undef __NEEDS
#define __NEEDS "sse4.2"
#ifdef __AVX__
#define __VEX "v"
#else
#define __VEX ""
#endif
#define __STRING_TEST(name, test, parameters, mnemonic, ...) \
    __INTRINSIC int name parameters \
    { \
        unsigned char __flag; \
        __asm__(__VEX mnemonic "i %3, %2, %1; set" test " %0" : "=r"(__flag) : __VA_ARGS__ : "rcx"); \
        return __flag; \
    }
#define __STRING_COMPARISONS(kind, parameters, ...) \
    __INTRINSIC int _mm_cmp##kind##stri parameters \
    { \
        int __index; \
        __asm__(__VEX "pcmp" #kind "stri %3, %2, %1" : "=c"(__index) : __VA_ARGS__); \
        return __index; \
    } \
    __INTRINSIC __m128i _mm_cmp##kind##strm parameters \
    { \
        __m128i __mask; \
        __asm__(__VEX "pcmp" #kind "strm %3, %2, %1; " __VEX "movdqa %%xmm0, %0" \
                : "=x"(__mask) \
                : __VA_ARGS__ \
                : "xmm0"); \
        return __mask; \
    } \
    __STRING_TEST(_mm_cmp##kind##stra, "a", parameters, "pcmp" #kind "str", __VA_ARGS__) \
    __STRING_TEST(_mm_cmp##kind##strc, "c", parameters, "pcmp" #kind "str", __VA_ARGS__) \
    __STRING_TEST(_mm_cmp##kind##stro, "o", parameters, "pcmp" #kind "str", __VA_ARGS__) \
    __STRING_TEST(_mm_cmp##kind##strs, "s", parameters, "pcmp" #kind "str", __VA_ARGS__) \
    __STRING_TEST(_mm_cmp##kind##strz, "z", parameters, "pcmp" #kind "str", __VA_ARGS__)
__STRING_COMPARISONS(i, (__m128i __a, __m128i __b, int __n), "x"(__a), "x"(__b), "i"(__n))
__STRING_COMPARISONS(e, (__m128i __a, int __a_length, __m128i __b, int __b_length, int __n), "x"(__a), "x"(__b),
                     "i"(__n), "a"(__a_length), "d"(__b_length))

#undef __NEEDS
#define __NEEDS "pclmul"
__DEFINE(__m128i, _mm_clmulepi64_si128, (__m128i __a, __m128i __b, int __n),
         __DO(__m128i, "x86.pclmulqdq", __a, __b, __n))

#undef __NEEDS
#define __NEEDS "aes"
__BINARY(aesenc_si128, __m128i, __i64, "x86.aesenc", __i64)
__BINARY(aesenclast_si128, __m128i, __i64, "x86.aesenclast", __i64)
__BINARY(aesdec_si128, __m128i, __i64, "x86.aesdec", __i64)
__BINARY(aesdeclast_si128, __m128i, __i64, "x86.aesdeclast", __i64)
__UNARY(aesimc_si128, __m128i, __i64, "x86.aesimc", __i64)
__UNARY_IMMEDIATE(aeskeygenassist_si128, __m128i, __i64, "x86.aeskeygenassist")

#undef __NEEDS
#define __NEEDS "sha"
#define __HASH_STEP(name, parameters, operands, ...) \
    __INTRINSIC __m128i _mm_##name##_epu32 parameters \
    { \
        __asm__(#name operands : "+x"(__a) : __VA_ARGS__); \
        return __a; \
    }
#pragma mcc declares __HASH_STEP(name) _mm_##name##_epu32
__HASH_STEP(sha1msg1, (__m128i __a, __m128i __b), " %1, %0", "x"(__b))
__HASH_STEP(sha1msg2, (__m128i __a, __m128i __b), " %1, %0", "x"(__b))
__HASH_STEP(sha1nexte, (__m128i __a, __m128i __b), " %1, %0", "x"(__b))
__HASH_STEP(sha1rnds4, (__m128i __a, __m128i __b, int __n), " %2, %1, %0", "x"(__b), "i"(__n))
__HASH_STEP(sha256msg1, (__m128i __a, __m128i __b), " %1, %0", "x"(__b))
__HASH_STEP(sha256msg2, (__m128i __a, __m128i __b), " %1, %0", "x"(__b))
__HASH_STEP(sha256rnds2, (__m128i __a, __m128i __b, __m128i __c), " %2, %1, %0", "x"(__b), "Yz"(__c))

#pragma mcc defers
