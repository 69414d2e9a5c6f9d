/* The shortest formula of and, or and xor for each function of three values. A function is given by its truth table,
 * which is its value on the bytes of `leaf_table`. */
#pragma once

#include "combine/engine.h"

enum { MAX_LEAVES = 3, TABLE_COUNT = 256, ALL_TRUE = 0xff };

/* `op` on the formulas for two other tables. */
typedef struct Recipe {
    uint8_t op, left, right, cost;
} Recipe;

static inline uint8_t leaf_table(unsigned index) { return index == 0 ? 0xaa : index == 1 ? 0xcc : 0xf0; }
static inline bool is_gate(const Function *fn, NodeId id)
{
    return node_op(fn, id) >= OP_AND && node_op(fn, id) <= OP_XOR;
}
static inline uint8_t apply_gate(Opcode op, uint8_t left, uint8_t right)
{
    return op == OP_AND ? left & right : op == OP_OR ? left | right : left ^ right;
}

/* By truth table. */
const Recipe *formula_recipes(Function *fn);
NodeId build_formula(Function *fn, const NodeId *leaves, uint8_t table);
