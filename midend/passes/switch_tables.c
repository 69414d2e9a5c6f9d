/* Turns a switch that only chooses constants into arithmetic on its operand: a line through the values, a field of one
 * word, or a load from a table. Linear in the cases. */
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MIN_TABLE_CASES = 3, MAX_TABLE_SIZE = 4096, MAX_ENTRIES_PER_CASE = 4, WORD_BITS = 64 };

typedef struct {
    Function *fn;
    BlockId join;
    uint64_t low;
    uint32_t size;
    uint32_t *edges; /* for each entry, the index of the join's edge that has its values */
} Lookup;

static bool carries_constants(const Function *fn, Edge edge, BlockId join)
{
    if (edge.block != join)
        return false;
    FOR_EACH_PHI (fn, join, phi) {
        NodeId value = operand(fn, phi, edge.index);
        Type type = node_type(fn, value);
        bool is_address = node_op(fn, value) == OP_GLOBAL && type == TYPE_POINTER &&
                          !(symbol_at(fn->module, (SymbolId)fn->nodes[value].immediate)->flags & SYMBOL_THREAD_LOCAL);
        if (!is_address && !(is_constant(fn, value) && !is_vector(type) && lane_bits(type) <= WORD_BITS))
            return false;
    }
    return true;
}

static NodeId entry_of(const Lookup *lookup, NodeId phi, uint32_t index)
{
    return operand(lookup->fn, phi, lookup->edges[index]);
}

static NodeId build_line(const Lookup *lookup, NodeId phi, NodeId index)
{
    Function *fn = lookup->fn;
    Type type = node_type(fn, phi);
    uint64_t first = fn->nodes[entry_of(lookup, phi, 0)].immediate;
    uint64_t slope = fn->nodes[entry_of(lookup, phi, 1)].immediate - first;
    for (uint32_t i = 0; i < lookup->size; i++)
        if (!is_constant_equal_to(fn, entry_of(lookup, phi, i), (first + slope * i) & low_mask(lane_bits(type))))
            return NO_NODE;
    NodeId product = build_binary(fn, OP_MUL, build_resize(fn, type, index, false), build_constant(fn, type, slope));
    return build_binary(fn, OP_ADD, product, build_constant(fn, type, first));
}

static NodeId build_bit_field(const Lookup *lookup, NodeId phi, NodeId index)
{
    Function *fn = lookup->fn;
    uint64_t all = 1, word = 0;
    for (uint32_t i = 0; i < lookup->size; i++)
        all |= fn->nodes[entry_of(lookup, phi, i)].immediate;
    unsigned width = 1U << floor_log2(2 * floor_log2(all) + 1);
    if (width * lookup->size > WORD_BITS)
        return NO_NODE;
    for (uint32_t i = 0; i < lookup->size; i++)
        word |= fn->nodes[entry_of(lookup, phi, i)].immediate << (i * width);
    Type type = width * lookup->size > 32 ? TYPE_I64 : TYPE_I32;
    NodeId shift = build_with_integer(fn, OP_MUL, build_resize(fn, type, index, false), width);
    NodeId field = build_binary(fn, OP_LSHR, build_constant(fn, type, word), shift);
    return build_resize(fn, node_type(fn, phi), build_with_integer(fn, OP_AND, field, (int64_t)low_mask(width)), false);
}

static NodeId build_table_load(const Lookup *lookup, NodeId phi, NodeId index)
{
    Function *fn = lookup->fn;
    Module *module = fn->module;
    Type type = node_type(fn, phi), stored = type == TYPE_I1 ? TYPE_I8 : type;
    uint32_t size = type_bytes(type);
    SymbolId id = create_local_symbol(module, "switch", LINKAGE_PRIVATE);
    Symbol *table = symbol_at(module, id);
    table->is_defined = true;
    table->flags = SYMBOL_READ_ONLY;
    table->address_space = module->target->data_space;
    table->alignment = size;
    table->size = (uint64_t)size * lookup->size;
    for (uint32_t i = 0; i < lookup->size; i++) {
        const Node *entry = &fn->nodes[entry_of(lookup, phi, i)];
        DataPiece piece = {.offset = (uint64_t)i * size, .size = size};
        if (entry->op == OP_GLOBAL) {
            piece.symbol = (SymbolId)entry->immediate;
            symbol_at(module, piece.symbol)->flags &= ~SYMBOL_ADDRESS_HIDDEN;
        } else {
            piece.bytes = arena_copy(&module->arena, &entry->immediate, size);
        }
        list_push(&module->arena, &table->pieces, piece);
    }
    NodeId base = build_global(fn, id);
    NodeId offset =
        build_with_integer(fn, OP_MUL, build_resize(fn, as_integer(node_type(fn, base)), index, false), size);
    NodeId value = build_load(fn, stored, build_binary(fn, OP_PTRADD, base, offset), aligned_access(size));
    return build_cast(fn, OP_TRUNC, type, value);
}

static NodeId build_lookup(const Lookup *lookup, NodeId phi, NodeId index)
{
    NodeId value = NO_NODE;
    if (is_integer(node_type(lookup->fn, phi))) {
        value = build_line(lookup, phi, index);
        value = value ? value : build_bit_field(lookup, phi, index);
    }
    return value ? value : build_table_load(lookup, phi, index);
}

static bool plan_lookup(Lookup *lookup, BlockId block, Arena *arena)
{
    const Function *fn = lookup->fn;
    const SwitchCases *cases = switch_cases(fn, terminator(fn, block));
    unsigned bits = lane_bits(node_type(fn, operand(fn, terminator(fn, block), 0)));
    if (cases->count < MIN_TABLE_CASES)
        return false;
    lookup->join = skip_empty_blocks(fn, edge_target(fn, block, 1)).block;
    for (uint32_t i = 1; i < successor_count(fn, block); i++)
        if (!carries_constants(fn, skip_empty_blocks(fn, edge_target(fn, block, i)), lookup->join))
            return false;
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (uint32_t i = 0; i < cases->count; i++) {
        int64_t value = sign_extend(cases->items[i].value, bits);
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    uint64_t span = (uint64_t)high - (uint64_t)low;
    Edge otherwise = skip_empty_blocks(fn, edge_target(fn, block, 0));
    if (!has_phis(fn, lookup->join) || span >= MAX_TABLE_SIZE ||
        (span >= WORD_BITS && span > cases->count * MAX_ENTRIES_PER_CASE) ||
        (span >= cases->count && !carries_constants(fn, otherwise, lookup->join)))
        return false;
    lookup->low = (uint64_t)low;
    lookup->size = (uint32_t)span + 1;
    lookup->edges = arena_raw_array(arena, uint32_t, lookup->size);
    for (uint32_t i = 0; i < lookup->size; i++)
        lookup->edges[i] = otherwise.index;
    for (uint32_t i = 0; i < cases->count; i++)
        lookup->edges[(cases->items[i].value - lookup->low) & low_mask(bits)] =
            skip_empty_blocks(fn, edge_target(fn, block, cases->items[i].successor)).index;
    return true;
}

static bool convert_switch(Function *fn, BlockId block, Arena scratch)
{
    Lookup lookup = {.fn = fn};
    if (!plan_lookup(&lookup, block, &scratch))
        return false;
    NodeId id = terminator(fn, block), value = operand(fn, id, 0);
    BlockId inside = create_block(fn);
    fn->position = fn->nodes[id].position;
    fn->cursor = at_end(inside);
    NodeId index = build_with_integer(fn, OP_SUB, value, (int64_t)lookup.low);
    FOR_EACH_PHI (fn, lookup.join, phi)
        append_operand(fn, phi, build_lookup(&lookup, phi, index));
    build_jump(fn, lookup.join);
    keep_only_successor(fn, block, 0);
    add_edge(fn, block, inside);
    turn_into_branch(fn, block,
                     build_compare(fn, OP_ULE, index, build_constant(fn, node_type(fn, value), lookup.size - 1)));
    return true;
}

bool turn_switches_into_tables(Function *fn, Arena scratch)
{
    bool has_changed = false;
    if (fn->switches.count > 0)
        FOR_EACH_BLOCK (fn, block)
            has_changed |= ends_in(fn, block, OP_SWITCH) && convert_switch(fn, block, scratch);
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}
