/* Refuses the target's operations where no instruction exists for their types and the function's features. A definition
 * covers more types than the processor does, so that it can be checked at small widths. The rules make only what
 * exists, but a program may name any operation, by __builtin_operation or in IR text. The facts are from the opcode
 * tables of Intel's manual, volume 2. Linear. */
#include "legalise/legalise.h"
#include "rules/rules.h"
#include "x86_64/instructions.h"

#define NEVER ((FeatureSet)1 << FEATURE_COUNT)
#define EVEX FEATURE(AVX512F)
#define ALWAYS(features) {features, features, features, features}
#define BYTES_AND_WORDS {0, 0, NEVER, NEVER}
#define ONLY_WORDS(features) {NEVER, features, NEVER, NEVER}
#define FROM_WORDS {NEVER, 0, 0, 0}
#define FROM_DWORDS(features) {NEVER, NEVER, features, features}
#define ONLY_SINGLES {NEVER, NEVER, 0, NEVER}

/* What an operation needs beyond what its definition says. */
typedef struct {
    FeatureSet by_width[4]; /* for lanes of 1, 2, 4 and 8 bytes in its subject */
    bool lacks_evex;        /* so it stops at 256 bits */
    bool is_in_avx;         /* at 256 bits, though it works on integers */
} Needs;

#define OF(name) [X86_##name - OP_GENERIC_COUNT]
static const Needs needs[X86_OPERATION_COUNT] = {
    OF(BSWAP) = {FROM_DWORDS(0)},
    OF(SHLD) = {FROM_DWORDS(0)},
    OF(SHRD) = {FROM_DWORDS(0)},
    OF(BZHI) = {FROM_DWORDS(0)},
    OF(BT) = {FROM_WORDS},
    OF(BTS) = {FROM_WORDS},
    OF(BTR) = {FROM_WORDS},
    OF(BTC) = {FROM_WORDS},
    OF(BSF) = {FROM_WORDS},
    OF(BSR) = {FROM_WORDS},
    OF(POPCNT) = {FROM_WORDS},
    OF(LZCNT) = {FROM_WORDS},
    OF(TZCNT) = {FROM_WORDS},

    OF(PMULL) = {{NEVER, 0, FEATURE(SSE4_1), FEATURE(AVX512DQ)}},
    OF(PMULH) = {ONLY_WORDS(0)},
    OF(PMULHU) = {ONLY_WORDS(0)},
    OF(PMINS) = {{FEATURE(SSE4_1), 0, FEATURE(SSE4_1), EVEX}},
    OF(PMAXS) = {{FEATURE(SSE4_1), 0, FEATURE(SSE4_1), EVEX}},
    OF(PMINU) = {{0, FEATURE(SSE4_1), FEATURE(SSE4_1), EVEX}},
    OF(PMAXU) = {{0, FEATURE(SSE4_1), FEATURE(SSE4_1), EVEX}},
    OF(PADDS) = {BYTES_AND_WORDS},
    OF(PADDUS) = {BYTES_AND_WORDS},
    OF(PSUBS) = {BYTES_AND_WORDS},
    OF(PSUBUS) = {BYTES_AND_WORDS},
    OF(PABS) = {{FEATURE(SSSE3), FEATURE(SSSE3), FEATURE(SSSE3), EVEX}},
    OF(PMOVZX) = {ALWAYS(FEATURE(SSE4_1))},
    OF(PMOVSX) = {ALWAYS(FEATURE(SSE4_1))},
    OF(PACKUS) = {{0, 0, FEATURE(SSE4_1)}},
    OF(PSIGN) = {ALWAYS(FEATURE(SSSE3)), .lacks_evex = true},
    OF(PHADD) = {{NEVER, FEATURE(SSSE3), FEATURE(SSSE3), NEVER}, .lacks_evex = true},
    OF(PHSUB) = {{NEVER, FEATURE(SSSE3), FEATURE(SSSE3), NEVER}, .lacks_evex = true},
    OF(PHADDS) = {ONLY_WORDS(FEATURE(SSSE3)), .lacks_evex = true},
    OF(PHSUBS) = {ONLY_WORDS(FEATURE(SSSE3)), .lacks_evex = true},
    OF(PCLMULQDQ) = {.is_in_avx = true},
    OF(PSRA) = {{0, 0, 0, EVEX}},
    OF(PSRAI) = {{0, 0, 0, EVEX}},
    OF(PSLLV) = {{0, EVEX, FEATURE(AVX2), FEATURE(AVX2)}},
    OF(PSRLV) = {{0, EVEX, FEATURE(AVX2), FEATURE(AVX2)}},
    OF(PSRAV) = {{0, EVEX, FEATURE(AVX2), EVEX}},

    OF(HADDP) = {ALWAYS(FEATURE(SSE3)), .lacks_evex = true},
    OF(HSUBP) = {ALWAYS(FEATURE(SSE3)), .lacks_evex = true},
    OF(ADDSUBP) = {.lacks_evex = true},
    OF(DPP) = {.lacks_evex = true},
    OF(RCPP) = {ONLY_SINGLES, .lacks_evex = true},
    OF(RSQRTP) = {ONLY_SINGLES, .lacks_evex = true},
    OF(RCP_S) = {ONLY_SINGLES},
    OF(RSQRT_S) = {ONLY_SINGLES},
    OF(ROUND_TO_QQ) = {ALWAYS(FEATURE(AVX512DQ))},
    OF(ROUND_TO_UQQ) = {ALWAYS(FEATURE(AVX512DQ))},
    OF(ROUND_FROM_QQ) = {ALWAYS(FEATURE(AVX512DQ))},
    OF(ROUND_FROM_UQQ) = {ALWAYS(FEATURE(AVX512DQ))},
    OF(CVTDQ2P) = {.is_in_avx = true},

    OF(PCMPEQ) = {{0, 0, 0, FEATURE(SSE4_1)}, .lacks_evex = true},
    OF(PCMPGT) = {{0, 0, 0, FEATURE(SSE4_2)}, .lacks_evex = true},
    OF(CMPP) = {.lacks_evex = true},
    OF(BLENDV) = {.lacks_evex = true, .is_in_avx = true},
    OF(MOVMSK) = {{0, NEVER, 0, 0}, .lacks_evex = true, .is_in_avx = true},
    OF(PMASKLOAD) = {ALWAYS(FEATURE(AVX)), .lacks_evex = true, .is_in_avx = true},
    OF(PMASKSTORE) = {ALWAYS(FEATURE(AVX)), .lacks_evex = true, .is_in_avx = true},
    OF(MOVNT) = {.is_in_avx = true},
    OF(PTESTZ) = {ALWAYS(FEATURE(SSE4_1)), .is_in_avx = true},
    OF(PTESTC) = {ALWAYS(FEATURE(SSE4_1)), .is_in_avx = true},
    OF(PTESTNZC) = {ALWAYS(FEATURE(SSE4_1)), .is_in_avx = true},
    OF(VTESTZ) = {ALWAYS(FEATURE(AVX)), .is_in_avx = true},
    OF(VTESTC) = {ALWAYS(FEATURE(AVX)), .is_in_avx = true},
    OF(VTESTNZC) = {ALWAYS(FEATURE(AVX)), .is_in_avx = true},

    OF(VIEW) = {ALWAYS(NEVER)},
    OF(PERMILPS) = {ALWAYS(FEATURE(AVX))},
    OF(PERMILPD) = {ALWAYS(FEATURE(AVX))},
    OF(PERMPD) = {ALWAYS(FEATURE(AVX2))},
    OF(PBLENDW) = {ALWAYS(FEATURE(SSE4_1)), .lacks_evex = true},
    OF(PBLENDD) = {ALWAYS(FEATURE(AVX2)), .lacks_evex = true},
    OF(BLENDPS) = {ALWAYS(FEATURE(SSE4_1)), .lacks_evex = true},
    OF(BLENDPD) = {ALWAYS(FEATURE(SSE4_1)), .lacks_evex = true},
    OF(SHUF128) = {ALWAYS(EVEX)},
    OF(PERM2X128) = {.is_in_avx = true},
    OF(ZERO_UPPER) = {.is_in_avx = true},
    OF(EXTRACT128) = {.is_in_avx = true},
    OF(INSERT128) = {.is_in_avx = true},
    OF(PINSR) = {{FEATURE(SSE4_1), 0, FEATURE(SSE4_1), FEATURE(SSE4_1)}},
    OF(PEXTR) = {{FEATURE(SSE4_1), 0, FEATURE(SSE4_1), FEATURE(SSE4_1)}},
    OF(PERMVAR) = {{NEVER, EVEX, 0, EVEX}},
};

/* The types of a node, as far as they choose its instruction. */
typedef struct {
    Type subject;   /* the first that is no address and no vector of i1, or else TYPE_VOID */
    unsigned bytes; /* of the widest vector, or 0 */
    bool has_narrow_integers, has_scalar_float;
    unsigned mask_lanes;
} Shape;

/* Returns whether some instruction can have such an operand or result. */
static bool add_type(const Function *fn, Opcode op, Type type, Shape *shape)
{
    if (is_pointer(type) || lane_bits(type) > 64 || x86_register_type(fn, type) != type)
        return false;
    if (is_mask_vector(type)) {
        shape->mask_lanes = lane_count(type);
        return true;
    }
    shape->subject = shape->subject ? shape->subject : type;
    if (is_vector(type)) {
        shape->bytes = type_bytes(type) > shape->bytes ? type_bytes(type) : shape->bytes;
        shape->has_narrow_integers |= is_integer(type) && lane_bits(type) < 32;
    }
    shape->has_scalar_float |= is_float(type) && !is_vector(type);
    return lane_type(type) != TYPE_F16 || op == X86_CVTPH2PS || op == X86_CVTPS2PH;
}

static bool find_shape(const Function *fn, NodeId id, Shape *shape)
{
    Opcode op = node_op(fn, id);
    bool has_address = info_of(op)->vector.traits & HAS_ADDRESS;
    if (has_address && node_type(fn, operand(fn, id, 0)) != TYPE_POINTER)
        return false;
    for (uint32_t i = has_address; i < operand_count(fn, id); i++)
        if (!add_type(fn, op, node_type(fn, operand(fn, id, i)), shape))
            return false;
    return node_type(fn, id) == TYPE_VOID || add_type(fn, op, node_type(fn, id), shape);
}

static FeatureSet features_for_shape(const Definition *definition, Shape shape)
{
    const Needs *own = &needs[definition->number - OP_GENERIC_COUNT];
    FeatureSet features = definition->features | (shape.mask_lanes > 16 ? FEATURE(AVX512BW) : 0);
    if (shape.subject == TYPE_I1 || (shape.bytes && shape.bytes < 16) || (shape.bytes == 64 && own->lacks_evex))
        return NEVER;
    if (!shape.subject)
        return definition->number >= X86_KAND && definition->number <= X86_KNOT ? features : NEVER;
    features |= own->by_width[floor_log2(type_bytes(lane_type(shape.subject)))];
    if (shape.bytes == 32 && is_integer(shape.subject) && (!own->is_in_avx || lane_bits(shape.subject) < 32))
        features |= FEATURE(AVX2);
    /* An instruction on lane 0 has no vector length. */
    bool is_packed = shape.bytes && !shape.has_scalar_float && definition->number != X86_MERGE_S;
    if (shape.bytes == 64 || (is_packed && features & (EVEX | FEATURE(AVX512DQ))))
        features |= (shape.bytes < 64 ? FEATURE(AVX512VL) : 0) | (shape.has_narrow_integers ? FEATURE(AVX512BW) : 0);
    return features;
}

/* What no column of the table could say. */
static bool suits_instruction(const Function *fn, NodeId id, Shape shape)
{
    enum { CURRENT_DIRECTION = 4, SSE_PREDICATES = 8 };
    Type result = node_type(fn, id);
    NodeId last = operand(fn, id, operand_count(fn, id) - 1);
    uint64_t control = is_constant(fn, last) ? fn->nodes[last].immediate & 0xff : CURRENT_DIRECTION;
    if (info_of(node_op(fn, id))->vector.traits & HAS_ROUNDING && !(control & CURRENT_DIRECTION) &&
        !shape.has_scalar_float &&
        (shape.bytes < 64 || (lane_type(shape.subject) == TYPE_I32 && lane_type(result) == TYPE_F64)))
        return false;
    switch (node_op(fn, id)) {
    case X86_FROUND: return is_constant(fn, last);
    case X86_CMPP:
    case X86_CMP_S: return control < SSE_PREDICATES || has_features(fn, FEATURE(AVX));
    case X86_PCLMULQDQ: return shape.bytes == 16 || has_features(fn, FEATURE(VPCLMULQDQ));
    case X86_DPP: return lane_bits(result) == 32 || shape.bytes == 16;
    case X86_BROADCASTS: return result != vector_type(TYPE_F64, 2);
    case X86_KMASK: return (shape.subject == TYPE_I64) == (shape.mask_lanes == 64);
    case X86_ROUND_TO_DQ:
    case X86_ROUND_TO_UDQ:
    case X86_ROUND_TO_QQ:
    case X86_ROUND_TO_UQQ:
        return lane_count(result) == lane_count(shape.subject) || lane_bits(result) < lane_bits(shape.subject);
    case X86_PERMVAR: return as_integer(result) == shape.subject && (shape.bytes > 16 || lane_bits(result) == 16);
    case X86_PERMVAR2: return as_integer(result) == node_type(fn, operand(fn, id, 1));
    default: return true;
    }
}

/* settle_mask_operands brings any vector of i1 into a mask register, but only for the operations of the intrinsics. */
static bool has_masks_in_registers(MachineFunction *mf, NodeId id, Shape shape)
{
    Opcode op = node_op(mf->fn, id);
    if (op == X86_MERGE_S || (op == X86_KBITS && (shape.mask_lanes >= 8 || has_features(mf->fn, FEATURE(AVX512VL)))))
        return true;
    for (uint32_t i = 0; i < operand_count(mf->fn, id); i++) {
        NodeId used = operand(mf->fn, id, i);
        if (is_mask_vector(node_type(mf->fn, used)) && !x86_holds(mf, X86_PREDICATE_MASK_REGISTER, used))
            return false;
    }
    return true;
}

void refuse_missing_instructions(MachineFunction *mf)
{
    const Function *fn = mf->fn;
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (node_op(fn, id) < OP_GENERIC_COUNT)
            continue;
        const Definition *definition = definition_at(fn->module->target->rules, node_op(fn, id));
        Shape shape = {0};
        if (definition->is_variadic || !find_shape(fn, id, &shape) ||
            !has_features(fn, features_for_shape(definition, shape)) || !suits_instruction(fn, id, shape) ||
            !has_masks_in_registers(mf, id, shape))
            refuse_node(fn, id);
    }
}
