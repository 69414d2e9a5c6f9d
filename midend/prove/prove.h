/* Checks that rules are true. docs/proofs.md says how, and what is taken on trust. */
#pragma once

#include "rules/rules.h"
#include "support/output.h"

typedef enum { VERDICT_PROVED, VERDICT_TESTED, VERDICT_FAILED, VERDICT_COUNT } Verdict;

typedef struct {
    const RuleSet *set;
    const Rule *rule;
    bool skips_solver; /* it is known to be too hard, so it is only tested */
    Verdict verdict;
    /* Lines that start with the rule's file and line: the counterexample, or how far the solver got. It is empty for
     * a rule that was proved, or tested with no solver. The caller frees it. */
    Output report;
    /* If not 0, a rule that moves lanes was proved for short vectors and for those of up to this many bits, not all. */
    unsigned vector_limit;
    double seconds;        /* of processor time */
    unsigned methods_used; /* a bit for each Method of strategy.h that settled one of its questions */
} RuleCheck;

typedef struct {
    bool uses_solver;         /* z3, which is_solver_installed() looks for */
    const char *cache_folder; /* may be NULL */
    const char *query_folder; /* if set, gets each query that the solver gives up on */
    unsigned effort;          /* multiplies the solver's limits; 0 is 1 */
    unsigned thread_count;    /* 0 for one on each processor */
} ProofOptions;

bool is_solver_installed(void);
/* Fills in the rest of each check, given its `set`, `rule` and `skips_solver`. */
void check_rules(RuleCheck *checks, size_t count, const ProofOptions *options);
