/* Checks candidate rules against a node in full, cheapest checks first: shape and types, profit, size, and last the
 * guards. The first that passes is applied. */
#include "analysis/facts.h"
#include "combine/engine.h"
#include "rules/lane_wise.h"

/* ---- Binding ---- */

static inline NodeId operand_for(const Match *match, const Term *term, NodeId id, unsigned index)
{
    return operand(match->fn, id, index < 2 ? index ^ (match->swaps >> term->slot & 1) : index);
}

static bool bind(Match *match, const Term *term, NodeId id)
{
    const Node *node = &match->fn->nodes[id];
    if (term->traits & TERM_IS_CONSTANT && node->op != OP_CONSTANT)
        return false;
    if (!(term->traits & TERM_IS_MATCHED)) {
        match->has_computed |= term->kind != TERM_INTEGER;
        return bind_type(&match->frame, term->type, node->type) &&
               (term->kind != TERM_INTEGER || is_integer_constant(match->fn, id, term->value));
    }
    if (match->bound >> term->slot & 1)
        return match->nodes[term->slot] == id;
    match->bound |= 1U << term->slot;
    match->nodes[term->slot] = id;
    match->flags[term->slot] = node->flags;
    /* To a rule, one lane is a scalar, so a vector of one lane would get results of the wrong type. */
    if (node->type == vector_type(node->type, 1) || !bind_type(&match->frame, term->type, node->type))
        return false;
    if (term->kind == TERM_VARIABLE) {
        if (term->traits & TERM_IS_CONSTANT) {
            read_constant(match->fn, id, &match->constants[term->slot]);
            match->values[term->slot] = &match->constants[term->slot];
        }
        return true;
    }
    if (node->op != term->operation || term->flags & ~node->flags)
        return false;
    match->pinned |= (uint32_t)(node->block != NO_BLOCK) << term->slot;
    for (unsigned i = 0; i < term->operand_count; i++)
        if (!bind(match, term_at(match->set, term_operand(match->set, term, i)), operand_for(match, term, id, i)))
            return false;
    return true;
}

static bool equals_computed(Match *match, TermId term, NodeId id)
{
    Value value;
    evaluate_constant(&match->frame, term, &value);
    bool is_pooled = match->fn->nodes[id].flags & FLAG_POOLED;
    for (unsigned lane = value.is_splat && !is_pooled ? 1 : lane_count(value.type); lane-- > 0;)
        if (value_lane(&value, lane) != constant_lane(match->fn, id, lane))
            return false;
    return !match->frame.is_unknown;
}

static bool has_computed_operands(Match *match)
{
    for (unsigned slot = 0; slot < match->rule->matched.count; slot++) {
        const Term *term = term_at(match->set, listed_term(match->set, match->rule->matched, slot));
        for (unsigned i = 0; i < term->operand_count; i++) {
            TermId id = term_operand(match->set, term, i);
            const Term *expected = term_at(match->set, id);
            if (!(expected->traits & TERM_IS_MATCHED) && expected->kind != TERM_INTEGER &&
                !equals_computed(match, id, operand_for(match, term, match->nodes[slot], i)))
                return false;
        }
    }
    return true;
}

static Wide fact_of_slot(void *context, FactWord word, unsigned slot)
{
    Match *match = context;
    return fact_word(match->fn, match->nodes[slot], word);
}

static bool matches(Match *match, NodeId root)
{
    const Rule *rule = match->rule;
    match->bound = match->pinned = 0;
    match->has_computed = false;
    open_frame(&match->frame, match->set, &rule->scope, &match->world);
    match->frame.values = match->values;
    match->frame.flags = match->flags;
    return bind(match, term_at(match->set, rule->pattern), root) && resolve_types(&match->frame) &&
           all_hold(&match->frame, (TermList){rule->constraints.first, rule->result_constraint_count}) &&
           (!match->has_computed || has_computed_operands(match));
}

/* ---- Conditions ---- */

static bool is_profitable(const Match *match, Profit profit)
{
    const RuleClient *client = &match->combiner->client;
    NodeId id = match->nodes[profit.slot];
    if (profit.kind == PROFIT_SINGLE)
        return (has_one_use(match->fn, id) || match->combiner->is_foreseeing) != profit.is_negated;
    if (profit.kind == PROFIT_CONSTANT)
        return is_constant(match->fn, id) != profit.is_negated;
    bool holds = client->holds && client->holds(client->context, match->fn, profit.kind - PROFIT_FIRST_PREDICATE, id);
    return holds != profit.is_negated;
}

/* The root, and the matched nodes that only freed ones use. */
static unsigned count_freed(const Match *match)
{
    const Function *fn = match->fn;
    unsigned slot_count = match->rule->matched.count, count = 1;
    NodeId freed[MAX_SLOTS] = {match->nodes[0]};
    for (unsigned slot = 1; slot < slot_count; slot++) {
        NodeId id = match->nodes[slot];
        if (term_at(match->set, listed_term(match->set, match->rule->matched, slot))->kind != TERM_CALL)
            continue;
        uint32_t uses = fn->nodes[id].use_count;
        for (unsigned other = 0; other < slot_count; other++)
            uses += match->nodes[other] == id && match->rule->kept >> other & 1;
        for (unsigned i = 0; i < count; i++) {
            uses += freed[i] == id;
            for (uint32_t k = 0; k < operand_count(fn, freed[i]); k++)
                uses -= operand(fn, freed[i], k) == id;
        }
        if (uses == 0)
            freed[count++] = id;
    }
    return count;
}

/* A rule that moves lanes is checked only where their number is a power of two. */
static bool has_unchecked_lanes(const Match *match)
{
    for (unsigned slot = 0; slot < match->rule->matched.count; slot++)
        if (!is_power_of_two(lane_count(node_type(match->fn, match->nodes[slot]))))
            return !is_lane_wise_rule(match->set, match->rule);
    return false;
}

/* NULL if the rule may fire. */
static const char *find_obstacle(Match *match)
{
    const Rule *rule = match->rule;
    for (unsigned i = 0; i < rule->profit_count; i++) {
        Profit profit = match->set->profits.items[rule->first_profit + i];
        if (!is_profitable(match, profit))
            return profit.kind == PROFIT_SINGLE ? "a value has other uses" : "it would not pay";
    }
    if (rule->result_size > 1 && !rule->may_grow && !match->combiner->is_foreseeing &&
        rule->result_size > count_freed(match))
        return "it would add operations";
    for (unsigned i = 0; i < rule->guards.count; i++) {
        if (guard_holds(&match->frame, rule, listed_term(match->set, rule->guards, i)))
            continue;
        const char *text = rule_text(match->set, rule->guard_texts);
        for (unsigned skipped = 0; skipped < i && match->combiner->book->missed; skipped++)
            text += strlen(text) + 1;
        return text;
    }
    return has_unchecked_lanes(match) ? "the number of lanes is no power of two" : NULL;
}

static NodeId try_rule(Match *match, NodeId root)
{
    RuleBook *book = match->combiner->book;
    if (!matches(match, root))
        return NO_NODE;
    Rewrite rewrite = {match->rule, rule_text(match->set, match->rule->name), root, NO_NODE, NULL, book->fired_count};
    rewrite.obstacle = find_obstacle(match);
    if (rewrite.obstacle) {
        if (book->missed && match->fn->nodes[root].is_queued) /* a new node will be visited again */
            book->missed(book->observer, match->fn, &rewrite);
        return NO_NODE;
    }
    book->fired_count++;
    rewrite.new = build_rule_result(match);
    if (rewrite.new && book->fired)
        book->fired(book->observer, match->fn, &rewrite);
    return rewrite.new;
}

NodeId try_candidates(Function *fn, NodeId root, const uint32_t *candidates, uint32_t count)
{
    Combiner *combiner = fn->combiner;
    const RuleBook *book = combiner->book;
    Match match;
    match.fn = fn;
    match.combiner = combiner;
    match.set = book->set;
    match.world = (World){.context = &match, .fact = fact_of_slot};
    for (uint32_t i = 0; i < count; i++) {
        Variant variant = match.set->variants.items[candidates[i]];
        const Rule *rule = &match.set->rules.items[variant.rule];
        if (rule->features & ~combiner->features || rule->absent_features & combiner->features ||
            (book->is_disabled && book->is_disabled[variant.rule]) ||
            (book->fired_count >= book->limit && is_optional(rule)) || (combiner->is_exhausted && is_users(book, rule)))
            continue;
        match.rule = rule;
        match.swaps = variant.swaps;
        NodeId result = try_rule(&match, root);
        if (result)
            return result;
    }
    return NO_NODE;
}
