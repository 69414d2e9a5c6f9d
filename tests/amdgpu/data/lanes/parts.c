/* Operands that are parts of registers: pairs of halves that straddle two words, and signs that fill only a half. */
#include "../../../simulator/data/lanes/lanes.h"

#define APART __attribute__((noinline))

typedef int16_t Pair __attribute__((vector_size(4)));
typedef int16_t Four __attribute__((vector_size(8)));
typedef int16_t Eight __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(8)));

APART Pair straddling(Four four, Pair mask) { return __builtin_shufflevector(four, four, 1, 2) & mask; }
APART Floats straddling_floats(Eight eight, Floats factors)
{
    return (Floats)__builtin_shufflevector(eight, eight, 1, 2, 3, 4) * factors;
}
APART uint32_t half_sign(int16_t half, uint32_t word) { return word + (uint16_t)(half >> 8); }
APART uint32_t masked_half_sign(int16_t half, int16_t mask) { return (uint16_t)((half >> 8) & mask); }

static void lane_main(unsigned lane)
{
    uint64_t bits = mix(1, lane), more = mix(2, lane);
    Eight eight = {0, bits, 0x3f80 + lane, bits >> 16, 0x4100 - lane};
    Floats product = straddling_floats(eight, (Floats){2, 3});
    printf("%x %a %a", (uint32_t)straddling((Four)bits, (Pair)(uint32_t)more), product[0], product[1]);
    printf(" %x %x\n", half_sign(bits, more), masked_half_sign(bits, more));
}
