/* The parts of a window: what they cost, and how they are added and built. */
#include "ir/builder.h"
#include "search/window.h"

unsigned cost_of_operation(const Window *window, const Part *part)
{
    const Part *first = &window->parts[part->operands[0]];
    switch (part->op) {
    case OP_NONE:
    case OP_CONSTANT: return 0;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return lane_bits(first->type) == 1 ? 2 : 1;
    case OP_ADD:
    case OP_SUB:
    case OP_POPCOUNT:
    case OP_CTLZ:
    case OP_CTTZ: return lane_bits(part->type) < 32 && !is_vector(window->type) ? 3 : 2;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return lane_bits(part->type) == 1 && window->parts[part->operands[1]].op != OP_CONSTANT ? 3 : 2;
    case OP_SELECT:
        return 3 + (window->parts[part->operands[1]].op == OP_CONSTANT ||
                    window->parts[part->operands[2]].op == OP_CONSTANT);
    case OP_MUL: return 5;
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX: return 4 + (window->parts[part->operands[1]].op == OP_CONSTANT && !is_vector(window->type));
    case OP_ABS: return 4;
    case OP_UADDSAT:
    case OP_USUBSAT: return 5;
    case OP_SADDSAT:
    case OP_SSUBSAT:
    case OP_UDIV:
    case OP_SDIV: return 8;
    case OP_UREM:
    case OP_SREM:
    case OP_BITREVERSE: return 12;
    default: return 2;
    }
}

Part *new_part(Window *window, Opcode op, Type type)
{
    Part *part = &window->parts[window->part_count++];
    memset(part, 0, offsetof(Part, values));
    part->op = op;
    part->type = lane_type(type);
    return part;
}

PartId add_part(Window *window, Opcode op, Type type, PartId first, PartId second, PartId third)
{
    bool is_unary = is_cast(op) || (op >= OP_ABS && op <= OP_BITREVERSE) || op == OP_FNEG || op == OP_FABS;
    if (window->part_count == MAX_PARTS || !first || (!second && !is_unary) || (!third && op == OP_SELECT))
        return NO_PART;
    Part *part = new_part(window, op, type);
    memcpy(part->operands, (PartId[]){first, second, third}, sizeof part->operands);
    part->cost = (uint16_t)(cost_of_operation(window, part) + window->parts[first].cost + window->parts[second].cost +
                            window->parts[third].cost);
    part->is_usable = true;
    return (PartId)(window->part_count - 1);
}

PartId add_constant(Window *window, Type type, uint64_t value)
{
    if (window->part_count == MAX_PARTS)
        return NO_PART;
    new_part(window, OP_CONSTANT, type)->constant = value & low_mask(lane_bits(type));
    return (PartId)(window->part_count - 1);
}

NodeId build_part(Window *window, PartId id)
{
    const Part *part = &window->parts[id];
    Type type = with_lane_type(window->type, part->type);
    if (part->node || part->op == OP_CONSTANT)
        return part->node ? part->node : build_constant(window->fn, type, part->constant);
    NodeId operands[3];
    uint32_t count = 0;
    for (; count < COUNT_OF(operands) && part->operands[count]; count++)
        operands[count] = build_part(window, part->operands[count]);
    return build_node(window->fn, (NodeShape){.op = part->op, .type = type}, operands, count);
}
