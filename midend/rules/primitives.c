/* The values of the primitives, which every definition comes down to. Floats are computed by the host, in a type that
 * makes the result correctly rounded. */
#include "rules/primitives.h"

#include "rules/evaluate.h"
#include "support/floats.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

/* ---- Integers ---- */

static Wide multiply_high(Wide left, Wide right, unsigned width)
{
    if (width <= 64)
        return left * right >> width;
    Wide low = (Wide)(uint64_t)left * (uint64_t)right;
    Wide first = (left >> 64) * (uint64_t)right + (low >> 64);
    Wide second = (uint64_t)left * (right >> 64) + (uint64_t)first;
    Wide high = (left >> 64) * (right >> 64) + (first >> 64) + (second >> 64);
    return width == 128 ? high : high << (128 - width) | left * right >> width;
}

static inline bool is_negative(Wide value, unsigned width) { return value >> (width - 1) & 1; }
static Wide magnitude(Wide value, unsigned width)
{
    return is_negative(value, width) ? -value & wide_mask(width) : value;
}

static Wide divide_signed(Wide left, Wide right, unsigned width, bool wants_remainder)
{
    Wide dividend = magnitude(left, width), divisor = magnitude(right, width);
    if (wants_remainder) {
        Wide remainder = divisor ? dividend % divisor : dividend;
        return is_negative(left, width) ? -remainder : remainder;
    }
    Wide quotient = divisor ? dividend / divisor : ~(Wide)0;
    return is_negative(left ^ right, width) ? -quotient : quotient;
}

static unsigned bit_length(Wide value)
{
    return value >> 64 ? 65 + floor_log2((uint64_t)(value >> 64)) : value ? 1 + floor_log2((uint64_t)value) : 0;
}

/* ---- Floats ---- */

/* Rounds to nearest, and steps to the neighbouring float if that went the wrong way. */
static Wide round_to_width(long double value, unsigned width, Rounding rounding)
{
    Wide bits = float_to_bits(value, width);
    long double rounded = float_from_bits(bits, width);
    if (rounding == ROUND_NEAREST || rounded == value || isnan(value))
        return bits;
    bool wants_larger = rounding == (value < 0 ? ROUND_DOWN : ROUND_UP), is_larger = fabsl(rounded) > fabsl(value);
    return bits + wants_larger - is_larger;
}

/* The operands are volatile so that the work is done after the rounding mode is set. */
static long double compute_long(Primitive primitive, const volatile long double *operands)
{
    switch (primitive) {
    case PRIMITIVE_FLOAT_ADD: return operands[0] + operands[1];
    case PRIMITIVE_FLOAT_MUL: return operands[0] * operands[1];
    case PRIMITIVE_FLOAT_DIV: return operands[0] / operands[1];
    case PRIMITIVE_FLOAT_SQRT: return sqrtl(operands[0]);
    case PRIMITIVE_FLOAT_FMA: return fmal(operands[0], operands[1], operands[2]);
    default: return nearbyintl(operands[0]);
    }
}

static long double compute_rounded(Primitive primitive, const volatile long double *operands, Rounding rounding)
{
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    if (rounding == ROUND_NEAREST)
        return compute_long(primitive, operands);
    fesetround(modes[rounding]);
    volatile long double result = compute_long(primitive, operands);
    fesetround(FE_TONEAREST);
    return result;
}

/* Of an exact value's two neighbours, the one whose last bit is odd. Rounding that again, to at least two bits fewer,
 * gives what rounding once would (Boldo and Melquiond). */
static long double odd_neighbour(long double below, long double above)
{
    return float_to_bits(below, 80) & 1 ? below : above;
}

static Wide compute_float(Primitive primitive, const Wide *operands, unsigned count, unsigned width)
{
    Rounding rounding = (Rounding)(operands[count] & 3);
    volatile long double values[3];
    for (unsigned i = 0; i < count; i++)
        values[i] = float_from_bits(operands[i], width);
    if (rounding != ROUND_NEAREST || width == 80 || primitive == PRIMITIVE_FLOAT_ROUND)
        return round_to_width(compute_rounded(primitive, values, rounding), width, rounding);
    long double below = compute_rounded(primitive, values, ROUND_DOWN);
    long double above = compute_rounded(primitive, values, ROUND_UP);
    return float_to_bits(odd_neighbour(below, above), width);
}

static Wide float_from_integer(Wide size, bool is_negated, unsigned width, Rounding rounding)
{
    /* Bits that a long double cannot hold are gathered into its last one. */
    unsigned excess = bit_length(size) > 64 && width != 80 ? bit_length(size) - 64 : 0;
    size = (size >> excess | ((size & wide_mask(excess)) != 0)) << excess;
    if (width == 80 && rounding != ROUND_NEAREST && bit_length(size) > 64) {
        /* The conversion below would round to nearest, so it is given only what it can hold. */
        Wide unit = (Wide)1 << (bit_length(size) - 64), kept = size & -unit;
        bool goes_outward = kept != size && rounding == (is_negated ? ROUND_DOWN : ROUND_UP);
        long double rounded = (long double)kept + (goes_outward ? (long double)unit : 0);
        return float_to_bits(is_negated ? -rounded : rounded, width);
    }
    return round_to_width(is_negated ? -(long double)size : (long double)size, width, rounding);
}

static Wide float_to_integer(long double value, unsigned width, bool is_signed)
{
    long double limit = ldexpl(1, (int)width - is_signed);
    if (value >= limit)
        return wide_mask(width - is_signed);
    if (value <= (is_signed ? -limit : 0))
        return is_signed ? (Wide)1 << (width - 1) : 0;
    return isnan(value) ? 0 : value < 0 ? -(Wide)-value : (Wide)value;
}

static Wide evaluate_float_primitive(Primitive primitive, const Wide *operands, unsigned source, unsigned width)
{
    switch (primitive) {
    case PRIMITIVE_FOEQ: return float_from_bits(operands[0], source) == float_from_bits(operands[1], source);
    case PRIMITIVE_FOLT: return float_from_bits(operands[0], source) < float_from_bits(operands[1], source);
    case PRIMITIVE_FLOAT_ADD:
    case PRIMITIVE_FLOAT_MUL:
    case PRIMITIVE_FLOAT_DIV: return compute_float(primitive, operands, 2, width);
    case PRIMITIVE_FLOAT_SQRT:
    case PRIMITIVE_FLOAT_ROUND: return compute_float(primitive, operands, 1, width);
    case PRIMITIVE_FLOAT_FMA: return compute_float(primitive, operands, 3, width);
    case PRIMITIVE_FLOAT_CONVERT: return round_to_width(float_from_bits(operands[0], source), width, operands[1] & 3);
    case PRIMITIVE_FLOAT_FROM_SIGNED:
        return float_from_integer(magnitude(operands[0], source), is_negative(operands[0], source), width,
                                  operands[1] & 3);
    case PRIMITIVE_FLOAT_FROM_UNSIGNED: return float_from_integer(operands[0], false, width, operands[1] & 3);
    case PRIMITIVE_FLOAT_TO_SIGNED: return float_to_integer(float_from_bits(operands[0], source), width, true);
    case PRIMITIVE_FLOAT_TO_UNSIGNED: return float_to_integer(float_from_bits(operands[0], source), width, false);
    default: abort();
    }
}

static inline Wide evaluate_unmasked(Primitive primitive, const Wide *operands, unsigned source, unsigned width)
{
    Wide a = operands[0], b = primitive <= PRIMITIVE_SLE ? operands[1] : 0;
    if (is_simple_primitive(primitive))
        return evaluate_simple(primitive, a, b, source);
    switch (primitive) {
    case PRIMITIVE_UDIV: return b ? a / b : ~(Wide)0;
    case PRIMITIVE_SDIV: return divide_signed(a, b, width, false);
    case PRIMITIVE_UREM: return b ? a % b : a;
    case PRIMITIVE_SREM: return divide_signed(a, b, width, true);
    case PRIMITIVE_UMULH: return multiply_high(a, b, width);
    case PRIMITIVE_SMULH:
        return multiply_high(a, b, width) - (is_negative(a, width) ? b : 0) - (is_negative(b, width) ? a : 0);
    case PRIMITIVE_SEXT: return wide_sign_extend(a, source);
    case PRIMITIVE_ZEXT:
    case PRIMITIVE_TRUNC:
    case PRIMITIVE_REINTERPRET:
    case PRIMITIVE_FREEZE: return a;
    case PRIMITIVE_POPCOUNT: return __builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64));
    case PRIMITIVE_CTLZ: return width - bit_length(a);
    case PRIMITIVE_CTTZ: return a ? bit_length(a & -a) - 1 : width;
    default: return evaluate_float_primitive(primitive, operands, source, width);
    }
}

Wide evaluate_primitive(Primitive primitive, const Wide *operands, const unsigned *widths, unsigned width)
{
    return evaluate_unmasked(primitive, operands, widths[0], width) & wide_mask(width);
}
