/* Memory operations that become loops. A code object has no C library to call for a copy. */
#include "amdgpu/lower/lower.h"

enum { WIDEST_MOVE = 16 };

InsertedLoop begin_loop(Function *fn, NodeId before)
{
    BlockId start = fn->nodes[before].block;
    InsertedLoop loop = {.after = split_block(fn, before)};
    loop.body = create_block(fn);
    fn->cursor = at_end(start);
    build_jump(fn, loop.body);
    fn->cursor = at_end(loop.body);
    return loop;
}

NodeId build_loop_phi(Function *fn, InsertedLoop loop, NodeId first)
{
    NodeId phi = build_phi(fn, loop.body, node_type(fn, first));
    append_operand(fn, phi, first);
    return phi;
}

void end_loop(Function *fn, InsertedLoop loop, NodeId goes_on)
{
    build_branch(fn, goes_on, loop.body, loop.after);
    fn->cursor = after_phis(fn, loop.after);
}

/* ---- Copies and fills ---- */

static NodeId address_at(Function *fn, NodeId base, NodeId offset)
{
    Type type = node_type(fn, base);
    return BUILD(fn, OP_PTRADD, type, base, build_resize(fn, integer_type(lane_bits(type)), offset, false));
}

static NodeId flat_address(Function *fn, NodeId pointer) { return build_cast(fn, OP_SPACECAST, TYPE_POINTER, pointer); }

static NodeId repeated_byte(Function *fn, NodeId byte, Type type)
{
    if (type == TYPE_I8)
        return byte;
    NodeId word = build_with_integer(fn, OP_MUL, build_cast(fn, OP_ZEXT, TYPE_I32, byte), 0x01010101);
    return is_vector(type) ? BUILD(fn, OP_SPLAT, type, word) : word;
}

/* Moves whole units of `type` from offset `start`, while they end at or before `end`. A move upward runs from the other
 * end. Returns the offset reached. */
static NodeId move_in_units(Function *fn, NodeId id, Type type, NodeId start, NodeId runs_backward)
{
    NodeId end = operand(fn, id, 2);
    Access access = access_at_offset(fn->nodes[id].access, type_bytes(type));
    InsertedLoop loop = begin_loop(fn, id);
    NodeId done = build_loop_phi(fn, loop, start), next = build_with_integer(fn, OP_ADD, done, type_bytes(type));
    BlockId moving = create_block(fn);
    build_branch(fn, build_compare(fn, OP_ULE, next, end), moving, loop.after);

    fn->cursor = at_end(moving);
    NodeId offset = build_select(fn, runs_backward, build_binary(fn, OP_SUB, end, next), done);
    if (!is_constant_equal_to(fn, runs_backward, 0))
        access.alignment_log2 = 0;
    NodeId value = node_op(fn, id) == OP_MEMSET
                       ? repeated_byte(fn, operand(fn, id, 1), type)
                       : build_load(fn, type, address_at(fn, operand(fn, id, 1), offset), access);
    build_store(fn, address_at(fn, operand(fn, id, 0), offset), value, access);
    build_jump(fn, loop.body);
    append_operand(fn, done, next);
    return done;
}

static void expand_copy(Function *fn, NodeId id)
{
    NodeId size = operand(fn, id, 2);
    bool is_known = is_constant(fn, size);
    uint64_t bytes = fn->nodes[size].immediate;
    if (is_known && bytes <= amdgpu_backend.legality.inline_copy_limit && node_op(fn, id) != OP_MEMMOVE)
        return;
    NodeId runs_backward = build_integer(fn, TYPE_I1, 0);
    if (node_op(fn, id) == OP_MEMMOVE)
        runs_backward =
            build_compare(fn, OP_ULT, flat_address(fn, operand(fn, id, 1)), flat_address(fn, operand(fn, id, 0)));
    NodeId done = move_in_units(fn, id, vector_type(TYPE_I32, WIDEST_MOVE / WORD_BYTES), build_integer(fn, TYPE_I64, 0),
                                runs_backward);
    if (!is_known || bytes % WIDEST_MOVE != 0)
        move_in_units(fn, id, is_known && bytes % WORD_BYTES == 0 ? TYPE_I32 : TYPE_I8, done, runs_backward);
    delete_node(fn, id);
}

/* ---- Atomics ---- */

static NodeId updated_value(Function *fn, NodeId id, NodeId old)
{
    NodeId value = operand(fn, id, 1);
    if (node_op(fn, id) == OP_COMPARE_EXCHANGE)
        return build_select(fn, build_compare(fn, OP_EQ, old, value), operand(fn, id, 2), old);
    return build_updated_value(fn, fn->nodes[id].access.update, old, value);
}

/* Tries again until the word that holds the object has not changed in between. */
static NodeId update_by_exchanging(Function *fn, NodeId id)
{
    Type type = node_type(fn, id), word_type = lane_bits(type) == 64 ? TYPE_I64 : TYPE_I32;
    Access access = fn->nodes[id].access;
    NodeId address = operand(fn, id, 0), shift = build_integer(fn, word_type, 0);
    if (lane_bits(type) < WORD_BITS) {
        NodeId number = build_integer_bits(fn, address);
        NodeId misalignment = build_with_integer(fn, OP_AND, number, WORD_BYTES - 1);
        address = build_reinterpret(fn, node_type(fn, address), build_binary(fn, OP_XOR, number, misalignment));
        shift = build_with_integer(fn, OP_SHL, build_resize(fn, TYPE_I32, misalignment, false), 3);
        access = (Access){.alignment_log2 = 2, .ordering = access.ordering};
    }
    Access first_read = access;
    first_read.ordering = ORDER_RELAXED;
    NodeId first = build_load(fn, word_type, address, first_read);

    InsertedLoop loop = begin_loop(fn, id);
    NodeId word = build_loop_phi(fn, loop, first);
    NodeId old = build_resize(fn, as_integer(type), build_binary(fn, OP_LSHR, word, shift), false);
    NodeId new = build_reinterpret(fn, as_integer(type), updated_value(fn, id, build_reinterpret(fn, type, old)));
    NodeId change =
        build_binary(fn, OP_SHL, build_resize(fn, word_type, build_binary(fn, OP_XOR, old, new), false), shift);
    NodeId operands[] = {address, word, build_binary(fn, OP_XOR, word, change)};
    NodeId found = build_access(fn, OP_COMPARE_EXCHANGE, word_type, access, operands, COUNT_OF(operands));
    append_operand(fn, word, found);
    end_loop(fn, loop, build_compare(fn, OP_NE, found, word));
    return build_reinterpret(fn, type, old);
}

/* No other thread can see the object. Returns its old value. */
static NodeId update_privately(Function *fn, NodeId id)
{
    Access access = fn->nodes[id].access;
    access.ordering = ORDER_NONE;
    NodeId address = operand(fn, id, 0), old = build_load(fn, node_type(fn, id), address, access);
    build_store(fn, address, updated_value(fn, id, old), access);
    return old;
}

/* The hardware drops a flat atomic operation on 64 bits of scratch memory, so lanes with such an address go round it.
 * Returns what is left of it, with the cursor before that. */
static NodeId bypass_in_scratch(Function *fn, NodeId id)
{
    NodeId operands[] = {operand(fn, id, 0), operand(fn, id, 1), operand(fn, id, operand_count(fn, id) - 1)};
    BlockId start = fn->nodes[id].block, join = split_block(fn, id), own = create_block(fn), shared = create_block(fn);
    NodeId old = build_phi(fn, join, node_type(fn, id));
    fn->cursor = at_end(start);
    build_branch(fn, build_space_test(fn, operands[0], SPACE_PRIVATE), own, shared);
    fn->cursor = at_end(own);
    append_operand(fn, old, update_privately(fn, id));
    build_jump(fn, join);
    fn->cursor = at_end(shared);
    NodeId moved = build_copy(fn, fn, id, operands);
    append_operand(fn, old, moved);
    build_jump(fn, join);
    replace_node(fn, id, old);
    fn->cursor = before_node(fn, moved);
    return moved;
}

static void expand_atomic(Function *fn, NodeId id)
{
    unsigned bits = lane_bits(node_type(fn, id));
    Access access = fn->nodes[id].access;
    bool lacks_instruction =
        node_op(fn, id) == OP_ATOMIC_UPDATE &&
        (access.update == UPDATE_NAND || (access.update == UPDATE_FADD && access.address_space != SPACE_LOCAL));
    if (access.address_space == SPACE_FLAT && bits == 64)
        id = bypass_in_scratch(fn, id);
    if (access.address_space == SPACE_PRIVATE)
        replace_node(fn, id, update_privately(fn, id));
    else if (lacks_instruction || bits < WORD_BITS)
        replace_node(fn, id, update_by_exchanging(fn, id));
}

void expand_memory_operations(Function *fn)
{
    for (NodeId id = 1, end = fn->node_count; id < end; id++) {
        Opcode op = node_op(fn, id);
        bool is_copy = op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET;
        if (!is_copy && op != OP_ATOMIC_UPDATE && op != OP_COMPARE_EXCHANGE)
            continue;
        fn->cursor = before_node(fn, id);
        fn->position = fn->nodes[id].position;
        if (is_copy)
            expand_copy(fn, id);
        else
            expand_atomic(fn, id);
    }
}
