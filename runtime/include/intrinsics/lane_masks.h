/* The intrinsics that exist at 128 and 256 bits but not at 512, where mask registers take over. See integers.h. */

#define __COMPARISON(name, lane, relation) \
    __DEFINE(__MI, __MM(name), (__MI __a, __MI __b), (__OF(lane))__a relation(__OF(lane)) __b)
#define __BLENDV(name, T, lane) \
    __DEFINE(T, __MM(name), (T __a, T __b, T __m), \
             __DO(__OF(lane), "x86.blendv", (__OF(lane))__a, (__OF(lane))__b, (__OF(lane))__m))
#define __TESTS(name, suffix, T, lane, operation) \
    __DEFINE(int, name(testz##suffix), (T __a, T __b), __DO(_Bool, operation "z", (__OF(lane))__a, (__OF(lane))__b)) \
    __DEFINE(int, name(testc##suffix), (T __a, T __b), __DO(_Bool, operation "c", (__OF(lane))__a, (__OF(lane))__b)) \
    __DEFINE(int, name(testnzc##suffix), (T __a, T __b), __DO(_Bool, operation "nzc", (__OF(lane))__a, (__OF(lane))__b))
#define __SIGNS(lane, mask) __DO(__OF(lane##_truths), "slt", (__OF(lane))mask, (__OF(lane)){0})
#define __MASKED_MOVES(suffix, T, lane, Scalar) \
    __DEFINE(T, __MM(maskload_##suffix), (const Scalar *__p, __MI __m), \
             __DO(__OF(lane), "masked_load", __p, __SIGNS(lane, __m), (__OF(lane)){0})) \
    __ACTION(__MM(maskstore_##suffix), (Scalar * __p, __MI __m, T __a), \
             __DO(void, "masked_store", __p, (__OF(lane))__a, __SIGNS(lane, __m)))

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse2", "avx2", )
__COMPARISON(cmpeq_epi8, __i8, ==)
__COMPARISON(cmpeq_epi16, __i16, ==)
__COMPARISON(cmpeq_epi32, __i32, ==)
__COMPARISON(cmpgt_epi8, __i8, >)
__COMPARISON(cmpgt_epi16, __i16, >)
__COMPARISON(cmpgt_epi32, __i32, >)
__DEFINE(int, __MM(movemask_epi8), (__MI __a), __DO(int, "x86.movmsk", (__OF(__i8))__a))
__DEFINE(__MI, __WHOLE(slli), (__MI __a, int __n), __MM(bslli_epi128)(__a, __n))
__DEFINE(__MI, __WHOLE(srli), (__MI __a, int __n), __MM(bsrli_epi128)(__a, __n))

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse2", "avx", )
__DEFINE(int, __MM(movemask_ps), (__MF __a), __DO(int, "x86.movmsk", (__OF(__i32))__a))
__DEFINE(int, __MM(movemask_pd), (__MD __a), __DO(int, "x86.movmsk", (__OF(__i64))__a))
__UNARY(rcp_ps, __MF, __f32, "x86.rcpp", __f32)
__UNARY(rsqrt_ps, __MF, __f32, "x86.rsqrtp", __f32)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse3", "avx", )
#define __BY_PAIRS(suffix, T, lane) \
    __BINARY(addsub_##suffix, T, lane, "x86.addsubp", lane) \
    __BINARY(hadd_##suffix, T, lane, "x86.haddp", lane) \
    __BINARY(hsub_##suffix, T, lane, "x86.hsubp", lane)
__BOTH_FLOATS(__BY_PAIRS)
__DEFINE(__MI, __WHOLE(lddqu), (const void *__p), __WHOLE(loadu)(__p))

#undef __NEEDS
#define __NEEDS __BY_WIDTH("ssse3", "avx2", )
__BINARY(hadd_epi16, __MI, __i16, "x86.phadd", __i16)
__BINARY(hadd_epi32, __MI, __i32, "x86.phadd", __i32)
__BINARY(hsub_epi16, __MI, __i16, "x86.phsub", __i16)
__BINARY(hsub_epi32, __MI, __i32, "x86.phsub", __i32)
__BINARY(hadds_epi16, __MI, __i16, "x86.phadds", __i16)
__BINARY(hsubs_epi16, __MI, __i16, "x86.phsubs", __i16)
__BINARY(sign_epi8, __MI, __i8, "x86.psign", __i8)
__BINARY(sign_epi16, __MI, __i16, "x86.psign", __i16)
__BINARY(sign_epi32, __MI, __i32, "x86.psign", __i32)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse4.1", "avx2", )
__COMPARISON(cmpeq_epi64, __i64, ==)
__BLENDV(blendv_epi8, __MI, __i8)
__BINARY_IMMEDIATE(blend_epi16, __MI, __i16, "x86.pblendw")
__DEFINE(__MI, __MM(mpsadbw_epu8), (__MI __a, __MI __b, int __n),
         __DO(__OF(__i16), "x86.mpsadbw", (__OF(__i8))__a, (__OF(__i8))__b, __n))

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse4.2", "avx2", )
__COMPARISON(cmpgt_epi64, __i64, >)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse4.1", "avx", )
#define __ROUNDING(suffix, T, lane) \
    __UNARY_IMMEDIATE(round_##suffix, T, lane, "x86.roundp") \
    __UNARY(floor_##suffix, T, lane, "floor", lane) \
    __UNARY(ceil_##suffix, T, lane, "ceil", lane)
__BOTH_FLOATS(__ROUNDING)
__BLENDV(blendv_ps, __MF, __i32)
__BLENDV(blendv_pd, __MD, __i64)
__BINARY_IMMEDIATE(blend_ps, __MF, __f32, "x86.blendps")
__BINARY_IMMEDIATE(blend_pd, __MD, __f64, "x86.blendpd")
__BINARY_IMMEDIATE(dp_ps, __MF, __f32, "x86.dpp")
__TESTS(__WHOLE, , __MI, __i64, "x86.ptest")

/* An index is taken modulo the number of lanes. */
#define __LANE_ACCESS(suffix, lane, Scalar, Result) \
    __DEFINE(Result, __MM(extract_##suffix), (__MI __a, int __n), \
             ((__OF(lane))__a)[__n & (sizeof __a / sizeof(Scalar) - 1)]) \
    __DEFINE(__MI, __MM(insert_##suffix), (__MI __a, Result __b, int __n), \
             __DO(__OF(lane), "insert", (__OF(lane))__a, (Scalar)__b, __n &(int)(sizeof __a / sizeof(Scalar) - 1)))
__LANE_ACCESS(epi8, __u8, char, int)
__LANE_ACCESS(epi32, __i32, int, int)
__LANE_ACCESS(epi64, __i64, long long, long long)
#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse2", "avx", )
__LANE_ACCESS(epi16, __u16, short, int)

#undef __NEEDS
#define __NEEDS "avx"
__DEFINE(__MF, __MM(cmp_ps), (__MF __a, __MF __b, int __n), __DO(__OF(__i32), "x86.cmpp", __a, __b, __n))
__DEFINE(__MD, __MM(cmp_pd), (__MD __a, __MD __b, int __n), __DO(__OF(__i64), "x86.cmpp", __a, __b, __n))
__DEFINE(__MF, __MM(broadcast_ss), (const float *__p), __MM(set1_ps)(*(const __any_float *)__p))
__TESTS(__MM, _ps, __MF, __i32, "x86.vtest")
__TESTS(__MM, _pd, __MD, __i64, "x86.vtest")
__MASKED_MOVES(ps, __MF, __i32, float)
__MASKED_MOVES(pd, __MD, __i64, double)

#undef __NEEDS
#define __NEEDS "avx2"
__BINARY_IMMEDIATE(blend_epi32, __MI, __i32, "x86.pblendd")
__MASKED_MOVES(epi32, __MI, __i32, int)
__MASKED_MOVES(epi64, __MI, __i64, long long)

/* The three registers of a gather must differ, and it may read any memory. */
#define __GATHER(name, T, Scalar, Indices, mnemonic) \
    __INTRINSIC T __MM(mask_##name)(T __old, const Scalar *__base, Indices __i, T __m, int __scale) \
    { \
        __asm__(mnemonic " %1, (%2,%3,%c4), %0" \
                : "+&x"(__old), "+&x"(__m) \
                : "r"(__base), "x"(__i), "i"(__scale) \
                : "memory"); \
        return __old; \
    } \
    __DEFINE(T, __MM(name), (const Scalar *__base, Indices __i, int __scale), \
             __MM(mask_##name)((T){0}, __base, __i, (T)((T){0} == 0), __scale))
__GATHER(i32gather_epi32, __MI, int, __MI, "vpgatherdd")
__GATHER(i32gather_epi64, __MI, long long, __m128i, "vpgatherdq")
__GATHER(i64gather_epi32, __m128i, int, __MI, "vpgatherqd")
__GATHER(i64gather_epi64, __MI, long long, __MI, "vpgatherqq")
__GATHER(i32gather_ps, __MF, float, __MI, "vgatherdps")
__GATHER(i32gather_pd, __MD, double, __m128i, "vgatherdpd")
__GATHER(i64gather_ps, __m128, float, __MI, "vgatherqps")
__GATHER(i64gather_pd, __MD, double, __MI, "vgatherqpd")
