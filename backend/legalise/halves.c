/* Doing an operation on each half of its operands. The arithmetic of split integers is in
 * split.rules; this file moves lanes and bits, which no fixed pattern can describe. */
#include "legalise/legaliser.h"

static unsigned low_lane_count(Type type) { return lane_count(type) == 1 ? 1 : 1U << floor_log2(lane_count(type) - 1); }

Type half_type(Type type, bool is_high)
{
    if (!is_vector(type))
        return integer_type(lane_bits(type) / 2);
    unsigned lanes = is_high ? lane_count(type) - low_lane_count(type) : low_lane_count(type);
    return lanes == 0 ? TYPE_VOID : lanes == 1 ? lane_type(type) : vector_type(type, lanes);
}

/* Lanes of `first` then `second`, which have one type, as a value of `type`. Either type may be a scalar. */
static NodeId pick_lanes(Function *fn, Type type, NodeId first, NodeId second, const uint8_t *lanes)
{
    Type source = node_type(fn, first);
    unsigned count = lane_count(source);
    bool is_whole = type == source;
    for (unsigned i = 0; i < lane_count(type); i++)
        is_whole &= lanes[i] == lanes[0] / count * count + i;
    if (is_whole || !is_vector(type)) {
        NodeId chosen = lanes[0] < count ? first : second;
        return is_whole ? chosen : lane_of(fn, chosen, lanes[0] % count);
    }
    if (is_vector(source) && count > 1 && lane_count(type) > 1)
        return build_shuffle(fn, first, second, lanes, lane_count(type));
    NodeId result = build_constant(fn, type, 0);
    for (unsigned i = 0; i < lane_count(type); i++)
        result = build_insert(fn, result, lane_of(fn, lanes[i] < count ? first : second, lanes[i] % count), i);
    return result;
}

static NodeId lanes_from(Function *fn, Type type, NodeId first, NodeId second, unsigned start)
{
    uint8_t lanes[MAX_LANES] = {0};
    for (unsigned i = 0; i < lane_count(type); i++)
        lanes[i] = (uint8_t)(start + i);
    return type == TYPE_VOID ? NO_NODE : pick_lanes(fn, type, first, second, lanes);
}

static bool is_concatenation(const Function *fn, NodeId id)
{
    if (node_op(fn, id) != OP_SHUFFLE || node_type(fn, operand(fn, id, 0)) != half_type(node_type(fn, id), true) ||
        !is_power_of_two(lane_count(node_type(fn, id))))
        return false;
    for (unsigned i = 0; i < lane_count(node_type(fn, id)); i++)
        if (constant_lane(fn, operand(fn, id, 2), i) != i)
            return false;
    return true;
}

Halves halves_of(Function *fn, NodeId value)
{
    Type type = node_type(fn, value), low = half_type(type, false), high = half_type(type, true);
    if (node_op(fn, value) == OP_JOIN || node_op(fn, value) == OP_CONCAT || is_concatenation(fn, value))
        return (Halves){operand(fn, value, 0), high ? operand(fn, value, 1) : NO_NODE};
    if (is_constant(fn, value) && is_vector(type)) {
        Wide lanes[MAX_LANES];
        for (unsigned i = 0; i < lane_count(type); i++)
            lanes[i] = constant_lane(fn, value, i);
        NodeId first = build_constant_lanes(fn, low, lanes);
        return (Halves){first, high ? build_constant_lanes(fn, high, lanes + lane_count(low)) : NO_NODE};
    }
    NodeId first = is_vector(type) ? lanes_from(fn, low, value, value, 0) : build_cast(fn, OP_TRUNC, low, value);
    return (Halves){first, is_vector(type) ? lanes_from(fn, high, value, value, lane_count(low))
                                           : BUILD(fn, OP_HIGH, high, value)};
}

NodeId join_halves(Legaliser *legaliser, Type type, Halves halves)
{
    Function *fn = legaliser->fn;
    if (!is_vector(type))
        return BUILD(fn, OP_JOIN, type, halves.low, halves.high);
    if (!is_legal_type(fn, legaliser->legality, type))
        return build_unfolded(fn, (NodeShape){.op = OP_CONCAT, .type = type}, (NodeId[]){halves.low, halves.high},
                              halves.high ? 2 : 1);
    if (node_type(fn, halves.low) == node_type(fn, halves.high))
        return lanes_from(fn, type, halves.low, halves.high, 0);
    NodeId result = build_constant(fn, type, 0);
    for (unsigned i = 0, split = low_lane_count(type); i < lane_count(type); i++)
        result =
            build_insert(fn, result, i < split ? lane_of(fn, halves.low, i) : lane_of(fn, halves.high, i - split), i);
    return result;
}

NodeId lower_integer_glue(const Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    NodeId first = operand(fn, id, 0);
    bool is_join = node_op(fn, id) == OP_JOIN;
    Type whole = node_type(fn, is_join ? id : first), half = half_type(whole, false), pair = vector_type(half, 2);
    bool has_pairs = whole == TYPE_I64 && is_legal_type(fn, legaliser->legality, pair);
    if (!is_join) {
        return has_pairs ? build_extract(fn, build_cast(fn, OP_BITCAST, pair, first), 1)
                         : build_cast(fn, OP_TRUNC, half, build_with_integer(fn, OP_LSHR, first, lane_bits(half)));
    }
    NodeId second = operand(fn, id, 1);
    if (has_pairs)
        return build_cast(fn, OP_BITCAST, whole, lanes_from(fn, pair, first, second, 0));
    NodeId high = build_with_integer(fn, OP_SHL, build_cast(fn, OP_ZEXT, whole, second), lane_bits(half));
    return build_flagged(fn, OP_OR, FLAG_DISJOINT, build_cast(fn, OP_ZEXT, whole, first), high);
}

/* ---- Half by half ---- */

/* Lanes picked from four halves of one type. */
static NodeId pick_from_halves(Function *fn, Type type, const NodeId sources[4], const uint8_t *lanes)
{
    unsigned size = lane_count(node_type(fn, sources[0])), count = lane_count(type);
    uint8_t within[2][MAX_LANES] = {0}, blend[MAX_LANES] = {0};
    NodeId used[4] = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned rank = 0;
        while (used[rank] && used[rank] != sources[lanes[i] / size])
            rank++;
        used[rank] = sources[lanes[i] / size];
        within[rank / 2][i] = (uint8_t)(rank % 2 * size + lanes[i] % size);
        blend[i] = (uint8_t)(rank / 2 * count + i);
    }
    NodeId first = pick_lanes(fn, type, used[0], used[used[1] ? 1 : 0], within[0]);
    return used[2] ? pick_lanes(fn, type, first, pick_lanes(fn, type, used[2], used[used[3] ? 3 : 2], within[1]), blend)
                   : first;
}

static NodeId split_shuffle(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    NodeId first = operand(fn, id, 0), second = operand(fn, id, 1);
    Type type = node_type(fn, id), source = node_type(fn, first);
    uint8_t lanes[MAX_LANES] = {0};
    for (unsigned i = 0; i < lane_count(type); i++)
        lanes[i] = (uint8_t)constant_lane(fn, operand(fn, id, 2), i);
    Type low = half_type(type, false), high = half_type(type, true);
    bool is_legal = is_legal_type(fn, legaliser->legality, type),
         is_source_legal = is_legal_type(fn, legaliser->legality, source);
    if (!is_legal && (is_source_legal || lane_count(type) > lane_count(source) / 2)) {
        NodeId picked = pick_lanes(fn, low, first, second, lanes);
        return join_halves(
            legaliser, type,
            (Halves){picked, high ? pick_lanes(fn, high, first, second, lanes + lane_count(low)) : NO_NODE});
    }
    if (half_type(source, false) != half_type(source, true))
        return scalarise_node(fn, id);
    Halves left = halves_of(fn, first), right = halves_of(fn, second);
    NodeId sources[4] = {left.low, left.high, right.low, right.high};
    if (!is_source_legal)
        return pick_from_halves(fn, type, sources, lanes);
    NodeId picked = pick_from_halves(fn, low, sources, lanes);
    return join_halves(legaliser, type, (Halves){picked, pick_from_halves(fn, high, sources, lanes + lane_count(low))});
}

static NodeId split_lane_access(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    Type type = node_type(fn, operand(fn, id, 0));
    NodeId index = operand(fn, id, operand_count(fn, id) - 1);
    if (!is_constant(fn, index))
        return scalarise_node(fn, id);
    unsigned lane = (unsigned)(fn->nodes[index].immediate % lane_count(type));
    Halves halves = halves_of(fn, operand(fn, id, 0));
    NodeId *half = lane < low_lane_count(type) ? &halves.low : &halves.high;
    lane %= low_lane_count(type);
    if (node_op(fn, id) == OP_EXTRACT)
        return lane_of(fn, *half, lane);
    *half = is_vector(node_type(fn, *half)) ? build_insert(fn, *half, operand(fn, id, 1), lane) : operand(fn, id, 1);
    return join_halves(legaliser, type, halves);
}

static bool halves_evenly(Type type)
{
    return is_vector(type) ? lane_count(type) > 1 && is_power_of_two(lane_count(type))
                           : is_integer(type) && lane_bits(type) >= 16;
}

/* Whether each half of the result comes from the same half of this operand, and not from all of it. */
static bool is_halved_with(const Function *fn, NodeId id, uint32_t index)
{
    Type type = node_type(fn, operand(fn, id, index));
    switch (node_op(fn, id)) {
    case OP_LOAD:
    case OP_STORE:
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE: return index > 0;
    case OP_SPLAT: return false;
    default:
        return is_vector(type) || (!is_vector(node_type(fn, id)) && type != TYPE_I1) || node_op(fn, id) == OP_BITCAST;
    }
}

/* Builds the same operation twice. `whole` is the type of its result, or of what it stores. */
static NodeId split_evenly(Legaliser *legaliser, NodeId id, Type whole)
{
    Function *fn = legaliser->fn;
    uint32_t count = operand_count(fn, id);
    NodeId *operands = arena_raw_array(legaliser->scratch, NodeId, 2 * count), results[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        NodeId value = operand(fn, id, i);
        Halves halves = is_halved_with(fn, id, i) ? halves_of(fn, value) : (Halves){value, value};
        operands[i] = halves.low;
        operands[count + i] = halves.high;
    }
    for (unsigned half = 0; half < 2 && half_type(whole, half); half++, operands += count) {
        NodeShape shape = shape_of(fn, id);
        shape.type = shape.type ? half_type(whole, half) : TYPE_VOID;
        if (half && shape.op >= OP_LOAD && shape.op <= OP_MASKED_STORE) {
            shape.access = access_at_offset(shape.access, type_bytes(half_type(whole, false)));
            operands[0] = build_offset(fn, operands[0], type_bytes(half_type(whole, false)));
        }
        bool is_idle = shape.op == OP_SPLAT ? !is_vector(shape.type)
                                            : shape.op == OP_BITCAST && shape.type == node_type(fn, operands[0]);
        results[half] = is_idle              ? operands[0]
                        : shape.op == OP_PHI ? build_unfolded(fn, shape, operands, count)
                                             : build_node(fn, shape, operands, count);
    }
    return node_type(fn, id) ? join_halves(legaliser, whole, (Halves){results[0], results[1]}) : id;
}

static NodeId split_integer(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    NodeId source = operand(fn, id, 0);
    if (node_op(fn, id) == OP_HIGH && node_op(fn, source) != OP_JOIN)
        return lower_integer_glue(legaliser, id);
    if (node_op(fn, id) == OP_HIGH)
        return operand(fn, source, 1);
    if (node_op(fn, id) == OP_TRUNC && node_op(fn, source) == OP_JOIN)
        return build_cast(fn, OP_TRUNC, node_type(fn, id), operand(fn, source, 0));
    /* Splitting the operand may have revealed a constant. */
    if (node_op(fn, id) == OP_TRUNC && is_constant(fn, source))
        return build_constant(fn, node_type(fn, id), constant_lane(fn, source, 0));
    NodeId result = rewrite_node(fn, id, RULES_SPLIT | RULES_EXPAND);
    if (!result)
        refuse_node(fn, id);
    return result;
}

NodeId split_node(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    Node node = fn->nodes[id];
    switch (node.op) {
    case OP_POISON: return build_constant(fn, node.type, 0);
    case OP_CALL: return split_call(legaliser, id);
    case OP_RETURN: return split_return(legaliser, id);
    case OP_SHUFFLE: return split_shuffle(legaliser, id);
    case OP_EXTRACT:
    case OP_INSERT: return split_lane_access(legaliser, id);
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE: return scalarise_node(fn, id);
    case OP_PHI:
    case OP_FREEZE:
    case OP_SELECT: return split_evenly(legaliser, id, node.type);
    case OP_BITCAST:
        if (halves_evenly(node.type) && halves_evenly(node_type(fn, operand(fn, id, 0))))
            return split_evenly(legaliser, id, node.type);
        return scalarise_node(fn, id);
    case OP_LOAD:
    case OP_STORE:
        if (node.access.ordering != ORDER_NONE)
            refuse_node(fn, id);
        return split_evenly(legaliser, id, node.op == OP_LOAD ? node.type : node_type(fn, operand(fn, id, 1)));
    default:
        /* A target forms its own operation on too wide a vector only if each half is the same operation. */
        if (node.op >= OP_PHI &&
            (node.op < OP_GENERIC_COUNT || !is_vector(half_type(node.type, true)) || is_pinned(fn, id)))
            refuse_node(fn, id);
        return is_vector(node.type) ? split_evenly(legaliser, id, node.type) : split_integer(legaliser, id);
    }
}
