/* Reading a command line: response files, matching words against the table of options, and --help. */
#include "driver/options.h"
#include "driver/platform.h"
#include "driver/processor.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { RESPONSE_FILE_LIMIT = 1000, DEFAULT_ERROR_LIMIT = 20, HELP_COLUMN = 30 };

/* Blanks separate words, quotes join them, and a backslash escapes the next character, as in gcc's @file. */
static TextList split_response(Arena *arena, const char *text)
{
    TextList words = {0};
    char *next = arena_take(arena, strlen(text) + 1);
    while (*(text += strspn(text, " \t\n\f\v"))) {
        list_push(arena, &words, next);
        for (char quote = '\0'; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1])
                *next++ = *++text;
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote ^= *text;
            else
                *next++ = *text;
        }
        *next++ = '\0';
    }
    return words;
}

static void expand_responses(Arena *arena, TextList *expanded, const char *const *words, uint32_t count,
                             uint32_t *file_count, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < count; i++) {
        if (words[i][0] != '@') {
            list_push(arena, expanded, words[i]);
            continue;
        }
        if (++*file_count > RESPONSE_FILE_LIMIT)
            report_fatal(diagnostics, NO_POSITION, "more than %d response files are read", RESPONSE_FILE_LIMIT);
        const SourceFile *file = read_source(diagnostics->sources, words[i] + 1);
        if (!file)
            report_fatal(diagnostics, NO_POSITION, "cannot read '%s': %s", words[i] + 1, strerror(errno));
        TextList inner = split_response(arena, file->text);
        expand_responses(arena, expanded, inner.items, inner.count, file_count, diagnostics);
    }
}

/* -fname against -fno-name, in either order. */
static bool is_negation(const char *word, const char *spelling)
{
    return word[1] == spelling[1] && ((strncmp(word + 2, "no-", 3) == 0 && strcmp(word + 5, spelling + 2) == 0) ||
                                      (strncmp(spelling + 2, "no-", 3) == 0 && strcmp(spelling + 5, word + 2) == 0));
}

/* The option that the word spells exactly, or else the longest one that starts it and takes a value. */
static const Option *find_option(const char *word)
{
    const Option *best = NULL;
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (!option->spelling || option->spelling[1] != word[1])
            continue;
        if (strcmp(word, option->spelling) == 0 || (option->form == FORM_SWITCH && is_negation(word, option->spelling)))
            return option;
        size_t length = strlen(option->spelling);
        if (option->form >= FORM_JOINED && strncmp(word, option->spelling, length) == 0 &&
            (!best || length > strlen(best->spelling)))
            best = option;
    }
    return best;
}

static void refuse_option(Diagnostics *diagnostics, const char *word)
{
    Suggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < option_count; i++)
        if (option_table[i].spelling)
            consider_spelling(&suggestion, option_table[i].spelling);
    if (suggestion.best)
        report_error(diagnostics, NO_POSITION, "unsupported option '%s'; did you mean '%s'?", word, suggestion.best);
    else
        report_error(diagnostics, NO_POSITION, "unsupported option '%s'", word);
}

static Language language_by_suffix(const char *path)
{
    static const struct {
        char suffix[4];
        Language language;
    } languages[] = {{".c", LANGUAGE_C},
                     {".h", LANGUAGE_HEADER},
                     {".i", LANGUAGE_PREPROCESSED_C},
                     {".ll", LANGUAGE_IR},
                     {".s", LANGUAGE_ASSEMBLY},
                     {".S", LANGUAGE_ASSEMBLY_WITH_DIRECTIVES},
                     {".sx", LANGUAGE_ASSEMBLY_WITH_DIRECTIVES}};
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (strcmp(file_suffix(path), languages[i].suffix) == 0)
            return languages[i].language;
    return strcmp(path, "-") == 0 ? LANGUAGE_C : LANGUAGE_OBJECT;
}

static void add_input(OptionUse *use)
{
    const char *suffix = arena_format(&use->command->arena, " %s ", file_suffix(use->word));
    if (!use->language && strstr(" .cc .cpp .cxx .c++ .C .hpp .m .mm .cu .hip .cl ", suffix))
        report_error(use->diagnostics, NO_POSITION, "'%s' is not C, and mcc compiles only C", use->word);
    list_push(&use->command->arena, &use->command->inputs,
              (Input){use->word, use->language ? use->language : language_by_suffix(use->word)});
}

static bool is_colour_wanted(void)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal) && isatty(STDERR_FILENO);
}

static void refuse_hardening(const Command *command, Diagnostics *diagnostics)
{
    const Options *options = &command->options;
    const char *option = options->stack_protection  ? "-fstack-protector"
                         : options->probes_stack    ? "-fstack-clash-protection"
                         : options->flow_protection ? "-fcf-protection"
                                                    : NULL;
    if (option)
        report_error(diagnostics, NO_POSITION, "'%s' is not supported for %s", option, command->target->name);
}

Command parse_command(const char *const *words, uint32_t count, Diagnostics *diagnostics)
{
    Command command = {
        .arena = arena_create(),
        .system_root = "",
        .preprocess.standard.year = 2017,
        .uses_colour = is_colour_wanted(),
        .error_limit = DEFAULT_ERROR_LIMIT,
        .rule_limit = UINT32_MAX,
        .target_name = "x86_64",
        .options = {
            .code_model = CODE_PIE, .has_strict_aliasing = true, .has_builtins = true, .sets_math_errno = true}};
    TextList all = {0};
    expand_responses(&command.arena, &all, words, count, &(uint32_t){0}, diagnostics);
    command.words = all;
    OptionUse use = {.command = &command, .diagnostics = diagnostics};
    for (uint32_t i = 0; i < all.count; i++) {
        use.word = all.items[i];
        if (strncmp(use.word, "--print-", strlen("--print-")) == 0) /* gcc takes either number of dashes */
            use.word++;
        bool is_input = use.word[0] != '-' || use.word[1] == '\0';
        use.option = is_input ? NULL : find_option(use.word);
        if (is_input) {
            add_input(&use);
        } else if (use.option) {
            use.is_negated = use.option->form == FORM_SWITCH && strcmp(use.word, use.option->spelling) != 0;
            use.value = use.option->form >= FORM_JOINED ? use.word + strlen(use.option->spelling) : use.word;
            if (use.option->form == FORM_VALUE && !*use.value)
                use.value = ++i < all.count ? all.items[i] : NULL;
            if (use.value)
                use.option->apply(&use);
            else
                report_error(diagnostics, NO_POSITION, "'%s' needs a value after it", use.word);
        } else if (!is_ignored_option(use.word)) {
            refuse_option(diagnostics, use.word);
        }
    }
    command.dialect.uses_gnu89_inline |= command.preprocess.standard.year < 1999;
    command.stops_at_preprocessing |= command.dependencies.replaces_output;
    /* Options for one target are no mistake beside another's column. Each column is checked when it is parsed. */
    if (command.report.compares) {
        command.options.processor = NULL;
        command.feature_switches.count = 0;
    }
    choose_processor(&command, diagnostics);
    command.options.sets_math_errno &= platform_of(&command)->has_errno;
    if (!platform_of(&command)->has_hardening && !command.report.compares)
        refuse_hardening(&command, diagnostics);
    return command;
}

bool makes_only_report(const Command *command)
{
    return command->report.compares || (command->report.explains && !command->stops_at_preprocessing &&
                                        !command->stops_at_assembly && !command->stops_at_object);
}

bool colours_report(const Command *command)
{
    if (command->insists_on_colour || !makes_only_report(command))
        return command->uses_colour;
    return command->uses_colour && !command->output_path && isatty(STDOUT_FILENO);
}

void write_help(Output *out)
{
    write_text(out, "Usage: mcc [options] files\n\n"
                    "Compiles C (.c, .i), IR text (.ll) and assembly (.s, .S), and links the results.\n");
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (!option->spelling) {
            write_format(out, "\n%s:\n", option->help);
        } else if (option->help) {
            size_t start = out->length;
            write_format(out, "  %s%s%s", option->spelling, option->form == FORM_VALUE ? " " : "",
                         option->value_name ? option->value_name : "");
            int padding = HELP_COLUMN - (int)(out->length - start);
            write_format(out, "%s%*s%s\n", padding > 1 ? "" : "\n", padding > 1 ? padding : HELP_COLUMN, "",
                         option->help);
        }
    }
}
