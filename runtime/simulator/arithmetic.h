/* What the arithmetic instructions compute, for one lane, as pure functions. These meanings are written apart from
 * the compiler's on purpose: the simulator is the check on those. */
#pragma once

#include "simulator/instruction.h"

typedef struct {
    uint64_t value; /* the bits above the result's width are arbitrary */
    bool flag;      /* a carry, an overflow or a comparison's answer */
} Outcome;

/* Integer sources come extended to 64 bits, floats as their bits, and absent ones as zero. */
Outcome compute_integer(const Instruction *instruction, const uint64_t *sources, unsigned lane);
Outcome compute_real(const Instruction *instruction, const uint64_t *sources);

static inline Outcome compute(const Instruction *instruction, const uint64_t *sources, unsigned lane)
{
    return is_float(instruction->type) ? compute_real(instruction, sources)
                                       : compute_integer(instruction, sources, lane);
}

double real_from_bits(uint64_t bits, Type type);
/* Rounds to nearest even for a floating type. For an integer type it truncates and saturates, and a NaN gives 0. */
uint64_t real_to_bits(double value, Type type);
