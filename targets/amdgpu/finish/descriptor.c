/* What surrounds the code: each function's use of resources, a kernel's descriptor, and the metadata of code object
 * version 6, from which a runtime learns how to launch it. */
#include "amdgpu/finish/finish.h"
#include "amdgpu/lower/lower.h"

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_WAVES = 8,
    SIMD_COUNT = 4,
    SIMD_VECTOR_REGISTERS = 512,
    VECTOR_GRANULE = 8,
    SPECIAL_SCALARS = 6, /* vcc, and the pairs for flat scratch and for replay */
    MAX_SCALARS_AT_FULL_OCCUPANCY = 100,
};

static const char *processor_name(const Module *module)
{
    return is_gfx950(module->options->features) ? "gfx950" : "gfx942";
}
static unsigned lds_capacity(const Module *module) { return (is_gfx950(module->options->features) ? 160 : 64) << 10; }

SymbolNotes *notes_on(CodeFile *file, SymbolId symbol)
{
    while (gpu_file(file)->symbols.count <= symbol)
        list_push(&file->arena, &gpu_file(file)->symbols, (SymbolNotes){0});
    return &gpu_file(file)->symbols.items[symbol];
}

/* Nothing can take the place of a symbol in a code object, and saying so lets the linker resolve it relative to the
 * code. */
void amdgpu_write_file_start(CodeFile *file)
{
    Module *module = file->module;
    file->target_data = arena_new(&file->arena, GpuFile);
    place_local_variables(file);
    if (module->file_assemblies.count)
        report_error(module->diagnostics, NO_POSITION, "assembly at file scope is not supported on AMDGPU");
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        Symbol *symbol = symbol_at(module, id);
        if (symbol->visibility == VISIBILITY_DEFAULT)
            symbol->visibility = symbol->is_defined ? VISIBILITY_PROTECTED : VISIBILITY_HIDDEN;
        if (symbol->is_function && symbol->is_defined && signature_at(module, symbol->signature)->is_kernel)
            symbol->alignment = 256;
        for (uint32_t i = 0; i < symbol->pieces.count; i++)
            if (!symbol->pieces.items[i].bytes &&
                symbol_at(module, symbol->pieces.items[i].symbol)->address_space == SPACE_LOCAL)
                report_error(module->diagnostics, symbol->position, "an address in local memory cannot initialise '%s'",
                             symbol_name(module, id));
    }
    write_format(file->out, "\t.amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n\t.amdhsa_code_object_version 6\n",
                 processor_name(module));
}

/* The waves that fit on a SIMD, for blocks of the greatest size. */
static unsigned occupancy(const Module *module, const Resources *resources, unsigned lds_bytes)
{
    unsigned waves =
        resources->scalar_registers + SPECIAL_SCALARS > MAX_SCALARS_AT_FULL_OCCUPANCY ? MAX_WAVES - 1 : MAX_WAVES;
    unsigned by_registers = SIMD_VECTOR_REGISTERS / align_up(resources->vector_registers, VECTOR_GRANULE);
    unsigned by_lds =
        lds_bytes ? lds_capacity(module) / lds_bytes * (MAX_BLOCK_THREADS / WAVE_SIZE / SIMD_COUNT) : waves;
    waves = by_registers < waves ? by_registers : waves;
    return by_lds < waves ? by_lds : waves;
}

static uint32_t argument_segment_size(const GpuFunction *kernel)
{
    return kernel->reads_hidden_arguments ? hidden_offset(kernel) + HIDDEN_BYTES
                                          : align_up(kernel->argument_bytes, WORD_BYTES);
}

static void write_descriptor(MachineFunction *mf, unsigned lds_bytes)
{
    static const char *const input_switches[] = {"user_sgpr_dispatch_ptr",        "user_sgpr_queue_ptr",
                                                 "user_sgpr_kernarg_segment_ptr", "user_sgpr_dispatch_id",
                                                 "system_sgpr_workgroup_id_x",    "system_sgpr_workgroup_id_y",
                                                 "system_sgpr_workgroup_id_z"};
    const GpuFunction *gpu = gpu_of(mf);
    const Resources *resources = &gpu->resources;
    Output *out = mf->file->out;
    const struct {
        const char *name;
        unsigned value;
    } fields[] = {
        {"group_segment_fixed_size", lds_bytes},
        {"private_segment_fixed_size", resources->stack_bytes},
        {"enable_private_segment", resources->stack_bytes || resources->has_unbounded_stack},
        {"uses_dynamic_stack", resources->has_unbounded_stack},
        {"kernarg_size", argument_segment_size(gpu)},
        {"system_vgpr_workitem_id", gpu->thread_dimensions ? gpu->thread_dimensions - 1 : 0},
        {"next_free_vgpr", resources->vector_registers},
        {"next_free_sgpr", resources->scalar_registers},
        {"accum_offset", align_up(resources->vector_registers, 4)},
        {"float_denorm_mode_32", 3}, /* the assembler would flush them */
    };
    write_text(out, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t6\n\t.amdhsa_kernel ");
    write_symbol(mf->file, mf->fn->symbol);
    write_char(out, '\n');
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        write_format(out, "\t\t.amdhsa_%s %u\n", fields[i].name, fields[i].value);
    for (size_t i = 0; i < COUNT_OF(input_switches); i++)
        write_format(out, "\t\t.amdhsa_%s %u\n", input_switches[i], resources->inputs >> i & 1U);
    write_text(out, "\t.end_amdhsa_kernel\n");
}

static void write_argument(Output *out, uint32_t offset, uint32_t size, const char *kind, const char *suffix)
{
    write_format(out, "      - { .offset: %u, .size: %u, .value_kind: %s%s }\n", offset, size, kind, suffix);
}

/* For a pointer into LDS, the runtime sets aside as much as the launch asks for. */
static const char *argument_kind(const Parameter *parameter)
{
    unsigned space = address_space(parameter->type);
    if (!is_pointer(parameter->type) || parameter->flags & PASS_BY_VALUE || space == SPACE_PRIVATE)
        return "by_value";
    return space == SPACE_LOCAL ? "dynamic_shared_pointer, .address_space: local, .pointee_align: 16"
                                : "global_buffer, .address_space: global";
}

/* Returns their greatest alignment. */
static uint32_t write_arguments(Output *out, const MachineFunction *mf)
{
    static const struct {
        const char *kind;
        uint8_t offset, size;
    } triples[] = {{"hidden_block_count_", HIDDEN_BLOCK_COUNTS, 4},
                   {"hidden_group_size_", HIDDEN_BLOCK_SIZES, 2},
                   {"hidden_remainder_", 18, 2},
                   {"hidden_global_offset_", 40, 8}};
    static const char *const dimensions[] = {"x", "y", "z"};
    const Signature *signature = function_signature(mf->fn);
    uint32_t end = 0, alignment = 8, hidden = hidden_offset(gpu_of(mf));
    write_text(out,
               signature->parameter_count || gpu_of(mf)->reads_hidden_arguments ? "    .args:\n" : "    .args: []\n");
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        uint32_t offset = kernel_parameter_offset(parameter, end),
                 own_alignment = kernel_parameter_offset(parameter, 1);
        end = offset + kernel_parameter_size(parameter);
        alignment = own_alignment > alignment ? own_alignment : alignment;
        write_argument(out, offset, end - offset, argument_kind(parameter), "");
    }
    if (!gpu_of(mf)->reads_hidden_arguments)
        return alignment;
    for (size_t i = 0; i < COUNT_OF(triples); i++)
        for (size_t k = 0; k < COUNT_OF(dimensions); k++)
            write_argument(out, hidden + triples[i].offset + k * triples[i].size, triples[i].size, triples[i].kind,
                           dimensions[k]);
    write_argument(out, hidden + 64, 2, "hidden_grid_dims", "");
    return alignment;
}

/* In YAML's single quotes only the quote itself is special. The tag keeps a name such as `n` from being a truth value.
 */
static void write_name_field(Output *out, const char *key, const char *name, const char *suffix)
{
    write_format(out, "%s: !str '", key);
    for (; *name; name++)
        write_bytes(out, *name == '\'' ? "''" : *name == '\n' ? "?" : name, *name == '\'' ? 2 : 1);
    write_format(out, "%s'\n", suffix);
}

static void write_kernel_metadata(const MachineFunction *mf, unsigned lds_bytes)
{
    Output *out = &gpu_file(mf->file)->metadata;
    const Resources *resources = &gpu_of(mf)->resources;
    const char *name = symbol_name(mf->fn->module, mf->fn->symbol);
    write_name_field(out, "  - .name", name, "");
    write_name_field(out, "    .symbol", name, ".kd");
    uint32_t alignment = write_arguments(out, mf);
    write_format(out,
                 "    .kernarg_segment_size: %u\n"
                 "    .kernarg_segment_align: %u\n"
                 "    .group_segment_fixed_size: %u\n"
                 "    .private_segment_fixed_size: %u\n"
                 "    .uses_dynamic_stack: %s\n"
                 "    .sgpr_count: %u\n"
                 "    .vgpr_count: %u\n"
                 "    .agpr_count: 0\n"
                 "    .wavefront_size: %d\n"
                 "    .max_flat_workgroup_size: %d\n",
                 argument_segment_size(gpu_of(mf)), alignment, lds_bytes, resources->stack_bytes,
                 resources->has_unbounded_stack ? "true" : "false", resources->scalar_registers + SPECIAL_SCALARS,
                 resources->vector_registers, WAVE_SIZE, MAX_BLOCK_THREADS);
}

void amdgpu_write_function_end(MachineFunction *mf)
{
    const Module *module = mf->fn->module;
    GpuFunction *gpu = gpu_of(mf);
    Resources *resources = &gpu->resources;
    resources->is_known = true;
    resources->vector_registers += resources->vector_registers == 0;
    SymbolNotes *notes = notes_on(mf->file, mf->fn->symbol);
    notes->resources = *resources;

    unsigned lds_bytes = notes->lds_bytes         ? notes->lds_bytes
                         : resources->may_use_lds ? gpu_file(mf->file)->shared_lds_bytes
                                                  : 0;
    if (lds_bytes > lds_capacity(module))
        report_error(module->diagnostics, symbol_at(module, mf->fn->symbol)->position,
                     "'%s' needs %u bytes of local memory, and %s has %u", symbol_name(module, mf->fn->symbol),
                     lds_bytes, processor_name(module), lds_capacity(module));
    write_format(mf->file->out, "; VGPRs: %u, SGPRs: %u, LDS: %u bytes, scratch: %s%u bytes, occupancy: %u\n",
                 resources->vector_registers, resources->scalar_registers + SPECIAL_SCALARS, lds_bytes,
                 resources->has_unbounded_stack ? "at least " : "", resources->stack_bytes,
                 occupancy(module, resources, lds_bytes));
    if (gpu->is_kernel) {
        write_descriptor(mf, lds_bytes);
        write_kernel_metadata(mf, lds_bytes);
    }
}

void amdgpu_write_file_end(CodeFile *file)
{
    Output *metadata = &gpu_file(file)->metadata;
    /* The processor fetches instructions ahead, so the code is followed by s_nop. */
    write_text(file->out, "\t.text\n\t.p2alignl\t6, 0xbf800000\n\t.fill\t256, 4, 0xbf800000\n");
    write_format(file->out,
                 "\t.amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.target: "
                 "amdgcn-amd-amdhsa--%s\namdhsa.kernels:%s%s...\n"
                 "\t.end_amdgpu_metadata\n",
                 processor_name(file->module), metadata->length ? "\n" : " []\n", output_text(metadata));
    output_free(metadata);
}
