/* The algorithms for bit tracing, joined tests, mixed and divided sums and the arms of selects keep every value. Each
 * gets random graphs of the kind that it looks for, many with a flaw that it must notice. The argument is the number of
 * each. */
#include "rules/samples.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_GRAPH_COUNT = 1500, INPUT_COUNT = 48, LEAST_FIRING_PERCENT = 1 };

static bool one_in(Sandbox *sandbox, uint32_t count) { return random_below(sandbox, count) == 0; }
static Type random_type(Sandbox *sandbox) { return integer_type(8U << random_below(sandbox, 4)); }
static NodeId parameter(Sandbox *sandbox, Type type, unsigned index)
{
    return build_leaf(sandbox->fn, OP_PARAMETER, type, index);
}
static NodeId with(Sandbox *sandbox, Opcode op, NodeId value, uint64_t bits)
{
    return build_with_integer(sandbox->fn, op, value, (int64_t)bits);
}

/* ---- Moved and counted bits ---- */

static uint64_t rarely_flawed(Sandbox *sandbox, uint64_t bits, unsigned width)
{
    return one_in(sandbox, 24) ? bits ^ (uint64_t)1 << random_below(sandbox, width) : bits;
}

/* Each stage exchanges neighbouring groups of bits, or adds them. */
static NodeId build_stages(Sandbox *sandbox)
{
    static const Opcode joins[] = {OP_OR, OP_ADD, OP_XOR};
    Function *fn = sandbox->fn;
    Type type = random_type(sandbox);
    unsigned width = lane_bits(type);
    NodeId value = build_resize(fn, type, parameter(sandbox, one_in(sandbox, 3) ? random_type(sandbox) : type, 0),
                                one_in(sandbox, 3));
    bool counts = one_in(sandbox, 3);
    for (unsigned size = counts || one_in(sandbox, 2) ? 1 : 8; size < width; size *= 2) {
        uint64_t mask = UINT64_MAX / (((uint64_t)1 << size) + 1);
        NodeId shifted =
            with(sandbox, one_in(sandbox, 6) ? OP_ASHR : OP_LSHR, value, rarely_flawed(sandbox, size, 3) % width);
        if (counts && one_in(sandbox, 2)) {
            value = with(sandbox, OP_AND, build_binary(fn, OP_ADD, value, shifted), mask);
            continue;
        }
        NodeId high = with(sandbox, OP_AND, shifted, rarely_flawed(sandbox, mask, width));
        NodeId low = with(sandbox, OP_AND, value, rarely_flawed(sandbox, mask, width));
        value = build_binary(fn, counts ? OP_ADD : joins[random_below(sandbox, 3)], high,
                             counts ? low : with(sandbox, OP_SHL, low, size));
    }
    if (one_in(sandbox, 3))
        value = with(sandbox, OP_SHL + random_below(sandbox, 3), value, random_below(sandbox, width));
    return one_in(sandbox, 3) ? build_resize(fn, random_type(sandbox), value, one_in(sandbox, 2)) : value;
}

/* ---- Tests. The values are bytes, so that random inputs meet the bounds. ---- */

static NodeId small_constant(Sandbox *sandbox, Type type)
{
    return one_in(sandbox, 2) ? random_constant(sandbox, type)
                              : build_integer(sandbox->fn, type, (int)random_below(sandbox, 20) - 4);
}

static NodeId build_view(Sandbox *sandbox, NodeId value)
{
    static const Opcode views[] = {OP_ADD, OP_AND, OP_AND, OP_XOR, OP_OR, OP_LSHR, OP_SHL, OP_ASHR};
    if (one_in(sandbox, 4))
        value = build_resize(sandbox->fn, TYPE_I32, value, one_in(sandbox, 2));
    if (one_in(sandbox, 2))
        return value;
    Opcode op = views[random_below(sandbox, COUNT_OF(views))];
    unsigned flags = (op == OP_ADD || op == OP_SHL) && one_in(sandbox, 2) ? FLAG_NSW : 0;
    return build_flagged(sandbox->fn, op, flags, value, small_constant(sandbox, node_type(sandbox->fn, value)));
}

static NodeId build_test(Sandbox *sandbox, NodeId left, NodeId right)
{
    bool is_swapped = one_in(sandbox, 2);
    return build_compare(sandbox->fn, OP_EQ + random_below(sandbox, 6), is_swapped ? right : left,
                         is_swapped ? left : right);
}

static NodeId build_joined(Sandbox *sandbox, Opcode op, unsigned count)
{
    Function *fn = sandbox->fn;
    if (count == 1) {
        /* A shift by any byte is mostly poison, which the tests before it must go on hiding. */
        NodeId value = parameter(sandbox, TYPE_I8, 0);
        NodeId view = one_in(sandbox, 4) ? build_binary(fn, OP_SHL, parameter(sandbox, TYPE_I8, 1), value)
                                         : build_view(sandbox, value);
        return build_test(sandbox, view, small_constant(sandbox, node_type(fn, view)));
    }
    unsigned first_count = 1 + random_below(sandbox, count - 1);
    NodeId first = build_joined(sandbox, op, first_count), second = build_joined(sandbox, op, count - first_count);
    if (op == OP_XOR || one_in(sandbox, 2))
        return build_binary(fn, op, first, second);
    NodeId decided = build_constant(fn, TYPE_I1, op == OP_OR);
    return build_select(fn, first, op == OP_OR ? decided : second, op == OP_OR ? second : decided);
}

static NodeId build_chain(Sandbox *sandbox)
{
    return build_joined(sandbox, OP_AND + random_below(sandbox, 3), 2 + random_below(sandbox, 4));
}

static NodeId build_set(Sandbox *sandbox)
{
    Function *fn = sandbox->fn;
    bool is_or = one_in(sandbox, 2);
    NodeId value = build_view(sandbox, parameter(sandbox, TYPE_I8, 0)), total = build_constant(fn, TYPE_I1, !is_or);
    int first = one_in(sandbox, 2) ? 0 : (int)random_below(sandbox, 256);
    for (unsigned left = 3 + random_below(sandbox, 4); left > 0; left--) {
        NodeId place = build_with_integer(fn, OP_ADD, value, -first - (int)random_below(sandbox, 70));
        NodeId test =
            build_compare(fn, OP_ULE, place,
                          build_constant(fn, node_type(fn, value), one_in(sandbox, 3) ? random_below(sandbox, 6) : 0));
        total = build_binary(fn, is_or ? OP_OR : OP_AND, total, is_or ? test : build_not(fn, test));
    }
    return total;
}

/* ---- Mixed sums ---- */

static NodeId build_gates(Sandbox *sandbox, const NodeId *leaves, unsigned leaf_count, unsigned depth)
{
    if (depth == 0 || one_in(sandbox, 4)) {
        NodeId leaf = leaves[random_below(sandbox, leaf_count)];
        return one_in(sandbox, 4) ? build_not(sandbox->fn, leaf) : leaf;
    }
    NodeId left = build_gates(sandbox, leaves, leaf_count, depth - 1);
    return build_binary(sandbox->fn, OP_AND + random_below(sandbox, 3), left,
                        build_gates(sandbox, leaves, leaf_count, depth - 1));
}

static NodeId build_mixture(Sandbox *sandbox)
{
    Function *fn = sandbox->fn;
    Type type = random_type(sandbox);
    NodeId leaves[3] = {parameter(sandbox, type, 0),
                        one_in(sandbox, 4) ? random_constant(sandbox, type) : parameter(sandbox, type, 1)};
    leaves[2] = one_in(sandbox, 2) ? parameter(sandbox, type, 2)
                                   : build_binary(fn, OP_ADD + random_below(sandbox, 2), leaves[0], leaves[1]);
    NodeId total = small_constant(sandbox, type);
    for (unsigned left = 2 + random_below(sandbox, 3), leaf_count = 2 + one_in(sandbox, 3); left > 0; left--) {
        NodeId term = build_gates(sandbox, leaves, leaf_count, 1 + one_in(sandbox, 4));
        term = one_in(sandbox, 3) ? build_binary(fn, OP_MUL, term, small_constant(sandbox, type)) : term;
        total = build_binary(fn, OP_ADD + random_below(sandbox, 2), total, term);
    }
    return total;
}

/* ---- Divided sums, of which some wrap ---- */

static NodeId build_divided_sum(Sandbox *sandbox)
{
    Function *fn = sandbox->fn;
    Type type = integer_type(8U << random_below(sandbox, 2));
    unsigned divisor = 3 + random_below(sandbox, 10);
    NodeId total = build_constant(fn, type, random_below(sandbox, 20));
    for (unsigned i = 0; i < 3; i++) {
        NodeId digit = with(sandbox, OP_AND, parameter(sandbox, type, i),
                            low_mask(1 + random_below(sandbox, lane_bits(type) - 3)));
        unsigned factor = (1 + random_below(sandbox, 3)) * (one_in(sandbox, 3) ? 1 : divisor);
        total = build_binary(fn, one_in(sandbox, 8) ? OP_SUB : OP_ADD, total, with(sandbox, OP_MUL, digit, factor));
    }
    return with(sandbox, one_in(sandbox, 2) ? OP_UDIV : OP_UREM, total, divisor);
}

/* ---- Selects whose arms may agree, and may be poison ---- */

static NodeId build_arm(Sandbox *sandbox, const NodeId *values, unsigned depth)
{
    static const Opcode ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_AND, OP_OR, OP_XOR, OP_SHL, OP_LSHR, OP_UMIN, OP_SMAX};
    if (depth == 0 || one_in(sandbox, 3))
        return values[random_below(sandbox, 3)];
    Opcode op = ops[random_below(sandbox, COUNT_OF(ops))];
    NodeId left = build_arm(sandbox, values, depth - 1), right = build_arm(sandbox, values, depth - 1);
    return build_flagged(sandbox->fn, op, op <= OP_MUL && one_in(sandbox, 2) ? FLAG_NSW << one_in(sandbox, 2) : 0, left,
                         right);
}

static NodeId build_choice(Sandbox *sandbox)
{
    Function *fn = sandbox->fn;
    NodeId values[3] = {parameter(sandbox, TYPE_I8, 0), parameter(sandbox, TYPE_I8, 1),
                        build_integer(fn, TYPE_I8, (int)random_below(sandbox, 3) - 1)};
    NodeId left = one_in(sandbox, 3) ? build_binary(fn, OP_AND, values[0], values[1]) : values[0],
           right = values[1 + one_in(sandbox, 2)];
    NodeId test = one_in(sandbox, 3) ? build_test(sandbox, left, right) : build_compare(fn, OP_EQ, left, right);
    NodeId first = build_arm(sandbox, values, one_in(sandbox, 2));
    return build_select(fn, test, first, build_arm(sandbox, values, 2));
}

/* ---- Checking ---- */

typedef struct {
    const char *algorithm;
    NodeId (*build)(Sandbox *sandbox);
    bool (*late_pass)(Function *fn, Arena scratch); /* runs after the worklist; may be NULL */
    bool has_fired;
} Family;

static void note_rewrite(void *observer, Function *fn, const Rewrite *rewrite)
{
    Family *family = observer;
    (void)fn;
    family->has_fired |= !strcmp(rewrite->name, family->algorithm);
}

static NodeId build_graph(Sandbox *sandbox, const Family *family, uint64_t seed)
{
    sandbox->random = seed;
    start_function(sandbox);
    return BUILD(sandbox->fn, OP_RETURN, TYPE_VOID, family->build(sandbox));
}

static bool keeps_value(Sandbox *sandbox, const Family *family, NodeId end, uint64_t seed)
{
    Function *fn = sandbox->fn;
    Value before[INPUT_COUNT], after;
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        interpret(sandbox, operand(fn, end, 0), seed + i, &before[i]);
    combine_function(fn, RULES_COMBINE);
    if (family->late_pass)
        family->late_pass(fn, fn->arena);
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        if (interpret(sandbox, operand(fn, end, 0), seed + i, &after) == EVALUATED && !refines(&after, &before[i]))
            return false;
    return !fn->combiner->is_exhausted;
}

static bool check_family(Family family, unsigned count)
{
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    rule_book_of(sandbox.module)->fired = note_rewrite;
    rule_book_of(sandbox.module)->observer = &family;
    unsigned firings = 0, failures = 0;
    for (uint64_t seed = 0; seed < count; seed++) {
        family.has_fired = false;
        if (!keeps_value(&sandbox, &family, build_graph(&sandbox, &family, seed), seed)) {
            printf("seed %llu changes its value or never settles: ", (unsigned long long)seed);
            print_expression(&sandbox, build_graph(&sandbox, &family, seed));
            printf("\n");
            failures++;
        }
        firings += family.has_fired;
    }
    close_sandbox(&sandbox);
    printf("%s: rewrote %u of %u graphs, %u failures\n", family.algorithm, firings, count, failures);
    return failures == 0 && 100 * firings >= LEAST_FIRING_PERCENT * count;
}

int main(int argument_count, char **arguments)
{
    static const Family families[] = {{"trace-bits", build_stages, NULL, false},
                                      {"merge-tests", build_chain, merge_membership_tests, false},
                                      {"test-membership", build_set, merge_membership_tests, false},
                                      {"untangle-mixture", build_mixture, NULL, false},
                                      {"divide-sum", build_divided_sum, search_function, false},
                                      {"simplify-arms", build_choice, NULL, false}};
    unsigned count = argument_count > 1 ? strtoul(arguments[1], NULL, 10) : DEFAULT_GRAPH_COUNT;
    bool is_well = true;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        is_well &= check_family(families[i], count);
    return !is_well;
}
