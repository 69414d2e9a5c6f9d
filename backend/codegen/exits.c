/* Gives the paths that leave a function before any call a return of their own. Their results then share no register
 * with values that outlive calls, and the target need not set up a frame for them. */
#include "codegen/steps.h"
#include "passes/edges.h"

static bool has_call(const Function *fn, BlockId block)
{
    FOR_EACH_NODE (fn, block, id)
        if (node_op(fn, id) == OP_CALL && !(fn->nodes[id].flags & FLAG_TAIL))
            return true;
    return false;
}

/* Whether the block only returns, with results that are its phis or cannot depend on them. */
static bool only_returns(const Function *fn, BlockId block)
{
    NodeId last = terminator(fn, block);
    if (node_op(fn, last) != OP_RETURN || after_phis(fn, block).before != last)
        return false;
    for (uint32_t i = 0; i < operand_count(fn, last); i++)
        if (!is_pinned(fn, operand(fn, last, i)) && operand_count(fn, operand(fn, last, i)))
            return false;
    return true;
}

static bool split_exit(Function *fn, BlockId block, const bool *is_early, Arena scratch)
{
    List(Edge) early = {0};
    for (uint32_t i = 0; i < predecessor_count(fn, block); i++)
        if (is_early[predecessor(fn, block, i)])
            list_push(&scratch, &early, edge_source(fn, block, i));
    if (!early.count || early.count == predecessor_count(fn, block))
        return false;

    BlockId exit = join_edges(fn, early.items, early.count, scratch);
    NodeId last = terminator(fn, block), *results = arena_raw_array(&scratch, NodeId, operand_count(fn, last));
    for (uint32_t i = 0; i < operand_count(fn, last); i++) {
        results[i] = operand(fn, last, i);
        if (fn->nodes[results[i]].block == block)
            results[i] = operand(fn, results[i], edge_target(fn, exit, 0).index);
    }
    remove_terminator(fn, exit);
    fn->cursor = at_end(exit);
    fn->position = fn->nodes[last].position;
    build_return(fn, results, operand_count(fn, last));
    return true;
}

bool split_early_exits(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    bool *is_early = arena_array(&scratch, bool, fn->block_count);
    BlockId exit = NO_BLOCK;
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        is_early[block] = true;
        for (uint32_t k = 0; k < predecessor_count(fn, block); k++)
            is_early[block] &= is_early[predecessor(fn, block, k)];
        if (!is_early[block] && only_returns(fn, block))
            exit = block;
        is_early[block] = is_early[block] && !has_call(fn, block);
    }
    return exit && split_exit(fn, exit, is_early, scratch);
}
