/* The operations that move the stack pointer, or ask where the frame is. */
#include "x86_64/instructions.h"

/* The new object lies just above the place for outgoing arguments, which moves down with the stack pointer. */
static void translate_alloca(MachineFunction *mf, NodeId id, Value result)
{
    X86Function *state = state_of(mf);
    uint32_t alignment = mf->fn->nodes[id].immediate > 16 ? (uint32_t)mf->fn->nodes[id].immediate : 16;
    state->outgoing_alignment = alignment > state->outgoing_alignment ? alignment : state->outgoing_alignment;
    MachineOperand stack = physical(RSP, 1, READS | WRITES);
    Operands operands = {{stack}, 1};
    if (mf->fn->module->options->probes_stack) {
        static const RegisterSet clobbers = {{1 << R11}}; /* where inline assembly may have left a value */
        operands.items[0] = physical(R11, 1, READS | WRITES);
        EMIT(mf, X86_MOV, TYPE_I64, physical(R11, 1, WRITES), physical(RSP, 1, READS))->clobbers = &clobbers;
    }
    add_input(mf, &operands, operand(mf->fn, id, 0), MAY_BE_IMMEDIATE);
    emit_operands(mf, X86_SUB, TYPE_I64, &operands);
    EMIT(mf, X86_ALIGN_STACK, TYPE_VOID, operands.items[0], stack);
    EMIT(mf, X86_LEA, TYPE_I64, writing(result), memory_at(place(OPERAND_SLOT, state->dynamic_base, 0)));
}

void translate_stack_operation(MachineFunction *mf, NodeId id, Value result)
{
    X86Function *state = state_of(mf);
    Opcode op = node_op(mf->fn, id);
    state->has_alloca |= op == OP_ALLOCA || op == OP_STACK_SAVE || op == OP_STACK_RESTORE;
    state->uses_frame_pointer |= op != OP_RETURN_ADDRESS;
    if (op == OP_ALLOCA)
        translate_alloca(mf, id, result);
    else if (op == OP_STACK_RESTORE)
        EMIT(mf, X86_MOV, TYPE_I64, physical(RSP, 1, WRITES), read_node(mf, operand(mf->fn, id, 0)));
    else if (op == OP_RETURN_ADDRESS)
        EMIT(mf, X86_MOV, TYPE_I64, writing(result), memory_at(place(OPERAND_SLOT, state->incoming, -8)));
    else
        EMIT(mf, X86_MOV, TYPE_I64, writing(result), physical(op == OP_STACK_SAVE ? RSP : RBP, 1, READS));
}
