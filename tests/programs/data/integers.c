// Every integer width through every operation, which takes each road through the legaliser.
// RUN: mcc -O2 -S %s -o - | sed -n '/^wide_product:/,/\.size/p'
// CHECK: mulq
// CHECK-NOT: mul
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^wide_product:/,/\.size/p'
// CHECK-NOT: swappc
#include <stdio.h>

typedef unsigned long long u64;
typedef unsigned __int128 u128;

u128 wide_product(u64 a, u64 b) { return (u128)a * b; }

static u64 checksum;
static void absorb(u128 value) { checksum = (checksum ^ (u64)value ^ (u64)(value >> 64) * 31) * 0x100000001b3 + (checksum >> 29); }

#define EXERCISE(name, T, U) \
    __attribute__((noinline)) static void name(T a, T b) \
    { \
        T result; \
        unsigned count = (unsigned)b % (8 * sizeof a); \
        absorb((T)((u128)a + b)), absorb((T)((u128)a - b)), absorb((T)((u128)a * b)), absorb((a & b) | (~a ^ 5)); \
        absorb((T)((U)a << count)), absorb(a >> count), absorb(a >> (8 * sizeof a - 3)), absorb((T)((U)a << 5)); \
        absorb((U)((U)a << count | (U)a >> (-count % (8 * sizeof a)))); \
        absorb(a < b), absorb(a <= b), absorb(a == b), absorb(a > 0), absorb(a < b ? a : b); \
        absorb(a / 7), absorb(a % 10), absorb(a / 16); \
        if (b != 0 && b != (T)-1) \
            absorb(a / b), absorb(a % b); \
        absorb(__builtin_add_overflow(a, b, &result)), absorb(result); \
        absorb(__builtin_sub_overflow(a, b, &result)), absorb(result); \
        absorb(__builtin_mul_overflow(a, b, &result)), absorb(result); \
        absorb(__builtin_popcountll(a)), absorb(__builtin_bswap64(a)), absorb(__builtin_bswap16(a)); \
        absorb(__builtin_clzll(a | 1)), absorb(__builtin_ctz(a | 1u << 31)), absorb(__builtin_ffsll(a)); \
    }

EXERCISE(signed_8, signed char, unsigned char)
EXERCISE(unsigned_8, unsigned char, unsigned char)
EXERCISE(signed_16, short, unsigned short)
EXERCISE(unsigned_16, unsigned short, unsigned short)
EXERCISE(signed_32, int, unsigned)
EXERCISE(unsigned_32, unsigned, unsigned)
EXERCISE(signed_64, long long, u64)
EXERCISE(unsigned_64, u64, u64)
EXERCISE(signed_128, __int128, u128)
EXERCISE(unsigned_128, u128, u128)

int main(void)
{
    u128 samples[] = {0, 1, -1, 127, 128, 32768, 0x7fffffff, 0x80000000, 1ull << 63, -1ull, (u128)1 << 127, -1000,
                      wide_product(0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9), wide_product(0x94d049bb133111eb, 77)};
#define RUN(name) \
    for (int i = 0; i < 14; i++) \
        for (int j = 0; j < 14; j++) \
            name(samples[i], samples[j]); \
    printf(#name " %llx\n", checksum), checksum = 0
    RUN(signed_8); RUN(unsigned_8); RUN(signed_16); RUN(unsigned_16); RUN(signed_32); RUN(unsigned_32);
    RUN(signed_64); RUN(unsigned_64); RUN(signed_128); RUN(unsigned_128);
}
