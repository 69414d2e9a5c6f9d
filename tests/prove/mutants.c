/* Spoils the built-in rules, by dropping a guard, adding a flag to the result or changing a number, and counts how
 * many of the mutants testing rejects. Some mutants are still true: a guard may only say when the rule pays, and a flag
 * may be justified. So with z3 the test is exact as well: none that testing rejects may be proved. */
#include "harness/check.h"
#include "prove/instances.h"
#include "prove/prove.h"
#include "prove/strategy.h"

enum { MUTANTS_OF_EACH_KIND = 150 };

typedef enum { DROP_GUARD, ADD_FLAG, CHANGE_NUMBER, MUTATION_COUNT } Mutation;

static const struct {
    const char *name;
    unsigned least_percent; /* that must be rejected */
} mutations[] = {{"a guard dropped", 70}, {"a flag added", 80}, {"a number changed", 90}};

/* False if the place that was chosen does not lend itself. */
static bool mutate(RuleSet *set, Rule *rule, Mutation mutation, uint64_t *random)
{
    if (mutation == DROP_GUARD) {
        if (rule->guards.count == 0)
            return false;
        rule->guards.first += random_below(random, 2);
        rule->guards.count--;
        return true;
    }
    Term *term = &set->terms.items[rule->scope.first_term + random_below(random, rule->scope.term_count)];
    if (mutation == CHANGE_NUMBER) {
        if (term->kind != TERM_CALL || term->traits & TERM_IS_CONSTANT || term->operand_count == 0)
            return false;
        term = &set->terms.items[term_operand(set, term, term->operand_count - 1)];
        return term->kind == TERM_INTEGER && (term->value ^= 1, true);
    }
    if (term->kind != TERM_CALL || term->traits & (TERM_IS_CONSTANT | TERM_IS_MATCHED))
        return false;
    unsigned flag = definition_at(set, term->operation)->flags & POISON_FLAGS & ~term->flags &
                    1U << random_below(random, NAMED_FLAG_COUNT);
    term->flags |= flag;
    return flag != 0;
}

/* Finds a real instance with a counterexample, and asks the solver about that. */
static bool is_wrongly_proved(Solver *solver, const RuleSet *set, const Rule *rule, Arena scratch)
{
    Instances instances = list_instances(set, rule, false, &scratch);
    for (uint32_t i = 0; i < instances.count; i++) {
        Claim claim;
        for (uint32_t k = 0, is_live = state_claim(&claim, rule, &instances.items[i], &scratch);
             is_live && k < claim.faults.count; k++) {
            Question question = ask_about_fault(&claim, &claim.faults.items[k], true);
            Wide *values = arena_array(&scratch, Wide, claim.formula.forms.count);
            if (search_randomly(&question, values, 100000) == ANSWER_YES && (i > 0 || instances.count == 1))
                return solve_question(solver, &question, &(Method){NO_METHOD}, NULL) == ANSWER_NO;
        }
    }
    return false;
}

int main(void)
{
    uint64_t random = 1;
    Arena arena = arena_create();
    ProofCache cache = open_proof_cache(NULL);
    Solver solver = {.cache = &cache, .effort = 1};
    bool has_solver = is_solver_installed();
    RuleSet set = generic_rules;
    set.terms.items = arena_copy(&arena, set.terms.items, set.terms.count * sizeof(Term));
    for (Mutation mutation = DROP_GUARD; mutation < MUTATION_COUNT; mutation++) {
        unsigned rejected = 0;
        for (unsigned made = 0; made < MUTANTS_OF_EACH_KIND;) {
            Rule rule = set.rules.items[random_below(&random, set.rules.count)];
            if (!mutate(&set, &rule, mutation, &random))
                continue;
            RuleCheck check = {.set = &set, .rule = &rule};
            check_rules(&check, 1, &(ProofOptions){0});
            made++;
            rejected += check.verdict == VERDICT_FAILED;
            if (has_solver && check.verdict == VERDICT_FAILED)
                CHECK(!is_wrongly_proved(&solver, &set, &rule, arena), "%s", output_text(&check.report));
            output_free(&check.report);
            memcpy(&set.terms.items[rule.scope.first_term], term_at(&generic_rules, rule.scope.first_term),
                   rule.scope.term_count * sizeof(Term));
        }
        printf("with %s, %u of %u mutants were rejected\n", mutations[mutation].name, rejected, MUTANTS_OF_EACH_KIND);
        CHECK(100 * rejected >= mutations[mutation].least_percent * MUTANTS_OF_EACH_KIND, "too few");
    }
    stop_solver(&solver);
    close_proof_cache(&cache);
    arena_destroy(&arena);
    return 0;
}
