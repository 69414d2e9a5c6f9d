/* The table of instructions, and the choice of a form for each node. */
#include "x86_64/instructions.h"

const InstructionInfo x86_instructions[X86_OPERATION_COUNT] = {
#include "x86_64/attributes.inc"
};

RegisterClass class_of_type(Type type)
{
    if (type == TYPE_F80)
        return (RegisterClass){BANK_X87, 1, 1, 16};
    if (is_vector(type) && lane_bits(type) == 1)
        return (RegisterClass){BANK_MASK, 1, 1, 8};
    if (is_vector(type))
        return (RegisterClass){BANK_VECTOR, 1, 1, type_bytes(type) < 16 ? 16 : type_bytes(type)};
    return (RegisterClass){is_float(type) ? BANK_VECTOR : BANK_GENERAL, 1, 1,
                           is_float(type) || lane_bits(type) > 32 ? 8 : 4};
}

static void translate_constant(MachineFunction *mf, NodeId id, Value result)
{
    (is_float(node_type(mf->fn, id)) ? translate_float_constant : translate_integer_constant)(mf, id, result);
}

static void translate_trap(MachineFunction *mf, NodeId id, Value result)
{
    (void)id, (void)result;
    emit(mf, X86_UD2, TYPE_VOID, NULL, 0);
}

/* The generic operations that selection leaves alone, because what they become depends on their surroundings. */
static Form *const generic_forms[OP_GENERIC_COUNT] = {
    [OP_CONSTANT] = translate_constant,
    [OP_GLOBAL] = translate_place,
    [OP_SLOT] = translate_place,
    [OP_UMULH] = translate_high_product,
    [OP_SMULH] = translate_high_product,
    [OP_UDIV] = translate_division,
    [OP_SDIV] = translate_division,
    [OP_UREM] = translate_division,
    [OP_SREM] = translate_division,
    [OP_FREEZE] = translate_resize,
    [OP_TRUNC] = translate_resize,
    [OP_ZEXT] = translate_resize,
    [OP_SEXT] = translate_resize,
    [OP_FPTRUNC] = translate_conversion,
    [OP_FPEXT] = translate_conversion,
    [OP_FPTOSI] = translate_conversion,
    [OP_SITOFP] = translate_conversion,
    [OP_BITCAST] = translate_bitcast,
    [OP_SELECT] = translate_select,
    [OP_LOAD] = translate_load,
    [OP_STORE] = translate_store,
    [OP_ATOMIC_UPDATE] = translate_atomic,
    [OP_COMPARE_EXCHANGE] = translate_atomic,
    [OP_FENCE] = translate_atomic,
    [OP_PREFETCH] = translate_prefetch,
    [OP_ALLOCA] = translate_stack_operation,
    [OP_STACK_SAVE] = translate_stack_operation,
    [OP_STACK_RESTORE] = translate_stack_operation,
    [OP_FRAME_ADDRESS] = translate_stack_operation,
    [OP_RETURN_ADDRESS] = translate_stack_operation,
    [OP_VA_START] = translate_va_start,
    [OP_TRAP] = translate_trap,
    [OP_CALL] = translate_call,
    [OP_ASM] = translate_inline_assembly,
    [OP_BRANCH] = translate_branch,
    [OP_SWITCH] = translate_switch,
    [OP_RETURN] = translate_return,
};

static Form *form_of(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op >= OP_GENERIC_COUNT ? !info_of(op)->form && info_of(op)->vector.text : is_vector_work(fn, id))
        return translate_vector;
    if (op == OP_STORE && stores_extracted_part(fn, id))
        return translate_vector;
    if (is_negated_comparison(fn, id))
        return translate_condition;
    if (op >= OP_GENERIC_COUNT)
        return info_of(op)->form;
    if (is_comparison(op))
        return translate_condition;
    bool is_arithmetic = op == OP_CONSTANT || (op >= OP_FADD && op <= OP_SITOFP);
    bool is_x87 = is_arithmetic && (node_type(fn, id) == TYPE_F80 ||
                                    (operand_count(fn, id) && node_type(fn, operand(fn, id, 0)) == TYPE_F80));
    return is_x87 ? translate_x87 : generic_forms[op];
}

void translate_x86_node(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Form *form = form_of(fn, id);
    Type type = node_type(fn, id);
    if (!form)
        refuse_node(fn, id);
    form(mf, id, result || type == TYPE_VOID || type == TYPE_TUPLE ? result : create_temporary(mf, type));
}
