/* What follows from the definition of a target's operation: facts about its value, and what it reads. */
#pragma once

#include "analysis/facts.h"
#include "rules/rules.h"

/* The parts of a value that a use looks at: these bits, in these lanes. In a lane of over 64 bits it is all bits. */
typedef struct {
    uint64_t bits, lanes;
} Demand;

typedef struct {
    Demand operands[MAX_OPERANDS];
    bool skips_reads; /* other lanes are read too, to no effect but that of their poison */
    bool is_constant; /* the lanes asked for depend on constant operands alone, and are `values` */
    uint64_t values[MAX_LANES];
} Dependence;

ValueFacts definition_facts(const Function *fn, NodeId id, const ValueFacts *operands);
/* What `lanes` of a pure node depend on, given its constant operands. False if the definition does not say. */
bool trace_dependence(const Function *fn, NodeId id, uint64_t lanes, Dependence *dependence);
