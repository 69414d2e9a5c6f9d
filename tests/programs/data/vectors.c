// Vectors from one lane to several registers wide, which the legaliser halves or takes lane by lane.
// RUN: mcc -O2 -S %s -o - | sed -n '/^add_wide:/,/\.size/p'
// CHECK: paddd
// CHECK: paddd
// CHECK-NOT: paddd
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^add_wide:/,/\.size/p'
// CHECK: v_add_u32
#include <stdio.h>
#include <string.h>

#define VECTOR(lane, count) lane __attribute__((vector_size(sizeof(lane) * (count))))

void add_wide(VECTOR(int, 8) *sum, const VECTOR(int, 8) *term) { *sum += *term; }

static unsigned char source[256];
static unsigned checksum;

__attribute__((noinline)) static void absorb(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        checksum = checksum * 31 + ((const unsigned char *)bytes)[i];
}

#define ABSORB(value) do { __typeof__(value) kept = (value); absorb(&kept, sizeof kept); } while (0)

#define EXERCISE(T, U, count) \
    __attribute__((noinline)) static VECTOR(T, count) mix_##T##count(int lane, VECTOR(T, count) a, VECTOR(T, count) b) \
    { \
        typedef VECTOR(U, count) Unsigned; \
        Unsigned x = (Unsigned)a, y = (Unsigned)b, shift = y & (U)(8 * sizeof(T) - 1); \
        ABSORB(x + y); ABSORB(x - y); ABSORB(x * y); ABSORB(x / (y | 1)); ABSORB(a / 7); ABSORB(x % 10); ABSORB(~x & y); \
        ABSORB(x << shift); ABSORB(x >> shift); ABSORB(a >> (VECTOR(T, count))shift); ABSORB(a >> 3); ABSORB(x << 1); \
        ABSORB(a < b); ABSORB(x >= y); ABSORB((a & 3) == (b & 3)); ABSORB(a[lane % count]); \
        ABSORB(__builtin_convertvector(a, VECTOR(signed char, count))); \
        ABSORB(__builtin_convertvector(x, VECTOR(long, count))); \
        ABSORB(__builtin_convertvector(a, VECTOR(float, count)) * 0.3f); \
        ABSORB(__builtin_convertvector(__builtin_convertvector(a % 100, VECTOR(double, count)) / 3, VECTOR(T, count))); \
        ABSORB((VECTOR(unsigned char, sizeof a))a + 1); \
        ABSORB(__builtin_shufflevector(a, b, 2 * count - 1, 0, count / 2, count)); \
        for (int i = 0; i < lane; i++) \
            x = x * 3 + (U)i; \
        x[lane % count] = 9; \
        x[count - 1] ^= y[0]; \
        return (VECTOR(T, count))x; \
    } \
    static void run_##T##count(void) \
    { \
        for (int lane = 0; lane < 6; lane++) { \
            VECTOR(T, count) a, b; \
            memcpy(&a, source + lane, sizeof a); \
            memcpy(&b, source + 17 * lane + 5, sizeof b); \
            ABSORB(mix_##T##count(lane, a, b)); \
        } \
        printf(#T " x " #count " %x\n", checksum), checksum = 0; \
    }

typedef signed char byte;
#define SHAPES(X) \
    X(byte, unsigned char, 2) X(byte, unsigned char, 8) X(byte, unsigned char, 32) X(short, unsigned short, 2) \
    X(short, unsigned short, 8) X(int, unsigned, 1) X(int, unsigned, 4) X(int, unsigned, 16) X(long, unsigned long, 2) \
    X(long, unsigned long, 8)
SHAPES(EXERCISE)

int main(void)
{
    for (unsigned i = 0, state = 1; i < sizeof source; i++)
        source[i] = (state = state * 1664525 + 1013904223) >> 24;
#define RUN(T, U, count) run_##T##count();
    SHAPES(RUN)
}
