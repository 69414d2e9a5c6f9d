/* Choosing instructions for any rearrangement of bytes. */
#pragma once

#include "x86_64/vector/vector.h"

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

typedef struct {
    Function *fn;
    struct PlanMemory *memory;
    FeatureSet features;
    bool prefers_floats, is_trial;
    unsigned cost;             /* of the instructions so far, in halves */
    unsigned depth;            /* of the plans that are being followed */
    unsigned masked_lane_bits; /* if the result goes under a write mask; or ONLY_LANE_0 */
    bool reads_whole_lanes;    /* a pack counts on what is known of bytes that the map does not name */
} Shuffler;

enum { INSTRUCTION_COST = 2, CONSTANT_COST = 1, ONLY_LANE_0 = 1 };

static inline Type register_of(Type lane, unsigned size) { return vector_type(lane, size * 8 / lane_bits(lane)); }
static inline Type lanes_of(unsigned lane_bytes, unsigned size)
{
    return register_of(integer_type(8 * lane_bytes), size);
}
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

/* plans.c. It always succeeds, and remembers its searches for the rest of the file. */
struct PlanMemory *plan_memory_of(CodeFile *file);
Source shuffle_bytes(Shuffler *shuffler, ByteMap map);

/* patterns.c: one instruction, or else a source of TYPE_VOID. The map has a source, and no general register. */
Source shuffle_at_once(Shuffler *shuffler, const ByteMap *map);
Source view_as(Shuffler *shuffler, Source source, Type type);
Source zero_source(const Shuffler *shuffler, Type type);
Source constant_source(Shuffler *shuffler, Type type, const uint8_t *bytes);
/* An instruction on operands that have their types already. A negative `control` is no immediate. */
Source add_step(Shuffler *shuffler, Opcode op, Type type, const Source *operands, unsigned count, int control);
/* The same, on one or two sources that it views as `type`. */
Source add_uniform_step(Shuffler *shuffler, Opcode op, Type type, const Source *sources, unsigned count, int control);
bool stays_in_blocks(const ByteMap *map);
/* Whether whole lanes of that many bytes move together, or are zero together. */
bool moves_lanes(const ByteMap *map, unsigned lane_bytes);
/* Where a lane starts in its source, ZERO_BYTE or ANY_BYTE. */
int lane_origin(const ByteMap *map, unsigned lane, unsigned lane_bytes);
