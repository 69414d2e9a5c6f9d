/* Making and comparing C types. */
#include "sema/types.h"

#include "sema/syntax.h"

static CType *new_type(CTypes *types, CKind kind, uint64_t size, uint32_t alignment, CType *base)
{
    CType *type = arena_new(types->arena, CType);
    type->kind = kind;
    type->size = size;
    type->alignment = alignment;
    type->base = base;
    type->depth = base ? base->depth + 1 : 0;
    type->breadth = base ? base->breadth : 0;
    type->plain = type;
    type->is_complete = true;
    type->is_variably_modified = base && base->is_variably_modified;
    return type;
}

void create_basic_types(CTypes *types, unsigned long_double_size)
{
    const uint8_t sizes[C_POINTER] = {1, 1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 16, 16, 2, 4, 8, long_double_size};
    for (CKind kind = C_VOID; kind < C_POINTER; kind++)
        types->basic[kind] = new_type(types, kind, sizes[kind], sizes[kind], NULL);
    CType *nothing = types->basic[C_VOID];
    nothing->is_complete = false;
    types->unknown = new_type(types, C_INT, 4, 4, NULL);
    types->void_pointer = pointer_to(types, nothing);
    types->null_pointer = new_type(types, C_POINTER, types->pointer_sizes[0], types->pointer_sizes[0], nothing);
    types->null_pointer->is_null_pointer = true;
}

CType *pointer_to(CTypes *types, CType *base)
{
    if (!base->pointer) {
        unsigned size = types->pointer_sizes[address_space_of(base)];
        base->pointer = new_type(types, C_POINTER, size, size, base);
    }
    return base->pointer;
}

CType *array_of(CTypes *types, CType *element, uint64_t length)
{
    CType *array = new_type(types, C_ARRAY, element->size * length, element->alignment, element);
    array->length = length;
    array->qualifiers = element->qualifiers;
    return array;
}

CType *unsized_array_of(CTypes *types, CType *element)
{
    CType *array = array_of(types, element, 0);
    array->is_complete = false;
    return array;
}

CType *variable_array_of(CTypes *types, CType *element, Entity *size_variable)
{
    CType *array = array_of(types, element, 0);
    array->size_variable = size_variable;
    array->is_variably_modified = true;
    return array;
}

CType *vector_of(CTypes *types, CType *lane, uint64_t length)
{
    lane = types->basic[lane->kind];
    for (uint32_t i = 0; i < types->vectors.count; i++)
        if (types->vectors.items[i]->base == lane && types->vectors.items[i]->length == length)
            return types->vectors.items[i];
    CType *vector = new_type(types, C_VECTOR, lane->size * length, (uint32_t)(lane->size * length), lane);
    vector->length = length;
    list_push(types->arena, &types->vectors, vector);
    return vector;
}

CType *function_returning(CTypes *types, CType *result, Prototype *prototype)
{
    CType *function = new_type(types, C_FUNCTION, 1, 1, result->plain);
    function->prototype = prototype;
    function->is_complete = false;
    for (uint32_t i = 0; i < prototype->parameter_count; i++) {
        const CType *parameter = prototype->parameters[i]->type;
        if (parameter->depth >= function->depth)
            function->depth = parameter->depth + 1;
        if (function->breadth <= BREADTH_LIMIT)
            function->breadth += parameter->breadth + 1;
    }
    return function;
}

CType *tagged_type(CTypes *types, CKind kind, Name name, SourcePosition position)
{
    CType *type = new_type(types, kind, 0, 1, NULL);
    type->is_complete = false;
    type->tag = arena_new(types->arena, Tag);
    *type->tag = (Tag){.name = name, .position = position};
    return type;
}

/* An atomic object that one instruction can reach is aligned to its size, as in gcc and clang. */
static uint32_t natural_alignment(const CType *plain, Qualifiers qualifiers)
{
    bool is_widened = qualifiers & QUALIFIER_ATOMIC && plain->size <= 16 && is_power_of_two(plain->size);
    return is_widened ? (uint32_t)plain->size : plain->alignment;
}

void complete_type(CType *type, CKind kind, uint64_t size, uint32_t alignment)
{
    type->alignment = alignment;
    for (CType *variant = type; variant; variant = variant->next_variant) {
        variant->kind = kind;
        variant->size = size;
        variant->depth = type->depth;
        variant->is_complete = true;
        variant->may_alias |= type->may_alias;
        if (!variant->is_realigned)
            variant->alignment = natural_alignment(type, variant->qualifiers);
    }
}

CType *integer_of_size(CTypes *types, uint64_t size, bool is_signed)
{
    for (CKind kind = C_SIGNED_CHAR; kind <= C_INT128; kind += 2)
        if (types->basic[kind]->size == size)
            return types->basic[kind + !is_signed];
    return NULL;
}

/* `alignment` is 0 for the natural one. */
static CType *variant_of(CTypes *types, CType *plain, Qualifiers qualifiers, uint32_t alignment, bool may_alias)
{
    for (CType *variant = plain; variant; variant = variant->next_variant)
        if (variant->qualifiers == qualifiers && variant->may_alias == may_alias &&
            (variant->is_realigned ? variant->alignment : 0) == alignment)
            return variant;
    CType *variant = arena_copy(types->arena, plain, sizeof *plain);
    variant->qualifiers = qualifiers;
    variant->is_realigned = alignment != 0;
    variant->alignment = alignment ? alignment : natural_alignment(plain, qualifiers);
    variant->may_alias = may_alias;
    variant->pointer = NULL;
    plain->next_variant = variant;
    return variant;
}

static uint32_t requested_alignment(const CType *type) { return type->is_realigned ? type->alignment : 0; }

CType *with_qualifiers(CTypes *types, CType *type, Qualifiers qualifiers)
{
    if (type->qualifiers == qualifiers || type->kind == C_FUNCTION)
        return type;
    if (type->kind != C_ARRAY)
        return variant_of(types, type->plain, qualifiers, requested_alignment(type), type->may_alias);
    /* To qualify an array is to qualify its elements (C17 6.7.3). */
    CType *array = arena_copy(types->arena, type, sizeof *type);
    array->base = with_qualifiers(types, type->base, qualifiers);
    array->qualifiers = qualifiers;
    array->plain = array;
    array->next_variant = array->pointer = NULL;
    return array;
}

CType *with_alignment(CTypes *types, CType *type, uint32_t alignment)
{
    return variant_of(types, type->plain, type->qualifiers, alignment, type->may_alias);
}

CType *with_may_alias(CTypes *types, CType *type)
{
    if (type->kind == C_ARRAY && type->is_complete && !type->size_variable)
        return array_of(types, with_may_alias(types, type->base), type->length);
    return variant_of(types, type->plain, type->qualifiers, requested_alignment(type), true);
}

/* ---- Compatibility ---- */

static bool survives_promotion(const CType *type)
{
    return type->kind != C_FLOAT && !(is_integer_ctype(type) && type->kind < C_INT);
}

/* GNU C lets a parameter that is a transparent union be declared as any of its members too. */
static bool is_transparent_member(const CType *transparent, const CType *type)
{
    if (transparent->kind != C_UNION || !transparent->tag->is_transparent)
        return false;
    for (uint32_t i = 0; i < transparent->tag->member_count; i++)
        if (are_compatible_unqualified(transparent->tag->members[i].type, type))
            return true;
    return false;
}

static bool are_prototypes_compatible(const Prototype *a, const Prototype *b)
{
    if (!a->has_prototype)
        return !b->has_prototype || are_prototypes_compatible(b, a);
    if (!b->has_prototype) {
        for (uint32_t i = 0; i < a->parameter_count; i++)
            if (!survives_promotion(a->parameters[i]->type))
                return false;
        return !a->is_variadic;
    }
    if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        const CType *left = a->parameters[i]->type, *right = b->parameters[i]->type;
        if (!are_compatible_unqualified(left, right) && !is_transparent_member(left, right) &&
            !is_transparent_member(right, left))
            return false;
    }
    return true;
}

static bool has_fixed_length(const CType *array) { return array->is_complete && !array->size_variable; }

bool are_compatible_unqualified(const CType *a, const CType *b)
{
    if (a->plain == b->plain)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case C_POINTER: return a->is_null_pointer == b->is_null_pointer && are_compatible(a->base, b->base);
    case C_ARRAY:
        return are_compatible_unqualified(a->base, b->base) &&
               (!has_fixed_length(a) || !has_fixed_length(b) || a->length == b->length);
    case C_FUNCTION: return are_compatible(a->base, b->base) && are_prototypes_compatible(a->prototype, b->prototype);
    default: return is_integer_ctype(a) && !(a->tag && b->tag); /* an enumeration and its underlying type */
    }
}

bool are_compatible(const CType *a, const CType *b)
{
    return a->qualifiers == b->qualifiers && are_compatible_unqualified(a, b);
}

static CType *composite_function(CTypes *types, CType *a, CType *b)
{
    Prototype *first = a->prototype, *second = b->prototype, *prototype = first->has_prototype ? first : second;
    Prototype *merged = NULL;
    for (uint32_t i = 0; first->has_prototype && second->has_prototype && i < first->parameter_count; i++) {
        CType *type = composite_type(types, first->parameters[i]->type, second->parameters[i]->type);
        if (type == first->parameters[i]->type)
            continue;
        if (!merged) {
            prototype = merged = arena_copy(types->arena, first, sizeof *first);
            merged->parameters = arena_copy(types->arena, first->parameters, first->parameter_count * sizeof(Entity *));
        }
        merged->parameters[i] = arena_copy(types->arena, first->parameters[i], sizeof(Entity));
        merged->parameters[i]->type = type;
    }
    CType *result = composite_type(types, a->base, b->base);
    return result == a->base && prototype == first ? a : function_returning(types, result, prototype);
}

CType *composite_type(CTypes *types, CType *a, CType *b)
{
    if (a->plain == b->plain || a->kind != b->kind || !a->base)
        return a;
    if (a->kind == C_FUNCTION)
        return composite_function(types, a, b);
    CType *base = composite_type(types, a->base, b->base);
    if (a->kind == C_POINTER)
        return base == a->base ? a : with_qualifiers(types, pointer_to(types, base), a->qualifiers);
    CType *sized = has_fixed_length(a) || !b->is_complete ? a : b;
    if (base == sized->base)
        return sized;
    if (sized->size_variable)
        return variable_array_of(types, base, sized->size_variable);
    return sized->is_complete ? array_of(types, base, sized->length) : unsized_array_of(types, base);
}
