/* z3 as a child process, and the answers that it has given before. */
#pragma once

#include "prove/search.h"
#include "support/output.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/types.h>

/* The file has a line for each query that was answered or given up on. Several programs may share it. */
typedef struct {
    Arena arena;
    Table answers;
    pthread_mutex_t lock; /* on the two above */
    int file;             /* negative if nothing is kept beyond this run */
} ProofCache;

/* Makes the folder if need be. With NULL, or a folder that cannot be written, nothing is kept for the next run. */
ProofCache open_proof_cache(const char *folder);
void close_proof_cache(ProofCache *cache);
/* A whole question that took work is kept too, whichever methods answered it. */
bool was_refuted(ProofCache *cache, const Question *question);
void keep_refutation(ProofCache *cache, const Question *question);
/* So is one on which the diagrams have used up a large budget. */
bool was_given_up(ProofCache *cache, const Question *question, uint64_t budget);
void keep_giving_up(ProofCache *cache, const Question *question, uint64_t budget);

/* One for each thread. Set `cache` and `effort`, and zero the rest; the process starts when it is first needed. */
typedef struct {
    ProofCache *cache;
    const char *query_folder; /* if set, a query that is given up on is left there */
    unsigned effort;          /* multiplies the limits */
    pid_t process;
    FILE *replies;
    double past_seconds;   /* that earlier processes took */
    unsigned methods_used; /* a bit for each Method that has answered */
    bool has_broken;       /* it died, or did not understand a query */
} Solver;

/* Asks `query`, which ends in a check-sat. After a "yes", the question's unknowns are in `values`, unless that is
 * NULL. */
Answer ask_solver(Solver *solver, Output *query, const Question *question, Wide *values);
void stop_solver(Solver *solver);
/* The processor time of this thread and of its solver. */
double seconds_of_work(const Solver *solver);
