// RUN: mcc -E -P %s
// CHECK: ^taken$
// CHECK-NEXT: ^also$
// CHECK-NOT: .
#define HOLDS 1 + 2 * 3 == 7 && (1 ? 2 : 3) == 2 && -7 / 2 == -3 && -7 % 2 == -1 && (-8 >> 1) == -4 && ~0 == -1
#if !(HOLDS) || -1 < 0u || !(-1 < 0) || (1 ? -1 : 0u) < 0 || 0xffffffffffffffff < 0 || 0b101 != 5 || 017 != 15
#error arithmetic
#endif
#if '\377' >= 0 || L'\x100' != 256 || u'é' != 0xe9 || 1'000 != 1000 || unknown || true
#error constants
#endif
#if (0 && 1 / 0) || !(1 || 1 / 0) || (0 ? 1 / 0 : 0) || (-9223372036854775807 - 1) / -1 > 0
#error laziness
#endif
#define HAS(name) name
#define TEST defined(HOLDS) && !defined NONE
#if !(TEST) || !__has_include(<stddef.h>) || __has_include("absent.h") || __has_c_attribute(absent) || !defined __has_builtin
#error tests
#endif
#if 0
#if garbage (
don't stop at "/*" or at
#else
#unknown
#endif
/*
#endif
*/
#elifdef NONE
wrong
#elifndef NONE
taken
#elif 1 / 0
wrong
#else
wrong
#endif
  /* a comment */ %: /* and another */ ifdef HOLDS
also
# endif
#

#define ATTRIBUTE packed
#if !__has_attribute(ATTRIBUTE)
#error the name of an attribute is expanded
#endif
