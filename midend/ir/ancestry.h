/* The dominator tree of blocks that are being made, each entered after the forward edges to it. It lets the search for
 * a variable's value pass over whole statements that do not write the variable. */
#pragma once

#include "ir/ir.h"

typedef struct {
    uint32_t time;      /* when it was entered, from 1 */
    uint32_t loop_time; /* that of the latest block that then awaited edges from later ones, or 0 */
    uint32_t depth;
    BlockId parent;
    BlockId leap; /* a farther ancestor, placed so that any can be reached in logarithmic time (Myers, 1983) */
} Ancestors;

/* A zeroed one knows of no block, and so finds no ancestors. */
typedef struct {
    List(Ancestors) blocks;
    uint32_t time;
    uint32_t trusted_since; /* earlier blocks may have been bypassed by a jump into a loop */
} Ancestry;

/* `last_open` is the latest block that awaits more edges: this one, an earlier one, or NO_BLOCK. */
void enter_in_ancestry(Ancestry *ancestry, const Function *fn, BlockId block, BlockId last_open, Arena *arena);
/* For a block that has got more predecessors since it was entered. */
void check_late_edges(Ancestry *ancestry, const Function *fn, BlockId block);
/* The farthest dominator of an entered block that was entered at `time` or later, or else the block itself. All on the
 * way from one to the other was entered between the two. */
BlockId earliest_ancestor(const Ancestry *ancestry, BlockId block, uint32_t time);

static inline uint32_t entry_time(const Ancestry *ancestry, BlockId block)
{
    return block < ancestry->blocks.count ? ancestry->blocks.items[block].time : 0;
}
