/* The conditions are joined into one diagram. If some operations were left free and the diagram can be satisfied, it is
 * asked what values a shift count, a factor or a choice among their operands can take. If those are few, the question
 * is restated for each, and the operation becomes one that can be spelt out, or the same on both sides of the rule. */
#include "prove/cases.h"

#include "prove/circuit.h"
#include "prove/restate.h"

enum { MAX_CASES = 264, STEPS_FOR_A_FORM = 8, LEAST_SHARE = 4000 };

/* All the values that `subject` can have. Of a count, those from its width up are one more case. */
typedef struct {
    Expression subject;
    bool may_be_large;
    unsigned count;
    Wide values[MAX_CASES];
} Split;

typedef struct {
    const Question *question;
    Circuit circuit;
    Splitting splitting;
    int64_t *budget;
    Diagram plain;            /* the conditions that rest on no operation that has no small diagram */
    bool *is_hard, *is_tried; /* by position */
    Split *split;
    bool has_choice;  /* between words */
    bool has_overrun; /* a condition was left out */
} Attempt;

/* Moves a part of the budget to the diagrams, after taking back what they have left. */
static void allow(Attempt *attempt, unsigned parts)
{
    Diagrams *diagrams = &attempt->circuit.diagrams;
    *attempt->budget += diagrams->budget;
    int64_t least = *attempt->budget < LEAST_SHARE ? *attempt->budget : LEAST_SHARE;
    diagrams->budget = !parts ? 0 : *attempt->budget / parts < least ? least : *attempt->budget / parts;
    *attempt->budget -= diagrams->budget;
}

static bool is_hard(const Attempt *attempt, Expression id)
{
    return attempt->is_hard[attempt->question->positions[id]];
}

static void find_hard_forms(Attempt *attempt)
{
    const Question *question = attempt->question;
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        bool is_so = is_product_form(form->op) || can_round(form->op) || form->op == FORM_APPLY ||
                     form->op == PRIMITIVE_FLOAT_TO_SIGNED || form->op == PRIMITIVE_FLOAT_TO_UNSIGNED ||
                     (is_shift_form(form->op) && !is_known(question->formula, form->operands[1]));
        for (unsigned k = 0; k < form->count; k++)
            is_so |= is_hard(attempt, form->operands[k]);
        attempt->is_hard[i + 1] = is_so;
        attempt->has_choice |= is_choice(question->formula, question->forms.items[i]);
    }
}

/* A condition whose diagram is too large is left out, which can only allow more. */
static void join_conditions(Attempt *attempt, bool joins_hard, unsigned parts)
{
    enum { MAX_LEFT_OUT = 3 };
    Circuit *circuit = &attempt->circuit;
    Expressions conditions = attempt->question->conditions;
    for (uint32_t i = 0, left_out = 0; i < conditions.count && circuit->assumed != NEVER && left_out < MAX_LEFT_OUT;
         i++) {
        if (is_hard(attempt, conditions.items[i]) != joins_hard)
            continue;
        allow(attempt, parts);
        const Diagram *bit = bits_of(circuit, conditions.items[i]);
        Diagram both = bit ? diagram_and(&circuit->diagrams, circuit->assumed, *bit) : NEVER;
        left_out += is_spent(&circuit->diagrams);
        attempt->has_overrun |= left_out > 0;
        circuit->assumed = is_spent(&circuit->diagrams) ? circuit->assumed : both;
    }
}

/* ---- Choosing the cases ---- */

static bool list_values(Attempt *attempt, Expression id, bool is_count, unsigned limit)
{
    Circuit *circuit = &attempt->circuit;
    Diagrams *diagrams = &circuit->diagrams;
    Split *split = attempt->split;
    unsigned width = width_of(attempt->question->formula, id);
    allow(attempt, 3);
    const Diagram *bits = bits_of(circuit, id);
    if (!bits)
        return false;
    Diagram rest = is_hard(attempt, id) ? circuit->assumed : attempt->plain;
    Diagram is_small = is_count ? is_below(circuit, bits, width, width) : ALWAYS;
    split->subject = id;
    split->count = 0;
    split->may_be_large = diagram_and(diagrams, rest, diagram_not(is_small)) != NEVER;
    rest = diagram_and(diagrams, rest, is_small);
    width = is_count ? floor_log2(width) + 1 : width;
    for (; rest != NEVER && split->count < limit && !is_spent(diagrams); split->count++) {
        Wide value = 0;
        for (unsigned i = 0; i < width; i++)
            value |= (Wide)value_at_example(diagrams, bits[i], rest) << i;
        diagrams->budget -= width;
        split->values[split->count] = value;
        rest = diagram_choose(diagrams, has_value(circuit, bits, width, value), NEVER, rest);
    }
    return rest == NEVER && !is_spent(diagrams) && split->count + split->may_be_large > 0;
}

typedef enum { SEEK_CONSTANT, SEEK_COUNT, SEEK_CHOICE, SEEK_FACTOR } Sought;

/* A lane is picked by a chain of tests of one number. */
static Expression chooser_of(const Formula *formula, Expression condition)
{
    const Form *form = form_at(formula, condition);
    bool is_index = form->op == PRIMITIVE_EQ && is_known(formula, form->operands[1]) &&
                    width_of(formula, form->operands[0]) == 8 &&
                    form_at(formula, form->operands[0])->op == PRIMITIVE_AND;
    return is_index ? form->operands[0] : condition;
}

/* Looks among the operands of an operation that is hard to spell. */
static bool seek_below(Attempt *attempt, Expression id, Sought sought)
{
    const Formula *formula = attempt->question->formula;
    const Form *form = form_at(formula, id);
    bool *is_tried = &attempt->is_tried[attempt->question->positions[id]];
    if (*is_tried)
        return false;
    *is_tried = true;
    if (sought == SEEK_CONSTANT && form->op == FORM_UNKNOWN && form->unknown.role == ROLE_CONSTANT)
        return list_values(attempt, id, false, form->width + 2);
    if (sought == SEEK_CHOICE && is_choice(formula, id))
        return list_values(attempt, chooser_of(formula, form->operands[0]), false, MAX_CASES);
    for (unsigned i = 0; i < form->count; i++)
        if (seek_below(attempt, form->operands[i], sought))
            return true;
    return false;
}

static bool seek_at(Attempt *attempt, Expression id, Sought sought)
{
    const Formula *formula = attempt->question->formula;
    const Form *form = form_at(formula, id);
    bool shifts = is_shift_form(form->op) && !is_known(formula, form->operands[1]), is_opaque = false;
    for (uint32_t i = 0; i < attempt->circuit.opaque.count; i++)
        is_opaque |= attempt->circuit.opaque.items[i] == id;
    if (shifts && !is_opaque && !is_known(formula, form->operands[0]) &&
        attempt->circuit.bits[attempt->question->positions[id]])
        return false;
    switch (sought) {
    case SEEK_CONSTANT:
        if (shifts)
            return form_at(formula, form->operands[1])->op != FORM_UNKNOWN &&
                   seek_below(attempt, form->operands[1], sought);
        return is_product_form(form->op) && seek_below(attempt, id, sought);
    case SEEK_COUNT:
        if (!shifts || !list_values(attempt, form->operands[1], true, MAX_CASES))
            return false;
        return attempt->split->count > 0;
    case SEEK_CHOICE: return is_opaque && seek_below(attempt, id, sought);
    default:
        for (unsigned i = 2; i-- > 0 && is_product_form(form->op);)
            if (!is_known(formula, form->operands[i]) &&
                list_values(attempt, form->operands[i], false, form->width + 2))
                return true;
        return false;
    }
}

static bool choose_split(Attempt *attempt)
{
    Expressions forms = attempt->question->forms;
    bool is_brief = attempt->splitting == SPLIT_CHOICES;
    for (Sought sought = is_brief ? SEEK_CHOICE : SEEK_CONSTANT; sought <= (is_brief ? SEEK_CHOICE : SEEK_FACTOR);
         sought++) {
        memset(attempt->is_tried, 0, forms.count + 1);
        for (uint32_t i = 0; i < forms.count; i++)
            if (attempt->is_hard[i + 1] && seek_at(attempt, forms.items[i], sought))
                return true;
    }
    /* Each bit of a chosen word holds a copy of the condition, so a few choices can be too many. And an equation that
     * holds in one arm may fix the operands of a free operation. */
    const Formula *formula = attempt->question->formula;
    for (uint32_t i = 0; i < forms.count; i++) {
        Expression condition = form_at(formula, forms.items[i])->operands[0];
        Expression test = is_sign_flip(formula, condition) ? form_at(formula, condition)->operands[0] : condition;
        if (is_choice(formula, forms.items[i]) &&
            (attempt->has_overrun || (attempt->circuit.opaque.count > 0 && form_at(formula, test)->op == PRIMITIVE_EQ)))
            return list_values(attempt, chooser_of(formula, condition), false, MAX_CASES);
    }
    return false;
}

/* ---- Refuting ---- */

typedef enum { OUTCOME_REFUTED, OUTCOME_SPLIT, OUTCOME_PRODUCTS_REMAIN, OUTCOME_STUCK } Outcome;

/* With no `split` to fill in, products are spelt out. */
static Outcome try_diagrams(const Question *question, Splitting splitting, int64_t *budget, Split *split, Arena scratch)
{
    Attempt attempt = {.question = question,
                       .circuit = create_circuit(question, &scratch),
                       .splitting = splitting,
                       .budget = budget,
                       .is_hard = arena_array(&scratch, bool, question->forms.count + 1),
                       .is_tried = arena_array(&scratch, bool, question->forms.count + 1),
                       .split = split};
    attempt.circuit.spells_products = !split;
    find_hard_forms(&attempt);
    join_conditions(&attempt, false, split && attempt.has_choice ? 16 : 2);
    attempt.plain = attempt.circuit.assumed;
    join_conditions(&attempt, true, split ? 24 : 2);
    Outcome outcome = attempt.circuit.assumed == NEVER  ? OUTCOME_REFUTED
                      : split && choose_split(&attempt) ? OUTCOME_SPLIT
                                                        : OUTCOME_STUCK;
    allow(&attempt, 0);
    for (uint32_t i = 0; i < attempt.circuit.opaque.count && outcome == OUTCOME_STUCK && splitting == SPLIT_ANYTHING;
         i++) {
        const Form *form = form_at(question->formula, attempt.circuit.opaque.items[i]);
        if (is_product_form(form->op) && (form->width <= 8 || is_known(question->formula, form->operands[1])))
            outcome = OUTCOME_PRODUCTS_REMAIN;
    }
    return outcome;
}

static bool refute(const Question *question, Splitting splitting, int64_t *budget, Arena scratch);

static bool refute_case(const Question *question, Expression condition, Splitting splitting, int64_t *budget,
                        Arena scratch)
{
    *budget -= (int64_t)STEPS_FOR_A_FORM * question->forms.count;
    Question simpler = restate(question, condition, MERGE_POLYNOMIALS, &scratch);
    return refute(&simpler, splitting, budget, scratch);
}

/* The question's formula grows, from `scratch`, so it is a copy that is used. */
static bool refute_each_case(Question question, const Split *split, Splitting splitting, int64_t *budget, Arena scratch)
{
    enum { SHARES_FOR_A_CASE = 6, KEPT_PART = 16 }; /* keeping a part back bounds the depth */
    Formula formula = copy_formula(question.formula, &scratch);
    question.formula = &formula;
    unsigned count = split->count + split->may_be_large, width = width_of(&formula, split->subject);
    for (unsigned i = 0; i < count; i++) {
        /* A case from the middle is as hard as most, so it comes first: if it takes many times its share, all fail. */
        unsigned index = (i + count / 2) % count;
        Expression condition = index == split->count
                                   ? make_not(&formula, make_with(&formula, PRIMITIVE_ULT, split->subject, width))
                               : width > 1 ? make_with(&formula, PRIMITIVE_EQ, split->subject, split->values[index])
                               : split->values[index] ? split->subject
                                                      : make_not(&formula, split->subject);
        int64_t share = count - i > SHARES_FOR_A_CASE ? *budget / (count - i) * SHARES_FOR_A_CASE
                                                      : *budget - *budget / KEPT_PART - 1;
        *budget -= share;
        bool is_refuted = refute_case(&question, condition, splitting, &share, scratch);
        *budget += share;
        if (!is_refuted)
            return false;
    }
    return true;
}

static bool refute(const Question *question, Splitting splitting, int64_t *budget, Arena scratch)
{
    if (is_refuted(question))
        return true;
    if (*budget <= 0 || question->forms.count >= MAX_ORDERED_FORMS)
        return false;
    Split *split = arena_raw_array(&scratch, Split, 1);
    switch (try_diagrams(question, splitting, budget, split, scratch)) {
    case OUTCOME_REFUTED: return true;
    case OUTCOME_SPLIT: return refute_each_case(*question, split, splitting, budget, scratch);
    case OUTCOME_PRODUCTS_REMAIN: return try_diagrams(question, splitting, budget, NULL, scratch) == OUTCOME_REFUTED;
    default: return false;
    }
}

bool refute_by_cases(const Question *question, Splitting splitting, int64_t budget, Arena scratch)
{
    return refute(question, splitting, &budget, scratch);
}
