/* A rearrangement of the bytes of one or two registers, and the questions that are asked of it. */
#pragma once

#include "ir/ir.h"
#include "support/wide.h"

enum { BLOCK = 16, MAX_BYTES = 64, SECOND = MAX_BYTES, ZERO_BYTE = -1, ANY_BYTE = -2 };

/* A value that bytes are taken from. While a plan is only being costed, those that it would make have no node. */
typedef struct {
    NodeId node;
    Type type;
} Source;

/* Where each byte of a register comes from: an offset in the first source, SECOND plus one in the second, ZERO_BYTE or
 * ANY_BYTE. From `size` on, all are ANY_BYTE. */
typedef struct {
    Source sources[2];
    unsigned size;
    int8_t from[MAX_BYTES];
} ByteMap;

#define NO_SOURCE ((Source){NO_NODE, TYPE_VOID})
static inline bool is_gathered(Source source) { return source.type != TYPE_VOID; }

static inline ByteMap empty_map(unsigned size, Source first, Source second)
{
    ByteMap map = {{first, second}, size, {0}};
    memset(map.from, ANY_BYTE, sizeof map.from);
    return map;
}

/* The first byte that comes from there, or -1. */
static inline int find_byte(const ByteMap *map, int from)
{
    const int8_t *found = memchr(map->from, from, map->size);
    return found ? (int)(found - map->from) : -1;
}

/* A bit for each byte whose entry has bit 7 as `high` has it, and bit `low_bit` as `low` has it. */
static inline uint64_t bytes_matching(const ByteMap *map, bool high, unsigned low_bit, bool low)
{
    const uint64_t ones = 0x0101010101010101, gathering = 0x0102040810204080;
    uint64_t bytes = 0, eight;
    for (unsigned i = 0; i < map->size; i += sizeof eight) {
        memcpy(&eight, map->from + i, sizeof eight);
        bytes |= ((high ? eight : ~eight) >> 7 & (low ? eight : ~eight) >> low_bit & ones) * gathering >> 56 << i;
    }
    return bytes;
}

static inline uint64_t bytes_of_source(const ByteMap *map, unsigned index)
{
    return bytes_matching(map, false, floor_log2(SECOND), index);
}
static inline uint64_t taken_bytes(const ByteMap *map) { return bytes_matching(map, false, 7, false); }
static inline uint64_t zero_bytes(const ByteMap *map) { return bytes_matching(map, true, 0, true); }
static inline bool uses_source(const ByteMap *map, unsigned index) { return bytes_of_source(map, index); }
static inline bool has_zero_bytes(const ByteMap *map) { return zero_bytes(map); }

bool stays_in_blocks(const ByteMap *map);
/* Whether whole lanes of that many bytes move together, or are zero together. */
bool moves_lanes(const ByteMap *map, unsigned lane_bytes);
/* Where a lane starts in its source, ZERO_BYTE or ANY_BYTE. */
int lane_origin(const ByteMap *map, unsigned lane, unsigned lane_bytes);
/* Whether every byte that is taken keeps its place. */
bool is_in_place(const ByteMap *map);
/* Makes the first source one that is used, and the size the least that holds all that is read and written. */
void normalise_map(ByteMap *map);
