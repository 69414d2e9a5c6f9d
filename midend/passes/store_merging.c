/* Makes one store of a run of narrow ones that fill neighbouring bytes with constants, or with the pieces of one value
 * in either byte order. Each store looks at the few that follow it. */
#include "analysis/alias.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_MERGED_BYTES = 8 };

typedef struct {
    NodeId store;
    int64_t offset; /* from the first store's address */
    uint32_t size;
    NodeId source; /* the value is this one's bits from `shift` up; NO_NODE for a constant */
    uint64_t shift;
} Part;

static Part read_part(const Function *fn, NodeId store, int64_t offset)
{
    NodeId value = operand(fn, store, 1);
    Part part = {store, offset, type_bytes(node_type(fn, value)), is_constant(fn, value) ? NO_NODE : value, 0};
    if (node_op(fn, value) != OP_TRUNC)
        return part;
    part.source = operand(fn, value, 0);
    bool is_shift = node_op(fn, part.source) == OP_LSHR || node_op(fn, part.source) == OP_ASHR;
    if (is_shift && is_simple_constant(fn, operand(fn, part.source, 1))) {
        part.shift = fn->nodes[operand(fn, part.source, 1)].immediate;
        part.source = operand(fn, part.source, 0);
    }
    return part;
}

static bool is_narrow_store(const Function *fn, NodeId id)
{
    if (!is_plain(fn, id, OP_STORE))
        return false;
    Type type = accessed_type(fn, id);
    return !is_vector(type) && lane_bits(type) >= 8 && type_bytes(type) < MAX_MERGED_BYTES;
}

/* The value that the parts, which fill `size` bytes from `low`, amount to; or NO_NODE. */
static NodeId build_whole(Function *fn, const Part *parts, uint32_t count, int64_t low, uint32_t size)
{
    Type type = integer_type(size * 8);
    uint64_t bits = 0, least_shift = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i].source != parts[0].source)
            return NO_NODE;
        bits |= fn->nodes[operand(fn, parts[i].store, 1)].immediate << (parts[i].offset - low) * 8;
        least_shift = parts[i].shift < least_shift ? parts[i].shift : least_shift;
    }
    NodeId source = parts[0].source;
    if (!source)
        return build_constant(fn, type, bits);
    bool is_forward = true, is_backward = count == size;
    for (uint32_t i = 0; i < count; i++) {
        is_forward &= parts[i].shift - least_shift == (uint64_t)(parts[i].offset - low) * 8;
        is_backward &= parts[i].shift - least_shift == (uint64_t)(low + size - 1 - parts[i].offset) * 8;
    }
    Type from = node_type(fn, source);
    if ((!is_forward && !is_backward) || least_shift >= lane_bits(from) || least_shift + size * 8 > lane_bits(from))
        return NO_NODE;
    NodeId value = build_cast(fn, OP_TRUNC, type, build_with_integer(fn, OP_LSHR, source, (int64_t)least_shift));
    return is_forward ? value : build_unary(fn, OP_BSWAP, value);
}

/* Returns the store that replaces the parts, or NO_NODE. */
static NodeId merge_parts(Function *fn, const Part *parts, uint32_t count)
{
    const Part *lowest = parts;
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        lowest = parts[i].offset < lowest->offset ? &parts[i] : lowest;
        size += parts[i].size;
    }
    uint64_t filled = 0;
    for (uint32_t i = 0; i < count; i++)
        filled |= low_mask(parts[i].size) << (parts[i].offset - lowest->offset);
    if (!is_power_of_two(size) || size > MAX_MERGED_BYTES || filled != low_mask(size))
        return NO_NODE;
    build_before(fn, parts[count - 1].store);
    NodeId value = build_whole(fn, parts, count, lowest->offset, size);
    if (!value)
        return NO_NODE;
    Access access = aligned_access((uint64_t)1 << fn->nodes[lowest->store].access.alignment_log2);
    NodeId store = build_store(fn, operand(fn, lowest->store, 0), value, access);
    for (uint32_t i = 0; i < count; i++)
        delete_node(fn, parts[i].store);
    return store;
}

static NodeId merge_run(Function *fn, NodeId first)
{
    Part parts[MAX_MERGED_BYTES];
    Address start = decompose_address(fn, operand(fn, first, 0));
    uint32_t count = 0;
    for (NodeId id = first; count < MAX_MERGED_BYTES && is_narrow_store(fn, id); id = fn->nodes[id].next) {
        Address address = decompose_address(fn, operand(fn, id, 0));
        uint64_t offset = (uint64_t)address.offset - (uint64_t)start.offset;
        if (!have_same_variable_part(&start, &address) || offset + MAX_MERGED_BYTES >= 2 * MAX_MERGED_BYTES)
            break;
        parts[count++] = read_part(fn, id, (int64_t)offset);
    }
    NodeId merged = NO_NODE;
    for (; count > 1 && !merged; count--)
        merged = merge_parts(fn, parts, count);
    return merged;
}

bool merge_stores(Function *fn, Arena scratch)
{
    (void)scratch;
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        for (NodeId id = fn->blocks[block].first; id; id = fn->nodes[id].next) {
            NodeId merged =
                is_narrow_store(fn, id) && is_narrow_store(fn, fn->nodes[id].next) ? merge_run(fn, id) : NO_NODE;
            id = merged ? merged : id;
            has_changed |= merged != NO_NODE;
        }
    }
    return has_changed;
}
