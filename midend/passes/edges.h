/* Small questions about, and changes to, blocks and edges that several passes share. */
#pragma once

#include "analysis/flow.h"
#include "ir/builder.h"

static inline bool has_phis(const Function *fn, BlockId block)
{
    return node_op(fn, fn->blocks[block].first) == OP_PHI;
}
/* Holds nothing but a jump. */
static inline bool is_empty_block(const Function *fn, BlockId block)
{
    return node_op(fn, fn->blocks[block].first) == OP_JUMP;
}
static inline bool ends_in(const Function *fn, BlockId block, Opcode op)
{
    return node_op(fn, terminator(fn, block)) == op;
}
static inline bool is_loop_header(const Flow *flow, BlockId block)
{
    return flow->blocks[block].loop != NO_LOOP && flow->loops[flow->blocks[block].loop].header == block;
}
/* The block that a successor edge leads to, and its index among that block's predecessors. */
static inline Edge edge_target(const Function *fn, BlockId block, uint32_t index)
{
    return fn->blocks[block].successors.items[index];
}
static inline Edge edge_source(const Function *fn, BlockId block, uint32_t index)
{
    return fn->blocks[block].predecessors.items[index];
}
/* Has the builder pin new nodes before `id`, and give them its position. */
static inline void build_before(Function *fn, NodeId id)
{
    fn->cursor = before_node(fn, id);
    fn->position = fn->nodes[id].position;
}

/* Where an edge ends up once a few empty blocks are passed. */
static inline Edge skip_empty_blocks(const Function *fn, Edge target)
{
    enum { MAX_SKIPPED_BLOCKS = 4 };
    for (unsigned i = 0; is_empty_block(fn, target.block) && i < MAX_SKIPPED_BLOCKS; i++)
        target = edge_target(fn, target.block, 0);
    return target;
}
/* Whether two edges lead to the same block with the same values for its phis. */
bool are_equivalent_edges(const Function *fn, Edge first, Edge second);
/* Adds an edge to where `model` leads, with the same values for the phis. */
void add_edge_like(Function *fn, BlockId from, Edge model);
/* Gives a block that has two edges a branch for a terminator, which takes the second if `condition` holds. */
void turn_into_branch(Function *fn, BlockId block, NodeId condition);
/* The successor that a branch or switch takes when its operand is the constant `value`. */
uint32_t successor_for(const Function *fn, NodeId terminator, uint64_t value);
/* Sends the edges into a block that `sources` lists through one new block, with phis where they differ. */
BlockId join_edges(Function *fn, const Edge *sources, uint32_t count, Arena scratch);
/* Ends the block after `last` with OP_UNREACHABLE. Call remove_unreachable_blocks afterwards. */
void cut_after(Function *fn, NodeId last);
void remove_trivial_phis(Function *fn, BlockId block);
/* Whether running the block means that the program is about to stop, or is off its usual path. */
bool is_cold_block(const Function *fn, BlockId block);

/* Whether two nodes are equal but for their operands, and whether they are equal in those too. */
bool have_same_shape(const Function *fn, NodeId first, NodeId second);
bool do_the_same(const Function *fn, NodeId first, NodeId second);
