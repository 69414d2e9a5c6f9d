/* The integer intrinsics that exist at every width. It is read once for each, with `__MI`, `__MF` and `__MD` naming the
 * three public types, and `__BY_WIDTH` choosing one of its arguments. */

#undef __NEEDS
#define __NEEDS __BY_WIDTH(__SSE_LEVEL, "avx2", __EVEX)

/* A count that is an `int` may be any value, and is read as unsigned. */
#define __SHIFTS(name, suffix, lane) \
    __DEFINE(__MI, __MM(name##_##suffix), (__MI __a, __m128i __n), \
             __DO(__OF(lane), "x86.p" #name, (__OF(lane))__a, __n)) \
    __DEFINE(__MI, __MM(name##i_##suffix), (__MI __a, unsigned __n), __MM(name##_##suffix)(__a, (__m128i){__n, 0})) \
    __MASKED(name##_##suffix, __MI, lane, (__MI __a, __m128i __n), (__a, __n)) \
    __MASKED(name##i_##suffix, __MI, lane, (__MI __a, unsigned __n), (__a, __n))

/* ---- Bytes and words ---- */

#undef __EVEX
#define __EVEX "avx512bw"
#define __SSE_LEVEL "sse2"
#define __BYTES_AND_WORDS(stem, operation) \
    __MASKED_BINARY(stem##8, __MI, __i8, operation) __MASKED_BINARY(stem##16, __MI, __i16, operation)
__BYTES_AND_WORDS(add_epi, "add")
__BYTES_AND_WORDS(sub_epi, "sub")
__BYTES_AND_WORDS(adds_epi, "saddsat")
__BYTES_AND_WORDS(adds_epu, "uaddsat")
__BYTES_AND_WORDS(subs_epi, "ssubsat")
__BYTES_AND_WORDS(subs_epu, "usubsat")
__BYTES_AND_WORDS(avg_epu, "x86.pavg")
__BYTES_AND_WORDS(unpacklo_epi, "x86.punpckl")
__BYTES_AND_WORDS(unpackhi_epi, "x86.punpckh")
__MASKED_BINARY(mullo_epi16, __MI, __i16, "mul")
__MASKED_BINARY(mulhi_epi16, __MI, __i16, "smulh")
__MASKED_BINARY(mulhi_epu16, __MI, __i16, "umulh")
__MASKED_BINARY(min_epi16, __MI, __i16, "smin")
__MASKED_BINARY(max_epi16, __MI, __i16, "smax")
__MASKED_BINARY(min_epu8, __MI, __i8, "umin")
__MASKED_BINARY(max_epu8, __MI, __i8, "umax")
__MASKED_NARROWING(madd_epi16, __MI, __i32, "x86.pmaddwd", __i16)
__MASKED_NARROWING(packs_epi16, __MI, __i8, "x86.packss", __i16)
__MASKED_NARROWING(packs_epi32, __MI, __i16, "x86.packss", __i32)
__MASKED_NARROWING(packus_epi16, __MI, __i8, "x86.packus", __i16)
__BINARY(sad_epu8, __MI, __i64, "x86.psadbw", __i8)
__MASKED_UNARY_IMMEDIATE(shufflelo_epi16, __MI, __i16, "x86.pshuflw")
__MASKED_UNARY_IMMEDIATE(shufflehi_epi16, __MI, __i16, "x86.pshufhw")
__UNARY_IMMEDIATE(bslli_epi128, __MI, __i8, "x86.pslldq")
__UNARY_IMMEDIATE(bsrli_epi128, __MI, __i8, "x86.psrldq")
__SHIFTS(sll, epi16, __i16)
__SHIFTS(srl, epi16, __i16)
__SHIFTS(sra, epi16, __i16)

#undef __SSE_LEVEL
#define __SSE_LEVEL "ssse3"
__MASKED_UNARY(abs_epi8, __MI, __i8, "abs")
__MASKED_UNARY(abs_epi16, __MI, __i16, "abs")
__MASKED_BINARY(mulhrs_epi16, __MI, __i16, "x86.pmulhrsw")
__MASKED_NARROWING(maddubs_epi16, __MI, __i16, "x86.pmaddubsw", __i8)
__MASKED_BINARY(shuffle_epi8, __MI, __i8, "x86.pshufb")
__MASKED_BINARY_IMMEDIATE(alignr_epi8, __MI, __i8, "x86.palignr")

#undef __SSE_LEVEL
#define __SSE_LEVEL "sse4.1"
__MASKED_BINARY(min_epi8, __MI, __i8, "smin")
__MASKED_BINARY(max_epi8, __MI, __i8, "smax")
__MASKED_BINARY(min_epu16, __MI, __i16, "umin")
__MASKED_BINARY(max_epu16, __MI, __i16, "umax")
__MASKED_NARROWING(packus_epi32, __MI, __i16, "x86.packus", __i32)

/* ---- Dwords and quadwords ---- */

#undef __EVEX
#define __EVEX "avx512f"
__MASKED_BINARY(min_epi32, __MI, __i32, "smin")
__MASKED_BINARY(max_epi32, __MI, __i32, "smax")
__MASKED_BINARY(min_epu32, __MI, __i32, "umin")
__MASKED_BINARY(max_epu32, __MI, __i32, "umax")
__MASKED_BINARY(mullo_epi32, __MI, __i32, "mul")
__MASKED_BINARY(mul_epi32, __MI, __i64, "x86.pmuldq")

#undef __SSE_LEVEL
#define __SSE_LEVEL "ssse3"
__MASKED_UNARY(abs_epi32, __MI, __i32, "abs")

#undef __SSE_LEVEL
#define __SSE_LEVEL "sse2"
#define __DWORDS_AND_QUADWORDS(stem, operation) \
    __MASKED_BINARY(stem##32, __MI, __i32, operation) __MASKED_BINARY(stem##64, __MI, __i64, operation)
__DWORDS_AND_QUADWORDS(add_epi, "add")
__DWORDS_AND_QUADWORDS(sub_epi, "sub")
__DWORDS_AND_QUADWORDS(unpacklo_epi, "x86.punpckl")
__DWORDS_AND_QUADWORDS(unpackhi_epi, "x86.punpckh")
__MASKED_BINARY(mul_epu32, __MI, __i64, "x86.pmuludq")
__MASKED_UNARY_IMMEDIATE(shuffle_epi32, __MI, __i32, "x86.pshufd")
__SHIFTS(sll, epi32, __i32)
__SHIFTS(srl, epi32, __i32)
__SHIFTS(sra, epi32, __i32)
__SHIFTS(sll, epi64, __i64)
__SHIFTS(srl, epi64, __i64)
__DEFINE(__MI, __WHOLE(and), (__MI __a, __MI __b), __a &__b)
__DEFINE(__MI, __WHOLE(or), (__MI __a, __MI __b), __a | __b)
__DEFINE(__MI, __WHOLE(xor), (__MI __a, __MI __b), __a ^ __b)
__DEFINE(__MI, __WHOLE(andnot), (__MI __a, __MI __b), ~__a &__b)

#undef __SSE_LEVEL
#define __SSE_LEVEL "avx2"
__DWORDS_AND_QUADWORDS(sllv_epi, "x86.psllv")
__DWORDS_AND_QUADWORDS(srlv_epi, "x86.psrlv")
__MASKED_BINARY(srav_epi32, __MI, __i32, "x86.psrav")
#undef __SSE_LEVEL

#define __BROADCAST(name, T, lane, Source) \
    __DEFINE(T, __MM(name), (Source __a), __DO(__OF(lane), "splat", ((lane##_128)__a)[0]))
#undef __NEEDS
#define __NEEDS __BY_WIDTH("avx2", "avx2", "avx512bw")
__BROADCAST(broadcastb_epi8, __MI, __i8, __m128i)
__BROADCAST(broadcastw_epi16, __MI, __i16, __m128i)
#undef __NEEDS
#define __NEEDS __BY_WIDTH("avx2", "avx2", "avx512f")
__BROADCAST(broadcastd_epi32, __MI, __i32, __m128i)
__BROADCAST(broadcastq_epi64, __MI, __i64, __m128i)
__BROADCAST(broadcastss_ps, __MF, __f32, __m128)
__BROADCAST(broadcastsd_pd, __MD, __f64, __m128d)
#undef __NEEDS
#define __NEEDS __BY_WIDTH("sse4.1", "avx2", "avx512f")
__DEFINE(__MI, __WHOLE(stream_load), (const void *__p), *(const __MI *)__p)
