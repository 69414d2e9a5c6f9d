/* GNU C's asm statements. The constraints' letters are the target's to judge. */
#include "parse/parser.h"

/* Of alternatives that commas separate the first is taken, but memory is where one allows it and no register would do.
 */
static bool goes_in_memory(const AssemblyOperand *operand)
{
    const CType *type = operand->value->type;
    bool is_unwieldy = (is_record(type) || is_integer_ctype(type) || is_floating(type)) &&
                       (type->size > 8 || !is_power_of_two(type->size));
    return strspn(operand->constraint, "=+&%moV<>") == strcspn(operand->constraint, ",") ||
           (is_unwieldy && operand->value->is_lvalue && !bit_field_of(operand->value) &&
            strpbrk(operand->constraint, "mogX"));
}

static AssemblyOperand parse_operand(Parser *parser, bool is_output)
{
    Sema *sema = &parser->sema;
    AssemblyOperand operand = {0};
    if (accept(parser, '[')) {
        operand.name = expect_identifier(parser);
        expect(parser, ']');
    }
    SourcePosition position = here(parser);
    operand.constraint = text_of(sema, parse_text(parser));
    if (is_output != (strpbrk(operand.constraint, "=+") != NULL))
        fail(sema, position,
             is_output ? "an output's constraint needs '=' or '+'" : "an input's constraint cannot have '=' or '+'");
    expect(parser, '(');
    operand.value = parse_full_expression(parser);
    expect(parser, ')');
    if (is_output && !operand.value->is_lvalue)
        fail(sema, operand.value->position, "an asm output must be an object");
    operand.is_in_memory = goes_in_memory(&operand);
    if (operand.is_in_memory) {
        if (!operand.value->is_lvalue || bit_field_of(operand.value))
            fail(sema, operand.value->position, "a memory operand must be an object, and no bit-field");
        mark_address_taken(operand.value);
    } else if (is_output) {
        note_assignment(sema, operand.value, operand.value->position);
    } else {
        operand.value = as_value(sema, operand.value);
    }
    return operand;
}

static bool is_at_section_end(const Parser *parser) { return is_at(parser, ':') || is_at(parser, ')'); }

static void parse_operands(Parser *parser, AssemblyStatement *assembly, bool are_outputs)
{
    for (bool has_more = accept(parser, ':') && !is_at_section_end(parser); has_more; has_more = accept(parser, ',')) {
        AssemblyOperand operand = parse_operand(parser, are_outputs);
        list_push(parser->sema.arena, &assembly->operands, operand);
    }
}

void parse_assembly_statement(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    AssemblyStatement *assembly = arena_new(sema->arena, AssemblyStatement);
    while (is_at(parser, TOKEN_VOLATILE) || is_at(parser, TOKEN_INLINE))
        advance(parser);
    if (is_at(parser, TOKEN_GOTO))
        fail(sema, here(parser), "'asm goto' is not supported");
    expect(parser, '(');
    assembly->text = text_of(sema, parse_text(parser));
    assembly->is_extended = is_at(parser, ':');
    parse_operands(parser, assembly, true);
    assembly->output_count = assembly->operands.count;
    parse_operands(parser, assembly, false);
    for (bool has_more = accept(parser, ':') && !is_at_section_end(parser); has_more; has_more = accept(parser, ',')) {
        const char *clobber = text_of(sema, parse_text(parser));
        list_push(sema->arena, &assembly->clobbers, clobber);
    }
    expect(parser, ')');
    expect(parser, ';');
    add_statement(parser, STATEMENT_ASSEMBLY, NULL, position)->assembly = assembly;
}
