/* Orders the blocks, and finds where lanes wait. A pass takes n log n in the blocks, plus the loops that edges
 * leave. */
#include "amdgpu/waves/route.h"

/* The dominator tree, except that what follows a loop hangs from the block before the loop. */
static BlockId anchor_of(const Flow *flow, BlockId block)
{
    BlockId anchor = flow->blocks[block].dominator;
    for (LoopId loop = flow->blocks[anchor].loop; !loop_contains(flow, loop, block); loop = flow->loops[loop].parent)
        anchor = flow->blocks[flow->loops[loop].header].dominator;
    return anchor;
}

/* A preorder walk of that tree, with siblings in the flow's order. The return is left for last, since a lane that
 * waits behind it would never run. */
static void order_stops(Route *route, const Function *fn, const Flow *flow, Arena scratch)
{
    BlockId *anchors = arena_array(&scratch, BlockId, fn->block_count);
    BlockId *first_child = arena_array(&scratch, BlockId, fn->block_count);
    BlockId *next_sibling = arena_array(&scratch, BlockId, fn->block_count);
    for (uint32_t i = flow->order_count - 1; i > 0; i--) {
        BlockId block = flow->order[i], anchor = anchors[block] = anchor_of(flow, block);
        next_sibling[block] = first_child[anchor];
        first_child[anchor] = block;
    }
    BlockId postponed = NO_BLOCK;
    for (BlockId block = ENTRY_BLOCK; block;) {
        if (node_op(fn, terminator(fn, block)) == OP_RETURN && route->count + 1 < flow->order_count) {
            postponed = block;
        } else {
            route->position_of[block] = route->count;
            route->stops[route->count++] = (Stop){.block = block, .anchor = route->position_of[anchors[block]]};
        }
        BlockId next = first_child[block];
        for (; block && !next; block = anchors[block])
            next = next_sibling[block];
        block = next;
    }
    if (postponed) {
        route->position_of[postponed] = route->count;
        route->stops[route->count++] = (Stop){.block = postponed};
    }
}

Route plan_route(Function *fn, Arena *arena, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    Route route = {.arena = arena,
                   .stops = arena_raw_array(arena, Stop, flow->order_count),
                   .position_of = arena_array(arena, Position, fn->block_count)};
    order_stops(&route, fn, flow, scratch);
    for (Position here = 0; here < route.count; here++) {
        Stop *stop = &route.stops[here];
        stop->successor_count = successor_count(fn, stop->block);
        for (uint32_t i = 0; i < stop->successor_count; i++)
            stop->successors[i] = route.position_of[successor(fn, stop->block, i)];
        LoopId id = flow->blocks[stop->block].loop;
        const Loop *loop = &flow->loops[id];
        stop->loop = id ? route.position_of[loop->header] : 0;
        if (id && stop->loop == here) {
            stop->outer_loop = route.stops[stop->anchor].loop;
            stop->loop_end = here + loop->end - loop->start;
        }
    }
    return route;
}

static void add_waiting(Route *route, Position position)
{
    uint32_t index = route->waiting.count;
    list_push(route->arena, &route->waiting, position);
    Position *heap = route->waiting.items;
    for (; index > 0 && heap[(index - 1) / 2] > position; index = (index - 1) / 2)
        heap[index] = heap[(index - 1) / 2];
    heap[index] = position;
}

static void remove_first_waiting(Route *route)
{
    Position *heap = route->waiting.items, moved = list_pop(&route->waiting);
    uint32_t index = 0, count = route->waiting.count;
    for (uint32_t child = 1; child < count; index = child, child = 2 * index + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (moved <= heap[child])
            break;
        heap[index] = heap[child];
    }
    heap[index] = moved;
}

/* Lanes are left at `wanted` while the wave goes on at `next`. If that is within a loop which they have left, they wait
 * during all its later rounds too. */
static void leave_lanes(Route *route, Position here, Position wanted, Position next)
{
    Stop *target = &route->stops[wanted];
    target->is_awaited = true;
    add_waiting(route, wanted);
    Position outermost = 0;
    for (Position loop = route->stops[here].loop; loop && !is_in_loop(route, loop, wanted);
         loop = route->stops[loop].outer_loop) {
        if (!is_in_loop(route, loop, next))
            continue;
        route->has_changed |= !route->stops[loop].is_divergent_loop;
        route->stops[loop].is_divergent_loop = true;
        outermost = loop;
    }
    if (outermost && (!target->awaited_from || outermost < target->awaited_from)) {
        target->awaited_from = outermost;
        list_push(route->arena, &route->stops[outermost].loop_exits, wanted);
        route->has_changed = true;
    }
}

void enter_stop(Route *route, Position here)
{
    Stop *stop = &route->stops[here];
    while (route->waiting.count && route->waiting.items[0] <= here)
        remove_first_waiting(route);
    for (uint32_t i = 0; i < stop->loop_exits.count; i++)
        add_waiting(route, stop->loop_exits.items[i]);
    stop->first_waiting = route->waiting.count ? route->waiting.items[0] : 0;
}

void leave_stop(Route *route, Position here)
{
    const Stop *stop = &route->stops[here];
    for (uint32_t i = 0; i < stop->successor_count; i++) {
        Position wanted = stop->successors[i], other = stop->is_divergent ? stop->successors[!i] : wanted;
        Position next = next_stop(stop, other < wanted ? other : wanted);
        if (next != wanted)
            leave_lanes(route, here, wanted, next);
    }
}
