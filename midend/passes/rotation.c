/* Loop rotation. A loop that tests at its top gets a copy of the test in front, and so becomes one that tests at its
 * bottom. Linear in the code that is copied. */
#include "passes/clone.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"

/* In a larger loop one jump is nothing, and repairing SSA through a deep nest would take quadratic time. */
enum { MAX_ROTATED_SIZE = 12, MAX_ROTATED_BLOCKS = 100 };

typedef struct {
    BlockId header;
    Edge entry;
    uint32_t body_index;
} Rotation;

typedef struct {
    Arena *arena;
    List(Rotation) rotations;
} RotationPlan;

static bool plan_rotation(const LoopShape *loop, void *context)
{
    const Function *fn = loop->fn;
    if (!ends_in(fn, loop->header, OP_BRANCH) || loop->block_count > MAX_ROTATED_BLOCKS)
        return false;
    uint32_t body_index = !is_in_loop(loop, successor(fn, loop->header, 0));
    bool tests_at_bottom =
        loop->latch && ends_in(fn, loop->latch, OP_BRANCH) &&
        !(is_in_loop(loop, successor(fn, loop->latch, 0)) && is_in_loop(loop, successor(fn, loop->latch, 1)));
    RotationPlan *plan = context;
    if (!tests_at_bottom && !is_in_loop(loop, successor(fn, loop->header, !body_index)))
        list_push(plan->arena, &plan->rotations, (Rotation){loop->header, {loop->preheader, 0}, body_index});
    return false;
}

bool rotate_loops(Function *fn, Arena scratch)
{
    RotationPlan plan = {.arena = &scratch};
    visit_loops(fn, plan_rotation, &plan, &scratch);
    Cloner cloner = {.fn = fn, .arena = &scratch, .flow = flow_of(fn, scratch)};
    bool has_changed = false;
    for (uint32_t i = 0; i < plan.rotations.count; i++) {
        Rotation rotation = plan.rotations.items[i];
        if (duplication_size(&cloner, &rotation.header, 1, MAX_ROTATED_SIZE) > MAX_ROTATED_SIZE)
            continue;
        if (predecessor_count(fn, successor(fn, rotation.header, rotation.body_index)) > 1)
            split_edge(fn, rotation.header, rotation.body_index);
        duplicate_blocks(&cloner, &rotation.header, 1, rotation.entry);
        has_changed = true;
    }
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}
