/* The lexer reads text in place. Line splices are rare inside a token, so a token is first measured as if there were
 * none, and measured again on a copy only when it ends at a backslash. */
#include "preprocess/lexer.h"

#include "preprocess/literal.h"
#include "support/name_lookup.h"

enum {
    BLANK = 1,
    LETTER = 2,
    DIGIT = 4,
    SEPARATOR = 8,       /* a token by itself */
    OPERATOR = 16,       /* likewise, unless one of the next class follows */
    JOINS_OPERATOR = 32, /* these three may go on with a token of that sort, if only after a splice */
    JOINS_NAME = 64,
    JOINS_NUMBER = 128,
};

/* clang-format off */
__extension__ static const uint8_t classes[256] = {
    [' '] = BLANK, ['\t'] = BLANK, ['\f'] = BLANK, ['\v'] = BLANK,
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER, ['$'] = LETTER, [0x80 ... 0xff] = LETTER,
    ['0' ... '9'] = DIGIT | JOINS_OPERATOR,
    ['('] = SEPARATOR, [')'] = SEPARATOR, ['['] = SEPARATOR, [']'] = SEPARATOR, ['{'] = SEPARATOR, ['}'] = SEPARATOR,
    [','] = SEPARATOR, [';'] = SEPARATOR, ['?'] = SEPARATOR, ['~'] = SEPARATOR,
    ['*'] = OPERATOR, ['!'] = OPERATOR, ['^'] = OPERATOR,
    ['='] = OPERATOR | JOINS_OPERATOR, ['&'] = OPERATOR | JOINS_OPERATOR, ['|'] = OPERATOR | JOINS_OPERATOR,
    ['<'] = OPERATOR | JOINS_OPERATOR, ['>'] = OPERATOR | JOINS_OPERATOR, [':'] = OPERATOR | JOINS_OPERATOR,
    ['%'] = OPERATOR | JOINS_OPERATOR, ['#'] = OPERATOR | JOINS_OPERATOR,
    ['+'] = OPERATOR | JOINS_OPERATOR | JOINS_NUMBER, ['-'] = OPERATOR | JOINS_OPERATOR | JOINS_NUMBER,
    ['.'] = OPERATOR | JOINS_OPERATOR | JOINS_NUMBER,
    ['"'] = JOINS_NAME, ['\''] = JOINS_NAME | JOINS_NUMBER, ['\\'] = JOINS_OPERATOR | JOINS_NAME | JOINS_NUMBER,
};
/* clang-format on */

static inline bool is_in(char character, unsigned class) { return classes[(unsigned char)character] & class; }

/* The bytes that a Unicode space takes at this place, if there is one. Code pasted from a page often holds them. */
static unsigned measure_wide_space(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0xe0 || bytes[0] > 0xef || !bytes[1])
        return bytes[0] == 0xc2 && bytes[1] == 0xa0 ? 2 : 0;
    unsigned code = (bytes[0] & 0xf) << 12 | (bytes[1] ^ 0x80) << 6 | (bytes[2] ^ 0x80);
    bool is_space =
        (code >= 0x2000 && code <= 0x200b) || code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
    return is_space && (bytes[1] & 0xc0) == 0x80 && (bytes[2] & 0xc0) == 0x80 ? 3 : 0;
}

static bool continues_word(const char *text) { return is_in(*text, LETTER | DIGIT) && !measure_wide_space(text); }

void start_lexer(Lexer *lexer, const char *text, const char *end, SourcePosition position)
{
    lexer->next = text;
    lexer->end = end;
    lexer->origin = (uintptr_t)text - position;
    lexer->flags = 0;
}

/* As in gcc, blanks may follow the backslash. The newline that ends the whole text is never taken. */
const char *skip_splices(const char *text)
{
    while (*text == '\\') {
        const char *after = text + 1;
        while (is_in(*after, BLANK))
            after++;
        if (*after != '\n')
            break;
        text = after + (after[1] != '\0');
    }
    return text;
}

static const char *skip_block_comment(const Lexer *lexer, const char *start, const char *body)
{
    for (const char *slash = body; (slash = memchr(slash, '/', (size_t)(lexer->end - slash))); slash++) {
        const char *before = slash - 1;
        while (before > body && before[0] == '\n' && before[-1] == '\\')
            before -= 2;
        if (before >= body && *before == '*')
            return slash + 1;
    }
    report_fatal(lexer->diagnostics, (SourcePosition)((uintptr_t)start - lexer->origin), "unterminated comment");
}

/* Returns `slash` itself if no comment starts there. */
static const char *skip_comment(const Lexer *lexer, const char *slash)
{
    const char *second = skip_splices(slash + 1);
    if (*second == '*')
        return skip_block_comment(lexer, slash, second + 1);
    if (*second != '/')
        return slash;
    for (const char *newline = second;; newline++) {
        const char *last = (newline = rawmemchr(newline, '\n')) - 1;
        while (is_in(*last, BLANK))
            last--;
        if (*last != '\\' || newline >= lexer->end)
            return newline;
    }
}

char skip_blanks(Lexer *lexer)
{
    for (const char *next = lexer->next;;) {
        if (is_in(*next, BLANK)) {
            lexer->flags |= TOKEN_AFTER_SPACE;
            next++;
        } else if (*next == '\n' && !lexer->in_directive && next < lexer->end) {
            lexer->flags |= TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE;
            next++;
        } else if (measure_wide_space(next)) {
            lexer->flags |= TOKEN_AFTER_SPACE;
            next += measure_wide_space(next);
        } else {
            const char *after = *next == '/' ? skip_comment(lexer, next) : skip_splices(next);
            if (after == next) {
                lexer->next = next;
                return *next;
            }
            lexer->flags |= *next == '/' ? TOKEN_AFTER_SPACE : 0;
            next = after;
        }
    }
}

/* Finds the closing quote, or else the end of the line. */
static const char *find_closing_quote(const char *quote)
{
    for (const char *next = quote + 1;; next++) {
        next = skip_splices(next);
        bool is_escaped = *next == '\\';
        if (is_escaped)
            next = skip_splices(next + 1);
        if (*next == '\n' || *next == '\0' || (*next == *quote && !is_escaped))
            return next;
    }
}

static const char *skip_number(const Lexer *lexer, const char *next)
{
    for (next++;; next++) {
        if (continues_word(next) || *next == '.')
            continue;
        bool is_exponent_sign =
            (*next == '+' || *next == '-') && ((next[-1] | 0x20) == 'e' || (next[-1] | 0x20) == 'p');
        if (!is_exponent_sign && !(*next == '\'' && lexer->has_digit_separators && is_in(next[1], LETTER | DIGIT)))
            return next;
    }
}

/* Moves past a literal, or past the rest of a number if the quote separates its digits. */
static const char *skip_quoted(const Lexer *lexer, const char *quote)
{
    const char *word = quote;
    while (word > lexer->next && is_in(word[-1], LETTER | DIGIT))
        word--;
    const char *end = is_in(*word, DIGIT) ? skip_number(lexer, word) : quote;
    if (end > quote)
        return end;
    end = find_closing_quote(quote);
    return end + (*end == *quote);
}

void skip_line(Lexer *lexer)
{
    for (const char *next = lexer->next;;) {
        for (unsigned count = BYTE_GROUP_SIZE; count == BYTE_GROUP_SIZE; next += count) {
            ByteGroup group = load_group(next);
            count = first_mark((group == '\n') | (group == '/') | (group == '"') | (group == '\'') | (group == '\\'));
        }
        if (*next == '\n') {
            lexer->next = next;
            return;
        }
        const char *after = *next == '/'    ? skip_comment(lexer, next)
                            : *next == '\\' ? skip_splices(next)
                                            : skip_quoted(lexer, next);
        next = after != next ? after : next + 1;
    }
}

/* Without its digits it is a stray backslash, as in the `\unit` of an assembler's macro. */
static bool starts_universal_name(const Lexer *lexer, const char *text)
{
    return text[0] == '\\' && (text[1] | 0x20) == 'u' && !lexer->is_assembly &&
           strspn(text + 2, "0123456789abcdefABCDEF") >= (text[1] == 'u' ? 4 : 8);
}

static size_t found(TokenKind *kind, TokenKind result, size_t length)
{
    *kind = result;
    return length;
}

/* The operator alone, or with `=` after it, or twice (where `doubled` is not TOKEN_END). */
static inline size_t measure_operator(const char *text, TokenKind *kind, TokenKind with_equals, TokenKind doubled)
{
    if (text[1] == '=')
        return found(kind, with_equals, 2);
    return doubled && text[1] == text[0] ? found(kind, doubled, 2) : found(kind, (TokenKind)text[0], 1);
}

static size_t measure_punctuator(const char *text, TokenKind *kind)
{
    switch (text[0]) {
    case '*': return measure_operator(text, kind, TOKEN_MULTIPLY_ASSIGN, TOKEN_END);
    case '/': return measure_operator(text, kind, TOKEN_DIVIDE_ASSIGN, TOKEN_END);
    case '^': return measure_operator(text, kind, TOKEN_XOR_ASSIGN, TOKEN_END);
    case '=': return measure_operator(text, kind, TOKEN_EQUAL, TOKEN_END);
    case '!': return measure_operator(text, kind, TOKEN_NOT_EQUAL, TOKEN_END);
    case '+': return measure_operator(text, kind, TOKEN_ADD_ASSIGN, TOKEN_INCREMENT);
    case '&': return measure_operator(text, kind, TOKEN_AND_ASSIGN, TOKEN_LOGICAL_AND);
    case '|': return measure_operator(text, kind, TOKEN_OR_ASSIGN, TOKEN_LOGICAL_OR);
    case '-':
        return text[1] == '>' ? found(kind, TOKEN_ARROW, 2)
                              : measure_operator(text, kind, TOKEN_SUBTRACT_ASSIGN, TOKEN_DECREMENT);
    case '<':
        if (text[1] == ':' || text[1] == '%')
            return found(kind, text[1] == ':' ? '[' : '{', 2);
        return text[1] == '<' && text[2] == '=' ? found(kind, TOKEN_SHIFT_LEFT_ASSIGN, 3)
                                                : measure_operator(text, kind, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT);
    case '>':
        return text[1] == '>' && text[2] == '=' ? found(kind, TOKEN_SHIFT_RIGHT_ASSIGN, 3)
                                                : measure_operator(text, kind, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT);
    case '%':
        if (text[1] == ':')
            return text[2] == '%' && text[3] == ':' ? found(kind, TOKEN_PASTE, 4) : found(kind, '#', 2);
        return text[1] == '>' ? found(kind, '}', 2) : measure_operator(text, kind, TOKEN_REMAINDER_ASSIGN, TOKEN_END);
    case ':': return text[1] == '>' ? found(kind, ']', 2) : found(kind, ':', 1);
    case '#': return text[1] == '#' ? found(kind, TOKEN_PASTE, 2) : found(kind, '#', 1);
    case '.': return text[1] == '.' && text[2] == '.' ? found(kind, TOKEN_ELLIPSIS, 3) : found(kind, '.', 1);
    default: return found(kind, is_in(text[0], SEPARATOR) ? (TokenKind)text[0] : TOKEN_STRAY, 1);
    }
}

size_t measure_token(const Lexer *lexer, const char *text, TokenKind *kind)
{
    const char *next = text;
    if (is_in(text[0], DIGIT) || (text[0] == '.' && is_in(text[1], DIGIT)))
        return found(kind, TOKEN_NUMBER, (size_t)(skip_number(lexer, text) - text));
    if (*text == '$' && lexer->is_assembly)
        return found(kind, TOKEN_STRAY, 1);
    while (continues_word(next) || starts_universal_name(lexer, next))
        next++;
    size_t length = (size_t)(next - text);
    if (*next == '"' || *next == '\'') {
        bool is_prefix = length == 0 || (length == 1 && (*text == 'L' || (*text | 0x20) == 'u')) ||
                         (length == 2 && text[0] == 'u' && text[1] == '8');
        if (is_prefix) { /* as in gcc, an open quote takes the rest of the line */
            const char *end = find_closing_quote(next);
            TokenKind closed = *next == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
            return found(kind, *end == *next ? closed : TOKEN_STRAY, (size_t)(end - text) + (*end == *next));
        }
    }
    return length ? found(kind, TOKEN_IDENTIFIER, length) : measure_punctuator(text, kind);
}

/* A name is the same whether it is spelt in UTF-8 or with universal character names. */
static Name intern_universal_name(const Lexer *lexer, const char *text, size_t length, SourcePosition position)
{
    Output quoted = {0}, decoded = {0};
    write_format(&quoted, "\"%.*s\"", (int)length, text);
    read_string_literal(lexer->diagnostics, output_text(&quoted), position, ENCODING_UTF8, &decoded);
    Name name = intern_text(lexer->names, output_text(&decoded));
    output_free(&quoted);
    output_free(&decoded);
    return name;
}

Token spell_token(const Lexer *lexer, TokenKind kind, const char *text, size_t length, SourcePosition position)
{
    Token token = {.kind = (uint16_t)kind, .position = position};
    bool is_digraph = length > 1 && (kind <= TOKEN_LAST_CHARACTER || length == 4);
    if (kind == TOKEN_IDENTIFIER && memchr(text, '\\', length))
        token.name = intern_universal_name(lexer, text, length, position);
    else if (kind <= TOKEN_STRAY || is_digraph)
        token.name = intern(lexer->names, text, length);
    return token;
}

/* Copies ever longer stretches of the line without their splices, until one holds the whole token. */
static Token lex_spliced_token(Lexer *lexer, SourcePosition position)
{
    enum { LOOKAHEAD = sizeof "\\U00000000" };
    Output copy = {0};
    TokenKind kind;
    size_t length;
    const char *next = lexer->next;
    for (size_t size = 32;; size *= 2) {
        while (copy.length < size && *(next = skip_splices(next)) != '\n')
            write_char(&copy, *next++);
        length = measure_token(lexer, output_text(&copy), &kind);
        if (*next == '\n' || length + LOOKAHEAD < size)
            break;
    }
    for (size_t i = 0; i < length; i++)
        lexer->next = skip_splices(lexer->next) + 1;
    Token token = spell_token(lexer, kind, copy.text, length, position);
    output_free(&copy);
    return token;
}

static Token lex_any_token(Lexer *lexer, SourcePosition position)
{
    const char *text = lexer->next;
    TokenKind kind;
    size_t length = measure_token(lexer, text, &kind);
    bool is_quoted = kind == TOKEN_STRING || kind == TOKEN_CHARACTER || (kind == TOKEN_STRAY && length > 1);
    if (is_quoted ? memchr(text, '\n', length) != NULL : text[length] == '\\' || text[length + 1] == '\\')
        return lex_spliced_token(lexer, position);
    lexer->next += length;
    return spell_token(lexer, kind, text, length, position);
}

__attribute__((noinline)) static void lex_slowly(Lexer *lexer, Token *token)
{
    const char *text = lexer->next;
    if (*text == '/' || *text == '\\' || measure_wide_space(text)) {
        skip_blanks(lexer);
        if (lexer->next != text) {
            lex_into(lexer, token);
            return;
        }
    }
    uint16_t flags = lexer->flags;
    lexer->flags = 0;
    TokenKind kind;
    size_t length = is_in(*text, OPERATOR) && *text != '.' && *text != '%' ? measure_punctuator(text, &kind) : 0;
    if (length && (kind > TOKEN_LAST_CHARACTER || length == 1) && text[length] != '\\') {
        *token = (Token){.kind = (uint16_t)kind, .position = lexer_position(lexer)};
        lexer->next += length;
    } else {
        *token = lex_any_token(lexer, lexer_position(lexer));
    }
    token->flags = flags;
}

static inline const char *skip_word(const char *text)
{
    for (unsigned count = BYTE_GROUP_SIZE; count == BYTE_GROUP_SIZE; text += count) {
        ByteGroup group = load_group(text);
        count = first_mark(~(mark_range(group | 0x20, 'a', 'z') | mark_range(group, '0', '9') | (group == '_')));
    }
    return text;
}

/* Words and punctuators of one character, after plain blanks, are most of any program. */
void lex_into(Lexer *lexer, Token *token)
{
    const char *text = lexer->next;
    unsigned flags = lexer->flags | (*text == ' ' ? TOKEN_AFTER_SPACE : 0);
    for (text += *text == ' '; (unsigned char)*text <= ' ';) {
        if (*text == '\n' && !lexer->in_directive && text < lexer->end)
            flags |= TOKEN_STARTS_LINE;
        else if (!is_in(*text, BLANK))
            break;
        flags |= TOKEN_AFTER_SPACE;
        ByteGroup group = load_group(++text);
        text += first_mark((group != ' ') & (group != '\t'));
    }
    const unsigned class = classes[(unsigned char)*text];
    *token = (Token){(uint16_t)*text, (uint16_t)flags, NO_NAME, (SourcePosition)((uintptr_t)text - lexer->origin)};
    lexer->flags = 0;
    if (class & (LETTER | DIGIT)) {
        const char *end = skip_word(text);
        if (!is_in(*end, LETTER | (class & DIGIT ? JOINS_NUMBER : JOINS_NAME))) {
            lexer->next = end;
            token->kind = class & DIGIT ? TOKEN_NUMBER : TOKEN_IDENTIFIER;
            token->name = intern_padded(lexer->names, text, (size_t)(end - text));
            return;
        }
    } else if (class & SEPARATOR || (class & OPERATOR && !is_in(text[1], JOINS_OPERATOR))) {
        lexer->next = text + 1;
        return;
    } else if (*text == '\n') {
        lexer->next = text;
        token->kind = lexer->in_directive ? TOKEN_LINE_END : TOKEN_END;
        return;
    }
    lexer->next = text;
    lexer->flags = (uint16_t)flags;
    lex_slowly(lexer, token);
}
