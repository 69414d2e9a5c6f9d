/* Merges two tests of one value anywhere in a chain of ands, or of ors. The reasoning is all in ranges.rules and
 * fields.rules: each test is rewritten into the one form that those merge, so that they need no rule for each pair of
 * spellings. This file finds the pairs, and keeps poison where `&&` and `||` kept it. Looks at a bounded chain. */
#include "analysis/address.h"
#include "analysis/alias.h"
#include "analysis/transfer.h"
#include "combine/engine.h"

enum { MAX_TESTS = 16, MAX_PEELED = 6, SET_BITS = 64, LEAST_MEMBERSHIP_TESTS = 3 };

typedef struct {
    Opcode op; /* and, or or xor */
    bool has_select;
    unsigned count;
    NodeId tests[MAX_TESTS]; /* in the order of evaluation */
} Chain;

/* ---- Chains ---- */

/* The operation that joins two truth values, with those in `parts`; or OP_NONE. */
static Opcode read_join(const Function *fn, NodeId id, NodeId *parts)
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

/* Adds the tests under `id`, of which there is room for `room`. */
static void gather_tests(const Function *fn, Chain *chain, NodeId id, unsigned room)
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

/* The value that a comparison with a constant is about, or NO_NODE. Only tests of one value are worth trying. */
static NodeId subject_of(const Function *fn, NodeId test)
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

/* The test, or its opposite, in the form that the rules of `phase` merge. The fold hook would undo that form. */
static NodeId restate(Function *fn, NodeId test, bool is_negated, unsigned phase)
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
        NodeId left = restate(fn, first, op == OP_OR, phases[i]), right = restate(fn, second, op == OP_OR, phases[i]);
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

/* ---- Tests of one value against several small constants ---- */

typedef struct {
    NodeId subject;
    int64_t starts[2 * MAX_TESTS], lasts[2 * MAX_TESTS];
    unsigned count;
} Runs;

/* Adds the values for which the test, or its opposite, is true. False if they are not few, or are another subject's. */
static bool add_runs(Function *fn, Runs *runs, NodeId test, bool is_negated)
{
    NodeId range = restate(fn, test, is_negated, RULES_RANGES), offset = operand(fn, range, 0);
    if (node_op(fn, range) != OP_ULE || node_op(fn, offset) != OP_SUB ||
        !is_simple_constant(fn, operand(fn, range, 1)) || !is_simple_constant(fn, operand(fn, offset, 1)) ||
        lane_bits(node_type(fn, offset)) > 64)
        return false;
    NodeId subject = operand(fn, offset, 0);
    int64_t start = signed_constant(fn, operand(fn, offset, 1)), twin = 0;
    uint64_t last = fn->nodes[operand(fn, range, 1)].immediate;
    /* Two values that differ in one bit have been merged into one test. */
    if (node_op(fn, subject) == OP_AND && is_simple_constant(fn, operand(fn, subject, 1)) && last == 0) {
        int64_t ignored = ~signed_constant(fn, operand(fn, subject, 1));
        twin =
            ignored > 0 && ignored < SET_BITS && is_power_of_two((uint64_t)ignored) && !(start & ignored) ? ignored : 0;
        subject = twin ? operand(fn, subject, 0) : subject;
    }
    if (last >= SET_BITS || start < INT32_MIN || start > INT32_MAX || (runs->count && subject != runs->subject))
        return false;
    runs->subject = subject;
    runs->starts[runs->count] = start;
    runs->lasts[runs->count++] = start + (int64_t)last;
    runs->starts[runs->count] = start + twin;
    runs->lasts[runs->count++] = start + twin + (int64_t)last;
    return true;
}

/* The set is a constant with a bit for each value, counted from the lowest. */
static NodeId build_membership(Function *fn, const Runs *runs)
{
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (unsigned i = 0; i < runs->count; i++) {
        lowest = signed_least(lowest, runs->starts[i]);
        highest = signed_most(highest, runs->lasts[i]);
    }
    lowest = lowest > 0 && highest < SET_BITS ? 0 : lowest;
    if (highest - lowest >= SET_BITS || lane_bits(node_type(fn, runs->subject)) < 8)
        return NO_NODE;
    uint64_t members = 0;
    for (unsigned i = 0; i < runs->count; i++)
        members |= low_mask((unsigned)(runs->lasts[i] - runs->starts[i] + 1)) << (runs->starts[i] - lowest);
    Type type = members > UINT32_MAX ? TYPE_I64 : TYPE_I32;
    NodeId place = build_with_integer(fn, OP_ADD, runs->subject, -lowest);
    NodeId is_near = build_compare(fn, OP_ULE, place, build_integer(fn, node_type(fn, place), highest - lowest));
    NodeId count = build_with_integer(fn, OP_AND, build_resize(fn, type, place, false), lane_bits(type) - 1);
    NodeId bits = build_binary(fn, OP_LSHR, build_constant(fn, type, members), count);
    NodeId both =
        build_binary(fn, OP_AND, build_resize(fn, TYPE_I8, bits, false), build_cast(fn, OP_ZEXT, TYPE_I8, is_near));
    return build_compare(fn, OP_NE, both, build_constant(fn, TYPE_I8, 0));
}

NodeId test_membership(Function *fn, NodeId id)
{
    NodeId parts[2];
    Chain chain = {.op = read_join(fn, id, parts)};
    if (node_type(fn, id) != TYPE_I1 || (chain.op != OP_AND && chain.op != OP_OR))
        return NO_NODE;
    gather_tests(fn, &chain, parts[0], MAX_TESTS - 1);
    gather_tests(fn, &chain, parts[1], MAX_TESTS - chain.count);
    bool is_set = chain.count >= LEAST_MEMBERSHIP_TESTS;
    for (unsigned i = 0; i < chain.count && is_set; i++)
        is_set = has_one_use(fn, chain.tests[i]) && subject_of(fn, chain.tests[i]) &&
                 subject_of(fn, chain.tests[i]) == subject_of(fn, chain.tests[0]);
    Runs runs = {0};
    RuleBook book = begin_trial(fn);
    for (unsigned i = 0; i < chain.count && is_set; i++)
        is_set = add_runs(fn, &runs, chain.tests[i], chain.op == OP_AND);
    end_trial(fn, book);
    NodeId is_member = is_set ? build_membership(fn, &runs) : NO_NODE;
    return is_member && chain.op == OP_AND ? build_not(fn, is_member) : is_member;
}

/* ---- Tests that neighbouring loads are all zeros, or all ones ---- */

/* False unless the tree of `op` has only plain loads of one block for leaves, and nothing else uses them. */
static bool gather_loads(const Function *fn, Chain *chain, NodeId id, unsigned depth)
{
    if (!has_one_use(fn, id) || chain->count == MAX_TESTS)
        return false;
    if (node_op(fn, id) == chain->op)
        return depth > 0 && gather_loads(fn, chain, operand(fn, id, 0), depth - 1) &&
               gather_loads(fn, chain, operand(fn, id, 1), depth - 1);
    chain->tests[chain->count++] = id;
    return is_plain(fn, id, OP_LOAD) && fn->nodes[id].block == fn->nodes[chain->tests[0]].block;
}

/* Sets the loads side by side in one value, which bit_tracing.c then loads as one. */
NodeId join_loads(Function *fn, NodeId id)
{
    Opcode test = node_op(fn, id);
    if (test != OP_EQ && test != OP_NE)
        return NO_NODE;
    NodeId tree = operand(fn, id, 0);
    Type type = node_type(fn, tree);
    Chain loads = {.op = node_op(fn, tree)};
    if ((loads.op != OP_OR && loads.op != OP_AND) || is_vector(type) || lane_bits(type) < 8 || lane_bits(type) > 32 ||
        !is_constant_equal_to(fn, operand(fn, id, 1), loads.op == OP_OR ? 0 : low_mask(lane_bits(type))) ||
        !gather_loads(fn, &loads, tree, MAX_TESTS) || !is_power_of_two(loads.count) ||
        loads.count * lane_bits(type) > 64)
        return NO_NODE;
    Address addresses[MAX_TESTS];
    uint64_t lowest = 0, covered = 0;
    for (unsigned i = 0; i < loads.count; i++) {
        addresses[i] = decompose_address(fn, operand(fn, loads.tests[i], 0));
        lowest = !i || addresses[i].offset < (int64_t)lowest ? (uint64_t)addresses[i].offset : lowest;
    }
    for (unsigned i = 0; i < loads.count; i++) {
        uint64_t place = (uint64_t)addresses[i].offset - lowest;
        covered |= place < 8 && have_same_variable_part(&addresses[0], &addresses[i])
                       ? low_mask(type_bytes(type)) << place
                       : 0;
    }
    if (covered != low_mask(loads.count * type_bytes(type)))
        return NO_NODE;
    Type wide = integer_type(loads.count * lane_bits(type));
    NodeId whole = build_constant(fn, wide, 0);
    for (unsigned i = 0; i < loads.count; i++) {
        int64_t shift = 8 * (addresses[i].offset - (int64_t)lowest);
        whole = build_binary(fn, OP_OR, whole,
                             build_with_integer(fn, OP_SHL, build_resize(fn, wide, loads.tests[i], false), shift));
    }
    return build_compare(fn, test, whole, build_integer(fn, wide, loads.op == OP_OR ? 0 : -1));
}
