/* Finds a cheaper form of a small expression that no rule knows. It guesses from the expression's values on samples,
 * and proves each guess with decision diagrams; a wrong guess yields the samples that rule it out. */
#pragma once

#include "ir/ir.h"

/* What one pass over a function may still spend. */
typedef struct {
    unsigned tries_left; /* searches in vain */
    bool is_thorough;    /* long proofs are allowed */
    Arena *scratch;
} Effort;

/* One better expression means less to a large function, so it gets less. */
Effort effort_for(const Function *fn, Arena *scratch);

/* Room to work in, for any number of functions. */
typedef struct Searcher Searcher;
Searcher *new_searcher(Arena *arena);

/* A node that refines `id` wherever the `given` truth values hold, and costs less; or NO_NODE. */
NodeId search_cheaper(Searcher *searcher, Function *fn, NodeId id, const NodeId *given, unsigned given_count,
                      Effort *effort);
