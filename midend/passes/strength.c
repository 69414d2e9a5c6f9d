/* Strength reduction. Each address that steps evenly through an innermost loop is rewritten as an invariant base plus a
 * counter, scaled by no more than addressing modes can, so that its multiplications and invariant additions leave the
 * loop. Constant work for each access. */
#include "analysis/address.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"

enum { MAX_COUNTERS = 8, MAX_NEW_COUNTERS = 3, MAX_INDEX_SCALE = 8 };

typedef struct {
    struct {
        NodeId phi, first, step;
    } items[MAX_COUNTERS + MAX_NEW_COUNTERS];
    uint32_t count, new_count;
} Counters;

/* The factor that takes a counter's step to the address's, or 0 if no addressing mode has it. */
static int64_t index_scale(Function *fn, NodeId counter_step, NodeId address_step)
{
    if (counter_step == address_step) /* the product below is that node only if the rules are on */
        return 1;
    for (int64_t scale = 2; scale <= MAX_INDEX_SCALE; scale *= 2)
        if (is_constant(fn, counter_step)
                ? is_constant_equal_to(fn, address_step, fn->nodes[counter_step].immediate * (uint64_t)scale)
                : build_with_integer(fn, OP_MUL, counter_step, scale) == address_step)
            return scale;
    return 0;
}

static NodeId build_indexed(const LoopShape *loop, Counters *counters, Evolution address, bool may_add_counter)
{
    Function *fn = loop->fn;
    uint32_t i = 0;
    while (i < counters->count && !index_scale(fn, counters->items[i].step, address.step))
        i++;
    if (i == counters->count) {
        if (!may_add_counter || counters->new_count == MAX_NEW_COUNTERS)
            return NO_NODE;
        counters->count++;
        counters->new_count++;
        counters->items[i].first = build_integer(fn, TYPE_I64, 0);
        counters->items[i].step = address.step;
        counters->items[i].phi = build_counter(loop, counters->items[i].first, address.step, 0);
    }
    int64_t scale = index_scale(fn, counters->items[i].step, address.step);
    NodeId head_start = build_with_integer(fn, OP_MUL, counters->items[i].first, -scale);
    int64_t offset = (int64_t)address.offset;
    NodeId base = strip_constant_offset(fn, build_binary(fn, OP_PTRADD, address.start, head_start), &offset);
    return build_offset(
        fn, build_binary(fn, OP_PTRADD, base, build_with_integer(fn, OP_MUL, counters->items[i].phi, scale)), offset);
}

/* Whether the address is a base that needs no work in the loop, plus at most a scaled phi and a constant. */
static bool is_simple_address(const LoopShape *loop, NodeId address)
{
    Function *fn = loop->fn;
    int64_t offset = 0;
    NodeId indexed = strip_constant_offset(fn, address, &offset);
    if (node_op(fn, indexed) != OP_PTRADD || is_loop_invariant(loop, indexed))
        return true;
    NodeId base = operand(fn, indexed, 0), index = operand(fn, indexed, 1);
    if (node_op(fn, index) == OP_SHL && is_constant(fn, operand(fn, index, 1)) &&
        fn->nodes[operand(fn, index, 1)].immediate <= floor_log2(MAX_INDEX_SCALE))
        index = operand(fn, index, 0);
    return !is_loop_invariant(loop, decompose_address(fn, address).base) ||
           (is_loop_invariant(loop, base) && node_op(fn, index) == OP_PHI);
}

static bool reduce_in_loop(const LoopShape *loop, void *context)
{
    (void)context;
    Function *fn = loop->fn;
    const Flow *flow = loop->origins->flow;
    if (!loop->latch || !is_innermost(loop))
        return false;
    Counters counters;
    counters.count = counters.new_count = 0;
    FOR_EACH_PHI (fn, loop->header, phi) {
        NodeId step =
            node_type(fn, phi) == TYPE_I64 && counters.count < MAX_COUNTERS ? evolution_of(loop, phi).step : NO_NODE;
        if (step) {
            counters.items[counters.count].phi = phi;
            counters.items[counters.count].first = operand(fn, phi, loop->entry_index);
            counters.items[counters.count++].step = step;
        }
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        FOR_EACH_NODE (fn, loop->blocks[i], id) {
            if ((node_op(fn, id) != OP_LOAD && node_op(fn, id) != OP_STORE) ||
                node_type(fn, operand(fn, id, 0)) != TYPE_POINTER || is_simple_address(loop, operand(fn, id, 0)))
                continue;
            Evolution address = evolution_of(loop, operand(fn, id, 0));
            NodeId indexed =
                address.step ? build_indexed(loop, &counters, address, dominates(flow, loop->blocks[i], loop->latch))
                             : NO_NODE;
            if (indexed)
                set_operand(fn, id, 0, indexed);
            has_changed |= indexed != NO_NODE;
        }
    }
    return has_changed;
}

bool reduce_address_strength(Function *fn, Arena scratch)
{
    return has_cheap_wide_counters(fn) && visit_loops(fn, reduce_in_loop, NULL, &scratch);
}
