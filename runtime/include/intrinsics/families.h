/* The macros that define a family of intrinsics. An intrinsic is a function that is inlined even at -O0, so that a
 * constant argument reaches the instruction, and whose body is compiled only if it is used.
 *
 * Those who use these macros define `__NEEDS`, the features of the functions that follow. For vectors they also define
 * `__MM`, which gives a name the prefix of the current width, and `__OF`, which makes a lane's name, such as `__i16`,
 * that of the vector of such lanes at the current width. */
#pragma once

#define __NEEDING(features) static __inline__ __attribute__((__always_inline__, __target__(features)))
#define __INTRINSIC __NEEDING(__NEEDS)
#define __DO __builtin_operation
#define __BARE(...) __VA_ARGS__

#define __DEFINE(Result, name, parameters, ...) \
    __INTRINSIC Result name parameters { return (Result)(__VA_ARGS__); }
#define __ACTION(name, parameters, ...) \
    __INTRINSIC void name parameters { __VA_ARGS__; }

/* One operation, which sees its operands as lanes of type `from` and gives lanes of type `to`. */
#define __UNARY(name, T, to, operation, from) \
    __DEFINE(T, __MM(name), (T __a), __DO(__OF(to), operation, (__OF(from))__a))
#define __BINARY(name, T, to, operation, from) \
    __DEFINE(T, __MM(name), (T __a, T __b), __DO(__OF(to), operation, (__OF(from))__a, (__OF(from))__b))
#define __UNARY_IMMEDIATE(name, T, lane, operation) \
    __DEFINE(T, __MM(name), (T __a, int __n), __DO(__OF(lane), operation, (__OF(lane))__a, __n))
#define __BINARY_IMMEDIATE(name, T, lane, operation) \
    __DEFINE(T, __MM(name), (T __a, T __b, int __n), __DO(__OF(lane), operation, (__OF(lane))__a, (__OF(lane))__b, __n))

/* AVX-512's two masked forms of a function. `__EVEX` is the feature that has them, and `__VL` adds the one for
 * narrow registers. */
#define __MASKED(name, T, lane, parameters, arguments) \
    __NEEDING(__EVEX __VL) T __MM(mask_##name)(T __old, __OF(lane##_mask) __k, __BARE parameters) \
    { \
        return __OF(lane##_merge)(__k, __MM(name) arguments, __old); \
    } \
    __NEEDING(__EVEX __VL) T __MM(maskz_##name)(__OF(lane##_mask) __k, __BARE parameters) \
    { \
        return __OF(lane##_merge)(__k, __MM(name) arguments, (T){0}); \
    }
#define __MASKED_UNARY(name, T, lane, operation) \
    __UNARY(name, T, lane, operation, lane) __MASKED(name, T, lane, (T __a), (__a))
#define __MASKED_NARROWING(name, T, to, operation, from) \
    __BINARY(name, T, to, operation, from) __MASKED(name, T, to, (T __a, T __b), (__a, __b))
#define __MASKED_BINARY(name, T, lane, operation) __MASKED_NARROWING(name, T, lane, operation, lane)
#define __MASKED_UNARY_IMMEDIATE(name, T, lane, operation) \
    __UNARY_IMMEDIATE(name, T, lane, operation) __MASKED(name, T, lane, (T __a, int __n), (__a, __n))
#define __MASKED_BINARY_IMMEDIATE(name, T, lane, operation) \
    __BINARY_IMMEDIATE(name, T, lane, operation) __MASKED(name, T, lane, (T __a, T __b, int __n), (__a, __b, __n))

/* A call of one of these is expanded only when a function that it defines is used. The headers also put off all but
 * their types with `#pragma mcc defers`. */
#pragma mcc declares __DEFINE(Result, name) name
#pragma mcc declares __ACTION(name) name
#pragma mcc declares __UNARY(name) __MM(name)
#pragma mcc declares __BINARY(name) __MM(name)
#pragma mcc declares __UNARY_IMMEDIATE(name) __MM(name)
#pragma mcc declares __BINARY_IMMEDIATE(name) __MM(name)
#pragma mcc declares __MASKED(name) __MM(mask_##name) __MM(maskz_##name)
#pragma mcc declares __MASKED_BINARY(name) __MM(name) __MM(mask_##name) __MM(maskz_##name)

/* Lists of names that count up or down in binary, each after `type`, which may be empty. */
#define __UP2(type, name) type name##0, type name##1
#define __UP4(type, name) __UP2(type, name##0), __UP2(type, name##1)
#define __UP8(type, name) __UP4(type, name##0), __UP4(type, name##1)
#define __UP16(type, name) __UP8(type, name##0), __UP8(type, name##1)
#define __UP32(type, name) __UP16(type, name##0), __UP16(type, name##1)
#define __UP64(type, name) __UP32(type, name##0), __UP32(type, name##1)
#define __DOWN2(type, name) type name##1, type name##0
#define __DOWN4(type, name) __DOWN2(type, name##1), __DOWN2(type, name##0)
#define __DOWN8(type, name) __DOWN4(type, name##1), __DOWN4(type, name##0)
#define __DOWN16(type, name) __DOWN8(type, name##1), __DOWN8(type, name##0)
#define __DOWN32(type, name) __DOWN16(type, name##1), __DOWN16(type, name##0)
#define __DOWN64(type, name) __DOWN32(type, name##1), __DOWN32(type, name##0)

#define __CONSTRUCTORS(suffix, T, lane, Scalar, count) \
    __DEFINE(T, __MM(set_##suffix), (__DOWN##count(Scalar, __e)), (__OF(lane)){__UP##count(, __e)}) \
    __DEFINE(T, __MM(setr_##suffix), (__UP##count(Scalar, __e)), (__OF(lane)){__UP##count(, __e)}) \
    __DEFINE(T, __MM(set1_##suffix), (Scalar __a), __DO(__OF(lane), "splat", __a))

/* The lanes 0 to count - 1, for __builtin_shufflevector. */
#define __FIRST2 0, 1
#define __FIRST4 __FIRST2, 2, 3
#define __FIRST8 __FIRST4, 4, 5, 6, 7
#define __FIRST16 __FIRST8, 8, 9, 10, 11, 12, 13, 14, 15
#define __FIRST32 __FIRST16, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

/* Converts the first `count` lanes of a `Source`, seen as the vector type `from`. */
#define __WIDENING(name, T, to, Source, from, count) \
    __DEFINE(T, __MM(name), (Source __a), \
             __builtin_convertvector(__builtin_shufflevector((from)__a, (from)__a, __FIRST##count), __OF(to)))
#define __EXTENSIONS(from_bits, to_bits, Source, source_bits, count) \
    __WIDENING(cvtepi##from_bits##_epi##to_bits, __MI, __i##to_bits, Source, __i##from_bits##_##source_bits, count) \
    __WIDENING(cvtepu##from_bits##_epi##to_bits, __MI, __i##to_bits, Source, __u##from_bits##_##source_bits, count)

typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned int __mmask32;
typedef unsigned long long __mmask64;

/* The types for one lane type at the current width, and its masked choice. */
#define __LANE_TYPES(lane, Scalar, T, count, Mask) \
    typedef Scalar __OF(lane) __attribute__((__vector_size__(count * sizeof(Scalar)))); \
    typedef _Bool __OF(lane##_truths) __attribute__((__vector_size__(count))); \
    typedef Mask __OF(lane##_mask); \
    __DEFINE(T, __OF(lane##_merge), (Mask __k, T __new, T __old), \
             __DO(__OF(lane), "select", __TRUTHS(lane, __k), (__OF(lane))__new, (__OF(lane))__old))
#define __TRUTHS(lane, mask) __DO(__OF(lane##_truths), "x86.kmask", mask)
#define __INTEGER_TYPES(bits, Scalar, count, Mask) \
    typedef unsigned Scalar __OF(__u##bits) __attribute__((__vector_size__(count * sizeof(Scalar)))); \
    __LANE_TYPES(__i##bits, signed Scalar, __MI, count, Mask)
#define __PUBLIC_TYPES(name, Scalar, bytes) \
    typedef Scalar name __attribute__((__vector_size__(bytes), __may_alias__)); \
    typedef Scalar name##_u __attribute__((__vector_size__(bytes), __may_alias__, __aligned__(1)));

/* All the types of one width, given its numbers of bytes, words, dwords and quadwords and the masks of the first three.
 */
#define __TYPES(name, bytes, words, dwords, quadwords, ByteMask, WordMask, DwordMask) \
    __PUBLIC_TYPES(name, float, bytes) \
    __PUBLIC_TYPES(name##d, double, bytes) \
    __PUBLIC_TYPES(name##i, long long, bytes) \
    __INTEGER_TYPES(8, char, bytes, ByteMask) \
    __INTEGER_TYPES(16, short, words, WordMask) \
    __INTEGER_TYPES(32, int, dwords, DwordMask) \
    __INTEGER_TYPES(64, long long, quadwords, __mmask8) \
    __LANE_TYPES(__f32, float, __MF, dwords, DwordMask) \
    __LANE_TYPES(__f64, double, __MD, quadwords, __mmask8) \
    typedef _Float16 __OF(__f16) __attribute__((__vector_size__(bytes))); \
    typedef char __v##bytes##qi __attribute__((__vector_size__(bytes))); \
    typedef __OF(__u8) __v##bytes##qu; \
    typedef __OF(__i16) __v##words##hi; \
    typedef __OF(__u16) __v##words##hu; \
    typedef __OF(__i32) __v##dwords##si, __OF(__f32_bits); \
    typedef __OF(__u32) __v##dwords##su; \
    typedef __OF(__i64) __v##quadwords##di, __OF(__f64_bits); \
    typedef __OF(__u64) __v##quadwords##du; \
    typedef __OF(__f32) __v##dwords##sf; \
    typedef __OF(__f64) __v##quadwords##df; \
    __CONSTRUCTORS(epi8, __MI, __i8, char, bytes) \
    __CONSTRUCTORS(epi16, __MI, __i16, short, words) \
    __CONSTRUCTORS(epi32, __MI, __i32, int, dwords) \
    __CONSTRUCTORS(ps, __MF, __f32, float, dwords) \
    __CONSTRUCTORS(pd, __MD, __f64, double, quadwords)
