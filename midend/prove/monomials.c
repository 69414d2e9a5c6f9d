/* Names the factors of a question, and writes monomials: a number stays a coefficient, and a product of several
 * unknowns is the unknown `p…`, numbered in the order in which they are met. */
#include "prove/monomials.h"

Factor read_as(const Algebra *algebra, Expression id, Reading reading)
{
    const Form *form = form_of(algebra, id);
    if (reading <= AS_SIGNED) {
        if (form->op == PRIMITIVE_ZEXT || (form->op == PRIMITIVE_SEXT && reading == AS_SIGNED))
            return read_as(algebra, form->operands[0], form->op == PRIMITIVE_SEXT ? AS_SIGNED : AS_UNSIGNED);
        if (divides(form) && reading == reading_for(form) && form->op != PRIMITIVE_SDIV)
            return read_as(algebra, id, is_remainder(form) ? AS_REMAINDER : AS_QUOTIENT);
        return id * READING_COUNT + reading;
    }
    for (const Expression *first = algebra->writer.question->forms.items;; first++) {
        const Form *other = form_of(algebra, *first);
        bool is_same = reading == AS_POWER
                           ? is_shift_form(other->op)
                           : divides(other) && is_shift_form(other->op) == is_shift_form(form->op) &&
                                 reading_for(other) == reading_for(form) && other->operands[0] == form->operands[0];
        if (is_same && other->operands[1] == form->operands[1])
            return *first * READING_COUNT + reading;
    }
}

Factor second_factor(const Algebra *algebra, Expression id, Reading reading)
{
    const Form *form = form_of(algebra, id);
    return is_shift_form(form->op) ? read_as(algebra, id, AS_POWER) : read_as(algebra, form->operands[1], reading);
}

bool is_number_factor(const Algebra *algebra, Factor factor)
{
    const Form *form = form_of(algebra, subject_of(factor));
    return (reading_of(factor) == AS_POWER ? form_of(algebra, form->operands[1]) : form)->op == FORM_CONSTANT;
}

bool may_be_negative(const Algebra *algebra, Monomial monomial)
{
    bool may_be = false;
    for (unsigned i = 0; i < monomial.degree; i++) {
        Reading reading = reading_of(monomial.factors[i]);
        const Form *form = form_of(algebra, subject_of(monomial.factors[i]));
        /* What a shift drops is never negative. */
        bool takes_sign = reading == AS_QUOTIENT || (reading == AS_REMAINDER && !is_shift_form(form->op));
        may_be |= reading == AS_SIGNED || (takes_sign && reading_for(form) == AS_SIGNED);
    }
    return may_be;
}

void write_about(const Algebra *algebra, Expression id, const char *text)
{
    SmtWriter writer = algebra->writer;
    point_at(&writer, id);
    write_smt(&writer, text);
}

void write_factor(const Algebra *algebra, Factor factor)
{
    static const char *const names[] = {" $v", " s$v", " q$v", " r$v", " e$v"};
    SmtWriter writer = algebra->writer;
    point_at(&writer, subject_of(factor));
    if (reading_of(factor) != AS_POWER || !is_number_factor(algebra, factor)) {
        write_smt(&writer, names[reading_of(factor)]);
        return;
    }
    Wide count = form_of(algebra, writer.form->operands[1])->value;
    write_smt(&writer, " (+ $k 1)", wide_mask(count < writer.form->width ? (unsigned)count : writer.form->width));
}

static void write_monomial(Algebra *algebra, Monomial monomial)
{
    Output *out = algebra->writer.out;
    for (unsigned i = 0; i < monomial.degree; i++)
        if (monomial.degree > 1 && is_number_factor(algebra, monomial.factors[i])) {
            write_text(out, " (*");
            write_factor(algebra, monomial.factors[i]);
            write_monomial(algebra, without(monomial, i));
            write_char(out, ')');
            return;
        }
    if (monomial.degree <= 1) {
        monomial.degree ? write_factor(algebra, monomial.factors[0]) : write_text(out, " 1");
        return;
    }
    uint32_t index = 0;
    while (index < algebra->monomials.count &&
           memcmp(&algebra->monomials.items[index], &monomial, sizeof monomial) != 0)
        index++;
    if (index == algebra->monomials.count)
        list_push(algebra->writer.question->formula->arena, &algebra->monomials, monomial);
    write_format(out, " p%u", index);
}

void write_fact(Algebra *algebra, Expression id, const char *text, const Monomial *monomials)
{
    write_char(algebra->writer.out, '\n');
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            write_monomial(algebra, monomials[*text - 'A']);
        else if (*text == '$')
            write_about(algebra, id, (char[]){'$', *++text, 0});
        else
            write_char(algebra->writer.out, *text);
}
