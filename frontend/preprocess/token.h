/* Tokens. Every spelling is interned, so a token is twelve bytes and is passed by value. */
#pragma once

#include "support/names.h"
#include "support/source.h"

/* clang-format off */
#define LONG_PUNCTUATORS(X) \
    X(ARROW, "->") X(INCREMENT, "++") X(DECREMENT, "--") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(LOGICAL_AND, "&&") \
    X(LOGICAL_OR, "||") X(ELLIPSIS, "...") X(PASTE, "##") X(MULTIPLY_ASSIGN, "*=") X(DIVIDE_ASSIGN, "/=") \
    X(REMAINDER_ASSIGN, "%=") X(ADD_ASSIGN, "+=") X(SUBTRACT_ASSIGN, "-=") X(SHIFT_LEFT_ASSIGN, "<<=") \
    X(SHIFT_RIGHT_ASSIGN, ">>=") X(AND_ASSIGN, "&=") X(XOR_ASSIGN, "^=") X(OR_ASSIGN, "|=")

/* Other spellings (__inline__, asm, and C23's bool and alignas) get these kinds too, where the standard allows. */
#define KEYWORDS(X) \
    X(VOID, "void") X(BOOL, "_Bool") X(CHAR, "char") X(SHORT, "short") X(INT, "int") X(LONG, "long") \
    X(FLOAT, "float") X(DOUBLE, "double") X(SIGNED, "signed") X(UNSIGNED, "unsigned") X(INT128, "__int128") \
    X(FLOAT16, "_Float16") X(COMPLEX, "_Complex") X(STRUCT, "struct") X(UNION, "union") X(ENUM, "enum") \
    X(TYPEOF, "__typeof__") X(TYPEOF_UNQUAL, "__typeof_unqual__") X(AUTO_TYPE, "__auto_type") \
    X(CONST, "const") X(VOLATILE, "volatile") X(RESTRICT, "__restrict") X(ATOMIC, "_Atomic") \
    X(TYPEDEF, "typedef") X(EXTERN, "extern") X(STATIC, "static") X(AUTO, "auto") X(REGISTER, "register") \
    X(THREAD_LOCAL, "_Thread_local") X(INLINE, "__inline") X(NORETURN, "_Noreturn") X(ALIGNAS, "_Alignas") \
    X(ATTRIBUTE, "__attribute__") X(EXTENSION, "__extension__") X(STATIC_ASSERT, "_Static_assert") \
    X(IF, "if") X(ELSE, "else") X(SWITCH, "switch") X(CASE, "case") X(DEFAULT, "default") X(WHILE, "while") \
    X(DO, "do") X(FOR, "for") X(GOTO, "goto") X(CONTINUE, "continue") X(BREAK, "break") X(RETURN, "return") \
    X(ASM, "__asm__") X(LABEL, "__label__") X(SIZEOF, "sizeof") X(ALIGNOF, "_Alignof") X(GENERIC, "_Generic") \
    X(REAL, "__real__") X(IMAGINARY, "__imag__")

#define C23_KEYWORDS(X) X(TRUE, "true") X(FALSE, "false") X(NULLPTR, "nullptr") X(CONSTEXPR, "constexpr")

/* A punctuator of one character has that character as its kind, and so has its digraph. */
typedef enum {
    TOKEN_END,        /* repeats for ever */
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,     /* a preprocessing number, not yet checked */
    TOKEN_CHARACTER,  /* spelt with its prefix, quotes and escapes */
    TOKEN_STRING,     /* likewise; neighbours are not joined */
    TOKEN_PRAGMA,     /* followed by the pragma's tokens, unexpanded, and TOKEN_LINE_END */
    TOKEN_LINE_END,
    /* These never reach the parser. */
    TOKEN_STRAY, TOKEN_PARAMETER, TOKEN_STRINGIFIED_PARAMETER, TOKEN_OPTIONAL, TOKEN_STRINGIFIED_OPTIONAL,
    TOKEN_LAST_CHARACTER = 127,
#define X(kind, spelling) TOKEN_##kind,
    LONG_PUNCTUATORS(X) KEYWORDS(X) C23_KEYWORDS(X)
#undef X
    TOKEN_KIND_COUNT,
    TOKEN_FIRST_KEYWORD = TOKEN_VOID
} TokenKind;
/* clang-format on */

typedef enum {
    TOKEN_AFTER_SPACE = 1,
    TOKEN_STARTS_LINE = 2,
    TOKEN_NEVER_EXPANDS = 4, /* a macro's name met within its own expansion (C17 6.10.3.4) */
    TOKEN_PASTES = 8,        /* in a macro's body, before ## */
} TokenFlags;

typedef struct {
    uint16_t kind;  /* TokenKind */
    uint16_t flags; /* TokenFlags */
    Name name;      /* the spelling of an identifier, keyword or literal */
    SourcePosition position;
} Token;

static inline bool is_word(Token token) { return token.kind == TOKEN_IDENTIFIER || token.kind >= TOKEN_FIRST_KEYWORD; }

/* How a punctuator or keyword is spelt, or what another kind is called ("end of file", "identifier"). */
const char *token_kind_text(TokenKind kind);

static inline const char *token_text(const Names *names, Token token)
{
    return token.name ? name_text(names, token.name) : token_kind_text(token.kind);
}
