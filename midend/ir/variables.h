/* Assignable variables turned into SSA values, after Braun et al., "Simple and Efficient Construction of Static
 * Single Assignment Form" (2013). Lowering uses it while the blocks are still being made; passes use it to promote
 * memory and to repair SSA after they have changed the control flow.
 *
 * Finish a block's writes before reading in a block that it leads to, unless that one is still open. To repair SSA,
 * write all definitions first, each block's last one last, and then read. */
#pragma once

#include "ir/ir.h"

typedef uint32_t VariableId;
typedef struct Variables Variables;

/* Everything is kept in `arena`. Blocks count as sealed unless they are opened. */
Variables *create_variables(Function *fn, Arena *arena);
/* Ids count up from 1. A variable that was never written reads as zero. */
VariableId create_variable(Variables *variables, Type type);
void write_variable(Variables *variables, VariableId variable, BlockId block, NodeId value);
/* The value last written in `block`, or else the one that flows into it. */
NodeId read_variable(Variables *variables, VariableId variable, BlockId block);
/* The value that flows into `block`, whatever is written there. */
NodeId read_variable_on_entry(Variables *variables, VariableId variable, BlockId block);

/* Says that `block` will get more predecessors after reads have reached it: a loop's head, or a label. */
void open_block(Variables *variables, BlockId block);
/* Says that it now has them all. Every opened block must be sealed in the end. */
void seal_block(Variables *variables, BlockId block);
/* Optional, and makes long reads quick. Says that writes now go to `block`, which has just been opened or else has all
 * its predecessors. If any block is entered, so must all that are opened be. */
void enter_block(Variables *variables, BlockId block);
