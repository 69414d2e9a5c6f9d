/* The order of the passes over one function. */
#include "analysis/flow.h"
#include "combine/combine.h"
#include "passes/program.h"
#include "passes/run.h"
#include "passes/transforms.h"

enum { MAX_TIDYING_ROUNDS = 8, MAX_UNROLLED_DEPTH = 3 };

static bool combine_changes(Function *fn, Arena scratch)
{
    remove_dead_nodes(fn, scratch);
    return run_combiner(fn);
}

/* The same at a fraction of the cost, but phis that only feed each other stay. */
static bool combine_lightly(Function *fn, Arena scratch)
{
    (void)scratch;
    remove_unused_nodes(fn);
    return run_combiner(fn);
}

/* Follows up a change: the rules and the control flow each give the other more to do. */
static void tidy(Function *fn, Arena scratch)
{
    unsigned round = 0;
    do
        run_pass(fn, "combine", combine_lightly, scratch);
    while (round++ < MAX_TIDYING_ROUNDS && run_pass(fn, "control-flow", simplify_control_flow, scratch));
}

static bool run_and_tidy(Function *fn, const char *name, Pass *pass, Arena scratch)
{
    bool has_changed = run_pass(fn, name, pass, scratch);
    if (has_changed)
        tidy(fn, scratch);
    return has_changed;
}

/* Copied code comes in a chain of blocks, and the rules join loads only within one. */
static void tidy_copies(Function *fn, Arena scratch)
{
    run_pass(fn, "control-flow", simplify_control_flow, scratch);
    tidy(fn, scratch);
}

static bool run_inliner(Function *fn, const Program *program, Arena scratch)
{
    PassRun run = begin_pass(fn->module, fn->symbol, "inline");
    bool has_changed = inline_calls(fn, program, scratch);
    end_function_pass(run, fn, scratch);
    return has_changed;
}

static void simplify_memory(Function *fn, Arena scratch)
{
    bool has_changed = run_pass(fn, "known-memory", fold_known_memory, scratch);
    has_changed |= run_pass(fn, "loads", remove_redundant_loads, scratch);
    if (has_changed) {
        tidy(fn, scratch);
        run_and_tidy(fn, "slots", promote_slots, scratch);
    }
}

static bool has_loops(Function *fn, Arena scratch) { return flow_of(fn, scratch)->loop_count > 1; }

/* An outer loop becomes an innermost one when those in it are gone. */
static void remove_loops(Function *fn, Pass *pass, Arena scratch)
{
    for (unsigned i = 0;
         i < MAX_UNROLLED_DEPTH && has_loops(fn, scratch) && run_pass(fn, "counted-loops", pass, scratch); i++) {
        tidy_copies(fn, scratch);
        run_and_tidy(fn, "slots", promote_slots, scratch);
        simplify_memory(fn, scratch);
    }
}

static void simplify_loops(Function *fn, Arena scratch)
{
    run_pass(fn, "hoisting", hoist_invariants, scratch);
    if (run_pass(fn, "loop-memory", promote_loop_memory, scratch))
        run_and_tidy(fn, "slots", promote_slots, scratch);
    run_pass(fn, "counter-flags", flag_counters, scratch);
    remove_loops(fn, remove_counted_loops_early, scratch);
    tidy(fn, scratch);
    run_and_tidy(fn, "if-conversion", convert_branches_to_selects, scratch);
}

static void finish_loops(Function *fn, Arena scratch)
{
    if (run_and_tidy(fn, "vector-loops", vectorise_loops, scratch))
        run_pass(fn, "loads", remove_redundant_loads, scratch);
    remove_loops(fn, remove_counted_loops, scratch);
    run_pass(fn, "widening", widen_counters, scratch);
    run_pass(fn, "combine", combine_changes, scratch);
    run_pass(fn, "strength", reduce_address_strength, scratch);
    run_pass(fn, "combine", combine_changes, scratch);
    run_pass(fn, "loop-tests", rewrite_loop_tests, scratch);
    tidy(fn, scratch);
}

void expose_function(Function *fn, const Program *program, Arena scratch)
{
    bool optimises = fn->module->options->optimisation_level > 0;
    /* Lowering leaves its nodes queued for the combiner, but the reader of IR text does not. */
    for (NodeId id = 1; !fn->combiner && id < fn->node_count; id++)
        queue_node(fn, id);
    attach_combiner(fn, optimises && is_pass_enabled(fn->module, "combine") ? RULES_COMBINE : 0);
    remove_unreachable_blocks(fn, scratch);
    if (!optimises) {
        run_inliner(fn, program, scratch);
        remove_dead_nodes(fn, scratch);
        return;
    }
    run_pass(fn, "returns", merge_returns, scratch);
    run_pass(fn, "slots", promote_slots, scratch);
    run_pass(fn, "combine", combine_changes, scratch);
    run_pass(fn, "dead-ends", cut_dead_ends, scratch);
    run_and_tidy(fn, "control-flow", simplify_control_flow, scratch);
    if (run_inliner(fn, program, scratch))
        tidy_copies(fn, scratch);
    run_and_tidy(fn, "slots", promote_slots, scratch);
    run_and_tidy(fn, "tail-recursion", turn_tail_recursion_into_loop, scratch);
}

void simplify_function(Function *fn, Arena scratch)
{
    if (fn->module->options->optimisation_level == 0)
        return;
    if (has_loops(fn, scratch)) {
        run_and_tidy(fn, "threading", thread_jumps, scratch);
        run_and_tidy(fn, "rotation", rotate_loops, scratch);
        run_pass(fn, "hoisting", hoist_invariants, scratch);
    }
    simplify_memory(fn, scratch);
    run_pass(fn, "numbering", number_values, scratch);
    run_pass(fn, "dead-ends", merge_dead_ends, scratch);
    run_and_tidy(fn, "conditions", apply_conditions, scratch);
    run_and_tidy(fn, "threading", thread_jumps, scratch);
    run_and_tidy(fn, "if-conversion", convert_branches_to_selects, scratch);
    if (has_loops(fn, scratch))
        simplify_loops(fn, scratch);
    run_pass(fn, "stores", remove_dead_stores, scratch);
    remove_dead_nodes(fn, scratch);
    if (is_pass_enabled(fn->module, "effects"))
        infer_effects(fn, scratch);
}

void finish_function(Function *fn, Arena scratch)
{
    if (fn->module->options->optimisation_level == 0)
        return;
    if (run_and_tidy(fn, "switch-tables", turn_switches_into_tables, scratch))
        run_and_tidy(fn, "if-conversion", convert_branches_to_selects, scratch);
    run_and_tidy(fn, "conditions", apply_last_assumptions, scratch);
    run_and_tidy(fn, "assumptions", remove_assumptions, scratch);
    run_and_tidy(fn, "search", search_function, scratch);
    if (has_loops(fn, scratch))
        finish_loops(fn, scratch);
    run_and_tidy(fn, "stores", remove_retyping_stores, scratch);
    run_and_tidy(fn, "vector-stores", vectorise_stores, scratch);
    run_and_tidy(fn, "membership", merge_membership_tests, scratch);
    run_and_tidy(fn, "store-merging", merge_stores, scratch);
    run_pass(fn, "tail-calls", mark_tail_calls, scratch);
}
