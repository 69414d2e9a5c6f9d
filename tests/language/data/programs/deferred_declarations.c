/* What `#pragma mcc` puts off means what it would have meant where it stands. */
#include "check.h"

typedef long Number;
#define SCALE 2
#define SCALED(name) scaled_##name
#define FAMILY(name, ...) \
    static Number SCALED(name)(Number value) { return SCALE * (__VA_ARGS__); } \
    static Number name(Number value) { return __VA_ARGS__; }
#pragma mcc declares FAMILY(name) name SCALED(name)

FAMILY(next, value + 1)
#undef SCALE
#define SCALE 3
FAMILY(second, (void)0, next(next(value)) + __LINE__)
FAMILY(never_used, this would not compile)
#pragma mcc defers other_
static int other_than_used = this would not compile;
#pragma mcc defers scaled_
FAMILY(negated, -value)
#undef SCALE
#define SCALE 4
/* A comment may hide a hash:
# not a directive */
static const int scaled_count = SCALE;
#define DOUBLED(x) (doubling(x) + 0 * __LINE__)
#pragma mcc defers doubling
static int doubling(int x) { return 2 * x; }
static int doubling_twice(int x) { return DOUBLED(DOUBLED(x)); }
#pragma mcc defers wide_
FAMILY(wide_one, 1)
FAMILY(wide_two, wide_one(0) + 1)
FAMILY(wide_three, wide_two(0) + 1)
#pragma mcc defers
#undef SCALE
#undef SCALED
#define value 100

static const unsigned long size = sizeof second(0);

/* The program's own versions, made before and after what was put off is read, do not capture its calls. */
static long wide_one(long unused) { return wide_two(unused) + 10; }
static long wide_two(long unused) { return wide_three(unused) + 20; }

static int from_inner_scopes(int result)
{
    int Number = 5, scaled_next = 7;
    {
        int inner = (int)next(result);
        return inner + Number + scaled_next;
    }
}

int main(void)
{
    CHECK(size == sizeof(long));
    CHECK(from_inner_scopes(1) == 14);
    CHECK(scaled_next(value) == 202);
    CHECK(scaled_second(1) == 3 * (3 + 15));
    CHECK(scaled_negated(2) == -6 && scaled_count == 4);
    int two = DOUBLED(1); /* which is still being expanded when the text is resumed */
    CHECK(two == 2 && doubling_twice(1) == 4);
    CHECK(wide_one(0) == 12 && wide_two(0) == 23);
    return finish();
}
