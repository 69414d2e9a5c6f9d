/* What the graph needs to know of any operation. mcc-rulegen makes the opcodes and their table, ir/opcodes.h, from
 * operations.rules; a target's own are numbered from OP_GENERIC_COUNT up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint16_t Opcode;

typedef enum {
    CLASS_PURE,       /* floats, and is shared */
    CLASS_TRAPPING,   /* pinned, unless its last operand is a safe divisor; dropped when unused */
    CLASS_PINNED,     /* stays in its block, but touches no memory */
    CLASS_CONVERGENT, /* pinned, and depends on which lanes of the wave run it; dropped when unused */
    CLASS_MEMORY,     /* may read or write memory, or have another effect; a target's are taken to be convergent too */
    CLASS_TERMINATOR,
} OperationClass;

typedef struct {
    char name[38];
    uint8_t operation_class; /* OperationClass */
    bool is_commutative;     /* in its first two operands */
} Operation;

/* Part of a node's identity. The first five make the result poison when their promise is broken. */
typedef enum {
    FLAG_NSW = 1,
    FLAG_NUW = 2,
    FLAG_EXACT = 4,
    FLAG_DISJOINT = 8,
    FLAG_NONZERO = 16,  /* the operand of ctlz or cttz */
    FLAG_CONTRACT = 32, /* may fuse with a neighbour that has the flag too */
    FLAG_POOLED = 64,   /* a constant whose lanes are in Function.constant_words */
    FLAG_TAIL = 128,    /* a call that reads nothing in the caller's frame, and is followed by a return of its result */
    POISON_FLAGS = FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NONZERO,
} NodeFlag;

enum { NAMED_FLAG_COUNT = 6 };

static inline const char *flag_name(unsigned bit)
{
    static const char names[NAMED_FLAG_COUNT][9] = {"nsw", "nuw", "exact", "disjoint", "nonzero", "contract"};
    return names[bit];
}
