/* Which types a node may take and give. Mostly that is its signature in operations.rules; this adds what a signature
 * cannot say, and the operations that have none. */
#include "ir/builder.h"
#include "rules/evaluate.h"

static bool is_address(Type type, bool needs_pointer)
{
    return !is_vector(type) && (is_pointer(type) || (!needs_pointer && (type == TYPE_I32 || type == TYPE_I64)));
}

static bool has_lanes(const Type *types, uint32_t count, unsigned lanes)
{
    for (uint32_t i = 0; i < count; i++)
        if (is_vector(types[i]) && lane_count(types[i]) == lanes)
            return true;
    return false;
}

/* `types` has the operands' and then the result's. A signature takes one lane to mean a scalar, so vectors of one lane
 * are shown to it with a length that no other has. */
static bool fits_generic_signature(Opcode op, Type *types, uint32_t count)
{
    unsigned unused = 2;
    while (has_lanes(types, count + 1, unused))
        unused++;
    for (uint32_t i = 0; i <= count; i++)
        if (has_lanes(&types[i], 1, 1))
            types[i] = vector_type(types[i], unused);
    return fits_signature(&generic_rules, op, types, count, types[count]);
}

static bool is_valid_mask(const Function *fn, NodeId mask, Type source)
{
    for (unsigned i = 0; is_constant(fn, mask) && i < lane_count(node_type(fn, mask)); i++)
        if (constant_lane(fn, mask, i) >= 2 * lane_count(source))
            return false;
    return is_constant(fn, mask);
}

static bool can_access(const Node *node, Type accessed)
{
    bool updates = node->op == OP_ATOMIC_UPDATE;
    if (node->access.ordering == ORDER_NONE)
        return !updates && node->op != OP_COMPARE_EXCHANGE && has_addresses(accessed);
    if (is_vector(accessed) || accessed == TYPE_I1 || type_bits(accessed) > 64)
        return false;
    if (updates && node->access.update != UPDATE_EXCHANGE)
        return node->access.update == UPDATE_FADD ? is_float(accessed) : is_integer(accessed);
    return node->op != OP_COMPARE_EXCHANGE || !is_float(accessed);
}

static bool is_well_typed_access(const Node *node, const Type *types, bool needs_pointers)
{
    uint32_t count = node->operand_count;
    Type type = node->type;
    switch (node->op) {
    case OP_LOAD: return count == 1 && type != TYPE_VOID && can_access(node, type);
    case OP_STORE: return count == 2 && type == TYPE_VOID && can_access(node, types[1]);
    case OP_MASKED_LOAD:
        return count == 3 && is_vector(type) && has_addresses(type) && types[1] == with_lane_type(type, TYPE_I1) &&
               types[2] == type;
    case OP_MASKED_STORE:
        return count == 3 && type == TYPE_VOID && is_vector(types[1]) && has_addresses(types[1]) &&
               types[2] == with_lane_type(types[1], TYPE_I1);
    case OP_ATOMIC_UPDATE: return count == 2 && types[1] == type && can_access(node, type);
    case OP_COMPARE_EXCHANGE: return count == 3 && types[1] == type && types[2] == type && can_access(node, type);
    case OP_MEMCPY:
    case OP_MEMMOVE:
        return count == 3 && type == TYPE_VOID && is_address(types[1], needs_pointers) && types[2] == TYPE_I64;
    case OP_MEMSET: return count == 3 && type == TYPE_VOID && types[1] == TYPE_I8 && types[2] == TYPE_I64;
    default: return count == 1 && type == TYPE_VOID;
    }
}

static bool has_one_type(const Function *fn, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (node_type(fn, operand(fn, id, i)) != node_type(fn, id))
            return false;
    return true;
}

bool is_well_typed(const Function *fn, NodeId id, bool needs_pointers)
{
    const Node *node = &fn->nodes[id];
    uint32_t count = node->operand_count;
    Type type = node->type, types[MAX_OPERANDS + 1] = {0};
    for (uint32_t i = 0; i < count && i < MAX_OPERANDS; i++)
        types[i] = node_type(fn, operand(fn, id, i));
    switch (node->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
    case OP_PREFETCH:
    case OP_STACK_RESTORE:
    case OP_VA_START: return is_address(types[0], needs_pointers) && is_well_typed_access(node, types, needs_pointers);
    case OP_ALLOCA: return count == 1 && types[0] == TYPE_I64 && is_address(type, needs_pointers);
    case OP_GLOBAL:
    case OP_SLOT:
    case OP_STACK_SAVE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS: return count == 0 && is_address(type, needs_pointers);
    case OP_CALL: return is_address(types[0], needs_pointers);
    case OP_SPACECAST: return count == 1 && is_address(types[0], needs_pointers) && is_address(type, needs_pointers);
    case OP_BITCAST:
        return count == 1 && type_bits(types[0]) == type_bits(type) && !is_pointer(types[0]) && !is_pointer(type);
    case OP_POISON: return true;
    case OP_FREEZE: return count == 1 && has_one_type(fn, id);
    case OP_PHI: return has_one_type(fn, id);
    case OP_RESULT: return count == 1 && types[0] == TYPE_TUPLE;
    case OP_TRAP: return count == 0 && type == TYPE_VOID;
    case OP_ASSUME:
    case OP_BRANCH: return count == 1 && types[0] == TYPE_I1 && type == TYPE_VOID;
    case OP_SWITCH: return count == 1 && is_integer(types[0]) && !is_vector(types[0]) && lane_bits(types[0]) <= 64;
    default: break;
    }
    if (node->op >= OP_GENERIC_COUNT || definition_at(&generic_rules, node->op)->is_variadic)
        return true;
    if (count > MAX_OPERANDS || (node->op >= OP_EQ && node->op <= OP_SLE && is_float(types[0])))
        return false;
    types[count] = type;
    return fits_generic_signature(node->op, types, count) &&
           (node->op != OP_SHUFFLE || is_valid_mask(fn, operand(fn, id, 2), node_type(fn, operand(fn, id, 0))));
}
