/* Turns stack slots into SSA values. A slot qualifies when every access to it is at a known offset. It is cut into
 * pieces wherever no load or store spans the cut; each piece becomes a variable, and an access to part of one, as in a
 * union, becomes shifts or lane moves. Copies and fills are first split along the pieces. Stores to a slot that nothing
 * reads are dropped. Linear in the accesses, apart from sorting them. */
#include "analysis/alias.h"
#include "analysis/flow.h"
#include "ir/variables.h"
#include "passes/bytes.h"
#include "passes/edges.h"
#include "passes/transforms.h"

#include <stdlib.h>

enum { MAX_PIECES = 64, MAX_UNTYPED_PIECES = 8, UNTYPED_PIECE_SIZE = 16 };

typedef struct {
    uint64_t start, end;
    Type type;   /* TYPE_VOID for a copy or fill */
    NodeId node; /* the access */
    uint32_t address_index;
} SlotAccess;

typedef struct {
    uint64_t start, end;
    Type type;
    VariableId variable;
} Piece;

/* A load or store that is to become a read or write of a variable. */
typedef struct {
    VariableId variable;
    Type type;
    uint64_t offset;
} Promotion;

typedef struct {
    Function *fn;
    Arena *arena;
    Variables *variables;
    List(SlotAccess) accesses;
    List(Piece) pieces;
    uint32_t untyped_count;
    NodeMap promotion_indices;
    List(Promotion) promotions;

    const Flow *flow;
    NodeMap last_writes;     /* by VariableId: the latest index in Flow.order */
    BlockId *far_dominators; /* by BlockId: a skew-binary ladder up the dominator tree (Myers, 1983) */
} Splitter;

/* ---- Finding the pieces ---- */

static bool add_access(Splitter *splitter, UseId use, uint64_t offset, uint64_t slot_size)
{
    const Function *fn = splitter->fn;
    NodeId id = fn->uses[use].user;
    SlotAccess access = {.start = offset, .node = id, .address_index = use_index(fn, use)};
    Opcode op = node_op(fn, id);
    uint64_t size = 0;
    if (op == OP_LOAD || (op == OP_STORE && access.address_index == 0)) {
        access.type = accessed_type(fn, id);
        size = type_bytes(access.type);
    } else if (is_block_access(op) && is_constant(fn, operand(fn, id, 2))) {
        size = fn->nodes[operand(fn, id, 2)].immediate;
    }
    if (size == 0 || size > slot_size || offset > slot_size - size || !is_plain_access(fn, id))
        return false;
    access.end = offset + size;
    list_push(splitter->arena, &splitter->accesses, access);
    return true;
}

enum { MAX_OFFSET_DEPTH = 16 };

static bool find_accesses(Splitter *splitter, NodeId address, uint64_t offset, uint64_t slot_size, unsigned depth)
{
    const Function *fn = splitter->fn;
    FOR_EACH_USE (fn, address, use) {
        NodeId user = fn->uses[use].user;
        bool is_offset = node_op(fn, user) == OP_PTRADD && is_constant(fn, operand(fn, user, 1));
        if (!is_pinned(fn, user) && fn->nodes[user].use_count == 0)
            continue;
        if (is_offset || node_op(fn, user) == OP_SPACECAST) {
            uint64_t further = is_offset ? offset + (uint64_t)signed_constant(fn, operand(fn, user, 1)) : offset;
            if (depth == MAX_OFFSET_DEPTH || !find_accesses(splitter, user, further, slot_size, depth + 1))
                return false;
        } else if (!add_access(splitter, use, offset, slot_size)) {
            return false;
        }
    }
    return true;
}

static int compare_accesses(const void *first, const void *second)
{
    const SlotAccess *one = first, *other = second;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    if (one->end != other->end)
        return one->end > other->end ? -1 : 1;
    return one->node < other->node ? -1 : one->node > other->node;
}

static bool is_copy_within_slot(const Splitter *splitter, const SlotAccess *access)
{
    for (uint32_t i = 0; i < splitter->accesses.count; i++)
        if (splitter->accesses.items[i].node == access->node && &splitter->accesses.items[i] != access)
            return true;
    return false;
}

/* Floats, pointers and vectors are better kept in their own registers than as the integers that copy them. */
static Type better_type(Type current, Type other)
{
    return !current || (is_integer(current) && !is_vector(current)) ? other : current;
}

/* Makes a piece of each run of overlapping loads and stores. */
static bool find_typed_pieces(Splitter *splitter)
{
    splitter->pieces.count = splitter->untyped_count = 0;
    for (uint32_t i = 0; i < splitter->accesses.count; i++) {
        const SlotAccess *access = &splitter->accesses.items[i];
        if (!access->type)
            continue;
        Piece *last = splitter->pieces.count ? &list_last(&splitter->pieces) : NULL;
        if (!last || access->start >= last->end) {
            list_push(splitter->arena, &splitter->pieces, (Piece){access->start, access->end, access->type, 0});
            continue;
        }
        bool is_whole = access->start == last->start && access->end == last->end;
        if (access->end > last->end ||
            (access->type != last->type && !(fills_its_bytes(access->type) && fills_its_bytes(last->type))))
            return false;
        last->type = is_whole ? better_type(last->type, access->type) : last->type;
    }
    return splitter->pieces.count <= MAX_PIECES;
}

static Piece *piece_at(const Splitter *splitter, uint64_t offset)
{
    for (uint32_t i = 0; i < splitter->pieces.count; i++)
        if (offset - splitter->pieces.items[i].start < splitter->pieces.items[i].end - splitter->pieces.items[i].start)
            return &splitter->pieces.items[i];
    return NULL;
}

/* The largest piece that can start at `offset`: aligned, before `end`, and clear of the others. */
static uint64_t untyped_size(const Splitter *splitter, uint64_t offset, uint64_t end)
{
    for (uint32_t i = 0; i < splitter->pieces.count; i++)
        if (splitter->pieces.items[i].start > offset && splitter->pieces.items[i].start < end)
            end = splitter->pieces.items[i].start;
    uint64_t size = UNTYPED_PIECE_SIZE;
    while (size > end - offset || (size <= 8 && offset % size != 0))
        size /= 2;
    return size;
}

/* Adds pieces for the bytes that a copy reads and that none holds yet. Bytes that are only written need none. */
static bool add_untyped_pieces(Splitter *splitter, const SlotAccess *copy)
{
    for (uint64_t offset = copy->start; offset < copy->end;) {
        const Piece *piece = piece_at(splitter, offset);
        if (!piece) {
            uint64_t size = untyped_size(splitter, offset, copy->end);
            if (++splitter->untyped_count > MAX_UNTYPED_PIECES)
                return false;
            list_push(splitter->arena, &splitter->pieces, (Piece){offset, offset + size, type_for_bytes(size), 0});
            piece = &list_last(&splitter->pieces);
        }
        offset = piece->end;
    }
    return true;
}

/* The type in which a copy or fill reaches its share of a piece; TYPE_VOID if there is none to be had. */
static Type shared_type(const Piece *piece, const SlotAccess *access, uint64_t *start)
{
    *start = piece->start > access->start ? piece->start : access->start;
    uint64_t end = piece->end < access->end ? piece->end : access->end;
    if (*start == piece->start && end == piece->end)
        return piece->type;
    return fills_its_bytes(piece->type) ? type_for_bytes(end - *start) : TYPE_VOID;
}

static bool overlaps(const Piece *piece, const SlotAccess *access)
{
    return piece->start < access->end && access->start < piece->end;
}

static bool can_split_along(const Function *fn, const SlotAccess *access, const Piece *piece)
{
    uint64_t start;
    Type type = shared_type(piece, access, &start);
    bool repeats_variable = node_op(fn, access->node) == OP_MEMSET && !is_constant(fn, operand(fn, access->node, 1));
    return type && lane_bits(type) > 1 && (!repeats_variable || fills_its_bytes(type));
}

enum { MAX_BLOCK_ACCESSES = 200 };

static bool can_split_blocks(Splitter *splitter)
{
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < splitter->accesses.count; i++) {
        const SlotAccess *access = &splitter->accesses.items[i];
        if (!access->type && (++block_count > MAX_BLOCK_ACCESSES || is_copy_within_slot(splitter, access) ||
                              (access->address_index == 1 && !add_untyped_pieces(splitter, access))))
            return false;
    }
    for (uint32_t i = 0; block_count > 0 && i < splitter->accesses.count; i++) {
        const SlotAccess *access = &splitter->accesses.items[i];
        for (uint32_t j = 0; !access->type && j < splitter->pieces.count; j++) {
            const Piece *piece = &splitter->pieces.items[j];
            if (overlaps(piece, access) && !can_split_along(splitter->fn, access, piece))
                return false;
        }
    }
    return true;
}

/* ---- Rewriting ---- */

static void plan_promotion(Splitter *splitter, NodeId access, const Piece *piece, uint64_t start)
{
    list_push(splitter->arena, &splitter->promotions, (Promotion){piece->variable, piece->type, start - piece->start});
    map_set(splitter->arena, &splitter->promotion_indices, access, splitter->promotions.count);
    splitter->flow = flow_of(splitter->fn, *splitter->arena);
    uint32_t index = splitter->flow->blocks[splitter->fn->nodes[access].block].order_index;
    if (node_op(splitter->fn, access) == OP_STORE && index > map_get(&splitter->last_writes, piece->variable))
        map_set(splitter->arena, &splitter->last_writes, piece->variable, index);
}

static void split_block_access(Splitter *splitter, const SlotAccess *access)
{
    Function *fn = splitter->fn;
    NodeId id = access->node;
    build_before(fn, id);
    for (uint32_t i = 0; i < splitter->pieces.count; i++) {
        const Piece *piece = &splitter->pieces.items[i];
        if (!overlaps(piece, access))
            continue;
        uint64_t start;
        Type type = shared_type(piece, access, &start);
        int64_t offset = (int64_t)(start - access->start);
        Access part =
            access_at_offset(aligned_access((uint64_t)1 << fn->nodes[id].access.alignment_log2), (uint64_t)offset);
        FoldHook *fold = fn->fold;
        NodeId source = node_op(fn, id) == OP_MEMSET ? NO_NODE : build_offset(fn, operand(fn, id, 1), offset);
        fn->fold = source ? NULL : fold; /* the load has to stay one */
        NodeId value = source ? build_load(fn, type, source, part) : build_repeated_byte(fn, operand(fn, id, 1), type);
        fn->fold = fold;
        NodeId store = build_store(fn, build_offset(fn, operand(fn, id, 0), offset), value, part);
        plan_promotion(splitter, access->address_index == 0 ? store : value, piece, start);
    }
    delete_node(fn, id);
}

typedef enum { SLOT_STAYS, SLOT_SPLIT, SLOT_WAITS } SlotOutcome;

/* A slot with untyped pieces waits, if allowed to, for the slots that it is copied to and from to give it types. */
static SlotOutcome split_slot(Splitter *splitter, NodeId slot, bool may_wait)
{
    Function *fn = splitter->fn;
    splitter->accesses.count = 0;
    if (!find_accesses(splitter, slot, 0, fn->slots.items[fn->nodes[slot].immediate].size, 0) ||
        !splitter->accesses.count)
        return SLOT_STAYS;
    qsort(splitter->accesses.items, splitter->accesses.count, sizeof(SlotAccess), compare_accesses);
    if (!find_typed_pieces(splitter))
        return SLOT_STAYS;
    bool can_split = can_split_blocks(splitter);
    if (may_wait && splitter->untyped_count > 0)
        return SLOT_WAITS;
    if (!can_split)
        return SLOT_STAYS;
    for (uint32_t i = 0; i < splitter->pieces.count; i++)
        splitter->pieces.items[i].variable = create_variable(splitter->variables, splitter->pieces.items[i].type);
    for (uint32_t i = 0; i < splitter->accesses.count; i++) {
        const SlotAccess *access = &splitter->accesses.items[i];
        if (access->type)
            plan_promotion(splitter, access->node, piece_at(splitter, access->start), access->start);
        else
            split_block_access(splitter, access);
    }
    return SLOT_SPLIT;
}

static void build_ladder(Splitter *splitter)
{
    const BlockFlow *blocks = splitter->flow->blocks;
    BlockId *far = splitter->far_dominators = arena_array(splitter->arena, BlockId, splitter->fn->block_count);
    far[ENTRY_BLOCK] = ENTRY_BLOCK;
    for (uint32_t i = 1; i < splitter->flow->order_count; i++) {
        BlockId block = splitter->flow->order[i], above = blocks[block].dominator;
        bool are_even = blocks[above].dominator_depth + blocks[far[far[above]]].dominator_depth ==
                        2 * blocks[far[above]].dominator_depth;
        far[block] = are_even ? far[far[above]] : above;
    }
}

/* The highest dominator of the block that comes after all writes, and so sees the same value; or else the block. A
 * search from the block itself would pass every join on the way, once for each variable. */
static BlockId nearest_to_writes(const Splitter *splitter, VariableId variable, BlockId block)
{
    const BlockFlow *blocks = splitter->flow->blocks;
    uint32_t last = map_get(&splitter->last_writes, variable);
    while (block != ENTRY_BLOCK && blocks[blocks[block].dominator].order_index > last) {
        BlockId far = splitter->far_dominators[block];
        block = blocks[far].order_index > last ? far : blocks[block].dominator;
    }
    return block;
}

static void promote(Splitter *splitter, NodeId id, Promotion promotion)
{
    Function *fn = splitter->fn;
    BlockId block = fn->nodes[id].block;
    build_before(fn, id);
    if (node_op(fn, id) == OP_LOAD) {
        NodeId whole = read_variable(splitter->variables, promotion.variable,
                                     nearest_to_writes(splitter, promotion.variable, block));
        replace_node(fn, id, build_extract_bytes(fn, whole, promotion.offset, node_type(fn, id)));
        return;
    }
    NodeId value = operand(fn, id, 1);
    if (type_bits(node_type(fn, value)) == type_bits(promotion.type))
        value = build_reinterpret(fn, promotion.type, value);
    else
        value = build_insert_bytes(fn, read_variable(splitter->variables, promotion.variable, block), promotion.offset,
                                   value);
    write_variable(splitter->variables, promotion.variable, block, value);
    delete_node(fn, id);
}

static void promote_all(Splitter *splitter)
{
    Function *fn = splitter->fn;
    const Flow *flow = splitter->flow;
    build_ladder(splitter);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        for (uint32_t j = 0; j < predecessor_count(fn, block); j++)
            if (flow->blocks[predecessor(fn, block, j)].order_index >= i)
                open_block(splitter->variables, block);
        for (NodeId id = after_phis(fn, block).before, next; id; id = next) {
            next = fn->nodes[id].next;
            uint32_t index = map_get(&splitter->promotion_indices, id);
            if (index)
                promote(splitter, id, splitter->promotions.items[index - 1]);
        }
    }
    for (uint32_t i = 0; i < flow->order_count; i++)
        seal_block(splitter->variables, flow->order[i]);
}

/* For a pointer that is only written through. */
static void remove_writes(Function *fn, NodeId slot, Arena scratch)
{
    NodeList pointers = {0};
    list_push(&scratch, &pointers, slot);
    for (uint32_t i = 0; i < pointers.count; i++)
        if (!is_pinned(fn, pointers.items[i]) && is_pointer(node_type(fn, pointers.items[i])))
            FOR_EACH_USE (fn, pointers.items[i], use)
                list_push(&scratch, &pointers, fn->uses[use].user);
    for (uint32_t i = 0; i < pointers.count; i++)
        if (is_pinned(fn, pointers.items[i]))
            delete_node(fn, pointers.items[i]);
}

bool promote_slots(Function *fn, Arena scratch)
{
    if (fn->slots.count == 0)
        return false;
    Splitter splitter = {.fn = fn, .arena = &scratch, .variables = create_variables(fn, &scratch)};
    Type pointer = pointer_in_space(fn->module, fn->module->target->stack_space);
    NodeList waiting = {0};
    bool has_changed = false;
    for (uint32_t i = 0; i < fn->slots.count; i++) {
        NodeId slot = find_node(fn, (NodeShape){OP_SLOT, 0, pointer, {i}}, NULL, 0);
        SlotOutcome outcome = slot ? split_slot(&splitter, slot, true) : SLOT_STAYS;
        has_changed |= outcome == SLOT_SPLIT;
        if (outcome == SLOT_WAITS)
            list_push(&scratch, &waiting, slot);
        if (slot && outcome == SLOT_STAYS && find_exposure(fn, slot, scratch) == EXPOSURE_WRITTEN) {
            remove_writes(fn, slot, scratch);
            has_changed = true;
        }
    }
    while (waiting.count > 0)
        has_changed |= split_slot(&splitter, list_pop(&waiting), false) == SLOT_SPLIT;
    if (splitter.promotions.count > 0)
        promote_all(&splitter);
    return has_changed;
}
