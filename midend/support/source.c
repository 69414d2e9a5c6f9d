/* Reading source texts, and finding the file and line of a position. */
#include "support/source.h"

#include "support/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TERMINATOR_SIZE = 2, PADDING_SIZE = TERMINATOR_SIZE + BYTE_GROUP_SIZE, PIPE_READ_SIZE = 1 << 16 };

void sources_destroy(Sources *sources)
{
    arena_destroy(&sources->arena);
    free(sources->expansions.items);
    *sources = (Sources){0};
}

static Arena *arena_of(Sources *sources)
{
    if (!sources->arena.chunk)
        sources->arena = arena_create();
    return &sources->arena;
}

static bool has_room(const Sources *sources, size_t length)
{
    if (length + sources->text_size + TERMINATOR_SIZE + 1 < FIRST_EXPANSION_POSITION)
        return true;
    errno = EFBIG;
    return false;
}

static SourceFile *register_text(Sources *sources, const char *path, const char *text, size_t length)
{
    if (!has_room(sources, length))
        return NULL;
    SourceFile *file = arena_take(arena_of(sources), sizeof *file);
    *file = (SourceFile){.path = path, .text = text, .length = (uint32_t)length, .start = sources->text_size + 1};
    sources->text_size += file->length + TERMINATOR_SIZE;
    list_push(&sources->arena, &sources->files, file);
    return file;
}

/* Drops a byte-order mark and turns CRLF and CR into LF, so that no reader has to know of them. */
static SourceFile *adopt_text(Sources *sources, const char *path, char *text, size_t length)
{
    char *end = text + length;
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    char *to = memchr(text, '\r', (size_t)(end - text));
    if (to) {
        for (const char *from = to; from < end; from++)
            if (*from != '\r')
                *to++ = *from;
            else if (from + 1 == end || from[1] != '\n')
                *to++ = '\n';
        end = to;
    }
    memset(end, 0, PADDING_SIZE);
    *end = '\n';
    return register_text(sources, arena_string(&sources->arena, path, strlen(path)), text, (size_t)(end - text));
}

SourceFile *add_source(Sources *sources, const char *path, const char *text, size_t length)
{
    return adopt_text(sources, path, memcpy(arena_take(arena_of(sources), length + PADDING_SIZE), text, length),
                      length);
}

SourceFile *repeat_source(Sources *sources, const SourceFile *file)
{
    SourceFile *repeat = register_text(sources, file->path, file->text, file->length);
    if (repeat) {
        repeat->identity = file->identity;
        repeat->line_starts = file->line_starts;
    }
    return repeat;
}

static SourceFile *read_descriptor(Sources *sources, const char *path, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !has_room(sources, (size_t)status.st_size))
        return NULL;
    bool has_size = S_ISREG(status.st_mode) && status.st_size > 0;
    size_t length = 0, capacity = has_size ? (size_t)status.st_size : PIPE_READ_SIZE;
    char *text = arena_take(arena_of(sources), capacity + PADDING_SIZE);
    for (ssize_t count; length < capacity && (count = read(descriptor, text + length, capacity - length)) != 0;) {
        if (count < 0 || !has_room(sources, length + (size_t)count))
            return NULL;
        length += (size_t)count;
        if (length == capacity && !has_size)
            text = memcpy(arena_take(&sources->arena, (capacity *= 2) + PADDING_SIZE), text, length);
    }
    SourceFile *file = adopt_text(sources, path, text, length);
    if (file)
        file->identity = file_identity(status.st_dev, status.st_ino);
    return file;
}

SourceFile *read_source(Sources *sources, const char *path)
{
    if (strcmp(path, "-") == 0)
        return read_descriptor(sources, "<stdin>", STDIN_FILENO);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    SourceFile *file = read_descriptor(sources, path, descriptor);
    close(descriptor);
    return file;
}

SourcePosition add_expansion(Sources *sources, Name macro, SourcePosition definition, uint32_t length,
                             SourcePosition use)
{
    SourcePosition start = FIRST_EXPANSION_POSITION + sources->expansion_size;
    if (length >= UINT32_MAX - start)
        return NO_POSITION;
    sources->expansion_size += length;
    list_push(NULL, &sources->expansions, (Expansion){start, definition, use, macro});
    return start;
}

/* How many records have a key of at most `key`. The keys ascend, and each is the first member of its record. */
static uint32_t count_up_to(const void *records, uint32_t count, size_t record_size, uint32_t key)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (*(const uint32_t *)((const char *)records + middle * record_size) <= key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const Expansion *expansion_at(const Sources *sources, SourcePosition position)
{
    if (position < FIRST_EXPANSION_POSITION)
        return NULL;
    const Expansion *all = sources->expansions.items;
    return &all[count_up_to(all, sources->expansions.count, sizeof *all, position) - 1];
}

SourcePosition written_position(const Sources *sources, SourcePosition position)
{
    while (position >= FIRST_EXPANSION_POSITION)
        position = expansion_at(sources, position)->use;
    return position;
}

static SourceFile *file_at(const Sources *sources, SourcePosition position)
{
    uint32_t low = 0, high = sources->files.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (sources->files.items[middle]->start <= position)
            low = middle;
        else
            high = middle;
    }
    return sources->files.items[low];
}

static uint32_t line_at(Sources *sources, SourceFile *file, SourcePosition position)
{
    if (file->line_starts.count == 0) {
        const char *line = file->text;
        for (; line <= file->text + file->length; line = (const char *)rawmemchr(line, '\n') + 1)
            list_push(&sources->arena, &file->line_starts, (uint32_t)(line - file->text));
        list_push(&sources->arena, &file->line_starts, file->length + 1);
    }
    return count_up_to(file->line_starts.items, file->line_starts.count - 1, sizeof(uint32_t), position - file->start);
}

void mark_line(Sources *sources, SourcePosition position, uint32_t line, const char *path, bool is_system)
{
    Location here = locate(sources, position);
    LineMark mark = {line_at(sources, here.file, position) + 1, line,
                     path ? arena_string(&sources->arena, path, strlen(path)) : here.path, is_system};
    list_push(&sources->arena, &here.file->marks, mark);
}

bool is_in_system_text(Sources *sources, SourcePosition position)
{
    position = written_position(sources, position);
    if (position == NO_POSITION)
        return false;
    const SourceFile *file = file_at(sources, position);
    return file->marks.count ? locate(sources, position).is_system : file->is_system;
}

Location locate(Sources *sources, SourcePosition position)
{
    position = written_position(sources, position);
    if (position == NO_POSITION)
        return (Location){0};
    SourceFile *file = file_at(sources, position);
    uint32_t line = line_at(sources, file, position), start = file->line_starts.items[line - 1];
    Location location = {.path = file->path,
                         .line = line,
                         .column = position - file->start - start + 1,
                         .line_text = file->text + start,
                         .line_length = file->line_starts.items[line] - start - 1,
                         .is_system = file->is_system,
                         .file = file};
    uint32_t mark_count = count_up_to(file->marks.items, file->marks.count, sizeof(LineMark), line);
    if (mark_count > 0) {
        const LineMark *mark = &file->marks.items[mark_count - 1];
        location.path = mark->path;
        location.line = mark->presumed_line + (line - mark->line);
        location.is_system = mark->is_system;
    }
    return location;
}
