/* Places vzeroupper. Code without VEX runs slowly while the upper halves of the registers hold anything, so they are
 * cleared before each call and return that they may reach, unless that passes a wide vector itself. Linear. */
#include "x86_64/instructions.h"

static bool has_wide_operand(const MachineFunction *mf, const Instruction *instruction, unsigned role)
{
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const MachineOperand *operand = &instruction->operands[i];
        if (names_value(operand) && operand->flags & role && class_of(mf, operand->value).bytes > 16)
            return true;
    }
    return false;
}

/* Returns whether the upper halves are in use at the block's end. */
static bool walk_block(MachineFunction *mf, MachineBlock *block, bool is_dirty, bool inserts)
{
    FOR_EACH_INSTRUCTION (block, instruction) {
        Opcode op = instruction->op;
        if (op != X86_CALL && op != X86_TAIL_CALL && op != X86_RET) {
            is_dirty = is_dirty || has_wide_operand(mf, instruction, READS | WRITES);
            continue;
        }
        if (inserts && is_dirty && !has_wide_operand(mf, instruction, READS)) {
            insert_at(mf, block, instruction);
            emit(mf, X86_VZEROUPPER, TYPE_VOID, NULL, 0);
        }
        is_dirty = has_wide_operand(mf, instruction, WRITES);
    }
    return is_dirty;
}

static bool has_wide_value(const MachineFunction *mf)
{
    for (Value value = 1; value < mf->values.count; value++)
        if (class_of(mf, value).bytes > 16)
            return true;
    return false;
}

void clear_upper_halves(MachineFunction *mf, Arena scratch)
{
    if (!has_wide_value(mf))
        return;
    bool *starts_dirty = arena_array(&scratch, bool, mf->blocks.count);
    MachineBlocks pending = {0};
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        list_push(&scratch, &pending, mf->blocks.items[i]);
    while (pending.count) {
        MachineBlock *block = list_pop(&pending);
        if (!walk_block(mf, block, starts_dirty[block->index], false))
            continue;
        for (uint32_t i = 0; i < block->successors.count; i++) {
            MachineBlock *next = block->successors.items[i];
            if (!starts_dirty[next->index])
                list_push(&scratch, &pending, next);
            starts_dirty[next->index] = true;
        }
    }
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        walk_block(mf, mf->blocks.items[i], starts_dirty[i], true);
}
