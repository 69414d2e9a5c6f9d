/* Makes a test of one bit in a constant of a chain that tests one value against several constants, or short ranges,
 * that lie close together. ranges.rules says what each test accepts. Looks at a bounded chain. */
#include "analysis/transfer.h"
#include "combine/joined_tests.h"

enum { SET_BITS = 64, LEAST_MEMBERSHIP_TESTS = 3 };

typedef struct {
    NodeId subject;
    int64_t starts[2 * MAX_TESTS], lasts[2 * MAX_TESTS];
    unsigned count;
} Runs;

/* Adds the values for which the test, or its opposite, is true. False if they are not few, or are another subject's. */
static bool add_runs(Function *fn, Runs *runs, NodeId test, bool is_negated)
{
    NodeId range = restate_test(fn, test, is_negated, RULES_RANGES), offset = operand(fn, range, 0);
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

static NodeId test_membership(Function *fn, NodeId id)
{
    NodeId parts[2];
    Chain chain = {.op = read_join(fn, id, parts)};
    if (chain.op != OP_AND && chain.op != OP_OR)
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

bool merge_membership_tests(Function *fn, Arena scratch)
{
    (void)scratch;
    bool has_changed = false;
    /* The top of a chain is mostly its latest node. */
    for (NodeId id = fn->node_count; id-- > 1;) {
        Attempt attempt;
        if (node_type(fn, id) != TYPE_I1 || is_integer_comparison(node_op(fn, id)) || !fn->nodes[id].use_count ||
            !(fn->combiner->phases & RULES_COMBINE) || !begin_attempt(fn, id, &attempt))
            continue;
        NodeId first_new = fn->node_count;
        NodeId result = end_attempt(fn, &attempt, "test-membership", test_membership(fn, id));
        if (result) {
            replace_and_requeue(fn, id, result);
            has_changed = true;
        }
        delete_unused_since(fn, first_new);
    }
    return has_changed;
}
