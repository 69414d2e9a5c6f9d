/* What the two vectorisers share. */
#pragma once

#include "ir/module.h"

enum { MAX_LANEWISE_OPERANDS = 3 };

/* The width of the vectors to make, or 0 for none. */
static inline unsigned vector_bits(const Function *fn)
{
    return fn->module->target->vector_bits(symbol_at(fn->module, fn->symbol)->features);
}

static inline bool can_be_lane(Type type)
{
    return !is_vector(type) && lane_bits(type) <= 64 && (is_integer(type) || (is_float(type) && type != TYPE_F16));
}

/* Whether the same operation on vectors does the node's work in each lane. */
static inline bool works_on_lanes(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    bool is_arithmetic = (op >= OP_FREEZE && op <= OP_BITCAST && op != OP_FCLASS) || op == OP_SELECT;
    return is_arithmetic && !is_pinned(fn, id) && can_be_lane(node_type(fn, id)) &&
           can_be_lane(node_type(fn, operand(fn, id, 0)));
}
