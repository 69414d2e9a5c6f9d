/* Puts the blocks in their final order. Edges skip empty blocks; each block is followed by its likeliest successor
 * unless other blocks have a better claim to it; blocks that hardly ever run go last. Predecessor lists are made anew.
 */
#include "codegen/steps.h"

typedef struct {
    MachineBlock *destination; /* of a jump to this block */
    MachineBlock *lead_in;     /* to be placed just above it */
    float weights[2];          /* of a two-way branch's edges */
    float waiting;             /* how often it is reached from earlier blocks that have not been placed */
    bool is_placed, is_reached;
} Placement;

typedef struct {
    MachineFunction *mf;
    Placement *placements; /* by the blocks' old indices */
    MachineBlocks order;
    uint32_t edge_budget; /* for copies of blocks */
} Layout;

#define COLD_FREQUENCY 0.01F

static Placement *placement_of(const Layout *layout, const MachineBlock *block)
{
    return &layout->placements[block->index];
}

static float weight_of_edge(const Layout *layout, const MachineBlock *block, uint32_t index)
{
    return block->successors.count == 2 ? placement_of(layout, block)->weights[index]
                                        : block->frequency / (float)block->successors.count;
}

static MachineBlock *destination_of(const Layout *layout, MachineBlock *block)
{
    /* Later blocks are settled first, so only a jump backward is followed further, which cannot go on for ever. */
    MachineBlock *next = placement_of(layout, block)->destination;
    return next->index < block->index && placement_of(layout, next)->destination->index > next->index &&
                   placement_of(layout, next)->destination != block
               ? placement_of(layout, next)->destination
               : next;
}

static void bypass_empty_blocks(Layout *layout)
{
    MachineBlocks *blocks = &layout->mf->blocks;
    for (uint32_t i = blocks->count; i--;) {
        MachineBlock *block = blocks->items[i],
                     *next = block->successors.count == 1 ? block->successors.items[0] : NULL;
        bool is_skipped = i && next && !block->first;
        layout->placements[i].destination = !is_skipped       ? block
                                            : next->index > i ? placement_of(layout, next)->destination
                                                              : next;
    }
    layout->placements[0].is_reached = true;
    for (uint32_t i = 0; i < blocks->count; i++) {
        MachineBlocks *successors = &blocks->items[i]->successors;
        for (uint32_t k = 0; k < successors->count; k++) {
            if (k < 2)
                layout->placements[i].weights[k] = successors->items[k]->frequency;
            successors->items[k] = destination_of(layout, successors->items[k]);
        }
    }
}

static void find_reached_blocks(Layout *layout, Arena scratch)
{
    MachineBlocks pending = {0};
    list_push(&scratch, &pending, layout->mf->blocks.items[0]);
    while (pending.count) {
        const MachineBlock *block = list_pop(&pending);
        for (uint32_t k = 0; k < block->successors.count; k++) {
            MachineBlock *next = block->successors.items[k];
            Placement *placement = placement_of(layout, next);
            placement->waiting += next->index > block->index ? weight_of_edge(layout, block, k) : 0;
            if (!placement->is_reached)
                list_push(&scratch, &pending, next);
            placement->is_reached = true;
        }
    }
}

static void place_block(Layout *layout, MachineBlock *block)
{
    placement_of(layout, block)->is_placed = true;
    layout->order.items[layout->order.count++] = block;
    for (uint32_t k = 0; k < block->successors.count; k++)
        if (block->successors.items[k]->index > block->index)
            placement_of(layout, block->successors.items[k])->waiting -= weight_of_edge(layout, block, k);
}

/* `rival` is the earliest block that is waiting for a place. */
static MachineBlock *choose_follower(const Layout *layout, const MachineBlock *block, const MachineBlock *rival,
                                     float least)
{
    MachineBlock *best = NULL;
    float best_weight = 0;
    for (uint32_t k = 0; k < block->successors.count && block->successors.count <= 2; k++) {
        MachineBlock *next = block->successors.items[k];
        float weight = weight_of_edge(layout, block, k);
        if (placement_of(layout, next)->is_placed || next->frequency < least ||
            placement_of(layout, next)->waiting > weight / 2.5F ||
            (rival && rival->index < block->index && rival->frequency > 2 * weight && weight < block->frequency / 4))
            continue;
        if (!best || weight > best_weight * (next->index < best->index ? 0.99F : 1.01F)) {
            best = next;
            best_weight = weight;
        }
    }
    return best;
}

/* A block that only makes the moves for a branch back to the top of a loop goes just above the top. The loop then takes
 * one jump each time round instead of two, for one more on the way in. */
static void find_latch_moves(Layout *layout)
{
    const MachineBlocks *blocks = &layout->mf->blocks;
    for (uint32_t i = 1; i < blocks->count; i++) {
        MachineBlock *block = blocks->items[i], *top = block->successors.count == 1 ? block->successors.items[0] : NULL;
        if (!block->source && block->first && top && top->index < i && top->index &&
            block->frequency > top->frequency / 2)
            placement_of(layout, top)->lead_in = block;
    }
}

/* Places every block that runs at least this often, and the entry. */
static void place_blocks(Layout *layout, float least)
{
    const MachineBlocks *blocks = &layout->mf->blocks;
    bool follows = !layout->mf->backend->keeps_block_order && layout->mf->fn->module->options->optimisation_level;
    MachineBlock *last = NULL;
    for (uint32_t first = 0;;) {
        while (first < blocks->count && (layout->placements[first].is_placed || !layout->placements[first].is_reached ||
                                         (follows && first && blocks->items[first]->frequency < least)))
            first++;
        if (first == blocks->count)
            return;
        MachineBlock *next = last && follows ? choose_follower(layout, last, blocks->items[first], least) : NULL;
        last = next ? next : blocks->items[first];
        MachineBlock *lead_in = placement_of(layout, last)->lead_in;
        if (follows && lead_in && !placement_of(layout, lead_in)->is_placed)
            place_block(layout, lead_in);
        place_block(layout, last);
    }
}

/* In place of a jump, if that leaves no other jump to make, and something else still leads to the original. */
static void copy_successor(Layout *layout, MachineBlock *block, uint32_t *edges_into)
{
    MachineFunction *mf = layout->mf;
    MachineBlock *next = block->successors.items[0];
    const MachineBlocks *beyond = &next->successors;
    bool falls_through = beyond->count == 2 &&
                         (beyond->items[0]->index == block->index + 1 || beyond->items[1]->index == block->index + 1);
    if (next->index == block->index + 1 || edges_into[next->index] < 2 || block->frequency < COLD_FREQUENCY ||
        beyond->count == 1 || (beyond->count == 2 && !falls_through) || beyond->count > layout->edge_budget ||
        !mf->backend->is_worth_copying(next))
        return;
    layout->edge_budget -= beyond->count;
    edges_into[next->index]--;
    insert_at(mf, block, NULL);
    FOR_EACH_INSTRUCTION (next, instruction)
        emit_copy_of(mf, instruction);
    block->successors.count = 0;
    for (uint32_t k = 0; k < beyond->count; k++)
        list_push(mf->arena, &block->successors, beyond->items[k]);
}

static void copy_small_blocks(Layout *layout, Arena scratch)
{
    const MachineBlocks *blocks = &layout->mf->blocks;
    uint32_t *edges_into = arena_array(&scratch, uint32_t, blocks->count);
    for (uint32_t i = 0; i < blocks->count; i++)
        for (uint32_t k = 0; k < blocks->items[i]->successors.count; k++)
            edges_into[blocks->items[i]->successors.items[k]->index]++;
    layout->edge_budget = 64 * blocks->count;
    for (uint32_t i = 0; i < blocks->count; i++)
        if (blocks->items[i]->successors.count == 1)
            copy_successor(layout, blocks->items[i], edges_into);
}

static void end_block(Layout *layout, MachineBlock *block, const float *weights)
{
    MachineFunction *mf = layout->mf;
    MachineBlock **successors = block->successors.items;
    uint32_t count = block->successors.count, next = block->index + 1;
    if (count == 2 && successors[1]->index != next && (successors[0]->index == next || weights[1] > weights[0]) &&
        mf->backend->invert_branch(block->last)) {
        MachineBlock *taken = successors[1];
        successors[1] = successors[0];
        successors[0] = taken;
    }
    insert_at(mf, block, NULL);
    mf->position = NO_POSITION;
    if (count && count <= 2 && successors[count - 1]->index != next)
        emit(mf, MACHINE_JUMP, TYPE_VOID, NULL, 0);
    for (uint32_t k = 0; k < count; k++) {
        list_push(mf->arena, &successors[k]->predecessors, block);
        successors[k]->is_aligned |= successors[k]->index <= block->index && successors[k]->frequency >= 2 &&
                                     block->frequency > successors[k]->frequency / 2 && count <= 2;
    }
}

void lay_out_blocks(MachineFunction *mf, Arena scratch)
{
    uint32_t count = mf->blocks.count;
    Layout layout = {
        mf, arena_array(&scratch, Placement, count), {arena_raw_array(mf->arena, MachineBlock *, count), 0, count}, 0};
    bypass_empty_blocks(&layout);
    find_reached_blocks(&layout, scratch);
    find_latch_moves(&layout);
    place_blocks(&layout, COLD_FREQUENCY);
    place_blocks(&layout, 0);

    uint32_t *old_index = arena_raw_array(&scratch, uint32_t, count);
    mf->blocks = layout.order;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        old_index[i] = mf->blocks.items[i]->index;
        mf->blocks.items[i]->predecessors.count = 0;
    }
    number_blocks(mf);
    const Options *options = mf->fn->module->options;
    if (mf->backend->is_worth_copying && options->optimisation_level && !options->optimises_for_size)
        copy_small_blocks(&layout, scratch);
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        end_block(&layout, mf->blocks.items[i], layout.placements[old_index[i]].weights);
}
