/* Finds a register for a value during the walk: its home, or a spare one, or the one whose holder will be missed least.
 */
#include "allocate/walk.h"

void lift_value(Walk *walk, Value value)
{
    Life *life = &walk->lives[value];
    if (life->lifted_at != walk->point) {
        life->lifted_at = walk->point;
        life->origin = life->reg;
        list_push(walk->allocator->arena, &walk->lifted, value);
    }
    release(walk, value);
}

void vacate_registers(Walk *walk, int reg, unsigned width)
{
    for (unsigned i = reg; i < reg + width; i++)
        if (mask_has(&walk->occupied, i))
            lift_value(walk, walk->holders[i]);
}

/* The point of the next occurrence after this instruction, or the end of the function. */
static Point next_use(const Walk *walk, Value value)
{
    Life *life = &walk->lives[value];
    while (life->next_occurrence < life->occurrence_count &&
           life->occurrences[life->next_occurrence].point <= walk->point + 1)
        life->next_occurrence++;
    return life->next_occurrence < life->occurrence_count ? life->occurrences[life->next_occurrence].point
                                                          : walk->allocator->point_count;
}

bool is_lost_before_use(const Walk *walk, Value value, int reg)
{
    const Allocator *allocator = walk->allocator;
    Point next = next_use(walk, value), end = allocator->blocks[walk->block->index].span.to;
    return mask_has(&allocator->clobbered, reg) &&
           calls_within(allocator, (Span){walk->point + 1, next < end ? next : end}) > 0;
}

static float eviction_cost(const Walk *walk, unsigned reg)
{
    if (!mask_has(&walk->occupied, reg))
        return 0;
    Value value = walk->holders[reg];
    const Life *life = &walk->lives[value];
    float cost = life->recipe ? 0.5F : life->is_in_memory ? 1 : 2;
    cost /= (float)(next_use(walk, value) - walk->point);
    /* One that is at home will be wanted back at the next join, however far off its next use is. */
    return !life->web->is_local && home_at(walk->allocator, value, walk->point) == life->reg ? cost + 0.05F : cost;
}

/* In a large bank, the best of a few dozen is nearly as good as the best of all. Each search starts where the last
 * ended. */
static int evict(Walk *walk, Value value, Mask candidates)
{
    enum { MOST_WEIGHED = 32 };
    Mask parts[2] = {mask_from(candidates, walk->last_weighed + 1)};
    parts[1] = mask_without(candidates, parts[0]);
    unsigned width = width_of(walk, value), budget = MOST_WEIGHED;
    int best = NOWHERE;
    float lowest = 0;
    for (unsigned part = 0; part < 2; part++) {
        for (int reg; budget && (reg = mask_take(&parts[part])) != NOWHERE; budget--) {
            float cost = 0;
            for (unsigned i = 0; i < width; i++)
                cost += eviction_cost(walk, reg + i);
            if (best == NOWHERE || cost < lowest || (cost == lowest && reg < best)) {
                best = reg;
                lowest = cost;
            }
            walk->last_weighed = (unsigned)reg;
        }
    }
    const MachineFunction *mf = walk->allocator->mf;
    if (best == NOWHERE)
        report_fatal(mf->fn->module->diagnostics, mf->position, "the operands need more registers than there are");
    vacate_registers(walk, best, width);
    return best;
}

int find_spare_register(const Walk *walk, Value value, Mask avoided)
{
    const Allocator *allocator = walk->allocator;
    Mask free = mask_without(mask_or(allocator->inexpensive, walk->used), mask_or(avoided, walk->occupied));
    free = mask_starts(mask_and(free, allocator->allocatable), class_of(allocator->mf, value));
    if (mask_is_empty(free))
        return NOWHERE;
    int hint = walk->lives[value].web->hint;
    Mask quiet = mask_without(free, planned_within(allocator, (Span){walk->point, next_use(walk, value)}));
    if (hint != NOWHERE && !walk->lives[value].offset && mask_has(&quiet, hint))
        return hint;
    return first_choice(allocator, mask_is_empty(quiet) ? free : quiet);
}

bool is_allowed_in(const Walk *walk, Value value, int reg, const Mask *avoided)
{
    RegisterClass register_class = class_of(walk->allocator->mf, value);
    if (reg < 0 || reg & (register_class.alignment - 1) || reg + register_class.width > BANK_SIZE)
        return false;
    for (int i = reg; i < reg + register_class.width; i++)
        if (mask_has(avoided, i) || !mask_has(&walk->allocator->allocatable, i))
            return false;
    return true;
}

/* Whether any register will do for the value about as well as its home. */
static bool is_easy_going(const Life *life) { return life->web->is_local && !life->web->crosses_call; }

int make_room_for(Walk *walk, Value value, Mask avoided, int hint)
{
    const Allocator *allocator = walk->allocator;
    const Life *life = &walk->lives[value];
    int home = home_at(allocator, value, walk->point | 1);
    bool has_home = is_allowed_in(walk, value, home, &avoided);
    bool insists = has_home && (!is_easy_going(life) || (home == life->web->hint && life->web->hint_weight > 0));
    if (!insists && is_allowed_in(walk, value, hint, &avoided) && is_vacant(walk, value, hint))
        return hint;
    int reg = insists || (has_home && is_vacant(walk, value, home)) ? home : find_spare_register(walk, value, avoided);
    if (reg != NOWHERE) {
        vacate_registers(walk, reg, width_of(walk, value));
        return reg;
    }
    RegisterClass register_class = class_of(allocator->mf, value);
    Mask candidates = mask_without(allocator->allocatable, avoided);
    reg = first_choice(allocator, mask_starts(mask_without(candidates, walk->occupied), register_class));
    return reg != NOWHERE ? reg : evict(walk, value, mask_starts(candidates, register_class));
}
