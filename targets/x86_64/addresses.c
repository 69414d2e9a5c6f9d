/* Addressing modes: base + index * scale + displacement, where the displacement may name a slot or a symbol. Code is
 * always position-independent, so a symbol takes no registers beside it. */
#include "x86_64/instructions.h"

typedef struct {
    NodeId base, index;
    unsigned scale_log2;
    MachineOperand place; /* a slot, a symbol or nothing */
    int64_t displacement;
    unsigned folded_count; /* the instructions that it stands for */
    bool is_sum;           /* for lea: shared nodes are left alone, since something else may need their value */
} Address;

enum { MAX_DEPTH = 4 };

bool is_local_symbol(const Module *module, SymbolId id)
{
    const Symbol *symbol = symbol_at(module, id);
    bool is_defined = (symbol->is_defined || symbol->alias_of) && symbol->linkage != LINKAGE_INLINE_ONLY;
    if (symbol->linkage == LINKAGE_WEAK && !is_defined)
        return false;
    if (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE ||
        symbol->visibility == VISIBILITY_HIDDEN)
        return true;
    /* A program gets its own copy of a library's data. */
    return module->options->code_model != CODE_PIC &&
           (is_defined || (!symbol->is_function && !(symbol->flags & SYMBOL_THREAD_LOCAL)));
}

bool is_thread_local(const Function *fn, NodeId global)
{
    return symbol_at(fn->module, (SymbolId)fn->nodes[global].immediate)->flags & SYMBOL_THREAD_LOCAL;
}

/* Whether an instruction can name the address by itself. */
static bool is_place(const Function *fn, NodeId id)
{
    return node_op(fn, id) == OP_SLOT || (node_op(fn, id) == OP_GLOBAL && !is_thread_local(fn, id) &&
                                          is_local_symbol(fn->module, (SymbolId)fn->nodes[id].immediate));
}

static MachineOperand place_of(const Function *fn, NodeId id)
{
    return place(node_op(fn, id) == OP_SLOT ? OPERAND_SLOT : OPERAND_SYMBOL, (uint32_t)fn->nodes[id].immediate, 0);
}

/* Small enough to leave room for a slot's or a symbol's own offset. */
static bool is_near(int64_t displacement) { return displacement > -(1 << 30) && displacement < 1 << 30; }

static bool is_offset_place(const Function *fn, NodeId id)
{
    return node_op(fn, id) == X86_ADD && is_place(fn, operand(fn, id, 0)) && is_immediate(fn, operand(fn, id, 1)) &&
           is_near(signed_constant(fn, operand(fn, id, 1)));
}

bool is_cheap_node(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    return (is_constant(fn, id) && node_type(fn, id) != TYPE_F80) || is_place(fn, id) || is_offset_place(fn, id);
}

bool is_field_address(const Function *fn, NodeId id)
{
    enum { SEARCH_BUDGET = 6 };
    if (node_op(fn, id) != X86_ADD || node_type(fn, id) != TYPE_I64 || !is_immediate(fn, operand(fn, id, 1)) ||
        has_one_use(fn, operand(fn, id, 0)))
        return false;
    /* One that a phi takes is the next value of a pointer, and the old one had best die there. A comparison has no
     * use for it but in a register. */
    unsigned budget = SEARCH_BUDGET;
    for (UseId use = fn->nodes[id].first_use; use && budget--; use = fn->uses[use].next)
        if (node_op(fn, fn->uses[use].user) == OP_PHI || is_comparison(node_op(fn, fn->uses[use].user)))
            return false;
    return true;
}

static bool may_fold(const MachineFunction *mf, const Address *address, NodeId id)
{
    return is_offset_place(mf->fn, id) || is_field_address(mf->fn, id) ||
           (is_foldable(mf, id) && (!address->is_sum || has_one_use(mf->fn, id)));
}

static bool add_term(const MachineFunction *mf, Address *address, NodeId id, unsigned depth);

static bool add_both_terms(const MachineFunction *mf, Address *address, NodeId sum, unsigned depth)
{
    /* Taking one side apart may leave no room for the other, so each is also tried whole. */
    for (unsigned attempt = 0; attempt < 3; attempt++) {
        Address trial = *address;
        trial.folded_count++;
        if (add_term(mf, &trial, operand(mf->fn, sum, 0), attempt == 2 ? 0 : depth) &&
            add_term(mf, &trial, operand(mf->fn, sum, 1), attempt == 1 ? 0 : depth)) {
            *address = trial;
            return true;
        }
        if (!depth)
            break;
    }
    return false;
}

static bool add_scaled_term(const MachineFunction *mf, Address *address, NodeId shift)
{
    const Function *fn = mf->fn;
    NodeId index = operand(fn, shift, 0), count = operand(fn, shift, 1);
    if (address->index || !is_simple_constant(fn, count) || fn->nodes[count].immediate > 3 || !is_foldable(mf, shift))
        return false;
    address->scale_log2 = (unsigned)fn->nodes[count].immediate;
    address->folded_count++;
    if (node_op(fn, index) == X86_ADD && is_immediate(fn, operand(fn, index, 1)) && may_fold(mf, address, index)) {
        int64_t moved = address->displacement + signed_constant(fn, operand(fn, index, 1)) * (1 << address->scale_log2);
        if (is_near(moved)) {
            address->displacement = moved;
            index = operand(fn, index, 0);
        }
    }
    address->index = index;
    return true;
}

static bool add_term(const MachineFunction *mf, Address *address, NodeId id, unsigned depth)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    bool has_symbol = address->place.kind == OPERAND_SYMBOL, has_base = address->base || address->place.kind;
    if (is_immediate(fn, id)) {
        int64_t moved = address->displacement + signed_constant(fn, id);
        if (is_near(moved) || (node_type(fn, id) != TYPE_I64 && address->is_sum)) {
            address->displacement = (int32_t)moved;
            return true;
        }
    }
    if (!has_base && is_place(fn, id) && (op == OP_SLOT || (depth && !address->index))) {
        address->place = place_of(fn, id);
        address->folded_count++;
        return true;
    }
    if (depth && op == X86_ADD && may_fold(mf, address, id) && add_both_terms(mf, address, id, depth - 1))
        return true;
    if (has_symbol)
        return false;
    if (depth && op == X86_SHL && add_scaled_term(mf, address, id))
        return true;
    if (has_base && address->index)
        return false;
    *(has_base ? &address->index : &address->base) = id;
    return true;
}

static void add_matched(MachineFunction *mf, Operands *operands, const Address *address)
{
    MachineOperand displacement = address->place.kind ? address->place : immediate(address->displacement);
    if (address->place.kind)
        displacement.displacement = (int32_t)address->displacement;
    displacement.modifiers =
        IS_ADDRESS | address->scale_log2 | (address->base ? HAS_BASE : 0) | (address->index ? HAS_INDEX : 0);
    add_operand(operands, displacement);
    if (address->base)
        add_operand(operands, read_node(mf, address->base));
    if (address->index)
        add_operand(operands, read_node(mf, address->index));
}

void add_address(MachineFunction *mf, Operands *operands, NodeId id, int32_t offset)
{
    Address address = {.displacement = offset};
    add_term(mf, &address, id, MAX_DEPTH);
    add_matched(mf, operands, &address);
}

Value emit_address(MachineFunction *mf, const Operands *address)
{
    Value result = create_temporary(mf, TYPE_I64);
    Operands operands = {{writing(result), address->items[0], address->items[1]}, 1 + address->count};
    emit_operands(mf, X86_LEA, TYPE_I64, &operands)->flags = address->count == 1 ? IS_RECOMPUTABLE : 0;
    return result;
}

bool try_lea(MachineFunction *mf, NodeId id, Value result)
{
    Address address = {.is_sum = true};
    if (!add_both_terms(mf, &address, id, MAX_DEPTH - 1) || address.folded_count < 2)
        return false;
    Operands operands = {{writing(result)}, 1};
    add_matched(mf, &operands, &address);
    emit_operands(mf, X86_LEA, widened_type(node_type(mf->fn, id)), &operands)->flags =
        address.base || address.index ? 0 : IS_RECOMPUTABLE;
    return true;
}

static MachineOperand relocated(MachineOperand operand, Relocation relocation)
{
    operand.part = relocation;
    return memory_at(operand);
}

/* The local-exec, initial-exec and general-dynamic sequences of Drepper's "ELF handling for thread-local storage". */
static void translate_thread_local(MachineFunction *mf, MachineOperand symbol, Value result)
{
    const Module *module = mf->fn->module;
    MachineOperand thread_pointer = relocated(immediate(0), IN_THREAD_BLOCK);
    Value part = create_temporary(mf, TYPE_I64);
    if (module->options->code_model == CODE_PIC) {
        EMIT(mf, X86_THREAD_CALL, TYPE_I64, fixed_in(writing(result), RAX), symbol)->clobbers = &call_clobbers;
        state_of(mf)->has_calls = true;
    } else if (is_local_symbol(module, symbol.id)) {
        symbol.modifiers = HAS_BASE;
        EMIT(mf, X86_MOV, TYPE_I64, writing(part), thread_pointer);
        EMIT(mf, X86_LEA, TYPE_I64, writing(result), relocated(symbol, THREAD_OFFSET), reading(part));
    } else {
        EMIT(mf, X86_MOV, TYPE_I64, writing(part), relocated(symbol, THREAD_OFFSET_VIA_GOT));
        EMIT(mf, X86_ADD, TYPE_I64, writing(result), with_flags(reading(part), IS_TIED), thread_pointer);
    }
}

void translate_place(MachineFunction *mf, NodeId id, Value result)
{
    MachineOperand named = place_of(mf->fn, id);
    if (is_place(mf->fn, id))
        EMIT(mf, X86_LEA, TYPE_I64, writing(result), memory_at(named))->flags = IS_RECOMPUTABLE;
    else if (is_thread_local(mf->fn, id))
        translate_thread_local(mf, named, result);
    else
        EMIT(mf, X86_MOV, TYPE_I64, writing(result), relocated(named, VIA_GOT))->flags = IS_RECOMPUTABLE;
}
