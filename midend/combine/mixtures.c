/* Shortens a sum whose terms are formulas of and, or and xor over at most three values. Such a sum acts on each bit
 * position alike, so it is fixed by the eight totals that it has on single bits. Any other sum with those totals is
 * equal to it; the one looked for is a multiple of one formula plus multiples of the values. */
#include "combine/formulas.h"
#include "combine/sums.h"

enum { CASE_COUNT = 1 << MAX_LEAVES, MAX_GATE_DEPTH = 3, MAX_FORMULA_COST = 2 };

typedef struct {
    Function *fn;
    NodeId leaves[MAX_LEAVES];
    unsigned leaf_count, leaf_uses, saving;
    /* The factor of each `and` of a set of leaves. The empty set is all ones. */
    uint64_t factors[CASE_COUNT];
} Mixture;

static uint8_t read_table(Mixture *mixture, NodeId id, unsigned depth, bool is_freed)
{
    const Function *fn = mixture->fn;
    uint64_t ones = low_mask(lane_bits(node_type(fn, id)));
    if (is_gate(fn, id) && depth < MAX_GATE_DEPTH) {
        is_freed &= has_one_use(fn, id);
        mixture->saving += is_freed;
        uint8_t left = read_table(mixture, operand(fn, id, 0), depth + 1, is_freed);
        return apply_gate(node_op(fn, id), left, read_table(mixture, operand(fn, id, 1), depth + 1, is_freed));
    }
    if (is_constant_equal_to(fn, id, ones))
        return ALL_TRUE;
    mixture->leaf_uses++;
    for (unsigned i = 0; i < mixture->leaf_count && i < MAX_LEAVES; i++) {
        NodeId leaf = mixture->leaves[i];
        if (leaf == id)
            return leaf_table(i);
        if (is_simple_constant(fn, leaf) && is_constant_equal_to(fn, id, fn->nodes[leaf].immediate ^ ones))
            return ~leaf_table(i);
    }
    if (mixture->leaf_count++ >= MAX_LEAVES)
        return 0;
    mixture->leaves[mixture->leaf_count - 1] = id;
    return leaf_table(mixture->leaf_count - 1);
}

/* Adds a multiple of a formula, which inclusion and exclusion turn into a sum of `and`s. */
static void add_formula(uint64_t *factors, uint8_t table, uint64_t factor)
{
    int parts[CASE_COUNT];
    for (unsigned set = 0; set < CASE_COUNT; set++)
        parts[set] = table >> set & 1;
    for (unsigned leaf = 1; leaf < CASE_COUNT; leaf *= 2)
        for (unsigned set = 0; set < CASE_COUNT; set++)
            parts[set] -= set & leaf ? parts[set ^ leaf] : 0;
    for (unsigned set = 0; set < CASE_COUNT; set++)
        factors[set] += factor * (uint64_t)parts[set];
}

/* The sum with a multiple of this formula that equals the mixture, with NO_NODE standing for the formula. */
static bool fit_formula(const Mixture *mixture, uint8_t table, Sum *sum)
{
    uint64_t parts[CASE_COUNT] = {0}, rest[CASE_COUNT], factor = 0;
    add_formula(parts, table, 1);
    for (unsigned set = CASE_COUNT; set-- > 0;)
        if (set & (set - 1) && (parts[set] == 1 || parts[set] == UINT64_MAX))
            factor = mixture->factors[set] * parts[set];
        else if (set & (set - 1) && parts[set] && !factor)
            factor = (uint64_t)(sign_extend(mixture->factors[set], floor_log2(sum->mask) + 1) / (int64_t)parts[set]);
    for (unsigned set = 0; set < CASE_COUNT; set++) {
        rest[set] = (mixture->factors[set] - factor * parts[set]) & sum->mask;
        if (set & (set - 1) && rest[set])
            return false;
    }
    sum->constant = -rest[0] & sum->mask;
    for (unsigned i = 0; i < mixture->leaf_count; i++) {
        if (is_simple_constant(mixture->fn, mixture->leaves[i]))
            gather_terms(sum, mixture->leaves[i], rest[1 << i], false);
        else
            add_summand(sum, mixture->leaves[i], rest[1 << i]);
    }
    add_summand(sum, NO_NODE, factor);
    return true;
}

static NodeId build_cheapest(const Mixture *mixture, Type type)
{
    Function *fn = mixture->fn;
    const Recipe *recipes = formula_recipes(fn);
    Sum best = {0};
    unsigned best_cost = mixture->saving, best_table = 0, unused_leaf = mixture->leaf_count < MAX_LEAVES;
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        if (recipes[table].cost > MAX_FORMULA_COST || (unused_leaf && table >> 4 != (table & 0xf)))
            continue;
        Sum sum = {.fn = fn, .mask = low_mask(lane_bits(type))};
        if (fit_formula(mixture, table, &sum) && cost_of_sum(&sum) + recipes[table].cost < best_cost) {
            best = sum;
            best_table = table;
            best_cost = cost_of_sum(&sum) + recipes[table].cost;
        }
    }
    if (!best.count)
        return NO_NODE;
    if (best.terms[best.count - 1].factor)
        best.terms[best.count - 1].value = build_formula(fn, mixture->leaves, best_table);
    return build_sum(fn, &best, type);
}

/* A leaf may itself be the sum or difference of the two others, and can then take their place. */
static bool trade_for_leaf(Mixture *mixture, unsigned index, uint64_t count)
{
    const Function *fn = mixture->fn;
    NodeId leaf = mixture->leaves[index];
    if (node_op(fn, leaf) != OP_ADD && node_op(fn, leaf) != OP_SUB)
        return false;
    unsigned found = 0;
    mixture->factors[1 << index] += count;
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned i = 0; i < MAX_LEAVES; i++) {
            if (mixture->leaves[i] == operand(fn, leaf, side)) {
                mixture->factors[1 << i] += side == 1 && node_op(fn, leaf) == OP_SUB ? count : -count;
                found++;
            }
        }
    }
    return found == 2;
}

NodeId untangle_mixture(Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if ((node_op(fn, id) != OP_ADD && node_op(fn, id) != OP_SUB) || lane_bits(type) > 64 || lane_bits(type) == 1)
        return NO_NODE;
    bool may_mix = false;
    for (unsigned i = 0; i < 2; i++)
        may_mix |= is_gate(fn, operand(fn, id, i)) ||
                   (is_linear(fn, operand(fn, id, i)) && has_one_use(fn, operand(fn, id, i)));
    if (!may_mix)
        return NO_NODE;
    Sum sum = {.fn = fn, .mask = low_mask(lane_bits(type))};
    gather_terms(&sum, id, 1, true);
    if (sum.is_too_large)
        return NO_NODE;
    Mixture mixture = {.fn = fn, .saving = sum.saving, .factors = {-sum.constant}};
    uint8_t tables[MAX_TERMS];
    for (unsigned i = 0; i < sum.count; i++) {
        tables[i] = read_table(&mixture, sum.terms[i].value, 0, true);
        if (mixture.leaf_count > MAX_LEAVES)
            return NO_NODE;
    }
    if (mixture.leaf_count < 2 || mixture.leaf_uses == mixture.leaf_count)
        return NO_NODE;
    for (unsigned i = 0; i < sum.count; i++)
        add_formula(mixture.factors, tables[i], sum.terms[i].factor);
    for (unsigned i = 0; i < 2 * mixture.leaf_count; i++) {
        Mixture traded = mixture;
        NodeId result =
            trade_for_leaf(&traded, i / 2, i % 2 ? UINT64_MAX : 1) ? build_cheapest(&traded, type) : NO_NODE;
        if (result)
            return result;
    }
    return build_cheapest(&mixture, type);
}
