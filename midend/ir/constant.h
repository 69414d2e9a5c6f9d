/* Constants of every type, as bit patterns. When all lanes are equal and fit 64 bits, the node's immediate is that
 * value, zero-extended; so a rule reads a splat as it reads a scalar. Otherwise the node has FLAG_POOLED. Equal
 * constants are one node. No lane is poison. */
#pragma once

#include "ir/ir.h"
#include "support/wide.h"

/* The same value, cut to the lane width, in every lane. */
NodeId build_constant(Function *fn, Type type, Wide bits);
/* Sign-extends `value` to lanes wider than 64 bits. */
static inline NodeId build_integer(Function *fn, Type type, int64_t value)
{
    return build_constant(fn, type, (Wide)value);
}
NodeId build_float(Function *fn, Type type, long double value);
NodeId build_constant_lanes(Function *fn, Type type, const Wide *lanes);
/* From, and to, the little-endian image in memory. */
NodeId build_constant_from_bytes(Function *fn, Type type, const uint8_t *bytes);
void constant_to_bytes(const Function *fn, NodeId id, uint8_t *bytes);

static inline bool is_constant(const Function *fn, NodeId id) { return fn->nodes[id].op == OP_CONSTANT; }
/* A constant whose every lane is the node's `immediate`. */
static inline bool is_simple_constant(const Function *fn, NodeId id)
{
    return is_constant(fn, id) && !(fn->nodes[id].flags & FLAG_POOLED);
}
static inline bool is_constant_equal_to(const Function *fn, NodeId id, uint64_t bits)
{
    return is_simple_constant(fn, id) && fn->nodes[id].immediate == bits;
}
/* A simple constant, read as signed. */
static inline int64_t signed_constant(const Function *fn, NodeId id)
{
    return sign_extend(fn->nodes[id].immediate, lane_bits(fn->nodes[id].type));
}

static inline Wide constant_lane(const Function *fn, NodeId id, unsigned lane)
{
    const Node *node = &fn->nodes[id];
    if (!(node->flags & FLAG_POOLED))
        return node->immediate;
    const uint64_t *words = &fn->constant_words.items[node->immediate];
    return lane_bits(node->type) <= 64 ? words[lane] : (Wide)words[2 * lane + 1] << 64 | words[2 * lane];
}
