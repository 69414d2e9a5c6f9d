/* Shared questions about blocks and edges, and changes to them. Each costs about as much as the phis it touches. */
#include "passes/edges.h"

bool are_equivalent_edges(const Function *fn, Edge first, Edge second)
{
    if (first.block != second.block)
        return false;
    FOR_EACH_PHI (fn, first.block, phi)
        if (operand(fn, phi, first.index) != operand(fn, phi, second.index))
            return false;
    return true;
}

void add_edge_like(Function *fn, BlockId from, Edge model)
{
    add_edge(fn, from, model.block);
    FOR_EACH_PHI (fn, model.block, phi)
        append_operand(fn, phi, operand(fn, phi, model.index));
}

void turn_into_branch(Function *fn, BlockId block, NodeId condition)
{
    delete_node(fn, terminator(fn, block));
    fn->cursor = at_end(block);
    build_unfolded(fn, (NodeShape){.op = OP_BRANCH}, &condition, 1);
    swap_successors(fn, block, 0, 1);
}

uint32_t successor_for(const Function *fn, NodeId terminator, uint64_t value)
{
    if (node_op(fn, terminator) == OP_BRANCH)
        return !value;
    const SwitchCases *cases = switch_cases(fn, terminator);
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->items[i].value == value)
            return cases->items[i].successor;
    return 0;
}

BlockId join_edges(Function *fn, const Edge *sources, uint32_t count, Arena scratch)
{
    BlockId target = successor(fn, sources[0].block, sources[0].index), join = create_block(fn);
    fn->cursor = at_end(join);
    fn->position = fn->nodes[terminator(fn, sources[0].block)].position;
    build_jump(fn, target);
    uint32_t phi_count = 0;
    FOR_EACH_PHI (fn, target, phi)
        phi_count++;
    NodeId *values = arena_raw_array(&scratch, NodeId, (size_t)phi_count * (count + 1));
    NodeId *next = values;
    FOR_EACH_PHI (fn, target, phi) {
        append_operand(fn, phi, *next++ = build_phi(fn, join, node_type(fn, phi)));
        for (uint32_t i = 0; i < count; i++)
            *next++ = operand(fn, phi, edge_target(fn, sources[i].block, sources[i].index).index);
    }
    for (uint32_t i = 0; i < count; i++)
        redirect_edge(fn, sources[i].block, sources[i].index, join);
    for (const NodeId *row = values; row < next; row += count + 1)
        for (uint32_t i = 0; i < count; i++)
            append_operand(fn, row[0], row[i + 1]);
    remove_trivial_phis(fn, join);
    return join;
}

void cut_after(Function *fn, NodeId last)
{
    BlockId block = fn->nodes[last].block;
    split_block(fn, fn->nodes[last].next);
    fn->cursor = at_end(block);
    fn->position = fn->nodes[last].position;
    build_unreachable(fn);
}

void remove_trivial_phis(Function *fn, BlockId block)
{
    FOR_EACH_PHI (fn, block, phi)
        remove_phi_if_trivial(fn, phi);
}

bool is_cold_block(const Function *fn, BlockId block)
{
    if (ends_in(fn, block, OP_UNREACHABLE))
        return true;
    if (predecessor_count(fn, block) != 1)
        return false;
    Edge source = edge_source(fn, block, 0);
    const Node *branch = &fn->nodes[terminator(fn, source.block)];
    return branch->op == OP_BRANCH && branch->immediate == (source.index == 0 ? HINT_UNLIKELY : HINT_LIKELY);
}

bool have_same_shape(const Function *fn, NodeId first, NodeId second)
{
    const Node *one = &fn->nodes[first], *other = &fn->nodes[second];
    return one->op == other->op && one->type == other->type && one->flags == other->flags &&
           one->immediate == other->immediate && one->operand_count == other->operand_count;
}

bool do_the_same(const Function *fn, NodeId first, NodeId second)
{
    if (!have_same_shape(fn, first, second))
        return false;
    for (uint32_t i = 0; i < operand_count(fn, first); i++)
        if (operand(fn, first, i) != operand(fn, second, i))
            return false;
    return true;
}
