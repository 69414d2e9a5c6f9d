/* `#pragma GCC diagnostic`, which adds to the warning options of the command line until a `pop`. */
#include "preprocess/state.h"

/* Many warnings are found only after the text has moved on, so the stretches where they were hidden are kept. */
static void pop_warning_pragmas(Preprocessor *pp)
{
    SourcePosition end = lexer_position(&pp->lexer); /* past the arguments, if a macro call holds the pragma */
    const SourceFile *file = locate(pp->sources, end).file;
    for (uint32_t kept = list_pop(&pp->saved_warning_counts); pp->warning_pragmas.count > kept;) {
        WarningPragma pragma = list_pop(&pp->warning_pragmas);
        pp->diagnostics->warning_options.count--;
        if (pragma.silenced_name && locate(pp->sources, pragma.position).file == file)
            list_push(&pp->sources->arena, &pp->diagnostics->silences,
                      (Silence){pragma.position, end, pragma.silenced_name});
    }
}

/* A pragma that is repeated with no `push` between replaces its earlier self, so the lists stay short. */
static void add_warning_pragma(Preprocessor *pp, const char *option, WarningPragma pragma)
{
    Diagnostics *diagnostics = pp->diagnostics;
    uint32_t floor = pp->saved_warning_counts.count ? list_last(&pp->saved_warning_counts) : 0;
    for (uint32_t back = 1; back <= pp->warning_pragmas.count - floor; back++) {
        const char **earlier_option = &list_last(&diagnostics->warning_options) + 1 - back;
        WarningPragma *earlier = &list_last(&pp->warning_pragmas) + 1 - back;
        if (strcmp(*earlier_option, option) != 0)
            continue;
        pragma.position = earlier->position;
        memmove(earlier_option, earlier_option + 1, (back - 1) * sizeof *earlier_option);
        memmove(earlier, earlier + 1, (back - 1) * sizeof *earlier);
        diagnostics->warning_options.count--;
        pp->warning_pragmas.count--;
        break;
    }
    list_push(NULL, &diagnostics->warning_options, option);
    list_push(&pp->arena, &pp->warning_pragmas, pragma);
}

void control_warnings(Preprocessor *pp, Token action, const char *operand, SourcePosition position)
{
    position = written_position(pp->sources, position);
    if (is_named(pp, action, "push")) {
        list_push(&pp->arena, &pp->saved_warning_counts, pp->warning_pragmas.count);
    } else if (is_named(pp, action, "pop") && pp->saved_warning_counts.count > 0) {
        pop_warning_pragmas(pp);
    } else if (strncmp(operand, "-W", 2) == 0) {
        bool silences = is_named(pp, action, "ignored");
        const char *prefix = silences ? "no-" : is_named(pp, action, "error") ? "error=" : "no-error=";
        const char *option = arena_format(&pp->sources->arena, "%s%s", prefix, operand + 2);
        add_warning_pragma(pp, option, (WarningPragma){position, silences ? option + strlen(prefix) : NULL});
    }
}
