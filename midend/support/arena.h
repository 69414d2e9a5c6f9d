/* Bump allocation. An Arena is a cursor into a chain of chunks, so a copy is a mark: pass one by value as
 * `scratch`, and all that the callee took is free again when it returns. While a copy is in use, the original
 * must not allocate. A function that both returns memory and needs scratch therefore takes two different arenas. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next, *end;
    ArenaChunk *chunk;
} Arena;

Arena arena_create(void);
/* Frees every chunk, including those that only a copy reached. */
void arena_destroy(Arena *arena);
void *arena_take_from_next_chunk(Arena *arena, size_t size);

enum { ARENA_ALIGNMENT = 16 };

static inline size_t align_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

/* Uninitialised memory, aligned for any type. */
static inline void *arena_take(Arena *arena, size_t size)
{
    size = align_up(size, ARENA_ALIGNMENT);
    if (size > (size_t)(arena->end - arena->next))
        return arena_take_from_next_chunk(arena, size);
    arena->next += size;
    return arena->next - size;
}

static inline void *arena_take_zeroed(Arena *arena, size_t size) { return memset(arena_take(arena, size), 0, size); }

#define arena_new(arena, T) ((T *)arena_take_zeroed(arena, sizeof(T)))
#define arena_array(arena, T, count) ((T *)arena_take_zeroed(arena, sizeof(T) * (size_t)(count)))
#define arena_raw_array(arena, T, count) ((T *)arena_take(arena, sizeof(T) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *data, size_t size);
/* Copies `length` bytes and ends them with a NUL. */
char *arena_string(Arena *arena, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);

/* realloc that ends the program with a message when memory runs out. */
void *reallocate(void *memory, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
