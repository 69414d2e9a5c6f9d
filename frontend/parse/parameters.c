/* Lists of parameters (C17 6.7.6.3), and the declarations that follow one in an old-style definition (6.9.1). */
#include "parse/parser.h"

static CType *adjust_parameter(Parser *parser, CType *type)
{
    if (type->kind != C_ARRAY && type->kind != C_FUNCTION)
        return type;
    return pointer_to(&parser->sema.types, type->kind == C_ARRAY ? type->base : type);
}

static Entity *parse_parameter(Parser *parser)
{
    Sema *sema = &parser->sema;
    Declaration declaration;
    if (is_at(parser, TOKEN_IDENTIFIER) && !is_at_declaration(parser) && sema->standard.year > 1989)
        fail(sema, here(parser), "unknown type name '%s'%s", text_of(sema, parser->token.name),
             suggest_name(sema, parser->token.name, true));
    parse_specifiers(parser, &declaration, true);
    if ((declaration.storage && declaration.storage != STORAGE_REGISTER) || declaration.is_inline ||
        declaration.is_thread_local || declaration.is_inferred)
        fail(sema, declaration.position, "this specifier is not allowed for a parameter");
    parse_declarator(parser, &declaration, DECLARATOR_PARAMETER);
    if (declaration.type->kind == C_VOID)
        fail(sema, declaration.position, "a parameter cannot have type 'void'");
    Entity *parameter = new_entity(sema, ENTITY_LOCAL, declaration.name, adjust_parameter(parser, declaration.type),
                                   declaration.position);
    parameter->is_register = declaration.storage == STORAGE_REGISTER;
    parameter->was_array = declaration.was_array;
    if (parameter->name)
        declare_unique(sema, parameter);
    return parameter;
}

/* Keeps the scope's tags and enumerators, since it goes on in the body if one follows (C17 6.2.1). */
static void close_parameter_scope(Sema *sema, Prototype *prototype)
{
    for (uint32_t i = list_last(&sema->scopes); i < sema->hidden.count; i++) {
        const Meaning *meaning = &sema->meanings.items[sema->hidden.items[i].name];
        ScopedName name = {.next = prototype->scoped_names};
        if (sema->hidden.items[i].space == NAMESPACE_TAG)
            name.tagged = meaning->tagged;
        else if (meaning->ordinary->kind == ENTITY_ENUMERATOR)
            name.enumerator = meaning->ordinary;
        else
            continue;
        prototype->scoped_names = arena_copy(sema->arena, &name, sizeof name);
    }
    close_name_scope(sema);
}

static bool is_at_void_list(Parser *parser)
{
    const Entity *named =
        is_at(parser, TOKEN_IDENTIFIER) ? meaning_of(&parser->sema, parser->token.name)->ordinary : NULL;
    bool is_void = is_at(parser, TOKEN_VOID) || (named && named->kind == ENTITY_TYPEDEF && named->type->kind == C_VOID);
    return is_void && look_ahead(parser).kind == ')';
}

static bool is_at_identifier_list(Parser *parser)
{
    return is_at(parser, TOKEN_IDENTIFIER) && !starts_type(parser, parser->token) &&
           (look_ahead(parser).kind == ',' || look_ahead(parser).kind == ')');
}

Prototype *parse_parameters(Parser *parser)
{
    Sema *sema = &parser->sema;
    Prototype *prototype = arena_new(sema->arena, Prototype);
    uint32_t mark = parser->parameters.count;
    Expression *outer_sizes = parser->sizes;
    bool was_in_parameters = parser->around.is_in_parameters, is_old_style = is_at_identifier_list(parser);
    parser->sizes = NULL;
    parser->has_unspecified_length = false;
    parser->around.is_in_parameters = true;
    prototype->has_prototype = !is_old_style && (!is_at(parser, ')') || sema->standard.year >= 2023);
    open_name_scope(sema);
    if (is_at_void_list(parser))
        advance(parser);
    for (bool has_more = !is_at(parser, ')'); has_more; has_more = accept(parser, ',')) {
        prototype->is_variadic = !is_old_style && accept(parser, TOKEN_ELLIPSIS);
        if (prototype->is_variadic)
            break;
        SourcePosition position = here(parser);
        Entity *parameter =
            is_old_style ? new_entity(sema, ENTITY_LOCAL, expect_identifier(parser), basic_type(sema, C_INT), position)
                         : parse_parameter(parser);
        parameter->is_implicit = is_old_style;
        list_push(NULL, &parser->parameters, parameter);
    }
    close_parameter_scope(sema, prototype);
    expect(parser, ')');
    prototype->parameter_count = parser->parameters.count - mark;
    prototype->parameters = take_from(parser, &parser->parameters, mark);
    prototype->sizes = parser->sizes;
    prototype->has_unspecified_length = parser->has_unspecified_length;
    parser->has_unspecified_length = false;
    parser->sizes = outer_sizes;
    parser->around.is_in_parameters = was_in_parameters;
    return prototype;
}

static void declare_old_parameter(Parser *parser, const Declaration *declaration)
{
    Sema *sema = &parser->sema;
    Entity *parameter = entity_in_this_scope(sema, declaration->name);
    if (!parameter || parameter->kind != ENTITY_LOCAL || !parameter->is_implicit)
        fail(sema, declaration->position, "'%s' is not a parameter that is still to be declared",
             text_of(sema, declaration->name));
    if (parameter->is_used && declaration->type != parameter->type)
        fail(sema, declaration->position, "'%s' is used before this declaration", text_of(sema, declaration->name));
    parameter->type = adjust_parameter(parser, declaration->type);
    parameter->is_implicit = false;
}

void parse_old_parameters(Parser *parser, Prototype *prototype)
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
    close_parameter_scope(sema, prototype);
    prototype->sizes = parser->sizes;
    parser->sizes = NULL;
}
