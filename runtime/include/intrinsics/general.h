/* The intrinsics on general registers, and those that control the processor. */
#pragma once

#include <intrinsics/families.h>

#undef __NEEDS
#define __NEEDS "sse2"
#define __INSTRUCTION(name, text) __ACTION(name, (void), __asm__ __volatile__(text :: : "memory"))
__INSTRUCTION(_mm_pause, "pause")
__INSTRUCTION(_mm_sfence, "sfence")
__INSTRUCTION(_mm_lfence, "lfence")
__INSTRUCTION(_mm_mfence, "mfence")
__ACTION(_mm_clflush, (const void *__p), __asm__ __volatile__("clflush (%0)" ::"r"(__p) : "memory"))
__ACTION(_mm_stream_si32, (int *__p, int __a), __asm__("movnti %1, %0" : "=m"(*__p) : "r"(__a)))
__ACTION(_mm_stream_si64, (long long *__p, long long __a), __asm__("movnti %1, %0" : "=m"(*__p) : "r"(__a)))

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };

#pragma mcc defers _
#define _mm_prefetch(address, hint) __builtin_prefetch((const void *)(address), (hint) >> 2 & 1, (hint) & 3)

__INTRINSIC unsigned long long __rdtsc(void)
{
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc __rdtsc

__INTRINSIC unsigned long long __rdtscp(unsigned *__processor)
{
    unsigned __low, __high;
    __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low;
}

__DEFINE(int, _bswap, (int __a), __builtin_bswap32(__a))
__DEFINE(long long, _bswap64, (long long __a), __builtin_bswap64(__a))
__DEFINE(int, _bit_scan_forward, (int __a), __builtin_ctz(__a))
__DEFINE(int, _bit_scan_reverse, (int __a), 31 - __builtin_clz(__a))
__DEFINE(unsigned, _rotl, (unsigned __a, int __n), __builtin_rotateleft32(__a, __n))
__DEFINE(unsigned, _rotr, (unsigned __a, int __n), __builtin_rotateright32(__a, __n))
__DEFINE(unsigned long, _lrotl, (unsigned long __a, int __n), __builtin_rotateleft64(__a, __n))
__DEFINE(unsigned long, _lrotr, (unsigned long __a, int __n), __builtin_rotateright64(__a, __n))
__DEFINE(unsigned short, _rotwl, (unsigned short __a, int __n), __builtin_rotateleft16(__a, __n))
__DEFINE(unsigned short, _rotwr, (unsigned short __a, int __n), __builtin_rotateright16(__a, __n))
#define __SAME_BITS(name, T, Source) __DEFINE(T, name, (Source __a), __DO(T, "bitcast", __a))
__SAME_BITS(_castf32_u32, unsigned, float)
__SAME_BITS(_castf64_u64, unsigned long long, double)
__SAME_BITS(_castu32_f32, float, unsigned)
__SAME_BITS(_castu64_f64, double, unsigned long long)

#define __BOTH_WIDTHS(family) family(32, unsigned) family(64, unsigned long long)
#define __CARRYING(name, T, step) \
    __INTRINSIC unsigned char name(unsigned char __carry, T __a, T __b, T *__result) \
    { \
        _Bool __wraps = step(__a, __b, &__a); \
        return __wraps | step(__a, (T)(__carry != 0), __result); \
    }
#define __CARRIES(bits, T) \
    __CARRYING(_addcarry_u##bits, T, __builtin_add_overflow) \
    __CARRYING(_subborrow_u##bits, T, __builtin_sub_overflow)
__BOTH_WIDTHS(__CARRIES)
#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

#define __RANDOM(source, bits, T) \
    __DEFINE(int, _##source##bits##_step, (T * __result), __extension__({ \
                 unsigned char __is_valid; \
                 __asm__ __volatile__(#source " %0\n\tsetc %1" : "=r"(*__result), "=q"(__is_valid) : : "cc"); \
                 __is_valid; \
             }))
#define __RANDOM_WIDTHS(source) \
    __RANDOM(source, 16, unsigned short) __RANDOM(source, 32, unsigned) __RANDOM(source, 64, unsigned long long)
#undef __NEEDS
#define __NEEDS "rdrnd"
__RANDOM_WIDTHS(rdrand)
#undef __NEEDS
#define __NEEDS "rdseed"
__RANDOM_WIDTHS(rdseed)

#undef __NEEDS
#define __NEEDS "xsave"
__INTRINSIC unsigned long long _xgetbv(unsigned __register)
{
    unsigned __low, __high;
    __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__register));
    return (unsigned long long)__high << 32 | __low;
}

#undef __NEEDS
#define __NEEDS "popcnt"
__DEFINE(int, _mm_popcnt_u32, (unsigned __a), __builtin_popcount(__a))
__DEFINE(long long, _mm_popcnt_u64, (unsigned long long __a), __builtin_popcountll(__a))
#define _popcnt32 _mm_popcnt_u32
#define _popcnt64 _mm_popcnt_u64

#undef __NEEDS
#define __NEEDS "sse4.2"
__DEFINE(unsigned, _mm_crc32_u8, (unsigned __crc, unsigned char __a), __DO(unsigned, "x86.crc32", __crc, __a))
__DEFINE(unsigned, _mm_crc32_u16, (unsigned __crc, unsigned short __a), __DO(unsigned, "x86.crc32", __crc, __a))
#define __CHECKSUM(bits, T) __DEFINE(T, _mm_crc32_u##bits, (T __crc, T __a), __DO(T, "x86.crc32", __crc, __a))
__BOTH_WIDTHS(__CHECKSUM)

#undef __NEEDS
#define __NEEDS "lzcnt"
#define __LEADING_ZEROS(bits, T) __DEFINE(T, _lzcnt_u##bits, (T __a), __DO(T, "ctlz", __a))
__BOTH_WIDTHS(__LEADING_ZEROS)
__DEFINE(unsigned short, __lzcnt16, (unsigned short __a), __DO(unsigned short, "ctlz", __a))
#define __lzcnt32 _lzcnt_u32
#define __lzcnt64 _lzcnt_u64

#undef __NEEDS
#define __NEEDS "bmi"
#define __BOTH_SPELLINGS(T, name, ...) __DEFINE(T, name, __VA_ARGS__) __DEFINE(T, _##name, __VA_ARGS__)
#define __FIRST_BIT_SET(bits, T) \
    __BOTH_SPELLINGS(T, _andn_u##bits, (T __a, T __b), ~__a &__b) \
    __BOTH_SPELLINGS(T, _blsi_u##bits, (T __a), __a & -__a) \
    __BOTH_SPELLINGS(T, _blsr_u##bits, (T __a), __a &(__a - 1)) \
    __BOTH_SPELLINGS(T, _blsmsk_u##bits, (T __a), __a ^ (__a - 1)) \
    __BOTH_SPELLINGS(T, _tzcnt_u##bits, (T __a), __DO(T, "cttz", __a)) \
    __DEFINE(T, __bextr_u##bits, (T __a, T __control), __DO(T, "x86.bextr", __a, __control)) \
    __DEFINE(T, _bextr_u##bits, (T __a, unsigned __start, unsigned __length), \
             __bextr_u##bits(__a, (__start & 255) | (__length & 255) << 8))
__BOTH_WIDTHS(__FIRST_BIT_SET)
__BOTH_SPELLINGS(unsigned short, _tzcnt_u16, (unsigned short __a), __DO(unsigned short, "cttz", __a))
#define _bextr2_u32 __bextr_u32
#define _bextr2_u64 __bextr_u64
#define _mm_tzcnt_32(a) ((int)_tzcnt_u32(a))
#define _mm_tzcnt_64(a) ((long long)_tzcnt_u64(a))

#undef __NEEDS
#define __NEEDS "bmi2"
#define __SECOND_BIT_SET(bits, T) \
    __DEFINE(T, _bzhi_u##bits, (T __a, T __count), __DO(T, "x86.bzhi", __a, __count)) \
    __DEFINE(T, _pdep_u##bits, (T __a, T __mask), __DO(T, "x86.pdep", __a, __mask)) \
    __DEFINE(T, _pext_u##bits, (T __a, T __mask), __DO(T, "x86.pext", __a, __mask)) \
    __DEFINE(T, _mulx_u##bits, (T __a, T __b, T * __high), *__high = __DO(T, "umulh", __a, __b), __a * __b)
__BOTH_WIDTHS(__SECOND_BIT_SET)

#pragma mcc defers
