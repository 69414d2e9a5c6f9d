/* Counts of bits that are spelled with a loop or with a table, which no rule can see. Constant work for each. */
#include "passes/bit_idioms.h"

#include "analysis/address.h"
#include "analysis/constant_data.h"
#include "ir/builder.h"
#include "passes/loops.h"

/* ---- Loops ---- */

/* Whether `next` is x & (x - 1), and nothing else uses x. */
static bool clears_lowest_bit(const Function *fn, NodeId next, NodeId x)
{
    NodeId less = operand(fn, next, operand(fn, next, 0) == x);
    return node_op(fn, next) == OP_AND && operand(fn, next, operand(fn, next, 0) != x) == x &&
           fn->nodes[x].use_count == 2 && node_op(fn, less) == OP_ADD && has_one_use(fn, less) &&
           operand(fn, less, 0) == x &&
           is_constant_equal_to(fn, operand(fn, less, 1), low_mask(lane_bits(node_type(fn, x))));
}

/* How often a loop goes back that takes bits from `phi` until none is left; or NO_NODE. */
static NodeId count_repeats(const LoopShape *loop, LoopTest test, NodeId phi)
{
    Function *fn = loop->fn;
    NodeId next = test.value, start = operand(fn, phi, loop->entry_index);
    unsigned last = lane_bits(node_type(fn, phi)) - 1;
    bool has_bits = is_tested_on_entry(loop, test, start);
    if (clears_lowest_bit(fn, next, phi)) {
        NodeId count = build_unary(fn, OP_POPCOUNT, start);
        return build_with_integer(fn, has_bits ? OP_SUB : OP_USUBSAT, count, 1);
    }
    Opcode op = node_op(fn, next);
    if ((op != OP_LSHR && op != OP_SHL) || operand(fn, next, 0) != phi || !has_one_use(fn, phi) ||
        !is_constant(fn, operand(fn, next, 1)) || fn->nodes[operand(fn, next, 1)].immediate - 1 >= last)
        return NO_NODE;
    if (!has_bits)
        start = build_with_integer(fn, OP_OR, start, (int64_t)((uint64_t)1 << (op == OP_SHL ? last : 0)));
    NodeId zeros = build_unary(fn, op == OP_SHL ? OP_CTTZ : OP_CTLZ, start);
    NodeId distance = build_binary(fn, OP_SUB, build_constant(fn, node_type(fn, phi), last), zeros);
    return build_binary(fn, OP_UDIV, distance, operand(fn, next, 1));
}

bool skip_bit_loop(const LoopShape *loop)
{
    Function *fn = loop->fn;
    LoopTest test;
    if (loop->block_count > 1 || after_phis(fn, loop->header).before != terminator(fn, loop->header) ||
        !find_loop_test(loop, &test) || test.relation != STAYS_APART || !is_constant_equal_to(fn, test.bound, 0) ||
        operand_count(fn, test.value) != 2)
        return false;
    NodeId bits = NO_NODE;
    FOR_EACH_PHI (fn, loop->header, phi) {
        if (!bits && operand(fn, phi, loop->back_index) == test.value)
            bits = phi;
        else if (!evolution_of(loop, phi).step)
            return false;
    }
    NodeId repeats = bits ? count_repeats(loop, test, bits) : NO_NODE;
    if (!repeats)
        return false;
    /* The last iteration leaves no bits, and that is all that is seen of them. */
    FOR_EACH_PHI (fn, loop->header, phi)
        set_operand(fn, phi, loop->entry_index,
                    phi == bits ? test.bound : build_value_at(fn, evolution_of(loop, phi), repeats));
    remove_back_edge(loop);
    return true;
}

/* ---- Tables ---- */

/* The x of x & -x, or NO_NODE. */
static NodeId lowest_bit_source(const Function *fn, NodeId id)
{
    for (uint32_t side = 0; side < 2 && node_op(fn, id) == OP_AND; side++) {
        NodeId negation = operand(fn, id, side);
        if (node_op(fn, negation) == OP_SUB && is_constant_equal_to(fn, operand(fn, negation, 0), 0) &&
            operand(fn, negation, 1) == operand(fn, id, !side))
            return operand(fn, id, !side);
    }
    return NO_NODE;
}

static bool has_constant_operand(const Function *fn, NodeId id, Opcode op)
{
    return node_op(fn, id) == op && is_simple_constant(fn, operand(fn, id, 1));
}

/* Leiserson, Prokop and Randall, 1998: the top bits of a product with the lowest set bit index a table of its place. */
NodeId fold_table_of_places(Function *fn, NodeId load)
{
    NodeId pointer = operand(fn, load, 0);
    Type type = node_type(fn, load);
    if (node_op(fn, pointer) != OP_PTRADD || node_op(fn, operand(fn, pointer, 0)) != OP_GLOBAL || !is_integer(type) ||
        is_vector(type) || lane_bits(type) < 8 || lane_bits(type) > 64)
        return NO_NODE;
    Address address = decompose_address(fn, pointer);
    NodeId index = address.terms[0].value;
    if (address.term_count != 1 || !has_constant_operand(fn, index, OP_LSHR) ||
        !has_constant_operand(fn, operand(fn, index, 0), OP_MUL))
        return NO_NODE;
    NodeId product = operand(fn, index, 0), source = lowest_bit_source(fn, operand(fn, product, 0));
    unsigned width = lane_bits(node_type(fn, index));
    uint64_t factor = fn->nodes[operand(fn, product, 1)].immediate, shift = fn->nodes[operand(fn, index, 1)].immediate;
    if (!source || width > 64 || shift == 0 || shift >= width)
        return NO_NODE;
    uint64_t entry = 0;
    for (unsigned place = 0; place <= width; place++) {
        uint64_t row = place < width ? (factor << place & low_mask(width)) >> shift : 0, start;
        const Symbol *table = constant_data(fn, address.base, 1, &start);
        start += (uint64_t)address.offset + row * address.terms[0].scale;
        entry = 0;
        if (!table || start >= table->size || type_bytes(type) > table->size - start ||
            !read_data(table, start, (uint8_t *)&entry, type_bytes(type)) || (place < width && entry != place))
            return NO_NODE;
    }
    NodeId count = build_resize(fn, type, build_unary(fn, OP_CTTZ, source), false);
    if (entry == 0)
        return build_with_integer(fn, OP_AND, count, width - 1);
    NodeId is_zero = build_compare(fn, OP_EQ, source, build_constant(fn, node_type(fn, source), 0));
    return build_select(fn, is_zero, build_constant(fn, type, entry), count);
}
