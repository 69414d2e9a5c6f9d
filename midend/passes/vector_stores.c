/* Vectorises straight-line code, after Larsen and Amarasinghe's superword parallelism (2000). Stores to neighbouring
 * places are the seeds; their values are followed down for as long as all lanes do the same thing. The vector code goes
 * where the last of the stores was. Stores are taken a window at a time, so the work for each is bounded. */
#include "analysis/alias.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/lanes.h"
#include "passes/transforms.h"

enum { WINDOW_SIZE = 96, MAX_BUNDLES = 48, MIN_STORE_BITS = 64, NO_GAIN = -1000 };

typedef enum { BUNDLE_GATHERED, BUNDLE_LOADED, BUNDLE_COMPUTED } BundleKind;

typedef struct {
    BundleKind kind;
    NodeId lanes[MAX_LANES];
    uint32_t operands[MAX_LANEWISE_OPERANDS];
} Bundle;

typedef struct {
    Function *fn;
    Aliases aliases;
    NodeId window[WINDOW_SIZE]; /* consecutive pinned nodes; NO_NODE for a store that has gone */
    uint32_t window_count;

    uint32_t stores[MAX_LANES]; /* indices into the window, by address */
    uint32_t lanes, last_store;
    Bundle bundles[MAX_BUNDLES];
    uint32_t bundle_count;
    int gain;
} Packer;

static const Address *address_of(Packer *packer, NodeId id)
{
    return &extent_of(&packer->aliases, id, 0).pointer->address;
}

/* Pointers travel in lanes as integers. */
static Type stored_lane(const Function *fn, NodeId id)
{
    Type type = accessed_type(fn, id);
    return is_pointer(type) ? as_integer(type) : type;
}

static bool is_in_group(const Packer *packer, uint32_t index)
{
    for (uint32_t i = 0; i < packer->lanes; i++)
        if (packer->stores[i] == index)
            return true;
    return false;
}

/* Whether an access can wait until the group's last store. */
static bool can_sink(Packer *packer, NodeId id)
{
    const Function *fn = packer->fn;
    Extent extent = extent_of(&packer->aliases, id, 0);
    bool is_store = node_op(fn, id) == OP_STORE;
    for (uint32_t i = packer->last_store + 1; i-- > 0;) {
        NodeId other = packer->window[i];
        if (other == id)
            return true;
        if (other && !is_in_group(packer, i) &&
            (may_write(&packer->aliases, other, extent) || (is_store && may_read(&packer->aliases, other, extent))))
            return false;
    }
    return false;
}

/* The lane with the lowest address, if the lanes load each element of one vector; else `lanes`. */
static uint32_t find_lowest_load(Packer *packer, const NodeId *loads)
{
    uint32_t lowest = 0, size = type_bytes(node_type(packer->fn, loads[0]));
    for (uint32_t i = 0; i < packer->lanes; i++) {
        if (!is_plain(packer->fn, loads[i], OP_LOAD) ||
            !have_same_variable_part(address_of(packer, loads[0]), address_of(packer, loads[i])))
            return packer->lanes;
        lowest = address_of(packer, loads[i])->offset < address_of(packer, loads[lowest])->offset ? i : lowest;
    }
    uint64_t seen = 0;
    for (uint32_t i = 0; i < packer->lanes; i++) {
        uint64_t distance =
            (uint64_t)address_of(packer, loads[i])->offset - (uint64_t)address_of(packer, loads[lowest])->offset;
        if (distance % size != 0 || distance / size >= packer->lanes || !can_sink(packer, loads[i]))
            return packer->lanes;
        seen |= (uint64_t)1 << distance / size;
    }
    return seen == low_mask(packer->lanes) ? lowest : packer->lanes;
}

static bool are_alike(const Function *fn, const NodeId *lanes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!works_on_lanes(fn, lanes[i]) || node_op(fn, lanes[i]) != node_op(fn, lanes[0]) ||
            node_type(fn, operand(fn, lanes[i], 0)) != node_type(fn, operand(fn, lanes[0], 0)))
            return false;
    return true;
}

/* How well two values would go in neighbouring lanes. */
static int likeness(Packer *packer, NodeId first, NodeId second, unsigned depth)
{
    const Function *fn = packer->fn;
    if (first == second || node_op(fn, first) != node_op(fn, second))
        return first == second ? 3 : 0;
    if (node_op(fn, first) == OP_LOAD)
        return have_same_variable_part(address_of(packer, first), address_of(packer, second)) ? 3 : 1;
    bool goes_on = depth > 0 && works_on_lanes(fn, first);
    return 1 + (goes_on ? likeness(packer, operand(fn, first, 0), operand(fn, second, 0), depth - 1) : 0);
}

static NodeId lane_operand(Packer *packer, const Bundle *bundle, uint32_t lane, uint32_t index)
{
    const Function *fn = packer->fn;
    NodeId id = bundle->lanes[lane], model = bundle->lanes[0];
    if (index > 1 || !operation_of(fn->module, node_op(fn, id))->is_commutative)
        return operand(fn, id, index);
    int scores[2];
    for (uint32_t swap = 0; swap < 2; swap++)
        scores[swap] = likeness(packer, operand(fn, model, 0), operand(fn, id, swap), 2) +
                       likeness(packer, operand(fn, model, 1), operand(fn, id, !swap), 2);
    return operand(fn, id, index ^ (scores[1] > scores[0]));
}

static unsigned gathering_cost(const Packer *packer, const NodeId *lanes, Type type)
{
    const Function *fn = packer->fn;
    uint32_t variable_count = 0, same_count = 0;
    for (uint32_t i = 0; i < packer->lanes; i++) {
        variable_count += !is_constant(fn, lanes[i]);
        same_count += lanes[i] == lanes[0];
    }
    if (variable_count == 0)
        return same_count < packer->lanes;
    return same_count == packer->lanes ? operation_cost(fn, OP_SPLAT, type)
                                       : variable_count * (1 + operation_cost(fn, OP_INSERT, type));
}

/* Plans the bundle, whose lanes are set, and those below it. `are_freed`: the scalars above it will go. */
static void plan_bundle(Packer *packer, Bundle *bundle, bool are_freed)
{
    const Function *fn = packer->fn;
    NodeId first = bundle->lanes[0];
    Type type = vector_type(stored_lane(fn, first), packer->lanes);
    for (uint32_t i = 0; i < packer->lanes; i++)
        are_freed &= has_one_use(fn, bundle->lanes[i]);
    bundle->kind = BUNDLE_GATHERED;
    if (node_op(fn, first) == OP_LOAD && find_lowest_load(packer, bundle->lanes) < packer->lanes) {
        bundle->kind = BUNDLE_LOADED;
        packer->gain += (are_freed ? (int)packer->lanes : 0) - (int)operation_cost(fn, OP_LOAD, type);
    } else if (are_freed && are_alike(fn, bundle->lanes, packer->lanes) &&
               packer->bundle_count + operand_count(fn, first) <= MAX_BUNDLES) {
        bundle->kind = BUNDLE_COMPUTED;
        packer->gain += (int)(packer->lanes * node_cost(fn, first)) - (int)lanes_cost(fn, first, packer->lanes);
        for (uint32_t i = 0; i < operand_count(fn, first); i++) {
            bundle->operands[i] = packer->bundle_count++;
            for (uint32_t lane = 0; lane < packer->lanes; lane++)
                packer->bundles[bundle->operands[i]].lanes[lane] = lane_operand(packer, bundle, lane, i);
        }
        for (uint32_t i = 0; i < operand_count(fn, first); i++)
            plan_bundle(packer, &packer->bundles[bundle->operands[i]], true);
    } else {
        packer->gain -= lane_type(type) == TYPE_I1 ? -NO_GAIN : (int)gathering_cost(packer, bundle->lanes, type);
    }
}

static NodeId build_gathered(Packer *packer, const NodeId *lanes, Type type)
{
    Function *fn = packer->fn;
    Wide constants[MAX_LANES];
    uint32_t same_count = 0;
    for (uint32_t i = 0; i < packer->lanes; i++) {
        constants[i] = is_constant(fn, lanes[i]) ? fn->nodes[lanes[i]].immediate : 0;
        same_count += lanes[i] == lanes[0];
    }
    if (same_count == packer->lanes && !is_constant(fn, lanes[0]))
        return BUILD(fn, OP_SPLAT, type, build_reinterpret(fn, lane_type(type), lanes[0]));
    NodeId vector = build_constant_lanes(fn, type, constants);
    for (uint32_t i = 0; i < packer->lanes; i++)
        if (!is_constant(fn, lanes[i]))
            vector = build_insert(fn, vector, build_reinterpret(fn, lane_type(type), lanes[i]), i);
    return vector;
}

/* The lanes may be fields of different types. */
static Access untyped_access(const Function *fn, NodeId id)
{
    return aligned_access((uint64_t)1 << fn->nodes[id].access.alignment_log2);
}

static NodeId build_bundle(Packer *packer, const Bundle *bundle)
{
    Function *fn = packer->fn;
    NodeId first = bundle->lanes[0];
    Type type = vector_type(stored_lane(fn, first), packer->lanes);
    if (bundle->kind == BUNDLE_GATHERED)
        return build_gathered(packer, bundle->lanes, type);
    if (bundle->kind == BUNDLE_LOADED) {
        NodeId lowest = bundle->lanes[find_lowest_load(packer, bundle->lanes)];
        NodeId vector = build_load(fn, type, operand(fn, lowest, 0), untyped_access(fn, lowest));
        uint8_t order[MAX_LANES];
        for (uint32_t i = 0; i < packer->lanes; i++)
            order[i] = (uint8_t)((address_of(packer, bundle->lanes[i])->offset - address_of(packer, lowest)->offset) /
                                 type_bytes(lane_type(type)));
        return build_shuffle(fn, vector, vector, order, packer->lanes);
    }
    NodeShape shape = {.op = node_op(fn, first), .flags = UINT8_MAX, .type = type};
    NodeId operands[MAX_LANEWISE_OPERANDS];
    for (uint32_t i = 0; i < packer->lanes; i++)
        shape.flags &= fn->nodes[bundle->lanes[i]].flags;
    for (uint32_t i = 0; i < operand_count(fn, first); i++)
        operands[i] = build_bundle(packer, &packer->bundles[bundle->operands[i]]);
    return build_node(fn, shape, operands, operand_count(fn, first));
}

static bool pack_stores(Packer *packer)
{
    Function *fn = packer->fn;
    NodeId lowest = packer->window[packer->stores[0]];
    packer->last_store = 0;
    for (uint32_t i = 0; i < packer->lanes; i++) {
        packer->bundles[0].lanes[i] = operand(fn, packer->window[packer->stores[i]], 1);
        packer->last_store = packer->stores[i] > packer->last_store ? packer->stores[i] : packer->last_store;
    }
    for (uint32_t i = 0; i < packer->lanes; i++)
        if (!can_sink(packer, packer->window[packer->stores[i]]))
            return false;
    packer->bundle_count = 1;
    packer->gain =
        (int)packer->lanes - (int)operation_cost(fn, OP_STORE, vector_type(stored_lane(fn, lowest), packer->lanes));
    plan_bundle(packer, &packer->bundles[0], true);
    /* An integer register does as well for so few constants. */
    bool is_small = packer->lanes * lane_bits(stored_lane(fn, lowest)) == MIN_STORE_BITS;
    if (packer->gain <= 0 || (is_small && packer->bundles[0].kind == BUNDLE_GATHERED))
        return false;
    build_before(fn, packer->window[packer->last_store]);
    NodeId store =
        build_store(fn, operand(fn, lowest, 0), build_bundle(packer, &packer->bundles[0]), untyped_access(fn, lowest));
    for (uint32_t i = 0; i < packer->lanes; i++) {
        delete_node(fn, packer->window[packer->stores[i]]);
        packer->window[packer->stores[i]] = NO_NODE;
    }
    packer->window[packer->last_store] = store;
    return true;
}

static bool is_seed(const Function *fn, NodeId id)
{
    return is_plain(fn, id, OP_STORE) && can_be_lane(stored_lane(fn, id)) && stored_lane(fn, id) != TYPE_I1;
}

/* The index of a store of the same type that many elements from the one at `index`, or the window's count. */
static uint32_t find_neighbour(Packer *packer, uint32_t index, int64_t elements)
{
    const Function *fn = packer->fn;
    NodeId store = packer->window[index];
    const Address *address = address_of(packer, store);
    uint64_t offset = (uint64_t)address->offset + (uint64_t)elements * type_bytes(stored_lane(fn, store));
    uint32_t i = 0;
    for (; i < packer->window_count; i++) {
        NodeId other = packer->window[i];
        if (is_seed(fn, other) && (uint64_t)address_of(packer, other)->offset == offset &&
            stored_lane(fn, other) == stored_lane(fn, store) &&
            have_same_variable_part(address, address_of(packer, other)))
            break;
    }
    return i;
}

/* Packs what it can of the run of neighbouring stores that starts at `index`, widest first. */
static bool pack_run(Packer *packer, uint32_t index)
{
    uint32_t run[WINDOW_SIZE], count = 0, bits = lane_bits(stored_lane(packer->fn, packer->window[index]));
    for (; index < packer->window_count; index = find_neighbour(packer, index, 1))
        run[count++] = index;
    bool has_changed = false;
    for (uint32_t start = 0; start < count; start += packer->lanes) {
        for (packer->lanes = vector_bits(packer->fn) / bits; packer->lanes * bits >= MIN_STORE_BITS;
             packer->lanes /= 2) {
            if (start + packer->lanes > count)
                continue;
            memcpy(packer->stores, run + start, packer->lanes * sizeof *run);
            if (pack_stores(packer))
                break;
        }
        bool is_packed = packer->lanes * bits >= MIN_STORE_BITS;
        has_changed |= is_packed;
        packer->lanes = is_packed ? packer->lanes : 1;
    }
    return has_changed;
}

static bool pack_window(Packer *packer)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < packer->window_count; i++)
        if (is_seed(packer->fn, packer->window[i]) && find_neighbour(packer, i, -1) == packer->window_count)
            has_changed |= pack_run(packer, i);
    return has_changed;
}

bool vectorise_stores(Function *fn, Arena scratch)
{
    if (!vector_bits(fn))
        return false;
    Packer *packer = arena_raw_array(&scratch, Packer, 1);
    packer->fn = fn;
    packer->aliases = (Aliases){.fn = fn, .arena = &scratch};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        uint32_t store_count = packer->window_count = 0;
        FOR_EACH_NODE (fn, block, id) {
            bool ends_window = packer->window_count == WINDOW_SIZE || !fn->nodes[id].next || node_op(fn, id) == OP_CALL;
            if (ends_window) {
                has_changed |= store_count > 1 && pack_window(packer);
                store_count = packer->window_count = 0;
            }
            if (touches_memory(fn, id)) {
                packer->window[packer->window_count++] = id;
                store_count += node_op(fn, id) == OP_STORE;
            }
        }
    }
    return has_changed;
}
