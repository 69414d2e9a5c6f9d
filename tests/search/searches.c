/* The search and the algebra of polynomials keep every value, and let in no poison. They get random graphs in which a
 * few values meet again and again, with and without a condition that is given. The argument is their number. */
#include "analysis/transfer.h"
#include "rules/samples.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_GRAPH_COUNT = 3000, INPUT_COUNT = 96, MAX_VALUES = 16, LEAST_FOUND_PERCENT = 10 };

typedef struct {
    Sandbox *sandbox;
    NodeId values[MAX_VALUES];
    unsigned count;
    bool is_polynomial;
} Graph;

static bool one_in(Sandbox *sandbox, uint32_t count) { return random_below(sandbox, count) == 0; }

/* The latest values are the likeliest, so that the graph is deep. */
static NodeId pick_value(Graph *graph)
{
    uint64_t index =
        unsigned_most(random_below(graph->sandbox, graph->count), random_below(graph->sandbox, graph->count));
    return graph->values[index];
}

static NodeId pick_operand(Graph *graph)
{
    Sandbox *sandbox = graph->sandbox;
    Type type = node_type(sandbox->fn, graph->values[0]);
    return one_in(sandbox, 2)   ? pick_value(graph)
           : one_in(sandbox, 3) ? random_constant(sandbox, type)
                                : build_integer(sandbox->fn, type, (int)random_below(sandbox, 10) - 2);
}

static NodeId build_test(Graph *graph)
{
    Sandbox *sandbox = graph->sandbox;
    NodeId left = pick_value(graph), right = pick_operand(graph);
    bool is_swapped = one_in(sandbox, 2);
    NodeId test = build_compare(sandbox->fn, OP_EQ + random_below(sandbox, 6), is_swapped ? right : left,
                                is_swapped ? left : right);
    if (!one_in(sandbox, 4))
        return test;
    NodeId other = build_test(graph);
    return one_in(sandbox, 2) ? build_binary(sandbox->fn, OP_AND + random_below(sandbox, 3), test, other)
                              : build_select(sandbox->fn, test, other, build_constant(sandbox->fn, TYPE_I1, 0));
}

static NodeId build_step(Graph *graph)
{
    static const Opcode ops[] = {OP_ADD,  OP_SUB,  OP_MUL,  OP_AND,  OP_OR,   OP_XOR,     OP_SHL,
                                 OP_LSHR, OP_ASHR, OP_UMIN, OP_SMAX, OP_SMIN, OP_USUBSAT, OP_UADDSAT};
    Sandbox *sandbox = graph->sandbox;
    Function *fn = sandbox->fn;
    NodeId left = pick_value(graph), right = pick_operand(graph);
    Type type = node_type(fn, left);
    /* A polynomial is made of the first three operations and of divisions. */
    Opcode op = ops[random_below(sandbox, graph->is_polynomial ? 3 : COUNT_OF(ops))];
    bool may_wrap = op <= OP_MUL || op == OP_SHL;
    switch (graph->is_polynomial ? 5 + random_below(sandbox, 5) : random_below(sandbox, 12)) {
    case 0:
    case 1: return build_select(fn, build_test(graph), left, right);
    case 2: return build_resize(fn, type, build_test(graph), one_in(sandbox, 2));
    case 3: return build_resize(fn, type, build_resize(fn, TYPE_I8, left, false), one_in(sandbox, 2));
    case 4: return build_unary(fn, OP_ABS + random_below(sandbox, 4), left);
    case 6:
        return build_with_integer(fn, graph->is_polynomial ? OP_MUL : OP_AND, build_with_integer(fn, OP_AND, left, 7),
                                  2 + random_below(sandbox, 11));
    case 5: return build_with_integer(fn, OP_UDIV + random_below(sandbox, 4), left, 2 + random_below(sandbox, 5));
    default:
        return build_flagged(fn, op, may_wrap && one_in(sandbox, 3) ? FLAG_NSW << one_in(sandbox, 2) : 0, left, right);
    }
}

typedef enum { NOTHING_FOUND, FOUND_RIGHT, FOUND_WRONG } Outcome;

static Outcome search_graph(Sandbox *sandbox, uint64_t seed)
{
    sandbox->random = seed;
    start_function(sandbox);
    Function *fn = sandbox->fn;
    Graph graph = {.sandbox = sandbox, .is_polynomial = one_in(sandbox, 3)};
    Type type = integer_type(one_in(sandbox, 2) ? 8 : 8U << random_below(sandbox, 4));
    for (unsigned left = 1 + random_below(sandbox, 3); left > 0; left--, graph.count++)
        graph.values[graph.count] = build_leaf(fn, OP_PARAMETER, type, graph.count);
    for (unsigned left = 2 + random_below(sandbox, 5); left > 0; left--) {
        NodeId value = build_step(&graph);
        graph.values[graph.count++] = value;
    }
    NodeId root = one_in(sandbox, 3) ? build_test(&graph) : graph.values[graph.count - 1];
    NodeId given = one_in(sandbox, 4) ? build_test(&graph) : NO_NODE;
    BUILD(fn, OP_RETURN, TYPE_VOID, root);
    attach_combiner(fn, RULES_COMBINE);
    NodeId found = search_node(fn, root, &given, given != NO_NODE,
                               &(Effort){.tries_left = 1, .is_thorough = true, .scratch = &fn->arena});
    for (unsigned i = 0; found && i < INPUT_COUNT; i++) {
        Value holds = {.lanes = {1}}, before, after;
        if (given)
            interpret(sandbox, given, seed + i, &holds);
        interpret(sandbox, root, seed + i, &before);
        interpret(sandbox, found, seed + i, &after);
        if (!holds.poison && holds.lanes[0] && !refines(&after, &before)) {
            printf("seed %llu changes the value of ", (unsigned long long)seed);
            print_expression(sandbox, root);
            printf("\n");
            return FOUND_WRONG;
        }
    }
    return found ? FOUND_RIGHT : NOTHING_FOUND;
}

int main(int argument_count, char **arguments)
{
    unsigned count = argument_count > 1 ? strtoul(arguments[1], NULL, 10) : DEFAULT_GRAPH_COUNT,
             totals[FOUND_WRONG + 1] = {0};
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    for (uint64_t seed = 0; seed < count; seed++)
        totals[search_graph(&sandbox, seed)]++;
    close_sandbox(&sandbox);
    printf("rewrote %u of %u graphs, %u failures\n", totals[FOUND_RIGHT], count, totals[FOUND_WRONG]);
    return totals[FOUND_WRONG] || 100 * totals[FOUND_RIGHT] < LEAST_FOUND_PERCENT * count;
}
