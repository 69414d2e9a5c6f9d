/* long double. Each expression loads its operands onto the x87 stack and leaves it empty again. Other types reach the
 * stack through memory. */
#include "x86_64/instructions.h"

static const Opcode instructions[OP_SQRT + 1] = {
    [OP_FADD] = X86_X87_FADDP, [OP_FSUB] = X86_X87_SUBTRACT, [OP_FMUL] = X86_X87_FMULP, [OP_FDIV] = X86_X87_DIVIDE,
    [OP_FNEG] = X86_X87_FCHS,  [OP_FABS] = X86_X87_FABS,     [OP_SQRT] = X86_X87_SQRT,
};

static void emit_bare(MachineFunction *mf, Opcode op) { emit(mf, op, TYPE_VOID, NULL, 0); }

static MachineOperand conversion_slot(const MachineFunction *mf, int32_t offset)
{
    return memory_at(place(OPERAND_SLOT, state_of(mf)->conversion, offset));
}

static void push_operation(MachineFunction *mf, NodeId id, unsigned depth);

static bool is_arithmetic(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return node_type(fn, id) == TYPE_F80 &&
           (op == OP_FPEXT || op == OP_SITOFP || (op < COUNT_OF(instructions) && instructions[op]));
}

/* The stack has eight places, of which the allocator's moves may need two. */
static void push_tree(MachineFunction *mf, NodeId id, unsigned depth)
{
    enum { GREATEST_DEPTH = 4 };
    Operands operands = {.count = 0};
    if (depth < GREATEST_DEPTH && is_arithmetic(mf->fn, id) && has_one_use(mf->fn, id) && is_foldable(mf, id)) {
        push_operation(mf, id, depth + 1);
        return;
    }
    if (is_constant(mf->fn, id))
        add_operand(&operands, pooled(mf, id, 16));
    else
        add_input(mf, &operands, id, MAY_BE_MEMORY);
    emit_operands(mf, X86_X87_FLDT, TYPE_F80, &operands);
}

void push_x87(MachineFunction *mf, NodeId id) { push_tree(mf, id, 0); }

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
    Operands source = {.count = 0};
    if (is_foldable_load(mf, id)) {
        add_input(mf, &source, id, MAY_BE_MEMORY);
    } else {
        add_operand(&source, conversion_slot(mf, 0));
        emit_store_value(mf, type, &source, read_node(mf, id).value);
    }
    emit_operands(mf, type == TYPE_F32 ? X86_X87_FLDS : type == TYPE_F64 ? X86_X87_FLDL : X86_X87_FILDQ, type, &source);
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

static void push_operation(MachineFunction *mf, NodeId id, unsigned depth)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        if (node_type(fn, operand(fn, id, i)) == TYPE_F80)
            push_tree(mf, operand(fn, id, i), depth);
        else
            push_converted(mf, operand(fn, id, i));
    }
    if (op < COUNT_OF(instructions) && instructions[op])
        emit_bare(mf, instructions[op]);
}

void translate_x87(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    if (is_constant(fn, id))
        push_x87(mf, id);
    else
        push_operation(mf, id, 0);
    if (node_type(fn, id) == TYPE_F80)
        EMIT(mf, X86_X87_FSTPT, TYPE_F80, writing(result));
    else
        pop_converted(mf, node_type(fn, id), result);
}
