/* Prints machine code for people, the same way for every target. */
#include "codegen/backend.h"

static const char *name_of(const MachineFunction *mf, Opcode op)
{
    static const char *const shared[] = {"copy", "collect", "undefined", "swap", "spill", "reload", "jump"};
    if (op >= MACHINE_COPY)
        return shared[op - MACHINE_COPY];
    return mf->backend->instruction_name ? mf->backend->instruction_name(op) : operation_of(mf->fn->module, op)->name;
}

static void print_operand(Output *out, const MachineFunction *mf, const MachineOperand *operand)
{
    write_text(out, !(operand->flags & WRITES) ? "" : operand->flags & READS ? "+" : "=");
    switch ((OperandKind)operand->kind) {
    case OPERAND_NONE: write_char(out, '_'); break;
    case OPERAND_IMMEDIATE: write_signed(out, operand->immediate); break;
    case OPERAND_SYMBOL:
        write_format(out, "@%s%+d", symbol_name(mf->fn->module, operand->id), operand->displacement);
        break;
    case OPERAND_SLOT: write_format(out, "slot%u%+d", operand->id, operand->displacement); break;
    case OPERAND_POOLED: write_format(out, "pooled%u%+d", operand->id, operand->displacement); break;
    case OPERAND_SPILLED: write_format(out, "v%u:slot%u", operand->value, spill_slot(mf, operand->value)); break;
    case OPERAND_REGISTER:
        if (operand->value)
            write_format(out, "v%u", operand->value);
        if (operand->value && operand_width(mf, operand) != class_of(mf, operand->value).width)
            write_format(out, "[%u+%u]", operand->part, operand->width);
        if (!operand->value || operand->flags & IS_FIXED || has_register(&mf->used, operand->reg))
            write_format(out, ":%c%u", 'a' + register_bank(operand->reg), register_index(operand->reg));
        break;
    }
}

void print_machine_function(Output *out, const MachineFunction *mf)
{
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        const MachineBlock *block = mf->blocks.items[i];
        write_format(out, "block %u, frequency %.3g, to", block->index, (double)block->frequency);
        for (uint32_t k = 0; k < block->successors.count; k++)
            write_format(out, " %u", block->successors.items[k]->index);
        FOR_EACH_INSTRUCTION (block, instruction) {
            write_format(out, "\n    %s", name_of(mf, instruction->op));
            FOR_EACH_OPERAND (instruction, operand) {
                write_text(out, operand == instruction->operands ? " " : ", ");
                print_operand(out, mf, operand);
            }
        }
        write_char(out, '\n');
    }
}
