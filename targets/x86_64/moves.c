/* Moves between general registers, and of constants into them, at the edges of blocks in allocated code. */
#include "x86_64/instructions.h"

static bool is_move_to_general_register(const Instruction *instruction)
{
    const MachineOperand *to = &instruction->operands[0], *from = to + 1;
    if (instruction->op != MACHINE_COPY && instruction->op != X86_MOV && instruction->op != X86_LEA)
        return false;
    return names_value(to) && register_bank(to->reg) == BANK_GENERAL &&
           (instruction->op == X86_LEA || (!(from->modifiers & IS_ADDRESS) && from->kind != OPERAND_SPILLED));
}

static bool names_register(Instruction *instruction, Register reg)
{
    FOR_EACH_OPERAND (instruction, operand)
        if (is_register(operand, reg))
            return true;
    return false;
}

/* A move just after a comparison would part it from its branch, and could not become the shorter xor. */
void lift_above_comparison(MachineFunction *mf, MachineBlock *block, Instruction *move)
{
    Instruction *comparison = move->previous;
    if (!comparison || !is_move_to_general_register(move) || flag_effect_of(comparison) != FLAGS_COMPARED ||
        names_register(comparison, move->operands[0].reg))
        return;
    unlink_instruction(block, move);
    insert_at(mf, block, comparison);
    link_instruction(mf, move);
}

/* One side of a branch that only sets a register, and then joins other paths, would need a jump. If the other side has
 * no use for that register, the move is made before the branch. */
static void hoist_lone_move(MachineFunction *mf, MachineBlock *block)
{
    for (unsigned k = 0; k < 2; k++) {
        MachineBlock *side = block->successors.items[k], *other = block->successors.items[!k];
        Instruction *move = side->first;
        if (!move || move != side->last || side->successors.count != 1 || side->predecessors.count != 1 ||
            other->predecessors.count != 1 || side->frequency < block->frequency / 4 ||
            !is_move_to_general_register(move))
            continue;
        Register reg = move->operands[0].reg;
        uint64_t saved = mf->preserved.words[BANK_GENERAL * BANK_WORDS];
        bool brings_frame_forward =
            move->operands[1].kind == OPERAND_SLOT || (saved >> reg & 1 && !(side->live_registers & saved));
        if (other->live_registers >> reg & 1 || brings_frame_forward)
            continue;
        unlink_instruction(side, move);
        insert_at(mf, block, block->last);
        link_instruction(mf, move);
        lift_above_comparison(mf, block, move);
        return;
    }
}

static bool is_same_move(const MachineFunction *mf, const Instruction *first, const Instruction *second)
{
    const MachineOperand *one = &first->operands[1], *other = &second->operands[1];
    if (first->type != second->type || !is_register(&first->operands[0], second->operands[0].reg) ||
        one->kind != other->kind || one->modifiers != other->modifiers)
        return false;
    return one->kind == OPERAND_IMMEDIATE
               ? one->immediate == other->immediate
               : one->reg == other->reg && class_of(mf, one->value).bytes == class_of(mf, other->value).bytes;
}

/* Whether the same move has been made a little earlier, and still holds. */
static bool is_repeat(const MachineFunction *mf, const MachineBlock *block, const Instruction *move)
{
    enum { FURTHEST = 8 };
    const MachineOperand *to = &move->operands[0], *from = to + 1;
    Register source = from->kind == OPERAND_REGISTER ? from->reg : to->reg;
    Instruction *earlier = move->previous;
    for (unsigned distance = 0; distance < FURTHEST; distance++, earlier = earlier->previous) {
        if (!earlier && block->predecessors.count == 1) {
            block = block->predecessors.items[0];
            earlier = block->last;
        }
        if (!earlier || earlier->clobbers)
            return false;
        if (earlier->op == move->op && is_same_move(mf, earlier, move))
            return true;
        FOR_EACH_OPERAND (earlier, operand)
            if (operand->flags & WRITES && (is_register(operand, to->reg) || is_register(operand, source)))
                return false;
    }
    return false;
}

/* Repeats come of phis, whose moves end a block that has one way in and one way out. */
static void drop_repeated_moves(const MachineFunction *mf, MachineBlock *block)
{
    for (Instruction *move = block->last; move && is_move_to_general_register(move); move = move->previous)
        if ((move->op == MACHINE_COPY || (move->op == X86_MOV && move->operands[1].kind == OPERAND_IMMEDIATE)) &&
            is_repeat(mf, block, move))
            unlink_instruction(block, move);
}

void improve_moves(MachineFunction *mf)
{
    MachineBlock **blocks = mf->blocks.items;
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        if (blocks[i]->successors.count == 2 && blocks[i]->last->op == X86_BRANCH)
            hoist_lone_move(mf, blocks[i]);
    /* This comes second because it makes `live_registers` untrue. */
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        if (blocks[i]->predecessors.count == 1 && blocks[i]->successors.count == 1)
            drop_repeated_moves(mf, blocks[i]);
}
