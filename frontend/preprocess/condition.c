/* The expression of an #if (C17 6.10.1), evaluated in intmax_t and uintmax_t as it is read. */
#include "preprocess/literal.h"
#include "preprocess/state.h"
#include "support/wide.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Number;

typedef struct {
    Preprocessor *pp;
    Token token;
    uint32_t depth;
    bool has_failed;
} Evaluator;

enum { COMMA_PRECEDENCE = 1, CONDITIONAL_PRECEDENCE = 2, UNARY_PRECEDENCE = 13 };

static void advance(Evaluator *evaluator)
{
    if (!evaluator->has_failed)
        evaluator->token = read_expanded(evaluator->pp);
}

/* Reports only the first fault, and then acts as if the line had ended. */
static Number fail(Evaluator *evaluator, SourcePosition position, const char *message)
{
    if (!evaluator->has_failed)
        report_error(evaluator->pp->diagnostics, position, "%s in a preprocessor expression", message);
    evaluator->has_failed = true;
    evaluator->token.kind = TOKEN_LINE_END;
    return (Number){0};
}

static void expect(Evaluator *evaluator, TokenKind kind, const char *message)
{
    if (evaluator->token.kind != kind)
        fail(evaluator, evaluator->token.position, message);
    advance(evaluator);
}

static Number read_defined(Evaluator *evaluator)
{
    Token name = read_unexpanded(evaluator->pp);
    bool has_parenthesis = name.kind == '(';
    if (has_parenthesis)
        name = read_unexpanded(evaluator->pp);
    if (name.kind != TOKEN_IDENTIFIER)
        return fail(evaluator, name.position, "'defined' needs a macro name");
    if (has_parenthesis && read_unexpanded(evaluator->pp).kind != ')')
        return fail(evaluator, name.position, "expected ')' after 'defined'");
    return (Number){find_macro(evaluator->pp, name.name) != NULL, false};
}

static Number operand_value(Evaluator *evaluator, Token token)
{
    Preprocessor *pp = evaluator->pp;
    const char *spelling = name_text(pp->names, token.name);
    switch (token.kind) {
    case TOKEN_IDENTIFIER:
        if (token.name == pp->defined)
            return read_defined(evaluator);
        return (Number){token.name < pp->word_limit && pp->words[token.name].keyword == TOKEN_TRUE, false};
    case TOKEN_CHARACTER: {
        CharacterLiteral literal =
            read_character_literal(pp->diagnostics, spelling, token.position, is_char_unsigned(pp));
        return (Number){(uint64_t)literal.value, literal.is_unsigned};
    }
    case TOKEN_NUMBER: {
        if (is_floating_literal(spelling))
            return fail(evaluator, token.position, "floating constant");
        IntegerLiteral literal = read_integer_literal(pp->diagnostics, spelling, token.position);
        return (Number){literal.value, literal.has_unsigned_suffix || literal.value > INT64_MAX};
    }
    default: return fail(evaluator, token.position, "expected a value");
    }
}

static Number evaluate(Evaluator *evaluator, int lowest_precedence, bool is_live);

static Number evaluate_unary(Evaluator *evaluator, bool is_live)
{
    Token token = evaluator->token;
    if (token.kind != '(' && token.kind != '+' && token.kind != '-' && token.kind != '~' && token.kind != '!') {
        Number value = operand_value(evaluator, token);
        advance(evaluator);
        return value;
    }
    advance(evaluator);
    Number value = evaluate(evaluator, token.kind == '(' ? COMMA_PRECEDENCE : UNARY_PRECEDENCE, is_live);
    switch (token.kind) {
    case '(': expect(evaluator, ')', "expected ')'"); return value;
    case '-': return (Number){-value.bits, value.is_unsigned};
    case '~': return (Number){~value.bits, value.is_unsigned};
    case '!': return (Number){!value.bits, false};
    default: return value;
    }
}

static int precedence(TokenKind kind)
{
    /* clang-format off */
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [','] = COMMA_PRECEDENCE, ['?'] = CONDITIONAL_PRECEDENCE, [TOKEN_LOGICAL_OR] = 3, [TOKEN_LOGICAL_AND] = 4,
        ['|'] = 5, ['^'] = 6, ['&'] = 7, [TOKEN_EQUAL] = 8, [TOKEN_NOT_EQUAL] = 8,
        ['<'] = 9, ['>'] = 9, [TOKEN_LESS_EQUAL] = 9, [TOKEN_GREATER_EQUAL] = 9,
        [TOKEN_SHIFT_LEFT] = 10, [TOKEN_SHIFT_RIGHT] = 10, ['+'] = 11, ['-'] = 11, ['*'] = 12, ['/'] = 12, ['%'] = 12};
    /* clang-format on */
    return precedences[kind];
}

static SignedWide exact_value(Number number, bool is_unsigned)
{
    return is_unsigned ? (SignedWide)number.bits : (int64_t)number.bits;
}

/* As in gcc, a negative count shifts the other way. */
static Number shift_left(Number number, SignedWide count)
{
    if (count >= 0)
        return (Number){count < 64 ? number.bits << count : 0, number.is_unsigned};
    return (Number){(uint64_t)(exact_value(number, number.is_unsigned) >> (count > -64 ? -count : 64)),
                    number.is_unsigned};
}

static Number apply(TokenKind operation, Number left, Number right)
{
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    SignedWide a = exact_value(left, is_unsigned), b = exact_value(right, is_unsigned);
    switch ((int)operation) {
    case ',': return right;
    case TOKEN_LOGICAL_OR: return (Number){a || b, false};
    case TOKEN_LOGICAL_AND: return (Number){a && b, false};
    case TOKEN_EQUAL: return (Number){a == b, false};
    case TOKEN_NOT_EQUAL: return (Number){a != b, false};
    case '<': return (Number){a < b, false};
    case '>': return (Number){a > b, false};
    case TOKEN_LESS_EQUAL: return (Number){a <= b, false};
    case TOKEN_GREATER_EQUAL: return (Number){a >= b, false};
    case TOKEN_SHIFT_LEFT: return shift_left(left, exact_value(right, right.is_unsigned));
    case TOKEN_SHIFT_RIGHT: return shift_left(left, -exact_value(right, right.is_unsigned));
    case '|': return (Number){left.bits | right.bits, is_unsigned};
    case '^': return (Number){left.bits ^ right.bits, is_unsigned};
    case '&': return (Number){left.bits & right.bits, is_unsigned};
    case '+': return (Number){left.bits + right.bits, is_unsigned};
    case '-': return (Number){left.bits - right.bits, is_unsigned};
    case '*': return (Number){left.bits * right.bits, is_unsigned};
    case '/': return (Number){b ? (uint64_t)(a / b) : 0, is_unsigned};
    default: return (Number){b ? (uint64_t)(a % b) : 0, is_unsigned};
    }
}

/* An operand that is not live is only checked for its form. */
static Number evaluate(Evaluator *evaluator, int lowest_precedence, bool is_live)
{
    if (++evaluator->depth > NESTING_LIMIT)
        return fail(evaluator, evaluator->token.position, "more than 1024 levels of nesting");
    Number left = evaluate_unary(evaluator, is_live);
    while (precedence(evaluator->token.kind) >= lowest_precedence) {
        Token operation = evaluator->token;
        advance(evaluator);
        if (operation.kind == '?') {
            Number if_true = evaluate(evaluator, COMMA_PRECEDENCE, is_live && left.bits);
            expect(evaluator, ':', "expected ':'");
            Number if_false = evaluate(evaluator, CONDITIONAL_PRECEDENCE, is_live && !left.bits);
            left = (Number){left.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
            continue;
        }
        bool is_decided = operation.kind == (left.bits ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
        Number right = evaluate(evaluator, precedence(operation.kind) + 1, is_live && !is_decided);
        if (is_live && right.bits == 0 && (operation.kind == '/' || operation.kind == '%'))
            fail(evaluator, operation.position, "division by zero");
        left = apply(operation.kind, left, right);
    }
    evaluator->depth--;
    return left;
}

bool evaluate_condition(Preprocessor *pp)
{
    Evaluator evaluator = {.pp = pp};
    advance(&evaluator);
    Number value = evaluate(&evaluator, COMMA_PRECEDENCE, true);
    if (evaluator.token.kind != TOKEN_LINE_END)
        fail(&evaluator, evaluator.token.position, "expected an operator");
    return value.bits && !evaluator.has_failed;
}
