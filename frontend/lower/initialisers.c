/* The start of an automatic object's life: its storage, if the size varies, and its first value. */
#include "lower/lower.h"

/* An object with more constant parts than this is copied from a static image. */
enum { STORED_PART_LIMIT = 16 };

void initialise_place(Lowering *lowering, Place place, const Expression *value)
{
    if (place.type->qualifiers & QUALIFIER_ATOMIC) /* initialisation is no atomic operation (C17 7.17.2.1) */
        place.type = place.type->plain;
    bool can_receive = value->kind == EXPRESSION_CALL && is_record(place.type) && !place.access.is_volatile &&
                       1U << place.access.alignment_log2 >= value->type->alignment;
    copy_place(lowering, place, can_receive ? lower_call(lowering, value, &place) : lower_place(lowering, value));
}

static NodeId build_vector(Lowering *lowering, const CType *type, const Initialiser *initialiser)
{
    Function *fn = lowering->fn;
    NodeId values[MAX_LANES] = {0};
    Wide constants[MAX_LANES] = {0};
    for (const InitialPart *part = initialiser->parts; part < initialiser->parts + initialiser->part_count; part++)
        values[part->offset / type->base->size] = lower_value(lowering, part->value);
    bool is_splat = true;
    for (unsigned lane = 0; lane < type->length; lane++) {
        values[lane] = resolve(fn, values[lane]);
        is_splat &= values[lane] && values[lane] == values[0];
        if (values[lane] && is_constant(fn, values[lane]))
            constants[lane] = constant_lane(fn, values[lane], 0);
    }
    if (is_splat && !is_constant(fn, values[0]))
        return BUILD(fn, OP_SPLAT, ir_type(lowering, type), values[0]);
    NodeId vector = build_constant_lanes(fn, ir_type(lowering, type), constants);
    for (unsigned lane = 0; lane < type->length; lane++)
        if (values[lane] && !is_constant(fn, values[lane]))
            vector = build_insert(fn, vector, values[lane], lane);
    return vector;
}

static void initialise_scalar(Lowering *lowering, Place place, const Initialiser *initialiser)
{
    const InitialPart *first = initialiser->parts;
    if (first && first->type->kind == place.type->kind)
        initialise_place(lowering, place, first->value);
    else if (first)
        store_place(lowering, place, build_vector(lowering, place.type, initialiser));
    else
        store_place(lowering, place, zero_value(lowering, ir_type(lowering, place.type)));
}

static bool is_worth_an_image(const Initialiser *initialiser, uint64_t size)
{
    if (initialiser->part_count <= STORED_PART_LIMIT || size / initialiser->part_count > 64)
        return false;
    for (const InitialPart *part = initialiser->parts; part < initialiser->parts + initialiser->part_count; part++)
        if (part->value && !is_literal_constant(part->value))
            return false;
    return true;
}

static bool covers_all(const Initialiser *initialiser, uint64_t size)
{
    for (const InitialPart *part = initialiser->parts; part < initialiser->parts + initialiser->part_count; part++) {
        if (part->bit_field || initialiser->has_overrides)
            return false;
        size -= part_size(part);
    }
    return size == 0;
}

static void initialise_aggregate(Lowering *lowering, Place object, const Initialiser *initialiser)
{
    Function *fn = lowering->fn;
    CType *type = object.type;
    if (is_worth_an_image(initialiser, type->size)) {
        Entity *image = new_static_object(
            lowering->sema, add_qualifiers(&lowering->sema->types, type->plain, QUALIFIER_CONST), fn->position);
        image->initialiser = initialiser;
        copy_memory(lowering, object, lower_place(lowering, entity_expression(lowering->sema, image, fn->position)),
                    type->size);
        return;
    }
    if (type->size_variable && holds_short_pointer(type))
        report_error(lowering->module->diagnostics, fn->position,
                     "a variable-length array of short pointers cannot be initialised");
    initialiser = with_null_pointers(lowering, type, initialiser, fn->position);
    if (type->size_variable || !covers_all(initialiser, type->size))
        clear_memory(lowering, object, size_value(lowering, type));
    for (const InitialPart *part = initialiser->parts; part < initialiser->parts + initialiser->part_count; part++) {
        count_step(lowering);
        Place place = place_within(lowering, object, part->type, part->offset, part->bit_field);
        place.access.alias_class = 0; /* the way to the part, which may lead through a union, is not recorded */
        bool is_string = part->value && part->value->kind == EXPRESSION_STRING;
        if (!part->value || (is_string && initialiser->has_overrides))
            clear_memory(lowering, place, size_value(lowering, part->type));
        if (is_string)
            copy_memory(lowering, place, lower_place(lowering, part->value), part_size(part));
        else if (part->value)
            initialise_place(lowering, place, part->value);
    }
}

void lower_declaration(Lowering *lowering, Entity *variable)
{
    Function *fn = lowering->fn;
    if (variable->type->size_variable) {
        NodeId address =
            allocate_on_stack(lowering, size_value(lowering, variable->type), alignment_of_entity(variable));
        local_of(lowering, variable)->address = address;
    }
    if (variable->initialiser)
        (is_aggregate(variable->type) ? initialise_aggregate : initialise_scalar)(
            lowering, local_place(lowering, variable), variable->initialiser);
    else if (is_promoted(lowering, variable)) /* so that no phi carries it round a loop from its last life */
        store_place(lowering, local_place(lowering, variable),
                    build_constant(fn, ir_type(lowering, variable->type), 0));
    fix_value(lowering, variable, fn->cursor.block == ENTRY_BLOCK);
    Local *local = local_of(lowering, variable);
    local->is_never_set = local->value && !variable->initialiser && !variable->attributes;
}

NodeId allocate_on_stack(Lowering *lowering, NodeId size, uint32_t alignment)
{
    Type type = pointer_in_space(lowering->module, lowering->module->target->stack_space);
    protect_stack(lowering, PROTECT_CHARACTER_ARRAYS);
    return build_node(lowering->fn,
                      (NodeShape){.op = OP_ALLOCA, .type = type, .immediate = alignment < 16 ? 16 : alignment}, &size,
                      1);
}
