/* Makes typed terms, and decides which of them are constant. */
#include "rules/parser.h"

enum { MAX_TERMS = 2000, MAX_WORK = 100000, USUAL_ROUNDS = 64 };

/* The term's size when it is written out in full, with no `let`, `define` or loop. Evaluation takes that long. */
static uint64_t measure_work(const Parser *parser, const Term *term, const TermId *operands)
{
    uint64_t work = 1;
    for (unsigned i = 0; i < term->operand_count; i++)
        work += notes_of(parser, operands[i])->work;
    if (term->kind == TERM_CALL && term->traits & TERM_IS_CONSTANT)
        work += definition_at(parser->set, term->operation)->work;
    if (term->kind != TERM_REPEAT)
        return work;
    const Term *count = term_at(parser->set, operands[0]);
    bool is_plain = count->kind == TERM_INTEGER && count->value > 0 && count->value <= MAX_ROUNDS;
    return work * (is_plain ? (uint64_t)count->value : USUAL_ROUNDS);
}

TermId add_term(Parser *parser, Term term, const TermId *operands, TypePattern type, SourcePosition position)
{
    RuleSet *set = parser->set;
    if (parser->notes.count == MAX_TERMS)
        fail_at(parser, position, "this declaration has more than %d terms", MAX_TERMS);
    uint64_t work = measure_work(parser, &term, operands);
    if (work > MAX_WORK)
        fail_at(parser, position, "written out in full, this has more than %d terms", MAX_WORK);
    term.operands = add_links(parser, operands, term.operand_count).first;
    term.traits |= term.kind == TERM_VARIABLE || term.kind >= TERM_REPEAT ? TERM_READS_INPUT : 0;
    for (unsigned i = 0; i < term.operand_count; i++) {
        unsigned traits = term_at(set, operands[i])->traits;
        term.traits = (term.traits | (traits & (TERM_READS_LANE | TERM_READS_INPUT))) & (traits | ~TERM_IS_FIXED);
    }
    list_push(parser->arena, &set->terms, term);
    list_push(&parser->scratch, &parser->notes,
              (TermNotes){type, parser->alias_use ? parser->alias_use : position, (uint32_t)work});
    return set->terms.count - 1;
}

TermId add_integer(Parser *parser, int64_t value, SourcePosition position)
{
    Term term = {.kind = TERM_INTEGER, .value = value, .traits = TERM_IS_CONSTANT | TERM_IS_FIXED};
    return add_term(parser, term, NULL, unknown_type(parser), position);
}

void require_constant(Parser *parser, TermId term, const char *what)
{
    if (parser->context != IN_DEFINITION && !(term_at(parser->set, term)->traits & TERM_IS_CONSTANT))
        fail_at(parser, notes_of(parser, term)->position,
                "%s must be constant; a constant's name starts with a capital", what);
}

/* Copies a `where` clause into the declaration that calls its operation. */
static TermId copy_constraint(Parser *parser, const Definition *operation, TermId id, int base, SourcePosition position)
{
    Term term = *term_at(parser->set, id);
    TermId operands[MAX_OPERANDS];
    for (unsigned i = 0; i < term.operand_count; i++)
        operands[i] = copy_constraint(parser, operation, term_operand(parser->set, &term, i), base, position);
    if (term.kind == TERM_SIZE)
        term.size = instantiate_size(term.size, base);
    return add_term(parser, term, operands, instantiate_type(parser, operation, term.type, base), position);
}

static void add_constraints(Parser *parser, const Definition *operation, int base, SourcePosition position)
{
    if (parser->context != IN_PATTERN && is_resize(operation))
        return;
    for (unsigned i = 0; i < operation->constraints.count; i++) {
        TermId constraint = listed_term(parser->set, operation->constraints, i);
        TermId copy = copy_constraint(parser, operation, constraint, base, position);
        if (parser->context == IN_PATTERN)
            list_push(&parser->scratch, &parser->pattern_constraints, copy);
        else
            list_push(&parser->scratch, &parser->result_constraints, copy);
    }
}

/* Whether the call is computed on single lanes, and not matched or built as a node. A target's operation on constants
 * is a node, or no rule could select an instruction that loads one. */
static bool is_computed(Parser *parser, const Definition *operation, const TermId *operands, SourcePosition position)
{
    const char *name = rule_text(parser->set, operation->name);
    if (operation->is_define || parser->context == IN_DEFINITION || parser->context == IN_GUARD) {
        if (!operation->is_define && !operation->is_lane_wise)
            fail_at(parser, position, "'%s' does not work lane by lane, so it cannot be computed here", name);
        for (unsigned i = 0; i < operation->operand_count; i++)
            require_constant(parser, operands[i], parser->context == IN_GUARD ? "a guard" : "an operand of a 'define'");
        return true;
    }
    bool is_constant = operation->is_generic && operation->is_lane_wise && operation->operand_count > 0 &&
                       (operation->value || operation->primitive);
    for (unsigned i = 0; i < operation->operand_count; i++)
        is_constant &= (term_at(parser->set, operands[i])->traits & TERM_IS_CONSTANT) != 0;
    return is_constant;
}

TermId add_call(Parser *parser, const Definition *operation, const TermId *operands, unsigned count,
                SourcePosition position)
{
    const char *name = rule_text(parser->set, operation->name);
    if (operation->is_variadic)
        fail_at(parser, position, "rules cannot mention '%s', whose operands are not described", name);
    if (count != operation->operand_count)
        fail_at(parser, position, "'%s' takes %u operand%s, not %u", name, operation->operand_count,
                operation->operand_count == 1 ? "" : "s", count);
    Term term = {.kind = TERM_CALL, .operation = operation->number, .operand_count = count};
    term.value = operation->primitive;
    bool is_one_lane = is_computed(parser, operation, operands, position);
    int base = add_unknowns(parser, operation->scope.size_count - 1) - 1;
    for (unsigned i = 0; i < count; i++) {
        Term parameter = *term_at(parser->set, operation->scope.first_term + i);
        require_type(parser, operands[i], instantiate_type(parser, operation, parameter.type, base), is_one_lane);
        if (parameter.traits & TERM_IS_CONSTANT)
            require_constant(parser, operands[i], "this operand");
    }
    TypePattern type = instantiate_type(parser, operation, operation->result_type, base);
    if (is_one_lane) {
        term.traits = TERM_IS_CONSTANT | (operation->is_lane_wise ? TERM_IS_FIXED : TERM_READS_LANE);
        type.dimensions[DIMENSION_LANES] = unknown_type(parser).dimensions[DIMENSION_LANES];
    } else {
        add_constraints(parser, operation, base, position);
        parser->features |= parser->context == IN_RESULT ? operation->features : 0;
    }
    return add_term(parser, term, operands, type, position);
}
