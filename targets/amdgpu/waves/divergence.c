/* Passes along the route, marking values and branches, until nothing that an earlier block depends on changes. A
 * function without loops takes one pass, and most others three. */
#include "amdgpu/waves/divergence.h"
#include "amdgpu/instructions.h"

enum { PER_LANE = IS_DIVERGENT | IS_VECTOR };

/* A flat address may point into the lane's own memory. */
static unsigned load_flags(const Node *load)
{
    Access access = load->access;
    if (access.address_space == SPACE_FLAT || access.address_space == SPACE_PRIVATE)
        return PER_LANE;
    bool suits_scalar_unit = access.address_space == SPACE_CONSTANT && !access.is_volatile && !access.ordering &&
                             access.alignment_log2 >= 2 && type_bits(load->type) % WORD_BITS == 0;
    return suits_scalar_unit ? 0 : IS_VECTOR;
}

static bool has_scalar_instruction(const Function *fn, NodeId id)
{
    const InstructionInfo *info = info_of(node_op(fn, id));
    if (info->form != FORM_ARITHMETIC)
        return info->form != FORM_CLAMP;
    if (!info->scalar)
        return false;
    Type type = node_type(fn, operand(fn, id, 0));
    if (type == TYPE_I1)
        return true;
    if (info->traits & BY_WORDS)
        return type_bits(type) <= WORD_BITS || type_bits(type) == 64;
    if (is_vector(type) || lane_bits(type) < WORD_BITS)
        return !is_vector(type) && info->traits & ON_LOW_BITS;
    return lane_bits(type) == WORD_BITS || strchr(info->scalar, '%');
}

/* What a node is whatever its operands are. */
static unsigned own_flags(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op >= OP_GENERIC_COUNT)
        return info_of(op)->traits & DIFFERS_BY_LANE ? PER_LANE : has_scalar_instruction(fn, id) ? 0 : IS_VECTOR;
    switch (op) {
    case OP_PARAMETER:
    case OP_CALL:
    case OP_RESULT:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE: return PER_LANE;
    case OP_LOAD: return load_flags(&fn->nodes[id]);
    case OP_FNEG:
    case OP_FABS: return 0;
    default: return (op >= OP_FADD && op <= OP_FUNO) || (op >= OP_FPTRUNC && op <= OP_SITOFP) ? IS_VECTOR : 0;
    }
}

static bool ignores_operands(Opcode op) { return op >= OP_GENERIC_COUNT && info_of(op)->form == FORM_WAVE; }

static bool leaves_divergent_loop(const Route *route, Position from, Position to)
{
    for (Position loop = route->stops[from].loop; loop && !is_in_loop(route, loop, to);
         loop = route->stops[loop].outer_loop)
        if (route->stops[loop].is_divergent_loop)
            return true;
    return false;
}

static void visit_node(Divergence *lanes, const Function *fn, const Schedule *schedule, Position here, NodeId id)
{
    Route *route = &lanes->route;
    uint8_t *flags = lanes->flags.items;
    Opcode op = node_op(fn, id);
    unsigned inherited = op == OP_PHI && route->stops[here].is_awaited ? PER_LANE : 0;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId used = operand(fn, id, i);
        inherited |= flags[used] & PER_LANE;
        if (is_constant(fn, used) || !leaves_divergent_loop(route, route->position_of[schedule->block_of[used]], here))
            continue;
        inherited = PER_LANE;
        route->has_changed |= !(flags[used] & ESCAPES);
        flags[used] |= ESCAPES | IS_VECTOR;
    }
    unsigned found = flags[id] | own_flags(fn, id) | (ignores_operands(op) ? 0 : inherited);
    /* Only a phi reads what comes later. */
    if (found != flags[id] && route->stops[here].loop)
        FOR_EACH_USE (fn, id, use)
            route->has_changed |= node_op(fn, fn->uses[use].user) == OP_PHI;
    flags[id] = found;
}

void analyse_divergence(MachineFunction *mf, const Schedule *schedule, Arena scratch)
{
    Function *fn = mf->fn;
    Divergence *lanes = gpu_of(mf)->lanes = arena_new(mf->arena, Divergence);
    lanes->route = plan_route(fn, mf->arena, scratch);
    lanes->flags.items = arena_array(mf->arena, uint8_t, 2 * fn->node_count);
    lanes->flags.count = fn->node_count;
    lanes->flags.capacity = 2 * fn->node_count;
    Route *route = &lanes->route;
    do {
        route->has_changed = false;
        for (Position here = 0; here < route->count; here++) {
            Stop *stop = &route->stops[here];
            enter_stop(route, here);
            for (uint32_t i = schedule->start[stop->block]; i < schedule->end[stop->block]; i++)
                visit_node(lanes, fn, schedule, here, schedule->nodes[i]);
            stop->is_divergent =
                stop->successor_count == 2 && has_lane_flag(mf, terminator(fn, stop->block), IS_DIVERGENT);
            leave_stop(route, here);
        }
    } while (route->has_changed);
}

bool is_likely_vector(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Divergence *lanes = gpu_of(mf)->lanes;
    if (!lanes)
        return false;
    for (NodeId next = lanes->flags.count; next <= id; next++) {
        Opcode op = node_op(fn, next);
        unsigned flags = own_flags(fn, next);
        for (uint32_t i = 0; i < operand_count(fn, next) && op != OP_NONE && !ignores_operands(op); i++)
            flags |= operand(fn, next, i) < next ? lanes->flags.items[operand(fn, next, i)] : IS_VECTOR;
        list_push(mf->arena, &lanes->flags, flags);
    }
    return has_lane_flag(mf, id, IS_VECTOR);
}
