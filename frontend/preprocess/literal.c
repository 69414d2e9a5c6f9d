/* Integer constants (C17 6.4.4.1), character constants (6.4.4.4) and string literals (6.4.5). Source text is UTF-8;
 * bytes that are not pass unchanged into narrow strings. */
#include "preprocess/literal.h"

enum { LARGEST_CODE_POINT = 0x10ffff, FIRST_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, LAST_SURROGATE = 0xdfff };

/* 16 for anything but a hexadecimal digit. */
static unsigned digit_value(char character)
{
    unsigned digit = (unsigned)(character - '0'), letter = (unsigned)((character | 0x20) - 'a');
    return digit < 10 ? digit : letter < 6 ? letter + 10 : 16;
}

static bool has_base_prefix(const char *spelling, char letter)
{
    return spelling[0] == '0' && (spelling[1] | 0x20) == letter;
}

bool is_floating_literal(const char *spelling)
{
    char exponent = has_base_prefix(spelling, 'x') ? 'p' : 'e';
    for (; *spelling; spelling++)
        if (*spelling == '.' || (*spelling | 0x20) == exponent)
            return true;
    return false;
}

IntegerLiteral read_integer_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position)
{
    const char *next = spelling;
    unsigned base = has_base_prefix(next, 'x') ? 16 : has_base_prefix(next, 'b') ? 2 : *next == '0' ? 8 : 10;
    if ((base == 16 || base == 2) && digit_value(next[2]) < base)
        next += 2;
    IntegerLiteral literal = {.is_decimal = base == 10};
    bool is_too_large = false;
    for (unsigned digit; (digit = digit_value(next[*next == '\''])) < base; next += 1 + (*next == '\'')) {
        if (literal.value >> 59)
            is_too_large |= literal.value > (UINT64_MAX - digit) / base;
        literal.value = literal.value * base + digit;
    }
    const char *suffix = next;
    for (;; next++) {
        if ((*next | 0x20) == 'u' && !literal.has_unsigned_suffix) {
            literal.has_unsigned_suffix = true;
        } else if ((*next | 0x20) == 'l' && !literal.long_count) {
            literal.long_count = next[1] == next[0] ? 2 : 1;
            next += literal.long_count - 1;
        } else {
            break;
        }
    }
    if (digit_value(*suffix) < 10)
        report_error(diagnostics, position, "invalid digit '%c' in %s constant", *suffix,
                     base == 8 ? "octal" : "binary");
    else if (*next)
        report_error(diagnostics, position, "invalid suffix '%s' on integer constant", suffix);
    else if (is_too_large)
        report_error(diagnostics, position, "integer constant is too large for any integer type");
    return literal;
}

Encoding literal_encoding(const char *spelling)
{
    switch (spelling[0]) {
    case 'L': return ENCODING_WIDE;
    case 'U': return ENCODING_UTF32;
    case 'u': return spelling[1] == '8' ? ENCODING_UTF8 : ENCODING_UTF16;
    default: return ENCODING_PLAIN;
    }
}

typedef struct {
    Diagnostics *diagnostics;
    SourcePosition position;
    const char *next;
    unsigned unit_size;
    Output *units;
} StringReader;

static void write_unit(StringReader *reader, uint32_t unit)
{
    for (unsigned i = 0; i < reader->unit_size; i++)
        write_char(reader->units, (char)(unit >> 8 * i));
}

static void write_code_point(StringReader *reader, uint32_t code)
{
    if (reader->unit_size == 2 && code > 0xffff) {
        write_unit(reader, FIRST_SURROGATE + ((code - 0x10000) >> 10));
        write_unit(reader, LOW_SURROGATE + (code & 0x3ff));
    } else if (reader->unit_size > 1 || code < 0x80) {
        write_unit(reader, code);
    } else {
        unsigned followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        write_unit(reader, 0xff80 >> followers | code >> 6 * followers);
        while (followers-- > 0)
            write_unit(reader, 0x80 | (code >> 6 * followers & 0x3f));
    }
}

static void read_utf8_character(StringReader *reader)
{
    uint32_t code = (unsigned char)*reader->next++;
    unsigned followers = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc2;
    bool is_valid = code < 0x80 || followers > 0;
    if (followers)
        code &= 0x7fU >> followers;
    for (; followers > 0 && (*reader->next & 0xc0) == 0x80; followers--)
        code = code << 6 | (*reader->next++ & 0x3f);
    if (!is_valid || followers > 0 || code > LARGEST_CODE_POINT)
        report_error(reader->diagnostics, reader->position, "a wide literal must be written in UTF-8");
    write_code_point(reader, code);
}

/* Reads up to `most` digits. The value saturates, past 32 bits. */
static uint64_t read_digits(StringReader *reader, unsigned base, size_t most)
{
    uint64_t value = 0;
    for (; most > 0 && digit_value(*reader->next) < base; most--, reader->next++)
        if (value <= UINT32_MAX)
            value = value * base + digit_value(*reader->next);
    return value;
}

static void read_universal_name(StringReader *reader, size_t digit_count)
{
    const char *start = reader->next;
    uint64_t code = read_digits(reader, 16, digit_count);
    if (reader->next != start + digit_count)
        report_error(reader->diagnostics, reader->position, "incomplete universal character name");
    else if (code > LARGEST_CODE_POINT || (code >= FIRST_SURROGATE && code <= LAST_SURROGATE))
        report_error(reader->diagnostics, reader->position, "invalid universal character");
    else
        write_code_point(reader, (uint32_t)code);
}

static void read_escape(StringReader *reader)
{
    static const char letters[] = "abefnrtvE\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\033\\'\"?";
    char letter = *reader->next++;
    const char *simple = strchr(letters, letter);
    uint64_t unit = (unsigned char)letter;
    if (letter == 'u' || letter == 'U') {
        read_universal_name(reader, letter == 'u' ? 4 : 8);
        return;
    }
    if (simple) {
        unit = (unsigned char)meanings[simple - letters];
    } else if (letter == 'x') {
        if (digit_value(*reader->next) == 16)
            report_error(reader->diagnostics, reader->position, "\\x is used with no following hexadecimal digits");
        unit = read_digits(reader, 16, SIZE_MAX);
    } else if (digit_value(letter) < 8) {
        reader->next--;
        unit = read_digits(reader, 8, 3);
    } else {
        report_named_warning(reader->diagnostics, reader->position, "unknown-escape-sequence",
                             "unknown escape sequence '\\%c'", letter);
    }
    if (unit >> 8 * reader->unit_size)
        report_error(reader->diagnostics, reader->position, "escape sequence is out of range");
    write_unit(reader, (uint32_t)unit);
}

void read_string_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position, Encoding encoding,
                         Output *units)
{
    StringReader reader = {diagnostics, position, strpbrk(spelling, "'\"") + 1, encoding_unit_size(encoding), units};
    for (const char *end = spelling + strlen(spelling) - 1; reader.next < end;) {
        if (*reader.next == '\\') {
            reader.next++;
            read_escape(&reader);
        } else if (reader.unit_size == 1) {
            write_char(units, *reader.next++);
        } else {
            read_utf8_character(&reader);
        }
    }
}

CharacterLiteral read_character_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position,
                                        bool has_unsigned_char)
{
    Encoding encoding = literal_encoding(spelling);
    Output units = {0};
    read_string_literal(diagnostics, spelling, position, encoding, &units);
    size_t count = units.length / encoding_unit_size(encoding);
    uint32_t value = 0;
    for (size_t i = 0; i < units.length; i++) /* as in gcc, the first character of 'ab' is the high byte */
        value = value << 8 | (unsigned char)units.text[encoding == ENCODING_PLAIN ? i : units.length - 1 - i];
    output_free(&units);
    if (count == 0)
        report_error(diagnostics, position, "empty character constant");
    else if (count > 1 && encoding != ENCODING_PLAIN)
        report_error(diagnostics, position, "character constant does not fit in one code unit");
    else if (count > 1)
        report_named_warning(diagnostics, position, "multichar", "multi-character character constant");
    if (encoding == ENCODING_PLAIN && count == 1)
        return (CharacterLiteral){has_unsigned_char ? (uint8_t)value : (int8_t)value, has_unsigned_char};
    bool is_unsigned = encoding != ENCODING_PLAIN && encoding != ENCODING_WIDE;
    return (CharacterLiteral){is_unsigned ? (int64_t)value : (int32_t)value, is_unsigned};
}
