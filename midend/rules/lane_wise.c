/* Reads from a rule's terms and types whether it treats all lanes alike. Linear in the rule. */
#include "rules/lane_wise.h"

#include <string.h>

static const Size *lanes_of(const RuleSet *set, const Rule *rule, const Term *term)
{
    return &set->types.items[rule->scope.first_type + term->type].dimensions[DIMENSION_LANES];
}

bool has_lanes_of_root(const RuleSet *set, const Rule *rule, const Term *term)
{
    return memcmp(lanes_of(set, rule, term), lanes_of(set, rule, term_at(set, rule->pattern)), sizeof(Size)) == 0;
}

/* A computed constant that has fewer lanes than the node it feeds gives lane 0 of its variables to every lane. */
static bool spreads_one_lane(const RuleSet *set, const Rule *rule, const Term *node)
{
    for (unsigned i = 0; i < node->operand_count && !(node->traits & TERM_IS_CONSTANT); i++) {
        const Term *source = term_at(set, term_operand(set, node, i));
        if ((source->traits & (TERM_IS_CONSTANT | TERM_IS_FIXED | TERM_IS_MATCHED)) == TERM_IS_CONSTANT &&
            !has_lanes_of_root(set, rule, source))
            return true;
    }
    return false;
}

bool is_lane_wise_rule(const RuleSet *set, const Rule *rule)
{
    for (unsigned i = 0; i < rule->scope.term_count; i++) {
        const Term *term = term_at(set, rule->scope.first_term + i);
        if (term->kind == TERM_LANE || term->kind == TERM_INDEX || term->kind == TERM_BITS ||
            (term->kind == TERM_CALL &&
             (!definition_at(set, term->operation)->is_lane_wise || spreads_one_lane(set, rule, term))))
            return false;
    }
    return true;
}
