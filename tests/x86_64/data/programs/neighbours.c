/* Operations that share an instruction, or its flags, with one nearby: on the numbers where a wrong pairing shows. */
#include <limits.h>
#include <stdio.h>

static unsigned long hash;
static volatile unsigned long sink;
__attribute__((noipa)) static void note(long value) { hash = hash * 31 + value; }

#define BESIDE(result, test) { sink = (result); note(test); note(sink); sink = (result); note((test) ? i : 99); \
    sink = (result); if (test) note(5); note((test) ? (long)(result) : i); }
#define TESTS(result, x, y) BESIDE(result, x == y) BESIDE(result, x < y) BESIDE(result, x >= y) BESIDE(result, x > y)
#define PAIRS(T, U, ...) { static volatile T values[] = {__VA_ARGS__}; enum { count = sizeof values / sizeof *values }; \
    for (int i = 0; i < count * count; i++) { T a = values[i / count], b = values[i % count]; \
        TESTS(-(U)a, a, 0) TESTS((U)a - 1, a, 1) TESTS((U)a - 7, a, 7) TESTS((U)a + 7, a, (T)-7) TESTS(a ^ b, a, b) \
        TESTS((U)b - a, a, b) TESTS(a >> 3, a >> 3, 0) TESTS((U)a << 9, (T)((U)a << 9), 0) TESTS(a & 200, (signed char)(a & 200), 0) \
        note(i + (b == 0)); note(i + (b != 0)); note(i + ((U)b > 6)); note((a == b) & (a + 0U == (unsigned)i)); \
        note((a > b) - (a < b)); note(-(T)((U)a < (U)b)); note(-(T)((U)a <= (U)b)); note(-(T)!a); note((U)a < 7 ? 240 : 0); \
        note((U)a < (U)b ? -1 : i); note(a == LONG_MIN); note(a != LONG_MIN ? i : 3); note((a < b) | (i & 1) ? i : 5); \
        if (b > 0) { sink = a / b; if (i & 1) note(a % b); note(sink); } } \
    printf(#T " %lx\n", hash); }

__attribute__((noipa)) static long narrow_loads(const signed char *bytes, const short *halves, const unsigned *words)
{
    long sum = *bytes < 0 ? *bytes * 3 : 1;
    sum += *halves > 4 ? (unsigned)*halves + 0L : -*halves;
    return sum + !(*words & 0x80) + 2 * !(words[1] & 0x8000) + 4 * !(words[2] & 0xff000000) + 8 * !(words[3] & 0x180);
}

__attribute__((noipa)) static long last_visited(const char *text, int from)
{
    int old;
    do old = from, from += 2; while (text[from]);
    return old * 5L;
}

__attribute__((noipa)) static int fits(const int *first, const int *second, int last)
{
    for (int i = 0; i <= last; i++)
        if (first[i] && second[i])
            return -i;
    return 1;
}

__attribute__((noipa)) static long double deep(const long double *p, const double *d, long n)
{
    return p[0] - (p[1] / (p[2] - (p[3] * (*d - (n / (p[4] + (p[5] - (p[0] * (p[1] + (p[2] - p[3]))))))))));
}

int main(void)
{
    PAIRS(int, unsigned, INT_MIN, INT_MIN + 6, -7, -1, 0, 1, 6, 7, 8, 136, 1 << 22, INT_MAX)
    PAIRS(unsigned, unsigned, 0, 1, 6, 7, 8, 136, 1U << 31, -7U, -1U)
    PAIRS(long, unsigned long, LONG_MIN, -7, -1, 0, 1, 7, 8, 136, 1L << 32, 1L << 54, LONG_MAX)
    for (unsigned bit = 1; bit; bit <<= 1)
        note(narrow_loads(&(signed char){(signed char)bit}, &(short){(short)bit}, (unsigned[]){bit, bit, bit, bit}));
    for (int last = -1; last < 4; last++)
        note(fits((int[]){1, 0, 1, 1}, (int[]){0, 1, 0, 1}, last));
    printf("%lx %ld %.18Lg\n", hash, last_visited("abcdefgh\0", 0), deep((long double[]){1, 2, 3, 5, 7, 11}, &(double){13}, 17));
}
