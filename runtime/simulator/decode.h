/* Turns the text of instructions into their decoded form. */
#pragma once

#include "simulator/opcodes.h"
#include "simulator/scanner.h"

/* Fills in `program->code`. An unknown mnemonic is an error only once it is reached. */
void decode_program(Program *program, const Statement *statements, uint32_t count);

/* The bits of a register that SDWA selects. */
typedef struct {
    uint8_t shift, width;
} Selection;

/* What may follow the operands. The lists hold a bit for each source. */
typedef struct {
    uint8_t op_sel, op_sel_hi, neg_lo, neg_hi;
    bool has_op_sel_hi;
    Selection selections[2]; /* a width of 0 stands for the whole register */
} Modifiers;

/* Reads to the end of the line. Whatever does not bear on the sources goes straight into `instruction`. */
Modifiers scan_modifiers(Scanner *scanner, Instruction *instruction);
