/* Preprocessing tokens from text (translation phases 2 and 3). A Lexer is a cursor, so a copy can look ahead. */
#pragma once

#include "preprocess/token.h"
#include "support/diagnostics.h"

typedef struct {
    const char *next, *end;
    uintptr_t origin; /* a character's address less this is its position */
    Names *names;
    Diagnostics *diagnostics;
    uint16_t flags;    /* for the next token */
    bool in_directive; /* a newline is then TOKEN_LINE_END, and is not consumed */
    bool has_digit_separators, is_assembly;
} Lexer;

/* Keeps the lexer's settings, and points it into the text of a SourceFile. */
void start_lexer(Lexer *lexer, const char *text, const char *end, SourcePosition position);

static inline SourcePosition lexer_position(const Lexer *lexer)
{
    return (SourcePosition)((uintptr_t)lexer->next - lexer->origin);
}

void lex_into(Lexer *lexer, Token *token);

static inline Token lex_token(Lexer *lexer)
{
    Token token;
    lex_into(lexer, &token);
    return token;
}

/* Moves to the start of the next token, and returns its first character. */
char skip_blanks(Lexer *lexer);
/* Moves to the newline that ends the logical line, much faster than by reading its tokens. */
void skip_line(Lexer *lexer);
/* Moves past any backslash-newline pairs. */
const char *skip_splices(const char *text);

/* The length and kind of the token at the start of a text that has no splices. */
size_t measure_token(const Lexer *lexer, const char *text, TokenKind *kind);
/* The token with that spelling, which measure_token has found. */
Token spell_token(const Lexer *lexer, TokenKind kind, const char *text, size_t length, SourcePosition position);
