/* The storage of nodes, as the files of ir/ and the scheduler share it. Nobody else needs this. */
#pragma once

#include "ir/builder.h"

/* A node that is in no block and no hash bucket yet. */
NodeId allocate_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count);
void pin_node(Function *fn, NodeId id, Cursor at);
void drop_operands(Function *fn, NodeId id);
/* Deletes one of a set of nodes that only use each other. */
void sweep_node(Function *fn, NodeId id, const bool *is_live);
/* For the last schedule: a twin of a floating node, and the change of a use to it, which merges nothing. */
NodeId copy_floating(Function *fn, NodeId id);
void move_use(Function *fn, UseId use, NodeId value);

/* Whether commutative operands stand the wrong way round. */
static inline bool is_out_of_order(const Function *fn, NodeId left, NodeId right)
{
    bool left_is_constant = is_constant(fn, left);
    return left_is_constant == is_constant(fn, right) ? left > right : left_is_constant;
}

static inline uint32_t hash_node(NodeShape shape, const NodeId *operands, uint32_t count)
{
    uint64_t hash = hash_step((uint64_t)shape.type << 24 | (uint32_t)shape.flags << 16 | shape.op, shape.immediate);
    hash ^= hash >> 32;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_step(hash, operands[i]);
    return (uint32_t)(hash >> 32);
}

NodeId find_floating(const Function *fn, uint32_t hash, NodeShape shape, const NodeId *operands, uint32_t count);
void add_floating(Function *fn, NodeId id, uint32_t hash);

static inline NodeId first_in_bucket(const Function *fn, uint32_t hash)
{
    return fn->buckets[hash & (fn->bucket_count - 1)];
}

enum { MAX_FLOATING_OPERANDS = 16 };
