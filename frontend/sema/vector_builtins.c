/* The builtins that work lane by lane, fold a vector's lanes, or move them. */
#include "sema/builtins.h"

/* The table names the signed operation, or the floating one where there is no other. OP_NONE if none suits. */
static Opcode elementwise_operation(Opcode op, const CType *lane)
{
    static const Opcode variants[][3] = {{OP_ABS, OP_NONE, OP_FABS},
                                         {OP_SMIN, OP_UMIN, OP_FMIN},
                                         {OP_SMAX, OP_UMAX, OP_FMAX},
                                         {OP_SADDSAT, OP_UADDSAT, OP_NONE},
                                         {OP_SSUBSAT, OP_USUBSAT, OP_NONE}};
    if (!is_arithmetic(lane))
        return OP_NONE;
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (variants[i][0] == op)
            return variants[i][is_floating(lane) ? 2 : !is_signed_ctype(lane)];
    return (op >= OP_FADD) == is_floating(lane) ? op : OP_NONE;
}

static Expression *make_elementwise(Sema *sema, const BuiltinCall *call)
{
    CType *type = call->arguments[0]->type->plain;
    Opcode op = elementwise_operation(call->match.builtin->detail, lane_of(type));
    if (op == OP_NONE)
        fail(sema, call->position, "'%s' does not take '%s'", text_of(sema, call->name), spell(sema, type));
    for (uint32_t i = 1; i < call->count; i++)
        if (call->arguments[i]->type->plain != type)
            fail_argument(sema, call, i, "of the same type as the first");
    return make_operation(sema, op, type, call->arguments, call->count, call->position);
}

static Expression *make_reduction(Sema *sema, const BuiltinCall *call)
{
    const CType *type = call->arguments[0]->type;
    Opcode op = type->kind == C_VECTOR ? elementwise_operation(call->match.builtin->detail, type->base) : OP_NONE;
    if (op == OP_NONE)
        fail(sema, call->position, "'%s' does not take '%s'", text_of(sema, call->name), spell(sema, type));
    Expression *reduction = keep_for_lowering(sema, call, type->base);
    reduction->detail = op;
    return reduction;
}

static void require_same_vectors(Sema *sema, const BuiltinCall *call, uint32_t second)
{
    if (call->arguments[0]->type->kind != C_VECTOR)
        fail_argument(sema, call, 0, "a vector");
    if (call->arguments[second]->type->plain != call->arguments[0]->type->plain)
        fail_argument(sema, call, second, "of the same type as the first");
}

static Expression *make_shuffle_vector(Sema *sema, const BuiltinCall *call)
{
    require_same_vectors(sema, call, 1);
    const CType *source = call->arguments[0]->type;
    uint32_t length = call->count - 2;
    if (!is_power_of_two(length) || length > MAX_LANES)
        fail(sema, call->position, "a vector of %u lanes is not supported: it takes a power of two, up to %d", length,
             MAX_LANES);
    for (uint32_t i = 2; i < call->count; i++) {
        const Expression *lane = call->arguments[i];
        if (!is_integer_ctype(lane->type) ||
            (is_literal_constant(lane) && (constant_value(lane) < -1 || constant_value(lane) >= 2 * source->length)))
            fail_argument(sema, call, i, "-1 or the number of a lane");
    }
    return keep_for_lowering(sema, call, vector_of(&sema->types, source->base, length));
}

static Expression *make_mask_shuffle(Sema *sema, const BuiltinCall *call)
{
    require_argument_count(sema, text_of(sema, call->name), call->count, 2, 3, call->position);
    require_same_vectors(sema, call, call->count - 2);
    const CType *mask = call->arguments[call->count - 1]->type;
    if (mask->kind != C_VECTOR || !is_integer_ctype(mask->base) || mask->length != call->arguments[0]->type->length)
        fail_argument(sema, call, call->count - 1, "a vector of integers, as long as the first");
    return keep_for_lowering(sema, call, call->arguments[0]->type);
}

Expression *make_vector_builtin(Sema *sema, const BuiltinCall *call)
{
    switch (call->match.builtin->kind) {
    case BUILTIN_ELEMENTWISE: return make_elementwise(sema, call);
    case BUILTIN_REDUCE: return make_reduction(sema, call);
    case BUILTIN_SHUFFLE_VECTOR: return make_shuffle_vector(sema, call);
    default: return make_mask_shuffle(sema, call);
    }
}
