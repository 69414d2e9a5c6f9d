/* Writing results and running other programs, so that no failure or signal leaves a partial or stray file. */
#pragma once

#include "support/diagnostics.h"
#include "support/table.h"

typedef List(const char *) TextList;

/* The path "-" is the standard output. These report their own failures, and return whether all went well. */
bool write_file(Diagnostics *diagnostics, const char *path, const Output *content);
/* Runs a program without a shell. Its first word may name alternatives, as "llvm-mc-22|llvm-mc". If it fails,
 * `output_path` is removed. */
bool run_program(Diagnostics *diagnostics, TextList *words, const char *output_path, bool is_verbose, Arena *arena);

void copy_to_standard_output(Diagnostics *diagnostics, const char *path);

/* The path of a new file that child processes can use, and that lives only in memory, as long as this process. */
const char *create_temporary(Diagnostics *diagnostics, Arena *arena);

/* Appends the words of a text in which spaces separate them. */
void add_words(Arena *arena, TextList *list, const char *text);
void add_all(Arena *arena, TextList *list, const TextList *more);
/* Appends the folders of an environment variable such as CPATH. */
void add_path_variable(Arena *arena, TextList *folders, const char *variable);

/* The dot and what follows it in the last part of a path, or the path's empty end. */
const char *file_suffix(const char *path);
const char *with_suffix(Arena *arena, const char *path, const char *suffix);

/* The files that no output may replace. */
typedef struct {
    Arena *arena;
    Table identities;
} ReadFiles;

void note_read_path(ReadFiles *files, const char *path);
void note_read_sources(ReadFiles *files, const Sources *sources);
bool was_read(const ReadFiles *files, const char *path);
