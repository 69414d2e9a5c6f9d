/* Which vector types and operations each processor has, and what the others cost. */
#include "x86_64/vector/vector.h"

unsigned widest_register_bytes(FeatureSet features)
{
    return features & FEATURE(AVX512F) ? 64 : features & FEATURE(AVX) ? 32 : 16;
}

bool has_evex_forms(FeatureSet features, Type type)
{
    FeatureSet needed = FEATURE(AVX512F) | (lane_bits(type) < 32 ? FEATURE(AVX512BW) : 0) |
                        (type_bytes(type) < 64 ? FEATURE(AVX512VL) : 0);
    return !(needed & ~features);
}

bool has_integer_forms(FeatureSet features, Type type)
{
    return type_bytes(type) > 32 ? has_evex_forms(features, type) : type_bytes(type) <= 16 || features & FEATURE(AVX2);
}

Type x86_vector_register_type(const Function *fn, Type type)
{
    unsigned lanes = lane_count(type);
    if (lanes == 1 || lane_bits(type) > 64)
        return lane_type(type);
    FeatureSet features = features_of(fn);
    /* A vector of i1 must be able to become a mask of bytes. */
    bool fits = is_mask_vector(type) ? has_integer_forms(features, vector_type(TYPE_I8, lanes))
                                     : type_bytes(type) <= widest_register_bytes(features);
    if (is_power_of_two(lanes) && fits)
        return type;
    lanes = 1U << floor_log2(lanes - 1);
    return lanes > 1 ? x86_vector_register_type(fn, vector_type(type, lanes)) : lane_type(type);
}

/* ---- Operations that work lane by lane ---- */

static LegaliseAction keep_if(bool is_native, LegaliseAction otherwise) { return is_native ? ACTION_KEEP : otherwise; }

static LegaliseAction integer_action(FeatureSet features, Opcode op, Type type)
{
    unsigned bits = lane_bits(type);
    bool is_evex = has_evex_forms(features, type), has_all_extrema = bits == 64 ? is_evex : features & FEATURE(SSE4_1);
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return ACTION_KEEP;
    case OP_MUL:
        if (bits == 64)
            return keep_if(is_evex && features & FEATURE(AVX512DQ), ACTION_EXPAND);
        return keep_if(bits == 16 || (bits == 32 && features & FEATURE(SSE4_1)), ACTION_EXPAND);
    case OP_UMULH:
    case OP_SMULH:
        return keep_if(bits == 16, bits == 8 ? ACTION_PROMOTE : bits == 32 ? ACTION_EXPAND : ACTION_SCALARISE);
    case OP_SMIN:
    case OP_SMAX: return keep_if(bits == 16 || has_all_extrema, ACTION_EXPAND);
    case OP_UMIN:
    case OP_UMAX: return keep_if(bits == 8 || has_all_extrema, ACTION_EXPAND);
    case OP_ABS: return keep_if(bits == 64 ? is_evex : features & FEATURE(SSSE3), ACTION_EXPAND);
    case OP_UADDSAT:
    case OP_SADDSAT:
    case OP_USUBSAT:
    case OP_SSUBSAT: return keep_if(bits <= 16, ACTION_EXPAND);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return ACTION_SCALARISE;
    default: return op >= OP_EQ && op <= OP_SLE ? ACTION_KEEP : ACTION_EXPAND;
    }
}

static LegaliseAction float_action(FeatureSet features, Opcode op, Type type)
{
    switch (op) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN:
    case OP_FCLASS: return ACTION_EXPAND;
    case OP_FMIN:
    case OP_FMAX: return ACTION_SCALARISE;
    default: break;
    }
    if (lane_bits(type) == 16)
        return ACTION_PROMOTE;
    if (op == OP_FMA)
        return keep_if(features & FEATURE(FMA), ACTION_SCALARISE);
    return keep_if(op < OP_FLOOR || op > OP_RINT || features & FEATURE(SSE4_1), ACTION_SCALARISE);
}

static LegaliseAction conversion_action(FeatureSet features, Opcode op, Type to, Type from)
{
    Type wider = lane_bits(to) > lane_bits(from) ? to : from, integer = is_integer(to) ? to : from;
    bool has_half = lane_type(to) == TYPE_F16 || lane_type(from) == TYPE_F16, is_evex = has_evex_forms(features, wider);
    if (op == OP_TRUNC || op == OP_ZEXT)
        return ACTION_KEEP;
    if (op == OP_SEXT)
        return keep_if(features & FEATURE(SSE4_1), ACTION_EXPAND);
    if (op == OP_FPEXT || op == OP_FPTRUNC)
        return keep_if(!has_half || (lane_bits(wider) == 32 && features & FEATURE(F16C)), ACTION_SCALARISE);
    if (has_half || lane_bits(integer) < 32)
        return ACTION_PROMOTE;
    if (lane_bits(integer) == 64)
        return keep_if(op != OP_FPTOUI && is_evex && features & FEATURE(AVX512DQ), ACTION_SCALARISE);
    return keep_if(op == OP_SITOFP || op == OP_FPTOSI || (op == OP_UITOFP && is_evex), ACTION_EXPAND);
}

static bool is_conversion(Opcode op) { return op >= OP_TRUNC && op <= OP_SITOFP; }

static LegaliseAction lane_wise_action(FeatureSet features, Opcode op, Type type, Type source)
{
    Type wider = lane_bits(type) > lane_bits(source) ? type : source;
    bool is_bitwise = op >= OP_AND && op <= OP_XOR, is_float_conversion = is_conversion(op) && op > OP_SEXT;
    if (is_integer(wider) && !is_bitwise && !is_float_conversion && !has_integer_forms(features, wider))
        return ACTION_SPLIT;
    if (is_conversion(op))
        return conversion_action(features, op, type, source);
    return is_float(source) ? float_action(features, op, source) : integer_action(features, op, source);
}

/* Whether the node is two halves, as the legaliser leaves what it has split. */
static bool is_joined(const Function *fn, NodeId id)
{
    return node_op(fn, id) == OP_SHUFFLE &&
           lane_count(node_type(fn, operand(fn, id, 0))) < lane_count(node_type(fn, id));
}

/* A vector of i1 is left alone where it is made. Its users ask for it as a lane mask, or in a mask register. */
static LegaliseAction action_on_mask(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id), maker = node_op(fn, operand(fn, id, 0));
    if (op == OP_SEXT || op == OP_ZEXT || op == OP_EXTRACT)
        return maker == OP_LOAD || maker == OP_PARAMETER || (maker >= OP_RESULT && maker <= OP_CALL) ? ACTION_KEEP
                                                                                                     : ACTION_EXPAND;
    if (op >= OP_AND && op <= OP_XOR && (is_joined(fn, operand(fn, id, 0)) || is_joined(fn, operand(fn, id, 1))))
        return ACTION_SPLIT;
    if (op == OP_BITCAST)
        return ACTION_SCALARISE;
    return keep_if((op >= OP_AND && op <= OP_XOR) || op > OP_BITCAST, ACTION_PROMOTE);
}

/* A vector that is built lane by lane is best built by halves, down to what has an instruction for each lane. */
static LegaliseAction insertion_action(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if (!is_constant(fn, operand(fn, id, 2)))
        return ACTION_EXPAND;
    bool is_direct =
        type_bytes(type) <= 16 && (lane_count(type) == 2 || lane_bits(type) == 16 || has_features(fn, FEATURE(SSE4_1)));
    bool is_chained = is_joined(fn, operand(fn, id, 0));
    FOR_EACH_USE (fn, id, use)
        is_chained |= node_op(fn, fn->uses[use].user) == OP_INSERT;
    return keep_if(is_direct || !is_chained || is_mask_vector(type), ACTION_SPLIT);
}

static bool is_native_shift(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    FeatureSet features = features_of(fn);
    NodeId count = operand(fn, id, 1);
    unsigned bits = lane_bits(type);
    if (bits < 16 || node_op(fn, count) == OP_SPLAT || !has_integer_forms(features, type))
        return false;
    return has_evex_forms(features, type) ||
           ((node_op(fn, id) != OP_ASHR || bits < 64) &&
            (is_simple_constant(fn, count) || (bits >= 32 && features & FEATURE(AVX2))));
}

LegaliseAction x86_vector_action(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op == OP_MASKED_LOAD || op == OP_MASKED_STORE || op == OP_SELECT ||
        (op == OP_FREEZE && is_mask_vector(node_type(fn, id))))
        return ACTION_EXPAND;
    if (op == OP_INSERT)
        return insertion_action(fn, id);
    if (op < OP_ADD || op >= OP_PHI || (op >= OP_SHL && op <= OP_ASHR && is_native_shift(fn, id)))
        return ACTION_KEEP;
    Type type = node_type(fn, id), source = node_type(fn, operand(fn, id, 0));
    if (is_mask_vector(source))
        return action_on_mask(fn, id);
    if (is_mask_vector(type) && (op == OP_TRUNC || op == OP_BITCAST))
        return op == OP_TRUNC ? ACTION_EXPAND : ACTION_SCALARISE;
    return op >= OP_BITCAST ? ACTION_KEEP : lane_wise_action(features_of(fn), op, type, source);
}

/* ---- For the vectoriser ---- */

/* Like gcc and clang, it stops short of 512 bits, at which many processors slow their clock. */
unsigned x86_vector_bits(FeatureSet features) { return features & FEATURE(AVX2) ? 256 : 128; }

/* The instructions in the expansion of an operation on one register. */
static unsigned expansion_cost(FeatureSet features, Opcode op, Type type)
{
    unsigned bits = lane_bits(type);
    switch (op) {
    case OP_SHL:
    case OP_LSHR: return bits == 8 ? 2 : 1;
    case OP_ASHR: return bits == 8 || (bits == 64 && !has_evex_forms(features, type)) ? 4 : 1;
    case OP_FNEG:
    case OP_FABS: return 1;
    case OP_SEXT: return 2;
    case OP_FSHL:
    case OP_FSHR: return bits >= 32 && has_evex_forms(features, type) ? 1 : 3;
    case OP_BSWAP: return features & FEATURE(SSSE3) ? 1 : 6;
    case OP_MUL:
    case OP_UMULH: return 7;
    case OP_POPCOUNT:
    case OP_CTTZ:
    case OP_SMULH: return 14;
    case OP_CTLZ:
    case OP_BITREVERSE: return 30;
    default: return bits == 64 && !(features & FEATURE(SSE4_2)) ? 10 : 4;
    }
}

static unsigned register_cost(FeatureSet features, Opcode op, Type type)
{
    enum { SCALAR_LANE = 4, DIVISION = 20 };
    if (op == OP_SELECT)
        return features & FEATURE(SSE4_1) ? 1 : 3;
    if (op == OP_MASKED_LOAD || op == OP_MASKED_STORE)
        return lane_bits(type) >= 32 && features & FEATURE(AVX) ? 3 : 2 * SCALAR_LANE * lane_count(type);
    if (op == OP_FDIV || op == OP_SQRT)
        return DIVISION / 2;
    if (op >= OP_UDIV && op <= OP_SREM)
        return (DIVISION + SCALAR_LANE) * lane_count(type);
    if (op < OP_ADD || op >= OP_BITCAST)
        return op == OP_BITCAST || op == OP_FREEZE ? 0 : op == OP_SHUFFLE || op == OP_SPLAT || op == OP_INSERT ? 2 : 1;
    if (op >= OP_EQ && op <= OP_SLE)
        return lane_bits(type) == 64 && !(features & FEATURE(SSE4_2)) ? 6 : op == OP_EQ || op == OP_SLT ? 1 : 2;
    /* Only the wider type of a conversion is known, so the other is taken to be of 32 bits. */
    Type other = with_lane_type(type, is_float(type) && op > OP_FPEXT ? TYPE_I32 : TYPE_F32);
    bool is_mixed = op > OP_SEXT && op <= OP_SITOFP;
    switch (lane_wise_action(features, op, is_mixed ? other : type, type)) {
    case ACTION_KEEP: return op == OP_TRUNC || (op == OP_MUL && lane_bits(type) == 32) ? 2 : 1;
    case ACTION_EXPAND: return expansion_cost(features, op, type);
    case ACTION_PROMOTE: return 8;
    default: return (is_conversion(op) ? SCALAR_LANE : DIVISION) * lane_count(type);
    }
}

unsigned x86_vector_cost(FeatureSet features, Opcode op, Type type)
{
    unsigned bits = x86_vector_bits(features), parts = (type_bits(type) + bits - 1) / bits;
    if (lane_bits(type) > 64)
        return 20 * lane_count(type);
    return lane_bits(type) == 1 ? 1 : parts * register_cost(features, op, vector_type(type, lane_count(type) / parts));
}
