/* Gathers a tree of sums, differences and constant multiples into one multiple of each value plus a constant, and
 * rebuilds it if that is cheaper. No fixed pattern can do so, as the terms that meet may lie anywhere in the tree.
 * The new nodes have no flags, so they are poison only if a term is. Looks at a bounded number of nodes. */
#include "combine/sums.h"

#include "analysis/facts.h"

enum { MAX_VISITS = 24, MULTIPLY_COST = 2 };

bool is_linear(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op == OP_ADD || op == OP_SUB)
        return true;
    if ((op != OP_MUL && op != OP_SHL && op != OP_XOR) || !is_simple_constant(fn, operand(fn, id, 1)))
        return false;
    const Node *constant = &fn->nodes[operand(fn, id, 1)];
    unsigned width = lane_bits(constant->type);
    return op == OP_MUL || (op == OP_SHL ? constant->immediate < width : constant->immediate == low_mask(width));
}

void add_summand(Sum *sum, NodeId id, uint64_t factor)
{
    unsigned index = 0;
    while (index < sum->count && sum->terms[index].value != id)
        index++;
    sum->is_too_large |= index == MAX_TERMS;
    if (index == MAX_TERMS)
        return;
    if (index == sum->count)
        sum->terms[sum->count++] = (Summand){id, 0};
    sum->terms[index].factor = (sum->terms[index].factor + factor) & sum->mask;
}

void gather_terms(Sum *sum, NodeId id, uint64_t factor, bool is_freed)
{
    const Function *fn = sum->fn;
    if (is_simple_constant(fn, id)) {
        sum->constant = (sum->constant + factor * fn->nodes[id].immediate) & sum->mask;
        return;
    }
    bool can_open = sum->visits < MAX_VISITS && is_linear(fn, id);
    is_freed &= !sum->visits || has_one_use(fn, id);
    sum->met_shared |= can_open && !is_freed;
    if (!can_open || (!is_freed && !sum->opens_shared)) {
        add_summand(sum, id, factor);
        return;
    }
    Opcode op = node_op(fn, id);
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    sum->visits++;
    sum->saving += !is_freed ? 0 : op == OP_MUL ? MULTIPLY_COST : 1;
    if (op == OP_MUL || op == OP_SHL) {
        uint64_t constant = fn->nodes[right].immediate;
        gather_terms(sum, left, op == OP_MUL ? factor * constant : factor << constant, is_freed);
        return;
    }
    gather_terms(sum, left, op == OP_XOR ? -factor : factor, is_freed); /* ~x is -x + -1 */
    gather_terms(sum, right, op == OP_SUB ? -factor : factor, is_freed);
}

static bool is_subtracted(const Sum *sum, Summand term)
{
    return !is_power_of_two(term.factor) && is_power_of_two(-term.factor & sum->mask);
}

static uint64_t size_of_factor(const Sum *sum, Summand term)
{
    return is_subtracted(sum, term) ? -term.factor & sum->mask : term.factor;
}

unsigned cost_of_sum(const Sum *sum)
{
    unsigned cost = 0, term_count = 0;
    bool has_positive = false;
    for (unsigned i = 0; i < sum->count; i++) {
        uint64_t size = size_of_factor(sum, sum->terms[i]);
        cost += size <= 1 ? 0 : is_power_of_two(size) ? 1 : MULTIPLY_COST;
        term_count += size != 0;
        has_positive |= size && !is_subtracted(sum, sum->terms[i]);
    }
    return cost + term_count - (has_positive && !sum->constant);
}

/* The terms that are added come first. The constant comes last, unless there is nothing else to subtract from. */
NodeId build_sum(Function *fn, const Sum *sum, Type type)
{
    NodeId total = NO_NODE, constant = build_constant(fn, type, sum->constant);
    for (unsigned subtracts = 0; subtracts < 2; subtracts++) {
        for (unsigned i = 0; i < sum->count; i++) {
            Summand term = sum->terms[i];
            if (!term.factor || is_subtracted(sum, term) != subtracts)
                continue;
            NodeId part = build_binary(fn, OP_MUL, term.value, build_constant(fn, type, size_of_factor(sum, term)));
            total = total ? build_binary(fn, subtracts ? OP_SUB : OP_ADD, total, part) : part;
        }
        if (!total) {
            total = constant;
            constant = NO_NODE;
        }
    }
    return constant ? build_binary(fn, OP_ADD, total, constant) : total;
}

NodeId gather_sum(Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if (!is_linear(fn, id) || lane_bits(type) > 64 || lane_bits(type) == 1 ||
        (!is_linear(fn, operand(fn, id, 0)) && !is_linear(fn, operand(fn, id, 1))))
        return NO_NODE;
    /* Only the top of a tree is tried. */
    if (has_one_use(fn, id) && is_linear(fn, fn->uses[fn->nodes[id].first_use].user))
        return NO_NODE;
    for (bool opens_shared = false;; opens_shared = true) {
        Sum sum = {.fn = fn, .mask = low_mask(lane_bits(type)), .opens_shared = opens_shared};
        gather_terms(&sum, id, 1, true);
        if (!sum.is_too_large && cost_of_sum(&sum) < sum.saving)
            return build_sum(fn, &sum, type);
        if (opens_shared || !sum.met_shared)
            return NO_NODE;
    }
}

/* Where a sum cannot wrap, the terms that are multiples of the divisor leave a remainder, and pass a quotient. */
NodeId divide_sum(Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if ((op != OP_UDIV && op != OP_UREM) || is_pinned(fn, id) || !is_simple_constant(fn, operand(fn, id, 1)) ||
        lane_bits(type) > 64 || node_op(fn, operand(fn, id, 0)) != OP_ADD || !has_one_use(fn, operand(fn, id, 0)))
        return NO_NODE;
    uint64_t divisor = fn->nodes[operand(fn, id, 1)].immediate;
    Sum rest = {.fn = fn, .mask = low_mask(lane_bits(type))}, whole = rest;
    gather_terms(&rest, operand(fn, id, 0), 1, true);
    Wide most = rest.constant;
    for (unsigned i = 0; i < rest.count && most <= rest.mask; i++) {
        Summand *term = &rest.terms[i];
        most += (Wide)term->factor * facts_of(fn, term->value).unsigned_max;
        if (term->factor && term->factor % divisor == 0) {
            add_summand(&whole, term->value, term->factor / divisor);
            term->factor = 0;
        }
    }
    if (rest.is_too_large || most > rest.mask || !whole.count)
        return NO_NODE;
    NodeId divided = build_binary(fn, op, build_sum(fn, &rest, type), operand(fn, id, 1));
    return op == OP_UREM ? divided : build_binary(fn, OP_ADD, build_sum(fn, &whole, type), divided);
}
