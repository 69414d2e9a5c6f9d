/* Declarations (C17 6.7). */
#include "parse/parser.h"
#include "sema/builtins.h"

void parse_static_assertion(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    expect(parser, '(');
    bool holds = parse_integer_constant(parser, "the condition of a static assertion")->bits != 0;
    const Expression *message = accept(parser, ',') ? parse_string(parser) : NULL;
    expect(parser, ')');
    expect(parser, ';');
    if (!holds)
        report_error(sema->diagnostics, position, "static assertion failed%s%s", message ? ": " : "",
                     message ? message->bytes : "");
}

static void add_evaluation(Parser *parser, Expression *expression)
{
    add_statement(parser, STATEMENT_EVALUATE, expression, expression->position);
}

static void evaluate_sizes(Parser *parser)
{
    if (parser->sizes && parser->sema.function)
        add_evaluation(parser, parser->sizes);
    parser->sizes = NULL;
}

static void start_local(Parser *parser, Entity *variable)
{
    Sema *sema = &parser->sema;
    SourcePosition position = variable->position;
    if (variable->type->size_variable) {
        Qualifiers space = sema->module->target->stack_space << ADDRESS_SPACE_SHIFT;
        CType *pointer = pointer_to(&sema->types, with_qualifiers(&sema->types, basic_type(sema, C_VOID), space));
        Expression *stack = make_effect(sema, OP_STACK_SAVE, pointer, NULL, position);
        add_evaluation(parser, save_value(sema, &stack));
        enter_cleanup(parser, variable, make_effect(sema, OP_STACK_RESTORE, basic_type(sema, C_VOID), stack, position));
    }
    add_statement(parser, STATEMENT_DECLARE, NULL, position)->variable = variable;
    if (variable->attributes && variable->attributes->cleanup) {
        if (parser->has_exceptions)
            report_error(sema->diagnostics, position,
                         "'cleanup' is not supported with -fexceptions, since unwinding would skip it");
        Expression *arguments[] = {entity_expression(sema, variable->attributes->cleanup, position),
                                   make_address(sema, entity_expression(sema, variable, position), position)};
        enter_cleanup(parser, variable, make_call(sema, arguments, 2, position));
    }
}

/* `__auto_type x = value`, where x is in scope only afterwards. */
static Entity *parse_inferred_object(Parser *parser, Declaration *declaration)
{
    Sema *sema = &parser->sema;
    if (declaration->type->base || !accept(parser, '='))
        fail(sema, declaration->position, "an inferred type needs a plain name and an initialiser");
    Expression *value = as_value(sema, parse_assignment(parser));
    declaration->type = with_qualifiers(&sema->types, value->type, declaration->type->qualifiers);
    if (declaration->storage == STORAGE_AUTO)
        declaration->storage = STORAGE_NONE;
    Entity *object = declare(sema, declaration);
    require_complete(sema, object->type, object->position, "this variable");
    initialise_with(parser, object, value);
    return object;
}

static bool has_identifier_list(const CType *type)
{
    return type->kind == C_FUNCTION && !type->prototype->has_prototype && type->prototype->parameter_count > 0;
}

static void parse_declared_thing(Parser *parser, Declaration *declaration, const CType *base)
{
    Sema *sema = &parser->sema;
    declaration->is_definition = is_at(parser, '=');
    if (declaration->type->kind == C_FUNCTION && declaration->is_definition)
        fail(sema, here(parser), "a function cannot have an initialiser");
    if (declaration->type != base && has_identifier_list(declaration->type))
        report_warning(sema->diagnostics, declaration->position,
                       "only a function's definition can have parameters without types");
    if (parser->around.header_semicolons == 2 && sema->standard.year < 2023 && declaration->storage &&
        declaration->storage < STORAGE_AUTO)
        fail(sema, declaration->position, "the header of a 'for' can only declare automatic variables");
    evaluate_sizes(parser);
    Entity *entity = declaration->is_inferred ? parse_inferred_object(parser, declaration) : declare(sema, declaration);
    if (accept(parser, '='))
        parse_initialiser(parser, entity);
    else if (declaration->is_constexpr && !declaration->is_definition)
        fail(sema, entity->position, "a constexpr variable needs an initialiser");
    if (entity->kind == ENTITY_LOCAL || entity->has_no_linkage)
        require_complete(sema, entity->type, entity->position, "this variable");
    if (entity->kind == ENTITY_LOCAL)
        start_local(parser, entity);
    if (entity->type->is_variably_modified && (!entity->type->size_variable || entity->kind == ENTITY_TYPEDEF) &&
        sema->function)
        enter_cleanup(parser, entity, NULL);
}

static bool is_at_function_body(Parser *parser, const CType *type)
{
    return (type->kind == C_FUNCTION && is_at(parser, '{')) ||
           (has_identifier_list(type) && starts_type(parser, parser->token));
}

void parse_declaration(Parser *parser)
{
    if (is_at(parser, TOKEN_STATIC_ASSERT)) {
        parse_static_assertion(parser);
        return;
    }
    Declaration specifiers;
    parse_specifiers(parser, &specifiers, true);
    if (is_at(parser, ';') && !specifiers.type->tag && parser->previous.kind != ')' && parser->previous.kind != ']')
        report_warning(parser->sema.diagnostics, specifiers.position, "this declaration declares nothing");
    if (accept(parser, ';')) {
        evaluate_sizes(parser);
        return;
    }
    if (!specifiers.attributes.visibility)
        specifiers.attributes.visibility = parser->visibility;
    bool is_first = true;
    do {
        Declaration declaration = specifiers;
        parse_declarator(parser, &declaration, DECLARATOR_NAMED);
        declaration.attributes.target = join_targets(parser, parser->target, declaration.attributes.target);
        if (is_first && declaration.type != specifiers.type && is_at_function_body(parser, declaration.type)) {
            parse_function_definition(parser, &declaration);
            return;
        }
        parse_declared_thing(parser, &declaration, specifiers.type);
        is_first = false;
    } while (accept(parser, ','));
    expect(parser, ';');
}
