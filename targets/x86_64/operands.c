/* The forms that an operand can take: a register, an immediate, a load folded into its user, a pooled constant. */
#include "x86_64/instructions.h"

bool is_sign_extending_load(const Function *fn, NodeId id)
{
    enum { MOST_USERS = 6 };
    Type type = node_type(fn, id);
    if (node_op(fn, id) != OP_LOAD || (type != TYPE_I8 && type != TYPE_I16) || has_one_use(fn, id) ||
        fn->nodes[id].use_count > MOST_USERS)
        return false;
    bool is_wanted_so = false;
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        if (node_op(fn, user) == OP_ZEXT)
            return false;
        is_wanted_so |= node_op(fn, user) == OP_SEXT && node_type(fn, user) == TYPE_I32;
    }
    return is_wanted_so;
}

bool is_extended_parameter(const MachineFunction *mf, NodeId id, bool is_signed)
{
    return node_op(mf->fn, id) == OP_PARAMETER && state_of(mf)->parameter_flags[mf->fn->nodes[id].immediate] &
                                                      (is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED);
}

/* Whether the instruction that makes the node's value clears the rest of its register. */
static bool is_zero_extended(const MachineFunction *mf, NodeId id, unsigned depth)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if (op == OP_LOAD)
        return !is_sign_extending_load(fn, id);
    if (op == OP_CONSTANT || (op == X86_AND && is_constant(fn, operand(fn, id, 1))))
        return true;
    if (op == OP_PHI) {
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            if (!depth || operand_count(fn, id) > 4 ||
                (operand(fn, id, i) != id && !is_zero_extended(mf, operand(fn, id, i), depth - 1)))
                return false;
        return true;
    }
    if (op == OP_ZEXT)
        return type != TYPE_I8 && node_op(fn, operand(fn, id, 0)) != OP_PARAMETER;
    if (type == TYPE_I32 && op == OP_SEXT)
        return node_op(fn, operand(fn, id, 0)) != OP_PARAMETER;
    return type == TYPE_I32 &&
           (op >= OP_GENERIC_COUNT || op == OP_SELECT || op == OP_FPTOSI || (op >= OP_UMULH && op <= OP_SREM));
}

static bool leaves_register_alone(const MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if (op == OP_FREEZE || (op == OP_TRUNC && !is_vector(type)))
        return type != TYPE_I1 || is_comparison(node_op(fn, operand(fn, id, 0)));
    if ((op != OP_ZEXT && op != OP_SEXT) || is_vector(type))
        return false;
    NodeId source = operand(fn, id, 0);
    if (op == OP_ZEXT && type == TYPE_I8)
        return true;
    if (node_op(fn, source) == OP_PARAMETER)
        return lane_bits(type) <= 32 && is_extended_parameter(mf, source, op == OP_SEXT);
    return op == OP_ZEXT ? is_zero_extended(mf, source, 2)
                         : lane_bits(type) <= 32 && is_sign_extending_load(fn, source);
}

NodeId look_through(const MachineFunction *mf, NodeId id)
{
    while (leaves_register_alone(mf, id))
        id = operand(mf->fn, id, 0);
    return id;
}

MachineOperand read_node(MachineFunction *mf, NodeId id) { return reading(value_of(mf, look_through(mf, id))); }

/* A slot, unlike a register, has no zeros above a narrow value. */
MachineOperand read_node_or_slot(MachineFunction *mf, NodeId id)
{
    MachineOperand read = read_node(mf, id);
    return with_flags(read, class_of(mf, read.value).bytes >= type_bytes(node_type(mf->fn, id)) ? MAY_BE_SPILLED : 0);
}

MachineOperand immediate_of(const Function *fn, NodeId id)
{
    return immediate(node_type(fn, id) == TYPE_I1 ? (int64_t)fn->nodes[id].immediate : signed_constant(fn, id));
}

bool is_foldable_load(const MachineFunction *mf, NodeId id)
{
    return node_op(mf->fn, id) == OP_LOAD && has_one_use(mf->fn, id) && can_sink_load(mf, id);
}

bool is_foldable(const MachineFunction *mf, NodeId id)
{
    return !is_wanted(mf, id) &&
           machine_block_of(mf, schedule_of(mf)->block_of[id])->frequency >= mf->block->frequency * 0.99F;
}

MachineOperand pooled(MachineFunction *mf, NodeId constant, unsigned bytes)
{
    uint8_t image[64] = {0};
    unsigned size = type_bytes(node_type(mf->fn, constant));
    constant_to_bytes(mf->fn, constant, image);
    for (unsigned filled = size; filled + size <= bytes; filled += size)
        memcpy(image + filled, image, size);
    return memory_at(place(OPERAND_POOLED, pool_constant(mf->file, image, bytes), 0));
}

void add_input(MachineFunction *mf, Operands *operands, NodeId id, unsigned forms)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    if (forms & MAY_BE_IMMEDIATE && is_immediate(fn, id))
        add_operand(operands, immediate_of(fn, id));
    else if (forms & MAY_BE_MEMORY && is_foldable_load(mf, id))
        add_address(mf, operands, operand(fn, id, 0), 0);
    else if (forms & MAY_BE_MEMORY && is_constant(fn, id) && class_of_type(type).bank == BANK_VECTOR &&
             !is_constant_equal_to(fn, id, 0) && is_foldable(mf, id))
        add_operand(operands, pooled(mf, id, type_bytes(type)));
    else
        add_operand(operands, forms & MAY_BE_MEMORY ? read_node_or_slot(mf, id) : read_node(mf, id));
}
