/* IR operations as expressions: the types on the two sides, __builtin_operation, and the target's own builtins. */
#include "combine/combine.h"
#include "rules/evaluate.h"
#include "sema/builtins.h"

Type type_in_ir(const Module *module, const CType *type)
{
    if (is_integer_ctype(type))
        return integer_type(value_bits(type));
    if (is_floating(type))
        return float_type(value_bits(type));
    if (type->kind == C_POINTER)
        return pointer_in_space(module, address_space_of(type->base));
    return type->kind == C_VECTOR ? vector_type(type_in_ir(module, type->base), (unsigned)type->length) : TYPE_VOID;
}

Type operand_type_in_ir(const Module *module, CType *type)
{
    Type held = type_in_ir(module, type);
    return lane_of(type)->kind == C_BOOL ? with_lane_type(held, TYPE_I1) : held;
}

void inherit_effects(Expression *expression)
{
    expression->has_effects = false;
    for (uint32_t i = 0; i < expression->argument_count; i++)
        expression->has_effects |= expression->arguments[i]->has_effects;
}

Expression *make_operation(Sema *sema, Opcode op, CType *type, Expression *const *arguments, uint32_t count,
                           SourcePosition position)
{
    Expression *operation = new_list_expression(sema, EXPRESSION_OPERATION, op, type, arguments, count, position);
    if (operation_of(sema->module, op)->operation_class == CLASS_PURE)
        inherit_effects(operation);
    return operation;
}

/* What the IR asks beyond an operation's definition, which only needs the bits. */
static bool has_right_kinds(Opcode op, Type first, Type result)
{
    switch (op) {
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE: return is_pointer(first);
    case OP_BITCAST: return !is_pointer(first) && !is_pointer(result);
    case OP_SPACECAST: return is_pointer(first) && is_pointer(result);
    default: return op < OP_EQ || op > OP_SLE || !is_float(first);
    }
}

bool suits_definition(Sema *sema, const Expression *operation)
{
    const RuleSet *set = rule_book_of(sema->module)->set;
    Type types[OPERAND_LIMIT];
    uint32_t count = operation->argument_count;
    if (count > OPERAND_LIMIT)
        return false;
    for (uint32_t i = 0; i < count; i++)
        types[i] = operand_type_in_ir(sema->module, operation->arguments[i]->type);
    Type result = operand_type_in_ir(sema->module, operation->type);
    return (count == 0 || has_right_kinds(operation->operation, types[0], result)) &&
           fits_signature(set, operation->operation, types, count, result);
}

static CType *type_for_target(Sema *sema, Type type)
{
    bool is_unsigned = type & BUILTIN_UNSIGNED;
    type &= ~BUILTIN_UNSIGNED;
    CType *lane = basic_type(sema, C_VOID);
    if (is_pointer(type))
        lane =
            pointer_to(&sema->types, with_qualifiers(&sema->types, lane, address_space(type) << ADDRESS_SPACE_SHIFT));
    else if (is_float(type))
        lane = basic_type(sema, C_FLOAT16 + floor_log2(lane_bits(type) / 16));
    else if (is_integer(type))
        lane = lane_bits(type) == 1 ? basic_type(sema, C_BOOL)
                                    : integer_of_size(&sema->types, lane_bits(type) / 8, !is_unsigned);
    return is_vector(type) ? vector_of(&sema->types, lane, lane_count(type)) : lane;
}

Expression *make_target_builtin(Sema *sema, const TargetBuiltin *builtin, BuiltinCall *call)
{
    uint32_t count = 0;
    while (count < MAX_BUILTIN_PARAMETERS && builtin->parameters[count] != TYPE_VOID)
        count++;
    require_argument_count(sema, builtin->name, call->count, count, count, call->position);
    for (uint32_t i = 0; i < count; i++) {
        CType *type = type_for_target(sema, builtin->parameters[i]);
        Expression *argument = as_value(sema, call->arguments[i]);
        bool is_pointer_pair = type->kind == C_POINTER && argument->type->kind == C_POINTER;
        call->arguments[i] =
            is_pointer_pair ? convert(sema, argument, type) : convert_implicitly(sema, argument, type, "an argument");
    }
    Expression *expression =
        new_list_expression(sema, EXPRESSION_BUILTIN, BUILTIN_TARGET, type_for_target(sema, builtin->result),
                            call->arguments, count, call->position);
    expression->detail = (uint16_t)(builtin - sema->module->target->builtins);
    if (!builtin->lower && operation_of(sema->module, builtin->op)->operation_class == CLASS_PURE)
        inherit_effects(expression);
    return expression;
}
