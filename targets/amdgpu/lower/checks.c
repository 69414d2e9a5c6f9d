/* Refuses what IR text and __builtin_operation can say but no instruction can do. An operation's signature is its
 * meaning, which is often wider than its encoding. Rules and builtins make only what passes here. */
#include "amdgpu/instructions.h"
#include "amdgpu/lower/lower.h"
#include "rules/rules.h"

enum { DIMENSIONS = 3, MAX_ADDED_SHIFT = 4, MATRIX_SETTINGS = 3 };

static uint64_t setting(const Function *fn, NodeId id, unsigned index)
{
    return fn->nodes[operand(fn, id, index)].immediate;
}

static bool has_its_constants(const Function *fn, NodeId id)
{
    const RuleSet *set = fn->module->target->rules;
    const Definition *definition = definition_at(set, node_op(fn, id));
    for (unsigned i = 0; i < definition->operand_count; i++)
        if (term_at(set, definition->scope.first_term + i)->traits & TERM_IS_CONSTANT &&
            !is_constant(fn, operand(fn, id, i)))
            return false;
    return true;
}

static bool is_encodable_product(const Function *fn, NodeId id)
{
    if (!is_scaled_product(node_op(fn, id)))
        return setting(fn, id, MATRIX_SETTINGS) < 8 && setting(fn, id, MATRIX_SETTINGS + 1) < 16 &&
               setting(fn, id, MATRIX_SETTINGS + 2) < 8;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t format = setting(fn, id, MATRIX_SETTINGS + i);
        if (format >= MATRIX_FORMAT_COUNT || word_count(node_type(fn, operand(fn, id, i))) < format_words(format))
            return false;
    }
    return true;
}

static bool is_encodable(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    uint32_t count = operand_count(fn, id);
    NodeId last = count ? operand(fn, id, count - 1) : NO_NODE;
    if (info_of(op)->form == FORM_CONTROL)
        return type == TYPE_VOID &&
               (op == AMDGPU_SLEEP ? count == 1 && node_op(fn, last) == OP_CONSTANT && node_type(fn, last) == TYPE_I32
                                   : count == 0);
    switch (op) {
    case AMDGPU_INPUT:
        return setting(fn, id, 0) < INPUT_THREAD_IDS && type_bits(type) == WORD_BITS * input_words(setting(fn, id, 0));
    case AMDGPU_THREAD_ID: return setting(fn, id, 0) < DIMENSIONS;
    case AMDGPU_APERTURE: return setting(fn, id, 0) == SPACE_LOCAL || setting(fn, id, 0) == SPACE_PRIVATE;
    case AMDGPU_LSHL_ADD64: return setting(fn, id, 1) <= MAX_ADDED_SHIFT;
    case AMDGPU_BITOP3: return setting(fn, id, 3) <= UINT8_MAX;
    case AMDGPU_SHL:
    case AMDGPU_LSHR:
    case AMDGPU_ASHR:
        return is_vector(type) ? node_type(fn, last) == type
                               : lane_bits(node_type(fn, last)) > 1 && lane_bits(node_type(fn, last)) <= WORD_BITS &&
                                     (type != TYPE_I8 || op == AMDGPU_SHL);
    case AMDGPU_FMIN:
    case AMDGPU_FMAX: return !is_vector(type) || lane_type(type) == TYPE_F16;
    case AMDGPU_CNDMASK: return type != TYPE_I1;
    case AMDGPU_DIV_SCALE:
        return type != TYPE_F16 && (operand(fn, id, 0) == operand(fn, id, 1) || operand(fn, id, 0) == last);
    case AMDGPU_DIV_FMAS: return node_op(fn, last) == AMDGPU_DIV_SCALE;
    case AMDGPU_SET_STACK_POINTER: return false; /* the frame would not know */
    default: return info_of(op)->form != FORM_MATRIX || is_encodable_product(fn, id);
    }
}

void check_operations(const Function *fn)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        Opcode op = node_op(fn, id);
        if (op >= OP_GENERIC_COUNT && !(has_its_constants(fn, id) && is_encodable(fn, id)))
            report_fatal(fn->module->diagnostics, fn->nodes[id].position,
                         "AMDGPU has no instruction for '%s' with these operands", operation_of(fn->module, op)->name);
    }
}
