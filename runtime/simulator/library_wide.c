/* The functions of libgcc that compiled code calls for 128-bit integers: division, and conversion to and from floats.
 */
#include "simulator/arithmetic.h"
#include "simulator/library.h"
#include "support/floats.h"

/* A variant is these, and for a conversion the width of the float. */
enum { SIGNED = 1, REMAINDER = 2, FLOAT_WIDTH = 16 | 32 | 64 };

static Wide take_wide(Call *call)
{
    uint64_t low = take_long(call);
    return (Wide)take_long(call) << 64 | low;
}

static uint64_t give_wide(Call *call, Wide value)
{
    call->upper_result = value >> 64;
    return value;
}

static bool is_negative(const Call *call, Wide value) { return call->variant & SIGNED && value >> 127; }
static Wide negated_if(bool is_negated, Wide value) { return is_negated ? -value : value; }

static uint64_t run_division(Call *call)
{
    Wide dividend = take_wide(call), divisor = take_wide(call);
    if (!divisor)
        fault(call->wave, call->lane, "division by zero");
    bool first_sign = is_negative(call, dividend), second_sign = is_negative(call, divisor);
    dividend = negated_if(first_sign, dividend);
    divisor = negated_if(second_sign, divisor);
    return give_wide(call, call->variant & REMAINDER ? negated_if(first_sign, dividend % divisor)
                                                     : negated_if(first_sign != second_sign, dividend / divisor));
}

/* A long double holds 64 bits, so the rest become a sticky bit, and only the last step rounds. */
static uint64_t run_to_float(Call *call)
{
    Wide value = take_wide(call);
    bool sign = is_negative(call, value);
    long double scale = sign ? -1 : 1;
    for (value = negated_if(sign, value); value >> 64; scale *= 2)
        value = value >> 1 | (value & 1);
    return float_to_bits(scale * (uint64_t)value, call->variant & FLOAT_WIDTH);
}

/* C leaves a value out of range undefined; here it gives 0. */
static uint64_t run_from_float(Call *call)
{
    unsigned width = call->variant & FLOAT_WIDTH;
    long double value = float_from_bits((width == 64 ? take_long(call) : take_int(call)) & low_mask(width), width);
    long double size = value < 0 ? -value : value;
    return give_wide(call, size < 0x1p128L ? negated_if(value < 0, (Wide)size) : 0);
}

#define CONVERSIONS(mode, width) \
    {"__floatti" mode, run_to_float, (width) | SIGNED}, {"__floatunti" mode, run_to_float, width}, \
        {"__fix" mode "ti", run_from_float, width}, \
    { \
        "__fixuns" mode "ti", run_from_float, width \
    }

const LibraryFunction wide_functions[] = {
    {"__divti3", run_division, SIGNED},
    {"__udivti3", run_division, 0},
    {"__modti3", run_division, SIGNED | REMAINDER},
    {"__umodti3", run_division, REMAINDER},
    CONVERSIONS("hf", 16),
    CONVERSIONS("sf", 32),
    CONVERSIONS("df", 64),
    {0},
};
