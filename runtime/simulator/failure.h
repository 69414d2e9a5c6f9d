/* How the simulator gives up: one located line on stderr, and an exit status that programs rarely use. */
#pragma once

#include <stdint.h>

enum { STATUS_FAILURE = 125, STATUS_ABORTED = 134 };

/* `file` is NULL for the command line, and `line` is 0 for a file as a whole. */
typedef struct {
    const char *file;
    uint32_t line;
} Place;

#define COMMAND_LINE ((Place){0})

__attribute__((noreturn, format(printf, 2, 3))) void fail_at(Place place, const char *format, ...);
