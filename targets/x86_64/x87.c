/* long double. Each operation loads its operands onto the x87 stack and leaves it empty again. Other types reach the
 * stack through a slot. */
#include "x86_64/instructions.h"

static void emit_bare(MachineFunction *mf, Opcode op) { emit(mf, op, TYPE_VOID, NULL, 0); }

static MachineOperand conversion_slot(const MachineFunction *mf, int32_t offset)
{
    return memory_at(place(OPERAND_SLOT, state_of(mf)->conversion, offset));
}

void push_x87(MachineFunction *mf, NodeId id)
{
    Operands operands = {.count = 0};
    if (is_constant(mf->fn, id))
        add_operand(&operands, pooled(mf, id, 16));
    else
        add_input(mf, &operands, id, MAY_BE_MEMORY);
    emit_operands(mf, X86_X87_FLDT, TYPE_F80, &operands);
}

void compare_x87(MachineFunction *mf, NodeId left, NodeId right)
{
    push_x87(mf, right);
    push_x87(mf, left);
    emit_bare(mf, X86_X87_COMPARE);
    emit_bare(mf, X86_X87_DROP);
}

/* Before SSE3, only the control word can ask for truncation. */
static void pop_truncated(MachineFunction *mf)
{
    enum { TOWARD_ZERO = 0xc00, OLD_WORD = 8, NEW_WORD = 10 };
    if (has_features(mf->fn, FEATURE(SSE3))) {
        EMIT(mf, X86_X87_FISTTPQ, TYPE_VOID, conversion_slot(mf, 0));
        return;
    }
    EMIT(mf, X86_X87_FNSTCW, TYPE_VOID, conversion_slot(mf, OLD_WORD));
    EMIT(mf, X86_X87_FNSTCW, TYPE_VOID, conversion_slot(mf, NEW_WORD));
    EMIT(mf, X86_OR, TYPE_I16, conversion_slot(mf, NEW_WORD), immediate(TOWARD_ZERO));
    EMIT(mf, X86_X87_FLDCW, TYPE_VOID, conversion_slot(mf, NEW_WORD));
    EMIT(mf, X86_X87_FISTPQ, TYPE_VOID, conversion_slot(mf, 0));
    EMIT(mf, X86_X87_FLDCW, TYPE_VOID, conversion_slot(mf, OLD_WORD));
}

static void push_converted(MachineFunction *mf, NodeId id)
{
    Type type = node_type(mf->fn, id);
    Operands slot = {{conversion_slot(mf, 0)}, 1};
    emit_store_value(mf, type, &slot, read_node(mf, id).value);
    emit_operands(mf, type == TYPE_F32 ? X86_X87_FLDS : type == TYPE_F64 ? X86_X87_FLDL : X86_X87_FILDQ, type, &slot);
}

static void pop_converted(MachineFunction *mf, Type type, Value result)
{
    Operands slot = {{conversion_slot(mf, 0)}, 1};
    if (is_integer(type))
        pop_truncated(mf);
    else
        emit_operands(mf, type == TYPE_F32 ? X86_X87_FSTPS : X86_X87_FSTPL, type, &slot);
    emit_load(mf, type, result, &slot);
}

void translate_x87(MachineFunction *mf, NodeId id, Value result)
{
    static const Opcode instructions[OP_SQRT + 1] = {
        [OP_FADD] = X86_X87_FADDP, [OP_FSUB] = X86_X87_SUBTRACT, [OP_FMUL] = X86_X87_FMULP, [OP_FDIV] = X86_X87_DIVIDE,
        [OP_FNEG] = X86_X87_FCHS,  [OP_FABS] = X86_X87_FABS,     [OP_SQRT] = X86_X87_SQRT,
    };
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    if (op == OP_CONSTANT)
        push_x87(mf, id);
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        (node_type(fn, operand(fn, id, i)) == TYPE_F80 ? push_x87 : push_converted)(mf, operand(fn, id, i));
    if (op < COUNT_OF(instructions) && instructions[op])
        emit_bare(mf, instructions[op]);
    if (node_type(fn, id) == TYPE_F80)
        EMIT(mf, X86_X87_FSTPT, TYPE_F80, writing(result));
    else
        pop_converted(mf, node_type(fn, id), result);
}
