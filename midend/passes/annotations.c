/* What the source says about the program without being part of it: assumptions, and calls that do not
 * return. Each pass here is one sweep. */
#include "analysis/alias.h"
#include "passes/edges.h"
#include "passes/transforms.h"

static bool never_completes(const Function *fn, NodeId id)
{
    if (node_op(fn, id) == OP_ASSUME)
        return is_constant_equal_to(fn, operand(fn, id, 0), 0);
    return node_op(fn, id) == OP_TRAP || (node_op(fn, id) == OP_CALL && call_flags(fn, id) & SYMBOL_NO_RETURN);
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
