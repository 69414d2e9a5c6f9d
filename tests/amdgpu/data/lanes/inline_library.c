/* What other targets call a library for: 128-bit division and conversions, and some of <math.h>. */
#include "../../../simulator/data/lanes/lanes.h"

#include <math.h>

typedef unsigned __int128 Wide;
typedef __int128 SignedWide;

static uint64_t mix_real(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return mix(hash, value != value ? 0 : bits);
}

static uint64_t mix_wide(uint64_t hash, Wide value) { return mix(mix(hash, value), value >> 64); }
static Wide wide_sample(uint64_t seed) { return ((Wide)sample(seed) << 64 | sample(~seed)) >> mix(seed, 5) % 3 * 40; }

static int is_far(float value, double exact, double slack)
{
    return isnan(exact) ? !isnan(value) : value != (float)exact && !(fabs(value - exact) <= fabs(exact) * 0x1p-22 + slack);
}

static void lane_main(unsigned lane)
{
    uint64_t integers = 0, conversions = 0, exact = 0, far = 0;
    for (unsigned round = 0; round < 60; round++) {
        uint64_t seed = lane * 1000 + round;
        Wide d = wide_sample(seed), n = wide_sample(seed + 500);
        if (round % 2 && d)
            n -= n % d + round % 3 - 1;
        if (d && d != -1) {
            integers = mix_wide(mix_wide(mix_wide(integers, n / d), n % d), n / 10);
            integers = mix_wide(mix_wide(integers, (SignedWide)n / (SignedWide)d), (SignedWide)n % (SignedWide)d);
        }
        conversions = mix_real(mix_real(conversions, (float)n), (float)(SignedWide)n);
        conversions = mix_real(mix_real(conversions, (double)n), (double)(SignedWide)n);
        conversions = mix_real(conversions, (_Float16)((SignedWide)n >> 110));
        conversions = mix_wide(mix_wide(conversions, (Wide)(n * 0.75)), (SignedWide)((SignedWide)n * 0.375f));

        double x, y, near = nextafter((int64_t)n % 9 * 0.5, (int64_t)d % 3 * 9);
        float f, g, small = (int32_t)n % 200000 * 0.001f;
        int power = 0, shift = (int32_t)d % 300;
        memcpy(&x, &n, sizeof x), memcpy(&y, &d, sizeof y), memcpy(&f, &n, sizeof f), memcpy(&g, &d, sizeof g);
        exact = mix_real(mix_real(mix_real(exact, __builtin_round(x)), __builtin_round(near)), roundf(f));
        exact = mix_real(mix_real(exact, roundf(nextafterf((int64_t)n % 9 * 0.5f, 0))), roundf(small));
        exact = mix(mix(mix(exact, lround(near)), llroundf(small)), lrint(near));
        exact = mix_real(mix_real(exact, ldexp(x, shift)), scalbnf(f, shift));
        exact = mix_real(exact, frexp(x, &power));
        exact = mix(exact, isfinite(x) ? power : 0);
        exact = mix_real(mix_real(exact, fmodf(f, g)), round % 16 ? fmod(near, small) : fmod(x, y));

        far += is_far(expf(f), exp(f), 0x1p-149) + is_far(expf(small), exp(small), 0x1p-149);
        far += is_far(exp2f(small), exp2(small), 0x1p-149) + is_far(log2f(f), log2(f), 0);
        far += is_far(logf(f), log(f), 0) + is_far(log10f(small), log10(small), 0);
        far += is_far(sinf(small), sin(small), 0x1p-22) + is_far(cosf(small), cos(small), 0x1p-22);
    }
    printf("%u %lx %lx %lx %lu\n", lane, integers, conversions, exact, far);
}
