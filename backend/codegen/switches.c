/* Turns each switch into a search tree, whose leaves are comparisons, bit tests and jump tables. Cases are ordered as
 * signed numbers, which keeps small negative ones next to the rest. */
#include "codegen/steps.h"
#include "ir/builder.h"

#include <stdlib.h>

enum { FEWEST_FOR_TABLE = 5, ENTRIES_PER_RUN = 12, MOST_BIT_TESTS = 3, MOST_IN_A_CHAIN = 3 };

/* Consecutive cases that lead to one block. */
typedef struct {
    int64_t low, high;
    BlockId target;
} Run;

typedef struct {
    Function *fn;
    NodeId value;
    BlockId otherwise;
    bool is_total; /* the default cannot happen */
    Arena *scratch;
} Lowering;

static uint64_t distance(int64_t low, int64_t high) { return (uint64_t)high - (uint64_t)low; }

static int compare_runs(const void *left, const void *right)
{
    int64_t first = ((const Run *)left)->low, second = ((const Run *)right)->low;
    return (first > second) - (first < second);
}

/* Goes on in a new block when the condition is as given. */
static void continue_if(Function *fn, NodeId condition, bool outcome, BlockId otherwise)
{
    BlockId next = create_block(fn);
    build_branch(fn, condition, outcome ? next : otherwise, outcome ? otherwise : next);
    fn->cursor = at_end(next);
}

static NodeId offset_from(const Lowering *lowering, int64_t low)
{
    return low ? build_with_integer(lowering->fn, OP_ADD, lowering->value, (int64_t)(0 - (uint64_t)low))
               : lowering->value;
}

static NodeId is_within(const Lowering *lowering, int64_t low, int64_t high)
{
    Function *fn = lowering->fn;
    Type type = node_type(fn, lowering->value);
    if (low == high)
        return build_compare(fn, OP_EQ, lowering->value, build_integer(fn, type, low));
    return build_compare(fn, OP_ULE, offset_from(lowering, low), build_constant(fn, type, distance(low, high)));
}

/* The value's distance from `low` as an i64, in a block that is reached only if the value is at most `high`. */
static NodeId build_index(const Lowering *lowering, int64_t low, int64_t high)
{
    if (!lowering->is_total)
        continue_if(lowering->fn, is_within(lowering, low, high), true, lowering->otherwise);
    return build_resize(lowering->fn, TYPE_I64, offset_from(lowering, low), false);
}

static bool try_bit_tests(const Lowering *lowering, const Run *runs, uint32_t count)
{
    Function *fn = lowering->fn;
    int64_t high = runs[count - 1].high, low = runs[0].low >= 0 && high < 64 ? 0 : runs[0].low;
    if (distance(low, high) >= 64)
        return false;
    BlockId targets[MOST_BIT_TESTS];
    uint64_t masks[MOST_BIT_TESTS] = {0};
    uint32_t test_count = 0;
    for (const Run *run = runs; run < runs + count; run++) {
        uint32_t test = 0;
        while (test < test_count && targets[test] != run->target)
            test++;
        if (test == MOST_BIT_TESTS)
            return false;
        test_count += test == test_count;
        targets[test] = run->target;
        masks[test] |= low_mask(distance(run->low, run->high) + 1) << distance(low, run->low);
    }
    if (count < test_count + 2)
        return false;
    NodeId index = build_index(lowering, low, high);
    for (uint32_t test = 0; test < test_count; test++) {
        NodeId bits = build_binary(fn, OP_LSHR, build_constant(fn, TYPE_I64, masks[test]), index);
        NodeId bit = build_with_integer(fn, OP_AND, bits, 1);
        continue_if(fn, build_compare(fn, OP_NE, bit, build_integer(fn, TYPE_I64, 0)), false, targets[test]);
    }
    build_jump(fn, lowering->otherwise);
    return true;
}

static bool try_table(const Lowering *lowering, const Run *runs, uint32_t count)
{
    Function *fn = lowering->fn;
    /* A few more entries are cheaper than a subtraction. */
    int64_t high = runs[count - 1].high, low = runs[0].low > 0 && runs[0].low < 4 ? 0 : runs[0].low;
    if (!fn->module->target->backend->has_jump_tables || count < FEWEST_FOR_TABLE ||
        distance(low, high) >= (uint64_t)count * ENTRIES_PER_RUN)
        return false;
    NodeId index = build_index(lowering, low, high);
    BlockId block = fn->cursor.block;
    NodeId table = build_switch(fn, index, runs[0].target);
    Table edges = {0}; /* by BlockId: the index among the successors, plus one */
    *table_slot(lowering->scratch, &edges, runs[0].target) = 1;
    for (uint64_t entry = 0; entry <= distance(low, high); entry++) {
        int64_t value = low + (int64_t)entry;
        runs += value > runs->high;
        BlockId target = value >= runs->low || lowering->is_total ? runs->target : lowering->otherwise;
        uint32_t *edge = table_slot(lowering->scratch, &edges, target);
        if (!*edge) {
            add_edge(fn, block, target);
            *edge = successor_count(fn, block);
        }
        list_push(&fn->arena, switch_cases(fn, table), (SwitchCase){entry, *edge - 1});
    }
    /* Layout takes a block with fewer successors to fall through to one of them. */
    while (successor_count(fn, block) < 3)
        add_edge(fn, block, successor(fn, block, 0));
    return true;
}

/* At a gap that takes up half the range, since that may leave a dense side; or else in the middle. Either way the
 * recursion is shallow. */
static uint32_t choose_split(const Run *runs, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (distance(runs[i - 1].high, runs[i].low) > distance(runs[0].low, runs[count - 1].high) / 2 && count > 8)
            return i;
    return count / 2;
}

static void lower_runs(const Lowering *lowering, const Run *runs, uint32_t count)
{
    Function *fn = lowering->fn;
    if (count && (try_bit_tests(lowering, runs, count) || try_table(lowering, runs, count)))
        return;
    if (count <= MOST_IN_A_CHAIN) {
        uint32_t tested = count - (count && lowering->is_total);
        for (uint32_t i = 0; i < tested; i++)
            continue_if(fn, is_within(lowering, runs[i].low, runs[i].high), false, runs[i].target);
        build_jump(fn, tested < count ? runs[tested].target : lowering->otherwise);
        return;
    }
    uint32_t split = choose_split(runs, count);
    BlockId upper = create_block(fn);
    NodeId bound = build_integer(fn, node_type(fn, lowering->value), runs[split].low);
    continue_if(fn, build_compare(fn, OP_SLT, lowering->value, bound), true, upper);
    lower_runs(lowering, runs, split);
    fn->cursor = at_end(upper);
    lower_runs(lowering, runs + split, count - split);
}

static bool has_same_phi_operands(const Function *fn, Edge first, Edge second)
{
    FOR_EACH_PHI (fn, first.block, phi)
        if (operand(fn, phi, first.index) != operand(fn, phi, second.index))
            return false;
    return true;
}

/* By successor: a block without phis that does what the edge does, and is shared by the edges that do the same. */
static BlockId *find_landings(Function *fn, BlockId block, Arena *arena)
{
    uint32_t count = successor_count(fn, block);
    BlockId *landings = arena_raw_array(arena, BlockId, count);
    Table by_target = {0};
    for (uint32_t i = 0; i < count; i++) {
        Edge edge = fn->blocks[block].successors.items[i];
        landings[i] = edge.block;
        if (node_op(fn, fn->blocks[edge.block].first) != OP_PHI)
            continue;
        uint32_t *earlier = table_slot(arena, &by_target, edge.block);
        if (!*earlier || !has_same_phi_operands(fn, fn->blocks[*earlier].successors.items[0], edge))
            *earlier = split_edge(fn, block, i);
        landings[i] = *earlier;
    }
    return landings;
}

static void lower_switch(Function *fn, BlockId block, Arena scratch)
{
    NodeId id = terminator(fn, block);
    bool is_total = node_op(fn, fn->blocks[successor(fn, block, 0)].first) == OP_UNREACHABLE;
    fn->position = fn->nodes[id].position;
    if (is_total)
        skip_label_table(fn, id, scratch);
    const BlockId *landings = find_landings(fn, block, &scratch);
    Lowering lowering = {fn, operand(fn, id, 0), landings[0], is_total, &scratch};

    const SwitchCases *cases = switch_cases(fn, id);
    Run *runs = arena_raw_array(&scratch, Run, cases->count);
    for (uint32_t i = 0; i < cases->count; i++) {
        int64_t value = sign_extend(cases->items[i].value, lane_bits(node_type(fn, lowering.value)));
        runs[i] = (Run){value, value, landings[cases->items[i].successor]};
    }
    qsort(runs, cases->count, sizeof *runs, compare_runs);
    uint32_t count = 0;
    for (const Run *run = runs, *end = runs + cases->count; run < end; run++) {
        if (count && runs[count - 1].target == run->target && runs[count - 1].high + 1 == run->low)
            runs[count - 1].high = run->low;
        else if (run->target != lowering.otherwise)
            runs[count++] = *run;
    }

    remove_terminator(fn, block);
    fn->cursor = at_end(block);
    lower_runs(&lowering, runs, count);
}

bool lower_switches(Function *fn, Arena scratch)
{
    bool has_changed = false;
    for (BlockId block = ENTRY_BLOCK, end = fn->block_count; block < end; block++) {
        if (!fn->blocks[block].is_deleted && node_op(fn, terminator(fn, block)) == OP_SWITCH) {
            lower_switch(fn, block, scratch);
            has_changed = true;
        }
    }
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}
