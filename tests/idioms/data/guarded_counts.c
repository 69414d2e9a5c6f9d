/* A select stays where its other arm would shift by a count of zeros, which for 0 is the whole width.
 * RUN: mcc -O2 -fverify %s -o %t/program && %t/program
 * CHECK: ^0 0 0 0 0$
 * CHECK: ^4 8 c0000000 f 14$
 */
#include <stdio.h>

#define APART __attribute__((noinline))

APART unsigned lowest_bit(unsigned x) { return x ? 1U << __builtin_ctz(x) : 0; }
APART unsigned highest_bit(unsigned x) { return x ? 0x80000000U >> __builtin_clz(x) : 0; }
APART unsigned scaled(unsigned x) { return x ? 12U << __builtin_clz(x) : 0; }
APART unsigned smeared(unsigned x) { return x ? ~0U >> __builtin_clz(x) : 0; }
APART unsigned long wide(unsigned long x) { return x ? 5UL << __builtin_ctzl(x) : 0; }

int main(void)
{
    for (volatile unsigned x = 0; x <= 12; x += 12)
        printf("%x %x %x %x %lx\n", lowest_bit(x), highest_bit(x), scaled(x), smeared(x), wide(x));
}
