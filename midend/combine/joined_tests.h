/* Chains of tests that are joined by one operation. */
#pragma once

#include "combine/engine.h"

enum { MAX_TESTS = 16 };

typedef struct {
    Opcode op; /* and, or or xor */
    bool has_select;
    unsigned count;
    NodeId tests[MAX_TESTS]; /* in the order of evaluation */
} Chain;

/* The operation that joins two truth values, with those in `parts`; or OP_NONE. */
Opcode read_join(const Function *fn, NodeId id, NodeId *parts);
/* Adds the tests under `id`, of which there is room for `room`. */
void gather_tests(const Function *fn, Chain *chain, NodeId id, unsigned room);
/* The value that a comparison with a constant is about, or NO_NODE. Only tests of one value are worth trying. */
NodeId subject_of(const Function *fn, NodeId test);
/* The test, or its opposite, in the form that the rules of `phase` merge. The fold hook would undo that form. */
NodeId restate_test(Function *fn, NodeId test, bool is_negated, unsigned phase);
