/* z3 as a child process, and the answers that it has given before. */
#pragma once

#include "prove/search.h"
#include "support/output.h"

#include <stdio.h>
#include <sys/types.h>

/* The file has a line for each query that was answered "no" or given up on. Several programs may share it. */
typedef struct {
    Arena arena;
    Table answers;
    int file; /* negative if nothing is kept */
} ProofCache;

/* Makes the folder if need be. With NULL, or a folder that cannot be written, nothing is kept. */
ProofCache open_proof_cache(const char *folder);
void close_proof_cache(ProofCache *cache);

/* One for each thread. Set `cache` and `effort`, and zero the rest; the process starts when it is first needed. */
typedef struct {
    const ProofCache *cache;
    const char *query_folder; /* if set, a query that is given up on is left there */
    unsigned effort;          /* multiplies the limits */
    pid_t process;
    FILE *replies;
    bool has_broken; /* it died, or did not understand a query */
} Solver;

/* Asks `query`, which ends in a check-sat. After a "yes", the question's unknowns are in `values`, unless that is
 * NULL. */
Answer ask_solver(Solver *solver, Output *query, const Question *question, Wide *values);
void stop_solver(Solver *solver);
