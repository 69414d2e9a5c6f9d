/* Builds and edits machine code, and places frame slots. */
#include "machine/machine.h"

#include <assert.h>
#include <stdlib.h>

Value create_value(MachineFunction *mf, RegisterClass register_class)
{
    list_push(mf->arena, &mf->values, (ValueInfo){.register_class = register_class});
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

MachineBlock *create_machine_block(MachineFunction *mf, float frequency)
{
    MachineBlock *block = arena_new(mf->arena, MachineBlock);
    block->frequency = frequency;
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
    for (uint32_t i = 0; i < count; i++) {
        slots[i]->offset = (int64_t)align_up(start, slots[i]->alignment);
        start = slots[i]->offset + slots[i]->size;
        if (slots[i]->alignment > *alignment)
            *alignment = slots[i]->alignment;
    }
    return start;
}
