/* The rearrangements of bytes that take several instructions. Each plan reduces a map to simpler ones: with fewer
 * sources, no zeros, wider lanes, or no crossing of blocks. */
#include "analysis/facts.h"
#include "x86_64/vector/shuffle.h"

/* ---- Joining two results ---- */

/* Takes the bytes in `second` from one value, and the others from another. Neither is moved. */
static Source blend(Shuffler *shuffler, const ByteMap *wanted, Source first, Source second, uint64_t from_second)
{
    ByteMap map = empty_map(wanted->size, first, second);
    for (unsigned i = 0; i < map.size; i++)
        map.from[i] = wanted->from[i] < 0 ? wanted->from[i] : (int)((from_second >> i & 1) * SECOND + i);
    return shuffle_bytes(shuffler, map);
}

static ByteMap part_of_map(const ByteMap *map, uint64_t kept, int otherwise)
{
    ByteMap part = *map;
    for (unsigned i = 0; i < map->size; i++)
        if (!(kept >> i & 1) && part.from[i] != ANY_BYTE)
            part.from[i] = otherwise;
    return part;
}

static Source join_by_or(Shuffler *shuffler, const ByteMap *map, uint64_t second)
{
    Source first = shuffle_bytes(shuffler, part_of_map(map, ~second, ZERO_BYTE));
    Source parts[] = {first, shuffle_bytes(shuffler, part_of_map(map, second, ZERO_BYTE))};
    return add_uniform_step(shuffler, X86_POR, lanes_of(4, map->size), parts, 2, -1);
}

static Source join_by_blend(Shuffler *shuffler, const ByteMap *map, uint64_t second)
{
    uint64_t taken = taken_bytes(map);
    Source first = shuffle_bytes(shuffler, part_of_map(map, taken & ~second, ANY_BYTE));
    return blend(shuffler, map, first, shuffle_bytes(shuffler, part_of_map(map, second, ANY_BYTE)), second);
}

/* ---- Plans for two sources ---- */

static Source plan_or(Shuffler *shuffler, const ByteMap *map)
{
    return join_by_or(shuffler, map, bytes_of_source(map, 1));
}

static Source plan_blend_last(Shuffler *shuffler, const ByteMap *map)
{
    return is_in_place(map) ? NO_SOURCE : join_by_blend(shuffler, map, bytes_of_source(map, 1));
}

/* One instruction brings the dwords that are needed into one register, as `gathering` says. */
static Source gather_then_permute(Shuffler *shuffler, const ByteMap *map, const ByteMap *gathering)
{
    ByteMap rest = *map;
    for (unsigned i = 0; i < map->size; i++) {
        if (map->from[i] < 0)
            continue;
        rest.from[i] = find_byte(gathering, map->from[i]);
        if (rest.from[i] < 0)
            return NO_SOURCE;
    }
    rest.sources[0] = shuffle_at_once(shuffler, gathering);
    return is_gathered(rest.sources[0]) ? shuffle_bytes(shuffler, rest) : NO_SOURCE;
}

static Source plan_blend_first(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap gathering = empty_map(map->size, map->sources[0], map->sources[1]);
    for (unsigned i = 0; i < map->size; i++)
        if (map->from[i] >= 0)
            gathering.from[map->from[i] % SECOND] = map->from[i];
    return uses_source(&gathering, 0) && uses_source(&gathering, 1) ? gather_then_permute(shuffler, map, &gathering)
                                                                    : NO_SOURCE;
}

static Source plan_shufps_first(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap gathering = empty_map(map->size, map->sources[0], map->sources[1]);
    for (unsigned i = 0; i < map->size; i++) {
        int dword = map->from[i] & ~3, place = dword % SECOND / BLOCK * BLOCK + dword / SECOND * 8;
        if (dword < 0)
            continue;
        place += gathering.from[place] == ANY_BYTE || gathering.from[place] == dword ? 0 : 4;
        for (int k = 0; k < 4; k++)
            gathering.from[place + k] = dword + k;
    }
    return gather_then_permute(shuffler, map, &gathering);
}

/* The low halves of the lanes of two sources, made to fit and then packed. */
static Source narrow_for_pack(Shuffler *shuffler, Source source, Type type, unsigned offset, bool is_signed)
{
    unsigned half = lane_bits(type) / 2;
    if (offset)
        return add_uniform_step(shuffler, is_signed ? X86_PSRAI : X86_PSRLI, type, &source, 1, (int)half);
    if (is_signed)
        return narrow_for_pack(shuffler, add_uniform_step(shuffler, X86_PSLLI, type, &source, 1, (int)half), type, 1,
                               true);
    uint8_t mask[MAX_BYTES];
    for (unsigned i = 0; i < MAX_BYTES; i++)
        mask[i] = i * 8 % lane_bits(type) < half ? 0xff : 0;
    return add_uniform_step(shuffler, X86_PAND, type, (Source[]){source, constant_source(shuffler, type, mask)}, 2, -1);
}

static NodeId beneath_views(const Function *fn, Source source)
{
    NodeId node = source.node;
    while (node && (node_op(fn, node) == X86_VIEW || node_op(fn, node) == X86_EXTRACT128 ||
                    node_op(fn, node) == X86_EXTRACT64X4))
        node = operand(fn, node, 0);
    return node;
}

static bool fits_half_lanes(const Shuffler *shuffler, Source source, unsigned half_bits, bool is_signed)
{
    Function *fn = shuffler->fn;
    NodeId node = beneath_views(fn, source);
    if (!node || lane_bits(node_type(fn, node)) != 2 * half_bits)
        return false;
    ValueFacts facts = facts_of(fn, node);
    return is_signed ? known_sign_bits(&facts) > half_bits : facts.unsigned_max >> half_bits == 0;
}

static Source pack_lanes(Shuffler *shuffler, const ByteMap *map, unsigned bytes, unsigned offset)
{
    int halves[2] = {-1, -1};
    for (unsigned i = 0; i < map->size; i++) {
        int from = map->from[i], *half = &halves[i % BLOCK / 8];
        if (from == ANY_BYTE)
            continue;
        if (from < 0 || (unsigned)from % SECOND != i / BLOCK * BLOCK + i % 8 / bytes * 2 * bytes + offset + i % bytes ||
            (*half >= 0 && *half != from / SECOND))
            return NO_SOURCE;
        *half = from / SECOND;
    }
    Source sources[] = {map->sources[halves[halves[0] < 0]], map->sources[halves[halves[1] >= 0]]};
    Type wide = lanes_of(2 * bytes, map->size);
    bool is_signed = (bytes == 2 && !can_use(shuffler, FEATURE(SSE4_1))) ||
                     (fits_half_lanes(shuffler, sources[0], 8 * bytes, true) &&
                      fits_half_lanes(shuffler, sources[1], 8 * bytes, true));
    for (unsigned i = 0; i < 2; i++) {
        if (i && (halves[0] == halves[1] || halves[0] < 0 || halves[1] < 0))
            sources[1] = sources[0];
        else if (offset || !fits_half_lanes(shuffler, sources[i], 8 * bytes, is_signed))
            sources[i] = narrow_for_pack(shuffler, sources[i], wide, offset, is_signed);
        else
            shuffler->reads_whole_lanes = true;
        sources[i] = view_as(shuffler, sources[i], wide);
    }
    return add_step(shuffler, is_signed ? X86_PACKSS : X86_PACKUS, lanes_of(bytes, map->size), sources, 2, -1);
}

static Source plan_pack(Shuffler *shuffler, const ByteMap *map)
{
    Source result = NO_SOURCE;
    for (unsigned form = 0; form < 4 && !is_gathered(result); form++)
        result = pack_lanes(shuffler, map, 1 + form / 2, form % 2 * (1 + form / 2));
    return result;
}

/* ---- Plans for one source without pshufb ---- */

static Source plan_mask_last(Shuffler *shuffler, const ByteMap *map)
{
    if (!has_zero_bytes(map))
        return NO_SOURCE;
    Source moved = shuffle_bytes(shuffler, part_of_map(map, taken_bytes(map), ANY_BYTE));
    return blend(shuffler, map, moved, moved, 0);
}

/* Half of the source is spread out first: against itself, or against zeros. */
static Source plan_unpack_first(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap spreading = empty_map(map->size, map->sources[0], NO_SOURCE), rest = *map;
    bool has_zeros = has_zero_bytes(map);
    unsigned bytes = moves_lanes(map, 2) ? 2 : 1;
    if (!has_zeros && bytes == 2)
        return NO_SOURCE;
    int half = -1;
    for (unsigned i = 0; i < BLOCK; i++) {
        int from = map->from[i];
        if (from >= 0 && ((half >= 0 && half != from / 8) || (has_zeros && i / bytes % 2)))
            return NO_SOURCE;
        half = from >= 0 ? from / 8 : half;
        if (from >= 0)
            rest.from[i] = from % 8 / bytes * 2 * bytes + i % (2 * bytes);
        else if (from == ZERO_BYTE && i / bytes % 2 && map->from[i - bytes] >= 0)
            rest.from[i] = rest.from[i - bytes] + bytes;
    }
    for (unsigned i = 0; i < BLOCK; i++)
        spreading.from[i] =
            has_zeros && i / bytes % 2 ? ZERO_BYTE : half * 8 + (int)(i / (2 * bytes) * bytes + i % bytes);
    ByteMap moved = part_of_map(&rest, bytes_of_source(&rest, 0), ANY_BYTE);
    if (!moves_lanes(&moved, 2 * bytes) || (has_zeros && !moves_lanes(&rest, 2 * bytes)))
        return NO_SOURCE;
    rest.sources[0] = shuffle_at_once(shuffler, &spreading);
    return shuffle_bytes(shuffler, rest);
}

/* The low halves of wider lanes are packed, as a first step to keeping less of them. */
static Source plan_pack_first(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap packing = empty_map(BLOCK, map->sources[0], map->sources[1]), rest = *map;
    if (moves_lanes(map, 2) || map->size != BLOCK)
        return NO_SOURCE;
    for (int i = 0; i < BLOCK; i++) {
        int from = map->from[i], packed = from / SECOND * 8 + from % SECOND / 2;
        if (from >= 0 && (from % 4 || i > packed))
            return NO_SOURCE;
        if (from >= 0) {
            packing.from[packed] = from;
            rest.from[i] = packed;
        }
    }
    rest.sources[0] = pack_lanes(shuffler, &packing, 1, 0);
    return is_in_place(map) ? NO_SOURCE : shuffle_bytes(shuffler, rest);
}

/* Words within their halves take pshuflw and pshufhw. Before that, pshufd can bring two dwords to each half. */
static Source plan_words(Shuffler *shuffler, const ByteMap *map)
{
    if (!moves_lanes(map, 2) || has_zero_bytes(map))
        return NO_SOURCE;
    ByteMap dwords = empty_map(BLOCK, map->sources[0], NO_SOURCE), low = dwords, high = dwords;
    uint64_t left_out = 0;
    bool is_local = true;
    for (int i = 0; i < BLOCK; i++)
        is_local &= map->from[i] < 0 || map->from[i] / 8 == i / 8;
    for (int i = 0; i < BLOCK; i++) {
        int dword = map->from[i] & ~3, place = is_local ? dword : i / 8 * 8;
        if (dword < 0)
            continue;
        place += dwords.from[place] == ANY_BYTE || dwords.from[place] == dword ? 0 : 4;
        if (dwords.from[place] != ANY_BYTE && dwords.from[place] != dword) {
            left_out |= 1U << i;
            continue;
        }
        for (int k = 0; k < 4; k++)
            dwords.from[place + k] = dword + k;
        int moved = place + map->from[i] % 4;
        low.from[i < 8 ? i : moved] = moved;
        high.from[i] = i < 8 ? i : moved;
    }
    if (left_out)
        return join_by_blend(shuffler, map, left_out);
    low.sources[0] = shuffle_bytes(shuffler, dwords);
    high.sources[0] = shuffle_bytes(shuffler, low);
    return shuffle_bytes(shuffler, high);
}

/* Bytes go in up to four classes, by the half of a word that they leave and the half that they reach. One class moves
 * as words, and is then shifted. */
static Source plan_bytes(Shuffler *shuffler, const ByteMap *map)
{
    int first_class = -1;
    uint64_t others = 0;
    ByteMap words = empty_map(BLOCK, map->sources[0], NO_SOURCE), shift = words;
    for (int i = 0; i < BLOCK; i++) {
        int from = map->from[i], class = from % 2 * 2 + i % 2;
        shift.from[i] = from < 0 ? from : (i & ~1) + from % 2;
        if (from < 0)
            continue;
        first_class = first_class < 0 ? class : first_class;
        others |= (uint64_t)(class != first_class) << i;
        words.from[shift.from[i]] = from;
    }
    if (others)
        return join_by_or(shuffler, map, others);
    if (is_in_place(&words))
        return NO_SOURCE;
    shift.sources[0] = shuffle_bytes(shuffler, words);
    return shuffle_bytes(shuffler, shift);
}

/* ---- Plans that cross blocks ---- */

/* Two values are made, whose blocks are the first and the second that each block of the result reads. */
static Source plan_blocks_first(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap gathered[2] = {empty_map(map->size, map->sources[0], map->sources[1])}, rest = *map;
    gathered[1] = gathered[0];
    uint64_t left_out = 0;
    for (unsigned i = 0; i < map->size; i++) {
        int block = map->from[i] & -BLOCK;
        unsigned start = i & -BLOCK, rank = 0;
        while (block >= 0 && rank < 2 && gathered[rank].from[start] != ANY_BYTE && gathered[rank].from[start] != block)
            rank++;
        left_out |= (uint64_t)(rank == 2) << i;
        for (int k = 0; block >= 0 && rank < 2 && k < BLOCK; k++)
            gathered[rank].from[start + k] = block + k;
        if (block >= 0 && rank < 2)
            rest.from[i] = rank * SECOND + start + map->from[i] % BLOCK;
    }
    if (left_out)
        return join_by_blend(shuffler, map, left_out);
    for (unsigned rank = 0; rank < 2; rank++)
        rest.sources[rank] = shuffle_bytes(shuffler, gathered[rank]);
    return shuffle_bytes(shuffler, rest);
}

/* Each block of the sources first makes the quadwords that come from it. */
static Source plan_blocks_last(Shuffler *shuffler, const ByteMap *map)
{
    ByteMap local = empty_map(map->size, map->sources[0], map->sources[1]), rest = local;
    unsigned taken[MAX_BYTES / BLOCK] = {0};
    for (unsigned start = 0; start < map->size; start += 8) {
        int block = -1;
        for (unsigned i = start; i < start + 8; i++) {
            if (map->from[i] == ZERO_BYTE ||
                (map->from[i] >= 0 && block >= 0 && block != map->from[i] % SECOND / BLOCK))
                return NO_SOURCE;
            block = map->from[i] >= 0 ? map->from[i] % SECOND / BLOCK : block;
        }
        if (block >= 0 && taken[block] == 2)
            return NO_SOURCE;
        unsigned place = block < 0 ? 0 : block * BLOCK + 8 * taken[block]++;
        for (unsigned k = 0; block >= 0 && k < 8; k++) {
            local.from[place + k] = map->from[start + k];
            rest.from[start + k] = place + k;
        }
    }
    if (is_in_place(&local))
        return NO_SOURCE;
    rest.sources[0] = shuffle_bytes(shuffler, local);
    return shuffle_bytes(shuffler, rest);
}

/* For a processor that lacks the integer instructions at this size. The halves of the sources are taken apart first. */
static Source plan_halves(Shuffler *shuffler, const ByteMap *map)
{
    unsigned half = map->size / 2;
    ByteMap whole = empty_map(map->size, NO_SOURCE, NO_SOURCE);
    for (unsigned part = 0; part < 2; part++) {
        ByteMap narrow = empty_map(map->size, map->sources[0], map->sources[1]);
        for (unsigned i = 0; i < half; i++) {
            narrow.from[i] = map->from[part * half + i];
            whole.from[part * half + i] = part * SECOND + i;
        }
        whole.sources[part] = shuffle_bytes(shuffler, narrow);
    }
    return shuffle_at_once(shuffler, &whole);
}

/* ---- Which plans to try ---- */

static bool writes_upper_half(const ByteMap *map) { return (taken_bytes(map) | zero_bytes(map)) >> map->size / 2; }

Plans plans_for(const Shuffler *shuffler, const ByteMap *map)
{
    bool is_local = stays_in_blocks(map), has_bytes = has_integer_forms(shuffler->features, lanes_of(1, map->size));
    if (uses_source(map, 1) && is_in_place(map))
        return (Plans){.sure = {plan_or, plan_mask_last}};
    if (!has_bytes && writes_upper_half(map) && !(is_local && moves_lanes(map, 4)))
        return (Plans){.sure = {plan_halves}};
    if (!is_local)
        return (Plans){{has_bytes ? plan_blocks_last : NULL}, {plan_blocks_first}};
    if (!has_bytes)
        return (Plans){.sure = {has_zero_bytes(map) ? plan_mask_last : plan_blend_last}};
    if (uses_source(map, 1))
        return (Plans){{plan_pack, plan_blend_first, plan_shufps_first, plan_pack_first}, {plan_blend_last, plan_or}};
    return (Plans){{plan_pack, plan_unpack_first, plan_pack_first},
                   {plan_mask_last, moves_lanes(map, 2) ? plan_words : plan_bytes}};
}

uint16_t traits_for_plans(const Shuffler *shuffler, Source source)
{
    if (!source.node)
        return 0;
    unsigned half = lane_bits(node_type(shuffler->fn, beneath_views(shuffler->fn, source))) / 2;
    unsigned fits = half == 8 || half == 16 ? fits_half_lanes(shuffler, source, half, false) +
                                                  2 * fits_half_lanes(shuffler, source, half, true)
                                            : 0;
    return (is_single_load(shuffler, source) ? type_bytes(source.type) << 8 : 0) | (fits ? half | fits : 0);
}
