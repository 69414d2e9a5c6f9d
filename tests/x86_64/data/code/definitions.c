// Each scalar instruction's definition against the processor: on constants the definition folds it, and on volatile
// copies of them the processor runs it.
// RUN: ! grep -qw avx2 /proc/cpuinfo || { mcc -O2 -fverify -march=x86-64-v3 %s -o %t/a && %t/a; }
#include <stdio.h>
#include <string.h>

static int failures;

static void compare(const char *name, const void *defined, const void *run, size_t size)
{
    if (memcmp(defined, run, size)) {
        printf("%s differs at %zu bytes\n", name, size);
        failures++;
    }
}

#define HIDE(T, x) ({ volatile T copy = (T)(x); copy; })
#define TRY(R, name, constants, hidden) \
    { R defined = __builtin_operation(R, "x86." name, constants), run = __builtin_operation(R, "x86." name, hidden); \
      compare(name, &defined, &run, sizeof run); }
#define LIST(...) __VA_ARGS__
#define ONE(T, name, a, b) TRY(T, name, (T)(a), HIDE(T, a))
#define TWO(T, name, a, b) TRY(T, name, LIST((T)(a), (T)(b)), LIST(HIDE(T, a), HIDE(T, b)))
#define TEST(T, name, a, b) TRY(_Bool, name, LIST((T)(a), (T)(b)), LIST(HIDE(T, a), HIDE(T, b)))
#define THREE(T, name, a, b) TRY(T, name, LIST((T)(a), (T)(a * 3), (T)(b)), LIST(HIDE(T, a), HIDE(T, a * 3), HIDE(T, b)))
#define CARRY(T, name, a, b) TRY(T, name, LIST((T)(a), (T)(b), (_Bool)(b & 1)), LIST(HIDE(T, a), HIDE(T, b), HIDE(_Bool, b & 1)))

#define INTEGERS(form, T, name) \
    form(T, name, 1UL, 0) form(T, name, -1UL, 1) form(T, name, 0x8000000080008080, 7) form(T, name, 0x123456789abcdef1, 9) \
    form(T, name, 0xfedcba9876543218, 31) form(T, name, 0x7fffffff7fff7f7f, 32) form(T, name, 0x9e3779b97f4a7c15, 77) \
    form(T, name, 0x9e3779b97f4a7c15, 259) form(T, name, 0xbf58476d1ce4e5b9, -1)
#define WIDE(form, name) INTEGERS(form, unsigned, name) INTEGERS(form, unsigned long, name)
#define ANY(form, name) INTEGERS(form, unsigned char, name) INTEGERS(form, unsigned short, name) WIDE(form, name)
#define NUMBERS(form, T, name) form(T, name, 1.5, -2.25) form(T, name, 0.0, 3e20) form(T, name, 0.1, 0.1) form(T, name, 7e-3, 1e-40)
#define FLOATS(form, name) NUMBERS(form, float, name) NUMBERS(form, double, name)
#define ORDER(name) FLOATS(TWO, name) TWO(float, name, 0.0, -0.0) TWO(double, name, __builtin_nan(""), 1) TWO(double, name, 1, __builtin_nan(""))

int main(void)
{
    ANY(TWO, "add") ANY(TWO, "sub") ANY(TWO, "and") ANY(TWO, "or") ANY(TWO, "xor") ANY(TWO, "imul") ANY(TWO, "andn")
    ANY(TWO, "shl") ANY(TWO, "shr") ANY(TWO, "sar") ANY(TWO, "rol") ANY(TWO, "ror") WIDE(THREE, "shld") WIDE(THREE, "shrd")
    ANY(ONE, "neg") ANY(ONE, "not") ANY(ONE, "blsi") ANY(ONE, "blsr") ANY(ONE, "blsmsk") WIDE(ONE, "bswap")
    WIDE(ONE, "bsf") WIDE(ONE, "bsr") WIDE(ONE, "popcnt") WIDE(ONE, "lzcnt") WIDE(ONE, "tzcnt") WIDE(TWO, "bzhi")
    WIDE(TWO, "bts") WIDE(TWO, "btr") WIDE(TWO, "btc") WIDE(TEST, "bt") ANY(TEST, "test") ANY(CARRY, "adc") ANY(CARRY, "sbb")
    FLOATS(TWO, "fadd") FLOATS(TWO, "fsub") FLOATS(TWO, "fmul") FLOATS(TWO, "fdiv") FLOATS(ONE, "fsqrt")
    FLOATS(TWO, "fand") FLOATS(TWO, "for") FLOATS(TWO, "fxor") FLOATS(TWO, "fandn")
    FLOATS(THREE, "fmadd") FLOATS(THREE, "fmsub") FLOATS(THREE, "fnmadd") FLOATS(THREE, "fnmsub")
    ORDER("fmin") ORDER("fmax") ORDER("fcmpeq") ORDER("fcmplt") ORDER("fcmple") ORDER("fcmpunord")
    return failures != 0;
}
