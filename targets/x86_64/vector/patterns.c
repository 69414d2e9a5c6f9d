/* The rearrangements of bytes that one instruction makes. Each function proposes an instruction, with the immediate
 * that the map suggests, `give` checks the proposal against each byte, and `bind` finds the operands. */
#include "x86_64/vector/shuffle.h"

typedef struct {
    Shuffler *shuffler;
    const ByteMap *map;
    unsigned size;
    int first; /* the first byte that has a source */
    bool has_integers;
    uint64_t wanted, unchecked; /* the bytes that are not ANY_BYTE, and those still to check against a proposal */
    unsigned lane_bytes;        /* the widest, up to a block, of which whole ones move */
    bool has_failed;
    int bound[2]; /* the source that each operand must be */
    Source operands[2];
} Proposal;

static bool has(const Proposal *proposal, FeatureSet needed) { return can_use(proposal->shuffler, needed); }

/* An operand may be either source, or zero. */
enum { ZERO_SOURCE = 2, UNBOUND };

static inline unsigned next_wanted(Proposal *proposal)
{
    uint64_t unchecked = proposal->unchecked;
    proposal->unchecked &= unchecked - 1;
    return unchecked ? __builtin_ctzll(unchecked) : MAX_BYTES;
}

static inline unsigned first_wanted(Proposal *proposal)
{
    proposal->unchecked = proposal->wanted;
    proposal->has_failed = false;
    proposal->bound[0] = proposal->bound[1] = UNBOUND;
    return next_wanted(proposal);
}

/* Starts a proposal. Most fail at their first byte, which ends the loop. */
#define FOR_EACH_WANTED(proposal, i) for (unsigned i = first_wanted(proposal); i < MAX_BYTES; i = next_wanted(proposal))

/* `given` is like an entry of a map, but of the instruction's operands. */
static inline void give(Proposal *proposal, unsigned byte, int given)
{
    int from = proposal->map->from[byte], source = from == ZERO_BYTE ? ZERO_SOURCE : from >= SECOND;
    int *bound = &proposal->bound[given >= SECOND];
    if (from == ZERO_BYTE && given == ZERO_BYTE)
        return;
    if (given < 0 || (from >= 0 && (from ^ given) % SECOND) || (*bound != UNBOUND && *bound != source)) {
        proposal->has_failed = true;
        proposal->unchecked = 0;
    }
    *bound = source;
}

static bool bind(Proposal *proposal)
{
    const ByteMap *map = proposal->map;
    const int *bound = proposal->bound;
    if (proposal->has_failed)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        int source = bound[i] == UNBOUND ? bound[!i] : bound[i];
        proposal->operands[i] =
            source < 2 ? map->sources[source] : zero_source(proposal->shuffler, lanes_of(4, map->size));
    }
    proposal->shuffler->cost += bound[0] == ZERO_SOURCE || bound[1] == ZERO_SOURCE ? INSTRUCTION_COST - 1 : 0;
    return true;
}

static Source accept(Proposal *proposal, Opcode op, Type lane, unsigned count, int control)
{
    return add_uniform_step(proposal->shuffler, op, register_of(lane, proposal->size), proposal->operands, count,
                            control);
}

static bool wants_floats(const Proposal *proposal, unsigned lane_bytes)
{
    return lane_bytes >= 4 && (proposal->shuffler->prefers_floats || !proposal->has_integers);
}

static bool has_lanes(const Proposal *proposal, unsigned lane_bytes)
{
    return has_integer_forms(proposal->shuffler->features, lanes_of(lane_bytes, proposal->size));
}

/* An instruction whose immediate has a field for each of some lanes, which picks among a group of lanes. */
typedef struct {
    Opcode op;
    Type lane;
    uint8_t lane_bytes, group, period;
    uint8_t free_lanes, second_lanes; /* within the period */
    uint8_t sizes;                    /* of registers, or'ed together */
    FeatureSet needs;
} Picker;

static Source pick(Proposal *proposal, const Picker *picker)
{
    unsigned bytes = picker->lane_bytes, field_bits = floor_log2(picker->group), control = 0;
    if (!(picker->sizes & proposal->size) || !has(proposal, picker->needs) || proposal->lane_bytes < bytes ||
        (is_integer(picker->lane) && !has_lanes(proposal, bytes < 8 ? bytes : 8)))
        return NO_SOURCE;
    for (unsigned lane = 0; lane < proposal->size / bytes; lane++) {
        int origin = lane_origin(proposal->map, lane, bytes);
        if (origin >= 0 && picker->free_lanes >> lane % picker->period & 1)
            control |= origin / bytes % picker->group << lane * field_bits % 8;
    }
    FOR_EACH_WANTED (proposal, i) {
        unsigned lane = i / bytes, place = lane % picker->period,
                 field = control >> lane * field_bits % 8 & (picker->group - 1);
        lane = picker->free_lanes >> place & 1 ? lane - lane % picker->group + field : lane;
        give(proposal, i, (picker->second_lanes >> place & 1) * SECOND + lane * bytes + i % bytes);
    }
    return bind(proposal) ? accept(proposal, picker->op, picker->lane, picker->second_lanes ? 2 : 1, (int)control)
                          : NO_SOURCE;
}

static Source try_pickers(Proposal *proposal, const Picker *pickers, unsigned count)
{
    Source result = NO_SOURCE;
    for (unsigned i = 0; i < count && !is_gathered(result); i++)
        result = pick(proposal, &pickers[i]);
    return result;
}

enum { ANY_SIZE = 16 | 32 | 64 };

static Source try_permutation(Proposal *proposal)
{
    static const Picker pickers[] = {
        {X86_PSHUFD, TYPE_I32, 4, 4, 4, 0xf, 0, ANY_SIZE, 0},
        {X86_PERMILPS, TYPE_F32, 4, 4, 4, 0xf, 0, ANY_SIZE, FEATURE(AVX)},
        {X86_PERMILPD, TYPE_F64, 8, 2, 8, 0xff, 0, ANY_SIZE, FEATURE(AVX)},
        {X86_PSHUFLW, TYPE_I16, 2, 4, 8, 0x0f, 0, ANY_SIZE, 0},
        {X86_PSHUFHW, TYPE_I16, 2, 4, 8, 0xf0, 0, ANY_SIZE, 0},
        {X86_PERMQ, TYPE_I64, 8, 4, 4, 0xf, 0, 32 | 64, FEATURE(AVX2)},
    };
    bool skips_first = proposal->shuffler->prefers_floats && has(proposal, FEATURE(AVX));
    return try_pickers(proposal, pickers + skips_first, COUNT_OF(pickers) - skips_first);
}

static Source try_selection(Proposal *proposal)
{
    static const Picker pickers[] = {
        {X86_SHUFPD, TYPE_F64, 8, 2, 8, 0xff, 0xaa, ANY_SIZE, 0},
        {X86_SHUFPS, TYPE_F32, 4, 4, 4, 0xf, 0xc, ANY_SIZE, 0},
        {X86_SHUF128, TYPE_I64, 16, 4, 4, 0xf, 0xc, 64, 0},
    };
    bool skips_first = proposal->shuffler->masked_lane_bits == 32;
    return try_pickers(proposal, pickers + skips_first, COUNT_OF(pickers) - skips_first);
}

static Source try_unpack(Proposal *proposal)
{
    for (unsigned bytes = 8; bytes && (bytes >= 4 || has_lanes(proposal, bytes)); bytes /= 2) {
        for (unsigned half = 0; half < 2; half++) {
            FOR_EACH_WANTED (proposal, i) {
                unsigned lane = i % BLOCK / bytes;
                give(proposal, i, lane % 2 * SECOND + i / BLOCK * BLOCK + half * 8 + lane / 2 * bytes + i % bytes);
            }
            if (!bind(proposal))
                continue;
            return wants_floats(proposal, bytes) ? accept(proposal, X86_UNPCKLP + half, float_type(8 * bytes), 2, -1)
                                                 : accept(proposal, X86_PUNPCKL + half, integer_type(8 * bytes), 2, -1);
        }
    }
    return NO_SOURCE;
}

static Source try_shift(Proposal *proposal)
{
    int distance = proposal->map->from[proposal->first] % SECOND - proposal->first,
        amount = distance < 0 ? -distance : distance;
    for (int bytes = 2; distance && bytes <= BLOCK; bytes *= 2) {
        FOR_EACH_WANTED (proposal, i)
            give(proposal, i, i % bytes + distance < (unsigned)bytes ? (int)i + distance : ZERO_BYTE);
        if (proposal->has_failed || !has_lanes(proposal, bytes == BLOCK ? 1 : bytes) || amount >= bytes ||
            !bind(proposal))
            continue;
        if (bytes == BLOCK)
            return accept(proposal, distance > 0 ? X86_PSRLDQ : X86_PSLLDQ, TYPE_I8, 1, amount);
        return accept(proposal, distance > 0 ? X86_PSRLI : X86_PSLLI, integer_type(8 * bytes), 1, 8 * amount);
    }
    return NO_SOURCE;
}

static Source try_alignment(Proposal *proposal)
{
    unsigned distance = (unsigned)(proposal->map->from[proposal->first] - proposal->first) % BLOCK;
    FOR_EACH_WANTED (proposal, i)
        give(proposal, i, i % BLOCK + distance < BLOCK ? SECOND + i + distance : i + distance - BLOCK);
    bool is_possible = has(proposal, FEATURE(SSSE3)) && has_lanes(proposal, 1);
    return is_possible && bind(proposal) ? accept(proposal, X86_PALIGNR, TYPE_I8, 2, (int)distance) : NO_SOURCE;
}

static Source try_lane_alignment(Proposal *proposal)
{
    unsigned size = proposal->size,
             distance = (unsigned)(proposal->map->from[proposal->first] - proposal->first) % size;
    if (proposal->lane_bytes < 4 || !has_evex_forms(proposal->shuffler->features, lanes_of(4, size)))
        return NO_SOURCE;
    FOR_EACH_WANTED (proposal, i)
        give(proposal, i, i + distance < size ? SECOND + i + distance : i + distance - size);
    return bind(proposal) ? accept(proposal, X86_VALIGN, TYPE_I32, 2, (int)distance / 4) : NO_SOURCE;
}

static Source try_blend(Proposal *proposal)
{
    bool has_blends = has(proposal, FEATURE(SSE4_1)) && proposal->shuffler->masked_lane_bits != ONLY_LANE_0;
    uint64_t second = bytes_of_source(proposal->map, 1);
    if (proposal->map->from[proposal->first] % SECOND != proposal->first)
        return NO_SOURCE;
    for (unsigned bytes = has_blends ? 4 : 8;
         proposal->size <= 32 && bytes >= (has_blends && proposal->has_integers ? 2U : 4U); bytes /= 2) {
        unsigned control = !has_blends;
        for (unsigned lane = 0; has_blends && lane < proposal->size / bytes; lane++)
            control |= (unsigned)((second >> lane * bytes & low_mask(bytes)) != 0) << lane % 8;
        FOR_EACH_WANTED (proposal, i)
            give(proposal, i, (control >> i / bytes % 8 & 1) * SECOND + i);
        if (!bind(proposal))
            continue;
        if (!has_blends)
            return accept(proposal, X86_MOVS, float_type(8 * bytes), 2, -1);
        if (bytes == 4 && (wants_floats(proposal, 4) || !has(proposal, FEATURE(AVX2))))
            return accept(proposal, X86_BLENDPS, TYPE_F32, 2, (int)control);
        return accept(proposal, bytes == 4 ? X86_PBLENDD : X86_PBLENDW, integer_type(8 * bytes), 2, (int)control);
    }
    return NO_SOURCE;
}

static Source try_insertps(Proposal *proposal)
{
    if (proposal->size != BLOCK || !has(proposal, FEATURE(SSE4_1)) || proposal->lane_bytes < 4)
        return NO_SOURCE;
    for (unsigned target = 0; target < 4; target++) {
        int origin = lane_origin(proposal->map, target, 4);
        unsigned chosen = origin < 0 ? 0 : (unsigned)origin / 4 % 4, zeros = 0;
        FOR_EACH_WANTED (proposal, i) {
            zeros |= (unsigned)(proposal->map->from[i] == ZERO_BYTE) << i / 4;
            give(proposal, i,
                 proposal->map->from[i] == ZERO_BYTE ? ZERO_BYTE
                 : i / 4 == target                   ? SECOND + 4 * (int)chosen + (int)i % 4
                                                     : (int)i);
        }
        if (origin >= 0 && bind(proposal))
            return accept(proposal, X86_INSERTPS, TYPE_F32, 2, (int)(chosen << 6 | target << 4 | zeros));
    }
    return NO_SOURCE;
}

/* The low part of a register, with zeros above it. */
static Source try_clearing_top(Proposal *proposal)
{
    for (unsigned kept = 8; kept < proposal->size; kept *= 2) {
        FOR_EACH_WANTED (proposal, i)
            give(proposal, i, i < kept ? (int)i : ZERO_BYTE);
        if ((kept == 8) != (proposal->size == BLOCK) || !bind(proposal))
            continue;
        Source low = view_as(proposal->shuffler, proposal->operands[0], lanes_of(8, kept == 8 ? BLOCK : kept));
        return add_step(proposal->shuffler, kept == 8 ? X86_MOVQ : X86_ZERO_UPPER, lanes_of(8, proposal->size), &low, 1,
                        -1);
    }
    return NO_SOURCE;
}

static Source try_broadcast(Proposal *proposal)
{
    Shuffler *shuffler = proposal->shuffler;
    for (unsigned bytes = 8; bytes && has(proposal, FEATURE(AVX2)) && has_lanes(proposal, bytes); bytes /= 2) {
        FOR_EACH_WANTED (proposal, i)
            give(proposal, i, i % bytes);
        if (!bind(proposal))
            continue;
        bool is_float_form = wants_floats(proposal, bytes) && (bytes == 4 || proposal->size > BLOCK);
        Type lane = is_float_form ? float_type(8 * bytes) : integer_type(8 * bytes);
        Source first = view_as(shuffler, proposal->operands[0], is_float_form ? lane : vector_type(lane, 1));
        return add_step(shuffler, is_float_form ? X86_BROADCASTS : X86_PBROADCAST, register_of(lane, proposal->size),
                        &first, 1, -1);
    }
    return NO_SOURCE;
}

static Source try_resize(Proposal *proposal)
{
    Shuffler *shuffler = proposal->shuffler;
    for (unsigned wide = 2; wide <= 8 && has(proposal, FEATURE(SSE4_1)); wide *= 2) {
        Type wide_type = lanes_of(wide, proposal->size);
        for (unsigned narrow = 1; narrow < wide && has_lanes(proposal, wide); narrow *= 2) {
            Type narrow_type = with_lane_type(wide_type, integer_type(8 * narrow));
            FOR_EACH_WANTED (proposal, i)
                give(proposal, i, i % wide < narrow ? (int)(i / wide * narrow + i % wide) : ZERO_BYTE);
            if (bind(proposal))
                return add_step(shuffler, X86_PMOVZX, wide_type,
                                (Source[]){view_as(shuffler, proposal->operands[0], narrow_type)}, 1, -1);
            if (proposal->size == BLOCK || !has_evex_forms(shuffler->features, wide_type))
                continue;
            FOR_EACH_WANTED (proposal, i)
                give(proposal, i, i < type_bytes(narrow_type) ? (int)(i / narrow * wide + i % narrow) : ANY_BYTE);
            if (bind(proposal))
                return add_step(shuffler, X86_PMOV, narrow_type,
                                (Source[]){view_as(shuffler, proposal->operands[0], wide_type)}, 1, -1);
        }
    }
    return NO_SOURCE;
}

/* A part of a register is read, or replaced by the low part of another. */
static Source try_part(Proposal *proposal)
{
    Shuffler *shuffler = proposal->shuffler;
    unsigned size = proposal->size;
    /* vperm2f128 makes its own zeros. */
    if (size == 32 && has_zero_bytes(proposal->map))
        return NO_SOURCE;
    for (unsigned part = BLOCK; part < size; part *= 2) {
        unsigned kind = 2 * (size == 32 ? 0 : part / BLOCK);
        for (unsigned start = 0; start < size; start += part) {
            FOR_EACH_WANTED (proposal, i)
                give(proposal, i, i < part ? (int)(start + i) : ANY_BYTE);
            if (bind(proposal))
                return add_step(shuffler, X86_EXTRACT128 + kind, lanes_of(8, part),
                                (Source[]){view_as(shuffler, proposal->operands[0], lanes_of(8, size))}, 1,
                                (int)(start / part));
            FOR_EACH_WANTED (proposal, i)
                give(proposal, i, i - start < part ? SECOND + i - start : i);
            if (bind(proposal))
                return add_step(shuffler, X86_INSERT128 + kind, lanes_of(8, size),
                                (Source[]){view_as(shuffler, proposal->operands[0], lanes_of(8, size)),
                                           view_as(shuffler, proposal->operands[1], lanes_of(8, part))},
                                2, (int)(start / part));
        }
    }
    return NO_SOURCE;
}

static Source try_block_pair(Proposal *proposal)
{
    enum { ZERO_BLOCK = 8 };
    const ByteMap *map = proposal->map;
    if (map->size != 32 || proposal->lane_bytes < BLOCK)
        return NO_SOURCE;
    int control = 0;
    for (unsigned block = 0; block < 2; block++) {
        int origin = lane_origin(map, block, BLOCK);
        control |= (origin < 0 ? ZERO_BLOCK : origin / SECOND * 2 + origin % SECOND / BLOCK) << 4 * block;
    }
    proposal->operands[0] = map->sources[0];
    proposal->operands[1] = map->sources[uses_source(map, 1)];
    return accept(proposal, X86_PERM2X128, TYPE_I64, 2, control);
}

/* ---- With a constant ---- */

static Source try_mask(Proposal *proposal)
{
    uint8_t mask[MAX_BYTES];
    FOR_EACH_WANTED (proposal, i)
        give(proposal, i, proposal->map->from[i] == ZERO_BYTE ? ZERO_BYTE : (int)i);
    if (!bind(proposal))
        return NO_SOURCE;
    for (unsigned i = 0; i < proposal->size; i++)
        mask[i] = proposal->map->from[i] == ZERO_BYTE ? 0 : 0xff;
    proposal->operands[1] = constant_source(proposal->shuffler, lanes_of(4, proposal->size), mask);
    return accept(proposal, X86_PAND, TYPE_I32, 2, -1);
}

static Source try_byte_blend(Proposal *proposal)
{
    const ByteMap *map = proposal->map;
    if (!has(proposal, FEATURE(SSE4_1)) || map->size > 32 || !has_lanes(proposal, 1))
        return NO_SOURCE;
    FOR_EACH_WANTED (proposal, i)
        give(proposal, i, map->from[i] >= SECOND ? SECOND + i : i);
    if (!bind(proposal))
        return NO_SOURCE;
    uint8_t mask[MAX_BYTES];
    for (unsigned i = 0; i < map->size; i++)
        mask[i] = map->from[i] >= SECOND ? 0xff : 0;
    Type type = lanes_of(1, map->size);
    proposal->shuffler->cost += INSTRUCTION_COST - CONSTANT_COST; /* the mask must be loaded first */
    Source sources[] = {proposal->operands[0], proposal->operands[1], constant_source(proposal->shuffler, type, mask)};
    return add_uniform_step(proposal->shuffler, X86_BLENDV, type, sources, COUNT_OF(sources), -1);
}

static Source try_lookup(Proposal *proposal)
{
    const ByteMap *map = proposal->map;
    if (!has(proposal, FEATURE(SSSE3)) || !has_lanes(proposal, 1) || uses_source(map, 1) || !stays_in_blocks(map))
        return NO_SOURCE;
    uint8_t control[MAX_BYTES];
    for (unsigned i = 0; i < map->size; i++)
        control[i] = map->from[i] < 0 ? 0x80 : map->from[i] % BLOCK;
    proposal->operands[0] = map->sources[0];
    proposal->operands[1] = constant_source(proposal->shuffler, lanes_of(1, map->size), control);
    return accept(proposal, X86_PSHUFB, TYPE_I8, 2, -1);
}

static Source try_indices(Proposal *proposal)
{
    Shuffler *shuffler = proposal->shuffler;
    const ByteMap *map = proposal->map;
    unsigned bytes = proposal->lane_bytes >= 4 ? 4 : 2;
    Type type = lanes_of(bytes, map->size);
    bool is_pair = uses_source(map, 1), is_local = !is_pair && bytes == 4 && stays_in_blocks(map);
    if (has_zero_bytes(map) || proposal->lane_bytes < bytes ||
        !(is_pair || bytes == 2 ? has_evex_forms(shuffler->features, type)
                                : has(proposal, is_local ? FEATURE(AVX) : FEATURE(AVX2))))
        return NO_SOURCE;
    uint8_t indices[MAX_BYTES] = {0};
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        int origin = lane_origin(map, lane, bytes);
        indices[lane * bytes] = origin < 0 ? 0 : (origin / SECOND * map->size + origin % SECOND) / bytes;
    }
    Source control = constant_source(shuffler, type, indices);
    type = is_local ? register_of(TYPE_F32, map->size) : type;
    Source first = view_as(shuffler, map->sources[0], type);
    if (is_local)
        return add_step(shuffler, X86_PERMILVAR, type, (Source[]){first, control}, 2, -1);
    shuffler->cost += INSTRUCTION_COST - CONSTANT_COST; /* the indices must be loaded first */
    if (is_pair)
        return add_step(shuffler, X86_PERMVAR2, type,
                        (Source[]){first, control, view_as(shuffler, map->sources[1], type)}, 3, -1);
    return add_step(shuffler, X86_PERMVAR, type, (Source[]){control, first}, 2, -1);
}

Source shuffle_at_once(Shuffler *shuffler, const ByteMap *map)
{
    static Source (*const attempts[])(Proposal *) = {
        try_clearing_top, try_mask,           try_blend,    try_part,       try_resize,    try_broadcast,
        try_permutation,  try_shift,          try_insertps, try_unpack,     try_selection, try_alignment,
        try_block_pair,   try_lane_alignment, try_lookup,   try_byte_blend, try_indices};
    Proposal proposal = {shuffler, map, map->size,
                         .has_integers = has_integer_forms(shuffler->features, lanes_of(4, map->size))};
    proposal.first = __builtin_ctzll(taken_bytes(map));
    proposal.wanted = taken_bytes(map) | zero_bytes(map);
    for (proposal.lane_bytes = 1; proposal.lane_bytes < BLOCK && moves_lanes(map, 2 * proposal.lane_bytes);)
        proposal.lane_bytes *= 2;
    /* An instruction on the lanes of a write mask can take the mask over. */
    for (unsigned i = 0; shuffler->masked_lane_bits > ONLY_LANE_0 && i < COUNT_OF(attempts); i++) {
        Shuffler trial = *shuffler;
        Proposal tried = proposal;
        trial.is_trial = true;
        tried.shuffler = &trial;
        if (attempts[i] != try_blend && attempts[i] != try_mask && attempts[i] != try_indices &&
            lane_bits(attempts[i](&tried).type) == shuffler->masked_lane_bits)
            return attempts[i](&proposal);
    }
    Source result = NO_SOURCE;
    for (unsigned i = 0; i < COUNT_OF(attempts) && !is_gathered(result); i++)
        result = attempts[i](&proposal);
    return result;
}
