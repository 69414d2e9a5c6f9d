/* The builtins that need more than one plain operation, or need to see what their operands have come to. */
#include "sema/builtins.h"
#include "lower/lower.h"
#include "rules/rules.h"

static NodeId argument_value(Lowering *lowering, const Expression *call, uint32_t index)
{
    return resolve(lowering->fn, lower_value(lowering, call->arguments[index]));
}

/* ---- Operations, to which a _Bool is an i1 ---- */

/* One operation's truth reaches the next as it is, even where no rule runs. */
static NodeId truth_of(Lowering *lowering, NodeId value)
{
    Function *fn = lowering->fn;
    value = resolve(fn, value);
    bool is_widened = node_op(fn, value) == OP_ZEXT && lane_bits(node_type(fn, operand(fn, value, 0))) == 1;
    return is_widened ? operand(fn, value, 0) : test_nonzero(lowering, value);
}

static void lower_operands(Lowering *lowering, const Expression *call, NodeId *operands)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        operands[i] = lower_value(lowering, call->arguments[i]);
        if (lane_of(call->arguments[i]->type)->kind == C_BOOL)
            operands[i] = truth_of(lowering, operands[i]);
    }
    for (uint32_t i = 0; i < call->argument_count; i++)
        operands[i] = resolve(lowering->fn, operands[i]);
    set_position(lowering, call->position);
}

static NodeId from_operation(Lowering *lowering, const Expression *call, NodeId result)
{
    return lane_of(call->type)->kind == C_BOOL
               ? build_resize(lowering->fn, ir_type(lowering, call->type), result, false)
               : result;
}

static NodeId build_named(Lowering *lowering, const Expression *call, Opcode op, unsigned flags, const NodeId *operands)
{
    Function *fn = lowering->fn;
    Type type = operand_type_in_ir(lowering->module, call->type);
    uint32_t count = call->argument_count;
    if (operation_of(lowering->module, op)->operation_class == CLASS_MEMORY && count &&
        is_pointer(type_of(fn, operands[0])))
        return build_access(fn, op, type, aligned_access(1), operands, count);
    return build_node(fn, (NodeShape){.op = op, .flags = flags, .type = type}, operands, count);
}

NodeId lower_operation(Lowering *lowering, const Expression *operation)
{
    NodeId operands[OPERAND_LIMIT];
    lower_operands(lowering, operation, operands);
    const RuleSet *set = lowering->module->target->rules;
    const Definition *definition = definition_at(set, operation->operation);
    if (!is_dead(lowering))
        require_features(lowering, definition->features, rule_text(set, definition->name), lowering->fn->position);
    unsigned flags = lowering->frame->wraps_signed_overflow ? operation->detail & ~FLAG_NSW : operation->detail;
    return from_operation(lowering, operation, build_named(lowering, operation, operation->operation, flags, operands));
}

static NodeId lower_target_builtin(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    const TargetBuiltin *builtin = &lowering->module->target->builtins[call->detail];
    NodeId operands[MAX_BUILTIN_PARAMETERS];
    lower_operands(lowering, call, operands);
    bool is_sound = !is_dead(lowering) && require_features(lowering, builtin->features, builtin->name, fn->position);
    for (uint32_t i = 0; i < call->argument_count && is_sound; i++) {
        is_sound = !(builtin->constant_parameters >> i & 1) || is_constant(fn, operands[i]);
        if (!is_sound)
            report_error(lowering->module->diagnostics, fn->position, "argument %u of '%s' must be a constant", i + 1,
                         builtin->name);
    }
    if (!is_sound)
        return call->type->kind == C_VOID ? NO_NODE : build_poison(fn, ir_type(lowering, call->type));
    return from_operation(lowering, call,
                          builtin->lower ? builtin->lower(fn, operands)
                                         : build_named(lowering, call, builtin->op, 0, operands));
}

static NodeId lower_effect(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    Opcode op = call->detail;
    NodeId operand = NO_NODE;
    Type stack = pointer_in_space(lowering->module, lowering->module->target->stack_space);
    lower_operands(lowering, call, &operand);
    switch (op) {
    case OP_ALLOCA: return pointer_from(lowering, allocate_on_stack(lowering, operand, 1), TYPE_POINTER);
    case OP_STACK_SAVE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
        return pointer_from(
            lowering,
            build_node(fn, (NodeShape){.op = op, .type = op == OP_RETURN_ADDRESS ? TYPE_POINTER : stack}, NULL, 0),
            ir_type(lowering, call->type));
    case OP_VA_START: return build_access(fn, op, TYPE_VOID, aligned_access(8), &operand, 1);
    case OP_TRAP: build_node(fn, (NodeShape){.op = op}, NULL, 0); /* fall through */
    case OP_UNREACHABLE: end_unreachable(lowering); return NO_NODE;
    default: return BUILD(fn, op, TYPE_VOID, operand);
    }
}

/* ---- Memory ---- */

static NodeId lower_memory_builtin(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    Place arguments[4];
    bool is_fortified = call->argument_count > 3;
    for (uint32_t i = 0; i < 3U + is_fortified; i++)
        arguments[i] = value_place(call->arguments[i]->type->plain, lower_value(lowering, call->arguments[i]));
    set_position(lowering, call->position);
    NodeId operands[] = {arguments[0].node, arguments[1].node, resolve(fn, arguments[2].node)};
    NodeId room = is_fortified ? resolve(fn, arguments[3].node) : NO_NODE;
    if (room && !is_constant_equal_to(fn, room, UINT64_MAX) &&
        !(is_constant(fn, room) && is_constant(fn, operands[2]) &&
          constant_lane(fn, operands[2], 0) <= constant_lane(fn, room, 0)))
        return emit_call(lowering, call->arguments[4], NO_NODE, arguments, 4, NULL).node;
    if (call->detail == OP_MEMSET)
        operands[1] = build_resize(fn, TYPE_I8, operands[1], false);
    build_access(fn, call->detail, TYPE_VOID, aligned_access(1), operands, 3);
    return operands[0];
}

/* The bytes from the pointer to the end of the whole object, which also bound those of any part. */
static uint64_t object_size(const Function *fn, NodeId pointer)
{
    uint64_t offset = 0, size;
    for (; node_op(fn, pointer) == OP_SPACECAST || node_op(fn, pointer) == OP_PTRADD;
         pointer = operand(fn, pointer, 0)) {
        if (node_op(fn, pointer) == OP_PTRADD && !is_constant(fn, operand(fn, pointer, 1)))
            return UINT64_MAX;
        offset += node_op(fn, pointer) == OP_PTRADD ? (uint64_t)signed_constant(fn, operand(fn, pointer, 1)) : 0;
    }
    const Symbol *symbol =
        node_op(fn, pointer) == OP_GLOBAL ? symbol_at(fn->module, (SymbolId)fn->nodes[pointer].immediate) : NULL;
    if (node_op(fn, pointer) == OP_SLOT)
        size = fn->slots.items[fn->nodes[pointer].immediate].size;
    else if (symbol && symbol->is_defined && !symbol->is_function && symbol->linkage <= LINKAGE_PRIVATE)
        size = symbol->size;
    else
        return UINT64_MAX;
    return offset < size ? size - offset : 0;
}

static Place lower_va_arg(Lowering *lowering, const Expression *call)
{
    NodeId list = lower_value(lowering, call->arguments[0]);
    Place result = temporary_place(lowering, call->type);
    AbiType description = describe_for_abi(lowering, call->type);
    if (!is_dead(lowering)) {
        /* Registers are saved eight bytes apart, whatever the type's own alignment. */
        NodeId address = lowering->module->target->lower_va_arg(lowering->fn, list, &description);
        Place argument =
            memory_place(lowering, call->type, address, call->type->alignment < 4 ? call->type->alignment : 4);
        argument.access.alias_class = 0;
        copy_place(lowering, result, argument);
    }
    return settle_place(lowering, result);
}

/* ---- Numbers ---- */

static NodeId lower_sign_bit(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    NodeId value = argument_value(lowering, call, 0);
    if (node_type(fn, value) == TYPE_F80) { /* no integer has its width */
        NodeId slot = build_slot(fn, 16, 16);
        build_store(fn, slot, value, aligned_access(16));
        value = build_load(fn, TYPE_I16, build_offset(fn, slot, 8), aligned_access(8));
    }
    Type type = as_integer(type_of(fn, value));
    return build_resize(
        fn, TYPE_I32, build_with_integer(fn, OP_LSHR, build_reinterpret(fn, type, value), lane_bits(type) - 1), false);
}

static NodeId test_overflow(Function *fn, Opcode op, bool is_signed, NodeId left, NodeId right)
{
    Opcode test = op == OP_ADD   ? (is_signed ? OP_SADDO : OP_UADDO)
                  : op == OP_SUB ? (is_signed ? OP_SSUBO : OP_ULT)
                                 : (is_signed ? OP_SMULO : OP_UMULO);
    return build_compare(fn, test, left, right);
}

/* Computes in a type that holds both operands and every value of the result. */
static NodeId lower_overflow(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    const CType *types[] = {call->arguments[0]->type, call->arguments[1]->type, call->arguments[2]->type};
    const CType *result_type = types[2];
    Opcode op = call->detail;
    bool is_signed =
        is_signed_ctype(types[0]) || is_signed_ctype(types[1]) || (op == OP_SUB && is_signed_ctype(result_type));
    unsigned width = 8;
    for (int i = 0; i < 3; i++)
        while (width < value_bits(types[i]) + (is_signed && !is_signed_ctype(types[i])))
            width *= 2;
    if (width > 128)
        report_fatal(lowering->module->diagnostics, call->position,
                     "an overflow test that mixes 'unsigned __int128' with signed types is not supported");
    NodeId left = build_resize(fn, integer_type(width), argument_value(lowering, call, 0), is_signed_ctype(types[0]));
    NodeId right = build_resize(fn, integer_type(width), argument_value(lowering, call, 1), is_signed_ctype(types[1]));
    NodeId wide = build_binary(fn, op, left, right);
    NodeId narrow = build_resize(fn, ir_type(lowering, result_type), wide, false);
    bool has_room =
        value_bits(types[0]) * 2 <= width && value_bits(types[1]) * 2 <= width && (is_signed || op != OP_SUB);
    NodeId overflows = has_room ? build_constant(fn, TYPE_I1, 0) : test_overflow(fn, op, is_signed, left, right);
    if (width > value_bits(result_type)) {
        NodeId kept = build_resize(fn, integer_type(width), narrow, is_signed_ctype(result_type));
        overflows = build_binary(fn, OP_OR, overflows, build_compare(fn, OP_NE, kept, wide));
    }
    if (!is_signed && is_signed_ctype(result_type))
        overflows =
            build_binary(fn, OP_OR, overflows,
                         build_compare(fn, OP_SLT, narrow, build_constant(fn, ir_type(lowering, result_type), 0)));
    if (call->operation == BUILTIN_OVERFLOW)
        store_place(lowering, lower_place(lowering, call->arguments[2]), narrow);
    else
        lower_effects(lowering, call->arguments[2]);
    return build_resize(fn, TYPE_I8, overflows, false);
}

/* The lanes come one an argument for __builtin_shufflevector, and in a vector for __builtin_shuffle. */
static NodeId lower_shuffle(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    bool has_mask = call->operation == BUILTIN_SHUFFLE, has_second = !has_mask || call->argument_count == 3;
    NodeId first = lower_value(lowering, call->arguments[0]),
           second = has_second ? lower_value(lowering, call->arguments[1]) : first;
    NodeId mask = has_mask ? argument_value(lowering, call, call->argument_count - 1) : NO_NODE;
    unsigned length = (unsigned)call->type->length, source_length = (unsigned)call->arguments[0]->type->length;
    unsigned wrap = (source_length << has_second) - 1;
    NodeId indices[MAX_LANES];
    uint8_t lanes[MAX_LANES], defined[MAX_LANES];
    bool is_fixed = true, has_free = false;
    for (unsigned i = 0; i < length; i++) {
        if (mask && is_constant(fn, mask))
            indices[i] = build_constant(fn, TYPE_I32, constant_lane(fn, mask, i));
        else
            indices[i] = mask ? build_extract(fn, mask, i) : argument_value(lowering, call, i + 2);
        is_fixed &= is_constant(fn, indices[i]);
        bool is_free = !mask && is_fixed && signed_constant(fn, indices[i]) == -1;
        lanes[i] = !is_fixed ? 0 : is_free ? i % source_length : constant_lane(fn, indices[i], 0) & wrap;
        defined[i] = is_free ? length + i : i;
        has_free |= is_free;
    }
    Type type = ir_type(lowering, call->type);
    if (is_fixed) {
        NodeId moved = build_shuffle(fn, first, second, lanes, length);
        /* An index of -1 leaves its lane undefined, as in clang. */
        return has_free ? build_shuffle(fn, moved, build_poison(fn, type), defined, length) : moved;
    }
    NodeId result = build_constant(fn, type, 0);
    for (unsigned i = 0; i < length; i++) {
        NodeId index = build_resize(fn, TYPE_I32, indices[i], false),
               lane = build_with_integer(fn, OP_AND, index, source_length - 1);
        NodeId value = BUILD(fn, OP_EXTRACT, lane_type(type), first, lane);
        if (has_second)
            value = build_select(fn, test_nonzero(lowering, build_with_integer(fn, OP_AND, index, source_length)),
                                 BUILD(fn, OP_EXTRACT, lane_type(type), second, lane), value);
        result = build_insert(fn, result, value, i);
    }
    return result;
}

/* Halves the vector until one lane is left. */
static NodeId lower_reduction(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    NodeId value = lower_value(lowering, call->arguments[0]);
    uint8_t lanes[MAX_LANES];
    unsigned length = (unsigned)call->arguments[0]->type->length;
    for (unsigned i = 0; i < length; i++)
        lanes[i] = i;
    for (; length > 2; length /= 2) {
        NodeId low = build_shuffle(fn, value, value, lanes, length / 2);
        value = build_binary(fn, call->detail, low, build_shuffle(fn, value, value, lanes + length / 2, length / 2));
    }
    NodeId first = build_extract(fn, value, 0);
    return length == 1 ? first : build_binary(fn, call->detail, first, build_extract(fn, value, 1));
}

static NodeId lower_builtin_value(Lowering *lowering, const Expression *call)
{
    Function *fn = lowering->fn;
    switch (call->operation) {
    case BUILTIN_TARGET: return lower_target_builtin(lowering, call);
    case BUILTIN_EFFECT: return lower_effect(lowering, call);
    case BUILTIN_MEMORY: return lower_memory_builtin(lowering, call);
    case BUILTIN_EXPECT: return argument_value(lowering, call, 0);
    case BUILTIN_CONSTANT_P: return build_constant(fn, TYPE_I32, is_constant(fn, argument_value(lowering, call, 0)));
    case BUILTIN_OBJECT_SIZE: return build_constant(fn, TYPE_I64, object_size(fn, argument_value(lowering, call, 0)));
    case BUILTIN_SIGN_BIT: return lower_sign_bit(lowering, call);
    case BUILTIN_REDUCE: return lower_reduction(lowering, call);
    case BUILTIN_SHUFFLE:
    case BUILTIN_SHUFFLE_VECTOR: return lower_shuffle(lowering, call);
    case BUILTIN_OVERFLOW:
    case BUILTIN_OVERFLOW_TEST: return lower_overflow(lowering, call);
    case BUILTIN_PREFETCH:
        return build_node(fn, (NodeShape){.op = OP_PREFETCH, .immediate = call->detail},
                          (NodeId[]){argument_value(lowering, call, 0)}, 1);
    default:
        if (call->operation == BUILTIN_VA_ARG_PACK || !lowering->frame->caller)
            report_error(lowering->module->diagnostics, call->position,
                         "__builtin_va_arg_pack is only allowed as a last argument, within an always_inline function "
                         "that is called");
        return build_constant(fn, TYPE_I32, lowering->frame->extra_count);
    }
}

Place lower_builtin(Lowering *lowering, const Expression *call)
{
    if (call->operation >= BUILTIN_ATOMIC_LOAD)
        return lower_atomic_builtin(lowering, call);
    if (call->operation == BUILTIN_VA_ARG)
        return lower_va_arg(lowering, call);
    return value_place(call->type, lower_builtin_value(lowering, call));
}
