/* The types at which a rule is checked. */
#pragma once

#include "rules/evaluate.h"
#include "rules/lane_wise.h"

typedef List(Frame) Instances;

/* Those at which the rule can fire, narrowest first. With `is_small`, instead those with integers of 2 or 4 bits,
 * which no program has but which can be searched in full. */
Instances list_instances(const RuleSet *set, const Rule *rule, bool is_small, Arena *arena);
/* The real instances that list_instances leaves out, since their vectors have too many lanes. */
Instances list_other_instances(const RuleSet *set, const Rule *rule, Arena *arena);
/* Of the nodes that the pattern matches, with a byte for each lane that has less. */
unsigned largest_vector_bits(const Rule *rule, const Frame *instance);
