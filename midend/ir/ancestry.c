/* The tree's root is NO_BLOCK, with the time 0, and stands for all that is unknown. */
#include "ir/ancestry.h"

static BlockId climb_since(const Ancestry *ancestry, BlockId block, uint32_t time)
{
    const Ancestors *all = ancestry->blocks.items;
    while (all[all[block].parent].time >= time)
        block = all[all[block].leap].time >= time ? all[block].leap : all[block].parent;
    return block;
}

/* The nearest of the block and its ancestors that was entered no later than `other`. */
static BlockId ancestor_as_old_as(const Ancestry *ancestry, BlockId block, BlockId other)
{
    const Ancestors *all = ancestry->blocks.items;
    return all[block].time <= all[other].time ? block : all[climb_since(ancestry, block, all[other].time + 1)].parent;
}

static BlockId known_predecessor(const Ancestry *ancestry, const Function *fn, BlockId block, uint32_t index)
{
    BlockId from = predecessor(fn, block, index);
    return entry_time(ancestry, from) ? from : NO_BLOCK;
}

void enter_in_ancestry(Ancestry *ancestry, const Function *fn, BlockId block, BlockId last_open, Arena *arena)
{
    while (ancestry->blocks.count <= block)
        list_push(arena, &ancestry->blocks, (Ancestors){0});
    BlockId parent = predecessor_count(fn, block) ? known_predecessor(ancestry, fn, block, 0) : NO_BLOCK;
    for (uint32_t i = 1; i < predecessor_count(fn, block); i++) {
        for (BlockId other = known_predecessor(ancestry, fn, block, i); other != parent;) {
            other = ancestor_as_old_as(ancestry, other, parent);
            parent = ancestor_as_old_as(ancestry, parent, other);
        }
    }
    Ancestors *all = ancestry->blocks.items;
    BlockId far = all[parent].leap, farther = all[far].leap;
    bool joins_leaps = all[parent].depth - all[far].depth == all[far].depth - all[farther].depth;
    all[block] = (Ancestors){++ancestry->time, 0, all[parent].depth + 1, parent, joins_leaps ? farther : parent};
    all[block].loop_time = all[last_open].time;
}

void check_late_edges(Ancestry *ancestry, const Function *fn, BlockId block)
{
    uint32_t time = entry_time(ancestry, block);
    for (uint32_t i = 0; time && i < predecessor_count(fn, block); i++) {
        BlockId from = known_predecessor(ancestry, fn, block, i);
        bool is_early = from && entry_time(ancestry, from) < time;
        if (!is_early && ancestor_as_old_as(ancestry, from, block) != block)
            ancestry->trusted_since = ancestry->time + 1;
    }
}

BlockId earliest_ancestor(const Ancestry *ancestry, BlockId block, uint32_t time)
{
    if (time < ancestry->blocks.items[block].loop_time)
        time = ancestry->blocks.items[block].loop_time;
    if (time < ancestry->trusted_since)
        time = ancestry->trusted_since;
    return climb_since(ancestry, block, time ? time : 1);
}
