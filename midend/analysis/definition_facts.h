/* What follows from the definition of a target's operation: facts about its value, and what it reads. */
#pragma once

#include "analysis/facts.h"
#include "rules/rules.h"

/* What some lanes of a node depend on, given its constant operands. */
typedef struct {
    uint64_t bits[MAX_OPERANDS], lanes[MAX_OPERANDS]; /* by operand; nothing of a constant */
    bool skips_reads;         /* other lanes are read too, to no effect but that of their poison */
    bool is_constant;         /* the lanes are `values` */
    uint32_t copied_operands; /* a bit for each operand whose lanes they are, unchanged */
    uint64_t values[MAX_LANES];
} Dependence;

ValueFacts definition_facts(const Function *fn, NodeId id, const ValueFacts *operands);
/* NULL if the definition does not say. The answer is kept for other nodes of the same shape. */
const Dependence *trace_dependence(Function *fn, NodeId id, uint64_t lanes);
