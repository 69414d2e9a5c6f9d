/* Integer expressions at every width, on values that differ between lanes and on values that do not. */
#include "lanes.h"

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define CASE(...) hash = mix(hash, (U)(__VA_ARGS__))

#define DEFINE(name, Type, Unsigned) \
    static inline __attribute__((always_inline)) uint64_t name(Type a, Type b, Type c) \
    { \
        typedef Type T; \
        typedef Unsigned U; \
        enum { BITS = 8 * sizeof(T) }; \
        U x = a, y = b, z = c; \
        unsigned n = y % BITS; \
        T divisor = b == 0 || b == (T)-1 ? 7 : b, out; \
        uint64_t hash = 0; \
        CASE(x + y), CASE(x - y), CASE(1u * x * y), CASE(1u * x * z + y), CASE(x + z + 77), CASE(5 - x), CASE(x + 3000); \
        CASE(a / divisor), CASE(a % divisor), CASE(a / 10), CASE(c % 1000), CASE(x * 12345u); \
        CASE(x & ~y), CASE(x | ~z), CASE(~(x ^ y)), CASE(~(y & z)), CASE(~(y | z)), CASE((x & y) | (~x & z)); \
        CASE((x ^ z) + y), CASE((x & z) | y), CASE(x | y | z), CASE(x | (U)1 << n), CASE(x & ~((U)1 << n)); \
        CASE(x << n), CASE(a >> n), CASE((x << 2) + y), CASE((x + y) << 3), CASE(x << 5 | z), CASE(x >> n & 1 ? y : z); \
        CASE(x << n | x >> (BITS - n) % BITS), CASE(x >> 3 & 15), CASE((T)(x << 2) >> 5), CASE(((U)1 << n) - 1); \
        CASE(MIN(a, b)), CASE(MAX(a, c)), CASE(MIN(MIN(b, c), a ^ 9)), CASE(MAX(MIN(a, 100), 3)); \
        CASE(a < 0 ? -x : x), CASE(a > b ? x - y : y - x), CASE(a <= c), CASE(a == b ? z : 9), CASE(a >= 1000 ? y : z); \
        CASE((int8_t)a * (int8_t)b), CASE((x & 0xffffff) * 1ull * (y & 0xffffff) >> 8), CASE((x >> 8 & 255) + y); \
        CASE((uint64_t)a * (uint64_t)b >> 32), CASE((unsigned __int128)x * y >> 64), CASE((x & 0xff00) | (y >> 8 & 255)); \
        CASE(__builtin_popcountll(x)), CASE(x ? __builtin_clzll(x) : 64), CASE(y ? __builtin_ctzll(y) : 64); \
        CASE(__builtin_bswap32(x)), CASE(__builtin_bswap64(y)), CASE(__builtin_clrsb(a)), CASE(__builtin_ffs(c)); \
        CASE(__builtin_add_overflow(a, b, &out) ? -1 : out), CASE(__builtin_sub_overflow(a, c, &out) ? 0 : out); \
        CASE(__builtin_mul_overflow(b, c, &out)); \
        return hash; \
    } \
    __attribute__((noinline)) static void test_##name(unsigned lane) \
    { \
        uint64_t divergent = 0, same = 0; \
        for (unsigned i = 0; i < 48; i += 3) { \
            unsigned seed = lane << 8 | i; \
            divergent = mix(divergent, name(sample(seed), sample(seed + 1), sample(seed + 2))); \
            same = mix(same, name(uniform(sample(i)), uniform(sample(i + 1)), uniform(sample(i + 2)))); \
        } \
        printf("%u " #name " %lx %lx\n", lane, divergent, same); \
    }

DEFINE(i8, int8_t, uint8_t)
DEFINE(i16, int16_t, uint16_t)
DEFINE(u16, uint16_t, uint16_t)
DEFINE(i32, int32_t, uint32_t)
DEFINE(u32, uint32_t, uint32_t)
DEFINE(i64, int64_t, uint64_t)
DEFINE(u64, uint64_t, uint64_t)

static void lane_main(unsigned lane)
{
    test_i8(lane), test_i16(lane), test_u16(lane), test_i32(lane), test_u32(lane), test_i64(lane), test_u64(lane);
}
