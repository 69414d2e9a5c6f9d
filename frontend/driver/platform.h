/* The system around a target: where its headers are, and how its programs are assembled and linked. */
#pragma once

#include "driver/command.h"

typedef struct {
    const char *triple_prefix;
    const char *macros;
    const char *gnu_macros;      /* those outside the reserved names, which a strict -std leaves out */
    const char *runtime_headers; /* a folder of mcc's own runtime, or NULL */
    const char *system_headers;  /* folders, separated by spaces */
    bool has_errno, has_hardening;
    void (*add_assembler_words)(Command *command, TextList *words);
    /* All the linker's words but the output; the inputs are objects and options. */
    void (*add_linker_words)(Command *command, TextList *words, const TextList *inputs, Diagnostics *diagnostics);
} Platform;

const Platform *platform_of(const Command *command);
/* The folder that holds mcc's own `include`: beside an installed program, or else in the source tree. */
const char *runtime_folder(Arena *arena);
/* Where the linker looks for libraries after the folders of -L. */
TextList system_library_folders(Command *command);
/* Adds folders of the system, separated by spaces, as they lie under --sysroot. */
void add_system_folders(Command *command, TextList *folders, const char *paths);
