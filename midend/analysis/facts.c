/* Facts about nodes, on demand. A query looks at most MAX_DEPTH nodes down and caches all that it finds, with a note
 * of how far each entry saw, so a node is worked out at most MAX_DEPTH times between changes.
 *
 * Whatever a cached entry relied on is cached too. So forgetting can follow uses and stop at the first node without
 * an entry, and costs no more than the queries did. It is needed for soundness: a replacement may be less poisonous
 * than the node it replaces, and facts say nothing of poison lanes. */
#include "analysis/fact_cache.h"
#include "analysis/fact_words.h"
#include "analysis/transfer.h"
#include "ir/constant.h"
#include "ir/module.h"

#include <stdlib.h>

enum { MAX_DEPTH = 7, MAX_PHI_OPERANDS = 24, COMPLETE = UINT8_MAX };

/* One node being worked out. */
typedef struct {
    Function *fn;
    NodeId id;
    unsigned depth; /* that its operands may still look down */
    unsigned sight; /* the least among the operands asked so far */
} Query;

static const ValueFacts *look_up(Query *user, NodeId id);

static ValueFacts operand_facts(Query *query, unsigned index)
{
    return *look_up(query, operand(query->fn, query->id, index));
}

static void store(Facts *cache, NodeId id, const ValueFacts *facts, unsigned sight)
{
    cache->entries[id] = *facts;
    cache->sight[id] = (uint8_t)sight;
}

static ValueFacts constant_facts(const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if (is_simple_constant(fn, id) && !is_float(type) && lane_bits(type) <= 64)
        return exact_facts(fn->nodes[id].immediate, lane_bits(type));
    ValueFacts facts = lane_facts(constant_lane(fn, id, 0), type);
    for (unsigned lane = 1; lane < lane_count(type) && !is_simple_constant(fn, id); lane++) {
        ValueFacts other = lane_facts(constant_lane(fn, id, lane), type);
        join_facts(&facts, &other);
    }
    return facts;
}

/* Gives up on each bound that moved, so that a recurrence settles in a few rounds. Returns whether any did. */
static bool widen(ValueFacts *guess, const ValueFacts *next)
{
    ValueFacts joined = *guess, widened = unknown_facts(guess->width);
    join_facts(&joined, next);
    if (!are_facts_weaker(&joined, guess))
        return false;
    uint64_t lost = (joined.zeros ^ guess->zeros) | (joined.ones ^ guess->ones), kept = (lost & -lost) - 1;
    widened.zeros = joined.zeros & kept;
    widened.ones = joined.ones & kept;
    widened.unsigned_min = joined.unsigned_min == guess->unsigned_min ? joined.unsigned_min : 0;
    widened.unsigned_max = joined.unsigned_max == guess->unsigned_max ? joined.unsigned_max : widened.unsigned_max;
    widened.signed_min = joined.signed_min == guess->signed_min ? joined.signed_min
                         : joined.signed_min >= 0               ? 0
                                                                : widened.signed_min;
    widened.signed_max = joined.signed_max == guess->signed_max ? joined.signed_max : widened.signed_max;
    widened.float_classes = joined.float_classes;
    widened.has_one_bit_at_most = joined.has_one_bit_at_most;
    tighten_facts(&widened);
    *guess = widened;
    return true;
}

static bool is_step_of(const Function *fn, NodeId id, NodeId phi)
{
    Opcode op = node_op(fn, id);
    return ((op >= OP_ADD && op <= OP_FDIV) || op == OP_PTRADD) && operand_count(fn, id) == 2 &&
           (operand(fn, id, 0) == phi) != (operand(fn, id, 1) == phi);
}

/* Weakens `guess` until one more step keeps it true, which by induction makes it true of the phi. */
static void settle_recurrence(Query *query, NodeId step, ValueFacts *guess)
{
    enum { MAX_ROUNDS = 4 };
    Function *fn = query->fn;
    unsigned position = operand(fn, step, 1) == query->id;
    ValueFacts operands[2], next;
    operands[!position] = *look_up(query, operand(fn, step, !position));
    bool starts_without_poison = guess->is_never_poison;
    for (unsigned round = 0; round == 0 || widen(guess, &next); round++) {
        if (round >= MAX_ROUNDS)
            *guess = unknown_facts(guess->width);
        operands[position] = *guess;
        operands[position].is_never_poison = starts_without_poison;
        next = transfer_facts(node_op(fn, step), fn->nodes[step].flags, node_type(fn, step), operands, 2);
    }
    guess->is_never_poison = next.is_never_poison;
    store(fn->facts, step, &next, 1);
}

static ValueFacts phi_facts(Query *query)
{
    Function *fn = query->fn;
    NodeId phi = query->id, step = NO_NODE;
    uint32_t count = operand_count(fn, phi);
    ValueFacts facts = unknown_facts(lane_bits(node_type(fn, phi)));
    /* What holds in one place need not hold of the values of an earlier round. */
    if (fn->facts->local || count == 0 || count > MAX_PHI_OPERANDS ||
        count != predecessor_count(fn, fn->nodes[phi].block))
        return facts;
    /* Whatever leads back here meanwhile finds that nothing is known. */
    query->depth /= 2;
    store(fn->facts, phi, &facts, query->depth);
    bool is_first = true;
    for (uint32_t i = 0; i < count; i++) {
        NodeId incoming = operand(fn, phi, i);
        if (incoming == phi || incoming == step)
            continue;
        if (step == NO_NODE && is_step_of(fn, incoming, phi)) {
            step = incoming;
            continue;
        }
        ValueFacts other = *look_up(query, incoming);
        if (is_first)
            facts = other;
        join_facts(&facts, &other);
        is_first = false;
    }
    if (step != NO_NODE)
        settle_recurrence(query, step, &facts);
    query->sight = 0; /* a cycle may have hidden something */
    return facts;
}

/* Each arm is chosen only where the condition allows. */
static void narrow_arms(Query *query, ValueFacts operands[3])
{
    Function *fn = query->fn;
    NodeId condition = operand(fn, query->id, 0);
    Opcode op = node_op(fn, condition);
    if (!is_integer_comparison(op) || !fn->facts->sight[condition])
        return;
    for (unsigned arm = 1; arm <= 2; arm++)
        for (unsigned side = 0; side < 2; side++) {
            if (operand(fn, condition, side) != operand(fn, query->id, arm))
                continue;
            ValueFacts narrowed = operands[arm], other = *look_up(query, operand(fn, condition, !side));
            if (narrow_by_comparison(&narrowed, arm == 1 ? op : opposite_comparison(op), &other, side == (arm == 1)))
                operands[arm] = narrowed;
        }
}

static bool is_negation_of(const Function *fn, NodeId id, NodeId value)
{
    return node_op(fn, id) == OP_SUB && operand(fn, id, 1) == value && is_constant_equal_to(fn, operand(fn, id, 0), 0);
}

/* Adds what follows from two operands being related, which their facts cannot show. */
static void relate_operands(const Function *fn, NodeId id, const ValueFacts *operands, ValueFacts *facts)
{
    const Node *node = &fn->nodes[id];
    NodeId left = operand(fn, id, 0), right = operand(fn, id, 1);
    ValueFacts more = unknown_facts(facts->width);
    if (node->op == OP_AND && is_negation_of(fn, right, left) && fn->facts->sight[right]) {
        more.has_one_bit_at_most = true;
        more.unsigned_min = is_known_nonzero(&operands[0]);
    } else if (left != right || facts->width > 64) {
        return;
    } else if (node->op == OP_MUL) {
        more.zeros = 2 & low_mask(more.width);
        more.signed_min = node->flags & FLAG_NSW ? 0 : more.signed_min;
    } else if (node->op == OP_FMUL) {
        more.float_classes = FLOAT_POSITIVE | (operands[0].float_classes & FLOAT_NAN ? FLOAT_NAN : 0);
    } else if (node->op == OP_FSHL || node->op == OP_FSHR) {
        more.has_one_bit_at_most = operands[0].has_one_bit_at_most;
        more.unsigned_min = is_known_nonzero(&operands[0]);
    }
    more.is_never_poison = facts->is_never_poison;
    if (meet_facts(&more, facts))
        *facts = more;
}

static ValueFacts operation_facts(Query *query)
{
    const Node *node = &query->fn->nodes[query->id];
    ValueFacts operands[MAX_OPERANDS];
    for (unsigned i = 0; i < node->operand_count; i++)
        operands[i] = operand_facts(query, i);
    if (node->op >= OP_GENERIC_COUNT)
        return definition_facts(query->fn, query->id, operands);
    if (node->op == OP_SELECT)
        narrow_arms(query, operands);
    ValueFacts facts = transfer_facts(node->op, node->flags, node->type, operands, node->operand_count);
    if (node->operand_count >= 2)
        relate_operands(query->fn, query->id, operands, &facts);
    return facts;
}

static ValueFacts shuffle_facts(Query *query)
{
    ValueFacts lanes = operand_facts(query, 2);
    unsigned count = lane_count(node_type(query->fn, operand(query->fn, query->id, 0)));
    ValueFacts facts = operand_facts(query, lanes.unsigned_min >= count);
    if (lanes.unsigned_min < count && lanes.unsigned_max >= count) {
        ValueFacts second = operand_facts(query, 1);
        join_facts(&facts, &second);
    }
    return facts;
}

static ValueFacts element_facts(Query *query, bool inserts)
{
    ValueFacts facts = operand_facts(query, 0), index = operand_facts(query, 1 + inserts);
    if (inserts) {
        ValueFacts element = operand_facts(query, 1);
        join_facts(&facts, &element);
    }
    unsigned count = lane_count(node_type(query->fn, operand(query->fn, query->id, 0)));
    facts.is_never_poison &= index.is_never_poison && index.unsigned_max < count;
    return facts;
}

static void describe_address(const Function *fn, const Node *node, ValueFacts *facts)
{
    uint32_t alignment;
    if (node->op == OP_SLOT) {
        alignment = fn->slots.items[node->immediate].alignment;
    } else {
        const Symbol *symbol = symbol_at(fn->module, (SymbolId)node->immediate);
        if (symbol->linkage == LINKAGE_WEAK)
            return;
        alignment = symbol->is_function ? 0 : symbol->alignment;
    }
    facts->zeros = alignment ? alignment - 1 : 0;
    /* Outside the plain address space an object may lie at zero. */
    facts->unsigned_min = address_space(node->type) == 0;
    tighten_facts(facts);
}

static ValueFacts work_out(Query *query)
{
    const Node *node = &query->fn->nodes[query->id];
    ValueFacts facts = unknown_facts(lane_bits(node->type));
    switch (node->op) {
    case OP_PHI: return phi_facts(query);
    case OP_SHUFFLE: return shuffle_facts(query);
    case OP_EXTRACT:
    case OP_INSERT: return element_facts(query, node->op == OP_INSERT);
    case OP_SPLAT: return operand_facts(query, 0);
    case OP_FREEZE: {
        ValueFacts source = operand_facts(query, 0);
        facts.is_never_poison = true;
        return source.is_never_poison ? source : facts;
    }
    case OP_GLOBAL:
    case OP_SLOT:
        describe_address(query->fn, node, &facts);
        facts.is_never_poison = true;
        return facts;
    case OP_PARAMETER:
        if (parameter_flags(query->fn, query->id) & PASS_BOOLEAN) {
            facts.unsigned_max = 1;
            tighten_facts(&facts);
        }
        /* fall through */
    case OP_LOAD:
    case OP_CALL:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE:
        /* Passing, returning or storing poison is undefined. */
        facts.is_never_poison = true;
        return facts;
    default: {
        bool is_computed = (node->op >= OP_ADD && node->op < OP_PHI) || node->op >= OP_GENERIC_COUNT;
        return is_computed && node->operand_count <= MAX_OPERANDS && facts.width ? operation_facts(query) : facts;
    }
    }
}

/* With no depth left, the entry says that nothing is known, and is not marked as cached. */
static void renew_entry(Function *fn, NodeId id, unsigned depth)
{
    Facts *cache = fn->facts;
    if (is_constant(fn, id)) {
        cache->entries[id] = constant_facts(fn, id);
        cache->sight[id] = COMPLETE;
    } else if (depth == 0) {
        cache->entries[id] = unknown_facts(lane_bits(node_type(fn, id)));
    } else if (!(cache->local && cache->sight[id] && node_op(fn, id) == OP_PHI)) {
        Query query = {fn, id, depth - 1, COMPLETE};
        ValueFacts facts = work_out(&query);
        if (id < cache->local_count && cache->local[id] && !meet_facts(&facts, cache->local[id]))
            facts = *cache->local[id];
        store(cache, id, &facts, query.sight < depth ? depth : query.sight + (query.sight < COMPLETE));
    }
}

/* The answer is good until the next query. */
static inline const ValueFacts *look_up(Query *user, NodeId id)
{
    Facts *cache = user->fn->facts;
    if (cache->sight[id] < user->depth || !cache->sight[id])
        renew_entry(user->fn, id, user->depth);
    if (cache->sight[id] < user->sight)
        user->sight = cache->sight[id];
    return &cache->entries[id];
}

static void grow_cache(Function *fn)
{
    Facts *cache = fn->facts ? fn->facts : (fn->facts = arena_new(&fn->arena, Facts));
    uint32_t old_capacity = cache->capacity;
    cache->capacity = fn->node_count + fn->node_count / 2 + 256;
    cache->entries = reallocate(cache->entries, cache->capacity * sizeof *cache->entries);
    cache->sight = reallocate(cache->sight, cache->capacity);
    memset(cache->sight + old_capacity, 0, cache->capacity - old_capacity);
}

void drop_facts(Function *fn)
{
    if (fn->facts) {
        free(fn->facts->entries);
        free(fn->facts->sight);
    }
    fn->facts = NULL;
}

Facts *fact_cache(Function *fn)
{
    if (!fn->facts || fn->facts->capacity < fn->node_count)
        grow_cache(fn);
    return fn->facts;
}

ValueFacts facts_of(Function *fn, NodeId id)
{
    if (!fn->facts || id >= fn->facts->capacity || fn->facts->sight[id] < MAX_DEPTH) {
        fact_cache(fn);
        renew_entry(fn, id, MAX_DEPTH);
    }
    return fn->facts->entries[id];
}

void forget_facts(Function *fn, NodeId id)
{
    Facts *cache = fn->facts;
    if (!cache || id >= cache->capacity || !cache->sight[id])
        return;
    cache->sight[id] = 0;
    list_push(&fn->arena, &cache->pending, id);
    while (cache->pending.count > 0) {
        NodeId forgotten = list_pop(&cache->pending);
        FOR_EACH_USE (fn, forgotten, use) {
            NodeId user = fn->uses[use].user;
            if (user < cache->capacity && cache->sight[user] && !(cache->local && node_op(fn, user) == OP_PHI)) {
                cache->sight[user] = 0;
                list_push(&fn->arena, &cache->pending, user);
            }
        }
    }
}

/* Of a lane that ValueFacts cannot describe, only what an extension or a constant plainly shows. */
static Wide wide_fact_word(Function *fn, NodeId id, FactWord word)
{
    unsigned width = lane_bits(node_type(fn, id));
    Opcode op = node_op(fn, id);
    unsigned length = op == OP_ZEXT || op == OP_SEXT ? lane_bits(node_type(fn, operand(fn, id, 0))) : width;
    Wide may_be_set = wide_mask(op == OP_ZEXT ? length : width), ones = 0;
    if (is_simple_constant(fn, id)) {
        may_be_set = ones = fn->nodes[id].immediate;
        length = bit_length(fn->nodes[id].immediate);
    }
    bool is_unsigned = may_be_set != wide_mask(width);
    switch (word) {
    case FACT_KNOWN_ZEROS: return ~may_be_set & wide_mask(width);
    case FACT_UNSIGNED_MAX: return may_be_set;
    case FACT_SIGNED_MIN: return is_unsigned ? ones : ~wide_mask(length - 1) & wide_mask(width);
    case FACT_SIGNED_MAX: return is_unsigned ? may_be_set : wide_mask(length - 1);
    case FACT_SIGN_BITS: return width - length + !is_unsigned;
    case FACT_MAX_POPCOUNT: return width;
    default: return ones;
    }
}

Wide fact_word(Function *fn, NodeId id, unsigned word)
{
    ValueFacts facts = facts_of(fn, id);
    bool is_wide = facts.width > 64 && word != FACT_FLOAT_CLASSES && word != FACT_NEVER_POISON;
    return is_wide ? wide_fact_word(fn, id, word) : narrow_fact_word(&facts, word);
}
