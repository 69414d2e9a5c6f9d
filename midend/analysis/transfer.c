/* What each generic integer operation makes of its operands' facts. Each function starts from a result of which
 * nothing is known and sharpens it. Inputs that give poison, or are undefined, are left out of account. All of it
 * takes constant time, and tests/analysis checks it against the definitions. */
#include "analysis/transfer.h"

/* The result is the exact value, which lies in [least, most], reduced to its width. With `cannot_wrap` the values
 * that do not fit are dropped instead. Adding `bias` turns the signed order into the unsigned one. */
static bool reduce_interval(SignedWide *least, SignedWide *most, unsigned width, uint64_t bias, bool cannot_wrap)
{
    SignedWide low = *least + bias, high = *most + bias, limit = low_mask(width);
    if (cannot_wrap) {
        low = low < 0 ? 0 : low > limit ? limit : low;
        high = high < 0 ? 0 : high > limit ? limit : high;
    }
    *least = (low & limit) - bias;
    *most = (high & limit) - bias;
    return (low & ~limit) == (high & ~limit);
}

static void bound_unsigned(ValueFacts *result, SignedWide least, SignedWide most, bool cannot_wrap)
{
    if (reduce_interval(&least, &most, result->width, 0, cannot_wrap)) {
        result->unsigned_min = (uint64_t)least;
        result->unsigned_max = (uint64_t)most;
    }
}

static void bound_signed(ValueFacts *result, SignedWide least, SignedWide most, bool cannot_wrap)
{
    if (reduce_interval(&least, &most, result->width, top_bit(result->width), cannot_wrap)) {
        result->signed_min = (int64_t)least;
        result->signed_max = (int64_t)most;
    }
}

static void bound_by_sign_bits(ValueFacts *result, unsigned sign_bits)
{
    result->signed_max = (int64_t)low_mask(result->width - sign_bits);
    result->signed_min = ~result->signed_max;
}

static void bound_sum(ValueFacts *result, const ValueFacts *a, const ValueFacts *b, bool subtracts, unsigned flags)
{
    if (subtracts) {
        bound_unsigned(result, (SignedWide)a->unsigned_min - b->unsigned_max,
                       (SignedWide)a->unsigned_max - b->unsigned_min, flags & FLAG_NUW);
        bound_signed(result, (SignedWide)a->signed_min - b->signed_max, (SignedWide)a->signed_max - b->signed_min,
                     flags & FLAG_NSW);
    } else {
        bound_unsigned(result, (SignedWide)a->unsigned_min + b->unsigned_min,
                       (SignedWide)a->unsigned_max + b->unsigned_max, flags & FLAG_NUW);
        bound_signed(result, (SignedWide)a->signed_min + b->signed_min, (SignedWide)a->signed_max + b->signed_max,
                     flags & FLAG_NSW);
    }
}

static void transfer_sum(ValueFacts *result, const ValueFacts *a, const ValueFacts *b, bool subtracts, unsigned flags)
{
    /* a - b is a + ~b + 1. A carry is known where the least and the greatest sum agree on it. */
    uint64_t b_zeros = subtracts ? b->ones : b->zeros, b_ones = subtracts ? b->zeros : b->ones;
    uint64_t least = a->ones + b_ones + subtracts, most = ~a->zeros + ~b_zeros + subtracts;
    uint64_t known = (a->zeros | a->ones) & (b_zeros | b_ones) & ~(least ^ most);
    result->zeros = ~least & known;
    result->ones = least & known;
    bound_sum(result, a, b, subtracts, flags);
}

static void bound_corners(SignedWide bounds[2], const ValueFacts *a, SignedWide low, SignedWide high)
{
    SignedWide corners[] = {a->signed_min * low, a->signed_min * high, a->signed_max * low, a->signed_max * high};
    bounds[0] = bounds[1] = corners[0];
    for (unsigned i = 1; i < COUNT_OF(corners); i++) {
        bounds[0] = corners[i] < bounds[0] ? corners[i] : bounds[0];
        bounds[1] = corners[i] > bounds[1] ? corners[i] : bounds[1];
    }
}

static void bound_unsigned_product(ValueFacts *result, const ValueFacts *a, uint64_t low, uint64_t high, unsigned flags)
{
    Wide least = (Wide)a->unsigned_min * low, most = (Wide)a->unsigned_max * high, limit = low_mask(result->width);
    if (most <= limit || flags & FLAG_NUW) {
        result->unsigned_min = (uint64_t)(least < limit ? least : limit);
        result->unsigned_max = (uint64_t)(most < limit ? most : limit);
    } else if (flags & FLAG_NSW) {
        result->unsigned_min = least != 0;
    }
}

static unsigned known_low_bits(const ValueFacts *facts)
{
    uint64_t unknown = ~(facts->zeros | facts->ones);
    return unknown ? (unsigned)__builtin_ctzll(unknown) : 64;
}

static void transfer_product(ValueFacts *result, const ValueFacts *a, const ValueFacts *b, unsigned flags)
{
    uint64_t count =
        unsigned_least(known_low_bits(a) + known_trailing_zeros(b), known_low_bits(b) + known_trailing_zeros(a));
    uint64_t known = low_mask((unsigned)unsigned_least(count, result->width)), product = a->ones * b->ones;
    result->zeros = ~product & known;
    result->ones = product & known;
    SignedWide bounds[2];
    bound_corners(bounds, a, b->signed_min, b->signed_max);
    bound_signed(result, bounds[0], bounds[1], flags & FLAG_NSW);
    bound_unsigned_product(result, a, b->unsigned_min, b->unsigned_max, flags);
    result->has_one_bit_at_most = a->has_one_bit_at_most && b->has_one_bit_at_most;
}

static void transfer_shift(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *count, unsigned flags)
{
    unsigned width = result->width, trailing = known_trailing_zeros(a);
    if (count->unsigned_min >= width)
        return;
    unsigned least = (unsigned)count->unsigned_min, most = (unsigned)unsigned_least(count->unsigned_max, width - 1);
    uint64_t mask = low_mask(width);
    result->has_one_bit_at_most = a->has_one_bit_at_most && op != OP_ASHR;
    if (op == OP_SHL) {
        result->zeros = (low_mask(trailing + least) | (least == most ? a->zeros << least : 0)) & mask;
        result->ones = least == most ? a->ones << least & mask : 0;
        SignedWide bounds[2];
        bound_corners(bounds, a, (SignedWide)1 << least, (SignedWide)1 << most);
        bound_signed(result, bounds[0], bounds[1], flags & FLAG_NSW);
        bound_unsigned_product(result, a, (uint64_t)1 << least, (uint64_t)1 << most, flags);
        result->unsigned_min = unsigned_most(result->unsigned_min, (a->ones << most & mask) != 0);
        return;
    }
    if (least == most) {
        uint64_t filled = op == OP_ASHR ? mask : mask >> least;
        result->zeros = (uint64_t)(sign_extend(a->zeros, width) >> least) & filled;
        result->ones = (uint64_t)(sign_extend(a->ones, width) >> least) & filled;
    } else if (trailing > most) {
        result->zeros = low_mask(trailing - most);
    }
    if (op == OP_LSHR) {
        result->unsigned_min = a->unsigned_min >> most;
        result->unsigned_max = a->unsigned_max >> least;
    } else {
        result->signed_min = a->signed_min >> (a->signed_min < 0 ? least : most);
        result->signed_max = a->signed_max >> (a->signed_max < 0 ? most : least);
    }
    if (flags & FLAG_EXACT && a->unsigned_min > 0)
        result->unsigned_min = unsigned_most(result->unsigned_min, 1);
}

static void transfer_funnel(ValueFacts *result, Opcode op, const ValueFacts *operands)
{
    unsigned width = result->width;
    if (!is_known_constant(&operands[2]))
        return;
    unsigned count = (unsigned)(operands[2].ones % width), down = op == OP_FSHR ? count : width - count;
    result->zeros = (uint64_t)(((Wide)operands[0].zeros << width | operands[1].zeros) >> down) & low_mask(width);
    result->ones = (uint64_t)(((Wide)operands[0].ones << width | operands[1].ones) >> down) & low_mask(width);
}

static uint64_t largest_magnitude(const ValueFacts *facts)
{
    return unsigned_most(facts->signed_min < 0 ? -(uint64_t)facts->signed_min : 0,
                         (uint64_t)signed_most(facts->signed_max, 0));
}

static void transfer_division(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    if (b->unsigned_max == 0)
        return;
    if (op == OP_UDIV) {
        result->unsigned_min = a->unsigned_min / b->unsigned_max;
        result->unsigned_max = a->unsigned_max / unsigned_most(b->unsigned_min, 1);
    } else if (op == OP_SDIV && b->signed_min >= 0) {
        int64_t least = signed_most(b->signed_min, 1), most = signed_most(b->signed_max, 1);
        result->signed_min = a->signed_min / (a->signed_min < 0 ? least : most);
        result->signed_max = a->signed_max / (a->signed_max < 0 ? most : least);
    } else if (op == OP_SDIV) {
        bound_signed(result, -(SignedWide)largest_magnitude(a), largest_magnitude(a), false);
    } else {
        /* A multiple of the divisor is taken away, which leaves alone the bits where the divisor ends in zeros. */
        uint64_t kept = low_mask(known_trailing_zeros(b));
        result->zeros = a->zeros & kept;
        result->ones = a->ones & kept;
        if (op == OP_UREM) {
            result->unsigned_max = unsigned_least(a->unsigned_max, b->unsigned_max - 1);
            return;
        }
        int64_t limit = (int64_t)(unsigned_most(largest_magnitude(b), 1) - 1);
        result->signed_min = signed_most(signed_least(a->signed_min, 0), -limit);
        result->signed_max = signed_least(signed_most(a->signed_max, 0), limit);
    }
}

static void transfer_logic(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    bound_by_sign_bits(result, (unsigned)unsigned_least(known_sign_bits(a), known_sign_bits(b)));
    if (op == OP_AND) {
        result->zeros = a->zeros | b->zeros;
        result->ones = a->ones & b->ones;
        result->unsigned_max = unsigned_least(a->unsigned_max, b->unsigned_max);
        result->has_one_bit_at_most = a->has_one_bit_at_most || b->has_one_bit_at_most;
    } else if (op == OP_OR) {
        result->zeros = a->zeros & b->zeros;
        result->ones = a->ones | b->ones;
        result->unsigned_min = unsigned_most(a->unsigned_min, b->unsigned_min);
        if (a->unsigned_max <= result->unsigned_max - b->unsigned_max)
            result->unsigned_max = a->unsigned_max + b->unsigned_max;
    } else if (b->ones == low_mask(b->width)) {
        transfer_sum(result, b, a, true, 0);
    } else {
        result->zeros = (a->zeros & b->zeros) | (a->ones & b->ones);
        result->ones = (a->zeros & b->ones) | (a->ones & b->zeros);
    }
}

static void transfer_extreme(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    *result = *a;
    join_facts(result, b);
    if (op == OP_UMIN)
        result->unsigned_max = unsigned_least(a->unsigned_max, b->unsigned_max);
    else if (op == OP_UMAX)
        result->unsigned_min = unsigned_most(a->unsigned_min, b->unsigned_min);
    else if (op == OP_SMIN)
        result->signed_max = signed_least(a->signed_max, b->signed_max);
    else
        result->signed_min = signed_most(a->signed_min, b->signed_min);
}

static void transfer_abs(ValueFacts *result, const ValueFacts *a, unsigned flags)
{
    result->zeros = low_mask(known_trailing_zeros(a)) | (flags & FLAG_NSW ? top_bit(a->width) : 0);
    result->ones = a->ones & 1;
    result->unsigned_min = a->signed_max < 0   ? -(uint64_t)a->signed_max
                           : a->signed_min > 0 ? a->unsigned_min
                                               : a->unsigned_min > 0;
    result->unsigned_max = largest_magnitude(a);
    result->has_one_bit_at_most = a->has_one_bit_at_most;
}

static void transfer_count(ValueFacts *result, Opcode op, const ValueFacts *a, unsigned flags)
{
    unsigned width = a->width;
    uint64_t may_be_set = ~a->zeros & low_mask(width);
    bool is_nonzero = a->unsigned_min > 0 || flags & FLAG_NONZERO;
    if (op == OP_POPCOUNT) {
        result->unsigned_min = unsigned_most((unsigned)__builtin_popcountll(a->ones), is_nonzero);
        result->unsigned_max = a->has_one_bit_at_most ? 1 : (unsigned)__builtin_popcountll(may_be_set);
    } else if (op == OP_CTLZ) {
        result->unsigned_min = width - bit_length(a->unsigned_max);
        result->unsigned_max = width - bit_length(a->unsigned_min | is_nonzero);
    } else {
        result->unsigned_min = known_trailing_zeros(a);
        result->unsigned_max = a->ones      ? (unsigned)__builtin_ctzll(a->ones)
                               : is_nonzero ? floor_log2(may_be_set | 1)
                                            : width;
    }
}

static void transfer_reversal(ValueFacts *result, Opcode op, const ValueFacts *a)
{
    uint64_t (*reverse)(uint64_t, unsigned) = op == OP_BSWAP ? reverse_bytes : reverse_bits;
    result->zeros = reverse(a->zeros, a->width);
    result->ones = reverse(a->ones, a->width);
    result->unsigned_min = a->unsigned_min > 0;
    result->has_one_bit_at_most = a->has_one_bit_at_most;
}

static void transfer_resize(ValueFacts *result, Opcode op, const ValueFacts *a)
{
    uint64_t mask = low_mask(result->width);
    if (a->width > 64)
        return;
    result->zeros = (op == OP_SEXT ? (uint64_t)sign_extend(a->zeros, a->width) : a->zeros) & mask;
    result->ones = (op == OP_SEXT ? (uint64_t)sign_extend(a->ones, a->width) : a->ones) & mask;
    result->has_one_bit_at_most = a->has_one_bit_at_most && op != OP_SEXT;
    if (op == OP_SEXT && result->width > a->width)
        result->unsigned_min = a->unsigned_min;
    else
        bound_unsigned(result, a->unsigned_min, a->unsigned_max, false);
    if (op == OP_SEXT || result->width <= a->width)
        bound_signed(result, a->signed_min, a->signed_max, false);
}

/* A wide lane is several narrow ones side by side, or the other way round. */
static void transfer_bitcast(ValueFacts *result, const ValueFacts *a)
{
    unsigned width = result->width;
    uint64_t mask = low_mask(width);
    if (a->width == width) {
        *result = *a;
    } else if (a->width < width && width % a->width == 0) {
        result->zeros = a->zeros * (mask / low_mask(a->width));
        result->ones = a->ones * (mask / low_mask(a->width));
        bound_by_sign_bits(result, known_sign_bits(a));
    } else if (a->width <= 64 && a->width % width == 0) {
        result->zeros = result->ones = mask;
        for (unsigned offset = 0; offset < a->width; offset += width) {
            result->zeros &= a->zeros >> offset;
            result->ones &= a->ones >> offset;
        }
        if (known_sign_bits(a) > a->width - width)
            bound_by_sign_bits(result, known_sign_bits(a) - (a->width - width));
    }
}

static bool can_hold(Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    switch (op) {
    case OP_NE: return !is_known_constant(a) || !is_known_constant(b) || a->unsigned_min != b->unsigned_min;
    case OP_ULT: return a->unsigned_min < b->unsigned_max;
    case OP_ULE: return a->unsigned_min <= b->unsigned_max;
    case OP_SLT: return a->signed_min < b->signed_max;
    case OP_SLE: return a->signed_min <= b->signed_max;
    default: return meet_facts((ValueFacts[]){*a}, b);
    }
}

static void transfer_overflow(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    SignedWide bounds[2], most = (SignedWide)top_bit(a->width) - 1;
    if (op == OP_UADDO || op == OP_UMULO) {
        Wide low = op == OP_UADDO ? (Wide)a->unsigned_min + b->unsigned_min : (Wide)a->unsigned_min * b->unsigned_min;
        Wide high = op == OP_UADDO ? (Wide)a->unsigned_max + b->unsigned_max : (Wide)a->unsigned_max * b->unsigned_max;
        result->unsigned_min = low > low_mask(a->width);
        result->unsigned_max = high > low_mask(a->width);
        return;
    }
    if (op == OP_SMULO) {
        bound_corners(bounds, a, b->signed_min, b->signed_max);
    } else {
        bounds[0] = a->signed_min + (op == OP_SADDO ? b->signed_min : -(SignedWide)b->signed_max);
        bounds[1] = a->signed_max + (op == OP_SADDO ? b->signed_max : -(SignedWide)b->signed_min);
    }
    result->unsigned_min = bounds[0] > most || bounds[1] < ~most;
    result->unsigned_max = bounds[1] > most || bounds[0] < ~most;
}

static void transfer_high_product(ValueFacts *result, Opcode op, const ValueFacts *a, const ValueFacts *b)
{
    if (op == OP_UMULH) {
        result->unsigned_min = (uint64_t)((Wide)a->unsigned_min * b->unsigned_min >> a->width);
        result->unsigned_max = (uint64_t)((Wide)a->unsigned_max * b->unsigned_max >> a->width);
        return;
    }
    SignedWide bounds[2];
    bound_corners(bounds, a, b->signed_min, b->signed_max);
    bound_signed(result, bounds[0] >> a->width, bounds[1] >> a->width, false);
}

static void transfer_integer_facts(ValueFacts *result, Opcode op, unsigned flags, const ValueFacts *operands)
{
    const ValueFacts *a = &operands[0], *b = &operands[1];
    switch (op) {
    case OP_ADD:
    case OP_PTRADD:
    case OP_SUB: transfer_sum(result, a, b, op == OP_SUB, flags); break;
    case OP_UADDSAT:
    case OP_USUBSAT:
    case OP_SADDSAT:
    case OP_SSUBSAT: {
        ValueFacts sum = *result;
        bound_sum(&sum, a, b, op == OP_USUBSAT || op == OP_SSUBSAT, FLAG_NSW | FLAG_NUW);
        if (op == OP_UADDSAT || op == OP_USUBSAT)
            bound_unsigned(result, sum.unsigned_min, sum.unsigned_max, true);
        else
            bound_signed(result, sum.signed_min, sum.signed_max, true);
        break;
    }
    case OP_MUL: transfer_product(result, a, b, flags); break;
    case OP_UMULH:
    case OP_SMULH: transfer_high_product(result, op, a, b); break;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: transfer_division(result, op, a, b); break;
    case OP_AND:
    case OP_OR:
    case OP_XOR: transfer_logic(result, op, a, b); break;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: transfer_shift(result, op, a, b, flags); break;
    case OP_FSHL:
    case OP_FSHR: transfer_funnel(result, op, operands); break;
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX: transfer_extreme(result, op, a, b); break;
    case OP_ABS: transfer_abs(result, a, flags); break;
    case OP_POPCOUNT:
    case OP_CTLZ:
    case OP_CTTZ: transfer_count(result, op, a, flags); break;
    case OP_BSWAP:
    case OP_BITREVERSE: transfer_reversal(result, op, a); break;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: transfer_resize(result, op, a); break;
    case OP_BITCAST:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_EXPECT: transfer_bitcast(result, a); break;
    default:
        if (a->width > 64)
            break;
        if (is_integer_comparison(op)) {
            result->unsigned_max = can_hold(op, a, b);
            result->unsigned_min = !can_hold(opposite_comparison(op), b, a);
        } else if (op >= OP_UADDO && op <= OP_SMULO) {
            transfer_overflow(result, op, a, b);
        }
    }
}

static bool can_make_poison(Opcode op, unsigned flags, const ValueFacts *operands)
{
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        return flags & POISON_FLAGS || operands[1].unsigned_max >= operands[1].width;
    return flags & POISON_FLAGS || op == OP_FPTOSI || op == OP_FPTOUI;
}

ValueFacts transfer_facts(Opcode op, unsigned flags, Type type, const ValueFacts *operands, unsigned count)
{
    ValueFacts result = unknown_facts(lane_bits(type));
    if (op == OP_SELECT) {
        result = operands[operands[0].unsigned_max ? 1 : 2];
        if (!is_known_constant(&operands[0]))
            join_facts(&result, &operands[2]);
    } else if ((op >= OP_FADD && op <= OP_FUNO) || (op >= OP_FPTRUNC && op <= OP_SITOFP)) {
        transfer_float_facts(&result, op, operands);
    } else if (result.width <= 64) {
        transfer_integer_facts(&result, op, flags, operands);
    }
    /* No value fits only when the result is always poison. */
    if (!tighten_facts(&result))
        result = unknown_facts(lane_bits(type));
    if (op == OP_BITCAST && is_float(type))
        classify_by_bits(&result);
    result.is_never_poison = !can_make_poison(op, flags, operands);
    for (unsigned i = 0; i < count; i++)
        result.is_never_poison &= operands[i].is_never_poison;
    return result;
}
