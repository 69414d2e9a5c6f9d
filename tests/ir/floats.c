/* Every half survives the trip through long double, and the values between two halves round to nearest even. */
#include "support/floats.h"
#include "harness/check.h"

#include <math.h>

int main(void)
{
    CHECK(float_from_bits(0x3c00, 16) == 1 && float_from_bits(0x8001, 16) == -0x1p-24L, "the scale is wrong");
    CHECK(float_to_bits(65519.99L, 16) == 0x7bff && float_to_bits(65520, 16) == 0x7c00, "overflow starts elsewhere");
    for (unsigned bits = 0; bits <= 0xffff; bits++) {
        long double value = float_from_bits(bits, 16), next = float_from_bits(bits + 1, 16);
        CHECK(float_to_bits(value, 16) == (isnan(value) ? bits | 0x200 : bits), "%04x", bits);
        if ((bits & 0x7fff) >= 0x7bff)
            continue;
        long double middle = (value + next) / 2;
        CHECK(float_to_bits(middle, 16) == bits + bits % 2, "the tie after %04x", bits);
        CHECK(float_to_bits(nextafterl(middle, value), 16) == bits, "just below the tie after %04x", bits);
        CHECK(float_to_bits(nextafterl(middle, next), 16) == bits + 1, "just above the tie after %04x", bits);
    }
    return 0;
}
