/* The plan for vectorising a loop: vector_plan.c makes it, and vector_loops.c carries it out. */
#pragma once

#include "analysis/alias.h"
#include "analysis/induction.h"

enum { MAX_VECTOR_VALUES = 200, MAX_VECTOR_ACCESSES = 40, MAX_REDUCTIONS = 8, MAX_REDUCTION_TERMS = 8 };

typedef struct {
    NodeId node;
    Evolution address;
    uint32_t size;
    /* The address steps by `stride` elements: 0, 1, or more for one of a group of neighbours, the one at `position`. */
    uint32_t stride, position;
    bool is_backward; /* it steps down, by one element */
    bool is_packed;   /* its group moves as one integer */
    NodeId mask;      /* an i1 that says whether it reaches its address, or NO_NODE if it always does */
    bool is_mask_inverted;
    /* An unsigned index that might wrap, as an i64 that does not. The step is 0 if there is none. */
    NodeId first_index;
    int64_t index_step;
} VectorAccess;

/* A value that varies in the loop and is needed as a vector. */
typedef struct {
    NodeId node;
    bool is_recurrence; /* a phi that holds what the iteration before computed without it */
    bool keeps_width;   /* it is part of a pattern that targets know */
    /* If resized, it is computed by `op` in integer lanes of `bits`. Those hold the whole value, or else its
     * `needed_bits` with anything above. */
    bool is_resized, is_signed;
    Opcode op;
    unsigned bits, needed_bits;
    unsigned spread; /* the widest lanes that it has come through */
} VectorValue;

typedef struct {
    NodeId value;
    NodeId choice; /* the select that may pass the term over, or NO_NODE */
    bool is_subtracted, is_second_arm;
} ReductionTerm;

/* A phi that only gathers terms by one associative operation. */
typedef struct {
    NodeId phi;
    Opcode op;
    ReductionTerm terms[MAX_REDUCTION_TERMS];
    uint32_t term_count;
    unsigned pairings; /* how often neighbouring lanes of a term are added before it joins the sum */
} Reduction;

typedef struct {
    const LoopShape *loop;
    Aliases *aliases;
    NodeId spare; /* the slot that flatten_loops sends accesses to that should not run, or NO_NODE */
    VectorAccess accesses[MAX_VECTOR_ACCESSES]; /* in the order they run */
    Reduction reductions[MAX_REDUCTIONS];
    VectorValue values[MAX_VECTOR_VALUES]; /* operands first */
    uint32_t access_count, reduction_count, value_count;

    /* Stores come in groups. Then all loads run before all stores, and either vectors are interleaved, or the
     * members of each group do the same thing, and so need not be told apart: each takes its turn at whole vectors. */
    bool has_store_groups, has_uniform_groups;
    bool has_gaps; /* a group is loaded whole though the loop reads only part, so it must do the last iteration */
    bool has_recurrences;   /* then no load follows a store */
    bool goes_both_ways;    /* or else, when all accesses step down, the lanes simply hold the iterations last first */
    bool is_frugal;         /* the loop is one case of many, so only short code is worth making */
    unsigned lanes, copies; /* an iteration of the new loop does `copies` vectors of `lanes` iterations of the old */
    NodeId count;           /* of iterations, as an i64 */
    NodeId overlaps;        /* an i1: the vectors would give another result */
} VectorPlan;

/* Fills in a plan whose first three fields are set, for at most that many iterations at a time. Returns whether it is
 * possible and pays. */
bool plan_vector_loop(VectorPlan *plan, uint64_t most);
bool wants_vector_loops(const Function *fn);
/* flattening.c: sets `*spare`, if it is not set, once it needs that slot. */
bool flatten_loops(Function *fn, NodeId *spare, Arena scratch);
/* vector_overlaps.c: sets `overlaps`, once the rest is planned. Fails if they surely do, or it takes too many tests. */
bool find_overlaps(VectorPlan *plan);
/* The access of the same kind that many elements further on in the same iteration, or NULL. */
const VectorAccess *find_group_member(const VectorPlan *plan, const VectorAccess *access, int64_t elements);
/* NULL for a value that is invariant. */
VectorValue *find_vector_value(VectorPlan *plan, NodeId id);
/* The access must be in the plan. */
const VectorAccess *find_access(const VectorPlan *plan, NodeId id);
/* vector_costs.c: sets `lanes`, to at most `most`, and all that depends on widths. */
void choose_lanes(VectorPlan *plan, uint64_t most);
/* Of one iteration, with that many lanes in each value. */
unsigned iteration_cost(const VectorPlan *plan, unsigned lanes);
/* vector_widths.c: fills in the values. */
void choose_widths(VectorPlan *plan);
/* The narrowest lane that an integer can be extended from. */
unsigned fitting_bits(Function *fn, NodeId id, bool is_signed);
