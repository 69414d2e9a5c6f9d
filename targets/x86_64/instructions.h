/* x86-64 machine code. An instruction's operands stand in the order of Intel's manual, result first; the writer turns
 * them round, and leaves out those that are tied or hidden. */
#pragma once

#include "x86_64/vector/vector.h"

/* ---- Registers ---- */

/* A long double lives in one of a few 16-byte frame slots that pose as registers, and visits the x87 stack only for
 * the length of one expression. */
typedef enum { BANK_GENERAL, BANK_VECTOR, BANK_MASK, BANK_X87 } X86Bank;

/* Numbered as they are encoded. */
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, XMM0 = BANK_VECTOR * BANK_SIZE };
enum { VECTOR_REGISTERS = 16, MASK_REGISTERS = 8, X87_REGISTERS = 8 };

RegisterClass class_of_type(Type type);

/* ---- Operands ---- */

/* MachineOperand.modifiers. A memory operand is a displacement with IS_ADDRESS, and then its base and its index. */
enum {
    SIZE_FIELD = 7, /* a register's: log2 of its bytes plus one, or 0 for the instruction's type; an address's scale */
    IS_HIDDEN = 8,
    IS_ADDRESS = 16,
    HAS_BASE = 32,
    HAS_INDEX = 64,
    IS_CHOSEN = 128, /* by a conditional move whose condition holds; it shows whether the operands have traded places */
};

/* MachineOperand.part of a symbol or an immediate. */
typedef enum { AS_ITSELF, VIA_GOT, VIA_PLT, THREAD_OFFSET, THREAD_OFFSET_VIA_GOT, IN_THREAD_BLOCK } Relocation;

static inline MachineOperand sized(MachineOperand operand, unsigned bytes)
{
    operand.modifiers |= floor_log2(bytes) + 1;
    return operand;
}
static inline MachineOperand hidden(MachineOperand operand)
{
    operand.modifiers |= IS_HIDDEN;
    return operand;
}
/* The memory at a symbol, slot or pooled constant, with no registers. */
static inline MachineOperand memory_at(MachineOperand operand)
{
    operand.modifiers |= IS_ADDRESS;
    return operand;
}
static inline bool is_register(const MachineOperand *operand, Register reg)
{
    return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}
/* How many operands belong together, from this one on. */
static inline unsigned group_size(const MachineOperand *operand)
{
    return 1 + !!(operand->modifiers & HAS_BASE) + !!(operand->modifiers & HAS_INDEX);
}

/* Instruction.detail of what reads the flags. Bit 0 negates; the first sixteen are numbered as they are encoded. */
typedef enum {
    IF_O,
    IF_NO,
    IF_B,
    IF_AE,
    IF_E,
    IF_NE,
    IF_BE,
    IF_A,
    IF_S,
    IF_NS,
    IF_P,
    IF_NP,
    IF_L,
    IF_GE,
    IF_LE,
    IF_G,
    IF_E_AND_NP,
    IF_NE_OR_P,
} Condition;

/* Instruction.detail of an update of memory. */
enum { IS_LOCKED = 1 << 30 };
/* Instruction.detail of an addition or a product whose result nothing reads. */
enum { ONLY_FOR_FLAGS = 1 << 29 };

/* ---- The table (instructions.c), which the braces in the operations' rule files fill ---- */

/* What Instruction.type, or for a condition its `detail`, adds to the mnemonic. */
typedef enum {
    SUFFIX_NONE,
    SUFFIX_SIZE,  /* b, w, l or q */
    SUFFIX_FLOAT, /* ss, sd, ps or pd */
    SUFFIX_FUSED, /* the number in `detail`, and then as a float */
    SUFFIX_CONDITION,
} Suffix;

typedef enum {
    FLAGS_DESTROYED, /* unless it is SSE */
    FLAGS_KEPT,
    FLAGS_READ,
    FLAGS_OF_SUM,    /* zero and sign describe the result */
    FLAGS_OF_RESULT, /* all are as after testing the result */
    FLAGS_COMPARED,  /* it does nothing else */
} FlagEffect;

typedef void Form(MachineFunction *mf, NodeId id, Value result);
typedef void Writer(MachineFunction *mf, const Instruction *instruction);

typedef struct {
    const char *text;
    Form *form; /* translates the node */
    uint8_t suffix, effect;
    bool widens;               /* on fewer than 32 bits, the 32-bit instruction serves */
    bool updates_memory;       /* the first operand and the result may be one place in memory */
    bool is_sse;               /* takes a `v` under AVX */
    bool reads_whole_register; /* 16 bytes, even of a scalar */
    Writer *write;             /* if it is not just a mnemonic and operands */
    VectorInstruction vector;
} InstructionInfo;

extern const InstructionInfo x86_instructions[X86_OPERATION_COUNT];

static inline const InstructionInfo *info_of(Opcode op) { return &x86_instructions[op - OP_GENERIC_COUNT]; }

FlagEffect flag_effect_of(const Instruction *instruction);

/* ---- A function's state ---- */

typedef struct {
    uint8_t *parameter_flags;    /* ParameterFlag, by part */
    uint32_t outgoing_bytes;     /* for stack arguments */
    uint32_t outgoing_alignment; /* of those, and of alloca */
    Value result_address;

    bool *is_table_written;     /* by the IR's switch */
    uint64_t assembly_number;   /* for %= in the inline assembly being written */
    uint16_t named_by_assembly; /* a bit for each general register */
    bool has_calls, has_alloca, uses_frame_pointer, starts_va_list;

    /* Slots. The first starts at the stack arguments, and the second just above the outgoing ones. */
    uint32_t incoming, dynamic_base, conversion, lanes, save_area, guard, x87_registers[X87_REGISTERS];

    bool *reads_flags; /* by block, until layout: it relies on those that its predecessor left */

    /* Set by frame.c. */
    bool is_realigned, has_bare_blocks;
    bool is_framed; /* where the text has got to */
    Register slot_base;
    uint32_t saved; /* a bit for each register pushed, but the frame pointer */
    uint32_t frame_bytes, frame_alignment;
    int32_t slot_bias;
} X86Function;

static inline X86Function *state_of(const MachineFunction *mf) { return mf->target_data; }
static inline bool protects_branches(const MachineFunction *mf)
{
    return mf->fn->module->options->flow_protection & PROTECT_BRANCHES;
}
static inline bool has_avx(const MachineFunction *mf) { return has_features(mf->fn, FEATURE(AVX)); }
static inline Value create_temporary(MachineFunction *mf, Type type) { return create_value(mf, class_of_type(type)); }

/* ---- Building instructions (operands.c) ---- */

typedef struct {
    MachineOperand items[12];
    uint32_t count;
} Operands;

static inline void add_operand(Operands *operands, MachineOperand operand)
{
    operands->items[operands->count++] = operand;
}
static inline Instruction *emit_operands(MachineFunction *mf, Opcode op, Type type, const Operands *operands)
{
    return emit(mf, op, type, operands->items, operands->count);
}

/* The type at which a general instruction works on a value. */
static inline Type exact_type(Type type) { return type == TYPE_I1 ? TYPE_I8 : type; }
static inline Type widened_type(Type type) { return lane_bits(type) < 32 ? TYPE_I32 : type; }

/* Reads a node's value. Conversions that leave the register as it is are looked through. */
MachineOperand read_node(MachineFunction *mf, NodeId id);
MachineOperand read_node_or_slot(MachineFunction *mf, NodeId id);
/* The node that such conversions lead back to. */
NodeId look_through(const MachineFunction *mf, NodeId id);
/* These have the 32-bit extension of their narrow value in their register. */
bool is_sign_extending_load(const Function *fn, NodeId id);
bool is_extended_parameter(const MachineFunction *mf, NodeId id, bool is_signed);
static inline bool is_immediate(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    return is_simple_constant(fn, id) && is_integer(type) && !is_vector(type) &&
           signed_constant(fn, id) == (int32_t)signed_constant(fn, id);
}
MachineOperand immediate_of(const Function *fn, NodeId id);
bool is_foldable_load(const MachineFunction *mf, NodeId id);
/* Whether a pure node may be computed as part of its one user, the node being translated, at no cost. */
bool is_foldable(const MachineFunction *mf, NodeId id);

enum { MAY_BE_IMMEDIATE = 1, MAY_BE_MEMORY = 2 };
/* Adds a node as a register, or in one of the other forms allowed. A float or vector constant counts as memory. */
void add_input(MachineFunction *mf, Operands *operands, NodeId id, unsigned forms);
/* A constant's place in the pool, repeated to fill `bytes`. */
MachineOperand pooled(MachineFunction *mf, NodeId constant, unsigned bytes);

/* addresses.c */
void add_address(MachineFunction *mf, Operands *operands, NodeId id, int32_t offset);
/* The value of an address with at most one register. */
Value emit_address(MachineFunction *mf, const Operands *address);
/* Translates a sum as lea, if that saves an instruction. */
bool try_lea(MachineFunction *mf, NodeId id, Value result);
/* A constant offset from a value that is kept anyway, and so not worth a register of its own. */
bool is_field_address(const Function *fn, NodeId id);
bool is_local_symbol(const Module *module, SymbolId id);
bool is_thread_local(const Function *fn, NodeId global);
/* A constant, or an address that one instruction gives from no register. */
bool is_cheap_node(MachineFunction *mf, NodeId id);

/* ---- Forms ---- */

/* integer.c */
Form translate_binary, translate_multiply, translate_in_place, translate_in_registers, translate_unary, translate_three,
    translate_three_counted, translate_shift, translate_bit_change, translate_with_carry, translate_high_product,
    translate_division, translate_resize, translate_integer_constant;
void emit_extension(MachineFunction *mf, Value result, Type type, NodeId source, bool is_signed);

/* conditions.c. emit_condition sets the flags, and returns what to ask of them. */
Condition emit_condition(MachineFunction *mf, NodeId id);
void emit_carry(MachineFunction *mf, NodeId id);
Condition with_operands_swapped(Condition condition);
static inline bool is_comparison(Opcode op)
{
    return (op >= OP_UADDO && op <= OP_SLE) || (op >= OP_FOEQ && op <= OP_FUNO) || op == X86_TEST || op == X86_BT ||
           is_vector_test(op);
}
/* A comparison, perhaps negated, that one `set` instruction can answer. */
bool is_single_condition(const Function *fn, NodeId id);
bool is_negated_comparison(const Function *fn, NodeId id);
Form translate_condition, translate_select, translate_branch, translate_switch;

/* floats.c. The first is for any SSE instruction (result, a, b or memory, immediates…), in its two- or three-operand
 * form; the second for (result, a or memory, immediates…) where the instruction keeps the rest of a register. */
Form translate_sse_binary, translate_sse_merging, translate_fused, translate_float_constant, translate_conversion,
    translate_bitcast;

/* x87.c */
Form translate_x87;
void push_x87(MachineFunction *mf, NodeId id);
void compare_x87(MachineFunction *mf, NodeId left, NodeId right);

/* memory.c and addresses.c */
Form translate_load, translate_store, translate_atomic, translate_prefetch, translate_place;
/* Between a value and memory, whose operands are given. */
Instruction *emit_load(MachineFunction *mf, Type type, Value result, const Operands *address);
void emit_store_value(MachineFunction *mf, Type type, const Operands *address, Value value);

/* calls.c, stack.c and assembly.c */
Form translate_call, translate_return, translate_stack_operation, translate_inline_assembly;
extern const RegisterSet call_clobbers;

/* parameters.c */
Form translate_va_start;
void translate_entry(MachineFunction *mf);
BackendPass note_parameters;
/* The hidden first parameter, whether or not the body uses it. */
Value result_address_value(MachineFunction *mf);

/* instructions.c: the form that suits the node. */
Form translate_x86_node;

/* ---- Passes ---- */

void refuse_missing_instructions(MachineFunction *mf);         /* availability.c */
BackendPass expand_atomics;                                    /* atomic_loops.c */
BackendPass choose_registers, build_frame, note_unwind_states; /* frame.c */
BackendPass share_flag_results;                                /* twins.c */
BackendPass use_stepped_counters;                              /* counters.c */
BackendPass improve_instructions;                              /* peephole.c */
LegaliseAction x86_action(const Function *fn, NodeId id);      /* legality.c */
Type x86_register_type(const Function *fn, Type type);
Type x86_widest_move(const Function *fn);

/* moves.c, on allocated code. The second does nothing unless it is given a move that follows a comparison. */
void improve_moves(MachineFunction *mf);
void lift_above_comparison(MachineFunction *mf, MachineBlock *block, Instruction *move);

/* ---- Text (write.c, prologue.c, template.c) ---- */

Writer write_x86_instruction, write_division, write_zeroing, write_branch, write_move_if, write_table_address,
    write_table_jump, write_call, write_tail_call, write_thread_call, write_inline_assembly, write_prologue,
    write_epilogue, write_unwind_state, write_align_stack, write_nothing;
void write_register(Output *out, Register reg, unsigned bytes);
/* A group of operands. `bytes` is the size of a general register that names none. */
void write_operand(MachineFunction *mf, const MachineOperand *operand, unsigned bytes);
/* A symbol or a number with its displacement and relocation, bare. */
void write_constant_part(MachineFunction *mf, const MachineOperand *operand);
/* The register that a slot is reached from, and how far above it the slot is. */
Register locate_slot(const MachineFunction *mf, uint32_t slot, int64_t *offset);
const char *condition_name(Condition condition);
