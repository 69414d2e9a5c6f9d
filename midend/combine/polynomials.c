/* Multiplies out a tree of sums and products, and rebuilds it if terms meet and that is cheaper. A remainder by a
 * constant is read as x - x / C * C, so that quotients and remainders of one value cancel too. All of it holds modulo
 * the width, and the new nodes have no flags. Looks at a bounded number of nodes. */
#include "analysis/transfer.h"
#include "combine/sums.h"

enum { MAX_VARIABLES = 8, MAX_VISITS = 24, MAX_DEGREE = 6, POWER_BITS = 4, MAX_COSTED = 48 };

/* The quotient of a value by a constant, which is 1 for the value itself. */
typedef struct {
    NodeId value;
    Opcode division;
    uint64_t divisor;
} Variable;

typedef struct {
    uint32_t powers; /* POWER_BITS for each variable */
    uint64_t factor;
} Monomial;

typedef struct {
    unsigned count, degree;
    Monomial terms[MAX_TERMS];
} Polynomial;

typedef struct {
    Function *fn;
    Type type;
    uint64_t mask;
    Variable variables[MAX_VARIABLES];
    unsigned variable_count, visits;
    bool opens_shared, met_shared, has_repeat, is_too_large;
} Algebra;

static unsigned power_of(Monomial term, unsigned variable)
{
    return term.powers >> POWER_BITS * variable & low_mask(POWER_BITS);
}

/* ---- Reading ---- */

static void add_monomial(Algebra *algebra, Polynomial *sum, Monomial term)
{
    unsigned index = 0;
    while (index < sum->count && sum->terms[index].powers != term.powers)
        index++;
    algebra->is_too_large |= index == MAX_TERMS;
    if (index == MAX_TERMS)
        return;
    term.factor = (term.factor + (index < sum->count ? sum->terms[index].factor : 0)) & algebra->mask;
    sum->count += index == sum->count;
    sum->terms[index] = term;
    if (!term.factor)
        sum->terms[index] = sum->terms[--sum->count];
}

static void add_variable(Algebra *algebra, Polynomial *sum, Variable variable, uint64_t factor)
{
    unsigned index = 0;
    for (; index < algebra->variable_count; index++) {
        const Variable *known = &algebra->variables[index];
        if (known->value == variable.value && known->division == variable.division &&
            known->divisor == variable.divisor)
            break;
    }
    algebra->has_repeat |= index < algebra->variable_count;
    algebra->is_too_large |= index == MAX_VARIABLES;
    if (index == MAX_VARIABLES)
        return;
    algebra->variable_count += index == algebra->variable_count;
    algebra->variables[index] = variable;
    sum->degree += !sum->degree;
    add_monomial(algebra, sum, (Monomial){1U << POWER_BITS * index, factor});
}

/* The quotient that the node is, or that it takes away or keeps; its `division` is OP_NONE if there is none. */
static Variable quotient_in(const Algebra *algebra, NodeId id)
{
    const Function *fn = algebra->fn;
    Opcode op = node_op(fn, id);
    if (op < OP_UDIV || op > OP_LSHR || !is_simple_constant(fn, operand(fn, id, 1)))
        return (Variable){0};
    uint64_t constant = fn->nodes[operand(fn, id, 1)].immediate, mask = algebra->mask;
    uint64_t divisor = op <= OP_SREM                                          ? constant
                       : op == OP_LSHR && constant < lane_bits(algebra->type) ? (uint64_t)1 << constant
                       : op == OP_AND && is_power_of_two(constant + 1)        ? constant + 1
                                                                              : 0;
    if (divisor <= 1 || divisor > mask / 2)
        return (Variable){0};
    return (Variable){operand(fn, id, 0), op == OP_SDIV || op == OP_SREM ? OP_SDIV : OP_UDIV, divisor};
}

static bool is_quotient(Opcode op) { return op == OP_UDIV || op == OP_SDIV || op == OP_LSHR; }

/* A quotient of a quotient is one by the product. */
static Variable shorten_quotient(const Algebra *algebra, Variable outer)
{
    Variable inner = quotient_in(algebra, outer.value);
    bool joins = inner.division == outer.division && is_quotient(node_op(algebra->fn, outer.value)) &&
                 inner.divisor <= algebra->mask / 2 / outer.divisor;
    return joins ? (Variable){inner.value, inner.division, inner.divisor * outer.divisor} : outer;
}

static void add_node(Algebra *algebra, Polynomial *sum, NodeId id, uint64_t factor);

static void add_product(Algebra *algebra, Polynomial *sum, NodeId id, uint64_t factor)
{
    Polynomial left, right;
    left.count = left.degree = right.count = right.degree = 0;
    add_node(algebra, &left, operand(algebra->fn, id, 0), factor);
    add_node(algebra, &right, operand(algebra->fn, id, 1), 1);
    sum->degree = (unsigned)unsigned_most(sum->degree, left.degree + right.degree);
    algebra->is_too_large |= sum->degree > MAX_DEGREE;
    for (unsigned i = 0; i < left.count; i++)
        for (unsigned k = 0; k < right.count; k++)
            add_monomial(
                algebra, sum,
                (Monomial){left.terms[i].powers + right.terms[k].powers, left.terms[i].factor * right.terms[k].factor});
}

static void add_node(Algebra *algebra, Polynomial *sum, NodeId id, uint64_t factor)
{
    const Function *fn = algebra->fn;
    if (is_simple_constant(fn, id)) {
        add_monomial(algebra, sum, (Monomial){0, factor * fn->nodes[id].immediate});
        return;
    }
    Opcode op = node_op(fn, id);
    Variable quotient = quotient_in(algebra, id);
    bool can_open = algebra->visits < MAX_VISITS && (op == OP_MUL || is_linear(fn, id) || quotient.division);
    bool is_shared = algebra->visits && !has_one_use(fn, id) && !quotient.division;
    algebra->met_shared |= can_open && is_shared;
    if (!can_open || (is_shared && !algebra->opens_shared)) {
        add_variable(algebra, sum, (Variable){id, OP_UDIV, 1}, factor);
        return;
    }
    algebra->visits++;
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    if (quotient.division) {
        add_variable(algebra, sum, shorten_quotient(algebra, quotient),
                     is_quotient(op) ? factor : -factor * quotient.divisor);
        if (!is_quotient(op))
            add_node(algebra, sum, left, factor);
    } else if (op == OP_MUL) {
        add_product(algebra, sum, id, factor);
    } else if (op == OP_SHL) {
        add_node(algebra, sum, left, factor << fn->nodes[right].immediate);
    } else {
        add_node(algebra, sum, left, op == OP_XOR ? -factor : factor); /* ~x is -x + -1 */
        add_node(algebra, sum, right, op == OP_SUB ? -factor : factor);
    }
}

/* ---- Building ---- */

static NodeId build_variable(const Algebra *algebra, unsigned index)
{
    Variable variable = algebra->variables[index];
    return variable.divisor == 1
               ? variable.value
               : build_with_integer(algebra->fn, variable.division, variable.value, (int64_t)variable.divisor);
}

/* The variable that saves the most products if it is taken out, or MAX_VARIABLES. */
static unsigned commonest_variable(const Polynomial *polynomial)
{
    unsigned best = MAX_VARIABLES, best_count = 0;
    for (unsigned variable = 0; variable < MAX_VARIABLES; variable++) {
        unsigned count = 0;
        for (unsigned i = 0; i < polynomial->count; i++)
            count +=
                power_of(polynomial->terms[i], variable) && polynomial->terms[i].powers != 1U << POWER_BITS * variable;
        if (count > best_count) {
            best = variable;
            best_count = count;
        }
    }
    return best;
}

/* By Horner's rule. */
static NodeId build_polynomial(const Algebra *algebra, Polynomial rest)
{
    Function *fn = algebra->fn;
    Sum sum = {.fn = fn, .mask = algebra->mask};
    for (unsigned variable; (variable = commonest_variable(&rest)) < MAX_VARIABLES;) {
        Polynomial all = rest, inner = {0};
        rest.count = 0;
        for (unsigned i = 0; i < all.count; i++) {
            Polynomial *side = power_of(all.terms[i], variable) ? &inner : &rest;
            all.terms[i].powers -= side == &inner ? 1U << POWER_BITS * variable : 0;
            side->terms[side->count++] = all.terms[i];
        }
        uint64_t factor = inner.count == 1 ? inner.terms[0].factor : 1;
        inner.terms[0].factor = inner.count == 1 ? 1 : inner.terms[0].factor;
        NodeId cofactor = build_polynomial(algebra, inner);
        add_summand(&sum, build_binary(fn, OP_MUL, cofactor, build_variable(algebra, variable)), factor);
    }
    for (unsigned i = 0; i < rest.count; i++) {
        if (rest.terms[i].powers)
            add_summand(&sum, build_variable(algebra, floor_log2(rest.terms[i].powers) / POWER_BITS),
                        rest.terms[i].factor);
        else
            sum.constant = rest.terms[i].factor;
    }
    return build_sum(fn, &sum, algebra->type);
}

/* Whether a polynomial is zero does not change when it is multiplied by an odd number. */
static void remove_odd_factor(Polynomial *polynomial, uint64_t mask)
{
    uint64_t odd = 0;
    for (unsigned i = 0; i < polynomial->count; i++)
        odd = polynomial->terms[i].powers ? polynomial->terms[i].factor : odd;
    uint64_t inverse = odd ? odd_inverse(odd >> __builtin_ctzll(odd)) : 1;
    for (unsigned i = 0; i < polynomial->count; i++)
        polynomial->terms[i].factor = polynomial->terms[i].factor * inverse & mask;
}

/* ---- Costs ---- */

static unsigned cost_of_node(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_MUL: return is_constant(fn, operand(fn, id, 1)) ? 2 : 3;
    case OP_UDIV:
    case OP_SDIV: return 5;
    case OP_UREM:
    case OP_SREM: return 9;
    default: return 1;
    }
}

/* Of the node, and of those that would go with it. */
static unsigned cost_of_keeping(const Function *fn, NodeId root)
{
    NodeId freed[MAX_COSTED] = {root};
    unsigned count = 1, cost = 0;
    for (unsigned i = 0; i < count; i++) {
        cost += cost_of_node(fn, freed[i]);
        for (uint32_t k = 0; k < operand_count(fn, freed[i]) && count < MAX_COSTED; k++) {
            NodeId value = operand(fn, freed[i], k);
            uint32_t uses = fn->nodes[value].use_count;
            for (unsigned user = 0; user <= i; user++)
                for (uint32_t index = 0; index < (user < i ? operand_count(fn, freed[user]) : k + 1); index++)
                    uses -= operand(fn, freed[user], index) == value;
            if (uses == 0 && !is_pinned(fn, value) && operand_count(fn, value))
                freed[count++] = value;
        }
    }
    return cost;
}

static bool is_cheaper(Function *fn, NodeId new, NodeId old)
{
    bool is_free = fn->nodes[new].use_count || !operand_count(fn, new);
    unsigned cost = is_free ? 0 : cost_of_keeping(fn, new);
    /* It may be a part of the old node, and then stays. */
    fn->nodes[new].use_count++;
    bool is_less = cost < cost_of_keeping(fn, old);
    fn->nodes[new].use_count--;
    return new != old && is_less;
}

NodeId expand_polynomial(Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    bool is_test = op == OP_EQ || op == OP_NE;
    if (op != OP_ADD && op != OP_SUB && !is_test)
        return NO_NODE;
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    Type type = node_type(fn, left);
    bool has_depth = false;
    for (unsigned i = 0; i < 2; i++)
        has_depth |= node_op(fn, operand(fn, id, i)) >= OP_ADD && node_op(fn, operand(fn, id, i)) <= OP_SHL;
    if (!has_depth || lane_bits(type) > 64 || lane_bits(type) == 1)
        return NO_NODE;
    /* Only the top of a tree is tried. */
    if (!is_test && has_one_use(fn, id) && is_linear(fn, fn->uses[fn->nodes[id].first_use].user))
        return NO_NODE;
    for (bool opens_shared = false;; opens_shared = true) {
        Algebra algebra = {
            .fn = fn, .type = type, .mask = low_mask(lane_bits(type)), .visits = 1, .opens_shared = opens_shared};
        Polynomial sum;
        sum.count = sum.degree = 0;
        add_node(&algebra, &sum, left, 1);
        add_node(&algebra, &sum, right, op == OP_ADD ? 1 : UINT64_MAX);
        if (algebra.has_repeat && !algebra.is_too_large) {
            NodeId first_new = fn->node_count;
            RuleBook book = begin_trial(fn);
            if (is_test)
                remove_odd_factor(&sum, algebra.mask);
            NodeId result = build_polynomial(&algebra, sum);
            result = is_test ? build_compare(fn, op, result, build_constant(fn, type, 0)) : result;
            end_trial(fn, book);
            fn->nodes[result].use_count++;
            delete_unused_since(fn, first_new);
            fn->nodes[result].use_count--;
            if (is_cheaper(fn, result, id))
                return result;
            delete_unused_since(fn, first_new);
        }
        if (opens_shared || !algebra.met_shared || algebra.is_too_large)
            return NO_NODE;
    }
}
