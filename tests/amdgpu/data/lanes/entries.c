/* A cycle with a hundred entries. They share the values that pass through its one new header, which differ in number
 * and in type from one entry to the next. */
#include "../../../simulator/data/lanes/lanes.h"

#define TEN(X, tens) X(tens, 0) X(tens, 1) X(tens, 2) X(tens, 3) X(tens, 4) X(tens, 5) X(tens, 6) X(tens, 7) X(tens, 8) X(tens, 9)
#define EACH(X) TEN(X, 0) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9)

#define ENTER(tens, ones) case tens * 10 + ones: goto state##tens##ones;
#define STATE(tens, ones) \
    state##tens##ones: \
    if (ones % 3 == 0) \
        carried = tens; \
    if (tens % 2 == 0) \
        weight = ones; \
    hash = sample(hash + carried + (uint64_t)weight); \
    carried += hash % 5, weight += 0.5; \
    if (--steps == 0) \
        return hash; \
    if (hash % 3 == 0) \
        goto state##ones##tens;

__attribute__((noinline)) uint64_t wander(unsigned start, unsigned steps)
{
    uint64_t hash = start;
    unsigned carried = start * 3;
    float weight = start;
    switch (start) { EACH(ENTER) }
    EACH(STATE)
    goto state00;
}

static void lane_main(unsigned lane) { printf("%u %lx\n", lane, wander(lane * 13 % 100, 5 + lane % 20)); }
