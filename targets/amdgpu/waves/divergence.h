/* Which values may differ between the lanes of a wave, and so which unit computes them.
 *
 * A value is divergent if it comes from a lane's own data or from a divergent operand; if it is a phi where lanes that
 * took different edges meet; or if it reads a value of a loop that lanes leave in different rounds. A uniform value is
 * computed by the scalar unit where that has an instruction for it and the operands are there too. */
#pragma once

#include "amdgpu/waves/route.h"

typedef enum {
    IS_DIVERGENT = 1,
    IS_VECTOR = 2, /* comes from the vector unit; an i1 is a mask in scalar registers all the same */
    /* Is used after a divergent loop that it is in. Each lane must keep the value of its own last round, so it lives in
     * a vector register, even if it is an i1, and no user may compute it again from its operands. */
    ESCAPES = 4,
} LaneFlag;

typedef struct Divergence {
    Route route;
    List(uint8_t) flags; /* LaneFlag, by NodeId */
} Divergence;

/* Sets GpuFunction.lanes. The answer is exact after selection, and before that a guess at the units. */
void analyse_divergence(MachineFunction *mf, const Schedule *schedule, Arena scratch);

/* Extends the guess to nodes made since the analysis. */
bool is_likely_vector(MachineFunction *mf, NodeId id);

static inline bool has_lane_flag(const MachineFunction *mf, NodeId id, LaneFlag flag)
{
    return gpu_of(mf)->lanes->flags.items[id] & flag;
}
