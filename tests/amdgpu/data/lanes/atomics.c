/* Atomic operations through a pointer that leads to the lane's own stack in some lanes, and to a variable in others. */
#include "../../../simulator/data/lanes/lanes.h"

#define EXERCISE(T) \
    __attribute__((noinline)) uint64_t exercise_##T(T *object, uint64_t seed) \
    { \
        T expected = (T)seed; \
        uint64_t hash = __atomic_exchange_n(object, expected, __ATOMIC_RELAXED); \
        hash = mix(hash, __atomic_fetch_add(object, seed % 2, __ATOMIC_ACQUIRE)); \
        hash = mix(hash, __atomic_compare_exchange_n(object, &expected, (T)(seed >> 3), 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
        hash = mix(hash, __atomic_fetch_nand(object, (T)hash, __ATOMIC_RELEASE)); \
        __atomic_fetch_xor(object, expected, __ATOMIC_RELAXED); \
        return mix(hash, __atomic_load_n(object, __ATOMIC_SEQ_CST)); \
    } \
    static uint64_t test_##T(unsigned lane) \
    { \
        static T one_each[64]; \
        T own[4] = {0}; \
        return exercise_##T(lane % 3 ? &own[lane % 4] : &one_each[lane], sample(lane)); \
    }

EXERCISE(uint8_t)
EXERCISE(uint32_t)
EXERCISE(uint64_t)

static void lane_main(unsigned lane)
{
    printf("%u %lx %lx %lx\n", lane, test_uint8_t(lane), test_uint32_t(lane), test_uint64_t(lane));
}
