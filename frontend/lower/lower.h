/* Typed syntax to SSA, in one pass over each body. A scalar or vector whose address is never taken is an SSA
 * variable from the start; everything else lives in a stack slot. A _Bool is an i8 that holds 0 or 1. */
#pragma once

#include "ir/builder.h"
#include "ir/variables.h"
#include "lower/unit.h"

typedef enum { PLACE_VALUE, PLACE_VARIABLE, PLACE_MEMORY } PlaceKind;

/* Where an expression's value is. A structure, union or array is always in memory. */
typedef struct {
    PlaceKind kind;
    NodeId node; /* the value or the address; for a variable, the index of the lane that is meant, or NO_NODE */
    VariableId variable;
    Access access;
    bool may_alias; /* with any type, because it lies in a union or its type says so */
    CType *type;
    const Member *bit_field;
} Place;

/* Somewhere to jump to. Its block is made by the first live jump, so code that nothing reaches makes no blocks. */
typedef struct {
    BlockId block;
    uint32_t jumps_seen; /* for a label: live or not */
    bool is_open;        /* a label that has been passed and still expects jumps */
} Destination;

typedef struct {
    NodeId address;
    VariableId variable;
    Type type;    /* of that variable */
    NodeId value; /* of a variable that is never assigned to, which serves until the frame's `era` passes */
    uint32_t era;
    bool is_never_set;
} Local;

/* The state of one body: the function's own, or that of an always_inline function being copied into it. */
typedef struct Frame Frame;
struct Frame {
    Frame *caller;
    Entity *function;
    bool wraps_signed_overflow, has_strict_aliasing, contracts_floats;
    List(Local) locals;
    List(Destination *) labels;
    uint32_t era; /* counts the labels after which a declaration may not have run */
    Place result;
    Destination end; /* of an inlined body */
    const Place *extra_arguments;
    uint32_t extra_count;
};

typedef struct {
    SignatureId signature;
    const AbiPassing *passings; /* the result, then each argument */
    uint32_t count;
} Convention;

typedef struct {
    Sema *sema;
    Module *module;
    Arena *scratch; /* for one function */
    BodyReader *read_body;
    void *reader_context;
    List(Entity *) needed;
    Table labelled; /* 1 + the index of each definition that has an asm label, by that label */
    Table strings;  /* symbols, by the address of their bytes */
    List(Convention) conventions;
    List(const AbiType *) descriptions;
    Table convention_index, description_index;

    Function *fn;
    Variables *variables;
    Frame *frame;
    BlockId limbo; /* where code goes that nothing reaches; it is removed at the end */
    AbiPassing result_passing;
    NodeId old_value;
    NodeId exposed_address; /* a slot that float_environment.c makes when it first needs one */
    uint32_t step_count;
    uint32_t depth; /* of expressions, across inlined bodies */
    List(const Expression *) spine;
    StackProtection protection;
    bool uses_only_memory; /* since setjmp may return again, to find registers changed */
    bool refers_to_itself;
} Lowering;

static inline Type ir_type(const Lowering *lowering, const CType *type) { return type_in_ir(lowering->module, type); }
static inline bool is_dead(const Lowering *lowering) { return lowering->fn->cursor.block == lowering->limbo; }
static inline Place value_place(CType *type, NodeId value)
{
    return (Place){.kind = PLACE_VALUE, .node = value, .type = type};
}

/* Of a node that may have been replaced since it was built, as a phi is when it proves trivial. */
static inline Type type_of(const Function *fn, NodeId id) { return node_type(fn, resolve(fn, id)); }

static inline void set_variable(Lowering *lowering, VariableId variable, NodeId value)
{
    write_variable(lowering->variables, variable, lowering->fn->cursor.block, value);
}

static inline NodeId get_variable(Lowering *lowering, VariableId variable)
{
    return read_variable(lowering->variables, variable, lowering->fn->cursor.block);
}

/* Code copied from an always_inline function keeps the position of its call. */
static inline void set_position(Lowering *lowering, SourcePosition position)
{
    if (!lowering->frame->caller)
        lowering->fn->position = position;
}

/* Inlined bodies, cleanups, initialisers and the saving of variables can make a function far longer than its text. */
static inline void count_step(Lowering *lowering)
{
    enum { STEP_LIMIT = 1 << 20 };
    if (++lowering->step_count > STEP_LIMIT)
        report_fatal(lowering->module->diagnostics, lowering->fn->position,
                     "this function is too long: the limit is %d statements, once expanded", STEP_LIMIT);
}

/* ---- unit.c ---- */

/* Also queues the definition, if there is one. */
SymbolId symbol_for(Lowering *lowering, Entity *entity);
/* With its statements. */
Body *body_of(Lowering *lowering, Entity *function);

/* ---- features.c ---- */

FeatureSet features_of(Lowering *lowering, const Entity *function);
/* Reports that `what` needs a feature which the function being lowered lacks. Says whether all was well. */
bool require_features(Lowering *lowering, FeatureSet features, const char *what, SourcePosition position);

/* ---- data.c ---- */

SymbolId string_symbol(Lowering *lowering, const Expression *string);
/* Adds a part for each null pointer that zero bytes would not give. `initialiser` and the result may be NULL. */
const Initialiser *with_null_pointers(Lowering *lowering, CType *type, const Initialiser *initialiser,
                                      SourcePosition position);
void set_initial_data(Lowering *lowering, SymbolId symbol, const Initialiser *initialiser);
/* The bytes that a part covers. */
uint64_t part_size(const InitialPart *part);

/* ---- functions.c ---- */

void lower_function(Lowering *lowering, Entity *function);
/* Whether a call with these arguments can be replaced by the callee's body. */
bool can_inline(Lowering *lowering, Entity *function, const Place *arguments, uint32_t count);
Place inline_call(Lowering *lowering, Entity *function, const Place *arguments, uint32_t count);
void lower_return(Lowering *lowering, const Expression *value, const Cleanup *scope);

/* ---- statements.c ---- */

void lower_statements(Lowering *lowering, Statement *first);
void run_cleanups(Lowering *lowering, const Cleanup *from, const Cleanup *to);
void seal_labels(Lowering *lowering);

/* ---- flow.c ---- */

void enter_limbo(Lowering *lowering);
void end_unreachable(Lowering *lowering);
BlockId block_of(Lowering *lowering, Destination *destination);
void jump_to(Lowering *lowering, Destination *destination);
void branch_to(Lowering *lowering, NodeId condition, Destination *if_true, Destination *if_false, BranchHint hint);
/* Falls into a destination, and goes on from there. */
void arrive_at(Lowering *lowering, Destination *destination);
/* Likewise for one that later jumps will reach too. The caller seals its block after the last. */
void arrive_at_open(Lowering *lowering, Destination *destination);
void lower_branch(Lowering *lowering, const Expression *condition, Destination *if_true, Destination *if_false,
                  BranchHint hint);
/* As an i1. */
NodeId lower_truth(Lowering *lowering, const Expression *condition);
Place lower_conditional(Lowering *lowering, const Expression *conditional);

/* ---- places.c ---- */

Place memory_place(Lowering *lowering, CType *type, NodeId address, uint64_t alignment);
Place slot_place(Lowering *lowering, CType *type);
/* A new variable or, for an aggregate, a new slot. */
Place temporary_place(Lowering *lowering, CType *type);
bool is_promoted(const Lowering *lowering, const Entity *variable);
/* Guards the function's return address, if the options ask for at least that much. */
void protect_stack(Lowering *lowering, StackProtection least);
Place local_place(Lowering *lowering, Entity *variable);
/* After a variable's initialisation. */
void fix_value(Lowering *lowering, Entity *variable, bool dominates_body);
Local *local_of(Lowering *lowering, Entity *variable);
Place place_within(Lowering *lowering, Place whole, CType *type, uint64_t offset, const Member *bit_field);
Place lower_place(Lowering *lowering, const Expression *expression);
/* Settled, for a value that must outlast stores which come before its use. */
Place lower_lasting_value(Lowering *lowering, const Expression *expression);
/* The address as a C pointer of that type holds it. */
NodeId pointer_from(Lowering *lowering, NodeId address, Type type);

/* ---- memory.c ---- */

NodeId load_place(Lowering *lowering, Place place);
/* Returns the value that the place then holds, which a bit-field may have cut short. */
NodeId store_place(Lowering *lowering, Place place, NodeId value);
void copy_place(Lowering *lowering, Place to, Place from);
void copy_memory(Lowering *lowering, Place to, Place from, uint64_t size);
Place copy_to_slot(Lowering *lowering, Place place);
/* Reads the place now, unless it is an aggregate. */
Place settle_place(Lowering *lowering, Place place);
void clear_memory(Lowering *lowering, Place place, NodeId size);
/* These touch exactly `size` bytes, which may be fewer than the integer holds. */
NodeId load_bytes(Lowering *lowering, Type type, NodeId address, Access access, unsigned size);
void store_bytes(Lowering *lowering, NodeId value, NodeId address, Access access, unsigned size);

/* ---- float_environment.c ---- */

/* To be put around a call that may touch the floating-point environment. */
void settle_variables(Lowering *lowering);
void refresh_variables(Lowering *lowering);

/* ---- initialisers.c ---- */

/* For an object that holds nothing yet, so that a call may build its result in it. */
void initialise_place(Lowering *lowering, Place place, const Expression *value);
void lower_declaration(Lowering *lowering, Entity *variable);
NodeId allocate_on_stack(Lowering *lowering, NodeId size, uint32_t alignment);

/* ---- expressions.c ---- */

/* Of a scalar or vector type; NO_NODE for void. */
NodeId lower_value(Lowering *lowering, const Expression *expression);
void lower_effects(Lowering *lowering, const Expression *expression);
Place lower_store(Lowering *lowering, const Expression *store);
/* What an UPDATE stores, given what its target holds. */
NodeId compute_update(Lowering *lowering, const Expression *update, NodeId old);
NodeId zero_value(Lowering *lowering, Type type);
NodeId convert_value(Lowering *lowering, NodeId value, CType *from, CType *to);
NodeId compare_values(Lowering *lowering, const Expression *comparison, NodeId left, NodeId right);
NodeId test_nonzero(Lowering *lowering, NodeId value);
NodeId size_value(Lowering *lowering, const CType *type);
/* `pointer` moved by `count` objects of the type that the OFFSET expression points to. */
NodeId offset_pointer(Lowering *lowering, const Expression *offset, NodeId pointer, NodeId count);

/* ---- conventions.c ---- */

/* `arguments` gives only types; when it is NULL they are those of the function's parameters. */
Convention classify(Lowering *lowering, const CType *function_type, const Entity *function, const Place *arguments,
                    uint32_t count);
AbiType describe_for_abi(Lowering *lowering, CType *type);
/* The type in which a parameter of a definition arrives. */
CType *arriving_type(Lowering *lowering, const Entity *function, uint32_t index);

/* ---- calls.c ---- */

void split_into_pieces(Lowering *lowering, Place place, const AbiPassing *passing, NodeId *pieces);
/* Stores into `place` if it is memory; otherwise only its type counts. */
Place join_pieces(Lowering *lowering, Place place, const AbiPassing *passing, const NodeId *pieces);
/* `destination` may be NULL, and may go unused. */
Place lower_call(Lowering *lowering, const Expression *call, const Place *destination);
/* `address` is the value of `callee`, or NO_NODE if that is a plain name. */
Place emit_call(Lowering *lowering, const Expression *callee, NodeId address, const Place *arguments, uint32_t count,
                const Place *destination);

/* ---- builtins.c ---- */

Place lower_builtin(Lowering *lowering, const Expression *call);
NodeId lower_operation(Lowering *lowering, const Expression *operation);

/* ---- atomics.c ---- */

Place lower_atomic_builtin(Lowering *lowering, const Expression *call);
Place load_atomically(Lowering *lowering, Place object);
void store_atomically(Lowering *lowering, Place object, Place value);
NodeId update_atomically(Lowering *lowering, const Expression *update, Place object);

/* ---- assembly.c ---- */

void emit_compiler_barrier(Lowering *lowering);
void lower_assembly(Lowering *lowering, const Statement *statement);
