/* Puts a question to the solver in the encodings that suit it, the most promising first. */
#pragma once

#include "prove/solver.h"

/* After a "yes", `values` holds the unknowns, unless it is NULL. */
Answer solve_question(Solver *solver, const Question *question, Wide *values);
