/* Adds products and quotients to the integer encoding in linear terms, where z3 is far surer than with products of
 * unknowns. Each monomial is a new unknown `p…`. What is said of it is what is known of one factor, multiplied by the
 * others: here that it is a sum, a choice or a dividend, and in smt_bounds.c that it is less than another factor.
 *
 * A division has a quotient `qv…` and a remainder `rv…`. A shift multiplies or divides by `ev…`, which is two to the
 * power of its count, or of the width if that is less. */
#include "prove/monomials.h"

enum { MAX_MONOMIALS = 48 };

/* ---- What the operations mean, multiplied by `rest` ---- */

static bool has_room(const Algebra *algebra, Monomial rest, Factor first, Factor second)
{
    return rest.degree + !is_number_factor(algebra, first) + !is_number_factor(algebra, second) <= MAX_DEGREE;
}

/* A shift that loses nothing is stated as one that can be undone. The way back is then the same monomial. */
static Factor quotient_of(const Algebra *algebra, Expression id)
{
    Expressions conditions = algebra->writer.question->conditions;
    for (uint32_t i = 0; i < 2 * conditions.count && is_shift_form(form_of(algebra, id)->op); i++) {
        const Form *equation = form_of(algebra, conditions.items[i / 2]);
        if (equation->op == PRIMITIVE_EQ && equation->operands[i % 2] == id &&
            form_of(algebra, equation->operands[1 - i % 2])->op == FORM_UNKNOWN)
            return read_as(algebra, equation->operands[1 - i % 2], reading_for(form_of(algebra, id)));
    }
    return read_as(algebra, id, AS_QUOTIENT);
}

static void state_division(Algebra *algebra, Expression id, Monomial rest)
{
    const Form *form = form_of(algebra, id);
    Factor dividend = read_as(algebra, form->operands[0], reading_for(form));
    Factor divisor = second_factor(algebra, id, reading_for(form)), quotient = quotient_of(algebra, id);
    if (!has_room(algebra, rest, quotient, divisor))
        return;
    const Monomial terms[] = {times(rest, dividend),
                              times(times(rest, quotient), divisor),
                              times(rest, read_as(algebra, id, AS_REMAINDER)),
                              times(rest, divisor),
                              rest,
                              times(one, divisor)};
    write_fact(algebra, id, "(= A (+ B C))", terms);
    if (may_be_negative(algebra, terms[1]))
        write_fact(algebra, id, "(or (= F 0) (<= (+ (abs C) (abs E)) (abs D)))", terms);
    else
        write_fact(algebra, id, "(or (= F 0) (<= (+ C E) D))", terms);
}

/* The factor is the sum, or differs from it by 2^W. */
static void state_sum(Algebra *algebra, Factor factor, Monomial rest, const char *sum, Factor first, Factor second)
{
    const Monomial plain[] = {times(one, first), times(one, second), one, times(one, factor)};
    const Monomial scaled[] = {times(rest, first), times(rest, second), rest, times(rest, factor)};
    Expression id = subject_of(factor);
    write_fact(algebra, id, "(let ((excess (- D", plain);
    write_fact(algebra, id, sum, plain);
    write_fact(algebra, id, ")) (unit (* (+ $m 1) C)) (scaled (- D", scaled);
    write_fact(algebra, id, sum, scaled);
    write_fact(algebra, id,
               "))) (ite (= excess 0) (= scaled 0) (ite (> excess 0) (= scaled unit) (= scaled (- unit)))))", scaled);
}

static void state_if_equal(Algebra *algebra, Factor factor, Monomial rest, Factor first, Factor second)
{
    if (second && !has_room(algebra, rest, first, second))
        return;
    Monomial plain = times(one, first), scaled = times(rest, first);
    write_fact(algebra, subject_of(factor), "(=> (= A B) (= C D))",
               (const Monomial[]){times(one, factor), second ? times(plain, second) : plain, times(rest, factor),
                                  second ? times(scaled, second) : scaled});
}

static void state_word(Algebra *algebra, Factor factor, Monomial rest)
{
    Expression id = subject_of(factor);
    const Form *form = form_of(algebra, id);
    Reading reading = reading_of(factor);
    Factor operands[3] = {0};
    for (unsigned i = 0; i < form->count && i < COUNT_OF(operands); i++)
        operands[i] = read_as(algebra, form->operands[i], reading);
    if (reading != algebra->usual || (divides(form) && reading != reading_for(form))) {
        Factor other = read_as(algebra, id, reading == AS_SIGNED ? AS_UNSIGNED : AS_SIGNED);
        state_sum(algebra, factor, rest, "A", other, other);
    } else if (form->op == PRIMITIVE_ADD || form->op == PRIMITIVE_SUB) {
        algebra->negates |= form->op == PRIMITIVE_SUB && is_number_factor(algebra, operands[0]);
        state_sum(algebra, factor, rest, form->op == PRIMITIVE_ADD ? "(+ A B)" : "(- A B)", operands[0], operands[1]);
    } else if (form->op == PRIMITIVE_XOR && is_number_factor(algebra, operands[1]) &&
               form_of(algebra, form->operands[1])->value == wide_mask(form->width)) {
        state_sum(algebra, factor, rest, "(- 0 A C)", operands[0], operands[0]);
    } else if (form->op == PRIMITIVE_SEXT) {
        Factor source = read_as(algebra, form->operands[0], AS_SIGNED);
        state_sum(algebra, factor, rest, "A", source, source);
    } else if (form->op == PRIMITIVE_SELECT) {
        write_fact(algebra, id, "(ite $a (= A B) (= A C))",
                   (const Monomial[]){times(rest, factor), times(rest, operands[1]), times(rest, operands[2])});
    } else if (form->op == PRIMITIVE_MUL || form->op == PRIMITIVE_SHL) {
        state_if_equal(algebra, factor, rest, operands[0], second_factor(algebra, id, reading));
    } else if (form->op == PRIMITIVE_SDIV) {
        state_if_equal(algebra, factor, rest, read_as(algebra, id, AS_QUOTIENT), 0);
    } else if (form->op == PRIMITIVE_TRUNC || form->op == PRIMITIVE_AND) {
        state_if_equal(algebra, factor, rest, operands[0], 0);
    }
}

static bool names_power(const Algebra *algebra, Expression id, unsigned width)
{
    const Form *form = form_of(algebra, id);
    return is_shift_form(form->op) && form->width == width && subject_of(read_as(algebra, id, AS_POWER)) == id &&
           form_of(algebra, form->operands[1])->op != FORM_CONSTANT;
}

/* If its count is the sum of two others, a power is the product of theirs. */
static void state_split_power(Algebra *algebra, Expression id, Monomial rest)
{
    Expressions forms = algebra->writer.question->forms;
    unsigned width = form_of(algebra, id)->width;
    for (const Expression *first = forms.items; first != forms.items + forms.count; first++)
        for (const Expression *second = forms.items;
             second != first && *first != id && names_power(algebra, *first, width); second++) {
            if (*second == id || !names_power(algebra, *second, width) || rest.degree + 2 > MAX_DEGREE)
                continue;
            const Monomial terms[] = {
                times(one, read_as(algebra, form_of(algebra, *first)->operands[1], AS_UNSIGNED)),
                times(one, read_as(algebra, form_of(algebra, *second)->operands[1], AS_UNSIGNED)),
                times(rest, read_as(algebra, id, AS_POWER)),
                times(times(rest, read_as(algebra, *first, AS_POWER)), read_as(algebra, *second, AS_POWER))};
            write_fact(algebra, id, "(=> (and (= $b (+ A B)) (<= $b $w)) (= C D))", terms);
        }
}

static bool is_divided(const Algebra *algebra, Expression id)
{
    Expressions forms = algebra->writer.question->forms;
    bool is_so = false;
    for (uint32_t i = 0; i < forms.count; i++)
        is_so |= is_division_form(form_of(algebra, forms.items[i])->op) &&
                 form_of(algebra, forms.items[i])->operands[0] == id;
    return is_so;
}

static void state_factor(Algebra *algebra, Factor factor, Monomial rest)
{
    if (reading_of(factor) <= AS_SIGNED)
        state_word(algebra, factor, rest);
    if (reading_of(factor) == AS_POWER)
        state_split_power(algebra, subject_of(factor), rest);
    Expressions forms = algebra->writer.question->forms;
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *form = form_of(algebra, forms.items[i]);
        if (form->op == PRIMITIVE_SHL && form_of(algebra, form->operands[0])->op == FORM_CONSTANT &&
            factor == read_as(algebra, forms.items[i], AS_POWER) && is_divided(algebra, forms.items[i]))
            state_if_equal(algebra, factor, rest, read_as(algebra, forms.items[i], algebra->usual), 0);
        if (form->op == PRIMITIVE_SDIV && factor == read_as(algebra, forms.items[i], AS_QUOTIENT) &&
            is_divided(algebra, forms.items[i]))
            state_if_equal(algebra, factor, rest, read_as(algebra, forms.items[i], AS_SIGNED), 0);
        if (!divides(form) || subject_of(read_as(algebra, forms.items[i], AS_QUOTIENT)) != forms.items[i])
            continue;
        bool is_sign = is_shift_form(form->op) && form_of(algebra, form->operands[1])->op == FORM_CONSTANT &&
                       form_of(algebra, form->operands[1])->value == form->width - 1;
        if (!is_sign && (factor == read_as(algebra, form->operands[0], reading_for(form)) ||
                         factor == read_as(algebra, forms.items[i], AS_REMAINDER)))
            state_division(algebra, forms.items[i], rest);
    }
}

/* ---- The operations themselves ---- */

static void state_power(Algebra *algebra, Expression id)
{
    Factor power = read_as(algebra, id, AS_POWER);
    if (subject_of(power) != id || is_number_factor(algebra, power))
        return;
    write_about(algebra, id,
                "\n(<= 1 e$v) (= (= $b 0) (= e$v 1)) (= (= $b 1) (= e$v 2)) (= (= $b (- $w 1)) (= e$v $t))"
                " (ite (< $b $w) (<= e$v $t) (= e$v (+ $m 1)))");
    for (const Expression *other = algebra->writer.question->forms.items; *other != id; other++) {
        const Form *form = form_of(algebra, *other);
        if (is_shift_form(form->op) && form->width == form_of(algebra, id)->width &&
            subject_of(read_as(algebra, *other, AS_POWER)) == *other)
            write_fact(algebra, id,
                       "(=> (= $b A) (= e$v B)) (=> (< $b A $w) (<= (* 2 e$v) B)) (=> (< A $b $w) (<= (* 2 B) e$v))",
                       (const Monomial[]){times(one, read_as(algebra, form->operands[1], AS_UNSIGNED)),
                                          times(one, read_as(algebra, *other, AS_POWER))});
    }
}

static void state_quotient(Algebra *algebra, Expression id)
{
    const Form *form = form_of(algebra, id);
    Reading reading = reading_for(form);
    const Monomial terms[] = {times(one, read_as(algebra, id, is_remainder(form) ? AS_REMAINDER : AS_QUOTIENT)),
                              times(one, id * READING_COUNT + reading)};
    /* Only the lowest number divided by -1 is out of range. */
    write_fact(algebra, id, form->op == PRIMITIVE_SDIV ? "(ite (= A $t) (= $v A) (= B A))" : "(= B A)", terms);
    if (subject_of(read_as(algebra, id, AS_QUOTIENT)) != id)
        return;
    state_division(algebra, id, one);
    if (reading == AS_UNSIGNED)
        write_about(algebra, id, " (<= 0 r$v) (<= 0 q$v $m)");
    else if (form->op == PRIMITIVE_ASHR)
        write_about(algebra, id, " (<= 0 r$v)");
    else
        write_about(algebra, id, " (ite (< s$a 0) (<= s$a r$v 0) (<= 0 r$v s$a)) (<= (- $t) q$v $t)");
    if (form->op == PRIMITIVE_UDIV || form->op == PRIMITIVE_UREM)
        write_about(algebra, id, " (=> (= $b 0) (= q$v $m))");
}

static void state_product(Algebra *algebra, Expression id)
{
    const Form *form = form_of(algebra, id);
    bool is_low = form->op == PRIMITIVE_MUL || form->op == PRIMITIVE_SHL;
    Reading reading = is_low ? algebra->usual : reading_for(form);
    Monomial terms[] = {
        times(times(one, read_as(algebra, form->operands[0], reading)), second_factor(algebra, id, reading)),
        times(one, id * READING_COUNT + reading), times(one, id * READING_COUNT + AS_UNSIGNED)};
    if (is_low) {
        write_fact(algebra, id, "(= A (+ B (* (+ $m 1) q$v))) (or (= q$v 0) (>= q$v 1) (<= q$v (- 1)))", terms);
        return;
    }
    write_fact(algebra, id, "(= A (+ r$v (* (+ $m 1) B))) (<= 0 r$v $m) (or (= B 0) (>= B 1) (<= B (- 1)))", terms);
    Expressions forms = algebra->writer.question->forms;
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *low = form_of(algebra, forms.items[i]);
        terms[2] = times(one, forms.items[i] * READING_COUNT + AS_UNSIGNED);
        if (low->op == PRIMITIVE_MUL && memcmp(low->operands, form->operands, sizeof low->operands) == 0)
            write_fact(algebra, id, "(= r$v C)", terms);
    }
}

void describe_products(const SmtWriter *writer, Output *facts)
{
    Algebra algebra = {.writer = *writer, .usual = writer->is_signed ? AS_SIGNED : AS_UNSIGNED};
    algebra.writer.out = facts;
    Expressions forms = writer->question->forms;
    SmtWriter declarer = *writer;
    for (uint32_t i = 0; i < forms.count; i++) {
        point_at(&declarer, forms.items[i]);
        if (!is_product_form(declarer.form->op) && !is_shift_form(declarer.form->op))
            continue;
        algebra.widest = declarer.form->width > algebra.widest ? declarer.form->width : algebra.widest;
        write_smt(&declarer, "(declare-const q$v Int) (declare-const r$v Int) (declare-const e$v Int)\n");
        if (is_shift_form(declarer.form->op))
            state_power(&algebra, declarer.id);
        (divides(declarer.form) ? state_quotient : state_product)(&algebra, declarer.id);
    }
    uint32_t written_count = algebra.monomials.count, next = 0;
    for (; next < algebra.monomials.count && algebra.monomials.count < MAX_MONOMIALS; next++) {
        Monomial monomial = algebra.monomials.items[next];
        for (unsigned k = 0; k < monomial.degree; k++)
            state_factor(&algebra, monomial.factors[k], without(monomial, k));
    }
    describe_order(&algebra, written_count, writer->out);
}
