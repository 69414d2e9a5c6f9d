/* Divides the uses of a value into groups that are each better off computing it for themselves. */
#pragma once

#include "analysis/flow.h"

typedef struct {
    UseId use;
    BlockId block;
    uint32_t rank; /* working space */
} PlacedUse;

/* Sorts the uses so that groups stand together, and changes each one's block to its group's, which dominates them. A
 * shared value may run `allowance` times as often as its copies would. */
void group_uses(const Flow *flow, const float *frequencies, float allowance, PlacedUse *uses, uint32_t count,
                Arena scratch);
