/* AVX-512's operations on exponents, and its small extensions VNNI, IFMA, VPOPCNTDQ and VBMI, at every width. They are
 * inline assembly. See integers.h. */

#define __IN_ASSEMBLY(name, T, parameters, text, ...) \
    __INTRINSIC T __MM(name) parameters \
    { \
        __asm__(text : __VA_ARGS__); \
        return __a; \
    }
#define __OF_ONE(name, T, lane, mnemonic) \
    __IN_ASSEMBLY(name, T, (T __a), mnemonic " %1, %0", "=x"(__a) : "x"(__a)) __MASKED(name, T, lane, (T __a), (__a))
#define __OF_TWO(name, T, lane, mnemonic) \
    __IN_ASSEMBLY(name, T, (T __a, T __b), mnemonic " %2, %1, %0", "=x"(__a) : "x"(__a), "x"(__b)) \
    __MASKED(name, T, lane, (T __a, T __b), (__a, __b))
/* The first operand is also where the result goes, and what the masked form keeps. */
#define __OF_THREE(name, lane, mnemonic) \
    __IN_ASSEMBLY(name, __MI, (__MI __a, __MI __b, __MI __c), mnemonic " %2, %1, %0", "+x"(__a) : "x"(__b), "x"(__c)) \
    __DEFINE(__MI, __MM(mask_##name), (__MI __a, __OF(lane##_mask) __k, __MI __b, __MI __c), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c), __a)) \
    __DEFINE(__MI, __MM(maskz_##name), (__OF(lane##_mask) __k, __MI __a, __MI __b, __MI __c), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c), (__MI){0}))
#pragma mcc declares __OF_ONE(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)
#pragma mcc declares __OF_TWO(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)
#pragma mcc declares __OF_THREE(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)

#undef __EVEX
#define __EVEX "avx512f"
__OF_ONE(getexp_ps, __MF, __f32, "vgetexpps")
__OF_ONE(getexp_pd, __MD, __f64, "vgetexppd")
__OF_TWO(scalef_ps, __MF, __f32, "vscalefps")
__OF_TWO(scalef_pd, __MD, __f64, "vscalefpd")

#undef __EVEX
#define __EVEX "avx512vnni"
__OF_THREE(dpbusd_epi32, __i32, "vpdpbusd")
__OF_THREE(dpbusds_epi32, __i32, "vpdpbusds")
__OF_THREE(dpwssd_epi32, __i32, "vpdpwssd")
__OF_THREE(dpwssds_epi32, __i32, "vpdpwssds")

#undef __EVEX
#define __EVEX "avx512ifma"
__OF_THREE(madd52lo_epu64, __i64, "vpmadd52luq")
__OF_THREE(madd52hi_epu64, __i64, "vpmadd52huq")

#undef __EVEX
#define __EVEX "avx512vpopcntdq"
__OF_ONE(popcnt_epi32, __MI, __i32, "vpopcntd")
__OF_ONE(popcnt_epi64, __MI, __i64, "vpopcntq")

#undef __EVEX
#define __EVEX "avx512vbmi"
__OF_TWO(permutexvar_epi8, __MI, __i8, "vpermb")
__OF_TWO(multishift_epi64_epi8, __MI, __i8, "vpmultishiftqb")
__OF_THREE(permutex2var_epi8, __i8, "vpermt2b")
__DEFINE(__MI, __MM(mask2_permutex2var_epi8), (__MI __a, __MI __b, __OF(__i8_mask) __k, __MI __c),
         __OF(__i8_merge)(__k, __MM(permutex2var_epi8)(__a, __b, __c), __b))
