/* Runs the `select` rules over a legal graph, users before operands, so that a large pattern still finds generic
 * operations under its root. A node that no rule matches stays as it is, for the target to translate. */
#include "codegen/steps.h"
#include "combine/combine.h"

typedef struct {
    NodeId node;
    uint32_t next_operand;
} Visit;

static bool has_rules(const Function *fn, NodeId id)
{
    return fn->combiner->book->set->roots.items[node_op(fn, id)].trees & RULES_SELECT;
}

/* Lists the live nodes that some rule might match, each after its operands (but a phi's). */
static NodeList order_nodes(Function *fn, Arena *arena)
{
    const Flow *flow = flow_of(fn, *arena);
    NodeList order = {arena_raw_array(arena, NodeId, fn->node_count), 0, fn->node_count};
    bool *is_seen = arena_array(arena, bool, fn->node_count);
    Visit *stack = arena_raw_array(arena, Visit, fn->node_count);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        FOR_EACH_NODE (fn, flow->order[i], root) {
            Visit *top = stack;
            for (Visit visit = {root, 0};; visit = *--top) {
                while (visit.next_operand < operand_count(fn, visit.node)) {
                    NodeId used = operand(fn, visit.node, visit.next_operand++);
                    if (!is_pinned(fn, used) && operand_count(fn, used) && !is_seen[used]) {
                        is_seen[used] = true;
                        *top++ = visit;
                        visit = (Visit){used, 0};
                    }
                }
                if (has_rules(fn, visit.node))
                    order.items[order.count++] = visit.node;
                if (top == stack)
                    break;
            }
        }
    }
    return order;
}

static void select_node(Function *fn, NodeId id, NodeList *pending, Arena *arena)
{
    NodeId first_new = fn->node_count, replacement = rewrite_node(fn, id, RULES_SELECT);
    if (!replacement || replacement == id)
        return;
    for (NodeId made = first_new; made < fn->node_count; made++)
        if (has_rules(fn, made))
            list_push(arena, pending, made);
    replace_by_result(fn, id, replacement);
}

bool select_instructions(Function *fn, Arena scratch)
{
    FOR_EACH_BLOCK (fn, block) {
        NodeId last = terminator(fn, block);
        if (node_op(fn, last) == OP_BRANCH && is_constant(fn, operand(fn, last, 0)))
            keep_only_successor(fn, block, is_constant_equal_to(fn, operand(fn, last, 0), 0));
    }
    remove_unreachable_blocks(fn, scratch);
    FOR_EACH_BLOCK (fn, block)
        if (predecessor_count(fn, block) == 1)
            FOR_EACH_PHI (fn, block, phi)
                remove_phi_if_trivial(fn, phi);
    remove_dead_nodes(fn, scratch);
    attach_combiner(fn, 0);
    fn->fold = NULL;

    uint64_t visits = 0, budget = visit_budget(fn);
    for (NodeList pending = order_nodes(fn, &scratch); pending.count;) {
        fn->combiner->is_exhausted |= ++visits > budget; /* a user's rules may never end */
        NodeId id = list_pop(&pending);
        if (node_op(fn, id) != OP_NONE && (fn->nodes[id].use_count || is_pinned(fn, id)))
            select_node(fn, id, &pending, &scratch);
    }
    if (fn->module->options->optimisation_level && fn->module->target->backend->has_late_rules) {
        combine_function(fn, RULES_LATE);
        fn->fold = NULL;
    }
    return true;
}
