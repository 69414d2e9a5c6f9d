/* usage: generate-functions SEED [NUMBER]
 * Prints a program of 100 random functions, or of just one of them. It prints a checksum for each. */
#include "differential/generator.h"

enum { FUNCTION_COUNT = 100 };

static const char prelude[] =
    "int printf(const char *, ...);\n"
    "typedef signed char i8; typedef short i16; typedef int i32; typedef long i64;\n"
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;\n"
    "typedef struct { union { u64 word; i16 halves[4]; u8 bytes[8]; }; int low : 11; unsigned high : 19; } Record;\n"
    "#define V(lane, size) lane __attribute__((vector_size(size)))\n"
    "#define LOAD(lane, size, at) ({ V(lane, size) v; __builtin_memcpy(&v, array_u8 + at % 64, size); v; })\n"
    "#define CHOOSE(a, b, test) ({ __auto_type x = a; __auto_type y = b; __typeof__(x) m = (__typeof__(x))(test); x & "
    "m | y & ~m; })\n"
    "#define LEAST(a, b) CHOOSE(a, b, x < y)\n"
    "#define GREATEST(a, b) CHOOSE(a, b, x > y)\n"
    "#define SHIFT(a, b) ((a) >> ((b) & 7))\n"
    "static u32 mix(u32 a, u32 b) { if (a > b) return a - b; return b & 4 ? a ^ 9 : 3; }\n"
    "static Record swapped(Record record) { record.low = record.halves[2]; record.word >>= 3; return record; }\n"
    "static float leastf(float a, float b) { return a < b ? a : b; }\n"
    "static float greatestf(float a, float b) { return a > b ? a : b; }\n"
    "static double least(double a, double b) { return a < b ? a : b; }\n"
    "static double greatest(double a, double b) { return a < b ? b : a; }\n"
    "static i64 whole(double x) { return x > -1e18 && x < 1e18 ? x : 5; }\n"
    "static u64 pattern(double x) { return x != x ? 1 : (union { double x; u64 bits; }){x}.bits; }\n"
    "__attribute__((noinline)) u64 opaque(u64 x) { return x * 0x9e3779b97f4a7c15 ^ x >> 29; }\n"
    "__attribute__((noinline)) double real(u64 x)\n"
    "{ return x % 16 == 15 ? __builtin_nan(\"\") : x % 16 == 14 ? -0.0 : x % 16 == 13 ? -__builtin_inf() : (i64)x / "
    "3.0; }\n"
    "__attribute__((noinline)) u64 digest(const void *bytes, u64 size)\n"
    "{ u64 sum = 0, word; for (u64 i = 0; i < size; i += 8) __builtin_memcpy(&word, (const u8 *)bytes + i, 8), sum = "
    "(sum ^ sum >> 31) * 77 + word; return sum; }\n";

static const char tester[] =
    "static u64 input(u64 x)\n"
    "{\n"
    "    u64 bit = 1ul << x % 64, top = 128ul << ((8 << x % 4) - 8);\n"
    "    u64 choices[] = {x, x, x >> x % 64, x % 5, -(x % 5), x % 300, bit, bit - 1, -bit, top, top - 1};\n"
    "    return choices[(x >> 32) % 11];\n"
    "}\n"
    "static void test(int number, u64 (*function)(u64, u64, u64), int rounds)\n"
    "{\n"
    "    u64 state = number + 1, sum = 0;\n"
    "    for (int i = 0; i < sizeof array_u8 && rounds < 30; i++) {\n"
    "        state = opaque(state);\n"
    "        array_i8[i] = array_u8[i] = array_i16[i] = array_u16[i] = array_i32[i] = array_u32[i] = array_i64[i] = "
    "array_u64[i] = state;\n"
    "    }\n"
    "    for (int round = 0; round < rounds; round++) {\n"
    "        u64 a = input(state = opaque(state)), b = input(state = opaque(state)), c = input(state = "
    "opaque(state));\n"
    "        sum = opaque(sum) + function(a, round % 8 ? b : a, c);\n"
    "    }\n"
    "    printf(\"%d %lx\\n\", number, sum);\n"
    "}\n";

int main(int count, char **arguments)
{
    CHECK(count == 2 || count == 3, "usage: generate-functions SEED [NUMBER]");
    uint64_t seed = strtoull(arguments[1], NULL, 10);
    unsigned first = count == 3 ? (unsigned)strtoul(arguments[2], NULL, 10) : 0,
             end = count == 3 ? first + 1 : FUNCTION_COUNT;
    fputs(prelude, stdout);
    for (Integer type = 0; type < INTEGER_COUNT; type++)
        printf("%s array_%s[%d];\n", name_of(type), name_of(type), ARRAY_LENGTH);
    for (unsigned number = first; number < end; number++) {
        uint64_t mixed = seed * FUNCTION_COUNT + number;
        print_function(&(Generator){.random = next_random(&mixed)}, number);
    }
    printf("\n%sint main(void)\n{\n", tester);
    /* The first five kinds of every ten read no array, and are cheap enough for many rounds. */
    for (unsigned number = first; number < end; number++)
        printf("    test(%u, f%u, %d);\n", number, number, number % 10 < 5 ? 100 : 8);
    printf("}\n");
    return 0;
}
