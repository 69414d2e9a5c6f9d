/* Floating point at every width, over the whole range of exponents. Division and square roots are long sequences
 * around approximate instructions, and must still give the host's correctly rounded results. */
#include "lanes.h"

#include <math.h>

#define CASE(index, ...) hashes[index] = mix(hashes[index], bits_of(__VA_ARGS__))

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 1 : bits;
}

/* Exponents gather at both ends of the range and near its middle. */
static uint64_t sample_real(uint64_t seed, unsigned width, unsigned fraction_bits)
{
    uint64_t choice = mix(seed, 7) >> 8, top = ((uint64_t)1 << (width - 1 - fraction_bits)) - 1;
    uint64_t near = choice / 8 % (fraction_bits + 2) >> choice / 1024 % 5;
    uint64_t exponents[] = {near, top - near, top / 2 + near, top / 2 - near, choice / 8 & top};
    uint64_t fraction = sample(seed) & (((uint64_t)1 << fraction_bits) - 1), exponent = exponents[choice % 5];
    if (exponent == top && fraction)
        fraction |= (uint64_t)1 << (fraction_bits - 1); /* compilers do not preserve signalling NaNs */
    return choice >> 40 << (width - 1) | exponent << fraction_bits | fraction;
}

#define DEFINE(name, T, Wide, suffix, fraction_bits) \
    __attribute__((noinline)) static void test_##name(unsigned lane) \
    { \
        uint64_t hashes[7] = {0}; \
        for (unsigned i = 0; i < 3 * ROUNDS; i += 3) { \
            T values[3]; \
            for (unsigned k = 0; k < 3; k++) { \
                uint64_t bits = sample_real((uint64_t)lane << 32 | (i + k), 8 * sizeof(T), fraction_bits); \
                memcpy(&values[k], &bits, sizeof(T)); \
            } \
            T a = values[0], b = values[1], c = values[2]; \
            int64_t n = sample(lane << 16 | i); \
            int exponent; \
            CASE(0, (T)(a + b)), CASE(0, (T)(a - c)), CASE(0, (T)(-a * b)), CASE(0, (T)(c * (T)0.5)); \
            CASE(0, fma##suffix(a, b, c)), CASE(0, fma##suffix(a, 3.25, -c)), CASE(0, (T)(fabs##suffix(a) + 1000)); \
            CASE(1, (T)(a / b)), CASE(1, (T)(c / a)), CASE(1, (T)((T)1 / c)); \
            CASE(2, (T)sqrt##suffix(a)), CASE(2, (T)sqrt##suffix(fabs##suffix(b))); \
            CASE(3, floor##suffix(a)), CASE(3, ceil##suffix(b)), CASE(3, trunc##suffix(c)), CASE(3, rint##suffix(a)); \
            CASE(3, round##suffix(b)), CASE(3, ldexp##suffix(a, (int8_t)n)), CASE(3, copysign##suffix(b, 1 - (n & 2))); \
            CASE(3, frexp##suffix(c, &exponent)), CASE(3, isfinite((Wide)c) ? exponent : 0); \
            CASE(4, (a < b) + 2 * (a >= c) + 4 * (b != c) + 8 * !(a > b) + 16 * isunordered(a, c) + 32 * (a == b)); \
            CASE(4, fpclassify((Wide)a)), CASE(4, fmin##suffix(a, b) + 0.0), CASE(4, fmax##suffix(fmax##suffix(a, b), c) + 0.0); \
            CASE(5, (T)(int16_t)n), CASE(5, (Wide)(uint32_t)n), CASE(5, (Wide)n), CASE(5, (Wide)(uint64_t)n); \
            CASE(5, (Wide)(uint8_t)(n >> 8)), CASE(5, (float)a), CASE(5, (_Float16)b); \
            CASE(6, fabs(a) < 2e9 ? (int32_t)a : 0), CASE(6, b > 0 && (Wide)b < 4e9 ? (uint32_t)b : 0); \
            CASE(6, fabs(c) < 9e18 ? (int64_t)c : 0); \
        } \
        for (unsigned i = 0; i < 7; i++) \
            printf("%u " #name " %u %lx\n", lane, i, hashes[i]); \
    }

#ifndef ROUNDS
#define ROUNDS 24
#endif

DEFINE(f16, _Float16, float, f, 10)
DEFINE(f32, float, float, f, 23)
DEFINE(f64, double, double, , 52)

static void lane_main(unsigned lane) { test_f16(lane), test_f32(lane), test_f64(lane); }
