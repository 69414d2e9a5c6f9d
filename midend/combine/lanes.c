/* Follows each lane of an extract, an insert or a shuffle back to where its bits were made, through other such moves
 * and through bitcasts, and takes it from there when that is surely no dearer. Shuffles that merge into an arbitrary
 * one are left for the target, which knows what that costs.
 *
 * A shuffle of one vector has it first, and zero second. */
#include "combine/engine.h"

enum { MAX_STEPS = 2 * MAX_LANES, WIDE_LANE = 32, SHORT_VECTOR = 128 };

/* A run of bits in a node. */
typedef struct {
    NodeId source;
    unsigned offset;
    unsigned moves; /* the shuffles, inserts, extracts and splats passed on the way */
    bool was_extracted;
} Origin;

/* Where the run lies in the shuffle's operands, if it is in one piece there. */
static bool step_through_shuffle(const Function *fn, Origin *origin, unsigned width)
{
    NodeId mask = operand(fn, origin->source, 2);
    Type type = node_type(fn, operand(fn, origin->source, 0));
    unsigned step = lane_bits(type), first = origin->offset / step, count = lane_count(type);
    Wide start = constant_lane(fn, mask, first);
    for (unsigned i = 1; i < width / step; i++)
        if (constant_lane(fn, mask, first + i) != start + i)
            return false;
    unsigned offset = (unsigned)(start % count) * step + origin->offset % step;
    if (start >= (Wide)2 * count || offset % width || offset + width > type_bits(type))
        return false;
    origin->source = operand(fn, origin->source, start >= count);
    origin->offset = offset;
    return true;
}

static bool step_through_element(const Function *fn, Origin *origin, unsigned width)
{
    NodeId id = origin->source, position = operand(fn, id, operand_count(fn, id) - 1);
    Type type = node_type(fn, operand(fn, id, 0));
    if (!is_simple_constant(fn, position) || fn->nodes[position].immediate >= lane_count(type))
        return false;
    unsigned step = lane_bits(type), start = (unsigned)fn->nodes[position].immediate * step;
    bool overlaps = node_op(fn, id) == OP_INSERT && origin->offset < start + step && start < origin->offset + width;
    if (overlaps && width > step)
        return false;
    origin->source = operand(fn, id, overlaps);
    origin->offset += node_op(fn, id) == OP_EXTRACT ? start : overlaps ? -start : 0;
    origin->was_extracted |= node_op(fn, id) == OP_EXTRACT;
    return true;
}

static bool step_back(const Function *fn, Origin *origin, unsigned width)
{
    NodeId id = origin->source;
    if (operand_count(fn, id) == 0)
        return false;
    Type type = node_type(fn, operand(fn, id, 0));
    switch (node_op(fn, id)) {
    case OP_SHUFFLE: return step_through_shuffle(fn, origin, width) && ++origin->moves;
    case OP_INSERT:
    case OP_EXTRACT: return step_through_element(fn, origin, width) && ++origin->moves;
    case OP_SPLAT:
        if (width > lane_bits(type))
            return false;
        origin->offset %= lane_bits(type);
        origin->moves++;
        break;
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
        if (is_vector(type) || origin->offset + width > lane_bits(type))
            return false;
        break;
    case OP_BITCAST:
        if (!is_power_of_two(lane_bits(type)))
            return false;
        break;
    default: return false;
    }
    origin->source = operand(fn, id, 0);
    return true;
}

static Origin trace(const Function *fn, NodeId id, unsigned lane, unsigned steps)
{
    unsigned width = lane_bits(node_type(fn, id));
    Origin origin = {id, lane * width, 0, false};
    while (steps-- > 0 && step_back(fn, &origin, width)) {
    }
    return origin;
}

static bool is_fixed(const Function *fn, NodeId id) { return is_constant(fn, id) || node_op(fn, id) == OP_POISON; }

/* The source as lanes of the given type, or TYPE_VOID if it is no whole number of them. */
static Type viewed_as(const Function *fn, NodeId source, Type lane)
{
    unsigned bits = type_bits(node_type(fn, source)), count = bits / lane_bits(lane);
    return bits % lane_bits(lane) || count > MAX_LANES ? TYPE_VOID
           : count == 1                                ? lane_type(lane)
                                                       : vector_type(lane, count);
}

static NodeId build_lane(Function *fn, Origin origin, Type type)
{
    NodeId source = origin.source;
    Type view = viewed_as(fn, source, type), whole = node_type(fn, source);
    if (view == type || view == TYPE_VOID)
        return view ? build_reinterpret(fn, type, source) : NO_NODE;
    if (is_vector(whole))
        return build_extract(fn, build_reinterpret(fn, view, source), origin.offset / lane_bits(type));
    NodeId shifted = build_with_integer(fn, OP_LSHR, build_reinterpret(fn, as_integer(whole), source), origin.offset);
    return build_reinterpret(fn, type, build_cast(fn, OP_TRUNC, as_integer(type), shifted));
}

static Wide fixed_lane(const Function *fn, Origin origin, unsigned width)
{
    unsigned step = lane_bits(node_type(fn, origin.source));
    Wide value = 0;
    for (unsigned done = 0; done < width && is_constant(fn, origin.source); done += step)
        value |= constant_lane(fn, origin.source, (origin.offset + done) / step) >> origin.offset % step << done;
    return value & wide_mask(width);
}

/* The lanes of a vector, as a shuffle of up to two sources. The constants among them make up one source. */
typedef struct {
    Type type, view; /* of the result, and of the sources */
    NodeId sources[2];
    uint8_t lanes[MAX_LANES];
    uint64_t fixed_lanes;
    Wide constants[MAX_LANES];
    unsigned extracted_count, most_moves;
    bool is_in_order; /* one run of a single source */
} Plan;

static bool plan_shuffle(const Function *fn, const Origin *origins, Plan *plan)
{
    unsigned width = lane_bits(plan->type), count = lane_count(plan->type);
    plan->is_in_order = true;
    for (unsigned lane = 0; lane < count; lane++) {
        Origin origin = origins[lane];
        plan->most_moves = origin.moves > plan->most_moves ? origin.moves : plan->most_moves;
        plan->extracted_count += origin.was_extracted;
        if (is_fixed(fn, origin.source)) {
            plan->fixed_lanes |= (uint64_t)1 << lane;
            plan->constants[lane] = fixed_lane(fn, origin, width);
            continue;
        }
        unsigned side = plan->sources[0] && plan->sources[0] != origin.source;
        Type view = viewed_as(fn, origin.source, plan->type);
        if ((plan->sources[side] && plan->sources[side] != origin.source) || !is_vector(view) ||
            (plan->view && view != plan->view))
            return false;
        plan->sources[side] = origin.source;
        plan->view = view;
        plan->lanes[lane] = (uint8_t)(side * lane_count(view) + origin.offset / width);
        plan->is_in_order &= !side && plan->lanes[lane] == plan->lanes[0] + lane;
    }
    plan->is_in_order &= !plan->fixed_lanes && plan->lanes[0] % count == 0;
    return !plan->fixed_lanes || !plan->view || (!plan->sources[1] && plan->view == plan->type);
}

static NodeId build_plan(Function *fn, Plan *plan)
{
    unsigned count = lane_count(plan->type);
    if (!plan->view)
        return build_constant_lanes(fn, plan->type, plan->constants);
    NodeId first = build_reinterpret(fn, plan->view, plan->sources[0]);
    if (plan->is_in_order && plan->view == plan->type)
        return first;
    for (unsigned lane = 0; lane < count; lane++)
        plan->lanes[lane] = plan->fixed_lanes >> lane & 1 ? (uint8_t)(count + lane) : plan->lanes[lane];
    NodeId second = plan->sources[1] ? build_reinterpret(fn, plan->view, plan->sources[1])
                                     : build_constant_lanes(fn, plan->view, plan->constants);
    return build_shuffle(fn, first, second, plan->lanes, count);
}

static bool is_sure_win(const Function *fn, NodeId id, const Plan *plan)
{
    bool has_wide_lanes = lane_bits(plan->type) >= WIDE_LANE;
    if (!plan->view || plan->is_in_order)
        return true;
    if (node_op(fn, id) == OP_INSERT)
        return plan->extracted_count >= (has_wide_lanes ? 1 : lane_count(plan->type) / 2) ||
               (plan->extracted_count == 0 && __builtin_popcountll(plan->fixed_lanes) > 1 && plan->most_moves > 1);
    return plan->most_moves > 1 && has_wide_lanes && !plan->sources[1] && !plan->fixed_lanes &&
           type_bits(plan->view) <= SHORT_VECTOR && type_bits(plan->type) <= SHORT_VECTOR;
}

/* Puts a shuffle that reads one vector, perhaps as both operands, in the canonical form. */
static NodeId tidy_shuffle(Function *fn, NodeId id)
{
    Plan plan = {.type = node_type(fn, id)};
    Origin origins[MAX_LANES];
    for (unsigned lane = 0; lane < lane_count(plan.type); lane++) {
        origins[lane] = trace(fn, id, lane, 1);
        if (origins[lane].source != origins[0].source || origins[lane].source == id)
            return NO_NODE;
    }
    return plan_shuffle(fn, origins, &plan) ? build_plan(fn, &plan) : NO_NODE;
}

static NodeId trace_vector(Function *fn, NodeId id)
{
    Plan plan = {.type = node_type(fn, id)};
    Origin origins[MAX_LANES];
    bool is_uniform = true;
    for (unsigned lane = 0; lane < lane_count(plan.type); lane++) {
        origins[lane] = trace(fn, id, lane, MAX_STEPS);
        if (origins[lane].source == id)
            return NO_NODE;
        is_uniform &= origins[lane].source == origins[0].source && origins[lane].offset == origins[0].offset;
    }
    NodeId scalar = is_uniform && !is_vector(node_type(fn, origins[0].source))
                        ? build_lane(fn, origins[0], lane_type(plan.type))
                        : NO_NODE;
    if (scalar)
        return BUILD(fn, OP_SPLAT, plan.type, scalar);
    if (plan_shuffle(fn, origins, &plan) && (is_sure_win(fn, id, &plan) || (is_uniform && plan.most_moves > 1)))
        return build_plan(fn, &plan);
    return node_op(fn, id) == OP_SHUFFLE ? tidy_shuffle(fn, id) : NO_NODE;
}

NodeId trace_lanes(Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if ((op != OP_EXTRACT && op != OP_INSERT && op != OP_SHUFFLE) || !is_power_of_two(lane_bits(node_type(fn, id))))
        return NO_NODE;
    if (op == OP_EXTRACT) {
        Origin origin = trace(fn, id, 0, MAX_STEPS);
        return origin.moves > 1 || (origin.moves && !is_vector(node_type(fn, origin.source)))
                   ? build_lane(fn, origin, node_type(fn, id))
                   : NO_NODE;
    }
    /* A chain of inserts is taken whole, from its end. */
    bool is_midway =
        op == OP_INSERT && has_one_use(fn, id) && node_op(fn, fn->uses[fn->nodes[id].first_use].user) == OP_INSERT;
    return is_midway ? NO_NODE : trace_vector(fn, id);
}
