/* Decides whether and how to vectorise an innermost loop of one block that has a known count. Its phis must be
 * counters, integer reductions or values of the iteration before, and its accesses must step through memory. The size
 * of the loop is capped, so the work for each is constant. */
#include "passes/vector_plan.h"

#include "analysis/facts.h"
#include "ir/builder.h"
#include "passes/edges.h"
#include "passes/interleaving.h"
#include "passes/lanes.h"

enum { MAX_DOUBLED_COST = 12, MAX_CASE_DISTANCE = 6 };

/* ---- The parts of the loop ---- */

VectorValue *find_vector_value(VectorPlan *plan, NodeId id)
{
    for (uint32_t i = plan->value_count; i-- > 0;)
        if (plan->values[i].node == id)
            return &plan->values[i];
    return NULL;
}

/* `recurrence` is the phi whose next value is being added, and which must not turn up in that. */
static bool add_value(VectorPlan *plan, NodeId id, NodeId recurrence, unsigned depth)
{
    const Function *fn = plan->loop->fn;
    if (!can_be_lane(node_type(fn, id)) || depth == MAX_VECTOR_VALUES)
        return false;
    if (is_loop_invariant(plan->loop, id) || find_vector_value(plan, id))
        return true;
    bool is_recurrence = node_op(fn, id) == OP_PHI && !evolution_of(plan->loop, id).step;
    if (is_recurrence && (recurrence || node_type(fn, id) == TYPE_I1 ||
                          !add_value(plan, operand(fn, id, plan->loop->back_index), id, depth + 1)))
        return false;
    if (node_op(fn, id) != OP_PHI && node_op(fn, id) != OP_LOAD && !works_on_lanes(fn, id))
        return false;
    for (uint32_t i = 0; !is_pinned(fn, id) && i < operand_count(fn, id); i++)
        if (!add_value(plan, operand(fn, id, i), recurrence, depth + 1))
            return false;
    if (plan->value_count == MAX_VECTOR_VALUES)
        return false;
    plan->values[plan->value_count++] = (VectorValue){.node = id, .is_recurrence = is_recurrence};
    plan->has_recurrences |= is_recurrence;
    return true;
}

/* For a pointer plus a 32-bit unsigned index: how the address steps as long as the index does not wrap. */
static Evolution evolve_without_wrapping(const LoopShape *loop, NodeId id, VectorAccess *access)
{
    Function *fn = loop->fn;
    Address address = decompose_address(fn, id);
    AddressTerm term = address.terms[0];
    if (address.term_count != 1 || term.extension != OP_ZEXT || node_type(fn, term.value) != TYPE_I32 ||
        node_type(fn, id) != TYPE_POINTER || !is_loop_invariant(loop, address.base))
        return (Evolution){0};
    Evolution index = evolution_of(loop, term.value);
    access->index_step = constant_step(fn, index);
    if (!access->index_step)
        return (Evolution){0};
    NodeId start = build_cast(fn, OP_ZEXT, TYPE_I64, index.start);
    int64_t offset = (int32_t)index.offset;
    access->first_index = build_offset(fn, start, offset);
    return (Evolution){
        build_binary(fn, OP_PTRADD, address.base, build_with_integer(fn, OP_MUL, start, (int64_t)term.scale)),
        build_constant(fn, TYPE_I64, (uint64_t)access->index_step * term.scale),
        (uint64_t)address.offset + (uint64_t)offset * term.scale};
}

static bool add_access(VectorPlan *plan, NodeId id)
{
    Function *fn = plan->loop->fn;
    bool is_store = is_plain(fn, id, OP_STORE);
    if (plan->access_count == MAX_VECTOR_ACCESSES || accessed_type(fn, id) == TYPE_I1)
        return false;
    VectorAccess access = {.node = id, .size = type_bytes(accessed_type(fn, id))};
    NodeId address = operand(fn, id, 0);
    if (node_op(fn, address) == OP_SELECT &&
        (operand(fn, address, 1) == plan->spare || operand(fn, address, 2) == plan->spare)) {
        access.mask = operand(fn, address, 0);
        access.is_mask_inverted = operand(fn, address, 1) == plan->spare;
        address = operand(fn, address, 1 + access.is_mask_inverted);
    }
    access.address = evolution_of(plan->loop, address);
    if (!access.address.step)
        access.address = evolve_without_wrapping(plan->loop, address, &access);
    if (access.mask && (constant_step(fn, access.address) != access.size || !add_value(plan, access.mask, NO_NODE, 0)))
        return false;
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
    return add_value(plan, is_store ? operand(fn, id, 1) : id, NO_NODE, 0);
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

/* A strided access becomes part of a wide one. A store's neighbours must all be stored too. What a load's group lacks
 * lies between it and its like in the next iteration, and so can be read as long as there is one. */
static bool place_in_group(VectorPlan *plan, VectorAccess *access)
{
    if (access->stride < 2)
        return true;
    while (find_group_member(plan, access, -(int64_t)access->position - 1))
        access->position++;
    access->position %= access->stride;
    bool is_whole = true;
    for (uint32_t i = 0; i < access->stride; i++)
        is_whole &= find_group_member(plan, access, (int64_t)i - access->position) != NULL;
    if (node_op(plan->loop->fn, access->node) == OP_STORE)
        return is_whole && find_group_member(plan, access, 0) == access;
    for (uint32_t i = access->position + 1; !is_whole && i < access->stride; i++)
        access->position = find_group_member(plan, access, -(int64_t)i) ? i : access->position;
    plan->has_gaps |= !is_whole;
    return true;
}

const VectorAccess *find_access(const VectorPlan *plan, NodeId id)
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
    int budget = 4 * MAX_VECTOR_VALUES;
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
    return plan->reduction_count == 0 && !plan->has_gaps && !plan->has_recurrences;
}

static bool is_associative(Opcode op)
{
    return op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SMIN ||
           op == OP_SMAX || op == OP_UMIN || op == OP_UMAX;
}

/* For `c ? sum + x : sum`, the use of `sum` in the addition; else NO_USE. */
static UseId find_optional_step(const Function *fn, NodeId sum, ReductionTerm *term)
{
    if (fn->nodes[sum].use_count != 2)
        return NO_USE;
    UseId first = fn->nodes[sum].first_use, second = fn->uses[first].next;
    UseId arm = node_op(fn, fn->uses[first].user) == OP_SELECT ? first : second, step = arm == first ? second : first;
    term->choice = fn->uses[arm].user;
    term->is_second_arm = use_index(fn, arm) == 1;
    return node_op(fn, term->choice) == OP_SELECT && has_one_use(fn, fn->uses[step].user) &&
                   operand(fn, term->choice, 1 + term->is_second_arm) == fn->uses[step].user
               ? step
               : NO_USE;
}

static bool add_reduction(VectorPlan *plan, NodeId phi)
{
    const Function *fn = plan->loop->fn;
    if (plan->reduction_count == MAX_REDUCTIONS || !can_be_lane(node_type(fn, phi)) || node_type(fn, phi) == TYPE_I1)
        return false;
    Reduction *reduction = &plan->reductions[plan->reduction_count++];
    *reduction = (Reduction){.phi = phi};
    for (NodeId id = phi; id != operand(fn, phi, plan->loop->back_index);) {
        if (reduction->term_count == MAX_REDUCTION_TERMS)
            return false;
        ReductionTerm *term = &reduction->terms[reduction->term_count++];
        UseId use = has_one_use(fn, id) ? fn->nodes[id].first_use : find_optional_step(fn, id, term);
        id = fn->uses[use].user;
        term->is_subtracted = use && node_op(fn, id) == OP_SUB && use_index(fn, use) == 0;
        Opcode op = term->is_subtracted ? OP_ADD : node_op(fn, id);
        if (!use || !is_associative(op) || (reduction->op && reduction->op != op))
            return false;
        reduction->op = op;
        term->value = operand(fn, id, !use_index(fn, use));
        if (!add_value(plan, term->value, NO_NODE, 0) ||
            (term->choice && !add_value(plan, operand(fn, term->choice, 0), NO_NODE, 0)))
            return false;
        id = term->choice ? term->choice : id;
    }
    return reduction->term_count > 0;
}

static bool goes_both_ways(const VectorPlan *plan)
{
    bool goes_down = false, goes_up = false;
    for (uint32_t i = 0; i < plan->access_count; i++) {
        goes_down |= plan->accesses[i].is_backward;
        goes_up |= plan->accesses[i].stride > 0 && !plan->accesses[i].is_backward;
    }
    for (uint32_t i = 0; i < plan->value_count; i++)
        goes_up |= node_op(plan->loop->fn, plan->values[i].node) == OP_PHI;
    return goes_down && goes_up;
}

static bool add_phi(VectorPlan *plan, NodeId phi)
{
    uint32_t reduction_count = plan->reduction_count;
    if (find_vector_value(plan, phi) || evolution_of(plan->loop, phi).step || add_reduction(plan, phi))
        return true;
    plan->reduction_count = reduction_count;
    return add_value(plan, phi, NO_NODE, 0);
}

/* Most loops fail this, and it builds nothing. */
static bool has_only_accesses(const LoopShape *loop)
{
    const Function *fn = loop->fn;
    for (NodeId id = after_phis(fn, loop->header).before; fn->nodes[id].next; id = fn->nodes[id].next)
        if ((!is_plain(fn, id, OP_LOAD) && !is_plain(fn, id, OP_STORE)) || !can_be_lane(accessed_type(fn, id)))
            return false;
    return true;
}

static bool find_parts(VectorPlan *plan)
{
    const LoopShape *loop = plan->loop;
    const Function *fn = loop->fn;
    plan->access_count = plan->reduction_count = plan->value_count = 0;
    plan->has_store_groups = plan->has_gaps = plan->has_recurrences = false;
    bool has_stores = false, loads_after_store = false, has_masks = false;
    for (NodeId id = fn->blocks[loop->header].first; id != terminator(fn, loop->header); id = fn->nodes[id].next) {
        if (node_op(fn, id) == OP_PHI ? !add_phi(plan, id) : !add_access(plan, id))
            return false;
        has_stores |= node_op(fn, id) == OP_STORE;
        loads_after_store |= has_stores && node_op(fn, id) == OP_LOAD;
    }
    for (uint32_t i = 0; i < plan->access_count; i++) {
        if (!place_in_group(plan, &plan->accesses[i]))
            return false;
        has_masks |= plan->accesses[i].mask != NO_NODE;
    }
    if (has_masks && plan->has_store_groups)
        return false;
    plan->has_uniform_groups = plan->has_store_groups && are_groups_uniform(plan);
    plan->goes_both_ways = goes_both_ways(plan);
    return (has_stores || plan->reduction_count > 0) && !(plan->has_recurrences && (loads_after_store || has_masks));
}

/* ---- The decision ---- */

bool wants_vector_loops(const Function *fn)
{
    return vector_bits(fn) && !fn->module->options->optimises_for_size &&
           !(symbol_at(fn->module, fn->symbol)->flags & SYMBOL_COLD);
}

static bool is_case_of_switch(const LoopShape *loop)
{
    BlockId block = loop->preheader;
    for (unsigned i = 0; block && i < MAX_CASE_DISTANCE; i++, block = loop->origins->flow->blocks[block].dominator)
        if (predecessor_count(loop->fn, block) == 1 && ends_in(loop->fn, predecessor(loop->fn, block, 0), OP_SWITCH))
            return true;
    return false;
}

static bool has_long_shuffles(const VectorPlan *plan)
{
    bool has_long_groups = false;
    for (uint32_t i = 0; i < plan->access_count; i++)
        has_long_groups |= plan->accesses[i].stride > 2;
    return plan->has_gaps || (has_long_groups && !plan->has_uniform_groups);
}

bool plan_vector_loop(VectorPlan *plan, uint64_t most)
{
    Function *fn = plan->loop->fn;
    bool has_parts = plan->loop->block_count == 1 && has_only_accesses(plan->loop) && find_parts(plan);
    plan->is_frugal = has_parts && is_case_of_switch(plan->loop);
    plan->count =
        has_parts && !(plan->is_frugal && has_long_shuffles(plan)) ? build_iteration_count(plan->loop) : NO_NODE;
    if (!plan->count)
        return false;
    uint64_t longest = facts_of(fn, plan->count).unsigned_max - plan->has_gaps;
    most = longest < most ? longest : most;
    choose_lanes(plan, most);
    if (plan->lanes < 2)
        return false;
    unsigned cost = iteration_cost(plan, plan->lanes);
    plan->copies = !plan->has_store_groups && !plan->has_recurrences && !plan->is_frugal && cost <= MAX_DOUBLED_COST &&
                           most >= 8 * plan->lanes && (!is_constant(fn, plan->count) || most % (2 * plan->lanes) == 0)
                       ? 2
                       : 1;
    return 3 * cost <= 2 * plan->lanes * iteration_cost(plan, 1) && find_overlaps(plan);
}
