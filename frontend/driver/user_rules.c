/* A rule file is an input like a header. In preprocessed text it travels as
 *
 *     #pragma mcc rules "path" "text"
 *
 * under a line marker that names it, which is how ccache learns what to watch. Both strings have octal escapes. */
#include "driver/user_rules.h"

#include "combine/combine.h"
#include "prove/prove.h"
#include "rules/load.h"

#include <errno.h>
#include <stdlib.h>

static const char pragma[] = "#pragma mcc rules ";

typedef List(SourceFile *) RuleFiles;

static SourceFile *read_rule_file(Diagnostics *diagnostics, const char *path)
{
    SourceFile *file = read_source(diagnostics->sources, path);
    if (!file)
        report_fatal(diagnostics, NO_POSITION, "cannot read '%s': %s", path, strerror(errno));
    return file;
}

static void write_string(Output *out, const char *text)
{
    write_char(out, '"');
    for (; *text; text++)
        write_format(out, (uint8_t)*text < ' ' || strchr("\"\\?", *text) ? "\\%03o" : "%c", (uint8_t)*text);
    write_char(out, '"');
}

void embed_rule_files(Output *text, const Command *command, Diagnostics *diagnostics)
{
    const char *old = output_text(text);
    size_t marker_length = command->has_no_line_markers ? 0 : strcspn(old, "\n") + (text->length > 0);
    Output embedded = {0};
    write_bytes(&embedded, old, marker_length);
    for (uint32_t i = 0; i < command->rule_files.count; i++) {
        const SourceFile *file = read_rule_file(diagnostics, command->rule_files.items[i]);
        if (marker_length > 0) {
            write_text(&embedded, "# 1 ");
            write_string(&embedded, file->path);
            write_text(&embedded, " 1\n");
        }
        write_text(&embedded, pragma);
        write_string(&embedded, file->path);
        write_char(&embedded, ' ');
        write_string(&embedded, file->text);
        write_char(&embedded, '\n');
        if (marker_length > 0)
            write_format(&embedded, "%.*s 2\n", (int)marker_length - 1, old);
    }
    write_bytes(&embedded, old + marker_length, text->length - marker_length);
    output_free(text);
    *text = embedded;
}

static const char *read_string(Arena *arena, const char **cursor)
{
    const char *next = *cursor + strspn(*cursor, " ");
    char *text = arena_array(arena, char, strcspn(next, "\n") + 1);
    next += *next == '"';
    for (char *end = text; *next != '"' && *next != '\n'; next++) {
        bool is_escape = *next == '\\' && strspn(next + 1, "01234567") >= 3;
        *end++ = is_escape ? (char)((next[1] - '0') << 6 | (next[2] - '0') << 3 | (next[3] - '0')) : *next;
        next += is_escape ? 3 : 0;
    }
    *cursor = next + (*next == '"');
    return text;
}

static RuleFiles find_rule_files(Module *module, const Command *command, const SourceFile *preprocessed)
{
    RuleFiles files = {0};
    for (const char *line = preprocessed ? preprocessed->text : ""; *line == '#'; line = strchr(line, '\n') + 1) {
        if (strncmp(line, pragma, strlen(pragma)) != 0)
            continue;
        line += strlen(pragma);
        const char *path = read_string(&module->arena, &line), *text = read_string(&module->arena, &line);
        list_push(&module->arena, &files, add_source(module->diagnostics->sources, path, text, strlen(text)));
    }
    for (uint32_t i = 0, count = files.count ? 0 : command->rule_files.count; i < count; i++)
        list_push(&module->arena, &files, read_rule_file(module->diagnostics, command->rule_files.items[i]));
    return files;
}

static const char *proof_cache_folder(Arena *arena)
{
    const char *chosen = getenv("MCC_PROOF_CACHE"), *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    return chosen   ? chosen
           : caches ? arena_format(arena, "%s/mcc", caches)
           : home   ? arena_format(arena, "%s/.cache/mcc", home)
                    : NULL;
}

static SourcePosition position_of_rule(const RuleSet *set, const Rule *rule, RuleFiles files)
{
    for (uint32_t i = 0; i < files.count; i++) {
        const char *line = files.items[i]->text;
        if (strcmp(files.items[i]->path, rule_text(set, rule->path)) != 0)
            continue;
        for (uint32_t number = 1; number < rule->line; number++)
            line = strchr(line, '\n') + 1;
        return position_in(files.items[i], line + strspn(line, " \t"));
    }
    return NO_POSITION;
}

static void check_user_rules(Module *module, const RuleSet *set, uint32_t first, RuleFiles files)
{
    uint32_t count = set->rules.count - first;
    RuleCheck *checks = arena_array(&module->arena, RuleCheck, count);
    for (uint32_t i = 0; i < count; i++)
        checks[i] = (RuleCheck){.set = set, .rule = &set->rules.items[first + i]};
    check_rules(checks, count,
                &(ProofOptions){.uses_solver = is_solver_installed(),
                                .cache_folder = proof_cache_folder(&module->arena),
                                .thread_count = 1});
    for (RuleCheck *check = checks; check < checks + count; check++) {
        if (check->verdict == VERDICT_FAILED) {
            const char *report = output_text(&check->report), *complaint = strstr(report, "error: ");
            complaint = complaint ? complaint + strlen("error: ") : report;
            report_error(module->diagnostics, position_of_rule(set, check->rule, files), "%.*s",
                         (int)strlen(complaint) - 1, complaint);
        }
        output_free(&check->report);
    }
}

static void load_user_rules(Module *module, RuleFiles files)
{
    RuleBook *book = rule_book_of(module);
    const RuleSet *built_in = book->set;
    RuleSet *set = arena_copy(&module->arena, built_in, sizeof *set);
    if (!load_rules(set, &module->arena, module->diagnostics, files.items, files.count))
        abandon_job(module->diagnostics);
    if (set->operations.count > built_in->operations.count)
        report_fatal(module->diagnostics, NO_POSITION,
                     "%s: only a target can declare an operation; use 'define' or 'alias'",
                     rule_text(set, list_last(&set->operations).path));
    check_user_rules(module, set, built_in->rules.count, files);
    if (module->diagnostics->error_count > 0)
        abandon_job(module->diagnostics);
    book->set = set;
}

static void refuse_rule_name(Module *module, const char *name)
{
    const RuleSet *set = rule_book_of(module)->set;
    Suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < set->rules.count; i++)
        consider_spelling(&suggestion, rule_text(set, set->rules.items[i].name));
    if (suggestion.best)
        report_fatal(module->diagnostics, NO_POSITION, "there is no rule '%s'; did you mean '%s'?", name,
                     suggestion.best);
    report_fatal(module->diagnostics, NO_POSITION, "there is no rule '%s' for %s; --list-rules names them", name,
                 module->target->name);
}

void apply_rule_options(Module *module, const Command *command, const SourceFile *preprocessed)
{
    RuleFiles files = find_rule_files(module, command, preprocessed);
    if (files.count > 0)
        load_user_rules(module, files);
    for (uint32_t i = 0; i < command->disabled_rules.count; i++)
        if (!disable_rule(module, command->disabled_rules.items[i]))
            refuse_rule_name(module, command->disabled_rules.items[i]);
    if (command->rule_limit != UINT32_MAX)
        rule_book_of(module)->limit = command->rule_limit;
}
