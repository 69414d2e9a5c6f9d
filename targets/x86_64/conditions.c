/* Comparisons and their users. The flags never outlive one user: each has the comparison made again just before it,
 * and the peephole pass drops those that turn out to be repeats. */
#include "x86_64/instructions.h"

bool is_negated_comparison(const Function *fn, NodeId id)
{
    return node_op(fn, id) == X86_XOR && is_comparison(node_op(fn, operand(fn, id, 0))) &&
           is_constant_equal_to(fn, operand(fn, id, 1), 1);
}

bool is_single_condition(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, is_negated_comparison(fn, id) ? operand(fn, id, 0) : id);
    return is_comparison(op) && op != OP_FOEQ && op != OP_FUNE && !is_vector(node_type(fn, id));
}

Condition with_operands_swapped(Condition condition)
{
    if (condition >= IF_L)
        return condition ^ 3;
    return (condition | 1) == IF_AE || (condition | 1) == IF_A ? condition ^ 5 : condition;
}

/* The narrowest type that holds all the bits of a test's mask. In memory, any byte will do. */
static Type narrow_test(Operands *operands, Type type, uint64_t mask)
{
    MachineOperand *tested = &operands->items[0], *given = &operands->items[operands->count - 1];
    unsigned skipped = tested->modifiers & IS_ADDRESS && mask ? (unsigned)__builtin_ctzll(mask) / 8 : 0;
    if (mask >> 8 * skipped > UINT8_MAX)
        return type == TYPE_I64 && mask <= INT32_MAX ? TYPE_I32 : type;
    if (tested->kind == OPERAND_IMMEDIATE)
        tested->immediate += skipped;
    else
        tested->displacement += (int32_t)skipped;
    given->immediate = (int64_t)(mask >> 8 * skipped);
    return TYPE_I8;
}

/* cmp or test: either operand may be in memory, and the second an immediate. */
static void emit_pair(MachineFunction *mf, Opcode op, NodeId left, NodeId right)
{
    const Function *fn = mf->fn;
    bool is_left_in_memory = is_immediate(fn, right) || is_foldable_load(mf, left);
    Operands operands = {.count = 0};
    add_input(mf, &operands, left, is_left_in_memory ? MAY_BE_MEMORY : 0);
    add_input(mf, &operands, right, MAY_BE_IMMEDIATE | (is_left_in_memory ? 0 : MAY_BE_MEMORY));
    Type type = exact_type(node_type(fn, left));
    if (op == X86_TEST && is_immediate(fn, right))
        type = narrow_test(&operands, type, fn->nodes[right].immediate);
    emit_operands(mf, op, type, &operands);
}

static Condition compare_integers(MachineFunction *mf, NodeId id)
{
    static const Condition conditions[] = {IF_E, IF_NE, IF_B, IF_BE, IF_L, IF_LE};
    const Function *fn = mf->fn;
    Condition condition = conditions[node_op(fn, id) - OP_EQ];
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    /* With its operands in one order, a pair that is compared twice needs one instruction. `cmova` is slow, though. */
    bool is_reordered = condition >= IF_L && left > right && !is_immediate(fn, right);
    if (is_immediate(fn, left) || is_reordered) {
        left = right;
        right = operand(fn, id, 0);
        condition = with_operands_swapped(condition);
    }
    /* A comparison with zero has a shorter form, and the flags may be there already. */
    if (is_immediate(fn, right) && !is_foldable_load(mf, left)) {
        int64_t bound = immediate_of(fn, right).immediate;
        bool is_moved = (bound == -1 && condition == IF_G) || (bound == 1 && condition == IF_L);
        if (bound == 0 || is_moved) {
            EMIT(mf, X86_CMP, exact_type(node_type(fn, left)), read_node_or_slot(mf, left), immediate(0));
            return bound == 1 ? IF_LE : bound == -1 ? IF_NS : condition == IF_L ? IF_S : condition;
        }
    }
    emit_pair(mf, X86_CMP, left, right);
    return condition;
}

/* After ucomis, an unordered pair looks both below and equal. */
static Condition compare_floats(MachineFunction *mf, NodeId id)
{
    static const Condition conditions[] = {IF_E_AND_NP, IF_NE, IF_A, IF_AE, IF_NP, IF_E, IF_NE_OR_P, IF_B, IF_BE, IF_P};
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    bool is_swapped = op == OP_FOLT || op == OP_FOLE;
    NodeId left = operand(fn, id, is_swapped), right = operand(fn, id, !is_swapped);
    if (node_type(fn, left) == TYPE_F80) {
        compare_x87(mf, left, right);
    } else {
        Operands operands = {{read_node(mf, left)}, 1};
        add_input(mf, &operands, right, MAY_BE_MEMORY);
        emit_operands(mf, X86_FCOMPARE, node_type(fn, left), &operands);
    }
    return left == right && op == OP_FOEQ ? IF_NP : left == right && op == OP_FUNE ? IF_P : conditions[op - OP_FOEQ];
}

static Condition test_overflow(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    Type type = node_type(fn, left);
    MachineOperand unused = writing(create_temporary(mf, type));
    if (op == OP_SSUBO && is_constant_equal_to(fn, left, 0)) {
        EMIT(mf, X86_CMP, type, read_node(mf, right), immediate(1));
    } else if (op == OP_SSUBO) {
        Operands operands = {{read_node(mf, left)}, 1};
        add_input(mf, &operands, right, MAY_BE_IMMEDIATE);
        emit_operands(mf, X86_CMP, type, &operands);
    } else if (op == OP_UMULO) {
        EMIT(mf, X86_MUL, type, hidden(fixed_in(unused, RAX)),
             hidden(fixed_in(writing(create_temporary(mf, type)), RDX)), hidden(fixed_in(read_node(mf, left), RAX)),
             read_node(mf, right))
            ->detail = ONLY_FOR_FLAGS;
    } else {
        Operands operands = {{unused, with_flags(read_node(mf, left), IS_TIED)}, 2};
        add_input(mf, &operands, right, MAY_BE_IMMEDIATE);
        emit_operands(mf, op == OP_SMULO ? X86_IMUL : X86_ADD, type, &operands)->detail = ONLY_FOR_FLAGS;
    }
    return op == OP_UADDO ? IF_B : IF_O;
}

/* Steps past negations, and past freezes: asking the flags fixes the answer, if only one user asks. */
static NodeId strip_condition(const Function *fn, NodeId id, bool *is_negated)
{
    for (;; id = operand(fn, id, 0)) {
        if (node_op(fn, id) == X86_XOR && is_constant_equal_to(fn, operand(fn, id, 1), 1))
            *is_negated = !*is_negated;
        else if (node_op(fn, id) != OP_FREEZE || !has_one_use(fn, id))
            return id;
    }
}

static Condition emit_comparison(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    if (op == X86_TEST) {
        emit_pair(mf, X86_TEST, left, right);
        return IF_NE;
    }
    if (is_vector_test(op)) {
        emit_vector_test(mf, id);
        return (Condition[]){IF_E, IF_B, IF_A}[(op - X86_PTESTZ) % 3];
    }
    if (op == X86_BT) {
        Type type = node_type(fn, left);
        EMIT(mf, X86_BT, type, read_node(mf, left),
             is_constant(fn, right) ? immediate((int64_t)(fn->nodes[right].immediate % lane_bits(type)))
                                    : read_node(mf, right));
        return IF_B;
    }
    return op >= OP_FOEQ ? compare_floats(mf, id) : op >= OP_EQ ? compare_integers(mf, id) : test_overflow(mf, id);
}

Condition emit_condition(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    bool is_negated = false;
    id = strip_condition(fn, id, &is_negated);
    if (is_comparison(node_op(fn, id)))
        return emit_comparison(mf, id) ^ is_negated;
    Operands operands = {.count = 0};
    bool is_low_bit = node_op(fn, id) == OP_TRUNC;
    add_input(mf, &operands, is_low_bit ? operand(fn, id, 0) : id, MAY_BE_MEMORY);
    add_operand(&operands, immediate(is_low_bit));
    emit_operands(mf, is_low_bit ? X86_TEST : X86_CMP, TYPE_I8, &operands);
    return IF_NE ^ is_negated;
}

void emit_carry(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    if (node_op(fn, id) == OP_ULT)
        emit_pair(mf, X86_CMP, operand(fn, id, 0), operand(fn, id, 1));
    else if (node_op(fn, id) == OP_UADDO)
        test_overflow(mf, id);
    else
        EMIT(mf, X86_BT, TYPE_I32, read_node(mf, id), immediate(0));
}

void translate_condition(MachineFunction *mf, NodeId id, Value result)
{
    Condition condition = emit_condition(mf, id);
    if (condition < IF_E_AND_NP) {
        EMIT(mf, X86_SET, TYPE_I8, writing(result))->detail = condition;
        return;
    }
    bool needs_both = condition == IF_E_AND_NP;
    Value zero = create_temporary(mf, TYPE_I8), parity = create_temporary(mf, TYPE_I8);
    EMIT(mf, X86_SET, TYPE_I8, writing(zero))->detail = needs_both ? IF_E : IF_NE;
    EMIT(mf, X86_SET, TYPE_I8, writing(parity))->detail = needs_both ? IF_NP : IF_P;
    EMIT(mf, needs_both ? X86_AND : X86_OR, TYPE_I8, writing(result), with_flags(reading(zero), IS_TIED | COMMUTES),
         reading(parity));
}

static void emit_conditional_move(MachineFunction *mf, Condition condition, Type type, Value result,
                                  MachineOperand kept, NodeId moved)
{
    bool is_general = class_of_type(type).bank == BANK_GENERAL;
    Operands operands = {{writing(result), with_flags(kept, IS_TIED)}, 2};
    add_input(mf, &operands, moved, is_general && lane_bits(type) >= 32 ? MAY_BE_MEMORY : 0);
    if (operands.items[2].kind == OPERAND_REGISTER) {
        operands.items[1].flags |= COMMUTES;
        operands.items[2].modifiers |= IS_CHOSEN;
    }
    emit_operands(mf, is_general ? X86_CMOV : X86_MOVE_IF, is_general ? widened_type(type) : type, &operands)->detail =
        condition;
}

/* How much is gained if the result takes over this operand's register. */
static int merit_as_kept(const MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    if (is_foldable_load(mf, id))
        return -1;
    return is_wanted(mf, look_through(mf, id)) && node_op(fn, id) != OP_PHI ? 0 : node_op(fn, id) == OP_PHI ? 2 : 1;
}

void translate_select(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    NodeId moved = operand(fn, id, 1), kept = operand(fn, id, 2);
    bool is_better_swapped = merit_as_kept(mf, moved) > merit_as_kept(mf, kept);
    Condition condition = emit_condition(mf, operand(fn, id, 0));
    if (condition == IF_E_AND_NP || (condition < IF_E_AND_NP && is_better_swapped)) {
        condition ^= 1;
        moved = kept;
        kept = operand(fn, id, 1);
    }
    MachineOperand otherwise = read_node(mf, kept);
    if (condition == IF_NE_OR_P) {
        Value halfway = create_temporary(mf, type);
        emit_conditional_move(mf, IF_P, type, halfway, otherwise, moved);
        otherwise = reading(halfway);
        condition = IF_NE;
    }
    emit_conditional_move(mf, condition, type, result, otherwise, moved);
}

void translate_branch(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    Condition condition = emit_condition(mf, operand(mf->fn, id, 0));
    Instruction *branch = emit(mf, X86_BRANCH, TYPE_VOID, NULL, 0);
    branch->flags = IS_BRANCH;
    branch->detail = condition;
}

/* A table holds each target's distance from the table. In a loop it holds their addresses instead, which spares two
 * instructions but gives the loader work. The jump's `detail` names the IR's cases. */
void translate_switch(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    Value table = create_temporary(mf, TYPE_I64);
    uint32_t number = (uint32_t)mf->fn->nodes[id].immediate;
    EMIT(mf, X86_TABLE_ADDRESS, TYPE_I64, writing(table))->detail = number;
    MachineOperand entry = memory_at(immediate(0)), index = read_node(mf, operand(mf->fn, id, 0));
    Instruction *jump;
    if (loop_depth(mf->fn->flow, mf->block->source)) {
        entry.modifiers |= HAS_BASE | HAS_INDEX | 3;
        jump = EMIT(mf, X86_TABLE_JUMP, TYPE_I64, entry, reading(table), index);
    } else {
        Value distance = create_temporary(mf, TYPE_I64), target = create_temporary(mf, TYPE_I64);
        entry.modifiers |= HAS_BASE | HAS_INDEX | 2;
        EMIT(mf, X86_MOVSL, TYPE_I64, writing(distance), entry, reading(table), index);
        EMIT(mf, X86_ADD, TYPE_I64, writing(target), with_flags(reading(distance), IS_TIED | COMMUTES), reading(table));
        jump = EMIT(mf, X86_TABLE_JUMP, TYPE_I64, reading(target));
    }
    jump->flags = IS_BRANCH;
    jump->detail = number;
}
