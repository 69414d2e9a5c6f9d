/* The intrinsics on floats, and the loads, stores and casts, that exist at every width. See integers.h. */

#undef __EVEX
#define __EVEX "avx512f"
#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse2", "avx", "avx512f")

#define __MEMORY(name, suffix, T, Unaligned, Pointee) \
    __DEFINE(T, name(load##suffix), (const Pointee *__p), *(const T *)__p) \
    __DEFINE(T, name(loadu##suffix), (const Pointee *__p), *(const Unaligned *)__p) \
    __ACTION(name(store##suffix), (Pointee * __p, T __a), *(T *)__p = __a) \
    __ACTION(name(storeu##suffix), (Pointee * __p, T __a), *(Unaligned *)__p = __a) \
    __ACTION(name(stream##suffix), (void *__p, T __a), __DO(void, "x86.movnt", __p, (__MI)__a)) \
    __DEFINE(T, name(setzero##suffix), (void), (T){0})
__MEMORY(__WHOLE, , __MI, __BY_WIDTH(__m128i_u, __m256i_u, __m512i_u), void)
__MEMORY(__MM, _ps, __MF, __BY_WIDTH(__m128_u, __m256_u, __m512_u), void)
__MEMORY(__MM, _pd, __MD, __BY_WIDTH(__m128d_u, __m256d_u, __m512d_u), void)

__DEFINE(__MI, __WHOLE(undefined), (void), (__MI){0})
__DEFINE(__MI, __WHOLE(castps), (__MF __a), __a)
__DEFINE(__MI, __WHOLE(castpd), (__MD __a), __a)
__DEFINE(__MF, __BY_WIDTH(_mm_castsi128_ps, _mm256_castsi256_ps, _mm512_castsi512_ps), (__MI __a), __a)
__DEFINE(__MD, __BY_WIDTH(_mm_castsi128_pd, _mm256_castsi256_pd, _mm512_castsi512_pd), (__MI __a), __a)
__DEFINE(__MD, __MM(castps_pd), (__MF __a), __a)
__DEFINE(__MF, __MM(castpd_ps), (__MD __a), __a)

__DEFINE(__MF, __MM(cvtepi32_ps), (__MI __a), __builtin_convertvector((__OF(__i32))__a, __MF))
__DEFINE(__MI, __MM(cvtps_epi32), (__MF __a), __DO(__OF(__i32), "x86.cvtp2dq", __a))
__DEFINE(__MI, __MM(cvttps_epi32), (__MF __a), __DO(__OF(__i32), "x86.cvttp2dq", __a))
__MASKED(cvtepi32_ps, __MF, __f32, (__MI __a), (__a))
__MASKED(cvtps_epi32, __MI, __i32, (__MF __a), (__a))
__MASKED(cvttps_epi32, __MI, __i32, (__MF __a), (__a))
__DEFINE(__HALF_MI, __MM(cvtpd_epi32), (__MD __a), __DO(__HALF(__i32), "x86.cvtp2dq", __a))
__DEFINE(__HALF_MI, __MM(cvttpd_epi32), (__MD __a), __DO(__HALF(__i32), "x86.cvttp2dq", __a))
__DEFINE(__HALF_MF, __MM(cvtpd_ps), (__MD __a), __DO(__HALF_MF, "x86.cvtpd2ps", __a))

#define __ARITHMETIC(suffix, T, lane) \
    __DEFINE(T, __MM(undefined_##suffix), (void), (T){0}) \
    __MASKED_BINARY(add_##suffix, T, lane, "fadd") \
    __MASKED_BINARY(sub_##suffix, T, lane, "fsub") \
    __MASKED_BINARY(mul_##suffix, T, lane, "fmul") \
    __MASKED_BINARY(div_##suffix, T, lane, "fdiv") \
    __MASKED_BINARY(min_##suffix, T, lane, "x86.minp") \
    __MASKED_BINARY(max_##suffix, T, lane, "x86.maxp") \
    __MASKED_UNARY(sqrt_##suffix, T, lane, "sqrt") \
    __MASKED_BINARY(unpacklo_##suffix, T, lane, "x86.unpcklp") \
    __MASKED_BINARY(unpackhi_##suffix, T, lane, "x86.unpckhp") \
    __MASKED_BINARY_IMMEDIATE(shuffle_##suffix, T, lane, "x86.shuf" #suffix)
#define __BOTH_FLOATS(family) family(ps, __MF, __f32) family(pd, __MD, __f64)
__BOTH_FLOATS(__ARITHMETIC)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("avx", "avx", "avx512f")
#define __PERMUTATIONS(suffix, T, lane) \
    __MASKED_UNARY_IMMEDIATE(permute_##suffix, T, lane, "x86.permil" #suffix) \
    __DEFINE(T, __MM(permutevar_##suffix), (T __a, __MI __b), __DO(T, "x86.permilvar", __a, (__OF(lane##_bits))__b)) \
    __MASKED(permutevar_##suffix, T, lane, (T __a, __MI __b), (__a, __b))
__BOTH_FLOATS(__PERMUTATIONS)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse3", "avx", "avx512f")
__DEFINE(__MF, __MM(moveldup_ps), (__MF __a), __MM(shuffle_ps)(__a, __a, 0xa0))
__DEFINE(__MF, __MM(movehdup_ps), (__MF __a), __MM(shuffle_ps)(__a, __a, 0xf5))
__DEFINE(__MD, __MM(movedup_pd), (__MD __a), __MM(unpacklo_pd)(__a, __a))

#undef __NEEDS
#define __NEEDS __BY_WIDTH("fma", "fma", "avx512f")
#define __FUSED(name, T, ...) __DEFINE(T, __MM(name), (T __a, T __b, T __c), __DO(T, __VA_ARGS__))
#define __FUSED_PRODUCTS(suffix, T, lane) \
    __FUSED(fmadd_##suffix, T, "fma", __a, __b, __c) \
    __FUSED(fmsub_##suffix, T, "fma", __a, __b, -__c) \
    __FUSED(fnmadd_##suffix, T, "fma", -__a, __b, __c) \
    __FUSED(fnmsub_##suffix, T, "fma", -__a, __b, -__c) \
    __FUSED(fmaddsub_##suffix, T, "x86.fmaddsub213p", __a, __b, __c) \
    __FUSED(fmsubadd_##suffix, T, "x86.fmsubadd213p", __a, __b, __c)
__BOTH_FLOATS(__FUSED_PRODUCTS)

#undef __NEEDS
#define __NEEDS __BY_WIDTH("f16c", "f16c", "avx512f")
__DEFINE(__HALF_MI, __MM(cvtps_ph), (__MF __a, int __n), __DO(__HALF(__f16), "x86.cvtps2ph", __a, __n))

#undef __EVEX
#define __EVEX "avx512dq"
#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse2", "avx", "avx512dq")
#define __FLOAT_BITS(name, T, lane, value) \
    __DEFINE(T, __MM(name), (T __a, T __b), value(__OF(lane##_bits)) __b) \
    __MASKED(name, T, lane, (T __a, T __b), (__a, __b))
#define __FLOAT_LOGIC(suffix, T, lane) \
    __FLOAT_BITS(and_##suffix, T, lane, (__OF(lane##_bits))__a &) \
    __FLOAT_BITS(or_##suffix, T, lane, (__OF(lane##_bits))__a |) \
    __FLOAT_BITS(xor_##suffix, T, lane, (__OF(lane##_bits))__a ^) \
    __FLOAT_BITS(andnot_##suffix, T, lane, ~(__OF(lane##_bits))__a &)
__BOTH_FLOATS(__FLOAT_LOGIC)
