/* The stages of the compiler, in order. */
#include "driver/pipeline.h"

#include "driver/dependencies.h"

#include <errno.h>
#include <stdlib.h>

static void start_diagnostics(Compilation *compilation)
{
    const Command *command = compilation->command;
    Diagnostics *diagnostics = &compilation->diagnostics;
    diagnostics->sources = &compilation->sources;
    diagnostics->error_limit = command->error_limit;
    diagnostics->uses_colour = command->uses_colour && !diagnostics->collected;
    diagnostics->hides_warnings = command->hides_warnings;
    diagnostics->warnings_are_errors = command->warnings_are_errors;
    for (uint32_t i = 0; i < command->warning_options.count; i++)
        list_push(NULL, &diagnostics->warning_options, command->warning_options.items[i]);
}

static void start_preprocessor(Compilation *compilation, SourceFile *file)
{
    PreprocessOptions options = compilation->command->preprocess;
    options.is_preprocessed = compilation->input.language == LANGUAGE_PREPROCESSED_C;
    options.is_assembly = compilation->input.language == LANGUAGE_ASSEMBLY_WITH_DIRECTIVES;
    compilation->preprocessor = preprocessor_create(&options, file, &compilation->names, &compilation->diagnostics);
}

static void preprocess_only(Compilation *compilation)
{
    const Command *command = compilation->command;
    write_preprocessed(compilation->preprocessor, &compilation->text, !command->has_no_line_markers);
    if (command->dumps_macros && command->stops_at_preprocessing) {
        compilation->text.length = 0;
        write_macros(compilation->preprocessor, &compilation->text);
    }
}

static void run_stages(Compilation *compilation)
{
    const Command *command = compilation->command;
    SourceFile *file = read_source(&compilation->sources, compilation->input.path);
    if (!file)
        report_fatal(&compilation->diagnostics, NO_POSITION, "cannot read '%s': %s", compilation->input.path,
                     strerror(errno));
    compilation->names = names_create();
    start_preprocessor(compilation, file);
    if (command->stops_at_preprocessing || compilation->input.language == LANGUAGE_ASSEMBLY_WITH_DIRECTIVES)
        preprocess_only(compilation);
    else
        report_error(&compilation->diagnostics, NO_POSITION, "this build can only preprocess");
    if (command->dependencies.replaces_output || command->dependencies.accompanies_output)
        write_dependencies(&compilation->make_rule, &command->dependencies, compilation->rule_target,
                           compilation->input.path, compilation->preprocessor, compilation->sources.arena);
}

bool compile(Compilation *compilation)
{
    jmp_buf recovery;
    start_diagnostics(compilation);
    *compilation->progress = (Progress){.file = compilation->input.path};
    compilation->diagnostics.recovery = &recovery;
    if (setjmp(recovery) == 0)
        run_stages(compilation);
    compilation->diagnostics.recovery = NULL;
    *compilation->progress = (Progress){0};
    return compilation->diagnostics.error_count == 0;
}

void compilation_destroy(Compilation *compilation)
{
    if (compilation->preprocessor)
        preprocessor_destroy(compilation->preprocessor);
    names_destroy(&compilation->names);
    free(compilation->diagnostics.warning_options.items);
    sources_destroy(&compilation->sources);
    output_free(&compilation->text);
    output_free(&compilation->make_rule);
}
