/* _Generic and the builtins, whose arguments may be types, member names or operands that are not evaluated. */
#include "parse/parser.h"
#include "sema/builtins.h"

Expression *parse_generic_selection(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    expect(parser, '(');
    const CType *type = starts_type(parser, parser->token)
                            ? parse_type_name(parser)
                            : as_value(sema, parse_unevaluated(parser, parse_assignment))->type->plain;
    Expression *chosen = NULL, *otherwise = NULL;
    List(const CType *) seen = {0};
    expect(parser, ',');
    do {
        SourcePosition start = here(parser);
        const CType *candidate = accept(parser, TOKEN_DEFAULT) ? NULL : parse_type_name(parser);
        if (candidate && (candidate->is_variably_modified || !candidate->is_complete))
            fail(sema, start, "a choice of _Generic needs a complete type of fixed size, not '%s'",
                 spell(sema, candidate));
        expect(parser, ':');
        Expression *value = parse_assignment(parser);
        for (uint32_t i = 0; i < seen.count; i++)
            if (candidate && seen.items[i] ? are_compatible(candidate, seen.items[i]) : candidate == seen.items[i])
                fail(sema, start, "this _Generic already has a choice for '%s'",
                     candidate ? spell(sema, candidate) : "default");
        list_push(sema->arena, &seen, candidate);
        if (!candidate)
            otherwise = value;
        else if (are_compatible(candidate, type))
            chosen = value;
    } while (accept(parser, ','));
    expect(parser, ')');
    if (!chosen && !otherwise)
        fail(sema, position, "this _Generic has no choice for '%s'", spell(sema, type));
    return chosen ? chosen : otherwise;
}

/* The address of the member within an object at address zero. */
static Expression *parse_offsetof(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    Expression *null = integer_constant(sema, pointer_to(&sema->types, parse_type_name(parser)), 0, position);
    Expression *object = make_dereference(sema, null, position);
    expect(parser, ',');
    uint32_t nesting = parser->around.nesting;
    do {
        enter_nesting(parser);
        position = here(parser);
        object = make_member(sema, object, expect_identifier(parser), false, position);
        while (is_at(parser, '[') && object->type->kind == C_ARRAY) {
            advance(parser);
            object = make_subscript(sema, object, parse_full_expression(parser), position);
            expect(parser, ']');
        }
    } while (accept(parser, '.'));
    parser->around.nesting = nesting;
    Expression *offset = convert(sema, make_address(sema, object, position), basic_type(sema, C_UNSIGNED_LONG));
    offset->is_loose = false;
    return offset;
}

static Expression *parse_types_compatible(Parser *parser)
{
    const CType *first = parse_type_name(parser);
    expect(parser, ',');
    bool answer = are_compatible_unqualified(first, parse_type_name(parser));
    return integer_constant(&parser->sema, basic_type(&parser->sema, C_INT), answer, here(parser));
}

static Expression *parse_choice(Parser *parser)
{
    bool takes_first = parse_integer_constant(parser, "the condition of __builtin_choose_expr")->bits != 0;
    expect(parser, ',');
    Expression *first = parse_assignment(parser);
    expect(parser, ',');
    Expression *second = parse_assignment(parser);
    return takes_first ? first : second;
}

static Expression *parse_vector_conversion(Parser *parser)
{
    Sema *sema = &parser->sema;
    Expression *value = as_rvalue(sema, parse_assignment(parser));
    expect(parser, ',');
    CType *type = parse_type_name(parser);
    if (value->type->kind != C_VECTOR || type->kind != C_VECTOR || value->type->length != type->length)
        fail(sema, value->position, "cannot convert '%s' to '%s' lane by lane", spell(sema, value->type),
             spell(sema, type));
    return convert(sema, value, type);
}

static bool fits_in_register(const CType *type) { return is_scalar(type) || type->kind == C_VECTOR; }

static Expression *parse_bit_cast(Parser *parser)
{
    Sema *sema = &parser->sema;
    Expression *sizes;
    CType *type = parse_sized_type_name(parser, &sizes);
    expect(parser, ',');
    Expression *value = as_rvalue(sema, parse_assignment(parser));
    if (!fits_in_register(type) || !fits_in_register(value->type) || value_bits(type) != value_bits(value->type))
        fail(sema, value->position, "a bit cast from '%s' to '%s' is not supported", spell(sema, value->type),
             spell(sema, type));
    return make_comma(sema, sizes, reinterpret(sema, value, type));
}

static Expression *parse_va_arg(Parser *parser)
{
    Sema *sema = &parser->sema;
    Expression *list = va_list_address(sema, parse_assignment(parser));
    expect(parser, ',');
    SourcePosition position = here(parser);
    Expression *sizes;
    CType *type = parse_sized_type_name(parser, &sizes);
    require_complete(sema, type, position, "this argument");
    if (type->kind == C_ARRAY)
        fail(sema, position, "an argument cannot be an array");
    return make_comma(sema, sizes,
                      new_list_expression(sema, EXPRESSION_BUILTIN, BUILTIN_VA_ARG, type, &list, 1, position));
}

/* Those that hold more than their operands, or shape the graph, are lowering's alone to build. */
static bool can_be_named(Opcode op)
{
    return (op >= OP_FREEZE && op <= OP_EXPECT) || op == OP_MASKED_LOAD || op == OP_MASKED_STORE ||
           op >= OP_GENERIC_COUNT;
}

/* __builtin_operation(type, "name", operands...) */
static Expression *parse_named_operation(Parser *parser)
{
    Sema *sema = &parser->sema;
    CType *type = parse_type_name(parser);
    expect(parser, ',');
    SourcePosition position = here(parser);
    Name name = parse_text(parser);
    Opcode op = find_operation(sema->module, text_of(sema, name), name_length(sema->names, name));
    if (!can_be_named(op))
        fail(sema, position, "this target has no operation '%s' that a program can use", text_of(sema, name));
    if (!fits_in_register(type) && type->kind != C_VOID)
        fail(sema, position, "an operation cannot give '%s'", spell(sema, type));
    uint32_t mark = parser->arguments.count;
    while (accept(parser, ',')) {
        Expression *argument = as_value(sema, parse_assignment(parser));
        if (!fits_in_register(argument->type) || parser->arguments.count - mark == OPERAND_LIMIT)
            fail(sema, argument->position, "an operation cannot take this operand");
        list_push(NULL, &parser->arguments, argument);
    }
    uint32_t count = parser->arguments.count - mark;
    parser->arguments.count = mark;
    Expression *operation =
        make_operation(sema, op, type, count ? parser->arguments.items + mark : NULL, count, position);
    if (!is_in_system_text(sema->diagnostics->sources, position) &&
        (op == OP_SHUFFLE || !suits_definition(sema, operation)))
        fail(sema, position, "the operation '%s' is not declared with these types", text_of(sema, name));
    return operation;
}

static Expression *parse_special_form(Parser *parser, BuiltinKind kind)
{
    switch (kind) {
    case BUILTIN_OFFSETOF: return parse_offsetof(parser);
    case BUILTIN_TYPES_COMPATIBLE: return parse_types_compatible(parser);
    case BUILTIN_CHOOSE: return parse_choice(parser);
    case BUILTIN_CONVERT_VECTOR: return parse_vector_conversion(parser);
    case BUILTIN_BIT_CAST: return parse_bit_cast(parser);
    case BUILTIN_NAMED_OPERATION: return parse_named_operation(parser);
    case BUILTIN_VA_ARG: return parse_va_arg(parser);
    default: return NULL;
    }
}

static Expression *function_name(Sema *sema, SourcePosition position)
{
    const char *text = sema->function ? text_of(sema, sema->function->name) : "";
    return make_string(sema, add_qualifiers(&sema->types, basic_type(sema, C_CHAR), QUALIFIER_CONST), text,
                       strlen(text) + 1, position);
}

/* `__builtin_NAME` for a function that the program has declared, though the table lacks it. */
static Expression *parse_unlisted_builtin(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token name = advance(parser);
    const char *text = text_of(sema, name.name);
    Entity *function = meaning_of(sema, intern_text(sema->names, text + strlen(BUILTIN_PREFIX)))->linked;
    if (!function || function->kind != ENTITY_FUNCTION || function->is_internal ||
        !is_in_system_text(sema->diagnostics->sources, function->position) ||
        function->attributes->flags & (ATTRIBUTE_RETURNS_TWICE | ATTRIBUTE_NORETURN))
        fail(sema, name.position, "the builtin '%s' is not supported", text);
    return entity_expression(sema, function, name.position);
}

Expression *parse_builtin(Parser *parser)
{
    Sema *sema = &parser->sema;
    const char *text = text_of(sema, parser->token.name);
    if (strncmp(text, "__", 2) != 0)
        return NULL;
    BuiltinCall call = {
        .match = find_builtin(sema, parser->token.name), .name = parser->token.name, .position = here(parser)};
    const Builtin *builtin = call.match.builtin;
    const TargetBuiltin *of_target = builtin ? NULL : find_target_builtin(sema->module->target, text);
    if (!builtin && !of_target)
        return has_builtin_prefix(text) ? parse_unlisted_builtin(parser) : NULL;
    advance(parser);
    if (builtin && builtin->kind == BUILTIN_FUNCTION_NAME)
        return function_name(sema, call.position);
    if (builtin && builtin->flags & IN_LIBRARY && !is_at(parser, '('))
        return library_callee(sema, call.name, call.position);
    expect(parser, '(');
    Expression *special = builtin ? parse_special_form(parser, builtin->kind) : NULL;
    if (special) {
        expect(parser, ')');
        return special;
    }
    uint32_t mark = parser->arguments.count;
    list_reserve(NULL, &parser->arguments, mark + 1);
    parse_arguments(parser);
    call.arguments = parser->arguments.items + mark;
    call.count = parser->arguments.count - mark;
    parser->arguments.count = mark;
    return builtin ? make_builtin(sema, &call) : make_target_builtin(sema, of_target, &call);
}
