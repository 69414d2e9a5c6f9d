/* The attributes and pragmas that change what a program means. */
#define _GNU_SOURCE
#include "check.h"
#include <stddef.h>
#include <string.h>

struct __attribute__((packed)) Packed { char tag; int value; short tail[3]; long bits : 60; };
struct PartlyPacked { char tag; int value __attribute__((packed)); int aligned; };
#pragma pack(push, 2)
struct ByTwos { char tag; long value; int low : 20, high : 20; };
struct __attribute__((packed)) StillByTwos { int bits : 3; };
#pragma pack(pop)
struct Natural { char tag; long value; };
enum __attribute__((packed)) Small { SMALL = 200 };
typedef unsigned Byte __attribute__((mode(QI)));
typedef int Word __attribute__((__mode__(__word__)));
typedef float __attribute__((may_alias)) AnyFloat;

typedef union { int *whole; float *real; } Number __attribute__((transparent_union));
static int first_word(Number number) { return *number.whole; }

static char order[16];
static void note(const char *letter) { strncat(order, letter, 1); }
static int with_cleanups(int leave)
{
    __attribute__((cleanup(note))) char outer = 'a';
    for (int i = 0; i < 3; i++) {
        char inner __attribute__((cleanup(note))) = '0' + i;
        if (i == 0)
            continue;
        if (leave)
            return (int)strlen(order);
        goto out;
    }
out:
    note("-");
    return 0;
}

static int started;
__attribute__((constructor(102))) static void start_second(void) { started = started * 10 + 2; }
__attribute__((constructor(101))) static void start_first(void) { started = started * 10 + 1; }

static int original(void) { return 42; }
int other_name(void) __attribute__((alias("original")));
int shared_cell = 5;
extern int same_cell __attribute__((alias("shared_cell")));
extern int absent(void) __attribute__((weak));
static int optional(void) __attribute__((weakref("also_absent")));
int renamed(const char *) __asm__("atoi");

__attribute__((section("entries"), used)) static const int first_entry = 11;
extern const int __start_entries[], __stop_entries[];

extern inline __attribute__((gnu_inline)) int toascii(int c) { return c & 127; }
inline int made_external(int x) { return x + 1; }
extern int made_external(int);

__attribute__((noinline)) static int through_any_float(int *whole, AnyFloat *real)
{
    *whole = 1;
    *real = 0;
    return *whole;
}

static inline __attribute__((always_inline)) int sum_to(int n)
{
    static int uses;
    int total = 0;
again:
    total += n;
    if (--n > 0)
        goto again;
    return total + 1000 * ++uses;
}

static inline __attribute__((always_inline)) struct Natural swapped(struct Natural given)
{
    given.value = -given.value;
    return given;
}

static int only_cell;
static void give_back(int *cell) { *cell = 0; }
__attribute__((malloc(give_back), noinline)) int *borrow(void) { return &only_cell; }

struct Large { long cells[4]; };
__attribute__((const, noinline)) static long first_cell(int unused, ...)
{
    __builtin_va_list list;
    __builtin_va_start(list, unused);
    return __builtin_va_arg(list, struct Large).cells[0];
}

int main(void)
{
    int *borrowed = borrow(), *again = borrow();
    *borrowed = 1;
    *again = 2;
    CHECK(*borrowed == 2);
    CHECK(sizeof(struct Packed) == 19 && sizeof(struct PartlyPacked) == 12 && offsetof(struct PartlyPacked, value) == 1);
    CHECK(sizeof(struct ByTwos) == 16 && _Alignof(struct ByTwos) == 2 && sizeof(struct Natural) == 16);
    CHECK(sizeof(struct StillByTwos) == 2);
    CHECK(sizeof(enum Small) == 1 && sizeof(Byte) == 1 && (Byte)-1 > 0 && sizeof(Word) == 8);
    struct Packed packed[2] = {{1, 2, {3, 4, 5}, -6}, {.bits = 1L << 58}};
    packed[1] = packed[0];
    packed[1].bits--;
    CHECK(packed[1].tail[2] == 5 && packed[1].bits == -7 && packed[0].bits == -6);

    int seven = 7;
    float zero = 0;
    CHECK(first_word(&seven) == 7 && first_word(&zero) == 0);
    CHECK(with_cleanups(0) == 0 && strcmp(order, "01-a") == 0);
    order[0] = 0;
    CHECK(with_cleanups(1) == 1 && strcmp(order, "01a") == 0);

    CHECK(started == 12 && other_name() == 42 && same_cell == 5 && renamed("31") == 31);
    CHECK(!absent && !optional);
    CHECK(__stop_entries - __start_entries == 1 && __start_entries[0] == 11);
    int (*volatile call)(int) = toascii;
    CHECK(call(200) == 72 && (call = made_external)(1) == 2);
    CHECK(through_any_float(&seven, (AnyFloat *)&seven) == 0);
    CHECK(sum_to(3) == 1006 && sum_to(4) == 2010);
    struct Natural natural = {1, 2};
    CHECK(swapped(swapped(swapped(natural))).value == -2 && natural.value == 2);
    struct Large large = {{1}};
    long before = first_cell(0, large);
    large.cells[0] = 2;
    CHECK(before + first_cell(0, large) == 3);
    struct Parted { char first; int : 0 __attribute__((aligned(16))); char second; };
    CHECK(__builtin_offsetof(struct Parted, second) == 16);
    return finish();
}
