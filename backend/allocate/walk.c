/* Walks the blocks in order and decides what is in which register at the top of each. A block with one predecessor
 * goes on from it. A join takes what most runs bring. A loop's header takes the plan's word. Where an edge's two ends
 * disagree, moves at the end of its source make up the difference. */
#include "allocate/walk.h"

/* What the runs that arrive at a join say about one value. */
typedef struct {
    uint32_t block; /* plus one: the join that the rest is about */
    float in_register, best_weight;
    int16_t best_reg;
    bool is_unanimous, is_in_memory;
} Vote;

static void clear_registers(Walk *walk)
{
    FOR_EACH_REGISTER (walk->occupied, reg)
        walk->lives[walk->holders[reg]].reg = NOWHERE;
    walk->occupied = (Mask){0};
}

static void admit(Walk *walk, Value value, int reg, bool is_in_memory)
{
    settle(walk, value, reg);
    walk->lives[value].is_in_memory = is_in_memory;
}

static Residents list_residents(const Walk *walk)
{
    Resident found[BANK_SIZE];
    uint32_t count = 0;
    FOR_EACH_REGISTER (walk->occupied, reg) {
        const Life *life = &walk->lives[walk->holders[reg]];
        found[count] = (Resident){walk->holders[reg], life->reg, life->is_in_memory};
        count += life->reg == (int)reg;
    }
    return (Residents){count ? arena_copy(walk->allocator->arena, found, count * sizeof *found) : NULL, count, count};
}

/* The walk only goes forward, so each value keeps its place among its spans. */
static bool is_live_here(const Walk *walk, Value value)
{
    Life *life = &walk->lives[value];
    while (life->next_span < life->spans.count && life->spans.items[life->next_span].to <= walk->point)
        life->next_span++;
    return life->next_span < life->spans.count && life->spans.items[life->next_span].from <= walk->point;
}

/* Those of a block's last residents that live on into the current block. */
static Residents list_survivors(const Walk *walk, const MachineBlock *before)
{
    Residents residents = walk->allocator->blocks[before->index].at_exit;
    uint32_t count = 0;
    while (count < residents.count && is_live_here(walk, residents.items[count].value))
        count++;
    if (count == residents.count)
        return residents;
    Resident *kept = arena_copy(walk->allocator->arena, residents.items, residents.count * sizeof *kept);
    for (uint32_t i = count + 1; i < residents.count; i++)
        if (is_live_here(walk, kept[i].value))
            kept[count++] = kept[i];
    return (Residents){kept, count, count};
}

static void continue_from(Walk *walk, const MachineBlock *before)
{
    const Residents *residents = &walk->allocator->blocks[before->index].at_exit;
    const Resident *end = residents->items + residents->count;
    if (walk->block != before) {
        clear_registers(walk);
        for (const Resident *resident = residents->items; resident < end; resident++)
            if (is_live_here(walk, resident->value))
                admit(walk, resident->value, resident->reg, resident->is_in_memory);
    } else if (before->successors.count > 1) {
        for (const Resident *resident = residents->items; resident < end; resident++)
            if (!is_live_here(walk, resident->value))
                release(walk, resident->value);
    }
}

/* Lists in `walk->lifted` the live values that some earlier predecessor has in a register. Returns how often those
 * predecessors run. */
static float take_votes(Walk *walk, const MachineBlock *block, Vote *votes)
{
    float total = 0;
    walk->lifted.count = 0;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const MachineBlock *before = block->predecessors.items[i];
        if (before->index >= block->index)
            continue;
        total += before->frequency;
        const Residents *residents = &walk->allocator->blocks[before->index].at_exit;
        for (const Resident *resident = residents->items; resident < residents->items + residents->count; resident++) {
            Vote *vote = &votes[resident->value];
            if (vote->block != block->index + 1) {
                *vote = (Vote){block->index + 1, 0, -1, resident->reg, true, true};
                list_push(walk->allocator->arena, &walk->lifted, resident->value);
            }
            vote->in_register += before->frequency;
            vote->is_unanimous &= vote->best_reg == resident->reg;
            vote->is_in_memory &= resident->is_in_memory;
            if (before->frequency > vote->best_weight) {
                vote->best_weight = before->frequency;
                vote->best_reg = resident->reg;
            }
        }
    }
    return total;
}

static void enter_join(Walk *walk, const MachineBlock *block, Vote *votes)
{
    float total = take_votes(walk, block, votes);
    /* First those that need not move, or hardly ever; then the others, at home or else where they most often are. */
    for (unsigned round = 0; round < 3; round++) {
        for (uint32_t i = 0; i < walk->lifted.count; i++) {
            Value value = walk->lifted.items[i];
            const Vote *vote = &votes[value];
            const Life *life = &walk->lives[value];
            if (life->reg != NOWHERE || vote->in_register < (life->recipe ? 0.75F : 0.499F) * total ||
                (round == 0 && !vote->is_unanimous && vote->best_weight < 0.75F * total))
                continue;
            int reg = round == 1 ? home_at(walk->allocator, value, walk->point) : vote->best_reg;
            if (is_vacant(walk, value, reg))
                admit(walk, value, reg, vote->is_in_memory);
        }
    }
}

/* A value that a loop does not use stays in its register, if the plan has no other use for that. */
static void keep_bystanders(Walk *walk, Span loop, const Vote *votes, bool are_calls_rare)
{
    const Allocator *allocator = walk->allocator;
    unsigned budget = DISTURBANCE_BUDGET;
    Mask taken = mask_or(planned_within(allocator, loop), disturbed_within(allocator, loop, &budget));
    taken = are_calls_rare ? taken : mask_or(taken, allocator->clobbered);
    for (uint32_t i = 0; i < walk->lifted.count && budget && allocator->is_planned; i++) {
        Value value = walk->lifted.items[i];
        const Life *life = &walk->lives[value];
        int reg = votes[value].best_reg;
        if (life->reg != NOWHERE || life->recipe || !is_vacant(walk, value, reg) ||
            mask_has_any(&taken, reg, life->width))
            continue;
        uint32_t next = first_occurrence_from(life, loop.from);
        if (next == life->occurrence_count || life->occurrences[next].point >= loop.to)
            admit(walk, value, reg, votes[value].is_in_memory);
    }
}

static void enter_header(Walk *walk, const MachineBlock *block, Vote *votes)
{
    const Allocator *allocator = walk->allocator;
    const BlockInfo *info = &allocator->blocks[block->index];
    Span loop = allocator->loops.items[info->loop].span;
    float entries = take_votes(walk, block, votes), calls = (float)calls_within(allocator, loop);
    for (uint32_t i = 0; i < info->live_in.count; i++) {
        Value value = info->live_in.items[i];
        const Life *life = &walk->lives[value];
        int home = home_at(allocator, value, walk->point);
        if (!is_vacant(walk, value, home))
            continue;
        float reloads = mask_has_any(&allocator->clobbered, home, width_of(walk, value)) ? calls : 0, weight = 0;
        bool is_written = false, arrives_in_register = votes[value].block == block->index + 1;
        for (uint32_t k = first_occurrence_from(life, loop.from);
             k < life->occurrence_count && life->occurrences[k].point < loop.to; k++) {
            weight += frequency_of(allocator, life->occurrences[k].block);
            is_written |= (life->occurrences[k].operand->flags & WRITES) != 0;
        }
        if (weight > reloads || (arrives_in_register && reloads < entries / 2))
            admit(walk, value, home,
                  !is_written && (!arrives_in_register || votes[value].is_in_memory || reloads > entries));
    }
    keep_bystanders(walk, loop, votes, calls < entries / 2);
}

static bool needs_no_moves(const Residents *had, const Residents *wanted)
{
    if (had->count != wanted->count)
        return false;
    for (uint32_t i = 0; i < had->count; i++)
        if (had->items[i].value != wanted->items[i].value || had->items[i].reg != wanted->items[i].reg ||
            had->items[i].is_in_memory < wanted->items[i].is_in_memory)
            return false;
    return true;
}

/* Makes the state at the end of a block, which has one successor, into that at the top of the successor. */
static void resolve_edge(Walk *walk, MachineBlock *from, const MachineBlock *to)
{
    Allocator *allocator = walk->allocator;
    const Residents *had = &allocator->blocks[from->index].at_exit, *wanted = &allocator->blocks[to->index].at_entry;
    if (needs_no_moves(had, wanted))
        return;
    walk->transfers.count = 0;
    for (const Resident *resident = had->items; resident < had->items + had->count; resident++)
        walk->lives[resident->value].reg = resident->reg;
    for (const Resident *resident = wanted->items; resident < wanted->items + wanted->count; resident++) {
        Life *life = &walk->lives[resident->value];
        if (life->reg != resident->reg)
            list_push(allocator->arena, &walk->transfers, (Transfer){resident->value, life->reg, resident->reg});
        if (!resident->is_in_memory)
            life->reg = NOWHERE; /* so that it is not stored below */
    }
    for (const Resident *resident = had->items; resident < had->items + had->count; resident++) {
        Life *life = &walk->lives[resident->value];
        if (life->reg != NOWHERE && !resident->is_in_memory)
            list_push(allocator->arena, &walk->transfers, (Transfer){resident->value, resident->reg, NOWHERE});
        life->reg = NOWHERE;
    }
    insert_at(allocator->mf, from, NULL);
    allocator->mf->position = from->last ? from->last->position : NO_POSITION;
    emit_transfers(allocator, walk->transfers.items, walk->transfers.count);
}

static bool is_join(const MachineBlock *block)
{
    return block->predecessors.count != 1 || block->predecessors.items[0]->index >= block->index;
}

static void note_live_registers(const Walk *walk, MachineBlock *block, const Residents *residents)
{
    Mask live = {0};
    for (uint32_t i = 0; i < residents->count; i++)
        mask_add(&live, residents->items[i].reg, width_of(walk, residents->items[i].value));
    block->live_registers = live.words[0];
}

static void walk_block(Walk *walk, MachineBlock *block, Vote *votes)
{
    Allocator *allocator = walk->allocator;
    BlockInfo *info = &allocator->blocks[block->index];
    bool is_empty = info->span.from + 2 == info->span.to;
    walk->point = info->span.from;
    if (is_join(block)) {
        clear_registers(walk);
        (info->is_header ? enter_header : enter_join)(walk, block, votes);
        info->at_entry = list_residents(walk);
    } else if (is_empty) {
        info->at_exit = list_survivors(walk, block->predecessors.items[0]);
        if (!allocator->bank)
            note_live_registers(walk, block, &info->at_exit);
        return;
    } else {
        continue_from(walk, block->predecessors.items[0]);
        if (!allocator->bank)
            block->live_registers = walk->occupied.words[0];
    }
    walk->block = block;
    while ((walk->point += 2) < info->span.to) {
        const Step *step = &allocator->steps[walk->point / 2];
        /* A recomputable value is made only when and where it is first needed. */
        if (step->instruction->flags & IS_RECOMPUTABLE && is_in_bank(allocator, step->instruction->operands) &&
            walk->lives[step->instruction->operands[0].value].recipe)
            unlink_instruction(block, step->instruction);
        else
            assign_operands(walk, step);
    }
    info->at_exit = is_empty ? info->at_entry : list_residents(walk);
}

void assign_registers(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    Walk walk = {.allocator = allocator, .lives = allocator->lives};
    Vote *votes = arena_array(allocator->arena, Vote, mf->values.count);
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        walk_block(&walk, mf->blocks.items[i], votes);

    clear_registers(&walk);
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        const MachineBlock *block = mf->blocks.items[i];
        for (uint32_t k = 0; is_join(block) && k < block->predecessors.count; k++)
            resolve_edge(&walk, block->predecessors.items[k], block);
    }
    for (unsigned i = 0; i < BANK_WORDS; i++)
        mf->used.words[allocator->bank * BANK_WORDS + i] |= walk.used.words[i];
}
