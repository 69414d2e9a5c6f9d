/* Statement expressions, labels as values, the omitted operand, casts to unions and the other GNU forms. */
#include "check.h"

static int calls;
static int counted(int value) { return calls++, value; }

struct Pair { int left, right; };
union Either { int whole; double real; };

#define MAXIMUM(a, b) ({ __auto_type first = (a); typeof(b) second = (b); first > second ? first : second; })
#define FIND(array, wanted) ({ __label__ done; int at = 0; for (; at < 3; at++) if ((array)[at] == (wanted)) goto done; at = -1; done: at; })

static int interpret(const unsigned char *code)
{
    static const void *const steps[] = {&&add, &&twice, &&stop};
    static const int distances[] = {0, &&twice - &&add};
    int total = 0;
    goto *steps[*code++];
add:
    total += *code++;
    goto *steps[*code++];
twice:
    total *= 2;
    if (total < 20)
        goto *(&&add + distances[1]);
    goto *steps[*code++];
stop:
    return total;
}

static int leaves_early(int x)
{
    int sum = 0;
    for (int i = 0; i < 10; i++)
        sum += 1 + ({ if (i == 1) continue; if (i == 4) break; if (x) return -1; i; });
    return sum;
}

static int band(long long x)
{
    switch (x) {
    case -5 ... -1: return 1;
    case 0: return 2;
    case 1000 ... 1LL << 40: return 3;
    default: return 4;
    }
}

static int wide_case(unsigned __int128 x)
{
    switch (x) {
    case (unsigned __int128)1 << 100: return 1;
    case 0: return 2;
    }
    return 3;
}

/* A jump past a declaration keeps the value from its last run. */
static int past_declaration(int first)
{
    int total = 0;
    switch (first) {
    case 1:;
        int chosen = counted(5);
    case 2: total += first == 1 ? chosen : 0;
    }
    if (first == 2)
        goto later;
again:;
    int kept = counted(first) + 10;
    if (first++ < 5)
        goto later;
    return total;
later:
    total += first == 2 && total == 0 ? 0 : kept;
    goto again;
}

extern void never_defined(void);

int main(void)
{
    CHECK(MAXIMUM(counted(3), counted(2)) == 3 && calls == 2);
    int values[] = {4, 5, 6};
    CHECK(FIND(values, 6) == 2 && FIND(values, 7) == -1);
    CHECK(({ struct Pair pair = {1, 2}; pair; }).right == 2);
    CHECK(interpret((unsigned char[]){0, 3, 1, 0, 1, 2}) == 25);
    CHECK(leaves_early(0) == 8 && leaves_early(1) == -1);
    CHECK(past_declaration(1) == 55 && past_declaration(2) == 39);
    CHECK(band(-5) == 1 && band(-6) == 4 && band(0) == 2 && band(999) == 4 && band(1LL << 40) == 3);
    CHECK(wide_case((unsigned __int128)counted(1) << 100) == 1 && wide_case(counted(1)) == 3);

    calls = 0;
    CHECK((counted(7) ?: 9) == 7 && (counted(0) ?: 9) == 9 && calls == 2);
    CHECK(((union Either)2.5).real == 2.5 && ((union Either)counted(4)).whole == 4);
    CHECK(sizeof(void) == 1 && (char *)((void *)values + 4) == (char *)(values + 1));
    CHECK(__builtin_choose_expr(sizeof(long) == 8, 1, (void)0) && __builtin_types_compatible_p(const int, int));
    CHECK(__builtin_offsetof(struct { char c; struct Pair p[3]; }, p[counted(2)].right) == 24);

    calls = 0;
    int repeated[6] = {[1 ... 4] = counted(8)};
    CHECK(repeated[0] == 0 && repeated[1] == 8 && repeated[4] == 8 && repeated[5] == 0);

    /* The call comes before the read of the target. */
    calls = 10;
    calls |= counted(4);
    CHECK(calls == 15);

    if (0)
        never_defined();
    switch (sizeof(int)) {
    case 2: never_defined();
    }

    struct { unsigned bits : 3; } narrow = {0};
    CHECK((narrow.bits ?: -1) < 0);
    register int in_register[2] = {1, 2};
    CHECK(in_register[counted(1)] == 2);
    return finish();
}
