/* Gives every live floating node a block and a place in it. A node goes to the latest
 * block that dominates its uses, or further up where that takes it out of a loop. In its block it stands just before
 * its first user, or sooner where that frees a register. A phi's operand counts as used at the end of the matching
 * predecessor. */
#pragma once

#include "analysis/flow.h"

typedef struct {
    BlockId *block_of;     /* by NodeId; NO_BLOCK for a dead node */
    NodeId *nodes;         /* block after block in Flow.order; pinned nodes too */
    uint32_t *start, *end; /* by BlockId: its part of `nodes` */
    uint32_t node_count;
} Schedule;

/* Lets a back end keep a node next to its users, where holding it in a register would cost more than it saves. */
typedef bool StaysLate(const Function *fn, NodeId id, void *context);

/* Any field may be NULL. */
typedef struct {
    StaysLate *stays_late;
    void *context;
    /* By BlockId. With these, a node is not hoisted to where it would run more often, and one that only a few rare
     * paths need is copied into each. The copies break the rule that equal nodes are one, so no pass may follow. */
    const float *frequencies;
} ScheduleOptions;

/* The result and the working memory both come from `arena`. */
Schedule schedule_function(Function *fn, Arena *arena, ScheduleOptions options);

/* The floating nodes that the pinned nodes of reachable blocks depend on, each after its operands. */
NodeList order_floating_nodes(const Function *fn, const Flow *flow, Arena *arena);
