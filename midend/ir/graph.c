/* Nodes and their uses: storage, sharing of floating nodes, replacement and deletion. Every change here takes time
 * in proportion to the uses that it touches. */
#include "ir/graph.h"

#include "analysis/facts.h"

#include <assert.h>
#include <stdlib.h>

enum { FIRST_NODE_CAPACITY = 256, FIRST_BLOCK_CAPACITY = 32, FIRST_BUCKET_COUNT = 64 };

static void resize_buckets(Function *fn, uint32_t count)
{
    NodeId *old = fn->buckets;
    uint32_t old_count = fn->bucket_count;
    fn->buckets = memset(reallocate(NULL, count * sizeof(NodeId)), 0, count * sizeof(NodeId));
    fn->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        for (NodeId id = old[i], next; id; id = next) {
            next = fn->nodes[id].next;
            add_floating(fn, id, fn->nodes[id].previous);
        }
    }
    free(old);
}

Function *create_function(Module *module, SymbolId symbol)
{
    Function *fn = reallocate(NULL, sizeof *fn);
    *fn = (Function){.module = module, .symbol = symbol, .arena = arena_create(), .node_count = 1, .use_count = 1};
    fn->nodes = list_grow(NULL, NULL, &fn->node_capacity, FIRST_NODE_CAPACITY, sizeof(Node));
    fn->uses = list_grow(NULL, NULL, &fn->use_capacity, FIRST_NODE_CAPACITY, sizeof(Use));
    fn->nodes[NO_NODE] = (Node){0};
    fn->uses[NO_USE] = (Use){0};
    fn->blocks = list_grow(NULL, NULL, &fn->block_capacity, FIRST_BLOCK_CAPACITY, sizeof(Block));
    resize_buckets(fn, FIRST_BUCKET_COUNT);
    create_block(fn);
    fn->blocks[NO_BLOCK].is_deleted = true;
    fn->cursor = at_end(create_block(fn));
    fn->position = symbol_at(module, symbol)->position;
    symbol_at(module, symbol)->body = fn;
    return fn;
}

void destroy_function(Function *fn)
{
    Symbol *symbol = symbol_at(fn->module, fn->symbol);
    if (symbol->body == fn)
        symbol->body = NULL;
    drop_facts(fn);
    arena_destroy(&fn->arena);
    free(fn->nodes);
    free(fn->uses);
    free(fn->blocks);
    free(fn->buckets);
    free(fn->worklist.items);
    free(fn->flow_storage);
    free(fn);
}

/* Shrinking in place would leave the heap in splinters. This way the next function gets the same block, still cached.
 */
static void *move_to_fit(void *items, size_t size)
{
    void *moved = memcpy(reallocate(NULL, size), items, size);
    free(items);
    return moved;
}

void pack_function(Function *fn)
{
    drop_facts(fn);
    if (fn->node_capacity > fn->node_count)
        fn->nodes = move_to_fit(fn->nodes, (fn->node_capacity = fn->node_count) * sizeof(Node));
    if (fn->use_capacity > fn->use_count)
        fn->uses = move_to_fit(fn->uses, (fn->use_capacity = fn->use_count) * sizeof(Use));
    if (fn->block_capacity > fn->block_count)
        fn->blocks = move_to_fit(fn->blocks, (fn->block_capacity = fn->block_count) * sizeof(Block));
}

bool has_effect(const Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    if (node->block == NO_BLOCK)
        return false;
    switch (node->op) {
    case OP_PHI:
    case OP_RESULT:
    case OP_ALLOCA:
    case OP_STACK_SAVE: return false;
    case OP_ASSUME:
    case OP_PREFETCH: return true;
    case OP_LOAD:
    case OP_MASKED_LOAD: return node->access.is_volatile || node->access.ordering != ORDER_NONE;
    case OP_CALL: {
        uint32_t flags = symbol_at(fn->module, direct_callee(fn, id))->flags;
        /* A tail call also stands for the return. */
        return node->flags & FLAG_TAIL ||
               (flags & (SYMBOL_WRITES_NO_MEMORY | SYMBOL_NO_RETURN)) != SYMBOL_WRITES_NO_MEMORY;
    }
    default: {
        OperationClass kind = operation_of(fn->module, node->op)->operation_class;
        return kind == CLASS_MEMORY || kind == CLASS_TERMINATOR;
    }
    }
}

bool is_convergent(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (!fn->module->target->has_waves)
        return false;
    OperationClass kind = operation_of(fn->module, op)->operation_class;
    return op == OP_CALL || op == OP_ASM || kind == CLASS_CONVERGENT ||
           (kind == CLASS_MEMORY && op >= OP_GENERIC_COUNT);
}

bool may_depend_on(const Function *fn, NodeId value, NodeId other, int *budget)
{
    if (value == other || --*budget < 0)
        return true;
    for (uint32_t i = 0; !is_pinned(fn, value) && i < operand_count(fn, value); i++)
        if (may_depend_on(fn, operand(fn, value, i), other, budget))
            return true;
    return false;
}

/* ---- Use lists. Entry 0 of `uses` takes the writes meant for a missing neighbour. ---- */

static void link_use(Function *fn, UseId use, NodeId user, NodeId value)
{
    Node *used = &fn->nodes[value];
    fn->uses[use] = (Use){.value = value, .user = user, .next = used->first_use};
    fn->uses[used->first_use].previous = use;
    used->first_use = use;
    used->use_count++;
}

static NodeId unlink_use(Function *fn, UseId use)
{
    Use old = fn->uses[use];
    Node *used = &fn->nodes[old.value];
    *(old.previous ? &fn->uses[old.previous].next : &used->first_use) = old.next;
    fn->uses[old.next].previous = old.previous;
    if (--used->use_count == 0 && old.value < fn->swept_count && used->op != OP_NONE)
        list_push(&fn->arena, &fn->abandoned, old.value);
    fn->may_have_dead_nodes = true;
    fn->uses[use].value = NO_NODE;
    return old.value;
}

static UseId allocate_uses(Function *fn, uint32_t count)
{
    if (fn->use_count + count > fn->use_capacity)
        fn->uses = list_grow(NULL, fn->uses, &fn->use_capacity, fn->use_count + count, sizeof(Use));
    fn->use_count += count;
    return fn->use_count - count;
}

NodeId allocate_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count)
{
    if (fn->node_count == fn->node_capacity)
        fn->nodes = list_grow(NULL, fn->nodes, &fn->node_capacity, fn->node_count + 1, sizeof(Node));
    if (fn->node_count == fn->bucket_count)
        resize_buckets(fn, fn->bucket_count * 4);
    NodeId id = fn->node_count++;
    fn->may_have_dead_nodes = true;
    UseId first = allocate_uses(fn, count);
    fn->nodes[id] = (Node){.op = shape.op,
                           .flags = shape.flags,
                           .type = shape.type,
                           .immediate = shape.immediate,
                           .operands = first,
                           .operand_count = count,
                           .position = fn->position};
    for (uint32_t i = 0; i < count; i++) {
        NodeId value = resolve(fn, operands[i]);
        assert(value != NO_NODE);
        link_use(fn, first + i, id, value);
    }
    return id;
}

void drop_operands(Function *fn, NodeId id)
{
    Node *node = &fn->nodes[id];
    while (node->operand_count > 0)
        unlink_use(fn, node->operands + --node->operand_count);
}

/* What was known of a node may rest on promises of an operand that it is about to lose. */
static void doubt(Function *fn, NodeId id)
{
    if (fn->facts)
        forget_facts(fn, id);
}

void set_operand(Function *fn, NodeId user, uint32_t index, NodeId value)
{
    doubt(fn, user);
    assert(is_pinned(fn, user) && index < operand_count(fn, user));
    UseId use = fn->nodes[user].operands + index;
    unlink_use(fn, use);
    link_use(fn, use, user, resolve(fn, value));
    queue_node(fn, user);
}

NodeId copy_floating(Function *fn, NodeId id)
{
    NodeId operands[MAX_FLOATING_OPERANDS];
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        operands[i] = operand(fn, id, i);
    fn->position = fn->nodes[id].position;
    NodeId copy = allocate_node(fn, shape_of(fn, id), operands, operand_count(fn, id));
    add_floating(fn, copy, fn->nodes[id].previous);
    return copy;
}

void move_use(Function *fn, UseId use, NodeId value)
{
    NodeId user = fn->uses[use].user;
    unlink_use(fn, use);
    link_use(fn, use, user, value);
}

void append_operand(Function *fn, NodeId user, NodeId value)
{
    doubt(fn, user);
    Node *node = &fn->nodes[user];
    uint32_t count = node->operand_count;
    /* Spare room after the operands is marked with their user. It doubles, so that appending is cheap. */
    if (node->operands + count == fn->use_count || fn->uses[node->operands + count].user != user) {
        uint32_t capacity = count ? count * 2 : 2;
        UseId moved = allocate_uses(fn, capacity);
        for (uint32_t i = 0; i < count; i++)
            link_use(fn, moved + i, user, unlink_use(fn, node->operands + i));
        for (uint32_t i = count; i < capacity; i++)
            fn->uses[moved + i] = (Use){.user = user};
        node->operands = moved;
    }
    link_use(fn, node->operands + node->operand_count++, user, resolve(fn, value));
}

void remove_operand(Function *fn, NodeId user, uint32_t index)
{
    Node *node = &fn->nodes[user];
    set_operand(fn, user, index, operand(fn, user, node->operand_count - 1));
    unlink_use(fn, node->operands + --node->operand_count);
}

/* ---- A node's home: a block's list, or a hash bucket ---- */

void pin_node(Function *fn, NodeId id, Cursor at)
{
    assert(at.block != NO_BLOCK && (!at.before || fn->nodes[at.before].block == at.block));
    Block *block = &fn->blocks[at.block];
    NodeId *link_back = at.before ? &fn->nodes[at.before].previous : &block->last;
    Node *node = &fn->nodes[id];
    node->block = at.block;
    node->next = at.before;
    node->previous = *link_back;
    *(node->previous ? &fn->nodes[node->previous].next : &block->first) = id;
    *link_back = id;
}

NodeId find_floating(const Function *fn, uint32_t hash, NodeShape shape, const NodeId *operands, uint32_t count)
{
    for (NodeId id = first_in_bucket(fn, hash); id; id = fn->nodes[id].next) {
        const Node *node = &fn->nodes[id];
        if (node->previous != hash || node->op != shape.op || node->type != shape.type || node->flags != shape.flags ||
            node->immediate != shape.immediate || node->operand_count != count)
            continue;
        uint32_t same = 0;
        while (same < count && fn->uses[node->operands + same].value == operands[same])
            same++;
        if (same == count)
            return id;
    }
    return NO_NODE;
}

void add_floating(Function *fn, NodeId id, uint32_t hash)
{
    NodeId *bucket = &fn->buckets[hash & (fn->bucket_count - 1)];
    fn->nodes[id].previous = hash;
    fn->nodes[id].next = *bucket;
    *bucket = id;
}

static void leave_home(Function *fn, NodeId id)
{
    Node *node = &fn->nodes[id];
    if (node->block == NO_BLOCK) {
        NodeId *link = &fn->buckets[node->previous & (fn->bucket_count - 1)];
        while (*link != id)
            link = &fn->nodes[*link].next;
        *link = node->next;
        return;
    }
    Block *block = &fn->blocks[node->block];
    *(node->previous ? &fn->nodes[node->previous].next : &block->first) = node->next;
    *(node->next ? &fn->nodes[node->next].previous : &block->last) = node->previous;
    if (fn->cursor.before == id)
        fn->cursor.before = node->next;
    node->block = NO_BLOCK;
}

void move_node(Function *fn, NodeId id, Cursor to)
{
    assert(is_pinned(fn, id));
    if (to.before == id)
        return;
    leave_home(fn, id);
    pin_node(fn, id, to);
}

/* ---- Replacing and deleting ---- */

/* For a node that has left its home. */
static void bury(Function *fn, NodeId id, NodeId replacement)
{
    drop_operands(fn, id);
    fn->nodes[id].op = OP_NONE;
    fn->nodes[id].immediate = replacement;
}

/* Gives a floating node whose operands changed its new home, unless an equal node lives there: that is returned. */
static NodeId settle(Function *fn, NodeId id)
{
    NodeId operands[MAX_FLOATING_OPERANDS];
    uint32_t count = operand_count(fn, id);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = operand(fn, id, i);
    if (count > 1 && operation_of(fn->module, node_op(fn, id))->is_commutative &&
        is_out_of_order(fn, operands[0], operands[1])) {
        UseId first = fn->nodes[id].operands;
        operands[1] = unlink_use(fn, first);
        operands[0] = unlink_use(fn, first + 1);
        link_use(fn, first, id, operands[0]);
        link_use(fn, first + 1, id, operands[1]);
    }
    uint32_t hash = hash_node(shape_of(fn, id), operands, count);
    NodeId twin = find_floating(fn, hash, shape_of(fn, id), operands, count);
    if (!twin)
        add_floating(fn, id, hash);
    return twin;
}

void replace_node(Function *fn, NodeId old, NodeId replacement)
{
    replacement = resolve(fn, replacement);
    if (old == replacement)
        return;
    assert(replacement != NO_NODE && node_op(fn, old) != OP_NONE);
    doubt(fn, old);
    leave_home(fn, old);
    bury(fn, old, replacement);
    /* Buried nodes that still have uses wait in a chain through `next`. */
    fn->nodes[old].next = NO_NODE;
    for (NodeId waiting = old; waiting;) {
        NodeId id = waiting;
        waiting = fn->nodes[id].next;
        while (fn->nodes[id].first_use) {
            UseId use = fn->nodes[id].first_use;
            NodeId user = fn->uses[use].user, value = resolve(fn, id);
            assert(user != value || is_pinned(fn, user)); /* a load may feed itself in a loop that nothing enters */
            unlink_use(fn, use);
            link_use(fn, use, user, value);
            queue_node(fn, user);
            if (is_pinned(fn, user))
                continue;
            leave_home(fn, user);
            NodeId twin = settle(fn, user);
            if (twin) {
                doubt(fn, user);
                bury(fn, user, twin);
                fn->nodes[user].next = waiting;
                waiting = user;
            }
        }
    }
}

void reshape_node(Function *fn, NodeId id, Opcode op, Type type, uint64_t immediate)
{
    Node *node = &fn->nodes[id];
    bool floats = !is_pinned(fn, id);
    if (floats)
        leave_home(fn, id);
    node->op = op;
    node->type = type;
    node->immediate = immediate;
    NodeId twin = floats ? settle(fn, id) : NO_NODE;
    if (twin) {
        add_floating(fn, id, node->previous);
        replace_node(fn, id, twin);
    }
}

void delete_node(Function *fn, NodeId id)
{
    assert(node_op(fn, id) != OP_NONE);
    leave_home(fn, id);
    bury(fn, id, NO_NODE);
    assert(fn->nodes[id].use_count == 0);
}

static void queue_only_user(Function *fn, NodeId id)
{
    if (has_one_use(fn, id) && operand_count(fn, id) > 0)
        queue_node(fn, fn->uses[fn->nodes[id].first_use].user);
}

static bool is_unused(const Function *fn, NodeId id) { return fn->nodes[id].use_count == 0 && !has_effect(fn, id); }

void delete_if_unused(Function *fn, NodeId id)
{
    if (node_op(fn, id) == OP_NONE || !is_unused(fn, id))
        return;
    leave_home(fn, id);
    fn->nodes[id].next = NO_NODE;
    for (NodeId waiting = id; waiting;) {
        id = waiting;
        Node *node = &fn->nodes[id];
        waiting = node->next;
        while (node->operand_count > 0) {
            NodeId used = unlink_use(fn, node->operands + --node->operand_count);
            queue_only_user(fn, used);
            if (is_unused(fn, used)) {
                leave_home(fn, used);
                fn->nodes[used].next = waiting;
                waiting = used;
            }
        }
        bury(fn, id, NO_NODE);
    }
}

void sweep_node(Function *fn, NodeId id, const bool *is_live)
{
    Node *node = &fn->nodes[id];
    leave_home(fn, id);
    while (node->operand_count > 0) {
        NodeId used = unlink_use(fn, node->operands + --node->operand_count);
        if (is_live[used])
            queue_only_user(fn, used);
    }
    bury(fn, id, NO_NODE);
}
