/* Registers and machine instructions. An instruction's opcode is an operation of the rule files, or one of those here,
 * which only translation and the later steps make. Its operands stand in the order of the assembly text. */
#pragma once

#include "amdgpu/amdgpu.h"

/* Vector registers are allocated first, on the control flow that each lane sees. */
enum { VECTOR_BANK, SCALAR_BANK };

/* Scalar registers have the numbers that they have in the encoding. */
enum {
    V0 = VECTOR_BANK * BANK_SIZE,
    S0 = SCALAR_BANK * BANK_SIZE,
    THREAD_IDS = V0 + 31,
    TEMPORARY = S0 + 28, /* a pair that is never allocated, and is live only within a short fixed sequence */
    RETURN_ADDRESS = S0 + 30,
    STACK_POINTER = S0 + 32,
    FRAME_POINTER = S0 + 33,
    VCC = S0 + 106,
    EXEC = S0 + 126,
    LOCAL_APERTURE = S0 + 235,
    PRIVATE_APERTURE = S0 + 237,
};

enum {
    SCALAR_REGISTERS = 102,
    /* A block of 1,024 threads puts four waves on each SIMD, which has 512 registers. */
    VECTOR_REGISTERS = 128,
    /* The last vector registers are kept for spilled scalars, which also take any that the allocator leaves. */
    LANE_REGISTERS = 8,
};

static inline RegisterClass vector_class(unsigned words)
{
    return (RegisterClass){VECTOR_BANK, words, words > 1 ? 2 : 1, words * WORD_BYTES};
}
static inline RegisterClass scalar_class(unsigned words)
{
    return (RegisterClass){SCALAR_BANK, words, words > 2 ? 4 : words, words * WORD_BYTES};
}

/* Whether a callee must leave the register as it found it. */
bool is_preserved(Register reg);

/* The register that slots are addressed from. The stack grows upward, so a function that calls moves the stack pointer
 * past them. */
static inline Register frame_register(const MachineFunction *mf)
{
    return gpu_of(mf)->has_calls || gpu_of(mf)->moves_stack_pointer ? FRAME_POINTER : STACK_POINTER;
}

/* ---- Instructions ---- */

enum {
    GPU_MOVE = OP_GENERIC_COUNT + AMDGPU_OPERATION_COUNT,
    GPU_SWAP,
    GPU_WRITELANE,
    GPU_ADD_LOW, /* these four are the halves of a 64-bit sum or difference */
    GPU_ADD_HIGH,
    GPU_SUB_LOW,
    GPU_SUB_HIGH,
    GPU_FMA_LITERAL_FACTOR,
    GPU_FMA_LITERAL_ADDEND,
    GPU_PACK_LOW_LOW,
    GPU_PACK_LOW_HIGH,
    GPU_PACK_HIGH_HIGH,
    GPU_SIGNED_FIELD,
    GPU_UNSIGNED_FIELD,
    GPU_TEST_BIT,
    GPU_CLEAR_BIT,
    GPU_AND_SAVE_EXEC,
    GPU_AND_NOT_SAVE_EXEC,
    GPU_OR_SAVE_EXEC,
    GPU_SYMBOL_ADDRESS,
    GPU_LOAD, /* these three have the operands of MemoryOperand */
    GPU_STORE,
    GPU_ATOMIC,
    GPU_WRITE_BACK,
    GPU_INVALIDATE,
    GPU_ENTRY,  /* writes what the caller passed */
    GPU_CALL,   /* (target, arguments and results...) */
    GPU_RETURN, /* (results...) */
    GPU_BRANCH,
    GPU_TRAP,
    GPU_WAIT, /* (vmcnt, lgkmcnt) */
    GPU_NOP,
    GPU_OPCODE_END
};

/* How an operation is translated. */
typedef enum {
    FORM_ARITHMETIC, /* one instruction */
    FORM_PARTS,
    FORM_EXTENSION,
    FORM_CARRY_CHAIN,
    FORM_COUNT,
    FORM_SIGN,
    FORM_CLAMP,
    FORM_INPUT,
    FORM_WAVE, /* the result is the same in all lanes, whatever the operands */
    FORM_EXCHANGE,
    FORM_MATRIX,
    FORM_MEMORY,
    FORM_CONTROL,
} Form;

typedef enum {
    /* There is a 4-byte encoding, unless it takes two 64-bit operands. Its first source may be a literal, and either
     * may be a byte or a half of a register (SDWA). */
    IS_SHORT = 1 << 0,
    IS_SHORT_AT_16 = 1 << 1,
    ON_LOW_BITS = 1 << 2, /* the scalar instruction serves narrow types too */
    BY_WORDS = 1 << 3,    /* a wide type is done word by word */
    COUNT_COMES_FIRST = 1 << 4,
    TAKES_SIGNS = 1 << 5, /* neg and abs on float operands */
    TAKES_CLAMP = 1 << 6,
    SATURATES = 1 << 7,        /* the clamp bit is always set */
    WRITES_FLAG = 1 << 8,      /* a lane mask is the second result */
    READS_FLAG = 1 << 9,       /* that of its last operand, in vcc */
    ENDS_WITH_TABLE = 1 << 10, /* the last operand is printed as a modifier */
    IS_TRANSCENDENTAL = 1 << 11,
    DIFFERS_BY_LANE = 1 << 12,
    IS_LOW_HALF = 1 << 13, /* of an instruction whose result and last source are pairs */
    UNARY_FLOAT = IS_SHORT | TAKES_SIGNS | TAKES_CLAMP,
} InstructionTrait;

typedef struct {
    const char *vector, *scalar, *packed, *reversed; /* operations/machine.rules explains these */
    uint16_t traits;                                 /* InstructionTrait */
    uint8_t form;                                    /* Form */
    uint8_t pass_count;                              /* of a matrix product */
} InstructionInfo;

extern const InstructionInfo amdgpu_instructions[GPU_OPCODE_END - OP_GENERIC_COUNT];

static inline bool is_gpu_opcode(Opcode op) { return op >= OP_GENERIC_COUNT && op < GPU_OPCODE_END; }
static inline const InstructionInfo *info_of(Opcode op) { return &amdgpu_instructions[op - OP_GENERIC_COUNT]; }
static inline bool mixes_precisions(Opcode op) { return op == AMDGPU_FMA_OF_HALVES || op == AMDGPU_FMA_OF_HALF; }

/* Instruction.detail of arithmetic. Instruction.type is that of the first source. */
enum {
    RESULT_WIDTH = 0xff,
    IN_SCALAR_UNIT = 1 << 8,
    IS_REVERSED = 1 << 9,
    IS_CLAMPED = 1 << 10,
    IS_PACKED = 1 << 11,
    SELECTS_PARTS = 1 << 12,
    IS_TABLE_ENTRY = 1 << 13, /* of GPU_SYMBOL_ADDRESS: the address is that of the symbol's entry in the GOT */
};

/* MachineOperand.modifiers. */
enum {
    NEGATED = 1,
    ABSOLUTE = 2,
    /* With SELECTS_PARTS: */
    SIGN_EXTENDED = 4,
    PART_SHIFT = 3, /* 1 to 4 for a byte, 5 and 6 for a half */
    /* With IS_PACKED, where the lanes come from: */
    LOW_FROM_HIGH = 4,
    HIGH_FROM_LOW = 8,
};

/* The operands of a memory instruction, any of which may be OPERAND_NONE. Instruction.type is what it moves. */
typedef enum { MEMORY_RESULT, MEMORY_ADDRESS, MEMORY_DATA, MEMORY_BASE, MEMORY_OFFSET, MEMORY_OPERANDS } MemoryOperand;

/* Instruction.detail of one, which may also have IN_SCALAR_UNIT. */
enum {
    MEMORY_SPACE = 0xff,
    EXTENDS_SIGN = 1 << 9,
    IS_COHERENT = 1 << 10, /* goes past the caches */
    UPDATE_SHIFT = 16,     /* an AtomicUpdate, or: */
    UPDATE_COMPARE_EXCHANGE = UPDATE_FADD + 1,
};

enum { MAX_MEMORY_OFFSET = 4095, MAX_ACCESS_WORDS = 4 };

/* Instruction.detail of a branch: it is taken if this holds. The low bit turns a test into its opposite. */
typedef enum {
    IF_SCC,
    UNLESS_SCC,
    IF_VCC,
    UNLESS_VCC,
    IF_EXEC,
    UNLESS_EXEC,
    IN_MASK, /* lane by lane, until the control flow has been linearised */
    OUTSIDE_MASK,
    BRANCH_TEST = 7,
    IS_FAR = 8,
} BranchTest;

/* The greatest counts, which wait for nothing. */
enum { MAX_VECTOR_COUNT = 63, MAX_SCALAR_COUNT = 15 };

static inline MachineOperand exec_mask(unsigned flags) { return physical(EXEC, 2, flags); }

static inline bool is_vector_operand(const MachineFunction *mf, const MachineOperand *operand)
{
    return operand->kind == OPERAND_REGISTER &&
           (operand->value ? class_of(mf, operand->value).bank : register_bank(operand->reg)) == VECTOR_BANK;
}

/* Whether it runs in the vector arithmetic unit, matrix products and lane reads included. */
bool is_vector_arithmetic(const Instruction *instruction);

/* Whether the constant, of the width of `type`, is one that any operand can name for free. */
bool is_inline_constant(int64_t bits, Type type);
/* The text of an inline float, or NULL. */
const char *inline_float_text(int64_t bits, unsigned width);

Instruction *emit_gpu(MachineFunction *mf, Opcode op, Type type, uint32_t detail, const MachineOperand *operands,
                      uint32_t count);
#define EMIT_GPU(mf, op, type, detail, ...) \
    emit_gpu(mf, op, type, detail, (const MachineOperand[]){__VA_ARGS__}, \
             sizeof((const MachineOperand[]){__VA_ARGS__}) / sizeof(MachineOperand))
#define EMIT_VECTOR(mf, op, ...) EMIT_GPU(mf, op, TYPE_I32, WORD_BITS, __VA_ARGS__)
#define EMIT_SCALAR(mf, op, ...) EMIT_GPU(mf, op, TYPE_I32, IN_SCALAR_UNIT, __VA_ARGS__)
#define EMIT_MASK(mf, op, ...) EMIT_GPU(mf, op, TYPE_I64, IN_SCALAR_UNIT, __VA_ARGS__)

/* Of one register or a pair. The source may be a constant, or scalar where the destination is not. */
void emit_move(MachineFunction *mf, MachineOperand to, MachineOperand from);
void emit_branch(MachineFunction *mf, BranchTest test, MachineOperand mask);
/* Waits for all that is outstanding; waits.c drops what is not. */
void emit_full_wait(MachineFunction *mf);
/* GPU_LOAD into, or GPU_STORE from, up to four registers at an offset from a scalar address in scratch memory. */
void emit_stack_access(MachineFunction *mf, Opcode op, MachineOperand registers, Register base, MachineOperand offset);
