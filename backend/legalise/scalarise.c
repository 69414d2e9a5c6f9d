/* Doing a vector operation lane by lane, the last resort. */
#include "legalise/legaliser.h"

NodeId lane_of(Function *fn, NodeId vector, unsigned lane)
{
    for (; is_vector(node_type(fn, vector)); vector = operand(fn, vector, 0)) {
        if (node_op(fn, vector) == OP_SPLAT)
            return operand(fn, vector, 0);
        if (node_op(fn, vector) != OP_INSERT || !is_constant(fn, operand(fn, vector, 2)))
            return build_extract(fn, vector, lane);
        if (is_constant_equal_to(fn, operand(fn, vector, 2), lane))
            return operand(fn, vector, 1);
    }
    return vector;
}

static NodeId is_index(Function *fn, NodeId index, unsigned lane)
{
    return build_compare(fn, OP_EQ, index, build_constant(fn, TYPE_I32, lane));
}

static NodeId bits_of_lanes(Function *fn, Type type, NodeId vector, unsigned start, unsigned count)
{
    Type source = node_type(fn, vector);
    NodeId result = NO_NODE;
    for (unsigned i = 0; i < count; i++) {
        NodeId lane = build_reinterpret(fn, integer_type(lane_bits(source)), lane_of(fn, vector, start + i));
        lane = build_cast(fn, OP_ZEXT, type, lane);
        result = i ? build_flagged(fn, OP_OR, FLAG_DISJOINT, result,
                                   build_with_integer(fn, OP_SHL, lane, i * lane_bits(source)))
                   : lane;
    }
    return result;
}

/* Lane `lane` of a bitcast, or its scalar result. */
static NodeId recast_lane(Function *fn, Type type, NodeId source, unsigned lane)
{
    Type from = node_type(fn, source), bits = as_integer(type);
    NodeId value;
    if (lane_bits(from) >= lane_bits(type)) {
        unsigned offset = lane * lane_bits(type);
        value = build_reinterpret(fn, integer_type(lane_bits(from)), lane_of(fn, source, offset / lane_bits(from)));
        if (offset % lane_bits(from))
            value = build_with_integer(fn, OP_LSHR, value, offset % lane_bits(from));
        value = build_cast(fn, OP_TRUNC, bits, value);
    } else {
        unsigned count = lane_bits(type) / lane_bits(from);
        value = bits_of_lanes(fn, bits, source, lane * count, count);
    }
    return build_reinterpret(fn, type, value);
}

static NodeId compute_lane(Function *fn, NodeId id, unsigned lane)
{
    NodeShape shape = shape_of(fn, id);
    shape.type = lane_type(shape.type);
    NodeId first = operand(fn, id, 0), operands[3];
    unsigned source_lanes = lane_count(node_type(fn, first));
    switch (shape.op) {
    case OP_SPLAT: return first;
    case OP_BITCAST:
        if (lane_type(node_type(fn, first)) == shape.type)
            return lane_of(fn, first, lane);
        if (shape.type == TYPE_F80 || lane_type(node_type(fn, first)) == TYPE_F80) /* no integer is that wide */
            refuse_node(fn, id);
        return recast_lane(fn, shape.type, first, lane);
    case OP_LOAD:
        shape.access = access_at_offset(shape.access, lane * type_bytes(shape.type));
        return build_node(fn, shape, (NodeId[]){build_offset(fn, first, lane * type_bytes(shape.type))}, 1);
    case OP_SHUFFLE: {
        unsigned chosen = (unsigned)constant_lane(fn, operand(fn, id, 2), lane);
        return lane_of(fn, operand(fn, id, chosen >= source_lanes), chosen % source_lanes);
    }
    case OP_INSERT: {
        NodeId is_chosen = is_index(fn, operand(fn, id, 2), lane);
        if (is_constant(fn, is_chosen))
            return fn->nodes[is_chosen].immediate ? operand(fn, id, 1) : lane_of(fn, first, lane);
        return build_select(fn, is_chosen, operand(fn, id, 1), lane_of(fn, first, lane));
    }
    default:
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            operands[i] = lane_of(fn, operand(fn, id, i), lane);
        return build_node(fn, shape, operands, operand_count(fn, id));
    }
}

NodeId scalarise_node(Function *fn, NodeId id)
{
    Node node = fn->nodes[id];
    if (node.op == OP_MASKED_LOAD || node.op == OP_MASKED_STORE)
        return scalarise_masked_access(fn, id);
    NodeId first = node.operand_count ? operand(fn, id, 0) : NO_NODE;
    if (node.op == OP_EXTRACT && !is_constant(fn, operand(fn, id, 1))) {
        NodeId result = lane_of(fn, first, 0);
        for (unsigned i = 1; i < lane_count(node_type(fn, first)); i++) {
            NodeId is_chosen = is_index(fn, operand(fn, id, 1), i);
            result = build_select(fn, is_chosen, lane_of(fn, first, i), result);
        }
        return result;
    }
    if (node.op == OP_STORE && is_vector(node_type(fn, operand(fn, id, 1)))) {
        NodeId value = operand(fn, id, 1);
        for (unsigned i = 0, size = lane_bits(node_type(fn, value)) / 8; i < lane_count(node_type(fn, value)); i++) {
            NodeId address = build_offset(fn, first, i * size);
            build_store(fn, address, lane_of(fn, value, i), access_at_offset(node.access, i * size));
        }
        return id;
    }
    if (node.op == OP_BITCAST && !is_vector(node.type) && is_vector(node_type(fn, first)))
        return compute_lane(fn, id, 0);
    if (!is_vector(node.type) || node.op >= OP_GENERIC_COUNT || (node.op >= OP_PHI && node.op != OP_LOAD) ||
        (node.op == OP_INSERT && is_constant(fn, operand(fn, id, 2))))
        refuse_node(fn, id);
    NodeId result = build_constant(fn, node.type, 0);
    for (unsigned i = 0; i < lane_count(node.type); i++)
        result = build_insert(fn, result, compute_lane(fn, id, i), i);
    return result;
}
