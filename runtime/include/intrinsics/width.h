/* Makes the families speak of vectors of `__WIDTH` bits. */

#undef __MM
#undef __WHOLE
#undef __OF
#undef __HALF
#undef __BY_WIDTH
#undef __VL
#undef __MI
#undef __MF
#undef __MD

#if __WIDTH == 128
#define __MM(name) _mm_##name
#define __WHOLE(name) _mm_##name##_si128
#define __OF(lane) lane##_128
#define __HALF(lane) lane##_128
#define __BY_WIDTH(narrow, middle, wide) narrow
#define __VL ",avx512vl"
#define __MI __m128i
#define __MF __m128
#define __MD __m128d
#elif __WIDTH == 256
#define __MM(name) _mm256_##name
#define __WHOLE(name) _mm256_##name##_si256
#define __OF(lane) lane##_256
#define __HALF(lane) lane##_128
#define __BY_WIDTH(narrow, middle, wide) middle
#define __VL ",avx512vl"
#define __MI __m256i
#define __MF __m256
#define __MD __m256d
#else
#define __MM(name) _mm512_##name
#define __WHOLE(name) _mm512_##name##_si512
#define __OF(lane) lane##_512
#define __HALF(lane) lane##_256
#define __BY_WIDTH(narrow, middle, wide) wide
#define __VL
#define __MI __m512i
#define __MF __m512
#define __MD __m512d
#endif
#undef __WIDTH

#define __HALF_MI __BY_WIDTH(__m128i, __m128i, __m256i)
#define __HALF_MF __BY_WIDTH(__m128, __m128, __m256)
