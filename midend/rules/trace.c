/* Turns one pattern into tests. Those of shape come first, breadth first, so that patterns which begin alike share
 * them; those of flags and types follow. A test may be left out, but a graph that matches must pass every one. */
#include "rules/evaluate.h"
#include "rules/matcher.h"

static void add_test(Trace *trace, TestKind kind, uint8_t subject, unsigned key)
{
    trace->tests[trace->count++] = (Test){.kind = kind, .subject = subject, .key = (uint16_t)key};
}

static bool is_small_integer(const Term *term)
{
    return term->kind == TERM_INTEGER && term->value == (int16_t)term->value;
}

static const Size *dimensions_in(const RuleSet *set, const Scope *scope, unsigned type)
{
    return set->types.items[scope->first_type + type].dimensions;
}

/* Whether the term is worked out from nothing but numbers and the width of its own type. */
static bool depends_on_width_alone(const Trace *trace, const Term *term, Size width)
{
    Size own = dimensions_in(trace->set, &trace->rule->scope, term->type)[DIMENSION_WIDTH];
    if (memcmp(&own, &width, sizeof own) != 0 ||
        (term->kind == TERM_SIZE && memcmp(&term->size, &width, sizeof own) != 0))
        return false;
    for (unsigned i = 0; i < term->operand_count; i++)
        if (!depends_on_width_alone(trace, term_at(trace->set, term_operand(trace->set, term, i)), width))
            return false;
    return term->kind != TERM_FLOAT && (term->kind != TERM_CALL || (term->value && term->value <= PRIMITIVE_ASHR));
}

static bool is_limit(const Trace *trace, TermId id, Limit limit)
{
    const Term *term = term_at(trace->set, id);
    Size size = dimensions_in(trace->set, &trace->rule->scope, term->type)[DIMENSION_WIDTH];
    if (!(term->traits & TERM_IS_FIXED) || size.multiplier != 1 || size.divisor != 1 || size.offset ||
        !depends_on_width_alone(trace, term, size))
        return false;
    Frame frame;
    open_frame(&frame, trace->set, &trace->rule->scope, NULL);
    for (unsigned width = 1; width <= 64; width = width == 1 ? 8 : width * 2) {
        frame.sizes[size.variable] = (uint16_t)width;
        for (unsigned i = 0; i < trace->rule->scope.type_count; i++)
            frame.types[i] = integer_type(width);
        if (evaluate_lane(&frame, id) != limit_value(limit, width))
            return false;
    }
    return true;
}

/* The dimensions that an operation's signature fixes for an operand or, one past them, its result. */
static unsigned declared_dimensions(const RuleSet *set, const Term *call, unsigned position)
{
    const Scope *scope = &definition_at(set, call->operation)->scope;
    const Size *sizes = dimensions_in(set, scope, term_at(set, scope->first_term + position)->type);
    unsigned fixed = 0;
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        fixed |= (unsigned)!sizes[dimension].variable << dimension;
    return fixed;
}

static void trace_shape(Trace *trace, uint8_t subject, uint32_t swaps)
{
    TermId id = trace->registers[subject];
    const Term *term = term_at(trace->set, id);
    unsigned first = 0;
    while (trace->registers[first] != id)
        first++;
    if (first < subject) {
        add_test(trace, TEST_SAME, subject, first);
    } else if (term->traits & TERM_IS_CONSTANT) {
        add_test(trace, TEST_OPCODE, subject, CONSTANT_OPCODE);
        if (is_small_integer(term))
            add_test(trace, TEST_INTEGER, subject, (unsigned)term->value);
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
            if (is_limit(trace, id, limit))
                add_test(trace, TEST_LIMIT, subject, limit);
    } else if (term->kind == TERM_CALL && trace->used + term->operand_count <= MAX_REGISTERS) {
        add_test(trace, TEST_OPCODE, subject, term->operation);
        trace->tests[trace->count - 1].pushed = term->operand_count;
        for (unsigned i = 0; i < term->operand_count; i++) {
            trace->declared[trace->used] = declared_dimensions(trace->set, term, i);
            trace->registers[trace->used++] = term_operand(trace->set, term, i < 2 ? i ^ (swaps >> term->slot & 1) : i);
        }
    }
}

/* Tests what the rule fixes of a type, unless the graph is bound to agree. */
static void trace_type(Trace *trace, uint8_t subject, uint32_t *tested_types)
{
    const Term *term = term_at(trace->set, trace->registers[subject]);
    const Size *sizes = dimensions_in(trace->set, &trace->rule->scope, term->type);
    unsigned news = 0, count = trace->count;
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        news |= (unsigned)!sizes[dimension].variable << dimension;
    news &= ~trace->declared[subject];
    if (term->kind == TERM_CALL)
        news &= ~declared_dimensions(trace->set, term, term->operand_count);
    if (*tested_types >> term->type & 1 || (subject && term->traits & TERM_IS_CONSTANT))
        return;
    if (news >> DIMENSION_WIDTH & 1 && !sizes[DIMENSION_KIND].variable)
        add_test(trace, TEST_LANE_TYPE, subject, sizes[DIMENSION_KIND].offset << 8 | sizes[DIMENSION_WIDTH].offset);
    else if (news >> DIMENSION_KIND & 1)
        add_test(trace, TEST_KIND, subject, sizes[DIMENSION_KIND].offset);
    if (news >> DIMENSION_LANES & 1)
        add_test(trace, TEST_LANES, subject, sizes[DIMENSION_LANES].offset);
    *tested_types |= (uint32_t)(trace->count > count) << term->type;
}

static bool must_vary(const Trace *trace, const Term *term)
{
    for (unsigned i = 0; i < trace->rule->profit_count && term->traits & TERM_IS_MATCHED; i++) {
        Profit profit = trace->set->profits.items[trace->rule->first_profit + i];
        if (profit.kind == PROFIT_CONSTANT && profit.is_negated && profit.slot == term->slot)
            return true;
    }
    return false;
}

void trace_pattern(Trace *trace, const RuleSet *set, const Rule *rule, uint32_t swaps)
{
    *trace = (Trace){.set = set, .rule = rule, .used = 1, .registers = {rule->pattern}};
    uint32_t tested_types = 0;
    for (uint8_t subject = 0; subject < trace->used; subject++)
        trace_shape(trace, subject, swaps);
    for (uint8_t subject = 0; subject < trace->used; subject++) {
        const Term *term = term_at(set, trace->registers[subject]);
        if (term->flags && !(term->traits & TERM_IS_CONSTANT))
            add_test(trace, TEST_FLAGS, subject, term->flags);
        if (must_vary(trace, term))
            add_test(trace, TEST_NOT_CONSTANT, subject, 0);
        trace_type(trace, subject, &tested_types);
    }
}

bool is_decided_by_tests(const RuleSet *set, const Rule *rule)
{
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(set, listed_term(set, rule->matched, slot));
        if (term->kind == TERM_CALL && slot && definition_at(set, term->operation)->scope.size_count > 3)
            return false; /* its operands' types do not follow from its own */
        for (unsigned i = 0; i < term->operand_count; i++) {
            const Term *operand = term_at(set, term_operand(set, term, i));
            if (!(operand->traits & TERM_IS_MATCHED) && !is_small_integer(operand))
                return false;
        }
    }
    return !rule->guards.count && !rule->profit_count && (rule->may_grow || rule->result_size <= 1);
}
