/* Register allocation, one bank at a time. docs/back-end.md explains the method. */
#pragma once

#include "machine/machine.h"

/* Needs a function without critical edges. Gives every operand of the bank its register, adds copies, swaps, spills and
 * reloads, and records the registers in `mf->used`. */
void allocate_bank(MachineFunction *mf, unsigned bank, Arena scratch);
