/* Tidies the control flow: decides constant branches, turns a branch to unreachable code into an assume and a switch
 * with few ranges into branches, then removes needless phis, empty blocks and jumps. Leaves no unreachable block.
 * Two sweeps, each linear in the blocks, edges and phis. */
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_COMPARED_PHIS = 16, MAX_BRANCH_CASES = 2 };

/* ---- Terminators ---- */

static inline bool leads_nowhere(const Function *fn, Edge target)
{
    return ends_in(fn, target.block, OP_UNREACHABLE) &&
           after_phis(fn, target.block).before == terminator(fn, target.block);
}

static inline Edge final_target(const Function *fn, BlockId block, uint32_t index)
{
    return skip_empty_blocks(fn, edge_target(fn, block, index));
}

static void invert_branch(Function *fn, BlockId block, NodeId opposite)
{
    NodeId branch = terminator(fn, block), condition = operand(fn, branch, 0);
    uint64_t hint = fn->nodes[branch].immediate;
    fn->nodes[branch].immediate = hint == HINT_NONE ? hint : hint == HINT_LIKELY ? HINT_UNLIKELY : HINT_LIKELY;
    set_operand(fn, branch, 0, opposite);
    swap_successors(fn, block, 0, 1);
    delete_if_unused(fn, condition);
}

static bool simplify_branch(Function *fn, BlockId block)
{
    NodeId branch = terminator(fn, block), condition = operand(fn, branch, 0);
    Edge targets[2] = {final_target(fn, block, 0), final_target(fn, block, 1)};
    if (are_equivalent_edges(fn, targets[0], targets[1])) {
        keep_only_successor(fn, block, 0);
        return true;
    }
    for (uint32_t i = 0; i < 2; i++) {
        if (leads_nowhere(fn, targets[i])) {
            build_before(fn, branch);
            BUILD(fn, OP_ASSUME, TYPE_VOID, i == 0 ? build_not(fn, condition) : condition);
            keep_only_successor(fn, block, !i);
            return true;
        }
    }
    if (node_op(fn, condition) == OP_XOR && is_constant_equal_to(fn, operand(fn, condition, 1), 1))
        invert_branch(fn, block, operand(fn, condition, 0));
    return false;
}

/* Drops the cases that do what the default does, or that cannot happen, and the edges that no case is left on. */
static bool prune_cases(Function *fn, BlockId block, Arena scratch)
{
    uint32_t count = successor_count(fn, block), kept = 1;
    uint32_t *new_index = arena_array(&scratch, uint32_t, count);
    for (uint32_t i = 1; i < count; i++) {
        Edge target = final_target(fn, block, i);
        if (are_equivalent_edges(fn, final_target(fn, block, 0), target) || leads_nowhere(fn, target))
            continue;
        if (!are_equivalent_edges(fn, final_target(fn, block, kept - 1), target))
            swap_successors(fn, block, kept++, i);
        new_index[i] = kept - 1;
    }
    if (kept == count)
        return false;
    while (successor_count(fn, block) > kept)
        remove_edge(fn, block, successor_count(fn, block) - 1);
    SwitchCases *cases = switch_cases(fn, terminator(fn, block));
    uint32_t case_count = 0;
    for (uint32_t i = 0; i < cases->count; i++)
        if (new_index[cases->items[i].successor])
            cases->items[case_count++] = (SwitchCase){cases->items[i].value, new_index[cases->items[i].successor]};
    cases->count = case_count;
    return true;
}

/* Whether the value takes successor `index`, if one or two comparisons can tell; else NO_NODE. */
static NodeId build_case_test(Function *fn, NodeId value, const SwitchCases *cases, uint32_t index)
{
    uint64_t low = UINT64_MAX, high = 0, count = 0;
    for (uint32_t i = 0; i < cases->count; i++) {
        if (cases->items[i].successor == index) {
            low = cases->items[i].value < low ? cases->items[i].value : low;
            high = cases->items[i].value > high ? cases->items[i].value : high;
            count++;
        }
    }
    Type type = node_type(fn, value);
    if (count > 1 && high - low == count - 1)
        return build_compare(fn, OP_ULE, build_binary(fn, OP_SUB, value, build_constant(fn, type, low)),
                             build_constant(fn, type, high - low));
    if (count > MAX_BRANCH_CASES)
        return NO_NODE;
    NodeId is_low = build_compare(fn, OP_EQ, value, build_constant(fn, type, low));
    return build_binary(fn, OP_OR, is_low, build_compare(fn, OP_EQ, value, build_constant(fn, type, high)));
}

static bool turn_switch_into_branches(Function *fn, BlockId block)
{
    NodeId id = terminator(fn, block), value = operand(fn, id, 0), tests[MAX_BRANCH_CASES];
    uint32_t count = successor_count(fn, block) - 1;
    if (count > MAX_BRANCH_CASES)
        return false;
    build_before(fn, id);
    for (uint32_t i = 0; i < count; i++) {
        tests[i] = build_case_test(fn, value, switch_cases(fn, id), i + 1);
        if (!tests[i])
            return false;
    }
    if (count == 0) {
        keep_only_successor(fn, block, 0);
        return true;
    }
    if (count == 2) {
        BlockId second = split_edge(fn, block, 0);
        add_edge_like(fn, second, edge_target(fn, block, 2));
        remove_edge(fn, block, 2);
        turn_into_branch(fn, second, tests[1]);
    }
    turn_into_branch(fn, block, tests[0]);
    return true;
}

static bool simplify_terminator(Function *fn, BlockId block, Arena scratch)
{
    NodeId id = terminator(fn, block);
    if (node_op(fn, id) != OP_BRANCH && node_op(fn, id) != OP_SWITCH)
        return false;
    NodeId value = operand(fn, id, 0);
    if (is_constant(fn, value) || node_op(fn, value) == OP_POISON) {
        keep_only_successor(fn, block, successor_for(fn, id, fn->nodes[value].immediate));
        return true;
    }
    if (node_op(fn, id) == OP_BRANCH)
        return simplify_branch(fn, block);
    bool has_changed = prune_cases(fn, block, scratch);
    return turn_switch_into_branches(fn, block) || has_changed;
}

/* ---- Phis, jumps and empty blocks ---- */

static bool are_equal_phis(const Function *fn, NodeId first, NodeId second)
{
    for (uint32_t i = 0; i < operand_count(fn, first); i++) {
        NodeId one = operand(fn, first, i), other = operand(fn, second, i);
        if (one != other && (one != first || other != second))
            return false;
    }
    return node_type(fn, first) == node_type(fn, second);
}

/* The one value that reaches a phi, directly or through a few others, or NO_NODE. */
static NodeId sole_source(const Function *fn, NodeId phi)
{
    NodeId web[MAX_COMPARED_PHIS], source = NO_NODE;
    uint32_t count = 0;
    web[count++] = phi;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < operand_count(fn, web[i]); j++) {
            NodeId value = operand(fn, web[i], j);
            if (node_op(fn, value) != OP_PHI) {
                if (source && source != value)
                    return NO_NODE;
                source = value;
                continue;
            }
            uint32_t known = 0;
            while (known < count && web[known] != value)
                known++;
            if (known == MAX_COMPARED_PHIS)
                return NO_NODE;
            web[known] = value;
            count += known == count;
        }
    }
    return source;
}

static bool simplify_phis(Function *fn, BlockId block)
{
    bool has_changed = false;
    FOR_EACH_PHI (fn, block, phi) {
        NodeId other = fn->nodes[phi].previous;
        for (unsigned i = 0; other && !are_equal_phis(fn, phi, other); i++)
            other = i < MAX_COMPARED_PHIS ? fn->nodes[other].previous : NO_NODE;
        other = other ? other : sole_source(fn, phi);
        if (other)
            replace_node(fn, phi, other);
        has_changed |= other || remove_phi_if_trivial(fn, phi) != phi;
    }
    return has_changed;
}

static bool has_only_forwarded_phis(const Function *fn, BlockId block, Edge target)
{
    FOR_EACH_PHI (fn, block, phi) {
        FOR_EACH_USE (fn, phi, use) {
            const Node *user = &fn->nodes[fn->uses[use].user];
            if (user->op != OP_PHI || user->block != target.block || use_index(fn, use) != target.index)
                return false;
        }
    }
    return true;
}

/* By BlockId: whether a cycle closes there. One search costs a fraction of a Flow, which the next change would void. */
static const bool *find_cycle_heads(const Function *fn, Arena *arena)
{
    enum { UNSEEN, OPEN, CLOSED };
    bool *is_head = arena_array(arena, bool, fn->block_count);
    uint8_t *states = arena_array(arena, uint8_t, fn->block_count);
    Edge *top = arena_raw_array(arena, Edge, fn->block_count), *bottom = top;
    for (Edge next = {ENTRY_BLOCK, 0};;) {
        if (next.index < successor_count(fn, next.block)) {
            BlockId block = successor(fn, next.block, next.index++);
            is_head[block] |= states[block] == OPEN;
            if (states[block] == UNSEEN) {
                states[block] = OPEN;
                *top++ = next;
                next = (Edge){block, 0};
            }
        } else if (top > bottom) {
            states[next.block] = CLOSED;
            next = *--top;
        } else {
            return is_head;
        }
    }
}

/* An empty block stays where it would be made again: on an edge that carries values from a branch to a join. */
static void bypass_block(Function *fn, BlockId block, const bool **is_cycle_head, Arena *arena)
{
    Edge target = edge_target(fn, block, 0);
    if (target.block == block || block == ENTRY_BLOCK || !has_only_forwarded_phis(fn, block, target))
        return;
    for (uint32_t i = 0; has_phis(fn, target.block) && i < predecessor_count(fn, block); i++)
        if (successor_count(fn, predecessor(fn, block, i)) > 1 && !has_phis(fn, block))
            return;
    if (has_phis(fn, block)) { /* loops keep their own headers, and a single way back */
        *is_cycle_head = *is_cycle_head ? *is_cycle_head : find_cycle_heads(fn, arena);
        if ((*is_cycle_head)[block] || (*is_cycle_head)[target.block])
            return;
    }
    while (predecessor_count(fn, block) > 0) {
        uint32_t last = predecessor_count(fn, block) - 1;
        Edge source = edge_source(fn, block, last);
        if (successor_count(fn, source.block) > 1 && has_phis(fn, target.block))
            source = (Edge){split_edge(fn, source.block, source.index), 0};
        FOR_EACH_PHI (fn, target.block, phi) {
            NodeId value = operand(fn, phi, target.index);
            append_operand(fn, phi, fn->nodes[value].block == block ? operand(fn, value, last) : value);
        }
        redirect_edge(fn, source.block, source.index, target.block);
    }
    remove_terminator(fn, block);
    FOR_EACH_NODE (fn, block, phi)
        delete_node(fn, phi);
    fn->blocks[block].is_deleted = true;
}

/* Returns whether any had phis. */
static bool absorb_successors(Function *fn, BlockId block)
{
    bool had_phis = false;
    while (ends_in(fn, block, OP_JUMP) && predecessor_count(fn, successor(fn, block, 0)) == 1) {
        had_phis |= has_phis(fn, successor(fn, block, 0));
        merge_with_successor(fn, block);
    }
    return had_phis;
}

static bool continues_its_predecessor(const Function *fn, BlockId block)
{
    return predecessor_count(fn, block) == 1 && ends_in(fn, predecessor(fn, block, 0), OP_JUMP);
}

/* A chain is taken from its end, so that each edge moves once. */
static void bypass_blocks(Function *fn, const BlockId *blocks, uint32_t count, Arena scratch)
{
    const bool *is_cycle_head = NULL;
    uint32_t block_count = fn->block_count;
    bool *is_waiting = arena_array(&scratch, bool, block_count);
    BlockId *chain = arena_raw_array(&scratch, BlockId, count);
    for (uint32_t i = 0; i < count; i++)
        is_waiting[blocks[i]] = true;
    while (count > 0) {
        uint32_t length = 0;
        for (BlockId block = blocks[--count]; block < block_count && is_waiting[block];
             block = successor(fn, block, 0)) {
            is_waiting[block] = false;
            chain[length++] = block;
        }
        while (length > 0)
            bypass_block(fn, chain[--length], &is_cycle_head, &scratch);
    }
}

static bool holds_only_phis_and_jump(const Function *fn, BlockId block)
{
    const Node *end = &fn->nodes[terminator(fn, block)];
    return end->op == OP_JUMP && (!end->previous || node_op(fn, end->previous) == OP_PHI);
}

/* Blocks that only merge or go give nobody more to do, so they do not count as a change. */
bool simplify_control_flow(Function *fn, Arena scratch)
{
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block)
        has_changed |= simplify_terminator(fn, block, scratch);
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    BlockId *idle_blocks = arena_raw_array(&scratch, BlockId, fn->block_count);
    uint32_t idle_count = 0;
    FOR_EACH_BLOCK (fn, block) {
        has_changed |= simplify_phis(fn, block);
        /* A chain is merged from its head, so that each node moves once. */
        if (!ends_in(fn, block, OP_JUMP) || continues_its_predecessor(fn, block))
            continue;
        has_changed |= absorb_successors(fn, block);
        if (holds_only_phis_and_jump(fn, block))
            idle_blocks[idle_count++] = block;
    }
    if (idle_count > 0)
        bypass_blocks(fn, idle_blocks, idle_count, scratch);
    return has_changed;
}
