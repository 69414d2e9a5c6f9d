/* One step of demand, from a node to an operand. Generic operations are spelt out here and in demanded_bits.c; a
 * target's follow from their definitions. */
#include "analysis/demand.h"

#include "analysis/definition_facts.h"
#include "analysis/transfer.h"
#include "ir/constant.h"

enum { MAX_MOVES = 4 };

static ValueFacts facts_after_moves(Function *fn, NodeId id, uint64_t lanes, unsigned moves)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if ((op == OP_SHUFFLE || op == OP_BITCAST) && lanes && lanes != full_demand(type).lanes && moves < MAX_MOVES) {
        Demand demand = {full_demand(type).bits, lanes, false};
        uint64_t first = operand_demand(fn, id, demand, 0).lanes,
                 second = op == OP_SHUFFLE ? operand_demand(fn, id, demand, 1).lanes : 0;
        if (!first || !second) {
            ValueFacts source = facts_after_moves(fn, operand(fn, id, !first), first | second, moves + 1);
            return op == OP_SHUFFLE ? source : transfer_facts(op, 0, type, &source, 1);
        }
    }
    if (!is_constant(fn, id) || is_simple_constant(fn, id) || !is_vector(node_type(fn, id)) || !lanes)
        return facts_of(fn, id);
    ValueFacts facts = lane_facts(constant_lane(fn, id, (unsigned)__builtin_ctzll(lanes)), node_type(fn, id));
    while (lanes &= lanes - 1) {
        ValueFacts other = lane_facts(constant_lane(fn, id, (unsigned)__builtin_ctzll(lanes)), node_type(fn, id));
        join_facts(&facts, &other);
    }
    return facts;
}

ValueFacts facts_of_lanes(Function *fn, NodeId id, uint64_t lanes) { return facts_after_moves(fn, id, lanes, 0); }

static uint64_t lanes_equal_to(const Function *fn, NodeId id, Wide value)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < lane_count(node_type(fn, id)) && is_constant(fn, id); lane++)
        lanes |= (uint64_t)(constant_lane(fn, id, lane) == value) << lane;
    return lanes;
}

static Demand demand_through_bitcast(Type from, Type to, Demand demand)
{
    unsigned from_width = lane_bits(from), to_width = lane_bits(to),
             step = from_width < to_width ? from_width : to_width;
    if (from_width % step || to_width % step)
        return full_demand(from);
    Demand result = {from_width > 64 ? UINT64_MAX : 0, 0, demand.has_idle_reads};
    for (unsigned at = 0; at < type_bits(to); at += step) {
        if (!(demand.lanes >> at / to_width & 1))
            continue;
        uint64_t bits = (to_width > 64 ? UINT64_MAX : demand.bits >> at % to_width) & low_mask(step);
        result.has_idle_reads |= !bits;
        result.lanes |= (uint64_t)(bits != 0) << at / from_width;
        result.bits |= from_width > 64 ? 0 : bits << at % from_width;
    }
    return result;
}

static Demand demand_through_shuffle(const Function *fn, NodeId id, Demand demand, unsigned index)
{
    unsigned count = lane_count(node_type(fn, operand(fn, id, 0)));
    uint64_t lanes = 0;
    for (; demand.lanes; demand.lanes &= demand.lanes - 1) {
        Wide source =
            constant_lane(fn, operand(fn, id, 2), (unsigned)__builtin_ctzll(demand.lanes)) - (Wide)index * count;
        lanes |= source < count ? (uint64_t)1 << source : 0;
    }
    return (Demand){demand.bits, lanes, demand.has_idle_reads};
}

static Demand demand_through_element(const Function *fn, NodeId id, Demand demand, unsigned index)
{
    bool inserts = node_op(fn, id) == OP_INSERT;
    NodeId position = operand(fn, id, 1 + inserts);
    Type vector = node_type(fn, operand(fn, id, 0));
    bool is_fixed = is_simple_constant(fn, position) && fn->nodes[position].immediate < lane_count(vector);
    uint64_t lane = is_fixed ? (uint64_t)1 << fn->nodes[position].immediate : low_mask(lane_count(vector));
    if (!inserts)
        demand.lanes = lane;
    else if (index == 1)
        demand.lanes = (demand.lanes & lane) != 0;
    else if (is_fixed)
        demand.lanes &= ~lane;
    return demand;
}

static Demand demand_within_lanes(Function *fn, NodeId id, Demand demand, unsigned index)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, operand(fn, id, index));
    bool is_count = index == 1 && op >= OP_SHL && op <= OP_ASHR;
    if (op >= OP_UDIV && op <= OP_SREM && (index == 1 || is_pinned(fn, id)))
        return full_demand(type);
    if (demand.has_idle_reads && (is_count || op == OP_FPTOSI || op == OP_FPTOUI))
        return full_demand(type);
    if (is_vector(type) && op == OP_SELECT && index > 0) {
        demand.lanes &= is_vector(node_type(fn, operand(fn, id, 0)))
                            ? ~lanes_equal_to(fn, operand(fn, id, 0), index == 2)
                            : UINT64_MAX;
    } else if (is_vector(type) && (op == OP_AND || op == OP_MUL || op == OP_OR)) {
        uint64_t idle =
            demand.lanes & lanes_equal_to(fn, operand(fn, id, !index), op == OP_OR ? wide_mask(lane_bits(type)) : 0);
        demand.lanes &= ~idle;
        demand.has_idle_reads |= idle != 0;
    }
    ValueFacts operands[3] = {0};
    for (unsigned i = 0; i < operand_count(fn, id); i++)
        operands[i] = i == index ? unknown_facts(lane_bits(type))
                                 : facts_of_lanes(fn, operand(fn, id, i),
                                                  is_vector(node_type(fn, operand(fn, id, i))) ? demand.lanes : 1);
    return (Demand){demanded_operand_bits(op, index, demand.bits, operands), is_vector(type) ? demand.lanes : 1,
                    demand.has_idle_reads};
}

Demand operand_demand(Function *fn, NodeId id, Demand demand, unsigned index)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, operand(fn, id, index));
    Demand all = full_demand(type);
    switch (op) {
    case OP_BITCAST: return demand_through_bitcast(type, node_type(fn, id), demand);
    case OP_SHUFFLE: return index < 2 ? demand_through_shuffle(fn, id, demand, index) : all;
    case OP_EXTRACT:
    case OP_INSERT: return index + 1 < operand_count(fn, id) ? demand_through_element(fn, id, demand, index) : all;
    case OP_SPLAT: return (Demand){demand.bits, 1, false};
    case OP_MASKED_STORE:
        return index == 1 ? (Demand){all.bits, all.lanes & ~lanes_equal_to(fn, operand(fn, id, 2), 0), false} : all;
    default: break;
    }
    if ((op >= OP_ADD && op <= OP_SITOFP) || op == OP_SELECT)
        return demand_within_lanes(fn, id, demand, index);
    const Dependence *dependence =
        op >= OP_GENERIC_COUNT && !is_pinned(fn, id) ? trace_dependence(fn, id, demand.lanes) : NULL;
    if (!dependence || is_constant(fn, operand(fn, id, index)))
        return all;
    return (Demand){lane_bits(type) > 64 ? all.bits : dependence->bits[index], dependence->lanes[index],
                    demand.has_idle_reads || dependence->skips_reads};
}
