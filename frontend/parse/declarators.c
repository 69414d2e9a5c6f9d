/* Declarators (C17 6.7.6). A declarator reads inside out, so its steps are first gathered on a stack, in the order
 * in which they apply to the base type. */
#include "parse/parser.h"

/* After the opening bracket. */
static void parse_array_suffix(Parser *parser, Derivation *array)
{
    Sema *sema = &parser->sema;
    bool is_static = accept(parser, TOKEN_STATIC);
    array->qualifiers = parse_qualifiers(parser, &(Attributes){0});
    array->is_for_parameter = accept(parser, TOKEN_STATIC) || is_static || array->qualifiers;
    if (is_at(parser, '*') && look_ahead(parser).kind == ']' && parser->around.is_in_parameters) {
        advance(parser);
        array->has_unspecified_length = parser->has_unspecified_length = true;
    } else if (is_static || !is_at(parser, ']')) {
        bool was_constant_context = sema->is_constant_context;
        sema->is_constant_context = !sema->function && !parser->around.is_in_parameters;
        array->length = as_value(sema, parse_assignment(parser));
        sema->is_constant_context = was_constant_context;
    }
    expect(parser, ']');
}

static void reverse(Derivation *first, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        Derivation swapped = first[i];
        first[i] = first[count - 1 - i];
        first[count - 1 - i] = swapped;
    }
}

/* After an opening parenthesis where the name may be absent. */
static bool is_at_parameters(Parser *parser)
{
    return is_at(parser, ')') || is_at(parser, TOKEN_ELLIPSIS) || starts_type(parser, parser->token);
}

/* Sets aside the attributes that `place_inner_attributes` must tell from those that are read next. */
static Derivation hold_attributes(Attributes *attributes)
{
    Derivation held = {.kind = C_VOID, .flags = attributes->flags, .alignment = attributes->alignment};
    attributes->flags = attributes->alignment = 0;
    return held;
}

/* As in gcc, attributes just before a star describe what is pointed to, and promise nothing of what is declared. */
static void place_inner_attributes(Parser *parser, Attributes *attributes, Derivation held)
{
    if ((attributes->flags || attributes->alignment) && is_at(parser, '*')) {
        list_push(NULL, &parser->derivations,
                  (Derivation){.kind = C_VOID, .flags = attributes->flags, .alignment = attributes->alignment});
        attributes->flags &= ~(ATTRIBUTE_NORETURN | ATTRIBUTE_CONST | ATTRIBUTE_PURE | ATTRIBUTE_MALLOC);
        attributes->alignment = 0;
    }
    attributes->flags |= held.flags;
    if (held.alignment > attributes->alignment)
        attributes->alignment = held.alignment;
}

static void parse_pointer(Parser *parser, Attributes *attributes)
{
    Derivation pointer = {.kind = C_POINTER, .position = advance(parser).position}, held = hold_attributes(attributes);
    uint8_t pointee_space = attributes->address_space;
    attributes->address_space = 0;
    pointer.qualifiers = parse_qualifiers(parser, attributes);
    pointer.qualifiers |= attributes->address_space << ADDRESS_SPACE_SHIFT;
    attributes->address_space = pointee_space;
    list_push(NULL, &parser->derivations, pointer);
    place_inner_attributes(parser, attributes, held);
}

static void parse_derivations(Parser *parser, Declaration *declaration, DeclaratorKind kind)
{
    enter_nesting(parser);
    Attributes *attributes = &declaration->attributes;
    while (is_at(parser, '*'))
        parse_pointer(parser, attributes);
    uint32_t inner_start = parser->derivations.count;
    bool has_opened_parameters = false;
    if (is_at(parser, TOKEN_IDENTIFIER) && kind != DECLARATOR_ABSTRACT) {
        declaration->position = here(parser);
        declaration->name = advance(parser).name;
    } else if (accept(parser, '(')) {
        Derivation held = hold_attributes(attributes);
        parse_attributes(parser, attributes);
        place_inner_attributes(parser, attributes, held);
        has_opened_parameters = kind != DECLARATOR_NAMED && is_at_parameters(parser);
        if (!has_opened_parameters) {
            parse_derivations(parser, declaration, kind);
            parse_attributes(parser, attributes);
            expect(parser, ')');
        }
    } else if (kind == DECLARATOR_NAMED) {
        fail_wanting(parser, "an identifier");
    }
    uint32_t inner_count = parser->derivations.count - inner_start;
    for (;; has_opened_parameters = false) {
        Derivation suffix = {.kind = C_ARRAY, .position = here(parser)};
        if (has_opened_parameters || accept(parser, '(')) {
            suffix.kind = C_FUNCTION;
            suffix.prototype = parse_parameters(parser);
        } else if (!is_at(parser, '[')) {
            break;
        } else if (is_at_attributes(parser)) {
            parse_attributes(parser, attributes);
            continue;
        } else {
            advance(parser);
            parse_array_suffix(parser, &suffix);
        }
        list_push(NULL, &parser->derivations, suffix);
    }
    /* Suffixes apply from the last to the first, and before what the parentheses held. */
    if (parser->derivations.count > inner_start + 1) {
        reverse(parser->derivations.items + inner_start, inner_count);
        reverse(parser->derivations.items + inner_start, parser->derivations.count - inner_start);
    }
    leave_nesting(parser);
}

static CType *derive_variable_array(Parser *parser, CType *element, const Derivation *array)
{
    Sema *sema = &parser->sema;
    if (!sema->function && !parser->around.is_in_parameters)
        fail(sema, array->position, "outside a function, the length of an array must be a constant");
    CType *size_type = basic_type(sema, C_UNSIGNED_LONG);
    Expression *length =
        array->length ? convert(sema, array->length, size_type) : integer_constant(sema, size_type, 0, array->position);
    Expression *size =
        apply_binary_operator(sema, '*', length, make_size(sema, element, array->position), array->position);
    parser->sizes = make_comma(sema, parser->sizes, save_value(sema, &size));
    return variable_array_of(&sema->types, element, size->entity);
}

static CType *derive_array(Parser *parser, CType *element, const Derivation *array)
{
    Sema *sema = &parser->sema;
    const Expression *length = array->length;
    require_complete(sema, element, array->position, "an element of this array");
    if (element->size % element->alignment)
        fail(sema, array->position, "the size of '%s' is not a multiple of its alignment", spell(sema, element));
    if (!length && !array->has_unspecified_length)
        return unsized_array_of(&sema->types, element);
    if (length && !is_integer_ctype(length->type))
        fail(sema, length->position, "the length of an array must be an integer, not '%s'", spell(sema, length->type));
    if (!length || length->kind != EXPRESSION_INTEGER || element->size_variable)
        return derive_variable_array(parser, element, array);
    if (constant_value(length) < 0)
        fail(sema, length->position, "the length of an array cannot be negative");
    if (length->bits > (element->size ? OBJECT_SIZE_LIMIT / element->size : UINT64_MAX))
        fail(sema, length->position, "this array is too large: the limit is 2^60 bytes");
    return array_of(&sema->types, element, (uint64_t)length->bits);
}

static CType *with_attributes(CTypes *types, CType *type, uint32_t flags, uint32_t alignment)
{
    if (flags & ATTRIBUTE_MAY_ALIAS)
        type = with_may_alias(types, type);
    return alignment ? with_alignment(types, type, alignment) : type;
}

static CType *derive(Parser *parser, CType *type, const Derivation *step, bool is_parameter)
{
    Sema *sema = &parser->sema;
    if (type->depth >= NESTING_LIMIT)
        fail_nesting(parser);
    if (step->kind == C_VOID)
        return with_attributes(&sema->types, type, step->flags, step->alignment);
    if (step->kind == C_FUNCTION) {
        if (type->kind == C_ARRAY || type->kind == C_FUNCTION)
            fail(sema, step->position, "a function cannot return '%s'", spell(sema, type));
        CType *function = function_returning(&sema->types, type, step->prototype);
        if (function->breadth > BREADTH_LIMIT)
            fail(sema, step->position, "this type is too large: the limit is %d parameters, its parameters' included",
                 BREADTH_LIMIT);
        return function;
    }
    if (step->kind == C_ARRAY) {
        if (step->is_for_parameter && !is_parameter)
            fail(sema, step->position, "only a parameter's first brackets can hold 'static' or a qualifier");
        CType *array = derive_array(parser, type, step);
        if (!is_parameter)
            return array;
    }
    if (step->qualifiers & QUALIFIER_RESTRICT && type->kind == C_FUNCTION)
        fail(sema, step->position, "a pointer to a function cannot be 'restrict'");
    return add_qualifiers(&sema->types, pointer_to(&sema->types, type), step->qualifiers);
}

/* C17 6.7.5. */
static void check_alignment_specifier(Sema *sema, const Declaration *declaration, DeclaratorKind kind)
{
    if (kind == DECLARATOR_PARAMETER || declaration->type->kind == C_FUNCTION ||
        declaration->storage == STORAGE_TYPEDEF || declaration->storage == STORAGE_REGISTER)
        fail(sema, declaration->position, "'_Alignas' only applies to a member or to a variable that has an address");
    if (declaration->least_alignment < declaration->type->alignment)
        fail(sema, declaration->position, "'_Alignas' cannot reduce the alignment of '%s'",
             spell(sema, declaration->type));
}

void parse_declarator(Parser *parser, Declaration *declaration, DeclaratorKind kind)
{
    CTypes *types = &parser->sema.types;
    Attributes *attributes = &declaration->attributes;
    uint32_t mark = parser->derivations.count;
    parse_attributes(parser, attributes);
    parse_derivations(parser, declaration, kind);
    parse_attributes(parser, attributes);
    if (kind == DECLARATOR_NAMED && accept(parser, TOKEN_ASM)) {
        expect(parser, '(');
        attributes->assembly_name = parse_text(parser);
        expect(parser, ')');
        parse_attributes(parser, attributes);
    }
    if (attributes->mode_size && parser->derivations.count > mark)
        fail(&parser->sema, declaration->position,
             "a machine mode for a pointer, an array or a function is not supported");
    CType *type = apply_type_attributes(parser, declaration->type, attributes, declaration->position);
    for (uint32_t i = mark; i < parser->derivations.count; i++)
        type = derive(parser, type, &parser->derivations.items[i],
                      kind == DECLARATOR_PARAMETER && i + 1 == parser->derivations.count);
    declaration->was_array = parser->derivations.count > mark && list_last(&parser->derivations).kind == C_ARRAY;
    parser->derivations.count = mark;
    /* With no object to belong to, these belong to the type. */
    if (declaration->storage == STORAGE_TYPEDEF || kind == DECLARATOR_ABSTRACT) {
        type = with_attributes(types, type, attributes->flags, attributes->alignment);
        if (attributes->flags & ATTRIBUTE_TRANSPARENT_UNION && type->kind == C_UNION && type->tag->member_count)
            type->tag->is_transparent = true;
    }
    declaration->type = type;
    if (declaration->least_alignment)
        check_alignment_specifier(&parser->sema, declaration, kind);
}

CType *parse_sized_type_name(Parser *parser, Expression **sizes)
{
    Expression *outer = parser->sizes;
    parser->sizes = NULL;
    Declaration declaration;
    parse_specifiers(parser, &declaration, false);
    parse_declarator(parser, &declaration, DECLARATOR_ABSTRACT);
    *sizes = parser->sizes;
    parser->sizes = outer;
    return declaration.type;
}

CType *parse_type_name(Parser *parser) { return parse_sized_type_name(parser, &(Expression *){NULL}); }
