/* Moves an operation on a phi into the phi's operands, where those are constants and it folds away. A pattern cannot
 * say this, as a phi has any number of operands. */
#include "combine/engine.h"

enum { MAX_INCOMING = 64 };

/* The position of the node's one operand that is not constant, if that is a phi with no other use; or else -1. */
static int find_phi_operand(const Function *fn, NodeId id)
{
    int position = -1;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId value = operand(fn, id, i);
        if (is_constant(fn, value))
            continue;
        if (position >= 0 || node_op(fn, value) != OP_PHI || !has_one_use(fn, value))
            return -1;
        position = (int)i;
    }
    return position;
}

/* On one way in, a truth value may be computed early: the others then bring a constant, on which a branch can be
 * threaded. Doing that to other operations would send them round a loop for ever. */
static bool may_move_unfolded(const Function *fn, NodeId id, NodeId phi)
{
    Opcode op = node_op(fn, id);
    return node_type(fn, phi) == TYPE_I1 ? op == OP_ZEXT : op >= OP_EQ && op <= OP_SLE;
}

NodeId fold_into_phi(Function *fn, NodeId id)
{
    int position = find_phi_operand(fn, id);
    if (position < 0 || is_pinned(fn, id) || is_vector(node_type(fn, id)) || node_op(fn, id) >= OP_GENERIC_COUNT)
        return NO_NODE;
    NodeId phi = operand(fn, id, (uint32_t)position), operands[MAX_OPERANDS], incoming[MAX_INCOMING];
    uint32_t count = operand_count(fn, phi), variable_count = 0;
    for (uint32_t i = 0; i < count && count <= MAX_INCOMING; i++)
        variable_count += !is_constant(fn, operand(fn, phi, i));
    if (count < 2 || count > MAX_INCOMING || variable_count > may_move_unfolded(fn, id, phi))
        return NO_NODE;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        operands[i] = operand(fn, id, i);
    for (uint32_t i = 0; i < count; i++) {
        operands[position] = operand(fn, phi, i);
        if (operands[position] == id)
            return NO_NODE;
        incoming[i] = build_node(fn, shape_of(fn, id), operands, operand_count(fn, id));
        if (is_constant(fn, operands[position]) && !is_constant(fn, incoming[i]))
            return NO_NODE;
    }
    NodeId result = build_phi(fn, fn->nodes[phi].block, node_type(fn, id));
    for (uint32_t i = 0; i < count; i++)
        append_operand(fn, result, incoming[i]);
    queue_node(fn, result);
    return result;
}
