/* Turns the atomic updates that have no instruction into loops around a compare-and-exchange, and refuses atomic
 * objects that no general register holds. Linear. */
#include "x86_64/instructions.h"

static void expand_into_loop(Function *fn, NodeId id)
{
    Node node = fn->nodes[id];
    NodeId address = operand(fn, id, 0), given = operand(fn, id, 1);
    Type bits = as_integer(node.type);
    BlockId rest = split_block(fn, id), loop = create_block(fn);
    fn->position = node.position;
    fn->cursor = at_end(node.block);
    NodeId first = build_load(fn, bits, address, (Access){node.access.alignment_log2, .ordering = ORDER_RELAXED});
    build_jump(fn, loop);

    fn->cursor = at_end(loop);
    NodeId expected = build_phi(fn, loop, bits), old = build_reinterpret(fn, node.type, expected);
    NodeId desired = build_reinterpret(fn, bits, build_updated_value(fn, node.access.update, old, given));
    NodeId found = build_access(fn, OP_COMPARE_EXCHANGE, bits, node.access, (NodeId[]){address, expected, desired}, 3);
    build_branch(fn, build_compare(fn, OP_EQ, found, expected), rest, loop);
    append_operand(fn, expected, first);
    append_operand(fn, expected, found);
    replace_node(fn, id, old);
}

void expand_atomics(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    Function *fn = mf->fn;
    /* Last to first, so that each split of a block has little to move. */
    for (NodeId id = fn->node_count; --id;) {
        const Node *node = &fn->nodes[id];
        if (node->op < OP_LOAD || node->op > OP_COMPARE_EXCHANGE || !node->access.ordering)
            continue;
        if (type_bytes(node->op == OP_STORE ? node_type(fn, operand(fn, id, 1)) : node->type) > 8)
            report_fatal(fn->module->diagnostics, node->position,
                         "atomic objects of more than 8 bytes are not supported");
        AtomicUpdate update = node->access.update;
        if (node->op == OP_ATOMIC_UPDATE &&
            (is_float(node->type) || update > (node->use_count ? UPDATE_SUB : UPDATE_XOR)))
            expand_into_loop(fn, id);
    }
}
