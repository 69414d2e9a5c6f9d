/* Escapes for JSON, HTML and plain text. */
#include "report/escape.h"

/* The length of the well-formed UTF-8 sequence of several bytes that starts here (RFC 3629, section 4), or 0. */
static size_t sequence_length(const uint8_t *bytes, size_t room)
{
    size_t length = bytes[0] < 0xc2 || bytes[0] > 0xf4 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (length == 0 || length > room ||
        bytes[1] < (bytes[0] == 0xe0   ? 0xa0
                    : bytes[0] == 0xf0 ? 0x90
                                       : 0x80) ||
        bytes[1] > (bytes[0] == 0xed   ? 0x9f
                    : bytes[0] == 0xf4 ? 0x8f
                                       : 0xbf))
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* Writes each byte that is special, a control or not UTF-8 through `format`, which takes its number. */
static void write_escaped_text(Output *out, const char *text, size_t length, const char *specials, const char *format)
{
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t i = 0, step; i < length; i += step ? step : 1) {
        step = bytes[i] < 0x80 ? bytes[i] >= ' ' && bytes[i] != 0x7f && !strchr(specials, bytes[i])
                               : sequence_length(bytes + i, length - i);
        if (step)
            write_bytes(out, bytes + i, step);
        else
            write_format(out, format, bytes[i]);
    }
}

void write_json_string(Output *out, const char *text, size_t length)
{
    write_char(out, '"');
    write_escaped_text(out, text, length, "\"\\", "\\u%04x");
    write_char(out, '"');
}

void write_html_text(Output *out, const char *text, size_t length)
{
    write_escaped_text(out, text, length, "<>&\"'", "&#%u;");
}

void write_plain_line(Output *out, const char *text, size_t length)
{
    size_t start = 0;
    while (start < length && (uint8_t)text[start] <= ' ')
        start++;
    for (size_t i = start; i < length; i++)
        write_char(out, (uint8_t)text[i] < ' ' || text[i] == 0x7f ? ' ' : text[i]);
}
