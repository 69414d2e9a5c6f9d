// The freestanding headers agree with the compiler, with and without a C library, on both targets.
// RUN: mcc -fsyntax-only -Werror %s && mcc -fsyntax-only -Werror -ffreestanding -std=c23 %s
// RUN: mcc -fsyntax-only -Werror --target=amdgpu %s
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define HAS_TYPE(value, type) _Generic(value, type: true, default: false)
_Static_assert(HAS_TYPE(sizeof 0, size_t) and HAS_TYPE((char *)0 - (char *)0, ptrdiff_t) and HAS_TYPE(L'a', wchar_t), "");
_Static_assert(HAS_TYPE(INT64_C(1), int64_t) and HAS_TYPE(UINT32_MAX, uint32_t) and HAS_TYPE(UINT16_MAX, int), "");
_Static_assert(UINT_MAX == -1U and ULLONG_MAX == -1ULL and CHAR_MIN == (char)0x80 and SIZE_MAX == (size_t)-1, "");
_Static_assert(INT_FAST16_MAX == (uint_fast16_t)-1 / 2 and INTPTR_MIN < 0 and sizeof(intptr_t) == sizeof(void *), "");
_Static_assert(FLT_MAX == 0x1.fffffep127f and FLT_MIN == 0x1p-126f and FLT_TRUE_MIN == 0x1p-149f, "");
_Static_assert(DBL_MAX == 0x1.fffffffffffffp1023 and DBL_MIN == 0x1p-1022 and DBL_TRUE_MIN == 0x1p-1074, "");
_Static_assert(FLT_EPSILON == 0x1p-23f and DBL_EPSILON == 0x1p-52 and 1 + LDBL_EPSILON > 1 and 1 + LDBL_EPSILON / 2 == 1, "");
_Static_assert(alignof(max_align_t) == alignof(long double) and sizeof(atomic_flag) == 1, "");
