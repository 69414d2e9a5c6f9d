/* Where a value first exists: for a floating node, the last block in Flow.order that holds something it depends on.
 * Answers are worked out on demand and remembered, in time linear in the nodes that they rest on. */
#pragma once

#include "analysis/flow.h"
#include "analysis/node_map.h"

typedef struct {
    Function *fn;
    const Flow *flow;
    Arena *arena;
    uint32_t block_count; /* when `flow` was computed */
    NodeMap known;        /* the answers, plus 1, plus `forgotten` */
    uint32_t forgotten;
    NodeList pending;
} Origins;

Origins find_origins(Function *fn, Arena *arena);
/* An index into Flow.order. What depends on a block newer than the Flow counts as coming after all. */
uint32_t origin_of(Origins *origins, NodeId id);

/* Due after moving a pinned node up, or else the nodes that depend on it still count as late. */
void forget_origins(Origins *origins);

/* For a value that is used in the loop. */
static inline bool is_invariant(Origins *origins, LoopId loop, NodeId id)
{
    return origin_of(origins, id) < origins->flow->loops[loop].start;
}
