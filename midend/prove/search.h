/* Answers questions by trying values, with no solver. `values` has room for every expression of the formula; after a
 * "yes" it holds the example. `budget` counts evaluations of single expressions. */
#pragma once

#include "prove/claim.h"

typedef enum { ANSWER_UNKNOWN, ANSWER_YES, ANSWER_NO } Answer;

Answer search_exhaustively(const Question *question, Wide *values, uint64_t budget);
/* Tries edge and random values, the same ones every time. It never says no. */
Answer search_randomly(const Question *question, Wide *values, uint64_t budget);

/* Works out all that is not an unknown, and returns how many conditions are false. */
unsigned count_false_conditions(const Question *question, Wide *values);
