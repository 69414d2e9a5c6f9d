/* Removes stores that change nothing that is ever seen: those overwritten later in the block, those to the frame just
 * before a return, and those of the value just loaded from the same place. Each store looks a bounded way ahead. */
#include "analysis/alias.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { STORE_BUDGET = 32 };

static bool is_plain_write(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return (op == OP_STORE || op == OP_MEMSET || op == OP_MEMCPY) && is_plain_access(fn, id);
}

static bool is_overwritten(Aliases *aliases, NodeId store, Extent extent)
{
    const Function *fn = aliases->fn;
    NodeId id = fn->nodes[store].next;
    for (unsigned i = 0; i < STORE_BUDGET; i++, id = fn->nodes[id].next) {
        if (node_op(fn, id) == OP_RETURN)
            return node_op(fn, extent.pointer->object) == OP_SLOT;
        /* A call that reads nothing may still never return, and leave memory to be seen by exit handlers. */
        if (!fn->nodes[id].next || may_read(aliases, id, extent) || (node_op(fn, id) == OP_CALL && has_effect(fn, id)))
            return false;
        uint64_t offset;
        if (is_plain_write(fn, id) && covers(extent_of(aliases, id, 0), extent, &offset))
            return true;
    }
    return false;
}

static bool writes_back(Aliases *aliases, NodeId store, Extent extent)
{
    const Function *fn = aliases->fn;
    NodeId load = operand(fn, store, 1), id = fn->nodes[store].previous;
    if (node_op(fn, store) != OP_STORE || !is_plain(fn, load, OP_LOAD) || operand(fn, load, 0) != operand(fn, store, 0))
        return false;
    if (extent.alias_class && extent.alias_class != fn->nodes[load].access.alias_class) /* it changes the type */
        return false;
    for (unsigned i = 0; i < STORE_BUDGET && id && id != load && !may_write(aliases, id, delayed(extent)); i++)
        id = fn->nodes[id].previous;
    return id == load;
}

bool remove_dead_stores(Function *fn, Arena scratch)
{
    Aliases aliases = {.fn = fn, .arena = &scratch};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            if (!is_plain_write(fn, id))
                continue;
            Extent extent = extent_of(&aliases, id, 0);
            if (is_overwritten(&aliases, id, extent) || writes_back(&aliases, id, extent)) {
                delete_node(fn, id);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
