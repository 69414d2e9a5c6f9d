/* The origins of values, by a walk down the floating nodes that keeps its own stack. */
#include "analysis/origin.h"

Origins find_origins(Function *fn, Arena *arena)
{
    return (Origins){.fn = fn, .flow = flow_of(fn, *arena), .arena = arena, .block_count = fn->block_count};
}

void forget_origins(Origins *origins)
{
    origins->forgotten += origins->flow->order_count + 1;
    if (origins->forgotten > INT32_MAX)
        origins->forgotten = origins->known.count = 0;
}

/* The answer plus 1, or 0 if it is not known yet. */
static uint32_t known_origin(const Origins *origins, NodeId id)
{
    const Node *node = &origins->fn->nodes[id];
    if (node->block == NO_BLOCK) {
        uint32_t known = map_get(&origins->known, id);
        return node->operand_count == 0 ? 1 : known > origins->forgotten ? known - origins->forgotten : 0;
    }
    const Flow *flow = origins->flow;
    return (node->block < origins->block_count ? flow->blocks[node->block].order_index : flow->order_count) + 1;
}

uint32_t origin_of(Origins *origins, NodeId id)
{
    const Function *fn = origins->fn;
    NodeList *pending = &origins->pending;
    if (!known_origin(origins, id))
        list_push(origins->arena, pending, id);
    while (pending->count > 0) {
        NodeId user = list_last(pending);
        uint32_t latest = 1, waiting = pending->count;
        for (uint32_t i = 0; i < operand_count(fn, user); i++) {
            uint32_t origin = known_origin(origins, operand(fn, user, i));
            if (!origin)
                list_push(origins->arena, pending, operand(fn, user, i));
            latest = origin > latest ? origin : latest;
        }
        if (pending->count == waiting)
            map_set(origins->arena, &origins->known, list_pop(pending), latest + origins->forgotten);
    }
    return known_origin(origins, id) - 1;
}
