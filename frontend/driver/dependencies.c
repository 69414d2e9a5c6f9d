/* A make rule that lists the headers a source read, in the layout that gcc uses. */
#include "driver/dependencies.h"

enum { LINE_WIDTH = 76 };

const char *quote_for_make(Arena *arena, const char *path)
{
    char *quoted = arena_array(arena, char, 2 * strlen(path) + 1), *next = quoted;
    for (; *path; path++) {
        /* Backslashes are special only where they stand before a blank. */
        if (*path == '$')
            *next++ = '$';
        else if (*path == '#' || strspn(path + strspn(path, "\\"), " \t") > 0)
            *next++ = '\\';
        *next++ = *path;
    }
    return quoted;
}

static void write_prerequisite(Output *out, size_t *line_start, const char *quoted)
{
    if (out->length - *line_start + strlen(quoted) > LINE_WIDTH) {
        write_text(out, " \\\n");
        *line_start = out->length;
    }
    write_format(out, " %s", quoted);
}

void write_dependencies(Output *out, const Command *command, const char *target, const char *source,
                        const Preprocessor *pp, Arena scratch)
{
    const DependencyOptions *options = &command->dependencies;
    TextList headers = {0};
    for (uint32_t i = 0; i < command->rule_files.count; i++)
        list_push(&scratch, &headers, quote_for_make(&scratch, command->rule_files.items[i]));
    const char *path;
    bool is_system;
    for (uint32_t i = 0; (path = included_header(pp, i, &is_system)); i++)
        if (!is_system || !options->omits_system_headers)
            list_push(&scratch, &headers, quote_for_make(&scratch, path));

    size_t line_start = out->length;
    write_text(out, options->targets.count ? options->targets.items[0] : quote_for_make(&scratch, target));
    for (uint32_t i = 1; i < options->targets.count; i++)
        write_prerequisite(out, &line_start, options->targets.items[i]);
    write_char(out, ':');
    if (strcmp(source, "-") != 0)
        write_prerequisite(out, &line_start, quote_for_make(&scratch, source));
    for (uint32_t i = 0; i < headers.count; i++)
        write_prerequisite(out, &line_start, headers.items[i]);
    write_char(out, '\n');
    for (uint32_t i = 0; options->has_phony_rules && i < headers.count; i++)
        write_format(out, "%s:\n", headers.items[i]);
}
