/* The generic operations. A target's own are numbered from OP_GENERIC_COUNT up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint16_t Opcode;

enum {
    OP_NONE,     /* no node, or a deleted one */
    OP_CONSTANT, /* see ir/constant.h */
    OP_POISON,
    OP_PARAMETER, /* immediate = its index */
    OP_GLOBAL,    /* the address of the symbol `immediate` */
    OP_SLOT,      /* the address of the stack slot `immediate` */
    OP_FREEZE,
    OP_ADD,   /* nsw nuw */
    OP_SUB,   /* nsw nuw */
    OP_MUL,   /* nsw nuw */
    OP_UMULH, /* the high half of the product */
    OP_SMULH,
    OP_UDIV, /* exact */
    OP_SDIV, /* exact */
    OP_UREM,
    OP_SREM,
    OP_AND,
    OP_OR, /* disjoint */
    OP_XOR,
    OP_SHL,  /* nsw nuw; the count has the value's type, and poison results from the width up */
    OP_LSHR, /* exact */
    OP_ASHR, /* exact */
    OP_FSHL, /* (high, low, count modulo the width) */
    OP_FSHR,
    OP_SMIN,
    OP_SMAX,
    OP_UMIN,
    OP_UMAX,
    OP_ABS, /* nsw */
    OP_POPCOUNT,
    OP_CTLZ, /* nonzero */
    OP_CTTZ, /* nonzero */
    OP_BSWAP,
    OP_BITREVERSE,
    OP_UADDSAT,
    OP_SADDSAT,
    OP_USUBSAT,
    OP_SSUBSAT,
    OP_UADDO, /* whether the operation overflows, as i1 */
    OP_SADDO,
    OP_SSUBO,
    OP_UMULO,
    OP_SMULO,
    OP_EQ, /* integers or pointers */
    OP_NE,
    OP_ULT,
    OP_ULE,
    OP_SLT,
    OP_SLE,
    OP_FADD, /* contract */
    OP_FSUB, /* contract */
    OP_FMUL, /* contract */
    OP_FDIV,
    OP_FMA,
    OP_FNEG,
    OP_FABS,
    OP_COPYSIGN,
    OP_SQRT,
    OP_FMIN, /* C's fmin */
    OP_FMAX,
    OP_FLOOR,
    OP_CEIL,
    OP_FTRUNC,
    OP_RINT,   /* to nearest even */
    OP_FCLASS, /* (x, constant i32 mask in llvm.is.fpclass's order), as i1 */
    OP_FOEQ,
    OP_FONE,
    OP_FOLT,
    OP_FOLE,
    OP_FORD,
    OP_FUEQ,
    OP_FUNE,
    OP_FULT,
    OP_FULE,
    OP_FUNO,
    OP_TRUNC,
    OP_ZEXT,
    OP_SEXT,
    OP_FPTRUNC,
    OP_FPEXT,
    OP_FPTOUI,
    OP_FPTOSI,
    OP_UITOFP,
    OP_SITOFP,
    OP_BITCAST,  /* not for pointers */
    OP_PTRTOINT, /* to the integer of the same width */
    OP_INTTOPTR,
    OP_SPACECAST, /* between address spaces */
    OP_PTRADD,    /* (pointer, byte offset of the same width); nuw */
    OP_SELECT,    /* (condition, if true, if false); the condition is i1 or a vector of i1 */
    OP_EXTRACT,   /* (vector, i32 lane) */
    OP_INSERT,    /* (vector, scalar, i32 lane) */
    OP_SPLAT,
    OP_SHUFFLE,          /* (a, b, constant vector of i32 lanes of a then b) */
    OP_EXPECT,           /* (i1 value, constant i1 that it is likely to equal) */
    OP_PHI,              /* one operand for each predecessor */
    OP_RESULT,           /* (tuple); immediate = its index; stands right after the tuple */
    OP_LOAD,             /* (address); see `Access` */
    OP_STORE,            /* (address, value) */
    OP_MASKED_LOAD,      /* (address, vector of i1, value of the other lanes) */
    OP_MASKED_STORE,     /* (address, value, vector of i1) */
    OP_ATOMIC_UPDATE,    /* (address, value) gives the old value; Access.update says how */
    OP_COMPARE_EXCHANGE, /* (address, expected, desired) gives the old value */
    OP_FENCE,            /* Access.ordering */
    OP_MEMCPY, /* (destination, source, i64 size); the two are disjoint or equal; Access.alignment holds for both */
    OP_MEMMOVE,
    OP_MEMSET,   /* (destination, i8 value, i64 size) */
    OP_PREFETCH, /* (address); immediate = locality, plus 4 for a write */
    OP_ALLOCA,   /* (i64 size); immediate = alignment */
    OP_STACK_SAVE,
    OP_STACK_RESTORE, /* (saved) */
    OP_FRAME_ADDRESS,
    OP_RETURN_ADDRESS,
    OP_VA_START, /* (address of the list) */
    OP_ASSUME,   /* (i1) */
    OP_TRAP,
    OP_CALL, /* (callee, arguments...); immediate = SignatureId */
    OP_ASM,  /* (inputs...); immediate = index into Module.assemblies */
    OP_JUMP,
    OP_BRANCH, /* (i1); successor 0 if true, else 1; immediate = BranchHint */
    OP_SWITCH, /* (integer of up to 64 bits); immediate = index into Function.switches; successor 0 is the default */
    OP_RETURN, /* (results...) */
    OP_UNREACHABLE,
    OP_GENERIC_COUNT
};

typedef enum {
    CLASS_PURE,       /* floats, and is shared */
    CLASS_TRAPPING,   /* pinned, unless its last operand is a safe divisor; dropped when unused */
    CLASS_PINNED,     /* stays in its block, but touches no memory */
    CLASS_CONVERGENT, /* pinned, and depends on which lanes of the wave run it; dropped when unused */
    CLASS_MEMORY,     /* may read or write memory, or have another effect; a target's are taken to be convergent too */
    CLASS_TERMINATOR,
} OperationClass;

typedef struct {
    char name[30];
    uint8_t operation_class; /* OperationClass */
    bool is_commutative;     /* in its first two operands */
} Operation;

extern const Operation generic_operations[OP_GENERIC_COUNT];
