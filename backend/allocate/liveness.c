/* Numbers the code, finds its loops, and works out where each value of a bank is live. Liveness spreads backward from
 * the reads of one value at a time, so the cost is the sum of the lives' sizes in blocks, with no iteration. */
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

bool is_live_at(const Life *life, Point point)
{
    uint32_t index = first_span_after(&life->spans, point);
    return index < life->spans.count && life->spans.items[index].from <= point;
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

/* Returns the number of steps. */
static uint32_t count_occurrences(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    uint32_t step = 0;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        allocator->blocks[i].span.from = 2 * step++;
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction) {
            step++;
            FOR_EACH_OPERAND (instruction, operand)
                if (is_in_bank(allocator, operand) && !allocator->lives[operand->value].occurrence_count++)
                    list_push(allocator->arena, &allocator->values, operand->value);
        }
        allocator->blocks[i].span.to = 2 * step;
    }
    return step;
}

static void note_affinity(Allocator *allocator, const MachineOperand *written, unsigned part,
                          const MachineOperand *read, float weight)
{
    if (!is_in_bank(allocator, written) || !is_in_bank(allocator, read))
        return;
    int offset = (int)(written->part + part) - read->part;
    bool is_written_wider = class_of(allocator->mf, written->value).width >= class_of(allocator->mf, read->value).width;
    if (is_written_wider && offset >= 0)
        list_push(allocator->arena, &allocator->affinities, (Affinity){written->value, read->value, offset, weight});
    else if (!is_written_wider && offset <= 0)
        list_push(allocator->arena, &allocator->affinities, (Affinity){read->value, written->value, -offset, weight});
}

static void add_occurrence(Allocator *allocator, MachineOperand *operand, Point point, uint32_t block)
{
    Life *life = &allocator->lives[operand->value];
    life->occurrences[life->occurrence_count++] = (Occurrence){operand, point, block};
    if (operand->flags & WRITES) {
        life->write_count++;
        life->write_weight += frequency_of(allocator, block);
    }
}

/* Returns the registers that its operands are fixed in. */
static Mask record_operands(Allocator *allocator, Instruction *instruction, Point point, uint32_t block)
{
    MachineOperand *operands = instruction->operands;
    float frequency = frequency_of(allocator, block);
    bool is_copy = instruction->op == MACHINE_COPY || instruction->op == MACHINE_COLLECT;
    unsigned part = 0;
    Mask fixed = {0};
    FOR_EACH_OPERAND (instruction, operand) {
        if (!(operand->flags & READS) || !is_in_bank(allocator, operand))
            continue;
        add_occurrence(allocator, operand, point, block);
        if (is_copy) {
            /* Copies go first, so that a commutative operation can then side with the operand that they favour. */
            note_affinity(allocator, &operands[0], part, operand, 2 * frequency);
            part += operand_width(allocator->mf, operand);
        } else if (operand->flags & (IS_TIED | IS_HINTED)) {
            float weight = operand->flags & IS_TIED ? frequency : frequency / 2;
            note_affinity(allocator, &operands[operand->tie], 0, operand, weight);
            if (operand->flags & COMMUTES)
                note_affinity(allocator, &operands[operand->tie], 0, operand + 1, weight);
        }
    }
    FOR_EACH_OPERAND (instruction, operand) {
        if (!is_in_bank(allocator, operand))
            continue;
        if (!(operand->flags & READS))
            add_occurrence(allocator, operand, point + !(operand->flags & IS_EARLY), block);
        if (operand->flags & IS_FIXED)
            mask_add(&fixed, register_index(operand->reg), operand_width(allocator->mf, operand));
    }
    if (instruction->flags & IS_RECOMPUTABLE && is_in_bank(allocator, operands))
        allocator->lives[operands->value].recipe = instruction;
    return fixed;
}

static void record_block(Allocator *allocator, uint32_t block, Totals *totals)
{
    enum { FEWEST_CALL_CLOBBERS = 5 };
    float frequency = frequency_of(allocator, block);
    uint32_t step = allocator->blocks[block].span.from / 2;
    allocator->totals[step++] = *totals;
    FOR_EACH_INSTRUCTION (allocator->mf->blocks.items[block], instruction) {
        allocator->totals[step] = *totals;
        totals->runs += frequency;
        allocator->returns_twice |= (instruction->flags & RETURNS_TWICE) != 0;
        Mask disturbed = record_operands(allocator, instruction, 2 * step++, block);
        if (instruction->clobbers) {
            Mask clobbered = mask_of_bank(instruction->clobbers, allocator->bank);
            if (mask_count(clobbered) >= FEWEST_CALL_CLOBBERS) {
                allocator->clobbered = mask_or(allocator->clobbered, clobbered);
                totals->calls += frequency;
                continue;
            }
            disturbed = mask_or(disturbed, clobbered);
        }
        if (!mask_is_empty(disturbed)) {
            list_push(allocator->arena, &allocator->disturbances, disturbed);
            totals->disturbance_count++;
        }
    }
    allocator->totals[step] = *totals;
}

/* A loop reaches from a block to the last one that jumps back to it, and to the end of any loop that starts in it. */
static void find_loops(Allocator *allocator)
{
    list_push(allocator->arena, &allocator->loops, (MachineLoop){.span = {0, allocator->point_count}});
    uint32_t open = 0;
    for (uint32_t i = 0; i < allocator->mf->blocks.count; i++) {
        BlockInfo *info = &allocator->blocks[i];
        for (; allocator->loops.items[open].span.to <= info->span.from; open = allocator->loops.items[open].parent)
            allocator->loops.items[open].after = allocator->loops.count;

        const MachineBlocks *predecessors = &allocator->mf->blocks.items[i]->predecessors;
        Point end = 0;
        for (uint32_t k = 0; k < predecessors->count; k++)
            if (allocator->blocks[predecessors->items[k]->index].span.to > end)
                end = allocator->blocks[predecessors->items[k]->index].span.to;
        info->is_header = end > info->span.from;
        if (info->is_header) {
            for (MachineLoop *outer = &allocator->loops.items[open]; outer->span.to < end;
                 outer = &allocator->loops.items[outer->parent])
                outer->span.to = end;
            list_push(allocator->arena, &allocator->loops, (MachineLoop){{info->span.from, end}, .parent = open});
            open = allocator->loops.count - 1;
        }
        info->loop = open;
    }
    for (; open; open = allocator->loops.items[open].parent)
        allocator->loops.items[open].after = allocator->loops.count;
    allocator->loops.items[0].after = allocator->loops.count;
}

/* Each field of a block's entry holds the last value for which it was true. */
typedef struct {
    Value occurs, is_defined, is_live_in, is_live_out;
} BlockMarks;

typedef struct {
    BlockMarks *marks;
    uint32_t *pending;
    uint64_t *touched; /* the blocks where the value occurs or is live */
    uint32_t lowest, highest;
    Spans reversed;
} Spreading;

static void touch(Spreading *spreading, uint32_t block)
{
    spreading->touched[block / 64] |= (uint64_t)1 << block % 64;
    spreading->lowest = block < spreading->lowest ? block : spreading->lowest;
    spreading->highest = block > spreading->highest ? block : spreading->highest;
}

static void spread_liveness(Allocator *allocator, Spreading *spreading, Value value)
{
    Life *life = &allocator->lives[value];
    BlockMarks *marks = spreading->marks;
    uint32_t pending_count = 0;
    spreading->lowest = UINT32_MAX;
    spreading->highest = 0;
    for (const Occurrence *at = life->occurrences; at < life->occurrences + life->occurrence_count; at++) {
        if (!(at->operand->flags & READS)) {
            marks[at->block].is_defined = value;
        } else if (marks[at->block].occurs != value) {
            marks[at->block].is_live_in = value;
            spreading->pending[pending_count++] = at->block;
        }
        marks[at->block].occurs = value;
        touch(spreading, at->block);
    }
    while (pending_count) {
        uint32_t block = spreading->pending[--pending_count];
        if (allocator->blocks[block].is_header)
            list_push(allocator->arena, &allocator->blocks[block].live_in, value);
        life->is_undefined_somewhere |= block == 0;
        const MachineBlocks *predecessors = &allocator->mf->blocks.items[block]->predecessors;
        for (uint32_t i = 0; i < predecessors->count; i++) {
            uint32_t before = predecessors->items[i]->index;
            marks[before].is_live_out = value;
            touch(spreading, before);
            if (marks[before].is_defined != value && marks[before].is_live_in != value) {
                marks[before].is_live_in = value;
                spreading->pending[pending_count++] = before;
            }
        }
    }
}

static void prepend_span(Allocator *allocator, Spans *reversed, Point from, Point to)
{
    if (reversed->count && list_last(reversed).from <= to)
        list_last(reversed).from = from;
    else
        list_push(allocator->arena, reversed, (Span){from, to});
}

/* Goes up through a block's occurrences, which end at `end`. Returns where they start. */
static const Occurrence *trace_block(Allocator *allocator, Spreading *spreading, Value value, uint32_t block,
                                     const Occurrence *end)
{
    const Occurrence *first = allocator->lives[value].occurrences;
    Span span = allocator->blocks[block].span;
    Point live_until = spreading->marks[block].is_live_out == value ? span.to : 0;
    for (; end > first && end[-1].block == block; end--) {
        MachineOperand *operand = end[-1].operand;
        Point point = end[-1].point;
        bool is_in_place = (operand->flags & (READS | WRITES)) == (READS | WRITES);
        if (!(operand->flags & READS)) {
            operand->displacement = live_until ? 0 : DIES;
            prepend_span(allocator, &spreading->reversed, point, live_until ? live_until : (point | 1) + 1);
            live_until = 0;
        } else {
            operand->displacement = live_until <= point + 1 ? DIES : 0;
            live_until = live_until ? live_until : point + 1 + is_in_place;
        }
    }
    if (live_until)
        prepend_span(allocator, &spreading->reversed, span.from, live_until);
    return end;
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

static void find_spans(Allocator *allocator, Spreading *spreading, Value value)
{
    Life *life = &allocator->lives[value];
    if (try_single_span(allocator, life))
        return;
    spread_liveness(allocator, spreading, value);
    const Occurrence *end = life->occurrences + life->occurrence_count;
    spreading->reversed.count = 0;
    for (uint32_t word = spreading->highest / 64 + 1; word-- > spreading->lowest / 64;) {
        while (spreading->touched[word]) {
            unsigned bit = floor_log2(spreading->touched[word]);
            spreading->touched[word] ^= (uint64_t)1 << bit;
            end = trace_block(allocator, spreading, value, 64 * word + bit, end);
        }
    }
    life->spans.count = life->spans.capacity = spreading->reversed.count;
    life->spans.items = arena_raw_array(allocator->arena, Span, life->spans.count);
    for (uint32_t i = 0; i < life->spans.count; i++)
        life->spans.items[i] = list_pop(&spreading->reversed);
    if (life->write_count != 1)
        life->recipe = NULL;
}

static bool has_values(const MachineFunction *mf, unsigned bank)
{
    for (Value value = 1; value < mf->values.count; value++)
        if (class_of(mf, value).bank == bank)
            return true;
    return false;
}

bool find_lives(Allocator *allocator)
{
    Arena *arena = allocator->arena;
    uint32_t block_count = allocator->mf->blocks.count;
    if (!has_values(allocator->mf, allocator->bank))
        return false;
    allocator->lives = arena_array(arena, Life, allocator->mf->values.count);
    allocator->blocks = arena_array(arena, BlockInfo, block_count);
    uint32_t step_count = count_occurrences(allocator);
    allocator->point_count = 2 * step_count;
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        Life *life = &allocator->lives[allocator->values.items[i]];
        life->occurrences = arena_raw_array(arena, Occurrence, life->occurrence_count);
        life->occurrence_count = 0;
        life->reg = NOWHERE;
    }

    allocator->totals = arena_raw_array(arena, Totals, step_count + 1);
    Totals totals = {0};
    for (uint32_t i = 0; i < block_count; i++)
        record_block(allocator, i, &totals);
    find_loops(allocator);

    Spreading spreading = {.marks = arena_array(arena, BlockMarks, block_count),
                           .pending = arena_raw_array(arena, uint32_t, block_count),
                           .touched = arena_array(arena, uint64_t, block_count / 64 + 1)};
    for (uint32_t i = 0; i < allocator->values.count; i++)
        find_spans(allocator, &spreading, allocator->values.items[i]);
    return true;
}
