/* Vectors of i1. The rules in vector_masks.rules turn each use into a lane mask, or leave it for a mask register. Here
 * are the questions that those rules ask, and the two repairs that no rule can make. */
#include "x86_64/instructions.h"

enum { MASK_SEARCH_DEPTH = 6 };

static bool fits_mask_register(const Function *fn, NodeId id, unsigned depth)
{
    Opcode op = node_op(fn, id);
    if (op >= OP_GENERIC_COUNT || op == OP_CONSTANT)
        return true;
    if ((op >= OP_EQ && op <= OP_SLE) || (op >= OP_FOEQ && op <= OP_FUNO)) {
        Type compared = node_type(fn, operand(fn, id, 0));
        /* A comparison that is yet to be split or promoted may come back as halves, which no mask register joins. */
        return !is_mask_vector(compared) && lane_type(compared) != TYPE_F16 &&
               x86_register_type(fn, compared) == compared && has_evex_forms(features_of(fn), compared);
    }
    return op >= OP_AND && op <= OP_XOR && depth && fits_mask_register(fn, operand(fn, id, 0), depth - 1) &&
           fits_mask_register(fn, operand(fn, id, 1), depth - 1);
}

bool x86_holds(MachineFunction *mf, unsigned predicate, NodeId id)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    FeatureSet features = features_of(fn);
    switch (predicate) {
    case X86_PREDICATE_MASK_REGISTER: return fits_mask_register(fn, id, MASK_SEARCH_DEPTH);
    case X86_PREDICATE_EVEX: return has_evex_forms(features, type);
    default: {
        unsigned widest = widest_register_bytes(features);
        return has_integer_forms(features, vector_type(TYPE_I8, type_bytes(type) < widest ? type_bytes(type) : widest));
    }
    }
}

/* The lane mask that a vector of i1 most likely comes from. */
static Type lane_mask_type(const Function *fn, NodeId id)
{
    unsigned lanes = lane_count(node_type(fn, id)), bits = x86_vector_bits(features_of(fn)) / lanes;
    return vector_type(integer_type(bits < 8 ? 8 : bits > 64 ? 64 : 1U << floor_log2(bits)), lanes);
}

static NodeId build_sign_test(Function *fn, NodeId lanes)
{
    return build_compare(fn, OP_SLT, lanes, build_constant(fn, node_type(fn, lanes), 0));
}

void widen_mask_phis(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    Function *fn = mf->fn;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_PHI (fn, block, phi) {
            if (!is_mask_vector(node_type(fn, phi)))
                continue;
            NodeId wide = build_phi(fn, block, lane_mask_type(fn, phi));
            for (uint32_t i = 0; i < operand_count(fn, phi); i++)
                append_operand(fn, wide, build_cast(fn, OP_SEXT, node_type(fn, wide), operand(fn, phi, i)));
            replace_node(fn, phi, build_sign_test(fn, wide));
        }
    }
}

/* Without the extensions that narrower masks come from, only 512 bits can be compared into a mask register. */
static NodeId compared_again(Function *fn, NodeId mask)
{
    unsigned lanes = lane_count(node_type(fn, mask));
    Type wide = lanes == 8 || lanes == 16 ? vector_type(integer_type(512 / lanes), lanes) : lane_mask_type(fn, mask);
    return build_sign_test(fn, build_cast(fn, OP_SEXT, wide, mask));
}

static NodeId from_first_lane(Function *fn, NodeId mask)
{
    return BUILD(fn, X86_KMASK, node_type(fn, mask), build_cast(fn, OP_ZEXT, TYPE_I32, build_extract(fn, mask, 0)));
}

/* An intrinsic's mask may have been combined into something that mask registers cannot compute. */
void settle_mask_operands(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    bool has_changed = false;
    for (NodeId id = 1, end = has_features(fn, FEATURE(AVX512F)) ? fn->node_count : 0; id < end; id++) {
        Opcode op = node_op(fn, id);
        if ((op != X86_KBITS && op != X86_MERGE_S) || fits_mask_register(fn, operand(fn, id, 0), MASK_SEARCH_DEPTH))
            continue;
        NodeId operands[3];
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            operands[i] = operand(fn, id, i);
        operands[0] = op == X86_KBITS ? compared_again(fn, operands[0]) : from_first_lane(fn, operands[0]);
        replace_node(fn, id, build_node(fn, shape_of(fn, id), operands, operand_count(fn, id)));
        has_changed = true;
    }
    if (has_changed)
        legalise_function(fn, &mf->backend->legality, scratch);
}
