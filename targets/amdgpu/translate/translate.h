/* From selected nodes to machine instructions. This step picks each node's unit, fits its operands to the encoding, and
 * folds into them what is free: parts of registers, signs, constants and offsets. */
#pragma once

#include "amdgpu/instructions.h"
#include "amdgpu/waves/divergence.h"

typedef struct Translator {
    Value inputs[INPUT_COUNT];
    /* By NodeId: the flag that a node writes beside its result, or the copy of a constant in vector registers. */
    Table companions;
    Value selectors[3];       /* of v_perm_b32 for joining two halves, by how many are high ones */
    uint8_t *parameter_flags; /* ParameterFlag, by part */
    RegisterSet clobbered;    /* by a call */
} Translator;

/* ---- Operands (operands.c) ---- */

/* The bits of a node's value from `bit` up. */
typedef struct {
    NodeId node;
    uint32_t bit;
} Part;

/* Whether a user may look through the node, and read its operands in its place. */
static inline bool is_foldable(const MachineFunction *mf, NodeId id, Opcode op)
{
    return node_op(mf->fn, id) == op && !has_lane_flag(mf, id, ESCAPES);
}

static inline bool only_moves_bits(Opcode op)
{
    return op == OP_INSERT || op == OP_SHUFFLE || op == OP_SPLAT || op == AMDGPU_PAIR;
}

/* Follows `count` bits back through nodes that only move bits about, to where they were made or first put together. */
Part trace_part(const MachineFunction *mf, Part part, unsigned count);
/* Whether the bits are those of a constant or of poison, and if so their value, sign-extended. */
bool is_constant_part(const MachineFunction *mf, Part part, unsigned count, int64_t *value);
/* Whether the bits above a narrow node's own, in its register, are already its extension. */
bool is_extended(const MachineFunction *mf, NodeId id, bool is_signed);

/* Words of a node, as registers of whichever bank they are in, or as an immediate. */
MachineOperand read_words(MachineFunction *mf, NodeId id, unsigned first, unsigned count);
static inline MachineOperand read_node(MachineFunction *mf, NodeId id)
{
    return read_words(mf, id, 0, word_count(node_type(mf->fn, id)));
}
MachineOperand read_mask(MachineFunction *mf, NodeId id);
/* As read_words, but always registers of the bank. Only uniform words can be had as scalars. */
MachineOperand read_in_bank(MachineFunction *mf, NodeId id, unsigned first, unsigned count, unsigned bank);
/* The operand as registers of the bank. */
MachineOperand in_bank(MachineFunction *mf, MachineOperand source, unsigned count, unsigned bank);
void copy_into(MachineFunction *mf, Value result, MachineOperand source);
/* Puts words together in `result`, each from wherever it is. */
void gather_words(MachineFunction *mf, NodeId id, unsigned first, Value result);
/* A part is registers, a constant word, or OPERAND_NONE for a word that does not matter. */
void collect(MachineFunction *mf, Value result, const MachineOperand *parts, unsigned count);

static inline Value new_value(MachineFunction *mf, unsigned bank, unsigned words)
{
    return create_value(mf, bank == VECTOR_BANK ? vector_class(words) : scalar_class(words));
}
/* See Translator.companions. */
Value companion_of(MachineFunction *mf, NodeId id, RegisterClass register_class);
/* Defines those of Translator.selectors that have been used. */
void define_selectors(MachineFunction *mf);
Value input_value(MachineFunction *mf, Input input);

/* ---- Nodes. Each function writes `result`, which is in the bank of the unit that computes it. ---- */

void gpu_translate_parts(MachineFunction *mf, NodeId id, Value result);

/* arithmetic.c */
void gpu_translate_arithmetic(MachineFunction *mf, NodeId id, Value result);
void gpu_translate_clamp(MachineFunction *mf, NodeId id, Value result);
void gpu_translate_carry_chain(MachineFunction *mf, NodeId id, Value result);
void gpu_translate_matrix_product(MachineFunction *mf, NodeId id, Value result);
/* Sets scc to a uniform condition. */
void test_condition(MachineFunction *mf, NodeId condition);
/* An operation on one word, in the unit of `result`. Any constant is the second operand. */
void emit_word_operation(MachineFunction *mf, Opcode op, Value result, MachineOperand first, MachineOperand second);

/* memory.c */
void gpu_translate_access(MachineFunction *mf, NodeId id, Value result);
void gpu_translate_fence(MachineFunction *mf, Ordering ordering);
bool loads_with_sign(const MachineFunction *mf, NodeId load);

/* calls.c */
void gpu_translate_call(MachineFunction *mf, NodeId id);
void gpu_translate_return(MachineFunction *mf, NodeId id);

/* order.c */
void group_loads(const Function *fn, const Schedule *schedule, Arena scratch);

/* ---- The hooks ---- */

void amdgpu_begin_translation(MachineFunction *mf, Arena scratch);
RegisterClass amdgpu_register_class(MachineFunction *mf, NodeId id);
bool amdgpu_is_cheap(MachineFunction *mf, NodeId id);
void amdgpu_translate(MachineFunction *mf, NodeId id, Value result);
void amdgpu_translate_entry(MachineFunction *mf);
void amdgpu_end_translation(MachineFunction *mf, Arena scratch);
