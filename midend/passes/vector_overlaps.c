/* Finds when a vector loop would run two accesses to the same bytes in another order than the loop it replaces. Where
 * neither alias analysis nor constant distances settle that, it builds a test for run time, as it does for an unsigned
 * index that might wrap. */
#include "ir/builder.h"
#include "passes/vector_plan.h"

enum { MAX_OVERLAP_TESTS = 8, MAX_CLUSTER_DISTANCE = 1 << 16 };

/* The accesses of one kind that keep a constant distance from each other, which one test can serve. */
typedef struct {
    NodeId first_byte; /* in the first iteration */
    int64_t spread;    /* from there to the last of the groups */
    uint32_t size;     /* of the largest access */
} Cluster;

static Cluster find_cluster(const VectorPlan *plan, const VectorAccess *access)
{
    Function *fn = plan->loop->fn;
    int64_t low = 0, high = -MAX_CLUSTER_DISTANCE - MAX_LANES;
    uint32_t size = 0;
    for (const VectorAccess *other = plan->accesses; other < plan->accesses + plan->access_count; other++) {
        uint64_t distance = other->address.offset - access->address.offset;
        if (other->address.start != access->address.start || other->address.step != access->address.step ||
            node_op(fn, other->node) != node_op(fn, access->node) ||
            distance + MAX_CLUSTER_DISTANCE > 2 * MAX_CLUSTER_DISTANCE)
            continue;
        int64_t start = (int64_t)distance - (int64_t)other->position * other->size;
        low = start < low ? start : low;
        high = start > high ? start : high;
        size = other->size > size ? other->size : size;
    }
    NodeId address = build_offset(fn, access->address.start, (int64_t)(access->address.offset + (uint64_t)low));
    return (Cluster){build_cast(fn, OP_PTRTOINT, TYPE_I64, address), high - low, size};
}

/* The lowest byte that the access's cluster touches in the whole loop, or the one after the highest. */
static NodeId build_limit(const VectorPlan *plan, const VectorAccess *access, bool is_end)
{
    Function *fn = plan->loop->fn;
    Cluster cluster = find_cluster(plan, access);
    int64_t offset = access->is_backward || (is_end && !access->stride) ? cluster.size : 0;
    NodeId start = build_offset(fn, cluster.first_byte, is_end ? offset + cluster.spread : offset);
    return is_end == access->is_backward
               ? start
               : build_binary(fn, OP_ADD, start, build_binary(fn, OP_MUL, plan->count, access->address.step));
}

/* Whether `distance` lies strictly between the bounds. */
static NodeId build_range_test(Function *fn, NodeId distance, int64_t below, int64_t above)
{
    return build_compare(fn, OP_ULT, build_offset(fn, distance, -below - 1),
                         build_integer(fn, TYPE_I64, above - below - 1));
}

/* Vectors run `early`, for all their iterations, before `late`. That is wrong if it touches what `late` does in an
 * iteration that is at least `least_lead` earlier, which is negative if the two may also run the other way round. */
static NodeId build_overlap_test(const VectorPlan *plan, const VectorAccess *early, const VectorAccess *late,
                                 int64_t least_lead)
{
    Function *fn = plan->loop->fn;
    /* Addresses are taken as signed, since the range of a masked access may start outside its array, below zero. */
    if (early->address.step != late->address.step)
        return build_binary(fn, OP_AND,
                            build_compare(fn, OP_SLT, build_limit(plan, early, false), build_limit(plan, late, true)),
                            build_compare(fn, OP_SLT, build_limit(plan, late, false), build_limit(plan, early, true)));
    Address from = decompose_address(fn, build_first_value(fn, early->address));
    Address to = decompose_address(fn, build_first_value(fn, late->address));
    int64_t step = constant_step(fn, early->address);
    if (!have_same_variable_part(&from, &to)) {
        Cluster before = find_cluster(plan, early), after = find_cluster(plan, late);
        int64_t reach = (step < 0 ? -step : step) * plan->lanes;
        return build_range_test(fn, build_binary(fn, OP_SUB, after.first_byte, before.first_byte),
                                (step < 0 || plan->has_store_groups ? -reach : 0) - after.spread,
                                (step > 0 || plan->has_store_groups ? reach : 0) + before.spread);
    }
    for (int64_t lead = least_lead; lead < plan->lanes; lead++) {
        uint64_t distance = (uint64_t)to.offset - (uint64_t)from.offset - (uint64_t)(lead * step);
        if (distance < early->size || -distance < late->size)
            return build_constant(fn, TYPE_I1, true);
    }
    return build_constant(fn, TYPE_I1, false);
}

/* `first` comes before `second` in the loop. */
static NodeId build_pair_test(const VectorPlan *plan, const VectorAccess *first, const VectorAccess *second)
{
    Function *fn = plan->loop->fn;
    bool first_stores = node_op(fn, first->node) == OP_STORE, second_stores = node_op(fn, second->node) == OP_STORE;
    if (!first_stores && !second_stores)
        return build_constant(fn, TYPE_I1, false);
    /* A later iteration's `first` will run before `second`, except that loads always precede groups of stores. */
    Extent extent = extent_of(plan->aliases, second->node, 0);
    bool waits_for_store = first_stores && (second_stores || !plan->has_store_groups);
    if (are_always_apart(plan->aliases, extent_of(plan->aliases, first->node, 0),
                         waits_for_store ? delayed(extent) : extent))
        return build_constant(fn, TYPE_I1, false);
    if (!plan->has_store_groups || !first_stores)
        return build_overlap_test(plan, first, second, 1);
    return build_overlap_test(plan, second, first, second_stores ? 1 - (int64_t)plan->lanes : 0);
}

/* Whether the access's index leaves 32 bits. The count is tested too, so that the product cannot overflow. */
static NodeId build_wrap_test(const VectorPlan *plan, const VectorAccess *access)
{
    Function *fn = plan->loop->fn;
    NodeId distance = build_with_integer(fn, OP_MUL, build_offset(fn, plan->count, -1), access->index_step);
    NodeId ends = build_binary(fn, OP_OR, access->first_index, build_binary(fn, OP_ADD, access->first_index, distance));
    return build_compare(fn, OP_ULT, build_integer(fn, TYPE_I64, UINT32_MAX),
                         build_binary(fn, OP_OR, ends, plan->count));
}

/* The address of an access that never runs may be poison. Any answer will do for it, but must not spoil the others. */
static NodeId freeze_if_masked(Function *fn, NodeId test, bool is_masked)
{
    return is_masked && !is_constant(fn, test) ? build_unary(fn, OP_FREEZE, test) : test;
}

bool find_overlaps(VectorPlan *plan)
{
    Function *fn = plan->loop->fn;
    NodeId tests[MAX_OVERLAP_TESTS + 1] = {plan->overlaps = build_constant(fn, TYPE_I1, false)};
    uint32_t count = 1;
    for (const VectorAccess *second = plan->accesses; second < plan->accesses + plan->access_count; second++) {
        if (second->index_step)
            plan->overlaps = build_binary(fn, OP_OR, plan->overlaps,
                                          freeze_if_masked(fn, build_wrap_test(plan, second), second->mask));
        for (const VectorAccess *first = plan->accesses; first < second; first++) {
            NodeId test = freeze_if_masked(fn, build_pair_test(plan, first, second), first->mask || second->mask);
            uint32_t known = 0;
            while (known < count && tests[known] != test)
                known++;
            if (known < count)
                continue;
            if (is_constant(fn, test) || count == COUNT_OF(tests))
                return false;
            tests[count++] = test;
            plan->overlaps = build_binary(fn, OP_OR, plan->overlaps, test);
        }
    }
    return true;
}
