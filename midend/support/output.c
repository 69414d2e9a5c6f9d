/* Growth of the output buffer, and numbers as text. */
#include "support/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void output_grow(Output *out, size_t extra)
{
    out->capacity = (out->length + extra) * 2 + 256;
    out->text = reallocate(out->text, out->capacity);
}

void output_free(Output *out)
{
    free(out->text);
    *out = (Output){0};
}

const char *output_text(Output *out)
{
    write_char(out, '\0');
    out->length--;
    return out->text;
}

void write_unsigned(Output *out, uint64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    write_bytes(out, digits + start, sizeof digits - start);
}

void write_signed(Output *out, int64_t value)
{
    if (value < 0)
        write_char(out, '-');
    write_unsigned(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void write_hex(Output *out, uint64_t value, unsigned minimum_digits)
{
    char digits[16];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdef"[value & 15];
        value >>= 4;
    } while (value || sizeof digits - start < minimum_digits);
    write_bytes(out, digits + start, sizeof digits - start);
}

void write_format(Output *out, const char *format, ...)
{
    for (size_t length = 0;; output_grow(out, length)) {
        size_t room = out->capacity - out->length;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(room ? out->text + out->length : NULL, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            out->length += length;
            return;
        }
    }
}
