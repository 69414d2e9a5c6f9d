/* What the source says about the program without being part of it: expectations, assumptions, and calls that do not
 * return. Each pass here is one sweep. */
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_HINT_DEPTH = 3 };

/* Hints the branches that the value of `id` decides. */
static void spread_hint(Function *fn, NodeId id, bool is_likely_true, unsigned depth)
{
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        Opcode op = node_op(fn, user);
        if (op == OP_BRANCH)
            fn->nodes[user].immediate = is_likely_true ? HINT_LIKELY : HINT_UNLIKELY;
        else if (depth < MAX_HINT_DEPTH && op == OP_ZEXT)
            spread_hint(fn, user, is_likely_true, depth + 1);
        else if (depth < MAX_HINT_DEPTH && op == OP_XOR && is_constant_equal_to(fn, operand(fn, user, 1), 1))
            spread_hint(fn, user, !is_likely_true, depth + 1);
        else if (depth < MAX_HINT_DEPTH && (op == OP_EQ || op == OP_NE) &&
                 is_constant_equal_to(fn, operand(fn, user, 1), 0))
            spread_hint(fn, user, is_likely_true == (op == OP_NE), depth + 1);
    }
}

bool turn_expectations_into_hints(Function *fn, Arena scratch)
{
    (void)scratch;
    bool has_changed = false;
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (node_op(fn, id) != OP_EXPECT)
            continue;
        if (is_constant(fn, operand(fn, id, 1)))
            spread_hint(fn, id, fn->nodes[operand(fn, id, 1)].immediate, 0);
        replace_node(fn, id, operand(fn, id, 0));
        has_changed = true;
    }
    return has_changed;
}

static bool never_completes(const Function *fn, NodeId id)
{
    if (node_op(fn, id) == OP_ASSUME)
        return is_constant_equal_to(fn, operand(fn, id, 0), 0);
    return node_op(fn, id) == OP_TRAP ||
           (node_op(fn, id) == OP_CALL && symbol_at(fn->module, direct_callee(fn, id))->flags & SYMBOL_NO_RETURN);
}

bool cut_dead_ends(Function *fn, Arena scratch)
{
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        NodeId id = fn->blocks[block].first;
        while (id && !never_completes(fn, id))
            id = fn->nodes[id].next;
        if (id && node_op(fn, fn->nodes[id].next) != OP_UNREACHABLE) {
            cut_after(fn, id);
            has_changed = true;
        }
        if (id && node_op(fn, id) == OP_ASSUME)
            delete_node(fn, id);
    }
    return has_changed && remove_unreachable_blocks(fn, scratch);
}

bool remove_assumptions(Function *fn, Arena scratch)
{
    (void)scratch;
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            if (node_op(fn, id) == OP_ASSUME) {
                delete_node(fn, id);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
