/* Which types x86-64 has registers for, and what becomes of the operations that it lacks. */
#include "x86_64/instructions.h"

Type x86_register_type(const Function *fn, Type type)
{
    if (is_vector(type))
        return x86_vector_register_type(fn, type);
    return type == TYPE_I128 ? TYPE_I64 : type;
}

Type x86_widest_move(const Function *fn)
{
    return has_features(fn, FEATURE(SSE2)) ? vector_type(TYPE_I64, x86_vector_bits(features_of(fn)) / 64) : TYPE_I64;
}

static LegaliseAction half_action(const Function *fn, NodeId id, Type other)
{
    switch (node_op(fn, id)) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: return ACTION_KEEP;
    case OP_FCLASS: return ACTION_EXPAND;
    case OP_FPEXT:
        return !has_features(fn, FEATURE(F16C)) && other == TYPE_F32 ? ACTION_CALL
               : other == TYPE_F32                                   ? ACTION_KEEP
                                                                     : ACTION_PROMOTE;
    case OP_FPTRUNC: return has_features(fn, FEATURE(F16C)) && other == TYPE_F32 ? ACTION_KEEP : ACTION_CALL;
    default: return ACTION_PROMOTE;
    }
}

static LegaliseAction float_action(const Function *fn, NodeId id, Type type, Type source)
{
    bool is_x87 = type == TYPE_F80;
    if (type == TYPE_F16 || source == TYPE_F16)
        return half_action(fn, id, type == TYPE_F16 ? source : type);
    switch (node_op(fn, id)) {
    case OP_FMA: return !is_x87 && has_features(fn, FEATURE(FMA)) ? ACTION_KEEP : ACTION_CALL;
    case OP_FLOOR:
    case OP_CEIL:
    case OP_FTRUNC:
    case OP_RINT: return !is_x87 && has_features(fn, FEATURE(SSE4_1)) ? ACTION_KEEP : ACTION_CALL;
    case OP_FMIN:
    case OP_FMAX: return ACTION_CALL;
    case OP_COPYSIGN: return is_x87 ? ACTION_CALL : ACTION_KEEP;
    case OP_FCLASS: return ACTION_EXPAND;
    case OP_UITOFP: return source == TYPE_I64 ? ACTION_EXPAND : ACTION_KEEP;
    case OP_FPTOUI: return type == TYPE_I64 ? ACTION_EXPAND : ACTION_KEEP;
    default: return ACTION_KEEP;
    }
}

LegaliseAction x86_action(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (is_vector_work(fn, id))
        return x86_vector_action(fn, id);
    if (op < OP_UMULH || op > OP_SITOFP)
        return ACTION_KEEP;
    Type type = node_type(fn, id), source = node_type(fn, operand(fn, id, 0));
    if (is_float(type) || is_float(source))
        return float_action(fn, id, type, source);
    bool is_narrow = lane_bits(source) < 32;
    switch (op) {
    case OP_UMULH:
    case OP_SMULH:
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_UMULO:
    case OP_SMULO: return is_narrow ? ACTION_PROMOTE : ACTION_KEEP;
    case OP_POPCOUNT:
        return is_narrow ? ACTION_PROMOTE : has_features(fn, FEATURE(POPCNT)) ? ACTION_KEEP : ACTION_EXPAND;
    case OP_FSHL:
    case OP_FSHR: return is_narrow && operand(fn, id, 0) != operand(fn, id, 1) ? ACTION_EXPAND : ACTION_KEEP;
    case OP_BITREVERSE:
    case OP_SADDSAT:
    case OP_SSUBSAT: return ACTION_EXPAND;
    default: return ACTION_KEEP;
    }
}
