/* The chunks behind an arena. They double in size up to a cap, and are reused after a copy of the arena is dropped. */
#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CHUNK_SIZE = 2048, LARGEST_DOUBLED_CHUNK_SIZE = 1 << 17 };

struct ArenaChunk {
    ArenaChunk *previous, *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

void *reallocate(void *memory, size_t size)
{
    void *moved = realloc(memory, size ? size : 1);
    if (!moved) {
        fputs("mcc: error: out of memory\n", stderr);
        exit(1);
    }
    return moved;
}

static ArenaChunk *create_chunk(ArenaChunk *previous, size_t size)
{
    ArenaChunk *chunk = reallocate(NULL, sizeof *chunk + size);
    *chunk = (ArenaChunk){.previous = previous, .size = size};
    return chunk;
}

static Arena start_of(ArenaChunk *chunk) { return (Arena){chunk->bytes, chunk->bytes + chunk->size, chunk}; }

Arena arena_create(void) { return start_of(create_chunk(NULL, FIRST_CHUNK_SIZE)); }

void arena_destroy(Arena *arena)
{
    ArenaChunk *chunk = arena->chunk;
    while (chunk && chunk->next)
        chunk = chunk->next;
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
    *arena = (Arena){0};
}

void *arena_take_from_next_chunk(Arena *arena, size_t size)
{
    ArenaChunk *current = arena->chunk;
    /* Spare chunks that are too small are dropped, or ever larger requests would leave a trail of them. */
    while (current->next && current->next->size < size) {
        ArenaChunk *small = current->next;
        current->next = small->next;
        if (current->next)
            current->next->previous = current;
        free(small);
    }
    if (!current->next) {
        size_t usual = current->size < LARGEST_DOUBLED_CHUNK_SIZE ? current->size * 2 : LARGEST_DOUBLED_CHUNK_SIZE;
        current->next = create_chunk(current, size > usual ? size : usual);
    }
    *arena = start_of(current->next);
    arena->next += size;
    return arena->chunk->bytes;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
