/* The passes over one function. Each has the type Pass of run.h, needs a function without unreachable blocks, and
 * leaves one. The opening comment of its file says more. */
#pragma once

#include "ir/ir.h"

/* annotations.c */
bool cut_dead_ends(Function *fn, Arena scratch);
bool remove_assumptions(Function *fn, Arena scratch);
/* control_flow.c, if_conversion.c, jump_threading.c, switch_tables.c */
bool simplify_control_flow(Function *fn, Arena scratch);
bool convert_branches_to_selects(Function *fn, Arena scratch);
/* That for some blocks, in Flow.order, spending at least that much on each branch. It may leave unreachable blocks. */
bool convert_branches_in(Function *fn, const BlockId *blocks, uint32_t count, unsigned least_budget, Arena scratch);
bool thread_jumps(Function *fn, Arena scratch);
bool turn_switches_into_tables(Function *fn, Arena scratch);
/* conditions.c */
bool apply_conditions(Function *fn, Arena scratch);
bool apply_last_assumptions(Function *fn, Arena scratch);
/* returns.c */
bool merge_returns(Function *fn, Arena scratch);
bool turn_tail_recursion_into_loop(Function *fn, Arena scratch);
bool mark_tail_calls(Function *fn, Arena scratch);
/* slots.c, known_memory.c, loads.c, stores.c */
bool promote_slots(Function *fn, Arena scratch);
bool fold_known_memory(Function *fn, Arena scratch);
bool remove_redundant_loads(Function *fn, Arena scratch);
bool remove_dead_stores(Function *fn, Arena scratch);
/* Removes the stores that change only a type. No load may be moved up on the strength of types after this. */
bool remove_retyping_stores(Function *fn, Arena scratch);
/* store_merging.c */
bool merge_stores(Function *fn, Arena scratch);
/* numbering.c */
bool number_values(Function *fn, Arena scratch);
bool merge_dead_ends(Function *fn, Arena scratch);
/* rotation.c, loop_memory.c, counted_loops.c, counters.c, strength.c, loop_tests.c */
bool rotate_loops(Function *fn, Arena scratch);
bool hoist_invariants(Function *fn, Arena scratch);
bool promote_loop_memory(Function *fn, Arena scratch);
bool remove_counted_loops_early(Function *fn, Arena scratch);
bool remove_counted_loops(Function *fn, Arena scratch);
bool flag_counters(Function *fn, Arena scratch);
bool widen_counters(Function *fn, Arena scratch);
bool reduce_address_strength(Function *fn, Arena scratch);
bool rewrite_loop_tests(Function *fn, Arena scratch);
/* vector_loops.c, vector_stores.c */
bool vectorise_loops(Function *fn, Arena scratch);
bool vectorise_stores(Function *fn, Arena scratch);
