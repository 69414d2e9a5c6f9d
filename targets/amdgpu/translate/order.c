/* Issues loads ahead of the work on earlier ones, so that the wave waits once for a group and not for each in turn.
 * Only pure nodes move, later in their block. Linear. */
#include "amdgpu/translate/translate.h"

/* What a group may hold in registers, which leaves most kernels their full occupancy. */
enum { MAX_GROUP_WORDS = 24 };

static bool has_marked_operand(const Function *fn, NodeId id, const uint32_t *groups, uint32_t group)
{
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (groups[operand(fn, id, i)] == group)
            return true;
    return false;
}

void group_loads(const Function *fn, const Schedule *schedule, Arena scratch)
{
    uint32_t *groups = arena_array(&scratch, uint32_t, fn->node_count); /* of the loads that a node waits for */
    NodeId *delayed = arena_raw_array(&scratch, NodeId, schedule->node_count);
    uint32_t group = 1, words = 0, delayed_count = 0, placed = 0;
    for (uint32_t i = 0; i < schedule->node_count; i++) {
        NodeId id = schedule->nodes[i];
        bool waits = has_marked_operand(fn, id, groups, group),
             is_load = node_op(fn, id) == OP_LOAD && !has_effect(fn, id);
        if (waits && !is_pinned(fn, id)) {
            groups[id] = group;
            delayed[delayed_count++] = id;
            continue;
        }
        /* Every block ends with a pinned node, and so with no group open. */
        if (is_pinned(fn, id) && (waits || !is_load || words >= MAX_GROUP_WORDS)) {
            memcpy(schedule->nodes + placed, delayed, delayed_count * sizeof *delayed);
            placed += delayed_count;
            delayed_count = words = 0;
            group++;
        }
        if (is_load) {
            groups[id] = group;
            words += word_count(node_type(fn, id));
        }
        schedule->nodes[placed++] = id;
    }
}
