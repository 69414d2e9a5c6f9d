/* More uniform values live at once than the lanes of the free vector registers can hold, in code that only some lanes
 * run. With the record among the arguments, the pages are also beyond the reach of an offset. */
#include "../../../simulator/data/lanes/lanes.h"

#define TEN(X, tens) X(tens##0) X(tens##1) X(tens##2) X(tens##3) X(tens##4) X(tens##5) X(tens##6) X(tens##7) X(tens##8) X(tens##9)
#define HUNDRED(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) TEN(X, n##4) TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) \
    TEN(X, n##8) TEN(X, n##9)
#define EACH(X) HUNDRED(X, 1) HUNDRED(X, 2) HUNDRED(X, 3) HUNDRED(X, 4) HUNDRED(X, 5) HUNDRED(X, 6) HUNDRED(X, 7) HUNDRED(X, 8) \
    HUNDRED(X, 9) HUNDRED(X, 10) HUNDRED(X, 11) HUNDRED(X, 12) HUNDRED(X, 13) HUNDRED(X, 14) HUNDRED(X, 15) \
    HUNDRED(X, 16) HUNDRED(X, 17)

#define START(n) uint64_t shared##n = shared = shared << 3 ^ shared >> 7 ^ n;
#define STEP(n) own = (own << 1 | own >> 63) ^ shared##n;

typedef struct {
    uint32_t words[1100], more[];
} Record;

static volatile uint64_t seed = 0x123456789abcdef;

#define CROWDED \
    uint64_t shared = uniform(seed); \
    EACH(START) \
    for (unsigned round = 0; round < rounds; round++) { \
        own = sample(own); \
        EACH(STEP) \
    }

__attribute__((noinline)) uint64_t near(uint64_t own, unsigned rounds)
{
    CROWDED
    return own;
}

__attribute__((noinline)) uint64_t far(uint64_t own, unsigned rounds, Record record)
{
    CROWDED
    return own + record.words[1099];
}

static void lane_main(unsigned lane)
{
    Record record = {.words[1099] = lane};
    uint64_t result = lane >= 40 ? near(lane, lane % 3) : lane % 2 ? far(lane, lane % 3, record) : 0;
    printf("%u %llx\n", lane, (unsigned long long)result);
}
