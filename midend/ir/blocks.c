/* Blocks and the edges between them. Each end of an edge knows the index of the other, so an edge is removed or moved
 * in constant time, plus its phi operands. */
#include "ir/graph.h"

#include <assert.h>

BlockId create_block(Function *fn)
{
    if (fn->block_count == fn->block_capacity)
        fn->blocks = list_grow(NULL, fn->blocks, &fn->block_capacity, fn->block_count + 4, sizeof(Block));
    fn->blocks[fn->block_count] = (Block){0};
    fn->flow = NULL;
    return fn->block_count++;
}

/* Makes two list entries the ends of one edge. */
static void join(Function *fn, Edge source, Edge target)
{
    fn->blocks[source.block].successors.items[source.index] = target;
    fn->blocks[target.block].predecessors.items[target.index] = source;
    fn->flow = NULL;
}

static Edge new_source(Function *fn, BlockId block)
{
    list_push(&fn->arena, &fn->blocks[block].successors, (Edge){0});
    return (Edge){block, successor_count(fn, block) - 1};
}

static Edge new_target(Function *fn, BlockId block)
{
    list_push(&fn->arena, &fn->blocks[block].predecessors, (Edge){0});
    return (Edge){block, predecessor_count(fn, block) - 1};
}

void add_edge(Function *fn, BlockId from, BlockId to) { join(fn, new_source(fn, from), new_target(fn, to)); }

static void remove_target(Function *fn, Edge target)
{
    uint32_t count = predecessor_count(fn, target.block);
    FOR_EACH_PHI (fn, target.block, phi)
        if (operand_count(fn, phi) == count) /* a phi that is still being built has none */
            remove_operand(fn, phi, target.index);
    join(fn, list_pop(&fn->blocks[target.block].predecessors), target);
    fn->cut_count++;
}

void redirect_edge(Function *fn, BlockId from, uint32_t index, BlockId to)
{
    remove_target(fn, fn->blocks[from].successors.items[index]);
    join(fn, (Edge){from, index}, new_target(fn, to));
}

void remove_edge(Function *fn, BlockId from, uint32_t index)
{
    remove_target(fn, fn->blocks[from].successors.items[index]);
    Edge last = list_pop(&fn->blocks[from].successors);
    if (index < successor_count(fn, from))
        join(fn, (Edge){from, index}, last);
}

void swap_successors(Function *fn, BlockId block, uint32_t first, uint32_t second)
{
    Edge was_first = fn->blocks[block].successors.items[first];
    join(fn, (Edge){block, first}, fn->blocks[block].successors.items[second]);
    join(fn, (Edge){block, second}, was_first);
}

static void append_jump(Function *fn, BlockId block, SourcePosition position)
{
    NodeId jump = allocate_node(fn, (NodeShape){.op = OP_JUMP}, NULL, 0);
    fn->nodes[jump].position = position;
    pin_node(fn, jump, at_end(block));
}

BlockId split_edge(Function *fn, BlockId from, uint32_t index)
{
    BlockId middle = create_block(fn);
    join(fn, new_source(fn, middle), fn->blocks[from].successors.items[index]);
    join(fn, (Edge){from, index}, new_target(fn, middle));
    append_jump(fn, middle, fn->nodes[terminator(fn, from)].position);
    return middle;
}

/* Moves `first` and what follows it, and the successors, to the end of `to`, which has no successors. */
static void move_tail(Function *fn, NodeId first, BlockId to)
{
    Block *source = &fn->blocks[fn->nodes[first].block], *target = &fn->blocks[to];
    NodeId stays = fn->nodes[first].previous;
    for (NodeId id = first; id; id = fn->nodes[id].next) {
        fn->nodes[id].block = to;
        if (fn->cursor.before == id)
            fn->cursor.block = to;
    }
    fn->nodes[first].previous = target->last;
    *(target->last ? &fn->nodes[target->last].next : &target->first) = first;
    target->last = source->last;
    source->last = stays;
    *(stays ? &fn->nodes[stays].next : &source->first) = NO_NODE;

    for (uint32_t i = 0; i < source->successors.count; i++)
        join(fn, new_source(fn, to), source->successors.items[i]);
    source->successors.count = 0;
    fn->cut_count++;
}

BlockId split_block(Function *fn, NodeId first)
{
    BlockId tail = create_block(fn);
    move_tail(fn, first, tail);
    return tail;
}

void remove_terminator(Function *fn, BlockId block)
{
    while (successor_count(fn, block) > 0)
        remove_edge(fn, block, successor_count(fn, block) - 1);
    delete_node(fn, terminator(fn, block));
}

void merge_with_successor(Function *fn, BlockId block)
{
    BlockId next = successor(fn, block, 0);
    assert(next != block && successor_count(fn, block) == 1 && predecessor_count(fn, next) == 1);
    FOR_EACH_PHI (fn, next, phi)
        if (remove_phi_if_trivial(fn, phi) == phi) /* which happens only in unreachable code */
            replace_node(fn, phi, build_poison(fn, node_type(fn, phi)));
    remove_terminator(fn, block);
    move_tail(fn, fn->blocks[next].first, block);
    fn->blocks[next].is_deleted = true;
}

void keep_only_successor(Function *fn, BlockId block, uint32_t index)
{
    swap_successors(fn, block, 0, index);
    while (successor_count(fn, block) > 1)
        remove_edge(fn, block, successor_count(fn, block) - 1);
    SourcePosition position = fn->nodes[terminator(fn, block)].position;
    delete_node(fn, terminator(fn, block));
    append_jump(fn, block, position);
}

Cursor after_phis(const Function *fn, BlockId block)
{
    NodeId id = fn->blocks[block].first;
    while (node_op(fn, id) == OP_PHI)
        id = fn->nodes[id].next;
    return (Cursor){block, id};
}

static bool *find_reachable(const Function *fn, Arena *arena)
{
    bool *is_reached = arena_array(arena, bool, fn->block_count);
    BlockId *pending = arena_raw_array(arena, BlockId, fn->block_count);
    uint32_t pending_count = 0;
    pending[pending_count++] = ENTRY_BLOCK;
    is_reached[ENTRY_BLOCK] = true;
    while (pending_count > 0) {
        BlockId block = pending[--pending_count];
        for (uint32_t i = 0; i < successor_count(fn, block); i++) {
            BlockId next = successor(fn, block, i);
            if (!is_reached[next])
                pending[pending_count++] = next;
            is_reached[next] = true;
        }
    }
    return is_reached;
}

bool remove_unreachable_blocks(Function *fn, Arena scratch)
{
    const bool *is_reached = find_reachable(fn, &scratch);
    List(BlockId) lost = {0};
    FOR_EACH_BLOCK (fn, block) {
        if (is_reached[block])
            continue;
        list_push(&scratch, &lost, block);
        while (successor_count(fn, block) > 0)
            remove_edge(fn, block, successor_count(fn, block) - 1);
        FOR_EACH_NODE (fn, block, id)
            drop_operands(fn, id);
    }
    for (uint32_t i = 0; i < lost.count; i++) {
        FOR_EACH_NODE (fn, lost.items[i], id) {
            if (fn->nodes[id].use_count > 0)
                replace_node(fn, id, build_poison(fn, node_type(fn, id)));
            else
                delete_node(fn, id);
        }
        fn->blocks[lost.items[i]].is_deleted = true;
    }
    return lost.count > 0;
}

/* Walks back to the entry, or to a block that an earlier walk started from, if no edge has been cut since. */
static bool is_entered(Function *fn, BlockId start)
{
    Arena arena = arena_create();
    Table seen = {0};
    List(BlockId) pending = {0};
    bool is_found = false;
    for (list_push(&arena, &pending, start); pending.count > 0 && !is_found;) {
        BlockId block = list_pop(&pending);
        is_found = block == ENTRY_BLOCK || fn->blocks[block].entered_at == fn->cut_count + 1;
        if (is_found || (*table_slot(&arena, &seen, block))++)
            continue;
        for (uint32_t i = predecessor_count(fn, block); i-- > 0;)
            list_push(&arena, &pending, predecessor(fn, block, i));
    }
    arena_destroy(&arena);
    if (is_found)
        fn->blocks[start].entered_at = fn->cut_count + 1;
    return is_found;
}

/* In a loop that nothing enters, a phi's only value may be computed from the phi, and would become its own operand. */
static bool would_make_cycle(Function *fn, NodeId phi, NodeId value)
{
    int budget = DEPENDENCE_BUDGET;
    if (fn->nodes[phi].use_count == 0 || !may_depend_on(fn, value, phi, &budget))
        return false;
    return budget >= 0 || !is_entered(fn, fn->nodes[phi].block);
}

NodeId remove_phi_if_trivial(Function *fn, NodeId phi)
{
    NodeId only = NO_NODE;
    for (uint32_t i = 0; i < operand_count(fn, phi); i++) {
        NodeId value = operand(fn, phi, i);
        if (value == phi || value == only)
            continue;
        if (only)
            return phi;
        only = value;
    }
    if (!only || would_make_cycle(fn, phi, only))
        return phi;
    replace_node(fn, phi, only);
    return only;
}
