/* Questions as SMT-LIB text: declarations and one assertion. An expression is named `v` and its position. */
#pragma once

#include "prove/claim.h"
#include "support/output.h"

/* In bit-vectors and floats. Exact. */
void write_in_bit_vectors(Output *out, const Question *question);

/* The ways of saying less than all in integers. Only a "no" can be trusted of them. */
typedef enum {
    SPELL_ARITHMETIC, /* products and quotients are exact, and bitwise operations loose */
    SPELL_POSITIONS,  /* products are loose, and bits are described one by one */
    SPELL_BOTH,       /* positions, with some bounds and with equal operands giving equal results; this is slower */
    SPELL_INDICES,    /* only lane numbers and the like are described; all other operations are unknown functions */
    SPELL_PRODUCTS,   /* each product is an unknown, tied to the others by linear facts */
    SPELL_REALS,      /* floats are real numbers, and of rounding little more is said than that it keeps order */
} Spelling;

void write_in_integers(Output *out, const Question *question, Spelling spelling);

/* ---- For the writers ---- */

typedef struct {
    Output *out;
    const Question *question;
    Expression id; /* the one being written */
    const Form *form;
    void (*write_number)(Output *out, Wide value, unsigned width);
    Spelling spelling;
    bool is_signed;       /* products are better spelt as signed */
    const bool *is_data;  /* by Expression, with SPELL_INDICES; or NULL */
    const uint8_t *marks; /* from declare_positions, or NULL */
    const Output *facts;  /* more conjuncts, or NULL */
} SmtWriter;

/* Copies `text`, with these replaced:
 *   $a $b $c $d $e   the operands' names        $v   its own name        $w $u   its width, and its first operand's
 *   $0 $1            those numbers              $m   the largest number of its width
 *   $t               the number with only the top bit of the first operand's width
 *   %u %s            the next argument, as in printf                     $k   the next argument, a Wide, as a number */
void write_smt(const SmtWriter *writer, const char *text, ...);
/* Writes a truth value made of others, or a select, and says whether it was one. */
bool write_logic(const SmtWriter *writer);
/* Writes the assertion: for each expression `bind` opens some lets and returns how many, and `constrain` may add
 * conjuncts beside the conditions. */
void write_assertion(SmtWriter *writer, unsigned (*bind)(const SmtWriter *), void (*constrain)(const SmtWriter *));
/* These two write declarations, and leave in `facts` conjuncts for the assertion. */
void describe_products(const SmtWriter *writer, Output *facts);
void describe_floats(const SmtWriter *writer, Output *facts);
const uint8_t *declare_positions(SmtWriter *writer);
void constrain_positions(const SmtWriter *writer);

static inline void point_at(SmtWriter *writer, Expression id)
{
    writer->id = id;
    writer->form = form_at(writer->question->formula, id);
}
static inline unsigned operand_width(const SmtWriter *writer, unsigned index)
{
    return width_of(writer->question->formula, writer->form->operands[index]);
}
