/* For programs that compare_lanes.sh runs. Each defines lane_main, which must not write globals: on the GPU all 64
 * lanes run it at once. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void lane_main(unsigned lane);

#ifdef __AMDGCN__
int main(void)
{
    lane_main(__builtin_amdgcn_workitem_id_x());
    return 0;
}

/* Tells the compiler that all lanes agree on the value, which moves the work to the scalar unit. */
static inline uint64_t uniform(uint64_t value)
{
    return (uint32_t)__builtin_amdgcn_readfirstlane(value) | (uint64_t)__builtin_amdgcn_readfirstlane(value >> 32) << 32;
}
#else
int main(void)
{
    for (unsigned lane = 0; lane < 64; lane++)
        lane_main(lane);
    return 0;
}

static inline uint64_t uniform(uint64_t value) { return value; }
#endif

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

/* Random bits, often bent into small numbers, powers of two and their neighbours. */
__attribute__((noinline)) static uint64_t sample(uint64_t seed)
{
    uint64_t bits = mix(mix(1, seed), 2), choice = mix(bits, 3);
    unsigned shift = choice >> 8 & 63;
    switch (choice % 6) {
    case 0: return bits >> shift;
    case 1: return -(bits >> shift);
    case 2: return ((uint64_t)1 << (shift | 7)) + bits % 3 - 1;
    case 3: return bits % 5 - 2;
    default: return bits;
    }
}
