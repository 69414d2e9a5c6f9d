/* Every comparison as a value, a choice and a branch, on the numbers where they differ. */
#include <limits.h>
#include <math.h>
#include <stdio.h>

static unsigned long hash;
__attribute__((noinline)) static void note(long value) { hash = hash * 31 + value; }

#define USE(T, test) note(test); note((test) ? (long)i : 77); note(((test) ? (T)3 : (T)j) * 2); if (test) note(5);
#define ORDERS(T) USE(T, a == b) USE(T, a != b) USE(T, a < b) USE(T, a <= b) USE(T, !(a > b)) USE(T, !(a >= b)) \
    USE(T, a > 0) USE(T, a >= 0) USE(T, a <= 0) USE(T, a < 1)
#define PAIRS(T, body, ...) { static volatile T values[] = {__VA_ARGS__}; enum { count = sizeof values / sizeof *values }; \
    for (int i = 0; i < count; i++) for (int j = 0; j < count; j++) { T a = values[i], b = values[j], r; body } \
    printf(#T " %lx\n", hash); }
#define FLOATS(T) PAIRS(T, ORDERS(T) USE(T, isunordered(a, b)) USE(T, islessgreater(a, b)), -INFINITY, -1, -0.0, 0, 2, NAN)
#define INTEGERS(T, least, most) PAIRS(T, ORDERS(T) USE(T, !(a & b)) USE(T, a >> (b & 7) & 1) USE(T, (T)(a ^ b) < 0) \
    USE(T, __builtin_add_overflow(a, b, &r)) note(r); USE(T, __builtin_sub_overflow(a, b, &r)) note(r); \
    USE(T, __builtin_mul_overflow(a, b, &r)) note(r);, least, (T)-1, 0, 1, 2, most)

int main(void)
{
    FLOATS(_Float16) FLOATS(float) FLOATS(double) FLOATS(long double)
    INTEGERS(signed char, SCHAR_MIN, SCHAR_MAX) INTEGERS(unsigned char, 128, 127) INTEGERS(short, SHRT_MIN, SHRT_MAX)
    INTEGERS(int, INT_MIN, INT_MAX) INTEGERS(unsigned, 1U << 31, INT_MAX) INTEGERS(long, LONG_MIN, LONG_MAX)
    INTEGERS(unsigned long, 1UL << 63, LONG_MAX) INTEGERS(__int128, (__int128)LONG_MIN << 64, ULONG_MAX)
}
