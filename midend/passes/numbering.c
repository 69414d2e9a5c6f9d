/* Value numbering, for what sharing at construction cannot do: a division or a call of a const function that another
 * one dominates, and equal calls that do not return. Linear in the nodes. */
#include "analysis/alias.h"
#include "analysis/flow.h"
#include "passes/edges.h"
#include "passes/transforms.h"

static bool is_numbered(const Function *fn, NodeId id)
{
    if (node_op(fn, id) != OP_CALL)
        return operation_of(fn->module, node_op(fn, id))->operation_class == CLASS_TRAPPING;
    return call_flags(fn, id) & SYMBOL_READS_NO_MEMORY && !has_effect(fn, id) && node_type(fn, id) != TYPE_TUPLE &&
           !is_convergent(fn, id);
}

static uint64_t hash_pinned(const Function *fn, NodeId id)
{
    uint64_t hash = node_op(fn, id);
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        hash = hash_step(hash, operand(fn, id, i));
    return hash;
}

bool number_values(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    Table latest = {0};
    bool has_changed = false;
    for (uint32_t i = 0; i < flow->order_count; i++) {
        FOR_EACH_NODE (fn, flow->order[i], id) {
            if (!is_numbered(fn, id))
                continue;
            NodeId *other = table_slot(&scratch, &latest, hash_pinned(fn, id));
            if (*other && do_the_same(fn, *other, id) && dominates(flow, fn->nodes[*other].block, flow->order[i])) {
                replace_node(fn, id, *other);
                has_changed = true;
            } else {
                *other = id;
            }
        }
    }
    return has_changed;
}

/* Checks that have been inlined leave many blocks that only report the same error. */
bool merge_dead_ends(Function *fn, Arena scratch)
{
    Table firsts = {0};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        NodeId call = fn->blocks[block].first;
        if (node_op(fn, call) != OP_CALL || node_op(fn, fn->nodes[call].next) != OP_UNREACHABLE ||
            is_convergent(fn, call))
            continue;
        NodeId *first = table_slot(&scratch, &firsts, hash_pinned(fn, call));
        if (!*first || !do_the_same(fn, *first, call)) {
            *first = call;
            continue;
        }
        while (predecessor_count(fn, block) > 0)
            redirect_edge(fn, predecessor(fn, block, 0), edge_source(fn, block, 0).index, fn->nodes[*first].block);
        has_changed = true;
    }
    return has_changed && remove_unreachable_blocks(fn, scratch);
}
