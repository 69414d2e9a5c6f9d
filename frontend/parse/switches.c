/* The switch statement and its labels (C17 6.8.4.2). */
#include "parse/parser.h"

#include <stdlib.h>

static int compare_cases(const void *left, const void *right)
{
    const CaseRange *a = left, *b = right;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low)
                            : (a->position > b->position) - (a->position < b->position);
}

static void check_cases(Sema *sema, Switch *choices)
{
    if (choices->cases.count > 1)
        qsort(choices->cases.items, choices->cases.count, sizeof(CaseRange), compare_cases);
    for (uint32_t i = 1; i < choices->cases.count; i++) {
        const CaseRange *range = &choices->cases.items[i];
        if (range->low <= range[-1].high) {
            report_error(sema->diagnostics, range->position, "duplicate case value %lld", (long long)range->low);
            report_note(sema->diagnostics, range[-1].position, "the other is here");
        }
    }
}

void parse_switch(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    expect(parser, '(');
    Expression *written = parse_full_expression(parser), *value = promote(sema, written);
    if (!is_integer_ctype(value->type))
        fail(sema, value->position, "a switch needs an integer, not '%s'", spell(sema, value->type));
    expect(parser, ')');
    Surroundings outer = parser->around;
    Statement *end = parser->around.break_label = new_label(parser);
    parser->around.switch_statement = add_statement(parser, STATEMENT_SWITCH, value, position);
    parser->around.switch_mark = sema->hidden.count;
    Switch *choices = parser->around.switch_statement->choices = arena_new(sema->arena, Switch);
    parse_statement(parser);
    parser->around = outer;
    check_cases(sema, choices);
    if (!choices->default_label) {
        warn_of_missing_cases(sema, written->type, choices, position);
        choices->default_label = end;
        end->jump_count++;
    }
    place_label(parser, end);
}

static SignedWide parse_case_value(Parser *parser, CType *type)
{
    return constant_value(convert(&parser->sema, parse_integer_constant(parser, "a case label"), type));
}

static void add_case(Sema *sema, Switch *choices, CaseRange range)
{
    list_push(sema->arena, &choices->cases, range);
    range.label->jump_count++;
}

/* Cases are ordered as signed numbers, so one of `unsigned __int128` that spans 2^127 is cut there. */
static void add_case_range(Sema *sema, Switch *choices, CaseRange range, bool is_signed)
{
    if (is_signed ? range.high < range.low : (Wide)range.high < (Wide)range.low)
        return;
    if (range.high < range.low) {
        CaseRange first = range;
        first.high = (SignedWide)wide_mask(127);
        range.low = ~first.high;
        add_case(sema, choices, first);
    }
    add_case(sema, choices, range);
}

void parse_case_label(Parser *parser, Statement *label)
{
    Sema *sema = &parser->sema;
    Token keyword = advance(parser);
    const Statement *owner = parser->around.switch_statement;
    if (!owner)
        fail(sema, keyword.position, "'%s' is not inside a switch", token_kind_text(keyword.kind));
    if (!sema->diagnostics->error_count)
        check_jump(parser, owner->scope, parser->scope, keyword.position);
    Switch *choices = owner->choices;
    label->may_bypass = sema->hidden.count > parser->around.switch_mark;
    if (keyword.kind == TOKEN_DEFAULT) {
        if (choices->default_label)
            fail(sema, keyword.position, "this switch already has a default label");
        choices->default_label = label;
        label->jump_count++;
    } else {
        CaseRange range = {.label = label, .position = here(parser)};
        range.low = parse_case_value(parser, owner->value->type);
        range.high = accept(parser, TOKEN_ELLIPSIS) ? parse_case_value(parser, owner->value->type) : range.low;
        add_case_range(sema, choices, range, is_signed_ctype(owner->value->type));
    }
    expect(parser, ':');
}
