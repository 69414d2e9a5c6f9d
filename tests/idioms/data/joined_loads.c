/* A test that neighbouring loads are all zeros, or all ones, takes one load, and still looks at just their bytes.
 * RUN: mcc -O2 -fverify %s -o %t/program && %t/program
 * CHECK: ^000 001 000 001 111 111$
 * RUN: mcc -O2 -S -emit-llvm %s -o -
 * CHECK: @are_clear
 * CHECK: load i32
 * CHECK: @are_set
 * CHECK: load i32
 */
#include <stdio.h>

#define APART __attribute__((noinline))

APART int are_clear(const unsigned char *p) { return (p[2] | p[0] | p[3] | p[1]) == 0; }
APART int are_set(const unsigned short *p) { return (p[0] & p[1]) == 0xffff; }
APART int with_a_gap(const unsigned char *p) { return (p[0] | p[2]) == 0; }

int main(void)
{
    for (int odd = 0; odd < 6; odd++) {
        unsigned char bytes[6] = {0};
        unsigned short halves[3] = {0xffff, 0xffff, 0xffff};
        bytes[odd] = 0x80;
        halves[odd / 2] ^= odd % 2 ? 0x100 : 1;
        printf(odd ? " %d%d%d" : "%d%d%d", are_clear(bytes), are_set(halves), with_a_gap(bytes));
    }
    printf("\n");
}
