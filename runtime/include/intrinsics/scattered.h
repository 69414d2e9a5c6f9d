/* AVX-512's gathers, scatters, compressions and expansions, at every width. They are inline assembly, whose mask goes
 * through k1. See integers.h. */

#undef __EVEX
#define __EVEX "avx512f"

#define __IN_K1 "kmovw %k[mask], %%k1\n\t"
#define __MASK_INPUT [mask] "r"((unsigned)__k)

#define __PACKING(suffix, T, lane, compress, expand) \
    __INTRINSIC T __MM(mask_compress_##suffix)(T __old, __OF(lane##_mask) __k, T __a) \
    { \
        __asm__(__IN_K1 compress " %1, %0%{%%k1%}" : "+x"(__old) : "x"(__a), __MASK_INPUT : "k1"); \
        return __old; \
    } \
    __INTRINSIC T __MM(mask_expand_##suffix)(T __old, __OF(lane##_mask) __k, T __a) \
    { \
        __asm__(__IN_K1 expand " %1, %0%{%%k1%}" : "+x"(__old) : "x"(__a), __MASK_INPUT : "k1"); \
        return __old; \
    } \
    __INTRINSIC T __MM(mask_expandloadu_##suffix)(T __old, __OF(lane##_mask) __k, const void *__p) \
    { \
        __asm__(__IN_K1 expand " (%1), %0%{%%k1%}" : "+x"(__old) : "r"(__p), __MASK_INPUT : "k1", "memory"); \
        return __old; \
    } \
    __ACTION(__MM(mask_compressstoreu_##suffix), (void *__p, __OF(lane##_mask) __k, T __a), \
             __asm__(__IN_K1 compress " %0, (%1)%{%%k1%}" : : "x"(__a), "r"(__p), __MASK_INPUT : "k1", "memory")) \
    __DEFINE(T, __MM(maskz_compress_##suffix), (__OF(lane##_mask) __k, T __a), \
             __MM(mask_compress_##suffix)((T){0}, __k, __a)) \
    __DEFINE(T, __MM(maskz_expand_##suffix), (__OF(lane##_mask) __k, T __a), \
             __MM(mask_expand_##suffix)((T){0}, __k, __a)) \
    __DEFINE(T, __MM(maskz_expandloadu_##suffix), (__OF(lane##_mask) __k, const void *__p), \
             __MM(mask_expandloadu_##suffix)((T){0}, __k, __p))
#pragma mcc declares __PACKING(suffix) __MM(mask_compress_##suffix) __MM(maskz_compress_##suffix) \
    __MM(mask_expand_##suffix) __MM(maskz_expand_##suffix) __MM(mask_expandloadu_##suffix) \
        __MM(maskz_expandloadu_##suffix) __MM(mask_compressstoreu_##suffix)
__PACKING(epi32, __MI, __i32, "vpcompressd", "vpexpandd")
__PACKING(epi64, __MI, __i64, "vpcompressq", "vpexpandq")
__PACKING(ps, __MF, __f32, "vcompressps", "vexpandps")
__PACKING(pd, __MD, __f64, "vcompresspd", "vexpandpd")

#define __MASKED_GATHER(name, T, Mask, Indices, mnemonic) \
    __INTRINSIC T name(T __old, Mask __k, Indices __i, const void *__base, int __scale) \
    { \
        __asm__(__IN_K1 mnemonic " (%1,%2,%c3), %0%{%%k1%}" \
                : "+&x"(__old) \
                : "r"(__base), "x"(__i), "i"(__scale), __MASK_INPUT \
                : "k1", "memory"); \
        return __old; \
    }
#pragma mcc declares __MASKED_GATHER(name) name
#define __WHOLE_GATHER(name, T, Indices) \
    __DEFINE(T, __MM(name), (Indices __i, const void *__base, int __scale), \
             __MM(mask_##name)((T){0}, -1, __i, __base, __scale))
#define __SCATTER(name, T, Mask, Indices, mnemonic) \
    __ACTION(__MM(mask_##name), (void *__base, Mask __k, Indices __i, T __a, int __scale), \
             __asm__(__IN_K1 mnemonic " %0, (%1,%2,%c3)%{%%k1%}" : : "x"(__a), "r"(__base), "x"(__i), "i"(__scale), \
                     __MASK_INPUT : "k1", "memory")) \
    __ACTION(__MM(name), (void *__base, Indices __i, T __a, int __scale), \
             __MM(mask_##name)(__base, -1, __i, __a, __scale))
#pragma mcc declares __SCATTER(name) __MM(name) __MM(mask_##name)
/* Below 512 bits, AVX2 has taken the plain names of the gathers. */
#define __INDEXED(index, suffix, T, Mask, Indices, prefix, letters) \
    __MASKED_GATHER(__BY_WIDTH(_mm_mmask_##index##gather_##suffix, _mm256_mmask_##index##gather_##suffix, \
                               _mm512_mask_##index##gather_##suffix), \
                    T, Mask, Indices, prefix "gather" letters) \
    __BY_WIDTH(__NOTHING, __NOTHING, __WHOLE_GATHER)(index##gather_##suffix, T, Indices) \
        __SCATTER(index##scatter_##suffix, T, Mask, Indices, prefix "scatter" letters)
#define __NOTHING(...)
__INDEXED(i32, epi32, __MI, __OF(__i32_mask), __MI, "vp", "dd")
__INDEXED(i32, epi64, __MI, __mmask8, __HALF_MI, "vp", "dq")
__INDEXED(i64, epi32, __HALF_MI, __mmask8, __MI, "vp", "qd")
__INDEXED(i64, epi64, __MI, __mmask8, __MI, "vp", "qq")
__INDEXED(i32, ps, __MF, __OF(__i32_mask), __MI, "v", "dps")
__INDEXED(i32, pd, __MD, __mmask8, __HALF_MI, "v", "dpd")
__INDEXED(i64, ps, __HALF_MF, __mmask8, __MI, "v", "qps")
__INDEXED(i64, pd, __MD, __mmask8, __MI, "v", "qpd")
