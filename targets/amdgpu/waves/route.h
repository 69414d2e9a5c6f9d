/* The route that a wave takes through a function whose lanes may part ways.
 *
 * The blocks are put in one order, in which every edge but a loop's back edge leads forward, and both a loop and all
 * that a block dominates stand together. The wave only moves forward. Lanes that want to go further than others wait,
 * in a mask, at the block that they want, and the wave always goes to the first block at which any may be waiting. So
 * uniform branches stay branches, and no code is copied. This is partial linearisation, after Moll and Hack, "Partial
 * Control-Flow Linearization" (2018). */
#pragma once

#include "amdgpu/amdgpu.h"

/* An index into Route.stops. The entry, 0, also stands for none: nothing leads to it, and it heads no loop. */
typedef uint32_t Position;

typedef struct {
    BlockId block;
    Position successors[2];
    uint32_t successor_count;
    Position anchor;               /* the nearest dominator that is in no loop which this block is outside */
    Position loop;                 /* the header of the innermost loop; a header's is itself */
    Position outer_loop, loop_end; /* of a header; the end is one past the latch */

    bool is_divergent; /* the lanes may disagree on its branch */

    /* Found by passing along the route. */
    bool is_awaited;           /* lanes may wait here while the wave is elsewhere */
    bool is_divergent_loop;    /* of a header: lanes may leave the loop in different rounds */
    Position first_waiting;    /* the first later block at which lanes may be waiting while this one runs */
    Position awaited_from;     /* the header of the outermost divergent loop that leads here */
    List(Position) loop_exits; /* of a header: the blocks that are awaited from it on */
} Stop;

typedef struct {
    Arena *arena;
    Stop *stops;
    uint32_t count;
    Position *position_of;  /* by BlockId */
    List(Position) waiting; /* during a pass: a heap, with the nearest on top */
    bool has_changed;       /* something was found that earlier blocks needed to know, so another pass is due */
} Route;

/* Needs the control flow that shape_control_flow leaves. */
Route plan_route(Function *fn, Arena *arena, Arena scratch);

/* A pass calls these for each block in turn, and may set `is_divergent` in between. */
void enter_stop(Route *route, Position here);
void leave_stop(Route *route, Position here);

static inline bool is_in_loop(const Route *route, Position header, Position position)
{
    return position >= header && position < route->stops[header].loop_end;
}

/* Where the wave goes when its lanes want to go to `wanted`. */
static inline Position next_stop(const Stop *stop, Position wanted)
{
    return stop->first_waiting && stop->first_waiting < wanted ? stop->first_waiting : wanted;
}

/* Leaves one return, no cycle with two entries, no critical edge and no phi of i1, and gives each loop one block that
 * enters it and one that closes it, both ending in a jump. */
void shape_control_flow(Function *fn, Arena scratch);

/* Turns the machine blocks, whose vector registers have been allocated, into those that the wave follows. */
void linearise(MachineFunction *mf, Route *route, Arena scratch);
