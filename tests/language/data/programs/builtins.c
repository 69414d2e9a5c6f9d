/* The builtins on integers and floats, each with constant operands and with operands known only at run time. */
#include "check.h"
#include <limits.h>
#include <math.h>

#define HIDDEN(value) ({ volatile typeof(value) hidden = (value); hidden; })
#define BOTH(builtin, argument, result) CHECK(builtin(argument) == (result) && builtin(HIDDEN(argument)) == (result))

static const int folded[] = {__builtin_clz(1), __builtin_popcountll(-1), __builtin_bswap16(0x1234), __builtin_ffs(8),
                             __builtin_strlen("four"), __builtin_constant_p(3), __builtin_isnan(NAN), __builtin_expect(6, 0)};

#define OVERFLOW(operation, op, A, B, R) \
    for (int i = 0; i < COUNT; i++) \
        for (int j = 0; j < COUNT; j++) { \
            A a = (A)edges[i]; \
            B b = (B)edges[j]; \
            R result; \
            __int128 exact = (__int128)((unsigned __int128)a op (unsigned __int128)b); \
            _Bool is_huge = #op[0] == '*' && a > 0 && b > 0 && exact < 0; \
            _Bool overflows = __builtin_##operation##_overflow(a, b, &result); \
            CHECK(result == (R)exact && overflows == (result != exact || is_huge)); \
        }
#define OVERFLOWS(A, B, R) OVERFLOW(add, +, A, B, R) OVERFLOW(sub, -, A, B, R) OVERFLOW(mul, *, A, B, R)

static void check_overflows(void)
{
    static const long edges[] = {0, 1, -1, 2, 127, -128, 255, 46341, INT_MAX, INT_MIN, UINT_MAX, LONG_MAX, LONG_MIN};
    enum { COUNT = sizeof edges / sizeof *edges };
    OVERFLOWS(int, int, int)
    OVERFLOWS(unsigned, unsigned, unsigned)
    OVERFLOWS(long, long, long)
    OVERFLOWS(unsigned long, unsigned long, unsigned long)
    OVERFLOWS(unsigned long, unsigned long, long)
    OVERFLOWS(unsigned, unsigned, long)
    OVERFLOWS(unsigned, unsigned, unsigned long)
    OVERFLOWS(int, unsigned, signed char)
    OVERFLOWS(long, unsigned long, unsigned long)
    OVERFLOWS(signed char, unsigned char, unsigned char)
}

__attribute__((noinline)) static void *place_of_call(void) { return __builtin_return_address(0); }

int main(void)
{
    CHECK(place_of_call() != place_of_call());
    CHECK(folded[0] == 31 && folded[1] == 64 && folded[2] == 0x3412 && folded[3] == 4 && folded[4] == 4);
    CHECK(folded[5] == 1 && folded[6] && folded[7] == 6);
    BOTH(__builtin_clzl, 0x100UL, 55);
    BOTH(__builtin_ctz, 0x50U, 4);
    BOTH(__builtin_parityll, 7ULL << 40, 1);
    BOTH(__builtin_ffsl, 0L, 0);
    BOTH(__builtin_clrsb, -2, 30);
    BOTH(__builtin_clrsbl, 0L, 63);
    BOTH(__builtin_bswap64, 0x0102UL, 0x0201UL << 48);
    BOTH(__builtin_llabs, -5LL, 5);
    BOTH(__builtin_bitreverse8, 0x13, 0xc8);
    CHECK(__builtin_rotateleft16(HIDDEN(0x8001), 17) == 3 && __builtin_rotateright64(HIDDEN(1), 1) == 1UL << 63);

    CHECK(__builtin_clzg(HIDDEN((unsigned char)1)) == 7 && __builtin_ctzg(HIDDEN(0UL), -1) == -1 && __builtin_clzs(1) == 15);
    unsigned long carry;
    CHECK(__builtin_addcl(HIDDEN(-1UL), 0, 1, &carry) == 0 && carry == 1 && __builtin_subcl(5, 2, carry, &carry) == 2 && !carry);

    BOTH(isnan, -NAN, 1);
    BOTH(isinf, -HUGE_VALL, -1);
    BOTH(isfinite, 1e308, 1);
    BOTH(isnormal, 1e-40f, 0);
    BOTH(fpclassify, 1e-310, FP_SUBNORMAL);
    BOTH(fpclassify, -0.0L, FP_ZERO);
    BOTH(!!signbit, -0.0L, 1);
    BOTH(!!signbit, 2.0f, 0);
    BOTH(floor, -1.5, -2);
    BOTH(fabsl, -2.5L, 2.5);
    BOTH(sqrtf, 6.25f, 2.5);
    CHECK(isnan(sqrt(HIDDEN(-1.0))) && fmin(HIDDEN(NAN), 2) == 2 && copysign(HIDDEN(3), -0.0) == -3);
    CHECK(isgreater(HIDDEN(2.0), 1) && !islessgreater(HIDDEN(NAN), 1) && isunordered(1.0f, HIDDEN(NAN)));
    union { double real; unsigned long bits; } signalling = {__builtin_nans("")}, payload = {__builtin_nan("0x12")};
    CHECK(signalling.bits == 0x7ff4000000000000 && payload.bits == 0x7ff8000000000012);

    char buffer[24];
    CHECK(__builtin_object_size(buffer + 4, 0) == 20 && __builtin_object_size(HIDDEN(&buffer[0]), 0) == -1UL);
    char *stack = __builtin_alloca(HIDDEN(100));
    CHECK(__builtin_memset(stack, 'x', 100) == stack && stack[99] == 'x' && __builtin_assume_aligned(stack, 16) == stack);
    check_overflows();

    unsigned __int128 huge = (unsigned __int128)HIDDEN(1) << 124;
    CHECK(!__builtin_mul_overflow(huge, 10, &huge) && __builtin_mul_overflow(huge, 10, &huge));
    _Static_assert(__builtin_add_overflow_p(2147483647, 1, 0) && !__builtin_sub_overflow_p(0u, 1, 0), "");
    _Static_assert(__builtin_mul_overflow_p(-1ul, -1ul, (__int128)0) && !__builtin_mul_overflow_p(-1ul, -1, (__int128)0), "");
    return finish();
}
