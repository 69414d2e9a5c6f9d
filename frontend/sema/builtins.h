/* The builtin functions, and the library functions whose meaning the compiler knows. Most become ordinary
 * expressions or IR operations while they are checked; the rest reach lowering as EXPRESSION_BUILTIN. */
#pragma once

#include "sema/sema.h"

typedef enum {
    /* The parser reads these, since their arguments are not all expressions. */
    BUILTIN_FUNCTION_NAME,
    BUILTIN_OFFSETOF,
    BUILTIN_TYPES_COMPATIBLE,
    BUILTIN_CHOOSE,
    BUILTIN_CONVERT_VECTOR,
    BUILTIN_BIT_CAST,
    BUILTIN_NAMED_OPERATION,
    /* These become other expressions. */
    BUILTIN_LIBRARY,
    BUILTIN_OPERATION,   /* the IR operation, in the type of the first argument */
    BUILTIN_ELEMENTWISE, /* likewise for any type; the unsigned and floating operations follow from the signed */
    BUILTIN_COUNT_BITS,  /* of any unsigned type, perhaps with an answer for zero */
    BUILTIN_CARRY,
    BUILTIN_SQUARE_ROOT,
    BUILTIN_LIKE_RINT, /* unless the rounding mode is changed or the exception flags are read */
    BUILTIN_STRING_LENGTH,
    BUILTIN_STRING_ORDER,
    BUILTIN_PARITY,
    BUILTIN_FIND_FIRST_SET,
    BUILTIN_REDUNDANT_SIGN_BITS,
    BUILTIN_ROTATE,
    BUILTIN_INFINITY,
    BUILTIN_NAN,
    BUILTIN_FLOAT_CLASS, /* `detail` is a mask of classes, or 0 when that is an argument */
    BUILTIN_INFINITY_SIGN,
    BUILTIN_FLOAT_CLASSIFY,
    BUILTIN_FLOAT_COMPARE,
    BUILTIN_FLOAT_COMPARE_REVERSED,
    BUILTIN_CLASSIFY_TYPE,
    BUILTIN_COMPLEX,
    BUILTIN_COMPLEX_PART, /* `detail` says whether the imaginary one */
    BUILTIN_CONJUGATE,
    BUILTIN_FIRST_ARGUMENT, /* hints that only pass their argument on */
    BUILTIN_VA_START,
    BUILTIN_ASSUME_ALIGNED,
    BUILTIN_VA_COPY,
    BUILTIN_LOCK_FREE,
    /* Lowering builds these. */
    BUILTIN_TARGET, /* `detail` is its index in the target's table */
    BUILTIN_EFFECT, /* the IR operation `detail`, which has an effect or reads the frame */
    BUILTIN_MEMORY, /* memcpy, memmove or memset, with a fourth argument and the callee if fortified */
    BUILTIN_EXPECT,
    BUILTIN_CONSTANT_P,
    BUILTIN_OBJECT_SIZE,
    BUILTIN_SIGN_BIT,
    BUILTIN_REDUCE, /* folds a vector's lanes with the operation `detail` */
    BUILTIN_SHUFFLE_VECTOR,
    BUILTIN_SHUFFLE,
    BUILTIN_OVERFLOW,      /* (a, b, the object that takes the result) */
    BUILTIN_OVERFLOW_TEST, /* (a, b, a value of the result's type) */
    BUILTIN_PREFETCH,
    BUILTIN_VA_ARG,
    BUILTIN_VA_ARG_PACK,
    BUILTIN_VA_ARG_PACK_LENGTH,
    /* All the atomic ones end with the memory order. */
    BUILTIN_ATOMIC_LOAD,
    BUILTIN_ATOMIC_STORE,
    BUILTIN_ATOMIC_FETCH_THEN_UPDATE, /* `detail` is an AtomicUpdate */
    BUILTIN_ATOMIC_UPDATE_THEN_FETCH,
    BUILTIN_ATOMIC_COMPARE_EXCHANGE, /* (object, the object that holds the expected value, desired) */
    BUILTIN_ATOMIC_SWAP_GIVING_OLD,  /* (object, expected, desired) */
    BUILTIN_ATOMIC_SWAP_GIVING_SUCCESS,
    BUILTIN_ATOMIC_FENCE,
    BUILTIN_SIGNAL_FENCE,
} BuiltinKind;

/* The types in a builtin's signature. ANY is whatever the call passes, and SAME is what the name's suffix selects. */
typedef enum {
    AS_END,
    AS_VOID,
    AS_BOOL,
    AS_INT,
    AS_LONG,
    AS_LONG_LONG,
    AS_SIZE,
    AS_POINTER,
    AS_CONST_POINTER,
    AS_STRING,
    AS_CONST_STRING,
    AS_SAME,
    AS_SAME_POINTER,
    AS_SAME_COMPLEX,
    AS_ANY,
    AS_MORE, /* `...` */
} SignatureType;

typedef enum {
    SUFFIX_NONE,
    SUFFIX_FLOAT,    /* none, f, l, f16 */
    SUFFIX_SIGNED,   /* none, l, ll */
    SUFFIX_UNSIGNED, /* likewise, and s */
    SUFFIX_WIDTH,    /* 8, 16, 32, 64 */
} SuffixFamily;

typedef enum {
    IN_LIBRARY = 1,       /* is also a function of libc, without the prefix */
    THROUGH_POINTERS = 2, /* an __atomic form that passes its values by address */
    WITHOUT_ORDER = 4,    /* a __sync form */
    NEVER_RETURNS = 8,
    OWN_PREFIX = 16, /* is not spelt with __builtin_ */
} BuiltinFlag;

enum { C_ORDER_RELEASE = 3, C_ORDER_SEQUENTIAL = 5 }; /* as __ATOMIC_RELEASE and __ATOMIC_SEQ_CST */

/* Masks for OP_FCLASS. */
enum { CLASSES_NAN = 0x3, CLASSES_INFINITE = 0x204, CLASSES_NORMAL = 0x108, CLASSES_FINITE = 0x1f8 };

enum { SIGNATURE_LIMIT = 8, OPERAND_LIMIT = 16 };

#define BUILTIN_PREFIX "__builtin_"
static inline bool has_builtin_prefix(const char *name)
{
    return strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
}
static inline bool is_atomic_size(uint64_t size) { return size <= 8 && is_power_of_two(size); }

static inline bool is_effect(const Expression *expression, Opcode op)
{
    return expression->kind == EXPRESSION_BUILTIN && expression->operation == BUILTIN_EFFECT &&
           expression->detail == op;
}

typedef struct {
    const char *name; /* without __builtin_; a * stands for the suffix */
    BuiltinKind kind : 8;
    SuffixFamily family : 8;
    uint8_t flags;
    uint16_t detail;
    uint8_t signature[SIGNATURE_LIMIT]; /* SignatureType: the result, then the parameters */
} Builtin;

typedef struct {
    const Builtin *builtin; /* NULL if the name is none */
    CKind same;
} BuiltinMatch;

typedef struct {
    BuiltinMatch match;
    Name name;
    Expression **arguments;
    uint32_t count;
    SourcePosition position;
} BuiltinCall;

/* ---- builtin_table.c ---- */

/* Matches the plain names of library functions too. */
BuiltinMatch find_builtin(Sema *sema, Name name);
const TargetBuiltin *find_target_builtin(const Target *target, const char *name);
bool is_builtin_supported(const Target *target, const char *name);
/* NULL for AS_ANY. */
CType *signature_type(Sema *sema, BuiltinMatch match, SignatureType code);
/* The type that libc gives the function, or NULL if it is not known. */
CType *library_function_type(Sema *sema, Name name);
/* Which argument of a library function is a format like printf's, from 1, or 0. */
uint32_t library_format_index(Sema *sema, Name name);

/* ---- builtins.c ---- */

/* The library function that __builtin_NAME stands for. */
Expression *library_callee(Sema *sema, Name builtin_name, SourcePosition position);
Expression *make_library_call(Sema *sema, const BuiltinCall *call);
Expression *make_builtin(Sema *sema, BuiltinCall *call);
/* What a call of a library function comes to, or NULL if it stays a call. The arguments are converted already. */
Expression *replace_library_call(Sema *sema, const Entity *function, Expression **arguments, uint32_t count,
                                 SourcePosition position);
/* `argument` may be NULL. */
Expression *make_effect(Sema *sema, Opcode op, CType *type, Expression *argument, SourcePosition position);
Expression *keep_for_lowering(Sema *sema, const BuiltinCall *call, CType *type);
/* Evaluates the arguments from `first` on, whose values do not matter, and then `result`. */
Expression *after_effects_of_arguments(Sema *sema, const BuiltinCall *call, uint32_t first, Expression *result);
Expression *va_list_address(Sema *sema, Expression *list);
_Noreturn void fail_argument(Sema *sema, const BuiltinCall *call, uint32_t index, const char *wanted);

/* ---- operations.c ---- */

/* A _Bool, or a lane of one, is an i1 to an operation. */
Type operand_type_in_ir(const Module *module, CType *type);
Expression *make_operation(Sema *sema, Opcode op, CType *type, Expression *const *arguments, uint32_t count,
                           SourcePosition position);
/* Whether the types are ones that the operation is declared with. */
bool suits_definition(Sema *sema, const Expression *operation);
Expression *make_target_builtin(Sema *sema, const TargetBuiltin *builtin, BuiltinCall *call);
/* For an operation or builtin that has no effects but those of its arguments. */
void inherit_effects(Expression *expression);

/* ---- numeric_builtins.c ---- */

/* NULL if it is best left to the library. */
Expression *make_numeric_builtin(Sema *sema, const BuiltinCall *call);

/* ---- vector_builtins.c ---- */

Expression *make_vector_builtin(Sema *sema, const BuiltinCall *call);

/* ---- atomic_builtins.c ---- */

Expression *make_atomic_builtin(Sema *sema, const BuiltinCall *call);
