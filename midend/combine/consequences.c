/* Simplifies a value by what a comparison says of its operands, in the arms of a select and under branches. The
 * reasoning is in consequences.rules; this file decides which relations are worth offering to it. */
#include "analysis/transfer.h"
#include "combine/engine.h"

enum { MAX_DEPTH = 4, MAX_SUBSTITUTION_DEPTH = 3 };

static bool is_arithmetic(Opcode op) { return op >= OP_ADD && op <= OP_SLE; }
static bool is_computed(Opcode op) { return is_arithmetic(op) || (op >= OP_TRUNC && op <= OP_SEXT); }

/* The one or two values that a comparison relates: its operands, or those of the operation that it tests. */
static bool find_related(const Function *fn, NodeId test, NodeId *related)
{
    if (!is_integer_comparison(node_op(fn, test)) || !is_integer(node_type(fn, operand(fn, test, 0))))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        NodeId value = operand(fn, test, side), other = operand(fn, test, !side);
        Opcode op = node_op(fn, value);
        bool is_opened = op == OP_AND || op == OP_OR || op == OP_UREM || op == OP_SREM;
        if (is_opened && (is_constant(fn, other) || other == operand(fn, value, 0) || other == operand(fn, value, 1))) {
            related[0] = operand(fn, value, 0);
            related[1] = operand(fn, value, !is_constant(fn, operand(fn, value, 1)));
            return node_op(fn, test) <= OP_NE;
        }
        related[side] = value;
    }
    return !is_constant(fn, related[0]) && !is_constant(fn, related[1]);
}

bool is_relation(const Function *fn, NodeId test) { return find_related(fn, test, (NodeId[2]){0}); }

/* A bit for each of the two values that the node is computed from, a few steps down. */
static unsigned find_mentions(const Function *fn, NodeId id, const NodeId *related, unsigned depth)
{
    unsigned found = (id == related[0]) | (id == related[1]) << 1;
    Opcode op = node_op(fn, id);
    if (!found && depth < MAX_DEPTH && is_computed(op))
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            found |= find_mentions(fn, operand(fn, id, i), related, depth + 1);
    return found;
}

static NodeId apply_consequences(Function *fn, NodeId value, NodeId condition)
{
    NodeShape shape = {.op = OP_SELECT, .type = node_type(fn, value)};
    NodeId given = build_unfolded(fn, shape, (NodeId[]){condition, value, build_poison(fn, shape.type)}, 3);
    return rewrite_node(fn, given, RULES_GIVEN);
}

NodeId simplify_given(Function *fn, NodeId value, const NodeId *relations, unsigned count)
{
    NodeId result = NO_NODE, previous = NO_NODE, related[2];
    for (unsigned i = 0; i < count && !result && is_arithmetic(node_op(fn, value)); i++) {
        NodeId test = relations[i];
        if (test == value || lane_count(node_type(fn, test)) != lane_count(node_type(fn, value)) ||
            !find_related(fn, test, related) || find_mentions(fn, value, related, 0) != 3)
            continue;
        result = apply_consequences(fn, value, test);
        if (!result && previous) {
            NodeShape both = {.op = OP_AND, .type = node_type(fn, test)};
            result = apply_consequences(fn, value, build_unfolded(fn, both, (NodeId[]){previous, test}, 2));
        }
        previous = test;
    }
    return result == value ? NO_NODE : result;
}

/* ---- Selects ---- */

/* The node with one value put for another, as far as the builder folds it. */
static NodeId substitute(Function *fn, NodeId id, NodeId from, NodeId to, unsigned depth)
{
    if (id == from)
        return to;
    Opcode op = node_op(fn, id);
    if (depth == MAX_SUBSTITUTION_DEPTH || is_pinned(fn, id) || !is_computed(op))
        return id;
    NodeId operands[MAX_OPERANDS];
    bool is_changed = false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        operands[i] = substitute(fn, operand(fn, id, i), from, to, depth + 1);
        is_changed |= operands[i] != operand(fn, id, i);
    }
    return is_changed ? build_node(fn, shape_of(fn, id), operands, operand_count(fn, id)) : id;
}

/* The node without its flags, if it is then poison only when one of the two values is. Otherwise NO_NODE. */
static NodeId without_poison(Function *fn, NodeId id, const NodeId *values, unsigned depth)
{
    if (id == values[0] || id == values[1] || facts_of(fn, id).is_never_poison)
        return id;
    Opcode op = node_op(fn, id);
    bool is_shift = op >= OP_SHL && op <= OP_ASHR;
    if (depth == MAX_SUBSTITUTION_DEPTH || is_pinned(fn, id) || !is_computed(op) ||
        (is_shift && facts_of(fn, operand(fn, id, 1)).unsigned_max >= lane_bits(node_type(fn, id))))
        return NO_NODE;
    NodeId operands[MAX_OPERANDS];
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        operands[i] = without_poison(fn, operand(fn, id, i), values, depth + 1);
        if (!operands[i])
            return NO_NODE;
    }
    return build_unfolded(fn, (NodeShape){.op = op, .type = node_type(fn, id)}, operands, operand_count(fn, id));
}

/* Whether `other` has the value of `arm` wherever the test holds, or is poison there. */
static bool agrees_given(Function *fn, NodeId test, NodeId arm, NodeId other)
{
    if (node_op(fn, test) == OP_EQ && is_integer(node_type(fn, operand(fn, test, 0)))) {
        NodeId from = operand(fn, test, 0), to = operand(fn, test, 1);
        NodeId image = substitute(fn, other, from, to, 0);
        if (image == arm || image == substitute(fn, arm, from, to, 0))
            return true;
    }
    return simplify_given(fn, other, &test, 1) == arm;
}

/* A form of `other` that can stand for both arms, or NO_NODE. */
static NodeId find_common_arm(Function *fn, NodeId test, NodeId arm, NodeId other)
{
    if (!agrees_given(fn, test, arm, other))
        return NO_NODE;
    NodeId related[2];
    if (!find_related(fn, test, related))
        related[0] = related[1] = operand(fn, test, 0);
    NodeId safe = without_poison(fn, other, related, 0);
    return safe && (safe == other || agrees_given(fn, test, arm, safe)) ? safe : NO_NODE;
}

NodeId simplify_arms(Function *fn, NodeId id)
{
    if (node_op(fn, id) != OP_SELECT || !is_integer(node_type(fn, id)))
        return NO_NODE;
    NodeId test = operand(fn, id, 0), arms[2] = {operand(fn, id, 1), operand(fn, id, 2)};
    if ((node_op(fn, test) != OP_EQ && node_op(fn, test) != OP_NE && !is_relation(fn, test)) ||
        lane_count(node_type(fn, test)) != lane_count(node_type(fn, id)) ||
        (!is_arithmetic(node_op(fn, arms[0])) && !is_arithmetic(node_op(fn, arms[1]))))
        return NO_NODE;
    bool is_freed[2] = {has_one_use(fn, arms[0]), has_one_use(fn, arms[1])};
    RuleBook book = begin_trial(fn);
    NodeId result = NO_NODE;
    for (unsigned side = 0; side < 2 && !result; side++) {
        NodeId holds = side ? build_not(fn, test) : test, other = arms[!side];
        result = find_common_arm(fn, holds, arms[side], other);
        NodeId simpler = !result && is_freed[side] ? simplify_given(fn, arms[side], &holds, 1) : NO_NODE;
        if (simpler)
            result = side ? build_select(fn, test, other, simpler) : build_select(fn, test, simpler, other);
    }
    end_trial(fn, book);
    return result;
}
