/* What the parts of the AMDGPU target share. docs/amdgpu.md gives the way through them. */
#pragma once

#include "amdgpu/opcodes.h"
#include "codegen/backend.h"
#include "ir/builder.h"

typedef enum { SPACE_FLAT = 0, SPACE_GLOBAL = 1, SPACE_LOCAL = 3, SPACE_CONSTANT = 4, SPACE_PRIVATE = 5 } AddressSpace;

enum {
    TYPE_CONSTANT_POINTER = TYPE_POINTER | SPACE_CONSTANT << 11,
    TYPE_PRIVATE_POINTER = KIND_POINTER << 8 | 32 | SPACE_PRIVATE << 11,
};

enum { WAVE_SIZE = 64, HALF_BITS = 16, WORD_BITS = 32, MAX_TUPLE_WORDS = 16, WORD_BYTES = 4, STACK_ALIGNMENT = 16 };
enum { ARGUMENT_REGISTERS = 31 };

static inline bool has_short_pointers(unsigned space) { return space == SPACE_LOCAL || space == SPACE_PRIVATE; }
/* The registers that a value takes in each lane. */
static inline unsigned word_count(Type type) { return (type_bits(type) + WORD_BITS - 1) / WORD_BITS; }

static inline bool is_scaled_product(Opcode op)
{
    return op == AMDGPU_MFMA_SCALE_16X16X128 || op == AMDGPU_MFMA_SCALE_32X32X64;
}

/* The elements of its inputs have 8, 8, 6, 6 or 4 bits. */
enum { MATRIX_FORMAT_COUNT = 5 };
static inline unsigned format_words(uint64_t format) { return 8 - (format & 6); }

static inline bool is_gfx950(FeatureSet features) { return features >> AMDGPU_FEATURE_GFX950 & 1; }

/* What a launch tells every function, in the order of the registers. A kernel has the address of its own arguments
 * where a function has that of the hidden ones, which follow them. */
typedef enum {
    INPUT_DISPATCH,
    INPUT_QUEUE,
    INPUT_ARGUMENTS,
    INPUT_DISPATCH_ID,
    INPUT_BLOCK_X,
    INPUT_BLOCK_Y,
    INPUT_BLOCK_Z,
    INPUT_THREAD_IDS,
    INPUT_COUNT,
    INPUT_KERNEL_ARGUMENTS /* INPUT_ARGUMENTS of a kernel, once the two have been told apart */
} Input;

static inline unsigned input_words(Input input) { return input < INPUT_BLOCK_X ? 2 : 1; }

/* The hidden arguments: their size, and where the three block counts and the three 16-bit block sizes are. */
enum { HIDDEN_BYTES = 256, HIDDEN_BLOCK_COUNTS = 0, HIDDEN_BLOCK_SIZES = 12 };

/* What running a function takes, its callees included. */
typedef struct {
    bool is_known;
    bool has_unbounded_stack, may_use_lds;
    uint8_t inputs; /* a bit for each Input */
    uint16_t vector_registers, scalar_registers;
    uint32_t stack_bytes;
} Resources;

typedef struct {
    Resources resources;  /* of a function that has been compiled */
    bool is_used;         /* by some kernel, of this file or another */
    SymbolId only_user;   /* that kernel, if no other can reach the symbol */
    uint32_t lds_address; /* of a variable in LDS */
    uint32_t lds_bytes;   /* of a kernel: the end of the variables that are its alone */
} SymbolNotes;

typedef struct {
    List(SymbolNotes) symbols;
    uint32_t shared_lds_bytes; /* the variables that any function may name, which come first */
    Output metadata;
} GpuFile;

typedef struct {
    bool is_kernel, has_calls, has_matrix_products, moves_stack_pointer;
    bool reads_hidden_arguments;
    uint32_t argument_bytes;     /* of a kernel, without the hidden arguments */
    uint32_t incoming_bytes;     /* of a function: its arguments on the stack */
    unsigned thread_dimensions;  /* how many of the thread ids are read */
    Resources resources;         /* of the callees at first; the frame adds the function's own */
    struct Divergence *lanes;    /* waves/divergence.h */
    struct Translator *operands; /* translate/translate.h */
} GpuFunction;

static inline GpuFunction *gpu_of(const MachineFunction *mf) { return mf->target_data; }
static inline GpuFile *gpu_file(const CodeFile *file) { return file->target_data; }
static inline uint32_t hidden_offset(const GpuFunction *kernel) { return align_up(kernel->argument_bytes, 8); }
/* The pointer is good until the next call. */
SymbolNotes *notes_on(CodeFile *file, SymbolId symbol);

/* ---- The C interface (abi.c, builtins.c) ---- */

void amdgpu_classify_call(const AbiCall *call, AbiPassing *passings);
NodeId amdgpu_lower_va_arg(Function *fn, NodeId list, const AbiType *type);
/* Where a kernel's parameter lies in its arguments, given where the one before ends. */
uint32_t kernel_parameter_offset(const Parameter *parameter, uint32_t end);
uint32_t kernel_parameter_size(const Parameter *parameter);

enum { AMDGPU_BUILTIN_COUNT = 92 };
extern const TargetBuiltin amdgpu_builtins[];
NodeId build_input(Function *fn, Input input, Type type);
/* Whether a flat pointer points into LDS, or into scratch memory. */
NodeId build_space_test(Function *fn, NodeId pointer, AddressSpace space);

extern const Backend amdgpu_backend;
