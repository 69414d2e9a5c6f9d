/* The legaliser's walk. It visits nodes in id order, so whatever a step builds is visited later, and each step need
 * only move a little closer to what the target has. Linear in the nodes that it makes. */
#include "analysis/schedule.h"
#include "ir/text.h"
#include "legalise/legaliser.h"
#include "passes/run.h"

void refuse_node(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (type_bits(node_type(fn, operand(fn, id, i))) > type_bits(type))
            type = node_type(fn, operand(fn, id, i));
    Output text = {0};
    print_type(&text, type);
    const char *type_name = arena_string(&fn->module->arena, text.text, text.length);
    output_free(&text);
    report_fatal(fn->module->diagnostics, fn->nodes[id].position, "the operation '%s' on %s is not supported for %s",
                 operation_of(fn->module, node_op(fn, id))->name, type_name, fn->module->target->name);
}

/* ---- What the back end has no use for ---- */

/* Some steps need to know the pointers' address spaces, so they come before the types are changed. */
static void erase_pointers(Legaliser *legaliser)
{
    Function *fn = legaliser->fn;
    for (NodeId id = 1; id < fn->node_count; id++) {
        Opcode op = node_op(fn, id);
        if (op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET)
            lower_block_operation(legaliser, id);
        else if (op == OP_SPACECAST)
            reshape_node(fn, id, op, node_type(fn, id),
                         address_space(node_type(fn, operand(fn, id, 0))) << 8 | address_space(node_type(fn, id)));
        else if (op == OP_EXPECT)
            replace_node(fn, id, operand(fn, id, 0));
        else if (op == OP_ASSUME)
            delete_node(fn, id);
    }
    for (NodeId id = 1; id < fn->node_count; id++) {
        const Node *node = &fn->nodes[id];
        if (node->op == OP_PTRTOINT || node->op == OP_INTTOPTR)
            replace_node(fn, id, operand(fn, id, 0));
        else if (!is_pointer(node->type) || node->op == OP_NONE)
            continue;
        else if (node->op == OP_CONSTANT && node->flags & FLAG_POOLED)
            refuse_node(fn, id);
        else
            reshape_node(fn, id, node->op == OP_PTRADD ? OP_ADD : node->op, as_integer(node->type), node->immediate);
    }
}

/* ---- Library calls ---- */

/* The library takes one lane at a time. */
static void note_wide_library_calls(Legaliser *legaliser)
{
    Function *fn = legaliser->fn;
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (!is_wide_arithmetic(fn, id))
            continue;
        fn->position = fn->nodes[id].position;
        fn->cursor = before_node(fn, id);
        if (is_vector(node_type(fn, id)))
            replace_node(fn, id, scalarise_node(fn, id));
        else
            list_push(legaliser->scratch, &legaliser->library_calls, id);
    }
}

/* A call needs a place in a block. The scheduler says where each waiting node would have gone. */
static void place_library_calls(Legaliser *legaliser)
{
    Function *fn = legaliser->fn;
    bool *is_waiting = arena_array(legaliser->scratch, bool, fn->node_count);
    while (legaliser->library_calls.count > 0)
        is_waiting[resolve(fn, list_pop(&legaliser->library_calls))] = true;
    Schedule schedule = schedule_function(fn, legaliser->scratch, (ScheduleOptions){0});
    Cursor place = {0};
    /* Last to first: a replacement then rehashes only nodes that are done with. */
    for (uint32_t i = schedule.node_count; i-- > 0;) {
        NodeId id = schedule.nodes[i];
        if (node_op(fn, id) == OP_NONE)
            continue;
        if (is_pinned(fn, id))
            place = before_node(fn, id);
        if (!is_waiting[id])
            continue;
        fn->cursor = place;
        fn->position = fn->nodes[id].position;
        NodeId call = call_library(fn, id);
        replace_node(fn, id, call);
        place = before_node(fn, call);
    }
}

/* ---- One step ---- */

static bool is_glue(Opcode op) { return op == OP_JOIN || op == OP_CONCAT || op == OP_CONSTANT; }

static inline LegaliseAction action_for(const Legaliser *legaliser, NodeId id)
{
    const Function *fn = legaliser->fn;
    Opcode op = node_op(fn, id);
    bool is_truth_arithmetic = lane_bits(node_type(fn, id)) == 1 && op >= OP_ADD && op <= OP_SMULO &&
                               (op < OP_AND || op > OP_XOR) && lane_bits(node_type(fn, operand(fn, id, 0))) == 1;
    return is_truth_arithmetic ? ACTION_EXPAND : legaliser->legality->action(fn, id);
}

static NodeId apply_action(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    Opcode op = node_op(fn, id);
    NodeId result = NO_NODE;
    switch (action_for(legaliser, id)) {
    case ACTION_KEEP: return NO_NODE;
    case ACTION_CALL: list_push(legaliser->scratch, &legaliser->library_calls, id); return NO_NODE;
    case ACTION_SPLIT: return split_node(legaliser, id);
    case ACTION_PROMOTE: result = rewrite_node(fn, id, RULES_PROMOTE); break;
    case ACTION_EXPAND:
        result = op == OP_FCLASS ? expand_class_test(fn, id) : rewrite_node(fn, id, RULES_EXPAND);
        break;
    case ACTION_SCALARISE: break;
    }
    return result ? result : scalarise_node(fn, id);
}

static void legalise_node(Legaliser *legaliser, NodeId id);

/* A target may expand the user of a vector of i1 together with what makes it, so that must be legal first. */
static void legalise_conditions(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    for (uint32_t i = 0; i < operand_count(fn, id) && node_op(fn, id) != OP_PHI; i++) {
        NodeId used = operand(fn, id, i);
        if (used < id || !is_vector(node_type(fn, used)) || lane_bits(node_type(fn, used)) != 1)
            continue;
        legalise_node(legaliser, used);
        if (node_op(fn, used) == OP_NONE)
            i = UINT32_MAX; /* from the start, with the replacement */
    }
}

/* Turns the operands of illegal types into glue, and says whether there are any. */
static bool open_operands(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    bool is_any_illegal = false;
    for (uint32_t i = 0; i < operand_count(fn, id) - (node_op(fn, id) == OP_SHUFFLE); i++) {
        if (is_legal_type(fn, legaliser->legality, node_type(fn, operand(fn, id, i))))
            continue;
        is_any_illegal = true;
        NodeId used = operand(fn, id, i);
        if (node_op(fn, id) != OP_PHI && !is_glue(node_op(fn, used))) {
            legalise_node(legaliser, used);
            i = UINT32_MAX; /* from the start, since the operands may have changed places */
        }
    }
    return is_any_illegal;
}

static void legalise_node(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    Opcode op = node_op(fn, id);
    if (op == OP_RESULT && has_illegal_interface(legaliser, operand(fn, id, 0))) {
        legalise_node(legaliser, operand(fn, id, 0));
        return;
    }
    bool is_illegal = !is_legal_type(fn, legaliser->legality, node_type(fn, id));
    if (op == OP_JOIN && !is_illegal)
        list_push(legaliser->scratch, &legaliser->legal_joins, id);
    if (is_glue(op))
        return;
    legalise_conditions(legaliser, id);
    is_illegal |= open_operands(legaliser, id) || (op == OP_CALL && has_illegal_interface(legaliser, id));
    if (node_op(fn, id) == OP_NONE || (!is_illegal && (op >= OP_GENERIC_COUNT || op <= OP_SLOT)))
        return;

    fn->position = fn->nodes[id].position;
    fn->cursor = before_node(fn, id);
    bool takes_half = op == OP_HIGH || (op == OP_TRUNC && node_op(fn, operand(fn, id, 0)) == OP_JOIN);
    NodeId result = is_illegal || takes_half ? split_node(legaliser, id) : apply_action(legaliser, id);
    if (result == id)
        delete_node(fn, id);
    else if (result)
        replace_node(fn, id, result);
    legaliser->has_split_types |= is_illegal;
    legaliser->has_changed |= result != NO_NODE;
}

/* Settles most nodes at a glance: leaves, and operations that the target has, on scalars of a register's size. */
static inline bool is_plainly_legal(const Legaliser *legaliser, NodeId id)
{
    const Function *fn = legaliser->fn;
    Opcode op = node_op(fn, id);
    if (op == OP_NONE)
        return true;
    if (!is_always_legal(node_type(fn, id)) || op == OP_CALL || op == OP_RESULT || op == OP_JOIN || op == OP_HIGH ||
        op == OP_TRUNC)
        return false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (!is_always_legal(node_type(fn, operand(fn, id, i))))
            return false;
    return op <= OP_SLOT || op >= OP_GENERIC_COUNT || action_for(legaliser, id) == ACTION_KEEP;
}

/* Far more than 64 lanes of the longest expansion need. */
enum { MAX_GROWTH = 1 << 12, BASE_GROWTH = 1 << 20 };

static void legalise_nodes(Legaliser *legaliser)
{
    Function *fn = legaliser->fn;
    attach_combiner(fn, 0);
    note_wide_library_calls(legaliser);

    uint64_t node_limit = BASE_GROWTH + (uint64_t)MAX_GROWTH * fn->node_count;
    /* Legal joins go last, since until then more users may come to look through them. */
    for (NodeId id = 1;
         id < fn->node_count || legaliser->library_calls.count > 0 || legaliser->legal_joins.count > 0;) {
        if (legaliser->library_calls.count > 0 && (id == 1 || id == fn->node_count)) {
            place_library_calls(legaliser);
        } else if (id < fn->node_count) {
            if (node_op(fn, id) != OP_NONE && fn->nodes[id].use_count == 0)
                delete_if_unused(fn, id);
            if (!is_plainly_legal(legaliser, id))
                legalise_node(legaliser, id);
            if (++id > node_limit)
                report_fault("the expansions go round in a circle");
        } else {
            NodeId join = list_pop(&legaliser->legal_joins);
            if (node_op(fn, join) == OP_JOIN)
                replace_node(fn, join, lower_integer_glue(legaliser, join));
        }
    }
    if (legaliser->has_changed)
        remove_dead_nodes(fn, *legaliser->scratch);
}

void legalise_function(Function *fn, const Legality *legality, Arena scratch)
{
    Legaliser legaliser = {.fn = fn, .legality = legality, .scratch = &scratch};
    attach_combiner(fn, 0);
    erase_pointers(&legaliser);
    split_parameters(&legaliser);
    legalise_nodes(&legaliser);
    /* Halves are often constant or unused. Folding them may bring back operations that the target lacks. */
    if (legaliser.has_split_types && fn->module->options->optimisation_level > 0 &&
        is_pass_enabled(fn->module, "combine") && combine_function(fn, RULES_COMBINE | RULES_TARGET))
        legalise_nodes(&legaliser);
    attach_combiner(fn, 0);
}
