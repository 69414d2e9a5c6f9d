/* Learns from a known value by running the operations that made it backward, a few steps down. A lesson is laid over
 * the node's own facts, and the cached facts of its users are dropped when it comes and when it goes. Phis are worked
 * out beforehand and then left alone, since their operands belong to other places. */
#include "analysis/conditions.h"

#include "analysis/fact_cache.h"
#include "analysis/transfer.h"
#include "ir/constant.h"

/* A lesson costs time for each use of its node, so values that are used everywhere get none. */
enum { MAX_LEARNING_DEPTH = 6, MAX_USES = 100, TOUCH_DEPTH = 3 };

Conditions open_conditions(Function *fn, Arena *arena)
{
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_PHI (fn, block, phi)
            if (is_integer(node_type(fn, phi)))
                facts_of(fn, phi);
    Conditions conditions = {.fn = fn, .arena = arena, .node_limit = 2 * fn->node_count};
    conditions.local = arena_array(arena, const ValueFacts *, conditions.node_limit);
    fact_cache(fn)->local = conditions.local;
    fn->facts->local_count = conditions.node_limit;
    return conditions;
}

void close_conditions(Conditions *conditions)
{
    Facts *cache = conditions->fn->facts;
    cache->local = NULL;
    cache->local_count = 0;
    memset(cache->sight, 0, cache->capacity);
}

/* A phi's entry is never worked out again here, so it is changed in place. */
static void set_local_facts(Conditions *conditions, NodeId id, const ValueFacts *facts)
{
    Function *fn = conditions->fn;
    forget_facts(fn, id);
    conditions->local[id] = facts;
    if (node_op(fn, id) == OP_PHI) {
        fn->facts->entries[id] = *facts;
        fn->facts->sight[id] = UINT8_MAX;
    }
}

void retract_lessons(Conditions *conditions, uint32_t count)
{
    while (conditions->lessons.count > count) {
        Lesson lesson = list_pop(&conditions->lessons);
        set_local_facts(conditions, lesson.id, lesson.outer);
        if (lesson.is_first)
            conditions->local[lesson.id] = NULL;
    }
}

static bool is_touched(const Conditions *conditions, NodeId id, unsigned depth)
{
    const Function *fn = conditions->fn;
    if (id < conditions->node_limit && conditions->local[id])
        return true;
    for (uint32_t i = 0; depth > 0 && i < operand_count(fn, id) && (depth == TOUCH_DEPTH || !is_pinned(fn, id)); i++)
        if (is_touched(conditions, operand(fn, id, i), depth - 1))
            return true;
    return false;
}

bool is_touched_by_conditions(const Conditions *conditions, NodeId id)
{
    return conditions->lessons.count > 0 && is_touched(conditions, id, TOUCH_DEPTH);
}

/* Adds `facts` to what is known, and leaves the sum in them. False if that is nothing new, or is impossible. */
static bool record(Conditions *conditions, NodeId id, ValueFacts *facts)
{
    Function *fn = conditions->fn;
    if (id >= conditions->node_limit || is_constant(fn, id) || fn->nodes[id].use_count > MAX_USES ||
        is_vector(node_type(fn, id)))
        return false;
    ValueFacts both[2] = {facts_of(fn, id)};
    both[1] = both[0];
    if (!meet_facts(&both[1], facts) || !are_facts_weaker(&both[0], &both[1]))
        return false;
    const ValueFacts *kept = arena_copy(conditions->arena, both, sizeof both);
    /* The node's present facts may rest on lessons about its operands, which can be retracted sooner than its own. */
    const ValueFacts *earlier = conditions->local[id];
    list_push(conditions->arena, &conditions->lessons, (Lesson){id, !earlier, earlier ? earlier : &kept[0]});
    set_local_facts(conditions, id, &kept[1]);
    *facts = both[1];
    return true;
}

/* The ways that two values may stand, as a set: those for which a comparison is true. Integers are equal, or in one
 * of four pairs of signed and unsigned orders; floats are equal, less, greater or unordered. */
static unsigned true_outcomes(Opcode op, bool is_swapped)
{
    enum { EQUAL = 1, LESS = 2, GREATER = 4, ONLY_SIGNED_LESS = 8, ONLY_UNSIGNED_LESS = 16, UNORDERED = 32 };
    unsigned less = is_swapped ? GREATER : LESS,
             unsigned_less = less | (is_swapped ? ONLY_SIGNED_LESS : ONLY_UNSIGNED_LESS);
    unsigned signed_less = less | (is_swapped ? ONLY_UNSIGNED_LESS : ONLY_SIGNED_LESS), apart = LESS | GREATER;
    const unsigned outcomes[] = {
        EQUAL,
        apart | ONLY_SIGNED_LESS | ONLY_UNSIGNED_LESS,
        unsigned_less,
        unsigned_less | EQUAL,
        signed_less,
        signed_less | EQUAL,
        EQUAL,
        apart,
        less,
        less | EQUAL,
        apart | EQUAL,
        UNORDERED | EQUAL,
        UNORDERED | apart,
        UNORDERED | less,
        UNORDERED | less | EQUAL,
        UNORDERED,
    };
    return outcomes[is_integer_comparison(op) ? op - OP_EQ : op - OP_FOEQ + (OP_SLE + 1 - OP_EQ)];
}

static bool is_float_comparison(Opcode op) { return op >= OP_FOEQ && op <= OP_FUNO; }

/* The outcomes for which `test` is true, if it compares the same two values as `known`; or else 0. */
static unsigned related_outcomes(const Function *fn, NodeId test, NodeId known)
{
    Opcode op = node_op(fn, test);
    if (!is_integer_comparison(op) && !is_float_comparison(op))
        return 0;
    bool is_swapped = operand(fn, test, 0) != operand(fn, known, 0);
    bool is_related = operand(fn, test, is_swapped) == operand(fn, known, 0) &&
                      operand(fn, test, !is_swapped) == operand(fn, known, 1);
    return is_related ? true_outcomes(op, is_swapped) : 0;
}

/* All that is known of the two values, `known` included, may decide their other comparisons. */
static void decide_comparisons(Conditions *conditions, NodeId known)
{
    Function *fn = conditions->fn;
    NodeId left = operand(fn, known, 0), right = operand(fn, known, 1);
    NodeId rarer = fn->nodes[left].use_count < fn->nodes[right].use_count ? left : right;
    if (fn->nodes[rarer].use_count > MAX_USES || has_one_use(fn, rarer))
        return;
    unsigned possible = is_integer_comparison(node_op(fn, known))
                            ? true_outcomes(OP_EQ, false) | true_outcomes(OP_NE, false)
                            : true_outcomes(OP_FORD, false) | true_outcomes(OP_FUNO, false);
    FOR_EACH_USE (fn, rarer, use) {
        NodeId test = fn->uses[use].user;
        unsigned outcomes =
            test < conditions->node_limit && conditions->local[test] ? related_outcomes(fn, test, known) : 0;
        if (outcomes)
            possible &= conditions->local[test]->unsigned_min ? outcomes : ~outcomes;
    }
    FOR_EACH_USE (fn, rarer, use) {
        unsigned outcomes = related_outcomes(fn, fn->uses[use].user, known), agreeing = possible & outcomes;
        if (outcomes && (agreeing == 0 || agreeing == possible))
            record(conditions, fn->uses[use].user, (ValueFacts[]){exact_facts(agreeing != 0, 1)});
    }
}

static void learn(Conditions *conditions, NodeId id, ValueFacts facts, unsigned depth);

/* Whether anything but the condition itself could gain from a lesson about the node. */
static bool is_worth_learning(const Function *fn, NodeId id, unsigned depth)
{
    if (is_constant(fn, id) || !has_one_use(fn, id))
        return !is_constant(fn, id);
    for (uint32_t i = 0; depth > 0 && i < operand_count(fn, id) && !is_pinned(fn, id); i++)
        if (is_worth_learning(fn, operand(fn, id, i), depth - 1))
            return true;
    return false;
}

/* The classes of one side for which a test of floats can have the known result. */
static uint16_t fitting_classes(Opcode op, ValueFacts operands[2], unsigned side, bool is_true)
{
    uint16_t all = operands[side].float_classes, fitting = 0;
    for (unsigned rest = all; rest; rest &= rest - 1) {
        operands[side].float_classes = (uint16_t)(rest & -rest);
        ValueFacts result = transfer_facts(op, 0, TYPE_I1, operands, 2);
        fitting |= (is_true ? result.unsigned_max : !result.unsigned_min) ? operands[side].float_classes : 0;
    }
    operands[side].float_classes = all;
    return fitting;
}

static void learn_from_test(Conditions *conditions, NodeId id, bool is_true, unsigned depth)
{
    Function *fn = conditions->fn;
    Opcode op = node_op(fn, id);
    if (op != OP_FCLASS)
        decide_comparisons(conditions, id);
    ValueFacts operands[2] = {facts_of(fn, operand(fn, id, 0)), facts_of(fn, operand(fn, id, 1))};
    for (unsigned side = 0; side < 2; side++) {
        ValueFacts narrowed = operands[side];
        if (!is_worth_learning(fn, operand(fn, id, side), depth))
            continue;
        if (!is_integer_comparison(op))
            narrowed.float_classes = fitting_classes(op, operands, side, is_true);
        else if (!narrow_by_comparison(&narrowed, is_true ? op : opposite_comparison(op), &operands[!side],
                                       side == is_true))
            return;
        learn(conditions, operand(fn, id, side), narrowed, depth);
    }
}

static bool is_decrement_of(const Function *fn, NodeId id, NodeId value)
{
    return node_op(fn, id) == OP_ADD && operand(fn, id, 0) == value &&
           is_constant_equal_to(fn, operand(fn, id, 1), low_mask(lane_bits(node_type(fn, id))));
}

/* What a known result says of one operand. */
static ValueFacts invert(Function *fn, NodeId id, const ValueFacts *result, unsigned index)
{
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, operand(fn, id, index));
    ValueFacts facts = unknown_facts(lane_bits(type)), pair[2] = {*result, facts};
    if (operand_count(fn, id) == 2)
        pair[1] = facts_of(fn, operand(fn, id, !index));
    switch (op) {
    case OP_AND:
        facts.ones = result->ones;
        facts.zeros = result->zeros & pair[1].ones;
        facts.unsigned_min = result->unsigned_min;
        facts.has_one_bit_at_most =
            result->unsigned_max == 0 && is_decrement_of(fn, operand(fn, id, !index), operand(fn, id, index));
        return facts;
    case OP_OR:
        facts.zeros = result->zeros;
        facts.ones = result->ones & pair[1].zeros;
        facts.unsigned_max = result->unsigned_max;
        return facts;
    case OP_XOR:
    case OP_ADD:
        return transfer_facts(op == OP_ADD ? OP_SUB : OP_XOR, fn->nodes[id].flags & (FLAG_NSW | FLAG_NUW), type, pair,
                              2);
    case OP_SUB:
        return index == 0 ? transfer_facts(OP_ADD, 0, type, pair, 2)
                          : transfer_facts(OP_SUB, 0, type, (ValueFacts[]){pair[1], pair[0]}, 2);
    case OP_LSHR:
    case OP_ASHR:
        if (index == 0 && is_known_constant(&pair[1]) && pair[1].ones < facts.width) {
            facts.zeros = result->zeros << pair[1].ones & facts.unsigned_max;
            facts.ones = result->ones << pair[1].ones & facts.unsigned_max;
        }
        return facts;
    case OP_TRUNC:
        facts.zeros = result->zeros;
        facts.ones = result->ones;
        return facts;
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT: return transfer_facts(OP_TRUNC, 0, type, pair, 1);
    case OP_POPCOUNT:
        facts.has_one_bit_at_most = result->unsigned_max <= 1;
        facts.unsigned_min = result->unsigned_min > 0;
        return facts;
    default: return facts;
    }
}

static void learn(Conditions *conditions, NodeId id, ValueFacts facts, unsigned depth)
{
    Function *fn = conditions->fn;
    if (!record(conditions, id, &facts) || depth-- == 0 || is_pinned(fn, id))
        return;
    Opcode op = node_op(fn, id);
    if (is_integer_comparison(op) || is_float_comparison(op) || op == OP_FCLASS) {
        learn_from_test(conditions, id, facts.unsigned_min, depth);
    } else if (op == OP_SELECT) {
        /* If one arm cannot be the value, the other was chosen. */
        for (unsigned arm = 1; arm <= 2; arm++)
            if (!meet_facts((ValueFacts[]){facts_of(fn, operand(fn, id, 3 - arm))}, &facts)) {
                learn(conditions, operand(fn, id, 0), exact_facts(arm == 1, 1), depth);
                learn(conditions, operand(fn, id, arm), facts, depth);
            }
    } else if (op < OP_GENERIC_COUNT && facts.width <= 64) {
        for (unsigned i = 0; i < operand_count(fn, id); i++)
            if (is_worth_learning(fn, operand(fn, id, i), depth) && lane_bits(node_type(fn, operand(fn, id, i))) <= 64)
                learn(conditions, operand(fn, id, i), invert(fn, id, &facts, i), depth);
    }
}

void assume_value(Conditions *conditions, NodeId id, uint64_t value)
{
    if (is_worth_learning(conditions->fn, id, MAX_LEARNING_DEPTH))
        learn(conditions, id, exact_facts(value, lane_bits(node_type(conditions->fn, id))), MAX_LEARNING_DEPTH);
}
