/* Facts that hold only in one place, because a condition is known there. While a Conditions is open, facts_of and the
 * guards of rules see them; so whatever is built from their answers must be used only in that place. */
#pragma once

#include "analysis/facts.h"

typedef struct {
    NodeId id;
    bool is_first;           /* about this node */
    const ValueFacts *outer; /* what was known before */
} Lesson;

typedef struct {
    Function *fn;
    Arena *arena;
    const ValueFacts **local; /* by NodeId */
    uint32_t node_limit;      /* nothing is learnt of later nodes */
    List(Lesson) lessons;
} Conditions;

Conditions open_conditions(Function *fn, Arena *arena);
void close_conditions(Conditions *conditions);

/* Takes it that a scalar integer has this value, and learns what follows for its operands and for other comparisons
 * of them. */
void assume_value(Conditions *conditions, NodeId id, uint64_t value);
/* Goes back to when `lessons.count` was this. */
void retract_lessons(Conditions *conditions, uint32_t count);
/* Whether anything has been learnt of the node, or of the floating nodes just below it. */
bool is_touched_by_conditions(const Conditions *conditions, NodeId id);
