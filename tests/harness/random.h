/* A seeded source of numbers, for tests and for the generators of test programs. */
#pragma once

#include <stdint.h>

/* SplitMix64, for which every seed is a good one. */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit) { return (uint32_t)(next_random(state) % limit); }

/* A generator is any struct that keeps its state in a member named `random`. */
#define BELOW(generator, limit) random_below(&(generator)->random, limit)
#define PICK_FROM(generator, array) (array)[BELOW(generator, sizeof(array) / sizeof *(array))]
#define PICK(generator, ...) PICK_FROM(generator, ((const char *[]){__VA_ARGS__}))
