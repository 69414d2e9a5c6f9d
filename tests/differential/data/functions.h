/* What the programs of generate.c share. */
int printf(const char *, ...);
typedef signed char i8; typedef short i16; typedef int i32; typedef long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef __int128 i128; typedef unsigned __int128 u128;
typedef struct { union { u64 word; i16 halves[4]; u8 bytes[8]; }; int low : 11; unsigned high : 19; } Record;
#define V(lane, size) lane __attribute__((vector_size(size)))
#define LOAD(lane, size, at) ({ V(lane, size) v; __builtin_memcpy(&v, array_u8 + at % 64, size); v; })
#define CHOOSE(a, b, test) ({ __auto_type x = a; __auto_type y = b; __typeof__(x) m = (__typeof__(x))(test); x & m | y & ~m; })
#define LEAST(a, b) CHOOSE(a, b, x < y)
#define GREATEST(a, b) CHOOSE(a, b, x > y)
#define SHIFT(a, b) ((a) >> ((b) & 7))
static u32 mix(u32 a, u32 b) { if (a > b) return a - b; return b & 4 ? a ^ 9 : 3; }
static Record swapped(Record record) { record.low = record.halves[2]; record.word >>= 3; return record; }
static float leastf(float a, float b) { return a < b ? a : b; }
static float greatestf(float a, float b) { return a > b ? a : b; }
static double least(double a, double b) { return a < b ? a : b; }
static double greatest(double a, double b) { return a < b ? b : a; }
static i64 whole(double x) { return x > -1e18 && x < 1e18 ? x : 5; }
static u64 pattern(double x) { return x != x ? 1 : (union { double x; u64 bits; }){x}.bits; }
__attribute__((noinline)) u64 opaque(u64 x) { return x * 0x9e3779b97f4a7c15 ^ x >> 29; }
__attribute__((noinline)) double real(u64 x)
{ return x % 16 == 15 ? __builtin_nan("") : x % 16 == 14 ? -0.0 : x % 16 == 13 ? -__builtin_inf() : (i64)x / 3.0; }
__attribute__((noinline)) u64 digest(const void *bytes, u64 size)
{ u64 sum = 0, word; for (u64 i = 0; i < size; i += 8) __builtin_memcpy(&word, (const u8 *)bytes + i, 8), sum = (sum ^ sum >> 31) * 77 + word; return sum; }

enum { LENGTH = 160 };
i8 array_i8[LENGTH]; i16 array_i16[LENGTH]; i32 array_i32[LENGTH]; i64 array_i64[LENGTH];
u8 array_u8[LENGTH]; u16 array_u16[LENGTH]; u32 array_u32[LENGTH]; u64 array_u64[LENGTH];
float array_float[LENGTH]; double array_double[LENGTH];

static int lesser(int a, int b) { return a < b ? a : b; }
static int greater(int a, int b) { return a > b ? a : b; }
#define RESTRICT0
#define RESTRICT1 restrict
#define DIGEST(type) digest(array_##type, sizeof array_##type)
#define DIGEST_REALS(type) ({ u64 sum = 0; for (int at = 0; at < LENGTH; at++) sum = sum * 77 + (sum >> 40) + pattern(array_##type[at]); sum; })

static u64 input(u64 x)
{
    u64 bit = 1ul << x % 64, top = 128ul << ((8 << x % 4) - 8);
    u64 choices[] = {x, x, x >> x % 64, x % 5, -(x % 5), x % 300, bit, bit - 1, -bit, top, top - 1};
    return choices[(x >> 32) % 11];
}
static void test(int number, u64 (*function)(u64, u64, u64), int rounds)
{
    u64 state = number + 1, sum = 0;
    for (int i = 0; i < sizeof array_u8 && rounds < 30; i++) {
        state = opaque(state);
        array_i8[i] = array_u8[i] = array_i16[i] = array_u16[i] = array_i32[i] = array_u32[i] = array_i64[i] = array_u64[i] = state;
        array_float[i] = array_double[i] = (i16)state * 0.125;
    }
    for (int round = 0; round < rounds; round++) {
        u64 a = input(state = opaque(state)), b = input(state = opaque(state)), c = input(state = opaque(state));
        sum = opaque(sum) + function(a, round % 8 ? b : a, c);
    }
    printf("%d %lx\n", number, sum);
}
