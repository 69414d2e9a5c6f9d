/* Which rules hold for any number of lanes, once they hold for one. */
#pragma once

#include "rules/rules.h"

/* Whether lane k of the rule's result depends on lane k of its variables alone, so that one lane stands for all. */
bool is_lane_wise_rule(const RuleSet *set, const Rule *rule);

/* Whether the term has as many lanes as the pattern in every instance. */
bool has_lanes_of_root(const RuleSet *set, const Rule *rule, const Term *term);
