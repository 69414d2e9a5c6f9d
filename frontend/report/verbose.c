/* Follows each `.loc` with its source line. The first time a function shows a line, the rules that fired there follow.
 */
#include "report/verbose.h"

#include "report/escape.h"

#include <stdlib.h>

enum { SHOWN_LINE_LIMIT = 120 };

typedef struct {
    Output out;
    const Trail *trail;
    const char *comment;
    Arena arena;
    Table files;       /* from the number in `.file` to 1 + an index among the sources */
    Table first_steps; /* by function and the address of the line's text; counted from 1 */
    SymbolId function;
} Annotator;

static uint64_t step_key(SymbolId function, const char *line_text) { return hash_step((uintptr_t)line_text, function); }

static void note_file(Annotator *annotator, const char *directive)
{
    const Sources *sources = annotator->trail->module->diagnostics->sources;
    const char *quote = strchr(directive, '"');
    for (uint32_t i = 0; quote && i < sources->files.count; i++) {
        size_t length = strlen(sources->files.items[i]->path);
        if (strncmp(quote + 1, sources->files.items[i]->path, length) == 0 && quote[1 + length] == '"') {
            *table_slot(&annotator->arena, &annotator->files, strtoul(directive, NULL, 10)) = i + 1;
            return;
        }
    }
}

static void comment_on_line(Annotator *annotator, const char *directive)
{
    char *rest;
    unsigned long number = strtoul(directive, &rest, 10), line = strtoul(rest, NULL, 10);
    uint32_t place = table_get(&annotator->files, number);
    const SourceFile *file = place ? annotator->trail->module->diagnostics->sources->files.items[place - 1] : NULL;
    if (!file || file->marks.count > 0 || line == 0 || line >= file->line_starts.count)
        return;
    const char *text = file->text + file->line_starts.items[line - 1];
    size_t length = file->line_starts.items[line] - file->line_starts.items[line - 1] - 1;
    write_format(&annotator->out, "\t%s ", annotator->comment);
    write_plain_line(&annotator->out, file->path, strlen(file->path));
    write_format(&annotator->out, ":%lu: ", line);
    write_plain_line(&annotator->out, text, length < SHOWN_LINE_LIMIT ? length : SHOWN_LINE_LIMIT);
    write_char(&annotator->out, '\n');

    uint32_t *first = table_slot(&annotator->arena, &annotator->first_steps, step_key(annotator->function, text));
    for (uint32_t i = *first - 1; i < annotator->trail->steps.count; i++) {
        const Step *step = &annotator->trail->steps.items[i];
        if (step->function != annotator->function || step->location.line_text != text)
            break;
        if (step->after)
            write_format(&annotator->out, "\t%s   rule %s\n", annotator->comment, step->name);
    }
    *first = 0;
}

void annotate_assembly(Output *assembly, const Trail *trail, const char *comment, bool keeps_line_tables)
{
    Annotator annotator = {.trail = trail, .comment = comment, .arena = arena_create()};
    for (uint32_t i = trail->steps.count; i > 0; i--) {
        const Step *step = &trail->steps.items[i - 1];
        *table_slot(&annotator.arena, &annotator.first_steps, step_key(step->function, step->location.line_text)) = i;
    }
    for (const char *line = output_text(assembly), *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        bool is_location = strncmp(line, "\t.loc\t", 6) == 0;
        bool is_file = strncmp(line, "\t.file\t", 7) == 0 && line[7] != '"';
        if (keeps_line_tables || (!is_location && !is_file))
            write_bytes(&annotator.out, line, (size_t)(end - line) + (*end != '\0'));
        if (is_file) {
            note_file(&annotator, line + 7);
        } else if (is_location) {
            comment_on_line(&annotator, line + 6);
        } else if (end > line && end[-1] == ':' && *line != '.') {
            SymbolId symbol = find_symbol(trail->module, intern(trail->module->names, line, (size_t)(end - line) - 1));
            annotator.function = symbol ? symbol : annotator.function;
        }
    }
    output_free(assembly);
    *assembly = annotator.out;
    arena_destroy(&annotator.arena);
}
