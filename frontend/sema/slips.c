/* Warnings about code that seldom means what it says. Each is given under the option that gcc has for it, or always if
 * gcc refuses the code. Valid code that a macro spells passes in silence, since it is written for more uses than one.
 */
#include "sema/sema.h"

#include <stdlib.h>

static bool is_written_out(const Expression *expression) { return expression->position < FIRST_EXPANSION_POSITION; }

static bool is_bare_comparison(const Expression *operand)
{
    return operand->is_written_comparison && !operand->is_parenthesised;
}

static bool is_string_beside_pointer(const Expression *string, const Expression *other)
{
    return string->kind == EXPRESSION_STRING && is_written_out(string) && !is_literal_constant(other);
}

void warn_of_operands(Sema *sema, Token op, const Expression *left, const Expression *right)
{
    bool is_bitwise = op.kind == '&' || op.kind == '|' || op.kind == '^';
    bool is_ordering =
        op.kind == '<' || op.kind == '>' || op.kind == TOKEN_LESS_EQUAL || op.kind == TOKEN_GREATER_EQUAL;
    bool is_equality = op.kind == TOKEN_EQUAL || op.kind == TOKEN_NOT_EQUAL;
    if (op.position >= FIRST_EXPANSION_POSITION)
        return;
    if (is_bitwise && is_bare_comparison(left) != is_bare_comparison(right) && is_warning_wanted(sema, "parentheses"))
        report_named_warning(sema->diagnostics, op.position, "parentheses", "the comparison is made before this '%s'",
                             token_kind_text(op.kind));
    if (is_ordering && is_bare_comparison(left) && is_warning_wanted(sema, "parentheses"))
        report_named_warning(sema->diagnostics, op.position, "parentheses",
                             "this compares the 0 or 1 of the comparison before it; did you mean '&&'?");
    if (is_equality && (is_string_beside_pointer(left, right) || is_string_beside_pointer(right, left)) &&
        is_warning_wanted(sema, "address"))
        report_named_warning(sema->diagnostics, op.position, "address",
                             "this compares addresses, not text; did you mean 'strcmp'?");
}

void warn_of_condition(Sema *sema, const Expression *condition)
{
    if (condition->kind == EXPRESSION_ASSIGN && !condition->is_parenthesised && is_warning_wanted(sema, "parentheses"))
        report_named_warning(sema->diagnostics, condition->position, "parentheses",
                             "an assignment is used as a condition; did you mean '=='?");
    if (condition->type->kind == C_FUNCTION && condition->kind == EXPRESSION_ENTITY && is_written_out(condition) &&
        !is_weak(condition->entity) && condition->entity->is_defined && is_warning_wanted(sema, "address"))
        report_named_warning(sema->diagnostics, condition->position, "address",
                             "the address of '%s' is never null; did you mean to call it?",
                             text_of(sema, condition->entity->name));
}

void warn_of_measured(Sema *sema, const Expression *operand)
{
    if (operand->kind == EXPRESSION_ENTITY && operand->entity->was_array && is_written_out(operand))
        report_named_warning(sema->diagnostics, operand->position, "sizeof-array-argument",
                             "parameter '%s' is a pointer, so this is the size of '%s' and not of an array",
                             text_of(sema, operand->entity->name), spell(sema, operand->type));
}

static int compare_with_case(const void *value, const void *range)
{
    SignedWide number = *(const SignedWide *)value;
    return (number > ((const CaseRange *)range)->high) - (number < ((const CaseRange *)range)->low);
}

void warn_of_missing_cases(Sema *sema, const CType *type, const Switch *choices, SourcePosition position)
{
    if (!type->tag || choices->cases.count == 0 || !is_warning_wanted(sema, "switch"))
        return;
    for (uint32_t i = 0; i < type->tag->enumerators.count; i++) {
        const Entity *enumerator = type->tag->enumerators.items[i];
        SignedWide value = constant_value(enumerator->constant);
        if (!(attribute_flags(enumerator) & ATTRIBUTE_UNUSED) &&
            !bsearch(&value, choices->cases.items, choices->cases.count, sizeof(CaseRange), compare_with_case)) {
            report_named_warning(sema->diagnostics, position, "switch",
                                 "this switch has no case for '%s', and no default", text_of(sema, enumerator->name));
            return;
        }
    }
}

void warn_of_unused_variables(Sema *sema, uint32_t mark)
{
    for (uint32_t i = mark; i < sema->hidden.count; i++) {
        const Entity *entity = meaning_of(sema, sema->hidden.items[i].name)->ordinary;
        if (sema->hidden.items[i].space == NAMESPACE_ORDINARY && !entity->is_used &&
            (entity->kind == ENTITY_LOCAL || entity->has_no_linkage) &&
            !(attribute_flags(entity) & (ATTRIBUTE_UNUSED | ATTRIBUTE_USED)) && !sema->diagnostics->error_count &&
            is_warning_wanted(sema, "unused-variable"))
            report_named_warning(sema->diagnostics, entity->position, "unused-variable", "unused variable '%s'",
                                 text_of(sema, entity->name));
    }
}

void warn_of_unused_value(Sema *sema, const Expression *value)
{
    const Expression *callee = value->kind == EXPRESSION_CALL ? value->arguments[0] : NULL;
    if (callee && callee->kind == EXPRESSION_ADDRESS && callee->left->kind == EXPRESSION_ENTITY &&
        attribute_flags(callee->left->entity) & ATTRIBUTE_NODISCARD)
        report_named_warning(sema->diagnostics, value->position, "unused-result", "the result of '%s' is ignored",
                             text_of(sema, callee->left->entity->name));
    else if (!value->has_effects && value->type->kind != C_VOID && value->position < FIRST_EXPANSION_POSITION &&
             is_warning_wanted(sema, "unused-value"))
        report_named_warning(sema->diagnostics, value->position, "unused-value", "this statement has no effect");
}

void warn_of_local_address(Sema *sema, const Expression *value)
{
    while (value->kind == EXPRESSION_CONVERT && value->type->kind == C_POINTER)
        value = value->left;
    if (value->kind == EXPRESSION_ADDRESS && value->left->kind == EXPRESSION_ENTITY &&
        value->left->entity->kind == ENTITY_LOCAL)
        report_named_warning(sema->diagnostics, value->position, "return-local-addr",
                             "the address of local variable '%s' is returned",
                             text_of(sema, value->left->entity->name));
}

static bool loses_value(Sema *sema, Expression *constant, CType *lane)
{
    if (!is_floating(lane)) {
        SignedWide value = wide_sign_extend(constant->bits, value_bits(constant->type)); /* gcc takes -1u */
        SignedWide limit = (SignedWide)1 << value_bits(lane);
        return value >= limit || value < -limit;
    }
    const Expression *restored = convert(sema, convert(sema, constant, lane), constant->type);
    return restored->bits != constant->bits;
}

/* gcc and clang both refuse these. Each lets some other wide operands pass, so those get no warning. */
void warn_of_truncated_scalar(Sema *sema, Expression *scalar, CType *lane)
{
    while (scalar->kind == EXPRESSION_CONVERT && is_arithmetic(scalar->left->type) &&
           is_floating(scalar->type) == is_floating(scalar->left->type) &&
           scalar->left->type->size < scalar->type->size)
        scalar = scalar->left;
    const CType *type = scalar->type;
    bool is_unknown = scalar->kind == EXPRESSION_CALL ||
                      (scalar->is_lvalue && !bit_field_of(scalar) && !(type->qualifiers & QUALIFIER_CONST));
    bool is_wider = is_floating(lane) && !is_floating(type) ? type->size >= lane->size : type->size > lane->size;
    if (is_literal_constant(scalar) ? loses_value(sema, scalar, lane) : is_unknown && is_wider)
        report_named_warning(sema->diagnostics, scalar->position, "vector-truncation",
                             "this '%s' is cut down to the '%s' of the vector's lanes", spell(sema, type->plain),
                             spell(sema, lane));
}
