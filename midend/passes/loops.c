/* Preheaders, the walk over loops, and the changes that several loop passes make. Linear in the loops' edges. */
#include "passes/loops.h"

#include "analysis/facts.h"
#include "passes/edges.h"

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
