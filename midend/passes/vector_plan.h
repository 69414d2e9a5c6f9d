/* The plan for vectorising a loop: vector_plan.c makes it, and vector_loops.c carries it out. */
#pragma once

#include "analysis/alias.h"
#include "analysis/induction.h"

enum { MAX_VECTOR_NODES = 160, MAX_VECTOR_ACCESSES = 24, MAX_REDUCTIONS = 8, MAX_REDUCTION_TERMS = 8 };

typedef struct {
    NodeId node;
    Evolution address;
    uint32_t size;
    /* The address steps by `stride` elements: 0, 1, or more for one of a group of neighbours, the one at `position`. */
    uint32_t stride, position;
    bool is_backward; /* it steps down, by one element */
} VectorAccess;

/* A phi that only gathers terms by one associative operation. */
typedef struct {
    NodeId phi;
    Opcode op;
    struct {
        NodeId value;
        bool is_subtracted;
    } terms[MAX_REDUCTION_TERMS];
    uint32_t term_count;
    unsigned pairings; /* how often neighbouring lanes of a term are added before it joins the sum */
} Reduction;

typedef struct {
    const LoopShape *loop;
    Aliases *aliases;
    VectorAccess accesses[MAX_VECTOR_ACCESSES]; /* in the order they run */
    Reduction reductions[MAX_REDUCTIONS];
    NodeId nodes[MAX_VECTOR_NODES]; /* the values needed as vectors that vary in the loop, operands first */
    uint32_t access_count, reduction_count, node_count;

    /* Stores come in groups. Then all loads run before all stores, and either pairs of vectors are interleaved, or the
     * members of each group do the same thing, and so need not be told apart: each takes its turn at whole vectors. */
    bool has_store_groups, has_uniform_groups;
    unsigned lanes, copies; /* an iteration of the new loop does `copies` vectors of `lanes` iterations of the old */
    NodeId count;           /* of iterations, as an i64 */
    NodeId overlaps;        /* an i1: the vectors would give another result */
} VectorPlan;

/* Fills in a plan whose first two fields are set. Returns whether it is possible and pays. */
bool plan_vector_loop(VectorPlan *plan);
/* vector_overlaps.c: sets `overlaps`, once the rest is planned. Fails if they surely do, or it takes too many tests. */
bool find_overlaps(VectorPlan *plan);
/* The access of the same kind that many elements further on in the same iteration, or NULL. */
const VectorAccess *find_group_member(const VectorPlan *plan, const VectorAccess *access, int64_t elements);
/* Its index in `nodes`, or `node_count`. */
uint32_t find_vector_node(const VectorPlan *plan, NodeId id);
