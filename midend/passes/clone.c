/* Copying blocks, and repairing SSA afterwards. Within one function only the nodes that depend on the region are
 * copied; they are found first, by walking up the uses. */
#include "passes/clone.h"

#include "analysis/alias.h"
#include "passes/cost.h"
#include "passes/edges.h"

typedef struct NodeCopy {
    NodeId original, copy;
    NodeId repaired, version; /* what stands for the original where Cloner.version is this one */
    VariableId variable;
} NodeCopy;

typedef struct BlockCopy {
    BlockId original, copy;
    List(uint32_t) incoming; /* for each edge into the copy, the index of its original */
    bool has_late_edges;
} BlockCopy;

static NodeCopy *find_copy(const Cloner *cloner, NodeId id)
{
    uint32_t index = map_get(&cloner->node_indices, id) - 1;
    return index < cloner->nodes.count && cloner->nodes.items[index].original == id ? &cloner->nodes.items[index]
                                                                                    : NULL;
}

static BlockCopy *find_block(const Cloner *cloner, BlockId block)
{
    uint32_t index = map_get(&cloner->block_indices, block) - 1;
    bool is_listed = index < cloner->blocks.count && cloner->blocks.items[index].original == block;
    return is_listed ? &cloner->blocks.items[index] : NULL;
}

static NodeCopy *add_node(Cloner *cloner, NodeId id)
{
    NodeCopy *known = find_copy(cloner, id);
    if (known)
        return known;
    list_push(cloner->arena, &cloner->nodes, (NodeCopy){.original = id});
    map_set(cloner->arena, &cloner->node_indices, id, cloner->nodes.count);
    return &list_last(&cloner->nodes);
}

static void start_region(Cloner *cloner, const Function *source, const BlockId *blocks, uint32_t count)
{
    cloner->source = source;
    cloner->nodes.count = cloner->blocks.count = cloner->returning_blocks.count = 0;
    cloner->version = NO_NODE;
    cloner->leaves_region = false;
    for (uint32_t i = 0; i < count; i++) {
        list_push(cloner->arena, &cloner->blocks, (BlockCopy){.original = blocks[i]});
        map_set(cloner->arena, &cloner->block_indices, blocks[i], i + 1);
    }
}

/* ---- Values ---- */

/* What stands for `id`, or NO_NODE if that has yet to be built. */
static NodeId counterpart(const Cloner *cloner, NodeId id)
{
    const NodeCopy *node = find_copy(cloner, id);
    if (!node)
        return cloner->source == cloner->fn ? id : NO_NODE;
    if (cloner->version)
        return node->version == cloner->version ? node->repaired : NO_NODE;
    return node->copy;
}

static NodeId build_with_counterparts(Cloner *cloner, NodeId id)
{
    Function *fn = cloner->fn;
    const Function *source = cloner->source;
    const Node *node = &source->nodes[id];
    if (node->op == OP_PARAMETER)
        return cloner->arguments[node->immediate];
    if (node->op == OP_SLOT)
        return build_slot(fn, source->slots.items[node->immediate].size,
                          source->slots.items[node->immediate].alignment);
    list_reserve(cloner->arena, &cloner->operands, node->operand_count);
    /* The rules have been through the original, and find no more in a copy whose operands are of the same kinds. */
    bool is_new = node->is_queued;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        NodeId old = operand(source, id, i), copy = cloner->operands.items[i] = counterpart(cloner, old);
        is_new |= node_op(fn, copy) != node_op(source, old) || fn->nodes[copy].is_queued;
    }
    FoldHook *fold = fn->fold;
    fn->fold = is_new ? fold : NULL;
    fn->position = node->position;
    NodeId copy = build_copy(fn, source, id, cloner->operands.items);
    fn->fold = fold;
    return copy;
}

static NodeId read_repaired(Cloner *cloner, NodeCopy *node)
{
    if (!node->variable) {
        BlockId block = cloner->fn->nodes[node->original].block;
        node->variable = create_variable(cloner->variables, node_type(cloner->fn, node->original));
        write_variable(cloner->variables, node->variable, block, node->original);
        if (node->copy)
            write_variable(cloner->variables, node->variable, find_block(cloner, block)->copy, node->copy);
    }
    return read_variable(cloner->variables, node->variable, cloner->reading_block);
}

static NodeId copy_value(Cloner *cloner, NodeId value)
{
    const Function *source = cloner->source;
    NodeList *pending = &cloner->pending;
    if (!counterpart(cloner, value))
        list_push(cloner->arena, pending, value);
    while (pending->count > 0) {
        NodeId id = list_last(pending);
        uint32_t waiting = pending->count;
        for (uint32_t i = 0; !is_pinned(source, id) && i < operand_count(source, id); i++)
            if (!counterpart(cloner, operand(source, id, i)))
                list_push(cloner->arena, pending, operand(source, id, i));
        if (pending->count > waiting)
            continue;
        pending->count--;
        if (counterpart(cloner, id))
            continue;
        NodeCopy *node = add_node(cloner, id);
        NodeId built = is_pinned(source, id) ? read_repaired(cloner, node) : build_with_counterparts(cloner, id);
        node->version = cloner->version;
        *(cloner->version ? &node->repaired : &node->copy) = built;
    }
    return resolve(cloner->fn, counterpart(cloner, value));
}

NodeId copy_made_of(const Cloner *cloner, NodeId id) { return resolve(cloner->fn, counterpart(cloner, id)); }

/* ---- Blocks ---- */

/* The block that the copy of an edge leads to. Call finish_edge once it is added. */
static BlockId target_of_copy(Cloner *cloner, Edge target)
{
    BlockCopy *block = find_block(cloner, target.block);
    if (!block || block == cloner->blocks.items)
        return target.block;
    if (!block->copy)
        block->copy = create_block(cloner->fn);
    list_push(cloner->arena, &block->incoming, target.index);
    return block->copy;
}

static void copy_edge(Cloner *cloner, BlockId from, Edge target)
{
    Function *fn = cloner->fn;
    BlockId to = target_of_copy(cloner, target);
    add_edge(fn, from, to);
    if (cloner->source != fn || to != target.block)
        return;
    cloner->leaves_region |= !find_block(cloner, to);
    FOR_EACH_PHI (fn, to, phi)
        append_operand(fn, phi, copy_value(cloner, operand(fn, phi, target.index)));
}

static NodeId copy_pinned(Cloner *cloner, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(cloner->source, id); i++)
        copy_value(cloner, operand(cloner->source, id, i));
    NodeId copy = build_with_counterparts(cloner, id);
    return add_node(cloner, id)->copy = copy;
}

static void copy_terminator(Cloner *cloner, const BlockCopy *block)
{
    Function *fn = cloner->fn;
    const Function *source = cloner->source;
    NodeId id = terminator(source, block->original);
    uint32_t first = 0, end = successor_count(source, block->original);
    bool chooses = node_op(source, id) == OP_BRANCH || node_op(source, id) == OP_SWITCH;
    NodeId value = chooses && cloner->folds_branches ? copy_value(cloner, operand(source, id, 0)) : NO_NODE;
    if (value && is_simple_constant(fn, value)) {
        first = successor_for(source, id, fn->nodes[value].immediate);
        end = first + 1;
        build_unfolded(fn, (NodeShape){.op = OP_JUMP}, NULL, 0);
    } else {
        copy_pinned(cloner, id);
    }
    if (node_op(source, id) == OP_RETURN)
        list_push(cloner->arena, &cloner->returning_blocks, block->copy);
    for (uint32_t i = first; i < end; i++)
        copy_edge(cloner, block->copy, edge_target(source, block->original, i));
}

/* A phi gets all its operands at once, since analyses would trust one that had only some. */
static void complete_phis(Cloner *cloner, const BlockCopy *block)
{
    const Function *source = cloner->source;
    FOR_EACH_PHI (source, block->original, phi) {
        for (uint32_t i = 0; i < block->incoming.count; i++)
            copy_value(cloner, operand(source, phi, block->incoming.items[i]));
        NodeId copy = counterpart(cloner, phi);
        for (uint32_t i = 0; i < block->incoming.count; i++)
            append_operand(cloner->fn, copy, counterpart(cloner, operand(source, phi, block->incoming.items[i])));
    }
    remove_trivial_phis(cloner->fn, block->copy);
}

static void copy_phis(Cloner *cloner, BlockCopy *block)
{
    const Function *source = cloner->source;
    for (uint32_t i = 0; i < predecessor_count(source, block->original); i++)
        block->has_late_edges |= find_block(cloner, predecessor(source, block->original, i)) >= block;
    bool is_join = block->has_late_edges || block->incoming.count > 1;
    FOR_EACH_PHI (source, block->original, phi) {
        cloner->fn->position = source->nodes[phi].position;
        NodeId copy = is_join ? build_phi(cloner->fn, block->copy, node_type(source, phi))
                              : copy_value(cloner, operand(source, phi, block->incoming.items[0]));
        add_node(cloner, phi)->copy = copy;
    }
    if (is_join && !block->has_late_edges)
        complete_phis(cloner, block);
}

/* The first block has its copy, and its phis their values. */
static void copy_blocks(Cloner *cloner)
{
    for (uint32_t i = 0; i < cloner->blocks.count; i++) {
        BlockCopy *block = &cloner->blocks.items[i];
        if (!block->copy)
            continue;
        cloner->fn->cursor = at_end(block->copy);
        if (i > 0)
            copy_phis(cloner, block);
        NodeId id = after_phis(cloner->source, block->original).before;
        for (; id != terminator(cloner->source, block->original); id = cloner->source->nodes[id].next)
            copy_pinned(cloner, id);
        copy_terminator(cloner, block);
    }
    for (uint32_t i = 0; i < cloner->blocks.count; i++)
        if (cloner->blocks.items[i].has_late_edges)
            complete_phis(cloner, &cloner->blocks.items[i]);
}

void clone_function(Cloner *cloner, Function *callee, const NodeId *arguments)
{
    const Flow *flow = flow_of(callee, *cloner->arena);
    start_region(cloner, callee, flow->order, flow->order_count);
    /* With a branch gone, a cycle with two entries might be reached only after its turn in the order. */
    cloner->folds_branches = !flow->is_irreducible;
    cloner->arguments = arguments;
    cloner->blocks.items[0].copy = cloner->fn->cursor.block;
    copy_blocks(cloner);
}

/* ---- Within one function ---- */

static void add_pinned_nodes(Cloner *cloner)
{
    for (uint32_t i = 0; i < cloner->blocks.count; i++)
        FOR_EACH_NODE (cloner->fn, cloner->blocks.items[i].original, id)
            add_node(cloner, id);
}

/* Stops early once there are more than `limit`. */
static void add_dependent_nodes(Cloner *cloner, uint32_t limit)
{
    const Function *fn = cloner->fn;
    for (uint32_t i = 0; i < cloner->nodes.count && cloner->nodes.count <= limit; i++)
        FOR_EACH_USE (fn, cloner->nodes.items[i].original, use)
            if (!is_pinned(fn, fn->uses[use].user))
                add_node(cloner, fn->uses[use].user);
}

static BlockId block_of_use(const Function *fn, NodeId user, uint32_t index)
{
    BlockId block = fn->nodes[user].block;
    return node_op(fn, user) == OP_PHI ? predecessor(fn, block, index) : block;
}

typedef struct {
    NodeId user;
    uint32_t index;
} OutsideUse;

/* A block nearer to the region that is sure to see the same values as `block`: one that dominates it, and follows the
 * region's only block. Without this, each read would search all of the loops in between. */
static BlockId nearest_reader(const Cloner *cloner, BlockId block)
{
    const Function *fn = cloner->fn;
    BlockId original = cloner->blocks.items[0].original;
    if (!cloner->flow || cloner->blocks.count > 1 || successor_count(fn, original) > 2)
        return block;
    while (block >= cloner->flow->block_count && predecessor_count(fn, block) == 1 &&
           block != cloner->blocks.items[0].copy && predecessor(fn, block, 0) != original)
        block = predecessor(fn, block, 0);
    for (uint32_t i = 0; i < successor_count(fn, original) && block < cloner->flow->block_count; i++) {
        BlockId next = successor(fn, original, i);
        if (next < cloner->flow->block_count && !dominates(cloner->flow, next, original) &&
            dominates(cloner->flow, next, block))
            return next;
    }
    return block;
}

/* A variable written with a different constant in each version of the region tells which uses see the same mixture of
 * the two, so that they can share the floating nodes that are rebuilt for them. */
static void repair_uses(Cloner *cloner)
{
    Function *fn = cloner->fn;
    List(OutsideUse) uses = {0};
    for (uint32_t i = 0; i < cloner->nodes.count; i++) {
        FOR_EACH_USE (fn, cloner->nodes.items[i].original, use) {
            OutsideUse outside = {fn->uses[use].user, use_index(fn, use)};
            if (is_pinned(fn, outside.user) && !find_block(cloner, block_of_use(fn, outside.user, outside.index)))
                list_push(cloner->arena, &uses, outside);
        }
    }
    if (uses.count == 0)
        return;
    if (!cloner->variables)
        cloner->variables = create_variables(fn, cloner->arena);
    VariableId marker = create_variable(cloner->variables, TYPE_I8);
    NodeId in_original = build_constant(fn, TYPE_I8, 0), in_copy = build_constant(fn, TYPE_I8, 1);
    for (uint32_t i = 0; i < cloner->blocks.count; i++) {
        write_variable(cloner->variables, marker, cloner->blocks.items[i].original, in_original);
        if (cloner->blocks.items[i].copy)
            write_variable(cloner->variables, marker, cloner->blocks.items[i].copy, in_copy);
    }
    for (uint32_t i = 0; i < uses.count; i++) {
        OutsideUse use = uses.items[i];
        cloner->reading_block = nearest_reader(cloner, block_of_use(fn, use.user, use.index));
        cloner->version = read_variable(cloner->variables, marker, cloner->reading_block);
        if (cloner->version != in_original)
            set_operand(fn, use.user, use.index, copy_value(cloner, operand(fn, use.user, use.index)));
    }
}

BlockId duplicate_blocks(Cloner *cloner, const BlockId *blocks, uint32_t count, Edge entry)
{
    Function *fn = cloner->fn;
    start_region(cloner, fn, blocks, count);
    cloner->folds_branches = true;
    add_pinned_nodes(cloner);
    add_dependent_nodes(cloner, UINT32_MAX);
    uint32_t index = edge_target(fn, entry.block, entry.index).index;
    FOR_EACH_PHI (fn, blocks[0], phi)
        find_copy(cloner, phi)->copy = operand(fn, phi, index);
    BlockId first = cloner->blocks.items[0].copy = create_block(fn);
    redirect_edge(fn, entry.block, entry.index, first);
    copy_blocks(cloner);
    if (cloner->leaves_region)
        repair_uses(cloner);
    return first;
}

void merge_alternative(Cloner *cloner, BlockId block, BlockId alternative, const NodeMap *values)
{
    start_region(cloner, cloner->fn, &block, 1);
    cloner->blocks.items[0].copy = alternative;
    add_pinned_nodes(cloner);
    for (uint32_t i = 0; i < cloner->nodes.count; i++)
        cloner->nodes.items[i].copy = map_get(values, cloner->nodes.items[i].original);
    add_dependent_nodes(cloner, UINT32_MAX);
    repair_uses(cloner);
}

/* Marks, by giving it a copy, a dependent node that the region needs, and queues it for its own operands. */
static void need(Cloner *cloner, NodeId id)
{
    NodeCopy *node = find_copy(cloner, id);
    if (node && !node->copy) {
        node->copy = id;
        list_push(cloner->arena, &cloner->pending, id);
    }
}

static bool can_duplicate(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op == OP_CALL && call_flags(fn, id) & SYMBOL_RETURNS_TWICE)
        return false;
    return op != OP_ASM && !is_convergent(fn, id); /* assembly may define labels */
}

enum { MAX_DEPENDENT_NODES = 2000 };

uint32_t duplication_size(Cloner *cloner, const BlockId *blocks, uint32_t count, uint32_t limit)
{
    const Function *fn = cloner->fn;
    start_region(cloner, fn, blocks, count);
    add_pinned_nodes(cloner);
    uint32_t pinned_count = cloner->nodes.count, size = 0;
    add_dependent_nodes(cloner, MAX_DEPENDENT_NODES);
    if (cloner->nodes.count > MAX_DEPENDENT_NODES)
        return limit + 1;
    for (uint32_t i = 0; i < pinned_count; i++)
        need(cloner, cloner->nodes.items[i].original);
    while (cloner->pending.count > 0 && size <= limit) {
        NodeId id = list_pop(&cloner->pending);
        Opcode op = node_op(fn, id);
        size += can_duplicate(fn, id) ? node_size(fn, id) : limit + 1;
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            if (op != OP_PHI || find_block(cloner, block_of_use(fn, id, i)))
                need(cloner, operand(fn, id, i));
    }
    cloner->pending.count = 0;
    return size > limit ? limit + 1 : size;
}
