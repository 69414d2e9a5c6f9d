/* Redoes the tree under a truncation or a comparison at the narrow width, when that takes no more casts. C widens
 * before it computes, so this is what brings arithmetic on bytes and shorts back to their own lanes. The new nodes have
 * no flags. Looks at a bounded number of nodes. */
#include "analysis/transfer.h"
#include "combine/engine.h"

enum { MAX_DEPTH = 6, MAX_SHARING_USERS = 4, MAX_SHARING_DEPTH = 3 };

typedef struct {
    Function *fn;
    Type type;
    unsigned width;
    int cost_of_truncation;
} Narrowing;

/* A truncation that is extended again has become a mask. Returns the width that it kept, or 0. */
static unsigned mask_width(const Function *fn, NodeId id)
{
    if (node_op(fn, id) != OP_AND || !is_simple_constant(fn, operand(fn, id, 1)))
        return 0;
    uint64_t mask = fn->nodes[operand(fn, id, 1)].immediate;
    return mask == UINT8_MAX ? 8 : mask == UINT16_MAX ? 16 : mask == UINT32_MAX ? 32 : 0;
}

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

/* Whether all that use the node will make do with its low bits, so that they can share one narrow copy of it. */
static bool is_only_needed_narrow(const Narrowing *narrowing, NodeId id, unsigned depth)
{
    const Function *fn = narrowing->fn;
    if (depth == 0 || fn->nodes[id].use_count > MAX_SHARING_USERS)
        return false;
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        Opcode op = node_op(fn, user);
        bool truncates =
            op == OP_TRUNC ? node_type(fn, user) == narrowing->type : mask_width(fn, user) == narrowing->width;
        bool passes_on =
            op == OP_ADD || op == OP_SUB || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) || op == OP_SELECT;
        if (!truncates && !(passes_on && is_only_needed_narrow(narrowing, user, depth - 1)))
            return false;
    }
    return true;
}

/* The operation that gives the low bits of the node from those of its operands, or OP_NONE. */
static Opcode narrow_opcode(const Narrowing *narrowing, NodeId id, unsigned depth)
{
    const Function *fn = narrowing->fn;
    Opcode op = node_op(fn, id);
    if (depth == 0 || is_pinned(fn, id) || operand_count(fn, id) < 2 || op > OP_SELECT ||
        (!has_one_use(fn, id) && !is_only_needed_narrow(narrowing, id, MAX_SHARING_DEPTH)))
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
        return (node_type(fn, operand(fn, id, 0)) != narrowing->type) -
               (has_one_use(fn, id) || is_only_needed_narrow(narrowing, id, MAX_SHARING_DEPTH));
    if (!narrow_opcode(narrowing, id, depth))
        return is_constant(fn, id) ? 0 : narrowing->cost_of_truncation;
    int count = -(mask_width(fn, id) == narrowing->width);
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

/* The width of the first extension or mask of a byte or a short under the node, or 0. */
static unsigned find_narrow_width(const Function *fn, NodeId id, unsigned depth)
{
    Opcode op = node_op(fn, id);
    unsigned width = op == OP_ZEXT || op == OP_SEXT ? lane_bits(node_type(fn, operand(fn, id, 0))) : mask_width(fn, id);
    if (width == 8 || width == 16)
        return width;
    bool goes_on = depth > 0 && op >= OP_ADD && op <= OP_ASHR && has_one_use(fn, id);
    return goes_on ? find_narrow_width(fn, operand(fn, id, 0), depth - 1) : 0;
}

static NodeId narrow_comparison(Function *fn, NodeId id)
{
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    unsigned width = find_narrow_width(fn, is_constant(fn, left) ? right : left, MAX_SHARING_DEPTH);
    if (!width || width >= lane_bits(node_type(fn, left)))
        return NO_NODE;
    /* A narrow comparison is no cheaper, and a truncation would hide its operand from the rules. */
    Narrowing narrowing = {fn, with_lane_type(node_type(fn, left), integer_type(width)), width, MAX_DEPTH};
    Opcode op = node_op(fn, id);
    if (!fits_signed(&narrowing, left) || !fits_signed(&narrowing, right)) {
        if (!fits_unsigned(&narrowing, left) || !fits_unsigned(&narrowing, right))
            return NO_NODE;
        op = op == OP_SLT ? OP_ULT : op == OP_SLE ? OP_ULE : op;
    }
    if (count_added_casts(&narrowing, left, MAX_DEPTH) + count_added_casts(&narrowing, right, MAX_DEPTH) >= 0)
        return NO_NODE;
    left = build_narrow(&narrowing, left, MAX_DEPTH);
    return build_compare(fn, op, left, build_narrow(&narrowing, right, MAX_DEPTH));
}

NodeId narrow_tree(Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if (is_integer_comparison(node_op(fn, id)))
        return narrow_comparison(fn, id);
    unsigned width = node_op(fn, id) == OP_TRUNC ? lane_bits(type) : mask_width(fn, id);
    if (width <= 1)
        return NO_NODE;
    Narrowing narrowing = {fn, with_lane_type(type, integer_type(width)), width, 1};
    NodeId tree = operand(fn, id, 0);
    /* Below 32 bits an operation is no cheaper, so a mask gives way only if more goes with it. */
    int most_added = node_op(fn, id) == OP_AND && width < 32 ? -1 : 0;
    if (!narrow_opcode(&narrowing, tree, MAX_DEPTH) || count_added_casts(&narrowing, tree, MAX_DEPTH) > most_added)
        return NO_NODE;
    return build_resize(fn, type, build_narrow(&narrowing, tree, MAX_DEPTH), false);
}
