/* Which parts of its operands a node needs, given the parts of it that a use needs. */
#pragma once

#include "analysis/facts.h"

/* These bits, in these lanes. In a lane of over 64 bits, `bits` is all ones. */
typedef struct {
    uint64_t bits, lanes;
    bool has_idle_reads; /* other lanes are read too: their values do not matter, but they must not become poison */
} Demand;

static inline Demand full_demand(Type type)
{
    return (Demand){low_mask(lane_bits(type)), low_mask(lane_count(type)), false};
}

/* For any opcode. It holds so long as the other operands stay as they are, and the node loses its poison flags. */
Demand operand_demand(Function *fn, NodeId id, Demand demand, unsigned index);
/* As facts_of, but true only of these lanes. */
ValueFacts facts_of_lanes(Function *fn, NodeId id, uint64_t lanes);
