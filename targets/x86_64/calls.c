/* Calls, returns, parameters and the stack. The front end has split aggregates already, so each part of a signature
 * takes the next register of its kind, or else the next place on the stack. */
#include "x86_64/instructions.h"

enum { CALLER_SAVED = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI | 1 << RDI | 1 << R8 | 1 << R9 | 1 << R10 | 1 << R11 };
#define CLOBBERED_BY_CALLS \
    [BANK_GENERAL * BANK_WORDS] = CALLER_SAVED, [BANK_VECTOR * BANK_WORDS] = 0xffff, [BANK_MASK * BANK_WORDS] = 0xff

const RegisterSet call_clobbers = {{CLOBBERED_BY_CALLS}};
/* longjmp restores the real registers, but not the slots that pose as x87 ones. */
static const RegisterSet setjmp_clobbers = {{CLOBBERED_BY_CALLS, [BANK_X87 * BANK_WORDS] = 0xff}};

static const Register integer_arguments[INTEGER_ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};

typedef struct {
    const Parameter *parameter;
    Type type;
    bool is_in_register;
    Register reg;
    uint32_t offset;
} PartPlace;

typedef struct {
    List(PartPlace) parts;
    unsigned integer_count, vector_count;
    uint32_t stack_bytes, stack_alignment;
} Placement;

static void place_part(Placement *placement, PartPlace *location, bool is_result, bool is_named)
{
    const Parameter *parameter = location->parameter;
    bool is_by_value = parameter->flags & PASS_BY_VALUE;
    X86Bank bank = is_by_value ? BANK_X87 : class_of_type(location->type).bank;
    uint32_t size = is_by_value ? parameter->size : location->type == TYPE_F80 ? 16 : type_bytes(location->type);
    location->is_in_register = true;
    if (bank == BANK_GENERAL && placement->integer_count < INTEGER_ARGUMENT_REGISTERS) {
        location->reg =
            is_result ? (placement->integer_count ? RDX : RAX) : integer_arguments[placement->integer_count];
        placement->integer_count++;
    } else if (bank == BANK_VECTOR && placement->vector_count < VECTOR_ARGUMENT_REGISTERS && (is_named || size <= 16)) {
        location->reg = XMM0 + placement->vector_count++;
    } else {
        uint32_t alignment = is_by_value ? parameter->alignment : size;
        location->is_in_register = false;
        location->offset = align_up(placement->stack_bytes, alignment > 8 ? alignment : 8);
        placement->stack_bytes = location->offset + align_up(size, 8);
        placement->stack_alignment = alignment > placement->stack_alignment ? alignment : placement->stack_alignment;
    }
}

static Placement place_parts(const MachineFunction *mf, const Signature *signature, bool is_result)
{
    Placement placement = {0};
    const Parameter *parameters = is_result ? signature->results : signature->parameters;
    uint32_t count = is_result ? signature->result_count : signature->parameter_count;
    placement.parts.items = arena_raw_array(mf->arena, PartPlace, placement.parts.capacity = count);
    for (uint32_t i = 0; i < count; i++) {
        PartPlace location = {.parameter = &parameters[i]};
        Type type = parameters[i].type;
        if (is_vector(type) && (lane_bits(type) == 1 || !is_power_of_two(lane_count(type))))
            report_fatal(mf->fn->module->diagnostics, mf->position,
                         "x86-64 has no convention for passing a vector of %u lanes of %u bits", lane_count(type),
                         lane_bits(type));
        for (uint32_t left = legal_parts(mf->fn, &mf->backend->legality, parameters[i].type, &location.type); left;
             left--) {
            place_part(&placement, &location, is_result, is_result || i < signature->fixed_count);
            list_push(mf->arena, &placement.parts, location);
        }
    }
    if (is_result && (placement.integer_count > 2 || placement.vector_count > 2 || placement.stack_bytes > 32))
        report_fatal(mf->fn->module->diagnostics, mf->position,
                     "the results do not fit the registers that return them");
    return placement;
}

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

static Operands in_slot(uint32_t slot, uint32_t offset)
{
    return (Operands){{memory_at(place(OPERAND_SLOT, slot, (int32_t)offset))}, 1};
}

static Operands outgoing(uint32_t offset)
{
    Operands operands = {{memory_at(immediate(offset)), physical(RSP, 1, READS)}, 2};
    operands.items[0].modifiers |= HAS_BASE;
    return operands;
}

static Value emit_address(MachineFunction *mf, const Operands *address, Value result)
{
    Operands operands = {{writing(result), address->items[0], address->items[1]}, 1 + address->count};
    emit_operands(mf, X86_LEA, TYPE_I64, &operands)->flags = address->count == 1 ? IS_RECOMPUTABLE : 0;
    return result;
}

/* ---- Calls ---- */

/* The value of an argument or a result, extended if the signature says so. */
static Value value_to_pass(MachineFunction *mf, NodeId id, const PartPlace *location)
{
    const Function *fn = mf->fn;
    uint32_t extension = location->parameter->flags & (PASS_SIGN_EXTENDED | PASS_ZERO_EXTENDED);
    if (is_field_address(fn, id) && !has_one_use(fn, id)) {
        Value address = create_temporary(mf, TYPE_I64);
        translate_binary(mf, id, address);
        return address;
    }
    if (!extension || lane_bits(location->type) >= 32 || node_op(fn, id) == OP_POISON)
        return fresh_value_of(mf, look_through(mf, id));
    if (is_extended_parameter(mf, id, extension == PASS_SIGN_EXTENDED))
        return value_of(mf, id);
    Value extended = create_temporary(mf, TYPE_I32);
    bool is_signed = extension == PASS_SIGN_EXTENDED;
    if (is_constant(fn, id))
        EMIT(mf, X86_MOV, TYPE_I32, writing(extended),
             immediate(is_signed ? signed_constant(fn, id) : (int64_t)fn->nodes[id].immediate))
            ->flags = IS_RECOMPUTABLE;
    else
        emit_extension(mf, extended, TYPE_I32, id, is_signed);
    return extended;
}

static void copy_to_stack(MachineFunction *mf, NodeId source, uint32_t offset, uint32_t size)
{
    enum { LONGEST_UNROLLED = 256 };
    if (size > LONGEST_UNROLLED) {
        static const RegisterSet clobbers = {{1 << RDI | 1 << RSI | 1 << RCX}};
        Operands destination = outgoing(offset);
        Value count = create_temporary(mf, TYPE_I64),
              to = emit_address(mf, &destination, create_temporary(mf, TYPE_I64));
        EMIT(mf, X86_MOV, TYPE_I32, writing(count), immediate(size))->flags = IS_RECOMPUTABLE;
        EMIT(mf, X86_COPY_BYTES, TYPE_VOID, hidden(fixed_in(reading(to), RDI)),
             hidden(fixed_in(read_node(mf, source), RSI)), hidden(fixed_in(reading(count), RCX)))
            ->clobbers = &clobbers;
        return;
    }
    for (uint32_t done = 0, step; done < size; done += step) {
        step = size - done >= 16 ? 16 : 1U << floor_log2(size - done);
        Type type = step == 16 ? vector_type(TYPE_I64, 2) : integer_type(8 * step);
        Operands from = {.count = 0}, to = outgoing(offset + done);
        Value part = create_temporary(mf, type);
        add_address(mf, &from, source, (int32_t)done);
        emit_load(mf, type, part, &from);
        emit_store_value(mf, type, &to, part);
    }
}

static void pass_on_stack(MachineFunction *mf, NodeId argument, const PartPlace *location)
{
    Operands address = outgoing(location->offset);
    Type type = location->type;
    if (location->parameter->flags & PASS_BY_VALUE)
        copy_to_stack(mf, argument, location->offset, location->parameter->size);
    else if (lane_bits(type) >= 32 && is_immediate(mf->fn, argument))
        EMIT(mf, X86_MOV, type, address.items[0], address.items[1], immediate_of(mf->fn, argument));
    else
        emit_store_value(mf, is_integer(type) && !is_vector(type) ? widened_type(type) : type, &address,
                         value_to_pass(mf, argument, location));
}

/* Whether the call can be a jump: the return that follows it passes on just its results. */
static bool is_tail_call(const MachineFunction *mf, NodeId call)
{
    const Function *fn = mf->fn;
    if (node_op(fn, call) != OP_CALL || !(fn->nodes[call].flags & FLAG_TAIL) ||
        symbol_at(fn->module, fn->symbol)->flags & SYMBOL_STACK_PROTECTOR)
        return false;
    NodeId next = fn->nodes[call].next;
    while (node_op(fn, next) == OP_RESULT)
        next = fn->nodes[next].next;
    if (node_op(fn, next) != OP_RETURN)
        return false;
    for (uint32_t i = 0; i < operand_count(fn, next); i++) {
        NodeId result = operand(fn, next, i);
        bool is_part =
            node_op(fn, result) == OP_RESULT && operand(fn, result, 0) == call && fn->nodes[result].immediate == i;
        if (!is_part && (result != call || i))
            return false;
    }
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[call].immediate),
                    *own = function_signature(fn);
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (i < own->result_count ? signature->results[i].flags != own->results[i].flags
                                  : signature->results[i].type == TYPE_F80)
            return false;
    /* A function that was given its result's address must return it. */
    bool returns_address = own->parameter_count && own->parameters[0].flags & PASS_RESULT_ADDRESS;
    return !returns_address && !place_parts(mf, signature, false).stack_bytes;
}

static void add_callee(MachineFunction *mf, Operands *operands, NodeId call, bool is_tail)
{
    const Function *fn = mf->fn;
    NodeId callee = operand(fn, call, 0);
    SymbolId symbol = direct_callee(fn, call);
    if (symbol) {
        add_operand(operands, place(OPERAND_SYMBOL, symbol, 0));
        operands->items[0].part = is_local_symbol(fn->module, symbol) ? AS_ITSELF : VIA_PLT;
    } else if (is_tail) {
        add_operand(operands, fixed_in(read_node(mf, callee), R11)); /* which the epilogue leaves alone */
    } else {
        add_input(mf, operands, callee, MAY_BE_MEMORY);
    }
}

enum { MAX_CALL_OPERANDS = 40 };

void translate_call(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    const Function *fn = mf->fn;
    X86Function *state = state_of(mf);
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
    Placement arguments = place_parts(mf, signature, false), results = place_parts(mf, signature, true);
    bool is_tail = is_tail_call(mf, id);
    state->has_calls |= !is_tail;
    state->outgoing_bytes =
        arguments.stack_bytes > state->outgoing_bytes ? arguments.stack_bytes : state->outgoing_bytes;
    state->outgoing_alignment =
        arguments.stack_alignment > state->outgoing_alignment ? arguments.stack_alignment : state->outgoing_alignment;
    for (uint32_t i = 0; i < arguments.parts.count; i++)
        if (!arguments.parts.items[i].is_in_register)
            pass_on_stack(mf, operand(fn, id, i + 1), &arguments.parts.items[i]);

    Operands callee = {.count = 0};
    add_callee(mf, &callee, id, is_tail);
    MachineOperand operands[MAX_CALL_OPERANDS];
    uint32_t count = callee.count;
    memcpy(operands, callee.items, count * sizeof *operands);
    for (const PartPlace *part = arguments.parts.items; part < arguments.parts.items + arguments.parts.count; part++)
        if (part->is_in_register)
            operands[count++] = fixed_in(
                reading(value_to_pass(mf, operand(fn, id, 1 + part - arguments.parts.items), part)), part->reg);
    if (signature->is_variadic) {
        Value vector_count = create_temporary(mf, TYPE_I32);
        EMIT(mf, X86_MOV, TYPE_I32, writing(vector_count), immediate(arguments.vector_count))->flags = IS_RECOMPUTABLE;
        operands[count++] = fixed_in(reading(vector_count), RAX);
    }
    for (uint32_t i = 0; i < results.parts.count && !is_tail; i++)
        if (results.parts.items[i].is_in_register && result_value(mf, id, i))
            operands[count++] = fixed_in(writing(result_value(mf, id, i)), results.parts.items[i].reg);

    Instruction *call = emit(mf, is_tail ? X86_TAIL_CALL : X86_CALL, TYPE_I64, operands, count);
    SymbolId symbol = direct_callee(fn, id);
    call->flags = symbol && symbol_at(fn->module, symbol)->flags & SYMBOL_RETURNS_TWICE ? RETURNS_TWICE : 0;
    call->clobbers = call->flags ? &setjmp_clobbers : &call_clobbers;
    for (uint32_t i = 0; i < results.parts.count && !is_tail; i++)
        if (!results.parts.items[i].is_in_register)
            EMIT(mf, X86_X87_FSTPT, TYPE_F80,
                 writing(result_value(mf, id, i) ? result_value(mf, id, i) : create_temporary(mf, TYPE_F80)));
}

void translate_return(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    const Function *fn = mf->fn;
    const Signature *signature = function_signature(fn);
    NodeId before = fn->nodes[id].previous;
    while (node_op(fn, before) == OP_RESULT)
        before = fn->nodes[before].previous;
    if (is_tail_call(mf, before))
        return;

    Placement results = place_parts(mf, signature, true);
    Operands operands = {.count = 0};
    for (uint32_t i = results.parts.count; i--;) {
        PartPlace part = results.parts.items[i];
        /* No caller relies on the bits above a narrow result. */
        if (part.is_in_register)
            add_operand(&operands,
                        hidden(fixed_in(reading(fresh_value_of(mf, look_through(mf, operand(fn, id, i)))), part.reg)));
        else
            push_x87(mf, operand(fn, id, i));
    }
    if (signature->parameter_count && signature->parameters[0].flags & PASS_RESULT_ADDRESS) {
        X86Function *state = state_of(mf);
        NodeId parameter = find_parameter(mf->fn, TYPE_I64, 0);
        if (!state->result_address)
            state->result_address =
                parameter && fn->nodes[parameter].use_count ? value_of(mf, parameter) : create_temporary(mf, TYPE_I64);
        add_operand(&operands, hidden(fixed_in(reading(state->result_address), RAX)));
    }
    emit_operands(mf, X86_RET, TYPE_VOID, &operands);
}

/* ---- The other side ---- */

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
    emit_store_value(mf, TYPE_I64, &fields[2], emit_address(mf, &overflow, create_temporary(mf, TYPE_I64)));
    emit_store_value(mf, TYPE_I64, &fields[3], emit_address(mf, &saved, create_temporary(mf, TYPE_I64)));
    state->starts_va_list = true;
}

/* The new object lies just above the place for outgoing arguments, which moves down with the stack pointer. */
static void translate_alloca(MachineFunction *mf, NodeId id, Value result)
{
    X86Function *state = state_of(mf);
    uint32_t alignment = mf->fn->nodes[id].immediate > 16 ? (uint32_t)mf->fn->nodes[id].immediate : 16;
    state->outgoing_alignment = alignment > state->outgoing_alignment ? alignment : state->outgoing_alignment;
    MachineOperand stack = physical(RSP, 1, READS | WRITES);
    Operands operands = {{stack}, 1};
    if (mf->fn->module->options->probes_stack) {
        static const RegisterSet clobbers = {{1 << R11}}; /* where inline assembly may have left a value */
        operands.items[0] = physical(R11, 1, READS | WRITES);
        EMIT(mf, X86_MOV, TYPE_I64, physical(R11, 1, WRITES), physical(RSP, 1, READS))->clobbers = &clobbers;
    }
    add_input(mf, &operands, operand(mf->fn, id, 0), MAY_BE_IMMEDIATE);
    emit_operands(mf, X86_SUB, TYPE_I64, &operands);
    EMIT(mf, X86_ALIGN_STACK, TYPE_VOID, operands.items[0], stack);
    EMIT(mf, X86_LEA, TYPE_I64, writing(result), in_slot(state->dynamic_base, 0).items[0]);
}

void translate_stack_operation(MachineFunction *mf, NodeId id, Value result)
{
    X86Function *state = state_of(mf);
    Opcode op = node_op(mf->fn, id);
    state->has_alloca |= op == OP_ALLOCA || op == OP_STACK_SAVE || op == OP_STACK_RESTORE;
    state->uses_frame_pointer |= op != OP_RETURN_ADDRESS;
    if (op == OP_ALLOCA)
        translate_alloca(mf, id, result);
    else if (op == OP_STACK_RESTORE)
        EMIT(mf, X86_MOV, TYPE_I64, physical(RSP, 1, WRITES), read_node(mf, operand(mf->fn, id, 0)));
    else if (op == OP_RETURN_ADDRESS)
        EMIT(mf, X86_MOV, TYPE_I64, writing(result), memory_at(place(OPERAND_SLOT, state->incoming, -8)));
    else
        EMIT(mf, X86_MOV, TYPE_I64, writing(result), physical(op == OP_STACK_SAVE ? RSP : RBP, 1, READS));
}
