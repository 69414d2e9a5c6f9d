/* Removes loads whose value is already known from a store, a fill or another load. Each load looks back along every
 * path until it meets such an access or something that may change the value. Where all paths but one supply it, the
 * load moves to that one, which also carries values round loops. The search has a fixed budget for each load. */
#include "analysis/alias.h"
#include "analysis/origin.h"
#include "ir/variables.h"
#include "passes/bytes.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { SEARCH_BUDGET = 160, MAX_SUPPLIERS = 16, MAX_SEPARATE_PREDECESSORS = 4 };

typedef struct {
    Function *fn;
    Arena *arena;
    Aliases aliases;
    Origins origins;
    Variables *variables;
    NodeMap seen_loads;
    NodeMap visits; /* by BlockId */
    uint32_t visit;
    List(BlockId) pending;

    NodeId load;
    Extent extent;
    BlockId origin; /* above this block the address does not exist */
    int budget;
    NodeId suppliers[MAX_SUPPLIERS];
    uint32_t supplier_count;
} Search;

typedef enum { SCAN_FOUND, SCAN_BLOCKED, SCAN_PASSED } Scan;

static bool supplies(Search *search, NodeId id)
{
    const Function *fn = search->fn;
    Opcode op = node_op(fn, id);
    if ((op != OP_LOAD && op != OP_STORE && op != OP_MEMSET) || !is_plain_access(fn, id))
        return false;
    /* A later load, met on the way round a loop, will itself be replaced by this one's value. */
    if (op == OP_LOAD && !map_get(&search->seen_loads, id))
        return false;
    uint64_t offset;
    if (!covers(extent_of(&search->aliases, id, 0), search->extent, &offset))
        return false;
    Type wanted = node_type(fn, search->load), held = node_type(fn, op == OP_LOAD ? id : operand(fn, id, 1));
    if (op == OP_LOAD && type_bits(held) != type_bits(wanted)) /* loading again is as cheap as taking it apart */
        return false;
    return (op != OP_MEMSET && held == wanted) || (fills_its_bytes(held) && fills_its_bytes(wanted));
}

static NodeId supplied_value(Search *search, NodeId id)
{
    Function *fn = search->fn;
    Type type = node_type(fn, search->load);
    if (node_op(fn, id) == OP_MEMSET)
        return build_repeated_byte(fn, operand(fn, id, 1), type);
    /* A load that was run on speculation may have the wrong type for its place, and now that would matter. */
    if (node_op(fn, id) == OP_LOAD && fn->nodes[id].access.alias_class != search->extent.alias_class)
        fn->nodes[id].access.alias_class = 0;
    uint64_t offset;
    covers(extent_of(&search->aliases, id, 0), search->extent, &offset);
    return build_extract_bytes(fn, node_op(fn, id) == OP_LOAD ? id : operand(fn, id, 1), offset, type);
}

/* Looks at `id` and the nodes before it in its block. */
static Scan scan_back(Search *search, NodeId id)
{
    const Function *fn = search->fn;
    for (; id && node_op(fn, id) != OP_PHI; id = fn->nodes[id].previous) {
        if (--search->budget < 0)
            return SCAN_BLOCKED;
        if (supplies(search, id)) {
            if (search->supplier_count == MAX_SUPPLIERS)
                return SCAN_BLOCKED;
            search->suppliers[search->supplier_count++] = id;
            return SCAN_FOUND;
        }
        if (node_op(fn, id) == OP_LOAD ? may_write_anything(fn, id) : may_write(&search->aliases, id, search->extent))
            return SCAN_BLOCKED;
    }
    return SCAN_PASSED;
}

static void visit(Search *search, BlockId block)
{
    if (map_get(&search->visits, block) != search->visit) {
        map_set(search->arena, &search->visits, block, search->visit);
        list_push(search->arena, &search->pending, block);
    }
}

/* Whether the value is known at the end of the predecessors of `block` from `first` up to `end`. */
static bool search_predecessors(Search *search, BlockId block, uint32_t first, uint32_t end)
{
    const Function *fn = search->fn;
    uint32_t supplier_count = search->supplier_count;
    search->visit++;
    search->pending.count = 0;
    for (uint32_t i = first; i < end; i++)
        visit(search, predecessor(fn, block, i));
    while (search->pending.count > 0) {
        block = list_pop(&search->pending);
        Scan scan = scan_back(search, fn->nodes[terminator(fn, block)].previous);
        if (scan == SCAN_FOUND)
            continue;
        search->budget -= (int)predecessor_count(fn, block);
        if (scan == SCAN_BLOCKED || block == search->origin || search->budget < 0) {
            search->supplier_count = supplier_count;
            return false;
        }
        for (uint32_t i = 0; i < predecessor_count(fn, block); i++)
            visit(search, predecessor(fn, block, i));
    }
    return true;
}

/* Whether entering the load's block means that the load runs. */
static bool always_runs(const Function *fn, NodeId load)
{
    for (NodeId id = fn->nodes[load].previous; id; id = fn->nodes[id].previous)
        if (has_effect(fn, id) && !is_plain(fn, id, OP_STORE) && node_op(fn, id) != OP_ASSUME)
            return false;
    return true;
}

/* Finds suppliers on every edge into the load's block, making one if just one is missing. */
static bool search_join(Search *search, BlockId block)
{
    Function *fn = search->fn;
    uint32_t count = predecessor_count(fn, block), missing = count;
    if (block == search->origin || (int)count > search->budget)
        return false;
    if (count == 1 || count > MAX_SEPARATE_PREDECESSORS)
        return search_predecessors(search, block, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        if (search_predecessors(search, block, i, i + 1))
            continue;
        if (missing < count)
            return false;
        missing = i;
    }
    if (missing == count)
        return true;
    if (search->supplier_count == MAX_SUPPLIERS || !always_runs(fn, search->load))
        return false;
    Edge source = edge_source(fn, block, missing);
    BlockId place = successor_count(fn, source.block) == 1 ? source.block : split_edge(fn, source.block, source.index);
    fn->cursor = before_node(fn, terminator(fn, place));
    NodeId address = operand(fn, search->load, 0);
    NodeId moved = build_unfolded(fn, shape_of(fn, search->load), &address, 1);
    map_set(search->arena, &search->seen_loads, moved, true);
    search->suppliers[search->supplier_count++] = moved;
    return true;
}

static NodeId known_value(Search *search)
{
    Function *fn = search->fn;
    NodeId load = search->load;
    BlockId block = fn->nodes[load].block;
    Scan scan = scan_back(search, fn->nodes[load].previous);
    if (scan != SCAN_PASSED)
        return scan == SCAN_FOUND ? supplied_value(search, search->suppliers[0]) : NO_NODE;
    uint32_t origin = origin_of(&search->origins, operand(fn, load, 0));
    if (origin == search->origins.flow->order_count)
        return NO_NODE;
    search->origin = search->origins.flow->order[origin];
    if (!search_join(search, block))
        return NO_NODE;
    if (search->supplier_count == 1)
        return supplied_value(search, search->suppliers[0]);
    if (!search->variables)
        search->variables = create_variables(fn, search->arena);
    VariableId variable = create_variable(search->variables, node_type(fn, load));
    for (uint32_t i = 0; i < search->supplier_count; i++) {
        NodeId supplier = search->suppliers[i];
        write_variable(search->variables, variable, fn->nodes[supplier].block, supplied_value(search, supplier));
    }
    return read_variable_on_entry(search->variables, variable, block);
}

/* Equal addresses are one node, so most loads can be ruled out without a search. */
static bool may_have_supplier(const Function *fn, NodeId load)
{
    int64_t offset = 0;
    NodeId address = operand(fn, load, 0);
    return !has_one_use(fn, address) || node_op(fn, strip_constant_offset(fn, address, &offset)) == OP_SLOT;
}

bool remove_redundant_loads(Function *fn, Arena scratch)
{
    Search search = {.fn = fn, .arena = &scratch, .aliases = {.fn = fn, .arena = &scratch}};
    search.origins = find_origins(fn, &scratch);
    const Flow *flow = search.origins.flow;
    bool has_changed = false;
    for (uint32_t i = 0; i < flow->order_count; i++) {
        for (NodeId id = after_phis(fn, flow->order[i]).before, next; id; id = next) {
            next = fn->nodes[id].next;
            if (!is_plain(fn, id, OP_LOAD) || !may_have_supplier(fn, id))
                continue;
            map_set(&scratch, &search.seen_loads, id, true);
            search.load = id;
            search.extent = extent_of(&search.aliases, id, 0);
            search.budget = SEARCH_BUDGET;
            search.supplier_count = 0;
            fn->position = fn->nodes[id].position;
            NodeId value = known_value(&search);
            if (value) {
                replace_node(fn, id, value);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
