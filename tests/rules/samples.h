/* Random graphs shaped like the patterns of rules, and an interpreter to tell whether a rewrite kept their values. */
#pragma once

#include "combine/engine.h"

typedef struct {
    uint64_t random;
    Names names;
    Sources sources;
    Diagnostics diagnostics;
    Options options;
    Module *module;
    const RuleSet *set;
    Function *fn;
    uint32_t parameter_count;
    NodeList reusable; /* values that a variable may stand for */
} Sandbox;

/* With no target, the generic rules alone. */
void open_sandbox(Sandbox *sandbox, const Target *target);
void close_sandbox(Sandbox *sandbox);
/* Starts an empty function that has no fold hook. */
void start_function(Sandbox *sandbox);
uint32_t random_below(Sandbox *sandbox, uint32_t limit);

NodeId random_constant(Sandbox *sandbox, Type type);

/* Builds the rule's pattern at random sizes, with values chosen to give its guards a chance. NO_NODE if the choice
 * was no instance of the rule. */
NodeId build_sample(Sandbox *sandbox, const Rule *rule);

/* The node's value when the parameters are drawn from `seed`. Anything but EVALUATED leaves it open. */
Evaluation interpret(Sandbox *sandbox, NodeId id, uint64_t seed, Value *result);
bool refines(const Value *after, const Value *before);
void print_expression(const Sandbox *sandbox, NodeId id);
