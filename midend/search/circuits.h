/* The generic operations as circuits of decision diagrams, one for each bit of a lane and one for its being poison.
 * tests/search/circuits.c holds them to the definitions in ir/operations.rules. */
#pragma once

#include "ir/module.h"
#include "support/diagram.h"
#include "support/wide.h"

typedef struct {
    unsigned width;
    Diagram poison;
    Diagram bits[64]; /* from the lowest */
} Number;

/* Whether there is a circuit for the operation. A divisor must be a safe constant, and so must the second
 * factor of a product that has flags. */
static inline bool has_circuit(Opcode op)
{
    return (op >= OP_ADD && op <= OP_SLE && op != OP_UMULH && op != OP_SMULH && op != OP_UMULO && op != OP_SMULO) ||
           (op >= OP_FNEG && op <= OP_COPYSIGN) || (op >= OP_FOEQ && op <= OP_SEXT) || op == OP_BITCAST ||
           op == OP_SELECT;
}

Number constant_number(uint64_t value, unsigned width);
/* `width` is that of the result. */
Number apply_circuit(Diagrams *diagrams, Opcode op, unsigned flags, unsigned width, const Number *const *operands);

Diagram number_is_less(Diagrams *diagrams, const Number *a, const Number *b, bool is_signed);

/* How two floats may stand. A comparison is true for a set of these. */
enum { FLOATS_EQUAL = 1, FLOATS_LESS = 2, FLOATS_GREATER = 4, FLOATS_UNORDERED = 8 };
static inline unsigned accepted_outcomes(Opcode op)
{
    static const uint8_t ordered[] = {FLOATS_EQUAL, FLOATS_LESS | FLOATS_GREATER, FLOATS_LESS,
                                      FLOATS_LESS | FLOATS_EQUAL, FLOATS_LESS | FLOATS_EQUAL | FLOATS_GREATER};
    return op <= OP_FORD ? ordered[op - OP_FOEQ] : FLOATS_UNORDERED | (op == OP_FUNO ? 0 : ordered[op - OP_FUEQ]);
}
static inline bool compares_floats(Opcode op) { return op >= OP_FOEQ && op <= OP_FUNO; }
static inline uint64_t infinity_bits(unsigned width)
{
    return low_mask(width - 1) & ~low_mask(width == 16 ? 10 : width == 32 ? 23 : 52);
}
