/* Checks what every pass may rely on: links, block structure, types, and that definitions dominate their uses. Near
 * linear. */
#include "analysis/schedule.h"
#include "ir/builder.h"

static const char *fault(Function *fn, NodeId id, const char *text)
{
    return arena_format(&fn->arena, "node %u (%s): %s", id, operation_of(fn->module, node_op(fn, id))->name, text);
}

static const char *check_node(Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    uint32_t count = 0;
    FOR_EACH_USE (fn, id, use)
        if (fn->uses[use].value != id || use_index(fn, use) >= operand_count(fn, fn->uses[use].user) ||
            count++ > node->use_count)
            return fault(fn, id, "its list of uses is broken");
    if (count != node->use_count)
        return fault(fn, id, "its use count is wrong");
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node_op(fn, operand(fn, id, i)) == OP_NONE)
            return fault(fn, id, "an operand has been deleted");
    OperationClass kind = operation_of(fn->module, node->op)->operation_class;
    if (kind != CLASS_TRAPPING && (kind == CLASS_PURE) == is_pinned(fn, id))
        return fault(fn, id, "only pure nodes float, and all of them do");
    if (is_pinned(fn, id) && fn->blocks[node->block].is_deleted)
        return fault(fn, id, "its block has been deleted");
    return is_well_typed(fn, id, false) ? NULL : fault(fn, id, "its operands or its result have the wrong type");
}

static bool has_right_successors(const Function *fn, BlockId block)
{
    NodeId last = terminator(fn, block);
    uint32_t count = successor_count(fn, block);
    for (uint32_t i = 0; i < count; i++) {
        Edge edge = fn->blocks[block].successors.items[i];
        const Block *target = &fn->blocks[edge.block];
        if (target->is_deleted || edge.block == ENTRY_BLOCK || edge.index >= target->predecessors.count ||
            target->predecessors.items[edge.index].block != block || target->predecessors.items[edge.index].index != i)
            return false;
    }
    switch (node_op(fn, last)) {
    case OP_JUMP: return count == 1;
    case OP_BRANCH: return count == 2;
    case OP_RETURN:
    case OP_UNREACHABLE: return count == 0;
    case OP_SWITCH:
        for (uint32_t i = 0; i < switch_cases(fn, last)->count; i++)
            if (switch_cases(fn, last)->items[i].successor >= count)
                return false;
        return count > 0;
    default: return true;
    }
}

static const char *check_block(Function *fn, BlockId block)
{
    if (!terminator(fn, block))
        return arena_format(&fn->arena, "block %u is empty", block);
    NodeId previous = NO_NODE;
    FOR_EACH_NODE (fn, block, id) {
        const Node *node = &fn->nodes[id];
        if (node->block != block || node->previous != previous)
            return fault(fn, id, "its block's list is broken");
        if ((operation_of(fn->module, node->op)->operation_class == CLASS_TERMINATOR) != (id == terminator(fn, block)))
            return fault(fn, id, "a block has one terminator, at its end");
        if (node->op == OP_PHI && previous && node_op(fn, previous) != OP_PHI)
            return fault(fn, id, "phis come first in a block");
        if (node->op == OP_PHI && node->operand_count != predecessor_count(fn, block))
            return fault(fn, id, "it needs one operand for each predecessor");
        if (node->op == OP_RESULT && previous != operand(fn, id, 0) &&
            (node_op(fn, previous) != OP_RESULT || operand(fn, previous, 0) != operand(fn, id, 0)))
            return fault(fn, id, "it must follow its tuple");
        previous = id;
    }
    return has_right_successors(fn, block) ? NULL : fault(fn, previous, "its edges are wrong");
}

/* Whether `first` comes strictly before `second` on every path. Both are pinned; NO_NODE comes before all. */
static bool precedes(const Function *fn, const Flow *flow, const uint32_t *ranks, NodeId first, NodeId second)
{
    BlockId above = fn->nodes[first].block, below = fn->nodes[second].block;
    return !first || (above == below ? ranks[first] < ranks[second] : dominates(flow, above, below));
}

static const char *check_dominance(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    uint32_t *ranks = arena_array(&scratch, uint32_t, fn->node_count), rank = 0;
    NodeId *needs = arena_array(&scratch, NodeId, fn->node_count); /* the last pinned node that a value rests on */
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            ranks[id] = ++rank;
            needs[id] = id;
        }
    }
    NodeList floating = order_floating_nodes(fn, flow, &scratch);
    bool *is_torn = arena_array(&scratch, bool, fn->node_count); /* rests on nodes that no one path passes */
    for (uint32_t i = 0; i < floating.count; i++) {
        NodeId id = floating.items[i];
        for (uint32_t j = 0; j < operand_count(fn, id); j++) {
            NodeId used = operand(fn, id, j);
            if (!ranks[used])
                return fault(fn, id, "it depends on itself");
            is_torn[id] |= is_torn[used];
            if (needs[used] == needs[id] || precedes(fn, flow, ranks, needs[used], needs[id]))
                continue;
            is_torn[id] |= !precedes(fn, flow, ranks, needs[id], needs[used]);
            needs[id] = needs[used];
        }
        ranks[id] = 1;
    }
    for (uint32_t i = 0; i < flow->order_count; i++) {
        FOR_EACH_NODE (fn, flow->order[i], id) {
            for (uint32_t j = 0; j < operand_count(fn, id); j++) {
                NodeId used = operand(fn, id, j);
                NodeId place = node_op(fn, id) == OP_PHI ? terminator(fn, predecessor(fn, flow->order[i], j)) : id;
                if (is_reachable(flow, fn->nodes[place].block) &&
                    (is_torn[used] || !precedes(fn, flow, ranks, needs[used], place)))
                    return fault(fn, id, "an operand is not defined on every path to it");
            }
        }
    }
    return NULL;
}

const char *verify_function(Function *fn, Arena scratch)
{
    const char *text = NULL;
    for (NodeId id = 1; !text && id < fn->node_count; id++)
        if (node_op(fn, id) != OP_NONE)
            text = check_node(fn, id);
    FOR_EACH_BLOCK (fn, block)
        text = text ? text : check_block(fn, block);
    return text ? text : check_dominance(fn, scratch);
}
