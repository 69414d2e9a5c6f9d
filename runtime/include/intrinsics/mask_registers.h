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

#define __TO_MASK(name, lane, parameters, ...) \
    __DEFINE(__OF(lane##_mask), __MM(name##_mask), parameters, \
             __DO(__OF(lane##_mask), "x86.kbits", __DO(__OF(lane##_truths), __VA_ARGS__)))
#define __PREDICATED(name, T, lane, operation) \
    __TO_MASK(name, lane, (T __a, T __b, int __n), operation, (__OF(lane))__a, (__OF(lane))__b, __n) \
    __DEFINE(__OF(lane##_mask), __MM(mask_##name##_mask), (__OF(lane##_mask) __k, T __a, T __b, int __n), \
             __k &__MM(name##_mask)(__a, __b, __n))
#define __RELATION(relation, suffix, lane, predicate) \
    __DEFINE(__OF(lane##_mask), __MM(cmp##relation##_##suffix##_mask), (__MI __a, __MI __b), \
             __MM(cmp_##suffix##_mask)(__a, __b, predicate))
#define __RELATIONS(suffix, lane, operation) \
    __PREDICATED(cmp_##suffix, __MI, lane, operation) \
    __RELATION(eq, suffix, lane, 0) \
    __RELATION(lt, suffix, lane, 1) \
    __RELATION(le, suffix, lane, 2) \
    __RELATION(neq, suffix, lane, 4) \
    __RELATION(ge, suffix, lane, 5) \
    __RELATION(gt, suffix, lane, 6)
#define __INTEGER_MASKS(bits) \
    __DEFINE(__MI, __MM(loadu_epi##bits), (const void *__p), __WHOLE(loadu)(__p)) \
    __ACTION(__MM(storeu_epi##bits), (void *__p, __MI __a), __WHOLE(storeu)(__p, __a)) \
    __MASKED_ACCESS(epi##bits, __MI, __i##bits) \
    __RELATIONS(epi##bits, __i##bits, "x86.kpcmp") \
    __RELATIONS(epu##bits, __i##bits, "x86.kpcmpu") \
    __TO_MASK(test_epi##bits, __i##bits, (__MI __a, __MI __b), "ne", (__OF(__i##bits))(__a & __b), \
              (__OF(__i##bits)){0}) \
    __TO_MASK(testn_epi##bits, __i##bits, (__MI __a, __MI __b), "eq", (__OF(__i##bits))(__a & __b), \
              (__OF(__i##bits)){0})
#define __SIGN_MASKS(bits) \
    __TO_MASK(movepi##bits, __i##bits, (__MI __a), "slt", (__OF(__i##bits))__a, (__OF(__i##bits)){0}) \
    __DEFINE(__MI, __MM(movm_epi##bits), (__OF(__i##bits##_mask) __k), \
             __OF(__i##bits##_merge)(__k, ~(__MI){0}, (__MI){0}))

#define __PERMUTE_ACROSS(suffix, T, lane, bits) \
    __DEFINE(T, __MM(permutexvar_##suffix), (__MI __i, T __a), \
             __DO(__OF(lane), "x86.permvar", (__OF(bits))__i, (__OF(lane))__a)) \
    __MASKED(permutexvar_##suffix, T, lane, (__MI __i, T __a), (__i, __a))
#define __PERMUTE_TWO(suffix, T, lane, bits) \
    __DEFINE(T, __MM(permutex2var_##suffix), (T __a, __MI __i, T __b), \
             __DO(__OF(lane), "x86.permvar2", (__OF(lane))__a, (__OF(bits))__i, (__OF(lane))__b))

#undef __EVEX
#define __EVEX "avx512bw"
__INTEGER_MASKS(8)
__INTEGER_MASKS(16)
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
__DEFINE(__MD, __MM(cvtepi64_pd), (__MI __a), __builtin_convertvector(__a, __MD))
__DEFINE(__MI, __MM(cvttpd_epi64), (__MD __a), __DO(__MI, "x86.cvttp2qq", __a))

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
             __MM(name##v_epi##bits)(__a, (__MI)__DO(__OF(__i##bits), "splat", (Scalar)__n)))
#define __WIDE_LANES(bits, Scalar) \
    __INTEGER_MASKS(bits) \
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
__WIDE_LANES(32, int)
__WIDE_LANES(64, long long)
__MASKED_UNARY(abs_epi64, __MI, __i64, "abs")
__MASKED_BINARY(min_epi64, __MI, __i64, "smin")
__MASKED_BINARY(max_epi64, __MI, __i64, "smax")
__MASKED_BINARY(min_epu64, __MI, __i64, "umin")
__MASKED_BINARY(max_epu64, __MI, __i64, "umax")
__MASKED_BINARY(srav_epi64, __MI, __i64, "x86.psrav")
__SHIFTS(sra, epi64, __i64)
__DEFINE(__MF, __MM(cvtepu32_ps), (__MI __a), __builtin_convertvector((__OF(__u32))__a, __MF))

#define __MASKED_FUSED(name, T, lane) \
    __DEFINE(T, __MM(mask_##name), (T __a, __OF(lane##_mask) __k, T __b, T __c), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c), __a)) \
    __DEFINE(T, __MM(maskz_##name), (__OF(lane##_mask) __k, T __a, T __b, T __c), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c), (T){0})) \
    __DEFINE(T, __MM(mask3_##name), (T __a, T __b, T __c, __OF(lane##_mask) __k), \
             __OF(lane##_merge)(__k, __MM(name)(__a, __b, __c), __c))
#define __FLOAT_MASKS(suffix, T, lane) \
    __MASKED_ACCESS(suffix, T, lane) \
    __MASKED_MEMORY(load_##suffix, store_##suffix, T, lane) \
    __PREDICATED(cmp_##suffix, T, lane, "x86.kcmpp") \
    __PERMUTE_TWO(suffix, T, lane, lane##_bits) \
    __UNARY_IMMEDIATE(roundscale_##suffix, T, lane, "x86.rndscalep") \
    __MASKED_FUSED(fmadd_##suffix, T, lane) \
    __MASKED_FUSED(fmsub_##suffix, T, lane) \
    __MASKED_FUSED(fnmadd_##suffix, T, lane) \
    __MASKED_FUSED(fnmsub_##suffix, T, lane)
__BOTH_FLOATS(__FLOAT_MASKS)
