/* Interleaved loads and stores. Vectors have a power of two of lanes, so a group of three moves in three parts. */
#include "passes/interleaving.h"

NodeId build_picked_lanes(Function *fn, NodeId vector, unsigned first, int stride, unsigned count)
{
    uint8_t lanes[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (uint8_t)((int)first + (int)i * stride);
    return count == 1 ? build_extract(fn, vector, first) : build_shuffle(fn, vector, vector, lanes, count);
}

static Type packed_type(Interleaving group)
{
    return with_lane_type(group.type, integer_type(lane_bits(group.type) * group.stride));
}

static NodeId part_address(Function *fn, Interleaving group, unsigned part)
{
    return build_offset(fn, group.address, (int64_t)part * type_bytes(group.type));
}

/* `indices` count through the lanes of all three. */
static NodeId shuffle_three(Function *fn, const NodeId *vectors, const unsigned *indices, unsigned count)
{
    uint8_t early[MAX_LANES], late[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        bool is_late = indices[i] >= 2 * count;
        early[i] = (uint8_t)(is_late ? i : indices[i]);
        late[i] = (uint8_t)(is_late ? indices[i] - count : i);
    }
    return build_shuffle(fn, build_shuffle(fn, vectors[0], vectors[1], early, count), vectors[2], late, count);
}

NodeId build_interleaved_load(Function *fn, Interleaving group, unsigned position)
{
    unsigned count = lane_count(group.type);
    if (group.is_packed) {
        NodeId whole = build_load(fn, packed_type(group), group.address, group.access);
        return build_cast(fn, OP_TRUNC, group.type,
                          build_with_integer(fn, OP_LSHR, whole, position * lane_bits(group.type)));
    }
    if (group.stride != 3) {
        NodeId whole = build_load(fn, vector_type(group.type, count * group.stride), group.address, group.access);
        return group.stride == 1 ? whole : build_picked_lanes(fn, whole, position, (int)group.stride, count);
    }
    NodeId parts[3];
    unsigned indices[MAX_LANES];
    for (unsigned i = 0; i < 3; i++)
        parts[i] = build_load(fn, group.type, part_address(fn, group, i), group.access);
    for (unsigned i = 0; i < count; i++)
        indices[i] = 3 * i + position;
    return shuffle_three(fn, parts, indices, count);
}

static NodeId build_zipped(Function *fn, NodeId first, NodeId second)
{
    unsigned count = lane_count(node_type(fn, first));
    uint8_t lanes[MAX_LANES];
    for (unsigned i = 0; i < 2 * count; i++)
        lanes[i] = (uint8_t)(i / 2 + i % 2 * count);
    return build_shuffle(fn, first, second, lanes, 2 * count);
}

static NodeId build_packed(Function *fn, Interleaving group, const NodeId *members)
{
    NodeId whole = build_integer(fn, packed_type(group), 0);
    for (unsigned i = 0; i < group.stride; i++) {
        NodeId member = build_cast(fn, OP_ZEXT, packed_type(group), members[i]);
        whole = build_binary(fn, OP_OR, whole, build_with_integer(fn, OP_SHL, member, i * lane_bits(group.type)));
    }
    return whole;
}

void build_interleaved_store(Function *fn, Interleaving group, const NodeId *members)
{
    unsigned count = lane_count(group.type);
    if (group.stride == 3) {
        for (unsigned part = 0; part < 3; part++) {
            unsigned indices[MAX_LANES];
            for (unsigned i = 0, element = part * count; i < count; i++, element++)
                indices[i] = element % 3 * count + element / 3;
            build_store(fn, part_address(fn, group, part), shuffle_three(fn, members, indices, count), group.access);
        }
        return;
    }
    NodeId whole = members[0];
    if (group.is_packed)
        whole = build_packed(fn, group, members);
    else if (group.stride == 2)
        whole = build_zipped(fn, members[0], members[1]);
    else if (group.stride == 4)
        whole = build_zipped(fn, build_zipped(fn, members[0], members[2]), build_zipped(fn, members[1], members[3]));
    build_store(fn, group.address, whole, group.access);
}
