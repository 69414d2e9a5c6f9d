/* A computed goto is a switch on the label's number. Interpreters look that number up in a constant table first, so
 * the jump would go through two tables; this makes it a switch on the first table's index. */
#include "analysis/constant_data.h"
#include "analysis/facts.h"
#include "codegen/steps.h"
#include "ir/builder.h"

enum { MAX_ENTRIES = 4096 };

typedef struct {
    NodeId table, index;
} Lookup;

static bool keeps_every_bit(Function *fn, NodeId shift)
{
    ValueFacts index = facts_of(fn, operand(fn, shift, 0));
    return fn->nodes[shift].flags & (FLAG_NSW | FLAG_NUW) || known_sign_bits(&index) > 3;
}

/* The table is NO_NODE unless the value is the low part of an element of a global array. */
static Lookup find_lookup(Function *fn, NodeId value)
{
    while (node_op(fn, value) == OP_TRUNC || node_op(fn, value) == OP_PTRTOINT)
        value = operand(fn, value, 0);
    if (node_op(fn, value) != OP_LOAD || has_effect(fn, value) || node_op(fn, operand(fn, value, 0)) != OP_PTRADD)
        return (Lookup){0};
    NodeId table = operand(fn, operand(fn, value, 0), 0), offset = operand(fn, operand(fn, value, 0), 1);
    if (node_op(fn, table) != OP_GLOBAL || type_bytes(node_type(fn, value)) != 8 || node_op(fn, offset) != OP_SHL ||
        !is_constant_equal_to(fn, operand(fn, offset, 1), 3) || !keeps_every_bit(fn, offset))
        return (Lookup){0};
    return (Lookup){table, operand(fn, offset, 0)};
}

/* The table that the value, or every operand of it if it is a phi, comes from. */
static NodeId common_table(Function *fn, NodeId value)
{
    if (node_op(fn, value) != OP_PHI)
        return find_lookup(fn, value).table;
    NodeId table = find_lookup(fn, operand(fn, value, 0)).table;
    for (uint32_t i = 1; table && i < operand_count(fn, value); i++)
        if (find_lookup(fn, operand(fn, value, i)).table != table)
            return NO_NODE;
    return table;
}

static NodeId build_index(Function *fn, NodeId value)
{
    if (node_op(fn, value) != OP_PHI)
        return find_lookup(fn, value).index;
    NodeId index = build_phi(fn, fn->nodes[value].block, TYPE_I64);
    for (uint32_t i = 0; i < operand_count(fn, value); i++)
        append_operand(fn, index, find_lookup(fn, operand(fn, value, i)).index);
    return index;
}

void skip_label_table(Function *fn, NodeId id, Arena scratch)
{
    NodeId value = operand(fn, id, 0), table = common_table(fn, value);
    uint64_t offset;
    const Symbol *symbol = table ? constant_data(fn, table, 8, &offset) : NULL;
    if (!symbol || symbol->size > 8 * MAX_ENTRIES)
        return;
    uint64_t *entries = arena_raw_array(&scratch, uint64_t, symbol->size / 8);
    if (!read_data(symbol, 0, (uint8_t *)entries, symbol->size / 8 * 8))
        return;

    SwitchCases *cases = switch_cases(fn, id), by_index = {0};
    Table successors = {0};
    for (uint32_t i = 0; i < cases->count; i++)
        *table_slot(&scratch, &successors, cases->items[i].value) = cases->items[i].successor;
    for (uint64_t i = 0; i < symbol->size / 8; i++) {
        uint32_t taken = table_get(&successors, entries[i] & low_mask(lane_bits(node_type(fn, value))));
        if (taken)
            list_push(&fn->arena, &by_index, (SwitchCase){i, taken});
    }
    *cases = by_index;
    set_operand(fn, id, 0, build_index(fn, value));
}
