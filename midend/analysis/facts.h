/* What is known of a node's value wherever it is used. A fact is true of every lane that is not poison. Facts are
 * worked out on demand, a bounded distance down the graph, and cached until an operand changes. */
#pragma once

#include "ir/ir.h"
#include "support/wide.h"

/* In the order of llvm.is.fpclass. */
typedef enum {
    FLOAT_SIGNALLING_NAN = 1 << 0,
    FLOAT_QUIET_NAN = 1 << 1,
    FLOAT_NEGATIVE_INFINITY = 1 << 2,
    FLOAT_NEGATIVE_NORMAL = 1 << 3,
    FLOAT_NEGATIVE_SUBNORMAL = 1 << 4,
    FLOAT_NEGATIVE_ZERO = 1 << 5,
    FLOAT_POSITIVE_ZERO = 1 << 6,
    FLOAT_POSITIVE_SUBNORMAL = 1 << 7,
    FLOAT_POSITIVE_NORMAL = 1 << 8,
    FLOAT_POSITIVE_INFINITY = 1 << 9,
    FLOAT_NAN = FLOAT_SIGNALLING_NAN | FLOAT_QUIET_NAN,
    FLOAT_ANY_CLASS = (1 << 10) - 1,
} FloatClass;

/* Floats and pointers are described as the integers of their bits. Of a lane wider than 64 bits nothing is known: it
 * has the widest bounds that the fields can hold, so check `width` before trusting those. */
typedef struct {
    uint64_t zeros, ones;
    uint64_t unsigned_min, unsigned_max;
    int64_t signed_min, signed_max;
    uint16_t float_classes; /* FloatClass: those that it may be in */
    uint8_t width;
    bool has_one_bit_at_most; /* zero or a power of two */
    bool is_never_poison;
} ValueFacts;

ValueFacts facts_of(Function *fn, NodeId id);
/* What a rule's guard reads; `word` is a FactWord. The result is zero-extended, and right at every width. */
Wide fact_word(Function *fn, NodeId id, unsigned word);

/* Drops what is cached of a node and of all that was derived from it. Due before its operands or uses change. */
void forget_facts(Function *fn, NodeId id);
/* Frees the whole cache. */
void drop_facts(Function *fn);

/* Whether facts_of surely knows nothing of the value's bits, which is quicker to tell. A byte may be a _Bool. */
static inline bool is_opaque(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return op == OP_LOAD || op == OP_CALL || (op == OP_PARAMETER && node_type(fn, id) != TYPE_I8);
}

/* How many top bits are all equal; at least 1. */
unsigned known_sign_bits(const ValueFacts *facts);

static inline bool is_known_nonnegative(const ValueFacts *facts) { return facts->signed_min >= 0; }
static inline bool is_known_nonzero(const ValueFacts *facts) { return facts->unsigned_min > 0; }
static inline bool is_known_constant(const ValueFacts *facts) { return facts->unsigned_min == facts->unsigned_max; }
static inline unsigned known_trailing_zeros(const ValueFacts *facts)
{
    return ~facts->zeros ? (unsigned)__builtin_ctzll(~facts->zeros) : 64;
}
