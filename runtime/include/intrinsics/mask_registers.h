/* The intrinsics that only AVX-512 has, at every width. See integers.h. */

#undef __NEEDS
#define __NEEDS __EVEX __VL

#define __MASKED_ACCESS(suffix, T, lane) \
    __DEFINE(T, __MM(mask_mov_##suffix), (T __old, __OF(lane##_mask) __k, T __a), __OF(lane##_merge)(__k, __a, __old)) \
    __DEFINE(T, __MM(maskz_mov_##suffix), (__OF(lane##_mask) __k, T __a), __OF(lane##_merge)(__k, __a, (T){0})) \
    __DEFINE(T, __MM(mask_blend_##suffix), (__OF(lane##_mask) __k, T __a, T __b), __OF(lane##_merge)(__k, __b, __a)) \
    __MASKED_MEMORY(loadu_##suffix, storeu_##suffix, T, lane)
#define __MASKED_MEMORY(load, store, T, lane) \
    __DEFINE(T, __MM(mask_##load), (T __old, __OF(lane##_mask) __k, const void *__p), \
             __DO(__OF(lane), "masked_load", __p, __TRUTHS(lane, __k), (__OF(lane))__old)) \
    __DEFINE(T, __MM(maskz_##load), (__OF(lane##_mask) __k, const void *__p), __MM(mask_##load)((T){0}, __k, __p)) \
    __ACTION(__MM(mask_##store), (void *__p, __OF(lane##_mask) __k, T __a), \
             __DO(void, "masked_store", __p, (__OF(lane))__a, __TRUTHS(lane, __k)))

#define __BITS_OF(lane, ...) __DO(__OF(lane##_mask), "x86.kbits", __DO(__OF(lane##_truths), __VA_ARGS__))
#define __COMPARING(named, name, Mask, parameters, arguments, ...) \
    __DEFINE(Mask, named(name##_mask), parameters, __VA_ARGS__) \
    __DEFINE(Mask, named(mask_##name##_mask), (Mask __k, __BARE parameters), __k &named(name##_mask) arguments)
#pragma mcc declares __COMPARING(named, name) named(name##_mask) named(mask_##name##_mask)
#define __PREDICATED(name, T, lane, operation) \
    __COMPARING(__MM, name, __OF(lane##_mask), (T __a, T __b, int __n), (__a, __b, __n), \
                __BITS_OF(lane, operation, (__OF(lane))__a, (__OF(lane))__b, __n))
#define __TESTING(name, T, lane, ...) \
    __COMPARING(__MM, name, __OF(lane##_mask), (T __a, T __b), (__a, __b), __VA_ARGS__)
#define __RELATION(relation, suffix, T, lane, predicate) \
    __TESTING(cmp##relation##_##suffix, T, lane, __MM(cmp_##suffix##_mask)(__a, __b, predicate))
#pragma mcc declares __RELATION(relation, suffix) __MM(cmp##relation##_##suffix##_mask) \
    __MM(mask_cmp##relation##_##suffix##_mask)
#define __RELATIONS(suffix, lane, operation) \
    __PREDICATED(cmp_##suffix, __MI, lane, operation) \
    __RELATION(eq, suffix, __MI, lane, 0) \
    __RELATION(lt, suffix, __MI, lane, 1) \
    __RELATION(le, suffix, __MI, lane, 2) \
    __RELATION(neq, suffix, __MI, lane, 4) \
    __RELATION(ge, suffix, __MI, lane, 5) \
    __RELATION(gt, suffix, __MI, lane, 6)
#define __INTEGER_MASKS(bits, Scalar, letter) \
    __MASKED(broadcast##letter##_epi##bits, __MI, __i##bits, (__m128i __a), (__a)) \
    __DEFINE(__MI, __MM(mask_set1_epi##bits), (__MI __old, __OF(__i##bits##_mask) __k, Scalar __a), \
             __OF(__i##bits##_merge)(__k, (__MI)__DO(__OF(__i##bits), "splat", __a), __old)) \
    __DEFINE(__MI, __MM(maskz_set1_epi##bits), (__OF(__i##bits##_mask) __k, Scalar __a), \
             __MM(mask_set1_epi##bits)((__MI){0}, __k, __a)) \
    __DEFINE(__MI, __MM(loadu_epi##bits), (const void *__p), __WHOLE(loadu)(__p)) \
    __ACTION(__MM(storeu_epi##bits), (void *__p, __MI __a), __WHOLE(storeu)(__p, __a)) \
    __MASKED_ACCESS(epi##bits, __MI, __i##bits) \
    __RELATIONS(epi##bits, __i##bits, "x86.kpcmp") \
    __RELATIONS(epu##bits, __i##bits, "x86.kpcmpu") \
    __TESTING(test_epi##bits, __MI, __i##bits, \
              __BITS_OF(__i##bits, "ne", (__OF(__i##bits))(__a & __b), (__OF(__i##bits)){0})) \
    __TESTING(testn_epi##bits, __MI, __i##bits, \
              __BITS_OF(__i##bits, "eq", (__OF(__i##bits))(__a & __b), (__OF(__i##bits)){0}))
#define __SIGN_MASKS(bits) \
    __DEFINE(__OF(__i##bits##_mask), __MM(movepi##bits##_mask), (__MI __a), \
             __BITS_OF(__i##bits, "slt", (__OF(__i##bits))__a, (__OF(__i##bits)){0})) \
    __DEFINE(__MI, __MM(movm_epi##bits), (__OF(__i##bits##_mask) __k), \
             __OF(__i##bits##_merge)(__k, ~(__MI){0}, (__MI){0}))

#define __PERMUTE_ACROSS(suffix, T, lane, bits) \
    __DEFINE(T, __MM(permutexvar_##suffix), (__MI __i, T __a), \
             __DO(__OF(lane), "x86.permvar", (__OF(bits))__i, (__OF(lane))__a)) \
    __MASKED(permutexvar_##suffix, T, lane, (__MI __i, T __a), (__i, __a))
#define __PERMUTE_TWO(suffix, T, lane, bits) \
    __DEFINE(T, __MM(permutex2var_##suffix), (T __a, __MI __i, T __b), \
             __DO(__OF(lane), "x86.permvar2", (__OF(lane))__a, (__OF(bits))__i, (__OF(lane))__b)) \
    __DEFINE(T, __MM(mask_permutex2var_##suffix), (T __a, __OF(lane##_mask) __k, __MI __i, T __b), \
             __OF(lane##_merge)(__k, __MM(permutex2var_##suffix)(__a, __i, __b), __a)) \
    __DEFINE(T, __MM(mask2_permutex2var_##suffix), (T __a, __MI __i, __OF(lane##_mask) __k, T __b), \
             __OF(lane##_merge)(__k, __MM(permutex2var_##suffix)(__a, __i, __b), (T)__i)) \
    __DEFINE(T, __MM(maskz_permutex2var_##suffix), (__OF(lane##_mask) __k, T __a, __MI __i, T __b), \
             __OF(lane##_merge)(__k, __MM(permutex2var_##suffix)(__a, __i, __b), (T){0}))
#pragma mcc declares __PERMUTE_TWO(suffix) __MM(permutex2var_##suffix) __MM(mask_permutex2var_##suffix) \
    __MM(mask2_permutex2var_##suffix) __MM(maskz_permutex2var_##suffix)

#undef __EVEX
#define __EVEX "avx512bw"
__INTEGER_MASKS(8, char, b)
__INTEGER_MASKS(16, short, w)
__SIGN_MASKS(8)
__SIGN_MASKS(16)
__MASKED_BINARY(sllv_epi16, __MI, __i16, "x86.psllv")
__MASKED_BINARY(srlv_epi16, __MI, __i16, "x86.psrlv")
__MASKED_BINARY(srav_epi16, __MI, __i16, "x86.psrav")
__PERMUTE_ACROSS(epi16, __MI, __i16, __i16)
__PERMUTE_TWO(epi16, __MI, __i16, __i16)

#undef __EVEX
#define __EVEX "avx512dq"
__SIGN_MASKS(32)
__SIGN_MASKS(64)
__MASKED_BINARY(mullo_epi64, __MI, __i64, "mul")
__DEFINE(__MI, __MM(broadcast_i32x2), (__m128i __a), __MM(broadcastq_epi64)(__a))
__MASKED(broadcast_i32x2, __MI, __i32, (__m128i __a), (__a))

#undef __EVEX
#define __EVEX "avx512f"
#define __TERNARY(name, bits) \
    __DEFINE( \
        __MI, __MM(name), (__MI __a, __MI __b, __MI __c, int __n), \
        __DO(__OF(__i##bits), "x86.pternlog", (__OF(__i##bits))__a, (__OF(__i##bits))__b, (__OF(__i##bits))__c, __n)) \
    __DEFINE(__MI, __MM(mask_##name), (__MI __a, __OF(__i##bits##_mask) __k, __MI __b, __MI __c, int __n), \
             __OF(__i##bits##_merge)(__k, __MM(name)(__a, __b, __c, __n), __a)) \
    __DEFINE(__MI, __MM(maskz_##name), (__OF(__i##bits##_mask) __k, __MI __a, __MI __b, __MI __c, int __n), \
             __OF(__i##bits##_merge)(__k, __MM(name)(__a, __b, __c, __n), (__MI){0}))
#define __ROTATION(name, bits, Scalar, operation) \
    __DEFINE(__MI, __MM(name##v_epi##bits), (__MI __a, __MI __n), \
             __DO(__OF(__i##bits), operation, (__OF(__i##bits))__a, (__OF(__i##bits))__a, (__OF(__i##bits))__n)) \
    __DEFINE(__MI, __MM(name##_epi##bits), (__MI __a, int __n), \
             __MM(name##v_epi##bits)(__a, (__MI)__DO(__OF(__i##bits), "splat", (Scalar)__n))) \
    __MASKED(name##v_epi##bits, __MI, __i##bits, (__MI __a, __MI __n), (__a, __n)) \
    __MASKED(name##_epi##bits, __MI, __i##bits, (__MI __a, int __n), (__a, __n))
#define __WIDE_LANES(bits, Scalar, letter) \
    __INTEGER_MASKS(bits, Scalar, letter) \
    __MASKED_BINARY_IMMEDIATE(alignr_epi##bits, __MI, __i##bits, "x86.valign") \
    __MASKED_MEMORY(load_epi##bits, store_epi##bits, __MI, __i##bits) \
    __DEFINE(__MI, __MM(load_epi##bits), (const void *__p), __WHOLE(load)(__p)) \
    __ACTION(__MM(store_epi##bits), (void *__p, __MI __a), __WHOLE(store)(__p, __a)) \
    __MASKED_BINARY(and_epi##bits, __MI, __i##bits, "and") \
    __MASKED_BINARY(or_epi##bits, __MI, __i##bits, "or") \
    __MASKED_BINARY(xor_epi##bits, __MI, __i##bits, "xor") \
    __DEFINE(__MI, __MM(andnot_epi##bits), (__MI __a, __MI __b), __MM(and_epi##bits)(~__a, __b)) \
    __MASKED(andnot_epi##bits, __MI, __i##bits, (__MI __a, __MI __b), (__a, __b)) \
    __TERNARY(ternarylogic_epi##bits, bits) \
    __ROTATION(rol, bits, Scalar, "fshl") \
    __ROTATION(ror, bits, Scalar, "fshr") \
    __PERMUTE_TWO(epi##bits, __MI, __i##bits, __i##bits)
__WIDE_LANES(32, int, d)
__WIDE_LANES(64, long long, q)
__MASKED_UNARY(abs_epi64, __MI, __i64, "abs")
__MASKED_BINARY(min_epi64, __MI, __i64, "smin")
__MASKED_BINARY(max_epi64, __MI, __i64, "smax")
__MASKED_BINARY(min_epu64, __MI, __i64, "umin")
__MASKED_BINARY(max_epu64, __MI, __i64, "umax")
__MASKED_BINARY(srav_epi64, __MI, __i64, "x86.psrav")
__SHIFTS(sra, epi64, __i64)
__MASKED(broadcastss_ps, __MF, __f32, (__m128 __a), (__a))
__MASKED(moveldup_ps, __MF, __f32, (__MF __a), (__a))
__MASKED(movehdup_ps, __MF, __f32, (__MF __a), (__a))
__MASKED(movedup_pd, __MD, __f64, (__MD __a), (__a))

/* `more` are any parameters after the operands, and `passed` their names, each after a comma. */
#define __MASKED_FUSED(name, T, lane, more, passed) \
    __DEFINE(T, __MM(mask_##name), (T __a, __OF(lane##_mask) __k, T __b, T __c __BARE more), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c __BARE passed), __a)) \
    __DEFINE(T, __MM(maskz_##name), (__OF(lane##_mask) __k, T __a, T __b, T __c __BARE more), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c __BARE passed), (T){0})) \
    __DEFINE(T, __MM(mask3_##name), (T __a, T __b, T __c, __OF(lane##_mask) __k __BARE more), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c __BARE passed), __c))
#pragma mcc declares __MASKED_FUSED(name) __MM(mask_##name) __MM(maskz_##name) __MM(mask3_##name)
#define __FLOAT_MASKS(suffix, T, lane) \
    __MASKED_ACCESS(suffix, T, lane) \
    __MASKED_MEMORY(load_##suffix, store_##suffix, T, lane) \
    __PREDICATED(cmp_##suffix, T, lane, "x86.kcmpp") \
    __PERMUTE_TWO(suffix, T, lane, lane##_bits) \
    __MASKED_UNARY_IMMEDIATE(roundscale_##suffix, T, lane, "x86.rndscalep") \
    __MASKED_UNARY(rcp14_##suffix, T, lane, "x86.rcp14p") \
    __MASKED_UNARY(rsqrt14_##suffix, T, lane, "x86.rsqrt14p") \
    __MASKED_FUSED(fmadd_##suffix, T, lane, (), ()) \
    __MASKED_FUSED(fmsub_##suffix, T, lane, (), ()) \
    __MASKED_FUSED(fnmadd_##suffix, T, lane, (), ()) \
    __MASKED_FUSED(fnmsub_##suffix, T, lane, (), ()) \
    __MASKED_FUSED(fmaddsub_##suffix, T, lane, (), ()) \
    __MASKED_FUSED(fmsubadd_##suffix, T, lane, (), ())
__BOTH_FLOATS(__FLOAT_MASKS)

#include <intrinsics/conversions.h>
#include <intrinsics/extensions.h>
#include <intrinsics/scattered.h>
