/* What the command line says about the code to generate. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One bit for each of the target's features. */
typedef uint64_t FeatureSet;

typedef enum { CODE_ABSOLUTE, CODE_PIE, CODE_PIC } CodeModel;
typedef enum { PROTECT_NONE, PROTECT_CHARACTER_ARRAYS, PROTECT_STRONG, PROTECT_ALL } StackProtection;
/* Bits, numbered as in the macro __CET__ and in the note that marks an ELF object. */
enum { PROTECT_BRANCHES = 1, PROTECT_RETURNS = 2 };

typedef struct {
    unsigned optimisation_level; /* 0, 1 or 2 */
    bool optimises_for_size;
    const char *processor;
    FeatureSet features;
    CodeModel code_model;
    StackProtection stack_protection;
    uint8_t flow_protection;
    bool probes_stack;          /* no frame may step over the guard page */
    uint8_t default_visibility; /* Visibility */
    bool wraps_signed_overflow;
    bool has_strict_aliasing;
    bool has_builtins; /* libc's functions mean what the standard says */
    bool sets_math_errno;
    bool contracts_floats;
    bool has_common_symbols;
    bool has_line_tables;
    bool keeps_frame_pointer;
    bool has_function_sections, has_data_sections;
    bool has_verbose_assembly;
    bool verifies; /* check the IR after every pass, and the register allocation */

    /* Lists of pass names, each ended by a comma, or NULL. */
    const char *disabled_passes, *printed_passes;
    struct PassTimes *times; /* for -ftime-report, or NULL */
} Options;
