/* Builds formulas. The few identities here are trusted, so they are only those too plain to doubt; they keep the
 * poison conditions of flags that are not set, and the like, away from the solver. */
#include "prove/formula.h"

static unsigned exponent_start(unsigned width) { return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 63; }
Wide infinity_bits(unsigned width) { return wide_mask(width - 1) & ~wide_mask(exponent_start(width)); }
Wide quiet_bit(unsigned width) { return (Wide)1 << (exponent_start(width) - 1); }

static Expression share(Formula *formula, const Form *form)
{
    uint64_t words[sizeof *form / sizeof(uint64_t)], hash = 0;
    memcpy(words, form, sizeof words);
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        hash = hash_step(hash, words[i]);
    for (;; hash++) {
        uint32_t *slot = table_slot(formula->arena, &formula->shared, hash);
        if (*slot == NO_EXPRESSION) {
            *slot = formula->forms.count;
            list_push(formula->arena, &formula->forms, *form);
        }
        if (memcmp(words, (const void *)form_at(formula, *slot), sizeof words) == 0)
            return *slot;
    }
}

Formula create_formula(Arena *arena)
{
    Formula formula = {.arena = arena};
    list_push(arena, &formula.forms, (Form){.op = FORM_CONSTANT});
    make_constant(&formula, false, 1);
    make_constant(&formula, true, 1);
    return formula;
}

Formula copy_formula(const Formula *formula, Arena *arena)
{
    Formula copy = create_formula(arena);
    for (Expression id = copy.forms.count; id < formula->forms.count; id++)
        share(&copy, form_at(formula, id));
    return copy;
}

Expression make_constant(Formula *formula, Wide value, unsigned width)
{
    return share(formula, &(Form){.value = value & wide_mask(width), .op = FORM_CONSTANT, .width = width});
}

Expression make_unknown(Formula *formula, Unknown unknown, unsigned width)
{
    Form form = {.value = 0, .op = FORM_UNKNOWN, .width = width};
    form.unknown = unknown;
    return share(formula, &form);
}

static Wide scramble(Wide function, Wide argument)
{
    uint64_t hash = hash_step(hash_step(1, (uint64_t)function), (uint64_t)(function >> 64));
    hash = hash_step(hash_step(hash, (uint64_t)argument), (uint64_t)(argument >> 64));
    return (Wide)hash << 64 | (hash ^ hash >> 29);
}

Wide evaluate_form(const Formula *formula, const Form *form, const Wide *values)
{
    Wide operands[MAX_FORM_OPERANDS] = {0};
    unsigned widths[MAX_FORM_OPERANDS];
    for (unsigned i = 0; i < form->count; i++) {
        const Form *operand = form_at(formula, form->operands[i]);
        operands[i] = values ? values[form->operands[i]] : operand->value;
        widths[i] = operand->width;
    }
    if (form->op == FORM_CONSTANT)
        return form->value;
    if (form->op == FORM_APPLY)
        return scramble(operands[0], operands[1]) & wide_mask(form->width);
    if (form->op == PRIMITIVE_SELECT)
        return operands[operands[0] ? 1 : 2];
    Wide result = evaluate_primitive(form->op, operands, widths, form->width);
    bool is_nan = can_round(form->op) && (result & wide_mask(form->width - 1)) > infinity_bits(form->width);
    return is_nan ? operands[form->count - 1] : result;
}

bool is_commutative_form(unsigned op)
{
    return op == PRIMITIVE_ADD || op == PRIMITIVE_MUL || op == PRIMITIVE_UMULH || op == PRIMITIVE_SMULH ||
           op == PRIMITIVE_AND || op == PRIMITIVE_OR || op == PRIMITIVE_XOR || op == PRIMITIVE_EQ ||
           op == PRIMITIVE_FOEQ || op == PRIMITIVE_FLOAT_ADD || op == PRIMITIVE_FLOAT_MUL || op == PRIMITIVE_FLOAT_FMA;
}

static bool equals(const Formula *formula, Expression id, Wide value)
{
    return is_known(formula, id) && form_at(formula, id)->value == (value & wide_mask(width_of(formula, id)));
}

/* An operation on single bits becomes its truth table, so that the solver sees only and, or, xor and select there. */
static Expression tabulate(Formula *formula, Form form, unsigned index)
{
    if (index == form.count)
        return make_constant(formula, evaluate_form(formula, &form, NULL), form.width);
    Expression condition = form.operands[index];
    form.operands[index] = TRUE_EXPRESSION;
    Expression if_true = tabulate(formula, form, index + 1);
    form.operands[index] = FALSE_EXPRESSION;
    return make_select(formula, condition, if_true, tabulate(formula, form, index + 1));
}

bool is_sign_flip(const Formula *formula, Expression id)
{
    const Form *form = form_at(formula, id);
    return form->op == PRIMITIVE_XOR && equals(formula, form->operands[1], (Wide)1 << (form->width - 1));
}

/* Rounding to nearest is symmetric, so an operand's sign passes to the product or quotient (IEEE 754, 6.3). */
static Expression move_sign_outward(Formula *formula, Form form)
{
    for (unsigned i = 0; i < 2 && equals(formula, form.operands[2], ROUND_NEAREST); i++)
        if (is_sign_flip(formula, form.operands[i])) {
            form.operands[i] = form_at(formula, form.operands[i])->operands[0];
            return make_with(formula, PRIMITIVE_XOR, make_form(formula, form), (Wide)1 << (form.width - 1));
        }
    return NO_EXPRESSION;
}

static Expression simplify(Formula *formula, const Form *form)
{
    Expression a = form->operands[0], b = form->operands[1], c = form->operands[2];
    switch (form->op) {
    case PRIMITIVE_SELECT:
        if (is_known(formula, a) || b == c)
            return a == FALSE_EXPRESSION ? c : b;
        if (c == FALSE_EXPRESSION)
            return make_and(formula, a, b);
        return b == TRUE_EXPRESSION ? make_or(formula, a, c) : NO_EXPRESSION;
    case PRIMITIVE_AND: return a == b || equals(formula, b, -1) ? a : equals(formula, b, 0) ? b : NO_EXPRESSION;
    case PRIMITIVE_OR: return a == b || equals(formula, b, 0) ? a : equals(formula, b, -1) ? b : NO_EXPRESSION;
    case PRIMITIVE_XOR:
        if (form_at(formula, a)->op == PRIMITIVE_XOR && form_at(formula, a)->operands[1] == b)
            return form_at(formula, a)->operands[0];
        /* fall through */
    case PRIMITIVE_ADD:
    case PRIMITIVE_SUB:
    case PRIMITIVE_SHL:
    case PRIMITIVE_LSHR:
    case PRIMITIVE_ASHR: return equals(formula, b, 0) ? a : NO_EXPRESSION;
    case PRIMITIVE_FLOAT_MUL:
    case PRIMITIVE_FLOAT_DIV: return move_sign_outward(formula, *form);
    case PRIMITIVE_UREM: {
        Wide divisor = is_known(formula, b) ? form_at(formula, b)->value : 0;
        return divisor && !(divisor & (divisor - 1)) ? make_with(formula, PRIMITIVE_AND, a, divisor - 1)
                                                     : NO_EXPRESSION;
    }
    case PRIMITIVE_EQ: return a == b ? TRUE_EXPRESSION : NO_EXPRESSION;
    case PRIMITIVE_NE: return make_not(formula, make_binary(formula, PRIMITIVE_EQ, a, b));
    case PRIMITIVE_ULE:
    case PRIMITIVE_SLE:
        return make_not(formula, make_binary(formula, form->op == PRIMITIVE_ULE ? PRIMITIVE_ULT : PRIMITIVE_SLT, b, a));
    case PRIMITIVE_ZEXT:
    case PRIMITIVE_SEXT:
    case PRIMITIVE_TRUNC:
    case PRIMITIVE_REINTERPRET:
        if (form->width == width_of(formula, a))
            return a;
        Primitive op = form->width < width_of(formula, a) ? PRIMITIVE_TRUNC
                       : form->op == PRIMITIVE_SEXT       ? PRIMITIVE_SEXT
                                                          : PRIMITIVE_ZEXT;
        return op == form->op ? NO_EXPRESSION : make_unary(formula, op, a, form->width);
    default: return NO_EXPRESSION;
    }
}

Expression make_form(Formula *formula, Form form)
{
    if (form.op == FORM_APPLY || form.count == 0)
        return share(formula, &form);
    Expression a = form.operands[0], b = form.operands[1];
    if (is_commutative_form(form.op) && (is_known(formula, a) || (a > b && !is_known(formula, b)))) {
        form.operands[0] = b;
        form.operands[1] = a;
    }
    bool is_constant = true, is_on_bits = true;
    for (unsigned i = 0; i < form.count; i++) {
        is_constant &= is_known(formula, form.operands[i]);
        is_on_bits &= width_of(formula, form.operands[i]) == 1;
    }
    if (is_constant)
        return make_constant(formula, evaluate_form(formula, &form, NULL), form.width);
    Expression simpler = simplify(formula, &form);
    if (simpler != NO_EXPRESSION)
        return simpler;
    bool is_logic = (form.op >= PRIMITIVE_AND && form.op <= PRIMITIVE_XOR) || form.op == PRIMITIVE_SELECT;
    return is_on_bits && !is_logic ? tabulate(formula, form, 0) : share(formula, &form);
}

Expression make_binary(Formula *formula, Primitive op, Expression a, Expression b)
{
    return make_form(formula, (Form){.operands = {a, b}, op, is_comparison_form(op) ? 1 : width_of(formula, a), 2});
}

Expression make_with(Formula *formula, Primitive op, Expression a, Wide constant)
{
    return make_binary(formula, op, a, make_constant(formula, constant, width_of(formula, a)));
}

Expression make_unary(Formula *formula, Primitive op, Expression a, unsigned width)
{
    return make_form(formula, (Form){.operands = {a}, op, width, 1});
}

Expression make_select(Formula *formula, Expression condition, Expression if_true, Expression if_false)
{
    return make_form(
        formula, (Form){.operands = {condition, if_true, if_false}, PRIMITIVE_SELECT, width_of(formula, if_true), 3});
}

Expression make_apply(Formula *formula, Expression function, Expression argument, unsigned width)
{
    return make_form(formula, (Form){.operands = {function, argument}, FORM_APPLY, width, 2});
}

Expression make_not(Formula *formula, Expression a) { return make_with(formula, PRIMITIVE_XOR, a, -1); }

static const Wide leading_one = (Wide)1 << 63, long_exponent = (Wide)0x7fff << 64;

Expression mend_float(Formula *formula, Expression bits)
{
    if (width_of(formula, bits) != 80)
        return bits;
    Expression is_tiny = make_with(formula, PRIMITIVE_EQ, make_with(formula, PRIMITIVE_AND, bits, long_exponent), 0);
    return make_select(formula, is_tiny, make_with(formula, PRIMITIVE_AND, bits, ~leading_one),
                       make_with(formula, PRIMITIVE_OR, bits, leading_one));
}

/* The first operand, if the expression is that operation with that constant. */
static Expression operand_with(const Formula *formula, Expression id, Primitive op, Wide constant)
{
    const Form *form = form_at(formula, id);
    return form->op == op && equals(formula, form->operands[1], constant) ? form->operands[0] : NO_EXPRESSION;
}

bool is_mended_float(const Formula *formula, Expression id)
{
    const Form *form = form_at(formula, id);
    if (form->op != PRIMITIVE_SELECT || form->width != 80)
        return false;
    Expression bits = operand_with(formula, form->operands[1], PRIMITIVE_AND, ~leading_one);
    Expression exponent = operand_with(formula, form->operands[0], PRIMITIVE_EQ, 0);
    return bits && bits == operand_with(formula, form->operands[2], PRIMITIVE_OR, leading_one) &&
           bits == operand_with(formula, exponent, PRIMITIVE_AND, long_exponent);
}
