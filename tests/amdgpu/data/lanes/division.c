/* The sequences for division, square roots and wide conversions, on operands where an estimate is most easily off by one. */
#include "../../../simulator/data/lanes/lanes.h"

static uint64_t real_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? 0 : bits;
}

static void lane_main(unsigned lane)
{
    uint64_t integers = 0, reals = 0, conversions = 0;
    for (unsigned round = 0; round < 300; round++) {
        uint64_t seed = lane * 1000 + round, d = sample(seed), n = sample(~seed);
        if (round % 2 && d)
            n -= n % d + round % 3 - 1;
        if (d && d != -1)
            integers = mix(mix(mix(mix(integers, n / d), n % d), (int64_t)n / (int64_t)d), (int64_t)n % (int64_t)d);
        uint32_t a = n, b = d;
        if (round % 2 && b)
            a -= a % b + round % 3 - 1;
        if (b && b != -1)
            integers = mix(mix(mix(integers, a / b), (int32_t)a / (int32_t)b), (int32_t)a % (int32_t)b);

        double x, y;
        float f, g;
        memcpy(&x, &n, sizeof x), memcpy(&y, &d, sizeof y), memcpy(&f, &a, sizeof f), memcpy(&g, &b, sizeof g);
        reals = mix(mix(reals, real_bits(x / y)), real_bits(f / g));
        reals = mix(mix(reals, real_bits(__builtin_sqrt(x))), real_bits(__builtin_sqrtf(f)));

        conversions = mix(mix(conversions, real_bits((float)n)), real_bits((float)(int64_t)n));
        conversions = mix(mix(conversions, real_bits((double)n)), real_bits((double)(int64_t)n));
        conversions = mix(mix(conversions, (uint64_t)(n * 0.75)), (int64_t)((int64_t)n * 0.375f));
        conversions = mix(conversions, real_bits((_Float16)((int64_t)(n << 20) * 0x1p-52)));
    }
    printf("%u %lx %lx %lx\n", lane, integers, reals, conversions);
}
