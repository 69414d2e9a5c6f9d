/* Makes one block of a loop whose branches are all that keeps it from the vectoriser, spending more on selects than
 * scalar code would. An access that runs only sometimes comes to run always, on a spare slot when it would not have;
 * the vectoriser makes a mask of that choice of address. The loops are small, so the work for each is constant. */
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/lanes.h"
#include "passes/loops.h"
#include "passes/run.h"
#include "passes/transforms.h"
#include "passes/vector_plan.h"

enum { MAX_FLATTENED_BLOCKS = 16, FLATTENING_BUDGET = 32, MAX_MASKED_COST = 4, SPARE_SIZE = 8 };

static bool always_runs(const LoopShape *loop, BlockId block)
{
    return dominates(loop->origins->flow, block, loop->latch);
}

static bool can_mask(const LoopShape *loop, NodeId id)
{
    const Function *fn = loop->fn;
    for (BlockId block = fn->nodes[id].block; !always_runs(loop, block); block = predecessor(fn, block, 0))
        if (predecessor_count(fn, block) > 1 || !ends_in(fn, predecessor(fn, block, 0), OP_BRANCH))
            return false;
    Type type = accessed_type(fn, id);
    Opcode op = node_op(fn, id) == OP_LOAD ? OP_MASKED_LOAD : OP_MASKED_STORE;
    return can_be_lane(type) && type != TYPE_I1 && node_type(fn, operand(fn, id, 0)) == TYPE_POINTER &&
           operation_cost(fn, op, vector_type(type, vector_bits(fn) / lane_bits(type))) <= MAX_MASKED_COST;
}

/* Whether the node would be no obstacle, were the loop one block. */
static bool suits_vectors(const LoopShape *loop, NodeId id)
{
    Function *fn = loop->fn;
    BlockId block = fn->nodes[id].block;
    if (node_op(fn, id) == OP_PHI) {
        bool may_be_reduction = is_integer(node_type(fn, id)) && fn->nodes[id].use_count <= 2;
        return block == loop->header ? may_be_reduction || evolution_of(loop, id).step : can_be_lane(node_type(fn, id));
    }
    if (!is_plain(fn, id, OP_LOAD) && !is_plain(fn, id, OP_STORE))
        return node_op(fn, id) == OP_JUMP || node_op(fn, id) == OP_BRANCH;
    bool is_conditional = !always_runs(loop, block);
    if (is_conditional && !can_mask(loop, id))
        return false;
    NodeId step = evolution_of(loop, operand(fn, id, 0)).step;
    return step && (is_constant_equal_to(fn, step, type_bytes(accessed_type(fn, id))) ||
                    (!is_conditional && is_constant_equal_to(fn, step, 0)));
}

/* Moves the accesses of an arm in front of the nearest branch that always runs. Arms are taken in their order. */
static void guard_accesses(const LoopShape *loop, BlockId arm, NodeId *spare)
{
    Function *fn = loop->fn;
    FOR_EACH_NODE (fn, arm, id) {
        if (!touches_memory(fn, id))
            continue;
        fn->position = fn->nodes[id].position;
        NodeId never = build_constant(fn, TYPE_I1, false), runs = build_constant(fn, TYPE_I1, true);
        BlockId block = arm;
        for (; !always_runs(loop, block); block = predecessor(fn, block, 0)) {
            Edge source = edge_source(fn, block, 0);
            NodeId condition = operand(fn, terminator(fn, source.block), 0);
            runs =
                source.index == 0 ? build_select(fn, condition, runs, never) : build_select(fn, condition, never, runs);
        }
        *spare = *spare ? *spare : build_slot(fn, SPARE_SIZE, SPARE_SIZE);
        set_operand(fn, id, 0, build_select(fn, runs, operand(fn, id, 0), *spare));
        move_node(fn, id, before_node(fn, terminator(fn, block)));
    }
}

static bool flatten_loop(const LoopShape *loop, void *context)
{
    if (loop->block_count == 1 || loop->block_count > MAX_FLATTENED_BLOCKS || !is_innermost(loop) || !loop->latch ||
        loop->origins->flow->is_irreducible || !leaves_only_at_latch(loop))
        return false;
    for (uint32_t i = 0; i < loop->block_count; i++)
        FOR_EACH_NODE (loop->fn, loop->blocks[i], id)
            if (!suits_vectors(loop, id))
                return false;
    if (!build_repeat_count(loop))
        return false;
    for (uint32_t i = 0; i < loop->block_count; i++)
        if (!always_runs(loop, loop->blocks[i]))
            guard_accesses(loop, loop->blocks[i], context);
    convert_branches_in(loop->fn, loop->blocks, loop->block_count - 1, FLATTENING_BUDGET, *loop->origins->arena);
    return true;
}

bool flatten_loops(Function *fn, NodeId *spare, Arena scratch)
{
    if (!is_pass_enabled(fn->module, "flattening"))
        return false;
    PassRun run = begin_pass(fn->module, fn->symbol, "flattening");
    bool has_changed = visit_loops(fn, flatten_loop, spare, &scratch);
    end_function_pass(run, fn, scratch);
    return has_changed;
}
