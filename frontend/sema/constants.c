/* Constant expressions (C17 6.6). Arithmetic is folded as each node is built, so an expression is an arithmetic
 * constant exactly when it is a single INTEGER or FLOAT node. Addresses are evaluated on request. */
#include "sema/sema.h"
#include "support/floats.h"

#include <math.h>

Expression *integer_constant(Sema *sema, CType *type, Wide value, SourcePosition position)
{
    Expression *constant = new_expression(sema, EXPRESSION_INTEGER, type, position);
    constant->bits = type->size < 16 ? (uint64_t)value & low_mask(value_bits(type)) : value;
    return constant;
}

Expression *float_constant(Sema *sema, CType *type, long double value, SourcePosition position)
{
    Expression *constant = new_expression(sema, EXPRESSION_FLOAT, type, position);
    constant->bits = float_to_bits(value, value_bits(type));
    return constant;
}

SignedWide constant_value(const Expression *constant)
{
    return is_signed_ctype(constant->type) ? wide_sign_extend(constant->bits, value_bits(constant->type))
                                           : (SignedWide)constant->bits;
}

long double real_value(const Expression *constant)
{
    if (constant->kind == EXPRESSION_FLOAT)
        return float_from_bits(constant->bits, value_bits(constant->type));
    if (constant->type->size < 16)
        return is_signed_ctype(constant->type) ? (long double)(int64_t)constant_value(constant)
                                               : (long double)(uint64_t)constant->bits;
    return is_signed_ctype(constant->type) ? (long double)constant_value(constant) : (long double)constant->bits;
}

bool is_constant_true(const Expression *constant)
{
    return constant->kind == EXPRESSION_FLOAT ? real_value(constant) != 0 : constant->bits != 0;
}

bool is_null_pointer_constant(const Expression *expression)
{
    const CType *type = expression->type;
    return expression->kind == EXPRESSION_INTEGER && expression->bits == 0 &&
           (type->kind != C_POINTER || (type->base->kind == C_VOID && !type->base->qualifiers));
}

/* An operand that is not evaluated may divide by zero or hold a comma, and is then no single constant. */
static bool is_made_of_integers(const Expression *expression)
{
    for (; is_integer_ctype(expression->type); expression = expression->left) {
        if (expression->kind < EXPRESSION_CONVERT || expression->kind > EXPRESSION_ARMS)
            return expression->kind == EXPRESSION_INTEGER && !expression->is_loose;
        if (expression->right && !is_made_of_integers(expression->right))
            break;
    }
    return false;
}

Expression *folded_from(Expression *result, const Expression *operand)
{
    result->is_loose |= !is_made_of_integers(operand);
    return result;
}

/* C leaves a value out of range undefined; gcc and clang both take the nearest. */
static Wide truncate_to_integer(long double value, const CType *type)
{
    bool is_signed = is_signed_ctype(type);
    Wide most = wide_mask(value_bits(type) - is_signed);
    if (isnan(value) || (value < 0 && !is_signed))
        return 0;
    if (value < 0)
        return -value > (long double)most ? ~most : -(Wide)-value;
    return value >= (long double)most ? most : (Wide)value;
}

/* Rounding to a long double and then to a narrower format could round twice. So the bits that a long double has no
 * room for are first gathered in the lowest that it has, which tells a tie from a value just past one. */
static long double value_before_narrowing(const Expression *constant)
{
    if (constant->kind == EXPRESSION_FLOAT || constant->type->size < 16)
        return real_value(constant);
    bool is_negative = is_signed_ctype(constant->type) && constant_value(constant) < 0;
    Wide magnitude = is_negative ? -constant->bits : constant->bits;
    uint64_t high = (uint64_t)(magnitude >> 64);
    Wide excess = high ? wide_mask(floor_log2(high) + 1) : 0;
    if (magnitude & excess)
        magnitude = (magnitude & ~excess) | (excess + 1);
    return is_negative ? -(long double)magnitude : (long double)magnitude;
}

Expression *fold_conversion(Sema *sema, const Expression *constant, CType *type)
{
    const CType *source = constant->type;
    SourcePosition position = constant->position;
    /* Outside the generic address space, the null pointer need not be zero. */
    if (!is_scalar(type) || (type->kind == C_POINTER && address_space_of(type->base)) ||
        (source->kind == C_POINTER && address_space_of(source->base)))
        return NULL;
    if (type->kind == C_BOOL)
        return integer_constant(sema, type, is_constant_true(constant), position);
    if (is_floating(type))
        return float_constant(sema, type, type->size == 16 ? real_value(constant) : value_before_narrowing(constant),
                              position);
    Wide value = is_floating(source) ? truncate_to_integer(real_value(constant), type) : (Wide)constant_value(constant);
    return integer_constant(sema, type, value, position);
}

static bool compare_by(TokenKind op, bool is_less, bool is_equal, bool is_greater)
{
    switch ((int)op) {
    case '<': return is_less;
    case '>': return is_greater;
    case TOKEN_LESS_EQUAL: return is_less || is_equal;
    case TOKEN_GREATER_EQUAL: return is_greater || is_equal;
    case TOKEN_EQUAL: return is_equal;
    default: return !is_equal;
    }
}

#define APPLY(op, a, b) (op == '+' ? (a) + (b) : op == '-' ? (a) - (b) : op == '*' ? (a) * (b) : (a) / (b))

static Expression *fold_floats(Sema *sema, TokenKind op, const Expression *left, const Expression *right, CType *type)
{
    long double a = real_value(left), b = real_value(right);
    if (!is_floating(type))
        return integer_constant(sema, type, compare_by(op, a<b, a == b, a> b), left->position);
    /* A double is wide enough that rounding through it to a narrower format gives what rounding once would. */
    long double result = type->size == 16 ? APPLY(op, a, b) : APPLY(op, (double)a, (double)b);
    return float_constant(sema, type, isnan(result) && !isnan(a) && !isnan(b) ? NAN : result, left->position);
}

static Wide divide(Wide a, Wide b, bool is_signed)
{
    if (!is_signed)
        return a / b;
    return b == ~(Wide)0 ? -a : (Wide)((SignedWide)a / (SignedWide)b);
}

Expression *fold_binary(Sema *sema, TokenKind op, const Expression *left, const Expression *right, CType *type)
{
    if (!is_literal_constant(left) || !is_literal_constant(right))
        return NULL;
    if (left->kind == EXPRESSION_FLOAT)
        return fold_floats(sema, op, left, right, type);
    bool is_signed = is_signed_ctype(left->type);
    Wide a = (Wide)constant_value(left), b = (Wide)constant_value(right), result;
    unsigned count = (unsigned)b & (value_bits(type) - 1);
    bool is_less = is_signed ? (SignedWide)a < (SignedWide)b : a < b;
    if (b == 0 && (op == '/' || op == '%'))
        return NULL;
    switch ((int)op) {
    case '+': result = a + b; break;
    case '-': result = a - b; break;
    case '*': result = a * b; break;
    case '/': result = divide(a, b, is_signed); break;
    case '%': result = a - divide(a, b, is_signed) * b; break;
    case '&': result = a & b; break;
    case '|': result = a | b; break;
    case '^': result = a ^ b; break;
    case TOKEN_SHIFT_LEFT: result = a << count; break;
    case TOKEN_SHIFT_RIGHT: result = is_signed ? (Wide)((SignedWide)a >> count) : a >> count; break;
    default: result = compare_by(op, is_less, a == b, !is_less && a != b); break;
    }
    return integer_constant(sema, type, result, left->position);
}

/* Walks down the one operand that can hold the base, adding up offsets. */
bool evaluate_address(const Expression *expression, AddressConstant *address)
{
    uint64_t offset = 0;
    for (bool is_object = false;; expression = expression->left) {
        const Expression *right = expression->right;
        switch (expression->kind) {
        case EXPRESSION_INTEGER:
            *address = (AddressConstant){NULL, (int64_t)(offset + (uint64_t)constant_value(expression))};
            return true;
        case EXPRESSION_ENTITY:
            if (expression->entity->kind == ENTITY_LOCAL || expression->entity->is_thread_local)
                return false;
            /* fall through */
        case EXPRESSION_STRING: *address = (AddressConstant){expression, (int64_t)offset}; return is_object;
        case EXPRESSION_ADDRESS: is_object = true; break;
        case EXPRESSION_DEREFERENCE:
            if (!is_object)
                return false;
            is_object = false;
            break;
        case EXPRESSION_MEMBER: offset += expression->member->offset; break;
        case EXPRESSION_CONVERT:
            if (is_object || is_floating(expression->type) || !is_scalar(expression->type) ||
                (expression->type->size != expression->left->type->size && !is_literal_constant(expression->left)))
                return false;
            break;
        case EXPRESSION_OFFSET:
            if (right->kind != EXPRESSION_INTEGER || expression->type->base->size_variable)
                return false;
            offset += (uint64_t)constant_value(right) * expression->type->base->size;
            break;
        case EXPRESSION_ARITHMETIC:
            if (right->kind != EXPRESSION_INTEGER || (expression->op != '+' && expression->op != '-'))
                return false;
            offset += expression->op == '+' ? (uint64_t)right->bits : -(uint64_t)right->bits;
            break;
        default: return false;
        }
    }
}

const char *constant_text(const Expression *pointer)
{
    AddressConstant address;
    bool is_text = evaluate_address(pointer, &address) && address.base && address.base->kind == EXPRESSION_STRING &&
                   address.base->type->base->size == 1 && (uint64_t)address.offset < address.base->type->size;
    return is_text ? address.base->bytes + address.offset : NULL;
}

static Expression *string_element(Sema *sema, const Expression *string, uint64_t offset, const Expression *object)
{
    if (string->type->base->size != object->type->size || !is_integer_ctype(object->type) ||
        object->type->kind == C_BOOL || offset % object->type->size || offset >= string->type->size)
        return NULL;
    uint32_t unit = 0;
    memcpy(&unit, string->bytes + offset, object->type->size);
    return integer_constant(sema, object->type->plain, unit, object->position);
}

/* The last of the parts, which are in rising order, that starts at `offset` or before it. NULL if there is none. */
static const InitialPart *part_before(const Initialiser *initialiser, uint64_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = initialiser->part_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (initialiser->parts[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &initialiser->parts[low - 1] : NULL;
}

/* A constexpr object and its members are constants anywhere, even where they have no constant address (C23 6.6). */
static bool locate_constant(const Sema *sema, Expression *object, AddressConstant *address)
{
    *address = (AddressConstant){object, 0};
    for (; address->base->kind == EXPRESSION_MEMBER; address->base = address->base->left)
        address->offset += (int64_t)address->base->member->offset;
    if (address->base->kind == EXPRESSION_ENTITY && address->base->entity->is_constexpr)
        return true;
    return sema->is_constant_context &&
           evaluate_address(&(Expression){.kind = EXPRESSION_ADDRESS, .left = object}, address) && address->base;
}

Expression *constant_content(Sema *sema, Expression *object)
{
    AddressConstant address;
    if (!is_scalar(object->type) || object->has_effects || bit_field_of(object) ||
        !locate_constant(sema, object, &address))
        return NULL;
    uint64_t offset = (uint64_t)address.offset, size = object->type->size;
    if (address.base->kind == EXPRESSION_STRING)
        return string_element(sema, address.base, offset, object);
    const Entity *whole = address.base->entity;
    if (whole->kind == ENTITY_FUNCTION || !(whole->type->qualifiers & QUALIFIER_CONST) || is_weak(whole) ||
        !whole->initialiser || whole->initialiser->has_overrides || offset >= whole->type->size)
        return NULL;
    const InitialPart *part = part_before(whole->initialiser, offset + size - 1);
    if (!part || (part->type->is_complete && part->offset + part->type->size <= offset && !part->bit_field))
        return convert(sema, integer_constant(sema, basic_type(sema, C_INT), 0, object->position), object->type);
    if (!part->value || part->bit_field)
        return NULL;
    if (part->value->kind == EXPRESSION_STRING)
        return string_element(sema, part->value, offset - part->offset, object);
    return part->offset == offset && part->type->plain == object->type->plain ? part->value : NULL;
}
