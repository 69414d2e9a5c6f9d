/* The stages of the compiler, in order. */
#include "driver/pipeline.h"

#include "codegen/backend.h"
#include "driver/dependencies.h"
#include "driver/user_rules.h"
#include "ir/text.h"
#include "parse/compile.h"
#include "passes/passes.h"
#include "report/verbose.h"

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
    set_feature_test(compilation->preprocessor, has_language_feature, (void *)compilation->command->target);
}

static void preprocess_only(Compilation *compilation)
{
    const Command *command = compilation->command;
    write_preprocessed(compilation->preprocessor, &compilation->text, !command->has_no_line_markers,
                       command->keeps_definitions && command->stops_at_preprocessing);
    if (command->rule_files.count > 0 && compilation->input.language < LANGUAGE_PREPROCESSED_C)
        embed_rule_files(&compilation->text, command, &compilation->diagnostics);
    if (command->dumps_macros && command->stops_at_preprocessing) {
        compilation->text.length = 0;
        write_macros(compilation->preprocessor, &compilation->text);
    }
}

static void read_program(Compilation *compilation, const SourceFile *file)
{
    const Command *command = compilation->command;
    Module *module =
        create_module(command->target, &compilation->options, &compilation->diagnostics, &compilation->names);
    module->source_path = map_path(command->preprocess.path_maps, file->path, &module->arena);
    compilation->progress->module = compilation->module = module;
    module->sets_functions_aside = command->report.compares;
    apply_rule_options(module, command, compilation->input.language == LANGUAGE_PREPROCESSED_C ? file : NULL);
    const ReportRequest *report = &command->report;
    if (report->explains || report->compares || report->counts_rules || command->options.has_verbose_assembly)
        start_trail(&compilation->trail, module, report);
    PassRun run = begin_pass(module, NO_SYMBOL, "front-end");
    if (compilation->input.language == LANGUAGE_IR)
        read_module(module, file->text, file->start, compilation->scratch);
    else
        compile_c(compilation->preprocessor, module, command->dialect);
    end_pass(run);
}

static void emit_function(Function *fn, void *code_file, Arena scratch)
{
    generate_function(code_file, fn, scratch);
    destroy_function(fn);
}

static void emit_or_set_aside(Function *fn, void *code_file, Arena scratch)
{
    Module *module = fn->module;
    Name name = symbol_at(module, fn->symbol)->name;
    jmp_buf recovery, *outer_recovery = module->diagnostics->recovery;
    module->diagnostics->recovery = &recovery;
    if (setjmp(recovery) == 0)
        emit_function(fn, code_file, scratch);
    module->diagnostics->recovery = outer_recovery;
    set_function_aside(module, name, 0);
}

/* Each function goes to the back end as soon as it is optimised, while it is still in the cache. */
static void generate_code(Compilation *compilation)
{
    Module *module = compilation->module;
    if (compilation->command->emits_ir) {
        optimise_module(module, NULL, NULL, compilation->scratch);
        print_module(&compilation->text, module, compilation->scratch);
        return;
    }
    CodeFile *code_file = begin_code_file(module, &compilation->text);
    optimise_module(module, module->sets_functions_aside ? emit_or_set_aside : emit_function, code_file,
                    compilation->scratch);
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->is_defined && !symbol->is_function && !symbol->alias_of)
            generate_data(code_file, id);
    }
    end_code_file(code_file);
}

static void run_stages(Compilation *compilation)
{
    const Command *command = compilation->command;
    Input input = compilation->input;
    SourceFile *file = read_source(&compilation->sources, input.path);
    if (!file)
        report_fatal(&compilation->diagnostics, NO_POSITION, "cannot read '%s': %s", input.path, strerror(errno));
    if (input.language != LANGUAGE_IR)
        start_preprocessor(compilation, file);
    if (input.language == LANGUAGE_ASSEMBLY_WITH_DIRECTIVES || command->stops_at_preprocessing) {
        preprocess_only(compilation);
    } else {
        read_program(compilation, file);
        if (compilation->diagnostics.error_count == 0 && !command->stops_at_syntax && input.language != LANGUAGE_HEADER)
            generate_code(compilation);
        if (compilation->trail.module)
            finish_trail(&compilation->trail);
        if (command->options.has_verbose_assembly && !command->emits_ir)
            annotate_assembly(&compilation->text, &compilation->trail, command->target->backend->comment,
                              command->options.has_line_tables);
    }
    if (compilation->preprocessor &&
        (command->dependencies.replaces_output || command->dependencies.accompanies_output))
        write_dependencies(&compilation->make_rule, command, compilation->rule_target, input.path,
                           compilation->preprocessor, compilation->scratch);
}

bool compile(Compilation *compilation)
{
    jmp_buf recovery;
    start_diagnostics(compilation);
    compilation->names = names_create();
    compilation->scratch = arena_create();
    compilation->options = compilation->command->options;
    compilation->options.has_line_tables |= compilation->options.has_verbose_assembly;
    compilation->options.times = compilation->command->reports_times ? &compilation->times : NULL;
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
    if (compilation->module)
        destroy_module(compilation->module);
    arena_destroy(&compilation->scratch);
    names_destroy(&compilation->names);
    free(compilation->diagnostics.warning_options.items);
    sources_destroy(&compilation->sources);
    output_free(&compilation->text);
    output_free(&compilation->make_rule);
}
