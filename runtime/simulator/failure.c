/* Prints a failure and ends the process. */
#include "simulator/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail_at(Place place, const char *format, ...)
{
    fflush(stdout);
    fputs(place.file ? place.file : "mcc-sim", stderr);
    if (place.line)
        fprintf(stderr, ":%u", place.line);
    fputs(": error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(STATUS_FAILURE);
}
