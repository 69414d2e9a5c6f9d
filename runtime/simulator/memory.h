/* Global memory. Every object (a variable, a buffer, a block from malloc) is a region of its own, 4 GiB from the
 * next, so an access just outside one is caught. Each starts a little below a multiple of 4 GiB, which exposes
 * address arithmetic that drops a carry. */
#pragma once

#include "support/list.h"

/* High words of flat addresses. */
enum { CODE_APERTURE = 0x7ffd0000, LDS_APERTURE = 0x7ffe0000, SCRATCH_APERTURE = 0x7fff0000 };
enum { MAX_REGION_SIZE = 1 << 30 };

typedef enum { REGION_CONSTANT, REGION_VARIABLE, REGION_HEAP, REGION_BUFFER, REGION_FREED } RegionKind;

typedef struct {
    uint64_t address;
    uint8_t *bytes, *doubts; /* as in a Cell */
    uint32_t size, capacity;
    uint32_t alignment; /* a load may run on to the next multiple of it, as a compiler may assume */
    RegionKind kind;
    const char *name;
} Region;

typedef List(Region) Memory;

/* The region is zeroed. The pointer holds until the next one is added. */
Region *add_region(Memory *memory, const char *name, RegionKind kind, uint32_t size, uint32_t alignment);
/* New bytes are zero. */
void resize_region(Region *region, uint32_t size);
void free_region(Region *region);

/* The region that `address` is in or near, or NULL. */
static inline Region *find_region(const Memory *memory, uint64_t address)
{
    uint64_t index = ((address + ((uint64_t)1 << 31)) >> 32) - 1;
    return index < memory->count ? &memory->items[index] : NULL;
}
