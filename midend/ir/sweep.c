/* Finding the nodes that no effect depends on. Most have simply lost their last use, and the graph keeps a list of
 * those. The rest form cycles through phis, and only when there is such a phi is the whole function marked. */
#include "ir/graph.h"

void remove_unused_nodes(Function *fn)
{
    const uint32_t first_new = fn->swept_count;
    fn->swept_count = 0; /* so that nothing is listed meanwhile */
    for (NodeId id = fn->node_count; id-- > first_new;)
        if (!fn->nodes[id].use_count && node_op(fn, id) != OP_NONE)
            delete_if_unused(fn, id);
    while (fn->abandoned.count > 0)
        delete_if_unused(fn, list_pop(&fn->abandoned));
    fn->swept_count = fn->node_count;
}

typedef enum { UNSEEN, BEING_FOLLOWED, LIVE } Liveness;

enum { FOLLOWED_DEPTH_LIMIT = 256 };

/* Follows uses until one is an effect, which by now is any node that has none. It may give up, and say no. */
static bool leads_to_effect(const Function *fn, NodeId id, uint8_t *liveness, unsigned depth, int64_t *budget)
{
    if (liveness[id] != UNSEEN || --*budget < 0 || depth > FOLLOWED_DEPTH_LIMIT)
        return liveness[id] == LIVE;
    bool is_live = !fn->nodes[id].use_count || (node_op(fn, id) == OP_CALL && has_effect(fn, id));
    liveness[id] = BEING_FOLLOWED;
    for (UseId use = fn->nodes[id].first_use; use && !is_live && --*budget >= 0; use = fn->uses[use].next)
        is_live = leads_to_effect(fn, fn->uses[use].user, liveness, depth + 1, budget);
    liveness[id] = is_live ? LIVE : UNSEEN;
    return is_live;
}

static bool may_have_dead_cycle(const Function *fn, Arena scratch)
{
    uint8_t *liveness = NULL;
    int64_t budget = 2 * (int64_t)fn->node_count;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_PHI (fn, block, phi) {
            if (!liveness)
                liveness = arena_array(&scratch, uint8_t, fn->node_count);
            if (!leads_to_effect(fn, phi, liveness, 0, &budget))
                return true;
        }
    }
    return false;
}

static const bool *mark_live_nodes(const Function *fn, Arena *arena)
{
    bool *is_live = arena_array(arena, bool, fn->node_count);
    NodeId *pending = arena_raw_array(arena, NodeId, fn->node_count + 1);
    uint32_t pending_count = 0;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            pending[pending_count] = id;
            pending_count += is_live[id] = !fn->nodes[id].use_count || has_effect(fn, id);
        }
    }
    while (pending_count > 0) {
        const Node *user = &fn->nodes[pending[--pending_count]];
        for (const Use *use = fn->uses + user->operands, *end = use + user->operand_count; use < end; use++) {
            NodeId used = pending[pending_count] = use->value;
            pending_count += !is_live[used];
            is_live[used] = true;
        }
    }
    return is_live;
}

void remove_dead_nodes(Function *fn, Arena scratch)
{
    if (!fn->may_have_dead_nodes)
        return;
    remove_unused_nodes(fn);
    if (may_have_dead_cycle(fn, scratch)) {
        const bool *is_live = mark_live_nodes(fn, &scratch);
        for (NodeId id = 1; id < fn->node_count; id++)
            if (!is_live[id] && node_op(fn, id) != OP_NONE)
                sweep_node(fn, id, is_live);
    }
    fn->may_have_dead_nodes = false;
}
