/* The hooks that make up the back end, in the order in which they run. */
#include "x86_64/instructions.h"

static void prepare(MachineFunction *mf, Arena scratch)
{
    mf->target_data = arena_new(mf->arena, X86Function);
    refuse_missing_instructions(mf);
    expand_atomics(mf, scratch);
    widen_mask_phis(mf, scratch);
    if (mf->fn->module->options->contracts_floats && has_features(mf->fn, FEATURE(FMA)))
        contract_floats(mf->fn, 32);
}

/* The vectors of most functions only copy memory. */
static bool works_on_lanes(const Function *fn)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (!is_vector(node_type(fn, id)) || node_op(fn, id) == OP_NONE)
            continue;
        if (node_op(fn, id) != OP_LOAD && node_op(fn, id) != OP_CONSTANT)
            return true;
        FOR_EACH_USE (fn, id, use)
            if (node_op(fn, fn->uses[use].user) != OP_STORE)
                return true;
    }
    return false;
}

static void before_selection(MachineFunction *mf, Arena scratch)
{
    if (works_on_lanes(mf->fn))
        lower_lane_moves(mf, scratch);
    note_parameters(mf, scratch);
}

static void before_translation(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    X86Function *state = state_of(mf);

    state->dynamic_base = create_frame_slot(mf, 0, 8);
    state->conversion = create_frame_slot(mf, 16, 8);
    state->save_area = create_frame_slot(mf, SAVE_AREA_BYTES, 16);
    state->is_table_written = arena_array(mf->arena, bool, mf->fn->switches.count);
}

/* What its users compute again anyway should not draw its operands out of a loop. */
static bool stays_late(const Function *fn, NodeId id, void *context)
{
    (void)context;
    return is_comparison(node_op(fn, id)) || is_field_address(fn, id);
}

static RegisterClass class_of_node(MachineFunction *mf, NodeId id) { return class_of_type(node_type(mf->fn, id)); }

static void before_allocation(MachineFunction *mf, Arena scratch)
{
    if (mf->value_counts[BANK_VECTOR] && !has_features(mf->fn, FEATURE(SSE2)))
        report_fatal(mf->fn->module->diagnostics, symbol_at(mf->fn->module, mf->fn->symbol)->position,
                     "the code for this function uses vector registers, so SSE2 cannot be switched off");
    if (mf->fn->module->options->optimisation_level) {
        share_flag_results(mf, scratch);
        use_stepped_counters(mf, scratch);
    }
    choose_registers(mf, scratch);
}

static void after_allocation(MachineFunction *mf, Arena scratch)
{
    improve_instructions(mf, scratch);
    clear_upper_halves(mf, scratch);
    build_frame(mf, scratch);
}

static bool invert_branch(Instruction *branch)
{
    branch->detail ^= branch->op == X86_BRANCH;
    return branch->op == X86_BRANCH;
}

static bool is_worth_copying(const MachineBlock *block)
{
    /* Each copy of an interpreter's dispatch is also predicted by itself. */
    int budget = block->successors.count > 2 ? (block->last->operands[0].modifiers & IS_ADDRESS ? 8 : 0) : 4;
    FOR_EACH_INSTRUCTION (block, instruction) {
        Opcode op = instruction->op;
        budget -= op == X86_EPILOGUE || op == X86_PROLOGUE || op == X86_INLINE_ASSEMBLY || op == X86_CALL ? 16 : 1;
        if (budget < 0)
            return false;
    }
    return block->last != NULL;
}

static void write_function_start(MachineFunction *mf)
{
    write_text(mf->file->out, protects_branches(mf) ? "\t.cfi_startproc\n\tendbr64\n" : "\t.cfi_startproc\n");
}

static void write_function_end(MachineFunction *mf) { write_text(mf->file->out, "\t.cfi_endproc\n"); }

static void write_file_end(CodeFile *file)
{
    write_text(file->out, "\t.section\t.note.GNU-stack,\"\",@progbits\n");
    /* GNU_PROPERTY_X86_FEATURE_1_AND, in a note of type NT_GNU_PROPERTY_TYPE_0 (psABI, "Program Property"). */
    if (file->module->options->flow_protection)
        write_format(
            file->out,
            "\t.section\t.note.gnu.property,\"a\",@note\n\t.p2align\t3\n\t.long\t4, 16, 5\n\t.string\t\"GNU\"\n"
            "\t.long\t0xc0000002, 4, %u, 0\n",
            file->module->options->flow_protection);
}

/* First those that need no saving, and among them those with short encodings and few fixed uses. */
static const uint8_t general_order[] = {RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R14, R15, R13, RSP};
static const uint8_t plain_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

const Backend x86_backend = {
    .prepare = prepare,
    .has_jump_tables = true,
    .skips_frame_on_early_exits = true,
    .legality = {x86_register_type, x86_action, 128, x86_widest_move},
    .holds = x86_holds,
    .after_legalising = settle_mask_operands,
    .before_selection = before_selection,
    .stays_late = stays_late,
    .before_translation = before_translation,
    .register_class = class_of_node,
    .look_through = look_through,
    .is_cheap = is_cheap_node,
    .translate = translate_x86_node,
    .translate_entry = translate_entry,
    .before_allocation = before_allocation,
    .banks = {{general_order, COUNT_OF(general_order)},
              {plain_order, VECTOR_REGISTERS},
              {plain_order, MASK_REGISTERS},
              {plain_order, X87_REGISTERS}},
    .after_allocation = after_allocation,
    .invert_branch = invert_branch,
    .is_worth_copying = is_worth_copying,
    .after_layout = note_unwind_states,
    .comment = "#",
    .function_alignment = 16,
    .loop_alignment = 16,
    .write_function_start = write_function_start,
    .write_function_end = write_function_end,
    .write_file_end = write_file_end,
    .write_instruction = write_x86_instruction,
};
