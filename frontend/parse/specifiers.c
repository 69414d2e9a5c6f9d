/* Declaration specifiers (C17 6.7): the storage class, the base type, its qualifiers and attributes. */
#include "parse/parser.h"

static CType *typedef_named(Parser *parser, Token token)
{
    const Entity *entity = token.kind == TOKEN_IDENTIFIER ? meaning_of(&parser->sema, token.name)->ordinary : NULL;
    return entity && entity->kind == ENTITY_TYPEDEF ? entity->type : NULL;
}

bool starts_type(Parser *parser, Token token)
{
    return (token.kind >= TOKEN_VOID && token.kind <= TOKEN_ATTRIBUTE) || token.kind == TOKEN_CONSTEXPR ||
           typedef_named(parser, token);
}

/* An unknown name followed by what can only be a declarator. */
static bool is_at_unknown_type(Parser *parser)
{
    static const char *const unsupported[] = {"_BitInt",    "_Decimal32", "_Decimal64", "_Decimal128", "_Float128",
                                              "_Imaginary", "__bf16",     "__float128", "__fp16"};
    if (!is_at(parser, TOKEN_IDENTIFIER) || meaning_of(&parser->sema, parser->token.name)->ordinary)
        return false;
    const char *name = text_of(&parser->sema, parser->token.name);
    for (size_t i = 0; *name == '_' && i < COUNT_OF(unsupported); i++)
        if (strcmp(name, unsupported[i]) == 0)
            fail(&parser->sema, here(parser), "the type '%s' is not supported", name);
    Token next = look_ahead(parser);
    return next.kind == TOKEN_IDENTIFIER || next.kind == '*' || next.kind == TOKEN_CONST;
}

bool is_at_declaration(Parser *parser)
{
    if (starts_type(parser, parser->token) || is_at(parser, TOKEN_STATIC_ASSERT))
        return true;
    return is_at_unknown_type(parser) &&
           (look_ahead(parser).kind != '*' || look_ahead(parser).flags & TOKEN_AFTER_SPACE);
}

static Qualifiers qualifier_of(Parser *parser)
{
    switch (parser->token.kind) {
    case TOKEN_CONST: return QUALIFIER_CONST;
    case TOKEN_VOLATILE: return QUALIFIER_VOLATILE;
    case TOKEN_RESTRICT: return QUALIFIER_RESTRICT;
    case TOKEN_ATOMIC: return look_ahead(parser).kind == '(' ? 0 : QUALIFIER_ATOMIC;
    default: return 0;
    }
}

Qualifiers parse_qualifiers(Parser *parser, Attributes *attributes)
{
    for (Qualifiers qualifiers = 0;; advance(parser)) {
        parse_attributes(parser, attributes);
        Qualifiers next = qualifier_of(parser);
        if (!next)
            return qualifiers;
        qualifiers |= next;
    }
}

/* A type name among specifiers, whose variable lengths are evaluated with those of the declarator. */
static CType *parse_inner_type_name(Parser *parser)
{
    Expression *sizes;
    CType *type = parse_sized_type_name(parser, &sizes);
    if (sizes)
        parser->sizes = make_comma(&parser->sema, parser->sizes, sizes);
    return type;
}

static CType *parse_typeof(Parser *parser)
{
    Sema *sema = &parser->sema;
    bool keeps_qualifiers = advance(parser).kind == TOKEN_TYPEOF;
    expect(parser, '(');
    CType *type;
    if (starts_type(parser, parser->token)) {
        type = parse_inner_type_name(parser);
    } else {
        Expression *operand = parse_unevaluated(parser, parse_full_expression);
        if (operand->kind == EXPRESSION_MEMBER && operand->member->is_bit_field)
            fail(sema, operand->position, "'typeof' cannot be applied to a bit-field");
        type = operand->type;
        if (type->is_variably_modified)
            parser->sizes = make_comma(sema, parser->sizes, as_value(sema, operand));
    }
    expect(parser, ')');
    return keeps_qualifiers ? type : with_qualifiers(&sema->types, type, 0);
}

static CType *parse_atomic_specifier(Parser *parser)
{
    SourcePosition position = advance(parser).position;
    expect(parser, '(');
    CType *type = parse_inner_type_name(parser);
    expect(parser, ')');
    if (type->qualifiers || type->kind == C_ARRAY || type->kind == C_FUNCTION)
        fail(&parser->sema, position, "'%s' cannot be made atomic", spell(&parser->sema, type));
    return add_qualifiers(&parser->sema.types, type, QUALIFIER_ATOMIC);
}

static void parse_alignment_specifier(Parser *parser, Declaration *specifiers)
{
    advance(parser);
    expect(parser, '(');
    uint32_t alignment =
        starts_type(parser, parser->token) ? parse_type_name(parser)->alignment : parse_alignment(parser);
    if (alignment > specifiers->least_alignment)
        specifiers->least_alignment = alignment;
    merge_attributes(&specifiers->attributes, &(Attributes){.alignment = alignment});
    expect(parser, ')');
}

/* The keywords of a basic type come in any order, so they are counted: two bits for each, from `void` on. */
#define WORD(name) (1U << 2 * (TOKEN_##name - TOKEN_VOID))

static CType *type_of_words(Sema *sema, uint32_t words, SourcePosition position)
{
    if (words & WORD(COMPLEX)) {
        const CType *part =
            type_of_words(sema, words == WORD(COMPLEX) ? WORD(DOUBLE) : words - WORD(COMPLEX), position);
        if (part->kind <= C_BOOL)
            fail(sema, position, "'%s' cannot be complex", spell(sema, part));
        return complex_of(sema, part);
    }
    uint32_t sign = words & (3 * WORD(SIGNED) | 3 * WORD(UNSIGNED));
    CKind kind;
    switch (words - sign) {
    case WORD(VOID): kind = C_VOID; break;
    case WORD(BOOL): kind = C_BOOL; break;
    case WORD(CHAR): kind = sign ? C_SIGNED_CHAR : C_CHAR; break;
    case WORD(SHORT):
    case WORD(SHORT) + WORD(INT): kind = C_SHORT; break;
    case 0:
    case WORD(INT): kind = C_INT; break;
    case WORD(LONG):
    case WORD(LONG) + WORD(INT): kind = C_LONG; break;
    case 2 * WORD(LONG):
    case 2 * WORD(LONG) + WORD(INT): kind = C_LONG_LONG; break;
    case WORD(INT128): kind = C_INT128; break;
    case WORD(FLOAT16): kind = C_FLOAT16; break;
    case WORD(FLOAT): kind = C_FLOAT; break;
    case WORD(DOUBLE): kind = C_DOUBLE; break;
    case WORD(LONG) + WORD(DOUBLE): kind = C_LONG_DOUBLE; break;
    default: fail(sema, position, "these type specifiers cannot be combined");
    }
    if (sign && (!is_signed_ctype(basic_type(sema, kind)) || (sign != WORD(SIGNED) && sign != WORD(UNSIGNED))))
        fail(sema, position, "these type specifiers cannot be combined");
    return basic_type(sema, kind + (sign == WORD(UNSIGNED)));
}

static CType *parse_unknown_type(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token name = advance(parser);
    const char *text = text_of(sema, name.name), *advice = suggest_name(sema, name.name, true);
    bind_entity(sema, new_entity(sema, ENTITY_TYPEDEF, name.name, sema->types.unknown, name.position));
    report_error(sema->diagnostics, name.position, "unknown type name '%s'%s", text, advice);
    CType *tagged = meaning_of(sema, name.name)->tagged;
    return tagged ? meaning_of(sema, name.name)->ordinary->type = tagged : sema->types.unknown;
}

/* NULL if the token starts no type that stands alone. */
static CType *parse_whole_type(Parser *parser)
{
    switch (parser->token.kind) {
    case TOKEN_STRUCT:
    case TOKEN_UNION: return parse_record(parser);
    case TOKEN_ENUM: return parse_enumeration(parser);
    case TOKEN_TYPEOF:
    case TOKEN_TYPEOF_UNQUAL: return parse_typeof(parser);
    case TOKEN_ATOMIC: return parse_atomic_specifier(parser);
    case TOKEN_IDENTIFIER: {
        CType *type = typedef_named(parser, parser->token);
        if (type)
            advance(parser);
        return type || !is_at_unknown_type(parser) ? type : parse_unknown_type(parser);
    }
    default: return NULL;
    }
}

static bool parse_storage(Parser *parser, Declaration *specifiers)
{
    int kind = parser->token.kind;
    if (kind >= TOKEN_TYPEDEF && kind <= TOKEN_REGISTER) {
        Storage storage = STORAGE_TYPEDEF + (kind - TOKEN_TYPEDEF);
        if (specifiers->storage)
            fail(&parser->sema, here(parser), "a declaration can have only one storage class");
        specifiers->storage = storage;
    } else if (kind == TOKEN_THREAD_LOCAL) {
        specifiers->is_thread_local = true;
    } else if (kind == TOKEN_INLINE) {
        specifiers->is_inline = true;
    } else if (kind == TOKEN_CONSTEXPR) {
        specifiers->is_constexpr = true;
    } else if (kind == TOKEN_NORETURN) {
        specifiers->attributes.flags |= ATTRIBUTE_NORETURN;
    } else {
        return false;
    }
    advance(parser);
    return true;
}

static void check_qualifiers(Sema *sema, const CType *type, Qualifiers qualifiers, SourcePosition position)
{
    if (qualifiers & QUALIFIER_ATOMIC && (type->kind == C_ARRAY || type->kind == C_FUNCTION))
        fail(sema, position, "'%s' cannot be made atomic", spell(sema, type));
    while (type->kind == C_ARRAY)
        type = type->base;
    if (qualifiers & QUALIFIER_RESTRICT && type->kind != C_POINTER)
        fail(sema, position, "only a pointer can be 'restrict', not '%s'", spell(sema, type));
}

/* The specifiers of the type, as far as they have been read. */
typedef struct {
    uint32_t words;
    CType *whole;
} TypeSpecifiers;

static _Noreturn void fail_combination(Sema *sema, const TypeSpecifiers *read, SourcePosition position)
{
    fail(sema, position, "these type specifiers cannot be combined%s",
         read->whole && read->whole->tag ? "; is a ';' missing?" : "");
}

/* Any specifier but a qualifier or an attribute. Says whether there was one. */
static bool parse_specifier(Parser *parser, Declaration *specifiers, TypeSpecifiers *read, bool allows_storage)
{
    Sema *sema = &parser->sema;
    int kind = parser->token.kind;
    SourcePosition position = here(parser);
    bool has_type = read->whole || read->words;
    if (kind < TOKEN_FIRST_KEYWORD && (kind != TOKEN_IDENTIFIER || has_type || specifiers->is_inferred))
        return false;
    if (kind >= TOKEN_VOID && kind <= TOKEN_COMPLEX) {
        unsigned shift = 2 * (advance(parser).kind - TOKEN_VOID);
        if (read->whole || (read->words >> shift & 3) == 2)
            fail_combination(sema, read, position);
        read->words += 1U << shift;
    } else if (kind == TOKEN_ALIGNAS) {
        parse_alignment_specifier(parser, specifiers);
    } else if (kind == TOKEN_EXTENSION || (kind == TOKEN_AUTO_TYPE && allows_storage)) {
        specifiers->is_inferred |= advance(parser).kind == TOKEN_AUTO_TYPE;
    } else if (parse_storage(parser, specifiers)) {
        if (!allows_storage)
            fail(sema, position, "'%s' is not allowed here", token_text(sema->names, parser->previous));
    } else {
        CType *whole = parse_whole_type(parser);
        if (!whole)
            return false;
        if (has_type)
            fail_combination(sema, read, position);
        read->whole = whole;
        specifiers->spells_record = kind == TOKEN_STRUCT || kind == TOKEN_UNION;
    }
    return true;
}

void parse_specifiers(Parser *parser, Declaration *specifiers, bool allows_storage)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    *specifiers = (Declaration){.position = position, .attributes = parser->leading_attributes};
    parser->leading_attributes = (Attributes){0};
    TypeSpecifiers read = {0};
    Qualifiers qualifiers = 0;
    enter_nesting(parser);
    do
        qualifiers |= parse_qualifiers(parser, &specifiers->attributes);
    while (parse_specifier(parser, specifiers, &read, allows_storage));
    leave_nesting(parser);
    qualifiers |= specifiers->is_constexpr ? QUALIFIER_CONST : 0;
    if (!read.whole && !read.words) {
        specifiers->is_inferred |= sema->standard.year >= 2023 && specifiers->storage == STORAGE_AUTO;
        if (here(parser) == position && !is_at(parser, TOKEN_IDENTIFIER) && !is_at(parser, '*'))
            fail_wanting(parser, allows_storage ? "a declaration" : "a type");
        if (!specifiers->is_inferred && !is_at(parser, ';'))
            report_old_fault(sema, here(parser), "implicit-int", "a type is missing from this declaration");
    } else if (specifiers->is_inferred) {
        fail_combination(sema, &read, position);
    }
    CType *type = read.whole ? read.whole : type_of_words(sema, read.words, position);
    if (qualifiers & (QUALIFIER_RESTRICT | QUALIFIER_ATOMIC) && !specifiers->is_inferred)
        check_qualifiers(sema, type, qualifiers, position);
    specifiers->type = add_qualifiers(&sema->types, type, qualifiers);
}
