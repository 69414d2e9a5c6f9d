/* The allocator's timeline against a plain array. */
#include "allocate/timeline.h"

#include "harness/check.h"

int main(void)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < 300; round++) {
        Arena arena = arena_create();
        uint32_t size = 1 + random_below(&seed, round % 2 ? 70 : 3000);
        Timeline timeline = create_timeline(&arena, size);
        uint64_t *plain = arena_array(&arena, uint64_t, size);
        for (unsigned step = 0; step < 128; step++) {
            uint32_t from = random_below(&seed, size);
            uint32_t to = from + 1 + random_below(&seed, size - from) / (1 + random_below(&seed, 20));
            uint64_t expected = 0, marked = step % 2 ? (uint64_t)1 << step / 2 : 0;
            if (marked)
                mark_timeline(&timeline, from, to, marked);
            for (uint32_t point = from; point < to; point++)
                expected |= plain[point] |= marked;
            CHECK(taken_between(&timeline, from, to) == expected, "round %u, points %u to %u", round, from, to);
        }
        arena_destroy(&arena);
    }
    return 0;
}
