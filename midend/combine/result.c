/* Builds the result of a rule that has matched. A proof takes the whole pattern to run at one moment, so where pinned
 * nodes are involved, this finds a place at which that is true, or gives up. */
#include "analysis/fact_cache.h"
#include "combine/engine.h"

/* How far apart in a block two matched nodes may stand. */
enum { MAX_DISTANCE = 32 };

typedef struct {
    Match *match;
    NodeId anchor;      /* new pinned nodes go before it; NO_NODE if there is no place for them */
    uint32_t available; /* the slots whose values exist there */
    NodeId model;       /* the node whose Access a new memory operation copies */
    NodeId made[MAX_RESULT_SIZE];
} Construction;

static OperationClass class_of(const Match *match, Opcode op) { return match->set->operations.items[op].class; }

/* ---- Places ---- */

static uint32_t slots_under(const RuleSet *set, TermId id)
{
    const Term *term = term_at(set, id);
    if (term->traits & TERM_IS_CONSTANT)
        return 0;
    uint32_t slots = term->traits & TERM_IS_MATCHED ? 1U << term->slot : 0;
    for (unsigned i = 0; i < term->operand_count; i++)
        slots |= slots_under(set, term_operand(set, term, i));
    return slots;
}

/* Whether `first` stands shortly before `last`, and would give the same value there. */
static bool can_sink(const Match *match, NodeId first, NodeId last)
{
    const Function *fn = match->fn;
    bool reads_memory = class_of(match, node_op(fn, first)) == CLASS_MEMORY;
    NodeId id = first;
    for (unsigned distance = 0; id && id != last && distance < MAX_DISTANCE; distance++) {
        if (reads_memory && has_effect(fn, id))
            return false;
        id = fn->nodes[id].next;
    }
    return id == last;
}

static bool find_place(Construction *construction)
{
    const Match *match = construction->match;
    Function *fn = match->fn;
    NodeId anchor = NO_NODE;
    bool is_root_pinned = match->pinned & 1;
    for (uint32_t rest = match->pinned; rest; rest &= rest - 1) {
        NodeId id = match->nodes[__builtin_ctz(rest)];
        if (!anchor || (!is_root_pinned && can_sink(match, anchor, id)))
            anchor = id;
        if (!construction->model && class_of(match, node_op(fn, id)) >= CLASS_MEMORY)
            construction->model = id;
    }
    /* A guard may have read what holds only where the root is used, and a node at the anchor would run elsewhere too.
     */
    bool has_local_guards = !is_root_pinned && match->rule->guards.count && fn->facts && fn->facts->local;
    construction->anchor = has_local_guards ? NO_NODE : anchor;
    construction->available = is_root_pinned ? UINT32_MAX : 0;
    for (uint32_t rest = match->pinned & ~1U; rest; rest &= rest - 1) {
        unsigned slot = (unsigned)__builtin_ctz(rest);
        NodeId id = match->nodes[slot];
        bool is_division = class_of(match, node_op(fn, id)) == CLASS_TRAPPING;
        if (is_division && is_root_pinned)
            continue;
        if (has_effect(fn, id))
            return false;
        if (!can_sink(match, id, anchor)) {
            if (!is_division)
                return false;
            construction->anchor = NO_NODE;
        }
        construction->available |= slots_under(match->set, listed_term(match->set, match->rule->matched, slot));
        construction->available &= id == anchor ? ~(1U << slot) : UINT32_MAX;
    }
    return true;
}

/* A volatile or atomic access may become an instruction, but not another access or none. */
static bool is_untouchable(const Match *match)
{
    const Node *root = &match->fn->nodes[match->nodes[0]];
    return class_of(match, root->op) == CLASS_MEMORY && is_optional(match->rule) &&
           (root->access.is_volatile || root->access.ordering != ORDER_NONE);
}

/* ---- Nodes ---- */

/* Gives the node a place, and what it inherits from the pattern. */
static bool prepare_pinned(Construction *construction, TermId id, NodeShape *shape, const NodeId *operands)
{
    const Match *match = construction->match;
    Function *fn = match->fn;
    OperationClass class = class_of(match, shape->op);
    if (class >= CLASS_MEMORY && construction->model && class_of(match, node_op(fn, construction->model)) == class) {
        shape->immediate = fn->nodes[construction->model].immediate;
        /* A target's operation spells the same address another way, but a generic one may have moved on from it. */
        if (class == CLASS_MEMORY && shape->op < OP_GENERIC_COUNT && operands[0] != operand(fn, construction->model, 0))
            shape->access.alignment_log2 = 0;
    }
    if (!construction->anchor || slots_under(match->set, id) & ~construction->available)
        return false;
    fn->cursor = before_node(fn, construction->anchor);
    return true;
}

/* After legalising, the built-in rules keep to the target's types by themselves. */
static bool may_build(const Match *match, Type type)
{
    const Combiner *combiner = match->combiner;
    return is_program_type(type) && (!is_users(combiner->book, match->rule) || !combiner->client.is_legal ||
                                     combiner->client.is_legal(match->fn, type));
}

static NodeId build_call_term(Construction *construction, TermId id, const NodeId *operands)
{
    Match *match = construction->match;
    Function *fn = match->fn;
    const Term *term = term_at(match->set, id);
    const Definition *definition = definition_at(match->set, term->operation);
    NodeShape shape = {.op = term->operation, .flags = term->flags, .type = match->frame.types[term->type]};
    Type source = term->operand_count ? node_type(fn, operands[0]) : TYPE_VOID;
    if ((is_resize(definition) || shape.op == OP_BITCAST) && source == shape.type)
        return operands[0];
    if (is_resize(definition))
        shape.op = lane_bits(source) > lane_bits(shape.type) ? OP_TRUNC : shape.op == OP_SEXT ? OP_SEXT : OP_ZEXT;
    if (term->more_flags)
        shape.flags |= (uint8_t)evaluate_in_all_lanes(&match->frame, match->rule, term->more_flags);
    if (!may_build(match, shape.type) || match->frame.is_unknown)
        return NO_NODE;
    bool floats = definition->class == CLASS_PURE || (definition->class == CLASS_TRAPPING &&
                                                      is_safe_divisor(fn, shape.op, operands[term->operand_count - 1]));
    if (!floats && !prepare_pinned(construction, id, &shape, operands))
        return NO_NODE;
    return build_node(fn, shape, operands, term->operand_count);
}

static NodeId build_constant_term(Match *match, TermId id)
{
    Value value;
    evaluate_constant(&match->frame, id, &value);
    return match->frame.is_unknown ? NO_NODE : build_value(match->fn, &value);
}

static NodeId build_term(Construction *construction, TermId id)
{
    Match *match = construction->match;
    const Term *term = term_at(match->set, id);
    if (term->traits & TERM_IS_MATCHED)
        return match->nodes[term->slot];
    if (term->traits & TERM_IS_CONSTANT)
        return build_constant_term(match, id);
    if (construction->made[term->slot])
        return construction->made[term->slot];
    NodeId operands[MAX_OPERANDS];
    for (unsigned i = 0; i < term->operand_count; i++) {
        operands[i] = build_term(construction, term_operand(match->set, term, i));
        if (!operands[i])
            return NO_NODE;
    }
    NodeId made = build_call_term(construction, id, operands);
    /* A part of the result may turn out to be the node that is being replaced, which would close a cycle. */
    bool is_root = made == match->nodes[0] || (made == match->combiner->visited && id != match->rule->result);
    return construction->made[term->slot] = is_root ? NO_NODE : made;
}

NodeId build_rule_result(Match *match)
{
    Function *fn = match->fn;
    Construction construction;
    construction.match = match;
    construction.anchor = construction.model = NO_NODE;
    memset(construction.made, 0, match->rule->made_count * sizeof(NodeId));
    if (match->pinned && (is_untouchable(match) || !find_place(&construction)))
        return NO_NODE;
    NodeId root = match->nodes[0];
    Cursor cursor = fn->cursor;
    SourcePosition position = fn->position;
    fn->position = fn->nodes[root].position;
    NodeId result = build_term(&construction, match->rule->result);
    fn->cursor = cursor;
    fn->position = position;
    return result == root ? NO_NODE : result;
}
