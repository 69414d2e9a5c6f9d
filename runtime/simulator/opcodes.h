/* What each mnemonic means. */
#pragma once

#include "simulator/program.h"

typedef struct {
    Unit unit;
    Operation operation;
    Type result, sources[4]; /* those that the text gives, in its order */
    uint32_t traits;
    uint8_t detail, size;
    Space space;
    Type type;
} Opcode;

typedef struct {
    List(Opcode) list;
    Table numbers; /* by name, counted from 1 */
} Opcodes;

/* The `detail` of a memory opcode. */
enum { RETURNS_NOTHING, RETURNS_VALUE, RETURNS_IF_ASKED };

typedef struct {
    const char *name;
    uint8_t side, depth, passes;
    Type element; /* NO_TYPE where the instruction's modifiers give the formats */
    uint32_t traits;
} MatrixShape;

/* Indexed by the `detail` of a matrix instruction. */
extern const MatrixShape matrix_shapes[];

Opcodes list_opcodes(Program *program);
/* The type that a suffix such as "u32" names, or NO_TYPE. */
Type type_named(const char *text, size_t length);

/* The bits in one element of input 0 (A) or 1 (B). Formats 0 and 1 have 8, the next two 6, and the last 4. */
static inline unsigned matrix_element_width(const Instruction *instruction, unsigned input)
{
    Type element = matrix_shapes[instruction->detail].element;
    return element ? type_width(element) : 8 - instruction->formats[input] / 2 * 2U;
}
