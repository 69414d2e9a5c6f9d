/* A side table by NodeId that grows with the function. Absent entries are 0, and a zeroed map is empty. */
#pragma once

#include "ir/ir.h"

typedef List(uint32_t) NodeMap;

static inline uint32_t map_get(const NodeMap *map, NodeId id) { return id < map->count ? map->items[id] : 0; }

static inline void map_set(Arena *arena, NodeMap *map, NodeId id, uint32_t value)
{
    if (id >= map->count) {
        list_reserve(arena, map, id + id / 2 + 64);
        memset(map->items + map->count, 0, (map->capacity - map->count) * sizeof *map->items);
        map->count = map->capacity;
    }
    map->items[id] = value;
}
