/* Growth of lists, by doubling. */
#include "support/list.h"

#include <assert.h>

void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    size_t grown = *capacity ? (size_t)*capacity * 2 : 2;
    if (grown < needed)
        grown = needed;
    assert(grown <= UINT32_MAX);
    *capacity = (uint32_t)grown;
    if (!arena)
        return reallocate(items, grown * item_size);
    void *moved = arena_take(arena, grown * item_size);
    return old_size ? memcpy(moved, items, old_size) : moved;
}
