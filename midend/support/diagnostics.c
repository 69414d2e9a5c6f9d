/* The wording and layout of diagnostics, which follow clang's so that editors can read them. */
#include "support/diagnostics.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_MESSAGE = 1024, WIDEST_EXCERPT = 160, LONGEST_MACRO_TRAIL = 6, TAB_WIDTH = 8, LONGEST_SUGGESTION = 63 };

typedef enum { SEVERITY_HIDDEN, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_FATAL } Severity;

static const struct {
    const char *label, *colour;
} severities[] = {[SEVERITY_NOTE] = {"note", "1;36"},
                  [SEVERITY_WARNING] = {"warning", "1;35"},
                  [SEVERITY_ERROR] = {"error", "1;31"},
                  [SEVERITY_FATAL] = {"fatal error", "1;31"}};

static void set_colour(const Diagnostics *diagnostics, Output *out, const char *colour)
{
    if (diagnostics->uses_colour)
        write_format(out, "\033[0;%sm", colour);
}

/* Control characters in the user's text must not reach the terminal. */
static char printable(char character) { return iscntrl((unsigned char)character) ? '?' : character; }

static void write_excerpt(const Diagnostics *diagnostics, Output *out, Location at)
{
    uint32_t caret = at.column - 1, start = caret > WIDEST_EXCERPT ? caret - WIDEST_EXCERPT / 2 : 0;
    uint32_t end = at.line_length > caret + WIDEST_EXCERPT ? caret + WIDEST_EXCERPT / 2 : at.line_length;
    int width = start ? 3 : 0, caret_width = width;
    size_t margin_start = out->length;
    write_format(out, "%5u ", at.line);
    int margin = (int)(out->length - margin_start);
    write_text(out, start ? "| ..." : "| ");
    for (uint32_t i = start; i < end; i++) {
        char character = at.line_text[i];
        if (character == '\t') {
            do
                write_char(out, ' ');
            while (++width % TAB_WIDTH);
        } else {
            write_char(out, printable(character));
            width += (character & 0xc0) != 0x80; /* the later bytes of a UTF-8 character take no room */
        }
        if (i < caret)
            caret_width = width;
    }
    write_format(out, "%s\n%*s| %*s", end < at.line_length ? "..." : "", margin, "", caret_width, "");
    set_colour(diagnostics, out, "1;32");
    write_char(out, '^');
    set_colour(diagnostics, out, "0");
    write_char(out, '\n');
}

static void write_include_trail(Sources *sources, Output *out, const SourceFile *file)
{
    if (file->included_from == NO_POSITION)
        return;
    Location from = locate(sources, file->included_from);
    write_include_trail(sources, out, from.file);
    write_format(out, "In file included from %s:%u:\n", from.path, from.line);
}

static void write_message(Diagnostics *diagnostics, Output *out, Severity severity, SourcePosition position,
                          const char *message)
{
    Location at = locate(diagnostics->sources, position);
    if (at.file && severity != SEVERITY_NOTE && at.file != diagnostics->last_file) {
        write_include_trail(diagnostics->sources, out, at.file);
        diagnostics->last_file = at.file;
    }
    set_colour(diagnostics, out, "1");
    if (at.file)
        write_format(out, "%s:%u:%u: ", at.path, at.line, at.column);
    else
        write_format(out, "%s: ", program_invocation_short_name);
    set_colour(diagnostics, out, severities[severity].colour);
    write_format(out, "%s: ", severities[severity].label);
    set_colour(diagnostics, out, "1");
    for (; *message; message++)
        write_char(out, *message == '\n' ? '\n' : printable(*message));
    set_colour(diagnostics, out, "0");
    write_char(out, '\n');
    if (at.file)
        write_excerpt(diagnostics, out, at);
}

/* Shows the innermost macros, outermost first. */
static void write_macro_trail(Diagnostics *diagnostics, Output *out, SourcePosition position, unsigned depth)
{
    const Expansion *expansion = expansion_at(diagnostics->sources, position);
    if (!expansion || depth == LONGEST_MACRO_TRAIL)
        return;
    write_macro_trail(diagnostics, out, expansion->use, depth + 1);
    char message[LONGEST_MESSAGE];
    snprintf(message, sizeof message, "expanded from macro '%s'",
             name_text(diagnostics->sources->macro_names, expansion->macro));
    write_message(diagnostics, out, SEVERITY_NOTE, expansion->definition + (position - expansion->start), message);
}

static void report(Diagnostics *diagnostics, Severity severity, SourcePosition position, const char *warning_name,
                   const char *format, va_list arguments)
{
    if (severity != SEVERITY_NOTE)
        diagnostics->hides_notes = severity == SEVERITY_HIDDEN;
    if (diagnostics->hides_notes)
        return;
    char message[LONGEST_MESSAGE];
    size_t length = (size_t)vsnprintf(message, sizeof message, format, arguments);
    if (warning_name && length < sizeof message)
        snprintf(message + length, sizeof message - length, " [-W%s%s]", severity == SEVERITY_ERROR ? "error=" : "",
                 warning_name);
    Output text = {0}, *out = diagnostics->collected ? diagnostics->collected : &text;
    write_message(diagnostics, out, severity, position, message);
    if (severity != SEVERITY_NOTE)
        write_macro_trail(diagnostics, out, position, 0);
    fputs(output_text(&text), stderr);
    output_free(&text);

    diagnostics->warning_count += severity == SEVERITY_WARNING;
    diagnostics->error_count += severity >= SEVERITY_ERROR;
    if (severity != SEVERITY_ERROR || diagnostics->error_count != diagnostics->error_limit)
        return;
    if (diagnostics->error_limit > 1)
        report_fatal(diagnostics, NO_POSITION, "too many errors; -ferror-limit=0 shows them all");
    abandon_job(diagnostics);
}

/* An option also covers the family that it heads, as "unused" does "unused-value". */
static bool is_option_for(const char *option, const char *prefix, const char *name)
{
    if (strncmp(option, prefix, strlen(prefix)) != 0)
        return false;
    option += strlen(prefix);
    size_t length = strlen(option);
    return strncmp(option, name, length) == 0 && (name[length] == '\0' || name[length] == '-');
}

static bool is_silenced(const Diagnostics *diagnostics, SourcePosition position, const char *name)
{
    for (position = written_position(diagnostics->sources, position); position != NO_POSITION;
         position =
             written_position(diagnostics->sources, locate(diagnostics->sources, position).file->included_from)) {
        for (uint32_t i = diagnostics->silences.count; i-- > 0;) {
            const Silence *silence = &diagnostics->silences.items[i];
            if (silence->start <= position && position <= silence->end && is_option_for(silence->name, "", name))
                return true;
        }
    }
    return false;
}

static Severity warning_severity(Diagnostics *diagnostics, SourcePosition position, const char *name)
{
    bool is_shown = true, is_error = diagnostics->warnings_are_errors;
    for (uint32_t i = 0; name && i < diagnostics->warning_options.count; i++) {
        const char *option = diagnostics->warning_options.items[i];
        if (is_option_for(option, "error=", name))
            is_shown = is_error = true;
        else if (is_option_for(option, "no-error=", name))
            is_error = false;
        else if (is_option_for(option, "no-", name))
            is_shown = false;
        else if (is_option_for(option, "", name))
            is_shown = true;
    }
    if (!is_shown || diagnostics->hides_warnings || locate(diagnostics->sources, position).is_system ||
        (name && is_silenced(diagnostics, position, name)))
        return SEVERITY_HIDDEN;
    return is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
}

#define REPORT_ARGUMENTS(severity, warning_name) \
    va_list arguments; \
    va_start(arguments, format); \
    report(diagnostics, severity, position, warning_name, format, arguments); \
    va_end(arguments)

void report_error(Diagnostics *diagnostics, SourcePosition position, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_ERROR, NULL);
}

void report_warning(Diagnostics *diagnostics, SourcePosition position, const char *format, ...)
{
    REPORT_ARGUMENTS(warning_severity(diagnostics, position, NULL), NULL);
}

void report_named_warning(Diagnostics *diagnostics, SourcePosition position, const char *name, const char *format, ...)
{
    REPORT_ARGUMENTS(warning_severity(diagnostics, position, name), name);
}

void report_note(Diagnostics *diagnostics, SourcePosition position, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_NOTE, NULL);
}

void report_fatal(Diagnostics *diagnostics, SourcePosition position, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_FATAL, NULL);
    abandon_job(diagnostics);
}

void report_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

void abandon_job(Diagnostics *diagnostics)
{
    if (diagnostics->recovery)
        longjmp(*diagnostics->recovery, 1);
    exit(1);
}

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

/* Edit distance in which swapping two neighbours is one step. Three rows of the table are kept. */
static unsigned edit_distance(const char *a, unsigned a_length, const char *b, unsigned b_length)
{
    unsigned rows[3][LONGEST_SUGGESTION + 1];
    for (unsigned j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (unsigned i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (unsigned j = 1; j <= b_length; j++) {
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void consider_spelling(Suggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    size_t allowed = suggestion->best ? suggestion->distance - 1 : wanted_length / 3;
    if (wanted_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION || length > wanted_length + allowed ||
        wanted_length > length + allowed)
        return;
    unsigned distance = edit_distance(suggestion->wanted, (unsigned)wanted_length, candidate, (unsigned)length);
    if (distance > 0 && distance <= allowed) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *first_error(Arena *arena, const char *collected)
{
    const char *line = strstr(collected, "error: ");
    if (!line)
        return "failed";
    while (line > collected && line[-1] != '\n')
        line--;
    return arena_string(arena, line, strcspn(line, "\n"));
}
