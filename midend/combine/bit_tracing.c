/* Finds byte swaps, bit reversals, rotates, population counts and wide loads that are spelled with shifts, masks and
 * sums. Each value in such a tree is a weighted sum of the bits of one source: moving bits leaves weights that are
 * distinct powers of two, and counting them leaves weights of one. Looks at a bounded number of nodes. */
#include "analysis/address.h"
#include "analysis/alias.h"
#include "combine/engine.h"

enum {
    MAX_TRACED = 64,
    MAX_EDGE = 12,
    MAX_BITS = 64,
    MAX_LOAD_DISTANCE = 32,
    /* Where a target lacks these they are long sequences, so a short tree is left alone. */
    BIT_REVERSAL_COST = 10,
    POPULATION_COUNT_COST = 7,
};

/* ---- The tree ---- */

/* The nodes that only the root needs, users before operands, and the edge of that region. */
typedef struct {
    NodeId nodes[MAX_TRACED], edge[MAX_EDGE];
    uint32_t unseen_uses[MAX_EDGE];
    unsigned count, edge_count;
    bool has_mixed; /* bits from two places have met, or have been reordered */
} Tree;

/* How many of its operands carry the traced bits; none if the node cannot be traced. */
static unsigned count_inputs(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR: return is_constant(fn, operand(fn, id, 0)) || is_constant(fn, operand(fn, id, 1)) ? 0 : 2;
    case OP_FSHL: return is_simple_constant(fn, operand(fn, id, 2)) ? 2 : 0;
    case OP_MUL:
    case OP_AND:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return is_simple_constant(fn, operand(fn, id, 1));
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BSWAP:
    case OP_BITREVERSE: return lane_bits(node_type(fn, operand(fn, id, 0))) <= MAX_BITS;
    default: return 0;
    }
}

/* False if the tree can no longer have one source. */
static bool add_to_edge(const Function *fn, Tree *tree, NodeId id)
{
    bool is_final = !count_inputs(fn, id) && node_op(fn, id) != OP_LOAD;
    for (unsigned i = 0; i < tree->edge_count; i++) {
        if (tree->edge[i] == id) {
            tree->unseen_uses[i]--;
            return true;
        }
        if (is_final && !count_inputs(fn, tree->edge[i]) && node_op(fn, tree->edge[i]) != OP_LOAD)
            return false;
    }
    if (tree->edge_count == MAX_EDGE)
        return false;
    tree->edge[tree->edge_count] = id;
    tree->unseen_uses[tree->edge_count++] = fn->nodes[id].use_count - 1;
    return true;
}

typedef enum { GROWN, COMPLETE, HOPELESS } Growth;

/* Takes in a node of the edge whose users are all inside. */
static Growth grow(const Function *fn, Tree *tree)
{
    for (unsigned i = tree->edge_count; i-- > 0 && tree->count < MAX_TRACED;) {
        NodeId id = tree->edge[i];
        unsigned inputs = tree->unseen_uses[i] ? 0 : count_inputs(fn, id);
        if (!inputs)
            continue;
        tree->edge[i] = tree->edge[--tree->edge_count];
        tree->unseen_uses[i] = tree->unseen_uses[tree->edge_count];
        tree->nodes[tree->count++] = id;
        tree->has_mixed |= inputs == 2 || node_op(fn, id) == OP_BSWAP || node_op(fn, id) == OP_BITREVERSE;
        for (unsigned k = 0; k < inputs; k++)
            if (!add_to_edge(fn, tree, operand(fn, id, k)))
                return HOPELESS;
        return GROWN;
    }
    return COMPLETE;
}

/* ---- Weights ---- */

/* A value, as what each bit of the source adds to it. Weights wrap at the value's width. */
typedef struct {
    uint64_t of_bit[MAX_BITS];
} Weights;

/* The bits that the value may have, if each is a copy of one source bit. Otherwise false. */
static bool find_copied_bits(const Weights *weights, uint64_t *bits)
{
    uint64_t shared = 0;
    *bits = 0;
    for (unsigned i = 0; i < MAX_BITS; i++) {
        shared |= *bits & weights->of_bit[i];
        *bits |= weights->of_bit[i];
    }
    return !shared;
}

/* Whether the sum never carries out of any of these bits, so that it can be cut there, weight by weight. */
static bool never_carries(const Weights *weights, uint64_t out_of)
{
    for (; out_of; out_of &= out_of - 1) {
        uint64_t mask = out_of ^ (out_of - 1);
        Wide total = 0;
        for (unsigned i = 0; i < MAX_BITS; i++)
            total += weights->of_bit[i] & mask;
        if (total > mask)
            return false;
    }
    return true;
}

static uint64_t reverse_units(uint64_t value, unsigned width, unsigned unit)
{
    uint64_t reversed = 0;
    for (; value; value &= value - 1)
        reversed |= (uint64_t)1 << (width - unit - (__builtin_ctzll(value) & -unit) + __builtin_ctzll(value) % unit);
    return reversed;
}

/* Whether the operation gives the sum of what it makes of each weight. */
static bool is_linear_here(Opcode op, const Weights *left, const Weights *right, uint64_t constant, unsigned width)
{
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL || op == OP_TRUNC)
        return true;
    uint64_t left_bits, right_bits, top = (uint64_t)1 << (width - 1);
    bool is_copy = find_copied_bits(left, &left_bits);
    switch (op) {
    case OP_OR:
    case OP_XOR: return is_copy && find_copied_bits(right, &right_bits) && !(left_bits & right_bits);
    case OP_FSHL: return is_copy && find_copied_bits(right, &right_bits);
    case OP_AND: return is_copy || never_carries(left, (constant ^ constant >> 1) & (top - 1));
    case OP_LSHR: return is_copy || never_carries(left, top | (uint64_t)1 << constant >> 1);
    case OP_ZEXT: return is_copy || never_carries(left, top);
    default: return is_copy;
    }
}

/* `width` is that of the operands. */
static uint64_t weigh(Opcode op, uint64_t left, uint64_t right, uint64_t constant, unsigned width)
{
    switch (op) {
    case OP_ADD:
    case OP_OR:
    case OP_XOR: return left + right;
    case OP_SUB: return left - right;
    case OP_MUL: return left * constant;
    case OP_AND: return left & constant;
    case OP_SHL: return left << constant;
    case OP_LSHR: return left >> constant;
    case OP_ASHR: return (uint64_t)(sign_extend(left, width) >> constant);
    case OP_SEXT: return (uint64_t)sign_extend(left, width);
    case OP_FSHL: return left << constant | right >> 1 >> (width - 1 - constant);
    case OP_BSWAP: return reverse_units(left, width, 8);
    case OP_BITREVERSE: return reverse_units(left, width, 1);
    default: return left;
    }
}

/* The nodes whose bits, end to end, are the source. */
typedef struct {
    const NodeId *parts;
    unsigned first_bits[MAX_EDGE];
    unsigned count, width;
} Source;

/* One node's operation. Its inputs are places in a list of the tree's nodes, followed by the source's parts. */
typedef struct {
    Opcode op;
    unsigned left, right, width;
    uint64_t constant, mask;
} Step;

static Step read_step(const Function *fn, const NodeId *ids, unsigned index)
{
    NodeId id = ids[index], first = operand(fn, id, 0), last = operand(fn, id, operand_count(fn, id) - 1);
    Step step = {node_op(fn, id),
                 index + 1,
                 index + 1,
                 lane_bits(node_type(fn, first)),
                 0,
                 low_mask(lane_bits(node_type(fn, id)))};
    step.constant = is_constant(fn, last) ? fn->nodes[last].immediate : 0;
    while (ids[step.left] != first)
        step.left++;
    for (NodeId second = operand(fn, id, count_inputs(fn, id) - 1); ids[step.right] != second;)
        step.right++;
    return step;
}

/* Lists the first `count` nodes of the tree. Most trees fail here, cheaply: with all the source's bits set, the two
 * sides of an `or` or `xor` overlap. */
static bool read_steps(const Function *fn, const Tree *tree, unsigned count, const Source *source, Step *steps)
{
    NodeId ids[MAX_TRACED + MAX_EDGE];
    uint64_t values[MAX_TRACED + MAX_EDGE];
    memcpy(ids, tree->nodes, count * sizeof *ids);
    for (unsigned i = 0; i < source->count; i++) {
        ids[count + i] = source->parts[i];
        values[count + i] = low_mask(lane_bits(node_type(fn, source->parts[i])));
    }
    for (unsigned i = count; i-- > 0;) {
        Step step = steps[i] = read_step(fn, ids, i);
        if ((step.op >= OP_SHL && step.op <= OP_FSHL && step.constant >= step.width) ||
            ((step.op == OP_OR || step.op == OP_XOR) && values[step.left] & values[step.right]))
            return false;
        values[i] = weigh(step.op, values[step.left], values[step.right], step.constant, step.width) & step.mask;
    }
    return true;
}

/* Weighs the first `count` nodes of the tree, which depend on nothing but the source. */
static bool weigh_tree(const Function *fn, const Tree *tree, unsigned count, const Source *source, Weights *root)
{
    Step steps[MAX_TRACED];
    if (!read_steps(fn, tree, count, source, steps))
        return false;
    Weights weights[MAX_TRACED + MAX_EDGE];
    memset(weights, 0, (count + source->count) * sizeof *weights);
    for (unsigned i = 0; i < source->count; i++)
        for (unsigned bit = 0; bit < lane_bits(node_type(fn, source->parts[i])); bit++)
            weights[count + i].of_bit[source->first_bits[i] + bit] = (uint64_t)1 << bit;
    for (unsigned i = count; i-- > 0;) {
        Step step = steps[i];
        const Weights *left = &weights[step.left], *right = &weights[step.right];
        if (!is_linear_here(step.op, left, right, step.constant, step.width))
            return false;
        for (unsigned bit = 0; bit < source->width; bit++)
            if (left->of_bit[bit] | right->of_bit[bit])
                weights[i].of_bit[bit] =
                    weigh(step.op, left->of_bit[bit], right->of_bit[bit], step.constant, step.width) & step.mask;
    }
    *root = weights[0];
    return true;
}

/* ---- What the weights spell ---- */

/* The source is cut to `width`, reordered or counted by `op`, rotated left and shifted right. Then it is resized to the
 * root's type, shifted left and masked. */
typedef struct {
    Opcode op;
    unsigned width, rotation, right, left, cost;
    uint64_t mask;
} Plan;

static unsigned cost_of_order(Opcode op) { return op == OP_BITREVERSE ? BIT_REVERSAL_COST : op == OP_BSWAP; }

static uint64_t planned_weight(const Plan *plan, unsigned bit)
{
    uint64_t weight = bit < plan->width ? (uint64_t)1 << bit : 0;
    weight = weigh(plan->op, weight, 0, 0, plan->width);
    weight = weigh(OP_FSHL, weight, weight, plan->rotation, plan->width) & low_mask(plan->width);
    return weight >> plan->right << plan->left;
}

/* Completes the mask and the cost. False if the plan does not give these weights. */
static bool check_plan(Plan *plan, const Weights *weights, unsigned source_width, unsigned root_width)
{
    uint64_t used = 0, unwanted = 0;
    for (unsigned bit = source_width; bit-- > 0;) {
        uint64_t weight = planned_weight(plan, bit) & low_mask(root_width);
        if (weights->of_bit[bit] && weights->of_bit[bit] != weight)
            return false;
        *(weights->of_bit[bit] ? &used : &unwanted) |= weight;
    }
    plan->mask = unwanted ? used : low_mask(root_width);
    plan->cost = (plan->width != source_width) + (plan->width != root_width) + (plan->rotation != 0) +
                 (plan->right != 0) + (plan->left != 0) + (unwanted != 0) + cost_of_order(plan->op);
    return true;
}

/* The cheapest way to move the bits, if one costs less than `limit`. The top bit in use tells how far they all go. */
static Plan plan_moves(const Weights *weights, unsigned source_width, unsigned root_width, unsigned limit)
{
    static const Opcode orders[] = {OP_NONE, OP_BSWAP, OP_BITREVERSE};
    Plan best = {.cost = limit};
    unsigned last = source_width - 1;
    while (last > 0 && !weights->of_bit[last])
        last--;
    if (!is_power_of_two(weights->of_bit[last]))
        return best;
    for (unsigned width = source_width; width > last && width >= 8; width /= 2) {
        for (size_t i = 0; i < COUNT_OF(orders) && cost_of_order(orders[i]) < best.cost; i++) {
            Plan start = {.op = orders[i], .width = width}, plans[2] = {start, start};
            unsigned from = floor_log2(planned_weight(&start, last)), to = floor_log2(weights->of_bit[last]);
            *(to > from ? &plans[0].left : &plans[0].right) = to > from ? to - from : from - to;
            plans[1].rotation = (to - from) % width;
            for (Plan *plan = plans; plan < plans + 2; plan++)
                if (check_plan(plan, weights, source_width, root_width) && plan->cost < best.cost)
                    best = *plan;
        }
    }
    return best;
}

static NodeId build_moves(Function *fn, const Plan *plan, NodeId value, Type type)
{
    Type working_type = with_lane_type(type, integer_type(plan->width));
    value = build_resize(fn, working_type, value, false);
    if (plan->op)
        value = build_unary(fn, plan->op, value);
    if (plan->rotation)
        value = BUILD(fn, OP_FSHL, working_type, value, value, build_constant(fn, working_type, plan->rotation));
    value = build_resize(fn, type, build_with_integer(fn, OP_LSHR, value, plan->right), false);
    return build_with_integer(fn, OP_AND, build_with_integer(fn, OP_SHL, value, plan->left), (int64_t)plan->mask);
}

/* The source's bits that are counted, if the weights are all 0 or 1. */
static uint64_t counted_bits(const Weights *weights)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < MAX_BITS; i++) {
        if (weights->of_bit[i] > 1)
            return 0;
        bits |= weights->of_bit[i] << i;
    }
    return bits;
}

static NodeId trace_value(Function *fn, const Tree *tree, unsigned count, NodeId value)
{
    Type type = node_type(fn, tree->nodes[0]);
    Source source = {.parts = &value, .count = 1, .width = lane_bits(node_type(fn, value))};
    Weights weights;
    if (!weigh_tree(fn, tree, count, &source, &weights))
        return NO_NODE;
    Plan plan = plan_moves(&weights, source.width, lane_bits(type), count);
    if (plan.cost < count)
        return build_moves(fn, &plan, value, type);
    uint64_t bits = counted_bits(&weights);
    if (count <= POPULATION_COUNT_COST || __builtin_popcountll(bits) < 4)
        return NO_NODE;
    NodeId total = build_unary(fn, OP_POPCOUNT, build_with_integer(fn, OP_AND, value, (int64_t)bits));
    return build_resize(fn, type, total, false);
}

/* ---- Memory as the source ---- */

/* The last of the loads, if they stand close together with no effect between them. */
static NodeId find_last_load(const Function *fn, const NodeId *loads, unsigned count)
{
    NodeId id = loads[0];
    for (unsigned i = 0; i < MAX_LOAD_DISTANCE && fn->nodes[id].previous && !has_effect(fn, fn->nodes[id].previous);
         i++)
        id = fn->nodes[id].previous;
    unsigned found = 0;
    for (unsigned i = 0; i < 2 * MAX_LOAD_DISTANCE && !has_effect(fn, id); i++, id = fn->nodes[id].next) {
        for (unsigned k = 0; k < count; k++)
            found += loads[k] == id;
        if (found == count)
            return id;
    }
    return NO_NODE;
}

/* Lays the loads end to end. Returns the one at the lowest address if they make up one integer. */
static NodeId arrange_loads(const Function *fn, Source *source)
{
    Address first = decompose_address(fn, operand(fn, source->parts[0], 0));
    int64_t offsets[MAX_EDGE];
    unsigned lowest = 0;
    for (unsigned i = 0; i < source->count; i++) {
        Address address = decompose_address(fn, operand(fn, source->parts[i], 0));
        offsets[i] = (int64_t)((uint64_t)address.offset - (uint64_t)first.offset);
        if (!have_same_variable_part(&first, &address) || offsets[i] <= -8 || offsets[i] >= 8)
            return NO_NODE;
        lowest = offsets[i] < offsets[lowest] ? i : lowest;
    }
    Wide covered = 0;
    for (unsigned i = 0; i < source->count; i++) {
        unsigned width = lane_bits(node_type(fn, source->parts[i]));
        source->first_bits[i] = 8 * (unsigned)(offsets[i] - offsets[lowest]);
        source->width += width;
        covered |= width < 8 ? 0 : wide_mask(width) << source->first_bits[i];
    }
    bool is_whole = source->width <= MAX_BITS && is_power_of_two(source->width) && covered == wide_mask(source->width);
    return is_whole ? source->parts[lowest] : NO_NODE;
}

static NodeId trace_loads(Function *fn, const Tree *tree)
{
    Type type = node_type(fn, tree->nodes[0]);
    for (unsigned i = 0; i < tree->edge_count; i++)
        if (tree->unseen_uses[i] || !is_plain(fn, tree->edge[i], OP_LOAD) || is_vector(type))
            return NO_NODE;
    Source source = {.parts = tree->edge, .count = tree->edge_count};
    NodeId lowest = arrange_loads(fn, &source),
           last = lowest ? find_last_load(fn, source.parts, source.count) : NO_NODE;
    Weights weights;
    if (!last || !weigh_tree(fn, tree, tree->count, &source, &weights))
        return NO_NODE;
    Plan plan = plan_moves(&weights, source.width, lane_bits(type), tree->count + 1);
    if (plan.cost > tree->count)
        return NO_NODE;
    Cursor cursor = fn->cursor;
    fn->cursor = before_node(fn, last);
    Access access = {.alignment_log2 = fn->nodes[lowest].access.alignment_log2};
    NodeId whole = build_load(fn, integer_type(source.width), operand(fn, lowest, 0), access);
    fn->cursor = cursor;
    return build_moves(fn, &plan, whole, type);
}

NodeId trace_bits(Function *fn, NodeId id)
{
    unsigned width = lane_bits(node_type(fn, id));
    if (!count_inputs(fn, id) || width < 8 || width > MAX_BITS)
        return NO_NODE;
    /* Wherever the edge shrinks to one node, that node could be the source. */
    NodeId sources[MAX_TRACED];
    unsigned sizes[MAX_TRACED], source_count = 0;
    Tree tree;
    tree.count = tree.unseen_uses[0] = tree.has_mixed = 0;
    tree.edge[0] = id;
    tree.edge_count = 1;
    Growth growth;
    while ((growth = grow(fn, &tree)) == GROWN) {
        if (tree.edge_count == 1 && tree.has_mixed && tree.count > 1) {
            sources[source_count] = tree.edge[0];
            sizes[source_count++] = tree.count;
        }
    }
    NodeId result = growth == COMPLETE && tree.edge_count > 1 ? trace_loads(fn, &tree) : NO_NODE;
    while (!result && source_count-- > 0)
        result = trace_value(fn, &tree, sizes[source_count], sources[source_count]);
    return result;
}
