/* Draws inputs for a window, and computes its parts on them. Random values alone would never meet a constant or each
 * other, so most are drawn near the window's constants, the ends of the range, or another input. */
#include "analysis/transfer.h"
#include "search/window.h"

enum { NUMBER_SAMPLES = 14, TRUTH_SAMPLES = 24, MAX_CONSTANTS = 16 };

/* ---- Values ---- */

static unsigned float_outcome(unsigned width, uint64_t a, uint64_t b)
{
    uint64_t size = low_mask(width - 1);
    if (unsigned_most(a & size, b & size) > infinity_bits(width))
        return FLOATS_UNORDERED;
    if (a == b || !((a | b) & size))
        return FLOATS_EQUAL;
    return (a < b) != ((a | b) > size) ? FLOATS_LESS : FLOATS_GREATER;
}

static bool wraps_signed(bool subtracts, unsigned width, uint64_t a, uint64_t b)
{
    return (subtracts ? (a ^ b) & ((a - b) ^ a) : ((a + b) ^ a) & ((a + b) ^ b)) >> (width - 1) & 1;
}

static uint64_t compute_rarer_lane(Opcode op, unsigned width, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t mask = low_mask(width), sign = top_bit(width);
    switch (op) {
    case OP_UDIV: return a / b;
    case OP_UREM: return a % b;
    case OP_SDIV: return (uint64_t)(sign_extend(a, width) / sign_extend(b, width));
    case OP_SREM: return (uint64_t)(sign_extend(a, width) % sign_extend(b, width));
    case OP_FSHL: return c % width ? a << c % width | b >> (width - c % width) : a;
    case OP_FSHR: return c % width ? a << (width - c % width) | b >> c % width : b;
    case OP_POPCOUNT: return (uint64_t)__builtin_popcountll(a);
    case OP_CTLZ: return width - bit_length(a);
    case OP_CTTZ: return a ? (uint64_t)__builtin_ctzll(a) : width;
    case OP_BSWAP: return reverse_bytes(a, width);
    case OP_BITREVERSE: return reverse_bits(a, width);
    case OP_UADDSAT: return b > mask - a ? mask : a + b;
    case OP_USUBSAT: return a < b ? 0 : a - b;
    case OP_SADDSAT: return wraps_signed(false, width, a, b) ? sign - (a < sign) : a + b;
    case OP_SSUBSAT: return wraps_signed(true, width, a, b) ? sign - (a < sign) : a - b;
    case OP_UADDO: return b > mask - a;
    case OP_SADDO:
    case OP_SSUBO: return wraps_signed(op == OP_SSUBO, width, a, b);
    case OP_FNEG: return a ^ sign;
    case OP_FABS: return a & ~sign;
    case OP_COPYSIGN: return (a & ~sign) | (b & sign);
    default: return (accepted_outcomes(op) & float_outcome(width, a, b)) != 0;
    }
}

/* The bits above the result's width are left for the caller to clear. */
uint64_t compute_lane(Opcode op, unsigned width, uint64_t a, uint64_t b, uint64_t c)
{
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return a << b % 64;
    case OP_LSHR: return a >> b % 64;
    case OP_ASHR: return (uint64_t)(sign_extend(a, width) >> b % 64);
    case OP_SMIN: return sign_extend(a, width) < sign_extend(b, width) ? a : b;
    case OP_SMAX: return sign_extend(a, width) < sign_extend(b, width) ? b : a;
    case OP_UMIN: return unsigned_least(a, b);
    case OP_UMAX: return unsigned_most(a, b);
    case OP_ABS: return sign_extend(a, width) < 0 ? -a : a;
    case OP_EQ: return a == b;
    case OP_NE: return a != b;
    case OP_ULT: return a < b;
    case OP_ULE: return a <= b;
    case OP_SLT: return sign_extend(a, width) < sign_extend(b, width);
    case OP_SLE: return sign_extend(a, width) <= sign_extend(b, width);
    case OP_SEXT: return (uint64_t)sign_extend(a, width);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_BITCAST: return a;
    case OP_SELECT: return a ? b : c;
    default: return compute_rarer_lane(op, width, a, b, c);
    }
}

uint64_t evaluate_part(Window *window, PartId id, unsigned sample)
{
    Part *part = &window->parts[id];
    uint64_t value = part->constant;
    if (part->op != OP_CONSTANT) {
        const PartId *operands = part->operands;
        value = compute_lane(part->op, part_width(window, operands[0]), sample_of(window, operands[0], sample),
                             operands[1] ? sample_of(window, operands[1], sample) : 0,
                             operands[2] ? sample_of(window, operands[2], sample) : 0);
    }
    part->evaluated |= (uint64_t)1 << sample;
    return part->values[sample] = value & low_mask(lane_bits(part->type));
}

static bool makes_poison(const Part *part, uint64_t a, uint64_t b, uint64_t result)
{
    unsigned width = lane_bits(part->type);
    bool is_signed = part->flags & FLAG_NSW, is_unsigned = part->flags & FLAG_NUW;
    switch (part->op) {
    case OP_ADD: return (is_signed && wraps_signed(false, width, a, b)) || (is_unsigned && result < a);
    case OP_SUB: return (is_signed && wraps_signed(true, width, a, b)) || (is_unsigned && a < b);
    case OP_MUL:
        return (is_signed && (SignedWide)sign_extend(a, width) * sign_extend(b, width) != sign_extend(result, width)) ||
               (is_unsigned && (Wide)a * b != result);
    case OP_UDIV:
    case OP_SDIV: return part->flags && (result * b & low_mask(width)) != a;
    case OP_OR: return part->flags && a & b;
    case OP_SHL:
        return b >= width || (is_signed && sign_extend(result, width) >> b != sign_extend(a, width)) ||
               (is_unsigned && result >> b != a);
    case OP_LSHR:
    case OP_ASHR: return b >= width || (part->flags && a & low_mask((unsigned)b));
    case OP_ABS: return part->flags && a == top_bit(width);
    default: return part->flags & FLAG_NONZERO && a == 0;
    }
}

void add_sample(Window *window, const uint64_t *inputs)
{
    unsigned sample = window->sample_count, input = 0;
    bool is_poison[MAX_PARTS];
    if (sample == MAX_SAMPLES)
        return;
    is_poison[NO_PART] = false;
    for (unsigned i = 1; i < window->own_count; i++) {
        Part *part = &window->parts[i];
        const PartId *operands = part->operands;
        uint64_t a = window->parts[operands[0]].values[sample], b = window->parts[operands[1]].values[sample];
        uint64_t value = part->op == OP_NONE       ? inputs[input++]
                         : part->op == OP_CONSTANT ? part->constant
                                                   : compute_lane(part->op, part_width(window, operands[0]), a, b,
                                                                  window->parts[operands[2]].values[sample]);
        part->values[sample] = value &= low_mask(lane_bits(part->type));
        part->evaluated = UINT64_MAX;
        is_poison[i] =
            is_poison[operands[0]] || is_poison[operands[part->op == OP_SELECT && !a ? 2 : 1]] ||
            ((part->flags || (part->op >= OP_SHL && part->op <= OP_ASHR)) && makes_poison(part, a, b, value));
    }
    for (unsigned i = 0; i < window->given_count; i++)
        if (!window->parts[window->given[i]].values[sample])
            return;
    if (is_poison[window->root])
        return;
    for (unsigned i = 1; i < window->own_count; i++)
        window->parts[i].is_usable &= !is_poison[i];
    window->sample_count++;
}

/* ---- Drawing ---- */

static uint64_t fit_to_facts(const ValueFacts *facts, uint64_t value)
{
    value = (value & low_mask(facts->width) & ~facts->zeros) | facts->ones;
    int64_t number = sign_extend(value, facts->width);
    if (number < facts->signed_min || number > facts->signed_max)
        value = (uint64_t)facts->signed_min + value % ((uint64_t)facts->signed_max - (uint64_t)facts->signed_min + 1);
    value &= low_mask(facts->width);
    if (value < facts->unsigned_min || value > facts->unsigned_max)
        value = facts->unsigned_min + value % (facts->unsigned_max - facts->unsigned_min + 1);
    return (value & ~facts->zeros) | facts->ones;
}

static uint64_t draw_value(Window *window, unsigned width, uint64_t constant, uint64_t other)
{
    uint64_t any = next_random(window), choice = next_random(window) >> 32, nudge = choice / 16 % 3 - 1;
    switch (choice % 16) {
    case 0:
    case 1:
    case 2: return constant;
    case 3:
    case 4: return constant + nudge;
    case 5: return nudge - constant;
    case 6:
    case 7: return other;
    case 8: return nudge ? other & any : ~other & any;
    case 9: return nudge;
    case 10: return top_bit(width) + nudge;
    case 11: return any >> (63 - choice / 16 % width);
    case 12: return ~(any >> (63 - choice / 16 % width));
    default: return any;
    }
}

void draw_samples(Window *window)
{
    uint64_t constants[MAX_CONSTANTS] = {0}, inputs[MAX_INPUTS] = {0};
    unsigned constant_count = 1, wanted = NUMBER_SAMPLES;
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        if (part->op == OP_CONSTANT && constant_count < MAX_CONSTANTS)
            constants[constant_count++] = (uint64_t)sign_extend(part->constant, lane_bits(part->type));
        wanted = part->op >= OP_EQ && part->op <= OP_FUNO ? TRUTH_SAMPLES : wanted;
    }
    window->random = 0;
    for (unsigned round = 0; round < 2 * wanted && window->sample_count < wanted; round++) {
        for (unsigned i = 0; i < window->input_count; i++) {
            const ValueFacts *facts = &window->facts[i];
            uint64_t any = next_random(window);
            /* The first samples are the ones most looked at, and plain random values tell the most apart. */
            uint64_t value = window->parts[window->inputs[i]].is_count ? (any >> 32) % (round % 2 ? 32 : 8)
                             : round < 2 || facts->unsigned_max <= 1
                                 ? any
                                 : draw_value(window, facts->width, constants[(any >> 32) % constant_count],
                                              inputs[(any >> 48) % (i ? i : 1)]);
            inputs[i] = fit_to_facts(facts, value);
        }
        add_sample(window, inputs);
    }
}
