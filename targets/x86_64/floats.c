/* The forms of the SSE instructions, and of their three-operand AVX versions. */
#include "x86_64/instructions.h"

static void add_immediates(const Function *fn, Operands *operands, NodeId id, uint32_t first)
{
    for (uint32_t i = first; i < operand_count(fn, id); i++)
        add_operand(operands, immediate((int64_t)(fn->nodes[operand(fn, id, i)].immediate & 0xff)));
}

/* Without AVX, a whole register can only be read from aligned memory. */
static bool may_read_from_memory(const MachineFunction *mf, NodeId user, NodeId id)
{
    const Function *fn = mf->fn;
    if (!is_vector(node_type(fn, id)))
        return !info_of(node_op(fn, user))->reads_whole_register;
    return has_avx(mf) || node_op(fn, id) != OP_LOAD || fn->nodes[id].access.alignment_log2 >= 4;
}

static bool would_be_in_memory(const MachineFunction *mf, NodeId user, NodeId id)
{
    return may_read_from_memory(mf, user, id) && (is_foldable_load(mf, id) || is_constant(mf->fn, id));
}

static void add_sse_input(MachineFunction *mf, Operands *operands, NodeId user, NodeId id)
{
    if (may_read_from_memory(mf, user, id))
        add_input(mf, operands, id, MAY_BE_MEMORY);
    else if (is_constant(mf->fn, id) && is_foldable(mf, id))
        add_operand(operands, pooled(mf, id, 16));
    else
        add_operand(operands, read_node(mf, id));
}

void translate_sse_binary(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    bool commutes = operation_of(fn->module, node_op(fn, id))->is_commutative;
    bool is_swapped =
        commutes && would_be_in_memory(mf, id, operand(fn, id, 0)) && !would_be_in_memory(mf, id, operand(fn, id, 1));
    Operands operands = {
        {writing(result), with_flags(read_node(mf, operand(fn, id, is_swapped)), has_avx(mf) ? 0 : IS_TIED)}, 2};
    add_sse_input(mf, &operands, id, operand(fn, id, !is_swapped));
    /* With AVX, too, only the second can be read from a spill slot. */
    if (commutes && operands.items[2].kind == OPERAND_REGISTER)
        operands.items[1].flags |= COMMUTES;
    add_immediates(fn, &operands, id, 2);
    emit_operands(mf, node_op(fn, id), node_type(fn, id), &operands);
}

/* The part of the register that is kept comes from the source, so that the instruction waits for nothing else. */
static Operands merging_operands(MachineFunction *mf, NodeId source, Value result)
{
    MachineOperand read = read_node(mf, source);
    return (Operands){{writing(result), with_flags(read, has_avx(mf) ? 0 : IS_TIED), read}, 3};
}

void translate_sse_merging(MachineFunction *mf, NodeId id, Value result)
{
    Operands operands = merging_operands(mf, operand(mf->fn, id, 0), result);
    add_immediates(mf->fn, &operands, id, 1);
    emit_operands(mf, node_op(mf->fn, id), node_type(mf->fn, id), &operands);
}

/* The result takes the place of the addend (form 231), unless that is still needed or in memory (form 213). */
void translate_fused(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    NodeId first = operand(fn, id, 0), second = operand(fn, id, 1), addend = operand(fn, id, 2);
    bool keeps_addend = is_constant(fn, addend) || is_foldable_load(mf, addend) ||
                        (is_wanted(mf, addend) && node_op(fn, addend) != OP_PHI);
    if (would_be_in_memory(mf, id, first) || (keeps_addend && is_wanted(mf, first))) {
        first = second;
        second = operand(fn, id, 0);
    }
    Operands operands = {{writing(result), with_flags(read_node(mf, keeps_addend ? first : addend), IS_TIED),
                          read_node(mf, keeps_addend ? second : first)},
                         3};
    add_sse_input(mf, &operands, id, keeps_addend ? addend : second);
    emit_operands(mf, node_op(fn, id), node_type(fn, id), &operands)->detail = keeps_addend ? 213 : 231;
}

void translate_float_constant(MachineFunction *mf, NodeId id, Value result)
{
    Type type = node_type(mf->fn, id) == TYPE_F16 ? TYPE_F32 : node_type(mf->fn, id);
    if (is_constant_equal_to(mf->fn, id, 0))
        EMIT(mf, X86_FZERO, type, writing(result))->flags = IS_RECOMPUTABLE;
    else
        EMIT(mf, X86_FMOV, type, writing(result), pooled(mf, id, type_bytes(type)))->flags =
            IS_RECOMPUTABLE | IS_PLAIN_LOAD;
}

static void convert_from_integer(MachineFunction *mf, NodeId source, Type type, Value result)
{
    /* The instruction waits for the register whose upper part it keeps. So that is a cleared one, or with AVX the one
     * that the allocator gives out last. */
    Operands operands = {{writing(result), sized(physical(XMM0 + VECTOR_REGISTERS - 1, 1, READS), 16)}, 2};
    if (!has_avx(mf)) {
        operands.items[1] = with_flags(reading(create_temporary(mf, type)), IS_TIED);
        EMIT(mf, X86_FZERO, type, writing(operands.items[1].value))->flags = IS_RECOMPUTABLE;
    }
    add_input(mf, &operands, source, MAY_BE_MEMORY);
    emit_operands(mf, type == TYPE_F32 ? X86_SCALAR_CVTSI2SS : X86_SCALAR_CVTSI2SD, node_type(mf->fn, source),
                  &operands);
}

void translate_conversion(MachineFunction *mf, NodeId id, Value result)
{
    enum { CURRENT_ROUNDING = 4 };
    const Function *fn = mf->fn;
    NodeId source = operand(fn, id, 0);
    Type type = node_type(fn, id), from = node_type(fn, source);
    if (is_integer(from)) {
        convert_from_integer(mf, source, type, result);
    } else if (is_integer(type)) {
        Operands operands = {{writing(result)}, 1};
        add_input(mf, &operands, source, MAY_BE_MEMORY);
        emit_operands(mf, from == TYPE_F32 ? X86_SCALAR_CVTTSS2SI : X86_SCALAR_CVTTSD2SI, type, &operands);
    } else if (from == TYPE_F16) {
        EMIT(mf, X86_SCALAR_CVTPH2PS, type, writing(result), read_node(mf, source));
    } else if (type == TYPE_F16) {
        EMIT(mf, X86_SCALAR_CVTPS2PH, type, writing(result), read_node(mf, source), immediate(CURRENT_ROUNDING));
    } else {
        Operands operands = merging_operands(mf, source, result);
        emit_operands(mf, type == TYPE_F64 ? X86_SCALAR_CVTSS2SD : X86_SCALAR_CVTSD2SS, type, &operands);
    }
}

void translate_bitcast(MachineFunction *mf, NodeId id, Value result)
{
    MachineOperand source = read_node(mf, operand(mf->fn, id, 0));
    bool is_long = type_bits(node_type(mf->fn, id)) == 64;
    if (class_of(mf, result).bank == class_of(mf, source.value).bank)
        EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(result), source);
    else
        EMIT(mf, is_long ? X86_SCALAR_MOVQ : X86_SCALAR_MOVD, is_long ? TYPE_I64 : TYPE_I32, writing(result), source);
}
