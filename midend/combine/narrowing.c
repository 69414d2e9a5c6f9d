/* Redoes the tree under a truncation at the narrow width, when that takes no more casts. C widens before it
 * computes, so this is what brings arithmetic on bytes and shorts back to their own lanes. The new nodes have no flags.
 * Looks at a bounded number of nodes, each of which has one use. */
#include "analysis/facts.h"
#include "combine/engine.h"

enum { MAX_DEPTH = 6 };

typedef struct {
    Function *fn;
    Type type;
    unsigned width;
} Narrowing;

static bool fits_unsigned(const Narrowing *narrowing, NodeId id)
{
    ValueFacts facts = facts_of(narrowing->fn, id);
    return facts.width <= 64 && facts.unsigned_max <= low_mask(narrowing->width);
}

static bool fits_signed(const Narrowing *narrowing, NodeId id)
{
    ValueFacts facts = facts_of(narrowing->fn, id);
    return facts.width <= 64 && known_sign_bits(&facts) > facts.width - narrowing->width;
}

static bool is_small_count(const Narrowing *narrowing, NodeId id)
{
    ValueFacts facts = facts_of(narrowing->fn, id);
    return facts.width <= 64 && facts.unsigned_max < narrowing->width;
}

/* The operation that gives the low bits of the node from those of its operands, or OP_NONE. */
static Opcode narrow_opcode(const Narrowing *narrowing, NodeId id, unsigned depth)
{
    const Function *fn = narrowing->fn;
    Opcode op = node_op(fn, id);
    if (depth == 0 || !has_one_use(fn, id) || is_pinned(fn, id) || operand_count(fn, id) < 2)
        return OP_NONE;
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT: return op;
    case OP_SHL: return is_small_count(narrowing, right) ? op : OP_NONE;
    case OP_LSHR:
    case OP_ASHR:
        /* The wide type has at least twice the bits, so nothing that either shift brings in reaches the low half. */
        return !is_small_count(narrowing, right) ? OP_NONE
               : fits_unsigned(narrowing, left)  ? OP_LSHR
               : fits_signed(narrowing, left)    ? OP_ASHR
                                                 : OP_NONE;
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX:
    case OP_USUBSAT: return fits_unsigned(narrowing, left) && fits_unsigned(narrowing, right) ? op : OP_NONE;
    case OP_SDIV:
    case OP_SREM: return fits_signed(narrowing, left) && fits_signed(narrowing, right) ? op : OP_NONE;
    case OP_SMIN:
    case OP_SMAX:
        if (fits_signed(narrowing, left) && fits_signed(narrowing, right))
            return op;
        return fits_unsigned(narrowing, left) && fits_unsigned(narrowing, right) ? op + (OP_UMIN - OP_SMIN) : OP_NONE;
    default: return OP_NONE;
    }
}

static bool is_resizing(Opcode op) { return op == OP_ZEXT || op == OP_SEXT || op == OP_TRUNC; }

/* How many more changes of width there would be under the node. */
static int count_added_casts(const Narrowing *narrowing, NodeId id, unsigned depth)
{
    const Function *fn = narrowing->fn;
    if (is_resizing(node_op(fn, id)))
        return (node_type(fn, operand(fn, id, 0)) != narrowing->type) - has_one_use(fn, id);
    if (!narrow_opcode(narrowing, id, depth))
        return !is_constant(fn, id);
    int count = 0;
    for (uint32_t i = node_op(fn, id) == OP_SELECT; i < operand_count(fn, id); i++)
        count += count_added_casts(narrowing, operand(fn, id, i), depth - 1);
    return count;
}

static NodeId build_narrow(const Narrowing *narrowing, NodeId id, unsigned depth)
{
    Function *fn = narrowing->fn;
    Opcode op = node_op(fn, id);
    if (is_resizing(op))
        return build_resize(fn, narrowing->type, operand(fn, id, 0), op == OP_SEXT);
    op = narrow_opcode(narrowing, id, depth);
    if (!op)
        return build_cast(fn, OP_TRUNC, narrowing->type, id);
    NodeId operands[3] = {operand(fn, id, 0)};
    for (uint32_t i = op == OP_SELECT; i < operand_count(fn, id); i++)
        operands[i] = build_narrow(narrowing, operand(fn, id, i), depth - 1);
    return build_node(fn, (NodeShape){.op = op, .type = narrowing->type}, operands, operand_count(fn, id));
}

NodeId narrow_tree(Function *fn, NodeId id)
{
    /* A truncation that is extended again has become a mask. */
    Type type = node_type(fn, id);
    bool is_mask =
        node_op(fn, id) == OP_AND && lane_bits(type) == 64 && is_constant_equal_to(fn, operand(fn, id, 1), UINT32_MAX);
    if (node_op(fn, id) != OP_TRUNC && !is_mask)
        return NO_NODE;
    Narrowing narrowing = {fn, is_mask ? with_lane_type(type, TYPE_I32) : type, is_mask ? 32 : lane_bits(type)};
    NodeId tree = operand(fn, id, 0);
    if (narrowing.width == 1 || !narrow_opcode(&narrowing, tree, MAX_DEPTH) ||
        count_added_casts(&narrowing, tree, MAX_DEPTH) > 0)
        return NO_NODE;
    return build_resize(fn, type, build_narrow(&narrowing, tree, MAX_DEPTH), false);
}
