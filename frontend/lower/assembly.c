/* asm statements: operands are sorted into inputs, outputs and memory, and their names become numbers. */
#include "lower/lower.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Lowering *lowering;
    const AssemblyStatement *source;
    SourcePosition position;
    List(AsmOperand) operands;
    NodeList inputs;
} AssemblyLowering;

static NodeId build_assembly(Lowering *lowering, InlineAssembly assembly, Type type, const NodeId *inputs,
                             uint32_t count)
{
    Module *module = lowering->module;
    list_push(&module->arena, &module->assemblies, assembly);
    return build_node(lowering->fn, (NodeShape){.op = OP_ASM, .type = type, .immediate = module->assemblies.count - 1},
                      inputs, count);
}

void emit_compiler_barrier(Lowering *lowering)
{
    static const char *const clobbers[] = {"memory"};
    build_assembly(lowering, (InlineAssembly){.text = "", .clobbers = clobbers, .clobber_count = 1}, TYPE_VOID, NULL,
                   0);
}

/* Writes the number of the operand whose name stands in brackets at `text`. Returns where the brackets end. */
static const char *write_operand_number(const AssemblyLowering *state, Output *out, const char *text)
{
    size_t length = strcspn(++text, "]");
    for (uint32_t i = 0; text[length] && i < state->source->operands.count; i++) {
        Name name = state->source->operands.items[i].name;
        if (name && name_length(state->lowering->module->names, name) == length &&
            strncmp(text_of(state->lowering->sema, name), text, length) == 0) {
            write_unsigned(out, i);
            return text + length + 1;
        }
    }
    report_error(state->lowering->module->diagnostics, state->position, "this asm has no operand named '%.*s'",
                 (int)length, text);
    return text + length;
}

static const char *keep_text(Lowering *lowering, Output *out)
{
    const char *text = arena_string(&lowering->module->arena, output_text(out), out->length);
    output_free(out);
    return text;
}

/* In a basic asm, nothing is special. */
static const char *numbered_template(const AssemblyLowering *state)
{
    Output out = {0};
    for (const char *text = state->source->text; *text;) {
        char character = *text++;
        if (!state->source->is_extended && strchr("%{|}", character))
            write_char(&out, '%');
        write_char(&out, character);
        if (character != '%' || !state->source->is_extended)
            continue;
        if (*text == '%' ||
            (*text && strchr("0123456789[", *text) == NULL && text[1] && strchr("0123456789[", text[1]))) {
            write_char(&out, *text);
            if (*text++ == '%')
                continue;
        }
        if (*text == '[')
            text = write_operand_number(state, &out, text);
        else if (*text >= '0' && *text <= '9' && strtoul(text, NULL, 10) >= state->operands.count)
            report_error(state->lowering->module->diagnostics, state->position, "this asm has no operand %lu",
                         strtoul(text, NULL, 10));
    }
    return keep_text(state->lowering, &out);
}

static const char *plain_constraint(const AssemblyLowering *state, const AssemblyOperand *operand)
{
    const Expression *value = operand->value;
    const Entity *variable = value->kind == EXPRESSION_ENTITY ? value->entity : NULL;
    Output out = {0};
    if (variable && variable->is_register && variable->attributes && variable->attributes->assembly_name) {
        const char *name = text_of(state->lowering->sema, variable->attributes->assembly_name);
        write_format(&out, "%s{%s}", strchr(operand->constraint, '&') ? "&" : "", name + (*name == '%'));
        return keep_text(state->lowering, &out);
    }
    for (const char *text = operand->constraint; *text && *text != ',';) {
        if (*text == '[')
            text = write_operand_number(state, &out, text);
        else if (!strchr("=+%", *text++))
            write_char(&out, text[-1]);
    }
    return keep_text(state->lowering, &out);
}

/* A small structure goes into a register as the integer of its size. */
static Place as_register_operand(const AssemblyLowering *state, Place place)
{
    Lowering *lowering = state->lowering;
    if (is_scalar(place.type) || place.type->kind == C_VECTOR)
        return place;
    CType *integer = is_record(place.type) ? integer_of_size(&lowering->sema->types, place.type->size, false) : NULL;
    if (!integer)
        report_fatal(lowering->module->diagnostics, state->position, "'%s' does not fit in a register",
                     spell(lowering->sema, place.type));
    place.may_alias = true;
    return place_within(lowering, place, integer, 0, NULL);
}

static void add_operand(AssemblyLowering *state, AsmOperandKind kind, Type type, const char *constraint, NodeId input)
{
    list_push(&state->lowering->module->arena, &state->operands, (AsmOperand){kind, type, constraint});
    if (input)
        list_push(state->lowering->scratch, &state->inputs, input);
}

static Place lower_operand(AssemblyLowering *state, const AssemblyOperand *operand, bool is_output)
{
    Lowering *lowering = state->lowering;
    const char *constraint = plain_constraint(state, operand);
    Place place = lower_place(lowering, operand->value);
    if (!operand->is_in_memory) {
        place = as_register_operand(state, place);
        add_operand(state, is_output ? ASM_OUTPUT : ASM_INPUT, ir_type(lowering, place.type), constraint,
                    is_output ? NO_NODE : load_place(lowering, place));
        return place;
    }
    add_operand(state, ASM_MEMORY, type_of(lowering->fn, place.node), constraint, place.node);
    return place;
}

/* An input whose constraint is a number shares the register of that output, so the two must fit it. */
static void check_ties(const AssemblyLowering *state)
{
    enum { WORD_BITS = 64 };
    const AsmOperand *operands = state->operands.items;
    bool *is_tied = arena_array(state->lowering->scratch, bool, state->operands.count);
    for (const AsmOperand *input = operands; input < operands + state->operands.count; input++) {
        if (input->kind != ASM_INPUT || !isdigit((unsigned char)*input->constraint))
            continue;
        unsigned long number = strtoul(input->constraint, NULL, 10);
        const char *fault = NULL;
        if (number >= state->operands.count || operands[number].kind != ASM_OUTPUT)
            fault = "is not an output in a register";
        else if (is_tied[number])
            fault = "has two inputs";
        else if (type_bits(input->type) != type_bits(operands[number].type) &&
                 (type_bits(input->type) > WORD_BITS || type_bits(operands[number].type) > WORD_BITS))
            fault = "differs in size from its input";
        if (fault)
            report_fatal(state->lowering->module->diagnostics, state->position, "operand %lu of this asm %s", number,
                         fault);
        is_tied[number] = true;
    }
}

void lower_assembly(Lowering *lowering, const Statement *statement)
{
    const AssemblyStatement *source = statement->assembly;
    Arena *arena = &lowering->module->arena;
    AssemblyLowering state = {.lowering = lowering, .source = source, .position = statement->position};
    Place *places = arena_raw_array(lowering->scratch, Place, source->operands.count);
    for (uint32_t i = 0; i < source->operands.count; i++)
        places[i] = lower_operand(&state, &source->operands.items[i], i < source->output_count);
    uint32_t result_count = 0;
    Type type = TYPE_VOID;
    for (uint32_t i = 0; i < source->output_count; i++) {
        AsmOperand output = state.operands.items[i];
        if (output.kind == ASM_OUTPUT)
            type = result_count++ ? TYPE_TUPLE : output.type;
        if (output.kind == ASM_OUTPUT && strchr(source->operands.items[i].constraint, '+'))
            add_operand(&state, ASM_INPUT, output.type, arena_format(arena, "%u", i), load_place(lowering, places[i]));
    }
    check_ties(&state);
    uint32_t clobber_count = source->clobbers.count;
    InlineAssembly assembly = {numbered_template(&state), state.operands.items,
                               clobber_count ? arena_copy(arena, source->clobbers.items, clobber_count * sizeof(char *))
                                             : NULL,
                               state.operands.count, clobber_count};
    set_position(lowering, statement->position);
    NodeId node = build_assembly(lowering, assembly, type, state.inputs.items, state.inputs.count);
    NodeId *results = arena_raw_array(lowering->scratch, NodeId, source->output_count);
    for (uint32_t i = 0, index = 0; i < source->output_count; i++)
        results[i] = assembly.operands[i].kind == ASM_OUTPUT
                         ? build_result(lowering->fn, node, index++, assembly.operands[i].type)
                         : NO_NODE;
    for (uint32_t i = 0; i < source->output_count; i++)
        if (results[i])
            store_place(lowering, places[i], results[i]);
}
