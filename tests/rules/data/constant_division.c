// Division by a constant gives what division by the same number in a variable gives, at the edges of every multiple.
// RUN: mcc -O2 -fverify -S %s -o %t/divide.s && mcc %t/divide.s -o %t/divide && %t/divide
// RUN: sed -n '/^by_constant/,/\.size/p' %t/divide.s
// CHECK-NOT: div[bwlq]
// CHECK: mul
// CHECK-NOT: div[bwlq]
#include <stdint.h>
#include <stdio.h>

#define DIVISORS(X, T) \
    X(T, 2) X(T, 3) X(T, 5) X(T, 6) X(T, 7) X(T, 8) X(T, 10) X(T, 14) X(T, 19) X(T, 25) X(T, 60) X(T, 100) X(T, 127) \
    X(T, 641) X(T, 1000) X(T, 86400) X(T, 1000000007) X(T, 0x7fffffff) X(T, 0x123456789ab) X(T, -2) X(T, -3) X(T, -7) \
    X(T, -16) X(T, -100)
#define TYPES(X) \
    DIVISORS(X, uint8_t) DIVISORS(X, int8_t) DIVISORS(X, uint16_t) DIVISORS(X, int16_t) DIVISORS(X, uint32_t) \
    DIVISORS(X, int32_t) DIVISORS(X, uint64_t) DIVISORS(X, int64_t)

enum { CASE_COUNT = 8 * 24 };

// Each result has a dividend of its own, so that no division is shared.
#define DIVIDE(T, divisor) \
    if ((T)(divisor) && (T)(divisor) != (T)-1) { \
        *out++ = (T)((T)in[0] / (T)(divisor)); \
        *out++ = (T)((T)in[1] % (T)(divisor)); \
        *out++ = (T)in[2] % (T)(divisor) == 0; \
    }
#define DIVIDE_SLOWLY(T, divisor) \
    { \
        volatile T hidden = (T)(divisor); \
        DIVIDE(T, hidden) \
    }

__attribute__((noinline)) void by_constant(const uint64_t *restrict in, uint64_t *restrict out) { TYPES(DIVIDE) }
__attribute__((noinline)) void by_variable(const uint64_t *in, uint64_t *out) { TYPES(DIVIDE_SLOWLY) }

static int check(uint64_t value)
{
    uint64_t in[] = {value, value, value}, fast[3 * CASE_COUNT] = {0}, slow[3 * CASE_COUNT] = {0};
    by_constant(in, fast);
    by_variable(in, slow);
    for (int i = 0; i < 3 * CASE_COUNT; i++)
        if (fast[i] != slow[i])
            return printf("case %d is wrong for %#llx\n", i, (unsigned long long)value);
    return 0;
}

int main(void)
{
    static const uint64_t steps[] = {1, 3 * 5 * 7 * 19 * 641, 86400, 1000000007, 0x123456789ab};
    for (int bit = 0; bit < 64; bit++)
        for (int i = 0; i < 5; i++)
            for (int offset = -20; offset <= 20; offset++) {
                uint64_t value = ((uint64_t)2 << bit) - 1;
                value += offset - value % steps[i];
                if (check(value) || check(-value))
                    return 1;
            }
    return 0;
}
