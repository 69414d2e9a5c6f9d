/* Located errors and warnings, with the source line, a caret, and the trail of includes and macros. Only `sources`
 * needs setting: `Diagnostics diagnostics = {.sources = &sources}` writes to the standard error. */
#pragma once

#include "support/output.h"
#include "support/source.h"

#include <setjmp.h>

/* A stretch of one file, with all that it includes, in which a pragma hid a warning. */
typedef struct {
    SourcePosition start, end;
    const char *name;
} Silence;

typedef struct {
    Sources *sources;
    uint32_t error_count, warning_count;
    uint32_t error_limit; /* reaching it is fatal; 0 is no limit */
    /* Where a fatal error jumps. While it is NULL, one ends the program with status 1. */
    jmp_buf *recovery;
    Output *collected; /* if set, takes the text in place of the standard error */
    bool uses_colour, hides_warnings, warnings_are_errors;
    /* What followed each -W, in order: "no-NAME", "NAME", "error=NAME" or "no-error=NAME". The items are on the heap.
     */
    List(const char *) warning_options;
    List(Silence) silences;

    bool hides_notes; /* because what they would belong to was hidden */
    const SourceFile *last_file;
} Diagnostics;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Messages start in lower case and have no full stop. The position may be NO_POSITION. */
PRINTF_LIKE(3) void report_error(Diagnostics *diagnostics, SourcePosition position, const char *format, ...);
PRINTF_LIKE(3) void report_warning(Diagnostics *diagnostics, SourcePosition position, const char *format, ...);
/* A warning that -Wno-NAME and -Werror=NAME control. `name` is gcc's, where gcc has the warning. */
PRINTF_LIKE(4)
void report_named_warning(Diagnostics *diagnostics, SourcePosition position, const char *name, const char *format, ...);
/* Adds to the error or warning before it. */
PRINTF_LIKE(3) void report_note(Diagnostics *diagnostics, SourcePosition position, const char *format, ...);
PRINTF_LIKE(3) _Noreturn void report_fatal(Diagnostics *diagnostics, SourcePosition position, const char *format, ...);
/* For a fault in mcc itself. It aborts as a failed assertion does, whatever `recovery` is. */
PRINTF_LIKE(1) _Noreturn void report_fault(const char *format, ...);
/* Ends the job as a fatal error does, when the errors have been reported already. */
_Noreturn void abandon_job(Diagnostics *diagnostics);

/* The line of the first error in collected text. */
const char *first_error(Arena *arena, const char *collected);

/* For "did you mean": start with `{.wanted = text}` and offer each candidate. `best` stays NULL unless one is close. */
typedef struct {
    const char *wanted, *best;
    unsigned distance;
} Suggestion;

void consider_spelling(Suggestion *suggestion, const char *candidate);
