/* Machine code for one function: blocks of linked instructions on values, which the allocator gives registers.
 *
 * It need not be SSA, and has no phis: a value may be defined many times, or not at all on some path. Condition
 * flags are no values: the target keeps a flag's writer next to its reader, and what the allocator may put between
 * them (moves, spills, recomputed instructions) must leave the flags alone. */
#pragma once

#include "ir/module.h"
#include "support/output.h"
#include "support/wide.h"

/* ---- Registers ---- */

enum { MAX_BANKS = 4, BANK_SIZE = 256, BANK_WORDS = BANK_SIZE / 64 };

/* A physical register is bank * BANK_SIZE + its index. A tuple is named by its first register. */
typedef uint16_t Register;

static inline Register bank_register(unsigned bank, unsigned index) { return bank * BANK_SIZE + index; }
static inline unsigned register_bank(Register reg) { return reg / BANK_SIZE; }
static inline unsigned register_index(Register reg) { return reg % BANK_SIZE; }

/* Registers of every bank. */
typedef struct {
    uint64_t words[MAX_BANKS * BANK_WORDS];
} RegisterSet;

static inline bool has_register(const RegisterSet *set, Register reg) { return set->words[reg / 64] >> reg % 64 & 1; }
static inline void add_register(RegisterSet *set, Register reg) { set->words[reg / 64] |= (uint64_t)1 << reg % 64; }

/* What kind of registers a value needs. */
typedef struct {
    uint8_t bank;
    uint8_t width;     /* consecutive registers, at most 32 */
    uint8_t alignment; /* of the first one's index: a power of two */
    uint8_t bytes;     /* to spill the whole value */
} RegisterClass;

typedef uint32_t Value;
enum { NO_VALUE = 0 };

/* ---- Instructions ---- */

typedef enum {
    OPERAND_NONE,
    OPERAND_REGISTER,  /* `value`; or with NO_VALUE a reserved register, which the allocator ignores */
    OPERAND_IMMEDIATE, /* `immediate` */
    OPERAND_SYMBOL,    /* SymbolId `id`, plus `displacement` */
    OPERAND_SLOT,      /* MachineFunction.slots[id], plus `displacement` */
    OPERAND_POOLED,    /* entry `id` of the file's constant pool, plus `displacement` */
    OPERAND_SPILLED,   /* made by the allocator: `value`, in the slot that spill_slot gives */
} OperandKind;

typedef enum {
    READS = 1,
    WRITES = 2,           /* with READS: in place. Alone: the old contents die, also outside a written part. */
    IS_FIXED = 4,         /* must be in `reg`; whole values only */
    IS_EARLY = 8,         /* written before the reads are over, so it shares no register with them */
    IS_TIED = 16,         /* a read that must be in the registers of the written operand number `tie`, of equal width */
    IS_HINTED = 32,       /* as IS_TIED, but only if that is free */
    COMMUTES = 64,        /* on a read: it may trade places with the next operand */
    MAY_BE_SPILLED = 128, /* a whole read that may become OPERAND_SPILLED; at most one of an instruction does */
} OperandFlag;

typedef struct {
    uint8_t kind;        /* OperandKind */
    uint8_t flags;       /* OperandFlag */
    Register reg;        /* the first register meant, `part` included; known after allocation unless IS_FIXED */
    uint8_t part, width; /* `width` registers of a tuple, from number `part`. A width of 0 is the whole value. */
    uint8_t tie;
    uint8_t modifiers; /* the target's */
    union {
        int64_t immediate;
        struct {
            union {
                Value value;
                uint32_t id;
            };
            int32_t displacement; /* for a register operand, the allocator's scratch */
        };
    };
} MachineOperand;

/* Instructions that shared code makes. All other opcodes are the target's, which may use its IR operations'. */
enum {
    /* (written, read). Before allocation the two may be of different banks, or the second a part. Afterwards no copy
     * to itself is left, and both have `width` set. */
    MACHINE_COPY = 0xfff0,
    MACHINE_COLLECT,   /* (written tuple, read parts in order), all of one bank; the allocator turns it into copies */
    MACHINE_UNDEFINED, /* (written); gone after allocation */
    MACHINE_SWAP,      /* (register, register), one register each; only after allocation, like the next two */
    MACHINE_SPILL,     /* (spilled, read) */
    MACHINE_RELOAD,    /* (written, spilled) */
    MACHINE_JUMP,      /* to the block's last successor; only after layout */
};

typedef enum {
    /* The last of a block with several successors. Of two, it goes to the first or else falls to the second. A block
     * with one successor needs no instruction to get there. */
    IS_BRANCH = 1,
    /* Writes operand 0, reads no value and has no other effect, so that it can be repeated in place of a reload. */
    IS_RECOMPUTABLE = 2,
    IS_PLAIN_LOAD = 4, /* recomputable, and its operand 1 can stand wherever the value may be spilled */
    RETURNS_TWICE = 8, /* setjmp: whatever is live across it gets a spill slot of its own */
} InstructionFlag;

typedef struct Instruction Instruction;
struct Instruction {
    Instruction *next, *previous;
    const RegisterSet *clobbers; /* destroyed after the reads and before the writes; may be NULL */
    Opcode op;
    uint8_t flags; /* InstructionFlag */
    uint8_t operand_count;
    SourcePosition position;
    Type type; /* the target's, like `detail` */
    uint32_t detail;
    MachineOperand operands[];
};

/* ---- Blocks and functions ---- */

typedef struct MachineBlock MachineBlock;
typedef List(MachineBlock *) MachineBlocks;

struct MachineBlock {
    Instruction *first, *last;
    MachineBlocks predecessors, successors;
    uint32_t index;  /* in MachineFunction.blocks; see number_blocks */
    BlockId source;  /* NO_BLOCK for a block put on an edge, or made by the target */
    float frequency; /* estimated runs for each run of the function */
    /* Set by allocation, if there is one predecessor: which of the first 64 registers of bank 0 are live at the top. */
    uint64_t live_registers;
    bool is_aligned; /* set by layout: the top of a hot loop */
};

typedef struct {
    uint64_t size;
    uint32_t alignment;
    bool is_spill;
    uint8_t bank;   /* of a spill slot */
    bool is_placed; /* lay_out_slots leaves it alone: the target has set `offset`, or has another home for it */
    int64_t offset;
} FrameSlot;

typedef struct {
    RegisterClass register_class;
    uint32_t slot; /* valid once the value has been spilled */
} ValueInfo;

typedef struct CodeFile CodeFile;

typedef struct {
    Function *fn;
    CodeFile *file;
    const struct Backend *backend;
    Arena *arena;      /* for what lives as long as this; not the scratch arena that hooks are given */
    void *target_data; /* the target's own */

    /* The entry is first. Until layout, each block comes after one of its predecessors, and the blocks of a loop
     * stand together, header first. */
    MachineBlocks blocks;
    uint32_t value_counts[MAX_BANKS];
    List(ValueInfo) values; /* index 0 is unused */
    uint32_t link_count;    /* no fewer than the instructions in all the blocks */
    List(FrameSlot) slots;  /* those of the IR function, by the same numbers, then others */

    RegisterSet allocatable; /* the target fills these two, at the latest just before each bank is allocated */
    RegisterSet preserved;   /* cost a save and a restore at their first use */
    RegisterSet used;        /* named by the operands of values, after allocation */

    /* Where `emit` inserts: before `before`, or at the end of `block` when that is NULL. */
    MachineBlock *block;
    Instruction *before;
    SourcePosition position;

    struct Translation *translation;
} MachineFunction;

static inline RegisterClass class_of(const MachineFunction *mf, Value value)
{
    return mf->values.items[value].register_class;
}
static inline uint32_t spill_slot(const MachineFunction *mf, Value value) { return mf->values.items[value].slot; }
static inline bool names_value(const MachineOperand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->value != NO_VALUE;
}
/* How many registers a register operand covers. */
static inline unsigned operand_width(const MachineFunction *mf, const MachineOperand *operand)
{
    return operand->width ? operand->width : class_of(mf, operand->value).width;
}

static inline MachineOperand value_operand(Value value, unsigned flags)
{
    return (MachineOperand){.kind = OPERAND_REGISTER, .flags = flags, .value = value};
}
static inline MachineOperand reading(Value value) { return value_operand(value, READS); }
static inline MachineOperand writing(Value value) { return value_operand(value, WRITES); }
static inline MachineOperand with_flags(MachineOperand operand, unsigned flags)
{
    operand.flags |= flags;
    return operand;
}
static inline MachineOperand fixed_in(MachineOperand operand, Register reg)
{
    operand.reg = reg;
    return with_flags(operand, IS_FIXED);
}
static inline MachineOperand part_of(MachineOperand operand, unsigned part, unsigned width)
{
    operand.part += part;
    operand.width = width;
    return operand;
}
static inline MachineOperand physical(Register reg, unsigned width, unsigned flags)
{
    return (MachineOperand){.kind = OPERAND_REGISTER, .flags = flags, .reg = reg, .width = width};
}
static inline MachineOperand immediate(int64_t value)
{
    return (MachineOperand){.kind = OPERAND_IMMEDIATE, .immediate = value};
}
/* A symbol, a slot or a pooled constant. */
static inline MachineOperand place(OperandKind kind, uint32_t id, int32_t displacement)
{
    return (MachineOperand){.kind = kind, .id = id, .displacement = displacement};
}

Value create_value(MachineFunction *mf, RegisterClass register_class);
uint32_t create_frame_slot(MachineFunction *mf, uint64_t size, uint32_t alignment);

static inline void insert_at(MachineFunction *mf, MachineBlock *block, Instruction *before)
{
    mf->block = block;
    mf->before = before;
}
Instruction *emit(MachineFunction *mf, Opcode op, Type type, const MachineOperand *operands, uint32_t count);
/* EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(to), reading(from)) */
#define EMIT(mf, op, type, ...) \
    emit(mf, op, type, (const MachineOperand[]){__VA_ARGS__}, \
         sizeof((const MachineOperand[]){__VA_ARGS__}) / sizeof(MachineOperand))
Instruction *emit_copy_of(MachineFunction *mf, const Instruction *original);
/* Puts an instruction that is in no block at the insertion point. */
void link_instruction(MachineFunction *mf, Instruction *instruction);
/* Its `next` and `previous` stay readable. */
void unlink_instruction(MachineBlock *block, Instruction *instruction);

/* The body may unlink the current instruction, and insert before it. */
#define FOR_EACH_INSTRUCTION(block, instruction) \
    for (Instruction *instruction = (block)->first; instruction; instruction = instruction->next)
#define FOR_EACH_OPERAND(instruction, operand) \
    for (MachineOperand *operand = (instruction)->operands, *operand##_end = operand + (instruction)->operand_count; \
         operand < operand##_end; operand++)

/* The caller gives it a place in `mf->blocks`, and then calls number_blocks. */
MachineBlock *create_machine_block(MachineFunction *mf, float frequency);
void number_blocks(MachineFunction *mf);
void connect_blocks(MachineFunction *mf, MachineBlock *from, MachineBlock *to);
/* Puts an empty block on each edge from a block with several successors to one with several predecessors. */
void split_critical_edges(MachineFunction *mf, Arena scratch);
/* Removes instructions that only write values which nothing reads, if `is_removable` agrees. */
void remove_unread_instructions(MachineFunction *mf, bool (*is_removable)(const Instruction *), Arena scratch);

/* Gives the slots that are not yet placed offsets from `start` up, small ones first. Returns where they end, and
 * raises `*alignment` to the strictest among them. */
uint64_t lay_out_slots(MachineFunction *mf, uint64_t start, uint32_t *alignment, Arena scratch);

/* A listing for people, at any stage. */
void print_machine_function(Output *out, const MachineFunction *mf);
