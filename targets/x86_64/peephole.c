/* Small changes to allocated code, which depend on the registers chosen or on the state of the flags. */
#include "x86_64/instructions.h"

FlagEffect flag_effect_of(const Instruction *instruction)
{
    if (instruction->op >= MACHINE_COPY)
        return FLAGS_KEPT;
    const InstructionInfo *info = info_of(instruction->op);
    return info->is_sse && info->effect == FLAGS_DESTROYED ? FLAGS_KEPT : info->effect;
}

static void replace_by_lea(MachineFunction *mf, Instruction *instruction)
{
    const MachineOperand *operands = instruction->operands;
    MachineOperand displacement = memory_at(immediate(0)),
                   second = operands[2].kind == OPERAND_REGISTER ? operands[2] : operands[1];
    bool is_doubled = instruction->op == X86_SHL && operands[2].immediate == 1;
    if (operands[2].kind == OPERAND_REGISTER || is_doubled) {
        displacement.modifiers |= HAS_BASE | HAS_INDEX;
    } else if (instruction->op == X86_SHL) {
        displacement.modifiers |= HAS_INDEX | operands[2].immediate;
    } else {
        displacement.modifiers |= HAS_BASE;
        displacement.immediate = operands[2].immediate;
    }
    emit(mf, X86_LEA, instruction->type, (MachineOperand[]){operands[0], displacement, operands[1], second},
         1 + group_size(&displacement));
    unlink_instruction(mf->block, instruction);
}

/* An addition or a small shift was free to take any register for its result. */
static void settle_hint(MachineFunction *mf, Instruction *instruction)
{
    MachineOperand *result = &instruction->operands[0], *first = result + 1, *second = result + 2;
    if (first->reg != result->reg && is_register(second, result->reg)) {
        *second = *first;
        second->flags = READS;
    } else if (first->reg != result->reg && second->kind == OPERAND_SPILLED) {
        EMIT(mf, X86_MOV, instruction->type, *result, *second);
        *second = *first;
        second->flags = READS;
    } else if (first->reg != result->reg) {
        replace_by_lea(mf, instruction);
        return;
    }
    first->reg = result->reg;
    first->flags = READS | IS_TIED;
}

static bool is_same_operand(const MachineOperand *first, const MachineOperand *second)
{
    return first->kind == second->kind && first->modifiers == second->modifiers && !(first->modifiers & IS_ADDRESS) &&
           (first->kind == OPERAND_REGISTER
                ? first->reg == second->reg
                : first->kind == OPERAND_IMMEDIATE && first->immediate == second->immediate);
}

static bool is_zero_test(const Instruction *instruction)
{
    return instruction->op == X86_CMP && instruction->operands[0].kind == OPERAND_REGISTER &&
           instruction->operands[1].kind == OPERAND_IMMEDIATE && !instruction->operands[1].modifiers &&
           instruction->operands[1].immediate == 0;
}

static bool is_read_for_zero_or_sign(const Instruction *comparison)
{
    for (const Instruction *next = comparison->next; next; next = next->next) {
        FlagEffect effect = flag_effect_of(next);
        if (effect == FLAGS_READ && (next->detail | 1) != IF_NE && (next->detail | 1) != IF_NS)
            return false;
        if (effect != FLAGS_READ && effect != FLAGS_KEPT)
            break;
    }
    return true;
}

static bool overwrites_operand(Instruction *instruction, const Instruction *comparison)
{
    FOR_EACH_OPERAND (instruction, operand)
        for (unsigned i = 0; i < comparison->operand_count && operand->flags & WRITES; i++)
            if (operand->kind == OPERAND_REGISTER && is_register(&comparison->operands[i], operand->reg))
                return true;
    return false;
}

/* What it leaves is the same number, and not negative, at this type and at any of 32 bits or more. */
static bool is_small_mask(const MachineOperand *mask, Type type)
{
    return mask->kind == OPERAND_IMMEDIATE && !mask->modifiers &&
           (uint64_t)mask->immediate <= (low_mask(type_bits(type) - 1) & INT32_MAX);
}

static bool gives_same_flags(const Instruction *earlier, const Instruction *comparison)
{
    const MachineOperand *had = earlier->operands, *wanted = comparison->operands;
    if (earlier->op == X86_AND && is_zero_test(comparison) && is_register(&had[0], wanted[0].reg) &&
        is_small_mask(&had[2], comparison->type))
        return true;
    if (earlier->type != comparison->type || comparison->operand_count != 2)
        return false;
    if (earlier->op == comparison->op)
        return earlier->operand_count == 2 && is_same_operand(&had[0], &wanted[0]) &&
               is_same_operand(&had[1], &wanted[1]);
    bool is_shift = (earlier->op == X86_SHL || earlier->op == X86_SHR || earlier->op == X86_SAR) &&
                    had[0].kind == OPERAND_REGISTER && had[2].kind == OPERAND_IMMEDIATE && had[2].immediate;
    FlagEffect effect = is_shift ? FLAGS_OF_SUM : flag_effect_of(earlier);
    return is_zero_test(comparison) && is_register(&had[0], wanted[0].reg) &&
           (effect == FLAGS_OF_RESULT || (effect == FLAGS_OF_SUM && is_read_for_zero_or_sign(comparison)));
}

/* The instruction whose flags still stand before `instruction`, with the comparison's registers unchanged since. */
static bool are_flags_set_already(const MachineBlock *block, const Instruction *comparison)
{
    enum { FURTHEST = 8 };
    Instruction *earlier = comparison->previous;
    for (unsigned distance = 0; distance < FURTHEST; distance++, earlier = earlier->previous) {
        /* A branch keeps the flags too, so a block with one predecessor finds them as that left them. */
        if (!earlier && block->predecessors.count == 1) {
            block = block->predecessors.items[0];
            earlier = block->last;
        }
        if (!earlier)
            return false;
        FlagEffect effect = flag_effect_of(earlier);
        bool changes_flags =
            effect != FLAGS_KEPT && (effect != FLAGS_READ || earlier->op == X86_ADC || earlier->op == X86_SBB);
        if (changes_flags)
            return gives_same_flags(earlier, comparison);
        if (overwrites_operand(earlier, comparison))
            return false;
    }
    return false;
}

static void settle_choice(MachineFunction *mf, Instruction *choice)
{
    choice->detail ^= (choice->operands[1].modifiers & IS_CHOSEN) != 0;
    /* Either operand may have been made just now. */
    for (unsigned i = 0; i < 2 && choice->previous; i++)
        lift_above_comparison(mf, mf->block,
                              !i && choice->previous->previous ? choice->previous->previous : choice->previous);
}

static void drop_repeated_comparisons(MachineFunction *mf, MachineBlock *block)
{
    FOR_EACH_INSTRUCTION (block, instruction) {
        insert_at(mf, block, instruction);
        mf->position = instruction->position;
        if (instruction->op == X86_CMOV || instruction->op == X86_MOVE_IF)
            settle_choice(mf, instruction);
        else if (instruction->op == X86_NOTHING)
            unlink_instruction(block, instruction);
        else if ((instruction->op == X86_ADD || instruction->op == X86_SHL) &&
                 instruction->operands[1].flags & IS_HINTED)
            settle_hint(mf, instruction);
        else if (flag_effect_of(instruction) == FLAGS_COMPARED && are_flags_set_already(block, instruction))
            unlink_instruction(block, instruction);
    }
}

/* The shorter instructions differ in the carry flag. */
static void shorten_addition(Instruction *addition)
{
    MachineOperand *added = &addition->operands[addition->operand_count - 1];
    if (added->kind != OPERAND_IMMEDIATE || added->modifiers)
        return;
    if (added->immediate == 128) {
        addition->op = X86_SUB;
        added->immediate = -128;
    } else if ((added->immediate == 1 || added->immediate == -1) && addition->operands[0].kind == OPERAND_REGISTER) {
        addition->op = added->immediate == 1 ? X86_INC : X86_DEC;
        addition->operand_count--;
    }
}

/* Returns whether the flags are read before they are written. */
static bool shorten(MachineBlock *block, bool are_flags_live)
{
    for (Instruction *instruction = block->last; instruction; instruction = instruction->previous) {
        MachineOperand *operands = instruction->operands;
        FlagEffect effect = flag_effect_of(instruction);
        if (is_zero_test(instruction)) {
            instruction->op = X86_TEST;
            operands[1] = operands[0];
        } else if (instruction->op == X86_MOV && !are_flags_live && operands[0].kind == OPERAND_REGISTER &&
                   operands[1].kind == OPERAND_IMMEDIATE && !operands[1].modifiers && operands[1].immediate == 0) {
            instruction->op = X86_XOR;
            operands[1] = operands[0];
        } else if (instruction->op == X86_ADD && !instruction->detail && !are_flags_live) {
            shorten_addition(instruction);
        }
        are_flags_live = effect == FLAGS_READ || (effect == FLAGS_KEPT && are_flags_live);
    }
    return are_flags_live;
}

void improve_instructions(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    state_of(mf)->reads_flags = arena_array(mf->arena, bool, mf->blocks.count);
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        drop_repeated_comparisons(mf, mf->blocks.items[i]);
    if (mf->fn->module->options->optimisation_level)
        improve_moves(mf);
    for (uint32_t i = mf->blocks.count; i--;) {
        MachineBlock *block = mf->blocks.items[i];
        bool are_flags_live = false;
        for (uint32_t k = 0; k < block->successors.count; k++)
            are_flags_live |= state_of(mf)->reads_flags[block->successors.items[k]->index];
        state_of(mf)->reads_flags[i] = shorten(block, are_flags_live);
    }
}
