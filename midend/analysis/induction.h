/* Values that change by the same amount in each iteration of a loop, and the number of iterations. The answers are
 * nodes, built as they are asked for; those that go unused are dead nodes like any other. */
#pragma once

#include "analysis/origin.h"

/* A loop with one edge in, from a block that ends in a jump. */
typedef struct {
    Function *fn;
    Origins *origins;
    LoopId id;
    const BlockId *blocks;
    uint32_t block_count;
    BlockId header, preheader;
    BlockId latch;                    /* the source of the only edge back, or NO_BLOCK if there are several */
    uint32_t entry_index, back_index; /* among the header's predecessors */
} LoopShape;

/* Fails for a loop that has no preheader. */
bool find_loop_shape(Origins *origins, LoopId id, LoopShape *loop);

static inline bool is_loop_invariant(const LoopShape *loop, NodeId id)
{
    return is_invariant(loop->origins, loop->id, id);
}
/* Blocks newer than the Flow count as outside. */
static inline bool is_in_loop(const LoopShape *loop, BlockId block)
{
    return block < loop->origins->block_count && loop_contains(loop->origins->flow, loop->id, block);
}
static inline bool is_innermost(const LoopShape *loop) { return loop->origins->flow->loops[loop->id].is_innermost; }
/* Whether the latch is the only way out. */
bool leaves_only_at_latch(const LoopShape *loop);
/* Inline assembly counts, since it too may never come back. */
bool has_calls(const LoopShape *loop);

/* In iteration k the value is start + offset + k * step, unless it is poison. `step` is NO_NODE if it is not so. */
typedef struct {
    NodeId start, step;
    uint64_t offset;
} Evolution;

/* For integers of up to 64 bits and for pointers. Takes constant time. */
Evolution evolution_of(const LoopShape *loop, NodeId id);
/* That of the value extended to `type` by OP_SEXT or OP_ZEXT, which exists only if the value does not wrap. */
Evolution extended_evolution_of(const LoopShape *loop, NodeId id, Opcode extension, Type type);
NodeId build_first_value(Function *fn, Evolution evolution);
/* The value in iteration `index`, an unsigned integer of any width. */
NodeId build_value_at(Function *fn, Evolution evolution, NodeId index);
/* The step as a signed number, or 0 if it is not constant. */
int64_t constant_step(const Function *fn, Evolution evolution);

/* How often the latch's branch goes back, unless another exit comes first, as an unsigned integer; or NO_NODE. */
NodeId build_repeat_count(const LoopShape *loop);
/* One more than that, as an i64. */
NodeId build_iteration_count(const LoopShape *loop);

/* The test that keeps the loop going: `value` stays below `bound`, or above, or differs from it. */
typedef struct {
    NodeId value, bound;
    enum { STAYS_BELOW, STAYS_ABOVE, STAYS_APART } relation;
    bool is_signed, is_inclusive;
} LoopTest;

bool find_loop_test(const LoopShape *loop, LoopTest *test);
/* Whether a branch on the way to the loop has made sure that the test holds of `value`. */
bool is_tested_on_entry(const LoopShape *loop, LoopTest test, NodeId value);
