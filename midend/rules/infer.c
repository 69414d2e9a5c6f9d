/* Types in rule files: their syntax, and inference by unification. A type is four sizes, and each size is linear in at
 * most one unknown, so an equation between two sizes is always solved by binding one unknown. The unknowns that are
 * left at the end of a declaration become its size variables. */
#include "rules/parser.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_UNKNOWNS = 30000, MAX_WRITTEN_SIZE = 1024, DEFAULT_WIDTH = 32 };

void open_scope(Parser *parser)
{
    parser->first_term = parser->set->terms.count;
    parser->notes.count = parser->unknowns.count = parser->bindings.count = 0;
    parser->pattern_constraints.count = parser->result_constraints.count = 0;
    parser->rigid_count = parser->first_visible = parser->local_count = parser->flags_read = 0;
    parser->features = 0;
    add_unknowns(parser, 1); /* number 0 stands for "none" */
}

int add_unknowns(Parser *parser, unsigned count)
{
    int first = (int)parser->unknowns.count;
    if (first + count > MAX_UNKNOWNS)
        fail_at(parser, parser->word->position, "this declaration is too large");
    for (unsigned i = 0; i < count; i++)
        list_push(&parser->scratch, &parser->unknowns, (Unknown){0});
    return first;
}

Size fixed_size(int value) { return (Size){.divisor = 1, .offset = (int16_t)value}; }

static Size unknown_size(Parser *parser) { return (Size){(int16_t)add_unknowns(parser, 1), 1, 1, 0}; }

TypePattern unknown_type(Parser *parser)
{
    TypePattern type;
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        type.dimensions[dimension] = unknown_size(parser);
    return type;
}

TypePattern fixed_type(TypeKind kind, unsigned width)
{
    return (TypePattern){{fixed_size(kind), fixed_size((int)width), fixed_size(1), fixed_size(0)}};
}

Size instantiate_size(Size size, int base)
{
    size.variable = (int16_t)(size.variable ? size.variable + base : 0);
    return size;
}

TypePattern instantiate_type(Parser *parser, const Definition *operation, unsigned index, int base)
{
    TypePattern type = parser->set->types.items[operation->scope.first_type + index];
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        type.dimensions[dimension] = instantiate_size(type.dimensions[dimension], base);
    return type;
}

/* ---- Unification ---- */

/* `*size * multiplier / divisor + offset`, in lowest terms. False if that is not a whole offset of a sane size. */
static bool scale(Size *size, int multiplier, int divisor, int offset)
{
    int top = size->multiplier * multiplier, bottom = size->divisor * divisor, shift = size->offset * multiplier;
    int common = bottom;
    for (int other = top; other;) {
        int rest = common % other;
        common = other;
        other = rest;
    }
    top /= common;
    bottom /= common;
    offset += shift / divisor;
    *size = (Size){size->variable, (int16_t)top, (int16_t)bottom, (int16_t)offset};
    return shift % divisor == 0 && top <= INT16_MAX && bottom <= INT16_MAX && abs(offset) <= INT16_MAX;
}

static bool resolve(const Parser *parser, Size *size)
{
    while (parser->unknowns.items[size->variable].is_bound) {
        Size value = parser->unknowns.items[size->variable].value;
        if (!scale(&value, size->multiplier, size->divisor, size->offset))
            return false;
        *size = value;
    }
    return true;
}

static bool unify(Parser *parser, Size left, Size right)
{
    if (!resolve(parser, &left) || !resolve(parser, &right))
        return false;
    if (left.variable == right.variable)
        return !memcmp(&left, &right, sizeof left);
    /* Binding the younger unknown keeps the names that were written, and those of a signature. But to bind the N of 2N
     * would forget that the size is even. */
    Size bound = left.variable > right.variable ? left : right;
    Size value = left.variable > right.variable ? right : left;
    if (bound.multiplier > value.multiplier && value.variable && (uint32_t)value.variable >= parser->rigid_count) {
        Size younger = bound;
        bound = value;
        value = younger;
    }
    if ((uint32_t)bound.variable < parser->rigid_count || !scale(&value, 1, 1, -bound.offset) ||
        !scale(&value, bound.divisor, bound.multiplier, 0))
        return false;
    parser->unknowns.items[bound.variable].value = value;
    parser->unknowns.items[bound.variable].is_bound = true;
    return true;
}

static const char *spell_size(Parser *parser, Size size)
{
    Arena *arena = &parser->scratch;
    resolve(parser, &size);
    if (!size.variable)
        return arena_format(arena, "%d", size.offset);
    const char *name = parser->unknowns.items[size.variable].name, *text = name ? name : "_";
    if (size.multiplier == 1 && size.divisor == 1 && !size.offset)
        return text;
    text = size.multiplier > 1 ? arena_format(arena, "%d%s", size.multiplier, text) : text;
    text = size.divisor > 1 ? arena_format(arena, "%s/%d", text, size.divisor) : text;
    return size.offset ? arena_format(arena, "(%s%+d)", text, size.offset) : arena_format(arena, "(%s)", text);
}

static const char *const kind_prefixes[] = {[KIND_INTEGER] = "i", [KIND_FLOAT] = "f", [KIND_POINTER] = "ptr"};

static const char *spell_pattern(Parser *parser, TypePattern type, bool is_one_lane)
{
    Size kind = type.dimensions[DIMENSION_KIND];
    resolve(parser, &kind);
    if (!kind.variable && kind.offset == KIND_VOID)
        return "void";
    const char *lanes = spell_size(parser, type.dimensions[DIMENSION_LANES]);
    bool shows_lanes = !is_one_lane && strcmp(lanes, "1") != 0;
    return arena_format(&parser->scratch, "%s%s%s%s", kind.variable ? "any" : kind_prefixes[kind.offset],
                        spell_size(parser, type.dimensions[DIMENSION_WIDTH]), shows_lanes ? " x " : "",
                        shows_lanes ? lanes : "");
}

void require_type(Parser *parser, TermId term, TypePattern expected, bool is_one_lane)
{
    const TermNotes *notes = notes_of(parser, term);
    is_one_lane |= parser->context == IN_DEFINITION;
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (!(is_one_lane && dimension == DIMENSION_LANES) &&
            !unify(parser, notes->type.dimensions[dimension], expected.dimensions[dimension]))
            fail_at(parser, notes->position, "this has type %s where %s is needed",
                    spell_pattern(parser, notes->type, is_one_lane), spell_pattern(parser, expected, is_one_lane));
}

/* ---- Syntax ---- */

static int size_number(Parser *parser, const char *text, SourcePosition position)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > MAX_WRITTEN_SIZE)
        fail_at(parser, position, "a size is a number from 1 to %d or a capital name", MAX_WRITTEN_SIZE);
    return (int)value;
}

static int parse_size_number(Parser *parser)
{
    int value = size_number(parser, parser->word->text, parser->word->position);
    parser->word++;
    return value;
}

/* The first mention of a size or a type declares it. */
static TypePattern named_type(Parser *parser, const char *name, SourcePosition position, BindingKind kind)
{
    const Binding *binding = find_binding(parser, name);
    if (binding && binding->kind != kind)
        fail_at(parser, position, "'%s' is not a %s", name, kind == BINDING_SIZE ? "size" : "type");
    if (binding)
        return binding->type;
    TypePattern type = unknown_type(parser);
    parser->unknowns.items[type.dimensions[DIMENSION_WIDTH].variable].name = name;
    add_binding(parser, &(Word){.text = name}, (Binding){.kind = kind, .type = type});
    return type;
}

static Size size_from_text(Parser *parser, const char *text, SourcePosition position)
{
    if (is_capital(text))
        return named_type(parser, text, position, BINDING_SIZE).dimensions[DIMENSION_WIDTH];
    return fixed_size(size_number(parser, text, position));
}

/* 8, N, 2N or N/2, and in parentheses also W+1. */
static Size parse_size(Parser *parser)
{
    SourcePosition position = parser->word->position;
    bool is_enclosed = accept_word(parser, "(");
    bool has_factor = parser->word->kind == WORD_INTEGER && is_capital(parser->word[1].text) &&
                      (is_enclosed || !parser->word[1].follows_space);
    int multiplier = has_factor ? parse_size_number(parser) : 1;
    Size size = size_from_text(parser, parser->word->text, parser->word->position);
    parser->word++;
    int divisor = accept_word(parser, "/") ? parse_size_number(parser) : 1, offset = 0;
    if (is_enclosed && accept_word(parser, "+"))
        offset = parse_size_number(parser);
    else if (is_enclosed && accept_word(parser, "-"))
        offset = -parse_size_number(parser);
    if (is_enclosed)
        expect_word(parser, ")");
    if (!scale(&size, multiplier, divisor, offset))
        fail_at(parser, position, "this size is not a whole number");
    return size;
}

static TypePattern parse_element(Parser *parser)
{
    const Word *word = expect_name(parser);
    TypePattern type = unknown_type(parser);
    const char *width = strncmp(word->text, "any", 3) ? NULL : word->text + 3;
    for (size_t kind = 0; kind < COUNT_OF(kind_prefixes); kind++) {
        const char *prefix = kind_prefixes[kind];
        if (!prefix || strncmp(word->text, prefix, strlen(prefix)) != 0)
            continue;
        width = word->text + strlen(prefix);
        type.dimensions[DIMENSION_KIND] = fixed_size((int)kind);
        if (kind != KIND_POINTER)
            type.dimensions[DIMENSION_SPACE] = fixed_size(0);
    }
    if (!width || islower((unsigned char)*width))
        fail_unknown(parser, word, "type", NULL);
    if (*width)
        type.dimensions[DIMENSION_WIDTH] = size_from_text(parser, width, word->position);
    else if (is_at(parser, "("))
        type.dimensions[DIMENSION_WIDTH] = parse_size(parser);
    /* Pointers that share a named width share their address space too. */
    if (word->text[0] == 'p' && is_capital(width))
        type.dimensions[DIMENSION_SPACE] =
            named_type(parser, width, word->position, BINDING_SIZE).dimensions[DIMENSION_SPACE];
    if (parser->context == IN_DEFINITION)
        type.dimensions[DIMENSION_LANES] = fixed_size(1);
    return type;
}

TypePattern parse_type(Parser *parser)
{
    const Word *word = parser->word;
    bool is_named = is_capital(word->text);
    parser->word += is_named;
    TypePattern type = is_named ? named_type(parser, word->text, word->position, BINDING_TYPE) : parse_element(parser);
    if (accept_word(parser, "x"))
        type.dimensions[DIMENSION_LANES] = parse_size(parser);
    return type;
}

/* ---- Settling ---- */

/* Gives the next variable number to each unknown of the term's type. */
static void number_unknowns(Parser *parser, TermId term, uint8_t *numbers, Scope *scope)
{
    TermNotes *notes = notes_of(parser, term);
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        Size size = notes->type.dimensions[dimension];
        resolve(parser, &size);
        if (!size.variable || numbers[size.variable])
            continue;
        if (scope->size_count == MAX_SIZES)
            fail_at(parser, notes->position, "more than %d independent sizes", MAX_SIZES - 1);
        numbers[size.variable] = scope->size_count++;
    }
}

static void settle_type(Parser *parser, TermId term, const uint8_t *numbers)
{
    static const int defaults[DIMENSION_COUNT] = {KIND_INTEGER, DEFAULT_WIDTH, 1, 0};
    TermNotes *notes = notes_of(parser, term);
    const Term *settled = edit_term(parser, term);
    bool is_node = parser->context != IN_DEFINITION && !(settled->traits & TERM_IS_CONSTANT);
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        Size *size = &notes->type.dimensions[dimension];
        bool is_whole = resolve(parser, size);
        if (size->variable && !numbers[size->variable]) {
            if (is_node)
                fail_at(parser, notes->position, "the pattern does not determine the type %s; write it after a ':'",
                        spell_pattern(parser, notes->type, false));
            is_whole = unify(parser, *size, fixed_size(defaults[dimension])) && resolve(parser, size);
        }
        if (!is_whole)
            fail_at(parser, notes->position, "a size of this type is not a whole number");
        size->variable = numbers[size->variable];
    }
}

/* Where nothing else decides it, as for the condition of a select, a constant has the lanes of what it is made from. */
static void inherit_lanes(Parser *parser, TermId id, const uint8_t *numbers)
{
    const Term *term = term_at(parser->set, id);
    for (unsigned i = 0; i < term->operand_count && (term->kind == TERM_CALL || term->kind == TERM_REPEAT); i++) {
        Size own = notes_of(parser, id)->type.dimensions[DIMENSION_LANES];
        Size source = notes_of(parser, term_operand(parser->set, term, i))->type.dimensions[DIMENSION_LANES];
        if (!resolve(parser, &own) || !resolve(parser, &source) || !own.variable || numbers[own.variable] ||
            (source.variable && !numbers[source.variable]) || (!source.variable && source.offset == 1))
            continue;
        parser->unknowns.items[own.variable].is_bound = scale(&source, own.divisor, own.multiplier, 0);
        parser->unknowns.items[own.variable].value = source;
    }
}

static uint8_t intern_type(Parser *parser, Scope *scope, const TermNotes *notes)
{
    for (uint8_t i = 0; i < scope->type_count; i++)
        if (!memcmp(&parser->set->types.items[scope->first_type + i], &notes->type, sizeof notes->type))
            return i;
    if (scope->type_count == MAX_TYPES)
        fail_at(parser, notes->position, "more than %d different types", MAX_TYPES);
    list_push(parser->arena, &parser->set->types, notes->type);
    return scope->type_count++;
}

/* The matched terms of a rule, or the terms of a signature, bring the size variables. */
Scope close_scope(Parser *parser)
{
    RuleSet *set = parser->set;
    Scope scope = {parser->first_term, set->types.count, (uint16_t)parser->notes.count, 0, 1};
    uint8_t *numbers = arena_array(&parser->scratch, uint8_t, parser->unknowns.count);
    for (TermId id = scope.first_term; id < set->terms.count; id++)
        if (term_at(set, id)->traits & TERM_IS_MATCHED)
            number_unknowns(parser, id, numbers, &scope);
    for (TermId id = scope.first_term; id < set->terms.count && parser->context != IN_DEFINITION; id++) {
        if (term_at(set, id)->traits & TERM_IS_CONSTANT)
            inherit_lanes(parser, id, numbers);
        else
            settle_type(parser, id, numbers);
    }
    for (TermId id = scope.first_term; id < set->terms.count; id++) {
        Term *term = edit_term(parser, id);
        if (term->traits & TERM_IS_CONSTANT || parser->context == IN_DEFINITION)
            settle_type(parser, id, numbers);
        term->type = intern_type(parser, &scope, notes_of(parser, id));
    }
    for (TermId id = scope.first_term; id < set->terms.count; id++) {
        Size *size = &edit_term(parser, id)->size;
        if (term_at(set, id)->kind != TERM_SIZE)
            continue;
        if (!resolve(parser, size) || (size->variable && !numbers[size->variable]))
            fail_at(parser, notes_of(parser, id)->position, "nothing determines this size");
        size->variable = numbers[size->variable];
    }
    return scope;
}
