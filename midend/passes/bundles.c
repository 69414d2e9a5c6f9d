/* Follows the values of grouped stores down for as long as all lanes do the same thing. The scalar code is left as it
 * is, and what of it would then be dead is the gain. Accesses only ever move later. The work is bounded by the number
 * of bundles and the size of the window. */
#include "passes/bundles.h"

#include "passes/cost.h"
#include "passes/edges.h"

static const Address *address_of(Packer *packer, NodeId id)
{
    return &extent_of(&packer->aliases, id, 0).pointer->address;
}

/* Whether the access at `index` can wait until `place`. It need not mind a store that will wait longer. */
static bool can_sink(Packer *packer, uint32_t index, uint32_t place)
{
    Aliases *aliases = &packer->aliases;
    Extent extent = extent_of(aliases, packer->window[index], 0);
    bool is_store = node_op(packer->fn, packer->window[index]) == OP_STORE;
    for (uint32_t i = index + 1; i < place; i++) {
        NodeId other = packer->window[i];
        if (is_store && packer->is_read_wide[i])
            return false;
        if (other && packer->places[i] < place &&
            (may_write(aliases, other, delayed(extent)) || (is_store && may_read(aliases, other, extent))))
            return false;
    }
    return true;
}

/* ---- Planning ---- */

static Type type_of(const Function *fn, const Bundle *bundle)
{
    return vector_type(stored_lane(fn, bundle->lanes[0]), bundle->count);
}

static uint32_t find_lane(const NodeId *lanes, uint32_t count, NodeId id)
{
    uint32_t lane = 0;
    while (lane < count && lanes[lane] != id)
        lane++;
    return lane;
}

static Bundle *owner_of(Packer *packer, NodeId id)
{
    uint32_t index = map_get(&packer->owners, id) - 1;
    Bundle *bundle = index < packer->bundle_count ? &packer->bundles[index] : NULL;
    bool computes = bundle && (bundle->kind == BUNDLE_LOADED || bundle->kind == BUNDLE_COMPUTED);
    return computes && find_lane(bundle->lanes, bundle->count, id) < bundle->count ? bundle : NULL;
}

/* When there is no room, the last bundle is used again and the plan fails. */
static Bundle *add_bundle(Packer *packer, BundleKind kind, const NodeId *lanes, uint32_t count)
{
    packer->is_impossible |= packer->bundle_count == MAX_BUNDLES;
    packer->bundle_count += packer->bundle_count < MAX_BUNDLES;
    Bundle *bundle = &packer->bundles[packer->bundle_count - 1];
    bundle->kind = kind;
    bundle->count = count;
    bundle->vector = NO_NODE;
    memcpy(bundle->lanes, lanes, count * sizeof *lanes);
    for (uint32_t i = 0; i < count && (kind == BUNDLE_LOADED || kind == BUNDLE_COMPUTED); i++) {
        map_set(packer->aliases.arena, &packer->owners, lanes[i], packer->bundle_count);
        map_set(packer->aliases.arena, &packer->releases, lanes[i], 0);
    }
    return bundle;
}

/* A bundle of the loads in the order of their addresses, if they are each element of one vector. */
static Bundle *plan_loads(Packer *packer, const NodeId *loads, uint32_t count)
{
    const Function *fn = packer->fn;
    int64_t lowest = INT64_MAX;
    uint32_t indices[MAX_LANES], last = 0, size = type_bytes(node_type(fn, loads[0]));
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = find_lane(packer->window, packer->window_count, loads[i]);
        if (indices[i] == packer->window_count || !is_plain(fn, loads[i], OP_LOAD) ||
            !have_same_variable_part(address_of(packer, loads[0]), address_of(packer, loads[i])))
            return NULL;
        lowest = address_of(packer, loads[i])->offset < lowest ? address_of(packer, loads[i])->offset : lowest;
        last = indices[i] > last ? indices[i] : last;
    }
    NodeId sorted[MAX_LANES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t distance = (uint64_t)address_of(packer, loads[i])->offset - (uint64_t)lowest;
        if (distance % size != 0 || distance / size >= count || sorted[distance / size] ||
            !can_sink(packer, indices[i], last))
            return NULL;
        sorted[distance / size] = loads[i];
    }
    Bundle *bundle = add_bundle(packer, BUNDLE_LOADED, sorted, count);
    bundle->last_load = packer->window[last];
    packer->gain -= (int)operation_cost(fn, OP_LOAD, type_of(fn, bundle));
    return bundle;
}

/* Additions and subtractions may share a bundle: both are done, and each lane takes its own. */
static Opcode family_of(const Function *fn, NodeId id)
{
    return node_op(fn, id) == OP_FSUB ? OP_FADD : node_op(fn, id) == OP_SUB ? OP_ADD : node_op(fn, id);
}

static bool are_alike(Packer *packer, const NodeId *lanes, uint32_t count)
{
    const Function *fn = packer->fn;
    for (uint32_t i = 0; i < count; i++)
        if (family_of(fn, lanes[i]) != family_of(fn, lanes[0]) || !works_on_lanes(fn, lanes[i]) ||
            node_type(fn, operand(fn, lanes[i], 0)) != node_type(fn, operand(fn, lanes[0], 0)) ||
            (!has_one_use(fn, lanes[i]) &&
             (!packer->shares_values || owner_of(packer, lanes[i]) || find_lane(lanes, i, lanes[i]) < i)))
            return false;
    return true;
}

/* The first lane with another operation than lane 0, or else 0. */
static uint32_t find_odd_lane(const Function *fn, const Bundle *bundle)
{
    for (uint32_t i = 1; i < bundle->count; i++)
        if (node_op(fn, bundle->lanes[i]) != node_op(fn, bundle->lanes[0]))
            return i;
    return 0;
}

static bool commutes(const Function *fn, NodeId id)
{
    return operation_of(fn->module, node_op(fn, id))->is_commutative;
}

static int operand_likeness(Packer *packer, NodeId first, NodeId second, bool is_swapped, unsigned depth);

/* How well two values would go in neighbouring lanes. */
static int likeness(Packer *packer, NodeId first, NodeId second, unsigned depth)
{
    const Function *fn = packer->fn;
    if (first == second || family_of(fn, first) != family_of(fn, second))
        return first == second ? 3 : 0;
    if (node_op(fn, first) == OP_LOAD)
        return have_same_variable_part(address_of(packer, first), address_of(packer, second)) ? 3 : 1;
    if (depth == 0 || !works_on_lanes(fn, first))
        return 1;
    if (operand_count(fn, first) == 1)
        return 1 + likeness(packer, operand(fn, first, 0), operand(fn, second, 0), depth - 1);
    int straight = operand_likeness(packer, first, second, false, depth - 1);
    int swapped = commutes(fn, second) ? operand_likeness(packer, first, second, true, depth - 1) : 0;
    return 1 + (straight > swapped ? straight : swapped);
}

static int operand_likeness(Packer *packer, NodeId first, NodeId second, bool is_swapped, unsigned depth)
{
    const Function *fn = packer->fn;
    return likeness(packer, operand(fn, first, 0), operand(fn, second, is_swapped), depth) +
           likeness(packer, operand(fn, first, 1), operand(fn, second, !is_swapped), depth);
}

static unsigned gathering_cost(Packer *packer, const NodeId *lanes, Type type)
{
    const Function *fn = packer->fn;
    bool is_hoisted = packer->loop != NO_LOOP;
    uint32_t variable_count = 0, same_count = 0;
    for (uint32_t i = 0; i < lane_count(type); i++) {
        is_hoisted = is_hoisted && is_invariant(&packer->origins, packer->loop, lanes[i]);
        variable_count += !is_constant(fn, lanes[i]);
        same_count += lanes[i] == lanes[0];
    }
    if (variable_count == 0 || is_hoisted)
        return same_count < lane_count(type);
    if (same_count == lane_count(type) && node_op(fn, lanes[0]) == OP_LOAD)
        return 1;
    return same_count == lane_count(type) ? operation_cost(fn, OP_SPLAT, type)
                                          : variable_count * (1 + operation_cost(fn, OP_INSERT, type));
}

static Bundle *plan_bundle(Packer *packer, const NodeId *lanes, uint32_t count);

static Bundle *plan_operation(Packer *packer, const NodeId *lanes, uint32_t count)
{
    enum { LOOK_AHEAD = 2 };
    const Function *fn = packer->fn;
    Bundle *bundle = add_bundle(packer, BUNDLE_COMPUTED, lanes, count);
    uint32_t odd_lane = find_odd_lane(fn, bundle);
    packer->gain -= (int)lanes_cost(fn, lanes[0], count) * (odd_lane ? 2 : 1);
    NodeId model = lanes[commutes(fn, lanes[0]) ? odd_lane : 0], operands[MAX_LANES];
    uint64_t swaps = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        if (lanes[lane] != model && commutes(fn, lanes[lane]) &&
            operand_likeness(packer, model, lanes[lane], true, LOOK_AHEAD) >
                operand_likeness(packer, model, lanes[lane], false, LOOK_AHEAD))
            swaps |= (uint64_t)1 << lane;
    for (uint32_t i = 0; i < operand_count(fn, model) && !packer->is_impossible; i++) {
        for (uint32_t lane = 0; lane < count; lane++)
            operands[lane] = operand(fn, lanes[lane], i < 2 ? i ^ (swaps >> lane & 1) : i);
        bundle->operands[i] = plan_bundle(packer, operands, count);
    }
    return bundle;
}

static bool holds_all(const Bundle *bundle, const NodeId *lanes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (find_lane(bundle->lanes, bundle->count, lanes[i]) == bundle->count)
            return false;
    return bundle->count == count && lanes[0] != lanes[1];
}

static Bundle *plan_bundle(Packer *packer, const NodeId *lanes, uint32_t count)
{
    const Function *fn = packer->fn;
    Type type = vector_type(stored_lane(fn, lanes[0]), count);
    Bundle *source = owner_of(packer, lanes[0]);
    source = source && holds_all(source, lanes, count) ? source : NULL;
    if (!source && node_op(fn, lanes[0]) == OP_LOAD)
        source = plan_loads(packer, lanes, count);
    if (source && memcmp(source->lanes, lanes, count * sizeof *lanes) == 0)
        return source;
    if (source) {
        packer->is_impossible |= lane_type(type) == TYPE_I1;
        packer->gain--;
        Bundle *bundle = add_bundle(packer, BUNDLE_PERMUTED, lanes, count);
        bundle->operands[0] = source;
        return bundle;
    }
    if (packer->bundle_count < MAX_BUNDLES * 3 / 4 && are_alike(packer, lanes, count))
        return plan_operation(packer, lanes, count);
    packer->is_impossible |= lane_type(type) == TYPE_I1;
    for (Bundle *other = packer->bundles; other < packer->bundles + packer->bundle_count; other++)
        if (other->count == count && memcmp(other->lanes, lanes, count * sizeof *lanes) == 0)
            return other;
    packer->gain -= (int)gathering_cost(packer, lanes, type);
    return add_bundle(packer, BUNDLE_GATHERED, lanes, count);
}

/* Plays through the loss of some uses of a scalar, or with a negative number their gain. */
static void release(Packer *packer, NodeId id, int uses)
{
    const Function *fn = packer->fn;
    if (!owner_of(packer, id))
        return;
    packer->releases.items[id] += (uint32_t)uses;
    if (packer->releases.items[id] != fn->nodes[id].use_count)
        return;
    packer->gain += (int)node_cost(fn, id);
    for (uint32_t i = 0; !is_pinned(fn, id) && i < operand_count(fn, id); i++)
        release(packer, operand(fn, id, i), 1);
}

static void count_dead_scalars(Packer *packer, Bundle *const *roots, uint32_t count)
{
    for (const Bundle *bundle = packer->bundles; bundle < packer->bundles + packer->bundle_count; bundle++)
        for (uint32_t i = 0; bundle->kind == BUNDLE_GATHERED && i < bundle->count; i++)
            release(packer, bundle->lanes[i], -1);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t lane = 0; lane < roots[i]->count; lane++)
            release(packer, roots[i]->lanes[lane], 1);
}

uint32_t last_store(StoreGroup group)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < group.count; i++)
        last = group.stores[i] > last ? group.stores[i] : last;
    return last;
}

static bool can_gather_stores(Packer *packer, const StoreGroup *groups, uint32_t count)
{
    for (uint32_t i = 0; i < packer->window_count; i++)
        packer->places[i] = (uint8_t)i;
    for (const StoreGroup *group = groups; group < groups + count; group++)
        for (uint32_t i = 0, last = last_store(*group); i < group->count; i++)
            packer->places[group->stores[i]] = (uint8_t)last;
    for (uint32_t i = 0; i < packer->window_count; i++)
        if (packer->places[i] > i && !can_sink(packer, i, packer->places[i]))
            return false;
    return true;
}

static Bundle *plan_group(Packer *packer, StoreGroup group)
{
    const Function *fn = packer->fn;
    NodeId values[MAX_LANES] = {0};
    for (uint32_t i = 0; i < group.count; i++)
        values[i] = operand(fn, packer->window[group.stores[i]], 1);
    Bundle *root = plan_bundle(packer, values, group.count);
    packer->gain += (int)group.count - (int)operation_cost(fn, OP_STORE, type_of(fn, root));
    /* An integer register does as well for so few constants. */
    packer->is_impossible |= root->kind == BUNDLE_GATHERED && type_bits(type_of(fn, root)) == MIN_STORE_BITS;
    return root;
}

/* ---- Building ---- */

static NodeId build_gathered(Function *fn, const NodeId *lanes, Type type)
{
    Wide constants[MAX_LANES];
    uint32_t same_count = 0;
    for (uint32_t i = 0; i < lane_count(type); i++) {
        constants[i] = is_constant(fn, lanes[i]) ? fn->nodes[lanes[i]].immediate : 0;
        same_count += lanes[i] == lanes[0];
    }
    if (same_count == lane_count(type) && !is_constant(fn, lanes[0]))
        return BUILD(fn, OP_SPLAT, type, build_reinterpret(fn, lane_type(type), lanes[0]));
    NodeId vector = build_constant_lanes(fn, type, constants);
    for (uint32_t i = 0; i < lane_count(type); i++)
        if (!is_constant(fn, lanes[i]))
            vector = build_insert(fn, vector, build_reinterpret(fn, lane_type(type), lanes[i]), i);
    return vector;
}

/* The lanes may be fields of different types. */
static Access untyped_access(const Function *fn, NodeId id)
{
    return aligned_access((uint64_t)1 << fn->nodes[id].access.alignment_log2);
}

static NodeId vector_of(Function *fn, Bundle *bundle);

/* The operation of one lane, done in all. */
static NodeId build_like_lane(Function *fn, Bundle *bundle, uint32_t lane, uint8_t flags)
{
    NodeId model = bundle->lanes[lane], operands[MAX_LANEWISE_OPERANDS] = {0};
    for (uint32_t i = 0; i < operand_count(fn, model); i++)
        operands[i] = vector_of(fn, bundle->operands[i]);
    return build_node(fn, (NodeShape){.op = node_op(fn, model), .flags = flags, .type = type_of(fn, bundle)}, operands,
                      operand_count(fn, model));
}

static NodeId build_operation(Function *fn, Bundle *bundle)
{
    uint8_t flags = UINT8_MAX, choices[MAX_LANES];
    for (uint32_t i = 0; i < bundle->count; i++) {
        flags &= fn->nodes[bundle->lanes[i]].flags;
        choices[i] = (uint8_t)(node_op(fn, bundle->lanes[i]) == node_op(fn, bundle->lanes[0]) ? i : bundle->count + i);
    }
    uint32_t odd_lane = find_odd_lane(fn, bundle);
    if (!odd_lane)
        return build_like_lane(fn, bundle, 0, flags);
    NodeId first = build_like_lane(fn, bundle, 0, 0);
    return build_shuffle(fn, first, build_like_lane(fn, bundle, odd_lane, 0), choices, bundle->count);
}

static NodeId build_permuted(Function *fn, Bundle *bundle)
{
    Bundle *source = bundle->operands[0];
    uint8_t order[MAX_LANES];
    for (uint32_t i = 0; i < bundle->count; i++)
        order[i] = (uint8_t)find_lane(source->lanes, source->count, bundle->lanes[i]);
    NodeId vector = vector_of(fn, source);
    return build_shuffle(fn, vector, vector, order, bundle->count);
}

static NodeId vector_of(Function *fn, Bundle *bundle)
{
    if (!bundle->vector)
        bundle->vector = bundle->kind == BUNDLE_GATHERED   ? build_gathered(fn, bundle->lanes, type_of(fn, bundle))
                         : bundle->kind == BUNDLE_PERMUTED ? build_permuted(fn, bundle)
                                                           : build_operation(fn, bundle);
    return bundle->vector;
}

static void build_loads(Packer *packer)
{
    Function *fn = packer->fn;
    for (Bundle *bundle = packer->bundles; bundle < packer->bundles + packer->bundle_count; bundle++) {
        if (bundle->kind == BUNDLE_LOADED) {
            build_before(fn, bundle->last_load);
            bundle->vector = build_load(fn, type_of(fn, bundle), operand(fn, bundle->lanes[0], 0),
                                        untyped_access(fn, bundle->lanes[0]));
            packer->is_read_wide[find_lane(packer->window, packer->window_count, bundle->last_load)] = true;
        }
    }
}

static void build_group(Packer *packer, StoreGroup group, Bundle *root)
{
    Function *fn = packer->fn;
    NodeId lowest = packer->window[group.stores[0]];
    build_before(fn, packer->window[last_store(group)]);
    NodeId store = build_store(fn, operand(fn, lowest, 0), vector_of(fn, root), untyped_access(fn, lowest));
    for (uint32_t i = 0; i < group.count; i++) {
        delete_node(fn, packer->window[group.stores[i]]);
        packer->window[group.stores[i]] = NO_NODE;
    }
    packer->window[last_store(group)] = store;
}

bool pack_groups(Packer *packer, const StoreGroup *groups, uint32_t count)
{
    if (!can_gather_stores(packer, groups, count))
        return false;
    Bundle *roots[WINDOW_SIZE / 2];
    packer->bundle_count = 0;
    packer->gain = 0;
    packer->shares_values = count > 1;
    packer->is_impossible = false;
    for (uint32_t i = 0; i < count && !packer->is_impossible; i++)
        roots[i] = plan_group(packer, groups[i]);
    if (packer->is_impossible)
        return false;
    count_dead_scalars(packer, roots, count);
    if (packer->gain <= 0)
        return false;
    build_loads(packer);
    for (uint32_t i = 0; i < count; i++)
        build_group(packer, groups[i], roots[i]);
    return true;
}
