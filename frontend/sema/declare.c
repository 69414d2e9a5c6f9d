/* Enters declarations in their scopes, and joins those that name one object or function (C17 6.2.2, 6.9). */
#include "sema/builtins.h"

Entity *new_entity(Sema *sema, EntityKind kind, Name name, CType *type, SourcePosition position)
{
    Entity *entity = arena_take(sema->arena, sizeof *entity);
    *entity = (Entity){.kind = kind, .name = name, .type = type, .position = position};
    if (kind == ENTITY_GLOBAL || kind == ENTITY_FUNCTION)
        entity->attributes = arena_new(sema->arena, Attributes);
    return entity;
}

Entity *new_static_object(Sema *sema, CType *type, SourcePosition position)
{
    Entity *object = new_entity(sema, ENTITY_GLOBAL, NO_NAME, type, position);
    object->is_internal = object->has_no_linkage = object->is_defined = true;
    return object;
}

void merge_attributes(Attributes *into, const Attributes *from)
{
    into->flags |= from->flags;
    if (from->alignment > into->alignment)
        into->alignment = from->alignment;
#define TAKE(field) (into->field = from->field ? from->field : into->field)
    TAKE(format_index), TAKE(first_formatted), TAKE(constructor_priority), TAKE(destructor_priority);
    TAKE(work_group_limit), TAKE(assembly_name), TAKE(section), TAKE(alias), TAKE(visibility), TAKE(target);
    TAKE(forbidden_because), TAKE(cleanup);
#undef TAKE
}

uint32_t declared_alignment(const Entity *entity)
{
    return entity->attributes && entity->attributes->alignment ? entity->attributes->alignment
                                                               : entity->type->alignment;
}

uint32_t alignment_of_entity(const Entity *entity)
{
    uint32_t declared = declared_alignment(entity);
    bool may_lie_elsewhere = entity->kind == ENTITY_GLOBAL && (!entity->is_defined || is_weak(entity));
    return may_lie_elsewhere || declared > entity->type->alignment ? declared : entity->type->alignment;
}

void require_complete(Sema *sema, const CType *type, SourcePosition position, const char *what)
{
    if (!type->is_complete)
        fail(sema, position, "%s has %s type '%s'", what, type->kind == C_FUNCTION ? "function" : "incomplete",
             spell(sema, type));
}

static _Noreturn void fail_redeclaration(Sema *sema, const Entity *previous, SourcePosition position, const char *fault)
{
    report_error(sema->diagnostics, position, "%s '%s'", fault, text_of(sema, previous->name));
    if (previous->position != NO_POSITION)
        report_note(sema->diagnostics, previous->position, "previously declared here%s with type '%s'",
                    previous->is_implicit ? ", by its use," : "", spell(sema, previous->type));
    recover(sema);
}

void declare_unique(Sema *sema, Entity *entity)
{
    const Entity *previous = entity_in_this_scope(sema, entity->name);
    bool repeats_typedef = previous && previous->kind == ENTITY_TYPEDEF && entity->kind == ENTITY_TYPEDEF &&
                           are_compatible(previous->type, entity->type) && !entity->type->is_variably_modified;
    if (previous && !repeats_typedef)
        fail_redeclaration(sema, previous, entity->position, "redefinition of");
    bind_entity(sema, entity);
}

/* glibc does not mark these, since compilers have always known them by name. */
static bool returns_twice(const char *name)
{
    name += strspn(name, "_");
    if (*name != 's' && *name != 'v' && *name != 'g')
        return false;
    return strcmp(name, "setjmp") == 0 || strcmp(name, "sigsetjmp") == 0 || strcmp(name, "savectx") == 0 ||
           strcmp(name, "vfork") == 0 || strcmp(name, "getcontext") == 0;
}

static bool uses_float_environment(const char *name)
{
    if (name[0] == 'f' && name[1] == 'e')
        return strstr(name, "except") || strstr(name, "env") || strstr(name, "etround") || strstr(name, "etmode");
    return name[0] == '_' && (strcmp(name, "_mm_setcsr") == 0 || strcmp(name, "_mm_getcsr") == 0);
}

static Entity *new_linked_entity(Sema *sema, Name name, CType *type, SourcePosition position)
{
    Entity *entity = new_entity(sema, type->kind == C_FUNCTION ? ENTITY_FUNCTION : ENTITY_GLOBAL, name, type, position);
    if (entity->kind == ENTITY_FUNCTION && returns_twice(text_of(sema, name)))
        entity->attributes->flags |= ATTRIBUTE_RETURNS_TWICE;
    if (entity->kind == ENTITY_FUNCTION && uses_float_environment(text_of(sema, name))) {
        entity->attributes->flags |= ATTRIBUTE_FLOAT_ENVIRONMENT;
        sema->sees_float_environment = true;
    }
    return meaning_of(sema, name)->linked = entity;
}

Entity *library_function(Sema *sema, Name name, CType *type, SourcePosition position)
{
    Entity *function = meaning_of(sema, name)->linked;
    if (!function) {
        function = new_linked_entity(sema, name, type, position);
        function->is_implicit = true;
        const Builtin *builtin = find_builtin(sema, name).builtin;
        if (builtin && builtin->flags & NEVER_RETURNS && sema->module->options->has_builtins)
            function->attributes->flags |= ATTRIBUTE_NORETURN;
    }
    if (function->kind != ENTITY_FUNCTION)
        fail_redeclaration(sema, function, position, "call of a library function, but this file has an object named");
    return function;
}

/* GNU C lets a prototype stand for an old-style definition whose parameters it repeats without promotion. */
static bool matches_old_definition(Sema *sema, const Prototype *prototype, const Prototype *old)
{
    if (prototype->parameter_count != old->parameter_count)
        return false;
    for (uint32_t i = 0; i < old->parameter_count; i++) {
        CType *wanted = prototype->parameters[i]->type, *given = old->parameters[i]->type;
        if (!are_compatible_unqualified(wanted, given) &&
            !are_compatible_unqualified(wanted, promoted_type(sema, given)))
            return false;
    }
    return true;
}

/* The body of a GNU `extern inline` function is only an offer, which a real definition replaces. */
static bool is_fully_defined(const Entity *entity)
{
    if (entity->kind != ENTITY_FUNCTION)
        return entity->initialiser;
    return entity->body && (entity->has_external_definition || !(entity->attributes->flags & ATTRIBUTE_GNU_INLINE));
}

static void redeclare(Sema *sema, Entity *entity, const Declaration *declaration)
{
    CType *type = declaration->type;
    SourcePosition position = declaration->position;
    bool is_function = type->kind == C_FUNCTION;
    if (is_function != (entity->kind == ENTITY_FUNCTION))
        fail_redeclaration(sema, entity, position, "a different kind of thing already has the name");
    bool is_old_definition = is_function && declaration->is_definition && !type->prototype->has_prototype &&
                             entity->type->prototype->has_prototype;
    bool agrees = is_old_definition ? are_compatible(entity->type->base, type->base) &&
                                          matches_old_definition(sema, entity->type->prototype, type->prototype)
                                    : are_compatible(entity->type, type);
    if (agrees && is_function && entity->body && !entity->type->prototype->has_prototype &&
        type->prototype->has_prototype)
        agrees = matches_old_definition(sema, type->prototype, entity->body->prototype);
    if (!agrees && !entity->is_implicit)
        fail_redeclaration(sema, entity, position, "conflicting types for");
    if (!agrees && !entity->type->prototype->has_prototype)
        report_warning(sema->diagnostics, position, "'%s' was called before this declaration, as returning 'int'",
                       text_of(sema, entity->name));

    bool is_static = declaration->storage == STORAGE_STATIC;
    if (is_static && !entity->is_internal && !entity->is_implicit &&
        !(entity->is_inline && !entity->has_external_definition))
        fail_redeclaration(sema, entity, position, "static declaration follows a non-static declaration of");
    if (!is_function && declaration->storage == STORAGE_NONE && entity->is_internal)
        fail_redeclaration(sema, entity, position, "non-static declaration follows a static declaration of");
    if (declaration->is_thread_local != entity->is_thread_local)
        fail_redeclaration(sema, entity, position, "thread-local and ordinary declarations of");
    if (declaration->is_definition && is_fully_defined(entity))
        fail_redeclaration(sema, entity, position, "redefinition of");

    entity->type = entity->is_implicit ? type : composite_type(&sema->types, entity->type, type);
    entity->is_implicit = false;
    if (declaration->is_definition)
        entity->position = position;
}

static void note_inlining(Sema *sema, Entity *function, const Declaration *declaration)
{
    if (declaration->is_inline && sema->uses_gnu89_inline)
        function->attributes->flags |= ATTRIBUTE_GNU_INLINE;
    bool is_extern = declaration->storage == STORAGE_EXTERN;
    if (!(function->attributes->flags & ATTRIBUTE_GNU_INLINE)) {
        if (sema->scopes.count == 0 && (!declaration->is_inline || is_extern))
            function->has_external_definition = true;
    } else if (declaration->is_definition || declaration->is_inline) {
        /* Plain declarations that came before count for nothing under the GNU rule. */
        bool was_decided = function->is_inline || function->is_defined;
        function->has_external_definition =
            (was_decided && function->has_external_definition) || !(declaration->is_inline && is_extern);
    }
    function->is_inline |= declaration->is_inline;
}

void note_definition(Sema *sema, Entity *entity)
{
    if (!entity->is_defined)
        list_push(sema->arena, &sema->definitions, entity);
    entity->is_defined = true;
}

static Entity *declare_linked(Sema *sema, const Declaration *declaration)
{
    bool is_function = declaration->type->kind == C_FUNCTION;
    SourcePosition position = declaration->position;
    if (declaration->storage >= STORAGE_AUTO || (sema->scopes.count > 0 && declaration->storage == STORAGE_STATIC))
        fail(sema, position, "this storage class is not allowed for '%s'", text_of(sema, declaration->name));
    if (declaration->type->is_variably_modified)
        fail(sema, position, "only a local variable or a parameter can have a variable-length array type");
    if (sema->scopes.count > 0 && declaration->is_definition)
        fail(sema, position,
             is_function ? "nested functions are not supported"
                         : "a block's 'extern' variable cannot have an initialiser");
    const Entity *here = entity_in_this_scope(sema, declaration->name);
    Entity *entity = meaning_of(sema, declaration->name)->linked;
    if (here && here != entity)
        fail_redeclaration(sema, here, position, "a different kind of thing already has the name");
    if (entity)
        redeclare(sema, entity, declaration);
    else
        entity = new_linked_entity(sema, declaration->name, declaration->type, position);
    if (!here)
        bind_entity(sema, entity);

    merge_attributes(entity->attributes, &declaration->attributes);
    if (entity->attributes->alias &&
        (declaration->is_definition || (declaration->attributes.alias && is_fully_defined(entity))))
        fail(sema, position, "'%s' is an alias, so it cannot have a definition of its own",
             text_of(sema, entity->name));
    entity->has_external_definition |= declaration->attributes.alias != NO_NAME;
    entity->is_internal |= declaration->storage == STORAGE_STATIC || declaration->is_constexpr;
    if (is_function)
        note_inlining(sema, entity, declaration);
    if (declaration->is_definition || entity->attributes->alias ||
        (!is_function && declaration->storage != STORAGE_EXTERN))
        note_definition(sema, entity);
    return entity;
}

static Entity *declare_local(Sema *sema, const Declaration *declaration)
{
    const Attributes *attributes = &declaration->attributes;
    Entity *entity;
    if (declaration->storage == STORAGE_STATIC) {
        if (declaration->type->size_variable)
            fail(sema, declaration->position, "a variable-length array cannot be static");
        entity = new_static_object(sema, declaration->type, declaration->position);
        entity->name = declaration->name;
        *entity->attributes = *attributes;
        const Entity *function = sema->function;
        if (function && function->is_inline && !function->is_internal && !function->has_external_definition &&
            !(entity->type->qualifiers & QUALIFIER_CONST))
            report_named_warning(sema->diagnostics, entity->position, "static-local-in-inline",
                                 "each file will have its own '%s', since '%s' is an inline definition",
                                 text_of(sema, entity->name), text_of(sema, function->name));
        if (attributes->flags & ATTRIBUTE_USED)
            list_push(sema->arena, &sema->definitions, entity);
    } else {
        if (declaration->is_thread_local)
            fail(sema, declaration->position, "a thread-local variable in a block must be static or extern");
        if (address_space_of(declaration->type))
            fail(sema, declaration->position, "an automatic variable cannot have an address space");
        entity = new_entity(sema, ENTITY_LOCAL, declaration->name, declaration->type, declaration->position);
        entity->is_register = declaration->storage == STORAGE_REGISTER;
        if (attributes->flags || attributes->alignment || attributes->assembly_name || attributes->cleanup)
            entity->attributes = arena_copy(sema->arena, attributes, sizeof *attributes);
    }
    declare_unique(sema, entity);
    return entity;
}

Entity *declare(Sema *sema, const Declaration *declaration)
{
    bool is_function = declaration->type->kind == C_FUNCTION;
    if (declaration->is_inline && (!is_function || declaration->storage == STORAGE_TYPEDEF))
        fail(sema, declaration->position, "only a function can be inline");
    if (declaration->is_thread_local && (is_function || declaration->storage == STORAGE_TYPEDEF))
        fail(sema, declaration->position, "only a variable can be thread-local");
    if (declaration->storage == STORAGE_TYPEDEF) {
        if (declaration->is_definition)
            fail(sema, declaration->position, "a typedef cannot have an initialiser");
        Entity *entity = new_entity(sema, ENTITY_TYPEDEF, declaration->name, declaration->type, declaration->position);
        declare_unique(sema, entity);
        if (entity->type->tag && !entity->type->tag->typedef_name)
            entity->type->tag->typedef_name = entity->name;
        return entity;
    }
    if (declaration->storage == STORAGE_REGISTER && sema->scopes.count == 0 && declaration->attributes.assembly_name)
        fail(sema, declaration->position, "global register variables are not supported");
    bool has_linkage = is_function || sema->scopes.count == 0 || declaration->storage == STORAGE_EXTERN;
    Entity *entity = has_linkage ? declare_linked(sema, declaration) : declare_local(sema, declaration);
    entity->is_thread_local = declaration->is_thread_local;
    entity->is_constexpr = declaration->is_constexpr;
    return entity;
}

void finish_definitions(Sema *sema)
{
    bool reports_unused = is_warning_wanted(sema, "unused-function");
    for (uint32_t i = 0; i < sema->definitions.count; i++) {
        Entity *entity = sema->definitions.items[i];
        uint32_t excuses = ATTRIBUTE_USED | ATTRIBUTE_UNUSED | ATTRIBUTE_CONSTRUCTOR | ATTRIBUTE_DESTRUCTOR;
        if (entity->attributes->alias && meaning_of(sema, entity->attributes->alias)->linked)
            meaning_of(sema, entity->attributes->alias)->linked->is_used = true;
        if (entity->kind == ENTITY_FUNCTION) {
            if (reports_unused && entity->is_internal && !entity->is_used && !entity->is_inline &&
                !(entity->attributes->flags & excuses))
                report_named_warning(sema->diagnostics, entity->position, "unused-function", "unused function '%s'",
                                     text_of(sema, entity->name));
        } else if (entity->type->is_complete || entity->attributes->alias) {
            continue;
        } else if (entity->type->kind == C_ARRAY) {
            report_warning(sema->diagnostics, entity->position, "array '%s' is taken to have one element",
                           text_of(sema, entity->name));
            entity->type = array_of(&sema->types, entity->type->base, 1);
        } else {
            report_error(sema->diagnostics, entity->position, "variable '%s' has incomplete type '%s'",
                         text_of(sema, entity->name), spell(sema, entity->type));
        }
    }
}
