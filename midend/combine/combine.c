/* Drives the rules: the builder's hook, and the worklist. Nodes are visited in the order they were queued, which for
 * new code is operands first. A budget in proportion to the function's size ends any cycle among the rules. */
#include "combine/engine.h"

enum { MAX_HOOK_DEPTH = 12, MAX_FORESEEN_STEPS = 3, MAX_REQUEUED_USERS = 8, BUDGET_PER_NODE = 24, BASE_BUDGET = 2000 };

RuleBook *rule_book_of(Module *module)
{
    if (!module->rules) {
        module->rules = arena_new(&module->arena, RuleBook);
        module->rules->set = module->target->rules ? module->target->rules : &generic_rules;
        module->rules->built_in_count = module->rules->set->rules.count;
        module->rules->limit = UINT64_MAX;
    }
    return module->rules;
}

bool disable_rule(Module *module, const char *name)
{
    RuleBook *book = rule_book_of(module);
    bool is_found = false;
    if (!book->is_disabled)
        book->is_disabled = arena_array(&module->arena, bool, book->set->rules.count);
    for (uint32_t i = 0; i < book->set->rules.count; i++)
        if (!strcmp(rule_text(book->set, book->set->rules.items[i].name), name))
            book->is_disabled[i] = is_found = true;
    return is_found;
}

static inline NodeId simplify(Function *fn, NodeId id, unsigned trees)
{
    Combiner *combiner = fn->combiner;
    NodeId result = node_op(fn, operand(fn, id, 0)) <= OP_POISON ? fold_constants(fn, id) : NO_NODE;
    if (result)
        return report_rewrite(fn, "constant-folding", id, result, combiner->book->fired_count);
    combiner->depth++;
    result = combiner->depth < MAX_HOOK_DEPTH ? apply_rules(fn, id, trees) : NO_NODE;
    combiner->depth--;
    return result;
}

static NodeId fold_new_node(Function *fn, NodeId id)
{
    NodeId result = simplify(fn, id, fn->combiner->phases << PHASE_COUNT);
    if (!result && fn->combiner->phases)
        queue_node(fn, id);
    return result ? result : id;
}

Combiner *attach_combiner(Function *fn, unsigned phases)
{
    if (!fn->combiner) {
        fn->combiner = arena_new(&fn->arena, Combiner);
        fn->combiner->book = rule_book_of(fn->module);
    }
    fn->combiner->features = symbol_at(fn->module, fn->symbol)->features;
    fn->combiner->phases = fn->combiner->is_exhausted ? phases & ~(RULES_COMBINE | RULES_TARGET) : phases;
    fn->fold = fold_new_node;
    return fn->combiner;
}

/* A pattern may reach down to a changed node from above its user. */
static void queue_users(Function *fn, NodeId id)
{
    if (!is_pinned(fn, id) && fn->nodes[id].use_count <= MAX_REQUEUED_USERS)
        FOR_EACH_USE (fn, id, use)
            queue_node(fn, fn->uses[use].user);
}

static inline uint32_t copy_operands(const Function *fn, NodeId id, NodeId operands[MAX_OPERANDS])
{
    uint32_t count = operand_count(fn, id) < MAX_OPERANDS ? operand_count(fn, id) : MAX_OPERANDS;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = operand(fn, id, i);
    return count;
}

void replace_by_result(Function *fn, NodeId id, NodeId result)
{
    NodeId operands[MAX_OPERANDS];
    uint32_t count = copy_operands(fn, id, operands);
    replace_node(fn, id, result);
    for (uint32_t i = 0; i < count; i++)
        if (node_op(fn, operands[i]) != OP_NONE && !fn->nodes[operands[i]].use_count)
            delete_if_unused(fn, operands[i]);
}

void replace_and_requeue(Function *fn, NodeId id, NodeId result)
{
    FOR_EACH_USE (fn, id, use) {
        queue_node(fn, fn->uses[use].user);
        queue_users(fn, fn->uses[use].user);
    }
    NodeId operands[MAX_OPERANDS];
    uint32_t count = copy_operands(fn, id, operands);
    replace_node(fn, id, result);
    for (uint32_t i = 0; i < count; i++) {
        delete_if_unused(fn, operands[i]);
        if (has_one_use(fn, operands[i]) && operand_count(fn, operands[i]))
            queue_users(fn, operands[i]);
    }
}

/* Most nodes are addresses, plain accesses, calls and branches, which no algorithm improves. */
static inline bool has_algorithms(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return (op < OP_PHI || op >= OP_GENERIC_COUNT || op == OP_MASKED_STORE || op == OP_MASKED_LOAD) &&
           !is_pointer(node_type(fn, id)) && fn->combiner->phases & (RULES_COMBINE | RULES_TARGET);
}

/* A division whose divisor has turned out to be safe need not keep its place. */
static NodeId unpin_division(Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op < OP_UDIV || op > OP_SREM || !is_pinned(fn, id) || !is_safe_divisor(fn, op, operand(fn, id, 1)))
        return NO_NODE;
    fn->position = fn->nodes[id].position;
    return build_node(fn, shape_of(fn, id), (NodeId[]){operand(fn, id, 0), operand(fn, id, 1)}, 2);
}

static inline bool may_be_dead(const Function *fn, NodeId id)
{
    return !fn->nodes[id].use_count && node_type(fn, id) != TYPE_VOID && node_op(fn, id) != OP_NONE;
}

static inline bool is_worth_visiting(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return operand_count(fn, id) &&
           (fn->combiner->book->set->roots.items[op].trees & fn->combiner->phases || has_algorithms(fn, id) ||
            op == OP_PHI || (!is_pinned(fn, id) && node_op(fn, operand(fn, id, 0)) <= OP_POISON) ||
            (op >= OP_UDIV && op <= OP_SREM));
}

/* Returns whether the node was rewritten. */
static bool visit(Function *fn, NodeId id)
{
    if (node_op(fn, id) == OP_PHI)
        return remove_phi_if_trivial(fn, id) != id;
    fn->combiner->visited = id;
    NodeId first_new = fn->node_count, result = unpin_division(fn, id);
    result = result ? result : simplify(fn, id, fn->combiner->phases);
    result = result || !has_algorithms(fn, id) ? result : run_algorithms(fn, id);
    fn->combiner->visited = NO_NODE;
    if (result)
        replace_and_requeue(fn, id, result);
    /* What was built in vain goes while this node still counts as queued, or that would queue it for ever. */
    delete_unused_since(fn, first_new);
    return result;
}

uint64_t visit_budget(const Function *fn) { return BASE_BUDGET + (uint64_t)BUDGET_PER_NODE * fn->node_count; }

static bool drain_worklist(Function *fn)
{
    SourcePosition position = fn->position;
    uint64_t budget = visit_budget(fn);
    bool has_changed = false;
    for (uint32_t i = 0; i < fn->worklist.count; i++) {
        NodeId id = fn->worklist.items[i];
        if (may_be_dead(fn, id))
            delete_if_unused(fn, id);
        if (is_worth_visiting(fn, id) && i < budget)
            has_changed |= visit(fn, id);
        fn->nodes[id].is_queued = false;
    }
    if (fn->worklist.count > budget) {
        fn->combiner->book->exhausted_count++;
        fn->combiner->is_exhausted = true;
        attach_combiner(fn, fn->combiner->phases);
    }
    fn->worklist.count = 0;
    fn->position = position;
    return has_changed;
}

bool run_combiner(Function *fn)
{
    if (!fn->combiner)
        attach_combiner(fn, 0);
    /* Dead users go first, so that the counts of uses can be believed. */
    uint32_t first_count = fn->worklist.count;
    for (uint32_t i = first_count; i-- > 0;)
        if (may_be_dead(fn, fn->worklist.items[i]))
            delete_if_unused(fn, fn->worklist.items[i]);
    bool is_all_queued = first_count + 1 == fn->node_count;
    for (uint32_t i = 0; i < first_count && !is_all_queued; i++)
        queue_users(fn, fn->worklist.items[i]);
    return drain_worklist(fn);
}

bool combine_function(Function *fn, unsigned phases)
{
    attach_combiner(fn, phases);
    for (NodeId id = fn->node_count; id-- > 1;)
        if (may_be_dead(fn, id) && (operand_count(fn, id) || is_pinned(fn, id)))
            delete_if_unused(fn, id);
    while (fn->worklist.count)
        fn->nodes[list_pop(&fn->worklist)].is_queued = false;
    for (NodeId id = 1; id < fn->node_count; id++)
        if (is_worth_visiting(fn, id))
            queue_node(fn, id);
    return drain_worklist(fn);
}

bool rewrite_in_place(Function *fn, NodeId id, unsigned phases)
{
    NodeId result = fn->nodes[id].use_count || is_pinned(fn, id) ? apply_rules(fn, id, phases) : NO_NODE;
    if (result)
        replace_by_result(fn, id, result);
    return result;
}

bool rewrite_backward(Function *fn, unsigned phases)
{
    bool has_changed = false;
    const Roots *roots = attach_combiner(fn, phases)->book->set->roots.items;
    for (NodeId id = fn->node_count; --id;)
        if (roots[node_op(fn, id)].trees & phases)
            has_changed |= rewrite_in_place(fn, id, phases);
    return run_combiner(fn) || has_changed;
}

NodeId foresee_rewrites(Function *fn, NodeId id)
{
    RuleBook book = begin_trial(fn);
    fn->combiner->is_foreseeing = true;
    for (unsigned step = 0; step < MAX_FORESEEN_STEPS && !fn->nodes[id].use_count && operand_count(fn, id); step++) {
        NodeId next = simplify(fn, id, fn->combiner->phases);
        next = next ? next : merge_tests(fn, id);
        next = next ? next : simplify_arms(fn, id);
        if (!next || next == id)
            break;
        /* The result may be a part of the node, and has to outlive it. */
        fn->nodes[next].use_count++;
        delete_if_unused(fn, id);
        fn->nodes[id = next].use_count--;
    }
    fn->combiner->is_foreseeing = false;
    end_trial(fn, book);
    return id;
}
