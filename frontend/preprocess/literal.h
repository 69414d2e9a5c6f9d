/* The values of integer, character and string tokens, for #if and the parser alike. Faults are reported here. */
#pragma once

#include "preprocess/token.h"
#include "support/diagnostics.h"

typedef struct {
    uint64_t value;
    bool is_decimal, has_unsigned_suffix;
    uint8_t long_count; /* the l's of the suffix */
} IntegerLiteral;

typedef struct {
    int64_t value;
    bool is_unsigned; /* in an #if, where a plain constant follows `char`, as in gcc and clang */
} CharacterLiteral;

typedef enum { ENCODING_PLAIN, ENCODING_UTF8, ENCODING_UTF16, ENCODING_UTF32, ENCODING_WIDE } Encoding;

/* Whether a TOKEN_NUMBER has a point or an exponent. */
bool is_floating_literal(const char *spelling);
IntegerLiteral read_integer_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position);

/* From the prefix of a TOKEN_CHARACTER or TOKEN_STRING. */
Encoding literal_encoding(const char *spelling);

static inline unsigned encoding_unit_size(Encoding encoding)
{
    return encoding <= ENCODING_UTF8 ? 1 : encoding == ENCODING_UTF16 ? 2 : 4;
}

/* Appends the little-endian code units of a string, with no terminator. The encoding is that of the joined string. */
void read_string_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position, Encoding encoding,
                         Output *units);
/* Plain and wide characters are signed, the others unsigned. */
CharacterLiteral read_character_literal(Diagnostics *diagnostics, const char *spelling, SourcePosition position,
                                        bool has_unsigned_char);
