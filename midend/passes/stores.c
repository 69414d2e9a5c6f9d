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

static bool writes_back(Aliases *aliases, NodeId store)
{
    const Function *fn = aliases->fn;
    NodeId load = operand(fn, store, 1), id = fn->nodes[store].previous;
    if (!is_plain(fn, load, OP_LOAD) || operand(fn, load, 0) != operand(fn, store, 0))
        return false;
    Extent extent = delayed(extent_of(aliases, store, 0));
    for (unsigned i = 0; i < STORE_BUDGET && id && id != load && !may_write(aliases, id, extent); i++)
        id = fn->nodes[id].previous;
    return id == load;
}

/* A store that changes no byte may still give its place a new type, even one without a class, such as a `memcpy` from
 * an `int` (C17 6.5p6). Without it, a later load of that type could pass an earlier store of the old one. */
static bool keeps_type(const Function *fn, NodeId store)
{
    uint8_t alias_class = fn->nodes[store].access.alias_class;
    return alias_class && alias_class == fn->nodes[operand(fn, store, 1)].access.alias_class;
}

bool remove_dead_stores(Function *fn, Arena scratch)
{
    Aliases aliases = {.fn = fn, .arena = &scratch};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            if (!is_plain_write(fn, id))
                continue;
            if (is_overwritten(&aliases, id, extent_of(&aliases, id, 0)) ||
                (node_op(fn, id) == OP_STORE && writes_back(&aliases, id) && keeps_type(fn, id))) {
                delete_node(fn, id);
                has_changed = true;
            }
        }
    }
    return has_changed;
}

bool remove_retyping_stores(Function *fn, Arena scratch)
{
    Aliases aliases = {.fn = fn, .arena = &scratch};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            if (is_plain(fn, id, OP_STORE) && writes_back(&aliases, id)) {
                delete_node(fn, id);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
