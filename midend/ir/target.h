/* What the front end and the midend may know of a target. backend/ declares the rest. Every target is little-endian,
 * with 32-bit int and 64-bit long and plain pointers. */
#pragma once

#include "ir/ir.h"
#include "ir/options.h"

/* ---- Processors ---- */

/* Bit N of a FeatureSet is entry N of the target's table. */
typedef struct {
    const char *name;   /* as in -mNAME, attribute target and rule files */
    const char *macro;  /* predefined as 1 when the feature is on; may be NULL */
    FeatureSet implies; /* directly or not */
} Feature;

typedef struct {
    const char *name; /* for -march= and -mcpu= */
    FeatureSet features;
} Processor;

/* ---- The C ABI ---- */

typedef struct {
    uint64_t offset;
    Type type;      /* a bit-field shows as the i8 bytes that it touches */
    uint32_t flags; /* of a piece: its ParameterFlags */
} AbiLeaf;

enum { MAX_ABI_LEAVES = 64, MAX_ABI_RESULTS = 40 };

typedef struct {
    const struct AbiType *type; /* of one element, if it is an array */
    uint64_t offset, count;     /* the count is of all dimensions, and 1 for what is no array */
    bool is_array, is_bit_field, is_named;
    uint8_t bit_offset, bit_width;
} AbiMember;

/* A C type as a calling convention sees it. Void has size 0 and is no aggregate. */
typedef struct AbiType {
    uint64_t size;
    uint32_t alignment;
    bool is_aggregate, is_union, is_complex; /* of the outermost type; a complex number is an aggregate too */
    bool is_signed, has_flexible_array;
    /* The scalars and vectors in it, in declaration order, arrays unrolled, every member of a union. For a type of
     * over 64 bytes there are none. */
    const AbiLeaf *leaves;
    uint32_t leaf_count;
    /* Likewise for its arrays of length zero: where each lies, with an integer as wide as its elements' alignment. */
    const AbiLeaf *empty_arrays;
    uint32_t empty_array_count;
    const AbiMember *members;
    uint32_t member_count;
} AbiType;

typedef enum {
    ABI_PIECES,   /* as the scalars in `pieces`, perhaps none. A piece may reach past the end of the object. */
    ABI_BY_VALUE, /* an argument copied to the stack: one pointer with PASS_BY_VALUE */
    ABI_INDIRECT, /* an argument: a pointer to a copy that the caller makes. A result: a hidden first parameter with
                   * PASS_RESULT_ADDRESS, and no IR result. These pointers are in the stack's address space. */
} AbiMode;

typedef struct {
    AbiMode mode;
    uint32_t piece_count;
    const AbiLeaf *pieces; /* where they overlap, the receiver keeps the later one */
} AbiPassing;

typedef struct {
    const AbiType *types; /* the result, then each argument */
    uint32_t argument_count, fixed_count;
    bool is_kernel;
    FeatureSet features;
    Arena *arena; /* for the pieces */
} AbiCall;

/* ---- Builtins ---- */

/* Or this into a builtin's Type to make the C type unsigned. TYPE_I1 is _Bool. */
enum { BUILTIN_UNSIGNED = 1 << 30, MAX_BUILTIN_PARAMETERS = 9 };

typedef struct {
    const char *name;
    Opcode op;                                       /* built on the arguments, unless there is a `lower` */
    Type result, parameters[MAX_BUILTIN_PARAMETERS]; /* ended by TYPE_VOID */
    uint32_t constant_parameters;                    /* bit N: argument N must be an integer constant expression */
    FeatureSet features;
    NodeId (*lower)(Function *fn, const NodeId *arguments);
} TargetBuiltin;

typedef struct Target {
    const char *name, *triple, *data_layout; /* the last two as LLVM spells them */
    const Feature *features;
    const Processor *processors; /* the first is the default */
    uint32_t feature_count, processor_count;
    FeatureSet (*host_features)(void); /* for -march=native; may be NULL */

    /* C text read before each file: the target's macros, and the typedef of __builtin_va_list. */
    const char *prelude;
    Type long_double;
    uint32_t named_spaces;           /* bit N: there is an address space N, besides 0 */
    uint32_t short_pointer_spaces;   /* bit N: pointers into it have 32 bits */
    uint8_t stack_space, data_space; /* of slots, and of globals that name no space; spacecast gives a plain pointer */
    bool evaluates_half_in_float;    /* a tree of _Float16 operators is computed in float, and rounds once */
    bool has_waves;                  /* lanes run in lockstep, so calls are convergent and branches may diverge */
    bool has_setjmp, has_threads;    /* the front end refuses setjmp, or _Thread_local, without them */

    /* Fills `passings`, which is laid out like `call->types`. */
    void (*classify_call)(const AbiCall *call, AbiPassing *passings);
    /* Steps the va_list at the plain pointer `list`, and returns a plain pointer to the argument. It may add blocks,
     * and leaves the cursor in the last. */
    NodeId (*lower_va_arg)(Function *fn, NodeId list, const AbiType *type);
    const TargetBuiltin *builtins;
    uint32_t builtin_count;

    const Operation *operations; /* from opcode OP_GENERIC_COUNT up */
    uint32_t operation_count;
    const struct RuleSet *rules; /* the generic definitions and rules, and its own */

    /* The widest vector that the vectoriser should make, in bits, or 0 for none. */
    unsigned (*vector_bits)(FeatureSet features);
    /* About how many instructions a generic operation takes. `type` is the wider of its result and first operand. */
    unsigned (*operation_cost)(FeatureSet features, Opcode op, Type type);
    /* The instructions worth running for nothing, to be rid of one branch. */
    unsigned branch_cost;
    /* How many times the usual size a loop may have once it is unrolled. */
    unsigned unrolling_scale;

    const struct Backend *backend;
} Target;

static inline bool has_address_space(const Target *target, unsigned space)
{
    return space == 0 || target->named_spaces >> space & 1;
}
