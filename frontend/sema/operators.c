/* The operators that compute values: their operands' constraints and their results' types (C17 6.5). */
#include "sema/sema.h"

typedef struct {
    TokenKind op;
    Expression *left, *right;
    SourcePosition position;
} Binary;

static _Noreturn void fail_operands(Sema *sema, const Binary *binary)
{
    fail(sema, binary->position, "invalid operands to '%s': '%s' and '%s'", token_kind_text(binary->op),
         spell(sema, binary->left->type->plain), spell(sema, binary->right->type->plain));
}

static CType *mask_type(Sema *sema, const CType *vector)
{
    return vector_of(&sema->types, integer_of_size(&sema->types, vector->base->size, true), vector->length);
}

/* An operand of _Float16 arithmetic as `float`, or a vector of it, with any precision that `narrow_half` has kept. */
static Expression *widen_half(Sema *sema, Expression *operand, CType *half)
{
    CType *single = basic_type(sema, C_FLOAT);
    if (half->kind == C_VECTOR)
        single = vector_of(&sema->types, single, half->length);
    bool has_excess = operand->has_excess_precision && operand->type == half;
    if (has_excess && !is_literal_constant(operand))
        return operand->left;
    Expression *wide = convert(sema, convert(sema, operand, half), single);
    uint32_t unrounded = has_excess ? table_get(&sema->unrounded_halves, (uintptr_t)operand) : 0;
    if (unrounded)
        wide->bits = unrounded;
    return wide;
}

static Expression *narrow_half(Sema *sema, Expression *wide, CType *half)
{
    Expression *result = convert(sema, wide, half);
    result->has_excess_precision = true;
    if (is_literal_constant(result))
        *table_slot(sema->arena, &sema->unrounded_halves, (uintptr_t)result) = (uint32_t)wide->bits;
    return result;
}

Expression *apply_unary_operator(Sema *sema, TokenKind op, Expression *operand, SourcePosition position)
{
    if (op == '!') {
        CType *truth = basic_type(sema, C_INT);
        operand = as_condition(sema, operand);
        return is_literal_constant(operand)
                   ? folded_from(integer_constant(sema, truth, !is_constant_true(operand), position), operand)
                   : new_operation(sema, EXPRESSION_NOT, truth, operand, NULL, position);
    }
    operand = promote(sema, operand);
    CType *type = operand->type->plain;
    if (type->kind == C_COMPLEX)
        return apply_complex_unary(sema, op, operand, position);
    if (op == '~' ? !is_integer_ctype(lane_of(type)) : !is_arithmetic(lane_of(type)))
        fail(sema, position, "invalid operand to unary '%s': '%s'", token_kind_text(op), spell(sema, type));
    if (op == '+')
        return as_rvalue(sema, operand);
    if (operand->kind == EXPRESSION_INTEGER)
        return folded_from(integer_constant(sema, type, op == '~' ? ~operand->bits : -operand->bits, position),
                           operand);
    if (operand->has_excess_precision)
        return narrow_half(sema, apply_unary_operator(sema, op, widen_half(sema, operand, type), position), type);
    if (operand->kind != EXPRESSION_FLOAT)
        return new_operation(sema, op == '~' ? EXPRESSION_COMPLEMENT : EXPRESSION_NEGATE, type, operand, NULL,
                             position);
    Expression *negated = new_expression(sema, EXPRESSION_FLOAT, type, position);
    negated->bits = operand->bits ^ (Wide)1 << (value_bits(type) - 1);
    return folded_from(negated, operand);
}

/* Brings both operands to `operand_type`, and folds the operation if it can. */
static Expression *finish_binary(Sema *sema, const Binary *binary, ExpressionKind kind, CType *operand_type,
                                 CType *type)
{
    Expression *left = convert(sema, binary->left, operand_type), *right = convert(sema, binary->right, operand_type);
    Expression *result = is_literal_constant(left) ? fold_binary(sema, binary->op, left, right, type) : NULL;
    if (result)
        return folded_from(folded_from(result, left), right);
    result = new_operation(sema, kind, type, left, right, binary->position);
    result->op = binary->op;
    return result;
}

static bool is_shift(TokenKind op) { return op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT; }

/* A scalar beside a vector stands for one in each lane. Integer vectors of one size mix freely, as in clang. */
static CType *vector_operand_type(Sema *sema, Binary *binary)
{
    CType *left = binary->left->type->plain, *right = binary->right->type->plain;
    CType *vector = left->kind == C_VECTOR ? left : right, *other = left->kind == C_VECTOR ? right : left;
    if (other->kind != C_VECTOR) {
        if (!is_arithmetic(other) || (is_floating(other) && !is_floating(vector->base)))
            fail_operands(sema, binary);
        if (!is_shift(binary->op))
            warn_of_truncated_scalar(sema, left == vector ? binary->right : binary->left, vector->base);
    } else if (left != right) {
        bool is_lane_wise = is_shift(binary->op) && left->length == right->length;
        if (is_floating(left->base) || is_floating(right->base) || (left->size != right->size && !is_lane_wise))
            fail_operands(sema, binary);
        if (!is_lane_wise)
            binary->right = reinterpret(sema, binary->right, left);
    }
    return vector;
}

static CType *operand_type(Sema *sema, Binary *binary)
{
    CType *left = binary->left->type, *right = binary->right->type;
    if (is_arithmetic(left) && is_arithmetic(right))
        return is_shift(binary->op) && !is_floating(right) ? left->plain : common_type(sema, left, right);
    if (left->kind != C_VECTOR && right->kind != C_VECTOR)
        fail_operands(sema, binary);
    return vector_operand_type(sema, binary);
}

/* As in gcc and clang, a whole tree of _Float16 operators rounds once where the processor has no such arithmetic. */
static Expression *make_half_arithmetic(Sema *sema, Binary *binary, CType *half)
{
    binary->left = widen_half(sema, binary->left, half);
    binary->right = widen_half(sema, binary->right, half);
    CType *single = binary->left->type;
    return narrow_half(sema, finish_binary(sema, binary, EXPRESSION_ARITHMETIC, single, single), half);
}

/* Macros often hold such operands in an arm that their condition rules out, so those pass in silence. */
static void warn_of_undefined_operand(Sema *sema, const Binary *binary, const CType *type)
{
    const Expression *right = binary->right;
    if (right->position >= FIRST_EXPANSION_POSITION || binary->position >= FIRST_EXPANSION_POSITION)
        return;
    if ((binary->op == '/' || binary->op == '%') && right->bits == 0)
        report_named_warning(sema->diagnostics, binary->position, "div-by-zero", "division by zero");
    if (is_shift(binary->op) && right->bits >= value_bits(type) && is_warning_wanted(sema, "shift-count-overflow"))
        report_named_warning(sema->diagnostics, binary->position, "shift-count-overflow",
                             "the shift count is negative or not less than the width of '%s'", spell(sema, type));
}

static Expression *make_arithmetic(Sema *sema, Binary *binary)
{
    TokenKind op = binary->op;
    CType *type = operand_type(sema, binary);
    bool takes_floats = op == '+' || op == '-' || op == '*' || op == '/';
    if (!takes_floats && is_floating(lane_of(type)))
        fail_operands(sema, binary);
    if (binary->right->kind == EXPRESSION_INTEGER && is_integer_ctype(type))
        warn_of_undefined_operand(sema, binary, type);
    if (lane_of(type)->kind == C_FLOAT16 && sema->module->target->evaluates_half_in_float)
        return make_half_arithmetic(sema, binary, type);
    return finish_binary(sema, binary, EXPRESSION_ARITHMETIC, type, type);
}

/* GNU C gives void and functions the size 1. */
static void require_sized_pointee(Sema *sema, const CType *pointer, SourcePosition position)
{
    if (!pointer->base->is_complete && pointer->base->kind != C_VOID && pointer->base->kind != C_FUNCTION)
        fail(sema, position, "arithmetic on a pointer to incomplete type '%s'", spell(sema, pointer->base));
}

/* In bytes, between two constant addresses in one object. */
static bool find_distance(const Binary *binary, SignedWide *distance)
{
    AddressConstant left, right;
    if (!evaluate_address(binary->left, &left) || !evaluate_address(binary->right, &right))
        return false;
    *distance = (SignedWide)left.offset - right.offset;
    return left.base && right.base ? left.base->entity == right.base->entity : left.base == right.base;
}

static Expression *make_difference(Sema *sema, const Binary *binary)
{
    const CType *element = binary->left->type->base, *other = binary->right->type->base;
    if (!are_compatible_unqualified(element, other) || address_space_of(element) != address_space_of(other))
        fail_operands(sema, binary);
    if (!element->size && !element->size_variable)
        fail(sema, binary->position, "cannot subtract pointers to '%s', whose size is zero", spell(sema, element));
    CType *type = basic_type(sema, C_LONG);
    SignedWide distance;
    if (element->size && find_distance(binary, &distance))
        return folded_from(integer_constant(sema, type, (Wide)(distance / (int64_t)element->size), binary->position),
                           binary->left);
    return new_operation(sema, EXPRESSION_DIFFERENCE, type, binary->left, binary->right, binary->position);
}

static Expression *make_pointer_arithmetic(Sema *sema, const Binary *binary)
{
    bool is_pointer_first = binary->left->type->kind == C_POINTER, is_subtraction = binary->op == '-';
    Expression *pointer = is_pointer_first ? binary->left : binary->right;
    Expression *count = is_pointer_first ? binary->right : binary->left;
    CType *type = pointer->type->plain;
    require_sized_pointee(sema, type, binary->position);
    if (is_subtraction && count->type->kind == C_POINTER)
        return make_difference(sema, binary);
    if (!is_integer_ctype(count->type) || (is_subtraction && !is_pointer_first))
        fail_operands(sema, binary);
    if (is_subtraction)
        count =
            apply_unary_operator(sema, '-', convert(sema, count, basic_type(sema, C_UNSIGNED_LONG)), binary->position);
    if (pointer->kind == EXPRESSION_INTEGER && count->kind == EXPRESSION_INTEGER && !type->base->size_variable)
        return folded_from(integer_constant(sema, type, pointer->bits + (Wide)constant_value(count) * type->base->size,
                                            binary->position),
                           pointer);
    return new_operation(sema, EXPRESSION_OFFSET, type, pointer, count, binary->position);
}

static CType *compared_pointer_type(Sema *sema, const Binary *binary)
{
    CType *left = binary->left->type->plain, *right = binary->right->type->plain;
    if (left->kind != C_POINTER || right->kind != C_POINTER) {
        const Expression *number = left->kind == C_POINTER ? binary->right : binary->left;
        if (!is_integer_ctype(number->type))
            fail_operands(sema, binary);
        if (!is_null_pointer_constant(number))
            report_warning(sema->diagnostics, binary->position,
                           "comparison of a pointer with an integer: '%s' and '%s'", spell(sema, left),
                           spell(sema, right));
        return left->kind == C_POINTER ? left : right;
    }
    if (left->base->kind != C_VOID && right->base->kind != C_VOID &&
        !are_compatible_unqualified(left->base, right->base))
        report_named_warning(sema->diagnostics, binary->position, "compare-distinct-pointer-types",
                             "comparison of distinct pointer types '%s' and '%s'", spell(sema, left),
                             spell(sema, right));
    return address_space_of(left->base) == address_space_of(right->base) ? left : sema->types.void_pointer;
}

/* Where a constant is needed, gcc and clang compare an address with null, or with another in the same object. */
static Expression *compare_addresses(Sema *sema, const Binary *binary)
{
    SourcePosition position = binary->position;
    Expression *tested = is_null_pointer_constant(binary->right)  ? binary->left
                         : is_null_pointer_constant(binary->left) ? binary->right
                                                                  : NULL;
    if (tested && (binary->op == TOKEN_EQUAL || binary->op == TOKEN_NOT_EQUAL)) {
        Expression *is_null = apply_unary_operator(sema, '!', tested, position);
        return binary->op == TOKEN_EQUAL ? is_null : apply_unary_operator(sema, '!', is_null, position);
    }
    SignedWide distance;
    if (is_literal_constant(binary->left) || !find_distance(binary, &distance))
        return NULL;
    CType *wide = basic_type(sema, C_INT128);
    return fold_binary(sema, binary->op, integer_constant(sema, wide, (Wide)distance, position),
                       integer_constant(sema, wide, 0, position), basic_type(sema, C_INT));
}

static Expression *make_comparison(Sema *sema, Binary *binary)
{
    bool has_pointer = binary->left->type->kind == C_POINTER || binary->right->type->kind == C_POINTER;
    CType *type = has_pointer ? compared_pointer_type(sema, binary) : operand_type(sema, binary);
    CType *result = type->kind == C_VECTOR ? mask_type(sema, type) : basic_type(sema, C_INT);
    Expression *known = has_pointer && sema->is_constant_context ? compare_addresses(sema, binary) : NULL;
    return known ? known : finish_binary(sema, binary, EXPRESSION_COMPARE, type, result);
}

static Expression *make_logical(Sema *sema, bool is_or, Expression *left, Expression *right, SourcePosition position)
{
    CType *type = basic_type(sema, C_INT);
    left = as_condition(sema, left);
    right = as_condition(sema, right);
    const Expression *decider = is_literal_constant(left) && is_constant_true(left) != is_or ? right : left;
    if (is_literal_constant(decider))
        return folded_from(folded_from(integer_constant(sema, type, is_constant_true(decider), position), left), right);
    return new_operation(sema, is_or ? EXPRESSION_OR : EXPRESSION_AND, type, left, right, position);
}

Expression *apply_binary_operator(Sema *sema, TokenKind op, Expression *left, Expression *right,
                                  SourcePosition position)
{
    if (op == TOKEN_LOGICAL_AND || op == TOKEN_LOGICAL_OR)
        return make_logical(sema, op == TOKEN_LOGICAL_OR, left, right, position);
    Binary binary = {op, promote(sema, left), promote(sema, right), position};
    if (binary.left->type->kind == C_COMPLEX || binary.right->type->kind == C_COMPLEX) {
        Expression *result = apply_complex_binary(sema, op, binary.left, binary.right, position);
        if (!result)
            fail_operands(sema, &binary);
        return result;
    }
    switch ((int)op) {
    case '<':
    case '>':
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL:
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return make_comparison(sema, &binary);
    case '+':
        if (sema->is_constant_context && binary.left->kind == EXPRESSION_INTEGER) /* an address is sought on the left */
            binary = (Binary){op, binary.right, binary.left, position};
        /* fall through */
    case '-':
        if (binary.left->type->kind == C_POINTER || binary.right->type->kind == C_POINTER)
            return make_pointer_arithmetic(sema, &binary);
        /* fall through */
    default: return make_arithmetic(sema, &binary);
    }
}

Expression *make_comma(Sema *sema, Expression *first, Expression *second)
{
    if (!first)
        return second;
    second = as_value(sema, second);
    return new_operation(sema, EXPRESSION_COMMA, second->type->plain, as_value(sema, first), second, second->position);
}

/* Macros such as Linux's __is_constexpr learn from the type of a conditional whether a constant is loose. */
static bool takes_other_type(const Expression *arm)
{
    return arm->type->is_null_pointer ||
           (is_null_pointer_constant(arm) && !(arm->is_loose && arm->type->kind == C_POINTER));
}

static CType *merge_pointer_arms(Sema *sema, const Binary *arms)
{
    CType *left = arms->left->type->plain, *right = arms->right->type->plain;
    if (takes_other_type(arms->right) && left->kind == C_POINTER)
        return left;
    if (takes_other_type(arms->left) && right->kind == C_POINTER)
        return right;
    if (left->kind != C_POINTER || right->kind != C_POINTER) {
        if (!is_integer_ctype(left) && !is_integer_ctype(right))
            fail_operands(sema, arms);
        report_old_fault(sema, arms->position, "int-conversion", "'?:' mixes a pointer and an integer: '%s' and '%s'",
                         spell(sema, left), spell(sema, right));
        return left->kind == C_POINTER ? left : right;
    }
    CType *pointee = basic_type(sema, C_VOID);
    if (are_compatible_unqualified(left->base, right->base))
        pointee = composite_type(&sema->types, left->base, right->base);
    else if (left->base->kind != C_VOID && right->base->kind != C_VOID)
        report_named_warning(sema->diagnostics, arms->position, "pointer-type-mismatch",
                             "'?:' mixes pointer types '%s' and '%s'", spell(sema, left), spell(sema, right));
    Qualifiers qualifiers = left->base->qualifiers | right->base->qualifiers;
    if (address_space_of(left->base) != address_space_of(right->base))
        qualifiers &= ~QUALIFIER_ADDRESS_SPACE;
    return pointer_to(&sema->types, with_qualifiers(&sema->types, pointee, qualifiers));
}

static CType *merge_arms(Sema *sema, Binary *arms)
{
    CType *left = arms->left->type->plain, *right = arms->right->type->plain;
    if (left == right)
        return left;
    if (left->kind == C_VOID || right->kind == C_VOID)
        return basic_type(sema, C_VOID);
    if (left->kind == C_POINTER || right->kind == C_POINTER)
        return merge_pointer_arms(sema, arms);
    CType *complex =
        left->kind == C_COMPLEX || right->kind == C_COMPLEX ? common_complex_type(sema, left, right) : NULL;
    return complex ? complex : operand_type(sema, arms);
}

Expression *make_conditional(Sema *sema, Expression *condition, Expression *if_true, Expression *if_false,
                             SourcePosition position)
{
    if (!if_true) {
        if_true = condition = promote(sema, condition);
        if (!is_literal_constant(condition) && !sema->is_constant_context)
            condition = save_value(sema, &if_true);
    }
    condition = as_condition(sema, condition);
    Binary arms = {'?', promote(sema, if_true), promote(sema, if_false), position};
    CType *type = merge_arms(sema, &arms);
    if_true = convert(sema, arms.left, type);
    if_false = convert(sema, arms.right, type);
    if (is_literal_constant(condition)) {
        bool is_true = is_constant_true(condition);
        Expression *chosen = folded_from(as_rvalue(sema, is_true ? if_true : if_false), condition);
        return condition->tests_constancy ? chosen : folded_from(chosen, is_true ? if_false : if_true);
    }
    return new_operation(sema, EXPRESSION_CONDITIONAL, type, condition,
                         new_operation(sema, EXPRESSION_ARMS, type, if_true, if_false, position), position);
}
