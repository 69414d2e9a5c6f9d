/* Assembly text taken apart into functions, with the source line of each instruction. It may come from any compiler
 * that writes GNU assembler directives. */
#pragma once

#include "support/names.h"
#include "support/output.h"
#include "support/table.h"

typedef struct {
    const char *text;     /* with single spaces, and no comment */
    uint32_t source_line; /* in the file being compiled; 0 for a label, or code from elsewhere */
    bool is_label;
} ListedLine;

typedef struct {
    Name name;
    List(ListedLine) lines;
    uint32_t instruction_count;
    const char *registers; /* a summary, such as "3 general, 2 vector" */
} ListedFunction;

typedef List(ListedFunction) Listing;

/* `source_path` is told from other files by its last part. */
Listing read_listing(Arena *arena, Names *names, const char *assembly, const char *source_path);

/* registers.c */
const char *summarise_registers(Arena *arena, const ListedFunction *function);
