/* Uses what branches and assumes say. It walks down the dominator tree, and looks at each floating node in the latest
 * block that dominates its uses, so that what holds there holds for them all. Where a condition has something to say
 * of a node, the ordinary rules are tried again, with their guards seeing it.
 *
 * Nothing is replaced in place, as a shared node could then carry one place's facts to another. Each old node gets an
 * image, and its old users are rebuilt on that. A decided branch is left with a constant condition. Near linear. */
#include "analysis/conditions.h"

#include "analysis/address.h"
#include "analysis/flow.h"
#include "analysis/transfer.h"
#include "combine/combine.h"
#include "passes/transforms.h"

enum { MAX_REWRITES = 3, MAX_CASES = 32, MAX_RELATIONS = 4, MAX_SCANNED_LESSONS = 24 };

typedef struct {
    Function *fn;
    NodeId *first_here, *next_here; /* by BlockId and NodeId: what is looked at in each block, operands first */
    Conditions conditions;
    NodeId *images;                  /* by old NodeId; NO_NODE if it stands */
    NodeId relations[MAX_RELATIONS]; /* the latest that hold here */
    NodeId assumed[MAX_RELATIONS];   /* the conditions of the assumes so far in this block */
    unsigned relation_count, assumed_count;
    Effort effort;
    bool has_relations; /* they are collected when first needed */
    bool is_in_loop, has_changed;
} Walk;

/* ---- Places ---- */

typedef struct {
    NodeId id;
    uint32_t operands_left;
} Visit;

typedef struct {
    const Function *fn;
    NodeId *order;
    uint32_t count;
    bool *is_listed;
    Visit *stack;
} Listing;

static inline bool is_floating_operation(const Function *fn, NodeId id)
{
    return operand_count(fn, id) > 0 && !is_pinned(fn, id);
}

/* Appends a node, after the floating ones below it. */
static void list_node(Listing *listing, NodeId root)
{
    const Function *fn = listing->fn;
    Visit *top = listing->stack;
    listing->is_listed[root] = true;
    for (Visit visit = {root, operand_count(fn, root)};;) {
        if (visit.operands_left == 0) {
            listing->order[listing->count++] = visit.id;
            if (top == listing->stack)
                return;
            visit = *--top;
            continue;
        }
        NodeId used = operand(fn, visit.id, --visit.operands_left);
        if (is_floating_operation(fn, used) && !listing->is_listed[used]) {
            listing->is_listed[used] = true;
            *top++ = visit;
            visit = (Visit){used, operand_count(fn, used)};
        }
    }
}

static inline void note_use(const Flow *flow, BlockId *place, BlockId block)
{
    *place = !*place || *place == block ? block : common_dominator(flow, *place, block);
}

/* A node comes just before its first user in its block, so that it sees the assumes before that, or else last. */
static void place_nodes(Walk *walk, const Flow *flow, Arena scratch)
{
    const Function *fn = walk->fn;
    Listing listing = {fn, arena_raw_array(&scratch, NodeId, fn->node_count), 0, NULL, NULL};
    listing.is_listed = arena_array(&scratch, bool, fn->node_count);
    listing.stack = arena_raw_array(&scratch, Visit, fn->node_count);
    BlockId *places = arena_array(&scratch, BlockId, fn->node_count);
    for (uint32_t i = 0; i < flow->order_count; i++)
        for (NodeId id = fn->blocks[flow->order[i]].first; id; id = fn->nodes[id].next)
            if (operand_count(fn, id) > 0 && node_op(fn, id) != OP_PHI)
                list_node(&listing, id);
    for (const BlockId *block = flow->order; block < flow->order + flow->order_count; block++) {
        FOR_EACH_PHI (fn, *block, phi) {
            for (uint32_t i = 0; i < operand_count(fn, phi); i++) {
                NodeId value = operand(fn, phi, i);
                if (!is_floating_operation(fn, value))
                    continue;
                note_use(flow, &places[value], predecessor(fn, *block, i));
                if (!listing.is_listed[value])
                    list_node(&listing, value);
            }
        }
    }
    while (listing.count > 0) {
        NodeId id = listing.order[--listing.count];
        BlockId block = is_pinned(fn, id) ? fn->nodes[id].block : places[id];
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            if (is_floating_operation(fn, operand(fn, id, i)))
                note_use(flow, &places[operand(fn, id, i)], block);
        walk->next_here[id] = walk->first_here[block];
        walk->first_here[block] = id;
    }
}

/* ---- Images ---- */

static bool computes(Opcode op) { return (op >= OP_ADD && op < OP_PHI && op != OP_PTRADD) || op >= OP_GENERIC_COUNT; }

/* The constant that a value must be here, or else the value. */
static NodeId local_value(Walk *walk, NodeId id)
{
    Function *fn = walk->fn;
    if (!is_integer(node_type(fn, id)) || is_constant(fn, id) || !is_touched_by_conditions(&walk->conditions, id))
        return id;
    ValueFacts facts = facts_of(fn, id);
    return is_known_constant(&facts) ? build_constant(fn, node_type(fn, id), facts.unsigned_min) : id;
}

/* A number that is only passed on is left in its register, rather than made again. */
static NodeId operand_image(Walk *walk, NodeId user, uint32_t index)
{
    Function *fn = walk->fn;
    NodeId old = operand(fn, user, index), image = walk->images[old] ? walk->images[old] : old;
    if (!is_integer(node_type(fn, old)) || is_constant(fn, old))
        return image;
    if (has_one_use(fn, old) && !is_pinned(fn, old) && operand_count(fn, old) > 0)
        return image; /* it was looked at in this very place */
    Opcode op = node_op(fn, user);
    bool is_arm = op == OP_SELECT && index > 0;
    bool wants_constant =
        node_type(fn, old) == TYPE_I1 || (computes(op) && !is_arm) || op == OP_PTRADD || op == OP_SWITCH;
    return wants_constant ? local_value(walk, image) : image;
}

static NodeId opposite_test(Function *fn, NodeId test)
{
    NodeShape shape = {.op = opposite_comparison(node_op(fn, test)), .type = node_type(fn, test)};
    return build_unfolded(fn, shape, (NodeId[]){operand(fn, test, 1), operand(fn, test, 0)}, 2);
}

static void collect_relations(Walk *walk)
{
    Function *fn = walk->fn;
    const Conditions *conditions = &walk->conditions;
    walk->relation_count = 0;
    walk->has_relations = true;
    for (uint32_t i = 0; i < conditions->lessons.count && i < MAX_SCANNED_LESSONS; i++) {
        NodeId test = conditions->lessons.items[conditions->lessons.count - 1 - i].id;
        if (walk->relation_count < MAX_RELATIONS && is_relation(fn, test))
            walk->relations[walk->relation_count++] =
                conditions->local[test]->unsigned_min ? test : opposite_test(fn, test);
    }
}

/* Zero extension would do as well here, but the loop passes need to see that the arithmetic below does not wrap. */
static bool may_extend_counter(const Walk *walk, NodeId id)
{
    const Function *fn = walk->fn;
    return walk->is_in_loop && node_op(fn, id) == OP_SEXT && commutes_with_extension(fn, operand(fn, id, 0), OP_SEXT);
}

/* A comparison that is not decided is left alone: in another form it would no longer match its like elsewhere. */
static NodeId simplify_here(Walk *walk, NodeId id)
{
    Function *fn = walk->fn;
    if (!computes(node_op(fn, id)) || walk->conditions.lessons.count == 0)
        return id;
    NodeId constant = local_value(walk, id);
    if (constant != id)
        return constant;
    if (!walk->has_relations)
        collect_relations(walk);
    NodeId implied = simplify_given(fn, id, walk->relations, walk->relation_count);
    if (!implied)
        implied = walk->assumed_count ? search_node(fn, id, walk->assumed, walk->assumed_count, &walk->effort)
                                      : search_given(fn, id, walk->relations, walk->relation_count, &walk->effort);
    if (implied)
        return implied;
    for (unsigned i = 0;
         i < MAX_REWRITES && computes(node_op(fn, id)) && is_touched_by_conditions(&walk->conditions, id); i++) {
        bool may_rewrite = !is_integer_comparison(node_op(fn, id)) && !may_extend_counter(walk, id) &&
                           (!is_pinned(fn, id) || (i == 0 && !has_effect(fn, id) && !is_convergent(fn, id)));
        NodeId better = may_rewrite ? rewrite_node(fn, id, fn->combiner->phases) : NO_NODE;
        if (!better || better == id)
            break;
        id = better;
    }
    return id;
}

static void visit_node(Walk *walk, NodeId id)
{
    Function *fn = walk->fn;
    uint32_t count = operand_count(fn, id);
    NodeId operands[MAX_OPERANDS], image = id;
    bool is_rebuilt = false;
    fn->position = fn->nodes[id].position;
    for (uint32_t i = 0; i < count && (is_pinned(fn, id) || count <= MAX_OPERANDS); i++) {
        NodeId value = operand_image(walk, id, i);
        is_rebuilt |= value != operand(fn, id, i);
        if (!is_pinned(fn, id))
            operands[i] = value;
        else if (value != operand(fn, id, i))
            set_operand(fn, id, i, value);
    }
    if (is_rebuilt && !is_pinned(fn, id))
        image = build_node(fn, shape_of(fn, id), operands, count);
    image = simplify_here(walk, image);
    walk->images[id] = image;
    walk->has_changed |= is_rebuilt || image != id;
    if (node_op(fn, id) == OP_ASSUME) {
        assume_value(&walk->conditions, operand(fn, id, 0), true);
        if (walk->assumed_count < MAX_RELATIONS)
            walk->assumed[walk->assumed_count++] = operand(fn, id, 0);
        walk->has_relations = false;
    }
}

/* Learns what the only edge into a block says. */
static void learn_from_edge(Walk *walk, Edge edge)
{
    Function *fn = walk->fn;
    NodeId exit = terminator(fn, edge.block);
    if (node_op(fn, exit) == OP_BRANCH)
        assume_value(&walk->conditions, operand(fn, exit, 0), edge.index == 0);
    if (node_op(fn, exit) != OP_SWITCH || edge.index == 0 || switch_cases(fn, exit)->count > MAX_CASES)
        return;
    const SwitchCases *cases = switch_cases(fn, exit);
    uint32_t count = 0;
    uint64_t value = 0;
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->items[i].successor == edge.index && count++ == 0)
            value = cases->items[i].value;
    if (count == 1)
        assume_value(&walk->conditions, operand(fn, exit, 0), value);
}

static void visit_block(Walk *walk, BlockId block)
{
    Function *fn = walk->fn;
    /* A block that only jumps on has no use for a lesson. */
    bool is_idle = !walk->first_here[block] && !fn->flow->blocks[block].first_child;
    if (predecessor_count(fn, block) == 1 && !is_idle)
        learn_from_edge(walk, fn->blocks[block].predecessors.items[0]);
    walk->assumed_count = 0;
    walk->has_relations = false;
    walk->is_in_loop = fn->flow->blocks[block].loop != NO_LOOP;
    for (NodeId id = walk->first_here[block]; id; id = walk->next_here[id])
        visit_node(walk, id);
}

static bool has_assumptions(const Function *fn)
{
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_NODE (fn, block, id)
            if (node_op(fn, id) == OP_ASSUME)
                return true;
    return false;
}

/* An assumption with `||` in it becomes one condition only when its branches have become selects. */
bool apply_last_assumptions(Function *fn, Arena scratch)
{
    return has_assumptions(fn) && apply_conditions(fn, scratch);
}

bool apply_conditions(Function *fn, Arena scratch)
{
    if (successor_count(fn, ENTRY_BLOCK) == 0 && !has_assumptions(fn))
        return false;
    remove_dead_nodes(fn, scratch);
    const Flow *flow = flow_of(fn, scratch);
    Walk walk = {.fn = fn};
    walk.first_here = arena_array(&scratch, NodeId, fn->block_count);
    walk.next_here = arena_raw_array(&scratch, NodeId, fn->node_count);
    place_nodes(&walk, flow, scratch);
    walk.effort = effort_for(fn, &scratch);
    walk.images = arena_array(&scratch, NodeId, fn->node_count);
    uint32_t *lesson_counts = arena_array(&scratch, uint32_t, fn->block_count);
    BlockId *preorder = arena_array(&scratch, BlockId, flow->order_count + 1);
    for (uint32_t i = 0; i < flow->order_count; i++)
        preorder[flow->blocks[flow->order[i]].tree_start - flow->blocks[ENTRY_BLOCK].tree_start] = flow->order[i];
    walk.conditions = open_conditions(fn, &scratch);
    for (const BlockId *block = preorder; *block; block++) {
        retract_lessons(&walk.conditions, lesson_counts[flow->blocks[*block].dominator]);
        visit_block(&walk, *block);
        lesson_counts[*block] = walk.conditions.lessons.count;
    }
    close_conditions(&walk.conditions);
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_PHI (fn, block, phi)
            for (uint32_t i = 0; i < operand_count(fn, phi) && walk.has_changed; i++) {
                NodeId old = operand(fn, phi, i);
                if (walk.images[old] && walk.images[old] != old)
                    set_operand(fn, phi, i, walk.images[old]);
            }
    return walk.has_changed;
}
