/* A mask is an integer, so these are plain C. */

#define __MASK_PAIR(Result, name, bits, value) __DEFINE(Result, name, (__mmask##bits __a, __mmask##bits __b), value)
#define __MASK_TESTS(name, bits, zero, carry) \
    __MASK_PAIR(unsigned char, _##name##z_mask##bits##_u8, bits, !(__mmask##bits)(zero)) \
    __MASK_PAIR(unsigned char, _##name##c_mask##bits##_u8, bits, !(__mmask##bits)(carry)) \
    __DEFINE(unsigned char, _##name##_mask##bits##_u8, (__mmask##bits __a, __mmask##bits __b, unsigned char *__p), \
             *__p = !(__mmask##bits)(carry), !(__mmask##bits)(zero))
#define __MASK_INTEGER(bits, integer_bits, Integer) \
    __MASK_PAIR(__mmask##bits, _kand_mask##bits, bits, __a &__b) \
    __MASK_PAIR(__mmask##bits, _kandn_mask##bits, bits, ~__a &__b) \
    __MASK_PAIR(__mmask##bits, _kor_mask##bits, bits, __a | __b) \
    __MASK_PAIR(__mmask##bits, _kxor_mask##bits, bits, __a ^ __b) \
    __MASK_PAIR(__mmask##bits, _kxnor_mask##bits, bits, ~(__a ^ __b)) \
    __MASK_TESTS(kortest, bits, __a | __b, ~(__a | __b)) \
    __DEFINE(__mmask##bits, _knot_mask##bits, (__mmask##bits __a), ~__a) \
    __DEFINE(__mmask##bits, _kshiftli_mask##bits, (__mmask##bits __a, int __n), \
             (__n & 255) < bits ? __a << (__n & 255) : 0) \
    __DEFINE(__mmask##bits, _kshiftri_mask##bits, (__mmask##bits __a, int __n), \
             (__n & 255) < bits ? __a >> (__n & 255) : 0) \
    __DEFINE(__mmask##bits, _load_mask##bits, (__mmask##bits * __p), *__p) \
    __ACTION(_store_mask##bits, (__mmask##bits * __p, __mmask##bits __a), *__p = __a) \
    __DEFINE(Integer, _cvtmask##bits##_u##integer_bits, (__mmask##bits __a), __a) \
    __DEFINE(__mmask##bits, _cvtu##integer_bits##_mask##bits, (Integer __a), __a)
#define __MASK_SUMS(bits) \
    __MASK_PAIR(__mmask##bits, _kadd_mask##bits, bits, __a + __b) __MASK_TESTS(ktest, bits, __a &__b, ~__a &__b)

#undef __EVEX
#define __EVEX "avx512f"
__MASK_INTEGER(16, 32, unsigned)
__MASK_PAIR(__mmask16, _mm512_kunpackb, 16, __a << 8 | (__mmask8)__b)
#define _mm512_kand _kand_mask16
#define _mm512_kandn _kandn_mask16
#define _mm512_kor _kor_mask16
#define _mm512_kxor _kxor_mask16
#define _mm512_kxnor _kxnor_mask16
#define _mm512_knot _knot_mask16
#define _mm512_kortestz _kortestz_mask16_u8
#define _mm512_kortestc _kortestc_mask16_u8
#define _mm512_kmov _cvtu32_mask16
#define _mm512_int2mask _cvtu32_mask16
__DEFINE(int, _mm512_mask2int, (__mmask16 __a), __a)

#undef __EVEX
#define __EVEX "avx512bw"
__MASK_INTEGER(32, 32, unsigned)
__MASK_INTEGER(64, 64, unsigned long long)
__MASK_SUMS(32)
__MASK_SUMS(64)
__MASK_PAIR(__mmask32, _mm512_kunpackw, 32, __a << 16 | (__mmask16)__b)
__MASK_PAIR(__mmask64, _mm512_kunpackd, 64, __a << 32 | (__mmask32)__b)

#undef __EVEX
#define __EVEX "avx512dq"
__MASK_INTEGER(8, 32, unsigned)
__MASK_SUMS(8)
__MASK_SUMS(16)
