/* Uses what branches and assumes say. Where a condition holds, a use of a comparison that it decides becomes a
 * constant, and an operation that it makes simpler is replaced for that use alone. A decided branch is left with a
 * constant condition, for the pass that tidies control flow. Near linear in the size of the function. */
#pragma once

#include "ir/ir.h"

/* Returns whether anything changed. Changes no edge. */
bool apply_conditions(Function *fn, Arena scratch);
