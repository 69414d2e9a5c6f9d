/* The words of a rule file. */
#pragma once

#include "support/diagnostics.h"

typedef enum { WORD_END, WORD_NAME, WORD_INTEGER, WORD_FLOAT, WORD_STRING, WORD_PUNCTUATOR } WordKind;

typedef struct {
    const char *text; /* as written, ended with a NUL */
    SourcePosition position;
    WordKind kind;
    bool follows_space;
} Word;

typedef struct {
    const Word *begin, *end;
} Words;

typedef List(Word) WordList;

/* A WORD_END follows the words returned. */
Words split_words(Arena *arena, const SourceFile *file);
/* The words on one line, spaced as they were. */
char *join_words(Arena *arena, Words words);
/* `body` with each of `count` variables replaced by its value, and then a WORD_END. */
Words substitute_words(Arena *arena, Words body, const Words *variables, const Words *values, size_t count);
