// An output is tied to its input however many operands stand before them. Each address here takes three.
// RUN: mcc -O2 -fverify -S %s -o -
// CHECK: inc %r
#define FOUR(n) "=m"(cells[index + n]), "=m"(cells[index + n + 1]), "=m"(cells[index + n + 2]), "=m"(cells[index + n + 3])

long next_product(long *cells, long index, long x)
{
    long next = x;
    __asm__("inc %24" : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), "+r"(next));
    return next * x;
}
