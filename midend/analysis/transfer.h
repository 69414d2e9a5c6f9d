/* The algebra of ValueFacts, apart from any graph: how facts combine, and what each generic operation makes of them. */
#pragma once

#include "analysis/facts.h"

static inline ValueFacts unknown_facts(unsigned width)
{
    uint64_t mask = low_mask(width);
    return (ValueFacts){.unsigned_max = mask,
                        .signed_min = ~(int64_t)(mask >> 1),
                        .signed_max = (int64_t)(mask >> 1),
                        .float_classes = FLOAT_ANY_CLASS,
                        .width = (uint8_t)width,
                        .has_one_bit_at_most = width == 1};
}

/* Of an integer that is no wider than 64 bits. */
static inline ValueFacts exact_facts(uint64_t value, unsigned width)
{
    int64_t as_signed = sign_extend(value, width);
    return (ValueFacts){
        ~value & low_mask(width), value, value, value, as_signed, as_signed, FLOAT_ANY_CLASS, (uint8_t)width,
        !(value & (value - 1)),   true};
}

/* Of one lane of any type. */
ValueFacts lane_facts(Wide bits, Type type);
FloatClass classify_float(Wide bits, unsigned width);

/* Weakens `facts` until they are true of `other`'s values too. */
void join_facts(ValueFacts *facts, const ValueFacts *other);
/* Given that `other` says all that `facts` do, whether it says more. */
bool are_facts_weaker(const ValueFacts *facts, const ValueFacts *other);
/* Lets bits and bounds sharpen each other. False if no value fits them all; the facts are then meaningless. */
bool tighten_facts(ValueFacts *facts);
/* Adds what `other` says of the same value. The result is as for tighten_facts. */
bool meet_facts(ValueFacts *facts, const ValueFacts *other);
/* Adds that `value op other`, or `other op value` with `is_right`, is true; `op` is an integer comparison. */
bool narrow_by_comparison(ValueFacts *value, Opcode op, const ValueFacts *other, bool is_right);

/* The facts of a lane-wise generic operation, or of a bitcast. For any other they are unknown. */
ValueFacts transfer_facts(Opcode op, unsigned flags, Type type, const ValueFacts *operands, unsigned count);
/* The part of transfer_facts that deals in floats. Sharpens `result`, which starts unknown. */
void transfer_float_facts(ValueFacts *result, Opcode op, const ValueFacts *operands);
/* The bits of an operand that `bits` of the result depend on, so long as the other operands keep to their facts.
 * Poison flags are left out of account. For a result of over 64 bits, ask for all. */
uint64_t demanded_operand_bits(Opcode op, unsigned index, uint64_t bits, const ValueFacts *operands);
/* Drops the classes that the bits rule out. */
void classify_by_bits(ValueFacts *facts);

enum {
    FLOAT_NEGATIVE = FLOAT_NEGATIVE_INFINITY | FLOAT_NEGATIVE_NORMAL | FLOAT_NEGATIVE_SUBNORMAL | FLOAT_NEGATIVE_ZERO,
    FLOAT_POSITIVE = FLOAT_POSITIVE_INFINITY | FLOAT_POSITIVE_NORMAL | FLOAT_POSITIVE_SUBNORMAL | FLOAT_POSITIVE_ZERO,
};

static inline bool is_integer_comparison(Opcode op) { return op >= OP_EQ && op <= OP_SLE; }

/* `!(a op b)` is `b opposite a`. */
static inline Opcode opposite_comparison(Opcode op) { return (Opcode)(OP_EQ + ((op - OP_EQ) ^ 1)); }

static inline uint64_t unsigned_least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t unsigned_most(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline int64_t signed_least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t signed_most(int64_t a, int64_t b) { return a > b ? a : b; }

static inline unsigned bit_length(uint64_t value) { return value ? floor_log2(value) + 1 : 0; }
/* Sets every bit below the highest one that is set. */
static inline uint64_t smear_down(uint64_t value) { return low_mask(bit_length(value)); }
static inline uint64_t top_bit(unsigned width) { return (uint64_t)1 << (width - 1); }

static inline uint64_t reverse_bits(uint64_t value, unsigned width)
{
    value = __builtin_bswap64(value);
    value = (value & 0x0f0f0f0f0f0f0f0fU) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0fU);
    value = (value & 0x3333333333333333U) << 2 | (value >> 2 & 0x3333333333333333U);
    value = (value & 0x5555555555555555U) << 1 | (value >> 1 & 0x5555555555555555U);
    return value >> (64 - width);
}

static inline uint64_t reverse_bytes(uint64_t value, unsigned width)
{
    return __builtin_bswap64(value) >> (64 - width);
}
