/* Growable arrays. A zeroed list is empty. Growth moves the items, so hold indices across a push, not pointers.
 * The items live in the arena given, or on the heap when that is NULL; the owner then frees `items`. */
#pragma once

#include "support/arena.h"

#define List(T) \
    struct { \
        T *items; \
        uint32_t count, capacity; \
    }

/* Returns storage for at least `needed` items that starts with the old ones, and updates `*capacity`. */
void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define list_reserve(arena, list, needed) \
    ((size_t)(needed) > (list)->capacity \
         ? (void)((list)->items = list_grow(arena, (list)->items, &(list)->capacity, needed, sizeof *(list)->items)) \
         : (void)0)

/* The item's expression must not itself use the list. */
#define list_push(arena, list, ...) \
    (list_reserve(arena, list, (size_t)(list)->count + 1), (void)((list)->items[(list)->count++] = (__VA_ARGS__)))

#define list_pop(list) ((list)->items[--(list)->count])
#define list_last(list) ((list)->items[(list)->count - 1])
