/* Declarations and function definitions (C17 6.7, 6.9). */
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

/* ---- Functions ---- */

static void declare_old_parameter(Parser *parser, const Declaration *declaration)
{
    Sema *sema = &parser->sema;
    Entity *parameter = entity_in_this_scope(sema, declaration->name);
    if (!parameter || parameter->kind != ENTITY_LOCAL || !parameter->is_implicit)
        fail(sema, declaration->position, "'%s' is not a parameter that is still to be declared",
             text_of(sema, declaration->name));
    parameter->type = adjust_parameter(parser, declaration->type);
    parameter->is_implicit = false;
}

static void parse_old_parameters(Parser *parser, Prototype *prototype)
{
    Sema *sema = &parser->sema;
    open_name_scope(sema);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        declare_unique(sema, prototype->parameters[i]);
    parser->around.is_in_parameters = true;
    while (!is_at(parser, '{')) {
        Declaration specifiers;
        parse_specifiers(parser, &specifiers, true);
        do {
            Declaration declaration = specifiers;
            parse_declarator(parser, &declaration, DECLARATOR_NAMED);
            declare_old_parameter(parser, &declaration);
        } while (accept(parser, ','));
        expect(parser, ';');
    }
    parser->around.is_in_parameters = false;
    close_name_scope(sema);
    prototype->sizes = parser->sizes;
    parser->sizes = NULL;
}

static void bind_parameter(Sema *sema, Entity *parameter)
{
    if (parameter->is_implicit)
        report_old_fault(sema, parameter->position, "implicit-int", "parameter '%s' has no type",
                         text_of(sema, parameter->name));
    require_complete(sema, parameter->type, parameter->position, "this parameter");
    if (parameter->name)
        bind_entity(sema, parameter);
    /* A tag first seen among the parameters stays in scope for the body. */
    CType *type = innermost_type(parameter->type);
    if (type->tag && type->tag->name && !meaning_of(sema, type->tag->name)->tagged)
        bind_tag(sema, type->plain);
}

static void parse_body_of(Parser *parser, Entity *function)
{
    Sema *sema = &parser->sema;
    const Prototype *prototype = function->body->prototype;
    if (function->type->base->kind != C_VOID)
        require_complete(sema, function->type->base, function->position, "the result of this function");
    sema->function = function;
    open_name_scope(sema);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        bind_parameter(sema, prototype->parameters[i]);
    parse_function_body(parser);
    close_name_scope(sema);
    sema->function = NULL;
}

static void parse_replayed_body(Parser *parser) { parse_body_of(parser, parser->replayed_function); }

void parse_saved_body(Parser *parser, Entity *function)
{
    Body *body = function->body;
    parser->replayed_function = function;
    parser->packing = 0;
    replay_tokens(parser, body->tokens, body->token_count);
    body->tokens = NULL;
    parse_items(parser, parse_replayed_body);
}

static void parse_function_definition(Parser *parser, Declaration *declaration)
{
    Sema *sema = &parser->sema;
    if (declaration->storage == STORAGE_TYPEDEF)
        fail(sema, declaration->position, "a typedef cannot have a body");
    if (sema->function)
        fail(sema, declaration->position, "nested functions are not supported; is a '}' missing?");
    Prototype *prototype = declaration->type->prototype;
    if (prototype->has_unspecified_length)
        fail(sema, declaration->position, "a function's definition cannot have '[*]' among its parameters");
    if (!prototype->has_prototype)
        parse_old_parameters(parser, prototype);
    declaration->is_definition = true;
    Entity *function = declare(sema, declaration);
    function->body = arena_new(sema->arena, Body);
    function->body->prototype = prototype;
    uint32_t error_count = sema->diagnostics->error_count;
    if (parser->is_interlude ||
        (declaration->is_inline && !parser->packing && is_in_system_text(sema->diagnostics->sources, here(parser))))
        save_body(parser, function->body);
    else
        parse_body_of(parser, function);
    if (set_function_aside(sema->module, function->name, error_count)) {
        function->is_defined = false;
        function->body = NULL;
    }
}

/* ---- Objects ---- */

static void add_evaluation(Parser *parser, Expression *expression)
{
    add_statement(parser, STATEMENT_EVALUATE, expression, expression->position);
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
    declaration->type = add_qualifiers(&sema->types, value->type->plain, declaration->type->qualifiers);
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
    if (parser->sizes && sema->function)
        add_evaluation(parser, parser->sizes);
    parser->sizes = NULL;
    Entity *entity = declaration->is_inferred ? parse_inferred_object(parser, declaration) : declare(sema, declaration);
    if (accept(parser, '='))
        parse_initialiser(parser, entity);
    else if (declaration->is_constexpr && !declaration->is_definition)
        fail(sema, entity->position, "a constexpr variable needs an initialiser");
    if (entity->kind == ENTITY_LOCAL || entity->has_no_linkage)
        require_complete(sema, entity->type, entity->position, "this variable");
    if (entity->kind == ENTITY_LOCAL)
        start_local(parser, entity);
    if (entity->type->is_variably_modified && !entity->type->size_variable && sema->function)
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
    if (accept(parser, ';'))
        return;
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

void parse_deferred_declarations(Parser *parser, Name name)
{
    Parser outer = *parser;
    *parser = (Parser){.sema = outer.sema, .is_interlude = true};
    Sema *sema = &parser->sema;
    sema->function = NULL;
    sema->is_constant_context = false;
    ScopeList scopes = suspend_name_scopes(sema);
    uint32_t token_count;
    const Token *tokens = resume_deferred(sema->preprocessor, name, &token_count);
    replay_tokens(parser, tokens, token_count);
    parse_items(parser, parse_declaration);
    release_stacks(parser);
    sema->function = outer.sema.function;
    sema->is_constant_context = outer.sema.is_constant_context;
    resume_name_scopes(sema, scopes);
    outer.sema = *sema;
    *parser = outer;
}
