/* Division and square roots, from the hardware's approximate reciprocals. Those have no exact definition, so these are
 * algorithms, with their error bounds argued here, and not rules. They ask of v_rcp_f64 and v_rsq_f64 a relative error
 * below 2^-20; the manual promises 2^-23. Doubles run at full rate on these processors, so integers are divided there.
 */
#include "amdgpu/lower/lower.h"

static NodeId product(Function *fn, NodeId a, NodeId b) { return build_binary(fn, OP_FMUL, a, b); }
static NodeId fused(Function *fn, NodeId a, NodeId b, NodeId c) { return BUILD(fn, OP_FMA, node_type(fn, a), a, b, c); }

/* c - a * b, rounded once. */
static NodeId residual(Function *fn, NodeId c, NodeId a, NodeId b)
{
    return fused(fn, build_unary(fn, OP_FNEG, a), b, c);
}

/* A Newton step squares the relative error of an estimate of 1 / divisor, and here adds `bias` to it. */
static NodeId refined_reciprocal(Function *fn, NodeId divisor, NodeId estimate, long double bias)
{
    return fused(fn, residual(fn, float_like(fn, divisor, 1 + bias), divisor, estimate), estimate, estimate);
}

/* ---- Integers ---- */

/* The product is too great by a factor between 1 + 2^-37 and 1 + 2^-35. That is enough to reach an exact quotient, and
 * for a dividend below 2^32 too little to reach the next integer from one that is 1 / divisor short of it. */
static NodeId narrow_quotient(Function *fn, NodeId dividend, NodeId divisor, bool is_signed)
{
    Opcode convert = is_signed ? OP_SITOFP : OP_UITOFP;
    NodeId d = build_cast(fn, convert, TYPE_F64, build_resize(fn, TYPE_I32, divisor, is_signed));
    NodeId n = build_cast(fn, convert, TYPE_F64, build_resize(fn, TYPE_I32, dividend, is_signed));
    NodeId reciprocal = refined_reciprocal(fn, d, build_unary(fn, AMDGPU_RCP, d), 0x1p-36);
    NodeId quotient =
        BUILD(fn, is_signed ? AMDGPU_TO_SIGNED : AMDGPU_TO_UNSIGNED, TYPE_I32, product(fn, n, reciprocal));
    return build_resize(fn, node_type(fn, dividend), quotient, false);
}

static NodeId remainder_of(Function *fn, NodeId dividend, NodeId divisor, NodeId quotient)
{
    return build_binary(fn, OP_SUB, dividend, build_binary(fn, OP_MUL, quotient, divisor));
}

NodeId short_reciprocal(Function *fn, NodeId divisor)
{
    return refined_reciprocal(fn, divisor, refined_reciprocal(fn, divisor, build_unary(fn, AMDGPU_RCP, divisor), 0),
                              -0x1p-48);
}

NodeId finish_division(Function *fn, NodeId quotient, NodeId left, NodeId divisor, bool wants_remainder)
{
    NodeId is_short = build_compare(fn, OP_ULE, divisor, left);
    if (wants_remainder)
        return build_select(fn, is_short, build_binary(fn, OP_SUB, left, divisor), left);
    return build_binary(fn, OP_ADD, quotient, build_cast(fn, OP_ZEXT, node_type(fn, left), is_short));
}

/* The first estimate leaves a quotient of at most 2^17 + 1, and the second one of at most 1. */
static NodeId long_division(Function *fn, NodeId dividend, NodeId divisor, bool wants_remainder)
{
    NodeId reciprocal = short_reciprocal(fn, build_cast(fn, OP_UITOFP, TYPE_F64, divisor));
    NodeId first =
        build_cast(fn, OP_FPTOUI, TYPE_I64, product(fn, build_cast(fn, OP_UITOFP, TYPE_F64, dividend), reciprocal));
    NodeId left = remainder_of(fn, dividend, divisor, first);
    NodeId estimate = product(fn, build_cast(fn, OP_UITOFP, TYPE_F64, left), reciprocal);
    NodeId second = build_cast(fn, OP_ZEXT, TYPE_I64, BUILD(fn, AMDGPU_TO_UNSIGNED, TYPE_I32, estimate));
    return finish_division(fn, build_binary(fn, OP_ADD, first, second), remainder_of(fn, left, divisor, second),
                           divisor, wants_remainder);
}

NodeId negated_if(Function *fn, NodeId value, NodeId sign)
{
    return build_binary(fn, OP_SUB, build_binary(fn, OP_XOR, value, sign), sign);
}

NodeId divide_sizes(Function *fn, Opcode op, NodeId dividend, NodeId divisor, UnsignedDivision *divide)
{
    bool wants_remainder = op == OP_UREM || op == OP_SREM;
    if (op == OP_UDIV || op == OP_UREM)
        return divide(fn, dividend, divisor, wants_remainder);
    int64_t top = lane_bits(node_type(fn, dividend)) - 1;
    NodeId dividend_sign = build_with_integer(fn, OP_ASHR, dividend, top),
           divisor_sign = build_with_integer(fn, OP_ASHR, divisor, top);
    NodeId size =
        divide(fn, negated_if(fn, dividend, dividend_sign), negated_if(fn, divisor, divisor_sign), wants_remainder);
    return negated_if(fn, size,
                      wants_remainder ? dividend_sign : build_binary(fn, OP_XOR, dividend_sign, divisor_sign));
}

static NodeId integer_division(Function *fn, Opcode op, NodeId dividend, NodeId divisor)
{
    if (node_type(fn, dividend) == TYPE_I64)
        return divide_sizes(fn, op, dividend, divisor, long_division);
    NodeId quotient = narrow_quotient(fn, dividend, divisor, op == OP_SDIV || op == OP_SREM);
    return op == OP_UREM || op == OP_SREM ? remainder_of(fn, dividend, divisor, quotient) : quotient;
}

/* ---- Floats ---- */

/* The manual's sequence. A float has more than twice the bits of a half, so rounding a quotient twice is harmless. */
static NodeId float_division(Function *fn, NodeId dividend, NodeId divisor)
{
    Type type = node_type(fn, dividend);
    if (type == TYPE_F16)
        return build_cast(fn, OP_FPTRUNC, type,
                          float_division(fn, build_cast(fn, OP_FPEXT, TYPE_F32, dividend),
                                         build_cast(fn, OP_FPEXT, TYPE_F32, divisor)));
    NodeId d = BUILD(fn, AMDGPU_DIV_SCALE, type, divisor, divisor, dividend);
    NodeId n = BUILD(fn, AMDGPU_DIV_SCALE, type, dividend, divisor, dividend);
    NodeId reciprocal = refined_reciprocal(fn, d, build_unary(fn, AMDGPU_RCP, d), 0);
    if (type == TYPE_F64)
        reciprocal = refined_reciprocal(fn, d, reciprocal, 0);
    NodeId quotient = product(fn, n, reciprocal);
    if (type == TYPE_F32)
        quotient = fused(fn, residual(fn, n, d, quotient), reciprocal, quotient);
    quotient = BUILD(fn, AMDGPU_DIV_FMAS, type, residual(fn, n, d, quotient), reciprocal, quotient, n);
    return BUILD(fn, AMDGPU_DIV_FIXUP, type, quotient, divisor, dividend);
}

/* One coupled step of Goldschmidt's on the root and half its reciprocal, then Newton steps on the root. After one of
 * those it is within 2^-52, which decides the rounding of a float; a second gives the correctly rounded double. */
static NodeId positive_root(Function *fn, NodeId square, unsigned steps)
{
    NodeId estimate = build_unary(fn, AMDGPU_RSQ, square), one_half = float_like(fn, square, 0.5);
    NodeId root = product(fn, square, estimate), half = product(fn, estimate, one_half);
    NodeId error = residual(fn, one_half, half, root);
    root = fused(fn, root, error, root);
    half = fused(fn, half, error, half);
    for (unsigned i = 0; i < steps; i++)
        root = fused(fn, residual(fn, square, root, root), half, root);
    return root;
}

static NodeId square_root(Function *fn, NodeId square)
{
    NodeId root;
    if (node_type(fn, square) == TYPE_F32) {
        root = build_cast(fn, OP_FPTRUNC, TYPE_F32, positive_root(fn, build_cast(fn, OP_FPEXT, TYPE_F64, square), 1));
    } else {
        /* The residuals of a tiny number would underflow. */
        NodeId is_tiny = build_compare(fn, OP_FOLT, square, float_like(fn, square, 0x1p-767));
        NodeId down = build_select(fn, is_tiny, build_integer(fn, TYPE_I32, -128), build_integer(fn, TYPE_I32, 0));
        NodeId scaled = build_ldexp(fn, square, build_with_integer(fn, OP_AND, down, 256));
        root = build_ldexp(fn, positive_root(fn, scaled, 2), down);
    }
    NodeId is_own_root =
        build_class_test(fn, square, FLOAT_NEGATIVE_ZERO | FLOAT_POSITIVE_ZERO | FLOAT_POSITIVE_INFINITY);
    return build_select(fn, is_own_root, square, root);
}

void expand_divisions(Function *fn)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        Opcode op = node_op(fn, id);
        fn->position = fn->nodes[id].position;
        if (op >= OP_UDIV && op <= OP_SREM)
            replace_node(fn, id, integer_division(fn, op, operand(fn, id, 0), operand(fn, id, 1)));
        else if (op == OP_FDIV)
            replace_node(fn, id, float_division(fn, operand(fn, id, 0), operand(fn, id, 1)));
        else if (op == OP_SQRT && node_type(fn, id) != TYPE_F16)
            replace_node(fn, id, square_root(fn, operand(fn, id, 0)));
    }
}
