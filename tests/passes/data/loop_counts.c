// Loops whose counters miss their bounds, span their whole type, or stay negative.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a
// CHECK: ^-201 5 21474836440 1636$
// CHECK-NEXT: ^stopped at 201$
#include <stdio.h>
#include <stdlib.h>

// An odd counter never meets the bound, which is fine as long as something else ends the loop.
__attribute__((noinline)) static long misses_bound(const char *marks, long i)
{
    long tested;
    do {
        if (marks[i])
            return -i;
        tested = i;
        i += 2;
    } while (tested != 100);
    return i;
}

__attribute__((noinline)) static void stop_if_far(long i)
{
    if (i > 200) {
        printf("stopped at %ld\n", i);
        exit(0);
    }
}

__attribute__((noinline)) static void ends_in_call(long i)
{
    long tested;
    do {
        stop_if_far(i);
        tested = i;
        i += 2;
    } while (tested != 100);
}

// The distance plus the stride does not fit 32 bits.
__attribute__((noinline)) static int takes_long_strides(int bound)
{
    int k = -2, count = 0;
    do
        count++;
    while (k++ * 1000000000 < bound);
    return count;
}

// The counter wraps neither as signed nor as unsigned, yet its two extensions differ.
__attribute__((noinline)) static unsigned long stays_negative(int first, unsigned bound)
{
    volatile unsigned long sum = 0;
    for (int i = first; (unsigned)i < bound; i++)
        sum += (unsigned)i;
    return sum;
}

// `turning` is part of the address, yet comes round every four iterations, so it cannot count them.
__attribute__((noinline)) static unsigned comes_round(const unsigned *p, unsigned long turning, int n)
{
    unsigned sum = 0;
    for (int k = n; k > 0; k--, p++, turning += 1UL << 62)
        sum = sum * 3 + p[4 * turning];
    return sum;
}

int main(void)
{
    static char marks[202] = {[201] = 1};
    printf("%ld %d %lu %u\n", misses_bound(marks, 1), takes_long_strides(2000000000), stays_negative(-10, -5U),
           comes_round((unsigned[]){1, 2, 3, 4, 5, 6, 7}, 0, 7));
    ends_in_call(1);
    return 1;
}
