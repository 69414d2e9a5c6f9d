/* What the algorithms put in the place of a node refines it, on random graphs of all operations. Each must also fire
 * often, or this would show nothing. */
#include "graphs.h"

#include <stdio.h>

enum { FUNCTION_COUNT = 100000, INPUT_COUNT = 4, MIN_FIRINGS = 100 };

static NodeId (*const algorithms[])(Function *, NodeId) = {fold_known_value, trace_lanes, drop_undemanded};
static unsigned firings[COUNT_OF(algorithms)];

static bool keeps_value(Sandbox *sandbox, NodeId old, NodeId new)
{
    for (unsigned input = 0; input < INPUT_COUNT; input++) {
        Value before, after;
        if (interpret(sandbox, old, sandbox->random + input, &before) != EVALUATED)
            continue;
        Evaluation outcome = interpret(sandbox, new, sandbox->random + input, &after);
        if (outcome == EVALUATED ? !refines(&after, &before) : outcome != EVALUATION_UNKNOWN)
            return false;
    }
    return true;
}

static const char *check_graph(Sandbox *sandbox, NodeId *culprit)
{
    static const char *const faults[] = {"known-value changed it", "trace-lanes changed it",
                                         "drop-undemanded changed it"};
    Function *fn = sandbox->fn;
    NodeId root = random_graph(sandbox, TYPE_VOID, 2 + random_below(sandbox, 3));
    /* From the top down, since a result adds uses to the nodes below it. */
    for (*culprit = root; *culprit > NO_NODE; --*culprit)
        for (unsigned i = 0; i < COUNT_OF(algorithms) && operand_count(fn, *culprit) > 0; i++) {
            NodeId result = algorithms[i](fn, *culprit);
            if (!result || result == *culprit)
                continue;
            firings[i]++;
            if (!keeps_value(sandbox, *culprit, result))
                return faults[i];
        }
    return NULL;
}

int main(int argument_count, char **arguments)
{
    int status = check_random_functions(argument_count, arguments, FUNCTION_COUNT, check_graph);
    for (unsigned i = 0; i < COUNT_OF(algorithms); i++) {
        printf("algorithm %u fired %u times\n", i, firings[i]);
        status |= firings[i] < MIN_FIRINGS;
    }
    return status;
}
