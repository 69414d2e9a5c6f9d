/* What the parts of the engine share. */
#pragma once

#include "combine/combine.h"
#include "rules/evaluate.h"

/* One attempt to apply one rule. */
typedef struct {
    Function *fn;
    Combiner *combiner;
    const RuleSet *set;
    const Rule *rule;
    uint32_t swaps;
    uint32_t bound;    /* a bit for each slot */
    uint32_t pinned;   /* the slots of calls that matched pinned nodes */
    bool has_computed; /* the pattern has constant expressions, to be compared once all is bound */
    NodeId nodes[MAX_SLOTS];
    uint8_t flags[MAX_SLOTS];
    const Value *values[MAX_SLOTS];
    World world;
    Frame frame;
    Value constants[MAX_SLOTS];
} Match;

/* Whether code can be generated without the rule. */
static inline bool is_optional(const Rule *rule)
{
    return !(rule->phases & (RULES_PROMOTE | RULES_SPLIT | RULES_EXPAND | RULES_SELECT));
}

static inline bool is_users(const RuleBook *book, const Rule *rule)
{
    return rule - book->set->rules.items >= book->built_in_count;
}

/* Rules are true at every width, but only some widths can be compiled. */
static inline bool is_program_type(Type type)
{
    unsigned width = lane_bits(type);
    return !is_integer(type) || width == 1 || (width >= 8 && is_power_of_two(width));
}

/* For a constant node. */
static inline bool is_integer_constant(const Function *fn, NodeId id, int64_t value)
{
    const Node *node = &fn->nodes[id];
    if (!(node->flags & FLAG_POOLED))
        return node->immediate == ((uint64_t)value & low_mask(lane_bits(node->type))) &&
               (value >= 0 || lane_bits(node->type) <= 64);
    return !is_vector(node->type) && constant_lane(fn, id, 0) == ((Wide)value & wide_mask(lane_bits(node->type)));
}

/* Applies the first rule that fits, of those in the given trees of the node's opcode. None of them is empty. */
NodeId search_trees(Function *fn, NodeId id, unsigned trees);

static inline NodeId apply_rules(Function *fn, NodeId id, unsigned trees)
{
    trees &= fn->combiner->book->set->roots.items[node_op(fn, id)].trees;
    return trees ? search_trees(fn, id, trees) : NO_NODE;
}

/* Applies the first of the variants that fits. */
NodeId try_candidates(Function *fn, NodeId root, const uint32_t *candidates, uint32_t count);
/* Builds the result of a rule that has matched. NO_NODE if it cannot be built here after all. */
NodeId build_rule_result(Match *match);

/* As replace_by_result, and queues the nodes whose patterns may reach the change. */
void replace_and_requeue(Function *fn, NodeId id, NodeId result);

void read_constant(const Function *fn, NodeId id, Value *value);
NodeId build_value(Function *fn, const Value *value);

/* Tries those of the algorithms below that belong to the worklist. */
NodeId run_algorithms(Function *fn, NodeId id);
/* Algorithms, for what no fixed pattern can say. Each returns a better node of the same value, or NO_NODE. */
NodeId gather_sum(Function *fn, NodeId id);
NodeId divide_sum(Function *fn, NodeId id);
NodeId join_loads(Function *fn, NodeId id);
NodeId expand_polynomial(Function *fn, NodeId id);
NodeId shorten_formula(Function *fn, NodeId id);
NodeId merge_tests(Function *fn, NodeId id);
NodeId untangle_mixture(Function *fn, NodeId id);
NodeId simplify_arms(Function *fn, NodeId id);
NodeId trace_bits(Function *fn, NodeId id);
NodeId narrow_tree(Function *fn, NodeId id);
NodeId fold_into_phi(Function *fn, NodeId id);
NodeId fold_known_value(Function *fn, NodeId id);
NodeId drop_undemanded(Function *fn, NodeId id);
NodeId trace_lanes(Function *fn, NodeId id);

/* Tells the observer of a rewrite that no rule made. Returns `new`. */
static inline NodeId report_rewrite(Function *fn, const char *name, NodeId old, NodeId new, uint64_t sequence)
{
    RuleBook *book = fn->combiner->book;
    if (book->fired)
        book->fired(book->observer, fn, &(Rewrite){.name = name, .old = old, .new = new, .sequence = sequence});
    return new;
}

/* How things stood before algorithms were tried on a node. */
typedef struct {
    NodeId id;
    uint32_t use_count;
    uint64_t sequence;
} Attempt;

/* False if the limit on rewrites has been reached. */
static inline bool begin_attempt(Function *fn, NodeId id, Attempt *attempt)
{
    const RuleBook *book = fn->combiner->book;
    if (book->fired_count >= book->limit)
        return false;
    fn->position = fn->nodes[id].position;
    fn->watched = id;
    *attempt = (Attempt){id, fn->nodes[id].use_count, book->fired_count};
    return true;
}

/* Counts and reports what an algorithm returned. NO_NODE if that is nothing new, or may be built on the node itself. */
static inline NodeId end_attempt(Function *fn, const Attempt *attempt, const char *name, NodeId result)
{
    if (!result || result == attempt->id || fn->nodes[attempt->id].use_count > attempt->use_count)
        return NO_NODE;
    /* An algorithm that rebuilt the node may have gone on to one of its users, which adds no use. */
    if (fn->watched != attempt->id && may_depend_on(fn, result, attempt->id, &(int){DEPENDENCE_BUDGET}))
        return NO_NODE;
    fn->combiner->book->fired_count++;
    return report_rewrite(fn, name, attempt->id, result, attempt->sequence);
}

/* Between these two, rules are only being tried out, so that nobody is told of them and they are not counted. */
static inline RuleBook begin_trial(Function *fn)
{
    RuleBook *book = fn->combiner->book, before = *book;
    book->fired = book->missed = NULL;
    return before;
}
static inline void end_trial(Function *fn, RuleBook before)
{
    before.recipes = fn->combiner->book->recipes;
    *fn->combiner->book = before;
}

/* Deletes what was built in vain. */
static inline void delete_unused_since(Function *fn, NodeId first_new)
{
    for (NodeId made = fn->node_count; made-- > first_new;)
        if (!fn->nodes[made].use_count)
            delete_if_unused(fn, made);
}
