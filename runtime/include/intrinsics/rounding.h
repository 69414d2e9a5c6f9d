/* The intrinsics with a rounding argument, which exist at 512 bits and for lane 0. In the current direction each is its
 * plain form. So is one whose argument only suppresses exceptions, since those are masked anyway. */

#undef __EVEX
#define __EVEX "avx512f"

#define __IN_DIRECTION(T, plain, ...) __rounding &_MM_FROUND_CUR_DIRECTION ? plain : (T)__DO(__VA_ARGS__, __rounding)
#define __WITH_MASKS(name, T, lane, parameters, arguments, ...) \
    __DEFINE(T, __MM(name), parameters, __VA_ARGS__) __MASKED(name, T, lane, parameters, arguments)
#pragma mcc declares __WITH_MASKS(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)
#define __SCALAR_WITH_MASKS(name, T, lane, parameters, arguments, ...) \
    __DEFINE(T, _mm_##name, parameters, __VA_ARGS__) __MASKED_SCALAR(name, T, lane, parameters, arguments)
#pragma mcc declares __SCALAR_WITH_MASKS(name) _mm_##name _mm_mask_##name _mm_maskz_##name

/* ---- Arithmetic ---- */

#define __ROUNDED(name, packed, single, T, Narrow, lane) \
    __WITH_MASKS(name##_round_##packed, T, lane, (T __a, T __b, int __rounding), (__a, __b, __rounding), \
                 __DO(T, "x86." #name "_roundp", __a, __b, __rounding)) \
    __SCALAR_WITH_MASKS(name##_round_##single, Narrow, lane, (Narrow __a, Narrow __b, int __rounding), \
                        (__a, __b, __rounding), __DO(Narrow, "x86." #name "_round_s", __a, __b[0], __rounding))
#define __QUIET(name, packed, single, T, Narrow, lane) \
    __WITH_MASKS(name##_round_##packed, T, lane, (T __a, T __b, int __quiet), (__a, __b, __quiet), \
                 __MM(name##_##packed)(__a, __b)) \
    __SCALAR_WITH_MASKS(name##_round_##single, Narrow, lane, (Narrow __a, Narrow __b, int __quiet), \
                        (__a, __b, __quiet), _mm_##name##_##single(__a, __b))
#define __ROUNDED_FUSED(stem, suffix, T, lane, b, c) \
    __DEFINE(T, __MM(stem##_round_##suffix), (T __a, T __b, T __c, int __rounding), \
             __IN_DIRECTION(T, __MM(stem##_##suffix)(__a, __b, __c), T, "x86.fmadd_roundp", __a, b, c)) \
    __MASKED_FUSED(stem##_round_##suffix, T, lane, (, int __rounding), (, __rounding))
#define __ROUNDED_FUSED_SCALAR(stem, suffix, T, lane, b, c) \
    __DEFINE(T, _mm_##stem##_round_##suffix, (T __a, T __b, T __c, int __rounding), \
             __IN_DIRECTION(T, _mm_##stem##_##suffix(__a, __b, __c), T, "x86.fmadd_round_s", __a, b[0], c[0])) \
    __MASKED_FUSED_SCALAR(stem##_round_##suffix, suffix, T, lane, (, int __rounding), (, __rounding))
#define __ROUNDED_PRODUCTS(family, ...) \
    family(fmadd, __VA_ARGS__, __b, __c) family(fmsub, __VA_ARGS__, __b, -__c) family(fnmadd, __VA_ARGS__, -__b, __c) \
        family(fnmsub, __VA_ARGS__, -__b, -__c)
#define __ROUNDED_FLOATS(packed, single, T, Narrow, lane) \
    __ROUNDED(add, packed, single, T, Narrow, lane) \
    __ROUNDED(sub, packed, single, T, Narrow, lane) \
    __ROUNDED(mul, packed, single, T, Narrow, lane) \
    __ROUNDED(div, packed, single, T, Narrow, lane) \
    __QUIET(min, packed, single, T, Narrow, lane) \
    __QUIET(max, packed, single, T, Narrow, lane) \
    __ROUNDED_PRODUCTS(__ROUNDED_FUSED, packed, T, lane) \
    __ROUNDED_PRODUCTS(__ROUNDED_FUSED_SCALAR, single, Narrow, lane) \
    __ROUNDED_FUSED(fmaddsub, packed, T, lane, __b, __MM(mask_mov_##packed)(__c, 0x5555, -__c)) \
    __ROUNDED_FUSED(fmsubadd, packed, T, lane, __b, __MM(mask_mov_##packed)(-__c, 0x5555, __c)) \
    __WITH_MASKS(sqrt_round_##packed, T, lane, (T __a, int __rounding), (__a, __rounding), \
                 __IN_DIRECTION(T, __MM(sqrt_##packed)(__a), T, "x86.sqrt_roundp", __a)) \
    __SCALAR_WITH_MASKS( \
        sqrt_round_##single, Narrow, lane, (Narrow __a, Narrow __b, int __rounding), (__a, __b, __rounding), \
        __IN_DIRECTION(Narrow, _mm_maskz_sqrt_##single(1, __a, __b), Narrow, "x86.sqrt_round_s", __a, __b[0])) \
    __WITH_MASKS(roundscale_round_##packed, T, lane, (T __a, int __n, int __quiet), (__a, __n, __quiet), \
                 __MM(roundscale_##packed)(__a, __n)) \
    __SCALAR_WITH_MASKS(roundscale_##single, Narrow, lane, (Narrow __a, Narrow __b, int __n), (__a, __b, __n), \
                        __DO(Narrow, "x86.rndscale_s", __a, __b[0], __n)) \
    __SCALAR_WITH_MASKS(roundscale_round_##single, Narrow, lane, (Narrow __a, Narrow __b, int __n, int __quiet), \
                        (__a, __b, __n, __quiet), _mm_roundscale_##single(__a, __b, __n)) \
    __COMPARING(__MM, cmp_round_##packed, __OF(lane##_mask), (T __a, T __b, int __n, int __quiet), \
                (__a, __b, __n, __quiet), __MM(cmp_##packed##_mask)(__a, __b, __n)) \
    __COMPARING(__NARROW, cmp_##single, __mmask8, (Narrow __a, Narrow __b, int __n), (__a, __b, __n), \
                __DO(__mmask8, "x86.kbits", __DO(lane##_truths_128, "x86.kcmp_s", __a, __b[0], __n))) \
    __COMPARING(__NARROW, cmp_round_##single, __mmask8, (Narrow __a, Narrow __b, int __n, int __quiet), \
                (__a, __b, __n, __quiet), _mm_cmp_##single##_mask(__a, __b, __n)) \
    __DEFINE(int, _mm_comi_round_##single, (Narrow __a, Narrow __b, int __n, int __quiet), \
             _mm_cmp_##single##_mask(__a, __b, __n))
#define __NARROW(name) _mm_##name
__ROUNDED_FLOATS(ps, ss, __m512, __m128, __f32)
__ROUNDED_FLOATS(pd, sd, __m512d, __m128d, __f64)

/* ---- Conversions ---- */

#define __DIRECTED(name, T, Lanes, Source, From, operation, merge, counted) \
    __DEFINE(T, __MM(cvt_round##name), (Source __a, int __rounding), \
             __IN_DIRECTION(T, __MM(cvt##name)(__a), Lanes, operation, (From)__a)) \
    __MASKED_LIKE(cvt_round##name, T, merge, counted, (Source __a, int __rounding), (__a, __rounding))
#define __UNDIRECTED(stem, name, T, Source, merge, counted) \
    __DEFINE(T, __MM(stem##_round##name), (Source __a, int __quiet), __MM(stem##name)(__a)) \
    __MASKED_LIKE(stem##_round##name, T, merge, counted, (Source __a, int __quiet), (__a, __quiet))
#define __TO_INTEGERS(name, T, lane, bits, Source, letters, counted) \
    __DIRECTED(name, T, lane##_##bits, Source, Source, "x86.round_to_" letters, lane##_merge_##bits, counted) \
    __UNDIRECTED(cvtt, name, T, Source, lane##_merge_##bits, counted)
#define __DWORD_ROUNDINGS(suffix, letters) \
    __TO_INTEGERS(ps_##suffix, __m512i, __i32, 512, __m512, letters, __i32) \
    __TO_INTEGERS(pd_##suffix, __m256i, __i32, 256, __m512d, letters, __i64) \
    __DIRECTED(suffix##_ps, __m512, __m512, __m512i, __i32_512, "x86.round_from_" letters, __f32_merge_512, __i32)
__DWORD_ROUNDINGS(epi32, "dq")
__DWORD_ROUNDINGS(epu32, "udq")
__DIRECTED(pd_ps, __m256, __m256, __m512d, __m512d, "x86.round_to_ps", __f32_merge_256, __i64)
__UNDIRECTED(cvt, ps_pd, __m512d, __m256, __f64_merge_512, __i64)
__UNDIRECTED(cvt, ph_ps, __m512, __m256i, __f32_merge_512, __i32)

#define __SCALAR_TO_INTEGER(name, T, Source, letters) \
    __DEFINE(T, _mm_cvt_round##name, (Source __a, int __rounding), \
             __DO(T, "x86.round_to_" letters, __a[0], __rounding)) \
    __DEFINE(T, _mm_cvtt_round##name, (Source __a, int __quiet), \
             __DO(T, "x86.round_to_" letters, __a[0], _MM_FROUND_TO_ZERO))
#define __SCALAR_INTEGERS(suffix, T, Scalar, bits, Integer) \
    __SCALAR_TO_INTEGER(suffix##_si##bits, Integer, T, "si") \
    __SCALAR_TO_INTEGER(suffix##_i##bits, Integer, T, "si") \
    __SCALAR_TO_INTEGER(suffix##_u##bits, unsigned Integer, T, "usi") \
    __DEFINE(Integer, _mm_cvt##suffix##_i##bits, (T __a), _mm_cvt##suffix##_si##bits(__a)) \
    __DEFINE(Integer, _mm_cvtt##suffix##_i##bits, (T __a), _mm_cvtt##suffix##_si##bits(__a)) \
    __DEFINE(unsigned Integer, _mm_cvt##suffix##_u##bits, (T __a), \
             _mm_cvt_round##suffix##_u##bits(__a, _MM_FROUND_CUR_DIRECTION)) \
    __DEFINE(unsigned Integer, _mm_cvtt##suffix##_u##bits, (T __a), \
             _mm_cvt_round##suffix##_u##bits(__a, _MM_FROUND_TO_ZERO)) \
    __IN_LANE_0(cvti##bits##_##suffix, T, (T __a, Integer __b), (Scalar)__b) \
    __IN_LANE_0(cvtu##bits##_##suffix, T, (T __a, unsigned Integer __b), (Scalar)__b)
__SCALAR_INTEGERS(ss, __m128, float, 32, int)
__SCALAR_INTEGERS(ss, __m128, float, 64, long long)
__SCALAR_INTEGERS(sd, __m128d, double, 32, int)
__SCALAR_INTEGERS(sd, __m128d, double, 64, long long)
__SCALAR_WITH_MASKS(cvt_roundss_sd, __m128d, __f64, (__m128d __a, __m128 __b, int __quiet), (__a, __b, __quiet),
                    _mm_cvtss_sd(__a, __b))
__SCALAR_WITH_MASKS(cvt_roundsd_ss, __m128, __f32, (__m128 __a, __m128d __b, int __rounding), (__a, __b, __rounding),
                    __IN_DIRECTION(__m128, _mm_cvtsd_ss(__a, __b), __m128, "x86.round_to_ss", __a, __b[0]))

#undef __EVEX
#define __EVEX "avx512dq"
#define __QUADWORD_ROUNDINGS(suffix, letters) \
    __TO_INTEGERS(ps_##suffix, __m512i, __i64, 512, __m256, letters, __i64) \
    __TO_INTEGERS(pd_##suffix, __m512i, __i64, 512, __m512d, letters, __i64) \
    __DIRECTED(suffix##_ps, __m256, __m256, __m512i, __m512i, "x86.round_from_" letters, __f32_merge_256, __i64) \
    __DIRECTED(suffix##_pd, __m512d, __m512d, __m512i, __m512i, "x86.round_from_" letters, __f64_merge_512, __i64)
__QUADWORD_ROUNDINGS(epi64, "qq")
__QUADWORD_ROUNDINGS(epu64, "uqq")
