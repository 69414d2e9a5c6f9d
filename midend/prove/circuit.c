/* Sums, comparisons, logic and counts are spelt out bit by bit. Products, rounding and shifts of unknown words by
 * unknown counts have no small diagrams, so their results are new variables; but equal operands still give equal
 * results. */
#include "prove/circuit.h"

#include <limits.h>

enum { MAX_WIDTH = 128 };

/* With room for a double product. */
typedef struct {
    Diagram bits[2 * MAX_WIDTH];
} Word;

Circuit create_circuit(const Question *question, Arena *arena)
{
    return (Circuit){.diagrams = create_diagrams(arena, 0),
                     .order = choose_order(question, arena),
                     .assumed = ALWAYS,
                     .bits = arena_array(arena, Diagram *, question->forms.count + 1)};
}

static void spell_number(Diagram *result, unsigned width, Wide value)
{
    for (unsigned i = 0; i < width; i++)
        result[i] = value >> i & 1;
}

/* ---- Arithmetic ---- */

static void add(Diagrams *diagrams, Diagram *result, const Diagram *a, const Diagram *b, unsigned width, bool subtracts)
{
    Diagram carry = subtracts;
    for (unsigned i = 0; i < width; i++) {
        Diagram first = a[i], differ = diagram_xor(diagrams, first, b[i] ^ subtracts);
        result[i] = diagram_xor(diagrams, differ, carry);
        carry = i + 1 < width ? diagram_choose(diagrams, differ, carry, first) : NEVER;
    }
}

static Diagram is_less(Diagrams *diagrams, const Diagram *a, const Diagram *b, unsigned width, bool is_signed)
{
    Diagram less = NEVER;
    for (unsigned i = 0; i < width; i++)
        less = diagram_choose(diagrams, diagram_xor(diagrams, a[i], b[i]), is_signed && i == width - 1 ? a[i] : b[i],
                              less);
    return less;
}

static Diagram are_equal(Diagrams *diagrams, const Diagram *a, const Diagram *b, unsigned width)
{
    Diagram equal = ALWAYS;
    for (unsigned i = 0; i < width && equal != NEVER; i++)
        equal = diagram_choose(diagrams, diagram_xor(diagrams, a[i], b[i]), NEVER, equal);
    return equal;
}

Diagram has_value(Circuit *circuit, const Diagram *bits, unsigned width, Wide value)
{
    Word number;
    spell_number(number.bits, width, value);
    return are_equal(&circuit->diagrams, bits, number.bits, width);
}

Diagram is_below(Circuit *circuit, const Diagram *bits, unsigned width, Wide limit)
{
    Word number;
    spell_number(number.bits, width, limit);
    return limit > wide_mask(width) ? ALWAYS : is_less(&circuit->diagrams, bits, number.bits, width, false);
}

static void choose(Diagrams *diagrams, Diagram *result, Diagram condition, const Diagram *if_true,
                   const Diagram *if_false, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        result[i] = diagram_choose(diagrams, condition, if_true[i], if_false[i]);
}

static void resize(Diagram *result, unsigned width, const Diagram *a, unsigned from, bool is_signed)
{
    for (unsigned i = 0; i < width; i++)
        result[i] = i < from ? a[i] : is_signed ? a[from - 1] : NEVER;
}

static void negate_if(Diagrams *diagrams, Diagram *result, Diagram condition, const Diagram *a, unsigned width)
{
    Diagram flips = NEVER;
    for (unsigned i = 0; i < width; i++) {
        Diagram bit = a[i];
        result[i] = diagram_xor(diagrams, bit, flips);
        flips = diagram_choose(diagrams, bit, condition, flips);
    }
}

static void multiply(Diagrams *diagrams, Diagram *result, const Form *form, const Diagram *a, const Diagram *b)
{
    unsigned width = form->op == PRIMITIVE_MUL ? form->width : 2 * form->width;
    Word first, second, sum = {0}, row;
    resize(first.bits, width, a, form->width, form->op == PRIMITIVE_SMULH);
    resize(second.bits, width, b, form->width, form->op == PRIMITIVE_SMULH);
    /* A run of equal bits in the multiplier is one addition and one subtraction. */
    for (unsigned i = 0; i < width && !is_spent(diagrams); i++) {
        Diagram bit = second.bits[i];
        if (bit == NEVER)
            continue;
        bool starts_run = i + 1 < width && second.bits[i + 1] == bit;
        bool continues_run = i > 0 && second.bits[i - 1] == bit;
        if (starts_run && continues_run)
            continue;
        unsigned place = i + continues_run;
        for (unsigned k = 0; k + place < width; k++)
            row.bits[k] = diagram_and(diagrams, bit, first.bits[k]);
        add(diagrams, &sum.bits[place], &sum.bits[place], row.bits, width - place, starts_run);
    }
    memcpy(result, &sum.bits[width - form->width], form->width * sizeof *result);
}

/* Long division of the magnitudes. A divisor of 0 fits every time, which gives the evaluator's results. */
static void divide(Diagrams *diagrams, Diagram *result, const Form *form, const Diagram *a, const Diagram *b)
{
    unsigned width = form->width;
    bool is_signed = form->op == PRIMITIVE_SDIV || form->op == PRIMITIVE_SREM;
    Diagram dividend_sign = is_signed ? a[width - 1] : NEVER, divisor_sign = is_signed ? b[width - 1] : NEVER;
    Word window = {0}, divisor = {0}, quotient, difference;
    negate_if(diagrams, window.bits, dividend_sign, a, width);
    negate_if(diagrams, divisor.bits, divisor_sign, b, width);
    for (unsigned i = width; i-- > 0;) {
        quotient.bits[i] = diagram_not(is_less(diagrams, &window.bits[i], divisor.bits, width, false));
        add(diagrams, difference.bits, &window.bits[i], divisor.bits, width - i, true);
        choose(diagrams, &window.bits[i], quotient.bits[i], difference.bits, &window.bits[i], width - i);
    }
    if (form->op == PRIMITIVE_UREM || form->op == PRIMITIVE_SREM)
        negate_if(diagrams, result, dividend_sign, window.bits, width);
    else
        negate_if(diagrams, result, diagram_xor(diagrams, dividend_sign, divisor_sign), quotient.bits, width);
}

/* ---- Shifts and counts ---- */

static void shift_by(Diagram *result, const Form *form, const Diagram *a, Wide count)
{
    Diagram fill = form->op == PRIMITIVE_ASHR ? a[form->width - 1] : NEVER;
    for (unsigned i = 0; i < form->width; i++)
        result[i] = form->op == PRIMITIVE_SHL ? (count <= i ? a[i - count] : NEVER)
                    : count < form->width - i ? a[i + count]
                                              : fill;
}

static void shift(Circuit *circuit, Diagram *result, const Form *form, const Diagram *a, const Diagram *count)
{
    Word moved;
    memcpy(result, a, form->width * sizeof *result);
    for (unsigned i = 0; 1U << i < form->width; i++) {
        shift_by(moved.bits, form, result, 1U << i);
        choose(&circuit->diagrams, result, count[i], moved.bits, result, form->width);
    }
    shift_by(moved.bits, form, a, form->width);
    choose(&circuit->diagrams, result, is_below(circuit, count, form->width, form->width), result, moved.bits,
           form->width);
}

static void count_bits(Diagrams *diagrams, Diagram *result, const Form *form, const Diagram *a)
{
    unsigned width = form->width, digits = floor_log2(width) + 1;
    Word next;
    Diagram is_found = NEVER;
    spell_number(result, width, form->op == PRIMITIVE_POPCOUNT ? 0 : width);
    for (unsigned i = 0; i < width; i++) {
        if (form->op == PRIMITIVE_POPCOUNT) {
            add(diagrams, next.bits, result, (const Diagram[CHAR_BIT]){ALWAYS}, digits, false);
        } else if (form->op == PRIMITIVE_CTLZ) {
            spell_number(next.bits, digits, width - 1 - i);
        } else {
            spell_number(next.bits, digits, i);
            choose(diagrams, next.bits, is_found, result, next.bits, digits);
            is_found = diagram_or(diagrams, is_found, a[i]);
        }
        choose(diagrams, result, a[i], next.bits, result, digits);
    }
}

/* ---- Floats are ordered as their signs and magnitudes are ---- */

static Diagram compare_floats(Circuit *circuit, Primitive op, const Diagram *const operands[2], unsigned width)
{
    Diagrams *diagrams = &circuit->diagrams;
    Word sizes[2];
    Diagram are_ordered = ALWAYS, are_zero = ALWAYS;
    Wide infinity = infinity_bits(width);
    for (unsigned i = 0; i < 2; i++) {
        resize(sizes[i].bits, width, operands[i], width - 1, false);
        if (width == 80) /* its leading one says nothing that the exponent does not */
            sizes[i].bits[63] = NEVER;
        Wide limit = (width == 80 ? infinity - ((Wide)1 << 63) : infinity) + 1;
        are_ordered = diagram_and(diagrams, are_ordered, is_below(circuit, sizes[i].bits, width, limit));
        are_zero = diagram_and(diagrams, are_zero, has_value(circuit, sizes[i].bits, width, 0));
    }
    Diagram is_negative = operands[0][width - 1];
    Diagram signs_differ = diagram_xor(diagrams, is_negative, operands[1][width - 1]), holds;
    if (op == PRIMITIVE_FOEQ)
        holds =
            diagram_choose(diagrams, signs_differ, are_zero, are_equal(diagrams, sizes[0].bits, sizes[1].bits, width));
    else
        holds = diagram_choose(diagrams, signs_differ, diagram_and(diagrams, is_negative, diagram_not(are_zero)),
                               diagram_choose(diagrams, is_negative,
                                              is_less(diagrams, sizes[1].bits, sizes[0].bits, width, false),
                                              is_less(diagrams, sizes[0].bits, sizes[1].bits, width, false)));
    return diagram_and(diagrams, are_ordered, holds);
}

/* ---- Expressions ---- */

/* How many low bits of the two are sure to be equal. */
static unsigned count_equal_bits(Circuit *circuit, Expression first, Expression second)
{
    const Question *question = circuit->order.question;
    const Diagram *a = circuit->bits[question->positions[first]], *b = circuit->bits[question->positions[second]];
    unsigned count = 0;
    while (count < width_of(question->formula, first) && count < width_of(question->formula, second) &&
           diagram_and(&circuit->diagrams, circuit->assumed, diagram_xor(&circuit->diagrams, a[count], b[count])) ==
               NEVER)
        count++;
    return count;
}

/* How many low bits of their results are. Those of a product depend on no higher bits of its factors. */
static unsigned count_repeated_bits(Circuit *circuit, const Form *form, const Form *other, bool is_swapped)
{
    const Formula *formula = circuit->order.question->formula;
    unsigned count =
        form->op == other->op && (form->op == PRIMITIVE_MUL || form->width == other->width) ? form->width : 0;
    for (unsigned i = 0; count > 0 && i < form->count; i++) {
        Expression first = form->operands[i], second = other->operands[i < 2 ? i ^ is_swapped : i];
        unsigned equal = count_equal_bits(circuit, first, second);
        if (form->op == PRIMITIVE_MUL)
            count = equal < count ? equal : count;
        else if (equal != width_of(formula, first) || equal != width_of(formula, second))
            count = 0;
    }
    return count;
}

/* Where the other factors of two multiples of one odd number first differ, so do the products. */
static void tie_odd_multiples(Diagrams *diagrams, Diagram *product, const Diagram *factor, const Diagram *other_product,
                              const Diagram *other_factor, unsigned width)
{
    Diagram agree_below = ALWAYS;
    for (unsigned i = 0; i < width; i++) {
        Diagram differ = diagram_xor(diagrams, factor[i], other_factor[i]);
        product[i] = diagram_choose(diagrams, agree_below, diagram_xor(diagrams, other_product[i], differ), product[i]);
        agree_below = diagram_choose(diagrams, differ, NEVER, agree_below);
    }
}

/* An odd multiple is tied to an earlier one of the same number, or to zero if it is the only product. */
static void tie_product(Circuit *circuit, Diagram *product, const Form *form, unsigned side)
{
    static const Word zero = {0};
    const Question *question = circuit->order.question;
    const Diagram *other_product = zero.bits, *other_factor = zero.bits;
    Expression odd = form->operands[side];
    if (diagram_and(&circuit->diagrams, circuit->assumed, diagram_not(*circuit->bits[question->positions[odd]])) !=
        NEVER)
        return;
    for (uint32_t i = 0; i < 2 * circuit->opaque.count; i++) {
        const Form *other = form_at(question->formula, circuit->opaque.items[i / 2]);
        if (other->op == PRIMITIVE_MUL && other->operands[i % 2] == odd) {
            other_product = circuit->bits[question->positions[circuit->opaque.items[i / 2]]];
            other_factor = circuit->bits[question->positions[other->operands[1 - i % 2]]];
        }
    }
    unsigned product_count = 0;
    for (uint32_t i = 0; i < question->forms.count; i++)
        product_count += form_at(question->formula, question->forms.items[i])->op == PRIMITIVE_MUL;
    if (other_product != zero.bits || product_count == 1)
        tie_odd_multiples(&circuit->diagrams, product, circuit->bits[question->positions[form->operands[!side]]],
                          other_product, other_factor, form->width);
}

static void leave_free(Circuit *circuit, Diagram *result, Expression id)
{
    const Question *question = circuit->order.question;
    const Form *form = form_at(question->formula, id);
    unsigned known = 0;
    if (form->op == PRIMITIVE_MUL)
        result[known++] = diagram_and(&circuit->diagrams, *circuit->bits[question->positions[form->operands[0]]],
                                      *circuit->bits[question->positions[form->operands[1]]]);
    for (uint32_t i = 0; i < circuit->opaque.count && form->count > 0 && known < form->width; i++)
        for (unsigned is_swapped = 0; is_swapped <= is_commutative_form(form->op); is_swapped++) {
            Expression other = circuit->opaque.items[i];
            unsigned count = count_repeated_bits(circuit, form, form_at(question->formula, other), is_swapped);
            for (; known < count; known++)
                result[known] = circuit->bits[question->positions[other]][known];
        }
    for (unsigned i = known; i < form->width; i++)
        result[i] = diagram_variable(&circuit->diagrams, level_of_bit(&circuit->order, id, i));
    for (unsigned side = 0; side < 2 && form->op == PRIMITIVE_MUL && known < form->width &&
                            !is_known(question->formula, form->operands[1]);
         side++)
        tie_product(circuit, result, form, side);
    if (form->count > 0 && known < form->width && !is_spent(&circuit->diagrams))
        list_push(circuit->diagrams.arena, &circuit->opaque, id);
}

static bool spell_shift(Circuit *circuit, Diagram *result, const Form *form, const Diagram *const *operands)
{
    const Formula *formula = circuit->order.question->formula;
    if (is_known(formula, form->operands[1]))
        shift_by(result, form, operands[0], form_at(formula, form->operands[1])->value);
    else if (is_known(formula, form->operands[0]))
        shift(circuit, result, form, operands[0], operands[1]);
    else if (diagram_and(&circuit->diagrams, circuit->assumed,
                         is_below(circuit, operands[1], form->width, form->width)) == NEVER)
        shift_by(result, form, operands[0], form->width);
    else
        return false;
    return true;
}

/* False if the operation is not one that is spelt out. */
static bool spell(Circuit *circuit, Diagram *result, const Form *form, const Diagram *const *operands)
{
    Diagrams *diagrams = &circuit->diagrams;
    const Diagram *a = operands[0], *b = operands[1];
    unsigned width = form->width, from = width_of(circuit->order.question->formula, form->operands[0]);
    if (is_product_form(form->op) && circuit->spells_products) {
        (is_division_form(form->op) ? divide : multiply)(diagrams, result, form, a, b);
        return true;
    }
    switch (form->op) {
    case FORM_CONSTANT: spell_number(result, width, form->value); break;
    case PRIMITIVE_ADD:
    case PRIMITIVE_SUB: add(diagrams, result, a, b, width, form->op == PRIMITIVE_SUB); break;
    case PRIMITIVE_AND:
    case PRIMITIVE_OR:
    case PRIMITIVE_XOR:
        for (unsigned i = 0; i < width; i++)
            result[i] = form->op == PRIMITIVE_AND  ? diagram_and(diagrams, a[i], b[i])
                        : form->op == PRIMITIVE_OR ? diagram_or(diagrams, a[i], b[i])
                                                   : diagram_xor(diagrams, a[i], b[i]);
        break;
    case PRIMITIVE_SHL:
    case PRIMITIVE_LSHR:
    case PRIMITIVE_ASHR: return spell_shift(circuit, result, form, operands);
    case PRIMITIVE_EQ: *result = are_equal(diagrams, a, b, from); break;
    case PRIMITIVE_ULT:
    case PRIMITIVE_SLT: *result = is_less(diagrams, a, b, from, form->op == PRIMITIVE_SLT); break;
    case PRIMITIVE_ZEXT:
    case PRIMITIVE_SEXT:
    case PRIMITIVE_TRUNC: resize(result, width, a, from, form->op == PRIMITIVE_SEXT); break;
    case PRIMITIVE_SELECT: choose(diagrams, result, *a, b, operands[2], width); break;
    case PRIMITIVE_POPCOUNT:
    case PRIMITIVE_CTLZ:
    case PRIMITIVE_CTTZ: count_bits(diagrams, result, form, a); break;
    case PRIMITIVE_FOEQ:
    case PRIMITIVE_FOLT: *result = compare_floats(circuit, form->op, operands, from); break;
    default: return false;
    }
    return true;
}

const Diagram *bits_of(Circuit *circuit, Expression id)
{
    const Question *question = circuit->order.question;
    const Form *form = form_at(question->formula, id);
    Diagram **known = &circuit->bits[question->positions[id]];
    if (*known)
        return *known;
    const Diagram *operands[MAX_FORM_OPERANDS] = {0};
    for (unsigned i = 0; i < form->count; i++) {
        operands[i] = bits_of(circuit, form->operands[i]);
        if (!operands[i])
            return NULL;
    }
    Diagram *result = arena_raw_array(circuit->diagrams.arena, Diagram, form->width);
    circuit->diagrams.budget -= form->width / 8;
    if (!spell(circuit, result, form, operands))
        leave_free(circuit, result, id);
    return *known = is_spent(&circuit->diagrams) ? NULL : result;
}
