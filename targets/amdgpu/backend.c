/* The way of one function through the AMDGPU back end. */
#include "amdgpu/finish/finish.h"
#include "amdgpu/lower/lower.h"
#include "amdgpu/translate/translate.h"
#include "combine/combine.h"

enum { INLINE_COPY_LIMIT = 256, MAX_BLOCKS_FOR_HOISTING = 100 };

static bool optimises(const MachineFunction *mf) { return mf->fn->module->options->optimisation_level > 0; }

static void prepare(MachineFunction *mf, Arena scratch)
{
    GpuFunction *gpu = mf->target_data = arena_new(mf->arena, GpuFunction);
    gpu->is_kernel = function_signature(mf->fn)->is_kernel;
    check_operations(mf->fn);
    lower_calls(mf);
    lower_stack(mf);
    expand_wide_arithmetic(mf->fn);
    infer_address_spaces(mf, scratch);
    if (gpu->is_kernel)
        load_kernel_arguments(mf);
    expand_memory_operations(mf->fn);
    lower_addresses(mf);
}

static Type widest_move(const Function *fn)
{
    (void)fn;
    return vector_type(TYPE_I32, MAX_ACCESS_WORDS);
}

/* The rules that choose between the units need to know, from here on, where each value will be. */
static void after_legalising(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    extend_passed_values(mf);
    expand_divisions(fn);
    if (!optimises(mf))
        return;
    contract_floats(fn, 16);
    merge_accesses(fn, scratch);
    shape_control_flow(fn, scratch);
    Schedule schedule = schedule_function(fn, &scratch, (ScheduleOptions){0});
    analyse_divergence(mf, &schedule, scratch);
    rewrite_backward(fn, RULES_LOWER);
}

static void before_selection(MachineFunction *mf, Arena scratch)
{
    attach_combiner(mf->fn, 0);
    shape_control_flow(mf->fn, scratch);
    if (optimises(mf))
        form_bit_operations(mf, scratch);
}

static bool is_displacement(const Function *fn, NodeId id)
{
    if (!is_constant(fn, operand(fn, id, 1)))
        return false;
    FOR_EACH_USE (fn, id, use) {
        Opcode user = node_op(fn, fn->uses[use].user);
        if (user < OP_LOAD || user > OP_COMPARE_EXCHANGE || use_index(fn, use) != 0)
            return false;
    }
    return true;
}

static bool predicate_holds(MachineFunction *mf, unsigned predicate, NodeId id)
{
    const Function *fn = mf->fn;
    switch (predicate) {
    case AMDGPU_PREDICATE_VECTOR: return is_likely_vector(mf, id);
    case AMDGPU_PREDICATE_LITERAL:
        return is_constant(fn, id) && !is_inline_constant(signed_constant(fn, id), node_type(fn, id));
    default: return is_displacement(fn, id);
    }
}

/* A large function has more constants than registers, so hoisting them all would only make long lives. */
static bool stays_late(const Function *fn, NodeId id, void *context)
{
    (void)context;
    return is_constant(fn, id) && fn->block_count > MAX_BLOCKS_FOR_HOISTING;
}

static void before_allocation(MachineFunction *mf, Arena scratch)
{
    amdgpu_end_translation(mf, scratch);
    for (unsigned reg = V0; reg <= VCC + 1; reg++) {
        if (reg < V0 + VECTOR_REGISTERS - LANE_REGISTERS || (reg >= S0 && reg < TEMPORARY) ||
            (reg > FRAME_POINTER && reg < S0 + SCALAR_REGISTERS) || reg >= VCC)
            add_register(&mf->allocatable, reg);
        if (is_preserved(reg) && !gpu_of(mf)->is_kernel)
            add_register(&mf->preserved, reg);
    }
}

static void after_bank(MachineFunction *mf, unsigned bank, Arena scratch)
{
    if (bank == VECTOR_BANK)
        linearise(mf, &gpu_of(mf)->lanes->route, scratch);
}

static bool invert_branch(Instruction *branch)
{
    branch->detail ^= 1;
    return true;
}

static void after_layout(MachineFunction *mf, Arena scratch)
{
    insert_waits(mf, scratch);
    avoid_hazards(mf);
    find_far_branches(mf, scratch);
}

static bool write_special_data(CodeFile *file, SymbolId symbol)
{
    return symbol_at(file->module, symbol)->address_space == SPACE_LOCAL;
}

static const char *instruction_name(Opcode op)
{
    return op < GPU_MOVE         ? amdgpu_operations[op - OP_GENERIC_COUNT].name
           : info_of(op)->vector ? info_of(op)->vector
                                 : info_of(op)->scalar;
}

const Backend amdgpu_backend = {
    .prepare = prepare,
    .holds = predicate_holds,
    .legality = {amdgpu_register_type, amdgpu_legalise_action, INLINE_COPY_LIMIT, widest_move},
    .after_legalising = after_legalising,
    .before_selection = before_selection,
    .stays_late = stays_late,
    .before_translation = amdgpu_begin_translation,
    .register_class = amdgpu_register_class,
    .is_cheap = amdgpu_is_cheap,
    .translate = amdgpu_translate,
    .translate_entry = amdgpu_translate_entry,
    .before_allocation = before_allocation,
    .banks = {[VECTOR_BANK] = {NULL, VECTOR_REGISTERS}, [SCALAR_BANK] = {NULL, VCC + 2 - S0}},
    .after_bank = after_bank,
    .after_allocation = build_gpu_frame,
    .keeps_block_order = true,
    .invert_branch = invert_branch,
    .after_layout = after_layout,
    .comment = ";",
    .function_alignment = WORD_BYTES,
    .write_file_start = amdgpu_write_file_start,
    .write_function_end = amdgpu_write_function_end,
    .write_file_end = amdgpu_write_file_end,
    .write_instruction = amdgpu_write_instruction,
    .write_special_data = write_special_data,
    .instruction_name = instruction_name,
};
