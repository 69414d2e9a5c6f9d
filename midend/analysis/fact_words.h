/* The words of guards, read from the facts of a node. */
#pragma once

#include "analysis/facts.h"
#include "rules/rules.h"

/* Bounds and bits are right only for lanes of up to 64 bits. */
static inline uint64_t narrow_fact_word(const ValueFacts *facts, FactWord word)
{
    switch (word) {
    case FACT_KNOWN_ZEROS: return facts->zeros;
    case FACT_KNOWN_ONES: return facts->ones;
    case FACT_UNSIGNED_MIN: return facts->unsigned_min;
    case FACT_UNSIGNED_MAX: return facts->unsigned_max;
    case FACT_SIGNED_MIN: return (uint64_t)facts->signed_min & low_mask(facts->width);
    case FACT_SIGNED_MAX: return (uint64_t)facts->signed_max & low_mask(facts->width);
    case FACT_SIGN_BITS: return known_sign_bits(facts);
    case FACT_FLOAT_CLASSES: return facts->float_classes;
    case FACT_NEVER_POISON: return facts->is_never_poison;
    default:
        return facts->has_one_bit_at_most ? 1 : (unsigned)__builtin_popcountll(~facts->zeros & low_mask(facts->width));
    }
}
