/* The integer and bit operations. */
#include "simulator/arithmetic.h"

#include <stdlib.h>

static SignedWide widen(uint64_t value, Type type)
{
    return is_signed(type) ? (SignedWide)(int64_t)value : (SignedWide)value;
}

static SignedWide saturate(SignedWide value, Type type)
{
    SignedWide highest = low_mask(type_width(type) - is_signed(type)), lowest = is_signed(type) ? -highest - 1 : 0;
    return value < lowest ? lowest : value > highest ? highest : value;
}

/* The flag says that the exact result does not fit: a carry, a borrow or a signed overflow. */
static Outcome fit(const Instruction *instruction, SignedWide exact)
{
    if (!instruction->flag.count && !(instruction->traits & CLAMPS))
        return (Outcome){(uint64_t)exact, false};
    SignedWide saturated = saturate(exact, instruction->result.type);
    return (Outcome){(uint64_t)(instruction->traits & CLAMPS ? saturated : exact), saturated != exact};
}

static bool is_less(uint64_t left, uint64_t right, Type type)
{
    return is_signed(type) ? (int64_t)left < (int64_t)right : left < right;
}

static uint64_t smaller(uint64_t left, uint64_t right, Type type) { return is_less(left, right, type) ? left : right; }
static uint64_t larger(uint64_t left, uint64_t right, Type type) { return is_less(left, right, type) ? right : left; }

static uint64_t shift_right(uint64_t value, unsigned count, Type type)
{
    return is_signed(type) ? (uint64_t)((int64_t)value >> count) : value >> count;
}

static uint64_t extract(uint64_t value, unsigned offset, unsigned width, Type type)
{
    uint64_t field = shift_right(value, offset, type) & low_mask(width);
    return is_signed(type) && width ? (uint64_t)sign_extend(field, width) : field;
}

static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = selectors >> shift & 0xff;
        uint8_t byte = selector < 8    ? bytes >> 8 * selector
                       : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                       : -(uint64_t)(selector > 12);
        result |= (uint32_t)byte << shift;
    }
    return result;
}

static uint64_t apply_truth_table(unsigned table, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint64_t reverse_bits(uint64_t value, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (value >> i & 1);
    return result;
}

/* Of a signed value, the leading copies of its sign count. -1 if there is no other bit. */
static uint64_t count_leading(uint64_t value, Type type)
{
    if (is_signed(type) && (int64_t)value < 0)
        value = ~value;
    return value ? type_width(type) - 1 - floor_log2(value) : UINT64_MAX;
}

static SignedWide dot_product(uint64_t left, uint64_t right, Type type)
{
    int64_t sum = 0;
    unsigned width = type_width(type);
    for (unsigned offset = 0; offset < 32; offset += width)
        sum += (int64_t)extract(left, offset, width, type) * (int64_t)extract(right, offset, width, type);
    return sum;
}

static uint64_t saturate_pair(const uint64_t *sources, Type from, Type to)
{
    uint64_t low = saturate(widen(shift_right(sources[0], sources[2] & 31, from), from), to);
    uint64_t high = saturate(widen(shift_right(sources[1], sources[2] & 31, from), from), to);
    return (low & low_mask(type_width(to))) | high << type_width(to);
}

/* The operations that produce no flag. */
static uint64_t compute_value(const Instruction *instruction, const uint64_t *sources, unsigned lane)
{
    uint64_t a = sources[0], b = sources[1], c = sources[2];
    Type type = instruction->type;
    unsigned width = type_width(type), count = b & (width - 1), detail = instruction->detail;
    switch (instruction->operation) {
    case MOVE: return a;
    case MOVE_PAIR: return a | b << 32;
    case SELECT: return c ? b : a;
    case MULTIPLY_HIGH: return a * b >> 32;
    case MEDIAN: return larger(smaller(a, b, type), smaller(larger(a, b, type), c, type), type);
    case ABSOLUTE_DIFFERENCE: return (is_signed(type) ? (uint64_t)llabs((int32_t)(a - b)) : a < b ? b - a : a - b) + c;
    case AND: return a & b;
    case OR: return a | b | c;
    case XOR: return a ^ b;
    case NOT: return ~a;
    case AND_NOT: return a & ~b;
    case OR_NOT: return a | ~b;
    case NAND: return ~(a & b);
    case NOR: return ~(a | b);
    case XNOR: return ~(a ^ b);
    case AND_OR: return (a & b) | c;
    case XOR_ADD: return (a ^ b) + c;
    case TRUTH_TABLE: return apply_truth_table(detail, a, b, c);
    case SHIFT_LEFT: return a << count;
    case SHIFT_RIGHT: return shift_right(a, count, type);
    case SHIFT_ADD: return (a << (width < 64 ? count : (b & 7) <= 4 ? b & 7 : 0)) + c; /* 64 bits shift by at most 4 */
    case SHIFT_OR: return a << count | c;
    case ADD_SHIFT: return (a + b) << (c & 31);
    case EXTRACT: return extract(a, count, c & 31, type);
    case EXTRACT_PACKED: return extract(a, count, b >> 16 & 0x7f, type);
    case INSERT: return (a & b) | (~a & c);
    case FIELD_MASK: return low_mask(a & (width - 1)) << count;
    case ALIGN_BITS: return (a << 32 | b) >> (c & 31);
    case ALIGN_BYTES: return (a << 32 | b) >> 8 * (c & 3);
    case PERMUTE: return permute_bytes(a << 32 | b, c);
    case REVERSE: return reverse_bits(a, width);
    case COUNT_ONES: return __builtin_popcountll(a) + b;
    case COUNT_ZEROS: return width - __builtin_popcountll(a);
    case COUNT_EARLIER_LANES: return __builtin_popcountll(a << detail & low_mask(lane)) + b;
    case LOWEST_ONE: return __builtin_ffsll((int64_t)a) - 1;
    case LOWEST_ZERO: return __builtin_ffsll((int64_t)(~a & low_mask(width))) - 1;
    case LEADING_BITS: return count_leading(a, type);
    case SET_BIT: return a | (uint64_t)1 << count;
    case CLEAR_BIT: return a & ~((uint64_t)1 << count);
    case PACK: return (uint16_t)(detail & 1 ? a >> 16 : a) | (detail & 2 ? b >> 16 : b) << 16;
    case SATURATE_PAIR: return saturate_pair(sources, type, detail);
    case CONVERT:
        return real_to_bits(instruction->traits & CLAMPS ? (int64_t)a > 0 : (double)(int64_t)a,
                            instruction->result.type);
    case CONVERT_BYTE: return real_to_bits((uint8_t)(a >> detail), F32);
    case EXCHANGE: return b;
    case COMPARE_EXCHANGE: return a == b ? c : a;
    case INCREMENT: return a >= b ? 0 : a + 1;
    case DECREMENT: return a == 0 || a > b ? b : a - 1;
    default: abort();
    }
}

Outcome compute_integer(const Instruction *instruction, const uint64_t *sources, unsigned lane)
{
    uint64_t a = sources[0], b = sources[1], c = sources[2];
    Type type = instruction->type;
    bool has_third = instruction->sources[2].type && instruction->unit != UNIT_MEMORY;
    switch (instruction->operation) {
    case ADD: return fit(instruction, widen(a, type) + widen(b, type) + c);
    case SUBTRACT: return fit(instruction, widen(a, type) - widen(b, type) - c);
    case MULTIPLY:
    case MULTIPLY_ADD: return fit(instruction, widen(a, type) * widen(b, type) + widen(c, type));
    case SCALE_ADD: return fit(instruction, (a << instruction->detail) + b);
    case DOT_PRODUCT: return fit(instruction, dot_product(a, b, type) + widen(c, type));
    case MINIMUM: return (Outcome){smaller(smaller(a, b, type), has_third ? c : a, type), is_less(a, b, type)};
    case MAXIMUM: return (Outcome){larger(larger(a, b, type), has_third ? c : a, type), is_less(b, a, type)};
    case COMPARE: return (Outcome){0, instruction->detail & (a == b ? EQUAL : is_less(a, b, type) ? LESS : GREATER)};
    case TEST_ONE: return (Outcome){0, a >> (b & (type_width(type) - 1)) & 1};
    case TEST_ZERO: return (Outcome){0, ~a >> (b & (type_width(type) - 1)) & 1};
    default: return (Outcome){compute_value(instruction, sources, lane), false};
    }
}
