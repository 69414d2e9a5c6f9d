/* The forms of the general-purpose instructions. A value narrower than its register has anything in the other bits. */
#include "x86_64/instructions.h"

static Type working_type(const Function *fn, NodeId id)
{
    /* Truth values come from `set`, which writes a byte, and their logic then leaves the flags that a branch wants. */
    if (node_type(fn, id) == TYPE_I1)
        return TYPE_I8;
    return info_of(node_op(fn, id))->widens ? widened_type(node_type(fn, id)) : node_type(fn, id);
}

/* An instruction that works on more bits than its operand has must not read it from memory. */
static unsigned memory_form(const Function *fn, NodeId id)
{
    return working_type(fn, id) == node_type(fn, id) ? MAY_BE_MEMORY : 0;
}

static void order_for_folding(const MachineFunction *mf, NodeId id, NodeId *left, NodeId *right)
{
    *left = operand(mf->fn, id, 0);
    *right = operand(mf->fn, id, 1);
    if (operation_of(mf->fn->module, node_op(mf->fn, id))->is_commutative && !is_immediate(mf->fn, *right) &&
        !is_foldable_load(mf, *right) && is_foldable_load(mf, *left)) {
        *left = *right;
        *right = operand(mf->fn, id, 0);
    }
}

static Operands two_address_operands(MachineFunction *mf, NodeId id, Value result)
{
    NodeId left, right;
    order_for_folding(mf, id, &left, &right);
    Operands operands = {{writing(result), with_flags(read_node(mf, left), IS_TIED)}, 2};
    add_input(mf, &operands, right, MAY_BE_IMMEDIATE | memory_form(mf->fn, id));
    if (operands.items[2].kind == OPERAND_REGISTER && operation_of(mf->fn->module, node_op(mf->fn, id))->is_commutative)
        operands.items[1].flags |= COMMUTES;
    return operands;
}

void translate_binary(MachineFunction *mf, NodeId id, Value result)
{
    Opcode op = node_op(mf->fn, id);
    if (op == X86_ADD && try_lea(mf, id, result))
        return;
    Operands operands = two_address_operands(mf, id, result);
    /* A narrow mask clears the rest of the register too, which is_zero_extended relies on. */
    if (op == X86_AND && lane_bits(node_type(mf->fn, id)) < 32 && is_constant(mf->fn, operand(mf->fn, id, 1)))
        operands.items[2].immediate = (int64_t)mf->fn->nodes[operand(mf->fn, id, 1)].immediate;
    Type type = working_type(mf->fn, id);
    /* The shorter instruction clears the upper half as well. */
    if (op == X86_AND && is_immediate(mf->fn, operand(mf->fn, id, 1)) && operands.items[2].immediate >= 0)
        type = TYPE_I32;
    /* Should the result get a register of its own, the peephole pass makes it lea. */
    if (op == X86_ADD && !(operands.items[2].modifiers & IS_ADDRESS))
        operands.items[1].flags ^= IS_TIED | IS_HINTED;
    emit_operands(mf, op, type, &operands);
}

void translate_in_place(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    if (node_op(fn, id) == X86_BSWAP && has_features(fn, FEATURE(MOVBE)) && is_foldable_load(mf, operand(fn, id, 0))) {
        Operands operands = {{writing(result)}, 1};
        add_input(mf, &operands, operand(fn, id, 0), MAY_BE_MEMORY);
        emit_operands(mf, X86_MOVBE, node_type(fn, id), &operands);
        return;
    }
    EMIT(mf, node_op(fn, id), working_type(fn, id), writing(result),
         with_flags(read_node(mf, operand(fn, id, 0)), IS_TIED));
}

/* The result and then the node's operands, of which number `in_memory` may be there. */
static void translate_in_order(MachineFunction *mf, NodeId id, Value result, uint32_t in_memory)
{
    const Function *fn = mf->fn;
    Operands operands = {{writing(result)}, 1};
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        add_input(mf, &operands, operand(fn, id, i), i == in_memory ? memory_form(fn, id) : 0);
    emit_operands(mf, node_op(fn, id), working_type(fn, id), &operands);
}

void translate_in_registers(MachineFunction *mf, NodeId id, Value result)
{
    translate_in_order(mf, id, result, UINT32_MAX);
}
void translate_unary(MachineFunction *mf, NodeId id, Value result) { translate_in_order(mf, id, result, 0); }
void translate_three(MachineFunction *mf, NodeId id, Value result) { translate_in_order(mf, id, result, 1); }
void translate_three_counted(MachineFunction *mf, NodeId id, Value result) { translate_in_order(mf, id, result, 0); }

/* BMI2's shifts take their count from any register, and its rotation leaves its source alone. */
static bool try_flagless_shift(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = working_type(fn, id);
    NodeId count = operand(fn, id, 1);
    bool rotates = op == X86_ROL || op == X86_ROR;
    if (!has_features(fn, FEATURE(BMI2)) || operand_count(fn, id) > 2 || lane_bits(type) < 32 ||
        rotates != is_constant(fn, count))
        return false;
    Operands operands = {{writing(result)}, 1};
    add_input(mf, &operands, operand(fn, id, 0), memory_form(fn, id));
    uint64_t distance = op == X86_ROL ? 0 - fn->nodes[count].immediate : fn->nodes[count].immediate;
    add_operand(&operands, rotates ? immediate((int64_t)(distance % lane_bits(type))) : read_node(mf, count));
    emit_operands(mf,
                  rotates         ? X86_RORX
                  : op == X86_SHL ? X86_SHLX
                  : op == X86_SHR ? X86_SHRX
                                  : X86_SARX,
                  type, &operands);
    return true;
}

void translate_shift(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    if (try_flagless_shift(mf, id, result))
        return;
    Type type = working_type(fn, id);
    NodeId count = operand(fn, id, operand_count(fn, id) - 1);
    int64_t distance = (int64_t)(fn->nodes[count].immediate & (type == TYPE_I64 ? 63 : 31));
    bool may_be_lea = node_op(fn, id) == X86_SHL && is_constant(fn, count) && distance <= 3;
    Operands operands = {
        {writing(result), with_flags(read_node(mf, operand(fn, id, 0)), may_be_lea ? IS_HINTED : IS_TIED)}, 2};
    if (operand_count(fn, id) == 3)
        add_operand(&operands, read_node(mf, operand(fn, id, 1)));
    add_operand(&operands,
                is_constant(fn, count) ? immediate(distance) : sized(fixed_in(read_node(mf, count), RCX), 1));
    emit_operands(mf, node_op(fn, id), type, &operands);
}

void translate_bit_change(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    NodeId count = operand(fn, id, 1);
    Type type = node_type(fn, id);
    EMIT(mf, node_op(fn, id), type, writing(result), with_flags(read_node(mf, operand(fn, id, 0)), IS_TIED),
         is_constant(fn, count) ? immediate((int64_t)(fn->nodes[count].immediate % lane_bits(type)))
                                : read_node(mf, count));
}

void translate_with_carry(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    /* Whatever a register holds, it cancels itself. */
    if (node_op(fn, id) == X86_SBB && operand(fn, id, 0) == operand(fn, id, 1)) {
        Value any = create_temporary(mf, node_type(fn, id));
        EMIT(mf, MACHINE_UNDEFINED, TYPE_VOID, writing(any));
        emit_carry(mf, operand(fn, id, 2));
        EMIT(mf, X86_SBB, working_type(fn, id), writing(result), with_flags(reading(any), IS_TIED), reading(any))
            ->detail = IF_B;
        return;
    }
    emit_carry(mf, operand(mf->fn, id, 2));
    Operands operands = two_address_operands(mf, id, result);
    emit_operands(mf, node_op(mf->fn, id), working_type(mf->fn, id), &operands)->detail = IF_B;
}

/* Leaves the node to an earlier operation on the same operands, whose instruction gives both results. */
static bool leave_to_twin(MachineFunction *mf, NodeId id, Opcode op)
{
    enum { SEARCH_BUDGET = 16 };
    const Function *fn = mf->fn;
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    unsigned budget = handed_to(mf, id) ? 0 : SEARCH_BUDGET;
    for (UseId use = fn->nodes[is_constant(fn, left) ? right : left].first_use; use && budget--;
         use = fn->uses[use].next) {
        NodeId twin = fn->uses[use].user;
        if (node_op(fn, twin) == op && operand(fn, twin, 0) == left && operand(fn, twin, 1) == right &&
            hand_over(mf, id, twin))
            return true;
    }
    return false;
}

/* The value for an instruction's second result, which is a twin's or else unused. */
static Value second_result(MachineFunction *mf, NodeId id)
{
    return handed_to(mf, id) ? value_of(mf, handed_to(mf, id)) : create_temporary(mf, TYPE_I64);
}

static void emit_full_product(MachineFunction *mf, NodeId high_half, Value high, Value low)
{
    const Function *fn = mf->fn;
    NodeId left, right;
    order_for_folding(mf, high_half, &left, &right);
    bool is_by_constant = is_constant(fn, right);
    Operands operands = {{hidden(fixed_in(writing(high), RDX)), hidden(fixed_in(writing(low), RAX)),
                          hidden(fixed_in(read_node(mf, is_by_constant ? right : left), RAX))},
                         3};
    add_input(mf, &operands, is_by_constant ? left : right, MAY_BE_MEMORY);
    emit_operands(mf, node_op(fn, high_half) == OP_UMULH ? X86_MUL : X86_IMUL, node_type(fn, high_half), &operands);
}

void translate_high_product(MachineFunction *mf, NodeId id, Value result)
{
    if (!leave_to_twin(mf, id, X86_IMUL))
        emit_full_product(mf, id, result, second_result(mf, id));
}

void translate_multiply(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    if (handed_to(mf, id)) {
        emit_full_product(mf, handed_to(mf, id), second_result(mf, id), result);
        return;
    }
    if (leave_to_twin(mf, id, OP_UMULH))
        return;
    if (!is_immediate(fn, operand(fn, id, 1))) {
        translate_binary(mf, id, result);
        return;
    }
    Operands operands = {{writing(result)}, 1};
    add_input(mf, &operands, operand(fn, id, 0), memory_form(fn, id));
    add_operand(&operands, immediate_of(fn, operand(fn, id, 1)));
    emit_operands(mf, X86_IMUL, working_type(fn, id), &operands);
}

void translate_division(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    bool is_signed = op == OP_SDIV || op == OP_SREM, is_quotient = op == OP_UDIV || op == OP_SDIV;
    if (leave_to_twin(mf, id, is_quotient ? op + (OP_UREM - OP_UDIV) : op - (OP_UREM - OP_UDIV)))
        return;
    Value other = second_result(mf, id);
    Operands operands = {{hidden(fixed_in(writing(is_quotient ? result : other), RAX)),
                          hidden(with_flags(fixed_in(writing(is_quotient ? other : result), RDX), IS_EARLY)),
                          hidden(fixed_in(read_node(mf, operand(fn, id, 0)), RAX))},
                         3};
    add_input(mf, &operands, operand(fn, id, 1), MAY_BE_MEMORY);
    emit_operands(mf, is_signed ? X86_IDIV : X86_DIV, type, &operands);
}

void emit_extension(MachineFunction *mf, Value result, Type type, NodeId source, bool is_signed)
{
    bool is_half_done = !is_signed && is_extended_parameter(mf, source, false);
    unsigned bytes = is_half_done ? 4 : type_bytes(node_type(mf->fn, source));
    Operands operands = {{writing(result)}, 1};
    add_input(mf, &operands, source, MAY_BE_MEMORY);
    if (operands.items[1].kind == OPERAND_REGISTER)
        operands.items[1] = with_flags(sized(operands.items[1], bytes), IS_HINTED);
    static const Opcode ops[2][3] = {{X86_MOVZB, X86_MOVZW, X86_MOV}, {X86_MOVSB, X86_MOVSW, X86_MOVSL}};
    emit_operands(mf, ops[is_signed][floor_log2(bytes)], is_signed ? widened_type(type) : TYPE_I32, &operands);
}

void translate_resize(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    NodeId source = operand(fn, id, 0);
    if (look_through(mf, id) != id)
        EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(result), read_node(mf, id));
    else if (node_type(fn, id) == TYPE_I1)
        EMIT(mf, X86_AND, TYPE_I32, writing(result), with_flags(read_node(mf, source), IS_TIED), immediate(1));
    else
        emit_extension(mf, result, node_type(fn, id), source, node_op(fn, id) == OP_SEXT);
}

void translate_integer_constant(MachineFunction *mf, NodeId id, Value result)
{
    uint64_t bits = mf->fn->nodes[id].immediate;
    bool is_short = bits <= UINT32_MAX;
    EMIT(mf, is_short || is_immediate(mf->fn, id) ? X86_MOV : X86_MOVABS, is_short ? TYPE_I32 : TYPE_I64,
         writing(result), immediate(is_short ? (int32_t)bits : (int64_t)bits))
        ->flags = IS_RECOMPUTABLE;
}
