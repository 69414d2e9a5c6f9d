/* Lowers every node that only moves bytes: shuffles, insertions, extractions, splats, truncations and zero extensions.
 *
 * It goes from users to operands, so it knows which bytes of a node anything reads. It follows those back through other
 * moves, masks and byte shifts, a few rounds deep, and hands the cheapest map that it meets to shuffle.h. Linear. */
#include "analysis/demand.h"
#include "combine/combine.h"
#include "x86_64/vector/shuffle.h"

enum { TRACING_ROUNDS = 5, MAX_TRACED_SOURCES = 4 };

/* A byte of a node. With no node, `offset` is ZERO_BYTE or ANY_BYTE. */
typedef struct {
    NodeId node;
    int offset;
} Byte;

typedef struct {
    Byte bytes[MAX_BYTES];
    unsigned count;
} Bytes;

typedef struct {
    Function *fn;
    struct PlanMemory *plans;
    uint64_t *demands; /* by node: the bytes that are read */
    uint32_t node_count;
} Mover;

static const Byte zero_byte = {NO_NODE, ZERO_BYTE};

static unsigned lane_bytes(Type type) { return lane_bits(type) / 8; }

static unsigned constant_byte(const Function *fn, NodeId id, unsigned offset)
{
    unsigned size = lane_bytes(node_type(fn, id));
    return (uint8_t)(constant_lane(fn, id, offset / size) >> offset % size * 8);
}

/* ---- Following bytes ---- */

static bool is_move(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op == OP_EXTRACT || op == OP_INSERT)
        return is_constant(fn, operand(fn, id, operand_count(fn, id) - 1)) && lane_bits(node_type(fn, id)) > 1;
    if (op == OP_BITCAST)
        return is_vector(node_type(fn, id)) != is_vector(node_type(fn, operand(fn, id, 0)));
    return (op == OP_SHUFFLE || op == OP_SPLAT || op == OP_ZEXT || op == OP_TRUNC) && is_vector(node_type(fn, id)) &&
           lane_bits(node_type(fn, id)) > 1 && lane_bits(node_type(fn, operand(fn, id, 0))) > 1;
}

static bool is_pack_in_range(Function *fn, NodeId id)
{
    unsigned bits = lane_bits(node_type(fn, id));
    for (unsigned i = 0; i < 2; i++) {
        ValueFacts facts = facts_of(fn, operand(fn, id, i));
        if (node_op(fn, id) == X86_PACKSS ? known_sign_bits(&facts) <= bits : facts.unsigned_max >> bits != 0)
            return false;
    }
    return true;
}

static Byte settled(const Function *fn, NodeId node, unsigned offset)
{
    while (node_op(fn, node) == OP_BITCAST && is_vector(node_type(fn, node)) &&
           is_vector(node_type(fn, operand(fn, node, 0))))
        node = operand(fn, node, 0);
    if (node_op(fn, node) == OP_POISON)
        return (Byte){NO_NODE, ANY_BYTE};
    return is_constant(fn, node) && !constant_byte(fn, node, offset) ? zero_byte : (Byte){node, (int)offset};
}

static Byte step_back(Function *fn, Byte byte);

static bool is_zero_byte(Function *fn, Byte byte)
{
    if (byte.node && node_op(fn, byte.node) != OP_OR)
        byte = step_back(fn, byte);
    return !byte.node && byte.offset == ZERO_BYTE;
}

/* Through an operation that moves bytes only if its operands are right. */
static Byte step_through_arithmetic(Function *fn, Byte byte, unsigned lane, unsigned within)
{
    NodeId id = byte.node, first = operand(fn, id, 0), second = operand(fn, id, 1);
    Opcode op = node_op(fn, id);
    unsigned size = lane_bytes(node_type(fn, id)), offset = (unsigned)byte.offset;
    if (op == X86_PACKSS || op == X86_PACKUS)
        return is_pack_in_range(fn, id) ? settled(fn, offset % BLOCK < 8 ? first : second,
                                                  offset / BLOCK * BLOCK + (offset % 8 - within) * 2 + within)
                                        : byte;
    if (op == OP_OR) {
        Byte left = settled(fn, first, offset), right = settled(fn, second, offset);
        return is_zero_byte(fn, left) ? right : is_zero_byte(fn, right) ? left : byte;
    }
    if (!is_constant(fn, second))
        return byte;
    if (op == OP_AND) {
        unsigned mask = constant_byte(fn, second, offset);
        return mask == 0 ? zero_byte : mask == 0xff ? settled(fn, first, offset) : byte;
    }
    Wide count = constant_lane(fn, second, lane);
    unsigned from = op == OP_SHL ? within - (unsigned)count / 8 : within + (unsigned)count / 8;
    if (count % 8 || count >= 8 * size)
        return byte;
    return from < size ? settled(fn, first, lane * size + from) : op == OP_ASHR ? byte : zero_byte;
}

static bool is_conditional_move(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return is_vector(node_type(fn, id)) && lane_bits(node_type(fn, id)) > 1 &&
           (op == OP_AND || op == OP_OR || (op >= OP_SHL && op <= OP_ASHR) || op == X86_PACKSS || op == X86_PACKUS);
}

/* Where a byte comes from, or the same byte if its node computes it. */
static Byte step_back(Function *fn, Byte byte)
{
    NodeId id = byte.node;
    if (!id || !(is_move(fn, id) || is_conditional_move(fn, id)))
        return byte;
    NodeId first = operand(fn, id, 0), last = operand(fn, id, operand_count(fn, id) - 1);
    Type source = node_type(fn, first);
    unsigned size = lane_bytes(node_type(fn, id)), lane = (unsigned)byte.offset / size,
             within = (unsigned)byte.offset % size;
    switch (node_op(fn, id)) {
    case OP_BITCAST: return settled(fn, first, (unsigned)byte.offset);
    case OP_SPLAT: return settled(fn, first, within);
    case OP_ZEXT:
    case OP_TRUNC:
        return within < lane_bytes(source) ? settled(fn, first, lane * lane_bytes(source) + within) : zero_byte;
    case OP_EXTRACT:
        return settled(fn, first, (unsigned)fn->nodes[last].immediate % lane_count(source) * size + within);
    case OP_INSERT:
        return fn->nodes[last].immediate == lane ? settled(fn, operand(fn, id, 1), within)
                                                 : settled(fn, first, (unsigned)byte.offset);
    case OP_SHUFFLE: {
        unsigned index = (unsigned)constant_lane(fn, last, lane);
        return settled(fn, operand(fn, id, index >= lane_count(source)), index % lane_count(source) * size + within);
    }
    default: return step_through_arithmetic(fn, byte, lane, within);
    }
}

/* Follows all the bytes of one node. Returns false, and changes nothing, unless each can be. */
static bool step_over(Function *fn, Bytes *bytes, NodeId node)
{
    Bytes next = *bytes;
    for (unsigned i = 0; i < bytes->count; i++) {
        if (bytes->bytes[i].node == node)
            next.bytes[i] = step_back(fn, bytes->bytes[i]);
        if (next.bytes[i].node == node)
            return false;
    }
    *bytes = next;
    return true;
}

static Bytes bytes_of(const Function *fn, NodeId id, uint64_t demand)
{
    Bytes bytes = {.count = type_bytes(node_type(fn, id))};
    for (unsigned i = 0; i < bytes.count; i++)
        bytes.bytes[i] = demand >> i & 1 ? (Byte){id, (int)i} : (Byte){NO_NODE, ANY_BYTE};
    return bytes;
}

/* Returns how many there are, or one more than the limit. */
static unsigned list_sources(const Bytes *bytes, NodeId sources[MAX_TRACED_SOURCES])
{
    unsigned count = 0;
    for (unsigned i = 0; i < bytes->count; i++) {
        unsigned rank = 0;
        while (rank < count && sources[rank] != bytes->bytes[i].node)
            rank++;
        if (!bytes->bytes[i].node || rank < count)
            continue;
        if (count == MAX_TRACED_SOURCES)
            return count + 1;
        sources[count++] = bytes->bytes[i].node;
    }
    return count;
}

/* ---- Making them ---- */

static Source extract_scalar(Shuffler *shuffler, ByteMap map, Type type)
{
    Function *fn = shuffler->fn;
    unsigned size = type_bytes(type);
    bool has_all = shuffler->features & FEATURE(SSE4_1);
    int origin = lane_origin(&map, 0, size);
    bool is_direct = origin >= 0 && !uses_source(&map, 1) && moves_lanes(&map, size) && (has_all || size == 2) &&
                     (is_vector(map.sources[0].type) || is_float(map.sources[0].type));
    unsigned lane = is_direct ? (unsigned)origin % BLOCK / size : 0;
    if (is_direct)
        for (int i = 0; i < BLOCK; i++)
            map.from[i] = i / size == lane ? origin - origin % BLOCK + i : ANY_BYTE;
    Type lane_kind = lane || size == 8 ? type : TYPE_I32, held = size == 8 ? TYPE_I64 : TYPE_I32;
    Source vector = view_as(shuffler, shuffle_bytes(shuffler, map), register_of(lane_kind, BLOCK));
    Source scalar = add_step(shuffler, lane ? X86_PEXTR : X86_MOVD_OUT, held, &vector, 1, lane ? (int)lane : -1);
    return (Source){shuffler->is_trial ? NO_NODE : build_cast(fn, OP_TRUNC, type, scalar.node), type};
}

/* The bytes have at most two sources. */
static NodeId make_bytes(Shuffler *shuffler, const Bytes *bytes, Type type)
{
    const Function *fn = shuffler->fn;
    NodeId sources[MAX_TRACED_SOURCES] = {0};
    list_sources(bytes, sources);
    ByteMap map = empty_map(MAX_BYTES, (Source){sources[0], node_type(fn, sources[0])},
                            (Source){sources[1], node_type(fn, sources[1])});
    for (unsigned i = 0; i < bytes->count; i++)
        map.from[i] = bytes->bytes[i].offset + (sources[1] && bytes->bytes[i].node == sources[1] ? SECOND : 0);
    shuffler->prefers_floats = is_float(sources[0] ? map.sources[0].type : type);
    if (is_integer(type) && !is_vector(type))
        return extract_scalar(shuffler, map, type).node;
    return view_as(shuffler, shuffle_bytes(shuffler, map), type).node;
}

enum { IMPOSSIBLE = 1 << 20 };

static int cost_of(const Mover *mover, const Bytes *bytes, Type type)
{
    NodeId sources[MAX_TRACED_SOURCES];
    Shuffler trial = {mover->fn, mover->plans, features_of(mover->fn), .is_trial = true};
    if (list_sources(bytes, sources) > 2)
        return IMPOSSIBLE;
    make_bytes(&trial, bytes, type);
    return (int)trial.cost;
}

/* Whether all the node's uses lead to one user, through casts that `settled` passes. */
static bool has_one_user(const Function *fn, NodeId id)
{
    NodeId user = fn->uses[fn->nodes[id].first_use].user;
    FOR_EACH_USE (fn, id, use)
        if (fn->uses[use].user != user)
            return false;
    return node_op(fn, user) != OP_BITCAST || is_move(fn, user) || has_one_user(fn, user);
}

/* What is saved if the bytes no longer need this source. */
static int saving(const Mover *mover, const Bytes *bytes, NodeId source)
{
    Function *fn = mover->fn;
    if (!has_one_user(fn, source))
        return 0;
    if (!is_move(fn, source))
        return INSTRUCTION_COST + (node_op(fn, source) == OP_AND ? CONSTANT_COST : 0);
    uint64_t demand = 0;
    for (unsigned i = 0; i < bytes->count; i++)
        demand |= bytes->bytes[i].node == source ? (uint64_t)1 << bytes->bytes[i].offset : 0;
    Bytes own = bytes_of(fn, source, demand);
    step_over(fn, &own, source);
    return cost_of(mover, &own, node_type(fn, source));
}

typedef struct {
    Bytes bytes;
    int cost;
} Choice;

static void consider(const Mover *mover, Choice *best, const Bytes *bytes, Type type, int saved)
{
    int cost = cost_of(mover, bytes, type) - saved;
    if (cost <= best->cost)
        *best = (Choice){*bytes, cost};
}

static void search_deeper(const Mover *mover, Choice *best, Bytes bytes, Type type)
{
    Function *fn = mover->fn;
    int saved = 0;
    bool has_moved = true;
    NodeId sources[MAX_TRACED_SOURCES];
    for (unsigned round = 0; round < TRACING_ROUNDS && has_moved; round++) {
        unsigned count = list_sources(&bytes, sources);
        if (count > MAX_TRACED_SOURCES)
            return;
        Bytes start = bytes;
        int saved_before = saved;
        bool frees_all = true;
        has_moved = false;
        for (unsigned i = 0; i < count; i++) {
            Bytes alone = start;
            if (!step_over(fn, &alone, sources[i]))
                continue;
            int own = saving(mover, &start, sources[i]);
            frees_all &= has_one_user(fn, sources[i]);
            if (has_moved)
                consider(mover, best, &alone, type, saved_before + own);
            has_moved |= step_over(fn, &bytes, sources[i]);
            consider(mover, best, &bytes, type, saved += own);
        }
        /* What lies beneath a node that stays is not saved either. */
        has_moved &= frees_all;
    }
}

/* ---- The walk ---- */

static void add_demand(Mover *mover, NodeId id, uint64_t bytes)
{
    if (id < mover->node_count)
        mover->demands[id] |= bytes;
}

static unsigned masked_lane_bits(const Function *fn, NodeId id)
{
    if (!has_one_use(fn, id))
        return 0;
    NodeId user = fn->uses[fn->nodes[id].first_use].user;
    Opcode op = node_op(fn, user);
    if (op == OP_BITCAST)
        return masked_lane_bits(fn, user);
    if ((op != X86_MERGE && op != X86_MERGE_S) || operand(fn, user, 1) != id)
        return 0;
    return op == X86_MERGE ? lane_bits(node_type(fn, user)) : ONLY_LANE_0;
}

static bool lower_move(Mover *mover, NodeId id)
{
    Function *fn = mover->fn;
    Type type = node_type(fn, id);
    Bytes bytes = bytes_of(fn, id, mover->demands[id]);
    if (!step_over(fn, &bytes, id))
        return false;
    /* Arithmetic gives way only to something cheaper. */
    int limit = is_move(fn, id) ? IMPOSSIBLE : INSTRUCTION_COST - 1 + (node_op(fn, id) == OP_AND);
    Choice best = {.cost = limit};
    consider(mover, &best, &bytes, type, 0);
    if (fn->module->options->optimisation_level)
        search_deeper(mover, &best, bytes, type);
    if (!best.bytes.count)
        return false;

    Shuffler shuffler = {fn, mover->plans, features_of(fn), .is_trial = false,
                         .masked_lane_bits = masked_lane_bits(fn, id)};
    fn->position = fn->nodes[id].position;
    NodeId result = make_bytes(&shuffler, &best.bytes, type), operands[3] = {0};
    for (const Byte *byte = best.bytes.bytes; byte < best.bytes.bytes + best.bytes.count; byte++)
        if (byte->node)
            add_demand(mover, byte->node, shuffler.reads_whole_lanes ? UINT64_MAX : (uint64_t)1 << byte->offset);
    if (result == id)
        return false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        operands[i] = operand(fn, id, i);
    replace_node(fn, id, result);
    for (uint32_t i = 0; i < COUNT_OF(operands); i++)
        if (operands[i] && node_op(fn, operands[i]) != OP_NONE && !is_pinned(fn, operands[i]))
            delete_if_unused(fn, operands[i]);
    return true;
}

static uint64_t lanes_in(uint64_t bytes, Type type)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < lane_count(type); lane++)
        lanes |= (uint64_t)((bytes >> lane * lane_bytes(type) & low_mask(lane_bytes(type))) != 0) << lane;
    return lanes;
}

static uint64_t bytes_in(uint64_t lanes, Type type)
{
    uint64_t bytes = 0;
    for (unsigned lane = 0; lane < lane_count(type); lane++)
        bytes |= lanes >> lane & 1 ? low_mask(lane_bytes(type)) << lane * lane_bytes(type) : 0;
    return bytes;
}

static void pass_on_demand(Mover *mover, NodeId id)
{
    Function *fn = mover->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    bool is_tracked = is_vector(type) && !is_mask_vector(type) && !is_pinned(fn, id);
    uint64_t demand = mover->demands[id], lanes = is_tracked ? lanes_in(demand, type) : 0;
    Demand whole = {low_mask(lane_bits(type)), lanes, false};
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId used = operand(fn, id, i);
        Type from = node_type(fn, used);
        if (!is_vector(from) || !is_tracked)
            add_demand(mover, used, UINT64_MAX);
        else
            add_demand(mover, used, op == OP_BITCAST ? demand : bytes_in(operand_demand(fn, id, whole, i).lanes, from));
    }
}

void lower_lane_moves(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    attach_combiner(fn, 0);
    trim_vector_accesses(fn);
    bool has_moves = false;
    for (NodeId id = 1; id < fn->node_count && !has_moves; id++)
        has_moves = is_move(fn, id) || is_conditional_move(fn, id);
    if (!has_moves)
        return;
    remove_unreachable_blocks(fn, scratch);
    remove_dead_nodes(fn, scratch);
    Schedule schedule = schedule_function(fn, &scratch, (ScheduleOptions){0});
    Mover mover = {fn, plan_memory_of(mf->file), arena_array(&scratch, uint64_t, fn->node_count), fn->node_count};
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_PHI (fn, block, phi)
            pass_on_demand(&mover, phi);
    for (uint32_t i = schedule.node_count; i--;) {
        NodeId id = schedule.nodes[i];
        if (node_op(fn, id) == OP_NONE)
            continue;
        /* Scalars are read whole, and a pack may have gained users that were built here. */
        if (!is_vector(node_type(fn, id)) || node_op(fn, id) == X86_PACKSS || node_op(fn, id) == X86_PACKUS)
            FOR_EACH_USE (fn, id, use)
                mover.demands[id] |=
                    !is_vector(node_type(fn, id)) || fn->uses[use].user >= mover.node_count ? UINT64_MAX : 0;
        bool is_candidate = is_move(fn, id) || (is_conditional_move(fn, id) && fn->module->options->optimisation_level);
        if (!is_candidate || !lower_move(&mover, id))
            pass_on_demand(&mover, id);
    }
}
