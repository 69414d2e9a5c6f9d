/* Puts a question to the solver in the encodings that suit it, the most promising first. */
#pragma once

#include "prove/solver.h"

typedef enum {
    NO_METHOD,
    METHOD_INDICES,
    METHOD_REWRITING,
    METHOD_POSITIONS,
    METHOD_INTEGERS,
    METHOD_BOTH,
    METHOD_BITS,
    METHOD_COUNT
} Method;

/* `*method` is tried first, and is set to the one that answered. After a "yes", `values` holds the unknowns, unless it
 * is NULL. */
Answer solve_question(Solver *solver, const Question *question, Method *method, Wide *values);
