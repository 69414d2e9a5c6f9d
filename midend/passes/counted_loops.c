/* Gets rid of innermost loops whose number of iterations is known. One that fills or copies memory becomes memset or
 * memcpy; one that does nothing but count runs only its last iteration; and a short one is unrolled in full. Linear in
 * the loop and the code that is made. */
#include "analysis/alias.h"
#include "passes/bit_idioms.h"
#include "passes/bytes.h"
#include "passes/clone.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"
#include "passes/vector_plan.h"

/* Sizes are in instructions. Unrolling may go further where it lets an array become registers. */
enum {
    MAX_UNROLLED_COUNT = 64,
    MAX_UNROLLED_SIZE = 64,
    MAX_UNROLLED_SLOT_SIZE = 160,
    MAX_PROMOTED_BYTES = 128,
    MAX_EARLY_COUNT = 4,
    MAX_FILTER_TAPS = 16,
    MAX_FILTER_BLOCKS = 4,
    MAX_BODY_SIZE = 200
};

/* ---- Loops that need not run ---- */

/* The byte that the value is made of, or NO_NODE. */
static NodeId repeated_byte(Function *fn, NodeId value)
{
    Type type = node_type(fn, value);
    if (type == TYPE_I8)
        return value;
    if (!is_simple_constant(fn, value) || !fills_its_bytes(type))
        return NO_NODE;
    NodeId byte = build_constant(fn, TYPE_I8, fn->nodes[value].immediate);
    return build_repeated_byte(fn, byte, type) == value ? byte : NO_NODE;
}

static NodeId consecutive_start(const LoopShape *loop, NodeId access)
{
    Function *fn = loop->fn;
    Evolution evolution = evolution_of(loop, operand(fn, access, 0));
    return constant_step(fn, evolution) == type_bytes(accessed_type(fn, access)) ? build_first_value(fn, evolution)
                                                                                 : NO_NODE;
}

/* Where the program has its own memset or memcpy, any loop may be a part of it, which must not come to call itself. */
static bool may_call_library(const Module *module, const char *name)
{
    const Symbol *symbol = symbol_at(module, find_symbol(module, intern_text(module->names, name)));
    return module->options->has_builtins && !module->target->has_waves &&
           (!symbol->is_defined || symbol->linkage == LINKAGE_INLINE_ONLY);
}

/* Does before the loop all that its only store does. */
static bool replace_store(const LoopShape *loop, Aliases *aliases, NodeId store)
{
    Function *fn = loop->fn;
    NodeId value = operand(fn, store, 1), operands[3] = {consecutive_start(loop, store)};
    bool copies = !is_loop_invariant(loop, value);
    if (!copies)
        operands[1] = repeated_byte(fn, value);
    else if (is_plain(fn, value, OP_LOAD) && has_one_use(fn, value) &&
             are_always_apart(aliases, delayed(extent_of(aliases, value, 0)), extent_of(aliases, store, 0)))
        operands[1] = consecutive_start(loop, value);
    if (!operands[0] || !operands[1] || !may_call_library(fn->module, copies ? "memcpy" : "memset"))
        return false;
    operands[2] = build_with_integer(fn, OP_MUL, build_iteration_count(loop), type_bytes(node_type(fn, value)));
    Access access = fn->nodes[store].access;
    if (copies && fn->nodes[value].access.alignment_log2 < access.alignment_log2)
        access.alignment_log2 = fn->nodes[value].access.alignment_log2;
    build_access(fn, copies ? OP_MEMCPY : OP_MEMSET, TYPE_VOID, aligned_access((uint64_t)1 << access.alignment_log2),
                 operands, 3);
    delete_node(fn, store);
    return true;
}

static bool skip_loop(const LoopShape *loop, Aliases *aliases, NodeId repeats)
{
    Function *fn = loop->fn;
    NodeId store = NO_NODE;
    uint32_t read_count = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        for (NodeId id = fn->blocks[loop->blocks[i]].first; fn->nodes[id].next; id = fn->nodes[id].next) {
            if (is_plain(fn, id, OP_STORE) && !store && loop->block_count == 1)
                store = id;
            else if (has_effect(fn, id) || is_convergent(fn, id))
                return false;
            else
                read_count += touches_memory(fn, id);
        }
    }
    FOR_EACH_PHI (fn, loop->header, phi)
        if (!evolution_of(loop, phi).step)
            return false;
    if (store &&
        (read_count != !is_loop_invariant(loop, operand(fn, store, 1)) || !replace_store(loop, aliases, store)))
        return false;
    FOR_EACH_PHI (fn, loop->header, phi)
        set_operand(fn, phi, loop->entry_index, build_value_at(fn, evolution_of(loop, phi), repeats));
    remove_back_edge(loop);
    return true;
}

/* ---- Unrolling ---- */

typedef struct {
    Cloner cloner;
    Aliases aliases;
    NodeMap is_fixed;
    bool is_early;
} Unroller;

typedef struct {
    uint32_t saved_size;
    bool indexes_slot, indexes_memory, mixes_stores;
} Folding;

static bool becomes_fixed(const Unroller *unroller, const Function *fn, NodeId id)
{
    for (uint32_t i = node_op(fn, id) == OP_PTRADD; i < operand_count(fn, id); i++)
        if (!is_constant(fn, operand(fn, id, i)) && !map_get(&unroller->is_fixed, operand(fn, id, i)))
            return false;
    return true;
}

static bool may_become_registers(Unroller *unroller, NodeId object)
{
    const Function *fn = unroller->cloner.fn;
    return node_op(fn, object) == OP_SLOT && fn->slots.items[fn->nodes[object].immediate].size <= MAX_PROMOTED_BYTES &&
           !(exposure_of(&unroller->aliases, object) & EXPOSURE_ESCAPES);
}

static bool is_stored_at_fixed_offset(const Function *fn, NodeId address)
{
    FOR_EACH_USE (fn, address, use) {
        NodeId user = fn->uses[use].user;
        bool is_offset =
            node_op(fn, user) == OP_PTRADD && is_constant(fn, operand(fn, user, 1)) && node_op(fn, address) == OP_SLOT;
        if (node_op(fn, user) == OP_STORE || (is_offset && is_stored_at_fixed_offset(fn, user)))
            return true;
    }
    return false;
}

/* Follows the counters that start at a constant to all that will be a constant, or a constant offset, in each copy. */
static Folding foresee_folding(Unroller *unroller, const LoopShape *loop)
{
    Function *fn = loop->fn;
    Arena *arena = unroller->cloner.arena;
    Folding folding = {0};
    NodeList fixed = {0};
    FOR_EACH_PHI (fn, loop->header, phi) {
        bool starts_fixed = is_constant(fn, operand(fn, phi, loop->entry_index)) || is_pointer(node_type(fn, phi));
        if (starts_fixed && constant_step(fn, evolution_of(loop, phi))) {
            list_push(arena, &fixed, phi);
            map_set(arena, &unroller->is_fixed, phi, true);
        }
    }
    for (uint32_t i = 0; i < fixed.count && i < MAX_BODY_SIZE; i++) {
        FOR_EACH_USE (fn, fixed.items[i], use) {
            NodeId user = fn->uses[use].user;
            Opcode op = node_op(fn, user);
            if ((op == OP_LOAD || op == OP_STORE) && use_index(fn, use) == 0) {
                NodeId object = extent_of(&unroller->aliases, user, 0).pointer->object;
                bool is_slot = may_become_registers(unroller, object);
                *(is_slot ? &folding.indexes_slot : &folding.indexes_memory) = true;
                folding.mixes_stores |= is_slot && is_stored_at_fixed_offset(fn, object);
            } else if ((op == OP_BRANCH || !is_pinned(fn, user)) && !map_get(&unroller->is_fixed, user) &&
                       becomes_fixed(unroller, fn, user)) {
                list_push(arena, &fixed, user);
                map_set(arena, &unroller->is_fixed, user, true);
                folding.saved_size += node_size(fn, user);
            }
        }
    }
    return folding;
}

/* Whether the vectoriser would leave straight code, which keeps the loop's array in vector registers. */
static bool becomes_whole_vectors(Unroller *unroller, const LoopShape *loop, uint64_t count)
{
    VectorPlan plan;
    plan.loop = loop;
    plan.aliases = &unroller->aliases;
    plan.spare = NO_NODE;
    return count >= MAX_EARLY_COUNT && wants_vector_loops(loop->fn) && plan_vector_loop(&plan, count) &&
           plan.lanes * plan.copies == count && is_constant_equal_to(loop->fn, plan.overlaps, 0) &&
           plan.reduction_count == 0 && plan.value_count > plan.access_count;
}

/* Whether the loop sums over a window that the loop around it slides along. That one is the better to vectorise. */
static bool is_filter(const LoopShape *loop, uint64_t count)
{
    Function *fn = loop->fn;
    LoopId parent = loop->origins->flow->loops[loop->id].parent;
    LoopShape outer;
    if (!parent || count > MAX_FILTER_TAPS || loop->block_count > 1 || !wants_vector_loops(fn) ||
        !find_loop_shape(loop->origins, parent, &outer) || outer.block_count > MAX_FILTER_BLOCKS || has_calls(&outer))
        return false;
    FOR_EACH_PHI (fn, outer.header, phi)
        if (!evolution_of(&outer, phi).step)
            return false;
    bool slides = false;
    for (NodeId id = after_phis(fn, loop->header).before; fn->nodes[id].next; id = fn->nodes[id].next) {
        Evolution inner = is_plain(fn, id, OP_LOAD) ? evolution_of(loop, operand(fn, id, 0)) : (Evolution){0};
        NodeId step = inner.step ? evolution_of(&outer, inner.start).step : NO_NODE;
        bool steps_on = step && is_constant_equal_to(fn, step, type_bytes(node_type(fn, id)));
        if (!steps_on && !(step && is_constant_equal_to(fn, step, 0)))
            return false;
        slides |= steps_on;
    }
    return slides;
}

static bool pays_to_unroll(Unroller *unroller, const LoopShape *loop, uint64_t count)
{
    const Function *fn = loop->fn;
    uint32_t size = duplication_size(&unroller->cloner, loop->blocks, loop->block_count, MAX_BODY_SIZE);
    if (size > MAX_BODY_SIZE)
        return false;
    Folding folding = foresee_folding(unroller, loop);
    uint64_t unrolled = count * (size > folding.saved_size ? size - folding.saved_size : 0);
    if (unrolled <= size || fn->module->options->optimises_for_size)
        return unrolled <= size;
    unrolled /= fn->module->target->unrolling_scale;
    if (unrolled > MAX_UNROLLED_SLOT_SIZE)
        return false;
    if (folding.indexes_slot)
        return !(unroller->is_early && folding.indexes_memory && !folding.mixes_stores &&
                 becomes_whole_vectors(unroller, loop, count));
    if (unroller->is_early && is_filter(loop, count))
        return true;
    /* The vectoriser has the first pick of loops over memory, but for short ones that stand in the way of an outer
     * loop. */
    bool is_in_way = count < MAX_EARLY_COUNT + (loop->origins->flow->loops[loop->id].depth > 1);
    return unrolled <= MAX_UNROLLED_SIZE && !(unroller->is_early && folding.indexes_memory && !is_in_way);
}

static bool unroll_loop(Unroller *unroller, const LoopShape *loop, uint64_t repeats)
{
    Function *fn = loop->fn;
    if (repeats >= MAX_UNROLLED_COUNT || (repeats > 0 && !pays_to_unroll(unroller, loop, repeats + 1)))
        return false;
    for (; repeats > 0; repeats--) {
        Edge entry = edge_source(fn, loop->header, predecessor(fn, loop->header, 0) == loop->latch);
        duplicate_blocks(&unroller->cloner, loop->blocks, loop->block_count, entry);
        if (predecessor_count(fn, loop->header) == 1) /* the copy is sure to leave by another exit */
            return true;
        /* The copy's test may not have folded, but it is known. */
        Edge onward = edge_source(fn, loop->header, predecessor(fn, loop->header, 0) == loop->latch);
        if (ends_in(fn, onward.block, OP_BRANCH))
            keep_only_successor(fn, onward.block, onward.index);
    }
    remove_back_edge(loop);
    return true;
}

/* A count that varies is of use only in a loop that stores at most once, and it varies if the bound is opaque. */
static bool may_go(const LoopShape *loop)
{
    const Function *fn = loop->fn;
    LoopTest test;
    if (!find_loop_test(loop, &test))
        return false;
    if (!is_pinned(fn, test.bound) && node_op(fn, test.bound) != OP_PARAMETER)
        return true;
    uint32_t store_count = 0;
    for (uint32_t i = 0; i < loop->block_count; i++)
        FOR_EACH_NODE (fn, loop->blocks[i], id)
            store_count += node_op(fn, id) == OP_STORE;
    return store_count <= (loop->block_count == 1);
}

static bool remove_loop(const LoopShape *loop, void *context)
{
    Unroller *unroller = context;
    Function *fn = loop->fn;
    /* Beside a call, the loop's own work is nothing. */
    bool is_candidate = is_innermost(loop) && !loop->origins->flow->is_irreducible && !has_calls(loop);
    NodeId repeats = is_candidate && may_go(loop) ? build_repeat_count(loop) : NO_NODE;
    if (!repeats)
        return skip_bit_loop(loop);
    return (leaves_only_at_latch(loop) && skip_loop(loop, &unroller->aliases, repeats)) ||
           (is_constant(fn, repeats) && unroll_loop(unroller, loop, fn->nodes[repeats].immediate));
}

static bool remove_loops(Function *fn, bool is_early, Arena scratch)
{
    Unroller unroller = {{.fn = fn, .arena = &scratch}, {.fn = fn, .arena = &scratch}, {0}, is_early};
    return visit_loops(fn, remove_loop, &unroller, &scratch);
}

bool remove_counted_loops_early(Function *fn, Arena scratch) { return remove_loops(fn, true, scratch); }
bool remove_counted_loops(Function *fn, Arena scratch) { return remove_loops(fn, false, scratch); }
