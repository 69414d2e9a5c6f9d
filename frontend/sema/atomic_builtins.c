/* Brings the __atomic and __sync builtins to one form each: the object, the values, and last the memory order. */
#include "sema/builtins.h"

static Expression *pointee(Sema *sema, const BuiltinCall *call, uint32_t index, CType *type)
{
    Expression *pointer = call->arguments[index];
    if (pointer->type->kind != C_POINTER ||
        (pointer->type->base->kind != C_VOID && pointer->type->base->size != type->size))
        fail_argument(sema, call, index, arena_format(sema->arena, "a pointer to '%s'", spell(sema, type)));
    CType *qualified = add_qualifiers(&sema->types, type, pointer->type->base->qualifiers & QUALIFIER_ADDRESS_SPACE);
    if (pointer->type->base->plain != type)
        qualified = with_may_alias(&sema->types, qualified);
    return make_dereference(sema, convert(sema, pointer, pointer_to(&sema->types, qualified)), pointer->position);
}

/* Arithmetic on a pointer counts in bytes, so its operand is a plain number. */
static Expression *value_argument(Sema *sema, const BuiltinCall *call, uint32_t index, CType *type)
{
    Expression *value = call->arguments[index];
    if (call->match.builtin->flags & THROUGH_POINTERS)
        return pointee(sema, call, index, type);
    if (is_scalar(type) && is_scalar(value->type) && type->kind == C_POINTER)
        return make_cast(sema, value, type, value->position);
    return convert_implicitly(sema, value, type, "an argument");
}

static AtomicUpdate update_for(Sema *sema, const BuiltinCall *call, const CType *type)
{
    AtomicUpdate update = call->match.builtin->detail;
    if (update == UPDATE_ADD && is_floating(type))
        return UPDATE_FADD;
    if (update != UPDATE_EXCHANGE && (!is_scalar(type) || is_floating(type) || type->kind == C_BOOL))
        fail_argument(sema, call, 0, "a pointer to an integer or to a pointer");
    return update >= UPDATE_SMIN && !is_signed_ctype(type) ? update + (UPDATE_UMIN - UPDATE_SMIN) : update;
}

static Expression *memory_order(Sema *sema, const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    if (!(builtin->flags & WITHOUT_ORDER) && builtin->kind != BUILTIN_ATOMIC_COMPARE_EXCHANGE)
        return call->arguments[call->count - 1];
    /* The strongest order serves for both outcomes of an exchange. */
    int order = builtin->kind == BUILTIN_ATOMIC_STORE ? C_ORDER_RELEASE : C_ORDER_SEQUENTIAL;
    return integer_constant(sema, basic_type(sema, C_INT), order, call->position);
}

static Expression *make_lock_free_test(Sema *sema, const BuiltinCall *call)
{
    const Expression *size = call->arguments[0];
    if (size->kind != EXPRESSION_INTEGER)
        fail_argument(sema, call, 0, "a constant");
    return integer_constant(sema, basic_type(sema, C_BOOL), is_atomic_size((uint64_t)size->bits), call->position);
}

/* __atomic_test_and_set and __atomic_clear work on one byte, and they and __sync_lock_release take no value. */
static bool has_implied_value(const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    return builtin->kind != BUILTIN_ATOMIC_LOAD && call->count == (builtin->flags & WITHOUT_ORDER ? 1 : 2);
}

static Expression *atomic_object(Sema *sema, const BuiltinCall *call)
{
    const CType *pointer = call->arguments[0]->type;
    if (pointer->kind != C_POINTER)
        fail_argument(sema, call, 0, "a pointer");
    Expression *address = call->arguments[0];
    if (has_implied_value(call) && !(call->match.builtin->flags & WITHOUT_ORDER)) {
        CType *flag = add_qualifiers(&sema->types, basic_type(sema, C_BOOL), pointer->base->qualifiers);
        address = convert(sema, address, pointer_to(&sema->types, flag));
    }
    const CType *type = address->type->base;
    if (!type->is_complete || type->kind == C_ARRAY)
        fail_argument(sema, call, 0, "a pointer to a complete object that is no array");
    if (type->qualifiers & QUALIFIER_CONST && call->match.builtin->kind != BUILTIN_ATOMIC_LOAD)
        fail_argument(sema, call, 0, "a pointer to an object that can be changed");
    return make_dereference(sema, address, call->position);
}

Expression *make_atomic_builtin(Sema *sema, const BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    BuiltinKind kind = builtin->kind;
    if (kind == BUILTIN_LOCK_FREE)
        return make_lock_free_test(sema, call);
    Expression *arguments[4];
    BuiltinCall plain = {call->match, call->name, arguments, 0, call->position};
    CType *nothing = basic_type(sema, C_VOID), *type = nothing;
    bool is_fence = kind >= BUILTIN_ATOMIC_FENCE, compares = kind >= BUILTIN_ATOMIC_COMPARE_EXCHANGE && !is_fence;
    if (!is_fence)
        type = (arguments[plain.count++] = atomic_object(sema, call))->type->plain;
    if (compares) {
        arguments[plain.count++] = kind == BUILTIN_ATOMIC_COMPARE_EXCHANGE ? pointee(sema, call, 1, type)
                                                                           : value_argument(sema, call, 1, type);
        arguments[plain.count++] = value_argument(sema, call, 2, type);
    } else if (!is_fence && kind != BUILTIN_ATOMIC_LOAD) {
        Expression *implied =
            integer_constant(sema, basic_type(sema, C_INT), kind != BUILTIN_ATOMIC_STORE, call->position);
        arguments[plain.count++] = has_implied_value(call) ? make_cast(sema, implied, type, call->position)
                                                           : value_argument(sema, call, 1, type);
    }
    arguments[plain.count++] = memory_order(sema, call);
    bool gives_success = compares && kind != BUILTIN_ATOMIC_SWAP_GIVING_OLD;
    Expression *result = keep_for_lowering(sema, &plain,
                                           gives_success                  ? basic_type(sema, C_BOOL)
                                           : kind == BUILTIN_ATOMIC_STORE ? nothing
                                                                          : type);
    if (kind == BUILTIN_ATOMIC_FETCH_THEN_UPDATE || kind == BUILTIN_ATOMIC_UPDATE_THEN_FETCH)
        result->detail = update_for(sema, call, type);
    if (builtin->flags & THROUGH_POINTERS && !compares && kind != BUILTIN_ATOMIC_STORE)
        return convert(sema, make_assignment(sema, pointee(sema, call, call->count - 2, type), result, call->position),
                       nothing);
    return kind == BUILTIN_ATOMIC_COMPARE_EXCHANGE ? after_effects_of_arguments(sema, call, 3, result) : result;
}
