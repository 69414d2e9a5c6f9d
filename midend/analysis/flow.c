/* Dominators by the semi-NCA method (Georgiadis, "Linear-Time Algorithms for Dominators and Related Problems", 2005),
 * then natural loops from the inside out, then an order that keeps each loop together. Near linear. */
#include "analysis/flow.h"

/* A block in the depth-first search, indexed by its preorder number, which counts from 1. */
typedef struct {
    BlockId block;
    uint32_t parent, semi, dominator;
    uint32_t ancestor, best; /* the compressed forest, and the least `semi` on the way to `ancestor` */
    uint32_t successors_left;
} Vertex;

typedef struct {
    const Function *fn;
    Flow *flow;
    Vertex *vertices;
    uint32_t *number; /* by BlockId; 0 if unreachable */
    BlockId *postorder;
    uint32_t *stack; /* has room for every block */
} Search;

static void search_depth_first(Search *search)
{
    const Function *fn = search->fn;
    uint32_t count = 1, finished = 0;
    search->number[ENTRY_BLOCK] = 1;
    search->vertices[1] = (Vertex){.block = ENTRY_BLOCK, .successors_left = successor_count(fn, ENTRY_BLOCK)};
    for (uint32_t current = 1; current;) {
        Vertex *vertex = &search->vertices[current];
        if (vertex->successors_left == 0) {
            search->postorder[finished++] = vertex->block;
            current = vertex->parent;
            continue;
        }
        /* Last successor first, so that the reversed order follows the source. */
        BlockId next = successor(fn, vertex->block, --vertex->successors_left);
        if (!search->number[next]) {
            search->vertices[++count] =
                (Vertex){.block = next, .parent = current, .successors_left = successor_count(fn, next)};
            current = search->number[next] = count;
        }
    }
    search->flow->order_count = count;
}

/* The least semidominator on the path from `start` up through the vertices numbered above `limit`. */
static uint32_t least_semi(Search *search, uint32_t start, uint32_t limit)
{
    Vertex *vertices = search->vertices;
    uint32_t depth = 0;
    for (uint32_t v = start; vertices[v].ancestor > limit; v = vertices[v].ancestor)
        search->stack[depth++] = v;
    while (depth > 0) {
        Vertex *vertex = &vertices[search->stack[--depth]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (above->best < vertex->best)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void find_dominators(Search *search)
{
    Vertex *vertices = search->vertices;
    BlockFlow *blocks = search->flow->blocks;
    uint32_t count = search->flow->order_count;
    for (uint32_t v = count; v > 1; v--) {
        Vertex *vertex = &vertices[v];
        vertex->semi = vertex->ancestor = vertex->parent;
        for (uint32_t i = 0; i < predecessor_count(search->fn, vertex->block); i++) {
            uint32_t from = search->number[predecessor(search->fn, vertex->block, i)];
            uint32_t candidate = from > v ? least_semi(search, from, v) : from;
            if (candidate && candidate < vertex->semi)
                vertex->semi = candidate;
        }
        vertex->best = vertex->semi;
    }
    for (uint32_t v = 2; v <= count; v++) {
        uint32_t above = vertices[v].parent;
        while (above > vertices[v].semi)
            above = vertices[above].dominator;
        vertices[v].dominator = above;
        blocks[vertices[v].block].dominator = vertices[above].block;
    }
    /* tree_end first holds the size of the subtree, and then the next free number in it. */
    for (uint32_t v = count; v > 1; v--)
        blocks[blocks[vertices[v].block].dominator].tree_end += ++blocks[vertices[v].block].tree_end;
    blocks[ENTRY_BLOCK].tree_start = 1;
    blocks[ENTRY_BLOCK].tree_end = 2;
    for (uint32_t v = 2; v <= count; v++) {
        BlockFlow *block = &blocks[vertices[v].block], *above = &blocks[block->dominator];
        block->dominator_depth = above->dominator_depth + 1;
        block->tree_start = above->tree_end;
        above->tree_end += block->tree_end;
        block->tree_end = block->tree_start + 1;
    }
}

/* Claims the blocks that reach a back edge of the loop's header. `outermost` leads from a block to the header of the
 * largest loop found around it so far. Leaves the number of blocks in the loop's `end`. */
static void claim_loop_body(Search *search, LoopId id, BlockId *outermost)
{
    Flow *flow = search->flow;
    Loop *loop = &flow->loops[id];
    uint32_t depth = 0;
    flow->blocks[loop->header].loop = id;
    search->stack[depth++] = loop->header;
    while (depth > 0) {
        BlockId block = search->stack[--depth];
        for (uint32_t i = 0; i < predecessor_count(search->fn, block); i++) {
            BlockId from = predecessor(search->fn, block, i);
            if (!dominates(flow, loop->header, from))
                continue;
            for (BlockId up; (up = outermost[from]); from = up)
                if (outermost[up])
                    outermost[from] = outermost[up];
            if (from == loop->header)
                continue;
            outermost[from] = loop->header;
            search->stack[depth++] = from;
            Loop *inner = &flow->loops[flow->blocks[from].loop];
            if (inner == flow->loops) {
                flow->blocks[from].loop = id;
                loop->end++;
            } else {
                inner->parent = id;
                loop->end += inner->end;
                loop->is_innermost = false;
            }
        }
    }
}

static void find_loops(Search *search, Arena scratch)
{
    const Function *fn = search->fn;
    Flow *flow = search->flow;
    bool *is_passed = arena_array(&scratch, bool, fn->block_count);
    flow->loops[NO_LOOP] = (Loop){.header = ENTRY_BLOCK};
    flow->loop_count = 1;
    for (uint32_t i = flow->order_count; i-- > 0;) {
        BlockId block = search->postorder[i];
        bool is_header = false;
        for (uint32_t j = 0; j < predecessor_count(fn, block); j++) {
            BlockId from = predecessor(fn, block, j);
            if (search->number[from] && !is_passed[from])
                *(dominates(flow, block, from) ? &is_header : &flow->is_irreducible) = true;
        }
        is_passed[block] = true;
        if (is_header)
            flow->loops[flow->loop_count++] = (Loop){.header = block, .end = 1, .is_innermost = true};
    }
    BlockId *outermost = arena_array(&scratch, BlockId, fn->block_count);
    for (LoopId id = flow->loop_count - 1; id > NO_LOOP; id--)
        claim_loop_body(search, id, outermost);
}

/* Reverse postorder, but a header reserves room for its whole loop. */
static void order_blocks(Search *search)
{
    Flow *flow = search->flow;
    for (uint32_t i = flow->order_count; i-- > 0;) {
        BlockId block = search->postorder[i];
        Loop *loop = &flow->loops[flow->blocks[block].loop];
        if (block == loop->header && block != ENTRY_BLOCK) {
            Loop *parent = &flow->loops[loop->parent];
            loop->depth = parent->depth + 1;
            loop->start = parent->end;
            parent->end += loop->end;
            loop->end = loop->start;
        }
        flow->blocks[block].order_index = loop->end;
        flow->order[loop->end++] = block;
    }
    for (uint32_t i = flow->order_count - 1; i > 0; i--) {
        BlockFlow *block = &flow->blocks[flow->order[i]];
        block->next_sibling = flow->blocks[block->dominator].first_child;
        flow->blocks[block->dominator].first_child = flow->order[i];
    }
}

const Flow *flow_of(Function *fn, Arena scratch)
{
    if (fn->flow)
        return fn->flow;
    size_t count = fn->block_count;
    Flow *flow =
        reallocate(fn->flow_storage, sizeof(Flow) + count * (sizeof(BlockFlow) + sizeof(BlockId) + sizeof(Loop)));
    fn->flow_storage = fn->flow = flow;
    *flow = (Flow){.blocks = (BlockFlow *)(flow + 1), .block_count = fn->block_count};
    flow->order = (BlockId *)(flow->blocks + count);
    flow->loops = (Loop *)(flow->order + count);
    for (size_t i = 0; i < count; i++)
        flow->blocks[i] = (BlockFlow){.order_index = UNREACHABLE};

    Search search = {.fn = fn, .flow = flow};
    search.vertices = arena_raw_array(&scratch, Vertex, count);
    search.number = arena_array(&scratch, uint32_t, count);
    search.postorder = arena_raw_array(&scratch, BlockId, count);
    search.stack = arena_raw_array(&scratch, uint32_t, count);
    search_depth_first(&search);
    find_dominators(&search);
    find_loops(&search, scratch);
    order_blocks(&search);
    return flow;
}

BlockId common_dominator(const Flow *flow, BlockId first, BlockId second)
{
    BlockId shallow = flow->blocks[first].dominator_depth <= flow->blocks[second].dominator_depth ? first : second;
    BlockId deep = shallow == first ? second : first;
    while (shallow && !dominates(flow, shallow, deep))
        shallow = flow->blocks[shallow].dominator;
    return shallow;
}
