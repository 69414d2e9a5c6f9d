/* Text built in memory. Nothing reaches a file until the whole job has succeeded, so an error leaves no partial
 * output. A zeroed Output is empty. The typed writers are several times faster than write_format. */
#pragma once

#include "support/arena.h"

typedef struct {
    char *text;
    size_t length, capacity;
} Output;

void output_grow(Output *out, size_t extra);
void output_free(Output *out);
/* The text so far, ended with a NUL, valid until the next write. */
const char *output_text(Output *out);

static inline void write_bytes(Output *out, const void *bytes, size_t count)
{
    if (count >= out->capacity - out->length)
        output_grow(out, count);
    memcpy(out->text + out->length, bytes, count);
    out->length += count;
}

static inline void write_char(Output *out, char character) { write_bytes(out, &character, 1); }
static inline void write_text(Output *out, const char *text) { write_bytes(out, text, strlen(text)); }

void write_unsigned(Output *out, uint64_t value);
void write_signed(Output *out, int64_t value);
/* Lower-case digits with no prefix, padded with zeros to `minimum_digits` (at most 16). */
void write_hex(Output *out, uint64_t value, unsigned minimum_digits);
__attribute__((format(printf, 2, 3))) void write_format(Output *out, const char *format, ...);
