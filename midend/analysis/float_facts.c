/* What each floating-point operation makes of its operands' classes. Rounding is to nearest, and arithmetic gives
 * only quiet NaNs, of either sign. */
#include "analysis/transfer.h"

enum {
    ZEROS = FLOAT_NEGATIVE_ZERO | FLOAT_POSITIVE_ZERO,
    INFINITIES = FLOAT_NEGATIVE_INFINITY | FLOAT_POSITIVE_INFINITY,
    NORMALS = FLOAT_NEGATIVE_NORMAL | FLOAT_POSITIVE_NORMAL,
    SUBNORMALS = FLOAT_NEGATIVE_SUBNORMAL | FLOAT_POSITIVE_SUBNORMAL,
    BELOW_ZERO = FLOAT_NEGATIVE & ~ZEROS,
    ABOVE_ZERO = FLOAT_POSITIVE & ~ZEROS,
    NUMBERS = FLOAT_NEGATIVE | FLOAT_POSITIVE,
};

/* The bits below the exponent. x87's include an explicit leading one. */
static unsigned fraction_bits(unsigned width) { return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 64; }

static unsigned negated(unsigned classes)
{
    return (classes & FLOAT_NAN) | (unsigned)reverse_bits(classes >> 2, 8) << 2;
}

static unsigned of_either_sign(unsigned classes) { return classes | negated(classes); }
static unsigned nan_if(bool is_possible) { return is_possible ? FLOAT_QUIET_NAN : 0; }

FloatClass classify_float(Wide bits, unsigned width)
{
    unsigned fraction = fraction_bits(width), payload = fraction - (width == 80);
    Wide magnitude = bits & wide_mask(width - 1), exponent = magnitude >> fraction;
    FloatClass positive = exponent ? FLOAT_POSITIVE_NORMAL : magnitude ? FLOAT_POSITIVE_SUBNORMAL : FLOAT_POSITIVE_ZERO;
    if (exponent == wide_mask(width - 1 - fraction)) {
        if (bits & wide_mask(payload))
            return bits >> (payload - 1) & 1 ? FLOAT_QUIET_NAN : FLOAT_SIGNALLING_NAN;
        positive = FLOAT_POSITIVE_INFINITY;
    }
    return magnitude == bits ? positive : negated(positive);
}

void classify_by_bits(ValueFacts *facts)
{
    if (facts->width > 64)
        return;
    uint64_t sign = top_bit(facts->width), normal = (uint64_t)1 << fraction_bits(facts->width);
    uint64_t infinity = sign - normal, quiet = infinity | normal >> 1;
    /* The magnitudes of each class are a run, which starts here. */
    const uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, quiet, sign};
    unsigned classes = 0;
    for (unsigned i = 0; i + 1 < COUNT_OF(starts); i++) {
        if (starts[i] > (~facts->zeros & (sign - 1)) || starts[i + 1] <= (facts->ones & (sign - 1)))
            continue;
        if (facts->unsigned_min < starts[i + 1] && facts->signed_max >= (int64_t)starts[i])
            classes |= classify_float(starts[i], facts->width);
        if (facts->unsigned_max >= (starts[i] | sign))
            classes |= classify_float(starts[i] | sign, facts->width);
    }
    facts->float_classes &= (uint16_t)classes;
}

static unsigned sum_classes(unsigned a, unsigned b)
{
    unsigned either = a | b, result = nan_if(either & FLOAT_NAN || a & negated(b) & INFINITIES);
    result |= (either & BELOW_ZERO ? BELOW_ZERO : 0) | (either & ABOVE_ZERO ? ABOVE_ZERO : 0);
    if (!(a & b & NORMALS))
        result &= ~INFINITIES | either;
    return result | FLOAT_POSITIVE_ZERO | (a & b & FLOAT_NEGATIVE_ZERO);
}

static unsigned product_signs(unsigned a, unsigned b)
{
    bool may_agree = (a & FLOAT_POSITIVE && b & FLOAT_POSITIVE) || (a & FLOAT_NEGATIVE && b & FLOAT_NEGATIVE);
    bool may_differ = (a & FLOAT_POSITIVE && b & FLOAT_NEGATIVE) || (a & FLOAT_NEGATIVE && b & FLOAT_POSITIVE);
    return (may_agree ? FLOAT_POSITIVE : 0) | (may_differ ? FLOAT_NEGATIVE : 0) | nan_if((a | b) & FLOAT_NAN);
}

static unsigned product_classes(unsigned a, unsigned b)
{
    return product_signs(a, b) | nan_if((a & ZEROS && b & INFINITIES) || (a & INFINITIES && b & ZEROS));
}

/* A finite value that is not zero keeps its sign and may land in any of `classes`. */
static unsigned converted(unsigned a, unsigned classes)
{
    unsigned finite = a & (NORMALS | SUBNORMALS);
    unsigned signs = (finite & FLOAT_POSITIVE ? FLOAT_POSITIVE : 0) | (finite & FLOAT_NEGATIVE ? FLOAT_NEGATIVE : 0);
    return (a & (ZEROS | INFINITIES)) | (signs & classes) | nan_if(a & FLOAT_NAN);
}

/* The classes of `classes` that are as high as its lowest or higher. Their bits are in numeric order. */
static unsigned from_lowest(unsigned classes) { return -(classes & NUMBERS) | (classes & NUMBERS); }

static unsigned maximum_classes(unsigned a, unsigned b)
{
    unsigned result = ((a | b) & NUMBERS) | (a & FLOAT_NAN && b & FLOAT_NAN ? FLOAT_NAN : 0);
    /* The zeros are equal, so either may win. */
    if (!(a & FLOAT_NAN))
        result &= from_lowest(a | of_either_sign(a & ZEROS)) | FLOAT_NAN;
    if (!(b & FLOAT_NAN))
        result &= from_lowest(b | of_either_sign(b & ZEROS)) | FLOAT_NAN;
    return result;
}

static unsigned integer_classes(Opcode op, const ValueFacts *a, unsigned width)
{
    unsigned above = FLOAT_POSITIVE_NORMAL, length = op == OP_UITOFP && a->width <= 64
                                                         ? bit_length(a->unsigned_max)
                                                         : a->width - (op == OP_SITOFP ? known_sign_bits(a) : 0);
    if (length >= (width == 16 ? 16 : 128))
        above |= FLOAT_POSITIVE_INFINITY;
    return above | (op == OP_SITOFP && a->signed_min < 0 ? negated(above) : 0) |
           (a->unsigned_min ? 0 : FLOAT_POSITIVE_ZERO);
}

typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 } Outcome;

static bool may_be_less(unsigned a, unsigned b)
{
    a = a & ZEROS ? (a & NUMBERS & ~ZEROS) | FLOAT_POSITIVE_ZERO : a & NUMBERS;
    b &= NUMBERS;
    unsigned lowest = a & -a;
    return lowest && (b >= 2 * lowest || b & lowest & (NORMALS | SUBNORMALS));
}

static void transfer_comparison(ValueFacts *result, Opcode op, unsigned a, unsigned b)
{
    static const uint8_t ordered[] = {IS_EQUAL, IS_LESS | IS_GREATER, IS_LESS, IS_LESS | IS_EQUAL};
    unsigned accepted = op == OP_FORD   ? IS_LESS | IS_EQUAL | IS_GREATER
                        : op == OP_FUNO ? IS_UNORDERED
                        : op < OP_FORD  ? ordered[op - OP_FOEQ]
                                        : ordered[op - OP_FUEQ] | IS_UNORDERED;
    unsigned possible = (may_be_less(a, b) ? IS_LESS : 0) | (may_be_less(b, a) ? IS_GREATER : 0) |
                        (a & b & NUMBERS || (a & ZEROS && b & ZEROS) ? IS_EQUAL : 0) |
                        ((a | b) & FLOAT_NAN ? IS_UNORDERED : 0);
    result->unsigned_max = (possible & accepted) != 0;
    result->unsigned_min = !(possible & ~accepted);
}

/* Negation, magnitude and copying a sign are exact on the bits. */
static void transfer_sign(ValueFacts *result, const ValueFacts *a, uint64_t sign_zeros, uint64_t sign_ones)
{
    if (a->width <= 64) {
        uint64_t sign = top_bit(a->width);
        result->zeros = (a->zeros & ~sign) | (sign_zeros & sign);
        result->ones = (a->ones & ~sign) | (sign_ones & sign);
    }
}

static unsigned result_classes(Opcode op, const ValueFacts *operands, unsigned width)
{
    unsigned a = operands[0].float_classes;
    switch (op) {
    case OP_FADD: return sum_classes(a, operands[1].float_classes);
    case OP_FSUB: return sum_classes(a, negated(operands[1].float_classes));
    case OP_FMUL: return product_classes(a, operands[1].float_classes);
    case OP_FDIV: {
        unsigned b = operands[1].float_classes;
        return product_signs(a, b) | nan_if((a & ZEROS && b & ZEROS) || (a & INFINITIES && b & INFINITIES));
    }
    case OP_FMA: {
        /* The product is not rounded, so a negative sum can round to zero. */
        unsigned product = product_classes(a, operands[1].float_classes);
        return sum_classes(product, operands[2].float_classes) |
               ((product | operands[2].float_classes) & BELOW_ZERO ? FLOAT_NEGATIVE_ZERO : 0);
    }
    case OP_FNEG: return negated(a);
    case OP_FABS: return of_either_sign(a) & ~FLOAT_NEGATIVE;
    case OP_COPYSIGN: {
        unsigned b = operands[1].float_classes;
        return of_either_sign(a) &
               (FLOAT_NAN | (b & ~FLOAT_NEGATIVE ? FLOAT_POSITIVE : 0) | (b & ~FLOAT_POSITIVE ? FLOAT_NEGATIVE : 0));
    }
    case OP_SQRT: return converted(a & ~BELOW_ZERO, NORMALS) | nan_if(a & BELOW_ZERO);
    case OP_FMAX: return maximum_classes(a, operands[1].float_classes);
    case OP_FMIN: return negated(maximum_classes(negated(a), negated(operands[1].float_classes)));
    case OP_FPEXT: return converted(a, NORMALS);
    case OP_FPTRUNC: return converted(a, NUMBERS);
    case OP_UITOFP:
    case OP_SITOFP: return integer_classes(op, &operands[0], width);
    default: /* rounding to an integer */ return converted(a, NORMALS | ZEROS);
    }
}

void transfer_float_facts(ValueFacts *result, Opcode op, const ValueFacts *operands)
{
    const ValueFacts *a = &operands[0];
    if (op == OP_FCLASS) {
        result->unsigned_max = (a->float_classes & ~operands[1].zeros) != 0;
        result->unsigned_min = !(a->float_classes & ~operands[1].ones);
    } else if (op >= OP_FOEQ && op <= OP_FUNO) {
        transfer_comparison(result, op, a->float_classes, operands[1].float_classes);
    } else if (op != OP_FPTOUI && op != OP_FPTOSI) {
        result->float_classes = (uint16_t)result_classes(op, operands, result->width);
        if (op == OP_FNEG)
            transfer_sign(result, a, a->ones, a->zeros);
        else if (op == OP_FABS)
            transfer_sign(result, a, UINT64_MAX, 0);
        else if (op == OP_COPYSIGN)
            transfer_sign(result, a, operands[1].zeros, operands[1].ones);
        if (result->width <= 64 && !(result->float_classes & ~FLOAT_POSITIVE))
            result->zeros |= top_bit(result->width);
    }
}
