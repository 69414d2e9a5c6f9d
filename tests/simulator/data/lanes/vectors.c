/* GNU vectors, which become packed and SDWA instructions, byte permutes and indexed registers. */
#include "lanes.h"

#define KEEP(...) \
    do { \
        V result = (V)(__VA_ARGS__); \
        for (unsigned k = 0; k < COUNT; k++) \
            hash = mix(hash, (int64_t)(result[k] * 16.0)); \
    } while (0)

#define DEFINE(name, T, count, scale, more) \
    __attribute__((noinline)) static void test_##name(unsigned lane) \
    { \
        enum { COUNT = count }; \
        typedef T V __attribute__((vector_size(sizeof(T) * count))); \
        uint64_t hash = 0; \
        for (unsigned round = 0; round < 4; round++) { \
            V a, b, c; \
            for (unsigned k = 0; k < COUNT; k++) { \
                uint64_t bits = mix(lane, round << 8 | k); \
                a[k] = (T)((int8_t)bits * scale), b[k] = (T)((int8_t)(bits >> 8) * scale), c[k] = (T)(int8_t)(bits >> 16); \
            } \
            KEEP(a + b); KEEP(a - c); KEEP(a * b); KEEP(-a * 2 + 1); KEEP(c - 100); KEEP(b * c); \
            for (unsigned k = 0; k < COUNT; k++) \
                c[k] = a[k ^ 1] < b[k] ? a[k ^ 1] : b[k]; \
            KEEP(c); \
            c[(lane + round) % COUNT] = a[lane / 3 % COUNT]; \
            c[uniform(sample(round)) % COUNT] = b[uniform(round + 1) % COUNT]; \
            KEEP(c); \
            more \
        } \
        printf("%u " #name " %lx\n", lane, hash); \
    }

#define SHIFTS KEEP(a << (b & 7)); KEEP(a >> (c & 7)); KEEP(a >> 3); KEEP((a & b) ^ c); KEEP(a < b);

DEFINE(u8x8, uint8_t, 8, 1, SHIFTS)
DEFINE(i16x4, int16_t, 4, 1, SHIFTS)
DEFINE(u16x2, uint16_t, 2, 301, SHIFTS)
DEFINE(u32x16, uint32_t, 16, 70001, SHIFTS)
DEFINE(f16x4, _Float16, 4, 0.37, )
DEFINE(f32x4, float, 4, 1.37, )
DEFINE(f64x2, double, 2, 1.37, )

static void lane_main(unsigned lane)
{
    test_u8x8(lane), test_i16x4(lane), test_u16x2(lane), test_u32x16(lane);
    test_f16x4(lane), test_f32x4(lane), test_f64x2(lane);
}
