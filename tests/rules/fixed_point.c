/* Random graphs, grown from the rules' own patterns so that rules meet each other, reach a fixed point with their
 * values unchanged. The arguments are the number of graphs and the first seed. */
#include "samples.h"

#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_GRAPH_COUNT = 10000, MAX_PATTERNS = 5, INPUT_COUNT = 6, MAX_SWEEPS = 6, TRAIL_LENGTH = 16 };

typedef struct {
    const char *names[TRAIL_LENGTH];
    unsigned count;
} Trail;

static void note_rewrite(void *observer, Function *fn, const Rewrite *rewrite)
{
    Trail *trail = observer;
    (void)fn;
    trail->names[trail->count++ % TRAIL_LENGTH] = rewrite->name;
}

static bool is_pure_pattern(const RuleSet *set, const Rule *rule)
{
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(set, listed_term(set, rule->matched, slot));
        if (term->kind == TERM_CALL && definition_at(set, term->operation)->class > CLASS_TRAPPING)
            return false;
    }
    return true;
}

/* Returns a `return` of the last value made, and of some others. */
static NodeId build_graph(Sandbox *sandbox, unsigned phases, uint32_t rule_count)
{
    NodeId results[MAX_PATTERNS];
    uint32_t count = 0;
    start_function(sandbox);
    for (unsigned left = 1 + random_below(sandbox, MAX_PATTERNS); left > 0;) {
        const Rule *rule =
            &sandbox->set->rules.items[random_below(sandbox, left > 1 ? sandbox->set->rules.count : rule_count)];
        NodeId first = sandbox->fn->node_count;
        NodeId root =
            rule->phases & phases && is_pure_pattern(sandbox->set, rule) ? build_sample(sandbox, rule) : NO_NODE;
        if (!root && random_below(sandbox, 1000))
            continue;
        for (NodeId id = first; id < sandbox->fn->node_count; id++)
            list_push(&sandbox->fn->arena, &sandbox->reusable, random_below(sandbox, 2) ? id : root ? root : id);
        if ((--left == 0 || !random_below(sandbox, 3)) && root)
            results[count++] = root;
    }
    return build_unfolded(sandbox->fn, (NodeShape){.op = OP_RETURN}, results, count);
}

static bool settles(Sandbox *sandbox, unsigned phases)
{
    RuleBook *book = rule_book_of(sandbox->module);
    bool (*sweep_rules)(Function *, unsigned) =
        phases & (RULES_LOWER | RULES_FORM) ? rewrite_backward : combine_function;
    book->exhausted_count = 0;
    for (unsigned sweep = 0; sweep < MAX_SWEEPS && !book->exhausted_count; sweep++)
        if (!sweep_rules(sandbox->fn, phases))
            return true;
    return false;
}

/* NULL if all is well. */
static const char *check_graph(Sandbox *sandbox, NodeId end, const unsigned *stages)
{
    Function *fn = sandbox->fn;
    Value before[MAX_PATTERNS][INPUT_COUNT], after;
    Evaluation outcomes[MAX_PATTERNS][INPUT_COUNT];
    for (uint32_t i = 0; i < operand_count(fn, end); i++)
        for (unsigned input = 0; input < INPUT_COUNT; input++)
            outcomes[i][input] = interpret(sandbox, operand(fn, end, i), input, &before[i][input]);
    for (; *stages; stages++)
        if (!settles(sandbox, *stages))
            return "rules go round in a circle";
    for (unsigned input = 0; input < INPUT_COUNT; input++) {
        bool is_defined = true;
        for (uint32_t i = 0; i < operand_count(fn, end); i++)
            is_defined &=
                outcomes[i][input] == EVALUATED && !before[i][input].poison; /* returning poison is undefined */
        for (uint32_t i = 0; i < operand_count(fn, end) && is_defined; i++) {
            Evaluation outcome = interpret(sandbox, operand(fn, end, i), input, &after);
            if (outcome == EVALUATED ? !refines(&after, &before[i][input]) : outcome != EVALUATION_UNKNOWN)
                return "a value changed";
        }
    }
    return NULL;
}

static unsigned check_graphs(const Target *target, uint64_t first_seed, unsigned count)
{
    static const unsigned stages[] = {RULES_COMBINE | RULES_TARGET, RULES_COMBINE | RULES_LOWER, RULES_FORM, 0};
    Sandbox sandbox;
    Trail trail;
    open_sandbox(&sandbox, target);
    rule_book_of(sandbox.module)->fired = note_rewrite;
    rule_book_of(sandbox.module)->observer = &trail;
    sandbox.options.features = ~(FeatureSet)0;
    uint32_t own_count = sandbox.set->rules.count - (target ? generic_rules.rules.count : 0);
    unsigned failures = 0, phases = stages[0] | stages[1] | stages[2];
    for (uint64_t seed = first_seed; seed < first_seed + count && own_count; seed++) {
        trail.count = 0;
        sandbox.random = seed;
        const char *fault = check_graph(&sandbox, build_graph(&sandbox, phases, own_count), stages);
        if (!fault)
            continue;
        failures++;
        printf("%s, seed %llu: %s; the last rewrites were", sandbox.module->target->name, (unsigned long long)seed,
               fault);
        for (unsigned i = trail.count > TRAIL_LENGTH ? trail.count - TRAIL_LENGTH : 0; i < trail.count; i++)
            printf(" %s", trail.names[i % TRAIL_LENGTH]);
        printf("\n    ");
        sandbox.random = seed;
        print_expression(&sandbox, build_graph(&sandbox, phases, own_count));
        printf("\n");
    }
    close_sandbox(&sandbox);
    return failures;
}

int main(int argument_count, char **arguments)
{
    unsigned count = argument_count > 1 ? strtoul(arguments[1], NULL, 10) : DEFAULT_GRAPH_COUNT;
    uint64_t first_seed = argument_count > 2 ? strtoull(arguments[2], NULL, 10) : 0;
    unsigned failures = check_graphs(NULL, first_seed, count);
    for (const Target *const *target = all_targets; *target; target++)
        failures += check_graphs(*target, first_seed, count / 4);
    return failures > 0;
}
