/* Describes C types to the target, which says how each travels in a call, and makes the IR signatures. */
#include "lower/lower.h"

enum { CLASSIFIED_SIZE_LIMIT = 64 };

static AbiType describe_type(Lowering *lowering, const CType *type);

static void add_leaf(AbiType *description, AbiLeaf *leaves, AbiLeaf leaf)
{
    for (uint32_t i = 0; i < description->leaf_count; i++)
        if (leaves[i].offset == leaf.offset && leaves[i].type == leaf.type)
            return;
    if (description->leaf_count < MAX_ABI_LEAVES)
        leaves[description->leaf_count++] = leaf;
}

static void add_leaves(Lowering *lowering, AbiType *description, AbiLeaf *leaves, CType *type, uint64_t offset)
{
    if (type->size == 0)
        return;
    for (uint64_t i = 0; type->kind == C_ARRAY && i < type->length; i++)
        add_leaves(lowering, description, leaves, type->base, offset + i * type->base->size);
    AbiType part = type->kind == C_ARRAY ? (AbiType){0} : describe_type(lowering, type);
    for (uint32_t i = 0; i < part.leaf_count; i++)
        add_leaf(description, leaves, (AbiLeaf){offset + part.leaves[i].offset, part.leaves[i].type});
}

static void find_leaves(Lowering *lowering, AbiType *description, const CType *type)
{
    AbiLeaf *leaves = arena_raw_array(lowering->sema->arena, AbiLeaf, is_record(type) ? MAX_ABI_LEAVES : 1);
    description->leaves = leaves;
    if (!is_record(type))
        add_leaf(description, leaves, (AbiLeaf){0, ir_type(lowering, type)});
    for (uint32_t i = 0; is_record(type) && i < type->tag->member_count; i++) {
        const Member *member = &type->tag->members[i];
        if (!member->is_bit_field)
            add_leaves(lowering, description, leaves, member->type, member->offset);
        for (unsigned byte = member->bit_offset / 8;
             member->bit_width && byte * 8 < member->bit_offset + member->bit_width; byte++)
            add_leaf(description, leaves, (AbiLeaf){member->offset + byte, TYPE_I8});
    }
}

static void add_fields(Lowering *lowering, AbiType *description, AbiLeaf *fields, CType *type, uint64_t offset)
{
    for (uint64_t i = 0; type->kind == C_ARRAY && type->size && i < type->length; i++)
        add_fields(lowering, description, fields, type->base, offset + i * type->base->size);
    AbiType part = type->kind == C_ARRAY ? (AbiType){0} : describe_type(lowering, type);
    for (uint32_t i = 0; i < part.field_count; i++)
        fields[description->field_count++] = (AbiLeaf){offset + part.fields[i].offset, part.fields[i].type};
}

/* Adds the bytes of `wanted` that no field holds yet. A run is one integer if it can grow to a power of two in `free`.
 */
static void add_byte_runs(AbiType *description, AbiLeaf *fields, uint64_t wanted, uint64_t free)
{
    for (uint32_t i = 0; i < description->field_count; i++)
        wanted &= ~(low_mask(type_bytes(fields[i].type)) << fields[i].offset);
    while (wanted) {
        unsigned start = __builtin_ctzll(wanted), size = 1;
        while (size < 8 && start + size < 64 && wanted >> (start + size) & 1)
            size++;
        unsigned grown = size == 3 ? 4 : size > 4 ? 8 : size;
        unsigned unit = (free >> start & low_mask(grown)) == low_mask(grown) ? grown : 1;
        size = align_up(size, unit);
        for (unsigned done = 0; done < size; done += unit)
            fields[description->field_count++] = (AbiLeaf){start + done, integer_type(unit * 8)};
        wanted &= ~(low_mask(size) << start);
    }
}

static void find_fields(Lowering *lowering, AbiType *description, const CType *type)
{
    AbiLeaf *fields = arena_raw_array(lowering->sema->arena, AbiLeaf, description->size);
    const Member *members = type->tag->members, *chosen = NULL;
    uint64_t bit_bytes = 0;
    description->fields = fields;
    for (const Member *member = members; member < members + type->tag->member_count; member++) {
        CType *own = member->type;
        description->member_words += is_record(own) ? describe_type(lowering, own).member_words : (own->size + 3) / 4;
        if (member->is_bit_field) {
            unsigned first = member->bit_offset / 8, end = (member->bit_offset + member->bit_width + 7) / 8;
            bit_bytes |= member->bit_width ? low_mask(end - first) << (member->offset + first) : 0;
        } else if (type->kind != C_UNION) {
            add_byte_runs(description, fields, bit_bytes, low_mask(member->offset));
            add_fields(lowering, description, fields, own, member->offset);
        } else if (!chosen || own->alignment > chosen->type->alignment ||
                   (own->alignment == chosen->type->alignment && own->size > chosen->type->size)) {
            chosen = member;
        }
    }
    if (chosen)
        add_fields(lowering, description, fields, chosen->type, 0);
    uint64_t all = low_mask(description->size);
    add_byte_runs(description, fields, type->kind == C_UNION ? all : bit_bytes, type->kind == C_UNION ? 0 : all);
}

/* Remembered for each type, or unions within unions would take exponential time. */
static AbiType describe_type(Lowering *lowering, const CType *type)
{
    type = type->plain;
    uint32_t known = table_get(&lowering->description_index, (uintptr_t)type);
    if (known)
        return lowering->descriptions.items[known - 1];
    AbiType description = {.size = type->kind == C_VOID ? 0 : type->size,
                           .alignment = type->alignment,
                           .is_aggregate = is_record(type),
                           .is_union = type->kind == C_UNION,
                           .is_signed = is_signed_ctype(type)};
    if (description.size && (description.size <= CLASSIFIED_SIZE_LIMIT || !description.is_aggregate))
        find_leaves(lowering, &description, type);
    description.fields = description.leaves;
    description.field_count = description.is_aggregate ? 0 : description.leaf_count;
    if (description.is_aggregate && description.leaf_count)
        find_fields(lowering, &description, type);
    list_push(lowering->sema->arena, &lowering->descriptions, description);
    *table_slot(lowering->sema->arena, &lowering->description_index, (uintptr_t)type) = lowering->descriptions.count;
    return description;
}

AbiType describe_for_abi(Lowering *lowering, CType *type)
{
    const CType *first = type->kind == C_UNION && type->tag->is_transparent ? type->tag->members[0].type : NULL;
    return describe_type(lowering, first && is_scalar(first) && first->size == type->size ? first : type);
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
            parameters[i] = (Parameter){.type = passing->pieces[i].type, .flags = passing->flags};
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
    for (uint32_t i = 0; i < count; i++)
        types[i + 1] = describe_for_abi(lowering, arguments ? arguments[i].type : arriving_type(lowering, function, i));
    AbiCall call = {types, count, prototype->is_variadic ? prototype->parameter_count : count,
                    function && function->attributes->flags & ATTRIBUTE_KERNEL,
                    arguments ? symbol_at(lowering->module, lowering->fn->symbol)->features
                              : features_of(lowering, function)};
    lowering->module->target->classify_call(&call, passings);

    /* A function known by no prototype may turn out to be variadic. */
    Parameter results[MAX_ABI_PIECES],
        *parameters = arena_raw_array(lowering->scratch, Parameter, count * MAX_ABI_PIECES + 1);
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
        convention.passings = arena_copy(arena, convention.passings, (count + 1) * sizeof(AbiPassing));
        list_push(arena, &lowering->conventions, convention);
        *table_slot(arena, &lowering->convention_index, key) = lowering->conventions.count;
    }
    return convention;
}
