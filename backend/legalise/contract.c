/* Contraction (C17 6.5p8): a product that only feeds a sum is not rounded, if both nodes allow it. That changes
 * results, so it is no rule. */
#include "ir/builder.h"
#include "legalise/legalise.h"

static bool may_contract(const Function *fn, NodeId id, Opcode op)
{
    return node_op(fn, id) == op && fn->nodes[id].flags & FLAG_CONTRACT;
}

static NodeId negated_if(Function *fn, NodeId value, bool is_negated)
{
    return is_negated ? build_unary(fn, OP_FNEG, value) : value;
}

void contract_floats(Function *fn, unsigned narrowest_bits)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (lane_bits(node_type(fn, id)) < narrowest_bits || lane_bits(node_type(fn, id)) > 64)
            continue;
        bool subtracts = may_contract(fn, id, OP_FSUB);
        for (unsigned side = 0; side < 2 && (subtracts || may_contract(fn, id, OP_FADD)); side++) {
            NodeId product = operand(fn, id, side);
            if (!may_contract(fn, product, OP_FMUL) || !has_one_use(fn, product))
                continue;
            fn->position = fn->nodes[id].position;
            NodeId factor = negated_if(fn, operand(fn, product, 0), subtracts && side == 1);
            NodeId addend = negated_if(fn, operand(fn, id, !side), subtracts && side == 0);
            replace_node(fn, id, BUILD(fn, OP_FMA, node_type(fn, id), factor, operand(fn, product, 1), addend));
            break;
        }
    }
}
