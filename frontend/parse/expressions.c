/* Expressions (C17 6.5). Binary operators are read by precedence climbing, so a chain of any length is a loop. */
#include "parse/parser.h"
#include "sema/builtins.h"

static Expression *parse_cast(Parser *parser);

static void declare_implicitly(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token name = parser->token;
    report_old_fault(sema, name.position, "implicit-function-declaration", "call to undeclared function '%s'%s",
                     text_of(sema, name.name), suggest_name(sema, name.name, false));
    CType *type = library_function_type(sema, name.name);
    if (!type)
        type = function_returning(&sema->types, basic_type(sema, C_INT), arena_new(sema->arena, Prototype));
    bind_entity(sema, library_function(sema, name.name, type, name.position));
}

static Expression *parse_identifier(Parser *parser)
{
    Sema *sema = &parser->sema;
    Name wanted = parser->token.name;
    if (!meaning_of(sema, wanted)->ordinary) {
        Expression *builtin = parse_builtin(parser);
        if (builtin)
            return builtin;
        while (!meaning_of(sema, wanted)->ordinary && may_be_deferred(sema->preprocessor, wanted))
            parse_deferred_declarations(parser, wanted);
        if (!meaning_of(sema, wanted)->ordinary && look_ahead(parser).kind == '(')
            declare_implicitly(parser);
    }
    if (sema->function && sema->function->body->is_deferred)
        wanted = name_in_deferred_body(parser, wanted);
    return make_identifier(sema, wanted, advance(parser).position);
}

static Expression *parse_primary(Parser *parser)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    switch (parser->token.kind) {
    case TOKEN_IDENTIFIER: return parse_identifier(parser);
    case TOKEN_NUMBER: return parse_number(parser);
    case TOKEN_CHARACTER: return parse_character(parser);
    case TOKEN_STRING: return parse_string(parser);
    case TOKEN_GENERIC: return parse_generic_selection(parser);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return integer_constant(sema, basic_type(sema, C_BOOL), advance(parser).kind == TOKEN_TRUE, position);
    case TOKEN_NULLPTR: return integer_constant(sema, sema->types.null_pointer, 0, advance(parser).position);
    default: fail_wanting(parser, "an expression");
    }
}

void parse_arguments(Parser *parser)
{
    for (bool has_more = !is_at(parser, ')'); has_more; has_more = accept(parser, ',')) {
        Expression *argument = parse_assignment(parser);
        list_push(NULL, &parser->arguments, argument);
    }
    expect(parser, ')');
}

static Expression *parse_call(Parser *parser, Expression *callee)
{
    uint32_t mark = parser->arguments.count;
    list_push(NULL, &parser->arguments, callee);
    parse_arguments(parser);
    uint32_t count = parser->arguments.count - mark;
    parser->arguments.count = mark;
    return make_call(&parser->sema, parser->arguments.items + mark, count, callee->position);
}

static bool is_postfix_operator(int kind)
{
    return kind == '[' || kind == '(' || kind == '.' || kind == TOKEN_ARROW || kind == TOKEN_INCREMENT ||
           kind == TOKEN_DECREMENT;
}

static Expression *parse_postfix(Parser *parser, Expression *operand)
{
    Sema *sema = &parser->sema;
    uint32_t nesting = parser->around.nesting;
    while (is_postfix_operator(parser->token.kind)) {
        enter_nesting(parser);
        Token op = advance(parser);
        if (op.kind == '[') {
            operand = make_subscript(sema, operand, parse_full_expression(parser), op.position);
            expect(parser, ']');
        } else if (op.kind == '(') {
            operand = parse_call(parser, operand);
        } else if (op.kind == '.' || op.kind == TOKEN_ARROW) {
            SourcePosition position = here(parser);
            operand = make_member(sema, operand, expect_identifier(parser), op.kind == TOKEN_ARROW, position);
        } else {
            operand = make_increment(sema, op, operand, true);
        }
    }
    parser->around.nesting = nesting;
    return operand;
}

static Expression *parse_compound_literal(Parser *parser, CType *type, Expression *sizes, SourcePosition position)
{
    Sema *sema = &parser->sema;
    if (type->size_variable)
        fail(sema, position, "a compound literal cannot be a variable-length array");
    bool is_static = sema->is_constant_context;
    Entity *object =
        is_static ? new_static_object(sema, type, position) : new_entity(sema, ENTITY_LOCAL, NO_NAME, type, position);
    parse_initialiser(parser, object);
    Expression *literal = entity_expression(sema, object, position);
    if (!is_static) {
        literal->kind = EXPRESSION_LITERAL;
        literal->has_effects = true;
    }
    if (sizes)
        literal = make_dereference(sema, make_comma(sema, sizes, make_address(sema, literal, position)), position);
    return parse_postfix(parser, literal);
}

/* A size known only at run time comes with the evaluation that sets it. */
static Expression *parse_measure(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token keyword = advance(parser);
    bool was_constant_context = sema->is_constant_context;
    sema->is_constant_context = false;
    Expression *operand = NULL, *sizes = NULL;
    CType *type = NULL;
    if (is_at(parser, '(') && starts_type(parser, look_ahead(parser))) {
        advance(parser);
        type = parse_sized_type_name(parser, &sizes);
        expect(parser, ')');
        if (is_at(parser, '{'))
            operand = parse_compound_literal(parser, type, sizes, keyword.position);
    } else {
        operand = parse_cast(parser);
    }
    sema->is_constant_context = was_constant_context;
    if (operand) {
        if (operand->kind == EXPRESSION_MEMBER && operand->member->is_bit_field)
            fail(sema, keyword.position, "'%s' cannot be applied to a bit-field", text_of(sema, keyword.name));
        if (keyword.kind == TOKEN_SIZEOF)
            warn_of_measured(sema, operand);
        type = operand->type;
        sizes = operand;
    }
    if (keyword.kind == TOKEN_SIZEOF)
        return make_comma(sema, type->size_variable ? sizes : NULL, make_size(sema, type, keyword.position));
    if (type->tag || (!operand && type->kind == C_ARRAY))
        require_complete(sema, type, keyword.position, "the operand of '_Alignof'");
    return integer_constant(sema, basic_type(sema, C_UNSIGNED_LONG),
                            operand ? alignment_of_expression(operand) : type->alignment, keyword.position);
}

/* A cast, a compound literal, a statement expression, or an expression in parentheses. */
static Expression *parse_parenthesised(Parser *parser)
{
    SourcePosition position = advance(parser).position;
    if (!starts_type(parser, parser->token)) {
        Expression *inner = is_at(parser, '{') ? parse_statement_expression(parser) : parse_full_expression(parser);
        expect(parser, ')');
        inner->is_parenthesised = true;
        return parse_postfix(parser, inner);
    }
    Expression *sizes;
    CType *type = parse_sized_type_name(parser, &sizes);
    expect(parser, ')');
    if (is_at(parser, '{'))
        return parse_compound_literal(parser, type, sizes, position);
    return make_comma(&parser->sema, sizes, make_cast(&parser->sema, parse_cast(parser), type, position));
}

static Expression *parse_unary(Parser *parser)
{
    Sema *sema = &parser->sema;
    Token op = parser->token;
    switch (op.kind) {
    case '(': return parse_parenthesised(parser);
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF: return parse_measure(parser);
    case TOKEN_LOGICAL_AND: advance(parser); return label_address(parser, expect_identifier(parser), op.position);
    case TOKEN_EXTENSION: advance(parser); return parse_cast(parser);
    case '&': advance(parser); return make_address(sema, parse_cast(parser), op.position);
    case '*': advance(parser); return make_dereference(sema, parse_cast(parser), op.position);
    case TOKEN_REAL:
    case TOKEN_IMAGINARY:
        advance(parser);
        return make_part(sema, parse_cast(parser), op.kind == TOKEN_IMAGINARY, op.position);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: advance(parser); return make_increment(sema, op, parse_cast(parser), false);
    case '+':
    case '-':
    case '~':
    case '!': advance(parser); return apply_unary_operator(sema, op.kind, parse_cast(parser), op.position);
    default: return parse_postfix(parser, parse_primary(parser));
    }
}

static Expression *parse_cast(Parser *parser)
{
    enter_nesting(parser);
    Expression *expression = parse_unary(parser);
    leave_nesting(parser);
    return expression;
}

/* clang-format off */
static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_LOGICAL_OR] = 1, [TOKEN_LOGICAL_AND] = 2, ['|'] = 3, ['^'] = 4, ['&'] = 5,
    [TOKEN_EQUAL] = 6, [TOKEN_NOT_EQUAL] = 6,
    ['<'] = 7, ['>'] = 7, [TOKEN_LESS_EQUAL] = 7, [TOKEN_GREATER_EQUAL] = 7,
    [TOKEN_SHIFT_LEFT] = 8, [TOKEN_SHIFT_RIGHT] = 8,
    ['+'] = 9, ['-'] = 9,
    ['*'] = 10, ['/'] = 10, ['%'] = 10,
};

static const uint8_t assigned_operators[TOKEN_KIND_COUNT] = {
    ['='] = '=', [TOKEN_ADD_ASSIGN] = '+', [TOKEN_SUBTRACT_ASSIGN] = '-', [TOKEN_MULTIPLY_ASSIGN] = '*',
    [TOKEN_DIVIDE_ASSIGN] = '/', [TOKEN_REMAINDER_ASSIGN] = '%', [TOKEN_AND_ASSIGN] = '&', [TOKEN_OR_ASSIGN] = '|',
    [TOKEN_XOR_ASSIGN] = '^', [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT, [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
};
/* clang-format on */

/* Extends `left` with the operators that bind more tightly than `floor`. */
static Expression *parse_binary(Parser *parser, Expression *left, unsigned floor)
{
    while (precedences[parser->token.kind] > floor) {
        Token op = advance(parser);
        Expression *right = parse_binary(parser, parse_cast(parser), precedences[op.kind]);
        if (!parser->sema.diagnostics->hides_warnings)
            warn_of_operands(&parser->sema, op, left, right);
        left = apply_binary_operator(&parser->sema, op.kind, left, right, op.position);
        left->is_written_comparison =
            op.position < FIRST_EXPANSION_POSITION &&
            (precedences[op.kind] == precedences[TOKEN_EQUAL] || precedences[op.kind] == precedences['<']);
    }
    return left;
}

static Expression *parse_conditional(Parser *parser)
{
    Expression *condition = parse_binary(parser, parse_cast(parser), 0);
    if (!is_at(parser, '?'))
        return condition;
    SourcePosition position = advance(parser).position;
    enter_nesting(parser);
    Expression *if_true = is_at(parser, ':') ? NULL : parse_full_expression(parser);
    expect(parser, ':');
    Expression *if_false = parse_conditional(parser);
    leave_nesting(parser);
    return make_conditional(&parser->sema, condition, if_true, if_false, position);
}

Expression *parse_assignment(Parser *parser)
{
    Expression *target = parse_conditional(parser);
    TokenKind op = assigned_operators[parser->token.kind];
    if (!op)
        return target;
    SourcePosition position = advance(parser).position;
    enter_nesting(parser);
    Expression *value = parse_assignment(parser);
    leave_nesting(parser);
    return op == '=' ? make_assignment(&parser->sema, target, value, position)
                     : make_update(&parser->sema, op, target, value, position);
}

Expression *parse_full_expression(Parser *parser)
{
    Expression *expression = parse_assignment(parser);
    while (accept(parser, ','))
        expression = make_comma(&parser->sema, expression, parse_assignment(parser));
    return expression;
}

Expression *parse_unevaluated(Parser *parser, Expression *(*parse_operand)(Parser *))
{
    bool was_constant_context = parser->sema.is_constant_context;
    parser->sema.is_constant_context = false;
    Expression *operand = parse_operand(parser);
    parser->sema.is_constant_context = was_constant_context;
    return operand;
}

Expression *parse_integer_constant(Parser *parser, const char *what)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    bool was_constant_context = sema->is_constant_context;
    sema->is_constant_context = true;
    Expression *value = as_value(sema, parse_conditional(parser));
    sema->is_constant_context = was_constant_context;
    if (value->kind != EXPRESSION_INTEGER || !is_integer_ctype(value->type))
        fail(sema, position, "%s must be an integer constant", what);
    return value;
}
