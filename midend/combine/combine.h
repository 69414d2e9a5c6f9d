/* The rule engine. It folds constants and applies rules, to each node as it is built and then from a worklist, and
 * rewrites single nodes for the legaliser and the selector. It knows no target. */
#pragma once

#include "ir/builder.h"
#include "rules/rules.h"
#include "search/search.h"

/* A set of phases. */
enum {
    RULES_COMBINE = 1 << PHASE_COMBINE,
    RULES_TARGET = 1 << PHASE_TARGET,
    RULES_LOWER = 1 << PHASE_LOWER,
    RULES_PROMOTE = 1 << PHASE_PROMOTE,
    RULES_SPLIT = 1 << PHASE_SPLIT,
    RULES_EXPAND = 1 << PHASE_EXPAND,
    RULES_FORM = 1 << PHASE_FORM,
    RULES_SELECT = 1 << PHASE_SELECT,
    RULES_LATE = 1 << PHASE_LATE,
    RULES_RANGES = 1 << PHASE_RANGES,
    RULES_FIELDS = 1 << PHASE_FIELDS,
    RULES_GIVEN = 1 << PHASE_GIVEN,
};

typedef struct {
    const Rule *rule; /* NULL for constant folding and for the algorithms in C */
    const char *name;
    NodeId old, new;      /* both still stand; `new` is NO_NODE if the rule was stopped */
    const char *obstacle; /* what stopped it: a guard as written, or a description */
    uint64_t sequence;    /* a rewrite's number is below those of the rewrites of the nodes that it makes */
} Rewrite;

/* The rules in force in a module, and who watches them. */
typedef struct RuleBook {
    const RuleSet *set;
    uint32_t built_in_count; /* the rules after these are a user's */
    bool *is_disabled;       /* by rule, or NULL */
    uint64_t limit;          /* once `fired_count` reaches it, only the rules that expand and select still fire */
    uint64_t fired_count;
    uint32_t exhausted_count;     /* runs that used up their budget, which means that rules go round in a circle */
    const struct Recipe *recipes; /* for formulas.c, once it has needed them */
    Searcher *searcher;           /* likewise, for the search */
    void *observer;
    void (*fired)(void *observer, Function *fn, const Rewrite *rewrite);
    void (*missed)(void *observer, Function *fn, const Rewrite *rewrite);
} RuleBook;

/* The module's book; at first it has the target's rules, or the generic ones if there are none. */
RuleBook *rule_book_of(Module *module);
/* Switches off every rule of that name. False if there is none. */
bool disable_rule(Module *module, const char *name);

/* What the back end tells the engine. Either function may be NULL. */
typedef struct {
    void *context;
    /* A `predicate` of the target's rule files; they are false without this. */
    bool (*holds)(void *context, Function *fn, unsigned predicate, NodeId id);
    /* Whether values of the type can still be compiled. It is asked of what a user's rule makes. */
    bool (*is_legal)(const Function *fn, Type type);
} RuleClient;

typedef struct Combiner {
    RuleBook *book;
    FeatureSet features;
    RuleClient client;
    unsigned phases; /* of the builder's hook and the worklist */
    unsigned depth;
    NodeId visited;     /* by the worklist, at this moment */
    bool is_exhausted;  /* a run used up its budget, so the function gets no more rules that simplify or are a user's */
    bool is_foreseeing; /* every node counts as having one use */
} Combiner;

/* From now on the builder folds constants, applies the simplest rules of `phases`, and queues what
 * is left. With no phases it only folds constants. May be called again, to change the phases. */
Combiner *attach_combiner(Function *fn, unsigned phases);

/* How many visits a run over the function gets, before the rules are taken to go round in a circle. */
uint64_t visit_budget(const Function *fn);
/* Rewrites the nodes on the worklist, and those that this queues, until nothing changes. Unused nodes are deleted,
 * even those whose ids the caller holds. It never changes control flow. Returns whether anything was rewritten. */
bool run_combiner(Function *fn);
/* The same for every node, in new phases, which stay attached. */
bool combine_function(Function *fn, unsigned phases);
/* Likewise, but first offers each node to the rules alone, the latest first. It is for lowering and forming, which hide
 * an operand from its users' patterns. */
bool rewrite_backward(Function *fn, unsigned phases);

/* As search_cheaper in search/search.h, and reported like a rule. */
NodeId search_node(Function *fn, NodeId id, const NodeId *given, unsigned given_count, Effort *effort);
/* Makes one test of a bit in a constant of three or more tests of one value. It hides them from all else, so it is
 * for the end. */
bool merge_membership_tests(Function *fn, Arena scratch);
/* Offers each node to the search in search/search.h, and runs the combiner after each that it improves. */
bool search_function(Function *fn, Arena scratch);

/* Applies the first rule of `phases` that fits, and returns its result, or NO_NODE. The caller replaces the node.
 * The result is built with the function's fold hook, so clear that to select. Its new nodes are those from the old
 * `node_count` on. Needs attach_combiner. */
NodeId rewrite_node(Function *fn, NodeId id, unsigned phases);
/* Replaces the node. What the pattern covered goes too, or its operands would seem to have more users than they do. */
void replace_by_result(Function *fn, NodeId id, NodeId result);
/* Both of these, unless the node is unused. Returns whether a rule fitted. What that stirs up stays on the worklist. */
bool rewrite_in_place(Function *fn, NodeId id, unsigned phases);

/* Whether the comparison relates two values, or says what facts about one value cannot hold. */
bool is_relation(const Function *fn, NodeId test);
/* What a value comes to where all the relations hold, or NO_NODE. The result may be used only there. */
NodeId simplify_given(Function *fn, NodeId value, const NodeId *relations, unsigned count);
/* The same by a search. */
NodeId search_given(Function *fn, NodeId value, const NodeId *relations, unsigned count, Effort *effort);

/* What the worklist would make of a new node once the old users of its operands were gone. It is for pricing a change
 * beforehand. The node must have no uses, and is deleted unless it is the result. */
NodeId foresee_rewrites(Function *fn, NodeId id);

/* The constant that a node computes from constant operands, or NO_NODE. */
NodeId fold_constants(Function *fn, NodeId id);
