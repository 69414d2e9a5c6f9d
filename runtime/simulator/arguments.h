/* A kernel's arguments, written as `[NAME:]TYPE=VALUES` or, for a buffer, `[NAME:]TYPE[COUNT][=VALUES]`. */
#pragma once

#include "simulator/program.h"
#include "support/output.h"

typedef struct {
    const char *name;
    uint64_t address;
    Type type;
} Buffer;

typedef struct {
    Output bytes; /* the argument segment */
    List(Buffer) buffers;
    uint32_t count;
} Arguments;

void add_argument(Arguments *arguments, Program *program, const char *text, Place place);
/* One argument on each line; `#` starts a comment. */
void add_arguments_from_file(Arguments *arguments, Program *program, const char *path);
/* One line for each, `NAME: VALUES`, with enough digits to give every float back exactly. */
void print_buffers(const Arguments *arguments, const Program *program);
