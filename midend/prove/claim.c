/* States refinement. Where the guards hold and the pattern is defined, the result must be defined, must read no more
 * memory, and must equal the pattern in each lane where that is not poison. A fact may be any value that is true. */
#include "prove/claim.h"

#include "prove/instances.h"
#include "prove/meaning.h"

typedef struct {
    Claim *claim;
    Formula *formula;
    Meaning meaning;
    unsigned thread_count;
} Statement;

/* The slots that a term mentions, and all below them. */
static uint32_t slots_under(const RuleSet *set, TermId id)
{
    const Term *term = term_at(set, id);
    uint32_t slots = term->traits & TERM_IS_MATCHED ? 1U << term->slot : 0;
    for (unsigned i = 0; i < term->operand_count; i++)
        slots |= slots_under(set, term_operand(set, term, i));
    return term->more_flags ? slots | slots_under(set, term->more_flags) : slots;
}

/* Conjunctions are taken apart, so that a search can tell how near it is. */
static void assume(Formula *formula, Expressions *list, Expression condition)
{
    const Form *form = form_at(formula, condition);
    if (form->op == PRIMITIVE_AND) {
        assume(formula, list, form->operands[0]);
        assume(formula, list, form->operands[1]);
    } else if (condition != TRUE_EXPRESSION) {
        list_push(formula->arena, list, condition);
    }
}

static Expression is_active(const Statement *statement, unsigned thread)
{
    Formula *formula = statement->formula;
    if (statement->thread_count == 1)
        return TRUE_EXPRESSION;
    return make_resize(formula, make_with(formula, PRIMITIVE_LSHR, exec_mask(formula), thread), 1);
}

static Expression is_nan(Formula *formula, Expression bits)
{
    unsigned width = width_of(formula, bits);
    return make_not(formula,
                    make_with(formula, PRIMITIVE_ULE, make_with(formula, PRIMITIVE_AND, bits, wide_mask(width - 1)),
                              infinity_bits(width)));
}

static Expression has_class(Formula *formula, Expression classes, unsigned class)
{
    return make_with(formula, PRIMITIVE_NE, make_with(formula, PRIMITIVE_AND, classes, 1U << class), 0);
}

/* Whether the float's class is among `classes`. */
static Expression is_in_classes(Formula *formula, Expression bits, Expression classes)
{
    unsigned width = width_of(formula, bits);
    Wide infinity = infinity_bits(width), normal = (infinity & -infinity) * (width == 80 ? 3 : 1);
    const struct {
        Wide start;
        unsigned positive, negative;
    } runs[] = {{0, 6, 5},
                {1, 7, 4},
                {normal, 8, 3},
                {infinity, 9, 2},
                {infinity + 1, 0, 0},
                {infinity | quiet_bit(width), 1, 1}};
    Expression size = make_with(formula, PRIMITIVE_AND, bits, wide_mask(width - 1)), is_in = FALSE_EXPRESSION;
    for (unsigned i = 0; i < COUNT_OF(runs); i++) {
        Expression here =
            make_select(formula, make_with(formula, PRIMITIVE_SLT, bits, 0),
                        has_class(formula, classes, runs[i].negative), has_class(formula, classes, runs[i].positive));
        is_in = make_select(formula, make_with(formula, PRIMITIVE_ULT, size, runs[i].start), is_in, here);
    }
    return is_in;
}

static Expression is_true_of(Formula *formula, FactWord word, Expression fact, Lane lane)
{
    unsigned width = width_of(formula, lane.value);
    Expression value = lane.value, bound = make_resize(formula, fact, width), holds;
    switch (word) {
    case FACT_NEVER_POISON: return make_not(formula, make_and(formula, fact, lane.poison));
    case FACT_KNOWN_ZEROS:
    case FACT_KNOWN_ONES:
        value = word == FACT_KNOWN_ONES ? make_not(formula, value) : value;
        holds = make_with(formula, PRIMITIVE_EQ, make_and(formula, value, bound), 0);
        break;
    case FACT_UNSIGNED_MIN:
    case FACT_SIGNED_MIN:
        holds = make_binary(formula, word == FACT_SIGNED_MIN ? PRIMITIVE_SLE : PRIMITIVE_ULE, bound, value);
        break;
    case FACT_UNSIGNED_MAX:
    case FACT_SIGNED_MAX:
        holds = make_binary(formula, word == FACT_SIGNED_MAX ? PRIMITIVE_SLE : PRIMITIVE_ULE, value, bound);
        break;
    case FACT_SIGN_BITS: {
        /* Each bit that is to equal the top one is a condition of its own, which a solver takes better than a shift. */
        holds = make_and(formula, make_with(formula, PRIMITIVE_NE, fact, 0),
                         make_with(formula, PRIMITIVE_ULE, fact, width));
        Expression size =
            make_select(formula, make_with(formula, PRIMITIVE_SLT, value, 0), make_not(formula, value), value);
        for (unsigned count = 2; count <= width; count++)
            holds = make_and(formula, holds,
                             make_or(formula, make_with(formula, PRIMITIVE_ULT, fact, count),
                                     make_with(formula, PRIMITIVE_ULT, size, (Wide)1 << (width - count))));
        break;
    }
    case FACT_MAX_POPCOUNT:
        holds = make_binary(formula, PRIMITIVE_ULE, make_unary(formula, PRIMITIVE_POPCOUNT, value, width), bound);
        break;
    default: holds = is_in_classes(formula, value, fact);
    }
    return make_or(formula, lane.poison, holds);
}

static void assume_facts(Statement *statement)
{
    Formula *formula = statement->formula;
    for (Expression id = 0; id < formula->forms.count; id++) {
        Form form = *form_at(formula, id);
        if (form.op != FORM_UNKNOWN || form.unknown.role != ROLE_FACT)
            continue;
        for (unsigned thread = 0; thread < statement->thread_count; thread++)
            for (unsigned lane = 0; lane < lanes_to_check(&statement->meaning, form.unknown.subject); lane++) {
                Expression holds = is_true_of(formula, form.unknown.detail, id,
                                              term_lane(&statement->meaning, form.unknown.subject, lane, thread));
                assume(formula, &statement->claim->givens,
                       make_or(formula, make_not(formula, is_active(statement, thread)), holds));
            }
    }
}

/* Whether the value is a NaN that arithmetic made, for which any other NaN will do. */
static Expression is_free_nan(Formula *formula, Expression id)
{
    Form form = *form_at(formula, id);
    if (can_round(form.op))
        return make_not(formula, make_binary(formula, PRIMITIVE_FOEQ, id, id));
    if (form.op == PRIMITIVE_SELECT)
        return make_select(formula, form.operands[0], is_free_nan(formula, form.operands[1]),
                           is_free_nan(formula, form.operands[2]));
    return is_sign_flip(formula, id) ? is_free_nan(formula, form.operands[0]) : FALSE_EXPRESSION;
}

static void add_fault(Statement *statement, Fault fault)
{
    fault.happens = make_and(statement->formula, fault.happens, is_active(statement, fault.thread));
    if (fault.happens != FALSE_EXPRESSION)
        list_push(statement->formula->arena, &statement->claim->faults, fault);
}

static Expression substitute(Formula *formula, Table *images, Expression id)
{
    Expression image = table_get(images, id);
    if (image)
        return image;
    Form form = *form_at(formula, id);
    for (unsigned i = 0; i < form.count; i++)
        form.operands[i] = substitute(formula, images, form.operands[i]);
    image = make_form(formula, form);
    return *table_slot(formula->arena, images, id) = image;
}

/* In selection, poison that only the pattern freezes may be taken to have become any value; two are tried, zero and all
 * ones. Earlier, another user of the freeze could be folded on a different choice. */
static Expression fits_some_freezing(Statement *statement, Expression expected, Expression actual, unsigned thread)
{
    Formula *formula = statement->formula;
    Meaning *meaning = &statement->meaning;
    const RuleSet *set = meaning->frame.set;
    Expression fits = FALSE_EXPRESSION;
    bool may_choose = meaning->is_lane_wise && meaning->rule->phases == 1 << PHASE_SELECT;
    for (unsigned i = 0; i < 2 * meaning->rule->matched.count && may_choose; i++) {
        TermId id = listed_term(set, meaning->rule->matched, i / 2);
        const Term *term = term_at(set, id);
        if (term->kind != TERM_CALL || definition_at(set, term->operation)->primitive != PRIMITIVE_FREEZE ||
            meaning->exposed >> term->slot & 1 || !has_lanes_of_root(set, meaning->rule, term))
            continue;
        Lane source = term_lane(meaning, term_operand(set, term, 0), 0, thread);
        Table images = {0};
        Expression chosen =
            make_select(formula, source.poison, make_constant(formula, -(Wide)(i % 2), width_of(formula, source.value)),
                        source.value);
        *table_slot(formula->arena, &images, term_lane(meaning, id, 0, thread).value) = chosen;
        fits =
            make_or(formula, fits, make_binary(formula, PRIMITIVE_EQ, substitute(formula, &images, expected), actual));
    }
    return fits;
}

static void compare_lane(Statement *statement, unsigned lane, unsigned thread)
{
    Formula *formula = statement->formula;
    Meaning *meaning = &statement->meaning;
    const RuleSet *set = meaning->frame.set;
    const Term *root = term_at(set, meaning->rule->pattern);
    Lane expected = term_lane(meaning, meaning->rule->pattern, lane, thread),
         actual = term_lane(meaning, meaning->rule->result, lane, thread);
    Expression is_same = FALSE_EXPRESSION;
    if (width_of(formula, expected.value) == width_of(formula, actual.value))
        is_same = make_or(formula, make_binary(formula, PRIMITIVE_EQ, expected.value, actual.value),
                          fits_some_freezing(statement, expected.value, actual.value, thread));
    if (is_same != TRUE_EXPRESSION && is_float(meaning->frame.types[root->type]))
        is_same = make_or(formula, is_same,
                          make_and(formula, is_free_nan(formula, expected.value), is_nan(formula, actual.value)));
    if (definition_at(set, root->operation)->primitive == PRIMITIVE_FREEZE)
        is_same = make_or(formula, is_same, term_lane(meaning, term_operand(set, root, 0), lane, thread).poison);
    Expression counts = make_not(formula, expected.poison), differs = make_not(formula, is_same);
    Expression spoils = actual.poison == expected.poison ? FALSE_EXPRESSION : actual.poison;
    add_fault(statement,
              (Fault){FAULT_VALUE, lane, thread, make_and(formula, counts, make_or(formula, spoils, differs)),
                      expected.value, actual.value, actual.poison});
}

/* Whatever is done by the nodes at and below a term, apart from their values. */
typedef struct {
    Table seen;
    Expression touches;
} Effects;

static void gather_effects(Statement *statement, Effects *effects, TermId id, bool is_result, unsigned thread)
{
    Meaning *meaning = &statement->meaning;
    Formula *formula = statement->formula;
    const Term *term = term_at(meaning->frame.set, id);
    if (term->kind != TERM_CALL || term->traits & TERM_IS_CONSTANT ||
        (*table_slot(formula->arena, &effects->seen, id))++)
        return;
    for (unsigned i = 0; i < term->operand_count; i++)
        gather_effects(statement, effects, term_operand(meaning->frame.set, term, i), is_result, thread);
    for (unsigned lane = 0; lane < lanes_to_check(meaning, id); lane++) {
        Expression undefined = undefined_lane(meaning, id, lane, thread);
        effects->touches = make_or(formula, effects->touches, term_lane(meaning, id, lane, thread).touches);
        if (is_result)
            add_fault(statement,
                      (Fault){.kind = FAULT_UNDEFINED, .lane = lane, .thread = thread, .happens = undefined});
        else
            assume(formula, &statement->claim->givens,
                   make_not(formula, make_and(formula, undefined, is_active(statement, thread))));
    }
}

static void state_thread(Statement *statement, unsigned thread)
{
    Formula *formula = statement->formula;
    const Rule *rule = statement->meaning.rule;
    for (unsigned lane = 0; lane < lanes_to_check(&statement->meaning, rule->pattern); lane++)
        compare_lane(statement, lane, thread);
    Effects effects = {.touches = FALSE_EXPRESSION};
    gather_effects(statement, &effects, rule->pattern, false, thread);
    Expression allowed = effects.touches;
    effects.touches = FALSE_EXPRESSION;
    gather_effects(statement, &effects, rule->result, true, thread);
    if (effects.touches != allowed)
        add_fault(statement, (Fault){.kind = FAULT_MEMORY,
                                     .thread = thread,
                                     .happens = make_and(formula, effects.touches, make_not(formula, allowed))});
}

bool state_claim(Claim *claim, const Rule *rule, const Frame *instance, Arena *arena)
{
    const RuleSet *set = instance->set;
    *claim = (Claim){.formula = create_formula(arena)};
    Statement statement = {claim, &claim->formula, {.formula = &claim->formula, .rule = rule, .frame = *instance}, 1};
    Meaning *meaning = &statement.meaning;
    meaning->is_lane_wise = is_lane_wise_rule(set, rule);
    meaning->exposed = slots_under(set, rule->result);
    for (unsigned i = 0; i < rule->guards.count; i++)
        meaning->exposed |= slots_under(set, listed_term(set, rule->guards, i));
    for (unsigned i = 0; i < rule->guards.count; i++)
        for (unsigned lane = 0; lane < guard_lanes(meaning); lane++) {
            Expression guard = term_lane(meaning, listed_term(set, rule->guards, i), lane, 0).value;
            if (guard == FALSE_EXPRESSION)
                return false;
            assume(&claim->formula, &claim->guards, guard);
        }
    state_thread(&statement, 0);
    if (meaning->reads_threads) {
        statement.thread_count = WAVE_THREADS;
        claim->faults.count = claim->givens.count = 0;
        for (unsigned thread = 0; thread < WAVE_THREADS; thread++)
            state_thread(&statement, thread);
    }
    assume_facts(&statement);
    return true;
}
