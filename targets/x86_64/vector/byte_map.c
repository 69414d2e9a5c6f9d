/* The questions about a map of bytes that take a loop. */
#include "x86_64/vector/byte_map.h"

bool stays_in_blocks(const ByteMap *map)
{
    for (unsigned i = 0; i < map->size; i++)
        if (map->from[i] >= 0 && (unsigned)map->from[i] % SECOND / BLOCK != i / BLOCK)
            return false;
    return true;
}

int lane_origin(const ByteMap *map, unsigned lane, unsigned lane_bytes)
{
    for (unsigned i = 0; i < lane_bytes; i++) {
        int from = map->from[lane * lane_bytes + i];
        if (from != ANY_BYTE)
            return from < 0 ? from : from & -(int)lane_bytes;
    }
    return ANY_BYTE;
}

bool moves_lanes(const ByteMap *map, unsigned lane_bytes)
{
    for (unsigned start = 0; start < map->size; start += lane_bytes) {
        int origin = ANY_BYTE;
        for (int i = 0; i < (int)lane_bytes; i++) {
            int from = map->from[start + i], own = from < 0 ? from : from - i;
            if (from != ANY_BYTE && ((origin != ANY_BYTE && own != origin) || (from >= 0 && own & (lane_bytes - 1))))
                return false;
            origin = from == ANY_BYTE ? origin : own;
        }
    }
    return true;
}

bool is_in_place(const ByteMap *map)
{
    for (unsigned i = 0; i < map->size; i++)
        if (map->from[i] >= 0 && (unsigned)map->from[i] % SECOND != i)
            return false;
    return true;
}

void normalise_map(ByteMap *map)
{
    bool is_swapped = !uses_source(map, 0);
    bool is_shared = map->sources[0].node && map->sources[0].node == map->sources[1].node;
    for (unsigned i = 0; (is_swapped || is_shared) && i < map->size; i++)
        if (map->from[i] >= 0)
            map->from[i] %= SECOND;
    uint64_t written = taken_bytes(map) | zero_bytes(map);
    map->sources[0] = map->sources[is_swapped];
    map->size = written >> 32 || bytes_matching(map, false, 5, true)   ? 64
                : written >> 16 || bytes_matching(map, false, 4, true) ? 32
                                                                       : 16;
}
