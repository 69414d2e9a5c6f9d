/* Every rule fires on a graph made from its own pattern, and what the engine builds has the value of what it matched.
 * The prover shows that a rule is true; this shows that the matcher finds it and that it can be built. */
#include "samples.h"

#include "targets.h"

#include <stdio.h>

enum { MAX_TRIES = 200000, WANTED_FIRINGS = 4, EXTRA_TRIES = 200, INPUT_COUNT = 4 };

static bool toss_coin(void *sandbox, Function *fn, unsigned predicate, NodeId id)
{
    (void)fn, (void)predicate, (void)id;
    return random_below(sandbox, 2);
}

static bool keeps_value(Sandbox *sandbox, NodeId old, NodeId new)
{
    for (unsigned i = 0; i < INPUT_COUNT; i++) {
        Value before, after;
        uint64_t seed = random_below(sandbox, UINT32_MAX);
        if (interpret(sandbox, old, seed, &before) != EVALUATED)
            continue;
        Evaluation outcome = interpret(sandbox, new, seed, &after);
        if (outcome == EVALUATED ? !refines(&after, &before) : outcome != EVALUATION_UNKNOWN)
            return false;
    }
    return true;
}

static NodeId apply_rule(Sandbox *sandbox, const Rule *rule, NodeId root)
{
    Combiner *combiner = attach_combiner(sandbox->fn, 0);
    combiner->features = ~rule->absent_features;
    combiner->client = (RuleClient){.context = sandbox, .holds = toss_coin};
    sandbox->fn->fold = NULL;
    /* Some rules are for a root with one use, and some for one with more. */
    for (unsigned uses = random_below(sandbox, 3); uses > 0 && node_type(sandbox->fn, root) != TYPE_VOID; uses--)
        BUILD(sandbox->fn, OP_RETURN, TYPE_VOID, root);
    return rewrite_node(sandbox->fn, root, rule->phases);
}

/* `firing_lines` counts the firings of each written rule, of which loops make several copies. */
static bool check_rule(Sandbox *sandbox, const Rule *rule, Table *firing_lines)
{
    const char *path = rule_text(sandbox->set, rule->path), *name = rule_text(sandbox->set, rule->name);
    unsigned firings = 0, samples = 0;
    for (unsigned tries = 0; firings < WANTED_FIRINGS && tries < (firings ? EXTRA_TRIES : MAX_TRIES); tries++) {
        if (!sandbox->fn || sandbox->fn->node_count > 1)
            start_function(sandbox);
        NodeId old = build_sample(sandbox, rule), new = old ? apply_rule(sandbox, rule, old) : NO_NODE;
        samples += old != NO_NODE;
        firings += new != NO_NODE;
        bool may_round_once = term_at(sandbox->set, rule->pattern)->flags & FLAG_CONTRACT;
        if (new && !may_round_once && !keeps_value(sandbox, old, new)) {
            printf("%s:%u: %s changed the value of\n    ", path, rule->line, name);
            print_expression(sandbox, old);
            printf("\n => ");
            print_expression(sandbox, new);
            printf("\n");
            return false;
        }
    }
    *table_slot(&sandbox->module->arena, firing_lines, pair_key(rule->path, rule->line)) += firings;
    if (samples && !firings)
        printf("%s:%u: %s never fired\n", path, rule->line, name);
    return firings || !samples;
}

/* A target's own rules come before the generic ones in its set. */
static unsigned check_rules(const Target *target)
{
    Sandbox sandbox;
    open_sandbox(&sandbox, target);
    uint32_t count = sandbox.set->rules.count, own_count = count - (target ? generic_rules.rules.count : 0);
    bool *is_disabled = memset(arena_array(&sandbox.module->arena, bool, count), true, count);
    rule_book_of(sandbox.module)->is_disabled = is_disabled;
    unsigned failures = 0;
    Table firing_lines = {0};
    for (uint32_t i = 0; i < own_count; i++) {
        is_disabled[i] = false;
        sandbox.random = i;
        failures += !check_rule(&sandbox, &sandbox.set->rules.items[i], &firing_lines);
        is_disabled[i] = true;
    }
    /* A loop may make a copy that exists at no size, but some copy must fire. */
    for (const Rule *rule = sandbox.set->rules.items; rule < sandbox.set->rules.items + own_count; rule++) {
        if (table_get(&firing_lines, pair_key(rule->path, rule->line)))
            continue;
        printf("%s:%u: no copy of this rule fired\n", rule_text(sandbox.set, rule->path), rule->line);
        failures++;
    }
    printf("%s: %u rules, %u failures\n", sandbox.module->target->name, own_count, failures);
    close_sandbox(&sandbox);
    return failures;
}

int main(void)
{
    unsigned failures = check_rules(NULL);
    for (const Target *const *target = all_targets; *target; target++)
        failures += check_rules(*target);
    return failures > 0;
}
