/* Describes C types to the target, which says how each travels in a call, and makes the IR signatures. */
#include "lower/lower.h"

enum { CLASSIFIED_SIZE_LIMIT = 64 };

static const AbiType *describe_type(Lowering *lowering, const CType *type);

static void add_leaf(uint32_t *count, AbiLeaf *leaves, AbiLeaf leaf)
{
    for (uint32_t i = 0; i < *count; i++)
        if (leaves[i].offset == leaf.offset && leaves[i].type == leaf.type)
            return;
    if (*count < MAX_ABI_LEAVES)
        leaves[(*count)++] = leaf;
}

static void add_leaves(Lowering *lowering, AbiType *description, AbiLeaf *leaves, CType *type, uint64_t offset)
{
    if (type->size == 0)
        return;
    if (type->kind == C_ARRAY) {
        for (uint64_t i = 0; i < type->length; i++)
            add_leaves(lowering, description, leaves, type->base, offset + i * type->base->size);
        return;
    }
    const AbiType *part = describe_type(lowering, type);
    for (uint32_t i = 0; i < part->leaf_count; i++)
        add_leaf(&description->leaf_count, leaves,
                 (AbiLeaf){.offset = offset + part->leaves[i].offset, .type = part->leaves[i].type});
}

static void find_leaves(Lowering *lowering, AbiType *description, const CType *type)
{
    AbiLeaf *leaves = arena_raw_array(lowering->sema->arena, AbiLeaf, is_record(type) ? MAX_ABI_LEAVES : 1);
    description->leaves = leaves;
    if (!is_record(type))
        add_leaf(&description->leaf_count, leaves, (AbiLeaf){.type = ir_type(lowering, type)});
    for (uint32_t i = 0; is_record(type) && i < type->tag->member_count; i++) {
        const Member *member = &type->tag->members[i];
        if (!member->is_bit_field)
            add_leaves(lowering, description, leaves, member->type, member->offset);
        for (unsigned byte = member->bit_offset / 8;
             member->bit_width && byte * 8 < member->bit_offset + member->bit_width; byte++)
            add_leaf(&description->leaf_count, leaves, (AbiLeaf){.offset = member->offset + byte, .type = TYPE_I8});
    }
}

static void describe_members(Lowering *lowering, AbiType *description, const Tag *tag)
{
    AbiMember *members = arena_raw_array(lowering->sema->arena, AbiMember, tag->member_count);
    description->members = members;
    description->member_count = tag->member_count;
    for (uint32_t i = 0; i < tag->member_count; i++) {
        const Member *member = &tag->members[i];
        const CType *element = member->type;
        uint64_t count = 1;
        for (; element->kind == C_ARRAY; element = element->base)
            count *= element->is_complete ? element->length : 0;
        members[i] = (AbiMember){describe_type(lowering, element),
                                 member->offset,
                                 count,
                                 element != member->type,
                                 member->is_bit_field,
                                 member->name != 0,
                                 member->bit_offset,
                                 member->bit_width};
        description->has_flexible_array |=
            members[i].is_array ? !member->type->is_complete : members[i].type->has_flexible_array;
    }
}

static void find_empty_arrays(Lowering *lowering, AbiType *description, const Tag *tag)
{
    AbiLeaf found[MAX_ABI_LEAVES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < description->member_count; i++) {
        const AbiMember *member = &description->members[i];
        const AbiType *element = member->type;
        if (member->count == 0 && tag->members[i].type->is_complete && element->size) {
            unsigned bytes = element->alignment < 16 ? element->alignment : 16;
            add_leaf(&count, found, (AbiLeaf){.offset = member->offset, .type = integer_type(bytes * 8)});
        }
        /* The first element stands for all, as in gcc. */
        for (uint32_t inner = 0; member->count && inner < element->empty_array_count; inner++) {
            AbiLeaf array = element->empty_arrays[inner];
            array.offset += member->offset;
            add_leaf(&count, found, array);
        }
    }
    description->empty_arrays = count ? arena_copy(lowering->sema->arena, found, count * sizeof *found) : NULL;
    description->empty_array_count = count;
}

/* Remembered for each type, or unions within unions would take exponential time. */
static const AbiType *describe_type(Lowering *lowering, const CType *type)
{
    type = type->plain;
    uint32_t known = table_get(&lowering->description_index, (uintptr_t)type);
    if (known)
        return lowering->descriptions.items[known - 1];
    AbiType *description = arena_new(lowering->sema->arena, AbiType);
    *description = (AbiType){.size = type->kind == C_VOID ? 0 : type->size,
                             .alignment = type->alignment,
                             .is_aggregate = is_record(type),
                             .is_union = type->kind == C_UNION,
                             .is_complex = type->kind == C_COMPLEX,
                             .is_signed = is_signed_ctype(type)};
    if (description->size && (description->size <= CLASSIFIED_SIZE_LIMIT || !description->is_aggregate))
        find_leaves(lowering, description, type);
    if (description->is_aggregate)
        describe_members(lowering, description, type->tag);
    if (description->is_aggregate && description->size <= CLASSIFIED_SIZE_LIMIT)
        find_empty_arrays(lowering, description, type->tag);
    list_push(lowering->sema->arena, &lowering->descriptions, description);
    *table_slot(lowering->sema->arena, &lowering->description_index, (uintptr_t)type) = lowering->descriptions.count;
    return description;
}

AbiType describe_for_abi(Lowering *lowering, CType *type)
{
    const CType *first = type->kind == C_UNION && type->tag->is_transparent ? type->tag->members[0].type : NULL;
    return *describe_type(lowering, first && is_scalar(first) && first->size == type->size ? first : type);
}

CType *arriving_type(Lowering *lowering, const Entity *function, uint32_t index)
{
    const Prototype *prototype = function->type->prototype;
    if (prototype->has_prototype)
        return prototype->parameters[index]->type;
    return promoted_type(lowering->sema, function->body->prototype->parameters[index]->type);
}

static uint32_t add_parameters(Lowering *lowering, Parameter *parameters, const AbiPassing *passing,
                               const AbiType *type)
{
    if (passing->mode == ABI_PIECES) {
        for (uint32_t i = 0; i < passing->piece_count; i++)
            parameters[i] = (Parameter){.type = passing->pieces[i].type, .flags = passing->pieces[i].flags};
        return passing->piece_count;
    }
    *parameters = (Parameter){.type = pointer_in_space(lowering->module, lowering->module->target->stack_space)};
    if (passing->mode == ABI_BY_VALUE)
        *parameters = (Parameter){parameters->type, PASS_BY_VALUE, (uint32_t)type->size, type->alignment};
    return 1;
}

/* Only the definition's own `restrict` is a promise. */
static bool is_restricted(const Body *body, uint32_t index)
{
    return body && index < body->prototype->parameter_count &&
           body->prototype->parameters[index]->type->qualifiers & QUALIFIER_RESTRICT;
}

static Convention ask_target(Lowering *lowering, const CType *function_type, const Entity *function,
                             const Place *arguments, uint32_t count)
{
    const Prototype *prototype = function_type->prototype;
    const Body *body = function ? function->body : NULL;
    AbiType *types = arena_raw_array(lowering->scratch, AbiType, count + 1);
    AbiPassing *passings = arena_array(lowering->scratch, AbiPassing, count + 1);
    types[0] = describe_for_abi(lowering, function_type->base);
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        types[i + 1] = describe_for_abi(lowering, arguments ? arguments[i].type : arriving_type(lowering, function, i));
        size += types[i + 1].size;
        if (size > 1 << 30)
            report_fatal(lowering->module->diagnostics, arguments ? lowering->fn->position : function->position,
                         "the arguments take more than 1 GiB");
    }
    AbiCall call = {types,
                    count,
                    prototype->is_variadic ? prototype->parameter_count : count,
                    function && function->attributes->flags & ATTRIBUTE_KERNEL,
                    arguments ? symbol_at(lowering->module, lowering->fn->symbol)->features
                              : features_of(lowering, function),
                    lowering->scratch};
    lowering->module->target->classify_call(&call, passings);

    size_t room = 0;
    for (uint32_t i = 0; i <= count; i++)
        room += passings[i].piece_count + 1;
    Parameter results[MAX_ABI_RESULTS], *parameters = arena_raw_array(lowering->scratch, Parameter, room);
    /* A function known by no prototype may turn out to be variadic. */
    Signature signature = {.parameters = parameters,
                           .results = results,
                           .is_kernel = call.is_kernel,
                           .is_variadic = prototype->is_variadic || (!prototype->has_prototype && !body)};
    if (passings->mode == ABI_PIECES) {
        signature.result_count = add_parameters(lowering, results, passings, types);
    } else {
        signature.fixed_count = signature.parameter_count = add_parameters(lowering, parameters, passings, types);
        parameters->flags = PASS_RESULT_ADDRESS;
    }
    for (uint32_t i = 0; i < count; i++) {
        signature.parameter_count +=
            add_parameters(lowering, parameters + signature.parameter_count, &passings[i + 1], &types[i + 1]);
        if (i < call.fixed_count)
            signature.fixed_count = signature.parameter_count;
        if ((arguments ? arguments[i].type : arriving_type(lowering, function, i))->kind == C_BOOL)
            parameters[signature.parameter_count - 1].flags |= PASS_BOOLEAN;
        if (is_restricted(body, i) && passings[i + 1].piece_count &&
            is_pointer(parameters[signature.parameter_count - 1].type))
            parameters[signature.parameter_count - 1].flags |= PASS_NO_ALIAS;
    }
    return (Convention){intern_signature(lowering->module, &signature), passings, count};
}

enum { KEY_KIND_BITS = 5, KEY_TYPE_LIMIT = 64 / KEY_KIND_BITS - 1 };

/* Appends the kind of a type to a key, or gives 0 if the kind does not say how the type travels. */
static uint64_t extend_key(uint64_t key, const CType *type)
{
    bool is_plain = type->kind < C_POINTER || (type->kind == C_POINTER && !address_space_of(type->base));
    return key && is_plain && type->size ? key << KEY_KIND_BITS | type->kind : 0;
}

/* Most calls pass a few scalars, in one of a few hundred ways, so those answers are remembered. */
Convention classify(Lowering *lowering, const CType *function_type, const Entity *function, const Place *arguments,
                    uint32_t count)
{
    const Prototype *prototype = function_type->prototype;
    const Body *body = function ? function->body : NULL;
    if (!arguments)
        count = prototype->has_prototype ? prototype->parameter_count : body ? body->prototype->parameter_count : 0;
    bool is_ordinary = prototype->has_prototype && !prototype->is_variadic &&
                       !(function && function->attributes->flags & ATTRIBUTE_KERNEL);
    uint64_t key = extend_key(is_ordinary && count <= KEY_TYPE_LIMIT, function_type->base);
    for (uint32_t i = 0; i < count && key; i++)
        key = extend_key(is_restricted(body, i) ? 0 : key, prototype->parameters[i]->type);
    uint32_t known = key ? table_get(&lowering->convention_index, key) : 0;
    if (known)
        return lowering->conventions.items[known - 1];
    Convention convention = ask_target(lowering, function_type, function, arguments, count);
    if (key) {
        Arena *arena = lowering->sema->arena;
        AbiPassing *kept = arena_copy(arena, convention.passings, (count + 1) * sizeof(AbiPassing));
        for (uint32_t i = 0; i <= count; i++)
            if (kept[i].piece_count)
                kept[i].pieces = arena_copy(arena, kept[i].pieces, kept[i].piece_count * sizeof(AbiLeaf));
        convention.passings = kept;
        list_push(arena, &lowering->conventions, convention);
        *table_slot(arena, &lowering->convention_index, key) = lowering->conventions.count;
    }
    return convention;
}
