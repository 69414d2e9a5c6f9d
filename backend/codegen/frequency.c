/* Guesses how often each block and edge runs, from hints and from the habits of programs that Ball and Larus describe
 * in "Branch prediction for free". One pass in flow order; every loop is taken to go round the same number of times. */
#include "codegen/steps.h"
#include "ir/constant.h"

enum { LOOP_TRIPS = 8 };
#define RARE 0.002F
#define LEAST_FREQUENCY 1e-7F
#define GREATEST_FREQUENCY 1e9F

typedef struct {
    BlockId from;
    uint32_t index;
} Exit;

typedef struct {
    Function *fn;
    const Flow *flow;
    Frequencies result;
    bool *is_cold, *has_call; /* by BlockId */
    float *entries;           /* by LoopId */
    List(Exit) exits;         /* of the loops that are open, inner ones' last */
    uint32_t *first_exit;     /* by LoopId */
} Estimator;

/* A block is cold if it calls a function that is, or if the program can only end or turn cold from there. */
static void find_cold_blocks(Estimator *estimator)
{
    const Function *fn = estimator->fn;
    for (uint32_t i = estimator->flow->order_count; i--;) {
        BlockId block = estimator->flow->order[i];
        bool is_cold = node_op(fn, terminator(fn, block)) != OP_RETURN;
        for (uint32_t k = 0; k < successor_count(fn, block); k++)
            is_cold &= estimator->is_cold[successor(fn, block, k)];
        FOR_EACH_NODE (fn, block, id) {
            if (node_op(fn, id) != OP_CALL)
                continue;
            SymbolId callee = direct_callee(fn, id);
            estimator->has_call[block] = true;
            is_cold |= callee && symbol_at(fn->module, callee)->flags & SYMBOL_COLD;
        }
        estimator->is_cold[block] = is_cold;
    }
}

/* The odds that a condition holds. */
static float odds_of_condition(const Function *fn, NodeId condition)
{
    Opcode op = node_op(fn, condition);
    if (op == OP_SLT && is_constant_equal_to(fn, operand(fn, condition, 1), 0))
        return 0.4F;
    if (op == OP_EQ || op == OP_FOEQ)
        return 0.6F;
    if (op == OP_NE || op == OP_FUNE)
        return 1 / 0.6F;
    return op == OP_FUNO || (op >= OP_UADDO && op <= OP_SMULO) ? 0.05F : 1;
}

static float weight_of_edge(const Estimator *estimator, BlockId from, uint32_t index)
{
    const Function *fn = estimator->fn;
    BlockId to = successor(fn, from, index);
    NodeId branch = terminator(fn, from);
    bool is_two_way = node_op(fn, branch) == OP_BRANCH;
    if (is_two_way && fn->nodes[branch].immediate != HINT_NONE)
        return (fn->nodes[branch].immediate == HINT_LIKELY) == (index == 0) ? 1 : 0.02F;
    if (estimator->is_cold[to])
        return RARE;
    if (!loop_contains(estimator->flow, estimator->flow->blocks[from].loop, to))
        return 0.1F;
    float weight = is_two_way && index == 0 ? odds_of_condition(fn, operand(fn, branch, 0)) : 1;
    return estimator->has_call[to] && predecessor_count(fn, to) == 1 ? weight * 0.6F : weight;
}

static void share_among_edges(Estimator *estimator, BlockId block, Arena *arena)
{
    const Function *fn = estimator->fn;
    uint32_t count = successor_count(fn, block);
    float *edges = estimator->result.of_edges[block], total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += edges[i] = count > 1 ? weight_of_edge(estimator, block, i) : 1;
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = edges[i] / total * estimator->result.of_block[block] + LEAST_FREQUENCY;
        if (!loop_contains(estimator->flow, estimator->flow->blocks[block].loop, successor(fn, block, i)))
            list_push(arena, &estimator->exits, (Exit){block, i});
    }
}

/* A loop is left as often as it is entered. */
static void close_loop(Estimator *estimator, LoopId loop)
{
    Exit *first = estimator->exits.items + estimator->first_exit[loop],
         *end = estimator->exits.items + estimator->exits.count;
    float total = LEAST_FREQUENCY;
    for (const Exit *exit = first; exit < end; exit++)
        total += estimator->result.of_edges[exit->from][exit->index];
    estimator->exits.count = estimator->first_exit[loop];
    for (const Exit *exit = first; exit < end; exit++) {
        BlockId to = successor(estimator->fn, exit->from, exit->index);
        if (!estimator->is_cold[to])
            estimator->result.of_edges[exit->from][exit->index] *= estimator->entries[loop] / total;
        if (!loop_contains(estimator->flow, estimator->flow->loops[loop].parent, to))
            estimator->exits.items[estimator->exits.count++] = *exit;
    }
}

Frequencies estimate_frequencies(Function *fn, Arena *arena)
{
    const Flow *flow = flow_of(fn, *arena);
    Estimator estimator = {fn,
                           flow,
                           {arena_array(arena, float, fn->block_count), arena_array(arena, float *, fn->block_count)},
                           .is_cold = arena_array(arena, bool, fn->block_count),
                           .has_call = arena_array(arena, bool, fn->block_count),
                           .entries = arena_array(arena, float, flow->loop_count),
                           .first_exit = arena_array(arena, uint32_t, flow->loop_count)};
    find_cold_blocks(&estimator);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        float frequency = block == ENTRY_BLOCK;
        for (uint32_t k = 0; k < predecessor_count(fn, block); k++) {
            Edge edge = fn->blocks[block].predecessors.items[k];
            if (flow->blocks[edge.block].order_index < i)
                frequency += estimator.result.of_edges[edge.block][edge.index];
        }
        LoopId loop = flow->blocks[block].loop;
        if (loop && flow->loops[loop].header == block) {
            estimator.entries[loop] = frequency;
            estimator.first_exit[loop] = estimator.exits.count;
            frequency *= frequency < GREATEST_FREQUENCY ? LOOP_TRIPS : 1;
        }
        estimator.result.of_block[block] = frequency;
        estimator.result.of_edges[block] = arena_raw_array(arena, float, successor_count(fn, block));
        share_among_edges(&estimator, block, arena);
        for (; loop && flow->loops[loop].end == i + 1; loop = flow->loops[loop].parent)
            close_loop(&estimator, loop);
    }
    return estimator.result;
}
