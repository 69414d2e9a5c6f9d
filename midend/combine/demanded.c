/* Drops work on bits and lanes that nothing looks at. From a node that needs only part of an operand, the demand is
 * followed down until some node can be passed over, or turned into a constant or a cheaper operation. The answer is for
 * that one use: the nodes on the way, which have no other, are rebuilt without their poison flags.
 *
 * One call makes one change, since the demand on an operand holds only while the others stand. */
#include "analysis/definition_facts.h"
#include "analysis/demand.h"
#include "analysis/transfer.h"
#include "combine/engine.h"

enum { MAX_DEPTH = 7 };

static NodeId narrow(Function *fn, NodeId id, Demand demand, unsigned depth, bool is_owned);

NodeId fold_known_value(Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    Opcode op = node_op(fn, id);
    /* These lose nothing of their operands, so they are constant only if those are. */
    bool is_faithful =
        op == OP_ADD || op == OP_SUB || op == OP_XOR || op == OP_ZEXT || op == OP_SEXT || op == OP_PTRTOINT;
    if (!is_integer(type) || is_faithful || op == OP_LOAD || has_effect(fn, id))
        return NO_NODE;
    ValueFacts facts = facts_of(fn, id);
    return is_known_constant(&facts) ? build_constant(fn, type, facts.unsigned_min) : NO_NODE;
}

static bool is_full(Demand demand, Type type)
{
    Demand all = full_demand(type);
    return demand.bits == all.bits && demand.lanes == all.lanes;
}

static NodeId rebuild(Function *fn, NodeId id, Opcode op, unsigned index, NodeId replacement)
{
    NodeShape shape = shape_of(fn, id);
    NodeId operands[MAX_OPERANDS];
    for (unsigned i = 0; i < operand_count(fn, id); i++)
        operands[i] = i == index ? replacement : operand(fn, id, i);
    shape.op = op;
    shape.flags &= (uint8_t)~POISON_FLAGS;
    return build_node(fn, shape, operands, operand_count(fn, id));
}

/* Whether `id` may supply the lanes that are not demanded. */
static bool may_fill_in(Function *fn, NodeId id, Demand demand)
{
    return !demand.has_idle_reads || facts_of(fn, id).is_never_poison;
}

/* ---- Passing a node over ---- */

static NodeId unshuffled_operand(const Function *fn, NodeId id, uint64_t lanes)
{
    unsigned count = lane_count(node_type(fn, id));
    Wide side = constant_lane(fn, operand(fn, id, 2), (unsigned)__builtin_ctzll(lanes)) / count;
    if (side > 1 || node_type(fn, operand(fn, id, 0)) != node_type(fn, id))
        return NO_NODE;
    for (unsigned lane = 0; lane < count; lane++)
        if (lanes >> lane & 1 && constant_lane(fn, operand(fn, id, 2), lane) != side * count + lane)
            return NO_NODE;
    return operand(fn, id, (unsigned)side);
}

/* Whether a binary operation leaves the demanded bits of one operand as they are. */
static bool keeps_bits(Opcode op, uint64_t bits, const ValueFacts *kept, const ValueFacts *other)
{
    switch (op) {
    case OP_AND: return !(bits & ~other->ones & ~kept->zeros);
    case OP_OR: return !(bits & ~other->zeros & ~kept->ones);
    case OP_XOR: return !(bits & ~other->zeros);
    case OP_ASHR: return !(bits & low_mask(kept->width - known_sign_bits(kept)));
    default: return !(smear_down(bits) & ~other->zeros);
    }
}

/* An operand that agrees with the node wherever it is demanded, or NO_NODE. */
static NodeId agreeing_operand(Function *fn, NodeId id, Demand demand)
{
    Opcode op = node_op(fn, id);
    NodeId found = NO_NODE;
    if (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ADD || op == OP_SUB || op == OP_ASHR) {
        ValueFacts left = facts_of_lanes(fn, operand(fn, id, 0), demand.lanes),
                   right = facts_of_lanes(fn, operand(fn, id, 1), demand.lanes);
        if (left.width <= 64 && keeps_bits(op, demand.bits, &left, &right))
            return operand(fn, id, 0);
        return left.width <= 64 && op != OP_SUB && op != OP_ASHR && keeps_bits(op, demand.bits, &right, &left)
                   ? operand(fn, id, 1)
                   : NO_NODE;
    }
    if (op == OP_SHUFFLE) {
        found = unshuffled_operand(fn, id, demand.lanes);
    } else if (op == OP_INSERT) {
        found = operand_demand(fn, id, demand, 1).lanes ? NO_NODE : operand(fn, id, 0);
    } else if (op >= OP_GENERIC_COUNT) {
        const Dependence *dependence = trace_dependence(fn, id, demand.lanes);
        found = dependence && dependence->copied_operands
                    ? operand(fn, id, (unsigned)__builtin_ctz(dependence->copied_operands))
                    : NO_NODE;
    }
    return found && may_fill_in(fn, found, demand) ? found : NO_NODE;
}

/* ---- Constants ---- */

static NodeId constant_within(Function *fn, NodeId id, Demand demand)
{
    Type type = node_type(fn, id);
    ValueFacts facts = facts_of_lanes(fn, id, demand.lanes);
    /* A constant becomes a splat, which rules match and targets make more easily. */
    if (facts.width <= 64 && !is_pointer(type) &&
        (is_constant(fn, id) ? is_known_constant(&facts) : !(demand.bits & ~facts.zeros & ~facts.ones)))
        return build_constant(fn, type, is_constant(fn, id) ? facts.ones : facts.ones & demand.bits);
    const Dependence *dependence =
        node_op(fn, id) >= OP_GENERIC_COUNT && !is_pinned(fn, id) ? trace_dependence(fn, id, demand.lanes) : NULL;
    if (!dependence || !dependence->is_constant)
        return NO_NODE;
    Wide lanes[MAX_LANES];
    for (unsigned lane = 0; lane < lane_count(type); lane++)
        lanes[lane] = dependence->values[lane];
    return build_constant_lanes(fn, type, lanes);
}

static unsigned signed_length(uint64_t value, unsigned width)
{
    int64_t number = sign_extend(value, width);
    return bit_length((uint64_t)(number < 0 ? ~number : number));
}

/* The simplest constant that does the same for the demanded bits. It is never longer as an immediate, and the masks
 * that are extensions stay. */
static uint64_t shrink_constant(Opcode op, uint64_t value, uint64_t bits, unsigned width)
{
    if (op == OP_ADD || op == OP_MUL) {
        uint64_t shorter = (uint64_t)sign_extend(value, bit_length(bits)) & low_mask(width);
        return signed_length(shorter, width) < signed_length(value, width) ? shorter : value;
    }
    bool is_extension = op == OP_AND && (value == UINT8_MAX || value == UINT16_MAX || value == UINT32_MAX);
    return is_extension || signed_length(value & bits, width) > signed_length(value, width) ? value : value & bits;
}

/* ---- Rebuilding a node that has no other use ---- */

static NodeId cheapen(Function *fn, NodeId id, Demand demand)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    unsigned width = lane_bits(type);
    if (width > 64)
        return NO_NODE;
    if (op == OP_SEXT && demand.bits <= low_mask(lane_bits(node_type(fn, operand(fn, id, 0)))) && !is_vector(type))
        return rebuild(fn, id, OP_ZEXT, 0, operand(fn, id, 0));
    if (operand_count(fn, id) != 2 || !is_simple_constant(fn, operand(fn, id, 1)))
        return NO_NODE;
    uint64_t value = fn->nodes[operand(fn, id, 1)].immediate;
    if (op == OP_ASHR && value < width && demand.bits <= low_mask(width) >> value)
        return rebuild(fn, id, OP_LSHR, 0, operand(fn, id, 0));
    if (op != OP_ADD && op != OP_MUL && (op < OP_AND || op > OP_XOR))
        return NO_NODE;
    uint64_t shrunk = op == OP_XOR && value == low_mask(width) ? value : shrink_constant(op, value, demand.bits, width);
    return shrunk == value ? NO_NODE : rebuild(fn, id, op, 1, build_constant(fn, type, shrunk));
}

/* What takes the place of an operand of which nothing is demanded: another operand, which costs no register, or zero.
 * NO_NODE if that would save no work. */
static NodeId filler_for(Function *fn, NodeId id, unsigned index, Demand demand)
{
    NodeId old = operand(fn, id, index);
    if (operand_count(fn, old) == 0 || !has_one_use(fn, old) || has_effect(fn, old) || node_op(fn, old) == OP_PHI)
        return NO_NODE;
    NodeId sibling =
        operand_count(fn, id) > 1 && index < 2 && node_op(fn, id) != OP_SELECT ? operand(fn, id, !index) : old;
    bool fits = sibling != old && node_type(fn, sibling) == node_type(fn, old) && may_fill_in(fn, sibling, demand);
    return fits && is_vector(node_type(fn, old)) ? sibling : build_constant(fn, node_type(fn, old), 0);
}

/* A simpler stand-in for one operand, or NO_NODE. */
static NodeId narrow_operand(Function *fn, NodeId id, Demand demand, unsigned index, unsigned depth)
{
    NodeId source = operand(fn, id, index);
    if (is_constant(fn, source) ? is_simple_constant(fn, source) : operand_count(fn, source) == 0)
        return NO_NODE;
    demand = operand_demand(fn, id, demand, index);
    if (!demand.lanes || !demand.bits)
        return filler_for(fn, id, index, demand);
    return is_full(demand, node_type(fn, source)) ? NO_NODE
                                                  : narrow(fn, source, demand, depth, has_one_use(fn, source));
}

static NodeId narrow_operands(Function *fn, NodeId id, Demand demand, unsigned depth)
{
    for (unsigned i = 0; i < operand_count(fn, id) && operand_count(fn, id) <= MAX_OPERANDS; i++) {
        NodeId simpler = narrow_operand(fn, id, demand, i, depth);
        if (simpler)
            return rebuild(fn, id, node_op(fn, id), i, simpler);
    }
    return NO_NODE;
}

static NodeId narrow(Function *fn, NodeId id, Demand demand, unsigned depth, bool is_owned)
{
    NodeId simpler = constant_within(fn, id, demand);
    if (simpler || is_pinned(fn, id) || is_constant(fn, id))
        return simpler;
    simpler = agreeing_operand(fn, id, demand);
    if (simpler || !is_owned)
        return simpler;
    simpler = cheapen(fn, id, demand);
    return simpler || depth == 0 ? simpler : narrow_operands(fn, id, demand, depth - 1);
}

/* Whether the node, all of which is demanded, may still not need all of its operands. */
static bool ignores_something(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_AND:
    case OP_OR:
    case OP_TRUNC:
    case OP_FSHL:
    case OP_FSHR:
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_SHUFFLE: return true;
    case OP_MUL:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_ULT:
    case OP_SLT: return is_constant(fn, operand(fn, id, 0)) || is_constant(fn, operand(fn, id, 1));
    default: return node_op(fn, id) >= OP_GENERIC_COUNT && !is_pinned(fn, id);
    }
}

static NodeId narrow_stored_value(Function *fn, NodeId store, Demand all)
{
    NodeId value = narrow_operand(fn, store, all, 1, MAX_DEPTH);
    if (!value)
        return NO_NODE;
    Cursor cursor = fn->cursor;
    fn->cursor = before_node(fn, store);
    NodeId rebuilt = rebuild(fn, store, OP_MASKED_STORE, 1, value);
    fn->cursor = cursor;
    return rebuilt;
}

NodeId drop_undemanded(Function *fn, NodeId id)
{
    Demand all = full_demand(node_type(fn, id));
    if (node_op(fn, id) == OP_MASKED_STORE)
        return narrow_stored_value(fn, id, all);
    if (!ignores_something(fn, id))
        return NO_NODE;
    NodeId simpler = node_op(fn, id) >= OP_GENERIC_COUNT ? constant_within(fn, id, all) : NO_NODE;
    simpler = simpler ? simpler : agreeing_operand(fn, id, all);
    return simpler ? simpler : narrow_operands(fn, id, all, MAX_DEPTH);
}
