/* Counts of bits that are spelled with a loop or with a table. */
#pragma once

#include "analysis/induction.h"

/* Leaves only the last iteration of a loop that takes bits from a value and counts. */
bool skip_bit_loop(const LoopShape *loop);
/* The count of trailing zeros that a load looks up, or NO_NODE. */
NodeId fold_table_of_places(Function *fn, NodeId load);
