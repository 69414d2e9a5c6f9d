/* Equal expressions are one node, even in different arms of a switch, and their common dominator may run far more often
 * than all of them together. This walks the part of the dominator tree that joins the uses, from the leaves up, and
 * keeps a subtree's uses together unless its root is that much hotter. The cost is that of sorting the uses. */
#include "analysis/use_groups.h"

#include <stdlib.h>

typedef struct {
    BlockId block;
    uint32_t first; /* its uses run from here to those of the next subtree */
    float cost;     /* of the best placing below the root */
    bool is_used;   /* in the root itself */
} Subtree;

static int compare_uses(const void *first, const void *second)
{
    const PlacedUse *one = first, *other = second;
    return one->rank != other->rank ? (one->rank < other->rank ? -1 : 1) : one->use < other->use ? -1 : 1;
}

static void sort_uses(PlacedUse *uses, uint32_t count)
{
    enum { MOST_INSERTED = 16 };
    if (count > MOST_INSERTED)
        qsort(uses, count, sizeof *uses, compare_uses);
    for (uint32_t i = 1; i < count; i++) {
        PlacedUse next = uses[i];
        uint32_t place = i;
        for (; place && compare_uses(&next, &uses[place - 1]) < 0; place--)
            uses[place] = uses[place - 1];
        uses[place] = next;
    }
}

/* Returns the cost of the subtree, whose uses end at `end`. A group's end is noted as the rank of its first use. */
static float close_subtree(Subtree subtree, const float *frequencies, float allowance, PlacedUse *uses, uint32_t end)
{
    if (!subtree.is_used && frequencies[subtree.block] > allowance * subtree.cost)
        return subtree.cost;
    uses[subtree.first].block = subtree.block;
    uses[subtree.first].rank = end;
    return frequencies[subtree.block];
}

void group_uses(const Flow *flow, const float *frequencies, float allowance, PlacedUse *uses, uint32_t count,
                Arena scratch)
{
    for (uint32_t i = 0; i < count; i++)
        uses[i].rank = flow->blocks[uses[i].block].tree_start;
    sort_uses(uses, count);
    Subtree *path = arena_raw_array(&scratch, Subtree, count + 1);
    uint32_t depth = 0;
    for (uint32_t i = 0; i <= count; i++) {
        while (depth > 0 && (i == count || !dominates(flow, path[depth - 1].block, uses[i].block))) {
            Subtree done = path[--depth];
            float cost = close_subtree(done, frequencies, allowance, uses, i);
            BlockId fork = i < count ? common_dominator(flow, done.block, uses[i].block) : NO_BLOCK;
            if (fork && (depth == 0 || !dominates(flow, fork, path[depth - 1].block)))
                path[depth++] = (Subtree){fork, done.first, cost, false};
            else if (depth > 0)
                path[depth - 1].cost += cost;
        }
        if (i < count && (depth == 0 || path[depth - 1].block != uses[i].block))
            path[depth++] = (Subtree){uses[i].block, i, 0, true};
    }
    for (uint32_t first = 0; first < count; first = uses[first].rank)
        for (uint32_t i = first; i < uses[first].rank; i++)
            uses[i].block = uses[first].block;
}
