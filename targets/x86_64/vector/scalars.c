/* The shuffles whose bytes start in a general register, or in one lane in memory. */
#include "x86_64/vector/shuffle.h"

static bool is_general(Source source) { return is_integer(source.type) && !is_vector(source.type); }

bool is_single_load(const Shuffler *shuffler, Source source)
{
    return source.node && node_op(shuffler->fn, source.node) == OP_LOAD && has_one_use(shuffler->fn, source.node);
}

/* In the low lane of a register that is otherwise zero. */
static Source move_in(Shuffler *shuffler, Source scalar)
{
    Type type = lane_bits(scalar.type) == 64 ? TYPE_I64 : TYPE_I32;
    if (!shuffler->is_trial)
        scalar.node = build_cast(shuffler->fn, type_bits(scalar.type) == type_bits(type) ? OP_BITCAST : OP_ZEXT, type,
                                 scalar.node);
    return add_step(shuffler, X86_MOVD_IN, register_of(type, BLOCK), &scalar, 1, -1);
}

/* Whether the map is one scalar at the bottom and then zeros, or else that scalar repeated. */
static bool is_only_scalar(const ByteMap *map, bool is_repeated)
{
    int bytes = (int)type_bytes(map->sources[0].type);
    for (int i = 0; i < (int)map->size; i++)
        if (map->from[i] != ANY_BYTE && map->from[i] != (is_repeated ? i % bytes : i < bytes ? i : ZERO_BYTE))
            return false;
    return true;
}

static Source insert_scalar(Shuffler *shuffler, ByteMap map, unsigned index)
{
    Source scalar = map.sources[index];
    int bytes = (int)type_bytes(scalar.type), lane = -1;
    if (map.size != BLOCK || (bytes != 2 && !can_use(shuffler, FEATURE(SSE4_1))))
        return NO_SOURCE;
    for (int i = 0; i < BLOCK && lane < 0; i++)
        lane = map.from[i] >= 0 && map.from[i] / SECOND == (int)index ? i / bytes : lane;
    for (int i = 0; i < BLOCK; i++) {
        bool is_its = map.from[i] >= 0 && map.from[i] / SECOND == (int)index;
        if (i / bytes == lane ? map.from[i] != ANY_BYTE && !(is_its && map.from[i] % SECOND == i % bytes) : is_its)
            return NO_SOURCE;
    }
    for (int i = 0; i < bytes; i++)
        map.from[lane * bytes + i] = ANY_BYTE;
    Type type = lanes_of(bytes, BLOCK);
    return add_step(shuffler, X86_PINSR, type,
                    (Source[]){view_as(shuffler, shuffle_bytes(shuffler, map), type), scalar}, 2, lane);
}

static Source place_scalar(Shuffler *shuffler, ByteMap map, unsigned index)
{
    Source scalar = map.sources[index];
    Type repeated = register_of(scalar.type, map.size);
    if (!index && is_only_scalar(&map, false) && map.size == BLOCK)
        return move_in(shuffler, scalar);
    if (!index && is_only_scalar(&map, true) && can_use(shuffler, FEATURE(AVX2)) &&
        has_integer_forms(shuffler->features, repeated)) {
        shuffler->cost += is_single_load(shuffler, scalar) ? 0 : INSTRUCTION_COST;
        return add_step(shuffler, X86_PBROADCAST, repeated, &scalar, 1, -1);
    }
    Source inserted = insert_scalar(shuffler, map, index);
    if (is_gathered(inserted))
        return inserted;
    map.sources[index] = move_in(shuffler, scalar);
    return shuffle_bytes(shuffler, map);
}

Source shuffle_from_scalar(Shuffler *shuffler, const ByteMap *map)
{
    bool is_pair = uses_source(map, 1);
    if (is_general(map->sources[is_pair]) || is_general(map->sources[0]))
        return place_scalar(shuffler, *map, is_pair && is_general(map->sources[1]));
    /* A load of one lane clears the rest of the register. */
    unsigned loaded = type_bytes(map->sources[0].type);
    bool clears = map->size == BLOCK && (loaded == 4 || loaded == 8) && has_zero_bytes(map) &&
                  is_single_load(shuffler, map->sources[0]) && is_only_scalar(map, false);
    return clears ? move_in(shuffler, map->sources[0]) : NO_SOURCE;
}
