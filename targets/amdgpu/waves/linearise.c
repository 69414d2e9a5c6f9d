/* Rewires the machine blocks along the route, and writes the code that keeps `exec` right.
 *
 * Each awaited block has a mask of the lanes that wait for it, which it makes its `exec`. The mask is started at the
 * block's anchor, and every edge into the block adds the lanes that take it. Most joins need less: if no lane that runs
 * the anchor can get past the block, the mask is simply the anchor's `exec`. A block that no lane may want is jumped
 * over, unless it is cheaper, and harmless, to run it for none.
 *
 * Vector registers have been allocated on the old edges, which are the ones that each lane follows, so their copies and
 * spills run under the right mask. The masks are scalar values, allocated next, on the new edges. */
#include "amdgpu/instructions.h"
#include "amdgpu/waves/route.h"

enum { MAX_UNCHECKED_INSTRUCTIONS = 8 };

typedef struct {
    MachineBlock *entry, *body; /* `entry` tests for no lanes, if it differs */
    Position destination;       /* itself, or where it leads if it is empty and so left out */
    Position first_anchored, next_anchored;
    Value mask;
    bool takes_all_lanes; /* of its anchor */
    bool may_be_empty;
} Station;

typedef struct {
    MachineFunction *mf;
    Route *route;
    Station *stations;
    MachineBlocks order;
} Linearisation;

static bool is_latch(const Stop *stop, Position here)
{
    return stop->successor_count == 1 && stop->successors[0] <= here;
}

static void drop_branch(Stop *stop, MachineBlock *block)
{
    unlink_instruction(block, block->last);
    stop->successor_count = 1;
    stop->is_divergent = false;
}

/* Most blocks that were put on edges have stayed empty, and would only cost a mask. */
static void leave_out_empty_blocks(Linearisation *l)
{
    Stop *stops = l->route->stops;
    for (Position here = l->route->count; here-- > 0;) {
        Stop *stop = &stops[here];
        Station *station = &l->stations[here];
        station->entry = station->body = machine_block_of(l->mf, stop->block);
        station->body->predecessors.count = station->body->successors.count = 0;
        for (uint32_t i = 0; i < stop->successor_count && !is_latch(stop, here); i++)
            stop->successors[i] = l->stations[stop->successors[i]].destination;
        if (stop->successor_count == 2 && stop->successors[0] == stop->successors[1])
            drop_branch(stop, station->body);
        Position next = stop->successors[0];
        bool is_needed = station->body->first || stop->successor_count != 1 || here == stop->loop || here == 0 ||
                         stops[next].loop == next;
        station->destination = is_needed ? here : next;
        if (!is_needed)
            stop->successor_count = 0;
    }
}

static void find_waiting_lanes(Linearisation *l)
{
    Route *route = l->route;
    for (Position here = 0; here < route->count; here++) {
        Stop *stop = &route->stops[here];
        stop->is_awaited = stop->is_divergent_loop = false;
        stop->awaited_from = stop->loop_exits.count = 0;
        if (l->stations[stop->anchor].destination != stop->anchor)
            stop->anchor = route->stops[stop->anchor].anchor;
    }
    do {
        route->has_changed = false;
        for (Position here = 0; here < route->count; here++) {
            enter_stop(route, here);
            leave_stop(route, here);
        }
    } while (route->has_changed);
}

/* A block takes all the lanes of its anchor unless an edge from between the two leads past it. */
static void plan_masks(Linearisation *l, Arena scratch)
{
    typedef struct {
        Position from, to;
    } Leap;
    List(Leap) leaps = {0};
    for (Position here = 0; here < l->route->count; here++) {
        const Stop *stop = &l->route->stops[here];
        Station *station = &l->stations[here];
        while (leaps.count && list_last(&leaps).to <= here)
            leaps.count--;
        if (stop->is_awaited) {
            station->takes_all_lanes = !leaps.count || list_last(&leaps).from < stop->anchor;
            station->may_be_empty = !station->takes_all_lanes;
            bool only_ends = station->body->first && station->body->first->op == AMDGPU_END_PROGRAM;
            if (!only_ends || !station->takes_all_lanes) {
                station->mask = create_value(l->mf, scalar_class(2));
                station->next_anchored = l->stations[stop->anchor].first_anchored;
                l->stations[stop->anchor].first_anchored = here;
            }
        }
        for (uint32_t i = 0; i < stop->successor_count; i++) {
            list_push(&scratch, &leaps, (Leap){here, stop->successors[i]});
            l->stations[stop->successors[i]].may_be_empty |= stop->is_divergent;
        }
    }
}

/* With no lanes, scalar code still runs. In a latch that does no harm, since the loop is then over. */
static bool may_run_for_no_lanes(const Linearisation *l, Position here)
{
    const Stop *stop = &l->route->stops[here];
    bool closes_loop = is_latch(stop, here);
    if (stop->successor_count != 1 || (!closes_loop && !l->route->stops[stop->successors[0]].is_awaited))
        return false;
    unsigned count = 0;
    FOR_EACH_INSTRUCTION (l->stations[here].body, instruction) {
        Form form = is_gpu_opcode(instruction->op) ? info_of(instruction->op)->form : FORM_ARITHMETIC;
        bool is_scalar = is_gpu_opcode(instruction->op)     ? instruction->detail & IN_SCALAR_UNIT
                         : instruction->op == MACHINE_SPILL ? false
                                                            : !is_vector_operand(l->mf, &instruction->operands[0]);
        bool is_harmless = closes_loop ? form == FORM_ARITHMETIC || (form == FORM_MEMORY && !is_scalar)
                                       : form == FORM_ARITHMETIC && !is_scalar && ++count <= MAX_UNCHECKED_INSTRUCTIONS;
        if (!is_harmless || (is_scalar && instruction->operands[0].reg == STACK_POINTER))
            return false;
    }
    return true;
}

static void connect(Linearisation *l, MachineBlock *from, Position to)
{
    connect_blocks(l->mf, from, l->stations[to].entry);
}

static bool collects_lanes(const Linearisation *l, Position position)
{
    return l->stations[position].mask && !l->stations[position].takes_all_lanes;
}

static void add_waiting_lanes(Linearisation *l, Position wanted, MachineOperand lanes)
{
    Value mask = l->stations[wanted].mask;
    EMIT_MASK(l->mf, AMDGPU_OR, writing(mask), reading(mask), lanes);
}

/* Moves leave scc alone, so these may stand between a comparison and its branch. `skipped` is a block whose mask the
 * caller will start. */
static void start_masks(Linearisation *l, Position here, Position skipped)
{
    const Stop *stop = &l->route->stops[here];
    for (Position next = l->stations[here].first_anchored; next; next = l->stations[next].next_anchored) {
        const Station *station = &l->stations[next];
        bool is_started_by_branch = stop->is_divergent && (next == stop->successors[0] || next == stop->successors[1]);
        if (next != skipped && (station->takes_all_lanes || !is_started_by_branch))
            EMIT_MASK(l->mf, GPU_MOVE, writing(station->mask),
                      station->takes_all_lanes ? exec_mask(READS) : immediate(0));
    }
}

static void depart_divergently(Linearisation *l, Position here)
{
    MachineFunction *mf = l->mf;
    const Stop *stop = &l->route->stops[here];
    MachineBlock *body = l->stations[here].body;
    MachineOperand condition = body->last->operands[0];
    unsigned inside = body->last->detail == OUTSIDE_MASK; /* the successor for the lanes in the mask */
    unlink_instruction(body, body->last);
    insert_at(mf, body, NULL);

    unsigned nearer = stop->successors[1] < stop->successors[0];
    bool goes_on = !l->route->stops[stop->successors[nearer]].is_awaited;
    Position saved = goes_on ? l->stations[here].first_anchored : 0;
    while (saved && !l->stations[saved].takes_all_lanes)
        saved = l->stations[saved].next_anchored;
    start_masks(l, here, saved);
    for (unsigned i = 0; i < 2; i++) {
        Position wanted = stop->successors[i];
        if (!collects_lanes(l, wanted))
            continue;
        bool is_first = l->route->stops[wanted].anchor == here;
        Value lanes = is_first ? l->stations[wanted].mask : create_value(mf, scalar_class(2));
        EMIT_MASK(mf, i == inside ? AMDGPU_AND : AMDGPU_ANDN2, writing(lanes), exec_mask(READS), condition);
        if (!is_first)
            add_waiting_lanes(l, wanted, reading(lanes));
    }
    if (saved)
        EMIT_MASK(mf, nearer == inside ? GPU_AND_SAVE_EXEC : GPU_AND_NOT_SAVE_EXEC, writing(l->stations[saved].mask),
                  condition);
    else if (goes_on)
        EMIT_MASK(mf, nearer == inside ? AMDGPU_AND : AMDGPU_ANDN2, exec_mask(WRITES), exec_mask(READS), condition);
    connect(l, body, next_stop(stop, stop->successors[nearer]));
}

static void depart_together(Linearisation *l, Position here)
{
    MachineFunction *mf = l->mf;
    const Stop *stop = &l->route->stops[here];
    const Station *station = &l->stations[here];
    insert_at(mf, station->body, stop->successor_count == 2 ? station->body->last : NULL);
    start_masks(l, here, 0);
    for (uint32_t i = 0; i < stop->successor_count; i++) {
        Position wanted = stop->successors[i];
        MachineBlock *from = station->body;
        if (collects_lanes(l, wanted)) {
            if (stop->successor_count == 2) {
                from = create_machine_block(mf, from->frequency / 2);
                list_push(mf->arena, &l->order, from);
                connect_blocks(mf, station->body, from);
            }
            insert_at(mf, from, NULL);
            add_waiting_lanes(l, wanted, exec_mask(READS));
        }
        connect(l, from, next_stop(stop, wanted));
    }
    if (is_latch(stop, here) && station->may_be_empty && station->entry == station->body) {
        emit_branch(mf, IF_EXEC, (MachineOperand){0});
        connect(l, station->body, stop->first_waiting);
    }
}

static void build_station(Linearisation *l, Position here)
{
    MachineFunction *mf = l->mf;
    const Stop *stop = &l->route->stops[here];
    const Station *station = &l->stations[here];
    insert_at(mf, station->entry, station->entry->first);
    if (station->mask)
        emit_move(mf, exec_mask(WRITES), reading(station->mask));
    if (station->entry != station->body) {
        emit_branch(mf, UNLESS_EXEC, (MachineOperand){0});
        connect(l, station->entry, stop->first_waiting);
        connect_blocks(mf, station->entry, station->body);
        list_push(mf->arena, &l->order, station->entry);
    }
    list_push(mf->arena, &l->order, station->body);
    if (stop->is_divergent)
        depart_divergently(l, here);
    else
        depart_together(l, here);
}

void linearise(MachineFunction *mf, Route *route, Arena scratch)
{
    Linearisation l = {mf, route, arena_array(&scratch, Station, route->count), {0}};
    leave_out_empty_blocks(&l);
    find_waiting_lanes(&l);
    plan_masks(&l, scratch);
    for (Position here = 0; here < route->count; here++) {
        Station *station = &l.stations[here];
        station->may_be_empty &= route->stops[here].first_waiting != 0;
        if (station->may_be_empty && !may_run_for_no_lanes(&l, here))
            station->entry = create_machine_block(mf, station->body->frequency);
    }
    /* Nothing follows a call that never returns, so a block that was awaited may now be out of reach. */
    for (Position here = 0; here < route->count; here++)
        if (here == 0 || l.stations[here].entry->predecessors.count)
            build_station(&l, here);
    mf->blocks = l.order;
    number_blocks(mf);
}
