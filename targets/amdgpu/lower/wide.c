/* Division of 128-bit integers, and their conversions to and from floats. A code object has no libgcc to call. */
#include "amdgpu/lower/lower.h"

enum { HALF = 64, SIGN = 127 };

static NodeId sign_of(Function *fn, NodeId value) { return build_with_integer(fn, OP_ASHR, value, SIGN); }

/* The top 64 bits keep a trace of the rest, so only their conversion rounds. */
static NodeId unsigned_to_float(Function *fn, Type type, NodeId value)
{
    NodeId shift = build_with_integer(fn, OP_AND, build_unary(fn, OP_CTLZ, value), SIGN);
    NodeId moved = build_binary(fn, OP_SHL, value, shift);
    NodeId is_inexact =
        build_compare(fn, OP_NE, build_resize(fn, TYPE_I64, moved, false), build_integer(fn, TYPE_I64, 0));
    NodeId top =
        build_binary(fn, OP_OR, build_resize(fn, TYPE_I64, build_with_integer(fn, OP_LSHR, moved, HALF), false),
                     build_cast(fn, OP_ZEXT, TYPE_I64, is_inexact));
    NodeId scale =
        build_binary(fn, OP_SUB, build_integer(fn, TYPE_I32, HALF), build_resize(fn, TYPE_I32, shift, false));
    return build_ldexp(fn, build_cast(fn, OP_UITOFP, type, top), scale);
}

/* An integer that a float cannot hold exactly is too great for a half, so nothing is rounded twice. */
static NodeId to_float(Function *fn, Type type, NodeId value, bool is_signed)
{
    NodeId size = unsigned_to_float(fn, type == TYPE_F16 ? TYPE_F32 : type,
                                    is_signed ? negated_if(fn, value, sign_of(fn, value)) : value);
    size = build_cast(fn, OP_FPTRUNC, type, size);
    NodeId is_negative = build_compare(fn, OP_SLT, value, build_integer(fn, TYPE_I128, 0));
    return is_signed ? build_select(fn, is_negative, build_unary(fn, OP_FNEG, size), size) : size;
}

/* Of a double that is not negative. Each step is exact. */
static NodeId whole_part(Function *fn, NodeId value)
{
    NodeId high = build_unary(fn, OP_FTRUNC, build_binary(fn, OP_FMUL, value, build_float(fn, TYPE_F64, 0x1p-64)));
    NodeId low = BUILD(fn, OP_FMA, TYPE_F64, high, build_float(fn, TYPE_F64, -0x1p64), value);
    high = build_cast(fn, OP_ZEXT, TYPE_I128, build_cast(fn, OP_FPTOUI, TYPE_I64, high));
    low = build_cast(fn, OP_ZEXT, TYPE_I128, build_cast(fn, OP_FPTOUI, TYPE_I64, low));
    return build_binary(fn, OP_OR, build_with_integer(fn, OP_SHL, high, HALF), low);
}

static NodeId from_float(Function *fn, NodeId value, bool is_signed)
{
    value = build_cast(fn, OP_FPEXT, TYPE_F64, value);
    NodeId size = whole_part(fn, build_unary(fn, OP_FABS, value));
    NodeId bits = build_cast(fn, OP_SEXT, TYPE_I128, build_reinterpret(fn, TYPE_I64, value));
    return is_signed ? negated_if(fn, size, sign_of(fn, bits)) : size;
}

/* Good to two roundings, which the reciprocal's bias allows for. */
static NodeId approximately(Function *fn, NodeId value)
{
    NodeId high = build_resize(fn, TYPE_I64, build_with_integer(fn, OP_LSHR, value, HALF), false);
    return BUILD(fn, OP_FMA, TYPE_F64, build_cast(fn, OP_UITOFP, TYPE_F64, high), build_float(fn, TYPE_F64, 0x1p64),
                 build_cast(fn, OP_UITOFP, TYPE_F64, build_resize(fn, TYPE_I64, value, false)));
}

/* Each round finds 47 bits of the quotient, so three leave at most 1. */
static NodeId unsigned_division(Function *fn, NodeId left, NodeId divisor, bool wants_remainder)
{
    NodeId reciprocal = short_reciprocal(fn, approximately(fn, divisor)), quotient = build_integer(fn, TYPE_I128, 0);
    for (unsigned round = 0; round < 3; round++) {
        NodeId part = whole_part(fn, build_binary(fn, OP_FMUL, approximately(fn, left), reciprocal));
        quotient = build_binary(fn, OP_ADD, quotient, part);
        left = build_binary(fn, OP_SUB, left, build_binary(fn, OP_MUL, part, divisor));
    }
    return finish_division(fn, quotient, left, divisor, wants_remainder);
}

static NodeId expand(Function *fn, Opcode op, Type type, NodeId first, NodeId last)
{
    if (op == OP_SITOFP || op == OP_UITOFP)
        return to_float(fn, type, first, op == OP_SITOFP);
    if (op == OP_FPTOSI || op == OP_FPTOUI)
        return from_float(fn, first, op == OP_FPTOSI);
    return divide_sizes(fn, op, first, last, unsigned_division);
}

void expand_wide_arithmetic(Function *fn)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (!is_wide_arithmetic(fn, id))
            continue;
        NodeId first = operand(fn, id, 0), last = operand(fn, id, operand_count(fn, id) - 1);
        Type type = node_type(fn, id);
        fn->position = fn->nodes[id].position;
        fn->cursor = before_node(fn, id);
        replace_node(fn, id, is_vector(type) ? scalarise_node(fn, id) : expand(fn, node_op(fn, id), type, first, last));
    }
}
