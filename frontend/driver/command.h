/* A command line, parsed. It holds everything that a compilation depends on, so several can exist side by side. */
#pragma once

#include "driver/files.h"
#include "ir/target.h"
#include "parse/compile.h"
#include "report/request.h"

typedef enum {
    LANGUAGE_BY_SUFFIX,
    LANGUAGE_C,
    LANGUAGE_HEADER,
    LANGUAGE_PREPROCESSED_C,
    LANGUAGE_IR,
    LANGUAGE_ASSEMBLY_WITH_DIRECTIVES,
    LANGUAGE_ASSEMBLY,
    LANGUAGE_OBJECT,        /* and anything else that only the linker reads */
    LANGUAGE_LINKER_OPTION, /* kept among the inputs, since its place matters */
} Language;

typedef struct {
    const char *path;
    Language language;
} Input;

typedef struct {
    bool replaces_output;    /* -M, -MM */
    bool accompanies_output; /* -MD, -MMD */
    bool omits_system_headers, has_phony_rules;
    const char *path;
    TextList targets; /* quoted for make already */
} DependencyOptions;

typedef struct {
    bool is_shared, is_static, is_relocatable, is_position_dependent, is_static_pie;
    bool has_no_start_files, has_no_default_libraries, has_static_helpers;
    const char *linker;
    TextList folders, assembler_options;
} LinkOptions;

typedef struct {
    Arena arena;
    TextList words; /* with response files expanded */
    List(Input) inputs;
    const char *output_path;
    const char *system_root; /* empty for the host's own */
    bool stops_at_preprocessing, stops_at_syntax, stops_at_assembly, stops_at_object, emits_ir;
    bool is_verbose;
    const char *question; /* an option such as --help, whose answer is all that is wanted */

    PreprocessOptions preprocess;
    TextList quote_folders, user_folders, system_folders, late_folders;
    TextList definitions, macro_includes, forced_includes; /* directives */
    bool has_no_standard_folders, has_no_line_markers, dumps_macros, keeps_definitions;
    bool is_freestanding, uses_threads;
    DependencyOptions dependencies;
    LinkOptions link;

    TextList warning_options;
    bool hides_warnings, warnings_are_errors, uses_colour, insists_on_colour;
    uint32_t error_limit;

    const char *target_name;
    TextList feature_switches; /* what followed each -m */
    const Target *target;
    Options options;
    Dialect dialect;
    bool reports_times;

    TextList rule_files, disabled_rules;
    uint32_t rule_limit;
    ReportRequest report;
    TextList columns;
} Command;

/* Reports mistakes to `diagnostics`. The words, which do not include the program's name, must outlive the result. */
Command parse_command(const char *const *words, uint32_t count, Diagnostics *diagnostics);
void write_help(Output *out);
/* Whether the result is an explanation or a comparison, and no code. */
bool makes_only_report(const Command *command);
bool colours_report(const Command *command);
