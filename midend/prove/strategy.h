/* Tries on a question the methods that suit it, the cheapest and most promising first. */
#pragma once

#include "prove/solver.h"

/* docs/proofs.md describes each. */
typedef enum {
    NO_METHOD,
    METHOD_GLANCE,
    METHOD_DIAGRAMS,
    METHOD_ORDERS,
    METHOD_CASES,
    METHOD_REALS,
    METHOD_PRODUCTS,
    METHOD_NARROW_PRODUCTS,
    METHOD_INDICES,
    METHOD_POSITIONS,
    METHOD_INTEGERS,
    METHOD_BOTH,
    METHOD_BITS,
    METHOD_COUNT
} Method;

const char *method_name(Method method);
bool asks_z3(Method method);
/* Only METHOD_BITS ever says yes; then `values` holds the unknowns, unless it is NULL. */
Answer try_method(Solver *solver, const Question *question, Method method, Wide *values);
/* `*method` is tried early, and is set to the one that answered. */
Answer solve_question(Solver *solver, const Question *question, Method *method, Wide *values);
