/* No method refutes a question that has an example. The questions are those of the built-in rules, turned round: values
 * that meet a rule's guard are found by testing, and each condition is asserted to be what it then is. Asked so, a
 * method with a false lemma says "no" to the truth. Each is asked again with every word held to its value, which leaves
 * a false lemma no way out. Random formulas are asked about in the same way.
 *
 * The argument, if any, is a seed; without one the test is the same every time. */
#include "harness/check.h"
#include "prove/instances.h"
#include "prove/prove.h"
#include "prove/strategy.h"
#include "support/floats.h"
#include "targets.h"

#include <stdlib.h>

enum { MAX_FORMS = 250, SEARCH_BUDGET = 100000, MAX_DRAWS = 100000, FORMULA_COUNT = 400 };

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
             {{METHOD_DIAGRAMS, METHOD_ORDERS}, 30}};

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

/* The walk goes on until its budget is gone, since the last condition is never true, and ends inside the others. */
static void check_question(Solver *solver, const Question *question, QuestionKind kind, uint64_t *random,
                           const char *name)
{
    Wide *values = arena_array(question->formula->arena, Wide, question->formula->forms.count);
    search_randomly(question, values, SEARCH_BUDGET / 2 + random_below(random, SEARCH_BUDGET / 2));
    count_false_conditions(question, values);
    for (unsigned holds_words = 0; holds_words < 2; holds_words++) {
        Question truth = turn_round(question, values, holds_words);
        for (unsigned i = 0; i <= holds_words && plans[kind].methods[i]; i++)
            CHECK(try_method(solver, &truth, plans[kind].methods[i], NULL) != ANSWER_NO,
                  "'%s' refutes an example of %s", method_name(plans[kind].methods[i]), name);
        CHECK(!solver->has_broken, "z3 could not read a question about %s", name);
    }
}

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
    check_question(solver, &question, kind, random, rule_text(set, rule->name));
}

/* ---- Formulas that no rule would write: counts beyond the width, divisors of 0, every way of rounding ---- */

static Expression draw_integer(Formula *formula, uint64_t *random, unsigned width, unsigned depth)
{
    if (depth == 0 && random_below(random, 5) == 0)
        return make_constant(formula, ((Wide)1 << random_below(random, width)) - random_below(random, 3), width);
    if (depth == 0)
        return make_unknown(formula, (Unknown){.subject = random_below(random, 3), .role = ROLE_VALUE}, width);
    Expression a = draw_integer(formula, random, width, depth - 1);
    Expression b = draw_integer(formula, random, width, random_below(random, depth));
    switch (random_below(random, 12)) {
    case 0:
        return make_unary(formula, random_below(random, 2) ? PRIMITIVE_SEXT : PRIMITIVE_ZEXT,
                          make_resize(formula, a, width / 2), width);
    case 1: return make_select(formula, make_binary(formula, PRIMITIVE_SLT, a, b), a, b);
    case 2:
        return make_unary(formula, PRIMITIVE_POPCOUNT,
                          make_binary(formula, PRIMITIVE_AND + random_below(random, 3), a, b), width);
    case 3: return make_binary(formula, PRIMITIVE_MUL, a, b);
    default:
        return make_binary(formula, PRIMITIVE_ADD + random_below(random, PRIMITIVE_ASHR - PRIMITIVE_ADD + 1), a, b);
    }
}

static Expression draw_float(Formula *formula, uint64_t *random, unsigned width, unsigned depth)
{
    static const unsigned widths[] = {16, 32, 64, 80};
    if (depth == 0 && random_below(random, 5) == 0)
        return make_constant(formula, float_to_bits(random_below(random, 9) / 2.0L - 1, width), width);
    if (depth == 0)
        return mend_float(
            formula,
            make_unknown(formula, (Unknown){.subject = random_below(random, 2), .role = ROLE_VALUE, .detail = true},
                         width));
    Form form = {.op = PRIMITIVE_FLOAT_ADD +
                       random_below(random, PRIMITIVE_FLOAT_FROM_UNSIGNED - PRIMITIVE_FLOAT_ADD + 1),
                 .width = width};
    unsigned count = form.op == PRIMITIVE_FLOAT_FMA ? 3 : form.op <= PRIMITIVE_FLOAT_DIV ? 2 : 1;
    unsigned from = form.op >= PRIMITIVE_FLOAT_CONVERT ? widths[random_below(random, COUNT_OF(widths))] : width;
    for (; form.count < count; form.count++)
        form.operands[form.count] = draw_float(formula, random, from, random_below(random, depth));
    if (form.op > PRIMITIVE_FLOAT_CONVERT)
        form.operands[0] = make_unary(formula, PRIMITIVE_FLOAT_TO_SIGNED + random_below(random, 2), form.operands[0],
                                      8U << random_below(random, 5));
    form.operands[form.count++] = make_constant(formula, random_below(random, 4), 32);
    form.operands[form.count++] = make_constant(formula, infinity_bits(width) | quiet_bit(width), width);
    return make_form(formula, form);
}

static void check_formula(Solver *solver, bool has_floats, uint64_t *random, Arena scratch)
{
    Formula formula = create_formula(&scratch);
    unsigned width = has_floats ? 16U << random_below(random, 3) : 4U << random_below(random, 6);
    Expression sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = (has_floats ? draw_float : draw_integer)(&formula, random, width, 2);
    Expression is_less = make_binary(&formula, has_floats ? PRIMITIVE_FOLT : PRIMITIVE_ULT, sides[0], sides[1]);
    Expression never = make_and(&formula, is_less, make_not(&formula, is_less));
    Question question = pose_question(&formula, (Expressions){&never, 1, 1});
    check_question(solver, &question, has_floats ? KIND_OF_FLOATS : KIND_OF_PRODUCTS, random, "a random formula");
}

/* A dividend that cannot be negative says nothing of the sign of its divisor. */
static void check_negative_divisor(Solver *solver, Arena scratch)
{
    Formula formula = create_formula(&scratch);
    Expression dividend = make_resize(&formula, make_unknown(&formula, (Unknown){.subject = 1}, 8), 32);
    Expression divisor = make_unknown(&formula, (Unknown){.subject = 2}, 32);
    Expression conditions[] = {
        make_with(&formula, PRIMITIVE_SLT, divisor, 0),
        make_with(&formula, PRIMITIVE_EQ, make_binary(&formula, PRIMITIVE_SREM, dividend, divisor), 1)};
    Question question = pose_question(&formula, (Expressions){conditions, 2, 2});
    CHECK(try_method(solver, &question, METHOD_PRODUCTS, NULL) != ANSWER_NO, "3 %% -2 is 1");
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
    for (unsigned i = 0; i < FORMULA_COUNT; i++)
        check_formula(&solver, i % 2, &random, arena);
    check_negative_divisor(&solver, arena);
    stop_solver(&solver);
    close_proof_cache(&cache);
    arena_destroy(&arena);
    return 0;
}
