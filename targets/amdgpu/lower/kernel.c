/* A kernel's arguments, which the launch leaves in memory. */
#include "amdgpu/lower/lower.h"

static NodeId load_argument(Function *fn, NodeId arguments, uint32_t offset, const Parameter *parameter)
{
    Type type = parameter->type;
    if (parameter->flags & PASS_BY_VALUE) {
        NodeId copy = build_slot(fn, parameter->size, parameter->alignment);
        NodeId operands[] = {copy, build_offset(fn, arguments, offset), build_integer(fn, TYPE_I64, parameter->size)};
        build_access(fn, OP_MEMCPY, TYPE_VOID, aligned_access(parameter->alignment), operands, COUNT_OF(operands));
        return build_cast(fn, OP_SPACECAST, type, copy);
    }
    /* The scalar unit loads only whole words. */
    bool is_narrow = type_bits(type) < WORD_BITS;
    NodeId address = build_offset(fn, arguments, offset & -WORD_BYTES);
    NodeId value = build_load(fn, is_narrow ? TYPE_I32 : type, address, aligned_access(WORD_BYTES));
    if (!is_narrow)
        return value;
    value = build_with_integer(fn, OP_LSHR, value, offset % WORD_BYTES * 8);
    return build_reinterpret(fn, type, build_resize(fn, integer_type(type_bits(type)), value, false));
}

void load_kernel_arguments(MachineFunction *mf)
{
    Function *fn = mf->fn;
    GpuFunction *gpu = gpu_of(mf);
    Signature signature = *function_signature(fn);
    uint32_t *offsets = arena_array(&fn->arena, uint32_t, signature.parameter_count);
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        offsets[i] = kernel_parameter_offset(&signature.parameters[i], gpu->argument_bytes);
        gpu->argument_bytes = offsets[i] + kernel_parameter_size(&signature.parameters[i]);
    }
    NodeId arguments = build_input(fn, INPUT_KERNEL_ARGUMENTS, TYPE_CONSTANT_POINTER);
    NodeId hidden = build_input(fn, INPUT_ARGUMENTS, TYPE_CONSTANT_POINTER);
    gpu->reads_hidden_arguments = fn->nodes[hidden].use_count > 0;
    replace_node(fn, hidden, build_offset(fn, arguments, hidden_offset(gpu)));

    fn->cursor = after_phis(fn, ENTRY_BLOCK);
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        NodeId parameter = build_parameter(fn, i);
        if (fn->nodes[parameter].use_count)
            replace_node(fn, parameter, load_argument(fn, arguments, offsets[i], &signature.parameters[i]));
    }
}
