/* Vectorises loops, as vector_plan.c decides. A vector loop goes in front of the old one, which stays to do the last
 * few iterations, or all of them when there are too few or the arrays overlap. After a very wide loop comes a narrow
 * one. The vectors are generic and may be wider than a register: the target's rules form its own instructions from
 * them, and the legaliser halves what is left. */
#include "analysis/facts.h"
#include "combine/combine.h"
#include "passes/clone.h"
#include "passes/edges.h"
#include "passes/interleaving.h"
#include "passes/lanes.h"
#include "passes/loops.h"
#include "passes/transforms.h"
#include "passes/vector_plan.h"

enum { MAX_COPIES = 2, MAX_SCALAR_REMAINDER = 16, REMAINDER_LANES = 8, MAX_REMAINDER_VALUES = 24 };

typedef struct {
    Function *fn;
    VectorPlan plan;
    Cloner cloner;
    Aliases aliases;
    BlockId entry, body;
    NodeId vectors[MAX_VECTOR_VALUES]; /* of the plan's values, in the copy being built */
    NodeId sums[MAX_REDUCTIONS][MAX_COPIES];
    NodeMap last_values;
    NodeMap long_remainders; /* by BlockId: the old loops that may be left many iterations */
    bool takes_remainders;
} Vectoriser;

static NodeId build_splat(Function *fn, NodeId value, unsigned lanes)
{
    return BUILD(fn, OP_SPLAT, vector_type(node_type(fn, value), lanes), value);
}

static void close_phi(Function *fn, NodeId phi, NodeId first, NodeId next)
{
    append_operand(fn, phi, first);
    append_operand(fn, phi, next);
}

static NodeId vector_in_bits(Vectoriser *vectoriser, NodeId id, unsigned bits);

static NodeId vector_of(Vectoriser *vectoriser, NodeId id)
{
    return vector_in_bits(vectoriser, id, lane_bits(node_type(vectoriser->fn, id)));
}

/* The last lane of the vector before, and then all but the last of this one. */
static NodeId build_recurrence(Vectoriser *vectoriser, NodeId old)
{
    Function *fn = vectoriser->fn;
    const VectorPlan *plan = &vectoriser->plan;
    NodeId next = vector_of(vectoriser, operand(fn, old, plan->loop->back_index));
    NodeId phi = build_phi(fn, vectoriser->body, node_type(fn, next));
    close_phi(fn, phi, build_splat(fn, operand(fn, old, plan->loop->entry_index), plan->lanes), next);
    uint8_t lanes[MAX_LANES];
    for (unsigned i = 0; i < plan->lanes; i++)
        lanes[i] = (uint8_t)(plan->lanes - 1 + i);
    return build_shuffle(fn, phi, next, lanes, plan->lanes);
}

static NodeId build_operation(Vectoriser *vectoriser, const VectorValue *value)
{
    Function *fn = vectoriser->fn;
    NodeId id = value->node, operands[MAX_LANEWISE_OPERANDS] = {0};
    NodeShape shape = shape_of(fn, id);
    bool is_narrowed = false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        unsigned bits = lane_bits(node_type(fn, operand(fn, id, i)));
        is_narrowed |= value->is_resized && value->bits < bits;
        operands[i] = vector_in_bits(vectoriser, operand(fn, id, i),
                                     value->is_resized && value->bits < bits ? value->bits : bits);
    }
    /* The promises were about other bits. */
    if (value->needed_bits < lane_bits(shape.type) || shape.op == OP_TRUNC || is_narrowed)
        shape.flags &= ~POISON_FLAGS;
    shape.op = value->op;
    shape.type = vector_type(value->is_resized && shape.type != TYPE_I1 ? integer_type(value->bits) : shape.type,
                             vectoriser->plan.lanes);
    fn->position = fn->nodes[id].position;
    bool resizes = shape.op == OP_ZEXT || shape.op == OP_SEXT || shape.op == OP_TRUNC;
    return resizes && node_type(fn, operands[0]) == shape.type ? operands[0]
                                                               : build_node(fn, shape, operands, operand_count(fn, id));
}

/* The value's lanes, cut down or extended to that width. */
static NodeId vector_in_bits(Vectoriser *vectoriser, NodeId id, unsigned bits)
{
    Function *fn = vectoriser->fn;
    VectorPlan *plan = &vectoriser->plan;
    const VectorValue *value = find_vector_value(plan, id);
    if (!value)
        return build_splat(fn,
                           bits == lane_bits(node_type(fn, id)) ? id : build_cast(fn, OP_TRUNC, integer_type(bits), id),
                           plan->lanes);
    NodeId *vector = &vectoriser->vectors[value - plan->values];
    if (!*vector)
        *vector = value->is_recurrence ? build_recurrence(vectoriser, id) : build_operation(vectoriser, value);
    unsigned held_bits = lane_bits(node_type(fn, *vector));
    if (held_bits == bits)
        return *vector;
    return build_resize(fn, vector_type(integer_type(bits), plan->lanes), *vector, value->is_signed);
}

/* The address that many elements on, in the access's direction, from the first of its group in iteration `index`. */
static NodeId build_element_address(Function *fn, const VectorAccess *access, NodeId index, unsigned element)
{
    fn->position = fn->nodes[access->node].position;
    int64_t elements = access->is_backward ? -(int64_t)element : (int64_t)element - access->position;
    return build_offset(fn, build_value_at(fn, access->address, index), elements * access->size);
}

static unsigned lowest_element(const VectorPlan *plan, const VectorAccess *access, unsigned copy)
{
    unsigned first = plan->lanes * (plan->has_uniform_groups ? access->position : copy * access->stride);
    return access->is_backward ? first + plan->lanes - 1 : first;
}

static Access vector_access(const Function *fn, const VectorAccess *access)
{
    Access how = access_at_offset(fn->nodes[access->node].access, access->size);
    how.alias_class = access->stride > 1 ? 0 : how.alias_class; /* the members may be fields of different types */
    return how;
}

static Interleaving group_of(Vectoriser *vectoriser, const VectorAccess *access, NodeId index, unsigned copy)
{
    Function *fn = vectoriser->fn;
    const VectorPlan *plan = &vectoriser->plan;
    return (Interleaving){build_element_address(fn, access, index, lowest_element(plan, access, copy)),
                          vector_access(fn, access), vector_type(accessed_type(fn, access->node), plan->lanes),
                          plan->has_uniform_groups ? 1 : access->stride, access->is_packed};
}

/* Turns the order of memory into that of the lanes, or back. */
static NodeId in_direction_of(Vectoriser *vectoriser, const VectorAccess *access, NodeId vector)
{
    const VectorPlan *plan = &vectoriser->plan;
    bool is_reversed = access->is_backward && plan->goes_both_ways;
    return is_reversed ? build_picked_lanes(vectoriser->fn, vector, plan->lanes - 1, -1, plan->lanes) : vector;
}

static void build_masked_access(Vectoriser *vectoriser, const VectorAccess *access, NodeId index, unsigned copy)
{
    Function *fn = vectoriser->fn;
    VectorPlan *plan = &vectoriser->plan;
    NodeId mask = vector_of(vectoriser, access->mask);
    mask = access->is_mask_inverted ? build_not(fn, mask) : mask;
    Interleaving group = group_of(vectoriser, access, index, copy);
    if (node_op(fn, access->node) == OP_STORE) {
        NodeId operands[] = {group.address, vector_of(vectoriser, operand(fn, access->node, 1)), mask};
        build_access(fn, OP_MASKED_STORE, TYPE_VOID, group.access, operands, 3);
        return;
    }
    NodeId operands[] = {group.address, mask, build_constant(fn, group.type, 0)};
    NodeId vector = build_access(fn, OP_MASKED_LOAD, group.type, group.access, operands, 3);
    vectoriser->vectors[find_vector_value(plan, access->node) - plan->values] = vector;
    map_set(vectoriser->cloner.arena, &vectoriser->last_values, access->node,
            build_extract(fn, vector, plan->lanes - 1));
}

static void build_vector_load(Vectoriser *vectoriser, const VectorAccess *access, NodeId index, unsigned copy)
{
    Function *fn = vectoriser->fn;
    VectorPlan *plan = &vectoriser->plan;
    /* For the code after the loop, should that want it. A place that stays put has been found clear of all stores. */
    unsigned last = (plan->lanes * (copy + 1) - 1) * access->stride + access->position;
    NodeId address = build_element_address(fn, access, index, last);
    fn->cursor = access->stride ? fn->cursor : before_node(fn, terminator(fn, vectoriser->entry));
    address = access->stride ? address : build_first_value(fn, access->address);
    NodeId value = build_load(fn, node_type(fn, access->node), address, vector_access(fn, access));
    fn->cursor = at_end(vectoriser->body);
    map_set(vectoriser->cloner.arena, &vectoriser->last_values, access->node, value);

    value = access->stride ? build_interleaved_load(fn, group_of(vectoriser, access, index, copy), access->position)
                           : build_splat(fn, value, plan->lanes);
    vectoriser->vectors[find_vector_value(plan, access->node) - plan->values] =
        in_direction_of(vectoriser, access, value);
}

static void build_vector_store(Vectoriser *vectoriser, const VectorAccess *access, NodeId index, unsigned copy)
{
    Function *fn = vectoriser->fn;
    const VectorPlan *plan = &vectoriser->plan;
    if (access->position > 0 && !plan->has_uniform_groups)
        return;
    NodeId members[MAX_STRIDE] = {
        in_direction_of(vectoriser, access, vector_of(vectoriser, operand(fn, access->node, 1)))};
    Interleaving group = group_of(vectoriser, access, index, copy);
    for (unsigned i = 1; i < group.stride; i++)
        members[i] = vector_of(vectoriser, operand(fn, find_group_member(plan, access, i)->node, 1));
    build_interleaved_store(fn, group, members);
}

static NodeId build_identity(Function *fn, Opcode op, Type type)
{
    Wide ones = wide_mask(lane_bits(type));
    switch (op) {
    case OP_MUL: return build_constant(fn, type, 1);
    case OP_AND:
    case OP_UMIN: return build_constant(fn, type, ones);
    case OP_SMIN: return build_constant(fn, type, ones / 2);
    case OP_SMAX: return build_constant(fn, type, ones / 2 + 1);
    default: return build_constant(fn, type, 0);
    }
}

static NodeId build_sum(Vectoriser *vectoriser, const Reduction *reduction, NodeId sum)
{
    Function *fn = vectoriser->fn;
    for (uint32_t i = 0; i < reduction->term_count; i++) {
        NodeId term = vector_of(vectoriser, reduction->terms[i].value);
        if (reduction->terms[i].choice) {
            NodeId nothing = build_identity(fn, reduction->op, node_type(fn, term));
            NodeId condition = vector_of(vectoriser, operand(fn, reduction->terms[i].choice, 0));
            term = reduction->terms[i].is_second_arm ? build_select(fn, condition, nothing, term)
                                                     : build_select(fn, condition, term, nothing);
        }
        for (unsigned j = 1; j <= reduction->pairings; j++) {
            unsigned count = vectoriser->plan.lanes >> j;
            term = build_binary(fn, OP_ADD, build_picked_lanes(fn, term, 0, 2, count),
                                build_picked_lanes(fn, term, 1, 2, count));
        }
        sum = build_binary(fn, reduction->terms[i].is_subtracted ? OP_SUB : reduction->op, sum, term);
    }
    return sum;
}

/* A phi whose lanes are a counter's values in the iterations of the first copy. */
static NodeId build_vector_counter(Vectoriser *vectoriser, NodeId counter)
{
    Function *fn = vectoriser->fn;
    const VectorPlan *plan = &vectoriser->plan;
    Evolution evolution = evolution_of(plan->loop, counter);
    Type type = vector_type(node_type(fn, counter), plan->lanes);
    Wide indices[MAX_LANES];
    for (unsigned i = 0; i < plan->lanes; i++)
        indices[i] = i;
    NodeId step = build_splat(fn, evolution.step, plan->lanes), phi = build_phi(fn, vectoriser->body, type);
    NodeId first = build_binary(fn, OP_ADD, build_splat(fn, build_first_value(fn, evolution), plan->lanes),
                                build_binary(fn, OP_MUL, step, build_constant_lanes(fn, type, indices)));
    close_phi(fn, phi, first,
              build_binary(fn, OP_ADD, phi, build_with_integer(fn, OP_MUL, step, plan->lanes * plan->copies)));
    return phi;
}

static void build_copy_of_body(Vectoriser *vectoriser, NodeId index, unsigned copy)
{
    Function *fn = vectoriser->fn;
    const VectorPlan *plan = &vectoriser->plan;
    for (uint32_t i = 0; i < plan->value_count; i++) {
        NodeId id = plan->values[i].node, *vector = &vectoriser->vectors[i];
        if (node_op(fn, id) != OP_PHI || plan->values[i].is_recurrence) {
            *vector = NO_NODE;
        } else if (copy == 0) {
            *vector = build_vector_counter(vectoriser, id);
        } else {
            NodeId distance = build_with_integer(fn, OP_MUL, evolution_of(plan->loop, id).step, plan->lanes);
            *vector = build_binary(fn, OP_ADD, *vector, build_splat(fn, distance, plan->lanes));
        }
    }
    for (uint32_t i = 0; i < plan->access_count; i++) {
        if (plan->accesses[i].mask)
            build_masked_access(vectoriser, &plan->accesses[i], index, copy);
        else if (node_op(fn, plan->accesses[i].node) == OP_LOAD)
            build_vector_load(vectoriser, &plan->accesses[i], index, copy);
        else if (!plan->has_store_groups)
            build_vector_store(vectoriser, &plan->accesses[i], index, copy);
    }
    for (uint32_t i = 0; i < plan->access_count && plan->has_store_groups; i++)
        if (node_op(fn, plan->accesses[i].node) == OP_STORE)
            build_vector_store(vectoriser, &plan->accesses[i], index, copy);
    for (uint32_t i = 0; i < plan->reduction_count; i++) {
        const Reduction *reduction = &plan->reductions[i];
        Type type = vector_type(node_type(fn, reduction->phi), plan->lanes >> reduction->pairings);
        NodeId phi = build_phi(fn, vectoriser->body, type);
        vectoriser->sums[i][copy] = build_sum(vectoriser, reduction, phi);
        close_phi(fn, phi, build_identity(fn, reduction->op, type), vectoriser->sums[i][copy]);
    }
}

static NodeId build_total(Vectoriser *vectoriser, uint32_t index)
{
    Function *fn = vectoriser->fn;
    const Reduction *reduction = &vectoriser->plan.reductions[index];
    NodeId total = vectoriser->sums[index][0];
    for (unsigned copy = 1; copy < vectoriser->plan.copies; copy++)
        total = build_binary(fn, reduction->op, total, vectoriser->sums[index][copy]);
    for (unsigned half = lane_count(node_type(fn, total)) / 2; half > 0; half /= 2)
        total = build_binary(fn, reduction->op, build_picked_lanes(fn, total, 0, 1, half),
                             build_picked_lanes(fn, total, half, 1, half));
    return build_binary(fn, reduction->op, total, operand(fn, reduction->phi, vectoriser->plan.loop->entry_index));
}

/* Has the old loop start from `value` when it is reached from the vector loop, along its preheader's last edge. */
static void resume_with(const LoopShape *loop, BlockId preheader, NodeId phi, NodeId value)
{
    Function *fn = loop->fn;
    ValueFacts facts = facts_of(fn, phi);
    NodeId start = build_phi(fn, preheader, node_type(fn, phi));
    for (uint32_t i = 1; i < predecessor_count(fn, preheader); i++)
        append_operand(fn, start, operand(fn, phi, loop->entry_index));
    append_operand(fn, start, value);
    /* An index that is never negative has been zero-extended, and is understood only as long as that shows. */
    if (node_type(fn, phi) == TYPE_I32 && is_known_nonnegative(&facts))
        start = build_with_integer(fn, OP_AND, start, INT32_MAX);
    set_operand(fn, phi, loop->entry_index, start);
}

/* Gives the code after the loop a phi, of the reduction's result and `total`, in place of the result. */
static void merge_results(const LoopShape *loop, BlockId exit, NodeId phi, NodeId total)
{
    Function *fn = loop->fn;
    NodeId result = operand(fn, phi, loop->back_index), merged = build_phi(fn, exit, node_type(fn, phi));
    uint32_t count = operand_count(fn, result);
    NodeId operands[] = {operand(fn, result, 0), operand(fn, result, 1), operand(fn, result, count - 1)};
    NodeShape shape = shape_of(fn, result);
    replace_node(fn, result, merged);
    result = build_unfolded(fn, shape, operands, count);
    set_operand(fn, phi, loop->back_index, result);
    close_phi(fn, merged, result, total);
}

/* `done` iterations have run on reaching `middle`, which leads on to the old loop's preheader or to its exit. */
static void hand_over(Vectoriser *vectoriser, NodeId done, BlockId middle, BlockId preheader, BlockId exit)
{
    Function *fn = vectoriser->fn;
    VectorPlan *plan = &vectoriser->plan;
    const LoopShape *loop = plan->loop;
    Arena *arena = vectoriser->cloner.arena;
    uint32_t next_reduction = 0;
    NodeList phis = {0}, values = {0};
    FOR_EACH_PHI (fn, loop->header, phi) {
        list_push(arena, &phis, phi);
        if (next_reduction < plan->reduction_count && plan->reductions[next_reduction].phi == phi) {
            list_push(arena, &values, build_total(vectoriser, next_reduction++));
        } else if (find_vector_value(plan, phi) && find_vector_value(plan, phi)->is_recurrence) {
            NodeId next = vector_of(vectoriser, operand(fn, phi, loop->back_index));
            list_push(arena, &values, build_extract(fn, next, plan->lanes - 1));
            map_set(arena, &vectoriser->last_values, phi, build_extract(fn, next, plan->lanes - 2));
        } else {
            Evolution evolution = evolution_of(loop, phi);
            list_push(arena, &values, build_value_at(fn, evolution, done));
            map_set(arena, &vectoriser->last_values, phi, build_value_at(fn, evolution, build_offset(fn, done, -1)));
        }
    }
    for (uint32_t i = 0; i < phis.count; i++) {
        resume_with(loop, preheader, phis.items[i], values.items[i]);
        if (!map_get(&vectoriser->last_values, phis.items[i]))
            merge_results(loop, exit, phis.items[i], values.items[i]);
    }
    merge_alternative(&vectoriser->cloner, loop->header, middle, &vectoriser->last_values);
}

static bool vectorise_loop(const LoopShape *loop, void *context)
{
    Vectoriser *vectoriser = context;
    Function *fn = loop->fn;
    VectorPlan *plan = &vectoriser->plan;
    plan->loop = loop;
    plan->aliases = &vectoriser->aliases;
    if (vectoriser->takes_remainders
            ? !map_get(&vectoriser->long_remainders, loop->header) || !plan_vector_loop(plan, REMAINDER_LANES)
            : !plan_vector_loop(plan, UINT64_MAX))
        return false;
    int64_t width = plan->lanes * plan->copies;
    uint64_t remainder =
        is_constant(fn, plan->count) ? fn->nodes[plan->count].immediate % (uint64_t)width : (uint64_t)width;
    if (remainder > MAX_SCALAR_REMAINDER && !plan->is_frugal && plan->value_count <= MAX_REMAINDER_VALUES)
        map_set(vectoriser->cloner.arena, &vectoriser->long_remainders, loop->header, true);
    NodeId done = build_with_integer(fn, OP_AND, build_offset(fn, plan->count, -plan->has_gaps), -width);
    BlockId preheader = split_edge(fn, loop->preheader, 0), tests = create_block(fn), middle = create_block(fn);
    BlockId exit = split_edge(fn, loop->header, successor(fn, loop->header, 0) == loop->header);
    vectoriser->entry = create_block(fn);
    vectoriser->body = create_block(fn);
    add_edge(fn, loop->preheader, tests);
    turn_into_branch(fn, loop->preheader,
                     build_compare(fn, OP_ULE, build_integer(fn, TYPE_I64, width + plan->has_gaps), plan->count));
    fn->cursor = at_end(tests);
    build_branch(fn, plan->overlaps, preheader, vectoriser->entry);
    fn->nodes[terminator(fn, tests)].immediate = HINT_UNLIKELY;
    fn->cursor = at_end(vectoriser->entry);
    build_jump(fn, vectoriser->body);

    fn->cursor = at_end(vectoriser->body);
    NodeId index = build_phi(fn, vectoriser->body, TYPE_I64), next = build_offset(fn, index, width);
    for (unsigned copy = 0; copy < plan->copies; copy++)
        build_copy_of_body(vectoriser, index, copy);
    close_phi(fn, index, build_integer(fn, TYPE_I64, 0), next);
    build_branch(fn, build_compare(fn, OP_NE, next, done), vectoriser->body, middle);

    fn->cursor = at_end(middle);
    NodeId is_finished =
        plan->has_gaps ? build_constant(fn, TYPE_I1, false) : build_compare(fn, OP_EQ, done, plan->count);
    build_branch(fn, is_finished, exit, preheader);
    hand_over(vectoriser, done, middle, preheader, exit);
    return true;
}

bool vectorise_loops(Function *fn, Arena scratch)
{
    if (!wants_vector_loops(fn))
        return false;
    Vectoriser *vectoriser = arena_raw_array(&scratch, Vectoriser, 1);
    vectoriser->fn = fn;
    vectoriser->cloner = (Cloner){.fn = fn, .arena = &scratch};
    vectoriser->aliases = (Aliases){.fn = fn, .arena = &scratch};
    vectoriser->last_values = vectoriser->long_remainders = (NodeMap){0};
    vectoriser->takes_remainders = false;
    vectoriser->plan.spare = NO_NODE;
    bool has_changed = flatten_loops(fn, &vectoriser->plan.spare, scratch);
    if (has_changed) {
        remove_dead_nodes(fn, scratch);
        run_combiner(fn);
        simplify_control_flow(fn, scratch);
    }
    has_changed |= visit_loops(fn, vectorise_loop, vectoriser, &scratch);
    vectoriser->takes_remainders = true;
    if (vectoriser->long_remainders.count > 0) {
        remove_dead_nodes(fn, scratch);
        visit_loops(fn, vectorise_loop, vectoriser, &scratch);
    }
    return has_changed;
}
