/* The primitives that guards are mostly made of, inline for the evaluator. primitives.c has the others. */
#pragma once

#include "rules/rules.h"
#include "support/wide.h"

static inline bool is_simple_primitive(Primitive primitive)
{
    return (primitive >= PRIMITIVE_ADD && primitive <= PRIMITIVE_MUL) ||
           (primitive >= PRIMITIVE_AND && primitive <= PRIMITIVE_SLE);
}

/* `width` is that of the operands. */
static inline Wide evaluate_simple(Primitive primitive, Wide a, Wide b, unsigned width)
{
    switch (primitive) {
    case PRIMITIVE_ADD: return (a + b) & wide_mask(width);
    case PRIMITIVE_SUB: return (a - b) & wide_mask(width);
    case PRIMITIVE_MUL: return a * b & wide_mask(width);
    case PRIMITIVE_AND: return a & b;
    case PRIMITIVE_OR: return a | b;
    case PRIMITIVE_XOR: return a ^ b;
    case PRIMITIVE_SHL: return b < width ? a << b & wide_mask(width) : 0;
    case PRIMITIVE_LSHR: return b < width ? a >> b : 0;
    case PRIMITIVE_ASHR: return wide_sign_extend(a, width) >> (b < width ? b : width - 1) & wide_mask(width);
    case PRIMITIVE_EQ: return a == b;
    case PRIMITIVE_NE: return a != b;
    case PRIMITIVE_ULT: return a < b;
    case PRIMITIVE_ULE: return a <= b;
    case PRIMITIVE_SLT: return (SignedWide)(a << (128 - width)) < (SignedWide)(b << (128 - width));
    default: return (SignedWide)(a << (128 - width)) <= (SignedWide)(b << (128 - width));
    }
}
