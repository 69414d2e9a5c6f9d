/* Replaces branches by selects. Pure nodes float, so an arm that only computes is an empty block, and what it would
 * cost to run always is that of the nodes that serve only its phi operands. The selects are built first and priced
 * after, so an arm that folds away costs nothing. Blocks are taken last first, so nests and chains of && and ||
 * collapse from the inside in one sweep. Constant work for each branch. */
#include "analysis/alias.h"
#include "analysis/flow.h"
#include "combine/combine.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_SELECTS = 8, MAX_SPECULATED_LOADS = 2, MAX_SCANNED_NODES = 8 };

/* A call or assembly may unmap memory, and an atomic or volatile access may tell another thread that it can. */
static bool may_release_memory(const Function *fn, NodeId id)
{
    return has_effect(fn, id) && !is_plain(fn, id, OP_STORE) && node_op(fn, id) != OP_ASSUME;
}

/* Whether one of the last few nodes before the branch has just accessed the same bytes. */
static bool was_just_accessed(const Function *fn, NodeId load, NodeId branch)
{
    NodeId id = fn->nodes[branch].previous;
    for (unsigned i = 0; id && i < MAX_SCANNED_NODES && !may_release_memory(fn, id); i++, id = fn->nodes[id].previous)
        if (do_the_same(fn, id, load))
            return true;
    return false;
}

typedef struct {
    BlockId block; /* that holds the nodes to be run always, or NO_BLOCK */
    unsigned cost;
    Edge end;
} Arm;

static Arm follow_arm(const Function *fn, BlockId block, uint32_t index)
{
    Edge target = edge_target(fn, block, index);
    Arm plain = {NO_BLOCK, 0, skip_empty_blocks(fn, target)}, speculated = {target.block, 0, {0}};
    if (predecessor_count(fn, target.block) > 1 || !ends_in(fn, target.block, OP_JUMP))
        return plain;
    for (NodeId id = fn->blocks[target.block].first; node_op(fn, id) != OP_JUMP; id = fn->nodes[id].next) {
        if (!is_plain(fn, id, OP_LOAD) || ++speculated.cost > MAX_SPECULATED_LOADS)
            return plain;
        if (!cannot_fault(fn, id) && !was_just_accessed(fn, id, terminator(fn, block)))
            return plain;
    }
    speculated.end = skip_empty_blocks(fn, edge_target(fn, target.block, 0));
    return speculated;
}

/* Frees the blocks that nothing leads to any more, so that the joins after them see their true predecessors. */
static void release_orphans(Function *fn, BlockId block)
{
    while (predecessor_count(fn, block) == 0 && is_empty_block(fn, block)) {
        BlockId next = successor(fn, block, 0);
        remove_terminator(fn, block);
        fn->blocks[block].is_deleted = true;
        block = next;
    }
}

static void discard(Function *fn, const NodeId *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        delete_if_unused(fn, values[i]);
}

/* Truth values are often chosen as numbers. Choosing first and widening after lets the tests meet. */
static NodeId build_choice(Function *fn, NodeId condition, const NodeId *arms)
{
    Type type = node_type(fn, arms[0]);
    NodeId truths[2];
    for (unsigned i = 0; i < 2; i++) {
        bool is_widened = node_op(fn, arms[i]) == OP_ZEXT && node_type(fn, operand(fn, arms[i], 0)) == TYPE_I1;
        bool is_bit = is_constant_equal_to(fn, arms[i], 0) || is_constant_equal_to(fn, arms[i], 1);
        if (!is_widened && (!is_bit || node_op(fn, arms[!i]) != OP_ZEXT))
            return build_select(fn, condition, arms[0], arms[1]);
        truths[i] = is_widened ? operand(fn, arms[i], 0) : build_constant(fn, TYPE_I1, fn->nodes[arms[i]].immediate);
    }
    return build_cast(fn, OP_ZEXT, type, build_select(fn, condition, truths[0], truths[1]));
}

static bool is_choice(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return op == OP_SELECT || (node_type(fn, id) == TYPE_I1 && op >= OP_AND && op <= OP_XOR);
}

/* What the rules would make of a new select of two `old` values, if that is cheap; or NO_NODE. The
 * select is used up, and the result may lack a last widening. */
static NodeId fold_within(Function *fn, NodeId select, const NodeId *old, NodeId condition, unsigned budget)
{
    if (node_op(fn, select) == OP_ZEXT && !fn->nodes[select].use_count) {
        NodeId widened = select;
        select = operand(fn, widened, 0);
        delete_node(fn, widened);
    }
    NodeId folded = foresee_rewrites(fn, select);
    /* If no choice is left, the test goes along with the branch. */
    budget *= is_choice(fn, folded) ? 1 : 2;
    if (exclusive_cost(fn, &folded, 1, old, 2, condition, budget) <= budget)
        return folded;
    delete_if_unused(fn, folded);
    return NO_NODE;
}

static unsigned branch_budget(const Function *fn, NodeId branch)
{
    /* A hinted branch is one that predicts well. */
    unsigned cost = fn->module->target->branch_cost;
    return fn->nodes[branch].immediate == HINT_NONE || fn->module->target->has_waves ? cost : 1;
}

/* Gives the join's phis that differ between the arms a select each, and appends all operands for a new edge, if that is
 * cheap enough. */
static bool append_selects(Function *fn, NodeId branch, const Arm *arms, unsigned budget)
{
    NodeId phis[MAX_SELECTS], selects[MAX_SELECTS], old[MAX_SELECTS][2], condition = operand(fn, branch, 0);
    uint32_t count = 0;
    FOR_EACH_PHI (fn, arms[0].end.block, phi) {
        if (operand(fn, phi, arms[0].end.index) == operand(fn, phi, arms[1].end.index) || !fn->nodes[phi].use_count)
            continue;
        if (count == MAX_SELECTS)
            return false;
        old[count][0] = operand(fn, phi, arms[0].end.index);
        old[count][1] = operand(fn, phi, arms[1].end.index);
        phis[count++] = phi;
    }
    build_before(fn, branch);
    for (uint32_t i = 0; i < count; i++)
        selects[i] = build_choice(fn, condition, old[i]);
    unsigned loads = arms[0].cost + arms[1].cost;
    if (exclusive_cost(fn, selects, count, &old[0][0], 2 * count, condition, budget) + loads > budget) {
        NodeId folded = count == 1 && loads == 0 ? fold_within(fn, selects[0], old[0], condition, budget) : NO_NODE;
        discard(fn, folded ? &folded : selects, count);
        if (!folded)
            return false;
        /* The worklist does the folding again, for all to see. */
        selects[0] = build_choice(fn, condition, old[0]);
    }
    uint32_t next = 0;
    FOR_EACH_PHI (fn, arms[0].end.block, phi)
        append_operand(fn, phi,
                       next < count && phis[next] == phi ? selects[next++] : operand(fn, phi, arms[0].end.index));
    return true;
}

static bool convert_branch(Function *fn, BlockId block, unsigned budget)
{
    NodeId branch = terminator(fn, block);
    Arm arms[2] = {follow_arm(fn, block, 0), follow_arm(fn, block, 1)};
    BlockId join = arms[0].end.block, first = successor(fn, block, 0), second = successor(fn, block, 1);
    if (join != arms[1].end.block || !append_selects(fn, branch, arms, budget))
        return false;
    for (unsigned i = 0; i < 2; i++)
        while (arms[i].block && !is_empty_block(fn, arms[i].block))
            move_node(fn, fn->blocks[arms[i].block].first, before_node(fn, branch));
    add_edge(fn, block, join);
    keep_only_successor(fn, block, 2);
    release_orphans(fn, first);
    if (!fn->blocks[second].is_deleted)
        release_orphans(fn, second);
    if (predecessor_count(fn, join) == 1 && join != block) {
        /* Merging a long block again and again would be quadratic; it could not be part of an arm anyway. */
        remove_trivial_phis(fn, join);
        NodeId second_node = fn->nodes[fn->blocks[join].first].next;
        if (!second_node || second_node == terminator(fn, join))
            merge_with_successor(fn, block);
    }
    return true;
}

/* `if (a) { if (b) X; else Y; } else Y;` tests `a && b` once, where that folds to less or branches are dear. */
static bool merge_conditions(Function *fn, BlockId block, uint32_t inner_index)
{
    BlockId inner = successor(fn, block, inner_index);
    if (predecessor_count(fn, inner) > 1 || node_op(fn, fn->blocks[inner].first) != OP_BRANCH)
        return false;
    Edge shared = skip_empty_blocks(fn, edge_target(fn, block, !inner_index));
    uint32_t shared_index = are_equivalent_edges(fn, shared, skip_empty_blocks(fn, edge_target(fn, inner, 1)));
    if (!are_equivalent_edges(fn, shared, skip_empty_blocks(fn, edge_target(fn, inner, shared_index))))
        return false;

    NodeId outer_branch = terminator(fn, block), inner_branch = terminator(fn, inner);
    NodeId old[2] = {operand(fn, outer_branch, 0), operand(fn, inner_branch, 0)};
    build_before(fn, outer_branch);
    NodeId decided = build_constant(fn, TYPE_I1, shared_index == 0);
    NodeId merged =
        inner_index == 0 ? build_select(fn, old[0], old[1], decided) : build_select(fn, old[0], decided, old[1]);
    unsigned budget = fn->module->target->branch_cost;
    if (!fn->module->target->has_waves || exclusive_cost(fn, &merged, 1, old, 2, old[0], budget) > budget)
        merged = fold_within(fn, merged, old, old[0], budget);
    if (!merged || (is_choice(fn, merged) && !fn->module->target->has_waves)) {
        discard(fn, &merged, merged != NO_NODE);
        return false;
    }
    BlockId skipped = successor(fn, block, !inner_index);
    set_operand(fn, inner_branch, 0, merged);
    keep_only_successor(fn, block, inner_index);
    release_orphans(fn, skipped);
    merge_with_successor(fn, block);
    discard(fn, old, 2);
    return true;
}

/* Runs before the branch what both arms start with. */
static bool hoist_common_start(Function *fn, BlockId block)
{
    NodeId first = fn->blocks[successor(fn, block, 0)].first, second = fn->blocks[successor(fn, block, 1)].first;
    Opcode op = node_op(fn, first);
    bool can_move = op == OP_LOAD || op == OP_STORE || operation_of(fn->module, op)->operation_class == CLASS_TRAPPING;
    if (!can_move || !do_the_same(fn, first, second))
        return false;
    move_node(fn, first, before_node(fn, terminator(fn, block)));
    replace_node(fn, second, first);
    return true;
}

/* Makes one store, after the arms have joined, of a store to the same place that ends each. */
static bool sink_common_store(Function *fn, BlockId block, Arena scratch)
{
    Edge ends[2] = {{successor(fn, block, 0), 0}, {successor(fn, block, 1), 0}};
    NodeId stores[2];
    for (unsigned i = 0; i < 2; i++) {
        stores[i] = fn->nodes[terminator(fn, ends[i].block)].previous;
        if (!ends_in(fn, ends[i].block, OP_JUMP) || !is_plain(fn, stores[i], OP_STORE))
            return false;
    }
    Type type = accessed_type(fn, stores[0]);
    if (successor(fn, ends[0].block, 0) != successor(fn, ends[1].block, 0) ||
        !have_same_shape(fn, stores[0], stores[1]) || operand(fn, stores[0], 0) != operand(fn, stores[1], 0) ||
        type != accessed_type(fn, stores[1]))
        return false;
    BlockId join = successor(fn, ends[0].block, 0);
    if (predecessor_count(fn, join) > 2)
        join = join_edges(fn, ends, 2, scratch);
    NodeId phi = build_phi(fn, join, type);
    for (unsigned i = 0; i < 2; i++)
        append_operand(fn, phi, operand(fn, stores[predecessor(fn, join, i) == ends[1].block], 1));
    delete_node(fn, stores[1]);
    move_node(fn, stores[0], after_phis(fn, join));
    set_operand(fn, stores[0], 1, phi);
    return true;
}

/* Whether the division cannot be undefined where the branch skips it: the divisor is then above something, or is 1. */
static bool is_safe_when_skipped(const Function *fn, NodeId division, NodeId test, bool is_true)
{
    Opcode op = node_op(fn, test), divides = node_op(fn, division);
    if (op < OP_EQ || op > OP_ULE || divides < OP_UDIV || divides > OP_SREM)
        return false;
    NodeId divisor = operand(fn, division, 1);
    if (op == (is_true ? OP_EQ : OP_NE))
        return operand(fn, test, 0) == divisor && is_constant_equal_to(fn, operand(fn, test, 1), 1);
    return op == (is_true ? OP_ULT : OP_ULE) && operand(fn, test, is_true) == divisor &&
           (divides == OP_UDIV || divides == OP_UREM);
}

/* Runs a division before the branch, where the other arm only gives what the division would. */
static bool hoist_idle_division(Function *fn, BlockId block, uint32_t index)
{
    BlockId arm = successor(fn, block, index);
    NodeId branch = terminator(fn, block), division = fn->blocks[arm].first;
    if (!is_safe_when_skipped(fn, division, operand(fn, branch, 0), index == 1) || predecessor_count(fn, arm) > 1 ||
        node_op(fn, fn->nodes[division].next) != OP_JUMP)
        return false;
    Edge ends[2] = {skip_empty_blocks(fn, edge_target(fn, arm, 0)),
                    skip_empty_blocks(fn, edge_target(fn, block, !index))};
    NodeId phi = fn->blocks[ends[0].block].first;
    if (ends[0].block != ends[1].block || node_op(fn, phi) != OP_PHI || node_op(fn, fn->nodes[phi].next) == OP_PHI)
        return false;
    build_before(fn, branch);
    NodeId divided = operand(fn, phi, ends[0].index);
    NodeId folded = foresee_rewrites(fn, build_select(fn, operand(fn, branch, 0), operand(fn, phi, ends[index].index),
                                                      operand(fn, phi, ends[!index].index)));
    if (folded != divided) {
        delete_if_unused(fn, folded);
        return false;
    }
    move_node(fn, division, before_node(fn, branch));
    return true;
}

static bool share_arm_ends(Function *fn, BlockId block, Arena scratch)
{
    return predecessor_count(fn, successor(fn, block, 0)) == 1 && predecessor_count(fn, successor(fn, block, 1)) == 1 &&
           (hoist_common_start(fn, block) || sink_common_store(fn, block, scratch));
}

bool convert_branches_in(Function *fn, const BlockId *blocks, uint32_t count, unsigned least_budget, Arena scratch)
{
    bool has_changed = false;
    for (uint32_t i = count; i-- > 0;) {
        for (BlockId block = blocks[i]; !fn->blocks[block].is_deleted && ends_in(fn, block, OP_BRANCH);
             has_changed = true) {
            unsigned budget = branch_budget(fn, terminator(fn, block));
            if (!share_arm_ends(fn, block, scratch) && !hoist_idle_division(fn, block, 0) &&
                !hoist_idle_division(fn, block, 1) &&
                !convert_branch(fn, block, budget > least_budget ? budget : least_budget) &&
                !merge_conditions(fn, block, 0) && !merge_conditions(fn, block, 1))
                break;
        }
    }
    return has_changed;
}

bool convert_branches_to_selects(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    bool has_changed = convert_branches_in(fn, flow->order, flow->order_count, 0, scratch);
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}
