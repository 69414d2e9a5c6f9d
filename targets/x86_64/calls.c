/* Calls and returns. */
#include "x86_64/placement.h"

enum { CALLER_SAVED = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI | 1 << RDI | 1 << R8 | 1 << R9 | 1 << R10 | 1 << R11 };
#define CLOBBERED_BY_CALLS \
    [BANK_GENERAL * BANK_WORDS] = CALLER_SAVED, [BANK_VECTOR * BANK_WORDS] = 0xffff, [BANK_MASK * BANK_WORDS] = 0xff

const RegisterSet call_clobbers = {{CLOBBERED_BY_CALLS}};
/* longjmp restores the real registers, but not the slots that pose as x87 ones. */
static const RegisterSet setjmp_clobbers = {{CLOBBERED_BY_CALLS, [BANK_X87 * BANK_WORDS] = 0xff}};

static Operands outgoing(uint32_t offset)
{
    Operands operands = {{memory_at(immediate(offset)), physical(RSP, 1, READS)}, 2};
    operands.items[0].modifiers |= HAS_BASE;
    return operands;
}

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
        Value count = create_temporary(mf, TYPE_I64), to = emit_address(mf, &destination);
        EMIT(mf, X86_MOV, TYPE_I32, writing(count), immediate(size))->flags = IS_RECOMPUTABLE;
        EMIT(mf, X86_COPY_BYTES, TYPE_VOID, hidden(fixed_in(reading(to), RDI)),
             hidden(fixed_in(read_node(mf, source), RSI)), hidden(fixed_in(reading(count), RCX)))
            ->clobbers = &clobbers;
        return;
    }
    uint32_t widest = has_features(mf->fn, FEATURE(SSE2)) ? 16 : 8;
    for (uint32_t done = 0, step; done < size; done += step) {
        step = size - done >= widest ? widest : 1U << floor_log2(size - done);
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

/* A function that was given its result's address must return it. */
static bool returns_address(const Signature *signature)
{
    return signature->parameter_count && signature->parameters[0].flags & PASS_RESULT_ADDRESS;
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
    return !returns_address(own) && !place_parts(mf, signature, false).stack_bytes;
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
    if (returns_address(signature))
        add_operand(&operands, hidden(fixed_in(reading(result_address_value(mf)), RAX)));
    emit_operands(mf, X86_RET, TYPE_VOID, &operands);
}
