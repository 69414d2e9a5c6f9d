/* Function definitions (C17 6.9.1), and those that are read only once something needs them. */
#include "parse/parser.h"

static void bind_parameter(Sema *sema, Entity *parameter)
{
    if (parameter->is_implicit)
        report_old_fault(sema, parameter->position, "implicit-int", "parameter '%s' has no type",
                         text_of(sema, parameter->name));
    require_complete(sema, parameter->type, parameter->position, "this parameter");
    if (parameter->name)
        bind_entity(sema, parameter);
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
    for (const ScopedName *name = prototype->scoped_names; name; name = name->next) {
        if (name->tagged)
            bind_tag(sema, name->tagged);
        else
            bind_entity(sema, name->enumerator);
    }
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
    parser->visibility = NO_NAME;
    replay_tokens(parser, body->tokens, body->token_count);
    body->tokens = NULL;
    parse_items(parser, parse_replayed_body);
}

/* A program may define a function that a header has put off, as it does with an intrinsic that it thinks is missing.
 * The header's then goes by this name, so that its other functions still call their own. */
static Name displaced_name(Sema *sema, Name name)
{
    return intern_text(sema->names, arena_format(sema->arena, "%s.deferred", text_of(sema, name)));
}

static bool is_deferred_function(const Entity *entity)
{
    return entity && entity->kind == ENTITY_FUNCTION && entity->body && entity->body->is_deferred;
}

static bool is_own_function(const Entity *entity)
{
    return entity && entity->kind == ENTITY_FUNCTION && entity->body && !entity->body->is_deferred;
}

static void displace_deferred_function(Parser *parser, Declaration *declaration)
{
    Sema *sema = &parser->sema;
    Meaning *meaning = meaning_of(sema, declaration->name);
    Entity *earlier = meaning->ordinary;
    if (parser->is_interlude && is_own_function(earlier)) {
        declaration->name = displaced_name(sema, declaration->name);
    } else if (!parser->is_interlude && is_deferred_function(earlier)) {
        meaning->ordinary = meaning->linked = NULL;
        earlier->name = displaced_name(sema, earlier->name);
        bind_entity(sema, earlier);
    }
}

Name name_in_deferred_body(Parser *parser, Name name)
{
    Sema *sema = &parser->sema;
    if (!is_own_function(meaning_of(sema, name)->ordinary))
        return name;
    Name displaced = displaced_name(sema, name);
    while (!meaning_of(sema, displaced)->ordinary && may_be_deferred(sema->preprocessor, name))
        parse_deferred_declarations(parser, name);
    return meaning_of(sema, displaced)->ordinary ? displaced : name;
}

void parse_function_definition(Parser *parser, Declaration *declaration)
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
    displace_deferred_function(parser, declaration);
    Entity *function = declare(sema, declaration);
    function->body = arena_new(sema->arena, Body);
    function->body->prototype = prototype;
    function->body->is_deferred = parser->is_interlude;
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
