/* Reduced ordered binary decision diagrams (Bryant, 1986), with negation on the edges. Two diagrams are the same
 * function exactly when they are the same number, so a condition that cannot hold is NEVER. */
#pragma once

#include "support/arena.h"

typedef uint32_t Diagram; /* twice the index of a node, plus one if it is negated */
enum { NEVER, ALWAYS };

typedef struct DiagramNode DiagramNode;
typedef struct DiagramMemo DiagramMemo;

/* Once `budget` is negative, every result is meaningless, until it is given more. Earlier results stay good. */
typedef struct {
    Arena *arena;
    int64_t budget; /* in steps */
    DiagramNode *nodes;
    uint32_t *buckets;
    DiagramMemo *memos;
    uint32_t count, capacity;
} Diagrams;

Diagrams create_diagrams(Arena *arena, int64_t budget);
static inline bool is_spent(const Diagrams *diagrams) { return diagrams->budget < 0; }

/* The variable with the lowest level is tested first. */
Diagram diagram_variable(Diagrams *diagrams, uint32_t level);
Diagram diagram_choose(Diagrams *diagrams, Diagram condition, Diagram if_true, Diagram if_false);
static inline Diagram diagram_not(Diagram a) { return a ^ 1; }
static inline Diagram diagram_and(Diagrams *diagrams, Diagram a, Diagram b)
{
    return diagram_choose(diagrams, a, b, NEVER);
}
static inline Diagram diagram_or(Diagrams *diagrams, Diagram a, Diagram b)
{
    return diagram_choose(diagrams, a, ALWAYS, b);
}
static inline Diagram diagram_xor(Diagrams *diagrams, Diagram a, Diagram b)
{
    return diagram_choose(diagrams, a, diagram_not(b), b);
}
static inline Diagram diagram_and_not(Diagrams *diagrams, Diagram a, Diagram b)
{
    return diagram_choose(diagrams, b, NEVER, a);
}

/* That of the first variable that it tests. A constant lies below all. */
uint32_t diagram_level(const Diagrams *diagrams, Diagram a);
/* What is left of `a` once the variable at `level`, which is not below its first, has a value. */
Diagram diagram_branch(const Diagrams *diagrams, Diagram a, uint32_t level, bool value);
/* The value of `a` at the first assignment that satisfies `example`, which is not NEVER. */
bool value_at_example(const Diagrams *diagrams, Diagram a, Diagram example);
