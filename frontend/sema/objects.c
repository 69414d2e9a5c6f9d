/* Expressions that name objects, take their addresses, measure them and store to them. */
#include "sema/sema.h"

static Expression *as_lvalue(Expression *expression, bool is_lvalue)
{
    expression->is_lvalue = is_lvalue;
    expression->has_effects |= (expression->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) != 0;
    return expression;
}

Expression *entity_expression(Sema *sema, Entity *entity, SourcePosition position)
{
    Expression *expression = new_expression(sema, EXPRESSION_ENTITY, entity->type, position);
    expression->entity = entity;
    entity->is_used = true;
    return as_lvalue(expression, entity->kind != ENTITY_FUNCTION);
}

Expression *make_identifier(Sema *sema, Name name, SourcePosition position)
{
    Entity *entity = meaning_of(sema, name)->ordinary;
    if (!entity) {
        const char *advice = suggest_name(sema, name, false);
        bind_entity(sema, new_entity(sema, ENTITY_UNDECLARED, name, basic_type(sema, C_INT), position));
        fail(sema, position, "use of undeclared identifier '%s'%s", text_of(sema, name), advice);
    }
    switch (entity->kind) {
    case ENTITY_UNDECLARED: recover(sema);
    case ENTITY_TYPEDEF: fail(sema, position, "expected an expression, but '%s' is a type", text_of(sema, name));
    case ENTITY_ENUMERATOR:
        return integer_constant(sema, entity->type, (Wide)constant_value(entity->constant), position);
    default: break;
    }
    if (sema->diagnostics->error_count && innermost_type(entity->type)->plain == sema->types.unknown)
        recover(sema);
    if (attribute_flags(entity) & ATTRIBUTE_DEPRECATED)
        report_named_warning(sema->diagnostics, position, "deprecated-declarations", "'%s' is deprecated",
                             text_of(sema, name));
    return entity_expression(sema, entity, position);
}

Expression *make_string(Sema *sema, CType *element, const char *bytes, uint64_t length, SourcePosition position)
{
    Expression *string = new_expression(sema, EXPRESSION_STRING, array_of(&sema->types, element, length), position);
    string->bytes = bytes;
    return as_lvalue(string, true);
}

Expression *make_literal(Sema *sema, CType *type, const InitialPart *parts, uint32_t count, SourcePosition position)
{
    Initialiser initialiser = {.parts = arena_copy(sema->arena, parts, count * sizeof *parts),
                               .part_count = count,
                               .extent = parts[count - 1].offset + parts[count - 1].type->size};
    Expression *literal = new_expression(sema, EXPRESSION_LITERAL, type->plain, position);
    literal->entity = new_entity(sema, ENTITY_LOCAL, NO_NAME, type->plain, position);
    literal->entity->initialiser = arena_copy(sema->arena, &initialiser, sizeof initialiser);
    for (uint32_t i = 0; i < count; i++)
        literal->has_effects |= parts[i].value->has_effects;
    return literal;
}

static const Expression *whole_object(const Expression *object)
{
    while (object->kind == EXPRESSION_MEMBER || object->kind == EXPRESSION_LANE)
        object = object->left;
    return object;
}

void mark_address_taken(Expression *object)
{
    const Expression *whole = whole_object(object);
    if (whole->kind == EXPRESSION_ENTITY || whole->kind == EXPRESSION_LITERAL)
        whole->entity->is_address_taken = true;
}

Expression *address_as(Sema *sema, Expression *object, CType *pointee, SourcePosition position)
{
    const Expression *whole = whole_object(object);
    bool is_decay = object->type->kind == C_ARRAY && pointee != object->type; /* which gcc lets a subscript make */
    if (whole->kind == EXPRESSION_ENTITY && whole->entity->is_register && !is_decay)
        fail(sema, position, "cannot take the address of register variable '%s'", text_of(sema, whole->entity->name));
    mark_address_taken(object);
    Expression *pointer =
        new_operation(sema, EXPRESSION_ADDRESS, pointer_to(&sema->types, pointee), object, NULL, position);
    /* The traditional offsetof, `&((T *)0)->member`, is a number. */
    AddressConstant address;
    if (whole->kind == EXPRESSION_DEREFERENCE && whole->left->kind == EXPRESSION_INTEGER &&
        evaluate_address(pointer, &address))
        return integer_constant(sema, pointer->type, (Wide)address.offset, position);
    return pointer;
}

Expression *make_address(Sema *sema, Expression *operand, SourcePosition position)
{
    if (!operand->is_lvalue && operand->type->kind != C_FUNCTION)
        fail(sema, position, "cannot take the address of a value of type '%s' that is not an object",
             spell(sema, operand->type));
    if (bit_field_of(operand))
        fail(sema, position, "cannot take the address of a bit-field");
    return address_as(sema, operand, operand->type, position);
}

Expression *make_dereference(Sema *sema, Expression *pointer, SourcePosition position)
{
    pointer = as_value(sema, pointer);
    if (pointer->type->kind != C_POINTER)
        fail(sema, position, "cannot dereference '%s', which is not a pointer", spell(sema, pointer->type));
    CType *type = pointer->type->base;
    return as_lvalue(new_operation(sema, EXPRESSION_DEREFERENCE, type, pointer, NULL, position),
                     type->kind != C_FUNCTION);
}

Expression *make_subscript(Sema *sema, Expression *left, Expression *right, SourcePosition position)
{
    left = as_value(sema, left);
    right = as_value(sema, right);
    bool is_reversed = right->type->kind == C_POINTER, is_vector = left->type->kind == C_VECTOR;
    if (!is_reversed && !is_vector && left->type->kind != C_POINTER)
        fail(sema, position, "cannot subscript '%s', which is not an array, a pointer or a vector",
             spell(sema, left->type));
    const Expression *index = is_reversed ? left : right;
    if (!is_integer_ctype(index->type))
        fail(sema, index->position, "a subscript must be an integer, not '%s'", spell(sema, index->type));
    if (!is_vector)
        return make_dereference(sema, apply_binary_operator(sema, '+', left, right, position), position);
    CType *lane = add_qualifiers(&sema->types, left->type->base, left->type->qualifiers);
    return as_lvalue(new_operation(sema, EXPRESSION_LANE, lane, left, promote(sema, right), position), left->is_lvalue);
}

Expression *make_member(Sema *sema, Expression *record, Name name, bool is_arrow, SourcePosition position)
{
    const CType *type = record->type;
    if (is_arrow && is_record(type))
        fail(sema, position, "'%s' is not a pointer; did you mean '.'?", spell(sema, type));
    if (!is_arrow && type->kind == C_POINTER && is_record(type->base))
        fail(sema, position, "'%s' is a pointer; did you mean '->'?", spell(sema, type));
    if (is_arrow)
        record = make_dereference(sema, record, position);
    for (;;) {
        const Member *member = require_member(sema, record->type, name, position);
        Qualifiers inherited = record->type->qualifiers & ~(QUALIFIER_ATOMIC | QUALIFIER_RESTRICT);
        Expression *access = new_operation(
            sema, EXPRESSION_MEMBER, add_qualifiers(&sema->types, member->type, inherited), record, NULL, position);
        access->member = member;
        record = as_lvalue(access, record->is_lvalue);
        if (member->name)
            return record;
    }
}

Expression *make_size(Sema *sema, CType *type, SourcePosition position)
{
    if (type->size_variable)
        return as_rvalue(sema, entity_expression(sema, type->size_variable, position));
    if (type->kind != C_VOID && type->kind != C_FUNCTION)
        require_complete(sema, type, position, "the operand of 'sizeof'");
    return integer_constant(sema, basic_type(sema, C_UNSIGNED_LONG), type->size, position);
}

uint32_t alignment_of_expression(const Expression *expression)
{
    if (expression->kind == EXPRESSION_ENTITY)
        return declared_alignment(expression->entity);
    return expression->kind == EXPRESSION_MEMBER ? expression->member->alignment : expression->type->alignment;
}

void note_assignment(Sema *sema, const Expression *target, SourcePosition position)
{
    const CType *type = target->type;
    if (!target->is_lvalue)
        fail(sema, position, "this expression cannot be assigned to");
    if (type->kind == C_ARRAY)
        fail(sema, position, "an array ('%s') cannot be assigned to", spell(sema, type));
    require_complete(sema, type, position, "the target of the assignment");
    if (type->qualifiers & QUALIFIER_CONST && target->kind == EXPRESSION_ENTITY)
        fail(sema, position, "cannot assign to '%s', which has const type '%s'", text_of(sema, target->entity->name),
             spell(sema, type));
    if (type->qualifiers & QUALIFIER_CONST)
        fail(sema, position, "cannot assign to an object of const type '%s'", spell(sema, type));
    if (is_record(type) && type->tag->has_const_member)
        fail(sema, position, "cannot assign to '%s', which has a const member", spell(sema, type));
    if (whole_object(target)->kind == EXPRESSION_ENTITY || whole_object(target)->kind == EXPRESSION_LITERAL)
        whole_object(target)->entity->is_assigned = true;
}

static Expression *new_store(Sema *sema, ExpressionKind kind, Expression *target, Expression *value,
                             SourcePosition position)
{
    Expression *store = new_operation(sema, kind, target->type->plain, target, value, position);
    store->has_effects = true;
    return store;
}

Expression *make_assignment(Sema *sema, Expression *target, Expression *value, SourcePosition position)
{
    note_assignment(sema, target, position);
    return new_store(sema, EXPRESSION_ASSIGN, target, convert_implicitly(sema, value, target->type, "an assignment"),
                     position);
}

Expression *save_value(Sema *sema, Expression **value)
{
    Expression *saved = *value;
    Entity *variable = new_entity(sema, ENTITY_LOCAL, NO_NAME, saved->type->plain, saved->position);
    *value = entity_expression(sema, variable, saved->position);
    return new_store(sema, EXPRESSION_ASSIGN, *value, saved, saved->position);
}

static Expression *update(Sema *sema, TokenKind op, Expression *target, Expression *operand, bool yields_old_value,
                          SourcePosition position)
{
    note_assignment(sema, target, position);
    /* The read and the store of the target are one evaluation (C17 6.5.16.2), so no call may come between them. */
    operand = promote(sema, operand);
    Expression *first = operand->has_effects && operand->type->kind != C_VOID ? save_value(sema, &operand) : NULL;
    if (target->type->kind == C_COMPLEX)
        return make_comma(sema, first, update_complex(sema, op, target, operand, yields_old_value, position));
    /* gcc and clang do not round the target to _Float16 on the way. */
    if (is_integer_ctype(target->type) && operand->type->kind == C_FLOAT16 &&
        sema->module->target->evaluates_half_in_float)
        operand = convert(sema, operand, basic_type(sema, C_FLOAT));
    Expression *old = new_expression(sema, EXPRESSION_OLD_VALUE, target->type->plain, position);
    old->left = target;
    Expression *value = convert_implicitly(sema, apply_binary_operator(sema, op, old, operand, position), target->type,
                                           "an assignment");
    Expression *store = new_store(sema, EXPRESSION_UPDATE, target, value, position);
    store->yields_old_value = yields_old_value;
    return make_comma(sema, first, store);
}

Expression *make_update(Sema *sema, TokenKind op, Expression *target, Expression *operand, SourcePosition position)
{
    return update(sema, op, target, operand, false, position);
}

Expression *make_increment(Sema *sema, Token op, Expression *target, bool is_postfix)
{
    if (!is_scalar(lane_of(part_of(target->type))))
        fail(sema, op.position, "invalid operand to '%s': '%s'", token_kind_text(op.kind), spell(sema, target->type));
    Expression *one = integer_constant(sema, basic_type(sema, C_INT), 1, op.position);
    return update(sema, op.kind == TOKEN_INCREMENT ? '+' : '-', target, one, is_postfix, op.position);
}
