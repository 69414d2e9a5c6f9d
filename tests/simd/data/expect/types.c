// Every operation on GNU vectors of every lane type, from two lanes to more than any register holds, agrees with the same
// operation on each lane. A level that this processor lacks is only compiled.
// RUN: for level in '' -march=x86-64-v2 -mavx -march=x86-64-v3 -mavx512f -march=x86-64-v4; do for o in -O0 -O2; do mcc $o $level -fverify -w %s -o %t/run -lm && { %t/run || test $? = 132; } || exit 1; done; done
// CHECK: ^ok
// CHECK-NOT: wrong
#include <stdio.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

static int failures;
static u64 state = 1;
static volatile int three = 3;

static __attribute__((noinline)) u64 next(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 62 ? state ^ state >> 31 : state >> 61 ? -1 : 1ul << (state >> 40) % 64;
}

static __attribute__((noinline)) void compare(const void *got, const void *wanted, size_t size, const char *where, const char *what)
{
    if (memcmp(got, wanted, size))
        failures += printf("wrong: %s in %s\n", what, where);
}

#define SAME(Lane, vector, scalar) { \
    __auto_type got = vector; \
    volatile Lane wanted[N]; \
    for (volatile int i = 0; i < N; i++) wanted[i] = scalar; \
    compare(&got, (void *)wanted, sizeof got, __func__, #vector); }
#define CONVERTS(To) { typedef To W __attribute__((vector_size(N * sizeof(To)))); SAME(To, __builtin_convertvector(a, W), (To)a[i]) }
#define START(T, count, value) \
    enum { N = count, BITS = 8 * sizeof(T) }; \
    typedef T V __attribute__((vector_size(N * sizeof(T)))); \
    V a, b; \
    for (int i = 0; i < N; i++) a[i] = value, b[i] = value; \
    SAME(T, __builtin_elementwise_max(a, b), a[i] > b[i] ? a[i] : b[i]) \
    SAME(T, __builtin_elementwise_min(a, b), a[i] < b[i] ? a[i] : b[i]) \
    SAME(__typeof__((a < b)[0]), (a < b) | (a == 1), -(a[i] < b[i] || a[i] == 1)) \
    SAME(__typeof__((a < b)[0]), (a >= b) & (a != 0), -(a[i] >= b[i] && a[i] != 0))

#define INTEGERS(T, count) static void T##x##count(void) { \
    START(T, count, next()) \
    SAME(T, (a ^ b) >> (b & (BITS - 1)), (T)(a[i] ^ b[i]) >> (b[i] & (BITS - 1))) \
    SAME(T, (a & 1) << (b & (BITS / 2 - 1)), (T)(a[i] & 1) << (b[i] & (BITS / 2 - 1))) \
    SAME(T, a >> (T)three, a[i] >> three) \
    SAME(T, (a >> BITS / 2 + 1) * (b >> BITS / 2), (a[i] >> BITS / 2 + 1) * (b[i] >> BITS / 2)) \
    SAME(T, a / 7, a[i] / 7) \
    SAME(T, a % (b & 15 | 1), a[i] % (b[i] & 15 | 1)) \
    SAME(T, __builtin_elementwise_popcount(a), __builtin_popcountl(a[i] & -1ul >> (64 - BITS))) \
    SAME(T, __builtin_elementwise_add_sat(a, b), __builtin_elementwise_add_sat(a[i], b[i])) \
    SAME(T, __builtin_elementwise_sub_sat(a, b), __builtin_elementwise_sub_sat(a[i], b[i])) \
    SAME(T, __builtin_shuffle(a, b), a[b[i] & (N - 1)]) \
    CONVERTS(i8) CONVERTS(u16) CONVERTS(i32) CONVERTS(u64) CONVERTS(f32) CONVERTS(f64) }

#define FLOATS(T, count) static void T##x##count(void) { \
    START(T, count, (T)(next() % 1000 / 8.0 + 0.125)) \
    SAME(T, -a / b, -a[i] / b[i]) \
    SAME(T, a * b, a[i] * b[i]) \
    SAME(T, __builtin_elementwise_floor(a - b), __builtin_floor((T)(a[i] - b[i]))) \
    SAME(T, __builtin_elementwise_abs(a - b), __builtin_fabs((T)(a[i] - b[i]))) \
    CONVERTS(u8) CONVERTS(i16) CONVERTS(i32) CONVERTS(u32) CONVERTS(i64) CONVERTS(u64) CONVERTS(f16) CONVERTS(f32) CONVERTS(f64) }

#define ALL(INTEGERS, FLOATS) \
    INTEGERS(i8, 2) INTEGERS(u8, 4) INTEGERS(i8, 16) INTEGERS(u8, 64) INTEGERS(u16, 2) INTEGERS(i16, 4) INTEGERS(i16, 16) \
    INTEGERS(u16, 32) INTEGERS(i32, 2) INTEGERS(u32, 2) INTEGERS(u32, 4) INTEGERS(i32, 8) INTEGERS(u32, 32) INTEGERS(i64, 2) \
    INTEGERS(u64, 4) INTEGERS(i64, 8) FLOATS(f16, 2) FLOATS(f16, 16) FLOATS(f32, 2) FLOATS(f32, 4) FLOATS(f32, 16) FLOATS(f64, 2) \
    FLOATS(f64, 4) FLOATS(f64, 16)
ALL(INTEGERS, FLOATS)

int main(void)
{
#define CALL(T, count) T##x##count();
    for (int round = 0; round < 50 && !failures; round++) {
        ALL(CALL, CALL)
    }
    puts(failures ? "failed" : "ok");
    return failures != 0;
}
