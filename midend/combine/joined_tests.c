/* Merges two tests of one value anywhere in a chain of ands, or of ors. The reasoning is all in ranges.rules and
 * fields.rules: each test is rewritten into the one form that those merge, so that they need no rule for each pair of
 * spellings. This file finds the pairs, and keeps poison where `&&` and `||` kept it. Looks at a bounded chain. */
#include "combine/joined_tests.h"

#include "analysis/address.h"
#include "analysis/transfer.h"

enum { MAX_PEELED = 6 };

/* ---- Chains ---- */

Opcode read_join(const Function *fn, NodeId id, NodeId *parts)
{
    Opcode op = node_op(fn, id);
    if ((op < OP_AND || op > OP_XOR) && op != OP_SELECT)
        return OP_NONE;
    parts[0] = operand(fn, id, 0);
    parts[1] = operand(fn, id, 1);
    if (op != OP_SELECT)
        return op;
    if (node_type(fn, parts[0]) != node_type(fn, id))
        return OP_NONE;
    if (is_constant_equal_to(fn, operand(fn, id, 2), 0))
        return OP_AND;
    parts[1] = operand(fn, id, 2);
    return is_constant_equal_to(fn, operand(fn, id, 1), 1) ? OP_OR : OP_NONE;
}

void gather_tests(const Function *fn, Chain *chain, NodeId id, unsigned room)
{
    NodeId parts[2];
    if (room < 2 || !has_one_use(fn, id) || read_join(fn, id, parts) != chain->op) {
        chain->tests[chain->count++] = id;
        return;
    }
    unsigned end = chain->count + room;
    chain->has_select |= node_op(fn, id) == OP_SELECT;
    gather_tests(fn, chain, parts[0], room - 1);
    gather_tests(fn, chain, parts[1], end - chain->count);
}

/* A merged test is poison only if its value is, and then so was the earlier of the two. It takes that one's place. */
static NodeId rebuild_chain(Function *fn, Chain *chain, unsigned first, unsigned second, NodeId merged)
{
    chain->tests[first] = merged;
    NodeId total = chain->tests[0], decided = build_constant(fn, node_type(fn, total), chain->op == OP_OR);
    for (unsigned i = 1; i < chain->count; i++) {
        NodeId test = chain->tests[i];
        if (i == second)
            continue;
        total = !chain->has_select   ? build_binary(fn, chain->op, total, test)
                : chain->op == OP_OR ? build_select(fn, total, decided, test)
                                     : build_select(fn, total, test, decided);
    }
    return total;
}

/* ---- Pairs ---- */

/* The only operand that is not a constant, or NO_NODE. */
static NodeId variable_operand(const Function *fn, NodeId id)
{
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    return is_constant(fn, right) ? left : is_constant(fn, left) ? right : NO_NODE;
}

NodeId subject_of(const Function *fn, NodeId test)
{
    NodeId id = is_integer_comparison(node_op(fn, test)) ? variable_operand(fn, test) : NO_NODE;
    for (unsigned i = 0; id && i < MAX_PEELED; i++) {
        Opcode op = node_op(fn, id);
        NodeId inner = op >= OP_TRUNC && op <= OP_SEXT                                   ? operand(fn, id, 0)
                       : op == OP_ADD || op == OP_SUB || (op >= OP_AND && op <= OP_ASHR) ? variable_operand(fn, id)
                                                                                         : NO_NODE;
        if (!inner)
            break;
        id = inner;
    }
    return id;
}

static bool are_adjacent_loads(const Function *fn, NodeId first, NodeId second)
{
    if (node_op(fn, first) != OP_LOAD || node_op(fn, second) != OP_LOAD || !has_one_use(fn, first) ||
        !has_one_use(fn, second))
        return false;
    Address one = decompose_address(fn, operand(fn, first, 0)), other = decompose_address(fn, operand(fn, second, 0));
    uint64_t distance = (uint64_t)one.offset - (uint64_t)other.offset, size = type_bytes(node_type(fn, first));
    return have_same_variable_part(&one, &other) && (distance == size || -distance == size);
}

static NodeId build_join(Function *fn, Opcode op, NodeId left, NodeId right)
{
    return build_unfolded(fn, (NodeShape){.op = op, .type = node_type(fn, left)}, (NodeId[]){left, right}, 2);
}

static NodeId rewrite_repeatedly(Function *fn, NodeId id, unsigned phase)
{
    NodeId next = id;
    for (unsigned i = 0; next && i < MAX_PEELED + 2; i++)
        next = rewrite_node(fn, id = next, phase);
    return id;
}

NodeId restate_test(Function *fn, NodeId test, bool is_negated, unsigned phase)
{
    FoldHook *fold = fn->fold;
    fn->fold = NULL;
    test = rewrite_repeatedly(fn, test, phase);
    if (is_negated)
        test = rewrite_repeatedly(fn, build_not(fn, test), phase);
    fn->fold = fold;
    return test;
}

/* An `or` is the opposite of the `and` of the opposites. */
static NodeId merge_by_rules(Function *fn, Opcode op, NodeId first, NodeId second)
{
    static const unsigned phases[] = {RULES_RANGES, RULES_FIELDS};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        NodeId left = restate_test(fn, first, op == OP_OR, phases[i]),
               right = restate_test(fn, second, op == OP_OR, phases[i]);
        NodeId merged = rewrite_node(fn, build_join(fn, op == OP_OR ? OP_AND : op, left, right), phases[i]);
        if (merged)
            return op == OP_OR ? build_not(fn, merged) : merged;
    }
    return NO_NODE;
}

static NodeId merge_pair(Function *fn, Opcode op, NodeId first, NodeId second)
{
    bool frees_a_test = has_one_use(fn, first) || has_one_use(fn, second) || fn->combiner->is_foreseeing;
    RuleBook book = begin_trial(fn);
    NodeId merged = merge_by_rules(fn, op, first, second);
    end_trial(fn, book);
    return frees_a_test || merged == first || merged == second || is_constant(fn, merged) ? merged : NO_NODE;
}

static bool is_any_comparison(Opcode op) { return is_integer_comparison(op) || (op >= OP_FOEQ && op <= OP_FUNO); }

/* Whether the comparison `second` can be poison only when the comparison `first` is. */
static bool shares_poison(Function *fn, NodeId first, NodeId second)
{
    if (!is_any_comparison(node_op(fn, first)) || !is_any_comparison(node_op(fn, second)))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        NodeId value = operand(fn, second, i);
        if (value != operand(fn, first, 0) && value != operand(fn, first, 1) && !facts_of(fn, value).is_never_poison)
            return false;
    }
    return true;
}

NodeId merge_tests(Function *fn, NodeId id)
{
    NodeId parts[2], subjects[MAX_TESTS];
    Opcode op = lane_bits(node_type(fn, id)) == 1 ? read_join(fn, id, parts) : OP_NONE;
    if (op == OP_NONE)
        return NO_NODE;
    Chain chain = {.op = op, .has_select = node_op(fn, id) == OP_SELECT};
    gather_tests(fn, &chain, parts[0], MAX_TESTS / 2);
    unsigned middle = chain.count;
    gather_tests(fn, &chain, parts[1], MAX_TESTS / 2);
    for (unsigned i = 0; i < chain.count; i++)
        subjects[i] = subject_of(fn, chain.tests[i]);
    /* Pairs on one side were tried when that side was visited. */
    for (unsigned second = middle; second < chain.count; second++) {
        for (unsigned first = middle; subjects[second] && first-- > 0;) {
            bool is_pair =
                subjects[first] == subjects[second] || are_adjacent_loads(fn, subjects[first], subjects[second]);
            NodeId merged = is_pair ? merge_pair(fn, op, chain.tests[first], chain.tests[second]) : NO_NODE;
            if (merged)
                return rebuild_chain(fn, &chain, first, second, merged);
        }
    }
    bool is_idle_select = node_op(fn, id) == OP_SELECT && shares_poison(fn, parts[0], parts[1]);
    return is_idle_select ? build_binary(fn, op, parts[0], parts[1]) : NO_NODE;
}
