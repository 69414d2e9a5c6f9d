/* Loads, stores and atomic operations. The processor orders all accesses but a store before a load, so only a
 * sequentially consistent store or fence costs anything. */
#include "x86_64/instructions.h"

static void append_operands(Operands *operands, const Operands *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        add_operand(operands, more->items[i]);
}

static Operands address_of(MachineFunction *mf, NodeId access)
{
    Operands address = {.count = 0};
    add_address(mf, &address, operand(mf->fn, access, 0), 0);
    return address;
}

static Opcode move_for(Type type) { return is_vector(type) ? X86_SCALAR_MOVUPS : is_float(type) ? X86_FMOV : X86_MOV; }

/* A vector that is less than a register moves as a float of its size would. */
static Type moved_type(Type type)
{
    return is_vector(type) && type_bytes(type) < 16 ? float_type(type_bits(type)) : type;
}

/* A narrow integer is zero-extended, which also spares the instruction a wait for the register's old value. */
Instruction *emit_load(MachineFunction *mf, Type type, Value result, const Operands *address)
{
    type = moved_type(type);
    if (type == TYPE_F80) {
        emit_operands(mf, X86_X87_FLDT, type, address);
        EMIT(mf, X86_X87_FSTPT, type, writing(result));
        return NULL;
    }
    if (type == TYPE_F16) {
        Value bits = create_temporary(mf, TYPE_I16);
        emit_load(mf, TYPE_I16, bits, address);
        EMIT(mf, X86_SCALAR_MOVD, TYPE_I32, writing(result), reading(bits));
        return NULL;
    }
    Operands operands = {{writing(result)}, 1};
    append_operands(&operands, address);
    if (type_bytes(type) < 4)
        return emit_operands(mf, type == TYPE_I16 ? X86_MOVZW : X86_MOVZB, TYPE_I32, &operands);
    return emit_operands(mf, move_for(type), type, &operands);
}

void emit_store_value(MachineFunction *mf, Type type, const Operands *address, Value value)
{
    Operands operands = *address;
    type = moved_type(type);
    if (type == TYPE_F80) {
        EMIT(mf, X86_X87_FLDT, type, with_flags(reading(value), MAY_BE_SPILLED));
        emit_operands(mf, X86_X87_FSTPT, type, address);
    } else if (type == TYPE_F16) {
        Value bits = create_temporary(mf, TYPE_I16);
        EMIT(mf, X86_SCALAR_MOVD, TYPE_I32, writing(bits), reading(value));
        emit_store_value(mf, TYPE_I16, address, bits);
    } else {
        add_operand(&operands, reading(value));
        emit_operands(mf, move_for(type), exact_type(type), &operands);
    }
}

void translate_load(MachineFunction *mf, NodeId id, Value result)
{
    Operands address = address_of(mf, id);
    Instruction *load = emit_load(mf, node_type(mf->fn, id), result, &address);
    if (is_sign_extending_load(mf->fn, id))
        load->op = load->op == X86_MOVZB ? X86_MOVSB : X86_MOVSW;
}

static bool is_load_from(const MachineFunction *mf, NodeId id, NodeId address)
{
    return is_foldable_load(mf, id) && operand(mf->fn, id, 0) == address;
}

static bool try_update_in_memory(MachineFunction *mf, NodeId store, Operands *operands)
{
    const Function *fn = mf->fn;
    NodeId address = operand(fn, store, 0), value = operand(fn, store, 1);
    Opcode op = node_op(fn, value);
    if (op < OP_GENERIC_COUNT || !info_of(op)->updates_memory || !has_one_use(fn, value) ||
        fn->nodes[store].access.ordering)
        return false;
    bool is_swapped = operation_of(fn->module, op)->is_commutative && is_load_from(mf, operand(fn, value, 1), address);
    if (!is_load_from(mf, operand(fn, value, is_swapped), address))
        return false;
    if (info_of(op)->form == translate_shift) {
        NodeId count = operand(fn, value, 1);
        add_operand(operands, is_constant(fn, count) ? immediate((int64_t)(fn->nodes[count].immediate & 63))
                                                     : sized(fixed_in(read_node(mf, count), RCX), 1));
    } else if (operand_count(fn, value) == 2) {
        add_input(mf, operands, operand(fn, value, !is_swapped), MAY_BE_IMMEDIATE);
    }
    emit_operands(mf, op, exact_type(node_type(fn, value)), operands);
    return true;
}

static bool try_store_directly(MachineFunction *mf, NodeId value, Operands *operands)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, value);
    if (is_simple_constant(fn, value) && !is_vector(type) && type != TYPE_F80 &&
        signed_constant(fn, value) == (int32_t)signed_constant(fn, value)) {
        add_operand(operands, immediate_of(fn, value));
        emit_operands(mf, X86_MOV, exact_type(as_integer(type)), operands);
        return true;
    }
    NodeId bit = look_through(mf, value);
    if (type_bytes(type) == 1 && is_single_condition(fn, bit) && is_foldable(mf, bit)) {
        Condition condition = emit_condition(mf, bit);
        emit_operands(mf, X86_SET, TYPE_I8, operands)->detail = condition;
        return true;
    }
    if (type == TYPE_F80) {
        push_x87(mf, value);
        emit_operands(mf, X86_X87_FSTPT, type, operands);
        return true;
    }
    if (node_op(fn, value) == X86_BSWAP && has_one_use(fn, value) && has_features(fn, FEATURE(MOVBE))) {
        add_operand(operands, read_node(mf, operand(fn, value, 0)));
        emit_operands(mf, X86_MOVBE, type, operands);
        return true;
    }
    return false;
}

/* Emits `op`, which leaves in `result` what the memory held. */
static void emit_exchange(MachineFunction *mf, Opcode op, Type type, Operands *operands, Value result,
                          MachineOperand given)
{
    given.tie = operands->count;
    add_operand(operands, writing(result));
    add_operand(operands, with_flags(given, IS_TIED));
    emit_operands(mf, op, exact_type(type), operands);
}

void translate_store(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    const Function *fn = mf->fn;
    NodeId value = operand(fn, id, 1);
    Type type = node_type(fn, value);
    Operands operands = address_of(mf, id);
    bool is_fenced = fn->nodes[id].access.ordering == ORDER_SEQUENTIAL;
    if (is_fenced && class_of_type(type).bank == BANK_GENERAL) {
        emit_exchange(mf, X86_XCHG, type, &operands, create_temporary(mf, type), read_node(mf, value));
        return;
    }
    if (!try_update_in_memory(mf, id, &operands) && !try_store_directly(mf, value, &operands))
        emit_store_value(mf, type, &operands, read_node(mf, value).value);
    if (is_fenced)
        emit(mf, X86_MFENCE, TYPE_VOID, NULL, 0);
}

static void translate_update(MachineFunction *mf, NodeId id, Value result)
{
    static const Opcode without_result[] = {[UPDATE_ADD] = X86_ADD,
                                            [UPDATE_SUB] = X86_SUB,
                                            [UPDATE_AND] = X86_AND,
                                            [UPDATE_OR] = X86_OR,
                                            [UPDATE_XOR] = X86_XOR};
    const Function *fn = mf->fn;
    AtomicUpdate update = fn->nodes[id].access.update;
    Type type = node_type(fn, id);
    Operands operands = address_of(mf, id);
    if (update != UPDATE_EXCHANGE && !fn->nodes[id].use_count) {
        add_input(mf, &operands, operand(fn, id, 1), MAY_BE_IMMEDIATE);
        emit_operands(mf, without_result[update], exact_type(type), &operands)->detail = IS_LOCKED;
        return;
    }
    MachineOperand given = read_node(mf, operand(fn, id, 1));
    if (update == UPDATE_SUB) {
        Value negated = create_temporary(mf, type);
        EMIT(mf, X86_NEG, widened_type(type), writing(negated), with_flags(given, IS_TIED));
        given = reading(negated);
    }
    emit_exchange(mf, update == UPDATE_EXCHANGE ? X86_XCHG : X86_XADD, type, &operands, result, given);
}

void translate_atomic(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    if (node_op(fn, id) == OP_ATOMIC_UPDATE) {
        translate_update(mf, id, result);
    } else if (node_op(fn, id) == OP_COMPARE_EXCHANGE) {
        Operands operands = address_of(mf, id);
        add_operand(&operands, read_node(mf, operand(fn, id, 2)));
        add_operand(&operands, hidden(fixed_in(read_node(mf, operand(fn, id, 1)), RAX)));
        add_operand(&operands, hidden(fixed_in(writing(result), RAX)));
        emit_operands(mf, X86_CMPXCHG, exact_type(node_type(fn, id)), &operands);
    } else if (fn->nodes[id].access.ordering == ORDER_SEQUENTIAL) {
        emit(mf, X86_MFENCE, TYPE_VOID, NULL, 0);
    }
}

void translate_prefetch(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    Operands address = address_of(mf, id);
    emit_operands(mf, X86_PREFETCHNTA + (mf->fn->nodes[id].immediate & 3), TYPE_VOID, &address);
}
