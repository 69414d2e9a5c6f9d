/* Choosing instructions for any rearrangement of bytes. */
#pragma once

#include "x86_64/vector/byte_map.h"
#include "x86_64/vector/vector.h"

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
static inline bool can_use(const Shuffler *shuffler, FeatureSet needed) { return !(needed & ~shuffler->features); }

/* shuffle.c. It always succeeds. */
Source shuffle_bytes(Shuffler *shuffler, ByteMap map);
struct PlanMemory *plan_memory_of(CodeFile *file);

/* scalars.c. This and the ways below give a source of TYPE_VOID for a map that they cannot make. */
Source shuffle_from_scalar(Shuffler *shuffler, const ByteMap *map);
bool is_single_load(const Shuffler *shuffler, Source source);

/* patterns.c: one instruction. The map has a source, and no general register. */
Source shuffle_at_once(Shuffler *shuffler, const ByteMap *map);

/* plans.c: several. */
typedef Source Plan(Shuffler *shuffler, const ByteMap *map);

/* Of the sure plans, which always lead to simpler maps, one fits. A shortcut may fit and yet lead nowhere, so shortcuts
 * are tried only in the first few steps, which also bounds the search. */
typedef struct {
    Plan *shortcuts[4], *sure[2];
} Plans;

Plans plans_for(const Shuffler *shuffler, const ByteMap *map);
/* All that the plans ask of a source: the size of a load, and whether a pack would saturate. */
uint16_t traits_for_plans(const Shuffler *shuffler, Source source);

/* steps.c */
Source view_as(Shuffler *shuffler, Source source, Type type);
Source zero_source(const Shuffler *shuffler, Type type);
Source constant_source(Shuffler *shuffler, Type type, const uint8_t *bytes);
/* An instruction on operands that have their types already. A negative `control` is no immediate. */
Source add_step(Shuffler *shuffler, Opcode op, Type type, const Source *operands, unsigned count, int control);
/* The same, on one or two sources that it views as `type`. */
Source add_uniform_step(Shuffler *shuffler, Opcode op, Type type, const Source *sources, unsigned count, int control);
