/* Preheaders, the walk over loops, and rotation: a loop that tests at its top gets a copy of the test in front, and so
 * becomes one that tests at its bottom. Linear in the loops' edges and the code that is copied. */
#include "passes/loops.h"

#include "analysis/facts.h"
#include "passes/clone.h"
#include "passes/edges.h"
#include "passes/transforms.h"

/* In a larger loop one jump is nothing, and repairing SSA through a deep nest would take quadratic time. */
enum { MAX_ROTATED_SIZE = 12, MAX_ROTATED_BLOCKS = 100 };

static void add_preheaders(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    List(Edge) entries = {0};
    for (LoopId id = 1; id < flow->loop_count; id++) {
        BlockId header = flow->loops[id].header;
        entries.count = 0;
        for (uint32_t i = 0; i < predecessor_count(fn, header); i++)
            if (!loop_contains(flow, id, predecessor(fn, header, i)))
                list_push(&scratch, &entries, edge_source(fn, header, i));
        if (entries.count > 1)
            join_edges(fn, entries.items, entries.count, scratch);
        else if (successor_count(fn, entries.items[0].block) > 1)
            split_edge(fn, entries.items[0].block, entries.items[0].index);
    }
}

bool visit_loops(Function *fn, LoopVisitor *visit, void *context, Arena *arena)
{
    add_preheaders(fn, *arena);
    Origins origins = find_origins(fn, arena);
    bool has_changed = false;
    for (LoopId id = origins.flow->loop_count; id-- > 1;) {
        LoopShape loop;
        if (find_loop_shape(&origins, id, &loop)) {
            build_before_loop(&loop);
            has_changed |= visit(&loop, context);
        }
    }
    if (has_changed && !fn->flow)
        remove_unreachable_blocks(fn, *arena);
    return has_changed;
}

void build_before_loop(const LoopShape *loop)
{
    Function *fn = loop->fn;
    fn->cursor = before_node(fn, terminator(fn, loop->preheader));
    fn->position = fn->nodes[terminator(fn, loop->latch ? loop->latch : loop->header)].position;
}

void remove_back_edge(const LoopShape *loop)
{
    keep_only_successor(loop->fn, loop->latch, successor(loop->fn, loop->latch, 0) == loop->header);
    remove_trivial_phis(loop->fn, loop->header);
}

NodeId build_counter(const LoopShape *loop, NodeId first, NodeId step, unsigned flags)
{
    Function *fn = loop->fn;
    NodeId phi = build_phi(fn, loop->header, node_type(fn, first));
    NodeId next = build_flagged(fn, is_pointer(node_type(fn, first)) ? OP_PTRADD : OP_ADD, flags, phi, step);
    for (uint32_t i = 0; i < predecessor_count(fn, loop->header); i++)
        append_operand(fn, phi, i == loop->entry_index ? first : next);
    forget_facts(fn, phi);
    return phi;
}

/* ---- Rotation ---- */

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
