/* Constants and string literals (C17 6.4.4, 6.4.5): their types and values. */
#include "parse/parser.h"
#include "preprocess/literal.h"

#include <stdlib.h>
#include <strings.h>

static Expression *integer_literal(Sema *sema, Token token)
{
    IntegerLiteral literal = read_integer_literal(sema->diagnostics, text_of(sema, token.name), token.position);
    CKind kind = C_INT + 2 * literal.long_count;
    for (; kind < C_UNSIGNED_LONG_LONG; kind++) {
        const CType *type = basic_type(sema, kind);
        bool is_signed = is_signed_ctype(type);
        bool is_allowed = is_signed ? !literal.has_unsigned_suffix : literal.has_unsigned_suffix || !literal.is_decimal;
        if (is_allowed && literal.value <= low_mask(value_bits(type) - is_signed))
            break;
    }
    return integer_constant(sema, basic_type(sema, kind), literal.value, token.position);
}

static Expression *floating_literal(Sema *sema, Token token)
{
    static const struct {
        const char *text;
        CKind kind;
    } suffixes[] = {{"", C_DOUBLE},   {"f", C_FLOAT},    {"l", C_LONG_DOUBLE}, {"f16", C_FLOAT16},
                    {"f32", C_FLOAT}, {"f64", C_DOUBLE}, {"f32x", C_DOUBLE},   {"f64x", C_LONG_DOUBLE}};
    const char *spelling = text_of(sema, token.name);
    char *digits = arena_take(sema->arena, strlen(spelling) + 1), *end = digits;
    for (const char *character = spelling; *character; character++)
        if (*character != '\'')
            *end++ = *character;
    *end = 0;
    double nearest_double = strtod(digits, &end);
    if (strncasecmp(digits, "0x", 2) == 0 && !strpbrk(digits, "pP"))
        fail(sema, token.position, "a hexadecimal floating constant needs an exponent");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (strcasecmp(end, suffixes[i].text) != 0)
            continue;
        /* Each format has its own reader, since rounding twice can give the wrong neighbour. */
        CType *type = basic_type(sema, suffixes[i].kind);
        long double value = type->size == 8   ? nearest_double
                            : type->size == 4 ? strtof(digits, NULL)
                                              : strtold(digits, NULL);
        return float_constant(sema, type, value, token.position);
    }
    fail(sema, token.position, "invalid suffix '%s' on a floating constant", end);
}

static Expression *real_literal(Sema *sema, Token token)
{
    return is_floating_literal(text_of(sema, token.name)) ? floating_literal(sema, token)
                                                          : integer_literal(sema, token);
}

/* GNU C marks an imaginary constant with an `i` or `j` anywhere in its suffix. Returns where that is, or NULL. */
static const char *imaginary_mark(const char *spelling, size_t length)
{
    const char *mark = spelling[length - 1] > '9' ? strpbrk(spelling, "iIjJ") : NULL;
    return mark && !mark[1 + strspn(mark + 1, is_floating_literal(spelling) ? "fFlL" : "uUlL")] ? mark : NULL;
}

Expression *parse_number(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token token = advance(parser);
    const char *spelling = text_of(sema, token.name);
    if (!spelling[1]) /* most numbers are one digit */
        return integer_constant(sema, basic_type(sema, C_INT), (Wide)(*spelling - '0'), token.position);
    const char *mark = imaginary_mark(spelling, name_length(sema->names, token.name));
    if (!mark)
        return real_literal(sema, token);
    token.name =
        intern_text(sema->names, arena_format(sema->arena, "%.*s%s", (int)(mark - spelling), spelling, mark + 1));
    Expression *part = real_literal(sema, token);
    return make_complex(sema, part->type, NULL, part, token.position);
}

static CType *unit_type(Sema *sema, Encoding encoding)
{
    static const CKind kinds[] = {C_CHAR, C_UNSIGNED_CHAR, C_UNSIGNED_SHORT, C_UNSIGNED_INT, C_INT};
    return basic_type(sema, kinds[encoding]);
}

Expression *parse_character(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token token = advance(parser);
    const char *spelling = text_of(sema, token.name);
    Encoding encoding = literal_encoding(spelling);
    CharacterLiteral literal =
        read_character_literal(sema->diagnostics, spelling, token.position, is_char_unsigned(sema->preprocessor));
    return integer_constant(sema, unit_type(sema, encoding == ENCODING_PLAIN ? ENCODING_WIDE : encoding),
                            (Wide)literal.value, token.position);
}

Expression *parse_string(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    if (!is_at(parser, TOKEN_STRING))
        fail_wanting(parser, "a string literal");
    Encoding encoding = ENCODING_PLAIN;
    parser->saved_tokens.count = parser->text.length = 0;
    while (is_at(parser, TOKEN_STRING)) {
        Token piece = advance(parser);
        Encoding own = literal_encoding(text_of(sema, piece.name));
        if (own && encoding && own != encoding)
            report_error(sema->diagnostics, piece.position, "cannot join strings of different encodings");
        encoding = own ? own : encoding;
        list_push(NULL, &parser->saved_tokens, piece);
    }
    for (uint32_t i = 0; i < parser->saved_tokens.count; i++) {
        Token piece = parser->saved_tokens.items[i];
        read_string_literal(sema->diagnostics, text_of(sema, piece.name), piece.position, encoding, &parser->text);
    }
    parser->saved_tokens.count = 0;
    unsigned unit_size = encoding_unit_size(encoding);
    write_bytes(&parser->text, &(uint32_t){0}, unit_size);
    CType *unit = unit_type(sema, encoding == ENCODING_UTF8 && sema->standard.year < 2023 ? ENCODING_PLAIN : encoding);
    /* Equal strings share their bytes, and so become one object. */
    Name content = intern(sema->names, parser->text.text, parser->text.length);
    return make_string(sema, unit, text_of(sema, content), parser->text.length / unit_size, position);
}

Name parse_text(Parser *parser)
{
    const Expression *string = parse_string(parser);
    if (string->type->base->size > 1)
        fail(&parser->sema, string->position, "a wide string is not allowed here");
    return intern_text(parser->sema.names, string->bytes);
}
