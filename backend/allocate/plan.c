/* Gives webs home registers, those with many uses and short lives first. A web does not ask for one in a crowded loop
 * that makes no use of it. If no register is free for all the rest of its life, it asks again for each loop that uses
 * it, outer ones first. Nothing is ever evicted. */
#include "allocate/allocator.h"

/* What holds a deeper nest is planned like straight code, which keeps the cost for each occurrence bounded. */
enum { GREATEST_HEIGHT = 6 };

typedef struct {
    Allocator *allocator;
    const Web **loop_user; /* by loop: the last web weighed that occurs in it */
    float *loop_weight;    /* and how often */
    Spans region, parts;
    bool is_unbounded; /* the region is the whole function, whatever `region` says */
} Planner;

int search_homes(const Life *life, Point point)
{
    const Home *homes = life->web->homes.items;
    uint32_t low = 0, high = life->web->homes.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (point < homes[middle].span.from)
            high = middle;
        else if (point >= homes[middle].span.to)
            low = middle + 1;
        else
            return homes[middle].reg + life->offset;
    }
    return NOWHERE;
}

/* A wish is for a register that some web would like to have, and that the others avoid while they have the choice. Only
 * the first 32 can be wished for. A small bank keeps wishes in the spare half of its timeline's words, so that one
 * query serves for both. */
enum { FIRST_WISH = 32 };

static bool is_small_bank(const Allocator *allocator)
{
    return allocator->mf->backend->banks[allocator->bank].size <= FIRST_WISH;
}

Mask planned_within(const Allocator *allocator, Span span)
{
    Mask mask = {0};
    for (unsigned i = 0; i < allocator->timeline_count; i++)
        mask.words[i] = taken_between(&allocator->planned[i], span.from, span.to);
    return mask;
}

static Timeline *timeline_of(Allocator *allocator, unsigned reg)
{
    while (allocator->timeline_count <= reg / 64)
        allocator->planned[allocator->timeline_count++] = create_timeline(allocator->arena, allocator->point_count);
    return &allocator->planned[reg / 64];
}

static void mark_spans(Timeline *timeline, const Spans *spans, uint64_t things)
{
    for (const Span *span = spans->items; span < spans->items + spans->count; span++)
        mark_timeline(timeline, span->from, span->to, things);
}

static void make_wish(Allocator *allocator, const Web *web)
{
    enum { SHORTEST = 8 }; /* a shorter life ranks high enough to get its way */
    bool is_brief = web->is_local && web->span_count == 1 && web->spans->items->to - web->spans->items->from < SHORTEST;
    if (web->hint == NOWHERE || web->hint + web->register_class.width > FIRST_WISH ||
        (is_brief && is_small_bank(allocator)))
        return;
    Timeline *timeline = is_small_bank(allocator) ? timeline_of(allocator, 0) : &allocator->wishes;
    if (!timeline->level_count)
        *timeline = create_timeline(allocator->arena, allocator->point_count);
    mark_spans(timeline, &web->spans[0], low_mask(web->register_class.width) << (FIRST_WISH + web->hint));
}

Mask disturbed_within(const Allocator *allocator, Span span, unsigned *budget)
{
    Mask disturbed = {0};
    uint32_t end = allocator->steps[span.to / 2].disturbance_count;
    for (uint32_t i = allocator->steps[(span.from + 1) / 2].disturbance_count; i < end && *budget; i++, --*budget)
        disturbed = mask_or(disturbed, allocator->disturbances.items[i]);
    return disturbed;
}

int first_choice(const Allocator *allocator, Mask candidates)
{
    const RegisterBank *bank = &allocator->mf->backend->banks[allocator->bank];
    if (!bank->order || mask_is_empty(candidates))
        return mask_take(&candidates);
    for (unsigned i = 0; i < bank->size; i++)
        if (mask_has(&candidates, bank->order[i]))
            return bank->order[i];
    return NOWHERE;
}

static bool is_planned_apart(const Allocator *allocator, uint32_t loop)
{
    return loop && allocator->loops.items[loop].height <= GREATEST_HEIGHT;
}

static bool find_crowded_loops(Allocator *allocator)
{
    if (allocator->loops.count == 1)
        return false;
    int32_t *changes = arena_array(allocator->arena, int32_t, allocator->point_count + 1);
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        const Spans *spans = &allocator->lives[allocator->values.items[i]].spans;
        int width = class_of(allocator->mf, allocator->values.items[i]).width;
        for (const Span *span = spans->items; span < spans->items + spans->count; span++) {
            changes[span->from] += width;
            changes[span->to] -= width;
        }
    }
    int32_t pressure = 0, limit = (int32_t)mask_count(allocator->allocatable);
    bool has_any = false;
    for (const BlockInfo *block = allocator->blocks; block < allocator->blocks + allocator->mf->blocks.count; block++) {
        int32_t peak = 0;
        for (Point point = block->span.from; point < block->span.to; point++) {
            pressure += changes[point];
            peak = pressure > peak ? pressure : peak;
        }
        for (uint32_t loop = block->loop; peak >= limit && loop && !allocator->loops.items[loop].is_crowded;
             loop = allocator->loops.items[loop].parent)
            allocator->loops.items[loop].is_crowded = has_any = true;
    }
    return has_any;
}

static void weigh_in_loops(Planner *planner, const Web *web)
{
    const Allocator *allocator = planner->allocator;
    for (Value member = web->first_member; member; member = allocator->lives[member].next_member) {
        const Life *life = &allocator->lives[member];
        for (const Occurrence *at = life->occurrences; at < life->occurrences + life->occurrence_count; at++) {
            for (uint32_t loop = allocator->blocks[at->block].loop; is_planned_apart(allocator, loop);
                 loop = allocator->loops.items[loop].parent) {
                if (planner->loop_user[loop] != web)
                    planner->loop_weight[loop] = 0;
                planner->loop_user[loop] = web;
                planner->loop_weight[loop] += frequency_of(allocator, at->block);
            }
        }
    }
}

static Span extent_of(const Web *web)
{
    Span extent = {UINT32_MAX, 0};
    for (const Spans *spans = web->spans; spans < web->spans + web->register_class.width; spans++) {
        extent.from = spans->items[0].from < extent.from ? spans->items[0].from : extent.from;
        extent.to = list_last(spans).to > extent.to ? list_last(spans).to : extent.to;
    }
    return extent;
}

/* The first loop, from `loop` on, that starts at or after the point. */
static uint32_t first_loop_from(const Allocator *allocator, uint32_t loop, Point point)
{
    for (uint32_t end = allocator->loops.count; loop < end;) {
        uint32_t middle = (loop + end) / 2;
        if (allocator->loops.items[middle].span.from < point)
            loop = middle + 1;
        else
            end = middle;
    }
    return loop;
}

/* Going through the loops in a web's life must not cost much more than its occurrences do. */
static bool spans_few_loops(const Allocator *allocator, const Web *web)
{
    enum { LOOPS_PER_OCCURRENCE = 128 };
    if (allocator->loops.count <= LOOPS_PER_OCCURRENCE)
        return true;
    uint64_t budget = 0;
    for (Value member = web->first_member; member; member = allocator->lives[member].next_member)
        budget += (uint64_t)LOOPS_PER_OCCURRENCE * allocator->lives[member].occurrence_count;
    Span extent = extent_of(web);
    return first_loop_from(allocator, 1, extent.to) - first_loop_from(allocator, 1, extent.from) <= budget;
}

/* Makes the planner's region the span without the crowded loops that do not use the web, which has been weighed. */
static void carve_region(Planner *planner, const Web *web, Span span)
{
    const Allocator *allocator = planner->allocator;
    planner->region.count = 0;
    planner->is_unbounded = false;
    for (uint32_t index = first_loop_from(allocator, 1, span.from); index < allocator->loops.count;) {
        const MachineLoop *loop = &allocator->loops.items[index];
        if (loop->span.from >= span.to)
            break;
        bool is_used = planner->loop_user[index] == web || !is_planned_apart(allocator, index);
        if (loop->is_crowded && !is_used) {
            if (span.from < loop->span.from)
                list_push(allocator->arena, &planner->region, (Span){span.from, loop->span.from});
            span.from = loop->span.to;
        }
        index = loop->is_crowded && is_used ? index + 1 : loop->after;
    }
    if (span.from < span.to)
        list_push(allocator->arena, &planner->region, span);
}

/* The parts of some spans that lie in the planner's region. They are valid until the next call. */
static const Spans *clip(Planner *planner, const Spans *spans)
{
    if (planner->is_unbounded)
        return spans;
    const Span *window = planner->region.items, *end = window + planner->region.count;
    planner->parts.count = 0;
    for (uint32_t index = window < end ? first_span_after(spans, window->from) : 0;
         index < spans->count && window < end;) {
        Span span = spans->items[index];
        Span part = {span.from > window->from ? span.from : window->from, span.to < window->to ? span.to : window->to};
        if (span.to <= window->to)
            index++;
        else
            window++;
        if (part.from < part.to)
            list_push(planner->allocator->arena, &planner->parts, part);
    }
    return &planner->parts;
}

typedef struct {
    Mask free;      /* registers at which the web could start */
    Mask disturbed; /* that some instruction in its life needs for itself */
    Mask wished;
    double calls;
} Survey;

static Survey survey_region(Planner *planner, const Web *web)
{
    const Allocator *allocator = planner->allocator;
    Survey survey = {.free = mask_starts(allocator->allocatable, web->register_class)};
    unsigned budget = DISTURBANCE_BUDGET;
    for (unsigned unit = 0; unit < web->register_class.width; unit++) {
        Mask taken = {0};
        uint64_t wishes = 0;
        const Spans *parts = clip(planner, &web->spans[unit]);
        for (uint32_t k = 0; k < parts->count; k++) {
            Span part = parts->items[k];
            taken = mask_or(taken, planned_within(allocator, part));
            wishes |= allocator->wishes.level_count ? taken_between(&allocator->wishes, part.from, part.to) : 0;
            survey.calls += unit ? 0 : calls_within(allocator, part);
            if (allocator->disturbances.count)
                survey.disturbed = mask_or(survey.disturbed, disturbed_within(allocator, part, &budget));
        }
        survey.wished.words[0] |= (is_small_bank(allocator) ? taken.words[0] : wishes) >> FIRST_WISH >> unit;
        survey.free = mask_without(survey.free, mask_shifted(taken, unit));
    }
    return survey;
}

/* One of the candidates, in whole within `preferred` if possible. */
static int choose_among(const Allocator *allocator, const Web *web, Mask candidates, Mask preferred, Mask wished)
{
    if (web->hint != NOWHERE && mask_has(&candidates, web->hint) && mask_has(&preferred, web->hint))
        return web->hint;
    Mask best = mask_and(candidates, mask_starts(preferred, web->register_class));
    Mask cheap = mask_and(best, allocator->inexpensive);
    if (mask_is_empty(cheap))
        cheap = mask_and(candidates, allocator->inexpensive);
    candidates = !mask_is_empty(cheap) ? cheap : !mask_is_empty(best) ? best : candidates;
    Mask unwanted = mask_without(candidates, wished);
    return first_choice(allocator, mask_is_empty(unwanted) ? candidates : unwanted);
}

/* Whether the web has been dealt with in the planner's region, where it occurs `weight` times. */
static bool find_home(Planner *planner, Web *web, float weight)
{
    Allocator *allocator = planner->allocator;
    Survey survey = survey_region(planner, web);
    Mask preferred = mask_without(allocator->allocatable, survey.disturbed), candidates = survey.free;
    if (survey.calls > 0) {
        web->crosses_call = true;
        Mask safe = mask_and(
            candidates, mask_starts(mask_without(allocator->allocatable, allocator->clobbered), web->register_class));
        /* Saving one more register costs a store and a load each time that the function runs. */
        bool is_recomputed = allocator->lives[web->first_member].recipe != NULL;
        double reloads = survey.calls < weight ? survey.calls : weight;
        if (reloads < (is_recomputed ? 4 : 0.25))
            safe = mask_and(safe, allocator->inexpensive);
        if (!mask_is_empty(safe))
            candidates = safe;
        else if (survey.calls >= weight)
            return false;
        else
            candidates = mask_and(candidates, allocator->clobbered);
    }
    int reg = choose_among(allocator, web, candidates, preferred, survey.wished);
    if (reg == NOWHERE)
        return false;

    for (unsigned unit = 0; unit < web->register_class.width; unit++)
        mark_spans(timeline_of(allocator, reg + unit), clip(planner, &web->spans[unit]),
                   (uint64_t)1 << (reg + unit) % 64);
    mask_add(&allocator->inexpensive, reg, web->register_class.width);
    web->only_home = planner->is_unbounded ? reg : NOWHERE;
    for (uint32_t i = 0; i < planner->region.count && !planner->is_unbounded; i++)
        list_push(allocator->arena, &web->homes, (Home){planner->region.items[i], reg});
    web->hint = reg;
    return true;
}

static void find_homes_in_loops(Planner *planner, Web *web)
{
    const Allocator *allocator = planner->allocator;
    Span extent = extent_of(web);
    for (uint32_t index = first_loop_from(allocator, 1, extent.from); index < allocator->loops.count;) {
        const MachineLoop *loop = &allocator->loops.items[index];
        if (loop->span.from >= extent.to)
            break;
        bool is_settled = is_planned_apart(allocator, index);
        if (is_settled && planner->loop_user[index] == web) {
            carve_region(planner, web, loop->span);
            is_settled = find_home(planner, web, planner->loop_weight[index]);
        }
        index = is_settled ? loop->after : index + 1;
    }
}

static void set_whole_region(Planner *planner, const Web *web, bool has_crowded_loops)
{
    planner->is_unbounded = true;
    if (has_crowded_loops && !web->is_local && spans_few_loops(planner->allocator, web)) {
        Span extent = extent_of(web);
        weigh_in_loops(planner, web);
        carve_region(planner, web, extent);
        const Span *first = planner->region.items;
        planner->is_unbounded = planner->region.count == 1 && first->from == extent.from && first->to == extent.to;
    }
}

/* Such a value is made in the register that the instruction demands, so it has no use for a home. */
static bool is_made_on_demand(const Allocator *allocator, const Web *web)
{
    const Life *life = &allocator->lives[web->first_member];
    return life->recipe && life->occurrence_count == 2 && life->occurrences[1].operand->flags & IS_FIXED;
}

/* Within 7% of the square root, since a float's bits are nearly its logarithm. */
static float rough_root(float number)
{
    enum { BITS_OF_ONE = 0x3f800000 };
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits = bits / 2 + BITS_OF_ONE / 2;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* By uses alone, long lives would crowd the temporaries out of a hot loop. By uses per instruction, the temporaries of
 * any cold corner would leave no register free throughout for an interpreter's state. This lies between. */
static float priority_of(Planner *planner, const Web *web)
{
    const Step *steps = planner->allocator->steps;
    double runs = 0;
    const Spans *parts = clip(planner, &web->spans[0]);
    for (const Span *part = parts->items; part < parts->items + parts->count; part++)
        runs += steps[(part->to + 1) / 2].runs - steps[part->from / 2].runs;
    float priority = web->weight * (float)web->register_class.width / rough_root((float)runs + 1e-9F);
    /* A short web with a hint should get that register before another takes it by chance. Recomputing is cheaper
     * than spilling. */
    if (web->is_local && web->hint != NOWHERE)
        priority *= 4;
    return planner->allocator->lives[web->first_member].recipe ? priority / 2 : priority;
}

void plan_homes(Allocator *allocator)
{
    Arena *arena = allocator->arena;
    uint32_t count = allocator->webs.count, loop_count = allocator->loops.count;
    Planner planner = {allocator, arena_array(arena, const Web *, loop_count), arena_array(arena, float, loop_count),
                       .is_unbounded = true};
    bool has_crowded_loops = find_crowded_loops(allocator);

    float *priorities = arena_raw_array(arena, float, count);
    for (uint32_t i = 0; i < count; i++) {
        set_whole_region(&planner, allocator->webs.items[i], has_crowded_loops);
        priorities[i] = priority_of(&planner, allocator->webs.items[i]);
        if (!is_made_on_demand(allocator, allocator->webs.items[i]))
            make_wish(allocator, allocator->webs.items[i]);
    }
    memset(planner.loop_user, 0, loop_count * sizeof *planner.loop_user);

    const uint32_t *order = rank_roughly(arena, priorities, count);
    for (uint32_t i = 0; i < count; i++) {
        Web *web = allocator->webs.items[order[i]];
        if (is_made_on_demand(allocator, web))
            continue;
        set_whole_region(&planner, web, has_crowded_loops);
        bool has_home = find_home(&planner, web, web->weight);
        /* The loops that it stays out of may yet turn out to have room. */
        if (has_home && !planner.is_unbounded)
            make_wish(allocator, web);
        if (has_home || web->is_local || !spans_few_loops(allocator, web))
            continue;
        if (!has_crowded_loops)
            weigh_in_loops(&planner, web);
        find_homes_in_loops(&planner, web);
    }
}
