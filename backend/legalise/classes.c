/* A test of a float's class, for targets without an instruction for it. Read as unsigned integers, the classes of one
 * sign are consecutive ranges, so each run of wanted classes takes one subtraction and one comparison. */
#include "legalise/legaliser.h"

enum { RANKS = 6 }; /* zero, subnormal, normal, infinite, signalling NaN, quiet NaN */

/* Bit k of the result: whether the mask wants rank k with that sign. */
static unsigned wanted_ranks(unsigned mask, bool is_negative)
{
    unsigned ranks = (mask & 3) << 4;
    for (unsigned rank = 0; rank < 4; rank++)
        ranks |= (mask >> (is_negative ? 5 - rank : 6 + rank) & 1) << rank;
    return ranks;
}

NodeId expand_class_test(Function *fn, NodeId id)
{
    NodeId value = operand(fn, id, 0);
    Type type = as_integer(node_type(fn, value));
    unsigned width = lane_bits(type), mask = (unsigned)fn->nodes[operand(fn, id, 1)].immediate;
    if (width > 64)
        refuse_node(fn, id);
    uint64_t sign = (uint64_t)1 << (width - 1), normal = (uint64_t)1 << (width == 16 ? 10 : width == 32 ? 23 : 52);
    uint64_t infinity = sign - normal,
             starts[RANKS + 1] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign};
    unsigned positive = wanted_ranks(mask, false), negative = wanted_ranks(mask, true);
    NodeId bits = build_cast(fn, OP_BITCAST, type, value), result = build_constant(fn, node_type(fn, id), 0);
    if (positive == negative) {
        bits = build_with_integer(fn, OP_AND, bits, (int64_t)(sign - 1));
        negative = 0;
    }
    for (unsigned ranks = negative << RANKS | positive; ranks;) {
        unsigned first = (unsigned)__builtin_ctz(ranks), end = first + (unsigned)__builtin_ctz(~(ranks >> first));
        uint64_t low = first / RANKS * sign + starts[first % RANKS];
        uint64_t last = (end - 1) / RANKS * sign + starts[(end - 1) % RANKS + 1] - 1;
        NodeId distance = build_with_integer(fn, OP_SUB, bits, (int64_t)low);
        result =
            build_binary(fn, OP_OR, build_compare(fn, OP_ULE, distance, build_constant(fn, type, last - low)), result);
        ranks &= ~0U << end;
    }
    return result;
}
