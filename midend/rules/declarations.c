/* The declarations `op`, `define` and `rule`. */
#include "rules/parser.h"

#include <ctype.h>

enum { MAX_COMMUTATIVE_CALLS = 10 };

static uint32_t line_of(const Parser *parser, const Word *word)
{
    return locate(parser->diagnostics->sources, word->position).line;
}

/* The index of a name among `count` texts, or -1. */
static int find_text(const Parser *parser, const TextId *texts, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(rule_text(parser->set, texts[i]), name))
            return (int)i;
    return -1;
}

static uint64_t parse_feature(Parser *parser)
{
    const RuleSet *set = parser->set;
    const Word *name = expect_name(parser);
    int feature = find_text(parser, set->features.items, set->features.count, name->text);
    if (feature >= 0)
        return (uint64_t)1 << feature;
    Suggestion suggestion = {.wanted = name->text};
    for (uint32_t i = 0; i < set->features.count; i++)
        consider_spelling(&suggestion, rule_text(set, set->features.items[i]));
    fail_unknown(parser, name, "feature", suggestion.best);
}

/* ---- Operations ---- */

/* Returns a term that has the result's type. */
static TermId parse_signature(Parser *parser, Definition *operation)
{
    expect_word(parser, "(");
    while (accept_word(parser, "."))
        operation->is_variadic = true;
    while (!accept_word(parser, ")")) {
        if (operation->operand_count)
            expect_word(parser, ",");
        const Word *name = expect_name(parser);
        if (operation->operand_count == MAX_OPERANDS)
            fail_at(parser, name->position, "more than %d operands", MAX_OPERANDS);
        expect_word(parser, ":");
        Term parameter = {.kind = TERM_VARIABLE, .slot = operation->operand_count++, .traits = TERM_IS_MATCHED};
        parameter.traits |= is_capital(name->text) ? TERM_IS_CONSTANT : 0;
        TermId term = add_term(parser, parameter, NULL, parse_type(parser), name->position);
        add_binding(parser, name, (Binding){.term = term});
    }
    TypePattern type = accept_word(parser, "->") ? parse_type(parser) : fixed_type(KIND_VOID, 0);
    Term result = {.kind = TERM_VARIABLE, .slot = operation->operand_count, .traits = TERM_IS_MATCHED};
    TermId term = add_term(parser, result, NULL, type, parser->word->position);
    parser->rigid_count = parser->unknowns.count;
    return term;
}

#define PRIMITIVE_NAME(upper, lower) #lower,

static Primitive find_primitive(Parser *parser, const Word *name)
{
    static const char names[][20] = {"", PRIMITIVES(PRIMITIVE_NAME)};
    for (Primitive primitive = 1; primitive < PRIMITIVE_COUNT; primitive++)
        if (!strcmp(names[primitive], name->text))
            return primitive;
    fail_unknown(parser, name, "primitive", NULL);
}

static void parse_value(Parser *parser, Definition *operation, const Word *name, TermId result)
{
    if (operation->value || operation->primitive)
        fail_at(parser, parser->word[-1].position, "'%s' already has a value", name->text);
    if (accept_word(parser, "primitive")) {
        operation->primitive = find_primitive(parser, name);
        return;
    }
    operation->value = parse_expression(parser);
    operation->work = notes_of(parser, operation->value)->work;
    TypePattern type = notes_of(parser, result)->type;
    Size kind = type.dimensions[DIMENSION_KIND];
    if (kind.variable || kind.offset != KIND_VOID)
        require_type(parser, operation->value, type, true);
}

/* Several conditions of one kind are alternatives. */
static void parse_condition_clause(Parser *parser, TermId *condition)
{
    SourcePosition position = parser->word->position;
    expect_word(parser, "if");
    TermId operands[] = {*condition, parse_condition(parser)};
    *condition = operands[0] ? add_call(parser, find_definition(parser, "or"), operands, 2, position) : operands[1];
}

static void parse_constraint(Parser *parser)
{
    TermId constraint = parse_condition(parser);
    if (!(term_at(parser->set, constraint)->traits & TERM_IS_FIXED))
        fail_at(parser, notes_of(parser, constraint)->position, "a 'where' clause may depend only on sizes");
    list_push(&parser->scratch, &parser->result_constraints, constraint);
}

static bool parse_class(Parser *parser, Definition *operation)
{
    static const char names[][12] = {[CLASS_TRAPPING] = "trapping",
                                     [CLASS_MEMORY] = "memory",
                                     [CLASS_CONVERGENT] = "convergent",
                                     [CLASS_PINNED] = "pinned",
                                     [CLASS_TERMINATOR] = "terminator"};
    for (size_t class = 0; class < COUNT_OF(names); class++)
        if (names[class][0] && accept_word(parser, names[class])) {
            operation->class = class;
            return true;
        }
    return false;
}

static bool parse_clause(Parser *parser, Definition *operation, const Word *name, TermId result)
{
    if (accept_word(parser, "=")) {
        parse_value(parser, operation, name, result);
    } else if (accept_word(parser, "let")) {
        parse_lets(parser);
    } else if (operation->is_define) {
        return false;
    } else if (accept_word(parser, "where")) {
        parse_constraint(parser);
    } else if (accept_word(parser, "poison")) {
        parse_condition_clause(parser, &operation->poison);
    } else if (accept_word(parser, "undefined")) {
        parse_condition_clause(parser, &operation->undefined);
    } else if (accept_word(parser, "only")) {
        parse_condition_clause(parser, &operation->enabled);
    } else if (accept_word(parser, "at")) {
        operation->address = parse_expression(parser);
    } else if (accept_word(parser, "carries")) {
        const Word *flag = expect_name(parser);
        if (!flag_named(flag->text))
            fail_unknown(parser, flag, "flag", NULL);
        parser->flags_read |= flag_named(flag->text);
    } else if (accept_word(parser, "commutative")) {
        operation->is_commutative = true;
    } else if (accept_word(parser, "needs")) {
        do
            operation->features |= parse_feature(parser);
        while (accept_word(parser, ","));
    } else if (is_at(parser, "{")) {
        operation->attributes = add_text(parser, join_words(&parser->scratch, skip_brackets(parser)));
    } else {
        return parse_class(parser, operation);
    }
    return true;
}

static bool works_lane_by_lane(const Parser *parser, const Definition *operation, TermId result)
{
    if (operation->primitive)
        return operation->primitive < PRIMITIVE_READ;
    if (operation->class > CLASS_TRAPPING)
        return false;
    for (TermId id = parser->first_term; id < parser->set->terms.count; id++)
        if (term_at(parser->set, id)->traits & TERM_READS_LANE)
            return false;
    const Size *lanes = &notes_of(parser, result)->type.dimensions[DIMENSION_LANES];
    for (unsigned i = 0; i < operation->operand_count && !operation->is_define; i++)
        if (memcmp(&notes_of(parser, parser->first_term + i)->type.dimensions[DIMENSION_LANES], lanes, sizeof *lanes) !=
            0)
            return false;
    return true;
}

void parse_operation(Parser *parser, bool is_define)
{
    RuleSet *set = parser->set;
    const Word *name = expect_name(parser);
    /* An operation takes over the name of the primitive that its own definition needs. */
    const Definition *earlier = find_definition(parser, name->text);
    if ((earlier && (is_define || !earlier->is_define || !earlier->primitive)) || find_macro(parser, name->text))
        fail_at(parser, name->position, "'%s' is already declared", name->text);
    if (!is_define && strlen(name->text) >= sizeof((Operation){0}).name)
        fail_at(parser, name->position, "the name '%s' is too long", name->text);
    if (set->operations.count + set->defines.count == FIRST_DEFINE)
        fail_at(parser, name->position, "more than %d operations", FIRST_DEFINE);
    Definition operation = {.name = add_text(parser, name->text), .path = parser->path, .line = line_of(parser, name)};
    operation.is_define = is_define;
    operation.is_generic = !strchr(name->text, '.');
    open_scope(parser);
    parser->context = IN_DEFINITION;
    TermId result = parse_signature(parser, &operation);
    while (parse_clause(parser, &operation, name, result))
        continue;
    operation.is_lane_wise = works_lane_by_lane(parser, &operation, result);
    operation.flags = parser->flags_read;
    operation.constraints = add_links(parser, parser->result_constraints.items, parser->result_constraints.count);
    operation.scope = close_scope(parser);
    operation.result_type = term_at(set, result)->type;
    const Term *first = term_at(set, parser->first_term);
    if (operation.is_commutative && (operation.operand_count < 2 || first[0].type != first[1].type))
        fail_at(parser, name->position, "the first two operands of a commutative operation must have one type");
    operation.number = is_define ? FIRST_DEFINE + set->defines.count : set->operations.count;
    if (is_define)
        list_push(parser->arena, &set->defines, operation);
    else
        list_push(parser->arena, &set->operations, operation);
    *table_slot(&parser->scratch, &parser->operations, intern_text(&parser->names, name->text)) = operation.number + 1U;
}

/* ---- Rules ---- */

typedef struct {
    TermId terms[MAX_SLOTS];
    unsigned count, commutative_count;
} Slots;

static void assign_slots(Parser *parser, Rule *rule, Slots *slots, TermId id)
{
    Term *term = edit_term(parser, id);
    if (term->traits & TERM_IS_MATCHED || (term->traits & TERM_IS_CONSTANT && term->kind != TERM_VARIABLE))
        return;
    if (slots->count == MAX_SLOTS)
        fail_at(parser, notes_of(parser, id)->position, "a pattern may match at most %d nodes", MAX_SLOTS);
    term->traits |= TERM_IS_MATCHED;
    term->slot = slots->count;
    slots->terms[slots->count++] = id;
    if (term->kind != TERM_CALL)
        return;
    rule->pattern_size++;
    slots->commutative_count += definition_at(parser->set, term->operation)->is_commutative;
    if (slots->commutative_count > MAX_COMMUTATIVE_CALLS)
        fail_at(parser, notes_of(parser, id)->position, "a pattern may have at most %d commutative operations",
                MAX_COMMUTATIVE_CALLS);
    for (unsigned i = 0; i < term->operand_count; i++)
        assign_slots(parser, rule, slots, term_operand(parser->set, term, i));
}

static void parse_pattern(Parser *parser, Rule *rule)
{
    Slots slots = {0};
    parser->context = IN_PATTERN;
    rule->pattern = parse_expression(parser);
    assign_slots(parser, rule, &slots, rule->pattern);
    rule->matched = add_links(parser, slots.terms, slots.count);
    const Term *root = term_at(parser->set, rule->pattern);
    if (!slots.count || (root->kind == TERM_VARIABLE && !(root->traits & TERM_IS_CONSTANT)))
        fail_at(parser, notes_of(parser, rule->pattern)->position,
                "a pattern must match an operation on something that is not constant, or be a constant variable");
    for (TermId id = parser->first_term; id < parser->set->terms.count; id++)
        if (term_at(parser->set, id)->kind == TERM_VARIABLE && !(term_at(parser->set, id)->traits & TERM_IS_MATCHED))
            fail_at(parser, notes_of(parser, id)->position, "this is only computed with, and never matched on its own");
}

/* Numbers the nodes that the result makes, and notes the matched ones that it keeps. */
static void measure_result(Parser *parser, Rule *rule, TermId id, bool *is_seen)
{
    Term *term = edit_term(parser, id);
    if (term->traits & TERM_IS_MATCHED)
        rule->kept |= 1U << term->slot;
    if (term->traits & (TERM_IS_MATCHED | TERM_IS_CONSTANT) || is_seen[id - parser->first_term])
        return;
    is_seen[id - parser->first_term] = true;
    if (rule->made_count == MAX_RESULT_SIZE)
        fail_at(parser, notes_of(parser, id)->position, "a result may make at most %d nodes", MAX_RESULT_SIZE);
    term->slot = rule->made_count++;
    const Definition *operation = definition_at(parser->set, term->operation);
    bool will_fold = term->operand_count && operation->value && operation->class == CLASS_PURE;
    for (unsigned i = 0; i < term->operand_count; i++) {
        will_fold &= (term_at(parser->set, term_operand(parser->set, term, i))->traits & TERM_IS_CONSTANT) != 0;
        measure_result(parser, rule, term_operand(parser->set, term, i), is_seen);
    }
    rule->result_size += !will_fold;
}

static void parse_guards(Parser *parser, Rule *rule)
{
    List(TermId) guards = {0};
    rule->guard_texts = parser->set->text.count;
    do {
        const Word *first = parser->word;
        TermId guard = parse_condition(parser);
        list_push(&parser->scratch, &guards, guard);
        add_text(parser, join_words(&parser->scratch, (Words){first, parser->word}));
    } while (accept_word(parser, ","));
    rule->guards = add_links(parser, guards.items, guards.count);
}

static void parse_profit(Parser *parser, Rule *rule)
{
    RuleSet *set = parser->set;
    if (accept_word(parser, "always")) {
        rule->may_grow = true;
        return;
    }
    Profit profit = {.is_negated = accept_word(parser, "!")};
    if (parser->word->kind != WORD_NAME || strcmp(parser->word[1].text, "(") != 0) {
        *(profit.is_negated ? &rule->absent_features : &rule->features) |= parse_feature(parser);
        return;
    }
    const Word *name = expect_name(parser);
    int predicate = find_text(parser, set->predicates.items, set->predicates.count, name->text);
    if (predicate < 0 && strcmp(name->text, "single") != 0 && strcmp(name->text, "constant") != 0)
        fail_unknown(parser, name, "condition of profit", NULL);
    profit.kind = predicate >= 0       ? PROFIT_FIRST_PREDICATE + predicate
                  : *name->text == 's' ? PROFIT_SINGLE
                                       : PROFIT_CONSTANT;
    expect_word(parser, "(");
    const Term *subject = term_at(set, parse_expression(parser));
    expect_word(parser, ")");
    if (!(subject->traits & TERM_IS_MATCHED))
        fail_at(parser, name->position, "'%s' asks about one node that the pattern has matched", name->text);
    if (rule->profit_count == UINT8_MAX)
        fail_at(parser, name->position, "more than %d conditions of profit", UINT8_MAX);
    profit.slot = subject->slot;
    list_push(parser->arena, &set->profits, profit);
    rule->profit_count++;
}

/* The copies that a loop makes of one rule may share its name. */
static void parse_rule_name(Parser *parser, Rule *rule)
{
    const Word *first = expect_name(parser);
    while (!parser->word->follows_space && (isalnum((unsigned char)*parser->word->text) || is_at(parser, "-") ||
                                            *parser->word->text == '_' || is_at(parser, ".")))
        parser->word++;
    const char *name = join_words(&parser->scratch, (Words){first, parser->word});
    uint32_t *position = table_slot(&parser->scratch, &parser->rule_positions, intern_text(&parser->names, name));
    if (*position && *position != first->position)
        fail_at(parser, first->position, "there is already a rule named '%s'", name);
    *position = first->position;
    rule->name = add_text(parser, name);
    rule->line = line_of(parser, first);
    expect_word(parser, ":");
}

void parse_rule(Parser *parser)
{
    RuleSet *set = parser->set;
    Rule rule = {.path = parser->path, .phases = parser->phases, .first_profit = set->profits.count};
    rule.may_grow = !(rule.phases & (1U << PHASE_COMBINE | 1U << PHASE_TARGET | 1U << PHASE_FORM));
    parse_rule_name(parser, &rule);
    open_scope(parser);
    parse_pattern(parser, &rule);
    parser->context = IN_RESULT;
    while (accept_word(parser, "let"))
        parse_lets(parser);
    expect_word(parser, "=>");
    rule.result = parse_expression(parser);
    require_type(parser, rule.result, notes_of(parser, rule.pattern)->type, false);
    measure_result(parser, &rule, rule.result, arena_array(&parser->scratch, bool, parser->notes.count));
    if (accept_word(parser, "if"))
        parse_guards(parser, &rule);
    for (bool has_more = accept_word(parser, "when"); has_more; has_more = accept_word(parser, ","))
        parse_profit(parser, &rule);
    rule.features |= parser->features;
    rule.constraints = add_links(parser, parser->result_constraints.items, parser->result_constraints.count);
    rule.result_constraint_count = rule.constraints.count;
    rule.constraints.count +=
        add_links(parser, parser->pattern_constraints.items, parser->pattern_constraints.count).count;
    rule.scope = close_scope(parser);
    list_push(parser->arena, &set->rules, rule);
}
