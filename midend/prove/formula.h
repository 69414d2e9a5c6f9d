/* Formulas over bit-vectors, made of the evaluator's primitives. A truth value is one bit wide. Equal expressions are
 * one, and constants are folded by the compiler's own evaluator. The tester runs a formula, and the solver reads the
 * same one. */
#pragma once

#include "rules/evaluate.h"
#include "support/table.h"

typedef uint32_t Expression;
enum { NO_EXPRESSION, FALSE_EXPRESSION, TRUE_EXPRESSION };

enum {
    FORM_CONSTANT = PRIMITIVE_COUNT,
    FORM_UNKNOWN,
    FORM_APPLY, /* (function, argument): a function of which only its being one is known */
};

/* In the order in which the tester enumerates them: what guards read comes first. */
typedef enum { ROLE_CONSTANT, ROLE_FLAG, ROLE_POISON, ROLE_VALUE, ROLE_FACT, ROLE_EXEC, ROLE_CHOICE } Role;

typedef struct {
    uint32_t subject; /* the term that it belongs to; for ROLE_CHOICE, anything that tells choices apart */
    uint8_t role;
    uint8_t detail; /* the flag, the FactWord, or the width of a float */
    uint8_t lane, thread;
} Unknown;

enum { MAX_FORM_OPERANDS = 5 };

/* A primitive that rounds has one more operand than the evaluator's: the bits of the NaN that it would give. */
typedef struct {
    union {
        Wide value;
        Unknown unknown;
    };
    Expression operands[MAX_FORM_OPERANDS];
    uint32_t op; /* a Primitive, or one of the three above */
    uint32_t width, count;
} Form;

typedef List(Expression) Expressions;

/* Operands come before their users. */
typedef struct {
    Arena *arena;
    List(Form) forms;
    Table shared;
} Formula;

Formula create_formula(Arena *arena);
/* Its expressions keep their numbers. */
Formula copy_formula(const Formula *formula, Arena *arena);
static inline const Form *form_at(const Formula *formula, Expression id) { return &formula->forms.items[id]; }
static inline unsigned width_of(const Formula *formula, Expression id) { return form_at(formula, id)->width; }
static inline bool is_known(const Formula *formula, Expression id) { return form_at(formula, id)->op == FORM_CONSTANT; }
static inline bool can_round(unsigned op) { return op >= PRIMITIVE_FLOAT_ADD && op <= PRIMITIVE_FLOAT_FROM_UNSIGNED; }
/* Or a quotient, or a remainder. */
static inline bool is_product_form(unsigned op) { return op >= PRIMITIVE_MUL && op <= PRIMITIVE_SMULH; }
static inline bool is_division_form(unsigned op) { return op >= PRIMITIVE_UDIV && op <= PRIMITIVE_SREM; }
static inline bool is_shift_form(unsigned op) { return op >= PRIMITIVE_SHL && op <= PRIMITIVE_ASHR; }
static inline bool is_comparison_form(unsigned op)
{
    return (op >= PRIMITIVE_EQ && op <= PRIMITIVE_SLE) || op == PRIMITIVE_FOEQ || op == PRIMITIVE_FOLT;
}

bool is_commutative_form(unsigned op);
bool is_sign_flip(const Formula *formula, Expression id);

Expression make_constant(Formula *formula, Wide value, unsigned width);
Expression make_unknown(Formula *formula, Unknown unknown, unsigned width);
Expression make_form(Formula *formula, Form form);
/* An operation whose result is as wide as its operands, or a comparison. */
Expression make_binary(Formula *formula, Primitive op, Expression a, Expression b);
Expression make_with(Formula *formula, Primitive op, Expression a, Wide constant);
Expression make_unary(Formula *formula, Primitive op, Expression a, unsigned width);
Expression make_select(Formula *formula, Expression condition, Expression if_true, Expression if_false);
Expression make_apply(Formula *formula, Expression function, Expression argument, unsigned width);
Expression make_not(Formula *formula, Expression a);
static inline Expression make_and(Formula *formula, Expression a, Expression b)
{
    return make_binary(formula, PRIMITIVE_AND, a, b);
}
static inline Expression make_or(Formula *formula, Expression a, Expression b)
{
    return make_binary(formula, PRIMITIVE_OR, a, b);
}
static inline Expression make_resize(Formula *formula, Expression a, unsigned width)
{
    return make_unary(formula, PRIMITIVE_ZEXT, a, width);
}

/* The value of a form that is no unknown, given those of the expressions before it. */
Wide evaluate_form(const Formula *formula, const Form *form, const Wide *values);

/* The bits of a float's positive infinity, and the bit that makes a NaN quiet. */
Wide infinity_bits(unsigned width);
Wide quiet_bit(unsigned width);
/* An f80 has values that are no number at all, with a leading bit that contradicts the exponent. None arises, so an
 * unknown f80 has that bit put right. */
Expression mend_float(Formula *formula, Expression bits);
bool is_mended_float(const Formula *formula, Expression id);
/* A select between words, other than that of a mended float. */
static inline bool is_choice(const Formula *formula, Expression id)
{
    return form_at(formula, id)->op == PRIMITIVE_SELECT && width_of(formula, id) > 1 && !is_mended_float(formula, id);
}
