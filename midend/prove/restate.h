/* Makes a question simpler by using each of its conditions in the others. */
#pragma once

#include "prove/claim.h"

typedef enum {
    KEEP_SHAPE,        /* how a product was reached says why it does not overflow */
    MERGE_POLYNOMIALS, /* sums and products that expand alike become one expression */
    LIFT_CHOICES,      /* a comparison of chosen words becomes a choice of comparisons */
} Rewriting;

/* The conditions can hold if the question's and `extra` can, so a "no" to them is a "no" to those. They are in a new
 * formula; some unknowns may be gone. */
Question restate(const Question *question, Expression extra, Rewriting rewriting, Arena *arena);
static inline bool is_refuted(const Question *question)
{
    return question->conditions.count == 1 && question->conditions.items[0] == FALSE_EXPRESSION;
}
