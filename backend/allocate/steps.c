/* Numbers the instructions that concern one bank, lists where each value occurs, and finds the loops. The later steps
 * of the allocator look at no other instruction or operand, so a bank that is little used costs little. */
#include "allocate/allocator.h"

/* Appends to the allocator's operands those of the bank, and counts them as occurrences. */
static void collect_operands(Allocator *allocator, Instruction *instruction)
{
    const ValueInfo *values = allocator->mf->values.items;
    FOR_EACH_OPERAND (instruction, operand) {
        if (!names_value(operand) || values[operand->value].register_class.bank != allocator->bank)
            continue;
        list_push(allocator->arena, &allocator->operands, operand);
        if (!allocator->lives[operand->value].occurrence_count++)
            allocator->values.items[allocator->values.count++] = operand->value;
    }
}

static void number_steps(Allocator *allocator)
{
    const MachineFunction *mf = allocator->mf;
    Step *step = allocator->steps = arena_raw_array(allocator->arena, Step, mf->blocks.count + mf->link_count + 1);
    double runs = 0;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        BlockInfo *info = &allocator->blocks[i];
        info->frequency = mf->blocks.items[i]->frequency;
        info->span.from = 2 * (Point)(step - allocator->steps);
        *step++ = (Step){.first_operand = allocator->operands.count, .runs = runs};
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction) {
            uint32_t first = allocator->operands.count;
            collect_operands(allocator, instruction);
            if (allocator->operands.count > first || instruction->clobbers)
                *step++ = (Step){.instruction = instruction, .first_operand = first, .runs = runs};
            runs += info->frequency;
        }
        info->span.to = allocator->point_count = 2 * (Point)(step - allocator->steps);
    }
    *step = (Step){.first_operand = allocator->operands.count, .runs = runs};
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

static void note_ties(Allocator *allocator, const Instruction *instruction, const MachineOperand *read, float frequency)
{
    float weight = read->flags & IS_TIED ? frequency : frequency / 2;
    note_affinity(allocator, &instruction->operands[read->tie], 0, read, weight);
    if (read->flags & COMMUTES)
        note_affinity(allocator, &instruction->operands[read->tie], 0, read + 1, weight);
}

/* Copies weigh most, so that a commutative operation can then side with the operand that they favour. */
static void note_copy(Allocator *allocator, const Instruction *copy, float frequency)
{
    for (unsigned i = 1, part = 0; i < copy->operand_count; i++) {
        note_affinity(allocator, &copy->operands[0], part, &copy->operands[i], 2 * frequency);
        part += operand_width(allocator->mf, &copy->operands[i]);
    }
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

static void note_rivals(Allocator *allocator, OperandRange operands, Point point, uint32_t block)
{
    const MachineOperand *tied = NULL;
    FOR_EACH_IN_RANGE (operands, operand) {
        if (operand->flags & IS_TIED)
            tied = operand;
        else if (tied && operand->flags & READS && operand->value != tied->value &&
                 !(tied->flags & COMMUTES && operand == tied + 1))
            list_push(allocator->arena, &allocator->rivals, (Occurrence){operand, point, block});
    }
}

/* Returns the flags that some operand has. */
static unsigned record_operands(Allocator *allocator, Point point, uint32_t block)
{
    const Step *step = &allocator->steps[point / 2];
    Instruction *instruction = step->instruction;
    OperandRange operands = operands_of(allocator, step);
    unsigned flags = 0;
    FOR_EACH_IN_RANGE (operands, operand) {
        flags |= operand->flags;
        if (operand->flags & READS)
            add_occurrence(allocator, operand, point, block);
        if (operand->flags & (IS_TIED | IS_HINTED) && instruction->op < MACHINE_COPY)
            note_ties(allocator, instruction, operand, frequency_of(allocator, block));
    }
    if (flags & WRITES)
        FOR_EACH_IN_RANGE (operands, operand)
            if (!(operand->flags & READS))
                add_occurrence(allocator, operand, point + !(operand->flags & IS_EARLY), block);
    if (flags & IS_TIED)
        note_rivals(allocator, operands, point, block);
    if (instruction->op == MACHINE_COPY || instruction->op == MACHINE_COLLECT)
        note_copy(allocator, instruction, frequency_of(allocator, block));
    if (instruction->flags & IS_RECOMPUTABLE && is_in_bank(allocator, instruction->operands))
        allocator->lives[instruction->operands->value].recipe = instruction;
    return flags;
}

/* Notes the registers that an instruction needs for itself. Returns whether they are so many as to make it a call. */
static bool record_demands(Allocator *allocator, const Step *step)
{
    enum { FEWEST_CALL_CLOBBERS = 5 };
    const Instruction *instruction = step->instruction;
    Mask disturbed = instruction->clobbers ? mask_of_bank(instruction->clobbers, allocator->bank) : (Mask){0};
    allocator->returns_twice |= (instruction->flags & RETURNS_TWICE) != 0;
    if (mask_count(disturbed) >= FEWEST_CALL_CLOBBERS) {
        allocator->clobbered = mask_or(allocator->clobbered, disturbed);
        return true;
    }
    FOR_EACH_IN_RANGE (operands_of(allocator, step), operand)
        if (operand->flags & IS_FIXED)
            mask_add(&disturbed, register_index(operand->reg), operand_width(allocator->mf, operand));
    if (!mask_is_empty(disturbed))
        list_push(allocator->arena, &allocator->disturbances, disturbed);
    return false;
}

static void record_steps(Allocator *allocator)
{
    double calls = 0;
    for (uint32_t point = 0, block = UINT32_MAX; point <= allocator->point_count; point += 2) {
        Step *step = &allocator->steps[point / 2];
        step->calls = calls;
        step->disturbance_count = allocator->disturbances.count;
        if (!step->instruction)
            block++;
        else if ((record_operands(allocator, point, block) & IS_FIXED || step->instruction->clobbers) &&
                 record_demands(allocator, step))
            calls += frequency_of(allocator, block);
    }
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
    for (uint32_t i = allocator->loops.count; --i;) {
        MachineLoop *loop = &allocator->loops.items[i], *parent = &allocator->loops.items[loop->parent];
        parent->height = parent->height > loop->height ? parent->height : loop->height + 1;
    }
}

bool find_steps(Allocator *allocator)
{
    const MachineFunction *mf = allocator->mf;
    Arena *arena = allocator->arena;
    uint32_t value_count = mf->value_counts[allocator->bank];
    if (!value_count)
        return false;
    allocator->lives = arena_array(arena, Life, mf->values.count);
    allocator->blocks = arena_array(arena, BlockInfo, mf->blocks.count);
    list_reserve(arena, &allocator->values, value_count);
    list_reserve(arena, &allocator->operands, 4 * (size_t)value_count);
    number_steps(allocator);

    Occurrence *occurrences = arena_raw_array(arena, Occurrence, allocator->operands.count);
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        Life *life = &allocator->lives[allocator->values.items[i]];
        life->occurrences = occurrences;
        occurrences += life->occurrence_count;
        life->occurrence_count = 0;
        life->reg = NOWHERE;
        life->width = class_of(mf, allocator->values.items[i]).width;
    }
    record_steps(allocator);
    find_loops(allocator);
    return true;
}
