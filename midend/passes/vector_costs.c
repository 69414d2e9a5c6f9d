/* Chooses how many lanes a vector loop has and how its groups and sums lie in them, and prices an iteration. */
#include "passes/cost.h"
#include "passes/lanes.h"
#include "passes/vector_plan.h"

enum { MAX_PACKED_BYTES = 4, MAX_REGISTERS_PER_VALUE = 4, MIN_VECTOR_BITS = 64 };

/* The width of the lanes that the value is extended from, or else its own. */
static unsigned source_bits(const Function *fn, NodeId id)
{
    bool is_extension = node_op(fn, id) == OP_SEXT || node_op(fn, id) == OP_ZEXT;
    return lane_bits(node_type(fn, is_extension ? operand(fn, id, 0) : id));
}

/* Targets sum the products of neighbouring 16-bit lanes, and runs of bytes or their distances, in one step. Returns the
 * width of those lanes, or 0 for any other term. */
static unsigned summed_lane_bits(Function *fn, NodeId term)
{
    if (node_type(fn, term) != TYPE_I32)
        return 0;
    if (node_op(fn, term) == OP_MUL)
        return (fitting_bits(fn, operand(fn, term, 0), true) | fitting_bits(fn, operand(fn, term, 1), true)) < 32 ? 16
                                                                                                                  : 0;
    NodeId difference = node_op(fn, term) == OP_ABS ? operand(fn, term, 0) : NO_NODE;
    if (node_op(fn, difference) == OP_SUB)
        return source_bits(fn, operand(fn, difference, 0)) == 8 && source_bits(fn, operand(fn, difference, 1)) == 8 ? 8
                                                                                                                    : 0;
    return node_op(fn, term) == OP_ZEXT && source_bits(fn, term) == 8 ? 8 : 0;
}

/* Returns the width of the lanes that are added in pairs, or 0. */
static unsigned plan_pairings(VectorPlan *plan, Reduction *reduction)
{
    Function *fn = plan->loop->fn;
    unsigned bits = reduction->op == OP_ADD ? summed_lane_bits(fn, reduction->terms[0].value) : 0;
    for (uint32_t i = 0; i < reduction->term_count; i++)
        bits = !reduction->terms[i].choice && summed_lane_bits(fn, reduction->terms[i].value) == bits ? bits : 0;
    reduction->pairings = bits == 16 ? 1 : bits == 8 ? 3 : 0;
    for (uint32_t i = 0; bits && i < reduction->term_count; i++) {
        NodeId id = reduction->terms[i].value;
        for (VectorValue *value; (value = find_vector_value(plan, id)); id = operand(fn, id, 0)) {
            value->keeps_width = true;
            if (node_op(fn, id) != OP_ABS)
                break;
        }
    }
    return bits;
}

/* Targets multiply the even lanes of two vectors and add the products of the odd ones, if they are left as lanes. */
static bool multiplies_pairs(VectorPlan *plan)
{
    const Function *fn = plan->loop->fn;
    bool is_found = false;
    for (uint32_t i = 0; i < plan->value_count; i++) {
        NodeId id = plan->values[i].node;
        unsigned member_count = 0;
        for (uint32_t j = 0; node_op(fn, id) == OP_MUL && j < 2; j++) {
            NodeId factor = operand(fn, id, j);
            NodeId load =
                node_op(fn, factor) == OP_SEXT || node_op(fn, factor) == OP_ZEXT ? operand(fn, factor, 0) : id;
            member_count +=
                node_op(fn, load) == OP_LOAD && find_vector_value(plan, load) && find_access(plan, load)->stride == 2;
        }
        plan->values[i].keeps_width |= member_count == 2;
        is_found |= member_count == 2;
    }
    return is_found;
}

/* Returns the fewest bits that an iteration moves in one access, or 64. */
static unsigned plan_packing(VectorPlan *plan)
{
    const Function *fn = plan->loop->fn;
    unsigned narrowest = 64;
    bool keeps_pairs = multiplies_pairs(plan);
    for (VectorAccess *access = plan->accesses; access < plan->accesses + plan->access_count; access++) {
        bool packs_pairs = node_op(fn, access->node) == OP_LOAD && !keeps_pairs;
        access->is_packed = !plan->has_uniform_groups && access->size * access->stride <= MAX_PACKED_BYTES &&
                            (access->stride == 4 || (access->stride == 2 && packs_pairs));
        unsigned bits = 8 * access->size * (access->is_packed ? access->stride : 1);
        narrowest = access->stride && bits < narrowest ? bits : narrowest;
    }
    return narrowest;
}

void choose_lanes(VectorPlan *plan, uint64_t most)
{
    const Function *fn = plan->loop->fn;
    unsigned narrowest = plan_packing(plan), widest = 8, register_bits = vector_bits(fn);
    for (uint32_t i = 0; i < plan->reduction_count; i++) {
        unsigned bits = lane_bits(node_type(fn, plan->reductions[i].phi));
        narrowest = bits < narrowest ? bits : narrowest;
    }
    for (uint32_t i = 0; i < plan->reduction_count; i++) {
        unsigned paired_bits = plan_pairings(plan, &plan->reductions[i]);
        unsigned bits = lane_bits(node_type(fn, plan->reductions[i].phi));
        narrowest = paired_bits > narrowest ? paired_bits : narrowest;
        widest = bits > widest ? bits : widest;
    }
    choose_widths(plan);
    for (uint32_t i = 0; i < plan->value_count; i++)
        widest = plan->values[i].spread > widest ? plan->values[i].spread : widest;
    plan->lanes = register_bits / narrowest;
    while (plan->lanes > most || plan->lanes * widest > MAX_REGISTERS_PER_VALUE * register_bits)
        plan->lanes /= 2;
    for (const VectorAccess *access = plan->accesses; access < plan->accesses + plan->access_count; access++) {
        bool is_shuffled = access->stride > 1 && !access->is_packed && !plan->has_uniform_groups;
        while (is_shuffled && plan->lanes * access->stride > MAX_LANES)
            plan->lanes /= 2;
    }
    if (plan->lanes * narrowest < MIN_VECTOR_BITS)
        plan->lanes = 1;
    for (uint32_t i = 0; i < plan->reduction_count; i++)
        if (plan->lanes >> plan->reductions[i].pairings < 2)
            plan->reductions[i].pairings = 0;
}

static unsigned value_cost(const VectorPlan *plan, const VectorValue *value, unsigned lanes)
{
    const Function *fn = plan->loop->fn;
    if (is_pinned(fn, value->node))
        return lanes > 1 && value->is_recurrence
                   ? 2 * operation_cost(fn, OP_SHUFFLE, vector_type(node_type(fn, value->node), lanes))
                   : 0;
    unsigned cost = lanes_cost(fn, value->node, lanes);
    if (lanes == 1 || !value->is_resized)
        return cost;
    /* An extension is paid for here, wherever it comes to be done. */
    unsigned bits = value->op == OP_ZEXT || value->op == OP_SEXT ? 2 * value->bits : value->bits;
    unsigned full =
        lane_bits(node_type(fn, node_type(fn, value->node) == TYPE_I1 ? operand(fn, value->node, 0) : value->node));
    return bits < full ? (cost * bits + full - 1) / full : cost;
}

static unsigned access_cost(const VectorPlan *plan, const VectorAccess *access, unsigned lanes)
{
    const Function *fn = plan->loop->fn;
    Type type = lanes > 1 ? vector_type(accessed_type(fn, access->node), lanes) : accessed_type(fn, access->node);
    unsigned cost = operation_cost(fn, node_op(fn, access->node), type) + (access->mask ? 2 : 0);
    if (lanes == 1 || plan->has_uniform_groups)
        return cost;
    if (access->is_packed)
        return cost +
               2 * operation_cost(fn, OP_AND, vector_type(integer_type(access->size * access->stride * 8), lanes));
    unsigned shuffles = access->stride > 1 ? 2 : access->is_backward && plan->goes_both_ways;
    return cost + shuffles * operation_cost(fn, OP_SHUFFLE, type);
}

unsigned iteration_cost(const VectorPlan *plan, unsigned lanes)
{
    const Function *fn = plan->loop->fn;
    unsigned cost = 2;
    for (uint32_t i = 0; i < plan->value_count; i++)
        cost += value_cost(plan, &plan->values[i], lanes);
    for (uint32_t i = 0; i < plan->access_count; i++)
        cost += access_cost(plan, &plan->accesses[i], lanes);
    for (uint32_t i = 0; i < plan->reduction_count; i++)
        cost += plan->reductions[i].term_count *
                lanes_cost(fn, operand(fn, plan->reductions[i].phi, plan->loop->back_index), lanes);
    return cost;
}
