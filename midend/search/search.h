/* Finds a cheaper form of a small expression that no rule knows. It guesses from the expression's values on samples,
 * and proves each guess with decision diagrams; a wrong guess yields the samples that rule it out. */
#pragma once

#include "ir/ir.h"

/* Room to work in, for any number of functions. */
typedef struct Searcher Searcher;
Searcher *new_searcher(Arena *arena);

/* A node that refines `id` wherever the `given` truth values hold, and costs less; or NO_NODE. At most two of them are
 * used. A search in vain takes one of `tries_left`, and without any none is made. */
NodeId search_cheaper(Searcher *searcher, Function *fn, NodeId id, const NodeId *given, unsigned given_count,
                      unsigned *tries_left);
