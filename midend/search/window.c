/* Chooses what a search looks at. The nodes under the root are gathered to a bounded depth. Those whose operands
 * have no bearing on the rest then become inputs, so that what is left is where values meet again. */
#include "search/window.h"

#include "analysis/transfer.h"
#include "ir/constant.h"

enum { MAX_DEPTH = 13, SHARED_DEPTH = 3, MAX_SURVEYED = 24, MAX_SURVEYED_INPUTS = 7, MAX_WIDE_INPUTS = 4 };
enum { MAX_FACTOR = 128, MAX_DIVIDEND_BITS = 16, LEAST_PLAIN_CHAIN = 3 };

typedef uint32_t NodeSet;

/* The nodes that are not constants, operands first. */
typedef struct {
    Function *fn;
    Type type;
    unsigned count, input_count;
    NodeSet inputs;
    NodeSet in_reach; /* the inputs that lie under no other */
    NodeSet shared;   /* met more than once */
    NodeId nodes[MAX_SURVEYED];
    NodeSet operands[MAX_SURVEYED], below[MAX_SURVEYED], users[MAX_SURVEYED];
} Survey;

static bool is_shift(Opcode op) { return op >= OP_SHL && op <= OP_FSHR; }
static bool is_several(NodeSet set) { return set & (set - 1); }

/* ---- The survey ---- */

static bool has_plain_lanes(Type type, Type root)
{
    unsigned width = lane_bits(type);
    return !is_pointer(type) && width <= 64 && is_power_of_two(width) && with_lane_type(root, type) == type;
}

static bool can_open(Function *fn, NodeId id, Type root)
{
    Opcode op = node_op(fn, id);
    if (!has_circuit(op) || is_pinned(fn, id))
        return false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId value = operand(fn, id, i);
        if (!has_plain_lanes(node_type(fn, value), root) || (is_constant(fn, value) && !is_simple_constant(fn, value)))
            return false;
    }
    /* The diagram of a product or a quotient grows with the constant. */
    if (op < OP_MUL || op > OP_SREM)
        return true;
    NodeId factor = operand(fn, id, 1);
    if (is_constant(fn, factor) && is_power_of_two(fn->nodes[factor].immediate))
        return true;
    if (!is_constant(fn, factor) || signed_constant(fn, factor) < -MAX_FACTOR ||
        signed_constant(fn, factor) > MAX_FACTOR)
        return false;
    ValueFacts facts = facts_of(fn, operand(fn, id, 0));
    return op == OP_MUL || facts.width - known_sign_bits(&facts) <= MAX_DIVIDEND_BITS;
}

/* The node's place, as a set of one; or the empty set if there is no room. */
static NodeSet survey_node(Survey *survey, NodeId id, unsigned depth)
{
    Function *fn = survey->fn;
    for (unsigned i = 0; i < survey->count; i++) {
        if (survey->nodes[i] == id) {
            survey->shared |= 1U << i;
            return 1U << i;
        }
    }
    NodeSet operands = 0, below = 0;
    bool is_open = depth < MAX_DEPTH && can_open(fn, id, survey->type);
    for (uint32_t i = 0; is_open && i < operand_count(fn, id); i++) {
        NodeId value = operand(fn, id, i);
        if (is_constant(fn, value))
            continue;
        NodeSet found =
            survey_node(survey, value, depth + (survey->input_count > 1 && !has_one_use(fn, value) ? SHARED_DEPTH : 1));
        if (!found)
            return 0;
        operands |= found;
        below |= survey->below[__builtin_ctz(found)];
    }
    survey->input_count += !is_open;
    if (survey->count == MAX_SURVEYED || survey->input_count > MAX_SURVEYED_INPUTS)
        return 0;
    NodeSet self = 1U << survey->count;
    for (NodeSet rest = operands; rest; rest &= rest - 1)
        survey->users[__builtin_ctz(rest)] |= self;
    survey->inputs |= is_open ? 0 : self;
    survey->nodes[survey->count] = id;
    survey->operands[survey->count] = operands;
    survey->users[survey->count] = 0;
    survey->below[survey->count++] = below | self;
    return self;
}

/* As survey_node, but a condition that shares nothing with the rest is left out. */
static NodeSet survey_given(Survey *survey, NodeId given)
{
    if (node_type(survey->fn, given) != with_lane_type(survey->type, TYPE_I1))
        return 0;
    Survey before = *survey;
    NodeSet found = survey_node(survey, given, 0);
    if (found && survey->below[__builtin_ctz(found)] & low_mask(before.count))
        return found;
    *survey = before;
    return 0;
}

static bool operands_meet(const Survey *survey, unsigned index)
{
    NodeSet seen = 0;
    for (NodeSet rest = survey->operands[index]; rest; rest &= rest - 1) {
        if (seen & survey->below[__builtin_ctz(rest)])
            return true;
        seen |= survey->below[__builtin_ctz(rest)];
    }
    return false;
}

static bool are_truth_values(const Survey *survey, NodeSet set)
{
    for (; set; set &= set - 1)
        if (facts_of(survey->fn, survey->nodes[__builtin_ctz(set)]).unsigned_max > 1)
            return false;
    return true;
}

/* Whether a node that alone uses all that is under it is better taken for an input. */
static bool is_better_closed(const Survey *survey, unsigned index, NodeSet under)
{
    const Function *fn = survey->fn;
    NodeId id = survey->nodes[index];
    if (node_op(fn, id) == OP_ZEXT || node_op(fn, id) == OP_SEXT)
        return false;
    bool is_round = !is_several(survey->in_reach) && !(survey->in_reach & ~under) && operands_meet(survey, index);
    if ((!has_one_use(fn, id) && !is_round) || lane_bits(node_type(fn, id)) == 1)
        return true;
    /* These keep each bit in its place, or only steer a constant, so they cost a proof little. */
    bool is_gate = (node_op(fn, id) >= OP_AND && node_op(fn, id) <= OP_XOR) ||
                   (is_shift(node_op(fn, id)) && is_constant(fn, operand(fn, id, 0)));
    return (is_several(under & survey->inputs) || (survey->in_reach & ~under && !is_gate)) &&
           !(under & survey->shared & ~survey->operands[index] || operands_meet(survey, index)) &&
           !are_truth_values(survey, under & survey->inputs);
}

/* Returns the nodes that are left under the `roots`. */
static NodeSet close_independent_nodes(Survey *survey, NodeSet roots)
{
    NodeSet users_below[MAX_SURVEYED], left = 0;
    survey->in_reach = survey->inputs;
    for (unsigned i = 0; i < survey->count; i++) {
        NodeSet self = 1U << i, under = 0;
        users_below[i] = 0;
        for (NodeSet rest = survey->operands[i]; rest; rest &= rest - 1) {
            unsigned k = (unsigned)__builtin_ctz(rest);
            under |= survey->below[k];
            users_below[i] |= users_below[k] | survey->users[k];
        }
        bool is_independent = under && !(users_below[i] & ~(under | self)) && !(roots & (under | self));
        if (is_independent && is_better_closed(survey, i, under)) {
            survey->inputs |= self;
            survey->in_reach = (survey->in_reach & ~under) | self;
            survey->operands[i] = users_below[i] = under = 0;
        }
        survey->below[i] = under | self;
        left |= roots & self ? under | self : 0;
    }
    return left;
}

/* The root and the nodes that go with it. */
static NodeSet find_freed(const Survey *survey, unsigned root)
{
    const Function *fn = survey->fn;
    NodeSet freed = 1U << root;
    for (unsigned i = root; i-- > 0;) {
        if (!(survey->below[root] >> i & 1) || survey->inputs >> i & 1 ||
            survey->users[i] & survey->below[root] & ~freed)
            continue;
        uint32_t uses = fn->nodes[survey->nodes[i]].use_count;
        for (NodeSet rest = survey->users[i] & freed; rest; rest &= rest - 1) {
            NodeId user = survey->nodes[__builtin_ctz(rest)];
            for (uint32_t k = 0; k < operand_count(fn, user); k++)
                uses -= operand(fn, user, k) == survey->nodes[i];
        }
        freed |= uses == 0 ? 1U << i : 0;
    }
    return freed;
}

static unsigned count_operations(const Survey *survey, NodeSet set)
{
    unsigned count = 0;
    for (set &= ~survey->inputs; set; set &= set - 1)
        count += !is_cast(node_op(survey->fn, survey->nodes[__builtin_ctz(set)]));
    return count;
}

/* Rules know each pair of masks, sums, comparisons and constant shifts, so a short chain of only those hides nothing.
 */
static unsigned weight_of(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    bool is_plain = op <= OP_XOR || is_integer_comparison(op) || (is_shift(op) && is_constant(fn, operand(fn, id, 1)));
    return is_cast(op) ? 0 : is_plain ? 1 : 2;
}

static bool is_promising(const Survey *survey, unsigned root, NodeSet freed)
{
    const Function *fn = survey->fn;
    NodeSet inputs = survey->below[root] & survey->inputs;
    bool is_shift_and_merge = __builtin_popcount(freed) == 2 && node_op(fn, survey->nodes[root]) <= OP_XOR &&
                              is_shift(node_op(fn, survey->nodes[__builtin_ctz(freed)]));
    if (operands_meet(survey, root))
        return !is_shift_and_merge;
    if (is_several(inputs) && (is_several(survey->operands[root]) || !(survey->shared & survey->below[root] & ~freed)))
        return __builtin_popcount(freed) >= LEAST_PLAIN_CHAIN && are_truth_values(survey, inputs);
    unsigned length = 0;
    for (NodeSet rest = freed; rest; rest &= rest - 1) {
        unsigned index = (unsigned)__builtin_ctz(rest);
        length += weight_of(fn, survey->nodes[index]) + operands_meet(survey, index);
    }
    return length >= LEAST_PLAIN_CHAIN && is_several(freed);
}

/* ---- From the survey to the window ---- */

static PartId part_for(Window *window, NodeId id)
{
    for (unsigned i = window->part_count; i-- > 1;)
        if (window->parts[i].node == id)
            return (PartId)i;
    PartId constant = add_constant(window, node_type(window->fn, id), window->fn->nodes[id].immediate);
    window->parts[constant].node = id;
    return constant;
}

static PartId copy_node(Window *window, NodeId id, bool is_input)
{
    Function *fn = window->fn;
    PartId operands[3] = {NO_PART};
    for (uint32_t i = 0; !is_input && i < operand_count(fn, id); i++)
        operands[i] = part_for(window, operand(fn, id, i));
    PartId made = (PartId)window->part_count;
    Part *part = new_part(window, is_input ? OP_NONE : node_op(fn, id), node_type(fn, id));
    memcpy(part->operands, operands, sizeof operands);
    part->node = id;
    part->flags = is_input ? 0 : fn->nodes[id].flags & POISON_FLAGS;
    if (is_input) {
        window->facts[window->input_count] = facts_of(fn, id);
        window->inputs[window->input_count++] = made;
    }
    return made;
}

static void mark_counts(Window *window)
{
    for (unsigned i = window->own_count; i-- > 1;) {
        const Part *part = &window->parts[i];
        if (is_shift(part->op))
            window->parts[part->operands[part->op <= OP_ASHR ? 1 : 2]].is_count = true;
        for (unsigned k = 0; part->is_count && k < COUNT_OF(part->operands) && part->operands[k]; k++)
            window->parts[part->operands[k]].is_count = true;
    }
}

static void fill_window(Window *window, const Survey *survey, NodeSet left, unsigned root, NodeSet freed)
{
    unsigned own_costs[MAX_SURVEYED];
    window->part_count = window->input_count = window->sample_count = 0;
    new_part(window, OP_NONE, TYPE_VOID);
    for (; left; left &= left - 1) {
        unsigned index = (unsigned)__builtin_ctz(left);
        Part *part = &window->parts[copy_node(window, survey->nodes[index], survey->inputs >> index & 1)];
        part->is_usable = index != root && survey->below[root] >> index & 1;
        own_costs[index] = cost_of_operation(window, part);
        for (NodeSet rest = freed >> index & 1 ? survey->below[index] & freed : 0; rest; rest &= rest - 1)
            part->cost = (uint16_t)(part->cost + own_costs[__builtin_ctz(rest)]);
    }
    window->own_count = window->part_count;
    window->root = part_for(window, survey->nodes[root]);
    window->matters = NEVER;
    mark_counts(window);
}

static bool has_few_inputs(const Survey *survey, NodeSet inputs)
{
    unsigned wide_count = 0;
    for (NodeSet rest = inputs; rest; rest &= rest - 1)
        wide_count += lane_bits(node_type(survey->fn, survey->nodes[__builtin_ctz(rest)])) > 1;
    return __builtin_popcount(inputs) <= MAX_INPUTS && wide_count <= MAX_WIDE_INPUTS;
}

/* The weight of the operations that go with a node for sure, and one more for each value below them that may be
 * met again. `met` has a bit for each of those, by its number. */
static unsigned weigh_own_operations(const Function *fn, NodeId id, uint64_t *met, unsigned depth)
{
    unsigned weight = weight_of(fn, id);
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId value = operand(fn, id, i);
        bool can_open = has_circuit(node_op(fn, value)) && !is_pinned(fn, value);
        if (can_open && has_one_use(fn, value)) {
            weight += depth ? weigh_own_operations(fn, value, met, depth - 1) : LEAST_PLAIN_CHAIN;
        } else if (!is_constant(fn, value)) {
            weight += *met >> value % 64 & 1 || can_open;
            *met |= (uint64_t)1 << value % 64;
        }
    }
    return weight;
}

bool open_window(Window *window, Function *fn, NodeId root, const NodeId *given, unsigned given_count)
{
    Survey survey;
    survey.fn = fn;
    survey.type = node_type(fn, root);
    survey.count = survey.input_count = survey.inputs = survey.shared = 0;
    /* Most nodes are turned away here, before the cost of a survey. */
    if (!has_circuit(node_op(fn, root)) ||
        (!given_count && weigh_own_operations(fn, root, &(uint64_t){0}, LEAST_PLAIN_CHAIN) < LEAST_PLAIN_CHAIN) ||
        !has_plain_lanes(survey.type, survey.type) || !can_open(fn, root, survey.type))
        return false;
    NodeSet roots = survey_node(&survey, root, 0);
    if (!roots)
        return false;
    unsigned index = survey.count - 1;
    NodeId bearing[MAX_GIVEN];
    unsigned bearing_count = 0;
    for (unsigned i = 0; i < given_count && bearing_count < MAX_GIVEN; i++) {
        NodeSet found = survey_given(&survey, given[i]);
        roots |= found;
        if (found)
            bearing[bearing_count++] = given[i];
    }
    if (given_count && !bearing_count)
        return false;
    /* An equality says enough for one operation to vanish. */
    bool needs_several = !given_count || node_op(fn, bearing[0]) != OP_EQ;
    if (needs_several && !is_several(survey.below[index] & ~survey.inputs))
        return false;
    NodeSet left = close_independent_nodes(&survey, roots), freed = find_freed(&survey, index);
    bool is_worth_it = given_count ? !needs_several || count_operations(&survey, survey.below[index]) > 1
                                   : is_promising(&survey, index, freed);
    if (!is_worth_it || !has_few_inputs(&survey, left & survey.inputs))
        return false;
    window->fn = fn;
    window->type = survey.type;
    fill_window(window, &survey, left, index, freed);
    for (window->given_count = 0; window->given_count < bearing_count; window->given_count++)
        window->given[window->given_count] = part_for(window, bearing[window->given_count]);
    return true;
}
