/* The builtins on integers and floats, written as expressions over IR operations. Those that C programs
 * use in constant expressions fold here. */
#include "sema/builtins.h"
#include "support/floats.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static Expression *number(Sema *sema, int value, const Expression *near)
{
    return integer_constant(sema, basic_type(sema, C_INT), (Wide)value, near->position);
}

static Expression *binary(Sema *sema, TokenKind op, Expression *left, Expression *right)
{
    return apply_binary_operator(sema, op, left, right, left->position);
}

static Expression *choose(Sema *sema, Expression *condition, Expression *if_true, Expression *if_false)
{
    return make_conditional(sema, condition, if_true, if_false, condition->position);
}

/* Makes `*value` fit to be used several times. Returns what must be evaluated first, or NULL. */
static Expression *share(Sema *sema, Expression **value)
{
    return is_literal_constant(*value) ? NULL : save_value(sema, value);
}

static Expression *fold_unary(Sema *sema, Opcode op, const Expression *constant)
{
    uint64_t value = (uint64_t)constant->bits;
    unsigned width = value_bits(constant->type);
    Expression *result = new_expression(sema, constant->kind, constant->type, constant->position);
    switch (op) {
    case OP_CTLZ: result->bits = value ? width - 1 - floor_log2(value) : width; break;
    case OP_CTTZ: result->bits = value ? floor_log2(value & -value) : width; break;
    case OP_POPCOUNT: result->bits = (unsigned)__builtin_popcountll(value); break;
    case OP_BSWAP: result->bits = __builtin_bswap64(value) >> (64 - width); break;
    case OP_ABS: result->bits = constant_value(constant) < 0 ? -value & low_mask(width) : value; break;
    case OP_FABS: result->bits = constant->bits & wide_mask(width - 1); break;
    default: return NULL;
    }
    return result;
}

static Expression *unary(Sema *sema, Opcode op, Expression *value)
{
    Expression *result =
        is_literal_constant(value) && value_bits(value->type) < 128 ? fold_unary(sema, op, value) : NULL;
    if (op == OP_BSWAP && value->type->size == 1)
        return as_rvalue(sema, value);
    if (!result) {
        result = make_operation(sema, op, value->type, &value, 1, value->position);
        result->detail = op == OP_CTLZ || op == OP_CTTZ ? FLAG_NONZERO : op == OP_ABS ? FLAG_NSW : 0;
    }
    return result;
}

/* ---- Floats ---- */

static Expression *make_nan(Sema *sema, const BuiltinCall *call, CType *type)
{
    AddressConstant text;
    if (!evaluate_address(call->arguments[0], &text) || !text.base || text.base->kind != EXPRESSION_STRING ||
        text.offset)
        fail_argument(sema, call, 0, "a string literal");
    Expression *nan = float_constant(sema, type, INFINITY, call->position);
    Wide quiet_bit = float_to_bits(NAN, value_bits(type)) & ~nan->bits;
    Wide payload = strtoull(text.base->bytes, NULL, 0) & (quiet_bit - 1);
    nan->bits |= payload | (call->match.builtin->detail ? quiet_bit : payload ? 0 : quiet_bit >> 1);
    return nan;
}

/* `value` has been shared. The common tests are comparisons, which every floating type has. */
static Expression *test_class(Sema *sema, Expression *value, unsigned classes)
{
    CType *type = value->type->plain;
    Expression *magnitude = unary(sema, OP_FABS, value),
               *infinity = float_constant(sema, type, INFINITY, value->position);
    long double least = type->size == 2 ? 0x1p-14L : type->size == 4 ? FLT_MIN : type->size == 8 ? DBL_MIN : LDBL_MIN;
    switch (classes) {
    case CLASSES_NAN: return binary(sema, TOKEN_NOT_EQUAL, value, value);
    case CLASSES_INFINITE: return binary(sema, TOKEN_EQUAL, magnitude, infinity);
    case CLASSES_FINITE: return binary(sema, '<', magnitude, infinity);
    case CLASSES_NORMAL:
        return binary(sema, '&', binary(sema, '<', magnitude, infinity),
                      binary(sema, TOKEN_GREATER_EQUAL, magnitude, float_constant(sema, type, least, value->position)));
    default:
        return make_operation(sema, OP_FCLASS, basic_type(sema, C_BOOL),
                              (Expression *[]){value, number(sema, (int)classes, value)}, 2, value->position);
    }
}

static Expression *classify(Sema *sema, const BuiltinCall *call, Expression *value)
{
    Expression *const *answers = call->arguments; /* for NaN, infinite, normal, subnormal and zero */
    Expression *result = choose(sema, value, answers[3], answers[4]);
    result = choose(sema, test_class(sema, value, CLASSES_NORMAL), answers[2], result);
    result = choose(sema, test_class(sema, value, CLASSES_INFINITE), answers[1], result);
    return choose(sema, test_class(sema, value, CLASSES_NAN), answers[0], result);
}

static Expression *make_float_test(Sema *sema, const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    uint32_t index = builtin->kind == BUILTIN_FLOAT_CLASSIFY ? 5 : 0;
    Expression *value = call->arguments[index];
    if (!is_floating(value->type))
        fail_argument(sema, call, index, "a floating-point number");
    if (builtin->kind == BUILTIN_SIGN_BIT)
        return is_literal_constant(value) ? number(sema, (int)(value->bits >> (value_bits(value->type) - 1)), value)
                                          : keep_for_lowering(sema, call, basic_type(sema, C_INT));
    Expression *first = share(sema, &value), *result;
    if (builtin->kind == BUILTIN_FLOAT_CLASSIFY) {
        result = classify(sema, call, value);
    } else if (builtin->kind == BUILTIN_INFINITY_SIGN) {
        Expression *sign = choose(sema, binary(sema, '<', value, number(sema, 0, value)), number(sema, -1, value),
                                  number(sema, 1, value));
        result = choose(sema, test_class(sema, value, CLASSES_INFINITE), sign, number(sema, 0, value));
    } else if (builtin->detail) {
        result = test_class(sema, value, builtin->detail);
    } else if (call->arguments[1]->kind == EXPRESSION_INTEGER && call->arguments[1]->bits < 1 << 10) {
        result = test_class(sema, value, (unsigned)call->arguments[1]->bits);
    } else {
        fail_argument(sema, call, 1, "a constant mask of ten bits");
    }
    return make_comma(sema, first, result);
}

static Expression *make_float_comparison(Sema *sema, const BuiltinCall *call)
{
    Expression *left = call->arguments[0], *right = call->arguments[1];
    if (!is_arithmetic(left->type) || !is_arithmetic(right->type) ||
        !(is_floating(left->type) || is_floating(right->type)))
        fail_argument(sema, call, is_floating(left->type), "a floating-point number");
    CType *type = common_type(sema, left->type, right->type);
    bool is_reversed = call->match.builtin->kind == BUILTIN_FLOAT_COMPARE_REVERSED;
    Expression *operands[] = {convert(sema, is_reversed ? right : left, type),
                              convert(sema, is_reversed ? left : right, type)};
    Opcode op = call->match.builtin->detail;
    if (!is_literal_constant(left) || !is_literal_constant(right))
        return make_operation(sema, op, basic_type(sema, C_BOOL), operands, 2, call->position);
    if (op == OP_FOLT || op == OP_FOLE)
        return binary(sema, op == OP_FOLT ? '<' : TOKEN_LESS_EQUAL, operands[0], operands[1]);
    if (op == OP_FONE)
        return binary(sema, '|', binary(sema, '<', left, right), binary(sema, '>', left, right));
    return binary(sema, '|', test_class(sema, operands[0], CLASSES_NAN), test_class(sema, operands[1], CLASSES_NAN));
}

/* Only where a constant is needed: elsewhere the rules fold these, as the target computes them. */
static Expression *fold_pair_of_floats(Sema *sema, const BuiltinCall *call)
{
    Opcode op = call->match.builtin->detail;
    if (!sema->is_constant_context || call->count != 2 || call->arguments[0]->kind != EXPRESSION_FLOAT ||
        call->arguments[1]->kind != EXPRESSION_FLOAT)
        return NULL;
    Expression *left = call->arguments[0], *right = call->arguments[1];
    if (op == OP_COPYSIGN) {
        Expression *result = unary(sema, OP_FABS, left);
        result->bits |= right->bits & ~wide_mask(value_bits(right->type) - 1);
        return result;
    }
    Expression *is_right_better = binary(sema, op == OP_FMIN ? '<' : '>', right, left);
    return choose(sema, binary(sema, '|', is_right_better, test_class(sema, left, CLASSES_NAN)), right, left);
}

/* Only a negative operand sets errno, so only that goes to the library. */
static Expression *make_square_root(Sema *sema, const BuiltinCall *call)
{
    if (!sema->module->options->sets_math_errno || call->match.same == C_FLOAT16)
        return unary(sema, OP_SQRT, call->arguments[0]);
    Expression *first = share(sema, &call->arguments[0]), *value = call->arguments[0];
    Expression *is_negative = binary(sema, '<', value, number(sema, 0, value));
    if (first)
        is_negative = new_list_expression(sema, EXPRESSION_BUILTIN, BUILTIN_EXPECT, is_negative->type,
                                          (Expression *[]){is_negative, number(sema, 0, value)}, 2, call->position);
    return make_comma(sema, first,
                      choose(sema, is_negative, make_library_call(sema, call), unary(sema, OP_SQRT, value)));
}

/* ---- Integers ---- */

static Expression *make_bit_scan(Sema *sema, const BuiltinCall *call)
{
    Expression *value = call->arguments[0], *one = number(sema, 1, value), *first = share(sema, &value), *result;
    if (call->match.builtin->kind == BUILTIN_FIND_FIRST_SET) {
        result = choose(sema, value, binary(sema, '+', unary(sema, OP_CTTZ, value), one), number(sema, 0, value));
    } else {
        Expression *signs =
            binary(sema, TOKEN_SHIFT_RIGHT, value, number(sema, (int)value_bits(value->type) - 1, value));
        Expression *changes = convert(sema, binary(sema, '^', value, signs), basic_type(sema, value->type->kind + 1));
        result = unary(sema, OP_CTLZ, binary(sema, '|', binary(sema, TOKEN_SHIFT_LEFT, changes, one), one));
    }
    return make_comma(sema, first, result);
}

static Expression *make_bit_count(Sema *sema, const BuiltinCall *call)
{
    require_argument_count(sema, text_of(sema, call->name), call->count, 1, 2, call->position);
    Expression *value = call->arguments[0];
    if (!is_integer_ctype(value->type) || is_signed_ctype(value->type) || value->type->kind == C_BOOL)
        fail_argument(sema, call, 0, "an unsigned integer");
    if (call->count == 1)
        return unary(sema, call->match.builtin->detail, value);
    Expression *for_zero = convert_implicitly(sema, call->arguments[1], basic_type(sema, C_INT), "an argument");
    Expression *first = share(sema, &value), *second = share(sema, &for_zero);
    Expression *count = convert(sema, unary(sema, call->match.builtin->detail, value), basic_type(sema, C_INT));
    return make_comma(sema, first, make_comma(sema, second, choose(sema, value, count, for_zero)));
}

/* Two steps, each of which may carry. `total` passes through both, and is the result. */
static Expression *make_carry(Sema *sema, const BuiltinCall *call)
{
    Expression *total = call->arguments[0], *first = save_value(sema, &total), *carries[2];
    for (int i = 0; i < 2; i++) {
        carries[i] = new_list_expression(sema, EXPRESSION_BUILTIN, BUILTIN_OVERFLOW, basic_type(sema, C_BOOL),
                                         (Expression *[]){total, call->arguments[i + 1], total}, 3, call->position);
        carries[i]->detail = call->match.builtin->detail;
        first = make_comma(sema, first, save_value(sema, &carries[i]));
    }
    Expression *out = make_dereference(sema, call->arguments[3], call->position);
    return make_comma(
        sema,
        make_comma(sema, first, make_assignment(sema, out, binary(sema, '|', carries[0], carries[1]), call->position)),
        total);
}

static Expression *make_rotation(Sema *sema, const BuiltinCall *call)
{
    Expression *value = call->arguments[0], *first = share(sema, &value);
    return make_comma(sema, first,
                      make_operation(sema, call->match.builtin->detail, value->type,
                                     (Expression *[]){value, value, call->arguments[1]}, 3, call->position));
}

static bool is_negative(const Expression *constant)
{
    return is_signed_ctype(constant->type) && constant_value(constant) < 0;
}

static bool fits_in(Sema *sema, Expression *constant, CType *type)
{
    const Expression *converted = convert(sema, constant, type);
    return constant_value(converted) == constant_value(constant) && is_negative(converted) == is_negative(constant);
}

/* 128 bits hold the exact result of narrower operands. */
static Expression *fold_overflow_test(Sema *sema, const BuiltinCall *call)
{
    Expression *left = call->arguments[0], *right = call->arguments[1];
    if (!is_literal_constant(left) || !is_literal_constant(right) || left->type->size > 8 || right->type->size > 8)
        return NULL;
    Opcode op = call->match.builtin->detail;
    bool may_be_negative = op == OP_SUB || is_negative(left) || is_negative(right);
    Expression *exact =
        binary(sema,
               op == OP_ADD   ? '+'
               : op == OP_SUB ? '-'
                              : '*',
               convert(sema, left, basic_type(sema, may_be_negative ? C_INT128 : C_UNSIGNED_INT128)), right);
    return number(sema, !fits_in(sema, exact, call->arguments[2]->type), left);
}

static Expression *make_overflow(Sema *sema, const BuiltinCall *call)
{
    bool stores = call->match.builtin->kind == BUILTIN_OVERFLOW;
    CType *type = call->arguments[2]->type;
    if (stores ? type->kind != C_POINTER || !is_integer_ctype(type->base) || type->base->kind == C_BOOL ||
                     type->base->qualifiers & QUALIFIER_CONST
               : !is_integer_ctype(type) || bit_field_of(call->arguments[2]))
        fail_argument(sema, call, 2,
                      stores ? "a pointer to an integer that can be changed" : "an integer, and no bit-field");
    if (stores) {
        type = type->base;
        call->arguments[2] = make_dereference(sema, call->arguments[2], call->position);
    }
    for (uint32_t i = 0; i < 2; i++)
        if (!is_integer_ctype(call->arguments[i]->type))
            fail_argument(sema, call, i, "an integer");
    Expression *answer = stores ? NULL : fold_overflow_test(sema, call);
    if (answer)
        return after_effects_of_arguments(sema, call, 2, answer);
    /* A constant that fits takes the result's type, which spares a wider computation. */
    for (uint32_t i = 0; i < 2; i++)
        if (is_literal_constant(call->arguments[i]) && fits_in(sema, call->arguments[i], type))
            call->arguments[i] = convert(sema, call->arguments[i], type);
    return keep_for_lowering(sema, call, basic_type(sema, C_BOOL));
}

static Expression *make_in_own_type(Sema *sema, const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    Expression *const *arguments = call->arguments;
    CType *same = basic_type(sema, call->match.same);
    switch (builtin->kind) {
    case BUILTIN_LIKE_RINT:
    case BUILTIN_OPERATION:
        return call->count == 1 ? unary(sema, builtin->detail, arguments[0])
                                : make_operation(sema, builtin->detail, same, arguments, call->count, call->position);
    case BUILTIN_COUNT_BITS: return make_bit_count(sema, call);
    case BUILTIN_CARRY: return make_carry(sema, call);
    case BUILTIN_SQUARE_ROOT: return make_square_root(sema, call);
    case BUILTIN_PARITY:
        return binary(sema, '&', unary(sema, OP_POPCOUNT, arguments[0]), number(sema, 1, arguments[0]));
    case BUILTIN_FIND_FIRST_SET:
    case BUILTIN_REDUNDANT_SIGN_BITS: return make_bit_scan(sema, call);
    case BUILTIN_ROTATE: return make_rotation(sema, call);
    case BUILTIN_INFINITY: return float_constant(sema, same, INFINITY, call->position);
    case BUILTIN_NAN: return make_nan(sema, call, same);
    case BUILTIN_FLOAT_COMPARE:
    case BUILTIN_FLOAT_COMPARE_REVERSED: return make_float_comparison(sema, call);
    case BUILTIN_OVERFLOW:
    case BUILTIN_OVERFLOW_TEST: return make_overflow(sema, call);
    default: return make_float_test(sema, call);
    }
}

Expression *make_numeric_builtin(Sema *sema, const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    Expression *result = builtin->kind == BUILTIN_OPERATION ? fold_pair_of_floats(sema, call) : NULL;
    if (result)
        return result;
    if (builtin->flags & IN_LIBRARY && value_bits(basic_type(sema, call->match.same)) == 80 &&
        builtin->detail != OP_FABS)
        return NULL;
    if (builtin->kind == BUILTIN_LIKE_RINT && sema->sees_float_environment && call->match.same != C_FLOAT16)
        return NULL;
    result = make_in_own_type(sema, call);
    CType *type = signature_type(sema, call->match, builtin->signature[0]);
    return type ? convert(sema, result, type) : result;
}
