/* A test that neighbouring loads are all zeros, or all ones, needs one load. Looks at a bounded tree. */
#include "analysis/address.h"
#include "analysis/alias.h"
#include "combine/joined_tests.h"

/* False unless the tree of `op` has only plain loads of one block for leaves, and nothing else uses them. */
static bool gather_loads(const Function *fn, Chain *chain, NodeId id, unsigned depth)
{
    if (!has_one_use(fn, id) || chain->count == MAX_TESTS)
        return false;
    if (node_op(fn, id) == chain->op)
        return depth > 0 && gather_loads(fn, chain, operand(fn, id, 0), depth - 1) &&
               gather_loads(fn, chain, operand(fn, id, 1), depth - 1);
    chain->tests[chain->count++] = id;
    return is_plain(fn, id, OP_LOAD) && fn->nodes[id].block == fn->nodes[chain->tests[0]].block;
}

/* Sets the loads side by side in one value, which bit_tracing.c then loads as one. */
NodeId join_loads(Function *fn, NodeId id)
{
    Opcode test = node_op(fn, id);
    if (test != OP_EQ && test != OP_NE)
        return NO_NODE;
    NodeId tree = operand(fn, id, 0);
    Type type = node_type(fn, tree);
    Chain loads = {.op = node_op(fn, tree)};
    if ((loads.op != OP_OR && loads.op != OP_AND) || is_vector(type) || lane_bits(type) < 8 || lane_bits(type) > 32 ||
        !is_constant_equal_to(fn, operand(fn, id, 1), loads.op == OP_OR ? 0 : low_mask(lane_bits(type))) ||
        !gather_loads(fn, &loads, tree, MAX_TESTS) || !is_power_of_two(loads.count) ||
        loads.count * lane_bits(type) > 64)
        return NO_NODE;
    Address addresses[MAX_TESTS];
    uint64_t lowest = 0, covered = 0;
    for (unsigned i = 0; i < loads.count; i++) {
        addresses[i] = decompose_address(fn, operand(fn, loads.tests[i], 0));
        lowest = !i || addresses[i].offset < (int64_t)lowest ? (uint64_t)addresses[i].offset : lowest;
    }
    for (unsigned i = 0; i < loads.count; i++) {
        uint64_t place = (uint64_t)addresses[i].offset - lowest;
        covered |= place < 8 && have_same_variable_part(&addresses[0], &addresses[i])
                       ? low_mask(type_bytes(type)) << place
                       : 0;
    }
    if (covered != low_mask(loads.count * type_bytes(type)))
        return NO_NODE;
    Type wide = integer_type(loads.count * lane_bits(type));
    NodeId whole = build_constant(fn, wide, 0);
    for (unsigned i = 0; i < loads.count; i++) {
        int64_t shift = 8 * (addresses[i].offset - (int64_t)lowest);
        whole = build_binary(fn, OP_OR, whole,
                             build_with_integer(fn, OP_SHL, build_resize(fn, wide, loads.tests[i], false), shift));
    }
    return build_compare(fn, test, whole, build_integer(fn, wide, loads.op == OP_OR ? 0 : -1));
}
