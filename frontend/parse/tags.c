/* Structure, union and enumeration specifiers (C17 6.7.2.1 to 6.7.2.3). */
#include "parse/parser.h"

/* Reads the optional tag after the keyword, and finds or declares its type. An enumeration's kind is an integer's. */
static CType *parse_tag(Parser *parser, CKind kind, Attributes *attributes)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    parse_attributes(parser, attributes);
    if (!is_at(parser, TOKEN_IDENTIFIER)) {
        if (!is_at(parser, '{') && !(kind < C_STRUCT && is_at(parser, ':')))
            fail_wanting(parser, "a tag or '{'");
        return tagged_type(&sema->types, kind, NO_NAME, position);
    }
    Token name = advance(parser);
    const Meaning *meaning = meaning_of(sema, name.name);
    CType *type = meaning->tagged;
    bool declares_here = is_at(parser, '{') || is_at(parser, ';');
    if (!type || (declares_here && meaning->tag_depth != sema->scopes.count)) {
        type = tagged_type(&sema->types, kind, name.name, name.position);
        bind_tag(sema, type);
        return type;
    }
    bool is_wrong_kind = is_record(type) ? type->kind != kind : kind >= C_STRUCT;
    if (is_wrong_kind || (is_at(parser, '{') && type->tag->is_defined)) {
        report_error(sema->diagnostics, name.position,
                     is_wrong_kind ? "this tag was declared as '%s'" : "redefinition of '%s'", spell(sema, type));
        report_note(sema->diagnostics, type->tag->position, "previously declared here");
        recover(sema);
    }
    return type;
}

static void parse_bit_width(Parser *parser, Member *member, Attributes *attributes)
{
    Sema *sema = &parser->sema;
    const Expression *width = parse_integer_constant(parser, "a bit-field's width");
    parse_attributes(parser, attributes);
    member->type = apply_type_attributes(parser, member->type, attributes, member->position);
    if (!is_integer_ctype(member->type) || member->type->qualifiers & QUALIFIER_ATOMIC)
        fail(sema, member->position, "a bit-field cannot have type '%s'", spell(sema, member->type));
    unsigned limit = member->type->kind == C_BOOL ? 1 : value_bits(member->type);
    if (constant_value(width) < (member->name != NO_NAME) || width->bits > limit)
        fail(sema, width->position, "the width of this bit-field must lie between %d and %u", member->name != NO_NAME,
             limit);
    member->is_bit_field = true;
    member->bit_width = (uint8_t)width->bits;
}

static void parse_member(Parser *parser, Declaration declaration)
{
    Sema *sema = &parser->sema;
    if (!is_at(parser, ':') && !is_at(parser, ';'))
        parse_declarator(parser, &declaration, DECLARATOR_NAMED);
    Member member = {.type = declaration.type, .name = declaration.name, .position = declaration.position};
    if (is_at(parser, ':') && declaration.least_alignment)
        fail(sema, member.position, "'_Alignas' cannot be applied to a bit-field");
    if (accept(parser, ':'))
        parse_bit_width(parser, &member, &declaration.attributes);
    if (member.type->kind != C_ARRAY)
        require_complete(sema, member.type, member.position, "this member");
    if (member.type->is_variably_modified)
        fail(sema, member.position, "a variable-length array in a structure or union is not supported");
    member.alignment = declaration.attributes.alignment;
    member.is_packed = declaration.attributes.flags & ATTRIBUTE_PACKED;
    list_push(NULL, &parser->members, member);
}

static void parse_member_declaration(Parser *parser)
{
    while (accept(parser, TOKEN_EXTENSION))
        continue;
    if (accept(parser, ';'))
        return;
    if (is_at(parser, TOKEN_STATIC_ASSERT)) {
        parse_static_assertion(parser);
        return;
    }
    Declaration specifiers;
    parse_specifiers(parser, &specifiers, false);
    bool is_anonymous = specifiers.spells_record && !specifiers.type->tag->name;
    if (is_at(parser, ';') && !is_anonymous) {
        if (!specifiers.type->tag || is_record(specifiers.type))
            report_warning(parser->sema.diagnostics, specifiers.position, "this declaration declares no member");
    } else {
        parse_member(parser, specifiers);
    }
    while (accept(parser, ',')) {
        if (is_at(parser, ';'))
            fail_wanting(parser, "a member's name");
        parse_member(parser, specifiers);
    }
    if (!is_at(parser, '}')) /* GNU C lets the last semicolon go */
        expect(parser, ';');
}

CType *parse_record(Parser *parser)
{
    Sema *sema = &parser->sema;
    Attributes attributes = {0};
    CType *type = parse_tag(parser, is_at(parser, TOKEN_STRUCT) ? C_STRUCT : C_UNION, &attributes);
    if (!is_at(parser, '{'))
        return type;
    Tag *tag = type->tag;
    uint32_t mark = parser->members.count, packing = parser->packing;
    tag->is_defined = true;
    advance(parser);
    parse_items(parser, parse_member_declaration);
    tag->member_count = parser->members.count - mark;
    tag->members = take_from(parser, &parser->members, mark);
    expect(parser, '}');
    parse_attributes(parser, &attributes);
    lay_out_record(sema, type, &attributes, packing);
    if (type->depth > NESTING_LIMIT)
        fail_nesting(parser);
    return type;
}

static bool holds(const CType *type, SignedWide value)
{
    unsigned bits = type->kind == C_BOOL ? 1 : value_bits(type);
    if (is_signed_ctype(type))
        return wide_sign_extend((Wide)value, bits) == value;
    return value >= 0 && (Wide)value <= wide_mask(bits);
}

/* As in gcc: the narrowest from `least` up that holds every value, and unsigned unless one is negative. */
static CType *underlying_type(Sema *sema, CKind least, SignedWide lowest, SignedWide highest, SourcePosition position)
{
    for (CKind kind = least + (lowest >= 0); kind <= C_UNSIGNED_LONG; kind += 2)
        if (holds(basic_type(sema, kind), lowest) && holds(basic_type(sema, kind), highest))
            return basic_type(sema, kind);
    fail(sema, position, "no integer type holds all the values of this enumeration");
}

/* C23 6.7.3.3: within the braces, a value that `int` cannot hold keeps the type of the expression that gave it. */
static CType *enumerator_type(Sema *sema, SignedWide value, CKind given, SourcePosition position)
{
    if (holds(basic_type(sema, C_INT), value))
        return basic_type(sema, C_INT);
    if (given < C_INT128 && holds(basic_type(sema, given), value))
        return basic_type(sema, given);
    return underlying_type(sema, C_INT, value, value, position);
}

/* `previous` is the constant of the enumerator before this one, or NULL. */
static Entity *parse_enumerator(Parser *parser, CType *enumeration, const Expression *previous)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    Name name = expect_identifier(parser);
    Attributes attributes = {0};
    parse_attributes(parser, &attributes);
    bool is_written = accept(parser, '=');
    const Expression *source = is_written ? parse_integer_constant(parser, "an enumerator's value") : previous;
    SignedWide value = source ? (SignedWide)((Wide)constant_value(source) + !is_written) : 0;
    CType *type = enumeration->is_complete
                      ? enumeration
                      : enumerator_type(sema, value, source ? source->type->kind : C_INT, position);
    if (!holds(type, value))
        fail(sema, position, "the value of '%s' does not fit in '%s'", text_of(sema, name), spell(sema, type));
    Entity *enumerator = new_entity(sema, ENTITY_ENUMERATOR, name, type, position);
    enumerator->constant = integer_constant(sema, type, (Wide)value, position);
    if (attributes.flags & ATTRIBUTE_UNUSED)
        enumerator->attributes = arena_copy(sema->arena, &attributes, sizeof attributes);
    declare_unique(sema, enumerator);
    list_push(sema->arena, &enumeration->tag->enumerators, enumerator);
    return enumerator;
}

static void parse_enumerators(Parser *parser, CType *type, Attributes *attributes)
{
    Sema *sema = &parser->sema;
    SignedWide lowest = 0, highest = 0;
    const Expression *latest = NULL;
    type->tag->is_defined = true;
    do {
        latest = parse_enumerator(parser, type, latest)->constant;
        SignedWide value = constant_value(latest);
        lowest = value < lowest ? value : lowest;
        highest = value > highest ? value : highest;
    } while (accept(parser, ',') && !is_at(parser, '}'));
    if (!accept(parser, '}'))
        fail_wanting(parser, "',' or '}'");
    parse_attributes(parser, attributes);
    if (type->is_complete)
        return;
    CKind least = attributes->flags & ATTRIBUTE_PACKED ? C_SIGNED_CHAR : C_INT;
    const CType *underlying = apply_type_attributes(
        parser, underlying_type(sema, least, lowest, highest, type->tag->position), attributes, type->tag->position);
    complete_type(type, underlying->kind, underlying->size,
                  attributes->alignment ? attributes->alignment : underlying->alignment);
    for (uint32_t i = 0; i < type->tag->enumerators.count; i++) /* those that `int` cannot hold take the new type */
        if (type->tag->enumerators.items[i]->type->kind != C_INT)
            type->tag->enumerators.items[i]->type = type;
}

CType *parse_enumeration(Parser *parser)
{
    Sema *sema = &parser->sema;
    Attributes attributes = {0};
    CType *type = parse_tag(parser, C_UNSIGNED_INT, &attributes);
    /* C23's `enum E : long`. In a generic association the colon is followed by an expression instead. */
    if (is_at(parser, ':') && starts_type(parser, look_ahead(parser))) {
        SourcePosition position = advance(parser).position;
        Declaration fixed;
        parse_specifiers(parser, &fixed, false);
        if (!is_integer_ctype(fixed.type) || fixed.type->tag || (type->is_complete && type->kind != fixed.type->kind))
            fail(sema, position, "'%s' cannot underlie '%s'", spell(sema, fixed.type), spell(sema, type));
        complete_type(type, fixed.type->kind, fixed.type->size, fixed.type->alignment);
        type->is_unsigned_char = fixed.type->is_unsigned_char;
    }
    if (is_at(parser, '{') && type->tag->is_defined)
        fail(sema, here(parser), "redefinition of '%s'", spell(sema, type));
    if (accept(parser, '{'))
        parse_enumerators(parser, type, &attributes);
    return type;
}
