/* A translation unit: its symbols, with their bodies or data, and the signatures that calls are made with. */
#pragma once

#include "ir/ir.h"
#include "ir/options.h"
#include "ir/target.h"
#include "support/diagnostics.h"
#include "support/names.h"
#include "support/table.h"

typedef enum {
    PASS_SIGN_EXTENDED = 1, /* a narrow integer that whoever supplies it extends to 32 bits */
    PASS_ZERO_EXTENDED = 2,
    PASS_BY_VALUE = 4, /* the IR value points to `size` bytes, which the call copies to the stack */
    PASS_RESULT_ADDRESS = 8,
    PASS_NO_ALIAS = 16, /* `restrict` */
    PASS_BOOLEAN = 32,  /* an i8 that is 0 or 1 */
    PASS_ON_STACK = 64, /* even if registers are left */
    PASS_LAST = 128,    /* placed after all the others, so that a function that does not know of it finds them */
} ParameterFlag;

typedef struct {
    Type type;
    uint32_t flags;           /* ParameterFlag */
    uint32_t size, alignment; /* with PASS_BY_VALUE, and otherwise 0 */
} Parameter;

/* A function's interface after ABI classification: aggregates are already scalars or addresses. A variadic call
 * has a signature of its own, which lists the extra arguments too. */
typedef struct {
    const Parameter *parameters, *results;
    uint32_t parameter_count, result_count;
    uint32_t fixed_count; /* the parameters before the `...`, or all of them */
    bool is_variadic;
    bool is_kernel;
} Signature;

typedef enum {
    LINKAGE_EXTERNAL,
    LINKAGE_INTERNAL,
    LINKAGE_PRIVATE, /* internal, and absent from the symbol table: string literals and the like */
    LINKAGE_WEAK,
    LINKAGE_COMMON,
    LINKAGE_INLINE_ONLY, /* the body is for inlining; the symbol is defined elsewhere */
} Linkage;

typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

typedef enum {
    SYMBOL_READ_ONLY = 1 << 0,
    SYMBOL_THREAD_LOCAL = 1 << 1,
    SYMBOL_USED = 1 << 2, /* kept even when nothing refers to it */
    SYMBOL_UNINITIALISED = 1 << 3,
    SYMBOL_ALWAYS_INLINE = 1 << 4,
    SYMBOL_NO_INLINE = 1 << 5,
    SYMBOL_INLINE_HINT = 1 << 6,
    SYMBOL_NO_RETURN = 1 << 7,
    SYMBOL_RETURNS_TWICE = 1 << 8,
    SYMBOL_COLD = 1 << 9,
    SYMBOL_READS_NO_MEMORY = 1 << 10,  /* attribute const: given together with the next */
    SYMBOL_WRITES_NO_MEMORY = 1 << 11, /* attribute pure: an unused call may go */
    SYMBOL_FRESH_RESULT = 1 << 12,     /* attribute malloc */
    SYMBOL_CONSTRUCTOR = 1 << 13,
    SYMBOL_DESTRUCTOR = 1 << 14,
    SYMBOL_STACK_PROTECTOR = 1 << 15,
    SYMBOL_NO_STACK_PROTECTOR = 1 << 16, /* not even for the sake of what is inlined into it */
    /* What the optimiser finds out. */
    SYMBOL_ONLY_READS = 1 << 24,     /* a function that writes no memory, but may not return */
    SYMBOL_NEVER_WRITTEN = 1 << 25,  /* data that keeps its initial value */
    SYMBOL_ADDRESS_HIDDEN = 1 << 26, /* data whose address is never stored, passed or returned */
} SymbolFlag;

/* A run of initialised data: `size` bytes, or a pointer of that size to `symbol` plus `addend`. */
typedef struct {
    uint64_t offset, size;
    const uint8_t *bytes; /* NULL for a pointer */
    SymbolId symbol;
    int64_t addend;
} DataPiece;

typedef struct {
    Name name; /* as the linker sees it */
    bool is_function, is_defined;
    uint8_t linkage;    /* Linkage */
    uint8_t visibility; /* Visibility */
    uint32_t flags;     /* SymbolFlag */
    uint32_t alignment; /* 0 leaves a function's to the target */
    Name section;
    SymbolId alias_of;
    SourcePosition position;

    SignatureId signature;
    Function *body;      /* NULL for a declaration, and once the code has been emitted */
    FeatureSet features; /* that the body may use */
    uint16_t priority;   /* of a constructor or destructor; 0 for the default */

    uint8_t address_space;
    uint64_t size;
    List(DataPiece) pieces; /* by offset, not overlapping; what they leave out is zero */
} Symbol;

typedef enum { ASM_INPUT, ASM_OUTPUT, ASM_MEMORY } AsmOperandKind;

/* Operands stand in the order that the template numbers them. Each ASM_INPUT takes the node's next operand, each
 * ASM_MEMORY takes an address, and each ASM_OUTPUT is its next result. "+r" is an output, and an input at the end of
 * the list that is tied to it by number. */
typedef struct {
    AsmOperandKind kind;
    Type type;
    const char *constraint; /* as in GNU C, without `=` or `+`; "{name}" is one register */
} AsmOperand;

typedef struct {
    const char *text; /* a GNU template, with %[name] already turned into numbers */
    const AsmOperand *operands;
    const char *const *clobbers;
    uint32_t operand_count, clobber_count;
} InlineAssembly;

typedef struct {
    Name function;
    const char *reason;
} Refusal;

struct Module {
    Arena arena;
    const Target *target;
    const Options *options;
    Diagnostics *diagnostics;
    Names *names;
    const char *source_path;

    List(Symbol) symbols;       /* index 0 is unused */
    List(Signature) signatures; /* likewise */
    List(InlineAssembly) assemblies;
    List(const char *) file_assemblies; /* asm at file scope */
    Table symbols_by_name, signatures_by_hash;

    bool sets_functions_aside; /* an error in a function costs only that function; diagnostics must be collected */
    List(Refusal) refusals;

    struct RuleBook *rules;          /* combine/: the rules in force, and who watches them fire */
    struct Dependences *dependences; /* analysis/definition_facts.c: its answers so far */

    /* passes/run.h: what is under way, for the report of an internal error. NULL outside a pass. */
    const char *current_pass, *current_function;
};

Module *create_module(const Target *target, const Options *options, Diagnostics *diagnostics, Names *names);
void destroy_module(Module *module);

/* The pointer is good until the next symbol is added. */
static inline Symbol *symbol_at(const Module *module, SymbolId id) { return &module->symbols.items[id]; }
static inline const char *symbol_name(const Module *module, SymbolId id)
{
    return name_text(module->names, symbol_at(module, id)->name);
}
static inline SymbolId find_symbol(const Module *module, Name name)
{
    return table_get(&module->symbols_by_name, name);
}
/* The symbol of that name. A new one is an external declaration of data, with the options' features. */
SymbolId declare_symbol(Module *module, Name name);
/* A new symbol named `stem.N`, which no C name can clash with. */
SymbolId create_local_symbol(Module *module, const char *stem, Linkage linkage);
/* Declares a library function that compiled code calls, such as memcpy, unless the program has done so. */
SymbolId declare_library_function(Module *module, const char *name, SignatureId signature);
/* Whether the definition here is the one that runs: not weak, and not open to interposition. */
bool has_final_definition(const Module *module, SymbolId id);
/* Whether every byte of its data is zero. An address is not. */
bool has_only_zeros(const Symbol *symbol);

/* If the module sets functions aside, and the only errors so far came since `errors_before`, turns them into a Refusal.
 * The caller must then treat the function as merely declared. */
bool set_function_aside(Module *module, Name function, uint32_t errors_before);

/* Copies the signature. Equal signatures get equal ids. */
SignatureId intern_signature(Module *module, const Signature *signature);
/* One with no flags. `result` may be TYPE_VOID. */
SignatureId plain_signature(Module *module, Type result, const Type *parameters, uint32_t count);
/* The pointer is good until the next signature is added. */
static inline const Signature *signature_at(const Module *module, SignatureId id)
{
    return &module->signatures.items[id];
}
static inline const Signature *function_signature(const Function *fn)
{
    return signature_at(fn->module, symbol_at(fn->module, fn->symbol)->signature);
}

/* The ParameterFlags that are known to hold of an OP_PARAMETER. */
static inline uint32_t parameter_flags(const Function *fn, NodeId id)
{
    const Signature *signature = function_signature(fn);
    uint64_t index = fn->nodes[id].immediate;
    return !fn->has_split_parameters && index < signature->parameter_count ? signature->parameters[index].flags : 0;
}

/* The function that a call names directly, or NO_SYMBOL. Its signature may differ from the call's. */
static inline SymbolId direct_callee(const Function *fn, NodeId call)
{
    const Node *callee = &fn->nodes[operand(fn, call, 0)];
    return callee->op == OP_GLOBAL && symbol_at(fn->module, (SymbolId)callee->immediate)->is_function
               ? (SymbolId)callee->immediate
               : NO_SYMBOL;
}

static inline const Operation *operation_of(const Module *module, Opcode op)
{
    return op < OP_GENERIC_COUNT ? &generic_operations[op] : &module->target->operations[op - OP_GENERIC_COUNT];
}

/* The generic or target operation of that name, or OP_NONE. Linear in their number. */
Opcode find_operation(const Module *module, const char *name, size_t length);

static inline Type pointer_in_space(const Module *module, unsigned space)
{
    return pointer_type(module->target->short_pointer_spaces >> space & 1 ? 32 : 64, space);
}
