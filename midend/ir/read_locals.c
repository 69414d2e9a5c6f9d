/* A function's names, and the operands that mention them. A name used before its definition gets a stand-in node,
 * which the definition replaces. */
#include "ir/reader.h"

static Local *find_local(Reader *reader, Name name, const char *place)
{
    uint32_t *index = table_slot(reader->arena, &reader->local_indices, name);
    if (!*index) {
        list_push(reader->arena, &reader->locals, (Local){.first_mention = place});
        *index = reader->locals.count;
    }
    return &reader->locals.items[*index - 1];
}

Local *read_local(Reader *reader)
{
    const char *place = reader->next;
    require_word(reader, "%");
    return find_local(reader, read_name(reader), place);
}

Local *define_local(Reader *reader, Name name, const char *place)
{
    Local *local = find_local(reader, name, place);
    if (!local->first_mention)
        FAIL_AT(reader, place, "'%s' is defined twice", name_text(reader->module->names, name));
    local->first_mention = NULL;
    return local;
}

void define_value(Reader *reader, Name name, NodeId value, const char *place)
{
    Local *local = define_local(reader, name, place);
    if (local->block || (local->value && node_type(reader->fn, local->value) != node_type(reader->fn, value)))
        FAIL_AT(reader, place, "the name was used earlier with another type");
    bool is_circular = value == local->value;
    for (uint32_t i = 0; local->value && i < operand_count(reader->fn, value); i++)
        is_circular |= operand(reader->fn, value, i) == local->value;
    if (is_circular)
        FAIL_AT(reader, place, "only a phi may depend on itself");
    if (local->value)
        replace_node(reader->fn, local->value, value);
    local->value = value;
}

BlockId block_of_local(Reader *reader, Local *local)
{
    if (local->value || local->aggregate)
        FAIL(reader, "a value cannot serve as a label");
    return local->block = local->block ? local->block : create_block(reader->fn);
}

BlockId read_label(Reader *reader)
{
    require_word(reader, "label");
    return block_of_local(reader, read_local(reader));
}

NodeId read_value(Reader *reader, Type type)
{
    Function *fn = reader->fn;
    const char *place = reader->next;
    NodeId value;
    SymbolId symbol;
    int64_t addend;
    if (*place == '%') {
        Local *local = read_local(reader);
        if (local->first_mention && !local->value && !local->block)
            local->value = build_leaf(fn, OP_PARAMETER, type, UINT32_MAX - reader->locals.count);
        value = resolve(fn, local->value);
    } else if (take_word(reader, "poison")) {
        value = build_poison(fn, type);
    } else if (take_address(reader, &symbol, &addend)) {
        require_declared(reader, symbol);
        value = build_offset(fn, build_global(fn, symbol), addend);
    } else {
        Wide lanes[MAX_LANES];
        read_lanes(reader, type, lanes);
        value = build_constant_lanes(fn, type, lanes);
    }
    if (node_type(fn, value) != type)
        FAIL_AT(reader, place, "the value does not have the type given for it");
    return value;
}

NodeId read_typed_value(Reader *reader) { return read_value(reader, read_type(reader)); }

NodeId read_next_value(Reader *reader)
{
    require_word(reader, ",");
    return read_typed_value(reader);
}

Aggregate read_aggregate(Reader *reader)
{
    Results results = read_results(reader);
    Aggregate aggregate = {.count = results.count};
    const char *place = reader->next;
    if (take_word(reader, "poison") || take_word(reader, "undef")) {
        for (uint32_t i = 0; i < results.count; i++)
            aggregate.fields[i] = build_poison(reader->fn, results.items[i].type);
        return aggregate;
    }
    uint32_t index = read_local(reader)->aggregate;
    if (!index)
        FAIL_AT(reader, place, "expected a structure that is defined above");
    return reader->aggregates.items[index - 1];
}
