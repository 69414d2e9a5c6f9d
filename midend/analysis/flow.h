/* The shape of a function's control flow: block order, dominators and natural loops. It is computed on demand and
 * kept until an edge changes. An old Flow stays readable, and true of the old graph, until the next flow_of. */
#pragma once

#include "ir/ir.h"

typedef uint32_t LoopId;
enum { NO_LOOP = 0 };

typedef struct {
    BlockId header;
    LoopId parent;
    uint32_t depth; /* 1 for an outermost loop */
    /* Its blocks, inner loops' included, are these entries of Flow.order. The header is the first. */
    uint32_t start, end;
    bool is_innermost;
} Loop;

typedef struct {
    uint32_t order_index; /* UNREACHABLE for a block that the entry does not reach; the rest is then zero */
    BlockId dominator;    /* the immediate one */
    BlockId first_child, next_sibling; /* in the dominator tree, in Flow.order */
    uint32_t dominator_depth;
    uint32_t tree_start, tree_end; /* the preorder numbers of the dominator subtree */
    LoopId loop;                   /* the innermost */
} BlockFlow;

#define UNREACHABLE UINT32_MAX

typedef struct Flow {
    /* The reachable blocks. Each comes after its dominator and, but for edges that close a cycle, after all its
     * predecessors; the blocks of a loop stand together. */
    BlockId *order;
    uint32_t order_count;
    uint32_t block_count; /* of the function, when this was computed */
    BlockFlow *blocks;    /* by BlockId */
    Loop *loops;          /* by LoopId, parents before children; entry 0 is the whole function, at depth 0 */
    uint32_t loop_count;
    bool is_irreducible; /* some cycle has two entries, and is no Loop */
} Flow;

const Flow *flow_of(Function *fn, Arena scratch);

static inline bool is_reachable(const Flow *flow, BlockId block)
{
    return flow->blocks[block].order_index != UNREACHABLE;
}

/* A block dominates itself. */
static inline bool dominates(const Flow *flow, BlockId above, BlockId below)
{
    const BlockFlow *top = &flow->blocks[above];
    return flow->blocks[below].tree_start - top->tree_start < top->tree_end - top->tree_start;
}

static inline bool loop_contains(const Flow *flow, LoopId loop, BlockId block)
{
    const Loop *range = &flow->loops[loop];
    return flow->blocks[block].order_index - range->start < range->end - range->start;
}

static inline uint32_t loop_depth(const Flow *flow, BlockId block)
{
    return flow->loops[flow->blocks[block].loop].depth;
}

BlockId common_dominator(const Flow *flow, BlockId first, BlockId second);
