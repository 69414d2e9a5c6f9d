/* Simplifies a value by what a comparison says of its operands, in the arms of a select and under branches. The
 * reasoning is in consequences.rules; this file decides which relations are worth offering to it. */
#include "analysis/transfer.h"
#include "combine/engine.h"

enum { MAX_DEPTH = 4, MAX_SUBSTITUTION_DEPTH = 5 };

static bool is_arithmetic(Opcode op) { return op >= OP_ADD && op <= OP_SLE; }
static bool is_computed(Opcode op) { return is_arithmetic(op) || (op >= OP_TRUNC && op <= OP_SEXT); }

/* Whether the operation is tested against a constant or against one of its own operands. */
static bool is_tested_operation(const Function *fn, NodeId value, NodeId other)
{
    Opcode op = node_op(fn, value);
    return (op == OP_AND || op == OP_OR || op == OP_UREM || op == OP_SREM) &&
           (is_constant(fn, other) || other == operand(fn, value, 0) || other == operand(fn, value, 1));
}

/* What a comparison is about: its operands, or those of the operation that it tests. A constant is left out, and the
 * other value then stands twice. Returns whether facts about single values miss some of what it says. */
static bool find_related(const Function *fn, NodeId test, NodeId *related)
{
    NodeId owner = test;
    for (unsigned side = 0; side < 2 && node_op(fn, test) <= OP_NE; side++)
        if (is_tested_operation(fn, operand(fn, test, side), operand(fn, test, !side)))
            owner = operand(fn, test, side);
    if (owner != test && is_constant(fn, operand(fn, owner, 1)) && node_op(fn, operand(fn, owner, 0)) == OP_LSHR)
        owner = operand(fn, owner, 0);
    for (unsigned side = 0; side < 2; side++) {
        NodeId value = operand(fn, owner, is_constant(fn, operand(fn, owner, side)) ? !side : side);
        bool is_inverted = owner != test && node_op(fn, value) == OP_XOR;
        related[side] = is_inverted ? operand(fn, value, 0) : value;
    }
    return related[0] != related[1] || (owner != test && node_op(fn, owner) != OP_AND);
}

static bool compares_integers(const Function *fn, NodeId test)
{
    return is_integer_comparison(node_op(fn, test)) && is_integer(node_type(fn, operand(fn, test, 0)));
}

bool is_relation(const Function *fn, NodeId test)
{
    return compares_integers(fn, test) && find_related(fn, test, (NodeId[2]){0});
}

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
    Opcode op = node_op(fn, value);
    bool may_need_two = op == OP_UREM || op == OP_SREM || is_integer_comparison(op);
    NodeId result = NO_NODE, previous = NO_NODE, related[2];
    for (unsigned i = 0; i < count && !result && is_arithmetic(op); i++) {
        NodeId test = relations[i];
        if (test == value || !compares_integers(fn, test) ||
            lane_count(node_type(fn, test)) != lane_count(node_type(fn, value)))
            continue;
        find_related(fn, test, related);
        unsigned mentions = find_mentions(fn, value, related, 0);
        result = mentions == 3 ? apply_consequences(fn, value, test) : NO_NODE;
        if (!result && mentions && previous && may_need_two) {
            NodeShape both = {.op = OP_AND, .type = node_type(fn, test)};
            result = apply_consequences(fn, value, build_unfolded(fn, both, (NodeId[]){previous, test}, 2));
        }
        previous = mentions ? test : previous;
    }
    return result == value ? NO_NODE : result;
}

NodeId search_given(Function *fn, NodeId value, const NodeId *relations, unsigned count, Effort *effort)
{
    NodeId given[2], related[2];
    unsigned given_count = 0;
    for (unsigned i = 0;
         i < count && given_count < COUNT_OF(given) && effort->tries_left && is_arithmetic(node_op(fn, value)); i++) {
        find_related(fn, relations[i], related);
        if (relations[i] != value && find_mentions(fn, value, related, 0) == 3)
            given[given_count++] = relations[i];
    }
    return given_count ? search_node(fn, value, given, given_count, effort) : NO_NODE;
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
    if (depth == MAX_SUBSTITUTION_DEPTH || is_pinned(fn, id) || !is_computed(op))
        return NO_NODE;
    NodeId operands[MAX_OPERANDS];
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        operands[i] = without_poison(fn, operand(fn, id, i), values, depth + 1);
        if (!operands[i])
            return NO_NODE;
    }
    /* It is the new count that must be short: the old one's bounds may have rested on its flags. */
    if (op >= OP_SHL && op <= OP_ASHR && facts_of(fn, operands[1]).unsigned_max >= lane_bits(node_type(fn, id)))
        return NO_NODE;
    return build_unfolded(fn, (NodeShape){.op = op, .type = node_type(fn, id)}, operands, operand_count(fn, id));
}

/* Whether `other` has the value of `arm` wherever the test holds, or is poison there. */
static bool agrees_given(Function *fn, NodeId test, NodeId arm, NodeId other)
{
    if (node_op(fn, test) == OP_EQ) {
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
    find_related(fn, test, related);
    NodeId safe = without_poison(fn, other, related, 0);
    return safe && (safe == other || agrees_given(fn, test, arm, safe)) ? safe : NO_NODE;
}

/* What an arm comes to where the test says that an operand of it is a constant, if its operation then goes. */
static NodeId fold_given_constant(Function *fn, NodeId test, NodeId arm)
{
    NodeId from = operand(fn, test, 0), to = operand(fn, test, 1);
    if (node_op(fn, test) != OP_EQ || !is_constant(fn, to) || !is_arithmetic(node_op(fn, arm)))
        return NO_NODE;
    NodeId image = substitute(fn, arm, from, to, 0);
    for (uint32_t i = 0; i < operand_count(fn, arm); i++)
        if (image == operand(fn, arm, i))
            return image;
    return is_constant(fn, image) ? image : NO_NODE;
}

NodeId simplify_arms(Function *fn, NodeId id)
{
    if (node_op(fn, id) != OP_SELECT || !is_integer(node_type(fn, id)))
        return NO_NODE;
    NodeId test = operand(fn, id, 0), arms[2] = {operand(fn, id, 1), operand(fn, id, 2)};
    if (!compares_integers(fn, test) || lane_count(node_type(fn, test)) != lane_count(node_type(fn, id)) ||
        (!is_arithmetic(node_op(fn, arms[0])) && !is_arithmetic(node_op(fn, arms[1]))))
        return NO_NODE;
    bool is_freed[2] = {has_one_use(fn, arms[0]), has_one_use(fn, arms[1])};
    RuleBook book = begin_trial(fn);
    NodeId result = NO_NODE;
    for (unsigned side = 0; side < 2 && !result; side++) {
        NodeId holds = side ? build_not(fn, test) : test, other = arms[!side];
        if (!compares_integers(fn, holds))
            break;
        result = find_common_arm(fn, holds, arms[side], other);
        NodeId simpler = !result && is_freed[side] ? simplify_given(fn, arms[side], &holds, 1) : NO_NODE;
        if (!result && !simpler && is_freed[side])
            simpler = fold_given_constant(fn, holds, arms[side]);
        if (simpler)
            result = side ? build_select(fn, test, other, simpler) : build_select(fn, test, simpler, other);
    }
    end_trial(fn, book);
    return result;
}
