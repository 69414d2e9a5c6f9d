/* Reads a kernel's arguments, lays them out at their natural alignment, and prints the buffers afterwards. */
#include "simulator/arguments.h"
#include "simulator/arithmetic.h"
#include "simulator/opcodes.h"
#include "simulator/scanner.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEPARATORS ", \t\r\n"

static uint64_t parse_value(const char *text, size_t length, Type type, Place place)
{
    char *end;
    errno = 0;
    unsigned width = type_width(type);
    bool is_negative = *text == '-', is_hexadecimal = text[is_negative] == '0' && (text[is_negative + 1] | ' ') == 'x';
    uint64_t value = type == F32      ? real_to_bits(strtof(text, &end), F32)
                     : is_float(type) ? real_to_bits(strtod(text, &end), type)
                                      : strtoull(text, &end, is_hexadecimal ? 16 : 10);
    uint64_t highest = low_mask(width - (is_signed(type) && !is_hexadecimal));
    bool fits = is_negative ? -value <= (is_signed(type) ? low_mask(width - 1) + 1 : 0) : value <= highest;
    if (end != text + length || (!is_float(type) && (errno || !fits)))
        fail_at(place, "'%.*s' is not a value of the argument's type", (int)(length < 40 ? length : 40), text);
    return value;
}

/* Values parted by commas or white space, or `@FILE` for a file of them. */
static Output parse_values(Scanner *scanner, Type type)
{
    Output values = {0};
    Place place = scanner->place;
    bool is_file = accept(scanner, '@');
    const char *text = is_file ? read_text_file(&scanner->program->arena, scanner->at) : scanner->at;
    if (is_file)
        place = (Place){scanner->at, 1};
    while (*text) {
        size_t length = strcspn(text, SEPARATORS);
        if (length) {
            uint64_t value = parse_value(text, length, type, place);
            write_bytes(&values, &value, type_width(type) / 8);
        }
        place.line += is_file && *text == '\n';
        text += length ? length : 1;
    }
    if (!values.length)
        fail_at(scanner->place, "expected values after '='");
    return values;
}

static void append(Arguments *arguments, const void *bytes, size_t size, size_t alignment)
{
    while (arguments->bytes.length % alignment)
        write_char(&arguments->bytes, 0);
    write_bytes(&arguments->bytes, bytes, size);
}

/* The values repeat until the buffer is full. */
static void add_buffer(Arguments *arguments, Scanner *scanner, Buffer buffer, uint64_t size, const Output *values)
{
    if (values->length > size)
        fail_at(scanner->place, "%s has more values than elements", buffer.name);
    Region *region = add_region(&scanner->program->memory, buffer.name, REGION_BUFFER, size, 1);
    for (size_t i = 0; values->length && i < size; i++)
        region->bytes[i] = values->text[i % values->length];
    buffer.address = region->address;
    list_push(&scanner->program->arena, &arguments->buffers, buffer);
    append(arguments, &buffer.address, sizeof buffer.address, sizeof buffer.address);
}

void add_argument(Arguments *arguments, Program *program, const char *text, Place place)
{
    Scanner scanner = scan(program, (Statement){text, place, 0});
    const char *name = arena_format(&program->arena, "arg%u", arguments->count++);
    const char *word = name_text(&program->names, scan_name(&scanner));
    if (accept(&scanner, ':'))
        name = word, word = name_text(&program->names, scan_name(&scanner));
    Type type = type_named(word, strlen(word));
    if (!type || type == I24 || type == U24)
        fail_at(place, "'%s' is not a type; the types are i8 to i64, u8 to u64, f16, bf16, f32 and f64", word);

    unsigned size = type_width(type) / 8;
    bool is_buffer = accept(&scanner, '['), has_count = is_buffer && peek(&scanner) != ']';
    uint64_t count = has_count ? scan_in_range(&scanner, 0, MAX_REGION_SIZE / size) : 0;
    if (is_buffer)
        expect(&scanner, ']');
    Output values = {0};
    if (!has_count || peek(&scanner)) {
        expect(&scanner, '=');
        values = parse_values(&scanner, type);
    }
    if (is_buffer)
        add_buffer(arguments, &scanner, (Buffer){name, 0, type}, has_count ? count * size : values.length, &values);
    else
        append(arguments, values.text, values.length, size);
    output_free(&values);
}

void add_arguments_from_file(Arguments *arguments, Program *program, const char *path)
{
    char *rest = read_text_file(&program->arena, path);
    for (Place place = {path, 1}; rest; place.line++) {
        char *line = strsep(&rest, "\n");
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t\r", line[length - 1]))
            length--;
        line[length] = 0;
        if (length)
            add_argument(arguments, program, line, place);
    }
}

void print_buffers(const Arguments *arguments, const Program *program)
{
    for (uint32_t i = 0; i < arguments->buffers.count; i++) {
        Buffer buffer = arguments->buffers.items[i];
        const Region *region = find_region(&program->memory, buffer.address);
        unsigned width = type_width(buffer.type);
        printf("%s:", buffer.name);
        for (uint32_t offset = 0; offset < region->size; offset += width / 8) {
            uint64_t bits = 0;
            memcpy(&bits, region->bytes + offset, width / 8);
            if (is_float(buffer.type))
                printf(" %.*g", width == 64 ? 17 : width == 32 ? 9 : 5, real_from_bits(bits, buffer.type));
            else if (is_signed(buffer.type))
                printf(" %" PRId64, sign_extend(bits, width));
            else
                printf(" %" PRIu64, bits);
        }
        putchar('\n');
    }
}
