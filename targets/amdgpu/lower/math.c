/* The functions of <math.h> that clang computes in line, since a code object has no library to call. Those of doubles
 * are exact. The exponentials and logarithms are good to about two ulps, and sinf and cosf to the absolute error of the
 * instructions, for arguments up to about 2^29. */
#include "amdgpu/lower/lower.h"

static NodeId wide_product(Function *fn, NodeId value, long double factor)
{
    return build_binary(fn, OP_FMUL, build_cast(fn, OP_FPEXT, TYPE_F64, value), build_float(fn, TYPE_F64, factor));
}

/* Adding just under a half never carries a fraction that is below one half. */
static NodeId rounded(Function *fn, NodeId x)
{
    NodeId almost_half = float_like(fn, x, node_type(fn, x) == TYPE_F32 ? 0.5L - 0x1p-25L : 0.5L - 0x1p-54L);
    return build_unary(fn, OP_FTRUNC, build_binary(fn, OP_FADD, x, build_binary(fn, OP_COPYSIGN, almost_half, x)));
}

static NodeId split_off_exponent(Function *fn, NodeId x, NodeId address)
{
    build_store(fn, address, build_exponent(fn, x), aligned_access(WORD_BYTES));
    return build_unary(fn, AMDGPU_FREXP_MANT, x);
}

/* Each round takes away the divisor times the greatest power of two that fits, which is exact. */
static NodeId float_remainder(Function *fn, NodeId call, NodeId x, NodeId y)
{
    NodeId divisor = build_unary(fn, OP_FABS, y), nan = float_like(fn, x, __builtin_nanl(""));
    NodeId is_invalid = build_binary(fn, OP_OR, build_class_test(fn, x, FLOAT_NAN | FLOAT_INFINITY),
                                     build_compare(fn, OP_FULE, divisor, float_like(fn, x, 0)));
    NodeId start = build_select(fn, is_invalid, nan, build_unary(fn, OP_FABS, x));
    InsertedLoop loop = begin_loop(fn, call);
    NodeId left = build_loop_phi(fn, loop, start);
    NodeId gap = build_binary(fn, OP_SUB, build_exponent(fn, left), build_exponent(fn, divisor));
    NodeId is_too_great = build_compare(fn, OP_FOLT, left, build_ldexp(fn, divisor, gap));
    NodeId part =
        build_ldexp(fn, divisor, build_binary(fn, OP_SUB, gap, build_cast(fn, OP_ZEXT, TYPE_I32, is_too_great)));
    NodeId goes_on = build_compare(fn, OP_FOLE, divisor, left);
    append_operand(fn, left, build_binary(fn, OP_FSUB, left, part));
    end_loop(fn, loop, goes_on);
    return build_binary(fn, OP_COPYSIGN, left, x);
}

/* The instruction flushes denormals, so it gets only the fraction. The bounds keep that finite, and let a NaN pass. */
static NodeId power_of_two(Function *fn, NodeId x, long double factor)
{
    enum { BOUND = 256 };
    x = build_select(fn, build_compare(fn, OP_FOLT, float_like(fn, x, BOUND), x), float_like(fn, x, BOUND), x);
    x = build_select(fn, build_compare(fn, OP_FOLT, x, float_like(fn, x, -BOUND)), float_like(fn, x, -BOUND), x);
    NodeId power = factor == 1 ? x : wide_product(fn, x, factor), whole = build_unary(fn, OP_RINT, power);
    NodeId fraction = build_cast(fn, OP_FPTRUNC, TYPE_F32, build_binary(fn, OP_FSUB, power, whole));
    return build_ldexp(fn, build_unary(fn, AMDGPU_EXP, fraction), BUILD(fn, AMDGPU_TO_SIGNED, TYPE_I32, whole));
}

static NodeId logarithm(Function *fn, NodeId x, long double factor)
{
    enum { LIFT = 32 };
    NodeId is_tiny = build_compare(fn, OP_FOLT, x, float_like(fn, x, 0x1p-126));
    NodeId lifted = build_ldexp(
        fn, x, build_select(fn, is_tiny, build_integer(fn, TYPE_I32, LIFT), build_integer(fn, TYPE_I32, 0)));
    NodeId binary = build_binary(fn, OP_FSUB, build_unary(fn, AMDGPU_LOG, lifted),
                                 build_select(fn, is_tiny, float_like(fn, x, LIFT), float_like(fn, x, 0)));
    return factor == 1 ? binary : build_cast(fn, OP_FPTRUNC, TYPE_F32, wide_product(fn, binary, factor));
}

/* The instructions take turns, not radians. */
static NodeId circular(Function *fn, Opcode op, NodeId x)
{
    NodeId turns = wide_product(fn, x, 0.15915494309189533577L);
    NodeId part = build_binary(fn, OP_FSUB, turns, build_unary(fn, OP_RINT, turns));
    return build_unary(fn, op, build_cast(fn, OP_FPTRUNC, TYPE_F32, part));
}

typedef enum {
    ROUND,
    LROUND,
    LLROUND,
    LRINT,
    LLRINT,
    LDEXP,
    SCALBN,
    FREXP,
    FMOD,
    EXP2,
    EXP,
    LOG2,
    LOG,
    LOG10,
    SIN,
    COS,
    NO_FUNCTION
} MathFunction;

static const char names[NO_FUNCTION][8] = {"round", "lround", "llround", "lrint", "llrint", "ldexp", "scalbn", "frexp",
                                           "fmod",  "exp2",   "exp",     "log2",  "log",    "log10", "sin",    "cos"};

static NodeId expand(Function *fn, MathFunction function, NodeId call)
{
    NodeId x = operand(fn, call, 1), y = operand(fn, call, operand_count(fn, call) - 1);
    switch (function) {
    case ROUND: return rounded(fn, x);
    case LROUND:
    case LLROUND: return build_cast(fn, OP_FPTOSI, TYPE_I64, rounded(fn, x));
    case LRINT:
    case LLRINT: return build_cast(fn, OP_FPTOSI, TYPE_I64, build_unary(fn, OP_RINT, x));
    case LDEXP:
    case SCALBN: return build_ldexp(fn, x, y);
    case FREXP: return split_off_exponent(fn, x, y);
    case FMOD: return float_remainder(fn, call, x, y);
    case EXP2: return power_of_two(fn, x, 1);
    case EXP: return power_of_two(fn, x, 1.44269504088896340736L);
    case LOG2: return logarithm(fn, x, 1);
    case LOG: return logarithm(fn, x, 0.69314718055994530942L);
    case LOG10: return logarithm(fn, x, 0.30102999566398119521L);
    default: return circular(fn, function == SIN ? AMDGPU_SIN : AMDGPU_COS, x);
    }
}

/* A program may give such a name to a function of another type. */
static bool has_standard_type(const Function *fn, NodeId call, MathFunction function, Type real)
{
    Type result = function >= LROUND && function <= LLRINT ? TYPE_I64 : real;
    Type last = function == LDEXP || function == SCALBN ? TYPE_I32 : function == FREXP ? TYPE_POINTER : real;
    uint32_t count = function >= LDEXP && function <= FMOD ? 2 : 1;
    return node_type(fn, call) == result && operand_count(fn, call) == count + 1 &&
           node_type(fn, operand(fn, call, 1)) == real && node_type(fn, operand(fn, call, count)) == last &&
           (function < EXP2 || real == TYPE_F32);
}

bool expand_math_call(Function *fn, NodeId call)
{
    SymbolId callee = direct_callee(fn, call);
    if (!callee || symbol_at(fn->module, callee)->is_defined)
        return false;
    const char *name = symbol_name(fn->module, callee);
    if (expand_complex_call(fn, call, name))
        return true;
    for (MathFunction function = 0; function < NO_FUNCTION; function++) {
        size_t length = strlen(names[function]);
        if (strncmp(name, names[function], length) != 0 ||
            (name[length] && (!strchr("fl", name[length]) || name[length + 1])) ||
            !has_standard_type(fn, call, function, name[length] == 'f' ? TYPE_F32 : TYPE_F64))
            continue;
        replace_node(fn, call, expand(fn, function, call));
        return true;
    }
    return false;
}
