/* Constant folding, for every operation of every target: it runs the operation's definition. */
#include "combine/engine.h"
#include "rules/primitives.h"

void read_constant(const Function *fn, NodeId id, Value *value)
{
    const Node *node = &fn->nodes[id];
    value->type = node->type;
    value->poison = node->op == OP_POISON ? low_mask(lane_count(node->type)) : 0;
    value->is_splat = !(node->flags & FLAG_POOLED) || !is_vector(node->type);
    for (unsigned lane = 0; lane < (value->is_splat ? 1 : lane_count(node->type)); lane++)
        value->lanes[lane] = constant_lane(fn, id, lane);
}

NodeId build_value(Function *fn, const Value *value)
{
    if (value->poison == low_mask(lane_count(value->type)))
        return build_poison(fn, value->type);
    return value->is_splat ? build_constant(fn, value->type, value->lanes[0])
                           : build_constant_lanes(fn, value->type, value->lanes);
}

__attribute__((noinline)) static NodeId evaluate_node(Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    const RuleSet *set = rule_book_of(fn->module)->set;
    const Definition *definition = definition_at(set, node->op);
    if (node->operand_count != definition->operand_count || definition->class > CLASS_TRAPPING)
        return NO_NODE;
    Value values[MAX_OPERANDS], result;
    const Value *operands[MAX_OPERANDS];
    bool has_poison_operand = false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        read_constant(fn, operand(fn, id, i), &values[i]);
        operands[i] = &values[i];
        has_poison_operand |= values[i].poison != 0;
    }
    result.type = node->type;
    if (evaluate_operation(set, NULL, node->op, node->flags, operands, &result) != EVALUATED)
        return NO_NODE;
    /* Programs do overflow, and the wrapped value serves them better than a poison that spreads. */
    result.poison = has_poison_operand ? result.poison : 0;
    return build_value(fn, &result);
}

NodeId fold_constants(Function *fn, NodeId id)
{
    uint32_t count = operand_count(fn, id);
    for (uint32_t i = 0; i < count; i++) {
        Opcode op = node_op(fn, operand(fn, id, i));
        if (op != OP_CONSTANT && op != OP_POISON)
            return NO_NODE;
    }
    if (count == 0)
        return NO_NODE;
    /* Most folds are of an operation that is a primitive, which needs no instance. */
    NodeId first = operand(fn, id, 0), last = operand(fn, id, count - 1);
    const Definition *definition = definition_at(rule_book_of(fn->module)->set, node_op(fn, id));
    if (!(is_simple_primitive(definition->primitive) || is_resize(definition)) || !is_simple_constant(fn, first) ||
        !is_simple_constant(fn, last))
        return evaluate_node(fn, id);
    Wide operands[] = {fn->nodes[first].immediate, fn->nodes[last].immediate};
    unsigned source = lane_bits(node_type(fn, first));
    Type type = node_type(fn, id);
    return build_constant(fn, type, evaluate_primitive(definition->primitive, operands, &source, lane_bits(type)));
}
