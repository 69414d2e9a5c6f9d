/* A tree of sums, differences and constant multiples, as one multiple of each value plus a constant. */
#pragma once

#include "combine/engine.h"

enum { MAX_TERMS = 12 };

typedef struct {
    NodeId value;
    uint64_t factor;
} Summand;

typedef struct {
    const Function *fn;
    uint64_t mask, constant;
    Summand terms[MAX_TERMS];
    unsigned count, visits;
    unsigned saving; /* the cost of the nodes that would be freed */
    bool opens_shared, met_shared, is_too_large;
} Sum;

bool is_linear(const Function *fn, NodeId id);
void add_summand(Sum *sum, NodeId id, uint64_t factor);
/* Adds `factor` times the node. `is_freed` says whether the node would go with the tree. */
void gather_terms(Sum *sum, NodeId id, uint64_t factor, bool is_freed);
unsigned cost_of_sum(const Sum *sum);
NodeId build_sum(Function *fn, const Sum *sum, Type type);
