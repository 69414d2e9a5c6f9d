/* More live values of each kind than there are registers, across calls, divisions and shifts, with phis that trade
 * places, and narrow values that are read as wide ones. */
#include <stdio.h>

#define EACH(do) do(0) do(1) do(2) do(3) do(4) do(5) do(6) do(7) do(8) do(9) do(10) do(11) do(12) do(13) do(14) do(15) do(16) do(17)
#define DECLARE(n) unsigned i##n = seed * (n + 3); unsigned long l##n = -1UL / (seed + n); double d##n = seed + n; long double x##n = n;
#define STEP(n) i##n = i##n / (last % 7 + 1) + (last << (i##n & 15)); l##n = l##n * 5 + i##n; l##n += last; \
    d##n = d##n / 2 + (i##n & 255); x##n = x##n / 3 + d##n; last = i##n;
#define PRINT(n) printf("%u %lu %a %La\n", i##n, l##n, d##n, x##n);
#define ROTATE(T, v) { T first = v##0; v##0 = v##1; v##1 = v##2; v##2 = first; }

__attribute__((noinline)) static unsigned scramble(unsigned x) { return x * 2654435761u >> 3; }

int main(int count, char **arguments)
{
    unsigned seed = count, last = 1;
    EACH(DECLARE)
    for (int round = 0; round < 50 * count; round++) {
        if (last & 4) {
            EACH(STEP)
        }
        if (round % 3)
            last = scramble(last + round);
        ROTATE(unsigned, i) ROTATE(unsigned long, l) ROTATE(double, d) ROTATE(long double, x)
    }
    EACH(PRINT)
}
