/* <stdio.h> for GPU programs. A variadic call passes a pointer to its further arguments, which lie at multiples of 4
 * bytes. A va_list is that same pointer, so printf and vprintf are one function. */
#include "simulator/arithmetic.h"
#include "simulator/library.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2, MAX_FIELD = 1 << 24 };
enum { TO_OUTPUT, TO_STREAM, TO_STRING, TO_SIZED_STRING };

static void put(Call *call, uint64_t stream, const void *bytes, size_t size)
{
    Machine *machine = call->wave->machine;
    if (stream != STANDARD_OUTPUT && stream != STANDARD_ERROR)
        fault(call->wave, call->lane, "the stream is neither stdout nor stderr");
    if (stream == STANDARD_OUTPUT && machine->separates_lanes)
        write_bytes(&machine->outputs[call->lane], bytes, size);
    else
        fwrite(bytes, 1, size, stream == STANDARD_OUTPUT ? stdout : stderr);
}

static uint64_t take_variadic(Call *call, uint64_t *list, unsigned size)
{
    uint64_t value = 0;
    memcpy(&value, read_bytes(call, *list, size), size);
    *list += size;
    return value;
}

/* A width or a precision. */
static int scan_field(Call *call, const char **format, uint64_t *list)
{
    long value = 0;
    if (**format == '*')
        value = (int32_t)take_variadic(call, list, 4), ++*format;
    for (; isdigit((unsigned char)**format) && labs(value) <= MAX_FIELD; ++*format)
        value = value * 10 + (**format - '0');
    if (labs(value) > MAX_FIELD)
        fault(call->wave, call->lane, "a width or precision may be at most %d", MAX_FIELD);
    return (int)value;
}

/* Formats the conversion that follows a `%`, through the host's printf, and returns what comes after it. */
static const char *convert(Call *call, const char *format, uint64_t *list, Output *out)
{
    int flag_count = (int)strspn(format, "-+ #0"), precision = -1;
    const char *flags = format;
    format += flag_count;
    int width = scan_field(call, &format, list);
    if (*format == '.')
        format++, precision = scan_field(call, &format, list);
    unsigned bits = 32;
    for (; *format && strchr("hljztL", *format); format++)
        bits = *format == 'h' && bits > 8 ? bits / 2 : 64;

    char letter = *format, host[32];
    bool is_integer = letter && strchr("diouxX", letter);
    snprintf(host, sizeof host, "%%%.*s*.*%s%c", flag_count < 16 ? flag_count : 16, flags, is_integer ? "ll" : "",
             letter);
    if (is_integer) {
        uint64_t value = take_variadic(call, list, bits == 64 ? 8 : 4) & low_mask(bits);
        write_format(out, host, width, precision,
                     letter == 'd' || letter == 'i' ? (uint64_t)sign_extend(value, bits) : value);
    } else if (letter && strchr("aAeEfFgG", letter)) {
        write_format(out, host, width, precision, real_from_bits(take_variadic(call, list, 8), F64));
    } else if (letter == 'c' && bits == 32) {
        write_format(out, host, width, -1, (int)take_variadic(call, list, 4));
    } else if (letter == 's' && bits == 32) {
        uint64_t limit = precision < 0 ? UINT64_MAX : (uint64_t)precision;
        write_format(out, host, width, precision, read_string(call, take_variadic(call, list, 8), limit));
    } else if (letter == 'p') {
        write_format(out, *flags == '-' ? "%-#*llx" : "%#*llx", width,
                     (unsigned long long)take_variadic(call, list, 8));
    } else if (letter == '%') {
        write_char(out, '%');
    } else {
        fault(call->wave, call->lane, "printf has no conversion '%%%.*s'", (int)(format - flags) + 1, flags);
    }
    return format + 1;
}

static uint64_t run_printf(Call *call)
{
    uint64_t target = call->variant == TO_OUTPUT ? STANDARD_OUTPUT : take_long(call);
    uint64_t capacity = call->variant == TO_SIZED_STRING ? take_long(call) : UINT64_MAX;
    const char *format = read_string(call, take_long(call), UINT64_MAX);
    uint64_t list = strchr(format, '%') ? take_long(call) : 0;
    Output *out = &call->wave->machine->text;
    out->length = 0;
    while (*format) {
        if (*format == '%')
            format = convert(call, format + 1, &list, out);
        else
            write_char(out, *format++);
    }
    if (call->variant <= TO_STREAM) {
        put(call, target, output_text(out), out->length);
    } else if (capacity > 0) {
        size_t length = out->length < capacity ? out->length : capacity - 1;
        uint8_t *bytes = memcpy(fill_bytes(call, target, length + 1), output_text(out), length);
        bytes[length] = 0;
    }
    return out->length;
}

static uint64_t take_stream(Call *call) { return call->variant == TO_STREAM ? take_long(call) : STANDARD_OUTPUT; }

static uint64_t run_puts(Call *call)
{
    const char *text = read_string(call, take_long(call), UINT64_MAX);
    put(call, take_stream(call), text, strlen(text));
    if (call->variant == TO_OUTPUT)
        put(call, STANDARD_OUTPUT, "\n", 1);
    return 1;
}

static uint64_t run_putchar(Call *call)
{
    uint8_t character = take_int(call);
    put(call, take_stream(call), &character, 1);
    return character;
}

static uint64_t run_fwrite(Call *call)
{
    uint64_t address = take_long(call), size = take_long(call), count = take_long(call);
    put(call, take_stream(call), read_bytes(call, address, size * count), size * count);
    return size ? count : 0;
}

static uint64_t run_fflush(Call *call) { return fflush(take_stream(call) == STANDARD_ERROR ? stderr : stdout); }

const LibraryFunction stdio_functions[] = {
    {"printf", run_printf, TO_OUTPUT},
    {"__printf", run_printf, TO_OUTPUT},
    {"vprintf", run_printf, TO_OUTPUT},
    {"fprintf", run_printf, TO_STREAM},
    {"vfprintf", run_printf, TO_STREAM},
    {"sprintf", run_printf, TO_STRING},
    {"vsprintf", run_printf, TO_STRING},
    {"snprintf", run_printf, TO_SIZED_STRING},
    {"vsnprintf", run_printf, TO_SIZED_STRING},
    {"puts", run_puts, TO_OUTPUT},
    {"fputs", run_puts, TO_STREAM},
    {"putchar", run_putchar, TO_OUTPUT},
    {"putc", run_putchar, TO_STREAM},
    {"fputc", run_putchar, TO_STREAM},
    {"fwrite", run_fwrite, TO_STREAM},
    {"fflush", run_fflush, TO_STREAM},
    {0},
};
