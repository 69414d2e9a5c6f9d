/* Calls. Values are cut into the pieces that the calling convention asks for, and joined again. */
#include "lower/lower.h"
#include "sema/builtins.h"

/* Whether each piece of a scalar or vector is a plain run of the bits of one integer. */
static bool splits_as_integer(const CType *type)
{
    return !is_aggregate(type) && value_bits(type) != 80 && type->size <= 16;
}

static bool is_one_piece(Lowering *lowering, const CType *type, const AbiPassing *passing)
{
    return !is_aggregate(type) && passing->piece_count == 1 &&
           type_bits(passing->pieces[0].type) == type_bits(ir_type(lowering, type));
}

/* The bytes of the object that a piece holds, which the last one may outgrow. */
static unsigned held_bytes(const CType *type, const AbiLeaf *piece)
{
    return type->size - piece->offset < type_bytes(piece->type) ? (unsigned)(type->size - piece->offset)
                                                                : type_bytes(piece->type);
}

static Access piece_access(Place place, const AbiLeaf *piece)
{
    place.access.alias_class = 0;
    return access_at_offset(place.access, piece->offset);
}

void split_into_pieces(Lowering *lowering, Place place, const AbiPassing *passing, NodeId *pieces)
{
    Function *fn = lowering->fn;
    place = settle_place(lowering, place);
    CType *type = place.type;
    if (is_one_piece(lowering, type, passing)) {
        pieces[0] = build_reinterpret(fn, passing->pieces[0].type, place.node);
        return;
    }
    if (!is_aggregate(type) && !splits_as_integer(type))
        place = copy_to_slot(lowering, place);
    for (const AbiLeaf *piece = passing->pieces; piece < passing->pieces + passing->piece_count; piece++) {
        Type bits = integer_type(type_bits(piece->type));
        NodeId value;
        if (place.kind == PLACE_VALUE) {
            value = build_with_integer(fn, OP_LSHR, build_reinterpret(fn, integer_type(value_bits(type)), place.node),
                                       (int64_t)piece->offset * 8);
            value = build_resize(fn, bits, value, is_signed_ctype(type));
        } else if (held_bytes(type, piece) == type_bytes(piece->type)) {
            value = build_load(fn, piece->type, build_offset(fn, place.node, (int64_t)piece->offset),
                               piece_access(place, piece));
        } else {
            value = load_bytes(lowering, bits, build_offset(fn, place.node, (int64_t)piece->offset),
                               piece_access(place, piece), held_bytes(type, piece));
        }
        *pieces++ = build_reinterpret(fn, piece->type, value);
    }
}

static NodeId join_as_integer(Lowering *lowering, const CType *type, const AbiPassing *passing, const NodeId *pieces)
{
    Function *fn = lowering->fn;
    Type whole = integer_type(value_bits(type));
    NodeId value = build_constant(fn, whole, 0);
    for (const AbiLeaf *piece = passing->pieces; piece < passing->pieces + passing->piece_count; piece++) {
        NodeId bits =
            build_resize(fn, whole, build_reinterpret(fn, integer_type(type_bits(piece->type)), *pieces++), false);
        value = piece->offset ? build_flagged(fn, OP_OR, FLAG_DISJOINT, value,
                                              build_with_integer(fn, OP_SHL, bits, (int64_t)piece->offset * 8))
                              : bits;
    }
    return build_reinterpret(fn, ir_type(lowering, type), value);
}

Place join_pieces(Lowering *lowering, Place place, const AbiPassing *passing, const NodeId *pieces)
{
    Function *fn = lowering->fn;
    CType *type = place.type;
    if (is_one_piece(lowering, type, passing))
        return value_place(type, build_reinterpret(fn, ir_type(lowering, type), pieces[0]));
    if (splits_as_integer(type))
        return value_place(type, join_as_integer(lowering, type, passing, pieces));
    if (place.kind != PLACE_MEMORY)
        place = slot_place(lowering, type);
    for (const AbiLeaf *piece = passing->pieces; piece < passing->pieces + passing->piece_count; piece++, pieces++) {
        NodeId address = build_offset(fn, place.node, (int64_t)piece->offset);
        if (held_bytes(type, piece) == type_bytes(piece->type))
            build_store(fn, address, *pieces, piece_access(place, piece));
        else
            store_bytes(lowering, build_reinterpret(fn, integer_type(type_bits(piece->type)), *pieces), address,
                        piece_access(place, piece), held_bytes(type, piece));
    }
    return place;
}

static bool is_on_stack(Lowering *lowering, Place place)
{
    return place.kind == PLACE_MEMORY &&
           address_space(type_of(lowering->fn, place.node)) == lowering->module->target->stack_space &&
           !place.access.is_volatile && 1U << place.access.alignment_log2 >= place.type->plain->alignment;
}

static uint32_t pass_argument(Lowering *lowering, Place argument, const AbiPassing *passing, NodeId *operands)
{
    if (passing->mode == ABI_PIECES) {
        split_into_pieces(lowering, argument, passing, operands);
        return passing->piece_count;
    }
    if (passing->mode == ABI_INDIRECT || !is_on_stack(lowering, argument))
        argument = copy_to_slot(lowering, argument);
    *operands = argument.node;
    return 1;
}

static Entity *function_named_by(const Expression *callee)
{
    return callee->kind == EXPRESSION_ADDRESS && callee->left->kind == EXPRESSION_ENTITY ? callee->left->entity : NULL;
}

static void check_callee(Lowering *lowering, const Entity *function)
{
    const Attributes *attributes = function->attributes;
    const char *fault = attributes->forbidden_because          ? text_of(lowering->sema, attributes->forbidden_because)
                        : attributes->flags & ATTRIBUTE_KERNEL ? "it is a kernel"
                        : attributes->flags & ATTRIBUTE_RETURNS_TWICE && !lowering->module->target->has_setjmp
                            ? "it is not supported on this target"
                            : NULL;
    if (fault && !is_dead(lowering))
        report_error(lowering->module->diagnostics, lowering->fn->position, "'%s' cannot be called: %s",
                     text_of(lowering->sema, function->name), fault);
}

Place emit_call(Lowering *lowering, const Expression *callee, NodeId address, const Place *arguments, uint32_t count,
                const Place *destination)
{
    Function *fn = lowering->fn;
    const Entity *function = function_named_by(callee);
    CType *type = callee->type->base->base;
    if (function) {
        check_callee(lowering, function);
        address = lower_value(lowering, callee);
    }
    Convention convention = classify(lowering, callee->type->base, function, arguments, count);
    const AbiPassing *returning = convention.passings;
    NodeId *operands =
        arena_raw_array(lowering->scratch, NodeId, signature_at(fn->module, convention.signature)->parameter_count);
    NodeId pieces[MAX_ABI_RESULTS];
    uint32_t operand_count = 0;
    Place result = destination ? *destination : value_place(type, NO_NODE);
    if (returning->mode != ABI_PIECES) {
        if (!is_on_stack(lowering, result))
            result = slot_place(lowering, type);
        operands[operand_count++] = result.node;
    }
    for (uint32_t i = 0; i < count; i++)
        operand_count += pass_argument(lowering, arguments[i], &convention.passings[i + 1], operands + operand_count);
    NodeId call = build_call(fn, convention.signature, address, operands, operand_count);
    if (returning->mode == ABI_PIECES && type->kind != C_VOID) {
        for (uint32_t i = 0; i < returning->piece_count; i++)
            pieces[i] = build_result(fn, call, i, returning->pieces[i].type);
        result = join_pieces(lowering, result, returning, pieces);
    }
    if (function && function->attributes->flags & ATTRIBUTE_NORETURN)
        end_unreachable(lowering);
    return settle_place(lowering, result);
}

Place lower_call(Lowering *lowering, const Expression *call, const Place *destination)
{
    const Frame *frame = lowering->frame;
    const Expression *callee = call->arguments[0];
    Place *arguments = arena_raw_array(lowering->scratch, Place, call->argument_count + frame->extra_count);
    uint32_t count = 0, last_effect = call->argument_count - !callee->has_effects; /* the callee is evaluated last */
    while (!callee->has_effects && last_effect > 0 && !call->arguments[last_effect]->has_effects)
        last_effect--;
    for (uint32_t i = 1; i < call->argument_count; i++) {
        const Expression *argument = call->arguments[i];
        bool is_pack = argument->kind == EXPRESSION_BUILTIN && argument->operation == BUILTIN_VA_ARG_PACK;
        if (!is_pack || !frame->caller || i + 1 < call->argument_count ||
            i <= callee->type->base->prototype->parameter_count)
            arguments[count++] = i < last_effect ? lower_lasting_value(lowering, argument)
                                                 : settle_place(lowering, lower_place(lowering, argument));
        else
            for (uint32_t extra = 0; extra < frame->extra_count; extra++)
                arguments[count++] = frame->extra_arguments[extra];
    }
    Entity *function = function_named_by(callee);
    NodeId address = function ? NO_NODE : lower_value(lowering, callee);
    set_position(lowering, call->position);
    bool is_inlined = function && are_compatible(call->type, function->type->base) &&
                      can_inline(lowering, function, arguments, count);
    uint32_t flags = (function ? function->attributes->flags : 0) | (is_inlined ? 0 : lowering->sema->cautions);
    if (flags & ATTRIBUTE_FLOAT_ENVIRONMENT)
        settle_variables(lowering);
    Place result = is_inlined ? inline_call(lowering, function, arguments, count)
                              : emit_call(lowering, callee, address, arguments, count, destination);
    if (flags & ATTRIBUTE_FLOAT_ENVIRONMENT)
        refresh_variables(lowering);
    return result;
}
