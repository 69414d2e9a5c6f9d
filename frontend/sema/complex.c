/* Complex numbers (C17 6.2.5, 6.3.1.6, annex G). A complex type is laid out as a structure of its two parts, and every
 * operation is spelt out on those here, so lowering sees only structures. A computed value is a compound literal. */
#include "sema/sema.h"

static const char *const part_names[] = {"__real__", "__imag__"};

CType *complex_of(Sema *sema, const CType *part)
{
    CType **type = &sema->types.complex[part->kind];
    if (!*type) {
        *type = tagged_type(&sema->types, C_COMPLEX, NO_NAME, NO_POSITION);
        Tag *tag = (*type)->tag;
        tag->members = arena_array(sema->arena, Member, tag->member_count = COUNT_OF(part_names));
        for (uint32_t i = 0; i < tag->member_count; i++)
            tag->members[i] =
                (Member){.type = basic_type(sema, part->kind), .name = intern_text(sema->names, part_names[i])};
        lay_out_record(sema, *type, &(Attributes){0}, 0);
    }
    return *type;
}

static Expression *zero_of(Sema *sema, CType *type, SourcePosition position)
{
    return convert(sema, integer_constant(sema, basic_type(sema, C_INT), 0, position), type);
}

Expression *make_complex(Sema *sema, CType *part, Expression *real, Expression *imaginary, SourcePosition position)
{
    CType *type = complex_of(sema, part);
    part = part_of(type);
    InitialPart parts[] = {
        {0, part, NULL, real ? convert(sema, real, part) : zero_of(sema, part, position)},
        {part->size, part, NULL, imaginary ? convert(sema, imaginary, part) : zero_of(sema, part, position)}};
    return make_literal(sema, type, parts, COUNT_OF(parts), position);
}

/* The parts of a value that make_complex made of constants, or NULL. */
static const InitialPart *constant_parts(const Expression *value)
{
    if (value->kind != EXPRESSION_LITERAL || value->is_lvalue)
        return NULL;
    const InitialPart *parts = value->entity->initialiser->parts;
    return is_literal_constant(parts[0].value) && is_literal_constant(parts[1].value) ? parts : NULL;
}

Expression *make_part(Sema *sema, Expression *number, bool is_imaginary, SourcePosition position)
{
    if (is_arithmetic(number->type))
        return is_imaginary
                   ? make_comma(sema, number->has_effects ? number : NULL, zero_of(sema, number->type, position))
                   : number;
    if (number->type->kind != C_COMPLEX)
        fail(sema, position, "invalid operand to '%s': '%s'", part_names[is_imaginary], spell(sema, number->type));
    const InitialPart *parts = constant_parts(number);
    if (parts)
        return arena_copy(sema->arena, parts[is_imaginary].value, sizeof(Expression));
    return make_member(sema, number, number->type->tag->members[is_imaginary].name, false, position);
}

/* Builds one operation. Its operands are evaluated once, in `steps`, and may then be mentioned freely. */
typedef struct {
    Sema *sema;
    CType *part;
    Expression *steps;
    SourcePosition position;
} Formula;

typedef struct {
    Expression *real;
    Expression *imaginary; /* NULL for a real operand, which is not the same as zero (G.5.1) */
} Parts;

static Expression *keep(Formula *formula, Expression *value)
{
    /* The steps of the operation before join these, so that a long chain of operators does not nest. */
    if (value->kind == EXPRESSION_COMMA) {
        formula->steps = make_comma(formula->sema, formula->steps, value->left);
        value = value->right;
    }
    if (!is_literal_constant(value) && !(value->type->kind == C_COMPLEX && constant_parts(value)))
        formula->steps = make_comma(formula->sema, formula->steps, save_value(formula->sema, &value));
    return value;
}

static Parts split(Formula *formula, Expression *number)
{
    Sema *sema = formula->sema;
    number = keep(formula, number);
    Expression *real = convert(sema, make_part(sema, number, false, formula->position), formula->part);
    if (number->type->kind != C_COMPLEX)
        return (Parts){real, NULL};
    return (Parts){real, convert(sema, make_part(sema, number, true, formula->position), formula->part)};
}

static Expression *join(const Formula *formula, Parts parts)
{
    return make_complex(formula->sema, formula->part, parts.real, parts.imaginary, formula->position);
}

static Expression *finish(const Formula *formula, Expression *result)
{
    return make_comma(formula->sema, formula->steps, result);
}

static Expression *apply(const Formula *formula, Expression *left, TokenKind op, Expression *right)
{
    return apply_binary_operator(formula->sema, op, left, right, formula->position);
}

Expression *convert_complex(Sema *sema, Expression *number, CType *type)
{
    SourcePosition position = number->position;
    if (type->kind == C_BOOL) {
        Expression *zero = zero_of(sema, basic_type(sema, C_INT), position);
        return convert(sema, apply_binary_operator(sema, TOKEN_NOT_EQUAL, number, zero, position), type);
    }
    if (type->kind != C_COMPLEX)
        return as_rvalue(sema, convert(sema, make_part(sema, number, false, position), type));
    Formula formula = {sema, part_of(type), NULL, position};
    return finish(&formula, join(&formula, split(&formula, number)));
}

Expression *apply_complex_unary(Sema *sema, TokenKind op, Expression *number, SourcePosition position)
{
    if (op == '+')
        return as_rvalue(sema, number);
    Formula formula = {sema, part_of(number->type), NULL, position};
    Parts parts = split(&formula, number);
    if (op == '-') /* GNU C's ~ is the conjugate */
        parts.real = apply_unary_operator(sema, '-', parts.real, position);
    parts.imaginary = apply_unary_operator(sema, '-', parts.imaginary, position);
    return finish(&formula, join(&formula, parts));
}

/* libgcc's __muldc3 and its kin, which get infinities, NaNs and extreme exponents right. */
static Expression *call_helper(const Formula *formula, const char *operation, Parts left, Parts right)
{
    Sema *sema = formula->sema;
    CType *part = formula->part;
    char format = part->size == 2 ? 'h' : part->size == 4 ? 's' : part->size == 8 ? 'd' : 'x';
    Prototype *prototype = arena_new(sema->arena, Prototype);
    *prototype = (Prototype){.parameter_count = 4, .has_prototype = true};
    prototype->parameters = arena_array(sema->arena, Entity *, prototype->parameter_count);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        prototype->parameters[i] = new_entity(sema, ENTITY_LOCAL, NO_NAME, part, NO_POSITION);
    Entity *helper =
        library_function(sema, intern_text(sema->names, arena_format(sema->arena, "__%s%cc3", operation, format)),
                         function_returning(&sema->types, complex_of(sema, part), prototype), formula->position);
    Expression *arguments[] = {entity_expression(sema, helper, formula->position), left.real, left.imaginary,
                               right.real, right.imaginary};
    return make_call(sema, arguments, COUNT_OF(arguments), formula->position);
}

static Parts plain_product(const Formula *formula, Parts left, Parts right)
{
    return (Parts){apply(formula, apply(formula, left.real, '*', right.real), '-',
                         apply(formula, left.imaginary, '*', right.imaginary)),
                   apply(formula, apply(formula, left.real, '*', right.imaginary), '+',
                         apply(formula, left.imaginary, '*', right.real))};
}

/* Where a constant is needed, libgcc cannot be called, so the compiler's own arithmetic stands in. NULL elsewhere. */
static Expression *fold_as_helper(const Formula *formula, Parts left, TokenKind op, Parts right)
{
    Sema *sema = formula->sema;
    if (!sema->is_constant_context || left.real->kind != EXPRESSION_FLOAT || left.imaginary->kind != EXPRESSION_FLOAT ||
        right.real->kind != EXPRESSION_FLOAT || right.imaginary->kind != EXPRESSION_FLOAT)
        return NULL;
    union {
        long double parts[2];
        _Complex long double whole;
    } a = {{real_value(left.real), real_value(left.imaginary)}},
      b = {{real_value(right.real), real_value(right.imaginary)}};
    a.whole = op == '*' ? a.whole * b.whole : a.whole / b.whole;
    return join(formula, (Parts){float_constant(sema, formula->part, a.parts[0], formula->position),
                                 float_constant(sema, formula->part, a.parts[1], formula->position)});
}

static Expression *multiply(Formula *formula, Parts left, Parts right)
{
    if (!left.imaginary || !right.imaginary) {
        Parts complex = left.imaginary ? left : right;
        Expression *factor = left.imaginary ? right.real : left.real;
        return join(formula,
                    (Parts){apply(formula, complex.real, '*', factor), apply(formula, complex.imaginary, '*', factor)});
    }
    Expression *folded = fold_as_helper(formula, left, '*', right);
    if (folded)
        return folded;
    Parts product = plain_product(formula, left, right);
    if (!is_floating(formula->part))
        return join(formula, product);
    product.real = keep(formula, convert(formula->sema, product.real, formula->part));
    product.imaginary = keep(formula, convert(formula->sema, product.imaginary, formula->part));
    Expression *are_both_nan =
        apply(formula, apply(formula, product.real, TOKEN_NOT_EQUAL, product.real), TOKEN_LOGICAL_AND,
              apply(formula, product.imaginary, TOKEN_NOT_EQUAL, product.imaginary));
    return make_conditional(formula->sema, are_both_nan, call_helper(formula, "mul", left, right),
                            join(formula, product), formula->position);
}

static Expression *divide(Formula *formula, Parts left, Parts right)
{
    Sema *sema = formula->sema;
    Expression *divisor = right.real;
    if (!left.imaginary)
        left.imaginary = zero_of(sema, formula->part, formula->position);
    if (right.imaginary && is_floating(formula->part)) {
        Expression *folded = fold_as_helper(formula, left, '/', right);
        return folded ? folded : call_helper(formula, "div", left, right);
    }
    if (right.imaginary) {
        Parts conjugate = {right.real, apply_unary_operator(sema, '-', right.imaginary, formula->position)};
        left = plain_product(formula, left, conjugate);
        divisor = plain_product(formula, right, conjugate).real;
    }
    return join(formula,
                (Parts){apply(formula, left.real, '/', divisor), apply(formula, left.imaginary, '/', divisor)});
}

static Expression *add(const Formula *formula, Parts left, TokenKind op, Parts right)
{
    Expression *imaginary = !right.imaginary ? left.imaginary
                            : left.imaginary
                                ? apply(formula, left.imaginary, op, right.imaginary)
                                : apply_unary_operator(formula->sema, op, right.imaginary, formula->position);
    return join(formula, (Parts){apply(formula, left.real, op, right.real), imaginary});
}

static Expression *compare(const Formula *formula, Parts left, TokenKind op, Parts right)
{
    Expression *zero = zero_of(formula->sema, formula->part, formula->position);
    return apply(formula, apply(formula, left.real, op, right.real), op == TOKEN_EQUAL ? '&' : '|',
                 apply(formula, left.imaginary ? left.imaginary : zero, op, right.imaginary ? right.imaginary : zero));
}

CType *common_complex_type(Sema *sema, CType *left, CType *right)
{
    return is_number(left) && is_number(right) ? complex_of(sema, common_type(sema, part_of(left), part_of(right)))
                                               : NULL;
}

Expression *apply_complex_binary(Sema *sema, TokenKind op, Expression *left, Expression *right, SourcePosition position)
{
    CType *type = common_complex_type(sema, left->type, right->type);
    if (!type)
        return NULL;
    Formula formula = {sema, part_of(type), NULL, position};

    Parts first = split(&formula, left), second = split(&formula, right);
    switch ((int)op) {
    case '+':
    case '-': return finish(&formula, add(&formula, first, op, second));
    case '*': return finish(&formula, multiply(&formula, first, second));
    case '/': return finish(&formula, divide(&formula, first, second));
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return finish(&formula, compare(&formula, first, op, second));
    default: return NULL;
    }
}

Expression *update_complex(Sema *sema, TokenKind op, Expression *target, Expression *operand, bool yields_old_value,
                           SourcePosition position)
{
    if (target->type->qualifiers & QUALIFIER_ATOMIC)
        fail(sema, position, "compound assignment to an atomic complex number is not supported");
    Formula formula = {sema, part_of(target->type), NULL, position};
    if (target->has_effects && target->kind != EXPRESSION_ENTITY) {
        CType *pointee = with_alignment(&sema->types, target->type, alignment_of_expression(target));
        target = make_dereference(sema, keep(&formula, address_as(sema, target, pointee, position)), position);
    }
    Expression *old = yields_old_value ? keep(&formula, target) : target;
    Expression *store = make_assignment(sema, target, apply(&formula, old, op, operand), position);
    return finish(&formula, yields_old_value ? make_comma(sema, store, old) : store);
}
