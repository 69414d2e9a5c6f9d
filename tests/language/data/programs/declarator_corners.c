// What a declaration evaluates, where its names are visible, and what its attributes belong to.
#include "check.h"

enum { WIDE = 1LL << 32, NEGATED = -WIDE, IS_SIGNED = WIDE - 2 * WIDE < 0 };
enum { HIGH_BIT = 0x80000000L, BELOW_ZERO = -HIGH_BIT, AFTER_HIGH_BIT = HIGH_BIT + 1, NEXT };

enum { SHADOWED = 7 };
struct Shadowed {
    char byte;
};

static int from_parameters(enum { FIRST, SHADOWED } choice, struct Shadowed { int word; } *unused)
{
    return choice + SHADOWED * 10 + sizeof(struct Shadowed);
}

static void __attribute__((noreturn)) trap(void) { __builtin_trap(); }

static __attribute__((noinline)) void(__attribute__((noreturn)) * find_trap(void))(void) { return trap; }

static __attribute__((noinline)) int overwrite(float *number, int(__attribute__((may_alias)) * bits))
{
    *number = 1;
    *bits = 0;
    return *number;
}

struct AlignedTarget {
    char byte;
    int *__attribute__((aligned(16))) * pointer;
};

struct NarrowField {
    char byte;
    int field : 2 __attribute__((mode(QI)));
};

#pragma pack(push, outer, 2)
struct ByTwos {
    char byte;
    long word;
};
#pragma pack(push, 1)
#pragma pack(pop, outer)
struct [[other::packed]] [[packed]] Natural {
    char byte;
    long word;
};

static void check_evaluation(void)
{
    int count = 1, other = 2;
    CHECK(!__builtin_types_compatible_p(int[count++], int));
    _Alignas(int[count++]) int seen = count;
    CHECK(seen == 1);
    _Static_assert(__builtin_types_compatible_p(typeof((int[]){count, other}), int[2]), "");
    _Static_assert(_Generic((int){count}, int: 1), "");
}

static void check_ranges(void)
{
    static const union {
        long word;
        char byte;
    } first[3] = {[0 ... 2].word = -1, [1].byte = 1}, second[3] = {[1].word = -1, [0 ... 2].byte = 1};
    CHECK(first[1].word == 1 && first[2].word == -1 && second[1].word == 1);
    int grid[2][3] = {[0 ... 1][0 ... 1] = 5, 6};
    CHECK(grid[0][1] == 5 && grid[0][2] == 0 && grid[1][2] == 6);
}

int main(void)
{
    CHECK(NEGATED < 0 && IS_SIGNED && BELOW_ZERO == -0x80000000L && NEXT == 0x80000002);
    CHECK(from_parameters(0, 0) == 14);
    if (failures < 0)
        (void)sizeof(enum {SHADOWED});
    else
        CHECK(SHADOWED == 7);

    float number;
    CHECK(find_trap() == trap && overwrite(&number, (void *)&number) == 0);
    CHECK(sizeof(struct AlignedTarget) == 16 && sizeof(struct NarrowField) == 2);
    CHECK(sizeof(struct ByTwos) == 10 && sizeof(struct Natural) == 16);

    static const struct Flexible {
        int head, tail[];
    } original = {.tail = {1}, .head = 2};
    static struct Flexible copy = original;
    CHECK(copy.head == 2);

    check_evaluation();
    check_ranges();
    return finish();
}
