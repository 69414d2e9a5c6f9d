/* Building constants. A pooled one is hashed by its lanes, so that equal constants are one node. */
#include "ir/graph.h"
#include "support/floats.h"

#include <assert.h>

static NodeId build_pooled(Function *fn, Type type, const uint64_t *words, uint32_t count)
{
    uint64_t mixed = type;
    for (uint32_t i = 0; i < count; i++)
        mixed = hash_step(mixed, words[i]);
    uint32_t hash = (uint32_t)(mixed >> 32);
    for (NodeId id = first_in_bucket(fn, hash); id; id = fn->nodes[id].next) {
        const Node *node = &fn->nodes[id];
        if (node->op == OP_CONSTANT && node->flags == FLAG_POOLED && node->type == type &&
            memcmp(&fn->constant_words.items[node->immediate], words, count * sizeof *words) == 0)
            return id;
    }
    NodeId id = allocate_node(fn, (NodeShape){OP_CONSTANT, FLAG_POOLED, type, {fn->constant_words.count}}, NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        list_push(&fn->arena, &fn->constant_words, words[i]);
    add_floating(fn, id, hash);
    return id;
}

NodeId build_constant_lanes(Function *fn, Type type, const Wide *lanes)
{
    assert(lane_count(type) <= MAX_LANES);
    uint64_t words[2 * MAX_LANES];
    uint32_t count = 0;
    Wide mask = wide_mask(lane_bits(type));
    bool is_simple = true;
    for (unsigned i = 0; i < lane_count(type); i++) {
        Wide lane = lanes[i] & mask;
        words[count++] = (uint64_t)lane;
        if (lane_bits(type) > 64)
            words[count++] = (uint64_t)(lane >> 64);
        is_simple &= lane == words[0];
    }
    return is_simple ? build_leaf(fn, OP_CONSTANT, type, (uint64_t)(lanes[0] & mask))
                     : build_pooled(fn, type, words, count);
}

NodeId build_constant(Function *fn, Type type, Wide bits)
{
    if (lane_bits(type) <= 64)
        return build_leaf(fn, OP_CONSTANT, type, (uint64_t)bits & low_mask(lane_bits(type)));
    Wide lanes[MAX_LANES] = {bits};
    for (unsigned i = 1; i < lane_count(type); i++)
        lanes[i] = bits;
    return build_constant_lanes(fn, type, lanes);
}

NodeId build_float(Function *fn, Type type, long double value)
{
    return build_constant(fn, type, float_to_bits(value, lane_bits(type)));
}

NodeId build_constant_from_bytes(Function *fn, Type type, const uint8_t *bytes)
{
    Wide lanes[MAX_LANES] = {0};
    size_t size = lane_bits(type) / 8;
    for (unsigned i = 0; i < lane_count(type); i++) {
        if (size == 0)
            lanes[i] = bytes[i / 8] >> i % 8;
        else
            memcpy(&lanes[i], bytes + i * size, size);
    }
    return build_constant_lanes(fn, type, lanes);
}

void constant_to_bytes(const Function *fn, NodeId id, uint8_t *bytes)
{
    Type type = node_type(fn, id);
    size_t size = lane_bits(type) / 8;
    memset(bytes, 0, type_bytes(type));
    for (unsigned i = 0; i < lane_count(type); i++) {
        Wide lane = constant_lane(fn, id, i);
        if (size == 0)
            bytes[i / 8] |= (uint8_t)(lane << i % 8);
        else
            memcpy(bytes + i * size, &lane, size);
    }
}
