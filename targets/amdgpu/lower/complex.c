/* Complex products and quotients, for which the front end calls libgcc. A code object has none, so they are computed in
 * line. Where the formula gives two NaNs, the infinity or the zero that C's annex G asks for is recovered. */
#include "amdgpu/lower/lower.h"

#include <float.h>

typedef struct {
    NodeId real, imaginary;
} Complex;

static NodeId times(Function *fn, NodeId a, NodeId b) { return build_binary(fn, OP_FMUL, a, b); }
static NodeId either(Function *fn, NodeId a, NodeId b) { return build_binary(fn, OP_OR, a, b); }
static NodeId both(Function *fn, NodeId a, NodeId b) { return build_binary(fn, OP_AND, a, b); }

static NodeId has_part(Function *fn, Complex z, unsigned classes)
{
    return either(fn, build_class_test(fn, z.real, classes), build_class_test(fn, z.imaginary, classes));
}

static NodeId is_lost(Function *fn, Complex z) { return build_not(fn, has_part(fn, z, FLOAT_ANY_CLASS & ~FLOAT_NAN)); }

static Complex choose(Function *fn, NodeId condition, Complex first, Complex second)
{
    return (Complex){build_select(fn, condition, first.real, second.real),
                     build_select(fn, condition, first.imaginary, second.imaginary)};
}

static Complex scaled_by(Function *fn, Complex z, NodeId factor)
{
    return (Complex){times(fn, factor, z.real), times(fn, factor, z.imaginary)};
}

static Complex plain_product(Function *fn, Complex z, Complex w)
{
    return (Complex){build_binary(fn, OP_FSUB, times(fn, z.real, w.real), times(fn, z.imaginary, w.imaginary)),
                     build_binary(fn, OP_FADD, times(fn, z.real, w.imaginary), times(fn, z.imaginary, w.real))};
}

static NodeId part_of_direction(Function *fn, NodeId part, NodeId is_infinite)
{
    NodeId size = build_cast(fn, OP_UITOFP, node_type(fn, part), build_class_test(fn, part, FLOAT_INFINITY));
    NodeId changes = either(fn, is_infinite, build_class_test(fn, part, FLOAT_NAN));
    return build_select(fn, changes, build_binary(fn, OP_COPYSIGN, size, part), part);
}

/* A finite number that points the same way. A NaN counts as zero. */
static Complex direction(Function *fn, Complex z)
{
    NodeId is_infinite = has_part(fn, z, FLOAT_INFINITY);
    return (Complex){part_of_direction(fn, z.real, is_infinite), part_of_direction(fn, z.imaginary, is_infinite)};
}

static Complex product(Function *fn, Complex z, Complex w)
{
    Complex plain = plain_product(fn, z, w);
    NodeId overflows = either(fn, has_part(fn, scaled_by(fn, z, w.real), FLOAT_INFINITY),
                              has_part(fn, scaled_by(fn, z, w.imaginary), FLOAT_INFINITY));
    NodeId is_infinite =
        either(fn, overflows, either(fn, has_part(fn, z, FLOAT_INFINITY), has_part(fn, w, FLOAT_INFINITY)));
    Complex infinite =
        scaled_by(fn, plain_product(fn, direction(fn, z), direction(fn, w)), float_like(fn, z.real, __builtin_inf()));
    return choose(fn, both(fn, is_lost(fn, plain), is_infinite), infinite, plain);
}

static Complex shifted(Function *fn, Complex z, NodeId power)
{
    return (Complex){build_ldexp(fn, z.real, power), build_ldexp(fn, z.imaginary, power)};
}

/* Gives the greater part that exponent. Returns the power of two taken out. */
static NodeId normalise(Function *fn, Complex *z, int exponent)
{
    NodeId size = build_binary(fn, OP_FMAX, build_unary(fn, OP_FABS, z->real), build_unary(fn, OP_FABS, z->imaginary));
    size = build_binary(fn, OP_FMIN, size, float_like(fn, size, DBL_MAX));
    NodeId power = build_with_integer(fn, OP_SUB, build_exponent(fn, size), exponent);
    *z = shifted(fn, *z, build_binary(fn, OP_SUB, build_integer(fn, TYPE_I32, 0), power));
    return power;
}

static Complex quotient(Function *fn, Complex z, Complex w)
{
    /* With a divisor near 1, nothing overflows, and the dividend's lesser part is as far as can be from underflow. */
    enum { DIVIDEND_EXPONENT = 1020 };
    w.imaginary = build_unary(fn, OP_FNEG, w.imaginary);
    NodeId above = normalise(fn, &z, DIVIDEND_EXPONENT), below = normalise(fn, &w, 0);
    NodeId norm = build_binary(fn, OP_FADD, times(fn, w.real, w.real), times(fn, w.imaginary, w.imaginary));
    Complex plain = plain_product(fn, z, w);
    plain = (Complex){build_binary(fn, OP_FDIV, plain.real, norm), build_binary(fn, OP_FDIV, plain.imaginary, norm)};
    plain = shifted(fn, plain, build_binary(fn, OP_SUB, above, below));

    NodeId infinity = float_like(fn, norm, __builtin_inf()), zero = float_like(fn, norm, 0);
    NodeId grows =
        both(fn, has_part(fn, z, FLOAT_INFINITY), build_not(fn, has_part(fn, w, FLOAT_NAN | FLOAT_INFINITY)));
    NodeId vanishes =
        both(fn, has_part(fn, w, FLOAT_INFINITY), build_not(fn, has_part(fn, z, FLOAT_NAN | FLOAT_INFINITY)));
    Complex limit =
        scaled_by(fn, plain_product(fn, direction(fn, z), direction(fn, w)), build_select(fn, grows, infinity, zero));
    Complex recovered = choose(fn, build_compare(fn, OP_FOEQ, norm, zero),
                               scaled_by(fn, z, build_binary(fn, OP_COPYSIGN, infinity, w.real)),
                               choose(fn, either(fn, grows, vanishes), limit, plain));
    return choose(fn, is_lost(fn, plain), recovered, plain);
}

static Complex converted(Function *fn, Opcode op, Type type, Complex z)
{
    return (Complex){build_cast(fn, op, type, z.real), build_cast(fn, op, type, z.imaginary)};
}

/* The type of the parts, if the call has libgcc's signature. A pair of halves comes back as one word. */
static Type part_type(const Function *fn, NodeId call)
{
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[call].immediate);
    Type part = signature->parameter_count == 4 ? signature->parameters[0].type : TYPE_VOID;
    bool fits = is_float(part) && !is_vector(part) && signature->result_count == (part == TYPE_F16 ? 1 : 2);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        fits &= signature->parameters[i].type == part;
    for (uint32_t i = 0; i < signature->result_count; i++)
        fits &= type_bits(signature->results[i].type) == word_count(part) * WORD_BITS;
    return fits ? part : TYPE_VOID;
}

bool expand_complex_call(Function *fn, NodeId call, const char *name)
{
    bool divides = strncmp(name, "__div", 5) == 0;
    if ((!divides && strncmp(name, "__mul", 5) != 0) || !name[5] || strcmp(name + 6, "c3") != 0)
        return false;
    Type part = part_type(fn, call);
    if (part == TYPE_VOID)
        return false;
    Complex z = {operand(fn, call, 1), operand(fn, call, 2)}, w = {operand(fn, call, 3), operand(fn, call, 4)};
    if (divides) {
        z = converted(fn, OP_FPEXT, TYPE_F64, z), w = converted(fn, OP_FPEXT, TYPE_F64, w);
        z = converted(fn, OP_FPTRUNC, part, quotient(fn, z, w));
    } else {
        z = product(fn, z, w);
    }
    if (part == TYPE_F16) {
        NodeId pair = build_insert(fn, BUILD(fn, OP_SPLAT, vector_type(part, 2), z.real), z.imaginary, 1);
        replace_node(fn, call, build_reinterpret(fn, node_type(fn, call), pair));
        return true;
    }
    for (NodeId result; result = fn->nodes[call].next, node_op(fn, result) == OP_RESULT;)
        replace_node(fn, result,
                     build_reinterpret(fn, node_type(fn, result), fn->nodes[result].immediate ? z.imaginary : z.real));
    delete_node(fn, call);
    return true;
}
