/* Making nodes: sharing and folding in build_node, and then shorthands for it. */
#include "ir/graph.h"

#include <assert.h>

bool is_safe_divisor(const Function *fn, Opcode op, NodeId divisor)
{
    if (!is_constant(fn, divisor))
        return false;
    Type type = node_type(fn, divisor);
    bool is_unsigned = op == OP_UDIV || op == OP_UREM;
    for (unsigned i = 0; i < lane_count(type); i++) {
        Wide lane = constant_lane(fn, divisor, i);
        if (lane == 0 || (!is_unsigned && lane == wide_mask(lane_bits(type))))
            return false;
    }
    return true;
}

/* Whether such a node floats. If so, `ordered` receives its operands as the node would hold them. */
static inline bool prepare_floating(const Function *fn, Opcode op, const NodeId *operands, uint32_t count,
                                    NodeId *ordered)
{
    const Operation *operation = operation_of(fn->module, op);
    if (operation->operation_class != CLASS_PURE &&
        (operation->operation_class != CLASS_TRAPPING || op >= OP_GENERIC_COUNT ||
         !is_safe_divisor(fn, op, resolve(fn, operands[count - 1]))))
        return false;
    assert(count <= MAX_FLOATING_OPERANDS);
    for (uint32_t i = 0; i < count; i++)
        ordered[i] = resolve(fn, operands[i]);
    if (operation->is_commutative && count > 1 && is_out_of_order(fn, ordered[0], ordered[1])) {
        NodeId first = ordered[0];
        ordered[0] = ordered[1];
        ordered[1] = first;
    }
    return true;
}

NodeId find_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count)
{
    NodeId ordered[MAX_FLOATING_OPERANDS];
    if (!prepare_floating(fn, shape.op, operands, count, ordered))
        return NO_NODE;
    return find_floating(fn, hash_node(shape, ordered, count), shape, ordered, count);
}

static inline NodeId share(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count)
{
    uint32_t hash = hash_node(shape, operands, count);
    NodeId id = find_floating(fn, hash, shape, operands, count);
    if (!id) {
        id = allocate_node(fn, shape, operands, count);
        add_floating(fn, id, hash);
    } else if (id == fn->watched) {
        fn->watched = NO_NODE;
    }
    return id;
}

NodeId build_unfolded(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count)
{
    NodeId ordered[MAX_FLOATING_OPERANDS];
    if (prepare_floating(fn, shape.op, operands, count, ordered))
        return share(fn, shape, ordered, count);
    NodeId id = allocate_node(fn, shape, operands, count);
    pin_node(fn, id, fn->cursor);
    return id;
}

NodeId build_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count)
{
    NodeId next_new = fn->node_count;
    NodeId id = build_unfolded(fn, shape, operands, count);
    if (id != next_new || !fn->fold || count == 0 || has_effect(fn, id))
        return id;
    NodeId folded = fn->fold(fn, id);
    /* Left alive, the node would count as a use of its operands, and be found again unfolded. */
    if (folded != id && fn->nodes[id].use_count == 0)
        replace_node(fn, id, folded);
    return folded;
}

NodeId build_copy(Function *fn, const Function *source, NodeId id, const NodeId *operands)
{
    NodeShape shape = shape_of(source, id);
    if (shape.op == OP_CONSTANT && shape.flags & FLAG_POOLED) {
        Wide lanes[MAX_LANES];
        for (unsigned i = 0; i < lane_count(shape.type); i++)
            lanes[i] = constant_lane(source, id, i);
        return build_constant_lanes(fn, shape.type, lanes);
    }
    if (shape.op == OP_SWITCH) {
        SwitchCases cases = *switch_cases(source, id);
        cases.items = arena_copy(&fn->arena, cases.items, cases.count * sizeof *cases.items);
        cases.capacity = cases.count;
        shape.immediate = fn->switches.count;
        list_push(&fn->arena, &fn->switches, cases);
    }
    return build_node(fn, shape, operands, operand_count(source, id));
}

/* ---- Values ---- */

NodeId build_leaf(Function *fn, Opcode op, Type type, uint64_t immediate)
{
    NodeShape shape = {op, 0, type, {immediate}};
    return op == OP_CONSTANT ? share(fn, shape, NULL, 0) : build_unfolded(fn, shape, NULL, 0);
}

NodeId build_poison(Function *fn, Type type) { return build_leaf(fn, OP_POISON, type, 0); }

NodeId build_parameter(Function *fn, uint32_t index)
{
    return build_leaf(fn, OP_PARAMETER, function_signature(fn)->parameters[index].type, index);
}

NodeId build_global(Function *fn, SymbolId symbol)
{
    return build_leaf(fn, OP_GLOBAL, pointer_in_space(fn->module, symbol_at(fn->module, symbol)->address_space),
                      symbol);
}

NodeId build_slot(Function *fn, uint64_t size, uint32_t alignment)
{
    list_push(&fn->arena, &fn->slots, (Slot){size, alignment});
    return build_leaf(fn, OP_SLOT, pointer_in_space(fn->module, fn->module->target->stack_space), fn->slots.count - 1);
}

NodeId build_unary(Function *fn, Opcode op, NodeId value) { return BUILD(fn, op, node_type(fn, value), value); }

NodeId build_flagged(Function *fn, Opcode op, unsigned flags, NodeId left, NodeId right)
{
    return build_node(fn, (NodeShape){op, (uint8_t)flags, node_type(fn, left), {0}}, (NodeId[]){left, right}, 2);
}

NodeId build_binary(Function *fn, Opcode op, NodeId left, NodeId right)
{
    return build_flagged(fn, op, 0, left, right);
}

NodeId build_with_integer(Function *fn, Opcode op, NodeId left, int64_t right)
{
    return build_binary(fn, op, left, build_integer(fn, as_integer(node_type(fn, left)), right));
}

NodeId build_not(Function *fn, NodeId value) { return build_with_integer(fn, OP_XOR, value, -1); }

NodeId build_updated_value(Function *fn, AtomicUpdate update, NodeId old, NodeId given)
{
    static const Opcode opcodes[] = {[UPDATE_ADD] = OP_ADD,   [UPDATE_SUB] = OP_SUB,   [UPDATE_AND] = OP_AND,
                                     [UPDATE_OR] = OP_OR,     [UPDATE_XOR] = OP_XOR,   [UPDATE_NAND] = OP_AND,
                                     [UPDATE_SMIN] = OP_SMIN, [UPDATE_SMAX] = OP_SMAX, [UPDATE_UMIN] = OP_UMIN,
                                     [UPDATE_UMAX] = OP_UMAX, [UPDATE_FADD] = OP_FADD};
    if (update == UPDATE_EXCHANGE)
        return given;
    NodeId value = build_binary(fn, opcodes[update], old, given);
    return update == UPDATE_NAND ? build_not(fn, value) : value;
}

NodeId build_compare(Function *fn, Opcode op, NodeId left, NodeId right)
{
    return BUILD(fn, op, with_lane_type(node_type(fn, left), TYPE_I1), left, right);
}

NodeId build_select(Function *fn, NodeId condition, NodeId if_true, NodeId if_false)
{
    return BUILD(fn, OP_SELECT, node_type(fn, if_true), condition, if_true, if_false);
}

NodeId build_cast(Function *fn, Opcode op, Type type, NodeId value)
{
    return node_type(fn, value) == type ? resolve(fn, value) : BUILD(fn, op, type, value);
}

NodeId build_resize(Function *fn, Type type, NodeId value, bool is_signed)
{
    bool narrows = lane_bits(type) < lane_bits(node_type(fn, value));
    return build_cast(fn, narrows ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT, type, value);
}

NodeId build_reinterpret(Function *fn, Type type, NodeId value)
{
    Type from = node_type(fn, value);
    if (from == type)
        return resolve(fn, value);
    if (is_pointer(from))
        value = build_cast(fn, OP_PTRTOINT, as_integer(from), value);
    if (is_pointer(type))
        return build_cast(fn, OP_INTTOPTR, type, build_cast(fn, OP_BITCAST, as_integer(type), value));
    return build_cast(fn, OP_BITCAST, type, value);
}

NodeId build_offset(Function *fn, NodeId address, int64_t bytes)
{
    Opcode op = is_pointer(node_type(fn, address)) ? OP_PTRADD : OP_ADD;
    return bytes ? build_with_integer(fn, op, address, bytes) : resolve(fn, address);
}

NodeId build_extract(Function *fn, NodeId vector, unsigned lane)
{
    return BUILD(fn, OP_EXTRACT, lane_type(node_type(fn, vector)), vector, build_constant(fn, TYPE_I32, lane));
}

NodeId build_insert(Function *fn, NodeId vector, NodeId value, unsigned lane)
{
    return BUILD(fn, OP_INSERT, node_type(fn, vector), vector, value, build_constant(fn, TYPE_I32, lane));
}

NodeId build_shuffle(Function *fn, NodeId first, NodeId second, const uint8_t *lanes, unsigned count)
{
    Wide indices[MAX_LANES] = {0};
    for (unsigned i = 0; i < count; i++)
        indices[i] = lanes[i];
    NodeId mask = build_constant_lanes(fn, vector_type(TYPE_I32, count), indices);
    return BUILD(fn, OP_SHUFFLE, vector_type(node_type(fn, first), count), first, second, mask);
}

/* ---- Memory and calls ---- */

Access access_at_offset(Access access, uint64_t offset)
{
    access.alignment_log2 = (uint8_t)__builtin_ctzll(offset | (uint64_t)1 << access.alignment_log2);
    return access;
}

NodeId build_access(Function *fn, Opcode op, Type type, Access access, const NodeId *operands, uint32_t count)
{
    if (count > 0 && is_pointer(node_type(fn, operands[0])))
        access.address_space = (uint8_t)address_space(node_type(fn, operands[0]));
    return build_node(fn, (NodeShape){.op = op, .type = type, .access = access}, operands, count);
}

NodeId build_load(Function *fn, Type type, NodeId address, Access access)
{
    return build_access(fn, OP_LOAD, type, access, &address, 1);
}

NodeId build_store(Function *fn, NodeId address, NodeId value, Access access)
{
    return build_access(fn, OP_STORE, TYPE_VOID, access, (NodeId[]){address, value}, 2);
}

NodeId build_call(Function *fn, SignatureId signature, NodeId callee, const NodeId *arguments, uint32_t count)
{
    const Signature *called = signature_at(fn->module, signature);
    Type type = called->result_count > 1 ? TYPE_TUPLE : called->result_count ? called->results[0].type : TYPE_VOID;
    NodeId few[MAX_FLOATING_OPERANDS];
    NodeId *operands = count < COUNT_OF(few) ? few : arena_raw_array(&fn->arena, NodeId, count + 1);
    operands[0] = callee;
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = arguments[i];
    return build_unfolded(fn, (NodeShape){OP_CALL, 0, type, {signature}}, operands, count + 1);
}

NodeId build_result(Function *fn, NodeId tuple, uint32_t index, Type type)
{
    if (node_type(fn, tuple) != TYPE_TUPLE)
        return tuple;
    return build_unfolded(fn, (NodeShape){OP_RESULT, 0, type, {index}}, &tuple, 1);
}

/* ---- Control flow ---- */

NodeId build_phi(Function *fn, BlockId block, Type type)
{
    NodeId phi = allocate_node(fn, (NodeShape){.op = OP_PHI, .type = type}, NULL, 0);
    pin_node(fn, phi, (Cursor){block, fn->blocks[block].first});
    return phi;
}

void build_jump(Function *fn, BlockId to)
{
    build_unfolded(fn, (NodeShape){.op = OP_JUMP}, NULL, 0);
    add_edge(fn, fn->cursor.block, to);
}

void build_branch(Function *fn, NodeId condition, BlockId if_true, BlockId if_false)
{
    build_unfolded(fn, (NodeShape){.op = OP_BRANCH}, &condition, 1);
    add_edge(fn, fn->cursor.block, if_true);
    add_edge(fn, fn->cursor.block, if_false);
}

NodeId build_switch(Function *fn, NodeId value, BlockId otherwise)
{
    list_push(&fn->arena, &fn->switches, (SwitchCases){0});
    add_edge(fn, fn->cursor.block, otherwise);
    return build_unfolded(fn, (NodeShape){.op = OP_SWITCH, .immediate = fn->switches.count - 1}, &value, 1);
}

void add_switch_case(Function *fn, NodeId switch_node, uint64_t value, BlockId to)
{
    BlockId block = fn->nodes[switch_node].block;
    SwitchCases *cases = switch_cases(fn, switch_node);
    bool shares_edge = cases->count > 0 && successor(fn, block, list_last(cases).successor) == to;
    uint32_t index = shares_edge ? list_last(cases).successor : successor_count(fn, block);
    if (!shares_edge)
        add_edge(fn, block, to);
    list_push(&fn->arena, cases, (SwitchCase){value, index});
}

void build_return(Function *fn, const NodeId *results, uint32_t count)
{
    build_unfolded(fn, (NodeShape){.op = OP_RETURN}, results, count);
}

void build_unreachable(Function *fn) { build_unfolded(fn, (NodeShape){.op = OP_UNREACHABLE}, NULL, 0); }
