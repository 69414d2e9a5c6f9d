/* The floating-point operations, in the mode that kernels run in: round to nearest even, denormals kept, IEEE NaNs.
 * They work in double, which is wide enough that rounding once more to 16 or 32 bits changes no sum, product, quotient
 * or root. The approximate instructions (rcp, exp, sin and so on) give the rounded true value. */
#include "simulator/arithmetic.h"
#include "support/floats.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int fraction_bits, bias;
    int division_scale, division_gap; /* v_div_scale moves operands by the first when exponents are the second apart */
} Format;

static const Format formats[] = {[F16] = {10, 15, 0, 0}, [F32] = {23, 127, 64, 96}, [F64] = {52, 1023, 128, 768}};

typedef union {
    uint32_t bits;
    float value;
} Single;

typedef union {
    uint64_t bits;
    double value;
} Double;

double real_from_bits(uint64_t bits, Type type)
{
    switch (type) {
    case F16: return (double)float_from_bits((uint16_t)bits, 16);
    case BF16: return (Single){.bits = bits << 16}.value;
    case F32: return (Single){.bits = bits}.value;
    case F64: return (Double){.bits = bits}.value;
    default: return (double)(int64_t)bits;
    }
}

uint64_t real_to_bits(double value, Type type)
{
    uint32_t single = (Single){.value = (float)value}.bits;
    switch (type) {
    case F16: return (uint64_t)float_to_bits(value, 16);
    case BF16: return (isnan(value) ? single : single + 0x7fff + (single >> 16 & 1)) >> 16;
    case F32: return single;
    case F64: return (Double){.value = value}.bits;
    default: {
        double highest = (double)low_mask(type_width(type) - is_signed(type));
        return isnan(value) ? 0 : (int64_t)fmax(fmin(value, highest), is_signed(type) ? -highest - 1 : 0);
    }
    }
}

static int exponent_field(uint64_t bits, Type type)
{
    return (int)(bits >> formats[type].fraction_bits) & (2 * formats[type].bias + 1);
}

static uint64_t quiet_bit(Type type) { return (uint64_t)1 << (formats[type].fraction_bits - 1); }
static bool is_nan(uint64_t bits, Type type) { return isnan(real_from_bits(bits, type)); }
static bool is_signalling(uint64_t bits, Type type) { return is_nan(bits, type) && !(bits & quiet_bit(type)); }
static bool is_tiny(long double value, Type type) { return fabsl(value) < ldexpl(1, 1 - formats[type].bias); }

/* v_min and v_max. These work on bits, since a conversion would quiet a signalling NaN. */
static uint64_t extreme(uint64_t a, uint64_t b, Type type, bool wants_larger)
{
    if (is_signalling(a, type) || is_signalling(b, type))
        return (is_signalling(a, type) ? a : b) | quiet_bit(type);
    double x = real_from_bits(a, type), y = real_from_bits(b, type);
    if (isnan(x) || isnan(y))
        return isnan(x) ? b : a;
    bool is_first_larger = x > y || (x == y && signbit(y));
    return is_first_larger == wants_larger ? a : b;
}

static uint64_t extreme_of_all(const Instruction *instruction, const uint64_t *sources, bool wants_larger)
{
    uint64_t result = extreme(sources[0], sources[1], instruction->type, wants_larger);
    bool has_third = instruction->source_count == 3 && instruction->unit != UNIT_MEMORY;
    return has_third ? extreme(result, sources[2], instruction->type, wants_larger) : result;
}

static uint64_t median(const Instruction *instruction, const uint64_t *sources, const double *values)
{
    if (isnan(values[0]) || isnan(values[1]) || isnan(values[2]))
        return extreme_of_all(instruction, sources, false);
    double greatest = fmax(fmax(values[0], values[1]), values[2]);
    unsigned dropped = values[0] == greatest ? 0 : values[1] == greatest ? 1 : 2;
    return extreme(sources[dropped == 0], sources[dropped == 2 ? 1 : 2], instruction->type, true);
}

/* The bit of v_cmp_class's mask that stands for the value. */
static unsigned class_of(uint64_t bits, double value, Type type)
{
    if (isnan(value))
        return !is_signalling(bits, type);
    unsigned size = isinf(value) ? 3 : exponent_field(bits, type) ? 2 : value != 0;
    return signbit(value) ? 5 - size : 6 + size;
}

/* The f32 approximations take denormals for zero, going in and coming out. */
static double flush(double value, Type type)
{
    return type == F32 && is_tiny((float)value, F32) ? copysign(0, value) : value;
}

static double approximate(Operation operation, double x)
{
    switch (operation) {
    case RECIPROCAL: return 1 / x;
    case SQUARE_ROOT: return sqrt(x);
    case RECIPROCAL_ROOT: return 1 / sqrt(x);
    case POWER_OF_TWO: return exp2(x);
    case LOGARITHM: return log2(x);
    case SINE: return fmod(x, 0.5) == 0 ? copysign(0, x) : sin(2 * M_PI * fmod(x, 1));
    default: return fabs(fmod(x, 0.5)) == 0.25 ? 0 : cos(2 * M_PI * fmod(x, 1));
    }
}

static double fused_multiply_add(const double *values, Type type)
{
    return type == F32 ? fmaf(values[0], values[1], values[2]) : fma(values[0], values[1], values[2]);
}

/* Scales the first source, which is the denominator (the second) or the numerator (the third), so that no step of a
 * division overflows or loses bits to a denormal. The flag says that the quotient is scaled too. */
static Outcome scale_for_division(const uint64_t *sources, const double *values, Type type)
{
    const Format *format = &formats[type];
    long double denominator = values[1], numerator = values[2];
    if (denominator == 0 || numerator == 0)
        return (Outcome){real_to_bits(NAN, type), false};
    bool is_denominator = values[0] == values[1], is_quotient_tiny = is_tiny(numerator / denominator, type);
    bool is_quotient_scaled = false;
    int direction = 0;
    if (exponent_field(sources[2], type) - exponent_field(sources[1], type) >= format->division_gap)
        is_quotient_scaled = true, direction = is_denominator;
    else if (is_tiny(denominator, type))
        direction = 1;
    else if (is_tiny(1 / denominator, type))
        is_quotient_scaled = is_quotient_tiny, direction = is_quotient_tiny && !is_denominator ? 0 : -1;
    else if (is_quotient_tiny)
        is_quotient_scaled = true, direction = !is_denominator;
    else if (exponent_field(sources[2], type) <= format->fraction_bits + 1)
        direction = 1;
    return (Outcome){real_to_bits(ldexp(values[0], direction * format->division_scale), type), is_quotient_scaled};
}

/* The last step of a division whose quotient was scaled. It must round only once even where the result is denormal,
 * so the wide sum is rounded to odd first. */
static double unscale_quotient(const double *values, Type type)
{
    long double sum = fmal(values[0], values[1], values[2]), error = fmal(values[0], values[1], values[2] - sum);
    if (isfinite(sum) && error != 0 && !(float_to_bits(sum, 80) & 1))
        sum = nextafterl(sum, error > 0 ? INFINITY : -INFINITY);
    sum = ldexpl(sum, fabs(values[2]) >= 2 ? formats[type].division_scale : -formats[type].division_scale);
    return type == F32 ? (float)sum : (double)sum;
}

static double fix_up_quotient(double quotient, double denominator, double numerator)
{
    double exact = numerator / denominator;
    if (!isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0)
        return exact;
    /* The steps give a NaN only where they overflowed. */
    return copysign(isnan(quotient) ? INFINITY : quotient, exact);
}

static uint64_t narrow_for_packing(const Instruction *instruction, double value)
{
    Type type = instruction->detail;
    if (instruction->operation == PACK_ROUNDED)
        return real_to_bits(value, type);
    if (instruction->operation == PACK_NORMALISED) {
        double scale = (double)low_mask(16 - is_signed(type));
        return isnan(value) ? 0 : (uint16_t)real_to_bits(rint(fmax(value, -1) * scale), type);
    }
    uint64_t nearest = real_to_bits(value, F16);
    return nearest - (fabs(real_from_bits(nearest, F16)) > fabs(value));
}

static double compute_value(const Instruction *instruction, const uint64_t *sources, const double *values)
{
    double x = values[0], y = values[1];
    Type type = instruction->type;
    int exponent = 0;
    switch (instruction->operation) {
    case CONVERT: return x;
    case ADD: return x + y;
    case SUBTRACT: return x - y;
    case MULTIPLY: return x * y;
    case MULTIPLY_ADD: return fused_multiply_add(values, type);
    case MINIMUM: return real_from_bits(extreme_of_all(instruction, sources, false), type);
    case MAXIMUM: return real_from_bits(extreme_of_all(instruction, sources, true), type);
    case MEDIAN: return real_from_bits(median(instruction, sources, values), type);
    case MINIMUM_OR_NAN:
    case MAXIMUM_OR_NAN:
        if (isnan(x) || isnan(y) || isnan(values[2]))
            return NAN;
        return real_from_bits(extreme_of_all(instruction, sources, instruction->operation == MAXIMUM_OR_NAN), type);
    case FLOOR: return floor(x);
    case CEILING: return ceil(x);
    case TRUNCATE: return trunc(x);
    case ROUND_EVEN: return rint(x);
    case FRACTION: return isfinite(x) ? fmin(x - floor(x), 1 - ldexp(0.5, -formats[type].fraction_bits)) : NAN;
    case MANTISSA: return frexp(x, &exponent);
    case EXPONENT: return isfinite(frexp(x, &exponent)) ? exponent : 0;
    case SCALE: return ldexp(x, (int)y);
    case DIVIDE_FMA: return sources[3] ? unscale_quotient(values, type) : fused_multiply_add(values, type);
    case DIVIDE_FIXUP: return fix_up_quotient(x, y, values[2]);
    case DOT_PRODUCT:
        return real_from_bits(sources[0], F16) * real_from_bits(sources[1], F16) +
               real_from_bits(sources[0] >> 16, F16) * real_from_bits(sources[1] >> 16, F16) + values[2];
    default: return flush(approximate(instruction->operation, flush(x, type)), type);
    }
}

/* The host's choice of NaN must not show: a NaN result is the first NaN source made quiet, or else the positive one. */
static double choose_nan(const double *values)
{
    for (unsigned i = 0; i < 3; i++)
        if (isnan(values[i]))
            return (Double){.bits = (Double){.value = values[i]}.bits | quiet_bit(F64)}.value;
    return NAN;
}

Outcome compute_real(const Instruction *instruction, const uint64_t *sources)
{
    Type type = instruction->type;
    bool is_atomic = instruction->unit == UNIT_MEMORY;
    double values[3];
    for (unsigned i = 0; i < 3; i++)
        values[i] = real_from_bits(sources[i], is_atomic ? type : instruction->sources[i].type);
    double x = values[0], y = values[1];
    switch (instruction->operation) {
    case COMPARE:
        return (Outcome){0, instruction->detail & (x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED)};
    case CLASSIFY: return (Outcome){0, sources[1] >> class_of(sources[0], x, type) & 1};
    case DIVIDE_SCALE: return scale_for_division(sources, values, type);
    case PACK: return (Outcome){sources[0] | sources[1] << 16, false};
    case PACK_ROUNDED:
    case PACK_TOWARD_ZERO:
    case PACK_NORMALISED:
        return (Outcome){narrow_for_packing(instruction, x) | narrow_for_packing(instruction, y) << 16, false};
    default: break;
    }
    double value = compute_value(instruction, sources, values);
    if (instruction->traits & CLAMPS)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    return (Outcome){
        real_to_bits(isnan(value) ? choose_nan(values) : value, is_atomic ? type : instruction->result.type), false};
}
