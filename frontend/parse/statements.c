/* Statements (C17 6.8). Each is taken apart into labels and jumps as it is read. */
#include "parse/parser.h"

static void parse_block_item(Parser *parser);

/* The caller opens and closes the scope. */
static void parse_braced_items(Parser *parser)
{
    uint32_t mark = parser->sema.hidden.count;
    expect(parser, '{');
    parser->last_expression = NULL;
    parse_items(parser, parse_block_item);
    warn_of_unused_variables(&parser->sema, mark);
    expect(parser, '}');
}

static const Cleanup *open_block(Parser *parser)
{
    open_name_scope(&parser->sema);
    return parser->scope;
}

static void close_block(Parser *parser, const Cleanup *outer)
{
    leave_cleanups(parser, outer);
    close_name_scope(&parser->sema);
}

static Expression *parse_condition(Parser *parser)
{
    Sema *sema = &parser->sema;
    Expression *condition = parse_full_expression(parser);
    warn_of_condition(sema, condition);
    return as_condition(sema, condition);
}

static Expression *parse_parenthesised_condition(Parser *parser)
{
    expect(parser, '(');
    Expression *condition = parse_condition(parser);
    expect(parser, ')');
    return condition;
}

/* A macro that expands to nothing leaves a gap before the semicolon, and is no slip. */
static void warn_of_empty_body(Parser *parser)
{
    Sema *sema = &parser->sema;
    if (is_at(parser, ';') && here(parser) == parser->previous.position + 1 &&
        here(parser) < FIRST_EXPANSION_POSITION && look_ahead(parser).kind != TOKEN_ELSE &&
        (is_warning_named(sema, "extra") || is_warning_named(sema, "empty-body")))
        report_named_warning(sema->diagnostics, here(parser), "empty-body", "this ';' is the whole body of the 'if'");
}

/* A chain of `else if` is a loop, so its length has no limit. It nests only after a condition that declares a name. */
static void parse_if(Parser *parser)
{
    Statement *end = new_label(parser);
    uint32_t mark = parser->sema.hidden.count;
    bool has_else = true;
    while (has_else && is_at(parser, TOKEN_IF) && parser->sema.hidden.count == mark) {
        SourcePosition position = advance(parser).position;
        Statement *otherwise = new_label(parser);
        add_jump(parser, STATEMENT_JUMP_UNLESS, parse_parenthesised_condition(parser), otherwise, position);
        warn_of_empty_body(parser);
        parse_statement(parser);
        has_else = is_at(parser, TOKEN_ELSE);
        if (has_else)
            add_jump(parser, STATEMENT_JUMP, NULL, end, advance(parser).position);
        place_label(parser, otherwise);
    }
    if (has_else)
        parse_statement(parser);
    place_label(parser, end);
}

static Statement *place_loop_head(Parser *parser)
{
    Statement *head = new_label(parser);
    head->is_loop_head = true;
    place_label(parser, head);
    return head;
}

/* A jump into the body reaches the head too, having passed over the same declarations. */
static void parse_loop_body(Parser *parser, Statement *head, Statement *end)
{
    Surroundings outer = parser->around;
    Statement *next = parser->around.continue_label = new_label(parser);
    parser->around.break_label = end;
    uint32_t bypass_count = parser->bypass_count;
    parse_statement(parser);
    head->may_bypass = parser->bypass_count != bypass_count;
    parser->around = outer;
    place_label(parser, next);
}

static void parse_while(Parser *parser)
{
    SourcePosition position = advance(parser).position;
    Statement *head = place_loop_head(parser), *end = new_label(parser);
    add_jump(parser, STATEMENT_JUMP_UNLESS, parse_parenthesised_condition(parser), end, position);
    parse_loop_body(parser, head, end);
    add_jump(parser, STATEMENT_JUMP, NULL, head, position);
    place_label(parser, end);
}

static void parse_do(Parser *parser)
{
    advance(parser);
    Statement *head = place_loop_head(parser), *end = new_label(parser);
    parse_loop_body(parser, head, end);
    SourcePosition position = here(parser);
    expect(parser, TOKEN_WHILE);
    Expression *condition = parse_parenthesised_condition(parser);
    expect(parser, ';');
    if (!is_literal_constant(condition) || is_constant_true(condition))
        add_jump(parser, STATEMENT_JUMP_IF, condition, head, position);
    place_label(parser, end);
}

static void parse_expression_statement(Parser *parser)
{
    SourcePosition position = here(parser);
    if (accept(parser, ';'))
        return;
    Expression *value = as_value(&parser->sema, parse_full_expression(parser));
    expect(parser, ';');
    if (!is_at(parser, '}') || look_ahead(parser).kind != ')')
        warn_of_unused_value(&parser->sema, value);
    Statement *statement = add_statement(parser, STATEMENT_EVALUATE, value, position);
    parser->last_expression = statement;
}

static void parse_for(Parser *parser)
{
    SourcePosition position = advance(parser).position;
    const Cleanup *outer = open_block(parser);
    expect(parser, '(');
    parser->around.header_semicolons = 2;
    if (is_at_declaration(parser) || is_at_attributes(parser))
        parse_declaration(parser);
    else
        parse_expression_statement(parser);
    parser->around.header_semicolons = 1;
    Statement *head = place_loop_head(parser), *end = new_label(parser);
    if (!is_at(parser, ';'))
        add_jump(parser, STATEMENT_JUMP_UNLESS, parse_condition(parser), end, position);
    expect(parser, ';');
    parser->around.header_semicolons = 0;
    Expression *step = is_at(parser, ')') ? NULL : as_value(&parser->sema, parse_full_expression(parser));
    expect(parser, ')');
    parse_loop_body(parser, head, end);
    if (step)
        add_statement(parser, STATEMENT_EVALUATE, step, position);
    add_jump(parser, STATEMENT_JUMP, NULL, head, position);
    place_label(parser, end);
    close_block(parser, outer);
}

/* ---- Labels and jumps ---- */

static bool is_at_case(const Parser *parser) { return is_at(parser, TOKEN_CASE) || is_at(parser, TOKEN_DEFAULT); }

/* Says whether there were any. */
static bool parse_labels(Parser *parser)
{
    for (bool has_any = false;; has_any = true) {
        Statement *label;
        if (is_at_case(parser)) {
            label = new_label(parser);
            while (is_at_case(parser))
                parse_case_label(parser, label);
        } else if (is_at(parser, TOKEN_IDENTIFIER) && look_ahead(parser).kind == ':') {
            Token name = advance(parser);
            advance(parser);
            label = named_label(parser, name.name, name.position);
            if (label->is_placed)
                fail(&parser->sema, name.position, "redefinition of label '%s'", text_of(&parser->sema, name.name));
        } else {
            return has_any;
        }
        place_label(parser, label);
    }
}

static void parse_jump(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token keyword = advance(parser);
    if (keyword.kind != TOKEN_GOTO) {
        Statement *label = keyword.kind == TOKEN_BREAK ? parser->around.break_label : parser->around.continue_label;
        if (!label)
            fail(sema, keyword.position,
                 keyword.kind == TOKEN_BREAK ? "'break' is not inside a loop or a switch"
                                             : "'continue' is not inside a loop");
        add_jump(parser, STATEMENT_JUMP, NULL, label, keyword.position);
    } else if (accept(parser, '*')) {
        add_computed_goto(parser, parse_full_expression(parser), keyword.position);
    } else {
        SourcePosition position = here(parser);
        Statement *label = named_label(parser, expect_identifier(parser), position);
        Statement *jump = add_jump(parser, STATEMENT_JUMP, NULL, label, keyword.position);
        list_push(sema->arena, &parser->gotos, jump);
    }
    expect(parser, ';');
}

static void parse_return(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    CType *type = sema->function->type->base;
    const char *name = text_of(sema, sema->function->name);
    Expression *value = is_at(parser, ';') ? NULL : as_value(sema, parse_full_expression(parser));
    if (!value && type->kind != C_VOID) {
        report_old_fault(sema, position, "return-mismatch", "'%s' must return a value of type '%s'", name,
                         spell(sema, type));
    } else if (value && type->kind == C_VOID) {
        if (value->type->kind != C_VOID)
            report_old_fault(sema, value->position, "return-mismatch", "'%s' returns void, so it cannot return a value",
                             name);
        add_statement(parser, STATEMENT_EVALUATE, value, position);
        value = NULL;
    } else if (value) {
        value = convert_implicitly(sema, value, type, "a return statement");
        warn_of_local_address(sema, value);
    }
    add_statement(parser, STATEMENT_RETURN, value, position);
    expect(parser, ';');
}

/* ---- Blocks ---- */

static void parse_compound_statement(Parser *parser)
{
    const Cleanup *outer = open_block(parser);
    parse_braced_items(parser);
    close_block(parser, outer);
}

static void parse_unlabelled_statement(Parser *parser)
{
    /* A selection or a loop is a block, for the tags and enumerators that its expressions declare (C17 6.8.4). */
    bool is_block =
        parser->token.kind >= TOKEN_IF && parser->token.kind <= TOKEN_DO && parser->sema.standard.year > 1989;
    if (is_block)
        open_name_scope(&parser->sema);
    enter_nesting(parser);
    switch (parser->token.kind) {
    case '{': parse_compound_statement(parser); break;
    case TOKEN_IF: parse_if(parser); break;
    case TOKEN_WHILE: parse_while(parser); break;
    case TOKEN_DO: parse_do(parser); break;
    case TOKEN_FOR: parse_for(parser); break;
    case TOKEN_SWITCH: parse_switch(parser); break;
    case TOKEN_GOTO:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE: parse_jump(parser); break;
    case TOKEN_RETURN: parse_return(parser); break;
    case TOKEN_ASM: parse_assembly_statement(parser); break;
    case TOKEN_ELSE: fail(&parser->sema, here(parser), "'else' has no 'if' before it");
    default: parse_expression_statement(parser);
    }
    leave_nesting(parser);
    if (is_block)
        close_name_scope(&parser->sema);
}

void parse_statement(Parser *parser)
{
    /* The body of a selection or a loop is a block too, with or without braces. */
    bool needs_scope = !is_at(parser, '{') && parser->sema.standard.year > 1989;
    if (needs_scope)
        open_name_scope(&parser->sema);
    do
        skip_attributes(parser);
    while (parse_labels(parser));
    parse_unlabelled_statement(parser);
    if (needs_scope)
        close_name_scope(&parser->sema);
}

static void parse_local_labels(Parser *parser)
{
    do {
        SourcePosition position = here(parser);
        declare_local_label(parser, expect_identifier(parser), position);
    } while (accept(parser, ','));
    expect(parser, ';');
}

/* As C23 has it, a label is an item of its own, so it may stand before a declaration or the closing brace. */
static void parse_block_item(Parser *parser)
{
    if (parse_labels(parser) || accept(parser, TOKEN_EXTENSION))
        return;
    if (accept(parser, TOKEN_LABEL)) {
        parse_local_labels(parser);
        return;
    }
    bool has_attributes = is_at_attributes(parser);
    parse_attributes(parser, &parser->leading_attributes);
    if (is_at_declaration(parser)) {
        parse_declaration(parser);
        parser->last_expression = NULL;
    } else if (has_attributes) {
        parser->leading_attributes = (Attributes){0};
    } else {
        parse_unlabelled_statement(parser);
    }
}

Expression *parse_statement_expression(Parser *parser)
{
    Sema *sema = &parser->sema;
    if (!sema->function)
        fail(sema, here(parser), "a statement expression is only allowed in a function");
    Expression *expression = new_expression(sema, EXPRESSION_STATEMENTS, basic_type(sema, C_VOID), here(parser));
    Statement **outer_tail = parser->tail, *outer_dispatch = parser->dispatch;
    Expression *outer_sizes = parser->sizes;
    Surroundings around = parser->around;
    bool was_constant_context = sema->is_constant_context;
    parser->around.header_semicolons = 0;
    parser->around.is_in_parameters = false;
    parser->tail = &expression->statements;
    parser->dispatch = NULL;
    parser->sizes = NULL;
    sema->is_constant_context = false;
    const Cleanup *outer = open_block(parser);
    enter_cleanup(parser, NULL, NULL);
    const Cleanup *own = parser->scope;
    parse_braced_items(parser);
    Statement *last = parser->last_expression;
    bool is_constant = last && last == expression->statements && is_literal_constant(last->value);
    if (last && last->value->type->kind != C_VOID && !is_constant) {
        expression->type = last->value->type->plain;
        expression->result = last->value;
        last->value = save_value(sema, &expression->result);
    }
    leave_dispatch(parser, own, outer_dispatch);
    close_block(parser, outer);
    parser->around = around;
    parser->tail = outer_tail;
    parser->sizes = outer_sizes;
    sema->is_constant_context = was_constant_context;
    expression->has_effects = true;
    return is_constant ? folded_from(last->value, expression) : expression;
}

void parse_function_body(Parser *parser)
{
    Sema *sema = &parser->sema;
    Body *body = sema->function->body;
    uint32_t error_count = sema->diagnostics->error_count;
    parser->tail = &body->statements;
    parser->scope = NULL;
    parser->sizes = NULL;
    if (body->prototype->sizes)
        add_statement(parser, STATEMENT_EVALUATE, body->prototype->sizes, here(parser));
    parse_braced_items(parser);
    body->end = parser->previous.position;
    leave_cleanups(parser, NULL);
    finish_labels(parser, sema->diagnostics->error_count == error_count);
}
