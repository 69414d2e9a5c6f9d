/* Function calls (C17 6.5.2.2). */
#include "sema/builtins.h"

Expression *new_list_expression(Sema *sema, ExpressionKind kind, uint32_t operation, CType *type,
                                Expression *const *arguments, uint32_t count, SourcePosition position)
{
    Expression *expression = new_expression(sema, kind, type->plain, position);
    expression->arguments = count ? arena_copy(sema->arena, arguments, count * sizeof *arguments) : NULL;
    expression->argument_count = count;
    expression->operation = operation;
    expression->has_effects = true;
    return expression;
}

static bool has_argument_count(Sema *sema, const char *callee, uint32_t count, uint32_t least, uint32_t most,
                               SourcePosition position)
{
    if (count >= least && count <= most)
        return true;
    report_error(sema->diagnostics, position, "too %s arguments to '%s': expected %s%u, have %u",
                 count < least ? "few" : "many", callee,
                 least == most   ? ""
                 : count < least ? "at least "
                                 : "at most ",
                 count < least ? least : most, count);
    return false;
}

void require_argument_count(Sema *sema, const char *callee, uint32_t count, uint32_t least, uint32_t most,
                            SourcePosition position)
{
    if (!has_argument_count(sema, callee, count, least, most, position))
        recover(sema);
}

/* A transparent union takes a value of any of its members' types, and travels as its first member does. */
static Expression *pass_transparently(Sema *sema, Expression *value, CType *type)
{
    const CType *source = value->type;
    for (uint32_t i = 0; i < type->tag->member_count; i++) {
        CType *member = type->tag->members[i].type;
        bool suits_pointer =
            member->kind == C_POINTER &&
            (is_null_pointer_constant(value) ||
             (source->kind == C_POINTER && (source->base->kind == C_VOID || member->base->kind == C_VOID ||
                                            are_compatible_unqualified(source->base, member->base))));
        if (suits_pointer || are_compatible_unqualified(source, member))
            return make_cast(sema, convert_implicitly(sema, value, member, "an argument"), type, value->position);
    }
    return value;
}

static Expression *pass_argument(Sema *sema, Expression *value, CType *type)
{
    require_complete(sema, type, value->position, "the parameter for this argument");
    if (type->kind == C_UNION && type->tag->is_transparent)
        value = pass_transparently(sema, as_value(sema, value), type);
    return convert_implicitly(sema, value, type, "an argument");
}

static void note_direct_call(Sema *sema, const Entity *function, Expression **arguments, uint32_t count)
{
    const Attributes *attributes = function->attributes;
    if (attributes->flags & ATTRIBUTE_RETURNS_TWICE && sema->function)
        sema->function->body->calls_setjmp = true;
    if (attributes->flags & ATTRIBUTE_FLOAT_ENVIRONMENT && sema->function)
        sema->function->body->uses_float_environment = true;
    uint32_t format = attributes->format_index, first = attributes->first_formatted;
    if (!format && !function->is_internal)
        format = library_format_index(sema, function->name), first = format + 1;
    if (format && first > format && first <= count)
        check_format(sema, arguments[format], arguments + first, count - first);
    else if (function->type->prototype->is_variadic && !function->is_internal)
        check_scanning(sema, function, arguments, count);
}

Expression *make_call(Sema *sema, Expression **arguments, uint32_t count, SourcePosition position)
{
    const Entity *named = arguments[0]->kind == EXPRESSION_ENTITY ? arguments[0]->entity : NULL;
    const CType *pointer = (arguments[0] = as_value(sema, arguments[0]))->type;
    if (pointer->kind != C_POINTER || pointer->base->kind != C_FUNCTION)
        fail(sema, position, "cannot call '%s', which is not a function or a pointer to one", spell(sema, pointer));
    const Prototype *prototype = pointer->base->prototype;
    CType *result = pointer->base->base;
    if (result->kind != C_VOID)
        require_complete(sema, result, position, "the result of this call");

    uint32_t fixed = prototype->has_prototype ? prototype->parameter_count : 0;
    bool takes_more = prototype->is_variadic || !prototype->has_prototype;
    if (count - 1 != fixed && !has_argument_count(sema, named ? text_of(sema, named->name) : spell(sema, pointer),
                                                  count - 1, fixed, takes_more ? UINT32_MAX : fixed, position)) {
        if (named && !named->is_implicit)
            report_note(sema->diagnostics, named->position, "it is declared here, as '%s'", spell(sema, named->type));
        recover(sema);
    }
    for (uint32_t i = 1; i < count; i++)
        arguments[i] = i <= fixed ? pass_argument(sema, arguments[i], prototype->parameters[i - 1]->type)
                                  : promote_argument(sema, arguments[i]);
    if (named && named->kind == ENTITY_FUNCTION) {
        note_direct_call(sema, named, arguments, count);
        Expression *replacement = replace_library_call(sema, named, arguments + 1, count - 1, position);
        if (replacement)
            return replacement;
    }
    return new_list_expression(sema, EXPRESSION_CALL, 0, result, arguments, count, position);
}
