/* Reads the words and expressions of one line of assembly. Anything unexpected ends the run with that line's place. */
#pragma once

#include "simulator/program.h"

typedef struct {
    Program *program;
    const char *at;
    Place place;
    uint32_t file;
    uint64_t address; /* of the instruction's literal, which pc-relative symbols count from */
    uint32_t depth;
} Scanner;

static inline Scanner scan(Program *program, Statement statement)
{
    return (Scanner){.program = program, .at = statement.text, .place = statement.place, .file = statement.file};
}

static inline Statement rest_of_line(const Scanner *scanner)
{
    return (Statement){scanner->at, scanner->place, scanner->file};
}

/* The next character after any blanks, or NUL at the end of the line. */
char peek(Scanner *scanner);
bool accept(Scanner *scanner, char character);
/* Takes `word` only if it stands whole. */
bool accept_word(Scanner *scanner, const char *word);
void expect(Scanner *scanner, char character);
void expect_end(Scanner *scanner);
__attribute__((noreturn)) void fail_expecting(Scanner *scanner, const char *what);
bool is_name_character(char character);
/* Before an `@`, even `v1` or `off` is a symbol. */
bool ends_word(char character);
/* A bare or quoted name. */
Name scan_name(Scanner *scanner);
/* One term of an expression, which leaves a following `|` or `-` alone. */
int64_t scan_term(Scanner *scanner);
int64_t scan_expression(Scanner *scanner);
int64_t scan_in_range(Scanner *scanner, int64_t lowest, int64_t highest);
