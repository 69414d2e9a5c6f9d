/* Limits are in steps and in z3's own units of work, not in seconds, so that a run repeats on any machine. They are
 * low: what a method can do at all, it mostly does at once. */
#include "prove/strategy.h"

#include "prove/cases.h"
#include "prove/restate.h"
#include "prove/smt.h"

#include <inttypes.h>

#define ARITHMETIC(options) "(check-sat-using (using-params smt :auto_config false " options "))\n"

static const char plain_check[] = "(check-sat)\n";
static const char simplified_check[] = "(check-sat-using (then simplify propagate-values solve-eqs smt))\n";
/* The older of z3's solvers for arithmetic counts all of its work, and so stops when it should. The newer is better at
 * sums that wrap, and keeps to its limit while the numbers are small. */
static const char older_check[] = ARITHMETIC(":arith.solver 2 :arith.propagation_mode 0 :arith.propagate_eqs false");
static const char newer_check[] = ARITHMETIC(":arith.solver 6");

static const struct {
    const char *name;
    unsigned limit;
    Rewriting rewriting;
    const char *check; /* NULL for those that need no z3 */
    Spelling spelling;
} methods[METHOD_COUNT] = {
    [METHOD_GLANCE] = {"glance", 50000, MERGE_POLYNOMIALS},
    [METHOD_DIAGRAMS] = {"diagrams", 300000, MERGE_POLYNOMIALS},
    [METHOD_ORDERS] = {"orders", 4000000, LIFT_CHOICES, older_check, SPELL_REALS},
    [METHOD_CASES] = {"cases", 4000000, MERGE_POLYNOMIALS},
    [METHOD_REALS] = {"reals", 2000000, MERGE_POLYNOMIALS, older_check, SPELL_REALS},
    [METHOD_INDICES] = {"indices", 300000, MERGE_POLYNOMIALS, simplified_check, SPELL_INDICES},
    [METHOD_POSITIONS] = {"positions", 100000, MERGE_POLYNOMIALS, plain_check, SPELL_POSITIONS},
    [METHOD_PRODUCTS] = {"products", 10000000, KEEP_SHAPE, older_check, SPELL_PRODUCTS},
    [METHOD_NARROW_PRODUCTS] = {"narrow-products", 800000, KEEP_SHAPE, newer_check, SPELL_PRODUCTS},
    [METHOD_INTEGERS] = {"integers", 50000, MERGE_POLYNOMIALS, simplified_check, SPELL_ARITHMETIC},
    [METHOD_BOTH] = {"both", 400000, MERGE_POLYNOMIALS, plain_check, SPELL_BOTH},
    [METHOD_BITS] = {"bit-vectors", 1200000, .check = plain_check},
};

const char *method_name(Method method) { return methods[method].name; }
bool asks_z3(Method method) { return methods[method].check; }

typedef struct {
    bool shifts, counts, carries, masks, compares_floats, rounds, has_functions;
    unsigned product_size; /* the single-bit products that multiplying and dividing take */
    unsigned product_count, product_width, choice_count;
    bool is_nonlinear;
    bool picks_lanes; /* by an unknown index */
} Traits;

static Traits traits_of(const Question *question)
{
    Traits traits = {0};
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        bool has_unknown_second = form->count > 1 && !is_known(question->formula, form->operands[1]);
        if (is_product_form(form->op)) {
            traits.product_size += form->width * (has_unknown_second ? form->width : 4);
            traits.product_width = form->width > traits.product_width ? form->width : traits.product_width;
            traits.product_count++;
            traits.is_nonlinear |= has_unknown_second;
        }
        traits.shifts |= is_shift_form(form->op) && has_unknown_second;
        traits.counts |= form->op >= PRIMITIVE_POPCOUNT && form->op <= PRIMITIVE_CTTZ;
        traits.shifts |= traits.counts;
        traits.masks |= form->op == PRIMITIVE_AND && form->width > 1 && has_unknown_second;
        traits.carries |= form->op == PRIMITIVE_ADD || form->op == PRIMITIVE_SUB || form->op == PRIMITIVE_ULT ||
                          form->op == PRIMITIVE_SLT;
        traits.compares_floats |= form->op == PRIMITIVE_FOEQ || form->op == PRIMITIVE_FOLT;
        traits.rounds |= form->op >= PRIMITIVE_FLOAT_ADD && form->op <= PRIMITIVE_FLOAT_TO_UNSIGNED;
        for (unsigned k = 1; k < form->count && form->op == PRIMITIVE_SELECT; k++) {
            const Form *arm = form_at(question->formula, form->operands[k]);
            traits.picks_lanes |= arm->op == FORM_UNKNOWN && arm->unknown.lane > 0;
        }
        traits.choice_count += is_choice(question->formula, question->forms.items[i]);
        traits.has_functions |= form->op == FORM_APPLY;
    }
    return traits;
}

static bool is_worth_trying(Method method, Traits traits)
{
    enum { MAX_PRODUCT_SIZE = 3 * 32 * 32, MAX_NARROW_WIDTH = 32, MAX_LOOSE_PRODUCTS = 3 };
    bool has_floats = traits.compares_floats || traits.rounds;
    switch (method) {
    case METHOD_ORDERS: return traits.compares_floats;
    case METHOD_CASES: return !traits.rounds || traits.picks_lanes || traits.shifts;
    case METHOD_REALS: return has_floats;
    case METHOD_INDICES: return traits.picks_lanes || has_floats;
    case METHOD_POSITIONS:
    case METHOD_BOTH:
        return (traits.shifts || (traits.is_nonlinear && traits.masks)) && traits.product_count <= MAX_LOOSE_PRODUCTS &&
               !has_floats;
    case METHOD_PRODUCTS: return (traits.product_size || (traits.shifts && !traits.counts)) && !has_floats;
    case METHOD_NARROW_PRODUCTS: return traits.is_nonlinear && traits.product_width <= MAX_NARROW_WIDTH && !has_floats;
    case METHOD_INTEGERS: return traits.carries && !has_floats && !traits.shifts && !traits.product_size;
    case METHOD_BITS: return traits.product_size <= MAX_PRODUCT_SIZE;
    default: return true;
    }
}

static Answer ask_in_encoding(Solver *solver, const Question *question, Method method, Traits traits, Wide *values)
{
    bool is_exact = method == METHOD_BITS;
    /* z3 counts less of its work on large circuits. */
    unsigned share = !is_exact ? 1 : traits.is_nonlinear ? 6 : traits.rounds ? 2 : 1;
    Output query = {0};
    write_format(&query, "(reset)\n(set-option :rlimit %" PRIu64 ")\n",
                 (uint64_t)methods[method].limit / share * solver->effort);
    if (is_exact && !traits.compares_floats && !traits.rounds)
        write_text(&query, traits.has_functions ? "(set-logic QF_UFBV)\n" : "(set-logic QF_BV)\n");
    if (is_exact)
        write_in_bit_vectors(&query, question);
    else
        write_in_integers(&query, question, methods[method].spelling);
    write_text(&query, traits.is_nonlinear && !is_exact && methods[method].check == plain_check
                           ? older_check
                           : methods[method].check);
    Answer answer = ask_solver(solver, &query, question, is_exact ? values : NULL);
    output_free(&query);
    return is_exact || answer == ANSWER_NO ? answer : ANSWER_UNKNOWN;
}

/* The condition of a choice that is a factor or a divisor; or a flag, which may make bounds idle; or none. */
static Expression find_costly_choice(const Question *question)
{
    const Formula *formula = question->formula;
    bool has_bounds = false;
    for (uint32_t i = 0; i < question->unknowns.count; i++)
        has_bounds |= form_at(formula, question->unknowns.items[i])->unknown.role == ROLE_FACT;
    for (uint32_t i = 0; i < 2 * question->forms.count; i++) {
        const Form *form = form_at(formula, question->forms.items[i / 2]);
        if (is_product_form(form->op) && is_choice(formula, form->operands[i % 2]))
            return form_at(formula, form->operands[i % 2])->operands[0];
        if (form->op == FORM_UNKNOWN && form->unknown.role == ROLE_FLAG && has_bounds)
            return question->forms.items[i / 2];
    }
    return NO_EXPRESSION;
}

/* Each case of such a choice brings monomials of its own, so the cases are asked about apart. */
static Answer ask_about_products(Solver *solver, const Question *question, Method method, unsigned splits_left)
{
    Expression condition = splits_left ? find_costly_choice(question) : NO_EXPRESSION;
    if (!condition)
        return is_refuted(question) ? ANSWER_NO : ask_in_encoding(solver, question, method, traits_of(question), NULL);
    const Expression cases[] = {condition, make_not(question->formula, condition)};
    Answer answer = ANSWER_NO;
    for (unsigned i = 0; i < COUNT_OF(cases) && answer == ANSWER_NO; i++) {
        Arena scratch = *question->formula->arena;
        Question simpler = restate(question, cases[i], KEEP_SHAPE, &scratch);
        answer = ask_about_products(solver, &simpler, method, splits_left - 1);
    }
    return answer;
}

/* An example must give values to the unknowns of the rule, so the exact encoding gets the question as it was. */
static Answer apply_method(Solver *solver, const Question *question, Method method, Wide *values)
{
    enum { MAX_SPLITS = 2 };
    Arena scratch = *question->formula->arena;
    Question simpler =
        method == METHOD_BITS ? *question : restate(question, TRUE_EXPRESSION, methods[method].rewriting, &scratch);
    Traits traits = traits_of(&simpler);
    if (!is_worth_trying(method, traits))
        return ANSWER_UNKNOWN;
    if (methods[method].spelling == SPELL_PRODUCTS)
        return ask_about_products(solver, &simpler, method, MAX_SPLITS);
    if (asks_z3(method))
        return ask_in_encoding(solver, &simpler, method, traits, values);
    uint64_t budget = (uint64_t)methods[method].limit * solver->effort;
    if (method == METHOD_CASES && was_given_up(solver->cache, &simpler, budget))
        return ANSWER_UNKNOWN;
    if (refute_by_cases(&simpler, method == METHOD_GLANCE ? SPLIT_CHOICES : SPLIT_ANYTHING, (int64_t)budget, scratch))
        return ANSWER_NO;
    if (method == METHOD_CASES)
        keep_giving_up(solver->cache, &simpler, budget);
    return ANSWER_UNKNOWN;
}

Answer try_method(Solver *solver, const Question *question, Method method, Wide *values)
{
    Answer answer = apply_method(solver, question, method, values);
    solver->methods_used |= (unsigned)(answer == ANSWER_NO) << method;
    return answer;
}

/* What answered at the last width comes early. Where nothing is shifted or multiplied, cases have little to add to what
 * the diagrams have tried, and come last. */
Answer solve_question(Solver *solver, const Question *question, Method *method, Wide *values)
{
    enum { MANY_CHOICES = 6 };
    Traits traits = traits_of(question);
    bool is_beyond_diagrams = *method == METHOD_REALS || *method == METHOD_ORDERS || *method == METHOD_PRODUCTS;
    Method late = traits.shifts || traits.product_size ? METHOD_CASES : METHOD_BITS;
    Method early = is_beyond_diagrams ? *method : NO_METHOD;
    Method for_choices = traits.choice_count >= MANY_CHOICES ? METHOD_ORDERS : NO_METHOD;
    const Method order[] = {METHOD_GLANCE,
                            early,
                            METHOD_DIAGRAMS,
                            *method,
                            for_choices,
                            METHOD_REALS,
                            METHOD_INDICES,
                            METHOD_POSITIONS,
                            METHOD_PRODUCTS,
                            METHOD_NARROW_PRODUCTS,
                            METHOD_INTEGERS,
                            METHOD_BOTH,
                            late,
                            METHOD_BITS,
                            METHOD_CASES};
    unsigned tried = 1U << NO_METHOD;
    for (const Method *next = order; next < order + COUNT_OF(order); tried |= 1U << *next++) {
        Answer answer = tried >> *next & 1 ? ANSWER_UNKNOWN : try_method(solver, question, *next, values);
        if (answer != ANSWER_UNKNOWN) {
            *method = *next > METHOD_DIAGRAMS ? *next : *method;
            return answer;
        }
    }
    return ANSWER_UNKNOWN;
}
