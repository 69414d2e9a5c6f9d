/* Joins and meets of ValueFacts. Known bits, an unsigned range and a signed range each see something that the others
 * miss, so every result is tightened: each of the three takes what it can from the other two. Sign bits and "not zero"
 * need no field, since they are bounds. */
#include "analysis/transfer.h"

unsigned known_sign_bits(const ValueFacts *facts)
{
    if (facts->width > 64)
        return 1;
    uint64_t low = (uint64_t)(facts->signed_min ^ facts->signed_min >> 63);
    uint64_t high = (uint64_t)(facts->signed_max ^ facts->signed_max >> 63);
    return facts->width - bit_length(low | high);
}

ValueFacts lane_facts(Wide bits, Type type)
{
    unsigned width = lane_bits(type);
    ValueFacts facts = width > 64 ? unknown_facts(width) : exact_facts((uint64_t)bits, width);
    facts.is_never_poison = true;
    if (is_float(type))
        facts.float_classes = classify_float(bits, width);
    return facts;
}

void join_facts(ValueFacts *facts, const ValueFacts *other)
{
    facts->zeros &= other->zeros;
    facts->ones &= other->ones;
    facts->unsigned_min = unsigned_least(facts->unsigned_min, other->unsigned_min);
    facts->unsigned_max = unsigned_most(facts->unsigned_max, other->unsigned_max);
    facts->signed_min = signed_least(facts->signed_min, other->signed_min);
    facts->signed_max = signed_most(facts->signed_max, other->signed_max);
    facts->float_classes |= other->float_classes;
    facts->has_one_bit_at_most &= other->has_one_bit_at_most;
    facts->is_never_poison &= other->is_never_poison;
}

bool are_facts_weaker(const ValueFacts *facts, const ValueFacts *other)
{
    return memcmp(facts, other, offsetof(ValueFacts, is_never_poison)) != 0;
}

bool tighten_facts(ValueFacts *facts)
{
    unsigned width = facts->width;
    if (width > 64)
        return true;
    uint64_t mask = low_mask(width), sign = top_bit(width), may_be_set = ~facts->zeros & mask;
    uint64_t least = unsigned_most(facts->unsigned_min, facts->ones);
    uint64_t most = unsigned_least(facts->unsigned_max, may_be_set);
    if (facts->has_one_bit_at_most)
        most -= smear_down(most) >> 1 & most;

    /* Within one sign the two orders agree, so bound the values of each sign apart. */
    uint64_t positive_least = unsigned_most(least, (uint64_t)signed_most(facts->signed_min, 0));
    uint64_t positive_most = unsigned_least(unsigned_least(most, may_be_set & ~sign), (uint64_t)facts->signed_max);
    uint64_t negative_least =
        unsigned_most(unsigned_most(least, facts->ones | sign), (uint64_t)facts->signed_min & mask);
    uint64_t negative_most = unsigned_least(most, (uint64_t)signed_least(facts->signed_max, -1) & mask);
    bool has_positive = facts->signed_max >= 0 && positive_least <= positive_most;
    bool has_negative = facts->signed_min < 0 && negative_least <= negative_most;
    if (!has_positive && !has_negative)
        return false;
    facts->unsigned_min = has_positive ? positive_least : negative_least;
    facts->unsigned_max = has_negative ? negative_most : positive_most;
    facts->signed_min = (int64_t)(has_negative ? negative_least | ~mask : positive_least);
    facts->signed_max = (int64_t)(has_positive ? positive_most : negative_most | ~mask);

    uint64_t common = mask & ~smear_down(facts->unsigned_min ^ facts->unsigned_max);
    facts->ones |= facts->unsigned_min & common;
    facts->zeros |= ~facts->unsigned_min & common;
    may_be_set = ~facts->zeros & mask;
    facts->has_one_bit_at_most |= !(may_be_set & (may_be_set - 1));
    return !(facts->zeros & facts->ones);
}

bool meet_facts(ValueFacts *facts, const ValueFacts *other)
{
    facts->zeros |= other->zeros;
    facts->ones |= other->ones;
    facts->unsigned_min = unsigned_most(facts->unsigned_min, other->unsigned_min);
    facts->unsigned_max = unsigned_least(facts->unsigned_max, other->unsigned_max);
    facts->signed_min = signed_most(facts->signed_min, other->signed_min);
    facts->signed_max = signed_least(facts->signed_max, other->signed_max);
    facts->float_classes &= other->float_classes;
    facts->has_one_bit_at_most |= other->has_one_bit_at_most;
    return tighten_facts(facts);
}

static bool exclude_value(ValueFacts *value, const ValueFacts *other)
{
    if (!is_known_constant(other))
        return true;
    if (is_known_constant(value))
        return value->unsigned_min != other->unsigned_min;
    value->unsigned_min += value->unsigned_min == other->unsigned_min;
    value->unsigned_max -= value->unsigned_max == other->unsigned_min;
    if (value->signed_min < value->signed_max) {
        value->signed_min += value->signed_min == other->signed_min;
        value->signed_max -= value->signed_max == other->signed_min;
    }
    return tighten_facts(value);
}

bool narrow_by_comparison(ValueFacts *value, Opcode op, const ValueFacts *other, bool is_right)
{
    if (value->width > 64)
        return true;
    const ValueFacts *left = is_right ? other : value, *right = is_right ? value : other;
    bool is_strict = op == OP_ULT || op == OP_SLT;
    switch (op) {
    case OP_EQ: return meet_facts(value, other);
    case OP_NE: return exclude_value(value, other);
    case OP_ULT:
    case OP_ULE:
        if (is_strict && left->unsigned_min >= right->unsigned_max)
            return false;
        if (is_right)
            value->unsigned_min = unsigned_most(value->unsigned_min, other->unsigned_min + is_strict);
        else
            value->unsigned_max = unsigned_least(value->unsigned_max, other->unsigned_max - is_strict);
        return tighten_facts(value);
    default:
        if (is_strict && left->signed_min >= right->signed_max)
            return false;
        if (is_right)
            value->signed_min = signed_most(value->signed_min, other->signed_min + is_strict);
        else
            value->signed_max = signed_least(value->signed_max, other->signed_max - is_strict);
        return tighten_facts(value);
    }
}
