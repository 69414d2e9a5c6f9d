/* Replaces a formula of and, or and xor over at most three values by the shortest one with the same truth table. A
 * truth table is the formula's value on the bytes 0xaa, 0xcc and 0xf0. Looks at a bounded number of nodes. */
#include "combine/formulas.h"

#include "analysis/transfer.h"

enum { MAX_GATES = 16 };

typedef struct {
    const Function *fn;
    NodeId leaves[MAX_LEAVES], gates[MAX_GATES];
    uint8_t gate_tables[MAX_GATES];
    unsigned leaf_count, gate_count;
    bool opens_shared, met_shared, has_repeat, is_too_large;
} Formula;

/* Finds the tables in order of cost, so the first recipe for each is the shortest. */
static Recipe *find_recipes(Arena *arena)
{
    Recipe *recipes = arena_array(arena, Recipe, TABLE_COUNT);
    uint8_t found[TABLE_COUNT] = {leaf_table(0), leaf_table(1), leaf_table(2), ALL_TRUE, 0};
    unsigned count = MAX_LEAVES + 2, first_of_cost[MAX_GATES] = {0};
    for (unsigned i = 0; i < count; i++)
        recipes[found[i]].op = i < MAX_LEAVES ? OP_PARAMETER : OP_CONSTANT;
    for (uint8_t cost = 1; count < TABLE_COUNT; cost++) {
        first_of_cost[cost] = count;
        for (unsigned i = 0; i < first_of_cost[cost]; i++) {
            unsigned other_cost = cost - 1 - recipes[found[i]].cost;
            for (unsigned k = first_of_cost[other_cost]; k < first_of_cost[other_cost + 1] && k < i; k++) {
                for (int op = OP_AND; op <= OP_XOR; op++) {
                    uint8_t table = apply_gate(op, found[i], found[k]);
                    if (!recipes[table].op)
                        recipes[found[count++] = table] = (Recipe){op, found[i], found[k], cost};
                }
            }
        }
    }
    return recipes;
}

/* Whether `first` is `a < b` and `second` is `b <= a`, which with a constant is written strictly too. */
static bool are_opposite_orders(const Function *fn, NodeId first, NodeId second)
{
    Opcode op = node_op(fn, first);
    if ((op != OP_ULT && op != OP_SLT) || operand(fn, first, 0) != operand(fn, second, 1))
        return false;
    NodeId bound = operand(fn, first, 1), other = operand(fn, second, 0);
    if (node_op(fn, second) != op)
        return node_op(fn, second) == (op == OP_ULT ? OP_ULE : OP_SLE) && bound == other;
    unsigned width = lane_bits(node_type(fn, bound));
    return width <= 64 && is_simple_constant(fn, bound) &&
           fn->nodes[bound].immediate != (op == OP_ULT ? 0 : limit_value(LIMIT_SIGN_BIT, width)) &&
           is_constant_equal_to(fn, other, (fn->nodes[bound].immediate - 1) & low_mask(width));
}

/* The not of a comparison is another comparison, so a formula does not show that the two are one value. */
static bool are_opposite(const Function *fn, NodeId first, NodeId second)
{
    if (!is_integer_comparison(node_op(fn, first)) || !is_integer_comparison(node_op(fn, second)))
        return false;
    if (node_op(fn, first) > OP_NE || node_op(fn, second) > OP_NE)
        return are_opposite_orders(fn, first, second) || are_opposite_orders(fn, second, first);
    return node_op(fn, first) != node_op(fn, second) && operand(fn, first, 0) == operand(fn, second, 0) &&
           operand(fn, first, 1) == operand(fn, second, 1);
}

static uint8_t table_of_leaf(Formula *formula, NodeId id)
{
    for (unsigned i = 0; i < formula->leaf_count; i++) {
        if (are_opposite(formula->fn, formula->leaves[i], id)) {
            formula->has_repeat = true;
            return ~leaf_table(i);
        }
    }
    unsigned index = 0;
    while (index < formula->leaf_count && formula->leaves[index] != id)
        index++;
    formula->has_repeat |= index < formula->leaf_count;
    formula->is_too_large |= index == MAX_LEAVES;
    if (index == MAX_LEAVES)
        return 0;
    formula->leaf_count += index == formula->leaf_count;
    formula->leaves[index] = id;
    return leaf_table(index);
}

/* Gates are listed before those that they use, unless they share them. */
static uint8_t table_of(Formula *formula, NodeId id)
{
    const Function *fn = formula->fn;
    if (is_constant_equal_to(fn, id, low_mask(lane_bits(node_type(fn, id)))))
        return ALL_TRUE;
    for (unsigned i = 0; i < formula->gate_count; i++) {
        formula->has_repeat |= formula->gates[i] == id;
        if (formula->gates[i] == id)
            return formula->gate_tables[i];
    }
    bool can_open = is_gate(fn, id) && formula->gate_count < MAX_GATES && !formula->is_too_large;
    bool is_shared = formula->gate_count && !has_one_use(fn, id);
    formula->met_shared |= can_open && is_shared;
    if (!can_open || (is_shared && !formula->opens_shared))
        return table_of_leaf(formula, id);
    unsigned index = formula->gate_count++;
    formula->gates[index] = id;
    uint8_t left = table_of(formula, operand(fn, id, 0)), right = table_of(formula, operand(fn, id, 1));
    return formula->gate_tables[index] = apply_gate(node_op(fn, id), left, right);
}

static unsigned count_freed_gates(const Formula *formula)
{
    const Function *fn = formula->fn;
    NodeId freed[MAX_GATES] = {formula->gates[0]};
    unsigned count = 1;
    for (unsigned i = 1; i < formula->gate_count; i++) {
        NodeId gate = formula->gates[i];
        uint32_t uses = fn->nodes[gate].use_count;
        for (unsigned k = 0; k < count; k++)
            uses -= (operand(fn, freed[k], 0) == gate) + (operand(fn, freed[k], 1) == gate);
        if (uses == 0)
            freed[count++] = gate;
    }
    return count;
}

const Recipe *formula_recipes(Function *fn)
{
    RuleBook *book = fn->module->rules;
    if (!book->recipes)
        book->recipes = find_recipes(&fn->module->arena);
    return book->recipes;
}

NodeId build_formula(Function *fn, const NodeId *leaves, uint8_t table)
{
    Recipe recipe = formula_recipes(fn)[table];
    if (recipe.op == OP_CONSTANT)
        return build_integer(fn, node_type(fn, leaves[0]), table ? -1 : 0);
    if (recipe.op == OP_PARAMETER)
        return leaves[(table >= leaf_table(1)) + (table >= leaf_table(2))];
    NodeId left = build_formula(fn, leaves, recipe.left);
    return build_binary(fn, recipe.op, left, build_formula(fn, leaves, recipe.right));
}

NodeId shorten_formula(Function *fn, NodeId id)
{
    if (!is_gate(fn, id) || lane_bits(node_type(fn, id)) > 64 ||
        (!is_gate(fn, operand(fn, id, 0)) && !is_gate(fn, operand(fn, id, 1))))
        return NO_NODE;
    for (bool opens_shared = false;; opens_shared = true) {
        Formula formula = {.fn = fn, .opens_shared = opens_shared};
        uint8_t table = table_of(&formula, id);
        if (!formula.is_too_large && formula.has_repeat &&
            formula_recipes(fn)[table].cost < count_freed_gates(&formula))
            return formula.leaf_count ? build_formula(fn, formula.leaves, table) : NO_NODE;
        if (opens_shared || !formula.met_shared)
            return NO_NODE;
    }
}
