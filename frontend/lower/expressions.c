/* The operators that compute values, and assignment. */
#include "lower/lower.h"

NodeId zero_value(Lowering *lowering, Type type)
{
    /* Outside the generic address space, the null pointer need not be zero. */
    NodeId zero = build_constant(lowering->fn, is_pointer(type) ? TYPE_POINTER : type, 0);
    return is_pointer(type) ? pointer_from(lowering, zero, type) : zero;
}

NodeId test_nonzero(Lowering *lowering, NodeId value)
{
    Type type = type_of(lowering->fn, value);
    return build_compare(lowering->fn, is_float(type) ? OP_FUNE : OP_NE, value, zero_value(lowering, type));
}

NodeId size_value(Lowering *lowering, const CType *type)
{
    if (type->size_variable)
        return load_place(lowering, local_place(lowering, type->size_variable));
    return build_constant(lowering->fn, TYPE_I64, type->size);
}

NodeId convert_value(Lowering *lowering, NodeId value, CType *from, CType *to)
{
    Function *fn = lowering->fn;
    Type source = ir_type(lowering, from), type = ir_type(lowering, to);
    if (is_vector(type) && !is_vector(source))
        return BUILD(fn, OP_SPLAT, type, value);
    from = lane_of(from);
    to = lane_of(to);
    if (to->kind == C_BOOL && from->kind != C_BOOL)
        return build_resize(fn, type, test_nonzero(lowering, value), false);
    if (source == type)
        return value;
    if (is_float(source) && is_float(type))
        return build_cast(fn, lane_bits(type) > lane_bits(source) ? OP_FPEXT : OP_FPTRUNC, type, value);
    if (is_float(source))
        return build_cast(fn, is_signed_ctype(to) ? OP_FPTOSI : OP_FPTOUI, type, value);
    if (is_float(type))
        return build_cast(fn, is_signed_ctype(from) ? OP_SITOFP : OP_UITOFP, type, value);
    if (is_pointer(source) && is_pointer(type))
        return pointer_from(lowering, value, type);
    if (is_pointer(type) && is_constant_equal_to(fn, resolve(fn, value), 0))
        return zero_value(lowering, type);
    if (is_pointer(source))
        value = build_cast(fn, OP_PTRTOINT, as_integer(source), value);
    value = build_resize(fn, as_integer(type), value, is_signed_ctype(from));
    return is_pointer(type) ? build_cast(fn, OP_INTTOPTR, type, value) : value;
}

static unsigned overflow_flag(const Lowering *lowering, const CType *type)
{
    return is_signed_ctype(type) && !lowering->frame->wraps_signed_overflow ? FLAG_NSW : 0;
}

static NodeId compute(Lowering *lowering, const Expression *arithmetic, NodeId left, NodeId right)
{
    Function *fn = lowering->fn;
    const CType *lane = lane_of(arithmetic->type);
    bool is_signed = is_signed_ctype(lane), is_real = is_floating(lane);
    unsigned flags = !is_real                            ? overflow_flag(lowering, arithmetic->type)
                     : lowering->frame->contracts_floats ? FLAG_CONTRACT
                                                         : 0;
    switch ((int)arithmetic->op) {
    case '+': return build_flagged(fn, is_real ? OP_FADD : OP_ADD, flags, left, right);
    case '-': return build_flagged(fn, is_real ? OP_FSUB : OP_SUB, flags, left, right);
    case '*': return build_flagged(fn, is_real ? OP_FMUL : OP_MUL, flags, left, right);
    case '/': return build_binary(fn, is_real ? OP_FDIV : is_signed ? OP_SDIV : OP_UDIV, left, right);
    case '%': return build_binary(fn, is_signed ? OP_SREM : OP_UREM, left, right);
    case '&': return build_binary(fn, OP_AND, left, right);
    case '|': return build_binary(fn, OP_OR, left, right);
    case '^': return build_binary(fn, OP_XOR, left, right);
    case TOKEN_SHIFT_LEFT: return build_binary(fn, OP_SHL, left, right);
    default: return build_binary(fn, is_signed ? OP_ASHR : OP_LSHR, left, right);
    }
}

NodeId compare_values(Lowering *lowering, const Expression *comparison, NodeId left, NodeId right)
{
    static const Opcode opcodes[][3] = {
        {OP_EQ, OP_EQ, OP_FOEQ}, {OP_NE, OP_NE, OP_FUNE}, {OP_ULT, OP_SLT, OP_FOLT}, {OP_ULE, OP_SLE, OP_FOLE}};
    int op = comparison->op;
    const CType *lane = lane_of(comparison->left->type);
    int relation = op == TOKEN_EQUAL ? 0 : op == TOKEN_NOT_EQUAL ? 1 : op == '<' || op == '>' ? 2 : 3;
    bool is_reversed = op == '>' || op == TOKEN_GREATER_EQUAL;
    return build_compare(lowering->fn, opcodes[relation][is_floating(lane) ? 2 : is_signed_ctype(lane)],
                         is_reversed ? right : left, is_reversed ? left : right);
}

NodeId offset_pointer(Lowering *lowering, const Expression *offset, NodeId pointer, NodeId count)
{
    Function *fn = lowering->fn;
    const CType *element = offset->type->base, *count_type = offset->right->type;
    Type width = as_integer(type_of(fn, pointer));
    NodeId bytes = build_resize(fn, width, count, is_signed_ctype(count_type));
    if (element->size != 1) {
        /* An unsigned count of the pointer's width may stand for a negative one. */
        bool cannot_wrap = count_type->size * 8 <= lane_bits(width) && overflow_flag(lowering, count_type);
        bytes = build_flagged(fn, OP_MUL, cannot_wrap ? FLAG_NSW : 0, bytes,
                              build_resize(fn, width, size_value(lowering, element), false));
    }
    return build_binary(fn, OP_PTRADD, pointer, bytes);
}

static NodeId subtract_pointers(Lowering *lowering, const CType *element, NodeId left, NodeId right)
{
    Function *fn = lowering->fn;
    Type width = as_integer(type_of(fn, left));
    left = build_cast(fn, OP_PTRTOINT, width, left);
    NodeId bytes =
        build_resize(fn, TYPE_I64, build_binary(fn, OP_SUB, left, build_cast(fn, OP_PTRTOINT, width, right)), true);
    if (is_power_of_two(element->size))
        return element->size == 1 ? bytes
                                  : build_flagged(fn, OP_ASHR, FLAG_EXACT, bytes,
                                                  build_constant(fn, TYPE_I64, floor_log2(element->size)));
    return build_flagged(fn, OP_SDIV, FLAG_EXACT, bytes, size_value(lowering, element));
}

/* The operators whose left operand is a value. */
static NodeId apply(Lowering *lowering, const Expression *expression, NodeId left)
{
    Function *fn = lowering->fn;
    NodeId right = expression->kind >= EXPRESSION_ARITHMETIC ? lower_value(lowering, expression->right) : NO_NODE;
    CType *type = expression->type;
    set_position(lowering, expression->position);
    switch (expression->kind) {
    case EXPRESSION_CONVERT: return convert_value(lowering, left, expression->left->type, type);
    case EXPRESSION_REINTERPRET: return build_reinterpret(fn, ir_type(lowering, type), left);
    case EXPRESSION_COMPLEMENT: return build_not(fn, left);
    case EXPRESSION_NEGATE:
        if (is_floating(lane_of(type)))
            return build_unary(fn, OP_FNEG, left);
        return build_flagged(fn, OP_SUB, overflow_flag(lowering, type), build_constant(fn, ir_type(lowering, type), 0),
                             left);
    case EXPRESSION_ARITHMETIC: return compute(lowering, expression, left, right);
    case EXPRESSION_COMPARE:
        return build_resize(fn, ir_type(lowering, type), compare_values(lowering, expression, left, right),
                            type->kind == C_VECTOR);
    case EXPRESSION_OFFSET: return offset_pointer(lowering, expression, left, right);
    default: return subtract_pointers(lowering, expression->left->type->base, left, right);
    }
}

static NodeId lower_leaf(Lowering *lowering, const Expression *expression)
{
    Function *fn = lowering->fn;
    switch (expression->kind) {
    case EXPRESSION_INTEGER:
    case EXPRESSION_FLOAT: return build_constant(fn, ir_type(lowering, expression->type), expression->bits);
    case EXPRESSION_ADDRESS:
        return pointer_from(lowering, lower_place(lowering, expression->left).node,
                            ir_type(lowering, expression->type));
    case EXPRESSION_CONVERT: lower_effects(lowering, expression->left); return NO_NODE;
    case EXPRESSION_NOT:
    case EXPRESSION_AND:
    case EXPRESSION_OR: return build_resize(fn, TYPE_I32, lower_truth(lowering, expression), false);
    case EXPRESSION_OLD_VALUE: return lowering->old_value;
    case EXPRESSION_OPERATION: return lower_operation(lowering, expression);
    default: return load_place(lowering, lower_place(lowering, expression));
    }
}

static bool starts_from_left_value(const Expression *expression)
{
    return expression->kind >= EXPRESSION_CONVERT && expression->kind <= EXPRESSION_DIFFERENCE &&
           expression->kind != EXPRESSION_NOT && expression->type->kind != C_VOID;
}

/* `a + b + c + ...` leans to the left and may be of any length, so that side is walked with a stack of its own. */
NodeId lower_value(Lowering *lowering, const Expression *expression)
{
    uint32_t mark = lowering->spine.count;
    for (; starts_from_left_value(expression); expression = expression->left)
        list_push(lowering->sema->arena, &lowering->spine, expression);
    lowering->depth++;
    NodeId value = lower_leaf(lowering, expression);
    while (lowering->spine.count > mark)
        value = apply(lowering, list_pop(&lowering->spine), value);
    lowering->depth--;
    return value;
}

void lower_effects(Lowering *lowering, const Expression *expression)
{
    uint32_t mark = lowering->spine.count;
    for (; expression->kind == EXPRESSION_COMMA; expression = expression->left)
        list_push(lowering->sema->arena, &lowering->spine, expression->right);
    if (expression->has_effects) {
        Place place = settle_place(lowering, lower_place(lowering, expression));
        if (expression->is_lvalue && is_record(place.type) && place.access.is_volatile)
            copy_to_slot(lowering, place);
    }
    while (lowering->spine.count > mark)
        lower_effects(lowering, list_pop(&lowering->spine));
}

NodeId compute_update(Lowering *lowering, const Expression *update, NodeId old)
{
    NodeId outer = lowering->old_value;
    lowering->old_value = old;
    NodeId value = lower_value(lowering, update->right);
    lowering->old_value = outer;
    return value;
}

Place lower_store(Lowering *lowering, const Expression *store)
{
    if (store->kind == EXPRESSION_ASSIGN) {
        Place source = store->left->has_effects ? lower_lasting_value(lowering, store->right)
                                                : settle_place(lowering, lower_place(lowering, store->right));
        Place target = lower_place(lowering, store->left);
        set_position(lowering, store->position);
        if (!is_record(store->type))
            return value_place(store->type, store_place(lowering, target, source.node));
        copy_place(lowering, target, source);
        return target.type->qualifiers ? source : target;
    }
    Place target = lower_place(lowering, store->left);
    if (target.type->qualifiers & QUALIFIER_ATOMIC)
        return value_place(store->type, update_atomically(lowering, store, target));
    NodeId old = load_place(lowering, target),
           value = store_place(lowering, target, compute_update(lowering, store, old));
    return value_place(store->type, store->yields_old_value ? old : value);
}
