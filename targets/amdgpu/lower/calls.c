/* Calls and their arguments, as far as they can be said in the graph. */
#include "amdgpu/lower/lower.h"

/* ---- Variadic functions take a pointer to a buffer of their extra arguments ---- */

static SignatureId with_buffer_parameter(Function *fn, Signature signature)
{
    Parameter *parameters = arena_array(&fn->arena, Parameter, signature.fixed_count + 1);
    for (uint32_t i = 0; i < signature.fixed_count; i++)
        parameters[i] = signature.parameters[i];
    parameters[signature.fixed_count].type = TYPE_POINTER;
    signature.parameters = parameters;
    signature.parameter_count = ++signature.fixed_count;
    signature.is_variadic = false;
    return intern_signature(fn->module, &signature);
}

static void build_copy_of(Function *fn, NodeId destination, NodeId source, uint64_t size)
{
    NodeId operands[] = {destination, source, build_integer(fn, TYPE_I64, (int64_t)size)};
    build_access(fn, OP_MEMCPY, TYPE_VOID, aligned_access(1), operands, COUNT_OF(operands));
}

static void pass_extra_arguments(Function *fn, NodeId call)
{
    Signature signature = *signature_at(fn->module, (SignatureId)fn->nodes[call].immediate);
    if (!signature.is_variadic)
        return;
    uint64_t size = 0;
    for (uint32_t i = signature.fixed_count; i < signature.parameter_count; i++)
        size += align_up(kernel_parameter_size(&signature.parameters[i]), WORD_BYTES);
    NodeId buffer = build_slot(fn, size ? size : WORD_BYTES, WORD_BYTES), next = buffer;
    for (uint32_t i = signature.fixed_count; i < signature.parameter_count; i++) {
        const Parameter *parameter = &signature.parameters[i];
        if (parameter->flags & PASS_BY_VALUE)
            build_copy_of(fn, next, operand(fn, call, i + 1), parameter->size);
        else
            build_store(fn, next, operand(fn, call, i + 1), aligned_access(WORD_BYTES));
        next = build_offset(fn, next, (int64_t)align_up(kernel_parameter_size(parameter), WORD_BYTES));
    }
    while (operand_count(fn, call) > signature.fixed_count + 1)
        remove_operand(fn, call, operand_count(fn, call) - 1);
    append_operand(fn, call, build_cast(fn, OP_SPACECAST, TYPE_POINTER, buffer));
    fn->nodes[call].immediate = with_buffer_parameter(fn, signature);
}

/* ---- A wave calls one function at a time ---- */

static void pass_on_result(Function *fn, NodeId old, NodeId result, BlockId join)
{
    NodeId phi = build_phi(fn, join, node_type(fn, old));
    append_operand(fn, phi, build_poison(fn, node_type(fn, old)));
    append_operand(fn, phi, result);
    replace_node(fn, old, phi);
}

/* Each round serves the lanes that want what the first one wants. The call must stay inside the loop, where its target
 * is uniform, so the same test is made again after it. */
static void call_lane_by_lane(Function *fn, NodeId call)
{
    InsertedLoop loop = begin_loop(fn, call);
    NodeId wanted = build_integer_bits(fn, operand(fn, call, 0));
    NodeId low = BUILD(fn, AMDGPU_READFIRSTLANE, TYPE_I32, BUILD(fn, AMDGPU_LOW, TYPE_I32, wanted));
    NodeId high = BUILD(fn, AMDGPU_READFIRSTLANE, TYPE_I32, BUILD(fn, AMDGPU_HIGH, TYPE_I32, wanted));
    NodeId target = BUILD(fn, AMDGPU_PAIR, TYPE_I64, low, high), differs = build_compare(fn, OP_NE, wanted, target);

    BlockId calling = create_block(fn), join = create_block(fn);
    build_branch(fn, differs, join, calling);
    fn->cursor = at_end(calling);
    NodeId *operands = arena_array(&fn->arena, NodeId, operand_count(fn, call));
    for (uint32_t i = 0; i < operand_count(fn, call); i++)
        operands[i] = i == 0 ? build_reinterpret(fn, TYPE_POINTER, target) : operand(fn, call, i);
    NodeId moved = build_copy(fn, fn, call, operands);
    while (node_op(fn, fn->nodes[call].next) == OP_RESULT) {
        NodeId old = fn->nodes[call].next;
        pass_on_result(fn, old, build_result(fn, moved, fn->nodes[old].immediate, node_type(fn, old)), join);
    }
    if (fn->nodes[call].use_count)
        pass_on_result(fn, call, moved, join);
    else
        delete_node(fn, call);
    build_jump(fn, join);
    fn->cursor = at_end(join);
    end_loop(fn, loop, differs);
}

/* ---- The walk ---- */

/* The front end leaves to libatomic what is not of 1, 2, 4 or 8 bytes, and a code object has no such library. */
static bool needs_libatomic(const Module *module, SymbolId callee)
{
    static const char prefix[] = "__atomic_";
    return !symbol_at(module, callee)->is_defined &&
           strncmp(symbol_name(module, callee), prefix, sizeof prefix - 1) == 0;
}

static void lower_pinned_node(Function *fn, NodeId id)
{
    Access word = aligned_access(WORD_BYTES);
    fn->cursor = before_node(fn, id);
    fn->position = fn->nodes[id].position;
    switch (node_op(fn, id)) {
    case OP_CALL:
        if (expand_math_call(fn, id))
            break;
        pass_extra_arguments(fn, id);
        if (!direct_callee(fn, id))
            call_lane_by_lane(fn, id);
        else if (signature_at(fn->module, symbol_at(fn->module, direct_callee(fn, id))->signature)->is_kernel)
            report_error(fn->module->diagnostics, fn->position, "a kernel can only be launched, not called");
        else if (needs_libatomic(fn->module, direct_callee(fn, id)))
            report_error(fn->module->diagnostics, fn->position,
                         "only atomic objects of 1, 2, 4 or 8 bytes are supported on AMDGPU");
        break;
    case OP_VA_START:
        build_store(fn, operand(fn, id, 0), build_parameter(fn, function_signature(fn)->parameter_count - 1), word);
        delete_node(fn, id);
        break;
    case OP_ASM: remove_assembly(fn, id); break;
    case OP_PREFETCH: delete_node(fn, id); break;
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
        report_error(fn->module->diagnostics, fn->position, "__builtin_%s is not supported on AMDGPU",
                     operation_of(fn->module, node_op(fn, id))->name);
        replace_node(fn, id, build_constant(fn, node_type(fn, id), 0));
        break;
    }
}

void lower_calls(MachineFunction *mf)
{
    Function *fn = mf->fn;
    if (gpu_of(mf)->is_kernel && (function_signature(fn)->is_variadic || function_signature(fn)->result_count))
        report_fatal(fn->module->diagnostics, symbol_at(fn->module, fn->symbol)->position, "a kernel cannot %s",
                     function_signature(fn)->is_variadic ? "be variadic" : "return a value");
    if (function_signature(fn)->is_variadic) {
        SignatureId signature = with_buffer_parameter(fn, *function_signature(fn));
        symbol_at(fn->module, fn->symbol)->signature = signature;
    }
    for (NodeId id = 1, end = fn->node_count; id < end; id++)
        if (node_op(fn, id) != OP_NONE && is_pinned(fn, id))
            lower_pinned_node(fn, id);
}

/* ---- Narrow arguments and results ---- */

static void extend_operands(Function *fn, NodeId id, uint32_t first, const Parameter *parameters, uint32_t count)
{
    for (uint32_t i = 0, next = first; i < count; i++) {
        Type part;
        uint32_t end = next + legal_parts(fn, &amdgpu_backend.legality, parameters[i].type, &part);
        for (; next < end; next++)
            if (parameters[i].flags & (PASS_SIGN_EXTENDED | PASS_ZERO_EXTENDED) || part == TYPE_I1)
                set_operand(
                    fn, id, next,
                    build_resize(fn, TYPE_I32, operand(fn, id, next), parameters[i].flags & PASS_SIGN_EXTENDED));
    }
}

void extend_passed_values(MachineFunction *mf)
{
    Function *fn = mf->fn;
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_NODE (fn, block, id) {
            fn->position = fn->nodes[id].position;
            if (node_op(fn, id) == OP_CALL) {
                const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
                extend_operands(fn, id, 1, signature->parameters, signature->parameter_count);
            } else if (node_op(fn, id) == OP_RETURN) {
                extend_operands(fn, id, 0, function_signature(fn)->results, function_signature(fn)->result_count);
            }
        }
}
