/* What an instance of a rule claims, as questions of the form "can all these hold at once?". */
#pragma once

#include "prove/formula.h"

typedef enum {
    FAULT_VALUE,     /* the result differs from the pattern, or is poison where the pattern is not */
    FAULT_UNDEFINED, /* running the result is undefined */
    FAULT_MEMORY,    /* the result reads a byte that the pattern does not */
} FaultKind;

/* One way for the rule to be false. */
typedef struct {
    FaultKind kind;
    unsigned lane, thread;
    Expression happens;
    Expression expected, actual, is_poison; /* of a FAULT_VALUE, for the report */
} Fault;

typedef struct {
    Formula formula;
    Expressions guards;
    Expressions givens; /* that each fact is true, and that the pattern is defined */
    List(Fault) faults; /* but for those that plainly cannot happen */
} Claim;

/* Whether some values of the unknowns make all of `conditions` true. */
typedef struct {
    Formula *formula;
    Expressions conditions;
    Expressions forms;    /* all that the conditions are made of, operands first */
    Expressions unknowns; /* among them */
    uint32_t *positions;  /* by Expression: 1 + its place in `forms`, or 0 */
    uint64_t hash;        /* the same for questions that differ only in the names of unknowns */
} Question;

/* False if a guard is false whatever the values are. */
bool state_claim(Claim *claim, const Rule *rule, const Frame *instance, Arena *arena);

Question pose_question(Formula *formula, Expressions conditions);
/* Whether the fault can happen; it is the last condition. Unless `is_whole`, assumptions about lanes that it does not
 * read are left out, so that all lanes mostly ask one question; only a "no" is then final. */
Question ask_about_fault(Claim *claim, const Fault *fault, bool is_whole);
/* Conditions of which at least one holds when the fault happens: that the bits differ, that a flag of the result is
 * wrong, and so on. Each may yield to a different method. */
Expressions list_ways(Formula *formula, const Fault *fault);
/* Whether the guards can hold when no variable is poison. */
Question ask_about_guards(Claim *claim);
