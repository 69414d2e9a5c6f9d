/* The callee's side of a call: its parameters, and the unnamed arguments that va_start finds. */
#include "x86_64/placement.h"

static NodeId find_parameter(Function *fn, Type type, uint32_t index)
{
    return find_node(fn, (NodeShape){.op = OP_PARAMETER, .type = type, .immediate = index}, NULL, 0);
}

/* An aggregate that the caller has copied to the stack is a slot like any other, in the caller's frame. */
void note_parameters(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    Function *fn = mf->fn;
    X86Function *state = state_of(mf);
    Placement placement = place_parts(mf, function_signature(fn), false);
    state->parameter_flags = arena_array(mf->arena, uint8_t, placement.parts.count);
    state->incoming = fn->slots.count;
    list_push(&fn->arena, &fn->slots, (Slot){0, 8});
    for (uint32_t i = 0; i < placement.parts.count; i++) {
        const PartPlace *part = &placement.parts.items[i];
        state->parameter_flags[i] = part->is_in_register ? part->parameter->flags : 0;
        NodeId parameter = part->parameter->flags & PASS_BY_VALUE ? find_parameter(fn, TYPE_I64, i) : NO_NODE;
        if (parameter)
            replace_node(
                fn, parameter,
                build_with_integer(fn, OP_ADD, build_leaf(fn, OP_SLOT, TYPE_I64, state->incoming), part->offset));
    }
}

Value result_address_value(MachineFunction *mf)
{
    X86Function *state = state_of(mf);
    NodeId parameter = find_parameter(mf->fn, TYPE_I64, 0);
    if (!state->result_address)
        state->result_address =
            parameter && mf->fn->nodes[parameter].use_count ? value_of(mf, parameter) : create_temporary(mf, TYPE_I64);
    return state->result_address;
}

static Operands in_slot(uint32_t slot, uint32_t offset)
{
    return (Operands){{memory_at(place(OPERAND_SLOT, slot, (int32_t)offset))}, 1};
}

static void save_unnamed_registers(MachineFunction *mf, const MachineOperand *registers, uint32_t count)
{
    for (const MachineOperand *saved = registers; saved < registers + count; saved++) {
        unsigned position = 0;
        while (saved->reg < XMM0 && integer_arguments[position] != saved->reg)
            position++;
        Operands address = in_slot(state_of(mf)->save_area,
                                   saved->reg < XMM0 ? 8 * position : SAVED_INTEGER_BYTES + 16U * (saved->reg - XMM0));
        emit_store_value(mf, saved->reg < XMM0 ? TYPE_I64 : vector_type(TYPE_I64, 2), &address, saved->value);
    }
}

void translate_entry(MachineFunction *mf)
{
    X86Function *state = state_of(mf);
    Placement placement = place_parts(mf, function_signature(mf->fn), false);
    MachineOperand operands[MAX_CALL_OPERANDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < placement.parts.count; i++) {
        Value value = i || parameter_value(mf, 0) ? parameter_value(mf, i) : state->result_address;
        if (placement.parts.items[i].is_in_register && value)
            operands[count++] = fixed_in(writing(value), placement.parts.items[i].reg);
    }
    uint32_t named_count = count;
    for (unsigned i = placement.integer_count; state->starts_va_list && i < INTEGER_ARGUMENT_REGISTERS; i++)
        operands[count++] = fixed_in(writing(create_temporary(mf, TYPE_I64)), integer_arguments[i]);
    for (unsigned i = placement.vector_count; state->starts_va_list && i < VECTOR_ARGUMENT_REGISTERS; i++)
        operands[count++] = fixed_in(writing(create_temporary(mf, vector_type(TYPE_I64, 2))), XMM0 + i);
    emit(mf, X86_NOTHING, TYPE_VOID, operands, count);
    save_unnamed_registers(mf, operands + named_count, count - named_count);

    for (uint32_t i = 0; i < placement.parts.count; i++) {
        const PartPlace *part = &placement.parts.items[i];
        Operands address = in_slot(state->incoming, part->offset);
        if (part->is_in_register || !parameter_value(mf, i))
            continue;

        /* Nothing writes there, so it is as good as a spill slot. */
        Instruction *load = emit_load(mf, part->type, parameter_value(mf, i), &address);
        if (load)
            load->flags = IS_RECOMPUTABLE;
    }
}

void translate_va_start(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    X86Function *state = state_of(mf);
    Placement named = place_parts(mf, function_signature(mf->fn), false);
    Operands fields[4] = {0}, overflow = in_slot(state->incoming, named.stack_bytes),
             saved = in_slot(state->save_area, 0);
    static const int32_t offsets[] = {VA_INTEGER_OFFSET, VA_VECTOR_OFFSET, VA_OVERFLOW_AREA, VA_SAVE_AREA};
    for (unsigned i = 0; i < COUNT_OF(fields); i++)
        add_address(mf, &fields[i], operand(mf->fn, id, 0), offsets[i]);
    add_operand(&fields[0], immediate(8 * named.integer_count));
    add_operand(&fields[1], immediate(SAVED_INTEGER_BYTES + 16 * named.vector_count));
    emit_operands(mf, X86_MOV, TYPE_I32, &fields[0]);
    emit_operands(mf, X86_MOV, TYPE_I32, &fields[1]);
    emit_store_value(mf, TYPE_I64, &fields[2], emit_address(mf, &overflow));
    emit_store_value(mf, TYPE_I64, &fields[3], emit_address(mf, &saved));
    state->starts_va_list = true;
}
