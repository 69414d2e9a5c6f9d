/* Global code motion after Click, "Global Code Motion / Global Value Numbering" (1995), then an order within each
 * block. Linear in nodes and uses, plus the climbs of the dominator tree.
 *
 * Placing every node just before its user would leave all the loads of a long computation waiting in registers for
 * the one store at its end. So a node that consumes a fresh value is eager: it follows the last pinned node that
 * it needs. */
#include "analysis/schedule.h"

#include "analysis/use_groups.h"
#include "ir/graph.h"

typedef struct {
    NodeId id;
    uint32_t next_operand;
} Visit;

typedef List(Visit) VisitStack;

typedef struct {
    Function *fn;
    const Flow *flow;
    Arena *arena;
    ScheduleOptions options;
    Schedule schedule;
    uint32_t capacity; /* of the schedule's tables by NodeId */
    VisitStack stack;
    bool *is_placed;
    NodeId *next_due;   /* chains the floating nodes that are due after a pinned node, starting from it */
    NodeId *due_at_end; /* by BlockId: the chain of those that only other blocks may ask for */
} Scheduler;

NodeList order_floating_nodes(const Function *fn, const Flow *flow, Arena *arena)
{
    NodeList order = {0};
    list_reserve(arena, &order, fn->node_count);
    bool *is_seen = arena_array(arena, bool, fn->node_count);
    VisitStack stack = {0};
    for (uint32_t i = 0; i < flow->order_count; i++) {
        FOR_EACH_NODE (fn, flow->order[i], root) {
            for (Visit visit = {root, 0};;) {
                if (visit.next_operand < operand_count(fn, visit.id)) {
                    NodeId used = operand(fn, visit.id, visit.next_operand++);
                    if (!is_seen[used] && !is_pinned(fn, used)) {
                        is_seen[used] = true;
                        list_push(arena, &stack, visit);
                        visit = (Visit){used, 0};
                    }
                } else if (stack.count > 0) {
                    order.items[order.count++] = visit.id;
                    visit = list_pop(&stack);
                } else {
                    break;
                }
            }
        }
    }
    return order;
}

static bool stays_late(const Scheduler *scheduler, NodeId id)
{
    return scheduler->options.stays_late &&
           scheduler->options.stays_late(scheduler->fn, id, scheduler->options.context);
}

/* Users have their blocks already. NO_BLOCK for a dead use. */
static BlockId block_of_use(const Scheduler *scheduler, UseId use)
{
    const Function *fn = scheduler->fn;
    NodeId user = fn->uses[use].user;
    BlockId block = scheduler->schedule.block_of[user];
    if (block && node_op(fn, user) == OP_PHI)
        block = predecessor(fn, block, use_index(fn, use));
    return is_reachable(scheduler->flow, block) ? block : NO_BLOCK;
}

/* Computing it again costs no more than fetching it from a spill slot. */
static bool is_one_cheap_step(const Function *fn, NodeId id)
{
    if (operand_count(fn, id) != 2 || !is_integer(node_type(fn, id)) || is_vector(node_type(fn, id)))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        NodeId used = operand(fn, id, i);
        if (node_op(fn, used) != OP_CONSTANT && has_one_use(fn, used))
            return false;
    }
    return node_op(fn, id) < OP_UDIV || node_op(fn, id) > OP_SREM;
}

static BlockId hoist(const Scheduler *scheduler, NodeId id, BlockId earliest, BlockId latest)
{
    const Flow *flow = scheduler->flow;
    const float *frequencies = scheduler->options.frequencies;
    if (flow->blocks[latest].loop == NO_LOOP || stays_late(scheduler, id))
        return latest;
    BlockId best = latest, header = flow->loops[flow->blocks[latest].loop].header;
    if (frequencies && frequencies[latest] < 0.3F * frequencies[header] && is_one_cheap_step(scheduler->fn, id))
        return latest;
    for (BlockId block = latest; !loop_contains(flow, flow->blocks[block].loop, earliest);) {
        block = flow->blocks[flow->loops[flow->blocks[block].loop].header].dominator;
        if (loop_depth(flow, block) < loop_depth(flow, best) &&
            (!frequencies || frequencies[block] < 2 * frequencies[best]))
            best = block;
    }
    return best;
}

/* Gives each group of uses but the first a copy of the node. */
static void copy_for_groups(Scheduler *scheduler, NodeId id, BlockId earliest)
{
    Function *fn = scheduler->fn;
    Arena scratch = *scheduler->arena;
    PlacedUse *uses = arena_raw_array(&scratch, PlacedUse, fn->nodes[id].use_count);
    uint32_t count = 0;
    FOR_EACH_USE (fn, id, use) {
        BlockId block = block_of_use(scheduler, use);
        if (block)
            uses[count++] = (PlacedUse){use, hoist(scheduler, id, earliest, block), 0};
    }
    /* A shared value is smaller code. But a step from a phi that lives on would take a second register. */
    bool is_step = is_one_cheap_step(fn, id) && node_op(fn, operand(fn, id, 0)) == OP_PHI &&
                   node_op(fn, operand(fn, id, 1)) == OP_CONSTANT;
    group_uses(scheduler->flow, scheduler->options.frequencies, is_step ? 0.8F : 1.15F, uses, count, scratch);
    NodeId copy = id;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && uses[i].block != uses[i - 1].block)
            copy = copy_floating(fn, id);
        scheduler->schedule.block_of[copy] = hoist(scheduler, id, earliest, uses[i].block);
        move_use(fn, uses[i].use, copy);
    }
}

static void choose_block(Scheduler *scheduler, NodeId id, bool frees_register)
{
    const Function *fn = scheduler->fn;
    BlockId earliest = scheduler->schedule.block_of[id], latest = NO_BLOCK;
    bool is_used_there = false;
    FOR_EACH_USE (fn, id, use) {
        BlockId block = block_of_use(scheduler, use);
        if (block && block != latest) {
            latest = latest ? common_dominator(scheduler->flow, latest, block) : block;
            is_used_there = latest == block;
        }
        if (latest == earliest && is_used_there)
            return;
    }
    if (!latest)
        return;
    const float *frequencies = scheduler->options.frequencies;
    if (frees_register && frequencies && frequencies[earliest] <= 1.5F * frequencies[latest] &&
        !stays_late(scheduler, id))
        return;
    scheduler->schedule.block_of[id] = hoist(scheduler, id, earliest, latest);
    if (!is_used_there && operand_count(fn, id) > 0 && fn->node_count + fn->nodes[id].use_count <= scheduler->capacity)
        copy_for_groups(scheduler, id, earliest);
}

/* Returns the floating nodes, with the copies that it has made beside their originals. */
static NodeList choose_blocks(Scheduler *scheduler, NodeList floating)
{
    const Function *fn = scheduler->fn;
    const Flow *flow = scheduler->flow;
    BlockId *block_of = scheduler->schedule.block_of;
    for (uint32_t i = 0; i < flow->order_count; i++)
        FOR_EACH_NODE (fn, flow->order[i], id)
            block_of[id] = flow->order[i];

    /* Each entry holds the earliest block until its user's turn is past. A node that is the only user of two results of
     * pinned nodes, however indirectly, is better run early, or else a long sum would keep all its terms waiting. */
    uint8_t *consumed_counts = arena_array(scheduler->arena, uint8_t, fn->node_count);
    for (uint32_t i = 0; i < floating.count; i++) {
        NodeId id = floating.items[i];
        BlockId earliest = ENTRY_BLOCK;
        for (uint32_t j = 0; j < operand_count(fn, id); j++) {
            NodeId used = operand(fn, id, j);
            BlockId block = block_of[used];
            consumed_counts[id] += has_one_use(fn, used) && (is_pinned(fn, used) || consumed_counts[used]);
            if (flow->blocks[block].dominator_depth > flow->blocks[earliest].dominator_depth)
                earliest = block;
        }
        block_of[id] = earliest;
    }
    NodeId *end = arena_raw_array(scheduler->arena, NodeId, scheduler->capacity) + scheduler->capacity, *first = end;
    for (uint32_t i = floating.count; i-- > 0;) {
        NodeId copy = fn->node_count;
        choose_block(scheduler, floating.items[i], consumed_counts[floating.items[i]] > 1);
        while (copy < fn->node_count)
            *--first = copy++;
        *--first = floating.items[i];
    }
    return (NodeList){first, (uint32_t)(end - first), 0};
}

/* Whether a value dies once its few users, all floating in its block, have run. */
static bool is_soon_consumed(const Scheduler *scheduler, NodeId id)
{
    const Function *fn = scheduler->fn;
    if (fn->nodes[id].use_count > 2)
        return false;
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        if (is_pinned(fn, user) || scheduler->schedule.block_of[user] != scheduler->schedule.block_of[id])
            return false;
    }
    return true;
}

static void chain_due_nodes(Scheduler *scheduler, NodeList floating)
{
    const Function *fn = scheduler->fn;
    const BlockId *block_of = scheduler->schedule.block_of;
    /* `awaits` is the last pinned node of its block that a node needs; for a pinned node it is its rank. */
    uint32_t *awaits = arena_array(scheduler->arena, uint32_t, fn->node_count);
    bool *is_eager = arena_array(scheduler->arena, bool, fn->node_count);
    for (uint32_t i = 0, rank = 0; i < scheduler->flow->order_count; i++) {
        FOR_EACH_NODE (fn, scheduler->flow->order[i], id) {
            awaits[id] = ++rank;
            is_eager[id] = node_op(fn, id) != OP_PHI;
        }
    }
    for (uint32_t i = 0; i < floating.count; i++) {
        NodeId id = floating.items[i];
        for (uint32_t j = 0; j < operand_count(fn, id); j++) {
            NodeId used = operand(fn, id, j);
            if (block_of[used] != block_of[id])
                continue;
            NodeId pinned = is_pinned(fn, used) ? used : awaits[used];
            if (awaits[pinned] > awaits[awaits[id]])
                awaits[id] = pinned;
            is_eager[id] = is_eager[id] || (is_eager[used] && is_soon_consumed(scheduler, used));
        }
        is_eager[id] = is_eager[id] && !stays_late(scheduler, id);
    }
    for (uint32_t i = floating.count; i-- > 0;) {
        NodeId id = floating.items[i];
        NodeId *chain = &scheduler->due_at_end[block_of[id]];
        if (is_eager[id]) {
            NodeId anchor = awaits[id];
            while (node_op(fn, fn->nodes[anchor].next) == OP_RESULT)
                anchor = fn->nodes[anchor].next;
            chain = &scheduler->next_due[anchor];
        } else if (has_one_use(fn, id)) {
            NodeId user = fn->uses[fn->nodes[id].first_use].user;
            if (block_of[user] == block_of[id] && node_op(fn, user) != OP_PHI)
                continue;
        }
        scheduler->next_due[id] = *chain;
        *chain = id;
    }
}

/* Appends a node, after those of its operands that belong to its block and are not there yet. */
static void place(Scheduler *scheduler, NodeId root)
{
    const Function *fn = scheduler->fn;
    Schedule *schedule = &scheduler->schedule;
    if (scheduler->is_placed[root])
        return;
    for (Visit visit = {root, node_op(fn, root) == OP_PHI ? UINT32_MAX : 0};;) {
        if (visit.next_operand < operand_count(fn, visit.id)) {
            NodeId used = operand(fn, visit.id, visit.next_operand++);
            if (!scheduler->is_placed[used] && !is_pinned(fn, used) &&
                schedule->block_of[used] == schedule->block_of[root]) {
                list_push(scheduler->arena, &scheduler->stack, visit);
                visit = (Visit){used, 0};
            }
            continue;
        }
        scheduler->is_placed[visit.id] = true;
        schedule->nodes[schedule->node_count++] = visit.id;
        if (scheduler->stack.count == 0)
            return;
        visit = list_pop(&scheduler->stack);
    }
}

static void place_chain(Scheduler *scheduler, NodeId first)
{
    for (NodeId id = first; id; id = scheduler->next_due[id])
        place(scheduler, id);
}

Schedule schedule_function(Function *fn, Arena *arena, ScheduleOptions options)
{
    const Flow *flow = flow_of(fn, *arena);
    Scheduler scheduler = {.fn = fn, .flow = flow, .options = options};
    uint32_t node_count = fn->node_count;
    scheduler.capacity = options.frequencies && flow->order_count > 2 ? node_count + node_count / 2 : node_count;
    Schedule *schedule = &scheduler.schedule;
    schedule->block_of = arena_array(arena, BlockId, scheduler.capacity);
    schedule->nodes = arena_raw_array(arena, NodeId, scheduler.capacity);
    schedule->start = arena_array(arena, uint32_t, fn->block_count);
    schedule->end = arena_array(arena, uint32_t, fn->block_count);

    Arena scratch = *arena;
    scheduler.arena = &scratch;
    NodeList floating = choose_blocks(&scheduler, order_floating_nodes(fn, flow, &scratch));
    scheduler.is_placed = arena_array(&scratch, bool, fn->node_count);
    scheduler.next_due = arena_array(&scratch, NodeId, fn->node_count);
    scheduler.due_at_end = arena_array(&scratch, NodeId, fn->block_count);
    chain_due_nodes(&scheduler, floating);

    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        schedule->start[block] = schedule->node_count;
        FOR_EACH_NODE (fn, block, id) {
            if (id == terminator(fn, block))
                place_chain(&scheduler, scheduler.due_at_end[block]);
            place(&scheduler, id);
            place_chain(&scheduler, scheduler.next_due[id]);
        }
        schedule->end[block] = schedule->node_count;
    }
    return *schedule;
}
