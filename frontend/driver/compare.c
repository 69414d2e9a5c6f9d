/* A column is the command line plus some options, another compiler's command, or a file of assembly. */
#include "driver/compare.h"

#include "driver/environment.h"
#include "driver/pipeline.h"
#include "report/comparison.h"
#include "targets.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDTH_OF_A_FILE = 120 };

typedef struct {
    Command command;
    Compilation compilation;
    Output complaints;
} Column;

typedef struct {
    Command *command;
    Input input;
    Progress *progress;
    Diagnostics *diagnostics;
    Comparison comparison;
    bool *is_word_used; /* by word of the command */
} Job;

bool wants_page(const Command *command)
{
    const char *suffix = command->output_path ? file_suffix(command->output_path) : "";
    return strcasecmp(suffix, ".html") == 0 || strcasecmp(suffix, ".htm") == 0;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool suits_target(const char *word, const char *target_name, Arena scratch)
{
    Output ignored = {0};
    Diagnostics quiet = {.collected = &ignored};
    Command command =
        parse_command((const char *[]){arena_format(&scratch, "--target=%s", target_name), word}, 2, &quiet);
    arena_destroy(&command.arena);
    output_free(&ignored);
    return quiet.error_count == 0;
}

/* An option such as -march= goes only to the columns whose target knows it. */
static TextList column_words(Job *job, const char *options)
{
    Arena *arena = &job->comparison.arena;
    TextList own = {0}, words = {0};
    add_words(arena, &own, options);
    const char *target_name = job->command->target_name;
    for (uint32_t i = 0; i < own.count; i++)
        if (starts_with(own.items[i], "--target=") && find_target(strchr(own.items[i], '=') + 1))
            target_name = strchr(own.items[i], '=') + 1;
    for (uint32_t i = 0; i < job->command->words.count; i++) {
        const char *word = job->command->words.items[i];
        bool is_left_out = starts_with(word, "-m") && !suits_target(word, target_name, *arena);
        job->is_word_used[i] |= !is_left_out;
        if (!is_left_out && strcmp(word, "--compare") != 0 && !starts_with(word, "--column="))
            list_push(arena, &words, word);
    }
    add_all(arena, &words, &own);
    return words;
}

static void compile_column(Job *job, uint32_t index, Column *column, const char *options)
{
    Comparison *comparison = &job->comparison;
    TextList words = column_words(job, options);
    Command *command = &column->command;
    *command = parse_command(words.items, words.count, job->diagnostics);
    if (job->diagnostics->error_count > 0)
        abandon_job(job->diagnostics);
    command->options.has_line_tables = command->report.compares = command->hides_warnings = true;
    command->options.has_verbose_assembly = command->emits_ir = command->stops_at_preprocessing = false;
    command->dependencies = (DependencyOptions){0};
    prepare_preprocessing(command);
    if (starts_with(options, "--target=") && !strchr(options, ' '))
        comparison->titles[index] = arena_format(&comparison->arena, "%s -O%u", command->options.processor,
                                                 command->options.optimisation_level);

    Compilation *compilation = &column->compilation;
    *compilation = (Compilation){.command = command, .input = job->input, .progress = job->progress};
    compilation->diagnostics.collected = &column->complaints;
    if (!compile(compilation)) {
        comparison->failures[index] = first_error(&comparison->arena, output_text(&column->complaints));
        return;
    }
    add_assembly(comparison, index, output_text(&compilation->text));
    add_trail(comparison, index, &compilation->trail);
    for (uint32_t i = 0; i < compilation->module->refusals.count; i++) {
        Refusal refusal = compilation->module->refusals.items[i];
        Cell *cell = find_cell(comparison, name_text(&compilation->names, refusal.function), index);
        if (cell)
            *cell = (Cell){.reason = refusal.reason};
    }
}

static void read_column(Job *job, uint32_t index, const char *path)
{
    const SourceFile *file = read_source(job->diagnostics->sources, path);
    if (!file)
        report_fatal(job->diagnostics, NO_POSITION, "cannot read '%s': %s", path, strerror(errno));
    add_assembly(&job->comparison, index, file->text);
}

/* It gets the command's optimisation level, macros and include folders, before its own options. */
static void run_other_compiler(Job *job, uint32_t index, const char *command_line)
{
    Arena *arena = &job->comparison.arena;
    TextList own = {0}, words = {0};
    add_words(arena, &own, command_line);
    list_push(arena, &words, own.items[0]);
    for (uint32_t i = 0; i < job->command->words.count; i++) {
        const char *word = job->command->words.items[i];
        if (word[0] != '-' || !word[1] || (!strchr("ODUI", word[1]) && !starts_with(word, "-std=")))
            continue;
        list_push(arena, &words, word);
        if (!word[2] && word[1] != 'O' && i + 1 < job->command->words.count)
            list_push(arena, &words, job->command->words.items[++i]);
    }
    for (uint32_t i = 1; i < own.count; i++)
        list_push(arena, &words, own.items[i]);
    const char *path = create_temporary(job->diagnostics, arena);
    add_words(arena, &words, "-S -g1 -w -o");
    list_push(arena, &words, path);
    list_push(arena, &words, job->input.path);
    Output complaints = {0};
    Diagnostics quiet = {.collected = &complaints};
    if (run_program(&quiet, &words, path, job->command->is_verbose, arena))
        read_column(job, index, path);
    else
        job->comparison.failures[index] = first_error(arena, output_text(&complaints));
    output_free(&complaints);
}

static unsigned output_width(const Command *command)
{
    const char *chosen = getenv("COLUMNS");
    struct winsize size;
    unsigned long width = chosen ? strtoul(chosen, NULL, 10) : 0;
    if (width > 0)
        return width < UINT16_MAX ? (unsigned)width : UINT16_MAX;
    return !command->output_path && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                                                : WIDTH_OF_A_FILE;
}

/* With no --column there is one for each target. A single one is compared with the command as it stands. */
static TextList choose_columns(Command *command)
{
    TextList columns = {0};
    if (command->columns.count == 1 || !command->report.compares)
        list_push(&command->arena, &columns, arena_format(&command->arena, "--target=%s", command->target_name));
    add_all(&command->arena, &columns, &command->columns);
    for (const Target *const *target = all_targets; command->report.compares && !command->columns.count && *target;
         target++)
        list_push(&command->arena, &columns, arena_format(&command->arena, "--target=%s", (*target)->name));
    return columns;
}

static void fill_columns(Job *job, Column *columns, TextList specifications)
{
    for (uint32_t i = 0; i < specifications.count; i++) {
        const char *text = specifications.items[i] + strspn(specifications.items[i], " ");
        job->comparison.titles[i] = *text ? text : "mcc";
        if (!*text || *text == '-')
            compile_column(job, i, &columns[i], text);
        else if (strcmp(file_suffix(text), ".s") == 0)
            read_column(job, i, text);
        else
            run_other_compiler(job, i, text);
    }
}

/* A column that fails is part of the answer. It is an error only if there is nothing to show. */
static void check_outcome(Job *job)
{
    const Comparison *comparison = &job->comparison;
    for (uint32_t i = 0; i < job->command->words.count; i++)
        if (job->is_word_used[0] && !job->is_word_used[i])
            report_error(job->diagnostics, NO_POSITION, "'%s' suits none of the targets", job->command->words.items[i]);
    for (uint32_t i = 0; i < comparison->rows.count; i++)
        for (uint32_t column = 0; column < comparison->column_count; column++)
            if (comparison->rows.items[i].cells[column].code)
                return;
    const char *reason = comparison->rows.count ? comparison->rows.items[0].cells[0].reason : comparison->failures[0];
    if (reason)
        report_error(job->diagnostics, NO_POSITION, "no column compiles: %s", reason);
    else
        report_error(job->diagnostics, NO_POSITION, "'%s' has no function to show", job->input.path);
}

void compare_configurations(Output *out, Command *command, Input input, Progress *progress, ReadFiles *read_files,
                            Diagnostics *diagnostics)
{
    if (strcmp(input.path, "-") == 0)
        report_fatal(diagnostics, NO_POSITION, "--compare reads its input several times, so that must be a file");
    SourceFile *source = read_source(diagnostics->sources, input.path);
    if (!source)
        report_fatal(diagnostics, NO_POSITION, "cannot read '%s': %s", input.path, strerror(errno));
    TextList specifications = choose_columns(command);
    Job job = {command,
               input,
               progress,
               diagnostics,
               {.arena = arena_create(),
                .names = names_create(),
                .request = &command->report,
                .source = source,
                .sources = diagnostics->sources,
                .column_count = specifications.count},
               arena_array(&command->arena, bool, command->words.count)};
    Comparison *comparison = &job.comparison;
    comparison->titles = arena_array(&comparison->arena, const char *, specifications.count);
    comparison->failures = arena_array(&comparison->arena, const char *, specifications.count);
    Column *columns = arena_array(&comparison->arena, Column, specifications.count);
    fill_columns(&job, columns, specifications);
    finish_comparison(comparison);
    check_outcome(&job);
    if (wants_page(command))
        write_page(out, comparison);
    else
        write_columns(out, comparison, output_width(command), colours_report(command));
    for (Column *column = columns; column < columns + specifications.count; column++) {
        note_read_sources(read_files, &column->compilation.sources);
        if (column->compilation.command)
            compilation_destroy(&column->compilation);
        arena_destroy(&column->command.arena);
        output_free(&column->complaints);
    }
    names_destroy(&comparison->names);
    arena_destroy(&comparison->arena);
}
