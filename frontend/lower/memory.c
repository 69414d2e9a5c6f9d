/* Reads and writes places: variables and their lanes, memory, and bit-fields. */
#include "lower/lower.h"

NodeId load_bytes(Lowering *lowering, Type type, NodeId address, Access access, unsigned size)
{
    Function *fn = lowering->fn;
    unsigned first = 1U << floor_log2(size);
    NodeId value = build_resize(fn, type, build_load(fn, integer_type(first * 8), address, access), false);
    if (first == size)
        return value;
    NodeId rest =
        load_bytes(lowering, type, build_offset(fn, address, first), access_at_offset(access, first), size - first);
    return build_flagged(fn, OP_OR, FLAG_DISJOINT, value, build_with_integer(fn, OP_SHL, rest, first * 8));
}

void store_bytes(Lowering *lowering, NodeId value, NodeId address, Access access, unsigned size)
{
    Function *fn = lowering->fn;
    unsigned first = 1U << floor_log2(size);
    build_store(fn, address, build_resize(fn, integer_type(first * 8), value, false), access);
    if (first < size)
        store_bytes(lowering, build_with_integer(fn, OP_LSHR, value, first * 8), build_offset(fn, address, first),
                    access_at_offset(access, first), size - first);
}

static Type unit_type(const Member *field) { return integer_type(8U << floor_log2(field->unit_size * 2 - 1)); }

/* The field's value, from bits that hold it at `offset`. */
static NodeId extract_field(Lowering *lowering, Place place, NodeId bits, unsigned offset)
{
    Function *fn = lowering->fn;
    Type type = type_of(fn, bits);
    unsigned width = place.bit_field->bit_width, spare = lane_bits(type) - width;
    bool is_signed = is_signed_ctype(place.type);
    if (is_signed)
        bits = build_with_integer(fn, OP_ASHR, build_with_integer(fn, OP_SHL, bits, spare - offset), spare);
    else
        bits = build_binary(fn, OP_AND, build_with_integer(fn, OP_LSHR, bits, offset),
                            build_constant(fn, type, wide_mask(width)));
    return build_resize(fn, ir_type(lowering, place.type), bits, is_signed);
}

static NodeId store_field(Lowering *lowering, Place place, NodeId value)
{
    Function *fn = lowering->fn;
    const Member *field = place.bit_field;
    Type type = unit_type(field);
    Wide mask = wide_mask(field->bit_width) << field->bit_offset;
    NodeId bits = build_with_integer(fn, OP_SHL, build_resize(fn, type, value, false), field->bit_offset);
    if (field->bit_width < field->unit_size * 8) {
        NodeId old = load_bytes(lowering, type, place.node, place.access, field->unit_size);
        bits = build_flagged(fn, OP_OR, FLAG_DISJOINT, build_binary(fn, OP_AND, old, build_constant(fn, type, ~mask)),
                             build_binary(fn, OP_AND, bits, build_constant(fn, type, mask)));
    }
    store_bytes(lowering, bits, place.node, place.access, field->unit_size);
    return extract_field(lowering, place, value, 0);
}

static bool is_atomic(Place place) { return place.kind == PLACE_MEMORY && place.type->qualifiers & QUALIFIER_ATOMIC; }

NodeId load_place(Lowering *lowering, Place place)
{
    Function *fn = lowering->fn;
    if (place.kind == PLACE_VALUE || place.type->kind == C_VOID)
        return place.kind == PLACE_VALUE ? place.node : NO_NODE;
    if (place.kind == PLACE_VARIABLE) {
        NodeId value = get_variable(lowering, place.variable);
        return place.node ? BUILD(fn, OP_EXTRACT, ir_type(lowering, place.type), value, place.node) : value;
    }
    if (is_atomic(place))
        return load_atomically(lowering, place).node;
    if (!place.bit_field)
        return build_load(fn, ir_type(lowering, place.type), place.node, place.access);
    NodeId unit =
        load_bytes(lowering, unit_type(place.bit_field), place.node, place.access, place.bit_field->unit_size);
    return extract_field(lowering, place, unit, place.bit_field->bit_offset);
}

NodeId store_place(Lowering *lowering, Place place, NodeId value)
{
    Function *fn = lowering->fn;
    if (place.kind == PLACE_VARIABLE) {
        NodeId vector = place.node ? get_variable(lowering, place.variable) : NO_NODE;
        set_variable(lowering, place.variable,
                     vector ? BUILD(fn, OP_INSERT, type_of(fn, vector), vector, value, place.node) : value);
    } else if (is_atomic(place)) {
        store_atomically(lowering, place, value_place(place.type->plain, value));
    } else if (place.bit_field) {
        return store_field(lowering, place, value);
    } else {
        build_store(fn, place.node, value, place.access);
    }
    return value;
}

Place settle_place(Lowering *lowering, Place place)
{
    if (!is_aggregate(place.type))
        return value_place(place.type->plain, load_place(lowering, place));
    return is_atomic(place) && is_record(place.type) ? load_atomically(lowering, place) : place;
}

static bool is_volatile(Place place)
{
    return place.access.is_volatile || (is_record(place.type) && place.type->tag->has_volatile_member);
}

void copy_memory(Lowering *lowering, Place to, Place from, uint64_t size)
{
    Function *fn = lowering->fn;
    Access access = {.alignment_log2 = to.access.alignment_log2 < from.access.alignment_log2
                                           ? to.access.alignment_log2
                                           : from.access.alignment_log2,
                     .is_volatile = is_volatile(to) || is_volatile(from)};
    if (size && (to.node != from.node || access.is_volatile))
        build_access(fn, OP_MEMCPY, TYPE_VOID, access,
                     (NodeId[]){to.node, from.node, build_constant(fn, TYPE_I64, size)}, 3);
}

void copy_place(Lowering *lowering, Place to, Place from)
{
    from = settle_place(lowering, from);
    if (!is_aggregate(to.type))
        store_place(lowering, to, from.node);
    else if (is_atomic(to) && is_record(to.type))
        store_atomically(lowering, to, from);
    else
        copy_memory(lowering, to, from, to.type->size);
}

Place copy_to_slot(Lowering *lowering, Place place)
{
    Place copy = slot_place(lowering, place.type);
    copy_place(lowering, copy, place);
    return copy;
}

void clear_memory(Lowering *lowering, Place place, NodeId size)
{
    Function *fn = lowering->fn;
    Access access = {.alignment_log2 = place.access.alignment_log2, .is_volatile = is_volatile(place)};
    if (!is_constant_equal_to(fn, resolve(fn, size), 0))
        build_access(fn, OP_MEMSET, TYPE_VOID, access, (NodeId[]){place.node, build_constant(fn, TYPE_I8, 0), size}, 3);
}
