/* Jump threading. When the way that a small block will branch is known on an edge into it, from the values that its
 * phis take there or from the branch just taken, that edge gets a copy of the block that jumps straight on. Loop
 * headers are left alone, so that loops keep one entry. One sweep, with bounded work for each edge. */
#include "analysis/flow.h"
#include "passes/clone.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_THREADED_SIZE = 6, MAX_CONDITION_DEPTH = 3, MAX_EARLIER_BRANCHES = 3, MAX_THREADED_PREDECESSORS = 64 };

/* The value of `id` on entering a block along `target`, or NO_NODE if the block computes it later. */
static NodeId translate(Function *fn, NodeId id, Edge target, unsigned depth)
{
    if (fn->nodes[id].block == target.block)
        return node_op(fn, id) == OP_PHI ? operand(fn, id, target.index) : NO_NODE;
    uint32_t count = operand_count(fn, id);
    if (is_pinned(fn, id) || count == 0)
        return id;
    if (depth == MAX_CONDITION_DEPTH || count > 2)
        return NO_NODE;
    NodeId operands[2];
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = translate(fn, operand(fn, id, i), target, depth + 1);
        if (!operands[i])
            return NO_NODE;
    }
    return build_node(fn, shape_of(fn, id), operands, count);
}

/* Whether two comparisons always differ. */
static bool are_opposite(const Function *fn, NodeId first, NodeId second)
{
    static const Opcode opposites[][2] = {{OP_EQ, OP_NE}, {OP_ULT, OP_ULE}, {OP_SLT, OP_SLE}};
    Opcode one = node_op(fn, first), other = node_op(fn, second);
    for (unsigned i = 0; i < COUNT_OF(opposites); i++) {
        if ((one == opposites[i][0] && other == opposites[i][1]) ||
            (one == opposites[i][1] && other == opposites[i][0]))
            return operand(fn, first, 0) == operand(fn, second, i > 0) &&
                   operand(fn, first, 1) == operand(fn, second, i == 0);
    }
    return false;
}

/* The constant that the branches on the way to the edge from `source` make of the condition, or NO_NODE. */
static NodeId earlier_outcome(Function *fn, NodeId condition, Edge source)
{
    for (unsigned i = 0; i < MAX_EARLIER_BRANCHES; i++) {
        if (ends_in(fn, source.block, OP_BRANCH)) {
            NodeId tested = operand(fn, terminator(fn, source.block), 0);
            if (tested == condition || are_opposite(fn, tested, condition))
                return build_constant(fn, TYPE_I1, (source.index == 0) == (tested == condition));
        }
        if (predecessor_count(fn, source.block) != 1)
            break;
        source = edge_source(fn, source.block, 0);
    }
    return NO_NODE;
}

/* The constant that the block's terminator sees after entry along `target`, or NO_NODE. */
static NodeId known_outcome(Function *fn, Edge target)
{
    NodeId end = terminator(fn, target.block);
    fn->position = fn->nodes[end].position;
    NodeId value = translate(fn, operand(fn, end, 0), target, 0);
    if (!value || is_constant(fn, value))
        return value;
    return earlier_outcome(fn, value, edge_source(fn, target.block, target.index));
}

static bool is_short(const Function *fn, BlockId block)
{
    NodeId id = after_phis(fn, block).before;
    for (unsigned i = 0; id && i < MAX_THREADED_SIZE; i++)
        id = fn->nodes[id].next;
    return !id;
}

static void thread_edges(Cloner *cloner, BlockId block, const Edge *sources, uint32_t count, NodeId outcome)
{
    Function *fn = cloner->fn;
    if (count < predecessor_count(fn, block)) {
        Edge entry = count == 1 ? sources[0] : (Edge){join_edges(fn, sources, count, *cloner->arena), 0};
        block = duplicate_blocks(cloner, &block, 1, entry);
    }
    if (!ends_in(fn, block, OP_JUMP))
        set_operand(fn, terminator(fn, block), 0, outcome);
}

static bool thread_block(Cloner *cloner, BlockId block)
{
    Function *fn = cloner->fn;
    uint32_t count = predecessor_count(fn, block);
    if (count < 2 || count > MAX_THREADED_PREDECESSORS || successor_count(fn, block) < 2 || !is_short(fn, block))
        return false;
    Edge sources[MAX_THREADED_PREDECESSORS], group[MAX_THREADED_PREDECESSORS];
    NodeId outcomes[MAX_THREADED_PREDECESSORS];
    bool is_any_known = false;
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = edge_source(fn, block, i);
        outcomes[i] = known_outcome(fn, (Edge){block, i});
        is_any_known |= outcomes[i] != NO_NODE;
    }
    uint32_t limit = MAX_THREADED_SIZE + node_size(fn, terminator(fn, block));
    if (!is_any_known || duplication_size(cloner, &block, 1, limit) > limit)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        NodeId outcome = outcomes[i];
        uint32_t group_count = 0;
        for (uint32_t j = i; outcome && j < count; j++) {
            if (outcomes[j] == outcome) {
                group[group_count++] = sources[j];
                outcomes[j] = NO_NODE;
            }
        }
        if (outcome)
            thread_edges(cloner, block, group, group_count, outcome);
    }
    remove_trivial_phis(fn, block);
    return true;
}

bool thread_jumps(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    if (flow->is_irreducible)
        return false;
    Cloner cloner = {.fn = fn, .arena = &scratch, .flow = flow};
    bool has_changed = false;
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        if (!is_loop_header(flow, block))
            has_changed |= thread_block(&cloner, block);
    }
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}
