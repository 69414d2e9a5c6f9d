/* What is checked is what runs: the formulas that the prover makes of a rule give the values that the compiler's
 * evaluator gives, for the pattern of every rule, for its guards and for its constants. */
#include "analysis/graphs.h"

#include "prove/instances.h"
#include "prove/meaning.h"
#include "prove/search.h"
#include "support/floats.h"

#include <math.h>

enum { SAMPLE_COUNT = 8000 };

/* One instance of a rule, with values for its matched terms. */
typedef struct {
    Sandbox *sandbox;
    Meaning meaning;
    Value values[MAX_SLOTS];
    const Value *pointers[MAX_SLOTS];
    uint8_t flags[MAX_SLOTS];
} Sample;

/* Any small number will do for a fact, so long as both sides get the same. */
static Wide made_up_fact(void *context, FactWord word, unsigned slot)
{
    (void)context;
    return (word + slot) & 1;
}

static Wide value_of_unknown(const Sample *sample, Unknown unknown)
{
    unsigned slot = unknown.role <= ROLE_FACT ? term_at(sample->sandbox->set, unknown.subject)->slot : 0;
    switch (unknown.role) {
    case ROLE_FACT: return made_up_fact(NULL, unknown.detail, slot);
    case ROLE_FLAG: return (sample->flags[slot] & unknown.detail) != 0;
    case ROLE_POISON: return sample->values[slot].poison >> unknown.lane & 1;
    default: return unknown.role <= ROLE_VALUE ? value_lane(&sample->values[slot], unknown.lane) : 0;
    }
}

/* The prover chooses its own NaNs and frozen values, so a formula that has made a choice shows nothing. */
static bool agrees(Sample *sample, TermId id, const Value *expected, unsigned lane)
{
    Formula *formula = sample->meaning.formula;
    Lane symbolic = term_lane(&sample->meaning, id, lane, 0);
    Question question = pose_question(formula, (Expressions){(Expression[]){symbolic.value, symbolic.poison}, 2, 2});
    Wide *values = arena_array(formula->arena, Wide, formula->forms.count);
    for (uint32_t i = 0; i < question.unknowns.count; i++)
        values[question.unknowns.items[i]] =
            value_of_unknown(sample, form_at(formula, question.unknowns.items[i])->unknown);
    count_false_conditions(&question, values);
    for (uint32_t i = 0; i < question.forms.count; i++) {
        const Form *form = form_at(formula, question.forms.items[i]);
        if (can_round(form->op) && isnan(float_from_bits(values[question.forms.items[i]], form->width)))
            return true;
    }
    bool is_poison = expected->poison >> lane & 1;
    return values[symbolic.poison] == is_poison && (is_poison || values[symbolic.value] == value_lane(expected, lane));
}

/* Works out a matched term or a constant with the evaluator. NULL if it cannot. */
static const Value *run_term(Sample *sample, TermId id, Arena *arena)
{
    const RuleSet *set = sample->sandbox->set;
    const Term *term = term_at(set, id);
    Frame *frame = &sample->meaning.frame;
    if (term->kind == TERM_VARIABLE)
        return &sample->values[term->slot];
    Value *value = arena_new(arena, Value);
    value->type = frame->types[term->type];
    if (term->traits & TERM_IS_CONSTANT) {
        evaluate_constant(frame, id, value);
        return frame->is_unknown ? NULL : value;
    }
    const Value *operands[MAX_OPERANDS];
    for (unsigned i = 0; i < term->operand_count; i++) {
        operands[i] = run_term(sample, term_operand(set, term, i), arena);
        if (!operands[i] || term->operation == OP_FREEZE)
            return NULL;
    }
    unsigned flags =
        term->traits & TERM_IS_MATCHED
            ? sample->flags[term->slot]
            : term->flags |
                  (term->more_flags ? (unsigned)evaluate_in_all_lanes(frame, sample->meaning.rule, term->more_flags)
                                    : 0);
    return evaluate_operation(set, NULL, term->operation, flags, operands, value) == EVALUATED ? value : NULL;
}

static void choose_values(Sample *sample)
{
    Sandbox *sandbox = sample->sandbox;
    const Rule *rule = sample->meaning.rule;
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(sandbox->set, listed_term(sandbox->set, rule->matched, slot));
        sample->pointers[slot] = &sample->values[slot];
        sample->flags[slot] =
            term->kind == TERM_CALL
                ? term->flags | (random_below(sandbox, 256) & definition_at(sandbox->set, term->operation)->flags)
                : 0;
        if (term->kind != TERM_VARIABLE)
            continue;
        read_constant(sandbox->fn, random_constant(sandbox, sample->meaning.frame.types[term->type]),
                      &sample->values[slot]);
        sample->values[slot].poison = !(term->traits & TERM_IS_CONSTANT) && random_below(sandbox, 8) == 0;
    }
}

static const char *check_rule(Sandbox *sandbox, NodeId *culprit)
{
    static const World world = {.fact = made_up_fact};
    Arena *arena = &sandbox->fn->arena;
    const RuleSet *set = sandbox->set;
    /* A target's own rules come first. */
    const Rule *rule = &set->rules.items[random_below(
        sandbox, set->rules.count - (set == &generic_rules ? 0 : generic_rules.rules.count - 1))];
    Instances instances = list_instances(set, rule, false, arena);
    *culprit = build_integer(sandbox->fn, TYPE_I32, rule->line);
    if (instances.count == 0)
        return NULL;
    Formula formula = create_formula(arena);
    Sample sample = {sandbox,
                     {.formula = &formula,
                      .rule = rule,
                      .frame = instances.items[random_below(sandbox, instances.count)],
                      .exposed = UINT32_MAX},
                     .flags = {0}};
    Frame *frame = &sample.meaning.frame;
    frame->world = &world;
    frame->values = sample.pointers;
    frame->flags = sample.flags;
    choose_values(&sample);
    for (unsigned i = 0; i < rule->guards.count + 2; i++) {
        TermId id = i < 2 ? i ? rule->result : rule->pattern : listed_term(set, rule->guards, i - 2);
        const Value *expected = run_term(&sample, id, arena);
        if (expected && !agrees(&sample, id, expected, random_below(sandbox, lane_count(expected->type))))
            return rule_text(set, rule->name);
    }
    return NULL;
}

int main(int argument_count, char **arguments)
{
    return check_random_functions(argument_count, arguments, SAMPLE_COUNT, check_rule);
}
