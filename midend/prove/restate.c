/* A condition is true wherever else it occurs, and one side of an equation may stand for the other. As the rest is
 * copied, products and quotients with powers of two become shifts, and sums and products that are the same polynomial
 * become one expression. */
#include "prove/restate.h"

#include "prove/ring.h"

typedef struct {
    const Formula *source;
    Formula *formula;
    Expression *equals; /* by Expression of the source: another there that the conditions make it equal to */
    Expression *copies;
    uint32_t *visits, visit;
    Ring *ring; /* or NULL */
    unsigned widest_product;
    bool lifts;
    Table lifted; /* by the expression that was lifted */
    Expressions conditions;
} Restatement;

static bool is_negation(const Formula *formula, Expression id)
{
    return width_of(formula, id) == 1 && is_sign_flip(formula, id);
}

static void assume(Formula *formula, Expressions *conditions, Expression id, bool is_true)
{
    Form form = *form_at(formula, id);
    if (is_negation(formula, id)) {
        assume(formula, conditions, form.operands[0], !is_true);
    } else if (form.op == (is_true ? PRIMITIVE_AND : PRIMITIVE_OR)) {
        assume(formula, conditions, form.operands[0], is_true);
        assume(formula, conditions, form.operands[1], is_true);
    } else if (id != (is_true ? TRUE_EXPRESSION : FALSE_EXPRESSION)) {
        Expression condition = is_true ? id : make_not(formula, id);
        list_push(formula->arena, conditions, condition);
    }
}

/* ---- Identities ---- */

static bool is_one_bit(Wide value) { return value && !(value & (value - 1)); }

static Expression scale_by_power(Formula *formula, Primitive op, Expression a, unsigned exponent)
{
    unsigned width = width_of(formula, a);
    switch (op) {
    case PRIMITIVE_MUL: return make_with(formula, PRIMITIVE_SHL, a, exponent);
    case PRIMITIVE_UDIV: return make_with(formula, PRIMITIVE_LSHR, a, exponent);
    case PRIMITIVE_UMULH: return make_with(formula, PRIMITIVE_LSHR, a, width - exponent);
    case PRIMITIVE_SMULH:
        /* The top bit is a negative number. */
        if (exponent == width - 1)
            return make_binary(formula, PRIMITIVE_SUB, make_constant(formula, 0, width),
                               make_binary(formula, PRIMITIVE_ADD, make_with(formula, PRIMITIVE_ASHR, a, 1),
                                           make_with(formula, PRIMITIVE_AND, a, 1)));
        return make_with(formula, PRIMITIVE_ASHR, a, width - exponent);
    default: break;
    }
    Expression is_negative = make_with(formula, PRIMITIVE_SLT, a, 0);
    Expression biased = make_select(formula, is_negative, make_with(formula, PRIMITIVE_ADD, a, wide_mask(exponent)), a);
    if (op == PRIMITIVE_SREM)
        return make_binary(formula, PRIMITIVE_SUB, a, make_with(formula, PRIMITIVE_AND, biased, ~wide_mask(exponent)));
    return exponent == width - 1 ? make_resize(formula, make_with(formula, PRIMITIVE_EQ, a, (Wide)1 << exponent), width)
                                 : make_with(formula, PRIMITIVE_ASHR, biased, exponent);
}

/* Constants are folded although the NaN that might result is unknown, and a converted bit is one of two constants. */
static Expression fold_rounding(Formula *formula, Expression id)
{
    Form form = *form_at(formula, id);
    Expression first = form.operands[0], nan = form.operands[form.count - 1], arms[2];
    bool is_bit = width_of(formula, first) == 1;
    for (unsigned i = is_bit; i + 1 < form.count; i++)
        if (!is_known(formula, form.operands[i]))
            return id;
    Expression any_nan = make_constant(formula, infinity_bits(form.width) | quiet_bit(form.width), form.width);
    form.operands[form.count - 1] = any_nan;
    for (unsigned i = 0; i < 2; i++) {
        form.operands[0] = !is_bit ? first : i ? TRUE_EXPRESSION : FALSE_EXPRESSION;
        arms[i] = make_form(formula, form);
    }
    return is_bit ? make_select(formula, first, arms[1], arms[0]) : arms[0] == any_nan ? nan : arms[0];
}

static Expression simplify_further(Formula *formula, Expression id)
{
    Form form = *form_at(formula, id);
    if (can_round(form.op))
        return fold_rounding(formula, id);
    if (form.count != 2 || !is_known(formula, form.operands[1]))
        return id;
    Form first = *form_at(formula, form.operands[0]);
    Wide constant = form_at(formula, form.operands[1])->value;
    if (is_product_form(form.op) && is_one_bit(constant))
        return scale_by_power(formula, form.op, form.operands[0],
                              (unsigned)evaluate_primitive(PRIMITIVE_CTTZ, &constant, &form.width, form.width));
    if (is_product_form(form.op) && !is_division_form(form.op) && constant == 0)
        return form.operands[1];
    if (form.op == PRIMITIVE_ULT && constant == 0)
        return FALSE_EXPRESSION;
    if (form.op == PRIMITIVE_EQ && first.op == PRIMITIVE_POPCOUNT && constant == 1) {
        Expression below = make_with(formula, PRIMITIVE_ADD, first.operands[0], -1);
        return make_and(formula, make_with(formula, PRIMITIVE_NE, first.operands[0], 0),
                        make_with(formula, PRIMITIVE_EQ, make_and(formula, first.operands[0], below), 0));
    }
    return id;
}

/* The high half of a product, as part of the whole. */
static Expression widen_product(Formula *formula, Form form)
{
    Primitive extension = form.op == PRIMITIVE_SMULH ? PRIMITIVE_SEXT : PRIMITIVE_ZEXT;
    Expression whole =
        make_binary(formula, PRIMITIVE_MUL, make_unary(formula, extension, form.operands[0], 2 * form.width),
                    make_unary(formula, extension, form.operands[1], 2 * form.width));
    return make_resize(formula, make_with(formula, PRIMITIVE_LSHR, whole, form.width), form.width);
}

/* ---- Copying ---- */

/* Comparisons are lifted, and operations with a constant on the way to them. */
static Expression lift(Restatement *restatement, Expression id)
{
    enum { MAX_LIFTED_FORMS = 6000 };
    Formula *formula = restatement->formula;
    Form form = *form_at(formula, id);
    if (form.count != 2 || !(is_comparison_form(form.op) || is_known(formula, form.operands[1])) ||
        formula->forms.count > MAX_LIFTED_FORMS)
        return id;
    Expression chosen = form.operands[!is_choice(formula, form.operands[0])],
               known = table_get(&restatement->lifted, id), arms[2];
    if (known || !is_choice(formula, chosen))
        return known ? known : id;
    Form choice = *form_at(formula, chosen);
    for (unsigned i = 0; i < 2; i++) {
        Form arm = form;
        for (unsigned k = 0; k < 2; k++)
            arm.operands[k] = arm.operands[k] == chosen ? choice.operands[1 + i] : arm.operands[k];
        arms[i] = lift(restatement, make_form(formula, arm));
    }
    Expression lifted = make_select(formula, choice.operands[0], arms[0], arms[1]);
    return *table_slot(formula->arena, &restatement->lifted, id) = lifted;
}

/* The definitions that choose among floats add only NaNs, to make them quiet. Any other sum may as well be unknown. */
static Expression forget_sum(Restatement *restatement, Expression id)
{
    Formula *formula = restatement->formula;
    Form sum = *form_at(formula, id);
    Expression are_numbers = TRUE_EXPRESSION;
    for (unsigned i = 0; i < 2; i++)
        are_numbers =
            make_and(formula, are_numbers,
                     lift(restatement, make_binary(formula, PRIMITIVE_FOEQ, sum.operands[i], sum.operands[i])));
    Expression other =
        make_unknown(formula, (Unknown){.subject = id, .role = ROLE_VALUE, .lane = UINT8_MAX}, sum.width);
    return make_select(formula, are_numbers, other, sum.operands[sum.count - 1]);
}

static Expression copy(Restatement *restatement, Expression id);

static Expression copy_operation(Restatement *restatement, Expression id)
{
    Form form = *form_at(restatement->source, id);
    for (unsigned i = 0; i < form.count; i++) {
        form.operands[i] = copy(restatement, form.operands[i]);
        if (form.op == PRIMITIVE_SELECT && is_known(restatement->formula, form.operands[0]))
            return copy(restatement, form.operands[form.operands[0] == TRUE_EXPRESSION ? 1 : 2]);
    }
    Expression simpler = simplify_further(restatement->formula, make_form(restatement->formula, form));
    form = *form_at(restatement->formula, simpler);
    if ((form.op == PRIMITIVE_UMULH || form.op == PRIMITIVE_SMULH) && 2 * form.width <= restatement->widest_product)
        return widen_product(restatement->formula, form);
    if (restatement->lifts)
        return (form.op == PRIMITIVE_FLOAT_ADD ? forget_sum : lift)(restatement, simpler);
    return restatement->ring ? first_equal_polynomial(restatement->ring, simpler) : simpler;
}

static Expression copy(Restatement *restatement, Expression id)
{
    if (!restatement->copies[id])
        restatement->copies[id] =
            restatement->equals[id] ? copy(restatement, restatement->equals[id]) : copy_operation(restatement, id);
    return restatement->copies[id];
}

static bool occurs_in(Restatement *restatement, Expression unknown, Expression id)
{
    if (restatement->visits[id] == restatement->visit)
        return false;
    restatement->visits[id] = restatement->visit;
    const Form *form = form_at(restatement->source, id);
    bool occurs =
        id == unknown || (restatement->equals[id] && occurs_in(restatement, unknown, restatement->equals[id]));
    for (unsigned i = 0; i < form->count && !occurs; i++)
        occurs = occurs_in(restatement, unknown, form->operands[i]);
    return occurs;
}

static void learn(Restatement *restatement, Expression condition)
{
    const Formula *source = restatement->source;
    const Form *form = form_at(source, condition);
    if (is_known(source, condition))
        return;
    if (is_negation(source, condition)) {
        restatement->equals[form->operands[0]] = FALSE_EXPRESSION;
        return;
    }
    restatement->equals[condition] = TRUE_EXPRESSION;
    for (unsigned side = 0; side < 2 && form->op == PRIMITIVE_EQ; side++) {
        Expression name = form->operands[side], value = form->operands[!side];
        restatement->visit++;
        if (!restatement->equals[name] && (is_known(source, value) || (form_at(source, name)->op == FORM_UNKNOWN &&
                                                                       !occurs_in(restatement, name, value)))) {
            restatement->equals[name] = value;
            return;
        }
    }
}

/* A truth value that can only help the conditions, or only harm them, is given the value that helps. */
static void settle_one_sided(Restatement *restatement, const Question *question, Arena scratch)
{
    enum { HELPS = 1, HARMS = 2 };
    const Formula *source = restatement->source;
    uint8_t *effects = arena_array(&scratch, uint8_t, source->forms.count);
    for (uint32_t i = 0; i < question->conditions.count; i++)
        effects[question->conditions.items[i]] = HELPS;
    for (uint32_t i = question->forms.count; i-- > 0;) {
        Expression id = question->forms.items[i];
        const Form *form = form_at(source, id);
        bool is_monotone = form->width == 1 && (form->op == PRIMITIVE_AND || form->op == PRIMITIVE_OR);
        unsigned effect = effects[id], reversed = (effect & HELPS ? HARMS : 0) | (effect & HARMS ? HELPS : 0);
        for (unsigned k = 0; k < form->count; k++)
            effects[form->operands[k]] |= is_monotone ? effect : is_negation(source, id) ? reversed : HELPS | HARMS;
        if (form->op == FORM_UNKNOWN && effect != (HELPS | HARMS))
            restatement->equals[id] = effect == HELPS ? TRUE_EXPRESSION : FALSE_EXPRESSION;
    }
}

/* A condition is not used on itself, unless it only gives an unknown its value. */
static void copy_condition(Restatement *restatement, Expression condition)
{
    const Formula *source = restatement->source;
    bool is_true = !is_negation(source, condition);
    Expression id = is_true ? condition : form_at(source, condition)->operands[0], copied;
    const Form *form = form_at(source, id);
    if (form->op == FORM_UNKNOWN || restatement->equals[id] != (is_true ? TRUE_EXPRESSION : FALSE_EXPRESSION))
        copied = copy(restatement, id);
    else if (form->op == PRIMITIVE_EQ && restatement->equals[form->operands[0]] == form->operands[1] &&
             form_at(source, form->operands[0])->op != FORM_UNKNOWN)
        copied = make_binary(restatement->formula, PRIMITIVE_EQ, copy_operation(restatement, form->operands[0]),
                             copy(restatement, form->operands[1]));
    else
        copied = copy_operation(restatement, id);
    assume(restatement->formula, &restatement->conditions, simplify_further(restatement->formula, copied), is_true);
}

static Question restate_once(const Question *question, Expression extra, Rewriting rewriting, Arena *arena)
{
    const Formula *source = question->formula;
    Restatement restatement = {.source = source,
                               .lifts = rewriting == LIFT_CHOICES,
                               .formula = arena_new(arena, Formula),
                               .equals = arena_array(arena, Expression, source->forms.count),
                               .copies = arena_array(arena, Expression, source->forms.count),
                               .visits = arena_array(arena, uint32_t, source->forms.count)};
    *restatement.formula = create_formula(arena);
    for (uint32_t i = 0; i < question->forms.count && rewriting == MERGE_POLYNOMIALS; i++) {
        const Form *form = form_at(source, question->forms.items[i]);
        if (!restatement.ring && (form->op == PRIMITIVE_MUL || form->op == PRIMITIVE_POPCOUNT))
            restatement.ring = create_ring(restatement.formula);
        if (form->op == PRIMITIVE_MUL && form->width > restatement.widest_product)
            restatement.widest_product = form->width;
    }
    if (extra == TRUE_EXPRESSION)
        settle_one_sided(&restatement, question, *arena);
    learn(&restatement, extra);
    for (uint32_t i = 0; i < question->conditions.count; i++)
        learn(&restatement, question->conditions.items[i]);
    copy_condition(&restatement, extra);
    for (uint32_t i = 0; i < question->conditions.count; i++)
        copy_condition(&restatement, question->conditions.items[i]);
    Expressions *conditions = &restatement.conditions;
    for (uint32_t i = 0; i < conditions->count; i++)
        if (conditions->items[i] == FALSE_EXPRESSION)
            *conditions = (Expressions){&conditions->items[i], 1, 1};
    return pose_question(restatement.formula, *conditions);
}

Question restate(const Question *question, Expression extra, Rewriting rewriting, Arena *arena)
{
    enum { MAX_PASSES = 5 };
    /* Lifting comes last, since it hides the shapes that the identities look for. */
    Rewriting early = rewriting == LIFT_CHOICES ? KEEP_SHAPE : rewriting;
    Question simpler = restate_once(question, extra, early, arena);
    for (uint32_t pass = 1, size = 0; pass < MAX_PASSES && !is_refuted(&simpler) && size != simpler.forms.count;
         pass++) {
        size = simpler.forms.count;
        simpler = restate_once(&simpler, TRUE_EXPRESSION, early, arena);
    }
    return rewriting == early ? simpler : restate_once(&simpler, TRUE_EXPRESSION, rewriting, arena);
}
