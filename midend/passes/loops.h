/* What the loop passes share. */
#pragma once

#include "analysis/induction.h"

/* Returns whether it changed anything. It may add blocks, and change the control flow in and just around the loop. */
typedef bool LoopVisitor(const LoopShape *loop, void *context);

/* Gives each loop a preheader, and then visits the loops that the Flow lists, last first. That puts inner loops before
 * outer ones, and keeps what the Flow says true of the loops yet to come, if only innermost ones are reshaped. */
bool visit_loops(Function *fn, LoopVisitor *visit, void *context, Arena *arena);

/* Has the builder pin new nodes at the end of the preheader. */
void build_before_loop(const LoopShape *loop);
/* Makes the iteration that is entered the last. */
void remove_back_edge(const LoopShape *loop);
/* A new phi that starts at `first` and grows by `step`. */
NodeId build_counter(const LoopShape *loop, NodeId first, NodeId step, unsigned flags);
