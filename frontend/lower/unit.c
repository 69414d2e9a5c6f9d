/* Symbols, and the worklist that lowers only what the file's external definitions reach. */
#include "lower/lower.h"

Body *body_of(Lowering *lowering, Entity *function)
{
    if (function->body->tokens) {
        uint32_t error_count = lowering->module->diagnostics->error_count;
        lowering->read_body(lowering->reader_context, function);
        if (lowering->module->diagnostics->error_count > error_count)
            abandon_job(lowering->module->diagnostics);
    }
    return function->body;
}

static Linkage linkage_of(const Lowering *lowering, const Entity *entity)
{
    const Attributes *attributes = entity->attributes;
    if (attributes->flags & ATTRIBUTE_WEAK_REFERENCE)
        return LINKAGE_WEAK;
    if (entity->is_internal)
        return !entity->name ? LINKAGE_PRIVATE : entity->is_defined ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    if (entity->is_defined && entity->is_inline && !entity->has_external_definition)
        return LINKAGE_INLINE_ONLY;
    if (attributes->flags & ATTRIBUTE_WEAK)
        return LINKAGE_WEAK;
    bool is_tentative = entity->kind == ENTITY_GLOBAL && entity->is_defined && !entity->initialiser &&
                        !entity->is_thread_local && !attributes->section && !attributes->alias;
    bool wants_common = attributes->flags & ATTRIBUTE_COMMON || lowering->module->options->has_common_symbols;
    return is_tentative && wants_common && !(attributes->flags & ATTRIBUTE_NOCOMMON) ? LINKAGE_COMMON
                                                                                     : LINKAGE_EXTERNAL;
}

static Visibility visibility_of(const Lowering *lowering, const Entity *entity, bool is_defined_here)
{
    if (entity->is_internal || (!entity->attributes->visibility && !is_defined_here))
        return VISIBILITY_DEFAULT;
    if (!entity->attributes->visibility)
        return lowering->module->options->default_visibility;
    const char *name = text_of(lowering->sema, entity->attributes->visibility);
    if (strcmp(name, "hidden") == 0 || strcmp(name, "internal") == 0)
        return VISIBILITY_HIDDEN;
    if (strcmp(name, "protected") != 0 && strcmp(name, "default") != 0)
        report_error(lowering->module->diagnostics, entity->position, "unknown visibility '%s'", name);
    return *name == 'p' ? VISIBILITY_PROTECTED : VISIBILITY_DEFAULT;
}

static uint32_t flags_of(const Entity *entity)
{
    static const uint32_t pairs[][2] = {
        {ATTRIBUTE_USED, SYMBOL_USED},
        {ATTRIBUTE_UNINITIALISED, SYMBOL_UNINITIALISED},
        {ATTRIBUTE_ALWAYS_INLINE, SYMBOL_ALWAYS_INLINE},
        {ATTRIBUTE_NOINLINE, SYMBOL_NO_INLINE},
        {ATTRIBUTE_NORETURN, SYMBOL_NO_RETURN},
        {ATTRIBUTE_RETURNS_TWICE, SYMBOL_RETURNS_TWICE},
        {ATTRIBUTE_COLD, SYMBOL_COLD},
        {ATTRIBUTE_CONST, SYMBOL_READS_NO_MEMORY | SYMBOL_WRITES_NO_MEMORY},
        {ATTRIBUTE_PURE, SYMBOL_WRITES_NO_MEMORY},
        {ATTRIBUTE_MALLOC, SYMBOL_FRESH_RESULT},
        {ATTRIBUTE_NO_STACK_PROTECTOR, SYMBOL_NO_STACK_PROTECTOR},
        {ATTRIBUTE_CONSTRUCTOR, SYMBOL_CONSTRUCTOR},
        {ATTRIBUTE_DESTRUCTOR, SYMBOL_DESTRUCTOR},
    };
    uint32_t flags = (entity->is_inline ? SYMBOL_INLINE_HINT : 0) | (entity->is_thread_local ? SYMBOL_THREAD_LOCAL : 0);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (entity->attributes->flags & pairs[i][0])
            flags |= pairs[i][1];
    return flags;
}

static void describe_function(Lowering *lowering, const Entity *function, SymbolId id)
{
    Convention convention = classify(lowering, function->type, function, NULL, 0);
    Symbol *symbol = symbol_at(lowering->module, id);
    const Attributes *attributes = function->attributes;
    symbol->is_function = true;
    symbol->signature = convention.signature;
    symbol->alignment = attributes->alignment;
    symbol->priority =
        attributes->constructor_priority ? attributes->constructor_priority : attributes->destructor_priority;
    if (attributes->flags & ATTRIBUTE_CONSTRUCTOR && attributes->flags & ATTRIBUTE_DESTRUCTOR &&
        attributes->constructor_priority != attributes->destructor_priority)
        report_error(lowering->module->diagnostics, function->position,
                     "a constructor that is also a destructor of another priority is not supported");
    if (function->body)
        symbol->features = features_of(lowering, function);
    /* To the IR, an aggregate that travels by address is memory that the function reads or writes. */
    if (convention.passings[0].mode != ABI_PIECES || function->type->base->kind == C_VOID)
        symbol->flags &= ~(SYMBOL_READS_NO_MEMORY | SYMBOL_WRITES_NO_MEMORY);
    if (signature_at(lowering->module, convention.signature)->is_variadic)
        symbol->flags &= ~SYMBOL_READS_NO_MEMORY;
    for (uint32_t i = 1; i <= convention.count; i++)
        if (convention.passings[i].mode != ABI_PIECES)
            symbol->flags &= ~SYMBOL_READS_NO_MEMORY;
}

static void describe_object(Lowering *lowering, const Entity *object, SymbolId id)
{
    Symbol *symbol = symbol_at(lowering->module, id);
    CType *type = object->type, *element = type;
    while (element->kind == C_ARRAY)
        element = element->base;
    symbol->size =
        object->initialiser && object->initialiser->extent > type->size ? object->initialiser->extent : type->size;
    symbol->alignment = alignment_of_entity(object);
    /* System V ABI 3.1.2 promises this to other compilers' code. An alias lies wherever its target does. */
    if (type->kind == C_ARRAY && type->size >= 16 && symbol->alignment < 16 && object->is_defined &&
        !object->attributes->section && !object->attributes->alias)
        symbol->alignment = 16;
    symbol->address_space = address_space_of(type) ? address_space_of(type) : lowering->module->target->data_space;
    if ((type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST &&
        !(is_record(element) && element->tag->has_volatile_member) && symbol->linkage != LINKAGE_COMMON)
        symbol->flags |= SYMBOL_READ_ONLY;
    if (object->is_thread_local && !lowering->module->target->has_threads)
        report_error(lowering->module->diagnostics, object->position,
                     "thread-local variables are not supported on this target");
}

static Name name_for_linker(const Entity *entity)
{
    const Attributes *attributes = entity->attributes;
    if (attributes->flags & ATTRIBUTE_WEAK_REFERENCE && attributes->alias)
        return attributes->alias;
    return attributes->assembly_name ? attributes->assembly_name : entity->name;
}

/* NULL if this file has none. */
static Entity *definition_named(const Lowering *lowering, Name linker_name)
{
    uint32_t index = table_get(&lowering->labelled, linker_name);
    Entity *entity =
        index ? lowering->sema->definitions.items[index - 1] : meaning_of(lowering->sema, linker_name)->linked;
    bool is_emitted = entity && entity->is_defined && linkage_of(lowering, entity) != LINKAGE_INLINE_ONLY &&
                      !(entity->attributes->flags & ATTRIBUTE_WEAK_REFERENCE);
    return is_emitted && name_for_linker(entity) == linker_name ? entity : NULL;
}

static SymbolId create_symbol(Lowering *lowering, const Entity *entity)
{
    if (entity->attributes->assembly_name || !entity->has_no_linkage)
        return declare_symbol(lowering->module, name_for_linker(entity));
    return create_local_symbol(lowering->module, entity->name ? text_of(lowering->sema, entity->name) : "literal",
                               LINKAGE_INTERNAL);
}

SymbolId symbol_for(Lowering *lowering, Entity *entity)
{
    if (entity->number)
        return entity->number;
    Linkage linkage = linkage_of(lowering, entity);
    bool is_offer = linkage == LINKAGE_INLINE_ONLY;
    bool is_defined = entity->is_defined && !(entity->attributes->flags & ATTRIBUTE_WEAK_REFERENCE) &&
                      (!is_offer || (lowering->module->options->optimisation_level > 0 &&
                                     !entity->body->prototype->is_variadic && !is_weak(entity)));
    /* An asm label or a weak reference can give two entities one symbol. The one that defines it describes it. */
    Entity *definer = is_defined ? NULL : definition_named(lowering, name_for_linker(entity));
    if (definer)
        return entity->number = symbol_for(lowering, definer);
    SymbolId id = entity->number = create_symbol(lowering, entity);
    Symbol *symbol = symbol_at(lowering->module, id);
    if (symbol->is_defined && is_defined && !is_offer && symbol->linkage != LINKAGE_INLINE_ONLY)
        report_fatal(lowering->module->diagnostics, entity->position, "the symbol '%s' is defined twice",
                     symbol_name(lowering->module, id));
    if (symbol->is_defined)
        return id;
    if (entity->is_internal && !entity->is_defined && !entity->attributes->assembly_name && linkage != LINKAGE_WEAK)
        report_named_warning(lowering->module->diagnostics, entity->position, "undefined-internal",
                             "static function '%s' is used but never defined", text_of(lowering->sema, entity->name));
    symbol->is_defined = is_defined;
    symbol->linkage = !is_offer || is_defined ? linkage : is_weak(entity) ? LINKAGE_WEAK : LINKAGE_EXTERNAL;
    symbol->visibility = visibility_of(lowering, entity, is_defined && !is_offer);
    symbol->flags = flags_of(entity);
    symbol->section = entity->attributes->section;
    symbol->position = entity->position;
    (entity->kind == ENTITY_FUNCTION ? describe_function : describe_object)(lowering, entity, id);
    if (is_defined)
        list_push(lowering->sema->arena, &lowering->needed, entity);
    return id;
}

static void define_alias(Lowering *lowering, const Entity *entity)
{
    Sema *sema = lowering->sema;
    Entity *aliased = definition_named(lowering, entity->attributes->alias);
    /* The assembler follows chains, but only the end of one is sure to be emitted. */
    for (uint32_t steps = 0; aliased && aliased->attributes->alias; steps++)
        aliased = steps < sema->definitions.count ? definition_named(lowering, aliased->attributes->alias) : NULL;
    if (!aliased || aliased->kind != entity->kind) {
        report_error(sema->diagnostics, entity->position,
                     "'%s' is an alias of '%s', which this file does not define as the same kind of thing",
                     text_of(sema, entity->name), text_of(sema, entity->attributes->alias));
        return;
    }
    /* Every link now names the end, so that no chain is walked twice. */
    for (const Entity *link = entity, *next; link != aliased; link = next) {
        next = definition_named(lowering, link->attributes->alias);
        link->attributes->alias = name_for_linker(aliased);
    }
    SymbolId target = symbol_for(lowering, aliased);
    symbol_at(lowering->module, entity->number)->alias_of = target;
    symbol_at(lowering->module, target)->flags |= SYMBOL_USED;
}

static void define_object(Lowering *lowering, const Entity *object)
{
    const Initialiser *initialiser = with_null_pointers(lowering, object->type, object->initialiser, object->position);
    if (initialiser && !(object->attributes->flags & ATTRIBUTE_UNINITIALISED))
        set_initial_data(lowering, object->number, initialiser);
}

static bool is_root(const Lowering *lowering, const Entity *entity)
{
    uint32_t flags = entity->attributes->flags;
    if (flags & ATTRIBUTE_WEAK_REFERENCE || linkage_of(lowering, entity) == LINKAGE_INLINE_ONLY)
        return false;
    return !entity->is_internal || flags & (ATTRIBUTE_USED | ATTRIBUTE_CONSTRUCTOR | ATTRIBUTE_DESTRUCTOR);
}

void lower_unit(Sema *sema, Arena *scratch, BodyReader *read_body, void *context)
{
    Arena working = *scratch;
    Lowering lowering = {
        .sema = sema, .module = sema->module, .scratch = &working, .read_body = read_body, .reader_context = context};
    for (uint32_t i = 0; i < sema->definitions.count; i++) {
        const Entity *entity = sema->definitions.items[i];
        if (entity->attributes->assembly_name && linkage_of(&lowering, entity) != LINKAGE_INLINE_ONLY)
            *table_slot(sema->arena, &lowering.labelled, entity->attributes->assembly_name) = i + 1;
    }
    for (uint32_t i = 0; i < sema->definitions.count; i++) {
        working = *scratch;
        if (is_root(&lowering, sema->definitions.items[i]))
            symbol_for(&lowering, sema->definitions.items[i]);
    }
    for (uint32_t i = 0; i < lowering.needed.count; i++) {
        Entity *entity = lowering.needed.items[i];
        uint32_t error_count = sema->diagnostics->error_count;
        working = *scratch;
        if (entity->attributes->alias)
            define_alias(&lowering, entity);
        else if (entity->kind == ENTITY_FUNCTION)
            lower_function(&lowering, entity);
        else
            define_object(&lowering, entity);
        Symbol *symbol = symbol_at(lowering.module, entity->number);
        if (symbol->body && set_function_aside(lowering.module, symbol->name, error_count)) {
            destroy_function(symbol->body);
            symbol->is_defined = false;
        }
    }
}
