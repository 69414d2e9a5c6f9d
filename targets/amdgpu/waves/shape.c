/* Gives any control flow the shape that a route needs, without copying code. The one tool is to gather a set of edges
 * in a new block. Linear, plus one walk of the function for each depth at which cycles have several
 * entries. */
#include "amdgpu/waves/route.h"
#include "passes/transforms.h"

/* An edge by its source block, and its index among that block's successors. */
typedef List(Edge) Edges;

static Edge opposite_end(const Function *fn, Edge edge) { return fn->blocks[edge.block].successors.items[edge.index]; }

/* Gives each phi of `target` one in `gathering`, and notes it in `sources`. An edge leads to one target, so the targets
 * share them: `shared` has them by type and by number within the type. */
static void share_phis(Function *fn, BlockId gathering, BlockId target, Table *shared, Table *sources, Arena *arena)
{
    Table counts = {0};
    FOR_EACH_PHI (fn, target, old) {
        Type type = node_type(fn, old);
        NodeId *phi = table_slot(arena, shared, pair_key(type, (*table_slot(arena, &counts, type))++));
        if (!*phi)
            *phi = build_phi(fn, gathering, type);
        *table_slot(arena, sources, old) = *phi;
    }
}

/* Makes the edges lead to a new block, which is left open. Returns, for each phi of `targets`, where they led before,
 * the phi there that has its value. */
static Table gather_edges(Function *fn, BlockId gathering, const Edges *edges, const BlockId *targets,
                          uint32_t target_count, Arena *arena)
{
    Table shared = {0}, sources = {0};
    for (uint32_t t = 0; t < target_count; t++)
        share_phis(fn, gathering, targets[t], &shared, &sources, arena);
    for (uint32_t i = 0; i < edges->count; i++) {
        Edge end = opposite_end(fn, edges->items[i]);
        FOR_EACH_PHI (fn, end.block, old)
            append_operand(fn, table_get(&sources, old), operand(fn, old, end.index));
        FOR_EACH_PHI (fn, gathering, phi)
            if (operand_count(fn, phi) == i)
                append_operand(fn, phi, build_poison(fn, node_type(fn, phi)));
    }
    for (uint32_t i = 0; i < edges->count; i++)
        redirect_edge(fn, edges->items[i].block, edges->items[i].index, gathering);
    return sources;
}

/* Completes the phis of a block that has just got one more predecessor. */
static void feed_phis(Function *fn, BlockId block, const Table *sources)
{
    FOR_EACH_PHI (fn, block, phi)
        append_operand(fn, phi, table_get(sources, phi));
}

/* ---- Cycles with several entries ---- */

/* Names by `start` the unnamed blocks of `loop` that reach it without passing the loop's header. When blocks are
 * taken in order, those are its strongly connected component (Kosaraju). */
static void name_component(const Function *fn, const Flow *flow, LoopId loop, BlockId start, BlockId *components,
                           Arena scratch)
{
    List(BlockId) pending = {0};
    list_push(&scratch, &pending, start);
    components[start] = start;
    while (pending.count) {
        BlockId block = list_pop(&pending);
        for (uint32_t i = 0; i < predecessor_count(fn, block); i++) {
            BlockId before = predecessor(fn, block, i);
            if (!components[before] && loop_contains(flow, loop, before) && before != flow->loops[loop].header) {
                components[before] = start;
                list_push(&scratch, &pending, before);
            }
        }
    }
}

typedef List(BlockId) Entries;

/* Sends every edge into an entry of the cycle through one new header, which tests a number that the edge supplies. */
static void give_one_entry(Function *fn, Entries entries, Arena scratch)
{
    Edges edges = {0};
    BlockId header = create_block(fn);
    NodeId selector = build_phi(fn, header, TYPE_I32);
    for (uint32_t i = 0; i < entries.count; i++) {
        for (uint32_t p = 0; p < predecessor_count(fn, entries.items[i]); p++) {
            list_push(&scratch, &edges, fn->blocks[entries.items[i]].predecessors.items[p]);
            append_operand(fn, selector, build_integer(fn, TYPE_I32, i));
        }
    }

    Table sources = gather_edges(fn, header, &edges, entries.items, entries.count, &scratch);
    fn->cursor = at_end(header);
    for (uint32_t i = 0; i < entries.count; i++) {
        if (i + 1 < entries.count) {
            BlockId next = create_block(fn);
            build_branch(fn, build_compare(fn, OP_EQ, selector, build_integer(fn, TYPE_I32, i)), entries.items[i],
                         next);
            fn->cursor = at_end(next);
        } else {
            build_jump(fn, entries.items[i]);
        }
        feed_phis(fn, entries.items[i], &sources);
    }
}

/* The least depth of a loop that holds a cycle which is no loop. */
static uint32_t depth_of_first_cycles(const Function *fn, const Flow *flow)
{
    uint32_t depth = UINT32_MAX;
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        for (uint32_t s = 0; s < successor_count(fn, block); s++) {
            BlockId target = successor(fn, block, s);
            if (flow->blocks[target].order_index > i || dominates(flow, target, block))
                continue;
            LoopId loop = flow->blocks[block].loop;
            while (!loop_contains(flow, loop, target))
                loop = flow->loops[loop].parent;
            depth = flow->loops[loop].depth < depth ? flow->loops[loop].depth : depth;
        }
    }
    return depth;
}

/* The loops of one depth share no block, so all their cycles can be repaired at once. */
static void repair_outer_cycles(Function *fn, const Flow *flow, Arena scratch)
{
    uint32_t depth = depth_of_first_cycles(fn, flow);
    BlockId *components = arena_array(&scratch, BlockId, fn->block_count);
    Entries *entries = arena_array(&scratch, Entries, fn->block_count);
    for (LoopId loop = 0; loop < flow->loop_count; loop++)
        for (uint32_t i = flow->loops[loop].start + 1; flow->loops[loop].depth == depth && i < flow->loops[loop].end;
             i++)
            if (!components[flow->order[i]])
                name_component(fn, flow, loop, flow->order[i], components, scratch);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId block = flow->order[i];
        bool is_entry = false;
        for (uint32_t p = 0; p < predecessor_count(fn, block) && components[block]; p++)
            is_entry |= components[predecessor(fn, block, p)] != components[block];
        if (is_entry)
            list_push(&scratch, &entries[components[block]], block);
    }
    for (uint32_t i = 0; i < flow->order_count; i++)
        if (entries[flow->order[i]].count > 1)
            give_one_entry(fn, entries[flow->order[i]], scratch);
}

/* ---- Loops ---- */

static void gather_loop_edges(Function *fn, BlockId header, const Edges *edges, Arena scratch)
{
    if (edges->count == 1)
        return;
    BlockId gathering = create_block(fn);
    Table sources = gather_edges(fn, gathering, edges, &header, 1, &scratch);
    fn->cursor = at_end(gathering);
    build_jump(fn, header);
    feed_phis(fn, header, &sources);
}

static void shape_loop(Function *fn, const Flow *flow, LoopId loop, Arena scratch)
{
    BlockId header = flow->loops[loop].header;
    Edges entering = {0}, closing = {0};
    for (uint32_t i = 0; i < predecessor_count(fn, header); i++) {
        Edge edge = fn->blocks[header].predecessors.items[i];
        list_push(&scratch, loop_contains(flow, loop, edge.block) ? &closing : &entering, edge);
    }
    gather_loop_edges(fn, header, &entering, scratch);
    gather_loop_edges(fn, header, &closing, scratch);
}

/* An i1 is a mask in scalar registers, which no lane can write alone. As 0 or 1 in a register of its own, it can. */
static void widen_phi(Function *fn, BlockId block, NodeId phi)
{
    NodeId wide = build_phi(fn, block, TYPE_I32);
    for (uint32_t i = 0; i < operand_count(fn, phi); i++)
        append_operand(fn, wide, build_cast(fn, OP_ZEXT, TYPE_I32, operand(fn, phi, i)));
    replace_node(fn, phi, build_compare(fn, OP_NE, wide, build_integer(fn, TYPE_I32, 0)));
}

void shape_control_flow(Function *fn, Arena scratch)
{
    remove_unreachable_blocks(fn, scratch);
    merge_returns(fn, scratch);
    const Flow *flow = flow_of(fn, scratch);
    for (; flow->is_irreducible; flow = flow_of(fn, scratch))
        repair_outer_cycles(fn, flow, scratch);
    for (LoopId loop = 1; loop < flow->loop_count; loop++)
        shape_loop(fn, flow, loop, scratch);
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_PHI (fn, block, phi)
            if (remove_phi_if_trivial(fn, phi) == phi && node_type(fn, phi) == TYPE_I1)
                widen_phi(fn, block, phi);
        for (uint32_t i = 0; i < successor_count(fn, block) && successor_count(fn, block) > 1; i++)
            if (predecessor_count(fn, successor(fn, block, i)) > 1)
                split_edge(fn, block, i);
    }
}
