/* Creates, grows and frees the regions of global memory. */
#include "simulator/memory.h"

#include <stdlib.h>

enum { MINIMUM_LEAD = 256 };

Region *add_region(Memory *memory, const char *name, RegionKind kind, uint32_t size, uint32_t alignment)
{
    uint64_t address = (((uint64_t)memory->count + 1) << 32) - align_up(MINIMUM_LEAD, alignment);
    list_push(NULL, memory, (Region){.address = address, .alignment = alignment, .kind = kind, .name = name});
    resize_region(&list_last(memory), size);
    return &list_last(memory);
}

void resize_region(Region *region, uint32_t size)
{
    uint32_t needed = align_up(size, region->alignment), old = region->capacity;
    if (needed > old || !region->bytes) {
        region->capacity = needed > 2 * old ? needed : 2 * old + 1;
        region->bytes = reallocate(region->bytes, region->capacity);
        region->doubts = reallocate(region->doubts, region->capacity);
        memset(region->bytes + old, 0, region->capacity - old);
        memset(region->doubts + old, 0, region->capacity - old);
    }
    region->size = size;
}

void free_region(Region *region)
{
    free(region->bytes);
    free(region->doubts);
    *region = (Region){.address = region->address, .alignment = 1, .kind = REGION_FREED, .name = "a freed block"};
}
