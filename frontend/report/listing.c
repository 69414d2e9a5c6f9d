/* Reads assembly a line at a time. A function runs from its label to its `.size`. */
#include "report/listing.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    Names *names;
    const char *source_name;
    Listing listing;
    Table function_names, source_numbers, used_labels;
    bool is_in_function;
    uint32_t source_line;
} ListingReader;

/* Drops the comment, which starts at a `#` or `;` outside a string, and squeezes the blanks. */
static char *tidy_line(Arena *arena, const char *line, const char *end)
{
    char *text = arena_take(arena, (size_t)(end - line) + 1), *next = text;
    for (bool is_quoted = false; line < end; line++) {
        is_quoted ^= *line == '"';
        if (!is_quoted && (*line == ';' || *line == '#'))
            break;
        if (!isspace((unsigned char)*line))
            *next++ = *line;
        else if (next > text && next[-1] != ' ')
            *next++ = ' ';
    }
    next[next > text && next[-1] == ' ' ? -1 : 0] = '\0';
    return text;
}

static const char *after_word(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

/* The path is the last string of the directive. */
static void read_file_directive(ListingReader *reader, const char *text)
{
    const char *end = strrchr(text, '"'), *start = end;
    while (start && start > text && start[-1] != '"' && start[-1] != '/')
        start--;
    if (start && isdigit((unsigned char)*text) && strlen(reader->source_name) == (size_t)(end - start) &&
        after_word(start, reader->source_name))
        *table_slot(reader->arena, &reader->source_numbers, strtoul(text, NULL, 10)) = true;
}

/* Labels that no instruction names are there for debuggers. */
static void finish_function(ListingReader *reader)
{
    ListedFunction *function = &list_last(&reader->listing);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < function->lines.count; i++) {
        ListedLine line = function->lines.items[i];
        if (!line.is_label || table_get(&reader->used_labels, intern(reader->names, line.text, strlen(line.text) - 1)))
            function->lines.items[kept++] = line;
    }
    function->lines.count = kept;
    function->registers = summarise_registers(reader->arena, function);
    reader->is_in_function = false;
}

static void note_labels(ListingReader *reader, const char *text)
{
    for (const char *label = text; (label = strstr(label, ".L")); label += 2)
        *table_slot(reader->arena, &reader->used_labels, intern(reader->names, label, strcspn(label, " ,()-+@"))) =
            true;
}

static void read_directive(ListingReader *reader, const char *text)
{
    const char *location = after_word(text, ".loc "), *file = after_word(text, ".file "),
               *type = after_word(text, ".type ");
    if (location) {
        char *line;
        bool is_source = table_get(&reader->source_numbers, strtoul(location, &line, 10));
        reader->source_line = is_source ? (uint32_t)strtoul(line, NULL, 10) : 0;
    } else if (file) {
        read_file_directive(reader, file);
    } else if (type && strstr(type, "@function")) {
        *table_slot(reader->arena, &reader->function_names, intern(reader->names, type, strcspn(type, ", "))) = true;
    } else if (reader->is_in_function && after_word(text, ".size ")) {
        finish_function(reader);
    } else if (reader->is_in_function && (after_word(text, ".long ") || after_word(text, ".quad "))) {
        note_labels(reader, text); /* a jump table */
    }
}

static void read_line(ListingReader *reader, const char *text)
{
    size_t length = strlen(text);
    bool is_label = length > 0 && text[length - 1] == ':';
    Name label = is_label && !reader->is_in_function ? intern(reader->names, text, length - 1) : NO_NAME;
    if (label && table_get(&reader->function_names, label)) {
        list_push(reader->arena, &reader->listing, (ListedFunction){.name = label, .registers = ""});
        reader->is_in_function = true;
    } else if (!is_label && text[0] == '.') {
        read_directive(reader, text);
    } else if (reader->is_in_function && length > 0) {
        ListedFunction *function = &list_last(&reader->listing);
        list_push(reader->arena, &function->lines, (ListedLine){text, is_label ? 0 : reader->source_line, is_label});
        function->instruction_count += !is_label;
        if (!is_label)
            note_labels(reader, text);
    }
}

Listing read_listing(Arena *arena, Names *names, const char *assembly, const char *source_path)
{
    ListingReader reader = {.arena = arena, .names = names, .source_name = basename(source_path)};
    for (const char *end; *assembly; assembly = end + (*end != '\0')) {
        end = strchrnul(assembly, '\n');
        read_line(&reader, tidy_line(arena, assembly, end));
    }
    return reader.listing;
}
