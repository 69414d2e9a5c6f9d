/* The types that registers hold, and what becomes of each operation on them. A vector is a tuple of registers, whose
 * lanes are worked on one register at a time. */
#include "amdgpu/lower/lower.h"

enum { MAX_TUPLE_BITS = 512, MAX_ACCESS_BITS = 128 };

Type amdgpu_register_type(const Function *fn, Type type)
{
    (void)fn;
    if (!is_vector(type))
        return type == TYPE_I128 ? TYPE_I64 : type;
    if (lane_count(type) == 1 || lane_bits(type) < 16 || lane_bits(type) > 64 || type_bits(type) % WORD_BITS != 0)
        return lane_type(type);
    return type_bits(type) > MAX_TUPLE_BITS ? vector_type(type, lane_count(type) / 2) : type;
}

static bool has_packed_instruction(Opcode op, Type type)
{
    if (lane_bits(type) != HALF_BITS)
        return lane_type(type) == TYPE_F32 && ((op >= OP_FADD && op <= OP_FMUL) || op == OP_FMA || op == OP_FNEG);
    static const Opcode packed[] = {OP_ADD,  OP_SUB,     OP_MUL,     OP_AND,     OP_OR,      OP_XOR,     OP_SHL,
                                    OP_LSHR, OP_ASHR,    OP_SMIN,    OP_SMAX,    OP_UMIN,    OP_UMAX,    OP_ABS,
                                    OP_FADD, OP_UADDSAT, OP_SADDSAT, OP_USUBSAT, OP_SSUBSAT, OP_FSUB,    OP_FMUL,
                                    OP_FMA,  OP_FNEG,    OP_FABS,    OP_FMIN,    OP_FMAX,    OP_COPYSIGN};
    for (size_t i = 0; i < COUNT_OF(packed); i++)
        if (packed[i] == op)
            return true;
    return false;
}

static LegaliseAction vector_action(const Function *fn, NodeId id, Type type)
{
    Opcode op = node_op(fn, id);
    switch (op) {
    case OP_EXTRACT:
    case OP_INSERT: return is_constant(fn, operand(fn, id, operand_count(fn, id) - 1)) ? ACTION_KEEP : ACTION_EXPAND;
    /* A half that nothing reads is then not loaded. */
    case OP_LOAD:
        return type_bits(type) > MAX_ACCESS_BITS && is_power_of_two(lane_count(type)) ? ACTION_SPLIT : ACTION_KEEP;
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE: return ACTION_SCALARISE;
    /* Its rule spreads one condition over the lanes, and so fires only for a power of two. */
    case OP_SELECT: return is_power_of_two(lane_count(type)) ? ACTION_KEEP : ACTION_SCALARISE;
    case OP_BITCAST: return ACTION_KEEP;
    default:
        if (op < OP_ADD || op > OP_SITOFP)
            return ACTION_KEEP;
        if (!has_packed_instruction(op, type) || !is_power_of_two(lane_count(type)))
            return ACTION_SCALARISE;
        return lane_count(type) == 2 ? ACTION_KEEP : ACTION_SPLIT;
    }
}

LegaliseAction amdgpu_legalise_action(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id), first = operand_count(fn, id) ? node_type(fn, operand(fn, id, 0)) : type;
    if (is_vector(type) || is_vector(first))
        return vector_action(fn, id, is_vector(type) ? type : first);
    switch (node_op(fn, id)) {
    case OP_UMULH:
    case OP_SMULH:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_ABS:
    case OP_UADDSAT:
    case OP_SADDSAT:
    case OP_USUBSAT:
    case OP_SSUBSAT: return type == TYPE_I64 ? ACTION_EXPAND : ACTION_KEEP;
    case OP_FSHL:
    case OP_FSHR: return type == TYPE_I32 ? ACTION_KEEP : ACTION_EXPAND;
    case OP_UADDO:
    case OP_SADDO:
    case OP_SSUBO:
    case OP_UMULO:
    case OP_SMULO: return ACTION_EXPAND;
    default: return ACTION_KEEP;
    }
}
