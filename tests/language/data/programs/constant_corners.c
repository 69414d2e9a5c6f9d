/* Constants must come out as the same arithmetic does at run time, and only some are integer constant expressions. */
#include "check.h"

#define IS_CONSTANT(x) HAS_TYPE(1 ? (void *)((long)(x) * 0) : (int *)8, int *)

struct Pair { int left, right; };
enum { ONE = 1 };

static void check_integer_constants(int x)
{
    CHECK(IS_CONSTANT(ONE + sizeof x) && IS_CONSTANT((int)1.5) && IS_CONSTANT(1 ? 1 : 1 / 0) && IS_CONSTANT(0 && 1));
    CHECK(IS_CONSTANT(__builtin_offsetof(struct Pair, right)) && IS_CONSTANT(__builtin_popcount(3)));
    CHECK(IS_CONSTANT(__builtin_constant_p(1) ? 2 : x) && IS_CONSTANT(__builtin_choose_expr(1, 2, x)));
    CHECK(!IS_CONSTANT(x) && !IS_CONSTANT(0 && x) && !IS_CONSTANT(-(1 || x)) && !IS_CONSTANT(1 ? 2 : x));
    CHECK(!IS_CONSTANT(1.5 + 1) && !IS_CONSTANT(-1.5) && !IS_CONSTANT(!1.5) && !IS_CONSTANT(({ 1; })));
    CHECK(!IS_CONSTANT(&((struct Pair *)0)->right) && !IS_CONSTANT(&failures - &failures));
    CHECK(HAS_TYPE(x ? (void *)(char *)0 : &x, void *) && HAS_TYPE(x ? (void *)(1 - 1) : &x, int *));
}

static void check_halves(void)
{
    volatile _Float16 one = 1;
    CHECK(2048.0f16 + 1.0f16 + 1.0f16 == 2050 && 2048.0f16 + 1.0f16 + one == 2050 && -(2048.0f16 + 1) - 1 == -2050);
    CHECK(60000.0f16 * 2 / 4 == 30000 && (_Float16)(2048.0f16 + 1) + 1 == 2048);
    static const _Float16 rounded = 2048.0f16 + 1, sum = rounded + 1;
    CHECK(sum == 2048);
}

static void check_complex_infinities(void)
{
    static _Complex double product = __builtin_complex(__builtin_inf(), __builtin_inf()) * (1 + 0.0i),
                           quotient = (1 + 1.0i) / 0.0i, small = (1 + 1.0i) / __builtin_complex(__builtin_inf(), 0.0);
    CHECK(__builtin_isinf(__real__ product) && __builtin_isinf(__real__ quotient) && small == 0);
}

static void check_layouts(void)
{
    /* Only a specifier that is spelt out makes an anonymous member. */
    typedef struct { int hidden; } Named;
    struct { Named const; __typeof__(Named); int only; } record;
    int __attribute__((aligned(16))) typedef Aligned;
    Aligned model = 0;
    __auto_type copy = model;
    CHECK(sizeof record == sizeof(int) && __alignof__(copy) == 16);

    char *volatile literals[] = {(_Alignas(256) char[]){1}, (_Alignas(256) char[]){2}};
    CHECK(((long)literals[0] | (long)literals[1]) % 256 == 0);

    /* Each `if` of a chain is a block of its own. */
    if (sizeof(struct Tag { char c; }) != 1)
        failures++;
    else if (sizeof(struct Tag { short s; }) != 2)
        failures++;
    else
        CHECK(sizeof(struct Tag) == 2);
}

static void check_ranges(void)
{
    /* Braces around one element do not make a later range replace whole elements. */
    static struct Pair pairs[3] = {[2] = {1, 2}, [0 ... 2].right = 7};
    CHECK(pairs[2].left == 1 && pairs[2].right == 7 && pairs[0].right == 7);

    /* A union around a range changes its member once, and one within a range only where it held another. */
    typedef union { int whole; char bytes[4]; } Word;
    struct { Word word; char after[4]; } around = {.after = "abc", .word.whole = -1, .word.bytes[1 ... 3] = 5};
    CHECK(around.word.bytes[0] == 0 && around.word.bytes[1] == 5 && around.word.bytes[3] == 5 && around.after[0] == 'a');
    static Word within[2][2] = {[0][0].whole = -1, [1][1].bytes[0] = 1, [0][1].whole = -1, [0 ... 1][0 ... 1].bytes[1] = 2};
    CHECK(within[0][0].whole == 0x200 && within[0][1].whole == 0x200 && within[1][1].whole == 0x201);
}

int main(void)
{
    check_integer_constants(1);
    check_halves();
    check_complex_infinities();
    check_layouts();
    check_ranges();
    return finish();
}
