/* What the vector half of the x86-64 target offers to the rest of it. docs/x86-64.md tells how the parts fit. */
#pragma once

#include "codegen/backend.h"
#include "x86_64/x86.h"

/* How an instruction takes its operands, where their types do not say. */
typedef enum {
    HAS_IMMEDIATE = 1 << 0,   /* its last operand */
    HAS_ROUNDING = 1 << 1,    /* the immediate is an embedded rounding direction */
    HAS_ADDRESS = 1 << 2,     /* its first operand */
    HAS_NO_PREFIX = 1 << 3,   /* the mnemonic takes no `v` */
    SHIFTS_IN_PLACE = 1 << 4, /* its one source is a register, and without VEX also the destination */
    ACCUMULATES = 1 << 5,     /* the first source is the destination, even with VEX */
    MASK_IN_XMM0 = 1 << 6,    /* the third source, which without VEX is implicit */
    READS_EXACTLY = 1 << 7,   /* from memory it reads no more than its last source holds, at any alignment */
    ONLY_REGISTERS = 1 << 8,  /* no source may be in memory */
    IS_MASKABLE = 1 << 9,     /* the EVEX form takes a write mask with a bit for each lane of the result */
    IS_MASKABLE_IN_LANE_0 = 1 << 10,
    IS_BITWISE = 1 << 11,   /* so it has no forms for bytes and words */
    WRITES_DWORD = 1 << 12, /* a general register is named by its low half, unless a lane needs all of it */
    IS_DIRECTED = HAS_IMMEDIATE | HAS_ROUNDING | ONLY_REGISTERS,
} VectorTrait;

typedef struct {
    const char *text; /* NULL unless it is an instruction of this half. vector_arithmetic.rules explains the escapes. */
    uint16_t traits;  /* VectorTrait */
} VectorInstruction;

/* Instruction.detail of a vector instruction is the type of its first source, and these. */
enum { IS_MASKED = 1 << 28, IS_ZERO_MASKED = 1 << 29, DETAIL_TYPE = IS_MASKED - 1 };

static inline bool is_mask_vector(Type type) { return is_vector(type) && lane_bits(type) == 1; }
/* A vector that is narrower than any register lives in the low part of one. */
static inline unsigned register_bytes(Type type) { return type_bytes(type) < 16 ? 16 : type_bytes(type); }

/* ---- What the processor can do (legality.c) ---- */

unsigned widest_register_bytes(FeatureSet features);
/* Whether the usual integer instructions exist for a vector of this size and lane width. */
bool has_integer_forms(FeatureSet features, Type type);
/* Whether AVX-512's encoding does, and with it mask registers. */
bool has_evex_forms(FeatureSet features, Type type);
/* Whether the node gives or takes a vector, and is no call, return or asm. */
static inline bool is_vector_work(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op > OP_MASKED_STORE && op < OP_GENERIC_COUNT)
        return false;
    bool has_vector = is_vector(node_type(fn, id));
    for (uint32_t i = 0; i < operand_count(fn, id) && i < 2; i++)
        has_vector |= is_vector(node_type(fn, operand(fn, id, i)));
    return has_vector;
}

unsigned x86_vector_bits(FeatureSet features);
unsigned x86_vector_cost(FeatureSet features, Opcode op, Type type);
Type x86_vector_register_type(const Function *fn, Type type);
LegaliseAction x86_vector_action(const Function *fn, NodeId id);

/* ---- The steps of the back end, in order ---- */

BackendPass widen_mask_phis, settle_mask_operands; /* masks.c */
bool x86_holds(MachineFunction *mf, unsigned predicate, NodeId id);
BackendPass lower_lane_moves;                                        /* moves.c */
void translate_vector(MachineFunction *mf, NodeId id, Value result); /* translate.c */
void trim_vector_accesses(Function *fn);                             /* loads.c */
/* Whether a store can be done by the instruction that extracts its value. */
bool stores_extracted_part(const Function *fn, NodeId id);
static inline bool is_vector_test(Opcode op) { return op >= X86_PTESTZ && op <= X86_VTESTNZC; }
/* Sets the flags for one of those. */
void emit_vector_test(MachineFunction *mf, NodeId id);
BackendPass clear_upper_halves;                                                     /* upper_halves.c */
void write_vector_instruction(MachineFunction *mf, const Instruction *instruction); /* text.c */
