/* Reads a function's instructions. Phis get their operands at the end, when all edges are known, and the verifier has
 * the last word. */
#include "ir/reader.h"
#include "rules/rules.h"

typedef struct {
    NodeId phi, value;
    BlockId from;
} Incoming;

typedef struct {
    Reader *reader;
    Function *fn;
    List(Incoming) incoming;
} Body;

/* ---- Memory ---- */

static NodeId read_access(Reader *reader, Opcode op)
{
    take_word(reader, "atomic");
    Access access = {.is_volatile = take_word(reader, "volatile")};
    if (op == OP_ATOMIC_UPDATE)
        access.update = (uint8_t)take_keyword(reader, update_words);
    NodeId operands[3] = {0};
    uint32_t count = op == OP_LOAD ? 1 : op == OP_COMPARE_EXCHANGE ? 3 : 2;
    Type type = op == OP_LOAD ? read_type(reader) : TYPE_VOID;
    for (uint32_t i = 0; i < count; i++)
        operands[op == OP_STORE ? 1 - i : i] =
            i > 0 || op == OP_LOAD ? read_next_value(reader) : read_typed_value(reader);
    if (op != OP_LOAD && op != OP_STORE)
        type = node_type(reader->fn, operands[1]);
    access.ordering = (uint8_t)take_keyword(reader, ordering_words);
    take_keyword(reader, ordering_words);
    access.alignment_log2 = take_word(reader, ", align") ? aligned_access(read_alignment(reader)).alignment_log2 : 0;
    if (take_word(reader, ", !alias !{ i32")) {
        access.alias_class = (uint8_t)read_number(reader, UINT8_MAX);
        if (take_word(reader, ", i32")) /* a scope, which nothing looks at */
            read_number(reader, UINT16_MAX);
        require_word(reader, "}");
    }
    NodeId node = build_access(reader->fn, op, type, access, operands, count);
    if (op == OP_COMPARE_EXCHANGE)
        reader->aggregate = (Aggregate){{node, build_compare(reader->fn, OP_EQ, node, operands[1])}, 2};
    return node;
}

static NodeId read_allocation(Reader *reader)
{
    Function *fn = reader->fn;
    uint64_t size = read_type_size(reader);
    NodeId count = take_word(reader, ", i64") ? read_value(reader, TYPE_I64) : NO_NODE;
    uint32_t alignment = take_word(reader, ", align") ? read_alignment(reader) : 16;
    if (take_word(reader, ", addrspace"))
        skip_bracketed_text(reader);
    if (!count)
        return build_slot(fn, size, alignment);
    if (size != 1)
        count = build_with_integer(fn, OP_MUL, count, (int64_t)size);
    Type type = pointer_in_space(reader->module, reader->module->target->stack_space);
    return build_node(fn, (NodeShape){OP_ALLOCA, 0, type, {alignment}}, &count, 1);
}

static NodeId read_element_address(Reader *reader)
{
    take_word(reader, "inbounds");
    take_word(reader, "nusw");
    unsigned flags = take_word(reader, "nuw") ? FLAG_NUW : 0;
    uint64_t size = read_type_size(reader);
    NodeId base = read_next_value(reader), offset = read_next_value(reader);
    if (size != 1)
        offset = build_with_integer(reader->fn, OP_MUL, offset, (int64_t)size);
    return build_flagged(reader->fn, OP_PTRADD, flags, base, offset);
}

/* ---- Control flow ---- */

static NodeId read_phi(Body *body)
{
    Reader *reader = body->reader;
    Function *fn = body->fn;
    Type type = read_type(reader);
    NodeId phi = build_node(fn, (NodeShape){.op = OP_PHI, .type = type}, NULL, 0);
    require_word(reader, "[");
    do {
        Incoming incoming = {phi, read_value(reader, type), NO_BLOCK};
        require_word(reader, ",");
        incoming.from = block_of_local(reader, read_local(reader));
        list_push(reader->arena, &body->incoming, incoming);
        require_word(reader, "]");
    } while (take_word(reader, ", ["));
    return phi;
}

static void read_branch(Reader *reader)
{
    Function *fn = reader->fn;
    if (!take_word(reader, "i1")) {
        build_jump(fn, read_label(reader));
        return;
    }
    NodeId condition = read_value(reader, TYPE_I1);
    require_word(reader, ",");
    BlockId if_true = read_label(reader);
    require_word(reader, ",");
    build_branch(fn, condition, if_true, read_label(reader));
    if (take_word(reader, ", !prof !{ !\"branch_weights\" , i32")) {
        uint64_t taken = read_number(reader, UINT32_MAX);
        require_word(reader, ", i32");
        fn->nodes[terminator(fn, fn->cursor.block)].immediate =
            taken > read_number(reader, UINT32_MAX) ? HINT_LIKELY : HINT_UNLIKELY;
        require_word(reader, "}");
    }
}

static void read_switch(Reader *reader)
{
    Function *fn = reader->fn;
    NodeId value = read_typed_value(reader);
    require_word(reader, ",");
    NodeId node = build_switch(fn, value, read_label(reader));
    Table seen = {0};
    for (require_word(reader, "["); !take_word(reader, "]");) {
        const char *place = reader->next;
        NodeId label = read_typed_value(reader);
        if (!is_simple_constant(fn, label) || node_type(fn, label) != node_type(fn, value) ||
            (*table_slot(reader->arena, &seen, label))++)
            FAIL_AT(reader, place, "a case must be a new constant of the switch's type");
        require_word(reader, ",");
        add_switch_case(fn, node, fn->nodes[label].immediate, read_label(reader));
    }
}

static void read_return(Reader *reader)
{
    const char *place = reader->next;
    Aggregate results = {0};
    if (*place == '{')
        results = read_aggregate(reader);
    else if (!take_word(reader, "void"))
        results = (Aggregate){{read_typed_value(reader)}, 1};
    const Signature *signature = function_signature(reader->fn);
    bool fits = results.count == signature->result_count;
    for (uint32_t i = 0; fits && i < results.count; i++)
        fits = node_type(reader->fn, results.fields[i]) == signature->results[i].type;
    if (!fits)
        FAIL_AT(reader, place, "the function returns another type");
    build_return(reader->fn, results.fields, results.count);
}

/* ---- Instructions ---- */

static uint8_t read_flags(Reader *reader, Opcode op)
{
    uint8_t flags = 0;
    for (uint32_t flag; (flag = take_keyword(reader, node_flag_words));)
        flags |= flag;
    take_word(reader, "nneg");
    return flags & definition_at(&generic_rules, op)->flags;
}

static NodeId read_typed_form(Reader *reader, Opcode op)
{
    Function *fn = reader->fn;
    NodeId operands[3] = {read_typed_value(reader)};
    uint32_t count = op == OP_FREEZE || op == OP_FNEG ? 1 : op == OP_EXTRACT ? 2 : 3;
    for (uint32_t i = 1; i < count; i++)
        operands[i] = read_next_value(reader);
    Type type = node_type(fn, operands[op == OP_SELECT]);
    NodeId *last = &operands[count - 1];
    if ((op == OP_EXTRACT || op == OP_INSERT) && is_simple_constant(fn, *last))
        *last = build_constant(fn, TYPE_I32, fn->nodes[*last].immediate);
    if (op == OP_SHUFFLE) {
        type = with_lane_type(node_type(fn, *last), type);
        NodeId source = operands[0];
        if (is_constant_equal_to(fn, *last, 0) && node_op(fn, source) == OP_INSERT &&
            is_constant_equal_to(fn, operand(fn, source, 2), 0))
            return BUILD(fn, OP_SPLAT, type, operand(fn, source, 1));
    }
    return build_node(fn, (NodeShape){.op = op, .type = op == OP_EXTRACT ? lane_type(type) : type}, operands, count);
}

static NodeId read_regular_form(Reader *reader, Opcode op, bool is_swapped)
{
    Form form = spelling_of(op)->form;
    uint8_t flags = read_flags(reader, op);
    if (form == FORM_TYPED)
        return read_typed_form(reader, op);
    NodeId first = read_typed_value(reader);
    if (form == FORM_CAST) {
        require_word(reader, "to");
        return build_cast(reader->fn, op, read_type(reader), first);
    }
    require_word(reader, ",");
    NodeId second = read_value(reader, node_type(reader->fn, first));
    if (form == FORM_BINARY)
        return build_flagged(reader->fn, op, flags, first, second);
    return is_swapped ? build_compare(reader->fn, op, second, first) : build_compare(reader->fn, op, first, second);
}

static NodeId read_spelt_operation(Reader *reader)
{
    static const Keyword swapped[] = {{OP_ULT, "icmp ugt"},  {OP_ULE, "icmp uge"},  {OP_SLT, "icmp sgt"},
                                      {OP_SLE, "icmp sge"},  {OP_FOLT, "fcmp ogt"}, {OP_FOLE, "fcmp oge"},
                                      {OP_FULT, "fcmp ugt"}, {OP_FULE, "fcmp uge"}, {0}};
    uint32_t op = take_keyword(reader, swapped);
    if (op)
        return read_regular_form(reader, op, true);
    for (op = 0; op < OP_GENERIC_COUNT; op++)
        if (spellings[op].form != FORM_OWN && spellings[op].form < FORM_INTRINSIC &&
            take_word(reader, spellings[op].name))
            return read_regular_form(reader, op, false);
    FAIL(reader, "expected an instruction");
}

static NodeId read_field_operation(Reader *reader, bool is_insertion)
{
    Aggregate aggregate = read_aggregate(reader);
    NodeId value = is_insertion ? read_next_value(reader) : NO_NODE;
    require_word(reader, ",");
    NodeId *field = &aggregate.fields[read_number(reader, aggregate.count ? aggregate.count - 1 : 0)];
    if (!is_insertion)
        return *field;
    *field = value;
    reader->aggregate = aggregate;
    return value;
}

static NodeId read_operation(Body *body)
{
    static const Keyword accesses[] = {
        {OP_LOAD, "load"}, {OP_STORE, "store"}, {OP_ATOMIC_UPDATE, "atomicrmw"}, {OP_COMPARE_EXCHANGE, "cmpxchg"}, {0}};
    Reader *reader = body->reader;
    Function *fn = body->fn;
    uint32_t op = take_keyword(reader, accesses);
    if (op)
        return read_access(reader, op);
    /* The passes find tail calls again, so that a false mark can do no harm. */
    if (take_word(reader, "call") || take_word(reader, "tail call"))
        return read_call(reader);
    if (take_word(reader, "phi"))
        return read_phi(body);
    if (take_word(reader, "getelementptr"))
        return read_element_address(reader);
    if (take_word(reader, "alloca"))
        return read_allocation(reader);
    if (take_word(reader, "extractvalue"))
        return read_field_operation(reader, false);
    if (take_word(reader, "insertvalue"))
        return read_field_operation(reader, true);

    if (take_word(reader, "br"))
        read_branch(reader);
    else if (take_word(reader, "switch"))
        read_switch(reader);
    else if (take_word(reader, "ret"))
        read_return(reader);
    else if (take_word(reader, "unreachable"))
        build_unreachable(fn);
    else if (take_word(reader, "fence syncscope(\"singlethread\") seq_cst"))
        build_access(fn, OP_FENCE, TYPE_VOID, (Access){.ordering = ORDER_RELAXED}, NULL, 0);
    else if (take_word(reader, "fence"))
        build_access(fn, OP_FENCE, TYPE_VOID, (Access){.ordering = (uint8_t)take_keyword(reader, ordering_words)}, NULL,
                     0);
    else
        return read_spelt_operation(reader);
    return NO_NODE;
}

static void read_instruction(Body *body)
{
    Reader *reader = body->reader;
    const char *place = reader->next;
    body->fn->position = position_of(reader, place);
    Name name = take_word(reader, "%") ? read_name(reader) : NO_NAME;
    if (name)
        require_word(reader, "=");
    reader->aggregate.count = 0;
    NodeId first_new = body->fn->node_count, value = read_operation(body);
    for (NodeId id = first_new; id < body->fn->node_count; id++)
        if (!is_well_typed(body->fn, id, true))
            FAIL_AT(reader, place, "the operands or the result have the wrong type");
    if (name && reader->aggregate.count > 0) {
        list_push(reader->arena, &reader->aggregates, reader->aggregate);
        Local *local = define_local(reader, name, place);
        if (local->value || local->block)
            FAIL_AT(reader, place, "the name was used earlier with another type");
        local->aggregate = reader->aggregates.count;
    } else if (name) {
        if (node_type(body->fn, value) == TYPE_VOID)
            FAIL_AT(reader, place, "the instruction has no value to name");
        define_value(reader, name, value, place);
    }
    while (take_word(reader, ", !")) { /* metadata that only describes */
        read_name(reader);
        require_word(reader, "!");
        read_number(reader, UINT32_MAX);
    }
}

static void complete_phis(Body *body)
{
    Function *fn = body->fn;
    Table values = {0};
    for (uint32_t i = 0; i < body->incoming.count; i++) {
        Incoming incoming = body->incoming.items[i];
        *table_slot(body->reader->arena, &values, pair_key(incoming.phi, incoming.from)) = incoming.value;
    }
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_PHI (fn, block, phi) {
            for (uint32_t i = 0; i < predecessor_count(fn, block); i++) {
                NodeId value = table_get(&values, pair_key(phi, predecessor(fn, block, i)));
                if (!value)
                    report_fatal(fn->module->diagnostics, fn->nodes[phi].position,
                                 "the phi lacks a value for one predecessor");
                append_operand(fn, phi, value);
            }
        }
    }
}

/* The verifier follows only live nodes, and the sweep for dead ones expects a phi in every cycle. So nodes are peeled
 * off, users first, until only cycles can be left. */
static bool has_floating_cycle(const Function *fn, Arena scratch)
{
    uint32_t *user_counts = arena_array(&scratch, uint32_t, fn->node_count), left = 0;
    for (NodeId id = 1; id < fn->node_count; id++)
        for (uint32_t i = 0; node_op(fn, id) != OP_NONE && !is_pinned(fn, id) && i < operand_count(fn, id); i++, left++)
            user_counts[operand(fn, id, i)]++;
    NodeList free_nodes = {0};
    for (NodeId id = 1; id < fn->node_count; id++)
        if (node_op(fn, id) != OP_NONE && !user_counts[id])
            list_push(&scratch, &free_nodes, id);
    while (free_nodes.count > 0) {
        NodeId id = list_pop(&free_nodes);
        for (uint32_t i = 0; !is_pinned(fn, id) && i < operand_count(fn, id); i++, left--)
            if (--user_counts[operand(fn, id, i)] == 0)
                list_push(&scratch, &free_nodes, operand(fn, id, i));
    }
    return left > 0;
}

static bool is_at_label(const Reader *reader) { return reader->next[strcspn(reader->next, ": \t\n")] == ':'; }

void read_body(Reader *reader, SymbolId symbol, const Name *parameter_names)
{
    Function *fn = reader->fn = create_function(reader->module, symbol);
    Body body = {.reader = reader, .fn = fn};
    for (uint32_t i = 0; i < function_signature(fn)->parameter_count; i++)
        if (parameter_names[i])
            define_value(reader, parameter_names[i], build_parameter(fn, i), reader->next);
    for (bool is_first = true; is_first || *reader->next != '}'; is_first = false) {
        const char *place = reader->next;
        if (!is_first || is_at_label(reader)) {
            Local *local = define_local(reader, read_name(reader), place);
            require_word(reader, ":");
            local->block = is_first ? ENTRY_BLOCK : local->block;
            fn->cursor = at_end(block_of_local(reader, local));
        }
        do
            read_instruction(&body);
        while (operation_of(fn->module, node_op(fn, terminator(fn, fn->cursor.block)))->operation_class !=
               CLASS_TERMINATOR);
    }
    for (uint32_t i = 0; i < reader->locals.count; i++)
        if (reader->locals.items[i].first_mention)
            FAIL_AT(reader, reader->locals.items[i].first_mention, "this name is never defined");
    complete_phis(&body);
    const char *fault =
        has_floating_cycle(fn, *reader->arena) ? "a value depends on itself" : verify_function(fn, *reader->arena);
    if (fault)
        report_fatal(fn->module->diagnostics, symbol_at(fn->module, symbol)->position, "the function is malformed: %s",
                     fault);
    remove_unreachable_blocks(fn, *reader->arena);
    remove_dead_nodes(fn, *reader->arena);
}
