/* Decides whether and how to vectorise an innermost loop of one block that has a known count. Its phis must be counters
 * or integer reductions, and its accesses must step through memory. The size of the loop is capped, so the work for
 * each is constant. */
#include "passes/vector_plan.h"

#include "analysis/facts.h"
#include "ir/builder.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/lanes.h"

enum { MAX_STRIDE = 4, MAX_REGISTERS_PER_VALUE = 4, MIN_VECTOR_BITS = 64, MAX_DOUBLED_COST = 12 };

/* ---- The parts of the loop ---- */

uint32_t find_vector_node(const VectorPlan *plan, NodeId id)
{
    uint32_t i = 0;
    while (i < plan->node_count && plan->nodes[i] != id)
        i++;
    return i;
}

static bool add_value(VectorPlan *plan, NodeId id, unsigned depth)
{
    const Function *fn = plan->loop->fn;
    if (!can_be_lane(node_type(fn, id)) || depth == MAX_VECTOR_NODES)
        return false;
    if (is_loop_invariant(plan->loop, id) || find_vector_node(plan, id) < plan->node_count)
        return true;
    if (node_op(fn, id) == OP_PHI ? !evolution_of(plan->loop, id).step
                                  : node_op(fn, id) != OP_LOAD && !works_on_lanes(fn, id))
        return false;
    for (uint32_t i = 0; !is_pinned(fn, id) && i < operand_count(fn, id); i++)
        if (!add_value(plan, operand(fn, id, i), depth + 1))
            return false;
    if (plan->node_count == MAX_VECTOR_NODES)
        return false;
    plan->nodes[plan->node_count++] = id;
    return true;
}

static bool add_access(VectorPlan *plan, NodeId id)
{
    Function *fn = plan->loop->fn;
    bool is_store = is_plain(fn, id, OP_STORE);
    if ((!is_store && !is_plain(fn, id, OP_LOAD)) || plan->access_count == MAX_VECTOR_ACCESSES ||
        accessed_type(fn, id) == TYPE_I1)
        return false;
    VectorAccess access = {id,   evolution_of(plan->loop, operand(fn, id, 0)), type_bytes(accessed_type(fn, id)), 0, 0,
                           false};
    if (!access.address.step || !is_constant(fn, access.address.step) ||
        node_type(fn, operand(fn, id, 0)) != TYPE_POINTER)
        return false;
    access.is_backward = constant_step(fn, access.address) == -(int64_t)access.size;
    uint64_t step = access.is_backward ? access.size : fn->nodes[access.address.step].immediate;
    if (step % access.size != 0 || step / access.size > MAX_STRIDE || (is_store && step == 0))
        return false;
    access.stride = (uint32_t)(step / access.size);
    plan->accesses[plan->access_count++] = access;
    plan->has_store_groups |= is_store && access.stride > 1;
    return add_value(plan, is_store ? operand(fn, id, 1) : id, 0);
}

const VectorAccess *find_group_member(const VectorPlan *plan, const VectorAccess *access, int64_t elements)
{
    const Function *fn = plan->loop->fn;
    for (const VectorAccess *other = plan->accesses; other < plan->accesses + plan->access_count; other++)
        if (other->address.start == access->address.start && other->address.step == access->address.step &&
            other->address.offset == access->address.offset + (uint64_t)elements * access->size &&
            node_op(fn, other->node) == node_op(fn, access->node) &&
            accessed_type(fn, other->node) == accessed_type(fn, access->node))
            return other;
    return NULL;
}

/* A strided access becomes part of a wide one, all of whose bytes the loop must touch anyway. */
static bool place_in_group(const VectorPlan *plan, VectorAccess *access)
{
    if (access->stride < 2)
        return true;
    while (find_group_member(plan, access, -(int64_t)access->position - 1))
        access->position++;
    access->position %= access->stride;
    for (uint32_t i = 0; i < access->stride; i++)
        if (!find_group_member(plan, access, (int64_t)i - access->position))
            return false;
    return node_op(plan->loop->fn, access->node) == OP_LOAD || find_group_member(plan, access, 0) == access;
}

static const VectorAccess *find_access(const VectorPlan *plan, NodeId id)
{
    const VectorAccess *access = plan->accesses;
    while (access->node != id)
        access++;
    return access;
}

/* Whether `other` does with the members at `position` what `first` does with those at 0. */
static bool are_twins(const VectorPlan *plan, NodeId first, NodeId other, uint32_t position, int *budget)
{
    const Function *fn = plan->loop->fn;
    if (is_loop_invariant(plan->loop, first) || is_loop_invariant(plan->loop, other))
        return first == other;
    if (node_op(fn, first) == OP_LOAD && node_op(fn, other) == OP_LOAD) {
        const VectorAccess *one = find_access(plan, first), *another = find_access(plan, other);
        return one->position == 0 && another->position == (one->stride ? position : 0) &&
               find_group_member(plan, one, another->position) == find_group_member(plan, another, 0) &&
               (one->stride || first == other);
    }
    if (is_pinned(fn, first) || !have_same_shape(fn, first, other) || --*budget < 0)
        return false;
    for (uint32_t swap = 0; swap <= operation_of(fn->module, node_op(fn, first))->is_commutative; swap++) {
        uint32_t i = 0;
        while (i < operand_count(fn, first) &&
               are_twins(plan, operand(fn, first, i), operand(fn, other, i < 2 ? i ^ swap : i), position, budget))
            i++;
        if (i == operand_count(fn, first))
            return true;
    }
    return false;
}

static bool are_groups_uniform(const VectorPlan *plan)
{
    const Function *fn = plan->loop->fn;
    int budget = 4 * MAX_VECTOR_NODES;
    uint32_t stride = 0;
    for (const VectorAccess *access = plan->accesses; access < plan->accesses + plan->access_count; access++) {
        stride = stride ? stride : access->stride;
        if (access->stride && access->stride != stride)
            return false;
        const VectorAccess *first = find_group_member(plan, access, -(int64_t)access->position);
        if (node_op(fn, access->node) == OP_STORE && first != access &&
            !are_twins(plan, operand(fn, first->node, 1), operand(fn, access->node, 1), access->position, &budget))
            return false;
    }
    return plan->reduction_count == 0;
}

static bool is_associative(Opcode op)
{
    return op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SMIN ||
           op == OP_SMAX || op == OP_UMIN || op == OP_UMAX;
}

static bool add_reduction(VectorPlan *plan, NodeId phi)
{
    const Function *fn = plan->loop->fn;
    if (plan->reduction_count == MAX_REDUCTIONS || !can_be_lane(node_type(fn, phi)) || node_type(fn, phi) == TYPE_I1)
        return false;
    Reduction *reduction = &plan->reductions[plan->reduction_count++];
    *reduction = (Reduction){.phi = phi};
    for (NodeId id = phi; id != operand(fn, phi, plan->loop->back_index);) {
        if (!has_one_use(fn, id) || reduction->term_count == MAX_REDUCTION_TERMS)
            return false;
        UseId use = fn->nodes[id].first_use;
        id = fn->uses[use].user;
        bool is_subtracted = node_op(fn, id) == OP_SUB && use_index(fn, use) == 0;
        Opcode op = is_subtracted ? OP_ADD : node_op(fn, id);
        if (!is_associative(op) || (reduction->op && reduction->op != op))
            return false;
        reduction->op = op;
        reduction->terms[reduction->term_count].value = operand(fn, id, !use_index(fn, use));
        reduction->terms[reduction->term_count].is_subtracted = is_subtracted;
        if (!add_value(plan, reduction->terms[reduction->term_count++].value, 0))
            return false;
    }
    return reduction->term_count > 0;
}

/* When all accesses step down, the lanes can simply hold the iterations last first, unless a counter would show it. */
static bool has_one_direction(const VectorPlan *plan)
{
    bool goes_down = false, goes_up = false;
    for (uint32_t i = 0; i < plan->access_count; i++) {
        goes_down |= plan->accesses[i].is_backward;
        goes_up |= plan->accesses[i].stride > 0 && !plan->accesses[i].is_backward;
    }
    for (uint32_t i = 0; i < plan->node_count; i++)
        goes_up |= node_op(plan->loop->fn, plan->nodes[i]) == OP_PHI;
    return !(goes_down && goes_up);
}

static bool find_parts(VectorPlan *plan)
{
    const LoopShape *loop = plan->loop;
    const Function *fn = loop->fn;
    plan->access_count = plan->reduction_count = plan->node_count = 0;
    plan->has_store_groups = false;
    bool has_result = false;
    for (NodeId id = fn->blocks[loop->header].first; id != terminator(fn, loop->header); id = fn->nodes[id].next) {
        bool is_phi = node_op(fn, id) == OP_PHI;
        if (is_phi ? !evolution_of(loop, id).step && !add_reduction(plan, id) : !add_access(plan, id))
            return false;
        has_result |= node_op(fn, id) == OP_STORE;
    }
    for (uint32_t i = 0; i < plan->access_count; i++)
        if (!place_in_group(plan, &plan->accesses[i]))
            return false;
    plan->has_uniform_groups = plan->has_store_groups && are_groups_uniform(plan);
    for (uint32_t i = 0; i < plan->access_count && !plan->has_uniform_groups; i++)
        if (plan->accesses[i].stride == 3 ||
            (plan->accesses[i].stride > 2 && node_op(fn, plan->accesses[i].node) == OP_STORE))
            return false;
    return (has_result || plan->reduction_count > 0) && has_one_direction(plan);
}

/* ---- Widths and costs ---- */

/* The width of the lanes that the value is extended from, or else its own. */
static unsigned source_bits(const Function *fn, NodeId id)
{
    bool is_extension = node_op(fn, id) == OP_SEXT || node_op(fn, id) == OP_ZEXT;
    return lane_bits(node_type(fn, is_extension ? operand(fn, id, 0) : id));
}

/* Targets sum the products of neighbouring 16-bit lanes, and runs of bytes or their distances, in one step. Returns the
 * width of those lanes, or 0 for any other term. */
static unsigned summed_lane_bits(const Function *fn, NodeId term)
{
    if (node_type(fn, term) != TYPE_I32)
        return 0;
    if (node_op(fn, term) == OP_MUL)
        return source_bits(fn, operand(fn, term, 0)) <= 16 && source_bits(fn, operand(fn, term, 1)) <= 16 ? 16 : 0;
    NodeId difference = node_op(fn, term) == OP_ABS ? operand(fn, term, 0) : NO_NODE;
    if (node_op(fn, difference) == OP_SUB)
        return source_bits(fn, operand(fn, difference, 0)) == 8 && source_bits(fn, operand(fn, difference, 1)) == 8 ? 8
                                                                                                                    : 0;
    return node_op(fn, term) == OP_ZEXT && source_bits(fn, term) == 8 ? 8 : 0;
}

static void choose_lanes(VectorPlan *plan, uint64_t most)
{
    const Function *fn = plan->loop->fn;
    unsigned narrowest = 64, widest = 8, register_bits = vector_bits(fn), longest_stride = 1;
    for (uint32_t i = 0; i < plan->node_count + plan->access_count; i++) {
        NodeId id = i < plan->node_count ? plan->nodes[i] : plan->accesses[i - plan->node_count].node;
        unsigned bits = lane_bits(accessed_type(fn, id));
        narrowest = bits > 1 && bits < narrowest ? bits : narrowest;
        widest = bits > widest ? bits : widest;
    }
    for (uint32_t i = 0; i < plan->access_count; i++)
        longest_stride = plan->accesses[i].stride > longest_stride ? plan->accesses[i].stride : longest_stride;
    for (uint32_t i = 0; i < plan->reduction_count; i++) {
        Reduction *reduction = &plan->reductions[i];
        unsigned bits = reduction->op == OP_ADD ? summed_lane_bits(fn, reduction->terms[0].value) : 0;
        for (uint32_t j = 1; j < reduction->term_count; j++)
            bits = summed_lane_bits(fn, reduction->terms[j].value) == bits ? bits : 0;
        reduction->pairings = bits == 16 ? 1 : bits == 8 ? 3 : 0;
        narrowest = bits > narrowest ? bits : narrowest;
    }
    plan->lanes = register_bits / narrowest;
    while (plan->lanes > most || plan->lanes * widest > MAX_REGISTERS_PER_VALUE * register_bits ||
           plan->lanes * longest_stride > MAX_LANES)
        plan->lanes /= 2;
    if (plan->lanes * narrowest < MIN_VECTOR_BITS)
        plan->lanes = 1;
    for (uint32_t i = 0; i < plan->reduction_count; i++)
        if (plan->lanes >> plan->reductions[i].pairings < 2)
            plan->reductions[i].pairings = 0;
}

/* Of one iteration, with that many lanes in each value. */
static unsigned iteration_cost(const VectorPlan *plan, unsigned lanes)
{
    const Function *fn = plan->loop->fn;
    unsigned cost = 2;
    for (uint32_t i = 0; i < plan->node_count; i++)
        if (!is_pinned(fn, plan->nodes[i]))
            cost += lanes_cost(fn, plan->nodes[i], lanes);
    for (uint32_t i = 0; i < plan->access_count; i++) {
        const VectorAccess *access = &plan->accesses[i];
        Type type = accessed_type(fn, access->node);
        if (lanes > 1 && access->stride > 1 && !plan->has_uniform_groups)
            cost += operation_cost(fn, OP_SHUFFLE, vector_type(type, lanes * access->stride));
        cost += operation_cost(fn, node_op(fn, access->node), lanes > 1 ? vector_type(type, lanes) : type);
    }
    for (uint32_t i = 0; i < plan->reduction_count; i++)
        cost += plan->reductions[i].term_count *
                lanes_cost(fn, operand(fn, plan->reductions[i].phi, plan->loop->back_index), lanes);
    return cost;
}

bool plan_vector_loop(VectorPlan *plan)
{
    Function *fn = plan->loop->fn;
    plan->count = plan->loop->block_count == 1 && find_parts(plan) ? build_iteration_count(plan->loop) : NO_NODE;
    if (!plan->count)
        return false;
    uint64_t most = facts_of(fn, plan->count).unsigned_max;
    choose_lanes(plan, most);
    if (plan->lanes < 2)
        return false;
    unsigned cost = iteration_cost(plan, plan->lanes);
    plan->copies = !plan->has_store_groups && cost <= MAX_DOUBLED_COST && most >= 8 * plan->lanes &&
                           (!is_constant(fn, plan->count) || most % (2 * plan->lanes) == 0)
                       ? 2
                       : 1;
    return 3 * cost <= 2 * plan->lanes * iteration_cost(plan, 1) && find_overlaps(plan);
}
