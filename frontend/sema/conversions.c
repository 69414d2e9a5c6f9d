/* Conversions: those that operators make (C17 6.3), those of assignment (6.5.16.1), and casts (6.5.4). */
#include "sema/sema.h"

Expression *new_expression(Sema *sema, ExpressionKind kind, CType *type, SourcePosition position)
{
    Expression *expression = arena_take(sema->arena, sizeof *expression);
    *expression = (Expression){.kind = kind, .type = type, .position = position};
    return expression;
}

Expression *new_operation(Sema *sema, ExpressionKind kind, CType *type, Expression *left, Expression *right,
                          SourcePosition position)
{
    Expression *expression = new_expression(sema, kind, type, position);
    expression->left = left;
    expression->right = right;
    expression->has_effects = left->has_effects || (right && right->has_effects);
    return expression;
}

static Expression *known_content(Sema *sema, Expression *object)
{
    bool is_known = sema->is_constant_context && object->kind == EXPRESSION_ENTITY && object->entity->constant;
    Expression *constant = is_known ? object->entity->constant : constant_content(sema, object);
    if (!constant)
        return NULL;
    constant = arena_copy(sema->arena, constant, sizeof *constant);
    constant->position = object->position;
    constant->is_loose = false;
    return constant;
}

Expression *as_value(Sema *sema, Expression *expression)
{
    CType *type = expression->type;
    if (type->kind == C_ARRAY)
        return address_as(sema, expression, type->base, expression->position);
    if (type->kind == C_FUNCTION)
        return address_as(sema, expression, type, expression->position);
    if (!expression->is_lvalue ||
        (type->is_complete && !(type->qualifiers & QUALIFIER_CONST) && !sema->is_constant_context))
        return expression;
    if (type->kind != C_VOID)
        require_complete(sema, type, expression->position, "this value");
    Expression *known = known_content(sema, expression);
    return known ? known : expression;
}

Expression *as_rvalue(Sema *sema, Expression *expression)
{
    expression = as_value(sema, expression);
    if (!expression->is_lvalue && expression->type == expression->type->plain)
        return expression;
    return new_operation(sema, EXPRESSION_CONVERT, expression->type->plain, expression, NULL, expression->position);
}

/* No object or function lies at the null address, unless it is weak. */
static Expression *fold_address_test(Sema *sema, Expression *expression)
{
    AddressConstant address;
    if (expression->kind != EXPRESSION_ADDRESS || !sema->is_constant_context ||
        !evaluate_address(expression, &address) || !address.base ||
        (address.base->kind == EXPRESSION_ENTITY && is_weak(address.base->entity)))
        return expression;
    return integer_constant(sema, basic_type(sema, C_INT), 1, expression->position);
}

Expression *as_condition(Sema *sema, Expression *expression)
{
    expression = as_value(sema, expression);
    if (expression->type->kind == C_COMPLEX)
        return convert(sema, expression, basic_type(sema, C_BOOL));
    if (!is_scalar(expression->type))
        fail(sema, expression->position, "a condition must be a number or a pointer, not '%s'",
             spell(sema, expression->type));
    return fold_address_test(sema, expression);
}

const Member *bit_field_of(const Expression *expression)
{
    while (expression->kind == EXPRESSION_COMMA)
        expression = expression->right;
    if (expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_UPDATE ||
        expression->kind == EXPRESSION_OLD_VALUE)
        expression = expression->left;
    return expression->kind == EXPRESSION_MEMBER && expression->member->is_bit_field ? expression->member : NULL;
}

CType *promoted_type(Sema *sema, CType *type)
{
    if (type->kind == C_FLOAT)
        return basic_type(sema, C_DOUBLE);
    return is_integer_ctype(type) ? basic_type(sema, type->kind < C_INT ? C_INT : type->kind) : type->plain;
}

Expression *promote(Sema *sema, Expression *expression)
{
    expression = as_value(sema, expression);
    if (!is_integer_ctype(expression->type))
        return expression;
    const Member *field = bit_field_of(expression);
    if (field && field->bit_width <= 32) {
        bool fits_int = field->bit_width < 32 || is_signed_ctype(field->type);
        return convert(sema, expression, basic_type(sema, fits_int ? C_INT : C_UNSIGNED_INT));
    }
    return convert(sema, expression, promoted_type(sema, expression->type));
}

Expression *promote_argument(Sema *sema, Expression *expression)
{
    expression = promote(sema, expression);
    require_complete(sema, expression->type, expression->position, "this argument");
    return convert(sema, expression, promoted_type(sema, expression->type));
}

CType *common_type(Sema *sema, const CType *a, const CType *b)
{
    const CType *higher = a->kind > b->kind ? a : b, *lower = a->kind > b->kind ? b : a;
    bool needs_unsigned = is_signed_ctype(higher) && !is_signed_ctype(lower) && higher->size == lower->size;
    return basic_type(sema, higher->kind + needs_unsigned);
}

Expression *convert(Sema *sema, Expression *expression, CType *type)
{
    type = type->plain;
    if (expression->type->plain == type)
        return expression;
    if (type->kind == C_COMPLEX || (expression->type->kind == C_COMPLEX && type->kind != C_VOID))
        return convert_complex(sema, expression, type);
    if (type->kind == C_VECTOR && expression->type->kind != C_VECTOR)
        expression = convert(sema, expression, type->base);
    else if (type->kind == C_BOOL)
        expression = fold_address_test(sema, expression);
    Expression *folded = is_literal_constant(expression) ? fold_conversion(sema, expression, type) : NULL;
    if (!folded)
        return new_operation(sema, EXPRESSION_CONVERT, type, expression, NULL, expression->position);
    folded->is_loose = expression->is_loose || expression->type->kind == C_POINTER || is_floating(type);
    return folded;
}

Expression *reinterpret(Sema *sema, Expression *expression, CType *type)
{
    if (expression->type->plain == type->plain)
        return expression;
    return new_operation(sema, EXPRESSION_REINTERPRET, type->plain, expression, NULL, expression->position);
}

static bool differ_only_in_sign(const CType *a, const CType *b)
{
    return is_integer_ctype(a) && is_integer_ctype(b) && a->kind != C_BOOL && b->kind != C_BOOL &&
           (a->size == 1 ? b->size == 1 : (a->kind + 1) / 2 == (b->kind + 1) / 2);
}

static bool differ_only_in_qualifiers(const CType *a, const CType *b)
{
    while (a->kind == C_POINTER && b->kind == C_POINTER)
        a = a->base, b = b->base;
    return are_compatible_unqualified(a, b);
}

static void check_pointer_conversion(Sema *sema, const Expression *value, const CType *type, const char *purpose)
{
    const CType *from = value->type->base, *to = type->base;
    SourcePosition position = value->position;
    if (is_null_pointer_constant(value))
        return;
    if (address_space_of(to) && address_space_of(from) != address_space_of(to))
        fail(sema, position, "converting '%s' to '%s' in %s changes the address space", spell(sema, value->type),
             spell(sema, type), purpose);
    bool is_related = from->kind == C_VOID || to->kind == C_VOID || are_compatible_unqualified(from, to);
    if (is_related) {
        if (from->qualifiers & ~to->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE) && to->kind != C_FUNCTION)
            report_named_warning(sema->diagnostics, position, "discarded-qualifiers",
                                 "converting '%s' to '%s' in %s discards qualifiers", spell(sema, value->type->plain),
                                 spell(sema, type->plain), purpose);
    } else if (differ_only_in_sign(from, to)) {
        if (is_warning_wanted(sema, "pointer-sign"))
            report_named_warning(sema->diagnostics, position, "pointer-sign",
                                 "converting '%s' to '%s' in %s changes the sign of what is pointed to",
                                 spell(sema, value->type->plain), spell(sema, type->plain), purpose);
    } else if (differ_only_in_qualifiers(from, to)) {
        report_named_warning(sema->diagnostics, position, "incompatible-pointer-types",
                             "converting '%s' to '%s' in %s changes nested qualifiers", spell(sema, value->type->plain),
                             spell(sema, type->plain), purpose);
    } else {
        report_old_fault(sema, position, "incompatible-pointer-types", "incompatible pointer types: '%s' to '%s' in %s",
                         spell(sema, value->type->plain), spell(sema, type->plain), purpose);
    }
}

static void check_constant_fits(Sema *sema, const Expression *value, const CType *type)
{
    if (value->kind != EXPRESSION_INTEGER || type->size >= value->type->size || type->kind == C_BOOL ||
        !is_integer_ctype(type))
        return;
    SignedWide number = constant_value(value), limit = (SignedWide)1 << value_bits(type);
    if (number >= limit || number < -limit)
        report_named_warning(sema->diagnostics, value->position, "overflow", "the constant %lld does not fit in '%s'",
                             (long long)number, spell(sema, type->plain));
}

Expression *convert_implicitly(Sema *sema, Expression *expression, CType *type, const char *purpose)
{
    Expression *value = as_value(sema, expression);
    const CType *source = value->type;
    if (source->plain == type->plain && type->kind != C_VOID)
        return value;
    bool is_to_pointer = type->kind == C_POINTER, is_from_pointer = source->kind == C_POINTER;
    if (is_number(source) && is_number(type)) {
        check_constant_fits(sema, value, type);
    } else if (is_to_pointer && is_from_pointer) {
        check_pointer_conversion(sema, value, type, purpose);
    } else if ((is_to_pointer && is_integer_ctype(source)) || (is_from_pointer && is_integer_ctype(type))) {
        if (is_to_pointer ? !is_null_pointer_constant(value) : type->kind != C_BOOL)
            report_old_fault(sema, value->position, "int-conversion", "converting '%s' to '%s' in %s needs a cast",
                             spell(sema, source->plain), spell(sema, type->plain), purpose);
    } else if (source->kind == C_VECTOR && type->kind == C_VECTOR && source->size == type->size) {
        return reinterpret(sema, value, type);
    } else {
        fail(sema, value->position, "cannot convert '%s' to '%s' in %s", spell(sema, source->plain),
             spell(sema, type->plain), purpose);
    }
    return convert(sema, value, type);
}

/* GNU C: `(union U)x` is a union whose member of x's type holds x. */
static Expression *cast_to_union(Sema *sema, Expression *value, CType *type)
{
    for (uint32_t i = 0; i < type->tag->member_count; i++) {
        const Member *member = &type->tag->members[i];
        if (!are_compatible_unqualified(member->type, value->type))
            continue;
        InitialPart part = {0, member->type, member->is_bit_field ? member : NULL, value};
        return make_literal(sema, type, &part, 1, value->position);
    }
    return NULL;
}

Expression *make_cast(Sema *sema, Expression *expression, CType *type, SourcePosition position)
{
    Expression *value = as_value(sema, expression), *result = NULL;
    const CType *source = value->type;
    value->has_excess_precision = false;
    if (type->tag)
        require_complete(sema, type, position, "this cast");
    if (type->kind == C_VOID || (source->plain == type->plain && bit_field_of(value))) {
        result = new_operation(sema, EXPRESSION_CONVERT, type->plain, value, NULL, position);
    } else if (source->plain == type->plain) {
        result = as_rvalue(sema, value);
        result->is_loose |= !is_integer_ctype(type);
    } else if (is_number(source) && is_number(type)) {
        result = convert(sema, value, type);
    } else if (is_scalar(source) && is_scalar(type)) {
        if (!(is_floating(source) && type->kind == C_POINTER) && !(is_floating(type) && source->kind == C_POINTER))
            result = convert(sema, value, type);
    } else if (source->kind == C_VECTOR || type->kind == C_VECTOR) {
        const CType *other = source->kind == C_VECTOR ? type : source;
        if (source->size == type->size && (other->kind == C_VECTOR || is_integer_ctype(other)))
            result = reinterpret(sema, value, type);
    }
    if (!result && type->kind == C_UNION)
        result = cast_to_union(sema, value, type);
    if (!result)
        fail(sema, position, "cannot cast '%s' to '%s'", spell(sema, source->plain), spell(sema, type));
    return result;
}
