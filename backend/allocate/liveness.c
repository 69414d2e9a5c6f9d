/* Works out where each value of a bank is live. Liveness spreads backward from the reads of 64 values at a time, and
 * only over the blocks between the first and the last where one of them is live. */
#include "allocate/allocator.h"

uint32_t first_span_after(const Spans *spans, Point point)
{
    uint32_t low = 0, high = spans->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (spans->items[middle].to <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t first_occurrence_from(const Life *life, Point point)
{
    uint32_t low = 0, high = life->occurrence_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (life->occurrences[middle].point < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Most values are written once and then read only further down the same block. */
static bool try_single_span(Allocator *allocator, Life *life)
{
    const Occurrence *first = life->occurrences, *last = first + life->occurrence_count - 1;
    if (life->write_count != 1 || first == last || first->operand->flags & READS || first->block != last->block)
        return false;
    for (const Occurrence *at = first; at <= last; at++)
        at->operand->displacement = at->point == last->point && at != first ? DIES : 0;
    life->spans = (Spans){arena_raw_array(allocator->arena, Span, 1), 1, 1};
    life->spans.items[0] = (Span){first->point, last->point + 1};
    return true;
}

/* Each mask has a bit for each value of the batch. */
typedef struct {
    uint64_t occurring, defined, live_in, live_out;
} BlockMasks;

typedef struct {
    Span span;
    uint32_t member;
} FoundSpan;

typedef struct {
    Allocator *allocator;
    BlockMasks *masks; /* all zero between batches, like `pending` */
    uint64_t *pending; /* the blocks whose `live_in` has news for their predecessors */
    uint32_t lowest, highest;
    Value values[64];
    unsigned count;
    Point live_until[64];
    const Occurrence *traced[64]; /* the earliest occurrence that has been passed */
    List(FoundSpan) found;        /* each value's from last to first */
} Batch;

#define FOR_EACH_MEMBER(mask, member) \
    for (uint64_t member##_left = (mask), member; member##_left && (member = __builtin_ctzll(member##_left), true); \
         member##_left &= member##_left - 1)

static void add_to_batch(Batch *batch, Value value)
{
    const Life *life = &batch->allocator->lives[value];
    const Occurrence *end = life->occurrences + life->occurrence_count;
    uint64_t bit = (uint64_t)1 << batch->count;
    for (const Occurrence *at = life->occurrences; at < end; at++) {
        BlockMasks *masks = &batch->masks[at->block];
        if (!(at->operand->flags & READS)) {
            masks->defined |= bit;
        } else if (!(masks->occurring & bit)) {
            masks->live_in |= bit;
            batch->pending[at->block / 64] |= (uint64_t)1 << at->block % 64;
        }
        masks->occurring |= bit;
    }
    batch->lowest = life->occurrences->block < batch->lowest ? life->occurrences->block : batch->lowest;
    batch->highest = end[-1].block > batch->highest ? end[-1].block : batch->highest;
    batch->traced[batch->count] = end;
    batch->values[batch->count++] = value;
}

/* Returns whether a block further down has news now. */
static bool spread_from(Batch *batch, uint32_t block)
{
    const MachineBlocks *predecessors = &batch->allocator->mf->blocks.items[block]->predecessors;
    bool goes_round = false;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        uint32_t before = predecessors->items[i]->index;
        BlockMasks *masks = &batch->masks[before];
        uint64_t news = batch->masks[block].live_in & ~masks->defined & ~masks->live_in;
        masks->live_out |= batch->masks[block].live_in;
        masks->live_in |= news;
        batch->pending[before / 64] |= (uint64_t)(news != 0) << before % 64;
        batch->lowest = before < batch->lowest ? before : batch->lowest;
        batch->highest = before > batch->highest ? before : batch->highest;
        goes_round |= news && before >= block;
    }
    return goes_round;
}

/* Sweeps upward until nothing changes: twice, as a rule, where there are loops. */
static void spread_liveness(Batch *batch)
{
    for (bool goes_round = true; goes_round;) {
        goes_round = false;
        for (uint32_t word = batch->highest / 64 + 1; word-- > batch->lowest / 64;) {
            for (uint64_t above = UINT64_MAX; batch->pending[word] & above;) {
                unsigned bit = floor_log2(batch->pending[word] & above);
                batch->pending[word] ^= (uint64_t)1 << bit;
                above = ((uint64_t)1 << bit) - 1;
                goes_round |= spread_from(batch, 64 * word + bit);
            }
        }
    }
}

static void add_span(Batch *batch, unsigned member, Point from, Point to)
{
    list_push(batch->allocator->arena, &batch->found, (FoundSpan){{from, to}, member});
    batch->allocator->lives[batch->values[member]].spans.capacity++;
}

/* Goes up through a value's occurrences in a block. */
static void trace_block(Batch *batch, unsigned member, uint32_t block)
{
    const Occurrence *first = batch->allocator->lives[batch->values[member]].occurrences, *end = batch->traced[member];
    Point live_until = batch->masks[block].live_out >> member & 1 ? batch->live_until[member] : 0;
    for (; end > first && end[-1].block == block; end--) {
        MachineOperand *operand = end[-1].operand;
        Point point = end[-1].point;
        bool is_in_place = (operand->flags & (READS | WRITES)) == (READS | WRITES);
        if (!(operand->flags & READS)) {
            operand->displacement = live_until ? 0 : DIES;
            add_span(batch, member, point, live_until ? live_until : (point | 1) + 1);
            live_until = 0;
        } else {
            operand->displacement = live_until <= point + 1 ? DIES : 0;
            live_until = live_until ? live_until : point + 1 + is_in_place;
        }
    }
    batch->traced[member] = end;
    batch->live_until[member] = live_until;
}

/* A value that just passes through a block costs nothing there, unless that is a loop's header. */
static void find_spans(Batch *batch)
{
    enum { MOST_LISTED = 512 }; /* far more than can have a register; those left out are loaded where they are read */
    Allocator *allocator = batch->allocator;
    uint64_t live = 0;
    for (uint32_t block = batch->highest + 1; block-- > batch->lowest;) {
        BlockInfo *info = &allocator->blocks[block];
        BlockMasks *masks = &batch->masks[block];
        FOR_EACH_MEMBER (live & ~masks->live_out, member)
            add_span(batch, member, info->span.to, batch->live_until[member]);
        FOR_EACH_MEMBER (masks->live_out & ~live, member)
            batch->live_until[member] = info->span.to;
        FOR_EACH_MEMBER (masks->occurring, member)
            trace_block(batch, member, block);
        live = masks->live_in;
        FOR_EACH_MEMBER (info->is_header && info->live_in.count < MOST_LISTED ? live : 0, member)
            list_push(allocator->arena, &info->live_in, batch->values[member]);
        *masks = (BlockMasks){0};
    }
    FOR_EACH_MEMBER (live, member) {
        add_span(batch, member, allocator->blocks[batch->lowest].span.from, batch->live_until[member]);
        allocator->lives[batch->values[member]].is_undefined_somewhere = !batch->lowest;
    }
}

static void finish_batch(Batch *batch)
{
    Allocator *allocator = batch->allocator;
    spread_liveness(batch);
    find_spans(batch);
    Span *spans = arena_raw_array(allocator->arena, Span, batch->found.count);
    while (batch->found.count) {
        FoundSpan found = list_pop(&batch->found);
        Spans *list = &allocator->lives[batch->values[found.member]].spans;
        if (!list->items) {
            list->items = spans;
            spans += list->capacity;
        }
        if (list->count && list_last(list).to >= found.span.from)
            list_last(list).to = found.span.to;
        else
            list->items[list->count++] = found.span;
    }
    for (unsigned i = 0; i < batch->count; i++)
        allocator->lives[batch->values[i]].spans.capacity = allocator->lives[batch->values[i]].spans.count;
    batch->count = batch->highest = 0;
    batch->lowest = UINT32_MAX;
}

void find_lives(Allocator *allocator)
{
    uint32_t block_count = allocator->mf->blocks.count;
    Batch batch = {.allocator = allocator,
                   .masks = arena_array(allocator->arena, BlockMasks, block_count),
                   .pending = arena_array(allocator->arena, uint64_t, block_count / 64 + 1),
                   .lowest = UINT32_MAX};
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        Life *life = &allocator->lives[allocator->values.items[i]];
        if (life->write_count != 1)
            life->recipe = NULL;
        if (!try_single_span(allocator, life))
            add_to_batch(&batch, allocator->values.items[i]);
        if (batch.count == COUNT_OF(batch.values))
            finish_batch(&batch);
    }
    if (batch.count)
        finish_batch(&batch);
    /* Living on while the result is written keeps a rival from being planned into the same register. */
    for (const Occurrence *at = allocator->rivals.items; at < allocator->rivals.items + allocator->rivals.count; at++) {
        Spans *spans = &allocator->lives[at->operand->value].spans;
        Span *span = &spans->items[first_span_after(spans, at->point)];
        span->to += span->to == at->point + 1;
    }
}
