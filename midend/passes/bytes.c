/* Parts of values, by shifts and masks or by lanes. Targets are little-endian. */
#include "passes/bytes.h"

bool fills_its_bytes(Type type)
{
    return lane_bits(type) >= 8 && is_power_of_two(type_bits(type)) && type_bytes(type) <= MAX_LANES;
}

Type type_for_bytes(uint64_t size)
{
    if (!is_power_of_two(size) || size > MAX_LANES)
        return TYPE_VOID;
    return size <= 8 ? integer_type((unsigned)size * 8) : vector_type(TYPE_I64, (unsigned)size / 8);
}

/* The lanes in which to see a vector, so that `part` is a whole number of them. */
static Type lane_for_part(Type whole, uint64_t offset, Type part)
{
    bool fits_own_lanes = is_vector(whole) && offset * 8 % lane_bits(whole) == 0 && type_bits(part) >= lane_bits(whole);
    if (fits_own_lanes && (is_vector(part) || type_bits(part) == lane_bits(whole)))
        return lane_type(whole);
    uint64_t bits = offset * 8 | lane_bits(part) | 64;
    return integer_type((unsigned)(bits & -bits));
}

static NodeId as_lanes(Function *fn, NodeId value, Type lane)
{
    unsigned count = type_bits(node_type(fn, value)) / lane_bits(lane);
    return build_reinterpret(fn, count > 1 ? vector_type(lane, count) : lane, value);
}

NodeId build_extract_bytes(Function *fn, NodeId whole, uint64_t offset, Type type)
{
    whole = resolve(fn, whole);
    Type from = node_type(fn, whole);
    if (type_bits(from) == type_bits(type))
        return build_reinterpret(fn, type, whole);
    if (!is_vector(from)) {
        NodeId bits =
            build_with_integer(fn, OP_LSHR, build_reinterpret(fn, as_integer(from), whole), (int64_t)offset * 8);
        return build_reinterpret(fn, type, build_cast(fn, OP_TRUNC, integer_type(type_bits(type)), bits));
    }
    Type lane = lane_for_part(from, offset, type);
    NodeId vector = as_lanes(fn, whole, lane);
    unsigned first = (unsigned)offset / type_bytes(lane), count = type_bits(type) / lane_bits(lane);
    uint8_t lanes[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (uint8_t)(first + i);
    return build_reinterpret(
        fn, type, count == 1 ? build_extract(fn, vector, first) : build_shuffle(fn, vector, vector, lanes, count));
}

static NodeId insert_lanes(Function *fn, NodeId vector, unsigned first, NodeId part)
{
    unsigned total = lane_count(node_type(fn, vector)), count = lane_count(node_type(fn, part));
    if (count == 1)
        return build_insert(fn, vector, part, first);
    uint8_t widened[MAX_LANES], blended[MAX_LANES];
    for (unsigned i = 0; i < total; i++) {
        widened[i] = (uint8_t)(i % count);
        blended[i] = (uint8_t)(i - first < count ? total + i - first : i);
    }
    return build_shuffle(fn, vector, build_shuffle(fn, part, part, widened, total), blended, total);
}

NodeId build_insert_bytes(Function *fn, NodeId whole, uint64_t offset, NodeId part)
{
    Type type = node_type(fn, whole), part_type = node_type(fn, part);
    if (type_bits(type) == type_bits(part_type))
        return build_reinterpret(fn, type, part);
    if (is_vector(type)) {
        Type lane = lane_for_part(type, offset, part_type);
        NodeId vector = as_lanes(fn, whole, lane);
        return build_reinterpret(
            fn, type, insert_lanes(fn, vector, (unsigned)offset / type_bytes(lane), as_lanes(fn, part, lane)));
    }
    Type bits = as_integer(type);
    NodeId kept = build_binary(fn, OP_AND, build_reinterpret(fn, bits, whole),
                               build_constant(fn, bits, ~(wide_mask(type_bits(part_type)) << offset * 8)));
    NodeId wide = build_cast(fn, OP_ZEXT, bits, build_reinterpret(fn, integer_type(type_bits(part_type)), part));
    return build_reinterpret(fn, type,
                             build_binary(fn, OP_OR, kept, build_with_integer(fn, OP_SHL, wide, (int64_t)offset * 8)));
}

NodeId build_repeated_byte(Function *fn, NodeId byte, Type type)
{
    Wide ones = ~(Wide)0 / UINT8_MAX;
    if (is_constant(fn, byte) && !is_pointer(type))
        return build_constant(fn, type, ones * fn->nodes[byte].immediate);
    if (is_vector(type))
        return build_reinterpret(fn, type, BUILD(fn, OP_SPLAT, vector_type(TYPE_I8, type_bytes(type)), byte));
    Type bits = as_integer(type);
    return build_reinterpret(
        fn, type, build_binary(fn, OP_MUL, build_cast(fn, OP_ZEXT, bits, byte), build_constant(fn, bits, ones)));
}
