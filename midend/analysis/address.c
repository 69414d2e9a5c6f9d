/* Takes addresses apart, a bounded distance down the graph. */
#include "analysis/address.h"

#include "ir/constant.h"

enum { MAX_ADDRESS_STEPS = 8, MAX_TERM_DEPTH = 6 };

bool commutes_with_extension(const Function *fn, NodeId id, Opcode extension)
{
    const Node *node = &fn->nodes[id];
    if (node->op == OP_OR)
        return node->flags & FLAG_DISJOINT;
    if (node->op != OP_ADD && node->op != OP_SUB && node->op != OP_MUL && node->op != OP_SHL)
        return false;
    return extension == OP_NONE || node->flags & (extension == OP_SEXT ? FLAG_NSW : FLAG_NUW);
}

static uint64_t extended_constant(const Function *fn, NodeId id, Opcode extension)
{
    return extension == OP_ZEXT ? fn->nodes[id].immediate : (uint64_t)signed_constant(fn, id);
}

static bool append_term(Address *address, AddressTerm term)
{
    for (uint32_t i = 0; i < address->term_count; i++) {
        if (address->terms[i].value == term.value && address->terms[i].extension == term.extension) {
            address->terms[i].scale += term.scale;
            return true;
        }
    }
    if (address->term_count == MAX_ADDRESS_TERMS)
        return false;
    address->terms[address->term_count++] = term;
    return true;
}

/* Returns false when there is no room for the terms. */
static bool add_term(const Function *fn, Address *address, AddressTerm term, unsigned depth)
{
    NodeId id = term.value;
    Opcode op = node_op(fn, id);
    if (is_simple_constant(fn, id)) {
        address->offset = (int64_t)((uint64_t)address->offset + extended_constant(fn, id, term.extension) * term.scale);
        return true;
    }
    if (depth == MAX_TERM_DEPTH)
        return append_term(address, term);
    if (op == OP_ZEXT || (op == OP_SEXT && term.extension != OP_ZEXT))
        return add_term(fn, address, (AddressTerm){operand(fn, id, 0), op, term.scale}, depth + 1);
    if (!commutes_with_extension(fn, id, term.extension))
        return append_term(address, term);

    AddressTerm left = {operand(fn, id, 0), term.extension, term.scale};
    AddressTerm right = {operand(fn, id, 1), term.extension, op == OP_SUB ? -term.scale : term.scale};
    if (op != OP_MUL && op != OP_SHL)
        return add_term(fn, address, left, depth + 1) && add_term(fn, address, right, depth + 1);
    if (!is_simple_constant(fn, right.value))
        return append_term(address, term);
    uint64_t factor = extended_constant(fn, right.value, term.extension);
    left.scale *= op == OP_MUL ? factor : (uint64_t)1 << (factor & 63);
    return add_term(fn, address, left, depth + 1);
}

Address decompose_address(const Function *fn, NodeId id)
{
    Address address = {.base = id};
    for (unsigned steps = 0; steps < MAX_ADDRESS_STEPS && node_op(fn, address.base) == OP_PTRADD; steps++) {
        Address longer = address;
        AddressTerm term = {operand(fn, address.base, 1), OP_NONE, 1};
        if (add_term(fn, &longer, term, 0))
            address = longer;
        else if (!append_term(&address, term))
            break;
        address.base = operand(fn, address.base, 0);
    }
    address.offset = sign_extend((uint64_t)address.offset, lane_bits(node_type(fn, id)));
    return address;
}

static bool has_term(const Address *address, AddressTerm term)
{
    for (uint32_t i = 0; i < address->term_count; i++) {
        const AddressTerm *own = &address->terms[i];
        if (own->value == term.value && own->extension == term.extension && own->scale == term.scale)
            return true;
    }
    return false;
}

bool have_same_variable_part(const Address *first, const Address *second)
{
    if (first->base != second->base || first->term_count != second->term_count)
        return false;
    for (uint32_t i = 0; i < first->term_count; i++)
        if (!has_term(second, first->terms[i]))
            return false;
    return true;
}

NodeId strip_constant_offset(const Function *fn, NodeId address, int64_t *offset)
{
    for (; node_op(fn, address) == OP_PTRADD && is_simple_constant(fn, operand(fn, address, 1));
         address = operand(fn, address, 0))
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)signed_constant(fn, operand(fn, address, 1)));
    return address;
}
