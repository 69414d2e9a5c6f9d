/* Reads what LLVM writes as a call: calls, operations that it has as intrinsics or not at all, and inline assembly. */
#include "ir/graph.h"
#include "ir/reader.h"
#include "rules/evaluate.h"

static void read_immediate_metadata(Reader *reader, NodeShape *shape)
{
    if (!take_word(reader, ", !shape !{"))
        return;
    shape->immediate = reader->fn->nodes[read_typed_value(reader)].immediate;
    shape->flags = (uint8_t)reader->fn->nodes[read_next_value(reader)].immediate & ~FLAG_POOLED;
    require_word(reader, "}");
}

/* The longest name that the callee's starts with, since suffixes follow it after a dot. */
static Opcode find_intrinsic(Reader *reader, const char *place, const char *name)
{
    bool is_own = name[0] == 'm';
    name = strchr(name, '.') + 1;
    for (const char *end = name + strlen(name); end; end = memrchr(name, '.', (size_t)(end - name))) {
        size_t length = (size_t)(end - name);
        Opcode own = is_own ? find_operation(reader->module, name, length) : OP_NONE;
        bool is_internal = own <= OP_SLOT || own == OP_HIGH || own == OP_JOIN || own == OP_CONCAT;
        if (own >= OP_GENERIC_COUNT ||
            (!is_internal && operation_of(reader->module, own)->operation_class == CLASS_PURE))
            return own;
        for (unsigned op = 0; op < OP_GENERIC_COUNT; op++) {
            const Spelling *spelling = spelling_of(op);
            if (!is_own && spelling->form >= FORM_INTRINSIC && strlen(spelling->name) == length &&
                memcmp(spelling->name, name, length) == 0)
                return op;
        }
    }
    FAIL_AT(reader, place, "unknown operation");
}

/* The verifier knows only the generic operations. */
static void check_target_operation(Reader *reader, const char *place, NodeShape shape, const Type *types,
                                   uint32_t count)
{
    const RuleSet *set = reader->module->target->rules;
    const Definition *definition = definition_at(set, shape.op);
    if (!definition->is_variadic && !fits_signature(set, shape.op, types, count, shape.type))
        FAIL_AT(reader, place, "the operands or the result have the wrong type");
    if (definition->features & ~symbol_at(reader->module, reader->fn->symbol)->features)
        FAIL_AT(reader, place, "'%s' needs a processor feature that this function lacks",
                rule_text(set, definition->name));
}

typedef struct {
    NodeId values[MAX_FLOATING_OPERANDS];
    Type types[MAX_FLOATING_OPERANDS];
    uint32_t count;
    uint32_t alignment; /* the least among the pointers */
} Arguments;

static Arguments read_intrinsic_arguments(Reader *reader)
{
    Arguments arguments = {.alignment = UINT32_MAX};
    for (require_word(reader, "("); !take_word(reader, ")"); arguments.count++) {
        if (arguments.count > 0)
            require_word(reader, ",");
        if (arguments.count == COUNT_OF(arguments.values))
            FAIL(reader, "too many operands");
        Parameter parameter = {.type = read_type(reader), .alignment = 1};
        read_attributes(reader, &parameter);
        if (is_pointer(parameter.type) && parameter.alignment < arguments.alignment)
            arguments.alignment = parameter.alignment;
        arguments.types[arguments.count] = parameter.type;
        arguments.values[arguments.count] = read_value(reader, parameter.type);
    }
    return arguments;
}

/* Turns the constant arguments that are flags or an immediate here into those. Returns how many operands are left. */
static uint32_t absorb_arguments(Reader *reader, const char *place, NodeShape *shape, const Arguments *arguments)
{
    const Function *fn = reader->fn;
    const NodeId *values = arguments->values;
    switch (shape->op) {
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ:
        if (is_constant_equal_to(fn, values[1], 1))
            shape->flags = shape->op == OP_ABS ? FLAG_NSW : FLAG_NONZERO;
        return arguments->count > 0;
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
        if (arguments->count > 0 && !is_constant_equal_to(fn, values[0], 0))
            FAIL_AT(reader, place, "only the function's own frame, level 0, is supported");
        return 0;
    case OP_PREFETCH:
        shape->immediate = (fn->nodes[values[1]].immediate & 1) << 2 | (fn->nodes[values[2]].immediate & 3);
        return arguments->count > 0;
    default: return arguments->count;
    }
}

static NodeId build_bulk_access(Function *fn, NodeShape shape, const Arguments *arguments)
{
    const NodeId *values = arguments->values;
    Access access = aligned_access(arguments->alignment);
    access.is_volatile = is_constant_equal_to(fn, values[3], 1);
    bool is_swapped = shape.op == OP_MASKED_STORE;
    return build_access(fn, shape.op, shape.type, access,
                        (NodeId[]){values[is_swapped], values[!is_swapped], values[2]}, 3);
}

static NodeId read_intrinsic(Reader *reader, Results results)
{
    Function *fn = reader->fn;
    const char *place = reader->next;
    require_word(reader, "@");
    NodeShape shape = {.op = find_intrinsic(reader, place, name_text(reader->module->names, read_name(reader)))};
    shape.type = results.count ? results.items[results.count - 1].type : TYPE_VOID;
    Arguments arguments = read_intrinsic_arguments(reader);
    if (shape.op >= OP_GENERIC_COUNT) {
        check_target_operation(reader, place, shape, arguments.types, arguments.count);
        read_immediate_metadata(reader, &shape);
    }
    if (shape.op == OP_VA_START && !function_signature(fn)->is_variadic)
        FAIL_AT(reader, place, "va_start needs a function with a variable argument list");
    uint32_t count = absorb_arguments(reader, place, &shape, &arguments);
    bool is_trapping = operation_of(reader->module, shape.op)->operation_class == CLASS_TRAPPING;
    if (count < (is_bulk_access(shape.op) ? 3 : is_trapping))
        FAIL_AT(reader, place, "too few operands");
    if (is_bulk_access(shape.op))
        return build_bulk_access(fn, shape, &arguments);
    NodeId node = build_node(fn, shape, arguments.values, count);
    if (spelling_of(shape.op)->form == FORM_OVERFLOW && results.count == 2 && count == 2) {
        Opcode op = shape.op == OP_SSUBO ? OP_SUB : shape.op == OP_UMULO || shape.op == OP_SMULO ? OP_MUL : OP_ADD;
        reader->aggregate = (Aggregate){{build_binary(fn, op, arguments.values[0], arguments.values[1]), node}, 2};
    }
    return node;
}

static InlineAssembly read_assembly(Reader *reader, const Results *results)
{
    Arena *arena = &reader->module->arena;
    Output text = {0};
    take_word(reader, "sideeffect");
    const char *written = read_string(reader, NULL);
    require_word(reader, ",");
    const char *place = reader->next;
    char *rest = read_string(reader, NULL);
    translate_llvm_template(&text, written);
    InlineAssembly assembly = {.text = arena_string(arena, output_text(&text), text.length)};
    output_free(&text);

    AsmOperand *operands = arena_array(arena, AsmOperand, strlen(rest) + 1);
    const char **clobbers = arena_array(arena, const char *, strlen(rest) + 1);
    uint32_t output_count = 0;
    for (char *item; rest && *rest && (item = strsep(&rest, ","));) {
        if (strncmp(item, "~{", 2) == 0) {
            item += 2;
            clobbers[assembly.clobber_count++] = strsep(&item, "}");
            continue;
        }
        for (char *bar = item; (bar = strchr(bar, '|'));)
            *bar = ',';
        AsmOperand *operand = &operands[assembly.operand_count++];
        operand->constraint = item + strspn(item, "=*");
        operand->kind = strchr(item, '*') ? ASM_MEMORY : *item == '=' ? ASM_OUTPUT : ASM_INPUT;
        if (operand->kind == ASM_OUTPUT && output_count++ < results->count)
            operand->type = results->items[output_count - 1].type;
    }
    if (output_count != results->count)
        FAIL_AT(reader, place, "the constraints name %u outputs, but the type has %u", output_count, results->count);
    assembly.operands = operands;
    assembly.clobbers = clobbers;
    return assembly;
}

static NodeId build_assembly(Reader *reader, InlineAssembly assembly, Type type, NodeList inputs)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < assembly.operand_count; i++)
        if (assembly.operands[i].kind != ASM_OUTPUT && count++ < inputs.count)
            ((AsmOperand *)assembly.operands)[i].type = node_type(reader->fn, inputs.items[count - 1]);
    if (count != inputs.count)
        FAIL(reader, "the constraints name %u inputs, but there are %u", count, inputs.count);
    NodeShape shape = {OP_ASM, 0, type, {reader->module->assemblies.count}};
    list_push(&reader->module->arena, &reader->module->assemblies, assembly);
    return build_node(reader->fn, shape, inputs.items, inputs.count);
}

NodeId read_call(Reader *reader)
{
    Function *fn = reader->fn;
    Results results = read_results(reader);
    if (is_intrinsic_name(reader->next))
        return read_intrinsic(reader, results);
    Signature signature = {.results = results.items, .result_count = results.count};
    if (take_word(reader, "(")) {
        for (; *reader->next != ')' && !(signature.is_variadic = take_word(reader, "..."));
             take_word(reader, ","), signature.fixed_count++)
            read_type(reader);
        require_word(reader, ")");
    }
    bool is_assembly = take_word(reader, "asm");
    InlineAssembly assembly = is_assembly ? read_assembly(reader, &results) : (InlineAssembly){0};
    NodeId callee = is_assembly ? NO_NODE : read_value(reader, TYPE_POINTER);
    List(Parameter) parameters = {0};
    NodeList arguments = {0};
    for (require_word(reader, "("); !take_word(reader, ")");) {
        if (arguments.count > 0)
            require_word(reader, ",");
        list_push(reader->arena, &parameters, read_parameter(reader));
        if (signature.is_variadic && !has_addresses(list_last(&parameters).type))
            FAIL(reader, "a variadic function cannot take a vector of i1");
        list_push(reader->arena, &arguments, read_value(reader, list_last(&parameters).type));
    }
    if (signature.fixed_count > parameters.count)
        FAIL(reader, "the call has too few arguments");
    signature.parameters = parameters.items;
    signature.parameter_count = parameters.count;
    Type type = results.count > 1 ? TYPE_TUPLE : results.items[0].type;
    NodeId call = is_assembly ? build_assembly(reader, assembly, type, arguments)
                              : build_call(fn, intern_signature(reader->module, &signature), callee, arguments.items,
                                           arguments.count);
    for (uint32_t i = 0; type == TYPE_TUPLE && i < results.count; i++)
        reader->aggregate.fields[reader->aggregate.count++] = build_result(fn, call, i, results.items[i].type);
    if (take_word(reader, "#"))
        read_number(reader, UINT32_MAX);
    return call;
}
