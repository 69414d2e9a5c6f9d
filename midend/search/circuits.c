/* Carries and comparisons run from the lowest bit up, so they take one step a bit when high bits are tested first. */
#include "search/circuits.h"

#include "analysis/transfer.h"

Number constant_number(uint64_t value, unsigned width)
{
    Number result = {.width = width};
    for (unsigned i = 0; i < width; i++)
        result.bits[i] = value >> i & 1;
    return result;
}

static uint64_t constant_value(const Number *constant)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < constant->width; i++)
        value |= (uint64_t)(constant->bits[i] == ALWAYS) << i;
    return value;
}

static Number truth_number(Diagram bit) { return (Number){.width = 1, .bits = {bit}}; }
static Diagram sign_of(const Number *a) { return a->bits[a->width - 1]; }

static Number with_sign(const Number *a, Diagram sign)
{
    Number result = *a;
    result.bits[a->width - 1] = sign;
    return result;
}

static Number choose_number(Diagrams *diagrams, Diagram condition, const Number *a, const Number *b)
{
    Number result = {.width = a->width};
    for (unsigned i = 0; i < a->width; i++)
        result.bits[i] = diagram_choose(diagrams, condition, a->bits[i], b->bits[i]);
    return result;
}

/* ---- Comparisons ---- */

static Diagram numbers_are_equal(Diagrams *diagrams, const Number *a, const Number *b)
{
    Diagram equal = ALWAYS;
    for (unsigned i = 0; i < a->width; i++)
        equal = diagram_and_not(diagrams, equal, diagram_xor(diagrams, a->bits[i], b->bits[i]));
    return equal;
}

static Diagram majority(Diagrams *diagrams, Diagram a, Diagram b, Diagram rest)
{
    return diagram_choose(diagrams, a, diagram_or(diagrams, b, rest), diagram_and(diagrams, b, rest));
}

Diagram number_is_less(Diagrams *diagrams, const Number *a, const Number *b, bool is_signed)
{
    Diagram less = NEVER;
    for (unsigned i = 0; i < a->width; i++) {
        bool is_reversed = is_signed && i == a->width - 1;
        less = majority(diagrams, diagram_not((is_reversed ? b : a)->bits[i]), (is_reversed ? a : b)->bits[i], less);
    }
    return less;
}

static Diagram compare_floats(Diagrams *diagrams, unsigned outcomes, const Number *a, const Number *b)
{
    Number infinity = constant_number(infinity_bits(a->width), a->width), zero = {.width = a->width};
    Number a_size = with_sign(a, NEVER), b_size = with_sign(b, NEVER);
    Diagram unordered = diagram_or(diagrams, number_is_less(diagrams, &infinity, &a_size, false),
                                   number_is_less(diagrams, &infinity, &b_size, false));
    Diagram zeros =
        diagram_and(diagrams, numbers_are_equal(diagrams, &a_size, &zero), numbers_are_equal(diagrams, &b_size, &zero));
    Diagram equal = diagram_or(diagrams, zeros, numbers_are_equal(diagrams, a, b));
    /* Of two that differ, the order is that of their bits, and the reverse if either is negative. */
    Diagram less =
        diagram_xor(diagrams, number_is_less(diagrams, a, b, false), diagram_or(diagrams, sign_of(a), sign_of(b)));
    Diagram apart = diagram_choose(diagrams, less, !!(outcomes & FLOATS_LESS), !!(outcomes & FLOATS_GREATER));
    return diagram_choose(diagrams, unordered, !!(outcomes & FLOATS_UNORDERED),
                          diagram_choose(diagrams, equal, !!(outcomes & FLOATS_EQUAL), apart));
}

/* ---- Arithmetic ---- */

typedef struct {
    Diagram as_unsigned, as_signed;
} Wraps;

static Number add_or_subtract(Diagrams *diagrams, const Number *a, const Number *b, bool subtracts, Wraps *wraps)
{
    Number result = {.width = a->width};
    Diagram carry = NEVER, before = NEVER;
    for (unsigned i = 0; i < a->width; i++) {
        before = carry;
        result.bits[i] = diagram_xor(diagrams, diagram_xor(diagrams, a->bits[i], b->bits[i]), carry);
        carry = majority(diagrams, subtracts ? diagram_not(a->bits[i]) : a->bits[i], b->bits[i], carry);
    }
    if (wraps)
        *wraps = (Wraps){carry, diagram_xor(diagrams, carry, before)};
    return result;
}

static Number negate_if(Diagrams *diagrams, Diagram condition, const Number *a)
{
    Number negation = add_or_subtract(diagrams, &(Number){.width = a->width}, a, true, NULL);
    return choose_number(diagrams, condition, &negation, a);
}

static Number shift_by(Opcode op, const Number *a, unsigned count)
{
    Number result = {.width = a->width};
    for (unsigned i = 0; i < a->width; i++) {
        unsigned from = op == OP_SHL ? i - count : i + count;
        result.bits[i] = from < a->width ? a->bits[from] : op == OP_ASHR ? sign_of(a) : NEVER;
    }
    return result;
}

/* Right for counts below the width. */
static Number shift(Diagrams *diagrams, Opcode op, const Number *a, const Number *count)
{
    Number result = *a;
    for (unsigned i = 0; 1U << i < a->width; i++) {
        Number shifted = shift_by(op, &result, 1U << i);
        result = choose_number(diagrams, count->bits[i], &shifted, &result);
    }
    return result;
}

/* The width is a power of two. */
static Number funnel(Diagrams *diagrams, bool is_left, Number high, Number low, const Number *count)
{
    for (unsigned i = 0, step = 1; step < high.width; i++, step *= 2) {
        unsigned up = is_left ? step : high.width - step;
        Number joined = shift_by(OP_SHL, &high, up),
               rest = shift_by(is_left ? OP_SHL : OP_LSHR, is_left ? &low : &high, step);
        for (unsigned k = 0; k < up; k++)
            joined.bits[k] = low.bits[low.width - up + k];
        high = choose_number(diagrams, count->bits[i], is_left ? &joined : &rest, &high);
        low = choose_number(diagrams, count->bits[i], is_left ? &rest : &joined, &low);
    }
    return is_left ? high : low;
}

/* A run of ones in `b` costs one sum and one difference (Booth, 1951). */
static Number multiply(Diagrams *diagrams, const Number *a, const Number *b)
{
    Number total = {.width = a->width};
    for (unsigned i = 0; i < a->width; i++) {
        Diagram below = i ? b->bits[i - 1] : NEVER;
        for (unsigned subtracts = 0; subtracts < 2; subtracts++) {
            Diagram counts =
                subtracts ? diagram_and_not(diagrams, b->bits[i], below) : diagram_and_not(diagrams, below, b->bits[i]);
            if (counts == NEVER)
                continue;
            Number term = shift_by(OP_SHL, a, i), next = add_or_subtract(diagrams, &total, &term, subtracts, NULL);
            total = choose_number(diagrams, counts, &next, &total);
        }
    }
    return total;
}

static Number divide(Diagrams *diagrams, const Number *a, const Number *b, Number *remainder)
{
    Number quotient = {.width = a->width};
    *remainder = quotient;
    uint64_t divisor = constant_value(b);
    if (is_power_of_two(divisor)) {
        memcpy(remainder->bits, a->bits, floor_log2(divisor) * sizeof(Diagram));
        return shift_by(OP_LSHR, a, floor_log2(divisor));
    }
    for (unsigned i = a->width; i-- > 0 && !is_spent(diagrams);) {
        Wraps wraps;
        Diagram lost = sign_of(remainder);
        *remainder = shift_by(OP_SHL, remainder, 1);
        remainder->bits[0] = a->bits[i];
        Number reduced = add_or_subtract(diagrams, remainder, b, true, &wraps);
        quotient.bits[i] = diagram_choose(diagrams, wraps.as_unsigned, lost, ALWAYS);
        *remainder = choose_number(diagrams, quotient.bits[i], &reduced, remainder);
    }
    return quotient;
}

static Number apply_division(Diagrams *diagrams, Opcode op, unsigned flags, const Number *a, const Number *b)
{
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    Diagram a_sign = is_signed ? sign_of(a) : NEVER, b_sign = is_signed ? sign_of(b) : NEVER;
    Number dividend = negate_if(diagrams, a_sign, a), divisor = negate_if(diagrams, b_sign, b), remainder;
    Number result = divide(diagrams, &dividend, &divisor, &remainder);
    if (op == OP_UREM || op == OP_SREM)
        return negate_if(diagrams, a_sign, &remainder);
    result = negate_if(diagrams, diagram_xor(diagrams, a_sign, b_sign), &result);
    if (flags & FLAG_EXACT)
        result.poison = number_is_less(diagrams, &(Number){.width = a->width}, &remainder, false);
    return result;
}

static Number apply_sum(Diagrams *diagrams, Opcode op, unsigned flags, const Number *a, const Number *b)
{
    Wraps wraps;
    bool subtracts = op == OP_SUB || op == OP_USUBSAT || op == OP_SSUBSAT || op == OP_SSUBO;
    Number result = add_or_subtract(diagrams, a, b, subtracts, &wraps), limit;
    switch (op) {
    case OP_UADDO: return truth_number(wraps.as_unsigned);
    case OP_SADDO:
    case OP_SSUBO: return truth_number(wraps.as_signed);
    case OP_UADDSAT:
    case OP_USUBSAT:
        limit = constant_number(subtracts ? 0 : UINT64_MAX, a->width);
        return choose_number(diagrams, wraps.as_unsigned, &limit, &result);
    case OP_SADDSAT:
    case OP_SSUBSAT:
        limit = with_sign(a, diagram_not(sign_of(a)));
        limit = shift_by(OP_ASHR, &limit, a->width);
        limit = with_sign(&limit, sign_of(a));
        return choose_number(diagrams, wraps.as_signed, &limit, &result);
    default:
        result.poison = diagram_or(diagrams, flags & FLAG_NSW ? wraps.as_signed : NEVER,
                                   flags & FLAG_NUW ? wraps.as_unsigned : NEVER);
        return result;
    }
}

static Number apply_shift(Diagrams *diagrams, Opcode op, unsigned flags, const Number *a, const Number *count)
{
    static const struct {
        unsigned flag;
        Opcode back;
    } promises[] = {{FLAG_NSW, OP_ASHR}, {FLAG_NUW, OP_LSHR}, {FLAG_EXACT, OP_SHL}};
    Number result = shift(diagrams, op, a, count), last = constant_number(a->width - 1, a->width);
    Diagram poison = number_is_less(diagrams, &last, count, false);
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        if (flags & promises[i].flag) {
            Number undone = shift(diagrams, promises[i].back, &result, count);
            poison = diagram_choose(diagrams, numbers_are_equal(diagrams, &undone, a), poison, ALWAYS);
        }
    }
    result.poison = poison;
    return result;
}

/* ---- Single bits ---- */

static Number apply_count(Diagrams *diagrams, Opcode op, unsigned flags, const Number *a)
{
    unsigned digits = bit_length(a->width);
    Number count = constant_number(op == OP_POPCOUNT ? 0 : a->width, digits);
    for (unsigned i = 0; i < a->width; i++) {
        /* The bit that is looked at last decides a count of zeros. */
        Diagram bit = a->bits[op == OP_CTTZ ? a->width - 1 - i : i];
        Number next = constant_number(op == OP_POPCOUNT ? 1 : a->width - 1 - i, digits);
        if (op == OP_POPCOUNT)
            next = add_or_subtract(diagrams, &count, &next, false, NULL);
        count = choose_number(diagrams, bit, &next, &count);
    }
    count.width = a->width;
    count.poison = flags & FLAG_NONZERO ? numbers_are_equal(diagrams, a, &(Number){.width = a->width}) : NEVER;
    return count;
}

static Number apply_gates(Diagrams *diagrams, Opcode op, unsigned flags, const Number *a, const Number *b)
{
    Number result = {.width = a->width};
    for (unsigned i = 0; i < a->width; i++) {
        result.bits[i] = (op == OP_AND  ? diagram_and
                          : op == OP_OR ? diagram_or
                                        : diagram_xor)(diagrams, a->bits[i], b->bits[i]);
        if (flags & FLAG_DISJOINT)
            result.poison = diagram_or(diagrams, diagram_and(diagrams, a->bits[i], b->bits[i]), result.poison);
    }
    return result;
}

static Number move_bits(Opcode op, unsigned width, const Number *a)
{
    Number result = {.width = width};
    for (unsigned i = 0; i < width; i++) {
        unsigned from = op == OP_BITREVERSE ? width - 1 - i : op == OP_BSWAP ? width - 8 - i / 8 * 8 + i % 8 : i;
        result.bits[i] = from < a->width ? a->bits[from] : op == OP_SEXT ? sign_of(a) : NEVER;
    }
    return result;
}

/* The result's `poison` says only what the operation itself adds. */
static Number apply_to_values(Diagrams *diagrams, Opcode op, unsigned flags, unsigned width,
                              const Number *const *operands)
{
    const Number *a = operands[0], *b = operands[1];
    Number result;
    switch (op) {
    case OP_MUL: return multiply(diagrams, a, b);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return apply_division(diagrams, op, flags, a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return apply_gates(diagrams, op, flags, a, b);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return apply_shift(diagrams, op, flags, a, b);
    case OP_FSHL:
    case OP_FSHR: return funnel(diagrams, op == OP_FSHL, *a, *b, operands[2]);
    case OP_SMIN:
    case OP_UMIN: return choose_number(diagrams, number_is_less(diagrams, a, b, op == OP_SMIN), a, b);
    case OP_SMAX:
    case OP_UMAX: return choose_number(diagrams, number_is_less(diagrams, a, b, op == OP_SMAX), b, a);
    case OP_ABS:
        result = negate_if(diagrams, sign_of(a), a);
        result.poison = flags & FLAG_NSW ? sign_of(&result) : NEVER;
        return result;
    case OP_POPCOUNT:
    case OP_CTLZ:
    case OP_CTTZ: return apply_count(diagrams, op, flags, a);
    case OP_BSWAP:
    case OP_BITREVERSE:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BITCAST: return move_bits(op, width, a);
    case OP_EQ: return truth_number(numbers_are_equal(diagrams, a, b));
    case OP_NE: return truth_number(diagram_not(numbers_are_equal(diagrams, a, b)));
    case OP_ULT:
    case OP_SLT: return truth_number(number_is_less(diagrams, a, b, op == OP_SLT));
    case OP_ULE:
    case OP_SLE: return truth_number(diagram_not(number_is_less(diagrams, b, a, op == OP_SLE)));
    case OP_FNEG: return with_sign(a, diagram_not(sign_of(a)));
    case OP_FABS: return with_sign(a, NEVER);
    case OP_COPYSIGN: return with_sign(a, sign_of(b));
    case OP_SELECT:
        result = choose_number(diagrams, a->bits[0], b, operands[2]);
        result.poison = diagram_choose(diagrams, a->bits[0], b->poison, operands[2]->poison);
        return result;
    default:
        return compares_floats(op) ? truth_number(compare_floats(diagrams, accepted_outcomes(op), a, b))
                                   : apply_sum(diagrams, op, flags, a, b);
    }
}

/* A product by a constant wraps outside a range of the other factor. */
static Diagram product_wraps(Diagrams *diagrams, unsigned flags, const Number *a, const Number *constant)
{
    unsigned width = a->width;
    uint64_t factor = constant_value(constant);
    if (factor == 0)
        return NEVER;
    SignedWide signed_factor = sign_extend(factor, width), top = top_bit(width);
    SignedWide low = (signed_factor > 0 ? -top : top - 1) / signed_factor;
    SignedWide high = (signed_factor > 0 ? top - 1 : -top) / signed_factor;
    Number lowest = constant_number((uint64_t)low, width),
           highest = constant_number((uint64_t)(high - (high == top)), width);
    Number most = constant_number(low_mask(width) / factor, width);
    Diagram wraps = flags & FLAG_NUW ? number_is_less(diagrams, &most, a, false) : NEVER;
    if (!(flags & FLAG_NSW))
        return wraps;
    wraps = diagram_or(diagrams, wraps, number_is_less(diagrams, a, &lowest, true));
    return diagram_or(diagrams, wraps, number_is_less(diagrams, &highest, a, true));
}

Number apply_circuit(Diagrams *diagrams, Opcode op, unsigned flags, unsigned width, const Number *const *operands)
{
    Number result = apply_to_values(diagrams, op, flags, width, operands);
    if (op == OP_MUL && flags & POISON_FLAGS)
        result.poison = product_wraps(diagrams, flags, operands[0], operands[1]);
    for (unsigned i = 0; i < (op == OP_SELECT ? 1 : 3) && operands[i]; i++)
        result.poison = diagram_or(diagrams, result.poison, operands[i]->poison);
    return result;
}
