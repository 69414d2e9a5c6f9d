/* The products of a question as monomials, which smt_products.c and smt_bounds.c state linear facts about. */
#pragma once

#include "prove/smt.h"

enum { MAX_DEGREE = 3 };

typedef enum { AS_UNSIGNED, AS_SIGNED, AS_QUOTIENT, AS_REMAINDER, AS_POWER, READING_COUNT } Reading;
typedef uint32_t Factor; /* an expression, times READING_COUNT, and how it is read; 0 for none */

typedef struct {
    Factor factors[MAX_DEGREE + 2]; /* in order */
    unsigned degree;
} Monomial;

typedef struct {
    SmtWriter writer;
    Reading usual;
    unsigned widest; /* of the products */
    bool negates;    /* a factor is a negation, so sums of cofactors matter as well as differences */
    List(Monomial) monomials;
} Algebra;

static const Monomial one = {{0}, 0};

static inline Expression subject_of(Factor factor) { return factor / READING_COUNT; }
static inline Reading reading_of(Factor factor) { return factor % READING_COUNT; }
static inline const Form *form_of(const Algebra *algebra, Expression id)
{
    return form_at(algebra->writer.question->formula, id);
}

static inline bool divides(const Form *form)
{
    return is_division_form(form->op) || form->op == PRIMITIVE_LSHR || form->op == PRIMITIVE_ASHR;
}
static inline Reading reading_for(const Form *form)
{
    return form->op == PRIMITIVE_SDIV || form->op == PRIMITIVE_SREM || form->op == PRIMITIVE_SMULH ||
                   form->op == PRIMITIVE_ASHR
               ? AS_SIGNED
               : AS_UNSIGNED;
}
static inline bool is_remainder(const Form *form) { return form->op == PRIMITIVE_UREM || form->op == PRIMITIVE_SREM; }

static inline Monomial times(Monomial monomial, Factor factor)
{
    unsigned i = monomial.degree++;
    for (; i > 0 && monomial.factors[i - 1] > factor; i--)
        monomial.factors[i] = monomial.factors[i - 1];
    monomial.factors[i] = factor;
    return monomial;
}

static inline Monomial without(Monomial monomial, unsigned index)
{
    memmove(&monomial.factors[index], &monomial.factors[index + 1], (monomial.degree-- - index) * sizeof(Factor));
    return monomial;
}

/* One number has one name: a quotient and a remainder of the same operands are one division, and so on. */
Factor read_as(const Algebra *algebra, Expression id, Reading reading);
/* The multiplier or the divisor. */
Factor second_factor(const Algebra *algebra, Expression id, Reading reading);
bool is_number_factor(const Algebra *algebra, Factor factor);
bool may_be_negative(const Algebra *algebra, Monomial monomial);

/* As write_smt, about the expression. */
void write_about(const Algebra *algebra, Expression id, const char *text);
/* Likewise, with the monomials in place of the capital letters, A for the first. New ones join `algebra->monomials`. */
void write_fact(Algebra *algebra, Expression id, const char *text, const Monomial *monomials);

/* States how the monomials compare, and declares them. The first `written_count` stand in the question itself. */
void describe_order(Algebra *algebra, uint32_t written_count, Output *declarations);
