/* <math.h> for GPU programs, by the host's functions of the same precision, so that both targets print the same. */
#include "simulator/arithmetic.h"
#include "simulator/library.h"

#include <math.h>

typedef enum { UNARY, BINARY, TO_INTEGER, FUSED, SCALING, SPLIT_EXPONENT, SPLIT_WHOLE } Shape;

#define OF_ONE(name) {#name, UNARY, name, name##f, NULL, NULL}
#define OF_TWO(name) {#name, BINARY, NULL, NULL, name, name##f}
#define ROUNDING(name, rounder) {#name, TO_INTEGER, rounder, rounder##f, NULL, NULL}

static const struct {
    const char *name;
    Shape shape;
    double (*of_double)(double);
    float (*of_float)(float);
    double (*of_doubles)(double, double);
    float (*of_floats)(float, float);
} functions[] = {
    OF_ONE(fabs),
    OF_ONE(floor),
    OF_ONE(ceil),
    OF_ONE(trunc),
    OF_ONE(round),
    OF_ONE(rint),
    OF_ONE(nearbyint),
    OF_ONE(sqrt),
    OF_ONE(cbrt),
    OF_ONE(exp),
    OF_ONE(exp2),
    OF_ONE(log),
    OF_ONE(log2),
    OF_ONE(log10),
    OF_ONE(sin),
    OF_ONE(cos),
    OF_ONE(tan),
    OF_ONE(asin),
    OF_ONE(acos),
    OF_ONE(atan),
    OF_ONE(sinh),
    OF_ONE(cosh),
    OF_ONE(tanh),
    OF_TWO(copysign),
    OF_TWO(fmin),
    OF_TWO(fmax),
    OF_TWO(fdim),
    OF_TWO(fmod),
    OF_TWO(remainder),
    OF_TWO(nextafter),
    OF_TWO(pow),
    OF_TWO(atan2),
    OF_TWO(hypot),
    ROUNDING(lrint, rint),
    ROUNDING(llrint, rint),
    ROUNDING(lround, round),
    ROUNDING(llround, round),
    {"fma", .shape = FUSED},
    {"ldexp", .shape = SCALING},
    {"scalbn", .shape = SCALING},
    {"frexp", .shape = SPLIT_EXPONENT},
    {"modf", .shape = SPLIT_WHOLE},
};

const char *math_function_name(unsigned number) { return number < COUNT_OF(functions) ? functions[number].name : NULL; }

static double take_real(Call *call, Type type)
{
    return real_from_bits(type == F32 ? take_int(call) : take_long(call), type);
}

static void store_through_argument(Call *call, uint64_t bits, unsigned size)
{
    memcpy(fill_bytes(call, take_long(call), size), &bits, size);
}

uint64_t call_math_function(Call *call, unsigned number, Type type)
{
    Shape shape = functions[number].shape;
    double x = take_real(call, type), y = shape == BINARY || shape == FUSED ? take_real(call, type) : 0, result;
    int exponent;
    switch (shape) {
    case UNARY: result = type == F32 ? functions[number].of_float(x) : functions[number].of_double(x); break;
    case BINARY: result = type == F32 ? functions[number].of_floats(x, y) : functions[number].of_doubles(x, y); break;
    case TO_INTEGER: return llrint(functions[number].of_double(x));
    case FUSED: result = type == F32 ? fmaf(x, y, take_real(call, type)) : fma(x, y, take_real(call, type)); break;
    case SCALING: result = ldexp(x, (int)take_int(call)); break;
    case SPLIT_EXPONENT:
        result = frexp(x, &exponent);
        store_through_argument(call, exponent, sizeof(int32_t));
        break;
    default: result = modf(x, &y); store_through_argument(call, real_to_bits(y, type), type_width(type) / 8);
    }
    return real_to_bits(result, type);
}
