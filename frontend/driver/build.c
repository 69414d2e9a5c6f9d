/* Which steps each input needs, and where their results go. An input that fails does not stop the others from being
 * checked, but nothing is linked then. */
#include "driver/build.h"

#include "driver/compare.h"
#include "driver/pipeline.h"
#include "driver/platform.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Command *command;
    Diagnostics *diagnostics;
    Progress *progress;
    TextList linker_inputs;
    ReadFiles read_files;
    Output text; /* of all inputs, for -E, -M and reports */
} Build;

static bool stops_before_assembling(const Command *command)
{
    return command->stops_at_preprocessing || command->stops_at_syntax || command->stops_at_assembly ||
           makes_only_report(command);
}

static bool stops_before_linking(const Command *command)
{
    return stops_before_assembling(command) || command->stops_at_object;
}

static void protect_inputs(Build *build, const char *output_path)
{
    note_read_sources(&build->read_files, build->diagnostics->sources); /* response files and columns */
    if (was_read(&build->read_files, output_path))
        report_fatal(build->diagnostics, NO_POSITION, "the output '%s' would overwrite an input", output_path);
}

static void save(Build *build, const char *path, const Output *content)
{
    protect_inputs(build, path);
    write_file(build->diagnostics, path, content);
}

static const char *output_path_for(Command *command, Input input, const char *suffix)
{
    if (command->output_path)
        return command->output_path;
    return strcmp(input.path, "-") == 0 && command->stops_at_assembly
               ? "-"
               : with_suffix(&command->arena, basename(input.path), suffix);
}

/* The tools cannot write to a pipe, so what is meant for one goes through a temporary file. */
static void run_tool(Build *build, TextList *words, const char *output_path)
{
    Arena *arena = &build->command->arena;
    bool is_piped = strcmp(output_path, "-") == 0;
    const char *path = is_piped ? create_temporary(build->diagnostics, arena) : output_path;
    protect_inputs(build, path);
    list_push(arena, words, "-o");
    /* The tools read more options from the file that a word starting with @ names. */
    list_push(arena, words, *path == '@' ? arena_format(arena, "./%s", path) : path);
    if (run_program(build->diagnostics, words, path, build->command->is_verbose, arena) && is_piped)
        copy_to_standard_output(build->diagnostics, path);
}

static void assemble(Build *build, Input input, const char *assembly_path)
{
    Command *command = build->command;
    TextList words = {0};
    platform_of(command)->add_assembler_words(command, &words);
    for (uint32_t i = 0; i < command->user_folders.count; i++) /* for .include and .incbin */
        if (*command->user_folders.items[i])
            list_push(&command->arena, &words, arena_format(&command->arena, "-I%s", command->user_folders.items[i]));
    add_all(&command->arena, &words, &command->link.assembler_options);
    list_push(&command->arena, &words, assembly_path);
    const char *object_path = command->stops_at_object ? output_path_for(command, input, ".o")
                                                       : create_temporary(build->diagnostics, &command->arena);
    run_tool(build, &words, object_path);
    list_push(&command->arena, &build->linker_inputs, object_path);
}

static void deliver_make_rule(Build *build, const Compilation *compilation)
{
    Command *command = build->command;
    const char *path = command->dependencies.path;
    if (!path && command->dependencies.accompanies_output)
        path = with_suffix(&command->arena, output_path_for(command, compilation->input, ".d"), ".d");
    if (path)
        save(build, path, &compilation->make_rule);
    else
        write_bytes(&build->text, compilation->make_rule.text, compilation->make_rule.length);
}

/* There are no precompiled headers: the header was checked, and its .gch file only includes it. */
static void deliver_header(Build *build, Compilation *compilation)
{
    Command *command = build->command;
    const char *path = compilation->input.path;
    char full_path[PATH_MAX];
    if (realpath(path, full_path) && !strpbrk(full_path, "\"\r\n"))
        write_format(&compilation->text, STAND_IN_START "%s\"\n", full_path);
    save(build, command->output_path ? command->output_path : arena_format(&command->arena, "%s.gch", path),
         &compilation->text);
}

static void deliver_text(Build *build, Compilation *compilation)
{
    Command *command = build->command;
    Input input = compilation->input;
    if (command->stops_at_preprocessing) {
        if (!command->dependencies.replaces_output)
            write_bytes(&build->text, output_text(&compilation->text), compilation->text.length);
    } else if (input.language == LANGUAGE_HEADER && !command->stops_at_syntax) {
        deliver_header(build, compilation);
    } else if (command->stops_at_assembly && !command->stops_at_syntax) {
        save(build, output_path_for(command, input, command->emits_ir ? ".ll" : ".s"), &compilation->text);
    } else if (!command->stops_at_syntax) {
        const char *path = create_temporary(build->diagnostics, &command->arena);
        if (write_file(build->diagnostics, path, &compilation->text))
            assemble(build, input, path);
    }
}

/* A report that is not the whole result goes to the standard error. */
static void deliver_reports(Build *build, Compilation *compilation)
{
    const Command *command = build->command;
    Output aside = {0}, *explanation = makes_only_report(command) ? &build->text : &aside;
    if (compilation->trail.module && command->report.writes_json)
        write_explanation_json(explanation, &compilation->trail);
    else if (compilation->trail.module && command->report.explains)
        write_explanation(explanation, &compilation->trail, colours_report(command));
    if (command->report.counts_rules)
        write_rule_counts(&aside, &compilation->trail);
    if (command->reports_times)
        write_pass_times(&aside, &compilation->times);
    if (aside.length > 0)
        fputs(output_text(&aside), stderr);
    output_free(&aside);
}

static void compile_input(Build *build, Input input)
{
    Command *command = build->command;
    Compilation compilation = {.command = command, .input = input, .progress = build->progress};
    compilation.rule_target = command->output_path && !command->stops_at_preprocessing
                                  ? command->output_path
                                  : with_suffix(&command->arena, basename(input.path), ".o");
    if (compile(&compilation)) {
        note_read_sources(&build->read_files, &compilation.sources);
        if (compilation.make_rule.length > 0)
            deliver_make_rule(build, &compilation);
        if (!makes_only_report(command))
            deliver_text(build, &compilation);
        deliver_reports(build, &compilation);
    }
    build->diagnostics->error_count += compilation.diagnostics.error_count;
    compilation_destroy(&compilation);
}

static void process_input(Build *build, Input input)
{
    Command *command = build->command;
    bool is_for_linker = input.language >= LANGUAGE_OBJECT;
    if (input.language == LANGUAGE_IR && command->stops_at_preprocessing) {
        report_warning(build->diagnostics, NO_POSITION, "'%s' is unused, since IR is not preprocessed", input.path);
    } else if (input.language <= LANGUAGE_IR &&
               (command->report.compares || (makes_only_report(command) && wants_page(command)))) {
        compare_configurations(&build->text, command, input, build->progress, &build->read_files, build->diagnostics);
    } else if (input.language <= LANGUAGE_IR ||
               (input.language == LANGUAGE_ASSEMBLY_WITH_DIRECTIVES && !makes_only_report(command))) {
        compile_input(build, input);
    } else if (input.language == LANGUAGE_LINKER_OPTION) {
        list_push(&command->arena, &build->linker_inputs, input.path);
    } else if (strcmp(input.path, "-") != 0 && access(input.path, R_OK) != 0) {
        report_error(build->diagnostics, NO_POSITION, "cannot read '%s': %s", input.path, strerror(errno));
    } else if (is_for_linker ? stops_before_linking(command) : stops_before_assembling(command)) {
        report_warning(build->diagnostics, NO_POSITION, "'%s' is unused, since nothing is %s", input.path,
                       is_for_linker ? "linked" : "assembled");
    } else if (is_for_linker) {
        list_push(&command->arena, &build->linker_inputs, input.path);
    } else {
        assemble(build, input, input.path);
    }
}

static void check_request(const Build *build)
{
    const Command *command = build->command;
    uint32_t source_count = 0;
    for (uint32_t i = 0; i < command->inputs.count; i++)
        source_count += command->inputs.items[i].language < LANGUAGE_OBJECT;
    if (command->inputs.count == 0)
        report_fatal(build->diagnostics, NO_POSITION, "no input files");
    if (source_count > 1 && (command->report.writes_json || (makes_only_report(command) && command->output_path)))
        report_fatal(build->diagnostics, NO_POSITION, "a report in a file, or in JSON, covers one source file");
    if (command->output_path && source_count > 1 && stops_before_linking(command) && !command->stops_at_syntax)
        report_fatal(build->diagnostics, NO_POSITION, "-o cannot name the outputs of several files with -c, -S or -E");
    if (command->emits_ir && !stops_before_assembling(command))
        report_fatal(build->diagnostics, NO_POSITION, "-emit-llvm needs -S, since mcc writes no bitcode");
    if (command->preprocess.allows_missing_headers && !command->dependencies.replaces_output)
        report_fatal(build->diagnostics, NO_POSITION, "-MG needs -M or -MM");
}

void build(Command *command, Diagnostics *diagnostics)
{
    Build build = {.command = command,
                   .diagnostics = diagnostics,
                   .progress = catch_crashes(),
                   .read_files.arena = &command->arena};
    check_request(&build);
    for (uint32_t i = 0; i < command->inputs.count; i++)
        note_read_path(&build.read_files, command->inputs.items[i].path);
    for (uint32_t i = 0; i < command->rule_files.count; i++)
        note_read_path(&build.read_files, command->rule_files.items[i]);
    for (uint32_t i = 0; i < command->inputs.count; i++)
        process_input(&build, command->inputs.items[i]);
    if (diagnostics->error_count == 0 && (command->stops_at_preprocessing || makes_only_report(command))) {
        save(&build, command->output_path ? command->output_path : "-", &build.text);
    } else if (diagnostics->error_count == 0 && !stops_before_linking(command) && build.linker_inputs.count > 0) {
        TextList words = {0};
        platform_of(command)->add_linker_words(command, &words, &build.linker_inputs, diagnostics);
        run_tool(&build, &words, command->output_path ? command->output_path : "a.out");
    }
    output_free(&build.text);
}
