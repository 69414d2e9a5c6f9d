/* The back half of the Target interface, and what shared code offers to the hooks in it. codegen.c calls the hooks in
 * the order in which they stand here; docs/back-end.md tells the story. */
#pragma once

#include "analysis/schedule.h"
#include "codegen/codegen.h"
#include "legalise/legalise.h"
#include "machine/machine.h"

typedef struct {
    /* A register is taken from this list, earliest first. NULL means all of the bank, from index 0 up, which keeps the
     * highest one in use low. */
    const uint8_t *order;
    uint16_t size; /* the registers in the bank, and in `order` */
} RegisterBank;

/* Each of these may be NULL. */
typedef void BackendPass(MachineFunction *mf, Arena scratch);

typedef struct Backend {
    /* ---- On the graph: `mf` has no blocks yet ---- */
    BackendPass *prepare; /* first of all; the place to make `target_data` */
    /* A `predicate` of the rule files. May be NULL. */
    bool (*holds)(MachineFunction *mf, unsigned predicate, NodeId id);
    /* Without jump tables no switch is left. With them, one that is left has an i64 operand that is known to be one of
     * its cases, which are 0, 1, 2 … in order. */
    bool has_jump_tables;
    bool skips_frame_on_early_exits;
    Legality legality;
    BackendPass *after_legalising; /* and combining again; before the `form` rules */
    BackendPass *before_selection; /* before the `select` and `late` rules */
    bool has_late_rules;
    StaysLate *stays_late; /* its context is `mf`; may be NULL */

    /* ---- Translation. Blocks and nodes are visited last to first, and a node without an effect only if value_of has
     * been asked for it. So a user that folds an operand into itself simply does not ask. ---- */
    BackendPass *before_translation; /* the schedule is known, and the blocks are made but empty */
    RegisterClass (*register_class)(MachineFunction *mf, NodeId id);
    /* The node whose register serves for this one too, as with a truncation, or the node itself. May be NULL. */
    NodeId (*look_through)(const MachineFunction *mf, NodeId id);
    /* Whether the node is translated afresh for a phi or a fresh_value_of, rather than copied. */
    bool (*is_cheap)(MachineFunction *mf, NodeId id);
    /* Emits the code of a node, first to last. `result` is NO_VALUE if it is void, a tuple or unused. Phis, parameters,
     * results, poison, jumps and `unreachable` never come here. The successors are those of the IR block, in order. */
    void (*translate)(MachineFunction *mf, NodeId id, Value result);
    /* Emits the top of the entry block, which defines each parameter_value. It runs after all nodes. */
    void (*translate_entry)(MachineFunction *mf);

    /* ---- On machine code ---- */
    BackendPass *before_allocation;
    RegisterBank banks[MAX_BANKS]; /* allocated in this order; unused ones have size 0 */
    /* Called for each bank, used or not. It may rewrite spills, make values of later banks, change `allocatable`, and
     * change blocks and edges: critical ones are split again before the next bank. */
    void (*after_bank)(MachineFunction *mf, unsigned bank, Arena scratch);
    BackendPass *after_allocation; /* the frame, the prologue and the epilogues */
    /* Layout bypasses empty blocks and adds MACHINE_JUMPs. It also reorders blocks, unless told this. */
    bool keeps_block_order;
    /* Makes a two-way branch test the opposite, if it can. The caller swaps the successors. */
    bool (*invert_branch)(Instruction *branch);
    /* Whether a copy of the block is better than a jump to it. May be NULL. */
    bool (*is_worth_copying)(const MachineBlock *block);
    BackendPass *after_layout; /* waits and hazards */

    /* ---- Text ---- */
    const char *comment;                               /* what starts one */
    unsigned function_alignment;                       /* in bytes */
    unsigned loop_alignment;                           /* in bytes, or 0 */
    void (*write_file_start)(CodeFile *file);          /* may be NULL, like the next three */
    void (*write_function_start)(MachineFunction *mf); /* after the label */
    void (*write_function_end)(MachineFunction *mf);   /* after `.size` */
    void (*write_file_end)(CodeFile *file);
    /* Whole lines to `mf->file->out`. `mf->block` is the instruction's. */
    void (*write_instruction)(MachineFunction *mf, const Instruction *instruction);
    /* Returns true if it has dealt with a data symbol, as with one in a GPU's local memory. May be NULL. */
    bool (*write_special_data)(CodeFile *file, SymbolId symbol);
    /* For listings. May be NULL if all the target's opcodes are its operations. */
    const char *(*instruction_name)(Opcode op);
} Backend;

/* ---- For the translation hooks ---- */

/* The value that holds a node's result. Asking makes sure that the node gets translated. */
Value value_of(MachineFunction *mf, NodeId id);
/* The same, but a cheap node is computed again here. */
Value fresh_value_of(MachineFunction *mf, NodeId id);
/* Whether a later node has asked for it so far. */
bool is_wanted(const MachineFunction *mf, NodeId id);
/* Result `index` of the call or asm being translated, tuple or not, and parameter part `index`: NO_VALUE if unused. */
Value result_value(MachineFunction *mf, NodeId id, uint32_t index);
Value parameter_value(MachineFunction *mf, uint32_t index);
/* Whether a load may move down to the node being translated: it is in this block, with no write in between. */
bool can_sink_load(const MachineFunction *mf, NodeId load);
/* Leaves the node being translated to be computed together with another, if that always runs before it and not much
 * more often. Returns whether it does. The other then finds the node with handed_to, and must write its value too. */
bool hand_over(MachineFunction *mf, NodeId id, NodeId earlier);
NodeId handed_to(const MachineFunction *mf, NodeId id);
/* These stay valid until the function is done. */
const Schedule *schedule_of(const MachineFunction *mf);
MachineBlock *machine_block_of(const MachineFunction *mf, BlockId block);

/* ---- For the text hooks ---- */

typedef struct {
    const uint8_t *bytes;
    uint32_t size; /* a power of two, and also the alignment */
} PooledConstant;

typedef struct {
    const char *text;
    size_t length;
} Spelling;

struct CodeFile {
    Module *module;
    Output *out;
    Arena arena;          /* lives as long as the file */
    Arena function_arena; /* each function takes a copy */
    void *target_data;    /* the target's own */
    uint32_t label_base;  /* the blocks of earlier functions */
    List(PooledConstant) pool;
    Table pool_by_hash;
    List(Spelling) spellings; /* by SymbolId; with no text until it has been written somewhere */
    Table section_flags;      /* of the sections that the program names, by Name */
    Table file_numbers;       /* of `.file` directives, by the hash of the path */
    uint32_t last_file, last_line;
};

/* The number of a read-only copy of the bytes, for OPERAND_POOLED. Equal ones are shared. */
uint32_t pool_constant(CodeFile *file, const void *bytes, uint32_t size);
void write_pool_label(CodeFile *file, uint32_t id);
void write_block_label(const MachineFunction *mf, const MachineBlock *block);
/* Quoted if need be, and with the prefix that hides a private one. */
void write_symbol(CodeFile *file, SymbolId symbol);
