/* The back end's whole sequence for one function. */
#include "allocate/allocate.h"
#include "codegen/steps.h"
#include "combine/combine.h"
#include "passes/run.h"

#include <stdio.h>

/* The generic rules have had their turn. They get another only on vectors and the target's own operations, where the
 * two sets take turns, and where a rule of the target has changed something. */
static bool combine_for_target(Function *fn, Arena scratch)
{
    remove_dead_nodes(fn, scratch);
    const Combiner *combiner = attach_combiner(fn, RULES_COMBINE | RULES_TARGET);
    const Roots *roots = combiner->book->set->roots.items;
    bool has_changed = false;
    for (NodeId id = 1, end = fn->node_count; id < end; id++) {
        if (is_vector(node_type(fn, id)) || node_op(fn, id) >= OP_GENERIC_COUNT)
            queue_node(fn, id);
        else if (roots[node_op(fn, id)].trees & RULES_TARGET)
            has_changed |= rewrite_in_place(fn, id, combiner->phases & RULES_TARGET);
    }
    return run_combiner(fn) || has_changed;
}

static bool lower_arithmetic(Function *fn, Arena scratch)
{
    (void)scratch;
    NodeId first_new = fn->node_count;
    bool has_changed = rewrite_backward(fn, RULES_LOWER);
    attach_combiner(fn, RULES_COMBINE | RULES_TARGET);
    for (NodeId id = first_new; id < fn->node_count; id++)
        queue_node(fn, id);
    run_combiner(fn);
    return has_changed;
}

static bool is_legal(const Function *fn, Type type)
{
    return type == TYPE_VOID ||
           (!is_pointer(type) && fn->module->target->backend->legality.register_type(fn, type) == type);
}

static bool legalise(Function *fn, Arena scratch)
{
    legalise_function(fn, &fn->module->target->backend->legality, scratch);
    fn->combiner->client.is_legal = is_legal;
    return true;
}

static bool form_operations(Function *fn, Arena scratch)
{
    remove_dead_nodes(fn, scratch);
    return rewrite_backward(fn, RULES_FORM);
}

static void run_graph_hook(MachineFunction *mf, const char *name, BackendPass *hook, Arena scratch)
{
    if (!hook)
        return;
    PassRun run = begin_pass(mf->fn->module, mf->fn->symbol, name);
    hook(mf, scratch);
    end_function_pass(run, mf->fn, scratch);
}

static void run_machine_pass(MachineFunction *mf, const char *name, BackendPass *pass, Arena scratch)
{
    if (!pass)
        return;
    PassRun run = begin_pass(mf->fn->module, mf->fn->symbol, name);
    pass(mf, scratch);
    if (end_pass(run)) {
        Output listing = {0};
        print_machine_function(&listing, mf);
        fputs(output_text(&listing), stderr);
        output_free(&listing);
    }
}

static void allocate_registers(MachineFunction *mf, Arena scratch)
{
    for (unsigned bank = 0; bank < MAX_BANKS && mf->backend->banks[bank].size; bank++) {
        if (mf->backend->after_bank)
            split_critical_edges(mf, scratch);
        allocate_bank(mf, bank, scratch);
        if (mf->backend->after_bank)
            mf->backend->after_bank(mf, bank, scratch);
    }
}

static bool holds(void *context, Function *fn, unsigned predicate, NodeId id)
{
    return fn->module->target->backend->holds(context, predicate, id);
}

static void shape_graph(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    bool optimises = fn->module->options->optimisation_level > 0;
    attach_combiner(fn, 0);
    run_graph_hook(mf, "prepare", mf->backend->prepare, scratch);
    if (mf->backend->holds)
        fn->combiner->client = (RuleClient){.context = mf, .holds = holds};
    if (optimises)
        run_pass(fn, "target-combine", combine_for_target, scratch);
    run_required_pass(fn, "lower-switches", lower_switches, scratch);
    if (optimises)
        run_pass(fn, "lower-arithmetic", lower_arithmetic, scratch);
    if (optimises && mf->backend->skips_frame_on_early_exits)
        run_pass(fn, "early-exits", split_early_exits, scratch);
    run_required_pass(fn, "legalise", legalise, scratch);
    run_graph_hook(mf, "after-legalising", mf->backend->after_legalising, scratch);
    if (optimises)
        run_pass(fn, "form", form_operations, scratch);
    run_graph_hook(mf, "before-selection", mf->backend->before_selection, scratch);
    run_required_pass(fn, "select", select_instructions, scratch);
}

void generate_function(CodeFile *file, Function *fn, Arena scratch)
{
    Arena arena = file->function_arena;
    const Backend *backend = fn->module->target->backend;
    MachineFunction mf = {.fn = fn, .file = file, .backend = backend, .arena = &arena};
    mf.position = symbol_at(fn->module, fn->symbol)->position;
    create_value(&mf, (RegisterClass){0});

    shape_graph(&mf, scratch);
    run_machine_pass(&mf, "translate", translate_function, scratch);
    run_machine_pass(&mf, "before-allocation", backend->before_allocation, scratch);
    if (fn->module->diagnostics->error_count)
        return;
    run_machine_pass(&mf, "allocate", allocate_registers, scratch);
    run_machine_pass(&mf, "frame", backend->after_allocation, scratch);
    if (fn->module->options->optimisation_level && !backend->keeps_block_order && is_pass_enabled(fn->module, "tails"))
        run_machine_pass(&mf, "tails", merge_tails, scratch);
    run_machine_pass(&mf, "layout", lay_out_blocks, scratch);
    run_machine_pass(&mf, "after-layout", backend->after_layout, scratch);
    run_machine_pass(&mf, "write", write_function, scratch);
}
