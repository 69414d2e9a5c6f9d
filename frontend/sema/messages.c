/* How the parser and the checks report faults. */
#include "sema/sema.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_LIMIT = 2048 };

void recover(Sema *sema) { longjmp(*sema->recovery, 1); }

void fail(Sema *sema, SourcePosition position, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error(sema->diagnostics, position, "%s", message);
    recover(sema);
}

static bool has_warning_option(const Sema *sema, const char *prefix, const char *name)
{
    size_t length = strlen(prefix);
    for (uint32_t i = 0; i < sema->diagnostics->warning_options.count; i++) {
        const char *option = sema->diagnostics->warning_options.items[i];
        if (strncmp(option, prefix, length) == 0 && strcmp(option + length, name) == 0)
            return true;
    }
    return false;
}

bool is_warning_named(const Sema *sema, const char *name)
{
    return has_warning_option(sema, "", name) || has_warning_option(sema, "error=", name);
}

bool is_warning_wanted(const Sema *sema, const char *name)
{
    return is_warning_named(sema, "all") || is_warning_named(sema, name);
}

void report_old_fault(Sema *sema, SourcePosition position, const char *name, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Diagnostics *diagnostics = sema->diagnostics;
    if (sema->standard.year == 1989 || diagnostics->hides_warnings || has_warning_option(sema, "no-", name) ||
        has_warning_option(sema, "no-error=", name))
        report_named_warning(diagnostics, position, name, "%s", message);
    else
        report_error(diagnostics, position, "%s [-W%s]", message, name);
}

const char *suggestion_text(Sema *sema, const Suggestion *suggestion)
{
    return suggestion->best ? arena_format(sema->arena, "; did you mean '%s'?", suggestion->best) : "";
}
