/* Neighbouring loads become one only where memory cannot change between them, and only if they cover it exactly.
 * RUN: mcc -O2 -fverify %s -o %t/program && %t/program
 * CHECK: ^11223344 44332211 11229944 112244 3344 1 0$
 * RUN: mcc -O2 -S -emit-llvm %s -o -
 * CHECK: @watched
 * CHECK: load volatile i8
 * CHECK: load volatile i8
 */
#include <stdio.h>

#define APART __attribute__((noinline))

APART unsigned high_first(const unsigned char *p) { return (unsigned)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
APART unsigned low_first(const unsigned char *p) { return (unsigned)p[3] << 24 | p[2] << 16 | p[1] << 8 | p[0]; }
APART unsigned with_a_gap(const unsigned char *p) { return p[0] << 16 | p[1] << 8 | p[3]; }
APART unsigned watched(const volatile unsigned char *p) { return p[2] << 8 | p[3]; }

APART unsigned around_a_store(const unsigned char *p, unsigned char *first, unsigned char *second)
{
    unsigned start = (unsigned)p[0] << 24 | p[1] << 16;
    *first = *second = 0x99;
    return start | p[2] << 8 | p[3];
}

APART int tested_around_a_store(const unsigned char *p, unsigned char *q, unsigned char value)
{
    int first = p[0] == 0x11;
    *q = value;
    return first & (p[1] == 0x22);
}

int main(void)
{
    unsigned char bytes[] = {0x11, 0x22, 0x33, 0x44}, copy[] = {0x11, 0x22, 0x33, 0x44}, pair[] = {0x11, 0x22};
    printf("%x %x %x", high_first(bytes), low_first(bytes), around_a_store(copy, copy, copy + 2));
    printf(" %x %x %d", with_a_gap(bytes), watched(bytes), tested_around_a_store(pair, pair, 0));
    printf(" %d\n", tested_around_a_store(bytes, bytes + 1, 0));
}
