/* AVX-512's conversions, and the masked forms of the older ones, at every width. See integers.h. */

#undef __NEEDS
#define __NEEDS __EVEX __VL

/* The masked forms of a function with as many lanes as `counted` has. A narrower result has zeros above them. */
#define __MASKED_LIKE(name, T, merge, counted, parameters, arguments) \
    __NEEDING(__EVEX __VL) T __MM(mask_##name)(T __old, __OF(counted##_mask) __k, __BARE parameters) \
    { \
        return merge(__k | -2ULL << (sizeof(__OF(counted##_truths)) - 1), __MM(name) arguments, __old); \
    } \
    __NEEDING(__EVEX __VL) T __MM(maskz_##name)(__OF(counted##_mask) __k, __BARE parameters) \
    { \
        return merge(__k, __MM(name) arguments, (T){0}); \
    }
#pragma mcc declares __MASKED_LIKE(name) __MM(mask_##name) __MM(maskz_##name)
#define __CONVERSION(name, T, merge, counted, Source, ...) \
    __DEFINE(T, __MM(name), (Source __a), __VA_ARGS__) __MASKED_LIKE(name, T, merge, counted, (Source __a), (__a))
#pragma mcc declares __CONVERSION(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)

/* The lanes of a vector as another scalar type, and those with zeros above them up to 128 bits. */
#define __AS(Scalar, lane, value) \
    __builtin_convertvector( \
        (__OF(lane))(value), \
        Scalar __attribute__((__vector_size__(sizeof(__OF(lane)) / sizeof((__OF(lane)){0}[0]) * sizeof(Scalar)))))
#define __FROM_2(value) \
    (__i16_128) { (short)(value) }
#define __FROM_4(value) \
    (__i32_128) { (int)(value) }
#define __FROM_8(value) \
    (__i64_128) { (long long)(value) }
#define __FROM_HALF __BY_WIDTH(__FROM_8, , )
#define __FROM_QUARTER __BY_WIDTH(__FROM_4, __FROM_8, )
#define __FROM_EIGHTH __BY_WIDTH(__FROM_2, __FROM_4, __FROM_8)

/* ---- Between integers ---- */

#define __BOUND(operation, from, value, bound) __DO(__OF(from), operation, (__OF(from))value, (__OF(from)){0} + (bound))
#define __NARROWING(name, store, T, Scalar, merge, from, pad, value) \
    __CONVERSION(name, T, merge, from, __MI, pad(__AS(Scalar, from, value))) \
    __ACTION(__MM(mask_##store), (void *__p, __OF(from##_mask) __k, __MI __a), \
             __DO(void, "masked_store", __p, __AS(Scalar, from, value), __TRUTHS(from, __k)))
#pragma mcc declares __NARROWING(name, store) __MM(name) __MM(mask_##name) __MM(maskz_##name) __MM(mask_##store)
#define __NARROWINGS(from, to, Scalar, T, merge, pad) \
    __NARROWING(cvtepi##from##_epi##to, cvtepi##from##_storeu_epi##to, T, Scalar, merge, __i##from, pad, __a) \
    __NARROWING( \
        cvtsepi##from##_epi##to, cvtsepi##from##_storeu_epi##to, T, Scalar, merge, __i##from, pad, \
        __BOUND("smin", __i##from, __BOUND("smax", __i##from, __a, -(1LL << (to - 1))), (1LL << (to - 1)) - 1)) \
    __NARROWING(cvtusepi##from##_epi##to, cvtusepi##from##_storeu_epi##to, T, Scalar, merge, __i##from, pad, \
                __BOUND("umin", __i##from, __a, (1LL << to) - 1))
#define __MASKED_EXTENSIONS(from, to, Source) \
    __MASKED(cvtepi##from##_epi##to, __MI, __i##to, (Source __a), (__a)) \
    __MASKED(cvtepu##from##_epi##to, __MI, __i##to, (Source __a), (__a))

#undef __EVEX
#define __EVEX "avx512bw"
__NARROWINGS(16, 8, char, __HALF_MI, __HALF(__i8_merge), __FROM_HALF)
__MASKED_EXTENSIONS(8, 16, __HALF_MI)

#undef __EVEX
#define __EVEX "avx512f"
__NARROWINGS(32, 16, short, __HALF_MI, __HALF(__i16_merge), __FROM_HALF)
__NARROWINGS(64, 32, int, __HALF_MI, __HALF(__i32_merge), __FROM_HALF)
__NARROWINGS(32, 8, char, __m128i, __i8_merge_128, __FROM_QUARTER)
__NARROWINGS(64, 16, short, __m128i, __i16_merge_128, __FROM_QUARTER)
__NARROWINGS(64, 8, char, __m128i, __i8_merge_128, __FROM_EIGHTH)
__MASKED_EXTENSIONS(8, 32, __m128i)
__MASKED_EXTENSIONS(8, 64, __m128i)
__MASKED_EXTENSIONS(16, 32, __HALF_MI)
__MASKED_EXTENSIONS(16, 64, __m128i)
__MASKED_EXTENSIONS(32, 64, __HALF_MI)

/* ---- To and from floats ---- */

#define __SAME_SIZE(name, T, lane, Source, ...) __CONVERSION(name, T, __OF(lane##_merge), lane, Source, __VA_ARGS__)
#define __HALVING(name, T, lane, Source, ...) __CONVERSION(name, T, __HALF(lane##_merge), __i64, Source, __VA_ARGS__)
/* As many lanes of a half-width vector as the current width has quadwords. */
#define __PER_QUADWORD(lane, value) \
    __builtin_shufflevector((__HALF(lane))value, (__HALF(lane))value, __BY_WIDTH(__FIRST2, __FIRST4, __FIRST8))

__MASKED(cvtepi32_pd, __MD, __f64, (__HALF_MI __a), (__a))
__MASKED(cvtps_pd, __MD, __f64, (__HALF_MF __a), (__a))
__MASKED(cvtph_ps, __MF, __f32, (__HALF_MI __a), (__a))
__MASKED_LIKE(cvtpd_epi32, __HALF_MI, __HALF(__i32_merge), __i64, (__MD __a), (__a))
__MASKED_LIKE(cvttpd_epi32, __HALF_MI, __HALF(__i32_merge), __i64, (__MD __a), (__a))
__MASKED_LIKE(cvtpd_ps, __HALF_MF, __HALF(__f32_merge), __i64, (__MD __a), (__a))
__MASKED_LIKE(cvtps_ph, __HALF_MI, __HALF(__i16_merge), __i32, (__MF __a, int __n), (__a, __n))
__SAME_SIZE(cvtepu32_ps, __MF, __f32, __MI, __AS(float, __u32, __a))
__SAME_SIZE(cvtepu32_pd, __MD, __f64, __HALF_MI, __builtin_convertvector(__PER_QUADWORD(__u32, __a), __MD))
__SAME_SIZE(cvtps_epu32, __MI, __i32, __MF, __DO(__OF(__i32), "x86.round_to_udq", __a, _MM_FROUND_CUR_DIRECTION))
__SAME_SIZE(cvttps_epu32, __MI, __i32, __MF, __DO(__OF(__i32), "x86.cvttp2udq", __a))
__HALVING(cvtpd_epu32, __HALF_MI, __i32, __MD, __DO(__HALF(__i32), "x86.round_to_udq", __a, _MM_FROUND_CUR_DIRECTION))
__HALVING(cvttpd_epu32, __HALF_MI, __i32, __MD, __DO(__HALF(__i32), "x86.cvttp2udq", __a))

#undef __EVEX
#define __EVEX "avx512dq"
#define __QUADWORD_CONVERSIONS(suffix, lane, letters) \
    __SAME_SIZE(cvt##suffix##_pd, __MD, __f64, __MI, __AS(double, lane, __a)) \
    __HALVING(cvt##suffix##_ps, __HALF_MF, __f32, __MI, __FROM_HALF(__AS(float, lane, __a))) \
    __SAME_SIZE(cvtpd_##suffix, __MI, __i64, __MD, __DO(__MI, "x86.round_to_" letters, __a, _MM_FROUND_CUR_DIRECTION)) \
    __SAME_SIZE(cvttpd_##suffix, __MI, __i64, __MD, __DO(__MI, "x86.cvttp2" letters, __a)) \
    __SAME_SIZE(cvtps_##suffix, __MI, __i64, __HALF_MF, \
                __DO(__MI, "x86.round_to_" letters, __PER_QUADWORD(__f32, __a), _MM_FROUND_CUR_DIRECTION)) \
    __SAME_SIZE(cvttps_##suffix, __MI, __i64, __HALF_MF, __DO(__MI, "x86.cvttp2" letters, __PER_QUADWORD(__f32, __a)))
__QUADWORD_CONVERSIONS(epi64, __i64, "qq")
__QUADWORD_CONVERSIONS(epu64, __u64, "uqq")
