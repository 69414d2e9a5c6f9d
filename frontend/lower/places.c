/* Finds where an expression's value is, with what is known of its alignment and of what it may alias. */
#include "lower/lower.h"

/* Types that may stand for each other share a class (C17 6.5p7), and so do all pointers, as real code assumes.
 * Characters, vectors and aggregates have none. */
static uint8_t alias_class_of(const CType *type)
{
    if (!is_scalar(type) || type->size == 1)
        return 0;
    return is_integer_ctype(type) ? floor_log2(type->size) : type->kind;
}

static Place with_type(Place place, CType *type)
{
    place.type = type;
    place.may_alias |= type->may_alias || type->kind == C_UNION;
    place.access.is_volatile |= (type->qualifiers & QUALIFIER_VOLATILE) != 0;
    place.access.alias_class = place.may_alias || place.bit_field ? 0 : alias_class_of(type);
    return place;
}

Place memory_place(Lowering *lowering, CType *type, NodeId address, uint64_t alignment)
{
    Place place = {.kind = PLACE_MEMORY,
                   .node = address,
                   .access = aligned_access(alignment),
                   .may_alias = !lowering->frame->has_strict_aliasing};
    return with_type(place, type);
}

Place place_within(Lowering *lowering, Place whole, CType *type, uint64_t offset, const Member *bit_field)
{
    if (offset)
        whole.node = build_offset(lowering->fn, whole.node, (int64_t)offset);
    whole.access = access_at_offset(whole.access, offset);
    whole.bit_field = bit_field;
    return with_type(whole, type);
}

Place slot_place(Lowering *lowering, CType *type)
{
    return memory_place(lowering, type->plain, build_slot(lowering->fn, type->size, type->plain->alignment),
                        type->plain->alignment);
}

Place temporary_place(Lowering *lowering, CType *type)
{
    if (is_aggregate(type))
        return slot_place(lowering, type);
    return (Place){.kind = PLACE_VARIABLE,
                   .type = type->plain,
                   .variable = create_variable(lowering->variables, ir_type(lowering, type))};
}

bool is_promoted(const Lowering *lowering, const Entity *variable)
{
    return !is_aggregate(variable->type) && !variable->is_address_taken && !lowering->uses_only_memory &&
           !(variable->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
}

Local *local_of(Lowering *lowering, Entity *variable)
{
    Frame *frame = lowering->frame;
    if (!variable->number)
        variable->number = ++frame->function->body->local_count;
    while (frame->locals.count < variable->number)
        list_push(lowering->scratch, &frame->locals, (Local){0});
    return &frame->locals.items[variable->number - 1];
}

void protect_stack(Lowering *lowering, StackProtection least)
{
    if (lowering->protection >= least)
        symbol_at(lowering->module, lowering->fn->symbol)->flags |= SYMBOL_STACK_PROTECTOR;
}

/* Storage is made at the first mention, since a jump may pass over the declaration. None can pass over that of a
 * variable-length array, so only code that nothing reaches finds one without an address. */
Place local_place(Lowering *lowering, Entity *variable)
{
    Local *local = local_of(lowering, variable);
    CType *type = variable->type;
    if (local->is_never_set && is_warning_wanted(lowering->sema, "uninitialized"))
        report_named_warning(lowering->module->diagnostics, lowering->fn->position, "uninitialized",
                             "'%s' is used, but never given a value", text_of(lowering->sema, variable->name));
    local->is_never_set = false;
    if (local->value && local->era >= lowering->frame->era)
        return value_place(type->plain, resolve(lowering->fn, local->value));
    uint32_t alignment = alignment_of_entity(variable);
    if (is_promoted(lowering, variable)) {
        if (!local->variable)
            local->variable = create_variable(lowering->variables, local->type = ir_type(lowering, type));
        return (Place){.kind = PLACE_VARIABLE, .variable = local->variable, .type = type};
    }
    if (!local->address) {
        local->address = build_slot(lowering->fn, type->size, alignment);
        if (variable->is_address_taken)
            protect_stack(lowering, holds_character_array(type) ? PROTECT_CHARACTER_ARRAYS : PROTECT_STRONG);
    }
    return memory_place(lowering, type, local->address, alignment);
}

/* Most variables keep their first value. Reading one then needs no search through the blocks between. */
void fix_value(Lowering *lowering, Entity *variable, bool dominates_body)
{
    Local *local = local_of(lowering, variable);
    bool may_be_refreshed = lowering->frame->function->body->uses_float_environment ||
                            lowering->sema->cautions & ATTRIBUTE_FLOAT_ENVIRONMENT;
    if (!variable->is_assigned && !may_be_refreshed && is_promoted(lowering, variable)) {
        local->value = get_variable(lowering, local->variable);
        local->era = dominates_body ? UINT32_MAX : lowering->frame->era;
    }
}

NodeId pointer_from(Lowering *lowering, NodeId address, Type type)
{
    return build_cast(lowering->fn, OP_SPACECAST, type, address);
}

static Place entity_place(Lowering *lowering, Entity *entity)
{
    if (entity->kind == ENTITY_LOCAL)
        return local_place(lowering, entity);
    SymbolId symbol = symbol_for(lowering, entity);
    lowering->refers_to_itself |= symbol == lowering->fn->symbol;
    return memory_place(lowering, entity->type, build_global(lowering->fn, symbol), alignment_of_entity(entity));
}

/* The element at a varying index keeps only the alignment that every element has. */
static Place element_place(Place whole, CType *type, NodeId address)
{
    whole.node = address;
    whole.access = access_at_offset(whole.access, type->size ? type->size : type->alignment);
    return with_type(whole, type);
}

/* An element of a named array inherits from it: the array may be packed, or lie in a union. */
static Place dereference_place(Lowering *lowering, const Expression *dereference)
{
    const Expression *pointer = dereference->left;
    bool is_indexed = pointer->kind == EXPRESSION_OFFSET;
    const Expression *base = is_indexed ? pointer->left : pointer;
    CType *type = dereference->type;
    if (base->kind != EXPRESSION_ADDRESS)
        return memory_place(lowering, type, lower_value(lowering, pointer), type->alignment);
    Place whole = lower_place(lowering, base->left);
    if (!is_indexed)
        return with_type(whole, type);
    if (pointer->right->kind == EXPRESSION_INTEGER && !type->size_variable)
        return place_within(lowering, whole, type, (uint64_t)constant_value(pointer->right) * type->size, NULL);
    return element_place(whole, type,
                         offset_pointer(lowering, pointer, whole.node, lower_value(lowering, pointer->right)));
}

static Place lane_place(Lowering *lowering, const Expression *lane)
{
    Function *fn = lowering->fn;
    Place vector = lower_place(lowering, lane->left);
    NodeId index = lower_value(lowering, lane->right);
    if (vector.kind == PLACE_MEMORY) {
        Type width = as_integer(type_of(fn, vector.node));
        NodeId offset = build_with_integer(fn, OP_MUL, build_resize(fn, width, index, true), (int64_t)lane->type->size);
        vector.may_alias = true;
        return element_place(vector, lane->type, build_binary(fn, OP_PTRADD, vector.node, offset));
    }
    index = build_resize(fn, TYPE_I32, index, false);
    if (vector.kind == PLACE_VALUE)
        return value_place(lane->type, BUILD(fn, OP_EXTRACT, ir_type(lowering, lane->type), vector.node, index));
    vector.node = index;
    vector.type = lane->type;
    return vector;
}

static Place statements_place(Lowering *lowering, const Expression *expression)
{
    if (!is_dead(lowering))
        lower_statements(lowering, expression->statements);
    return expression->result ? settle_place(lowering, lower_place(lowering, expression->result))
                              : value_place(expression->type, NO_NODE);
}

/* Whether a structure that is only a value, such as that of an assignment, is left in an object that lives on. */
static bool borrows_object(const Expression *value)
{
    if (value->is_lvalue || !is_record(value->type))
        return false;
    while (value->kind == EXPRESSION_COMMA || value->kind == EXPRESSION_MEMBER || value->kind == EXPRESSION_CONVERT)
        value = value->kind == EXPRESSION_COMMA ? value->right : value->left;
    return value->is_lvalue || value->kind == EXPRESSION_ASSIGN;
}

Place lower_lasting_value(Lowering *lowering, const Expression *expression)
{
    Place place = settle_place(lowering, lower_place(lowering, expression));
    return borrows_object(expression) ? copy_to_slot(lowering, place) : place;
}

static Place member_place(Lowering *lowering, const Expression *access)
{
    const Member *member = access->member;
    /* An array in a value has a lifetime of its own (C17 6.2.4p8). */
    bool is_temporary = access->type->kind == C_ARRAY && !access->is_lvalue;
    Place whole = (is_temporary ? lower_lasting_value : lower_place)(lowering, access->left);
    return place_within(lowering, whole, access->type, member->offset, member->is_bit_field ? member : NULL);
}

static Place find_place(Lowering *lowering, const Expression *expression)
{
    CType *type = expression->type;
    switch (expression->kind) {
    case EXPRESSION_LITERAL: lower_declaration(lowering, expression->entity); /* fall through */
    case EXPRESSION_ENTITY: return entity_place(lowering, expression->entity);
    case EXPRESSION_STRING:
        return memory_place(lowering, type, build_global(lowering->fn, string_symbol(lowering, expression)),
                            type->alignment);
    case EXPRESSION_DEREFERENCE: return dereference_place(lowering, expression);
    case EXPRESSION_MEMBER: return member_place(lowering, expression);
    case EXPRESSION_LANE: return lane_place(lowering, expression);
    case EXPRESSION_COMMA:
        lower_effects(lowering, expression->left);
        return settle_place(lowering, lower_place(lowering, expression->right));
    case EXPRESSION_CONDITIONAL: return lower_conditional(lowering, expression);
    case EXPRESSION_ASSIGN:
    case EXPRESSION_UPDATE: return lower_store(lowering, expression);
    case EXPRESSION_CALL: return lower_call(lowering, expression, NULL);
    case EXPRESSION_BUILTIN: return lower_builtin(lowering, expression);
    case EXPRESSION_STATEMENTS: return statements_place(lowering, expression);
    default:
        return is_record(type) ? lower_place(lowering, expression->left)
                               : value_place(type, lower_value(lowering, expression));
    }
}

Place lower_place(Lowering *lowering, const Expression *expression)
{
    lowering->depth++;
    Place place = find_place(lowering, expression);
    lowering->depth--;
    return place;
}
