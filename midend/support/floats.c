/* Conversions between bit patterns and long double. Half precision is done by hand, since C11 has no such type. */
#include "support/floats.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG == 64, "the host's long double must be the x87 format");

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_QUIET = 0x200, HALF_FRACTION = 0x3ff, X87_BYTES = 10 };

static long double half_from_bits(unsigned bits)
{
    unsigned fraction = bits & HALF_FRACTION;
    int exponent = (int)(bits & HALF_INFINITY) >> 10;
    if (exponent == 31)
        return float_from_bits((bits & HALF_SIGN) << 16 | 0x7f800000 | fraction << 13, 32);
    long double magnitude = exponent ? ldexpl(fraction + 1024, exponent - 25) : ldexpl(fraction, -24);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static unsigned half_to_bits(long double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    long double magnitude = fabsl(value);
    if (isnan(value))
        return sign | HALF_INFINITY | HALF_QUIET | (unsigned)(float_to_bits(value, 32) >> 13 & HALF_FRACTION);
    if (magnitude >= 65520)
        return sign | HALF_INFINITY;
    int exponent = magnitude < 0x1p-14L ? -14 : ilogbl(magnitude);
    /* The leading bit, and any carry out of the rounding, add themselves to the exponent field. */
    return sign | (((unsigned)(exponent + 14) << 10) + (unsigned)rintl(ldexpl(magnitude, 10 - exponent)));
}

long double float_from_bits(Wide bits, unsigned width)
{
    union {
        Wide bits;
        float single;
        double twice;
        long double extended;
    } view = {bits};
    switch (width) {
    case 16: return half_from_bits((unsigned)bits);
    case 32: return view.single;
    case 64: return view.twice;
    default: return view.extended;
    }
}

Wide float_to_bits(long double value, unsigned width)
{
    Wide bits = 0;
    switch (width) {
    case 16: return half_to_bits(value);
    case 32: memcpy(&bits, &(float){(float)value}, sizeof(float)); break;
    case 64: memcpy(&bits, &(double){(double)value}, sizeof(double)); break;
    default: memcpy(&bits, &value, X87_BYTES); break;
    }
    return bits;
}
