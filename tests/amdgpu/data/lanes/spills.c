/* More values live around a divergent loop, and across a call in it, than either kind of register can hold. */
#include "../../../simulator/data/lanes/lanes.h"

#define TEN(X, tens) X(tens##0) X(tens##1) X(tens##2) X(tens##3) X(tens##4) X(tens##5) X(tens##6) X(tens##7) X(tens##8) X(tens##9)
#define EACH(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9) TEN(X, 10) \
    TEN(X, 11) TEN(X, 12) TEN(X, 13) TEN(X, 14) TEN(X, 15)

#define START(n) uint32_t shared##n = shared = shared * 33 + (shared >> 7), own##n = own = own * 17 + (own >> 9);
#define STEP(n) own##n = (own##n ^ carry) + shared##n; carry += own##n >> 3;
#define FINISH(n) carry = carry * 3 + own##n;

__attribute__((noinline)) uint32_t crowded(uint32_t own, uint32_t seed, unsigned rounds)
{
    uint32_t shared = uniform(seed), carry = 0;
    EACH(START)
    for (unsigned round = 0; round < rounds; round++) {
        if (carry % 3 == 0) {
            EACH(STEP)
        } else if (carry % 5 == 1) {
            break;
        }
        carry += sample(carry);
    }
    EACH(FINISH)
    return carry;
}

static void lane_main(unsigned lane) { printf("%u %x\n", lane, crowded(sample(lane), 12345, lane % 11)); }
