// Computed gotos within and out of statement expressions, and the widest case ranges.
#include "check.h"

#define PICK(index, outside) \
    ({ \
        __label__ one, two, done; \
        void *targets[] = {&&one, &&two, outside}; \
        int result = 0; \
        goto *targets[index]; \
    one: \
        result += 1; \
    two: \
        result += 2; \
    done: \
        result; \
    })

static __attribute__((noinline)) int picked(int first, int second, int base)
{
    if (0 && PICK(first, 0))
        return -1;
    if (base == 0)
        goto *&&away;
    return base * 7 + PICK(first, &&away) * 10 + ({ 100 * PICK(second, &&away); });
away:
    return -base;
}

static __attribute__((noinline)) int is_in_range(unsigned __int128 value)
{
    switch (value) {
    case 2 ... ((unsigned __int128)1 << 127) + 5: return 1;
    case (unsigned __int128)-1 ... 1: return 2;
    default: return 0;
    }
}

int main(void)
{
    CHECK(picked(0, 1, 1) == 237 && picked(1, 0, 2) == 334);
    CHECK(picked(2, 0, 3) == -3 && picked(0, 2, 4) == -4 && picked(0, 0, 0) == 0);
    unsigned __int128 half = (unsigned __int128)1 << 127;
    CHECK(is_in_range(2) == 1 && is_in_range(half - 1) == 1 && is_in_range(half + 5) == 1);
    CHECK(!is_in_range(1) && !is_in_range(half + 6) && !is_in_range(-1));
    return finish();
}
