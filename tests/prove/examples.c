/* No method refutes a question that has an example. The questions are those of the built-in rules, turned round: values
 * that meet a rule's guard are found by testing, and each condition is asserted to be what it then is. Asked so, a
 * method with a false lemma says "no" to the truth. Each is asked again with every word held to its value, which leaves
 * a false lemma no way out.
 *
 * The argument, if any, is a seed; without one the test is the same every time. */
#include "harness/check.h"
#include "prove/instances.h"
#include "prove/prove.h"
#include "prove/strategy.h"
#include "targets.h"

#include <stdlib.h>

enum { MAX_FORMS = 250, SEARCH_BUDGET = 100000, MAX_DRAWS = 100000 };

typedef enum {
    KIND_OF_BITS,
    KIND_OF_SHIFTS,
    KIND_OF_PRODUCTS,
    KIND_OF_FLOATS,
    KIND_OF_ORDERS,
    QUESTION_KIND_COUNT
} QuestionKind;

static const struct {
    Method methods[2];
    unsigned count;
} plans[] = {{{METHOD_GLANCE}, 400},
             {{METHOD_DIAGRAMS, METHOD_POSITIONS}, 25},
             {{METHOD_DIAGRAMS, METHOD_PRODUCTS}, 80},
             {{METHOD_DIAGRAMS, METHOD_REALS}, 80},
             {{METHOD_ORDERS, METHOD_REALS}, 30}};

static QuestionKind kind_of(const Question *question)
{
    QuestionKind kind = KIND_OF_BITS;
    bool compares_floats = false;
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        QuestionKind own = can_round(form->op)         ? KIND_OF_FLOATS
                           : is_product_form(form->op) ? KIND_OF_PRODUCTS
                           : is_shift_form(form->op) && !is_known(question->formula, form->operands[1]) ? KIND_OF_SHIFTS
                                                                                                        : KIND_OF_BITS;
        kind = own > kind ? own : kind;
        compares_floats |= form->op == PRIMITIVE_FOLT;
    }
    return compares_floats && kind == KIND_OF_BITS ? KIND_OF_ORDERS : kind;
}

/* Two bounds hold a word, since an equation would have it replaced by a number before any method saw it. */
static Question turn_round(const Question *question, const Wide *values, bool holds_words)
{
    Formula *formula = question->formula;
    Expressions conditions = {0};
    for (uint32_t i = 0; i < question->conditions.count; i++) {
        Expression id = question->conditions.items[i], truth = values[id] ? id : make_not(formula, id);
        list_push(formula->arena, &conditions, truth);
    }
    for (uint32_t i = 0; i < question->forms.count && holds_words; i++) {
        Expression id = question->forms.items[i], value = make_constant(formula, values[id], width_of(formula, id));
        Expression is_held = make_and(formula, make_binary(formula, PRIMITIVE_ULE, id, value),
                                      make_binary(formula, PRIMITIVE_ULE, value, id));
        if (width_of(formula, id) > 1 || form_at(formula, id)->op >= PRIMITIVE_FOEQ)
            list_push(formula->arena, &conditions, is_held);
    }
    return pose_question(formula, conditions);
}

/* The walk goes on until its budget is gone, since a true rule has no fault, and ends somewhere inside the guard. */
static void check_rule(Solver *solver, const RuleSet *set, uint64_t *random, unsigned *counts, Arena scratch)
{
    const Rule *rule = &set->rules.items[random_below(random, set->rules.count)];
    Instances instances = list_instances(set, rule, false, &scratch);
    Claim claim;
    if (instances.count == 0 ||
        !state_claim(&claim, rule, &instances.items[random_below(random, instances.count)], &scratch) ||
        claim.faults.count == 0)
        return;
    Question question = ask_about_fault(&claim, &claim.faults.items[random_below(random, claim.faults.count)], false);
    QuestionKind kind = kind_of(&question);
    if (question.forms.count > MAX_FORMS || counts[kind] == plans[kind].count)
        return;
    counts[kind]++;
    Wide *values = arena_array(&scratch, Wide, claim.formula.forms.count);
    search_randomly(&question, values, SEARCH_BUDGET / 2 + random_below(random, SEARCH_BUDGET / 2));
    count_false_conditions(&question, values);
    for (unsigned holds_words = 0; holds_words < 2; holds_words++) {
        Question truth = turn_round(&question, values, holds_words);
        for (unsigned i = 0; i <= holds_words && plans[kind].methods[i]; i++)
            CHECK(try_method(solver, &truth, plans[kind].methods[i], NULL) != ANSWER_NO,
                  "'%s' refutes an example of %s", method_name(plans[kind].methods[i]), rule_text(set, rule->name));
        CHECK(!solver->has_broken, "z3 could not read a question about %s", rule_text(set, rule->name));
    }
}

int main(int count, char **arguments)
{
    enum { STATUS_SKIPPED = 77 };
    if (!is_solver_installed()) {
        puts("z3 is not installed");
        return STATUS_SKIPPED;
    }
    uint64_t random = count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    Arena arena = arena_create();
    ProofCache cache = open_proof_cache(NULL);
    Solver solver = {.cache = &cache, .effort = 1};
    unsigned counts[QUESTION_KIND_COUNT] = {0};
    const Target *const *target = all_targets;
    for (QuestionKind kind = KIND_OF_BITS; kind < QUESTION_KIND_COUNT; kind++) {
        for (unsigned draws = 0; counts[kind] < plans[kind].count && draws < MAX_DRAWS; draws++) {
            check_rule(&solver, (*target)->rules ? (*target)->rules : &generic_rules, &random, counts, arena);
            target = target[1] ? target + 1 : all_targets;
        }
        CHECK(counts[kind] == plans[kind].count, "too few questions of kind %u", kind);
    }
    stop_solver(&solver);
    close_proof_cache(&cache);
    arena_destroy(&arena);
    return 0;
}
