/* The transfer functions that run backward: which bits of an operand can change the bits of a result that matter. */
#include "analysis/transfer.h"

static uint64_t demanded_by_shift(Opcode op, uint64_t bits, const ValueFacts *count)
{
    unsigned width = count->width;
    if (count->unsigned_max >= width || !is_known_constant(count))
        return op == OP_SHL ? smear_down(bits) : bits | -bits;
    unsigned distance = (unsigned)count->unsigned_min;
    if (op == OP_SHL)
        return bits >> distance;
    return bits << distance | (op == OP_ASHR && bits & ~(low_mask(width) >> distance) ? top_bit(width) : 0);
}

static uint64_t demanded_by_funnel(Opcode op, unsigned index, uint64_t bits, const ValueFacts *count)
{
    unsigned width = count->width;
    if (index == 2 || !is_known_constant(count))
        return index == 2 && is_power_of_two(width) ? width - 1 : UINT64_MAX;
    unsigned distance = (unsigned)(count->unsigned_min % width);
    return (uint64_t)((Wide)bits << (op == OP_FSHR ? distance : width - distance) >> (index == 0 ? width : 0));
}

/* `x < C` does not depend on the bits of x where C ends in zeros, nor `C < x` on those where C ends in ones. */
static uint64_t demanded_by_order(Opcode op, unsigned index, const ValueFacts *other)
{
    bool is_strict = op == OP_ULT || op == OP_SLT;
    uint64_t ending = is_strict == (index == 0) ? ~other->zeros : ~other->ones;
    return ending | -ending | top_bit(other->width);
}

static uint64_t demanded_bits(Opcode op, unsigned index, uint64_t bits, const ValueFacts *operands)
{
    const ValueFacts *own = &operands[index], *other = &operands[!index];
    switch (op) {
    case OP_AND: return bits & ~other->zeros;
    case OP_OR: return bits & ~other->ones;
    case OP_XOR:
    case OP_TRUNC:
    case OP_ZEXT: return bits;
    case OP_SEXT: return bits | (bits >= low_mask(own->width) ? top_bit(own->width) : 0);
    case OP_ADD:
    case OP_SUB:
        /* Below the other operand's lowest one nothing carries. */
        return op == OP_SUB && index == 1 ? smear_down(bits)
                                          : bits | (smear_down(bits) & ~low_mask(known_trailing_zeros(other)));
    case OP_MUL: return smear_down(bits) >> unsigned_least(known_trailing_zeros(other), 63);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return index == 0 ? demanded_by_shift(op, bits, other) : UINT64_MAX;
    case OP_FSHL:
    case OP_FSHR: return demanded_by_funnel(op, index, bits, &operands[2]);
    case OP_BSWAP: return reverse_bytes(bits, own->width);
    case OP_BITREVERSE: return reverse_bits(bits, own->width);
    case OP_SELECT: return index == 0 ? UINT64_MAX : bits;
    case OP_ULT:
    case OP_ULE:
    case OP_SLT:
    case OP_SLE: return demanded_by_order(op, index, other);
    default: return UINT64_MAX;
    }
}

uint64_t demanded_operand_bits(Opcode op, unsigned index, uint64_t bits, const ValueFacts *operands)
{
    unsigned width = operands[index].width;
    return width > 64 ? UINT64_MAX : demanded_bits(op, index, bits, operands) & low_mask(width);
}
