/* Takes out of loops what the scheduler cannot: loads of memory that the loop leaves alone, divisions and calls of pure
 * functions. Then, in innermost loops, keeps a place that is stored to in a slot for the length of the loop, which
 * slots.c makes a register. Loops with too many blocks or writes are passed over, which bounds the work. */
#include "analysis/alias.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"

enum { MAX_LOOP_BLOCKS = 100, MAX_LOOP_ACCESSES = 64 };

typedef struct {
    Aliases aliases;
    NodeId nodes[MAX_LOOP_ACCESSES];
    uint32_t count;
} LoopMemory;

/* Lists the nodes that may write, and if asked those that may read too. */
static bool list_accesses(const LoopShape *loop, LoopMemory *memory, bool includes_reads)
{
    const Function *fn = loop->fn;
    memory->count = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        FOR_EACH_NODE (fn, loop->blocks[i], id) {
            if (!may_write_anything(fn, id) && !(includes_reads && touches_memory(fn, id)))
                continue;
            if (memory->count == MAX_LOOP_ACCESSES)
                return false;
            memory->nodes[memory->count++] = id;
        }
    }
    return true;
}

static bool has_invariant_operands(const LoopShape *loop, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(loop->fn, id); i++)
        if (!is_loop_invariant(loop, operand(loop->fn, id, i)))
            return false;
    return true;
}

static bool is_written(LoopMemory *memory, NodeId load)
{
    Extent extent = extent_of(&memory->aliases, load, 0);
    for (uint32_t i = 0; i < memory->count; i++)
        if (may_write(&memory->aliases, memory->nodes[i], extent))
            return true;
    return false;
}

static bool can_hoist(const LoopShape *loop, LoopMemory *memory, NodeId id, bool always_runs)
{
    const Function *fn = loop->fn;
    Opcode op = node_op(fn, id);
    bool is_load = op == OP_LOAD, is_call = op == OP_CALL && node_type(fn, id) != TYPE_TUPLE;
    if ((!is_load && !is_call && operation_of(fn->module, op)->operation_class != CLASS_TRAPPING) ||
        has_effect(fn, id) || is_convergent(fn, id) || !has_invariant_operands(loop, id))
        return false;
    if (is_load)
        return (always_runs || cannot_fault(fn, id)) && !is_written(memory, id);
    return always_runs && (!touches_memory(fn, id) || memory->count == 0);
}

static bool may_stop(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return has_effect(fn, id) && op != OP_ASSUME && op != OP_PREFETCH && fn->nodes[id].next &&
           !((op == OP_STORE || op == OP_MEMCPY || op == OP_MEMSET) && is_plain_access(fn, id));
}

/* For blocks taken in order: whether entering the loop means reaching this one, given that nothing before it stops.
 * An inner cycle may, by going round for ever. */
static bool is_always_reached(const LoopShape *loop, uint32_t index, uint32_t *furthest)
{
    const Function *fn = loop->fn;
    const Flow *flow = loop->origins->flow;
    BlockId block = loop->blocks[index];
    bool is_reached = *furthest <= index;
    for (uint32_t i = 0; i < successor_count(fn, block); i++) {
        BlockId next = successor(fn, block, i);
        uint32_t target = is_in_loop(loop, next) ? flow->blocks[next].order_index - flow->loops[loop->id].start : 0;
        target = target > index ? target : UINT32_MAX;
        *furthest = target > *furthest ? target : *furthest;
    }
    return is_reached;
}

static bool hoist_from_loop(const LoopShape *loop, void *context)
{
    Function *fn = loop->fn;
    LoopMemory *memory = context;
    if (loop->block_count > MAX_LOOP_BLOCKS || !list_accesses(loop, memory, false))
        return false;
    bool has_changed = false;
    uint32_t furthest = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        bool always_runs = is_always_reached(loop, i, &furthest);
        FOR_EACH_NODE (fn, loop->blocks[i], id) {
            if (can_hoist(loop, memory, id, always_runs)) {
                move_node(fn, id, before_node(fn, terminator(fn, loop->preheader)));
                forget_origins(loop->origins);
                has_changed = true;
            } else if (may_stop(fn, id)) {
                always_runs = false;
                furthest = UINT32_MAX;
            }
        }
    }
    return has_changed;
}

bool hoist_invariants(Function *fn, Arena scratch)
{
    LoopMemory memory = {.aliases = {.fn = fn, .arena = &scratch}};
    return visit_loops(fn, hoist_from_loop, &memory, &scratch);
}

/* ---- Promotion ---- */

static bool accesses_same_place(const Function *fn, NodeId id, NodeId address, Type type)
{
    return (is_plain(fn, id, OP_LOAD) || is_plain(fn, id, OP_STORE)) && operand(fn, id, 0) == address &&
           accessed_type(fn, id) == type;
}

static bool is_kept_apart(LoopMemory *memory, NodeId store)
{
    Aliases *aliases = &memory->aliases;
    const Function *fn = aliases->fn;
    Extent extent = extent_of(aliases, store, 0), written = extent;
    for (uint32_t i = 0; i < memory->count; i++) {
        NodeId id = memory->nodes[i];
        if (id == store) /* it will come to follow the writes after it */
            written = delayed(extent);
        if (accesses_same_place(fn, id, operand(fn, store, 0), accessed_type(fn, store))) {
            if (fn->nodes[id].access.alias_class != extent.alias_class)
                return false;
        } else if (node_op(fn, id) == OP_CALL || may_write(aliases, id, written) || may_read(aliases, id, extent)) {
            return false;
        }
    }
    return true;
}

static void keep_in_slot(const LoopShape *loop, LoopMemory *memory, NodeId store)
{
    Function *fn = loop->fn;
    NodeId address = operand(fn, store, 0);
    Type type = accessed_type(fn, store);
    Access access = fn->nodes[store].access, own = aligned_access(1);
    NodeId slot = build_cast(fn, OP_SPACECAST, node_type(fn, address),
                             build_slot(fn, type_bytes(type), 1U << access.alignment_log2));
    build_before_loop(loop);
    build_store(fn, slot, build_load(fn, type, address, access), own);
    for (uint32_t i = 0; i < memory->count; i++)
        if (accesses_same_place(fn, memory->nodes[i], address, type))
            set_operand(fn, memory->nodes[i], 0, slot);
    for (uint32_t i = 0; i < loop->block_count; i++) {
        for (uint32_t j = 0; j < successor_count(fn, loop->blocks[i]); j++) {
            if (is_in_loop(loop, successor(fn, loop->blocks[i], j)))
                continue;
            fn->cursor = after_phis(fn, split_edge(fn, loop->blocks[i], j));
            build_store(fn, address, build_load(fn, type, slot, own), access);
        }
    }
}

/* Only a store that is sure to run is moved, since another thread may own the place otherwise. */
static bool promote_in_loop(const LoopShape *loop, void *context)
{
    Function *fn = loop->fn;
    LoopMemory *memory = context;
    if (!is_innermost(loop) || loop->block_count > MAX_LOOP_BLOCKS || !list_accesses(loop, memory, true))
        return false;
    bool has_changed = false;
    uint32_t furthest = 0, slot_count = fn->slots.count;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        bool always_runs = is_always_reached(loop, i, &furthest);
        FOR_EACH_NODE (fn, loop->blocks[i], id) {
            if (may_stop(fn, id))
                return has_changed;
            if (!always_runs || !is_plain(fn, id, OP_STORE) || !is_loop_invariant(loop, operand(fn, id, 0)))
                continue;
            const Node *object = &fn->nodes[extent_of(&memory->aliases, id, 0).pointer->object];
            bool is_done = object->op == OP_SLOT && object->immediate >= slot_count;
            bool is_in_reach = node_type(fn, operand(fn, id, 0)) == TYPE_POINTER;
            if (!is_done && is_in_reach && is_kept_apart(memory, id)) {
                keep_in_slot(loop, memory, id);
                has_changed = true;
            }
        }
    }
    return has_changed;
}

bool promote_loop_memory(Function *fn, Arena scratch)
{
    LoopMemory memory = {.aliases = {.fn = fn, .arena = &scratch}};
    return visit_loops(fn, promote_in_loop, &memory, &scratch);
}
