/* Loops and tables that count bits give what they give unoptimised, and so do those that only look like them.
 * RUN: mcc -O0 %s -o %t/plain && mcc -O2 -fverify %s -o %t/folded && %t/plain > %t/wanted && %t/folded | cmp - %t/wanted
 * RUN: mcc -O2 -S -emit-llvm %s -o -
 * CHECK: @unguarded
 * CHECK-NOT: phi
 * CHECK: @last_bits
 * CHECK: phi
 * CHECK: @places
 * CHECK-NOT: load
 * CHECK: @flawed_places
 * CHECK: load
 */
#include <stdio.h>

#define APART __attribute__((noinline))
typedef unsigned long long u64;

APART int unguarded(u64 x) { int n = 5; do n += 3; while (x &= x - 1); return n; }
APART int groups(u64 x) { int n = 0; do n++; while (x >>= 7); return n + (int)x; }
APART int room(unsigned x) { int n = 32; while (x) { x <<= 1; n--; } return n; }
APART int narrow(unsigned char x) { int n = 0; while (x) { x &= x - 1; n++; } return n; }
APART u64 last_bits(u64 x) { u64 last; do last = x; while (x &= x - 1); return last; }

#define PLACES(first, last) {first, 0, 1, 12, 2, 6, 0, 13, 3, 0, 7, 0, 0, 0, 0, 14, 10, 4, 0, 0, 8, 0, 0, 25, 0, 0, 0, 0, 0, 21, \
    27, 15, 31, 11, 5, 0, 0, 0, 0, 0, 9, 0, 0, 24, 0, 0, 20, 26, 30, 0, 0, 0, 0, 23, 0, 19, 29, 0, 22, 18, 28, 17, last, 0}
APART int places(unsigned x) { static const short table[64] = PLACES(-1, 16); return table[(x & -x) * 0x0450fbaf >> 26]; }
APART int flawed_places(unsigned x) { static const short table[64] = PLACES(32, 15); return table[(x & -x) * 0x0450fbaf >> 26]; }

int main(void)
{
    for (int place = 0; place < 64; place++) {
        for (u64 pattern = 0; pattern < 12; pattern++) {
            u64 x = (pattern < 8 ? pattern : ~(pattern - 8)) << place;
            printf("%d %d %d %d %llx %d %d\n", unguarded(x), groups(x), room(x), narrow(x), last_bits(x), places(x), flawed_places(x));
        }
    }
}
