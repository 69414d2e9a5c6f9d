/* Runs the rewrites that are written in C, and counts and reports them as if they were rules: those that the worklist
 * tries when no rule fits, and the dearer ones of the pass `search`, which sees each node once. */
#include "analysis/facts.h"
#include "combine/engine.h"

enum { MAX_SEARCHED_NEW_NODES = 256 };

typedef struct {
    const char *name;
    NodeId (*run)(Function *fn, NodeId id);
} Algorithm;

static inline NodeId try_algorithms(Function *fn, NodeId id, const Algorithm *algorithms, size_t count)
{
    /* An algorithm counts on the rules to tidy what it builds, and no rule fits a vector of one lane. */
    Type type = node_type(fn, id);
    Attempt attempt;
    if ((is_vector(type) && lane_count(type) == 1) || !begin_attempt(fn, id, &attempt))
        return NO_NODE;
    for (size_t i = 0; i < count; i++) {
        NodeId result = end_attempt(fn, &attempt, algorithms[i].name, algorithms[i].run(fn, id));
        if (result)
            return result;
    }
    return NO_NODE;
}

/* Whether a generic operation on scalars has only constants, and values of which nothing is known, for operands. */
static inline bool is_bare(const Function *fn, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId source = operand(fn, id, i);
        if ((!is_opaque(fn, source) && !is_constant(fn, source)) || is_vector(node_type(fn, source)))
            return false;
    }
    return node_op(fn, id) < OP_SELECT && !is_vector(node_type(fn, id));
}

NodeId run_algorithms(Function *fn, NodeId id)
{
    static const Algorithm algorithms[] = {{"known-value", fold_known_value},    {"trace-lanes", trace_lanes},
                                           {"drop-undemanded", drop_undemanded}, {"gather-sum", gather_sum},
                                           {"shorten-formula", shorten_formula}, {"merge-tests", merge_tests},
                                           {"trace-bits", trace_bits},           {"narrow-tree", narrow_tree},
                                           {"fold-into-phi", fold_into_phi},     {"untangle-mixture", untangle_mixture},
                                           {"simplify-arms", simplify_arms}};
    /* A bare node has no tree to improve. Only its value may be known, and not even that of these. */
    Opcode op = node_op(fn, id);
    size_t count = !is_bare(fn, id) ? COUNT_OF(algorithms) : op != OP_EQ && op != OP_NE && op != OP_TRUNC;
    return try_algorithms(fn, id, algorithms, count);
}

NodeId search_node(Function *fn, NodeId id, const NodeId *given, unsigned given_count, Effort *effort)
{
    static const Algorithm algebra[] = {
        {"expand-polynomial", expand_polynomial}, {"divide-sum", divide_sum}, {"join-loads", join_loads}};
    if (!(fn->combiner->phases & RULES_COMBINE))
        return NO_NODE;
    Opcode op = node_op(fn, id);
    bool tries_algebra = !given_count && (op <= OP_UREM || op == OP_EQ || op == OP_NE);
    NodeId result = tries_algebra ? try_algorithms(fn, id, algebra, COUNT_OF(algebra)) : NO_NODE;
    Attempt attempt;
    if (result || !begin_attempt(fn, id, &attempt))
        return result;
    RuleBook *book = fn->combiner->book;
    if (!book->searcher)
        book->searcher = new_searcher(&fn->module->arena);
    return end_attempt(fn, &attempt, "search", search_cheaper(book->searcher, fn, id, given, given_count, effort));
}

bool search_function(Function *fn, Arena scratch)
{
    Effort effort = effort_for(fn, &scratch);
    uint32_t end = fn->node_count + MAX_SEARCHED_NEW_NODES;
    bool has_changed = false;
    for (NodeId id = 1; id < fn->node_count && id < end; id++) {
        bool computes = node_op(fn, id) >= OP_ADD && node_op(fn, id) <= OP_SELECT && node_op(fn, id) != OP_PTRADD;
        NodeId result = computes && fn->nodes[id].use_count ? search_node(fn, id, NULL, 0, &effort) : NO_NODE;
        if (result) {
            replace_and_requeue(fn, id, result);
            run_combiner(fn);
            has_changed = true;
        }
    }
    return has_changed;
}
