/* Writes a type as C declares it, for messages. */
#include "sema/syntax.h"

static const char *spell_qualifiers(CTypes *types, const CType *type)
{
    Qualifiers qualifiers = type->qualifiers;
    const char *space = address_space_of(type)
                            ? arena_format(types->arena, "__attribute__((address_space(%u))) ", address_space_of(type))
                            : "";
    return arena_format(types->arena, "%s%s%s%s%s", qualifiers & QUALIFIER_CONST ? "const " : "",
                        qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                        qualifiers & QUALIFIER_RESTRICT ? "restrict " : "",
                        qualifiers & QUALIFIER_ATOMIC ? "_Atomic " : "", space);
}

static const char *spell_specifier(CTypes *types, const CType *type)
{
    static const char *const basic_names[C_POINTER] = {"void",
                                                       "_Bool",
                                                       "char",
                                                       "signed char",
                                                       "unsigned char",
                                                       "short",
                                                       "unsigned short",
                                                       "int",
                                                       "unsigned int",
                                                       "long",
                                                       "unsigned long",
                                                       "long long",
                                                       "unsigned long long",
                                                       "__int128",
                                                       "unsigned __int128",
                                                       "_Float16",
                                                       "float",
                                                       "double",
                                                       "long double"};
    if (type->kind == C_COMPLEX)
        return arena_format(types->arena, "_Complex %s", basic_names[type->tag->members->type->kind]);
    if (type->tag && !type->tag->name && type->tag->typedef_name)
        return name_text(types->names, type->tag->typedef_name);
    if (type->tag) {
        const char *keyword = type->kind == C_STRUCT ? "struct" : type->kind == C_UNION ? "union" : "enum";
        return arena_format(types->arena, "%s %s", keyword,
                            type->tag->name ? name_text(types->names, type->tag->name) : "(unnamed)");
    }
    if (type->kind == C_VECTOR)
        return arena_format(types->arena, "vector of %u %s", (unsigned)type->length, basic_names[type->base->kind]);
    return type->kind == C_POINTER ? "nullptr_t" : basic_names[type->kind];
}

/* Types share their parts, so a full spelling could be exponentially long. `budget` counts the parts still to show. */
static const char *spell_within(CTypes *types, const CType *type, int *budget);

static const char *spell_parameters(CTypes *types, const Prototype *prototype, int *budget)
{
    if (!prototype->has_prototype)
        return "";
    const char *text = prototype->parameter_count || prototype->is_variadic ? "" : "void";
    uint32_t shown = 0;
    for (; shown < prototype->parameter_count && *budget > 0; shown++)
        text = arena_format(types->arena, "%s%s%s", text, shown ? ", " : "",
                            spell_within(types, prototype->parameters[shown]->type, budget));
    bool has_more = prototype->is_variadic || shown < prototype->parameter_count;
    return has_more ? arena_format(types->arena, "%s%s...", text, shown ? ", " : "") : text;
}

static const char *spell_within(CTypes *types, const CType *type, int *budget)
{
    Arena *arena = types->arena;
    const char *declarator = "";
    for (; type->base && type->kind != C_VECTOR && !type->is_null_pointer; type = type->base) {
        if (--*budget < 0)
            return arena_format(arena, "... %s", declarator);
        if (type->kind == C_POINTER) {
            char *text = arena_format(arena, "*%s%s", spell_qualifiers(types, type), declarator);
            if (type->qualifiers && !*declarator)
                text[strlen(text) - 1] = 0;
            declarator = text;
            continue;
        }
        if (*declarator == '*')
            declarator = arena_format(arena, "(%s)", declarator);
        if (type->kind == C_FUNCTION)
            declarator = arena_format(arena, "%s(%s)", declarator, spell_parameters(types, type->prototype, budget));
        else if (type->is_complete && !type->size_variable)
            declarator = arena_format(arena, "%s[%llu]", declarator, (unsigned long long)type->length);
        else
            declarator = arena_format(arena, "%s[%s]", declarator, type->size_variable ? "*" : "");
    }
    --*budget;
    return arena_format(arena, "%s%s%s%s", spell_qualifiers(types, type), spell_specifier(types, type),
                        *declarator && *declarator != '[' ? " " : "", declarator);
}

const char *spell_type(CTypes *types, const CType *type)
{
    int budget = 64;
    return spell_within(types, type, &budget);
}
