/* Copies blocks, into another function for inlining or within one for threading, rotation and unrolling. Floating
 * nodes are copied as they are needed and fold as they are built; a branch that so becomes constant is copied as a
 * jump, and what it no longer reaches is left out. */
#pragma once

#include "analysis/flow.h"
#include "analysis/node_map.h"
#include "ir/variables.h"

/* Start with `{.fn = fn, .arena = arena}`. One serves many copies, so each costs only as much as it touches. */
typedef struct {
    Function *fn;
    const Function *source;
    Arena *arena;
    NodeMap node_indices, block_indices; /* into the next two lists, plus 1 */
    List(struct NodeCopy) nodes;
    List(struct BlockCopy) blocks;
    NodeList pending, operands;
    bool folds_branches, leaves_region;
    /* Optional: shortens the repair of SSA. It may predate earlier copies, but not those of a block's successors. */
    const Flow *flow;

    Variables *variables;
    NodeId version; /* while SSA is repaired: stands for the set of values that reach `reading_block` */
    BlockId reading_block;

    const NodeId *arguments;
    List(BlockId) returning_blocks;
} Cloner;

/* Copies the body of `callee` to the end of the cursor's block, which has no terminator. The copies of its returns are
 * left in `returning_blocks`, for the caller to replace. */
void clone_function(Cloner *cloner, Function *callee, const NodeId *arguments);
/* The copy that clone_function made of a pinned node, or NO_NODE. */
NodeId copy_made_of(const Cloner *cloner, NodeId id);

/* Gives the edge `entry`, named by its source, a copy of its own of the blocks. It leads to the first, which dominates
 * the rest and whose phis it does not depend on; they stand in Flow.order. Edges back to the first lead to the
 * original, so that a loop is peeled. Later uses get phis as needed. Returns the first block's copy. */
BlockId duplicate_blocks(Cloner *cloner, const BlockId *blocks, uint32_t count, Edge entry);
/* For a block that `alternative` stands in for on some paths: makes later uses of its pinned nodes see, on those paths,
 * the values that `values` has for them. The alternative has its edges out already. */
void merge_alternative(Cloner *cloner, BlockId block, BlockId alternative, const NodeMap *values);
/* The nodes that a copy of the blocks would add, as a count that stops just past `limit`, which is also returned
 * for blocks that may not be duplicated. */
uint32_t duplication_size(Cloner *cloner, const BlockId *blocks, uint32_t count, uint32_t limit);
