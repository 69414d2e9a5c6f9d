/* Expressions of the rule language. Patterns, results, guards and definitions share one grammar. */
#include "rules/parser.h"

#include <errno.h>
#include <stdlib.h>

static TermId parse_conditional(Parser *parser);

static TermId call_named(Parser *parser, const char *name, const TermId *operands, unsigned count, const Word *at)
{
    const Definition *operation = find_definition(parser, name);
    if (!operation)
        fail_at(parser, at->position, "'%s' needs the operation '%s'", at->text, name);
    return add_call(parser, operation, operands, count, at->position);
}

static TermId add_select(Parser *parser, TermId condition, TermId chosen, TermId other, const Word *at)
{
    return call_named(parser, "select", (TermId[]){condition, chosen, other}, 3, at);
}

static TypePattern integer_type_of(Parser *parser, unsigned width)
{
    TypePattern type = fixed_type(KIND_INTEGER, width), unknown = unknown_type(parser);
    type.dimensions[DIMENSION_LANES] = unknown.dimensions[DIMENSION_LANES];
    if (!width)
        type.dimensions[DIMENSION_WIDTH] = unknown.dimensions[DIMENSION_WIDTH];
    return type;
}

/* The term's type, in any number of lanes. */
static TypePattern lane_type_of(Parser *parser, TermId term)
{
    TypePattern type = notes_of(parser, term)->type;
    type.dimensions[DIMENSION_LANES] = unknown_type(parser).dimensions[DIMENSION_LANES];
    return type;
}

static unsigned parse_arguments(Parser *parser, TermId *arguments)
{
    unsigned count = 0;
    if (!accept_word(parser, "(") || accept_word(parser, ")"))
        return 0;
    do {
        if (count == MAX_OPERANDS)
            fail_at(parser, parser->word->position, "more than %d operands", MAX_OPERANDS);
        arguments[count++] = parse_expression(parser);
    } while (accept_word(parser, ","));
    expect_word(parser, ")");
    return count;
}

/* ---- Calls and flags ---- */

unsigned flag_named(const char *name)
{
    for (unsigned bit = 0; bit < NAMED_FLAG_COUNT; bit++)
        if (!strcmp(flag_name(bit), name))
            return 1U << bit;
    return 0;
}

static void parse_flag(Parser *parser, TermId call)
{
    const Word *name = expect_name(parser);
    unsigned flag = flag_named(name->text);
    const Definition *operation = definition_at(parser->set, term_at(parser->set, call)->operation);
    if (!(flag & operation->flags))
        fail_at(parser, name->position, "'%s' has no flag '%s'", rule_text(parser->set, operation->name), name->text);
    if (parser->context != IN_RESULT || !accept_word(parser, "if")) {
        edit_term(parser, call)->flags |= flag;
        return;
    }
    TermId condition = parse_condition(parser), others = term_at(parser->set, call)->more_flags;
    TermId set = add_integer(parser, flag, name->position);
    TermId flags = add_select(parser, condition, set, add_integer(parser, 0, name->position), name);
    flags = others ? call_named(parser, "or", (TermId[]){others, flags}, 2, name) : flags;
    edit_term(parser, call)->more_flags = flags;
}

static TermId parse_call(Parser *parser, const Word *name, const Definition *operation)
{
    const Word *flags = is_at(parser, "[") ? skip_brackets(parser).begin : NULL;
    TermId operands[MAX_OPERANDS];
    unsigned count = parse_arguments(parser, operands);
    TermId call = add_call(parser, operation, operands, count, name->position);
    if (flags) {
        const Word *rest = parser->word;
        parser->word = flags;
        do
            parse_flag(parser, call);
        while (accept_word(parser, ","));
        expect_word(parser, "]");
        parser->word = rest;
    }
    return call;
}

static TermId expand_alias(Parser *parser, const Word *name, const Macro *alias)
{
    TermId arguments[MAX_OPERANDS];
    unsigned count = parse_arguments(parser, arguments);
    if (count != alias->parameter_count)
        fail_at(parser, name->position, "'%s' takes %u operand%s, not %u", name->text, alias->parameter_count,
                alias->parameter_count == 1 ? "" : "s", count);
    const Word *rest = parser->word;
    SourcePosition outer_use = parser->alias_use;
    uint32_t outer_visible = parser->first_visible;
    parser->alias_use = outer_use ? outer_use : name->position;
    parser->first_visible = parser->bindings.count;
    for (unsigned i = 0; i < count; i++)
        add_binding(parser, alias->parameters[i].begin, (Binding){.term = arguments[i]});
    parser->word = alias->body.begin;
    TermId term = parse_expression(parser);
    if (parser->word != alias->body.end)
        fail_expecting(parser, "the end of the alias");
    parser->bindings.count = parser->first_visible;
    parser->first_visible = outer_visible;
    parser->alias_use = outer_use;
    parser->word = rest;
    return term;
}

/* ---- Special forms ---- */

/* `a[k]`, `bits(a, k)` or `across(a, k)`, from after the variable. */
static TermId parse_selection(Parser *parser, TermKind kind, TermId variable, const char *closing)
{
    SourcePosition position = parser->word[-1].position;
    if (term_at(parser->set, variable)->kind != TERM_VARIABLE)
        fail_at(parser, position, "only a variable's lanes can be read");
    TermId operands[] = {variable, parse_expression(parser)};
    expect_word(parser, closing);
    require_constant(parser, operands[0], "what is indexed");
    require_constant(parser, operands[1], "an index");
    require_type(parser, operands[1], integer_type_of(parser, 0), true);
    Term term = {.kind = kind, .operand_count = 2, .traits = TERM_IS_CONSTANT | TERM_READS_LANE};
    TypePattern type = kind == TERM_BITS ? unknown_type(parser) : lane_type_of(parser, variable);
    return add_term(parser, term, operands, type, position);
}

static TermId parse_selection_call(Parser *parser, TermKind kind)
{
    expect_word(parser, "(");
    TermId variable = parse_expression(parser);
    expect_word(parser, ",");
    return parse_selection(parser, kind, variable, ")");
}

static TermId add_local(Parser *parser, const Word *name, TypePattern type)
{
    Term local = {.kind = TERM_LOCAL, .value = parser->local_count++, .traits = TERM_IS_CONSTANT};
    TermId term = add_term(parser, local, NULL, type, name->position);
    add_binding(parser, name, (Binding){.term = term});
    return term;
}

static TermId parse_repeat(Parser *parser, const Word *keyword)
{
    if (parser->local_count == MAX_LOCALS)
        fail_at(parser, keyword->position, "loops nest more than %d deep", MAX_LOCALS / 2);
    TermId operands[3];
    expect_word(parser, "(");
    const Word *counter = expect_name(parser);
    expect_word(parser, "<");
    operands[0] = parse_expression(parser);
    if (!(term_at(parser->set, operands[0])->traits & TERM_IS_FIXED))
        fail_at(parser, notes_of(parser, operands[0])->position, "the count of a loop may depend only on sizes");
    expect_word(parser, ",");
    const Word *total = expect_name(parser);
    expect_word(parser, "=");
    operands[1] = parse_expression(parser);
    expect_word(parser, ",");

    Term term = {.kind = TERM_REPEAT, .value = parser->local_count, .operand_count = 3, .traits = TERM_IS_CONSTANT};
    TypePattern type = lane_type_of(parser, operands[1]);
    uint32_t binding_count = parser->bindings.count;
    add_local(parser, counter, integer_type_of(parser, 0));
    add_local(parser, total, type);
    operands[2] = parse_expression(parser);
    expect_word(parser, ")");
    parser->bindings.count = binding_count;
    parser->local_count -= 2;
    require_constant(parser, operands[1], "a loop");
    require_constant(parser, operands[2], "a loop");
    require_type(parser, operands[2], type, true);
    return add_term(parser, term, operands, type, keyword->position);
}

/* A fact or a flag of a matched node; in a definition, a flag of the node itself. */
static TermId parse_query(Parser *parser, const Word *name, TermKind kind, unsigned value)
{
    Term term = {.kind = kind, .value = value, .traits = TERM_IS_CONSTANT};
    if (parser->context == IN_DEFINITION && kind == TERM_FLAG) {
        parser->flags_read |= value;
        return add_term(parser, term, NULL, integer_type_of(parser, 1), name->position);
    }
    TermId operands[MAX_OPERANDS];
    term.operand_count = parse_arguments(parser, operands);
    if (term.operand_count != 1 || parser->context == IN_DEFINITION ||
        !(term_at(parser->set, operands[0])->traits & TERM_IS_MATCHED))
        fail_at(parser, name->position, "'%s' asks about one node that the pattern has matched", name->text);
    TypePattern type = kind == TERM_FLAG || value == FACT_NEVER_POISON ? integer_type_of(parser, 1)
                       : value == FACT_FLOAT_CLASSES                   ? integer_type_of(parser, 32)
                                                                       : lane_type_of(parser, operands[0]);
    return add_term(parser, term, operands, type, name->position);
}

static TermId parse_special_form(Parser *parser, const Word *name)
{
    for (FactWord fact = 0; fact < FACT_COUNT; fact++)
        if (!strcmp(name->text, fact_name(fact)))
            return parse_query(parser, name, TERM_FACT, fact);
    if (flag_named(name->text))
        return parse_query(parser, name, TERM_FLAG, flag_named(name->text));
    if (!strcmp(name->text, "lane")) {
        Term term = {.kind = TERM_LANE, .traits = TERM_IS_CONSTANT | TERM_READS_LANE};
        return add_term(parser, term, NULL, integer_type_of(parser, 0), name->position);
    }
    if (!strcmp(name->text, "width")) {
        TypePattern type = integer_type_of(parser, 0);
        Term term = {
            .kind = TERM_SIZE, .size = type.dimensions[DIMENSION_WIDTH], .traits = TERM_IS_CONSTANT | TERM_IS_FIXED};
        return add_term(parser, term, NULL, type, name->position);
    }
    if (!strcmp(name->text, "repeat"))
        return parse_repeat(parser, name);
    if (!strcmp(name->text, "bits"))
        return parse_selection_call(parser, TERM_BITS);
    if (!strcmp(name->text, "across") && parser->context == IN_DEFINITION)
        return parse_selection_call(parser, TERM_ACROSS);
    return NO_TERM;
}

/* ---- Names ---- */

static TermId parse_bound_name(Parser *parser, const Word *name, const Binding *binding)
{
    if (binding->kind == BINDING_TERM) {
        /* An error about the term is most likely about its latest mention. */
        notes_of(parser, binding->term)->position = parser->alias_use ? parser->alias_use : name->position;
        return accept_word(parser, "[") ? parse_selection(parser, TERM_INDEX, binding->term, "]") : binding->term;
    }
    if (binding->kind == BINDING_TYPE)
        fail_at(parser, name->position, "'%s' is a type, not a value", name->text);
    Term term = {.kind = TERM_SIZE, .traits = TERM_IS_CONSTANT | TERM_IS_FIXED};
    term.size = binding->type.dimensions[DIMENSION_WIDTH];
    return add_term(parser, term, NULL, integer_type_of(parser, 0), name->position);
}

static _Noreturn void fail_unknown_name(Parser *parser, const Word *name, bool is_called)
{
    Suggestion suggestion = {.wanted = name->text};
    for (uint32_t i = parser->first_visible; i < parser->bindings.count && !is_called; i++)
        consider_spelling(&suggestion, parser->bindings.items[i].name);
    for (Name known = 1; known < parser->names.entries.count; known++)
        if (table_get(&parser->operations, known) || table_get(&parser->macro_indices, known))
            consider_spelling(&suggestion, name_text(&parser->names, known));
    fail_unknown(parser, name, is_called ? "operation" : "name", suggestion.best);
}

static TermId parse_name(Parser *parser)
{
    const Word *name = expect_name(parser);
    const Binding *binding = find_binding(parser, name->text);
    if (binding && !is_at(parser, "("))
        return parse_bound_name(parser, name, binding);
    TermId special = parse_special_form(parser, name);
    if (special)
        return special;
    bool is_called = is_at(parser, "(") || is_at(parser, "[");
    const Macro *alias = find_macro(parser, name->text);
    if (alias && !alias->is_list && (is_called || !alias->parameter_count))
        return expand_alias(parser, name, alias);
    const Definition *operation = find_definition(parser, name->text);
    if (operation && (is_called || (operation->is_define && !operation->operand_count)))
        return parse_call(parser, name, operation);
    if (is_called || parser->context != IN_PATTERN)
        fail_unknown_name(parser, name, is_called);
    Term variable = {.kind = TERM_VARIABLE, .traits = is_capital(name->text) ? TERM_IS_CONSTANT : 0};
    variable.value = add_text(parser, name->text);
    TermId term = add_term(parser, variable, NULL, unknown_type(parser), name->position);
    add_binding(parser, name, (Binding){.term = term});
    return term;
}

/* ---- Operators ---- */

static TermId parse_number(Parser *parser, bool is_negated)
{
    const Word *word = parser->word++;
    if (word->kind == WORD_INTEGER) {
        errno = 0;
        uint64_t value = strtoull(word->text, NULL, strpbrk(word->text, "xX") ? 16 : 10);
        if (errno)
            fail_at(parser, word->position, "this number does not fit in 64 bits");
        return add_integer(parser, (int64_t)(is_negated ? -value : value), word->position);
    }
    double value = is_negated ? -strtod(word->text, NULL) : strtod(word->text, NULL);
    Term term = {.kind = TERM_FLOAT, .traits = TERM_IS_CONSTANT | TERM_IS_FIXED};
    memcpy(&term.value, &value, sizeof value);
    TypePattern type = integer_type_of(parser, 0);
    type.dimensions[DIMENSION_KIND] = fixed_size(KIND_FLOAT);
    return add_term(parser, term, NULL, type, word->position);
}

static bool is_number(const Word *word) { return word->kind == WORD_INTEGER || word->kind == WORD_FLOAT; }

static TermId parse_unary(Parser *parser)
{
    const Word *word = parser->word;
    TermId term;
    enter_nesting(parser);
    if (is_number(word) || (is_at(parser, "-") && is_number(word + 1))) {
        term = parse_number(parser, accept_word(parser, "-"));
    } else if (accept_word(parser, "-")) {
        TermId zero = add_integer(parser, 0, word->position);
        term = call_named(parser, "sub", (TermId[]){zero, parse_unary(parser)}, 2, word);
    } else if (accept_word(parser, "~") || accept_word(parser, "!")) {
        term = parse_unary(parser);
        if (word->text[0] == '!')
            require_type(parser, term, integer_type_of(parser, 1), true);
        term = call_named(parser, "xor", (TermId[]){term, add_integer(parser, -1, word->position)}, 2, word);
    } else if (accept_word(parser, "(")) {
        term = parse_expression(parser);
        expect_word(parser, ")");
    } else if (word->kind != WORD_NAME) {
        fail_expecting(parser, "an expression");
    } else if (!strcmp(word[1].text, "@")) {
        parser->word += 2;
        term = parse_unary(parser);
        add_binding(parser, word, (Binding){.term = term});
    } else {
        term = parse_name(parser);
    }
    parser->depth--;
    return term;
}

typedef struct {
    char spelling[4], operation[8];
    uint8_t precedence;
    bool is_swapped;
} Operator;

static const Operator *operator_at(const Parser *parser)
{
    static const Operator operators[] = {
        {"||", "", 1, false},     {"&&", "", 2, false},      {"==", "eq", 3, false},  {"!=", "ne", 3, false},
        {"<", "ult", 3, false},   {"<=", "ule", 3, false},   {">", "ult", 3, true},   {">=", "ule", 3, true},
        {"<s", "slt", 3, false},  {"<=s", "sle", 3, false},  {">s", "slt", 3, true},  {">=s", "sle", 3, true},
        {"|", "or", 4, false},    {"^", "xor", 5, false},    {"&", "and", 6, false},  {"<<", "shl", 7, false},
        {">>", "lshr", 7, false}, {">>s", "ashr", 7, false}, {"+", "add", 8, false},  {"-", "sub", 8, false},
        {"*", "mul", 9, false},   {"/", "udiv", 9, false},   {"%", "urem", 9, false}, {"/s", "sdiv", 9, false},
        {"%s", "srem", 9, false},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (is_at(parser, operators[i].spelling))
            return &operators[i];
    return NULL;
}

static TermId add_logical(Parser *parser, const Word *word, TermId left, TermId right)
{
    bool is_or = word->text[0] == '|';
    TermId decided = add_integer(parser, is_or, word->position);
    require_type(parser, right, notes_of(parser, left)->type,
                 (term_at(parser->set, left)->traits & term_at(parser->set, right)->traits & TERM_IS_CONSTANT) != 0);
    return add_select(parser, left, is_or ? decided : right, is_or ? right : decided, word);
}

static TermId parse_binary(Parser *parser, unsigned lowest)
{
    TermId left = parse_unary(parser);
    for (const Operator *found; (found = operator_at(parser)) && found->precedence >= lowest;) {
        const Word *word = parser->word++;
        TermId right = parse_binary(parser, found->precedence + 1U);
        TermId operands[] = {found->is_swapped ? right : left, found->is_swapped ? left : right};
        left = found->operation[0] ? call_named(parser, found->operation, operands, 2, word)
                                   : add_logical(parser, word, left, right);
    }
    return left;
}

static TermId parse_conditional(Parser *parser)
{
    TermId condition = parse_binary(parser, 1);
    const Word *word = parser->word;
    if (!accept_word(parser, "?"))
        return condition;
    enter_nesting(parser);
    TermId chosen = parse_conditional(parser);
    expect_word(parser, ":");
    TermId other = parse_conditional(parser);
    parser->depth--;
    return add_select(parser, condition, chosen, other, word);
}

TermId parse_expression(Parser *parser)
{
    TermId term = parse_conditional(parser);
    if (accept_word(parser, ":"))
        require_type(parser, term, parse_type(parser), false);
    return term;
}

TermId parse_condition(Parser *parser)
{
    Context outer = parser->context;
    parser->context = outer == IN_DEFINITION ? outer : IN_GUARD;
    TermId term = parse_expression(parser);
    require_constant(parser, term, "a guard");
    require_type(parser, term, integer_type_of(parser, 1), true);
    parser->context = outer;
    return term;
}

void parse_lets(Parser *parser)
{
    do {
        const Word *name = expect_name(parser);
        TypePattern type = accept_word(parser, ":") ? parse_type(parser) : unknown_type(parser);
        expect_word(parser, "=");
        TermId term = parse_expression(parser);
        require_type(parser, term, type, false);
        add_binding(parser, name, (Binding){.term = term});
    } while (accept_word(parser, ","));
}
