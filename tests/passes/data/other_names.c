// An object may have a second name, which says nothing of where it lies.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a
// CHECK: ^6 1 1$
#include <stdint.h>
#include <stdio.h>

__attribute__((section("entries"))) int entry = 1;
extern int __start_entries[];

// Of two in a row, at most one lies at a multiple of 16.
struct {
    int words[5];
} first = {{1}}, second = {{2}};
extern int first_words[5] __attribute__((alias("first"))), second_words[5] __attribute__((alias("second")));

int main(void)
{
    entry = 5;
    __start_entries[0] = 6;
    int seen = entry;
    volatile uintptr_t one = (uintptr_t)&first, other = (uintptr_t)&second;
    printf("%d %d %d\n", seen, (uintptr_t)first_words % 16 == one % 16, (uintptr_t)second_words % 16 == other % 16);
}
