/* Builds and edits machine code, and places frame slots. */
#include "machine/machine.h"

#include <assert.h>
#include <stdlib.h>

Value create_value(MachineFunction *mf, RegisterClass register_class)
{
    list_push(mf->arena, &mf->values, (ValueInfo){.register_class = register_class});
    mf->value_counts[register_class.bank] += register_class.width != 0;
    return mf->values.count - 1;
}

uint32_t create_frame_slot(MachineFunction *mf, uint64_t size, uint32_t alignment)
{
    list_push(mf->arena, &mf->slots, (FrameSlot){.size = size, .alignment = alignment});
    return mf->slots.count - 1;
}

void link_instruction(MachineFunction *mf, Instruction *instruction)
{
    Instruction **backward = mf->before ? &mf->before->previous : &mf->block->last;
    instruction->next = mf->before;
    instruction->previous = *backward;
    *(*backward ? &(*backward)->next : &mf->block->first) = instruction;
    *backward = instruction;
    mf->link_count++;
}

void unlink_instruction(MachineBlock *block, Instruction *instruction)
{
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
}

Instruction *emit(MachineFunction *mf, Opcode op, Type type, const MachineOperand *operands, uint32_t count)
{
    assert(count <= UINT8_MAX);
    Instruction *instruction = arena_take(mf->arena, sizeof *instruction + count * sizeof *operands);
    *instruction = (Instruction){.op = op, .operand_count = count, .position = mf->position, .type = type};
    for (uint32_t i = 0; i < count; i++)
        instruction->operands[i] = operands[i];
    link_instruction(mf, instruction);
    return instruction;
}

Instruction *emit_copy_of(MachineFunction *mf, const Instruction *original)
{
    Instruction *copy =
        arena_copy(mf->arena, original, sizeof *copy + original->operand_count * sizeof *copy->operands);
    link_instruction(mf, copy);
    return copy;
}

MachineBlock *create_machine_block(MachineFunction *mf, float frequency)
{
    MachineBlock *block = arena_new(mf->arena, MachineBlock);
    block->frequency = frequency;
    /* Most have no more. */
    MachineBlock **neighbours = arena_raw_array(mf->arena, MachineBlock *, 4);
    block->predecessors = (MachineBlocks){neighbours, 0, 2};
    block->successors = (MachineBlocks){neighbours + 2, 0, 2};
    return block;
}

void number_blocks(MachineFunction *mf)
{
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        mf->blocks.items[i]->index = i;
}

void connect_blocks(MachineFunction *mf, MachineBlock *from, MachineBlock *to)
{
    list_push(mf->arena, &from->successors, to);
    list_push(mf->arena, &to->predecessors, from);
}

static bool is_critical(const MachineBlock *from, const MachineBlock *to)
{
    return from->successors.count > 1 && (to->predecessors.count > 1 || to->index <= from->index);
}

/* The new block is the source's successor already. */
static void take_over_edge(MachineFunction *mf, MachineBlock *from, MachineBlock *middle, uint32_t *searched)
{
    MachineBlocks *predecessors = &middle->successors.items[0]->predecessors;
    /* Predecessors mostly stand in the order that they are met here, so each search goes on from the last. */
    while (predecessors->items[*searched] != from)
        *searched = (*searched + 1) % predecessors->count;
    predecessors->items[*searched] = middle;
    list_push(mf->arena, &middle->predecessors, from);
}

void split_critical_edges(MachineFunction *mf, Arena scratch)
{
    /* A block on a forward edge goes just before its target, outside any loop that the edge leaves; one on a backward
     * edge goes just after its source. */
    uint32_t count = mf->blocks.count, added = 0, *searched = arena_array(&scratch, uint32_t, count);
    MachineBlocks *before = arena_array(&scratch, MachineBlocks, count),
                  *after = arena_array(&scratch, MachineBlocks, count);
    for (uint32_t i = 0; i < count; i++) {
        MachineBlock *from = mf->blocks.items[i];
        for (uint32_t k = 0; k < from->successors.count; k++) {
            MachineBlock *to = from->successors.items[k];
            if (!is_critical(from, to))
                continue;
            float share = from->frequency / (float)from->successors.count;
            MachineBlock *middle = create_machine_block(mf, share < to->frequency ? share : to->frequency);
            from->successors.items[k] = middle;
            list_push(mf->arena, &middle->successors, to);
            take_over_edge(mf, from, middle, &searched[to->index]);
            list_push(&scratch, to->index > i ? &before[to->index] : &after[i], middle);
            added++;
        }
    }
    list_reserve(mf->arena, &mf->blocks, count + added);
    mf->blocks.count += added;
    for (uint32_t i = count, end = count + added; added && i--;) {
        while (after[i].count)
            mf->blocks.items[--end] = list_pop(&after[i]);
        mf->blocks.items[--end] = mf->blocks.items[i];
        while (before[i].count)
            mf->blocks.items[--end] = list_pop(&before[i]);
    }
    number_blocks(mf);
}

static void count_reads(Instruction *instruction, uint32_t *read_counts, int change)
{
    FOR_EACH_OPERAND (instruction, operand)
        if (names_value(operand) && !(operand->flags & WRITES))
            read_counts[operand->value] += change;
}

static bool is_unread(Instruction *instruction, const uint32_t *read_counts)
{
    bool writes = false;
    FOR_EACH_OPERAND (instruction, operand) {
        if (operand->flags & WRITES && (!names_value(operand) || read_counts[operand->value]))
            return false;
        writes |= (operand->flags & WRITES) != 0;
    }
    return writes;
}

void remove_unread_instructions(MachineFunction *mf, bool (*is_removable)(const Instruction *), Arena scratch)
{
    uint32_t *read_counts = arena_array(&scratch, uint32_t, mf->values.count);
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction)
            count_reads(instruction, read_counts, 1);
    for (uint32_t i = mf->blocks.count; i--;) {
        for (Instruction *instruction = mf->blocks.items[i]->last; instruction; instruction = instruction->previous) {
            if (is_unread(instruction, read_counts) && is_removable(instruction)) {
                count_reads(instruction, read_counts, -1);
                unlink_instruction(mf->blocks.items[i], instruction);
            }
        }
    }
}

static int compare_slots(const void *left, const void *right)
{
    const FrameSlot *first = *(FrameSlot *const *)left, *second = *(FrameSlot *const *)right;
    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return first < second ? -1 : first > second;
}

uint64_t lay_out_slots(MachineFunction *mf, uint64_t start, uint32_t *alignment, Arena scratch)
{
    /* The IR keeps the slots that promotion has emptied, so only those that an instruction names get room. */
    bool *is_named = arena_array(&scratch, bool, mf->slots.count);
    for (uint32_t i = 0; i < mf->blocks.count && mf->slots.count; i++)
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction)
            FOR_EACH_OPERAND (instruction, operand)
                if (operand->kind == OPERAND_SLOT)
                    is_named[operand->id] = true;

    FrameSlot **slots = arena_raw_array(&scratch, FrameSlot *, mf->slots.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < mf->slots.count; i++)
        if (!mf->slots.items[i].is_placed && (is_named[i] || mf->slots.items[i].is_spill))
            slots[count++] = &mf->slots.items[i];
    qsort(slots, count, sizeof *slots, compare_slots);
    /* Far past any target's limit, it stops before the sum can wrap round. */
    for (uint32_t i = 0; i < count && start < (uint64_t)1 << 62; i++) {
        slots[i]->offset = (int64_t)align_up(start, slots[i]->alignment);
        start = slots[i]->offset + slots[i]->size;
        if (slots[i]->alignment > *alignment)
            *alignment = slots[i]->alignment;
    }
    return start;
}
