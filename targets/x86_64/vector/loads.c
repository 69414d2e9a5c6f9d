/* Narrows the vector loads of which only parts are read, and drops masked stores of nothing. A part is cheaper to load
 * than to extract, and its load may fold into its user. Linear. */
#include "x86_64/vector/vector.h"

enum { MAX_PARTS = 4, NOT_A_PART = -1 };

/* The offset of the run of bytes that a user takes from its first operand. */
static int part_offset(const Function *fn, NodeId user)
{
    Opcode op = node_op(fn, user);
    if (op != OP_EXTRACT && op != OP_SHUFFLE)
        return NOT_A_PART;
    Type whole = node_type(fn, operand(fn, user, 0)), part = node_type(fn, user);
    NodeId lanes = operand(fn, user, operand_count(fn, user) - 1);
    if (!is_constant(fn, lanes) || lane_bits(whole) < 8 || lane_count(part) >= lane_count(whole))
        return NOT_A_PART;
    Wide first = constant_lane(fn, lanes, 0);
    for (unsigned i = 0; i < lane_count(part); i++)
        if (constant_lane(fn, lanes, i) != first + i || first + i >= lane_count(whole))
            return NOT_A_PART;
    return (int)first * (int)lane_bits(whole) / 8;
}

static void narrow_load(Function *fn, NodeId load)
{
    NodeId whole = load, parts[MAX_PARTS];
    if (has_one_use(fn, load) && node_op(fn, fn->uses[fn->nodes[load].first_use].user) == OP_BITCAST)
        whole = fn->uses[fn->nodes[load].first_use].user;
    unsigned count = 0;
    FOR_EACH_USE (fn, whole, use) {
        if (count == MAX_PARTS || use_index(fn, use) != 0 || part_offset(fn, fn->uses[use].user) == NOT_A_PART)
            return;
        parts[count++] = fn->uses[use].user;
    }
    fn->position = fn->nodes[load].position;
    for (unsigned i = 0; i < count; i++) {
        int offset = part_offset(fn, parts[i]);
        fn->cursor = before_node(fn, load);
        NodeId address = build_offset(fn, operand(fn, load, 0), offset);
        Access access = access_at_offset(fn->nodes[load].access, (uint64_t)offset);
        replace_node(fn, parts[i], build_load(fn, node_type(fn, parts[i]), address, access));
    }
}

void trim_vector_accesses(Function *fn)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        Opcode op = node_op(fn, id);
        if (op == OP_LOAD && is_vector(node_type(fn, id)) && !has_effect(fn, id))
            narrow_load(fn, id);
        else if ((op == X86_PMASKSTORE || op == X86_STORE_MASKED) && is_constant_equal_to(fn, operand(fn, id, 1), 0))
            delete_node(fn, id);
    }
}
