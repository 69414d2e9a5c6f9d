/* Estimates of code size and time, for the passes that trade one against the other. */
#pragma once

#include "ir/module.h"

/* About how many instructions the node becomes, on any target. */
uint32_t node_size(const Function *fn, NodeId id);
/* What the target says that an operation costs. */
unsigned operation_cost(const Function *fn, Opcode op, Type type);
/* Whether 64-bit counters cost no more than 32-bit ones. */
static inline bool has_cheap_wide_counters(const Function *fn)
{
    return operation_cost(fn, OP_ADD, TYPE_I64) <= operation_cost(fn, OP_ADD, TYPE_I32);
}
/* The cost of the node's operation on that many lanes at once. */
unsigned lanes_cost(const Function *fn, NodeId id, unsigned lanes);
static inline unsigned node_cost(const Function *fn, NodeId id) { return lanes_cost(fn, id, 1); }

/* The cost of the floating nodes that only `values` would need, once one use of each of `dropped` is gone. The walk
 * does not enter `shared`, and gives up with a cost past `limit`. */
unsigned exclusive_cost(const Function *fn, const NodeId *values, uint32_t count, const NodeId *dropped,
                        uint32_t dropped_count, NodeId shared, unsigned limit);
