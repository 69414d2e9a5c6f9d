/* Scopes. Each name has one current meaning in a flat table, so a look-up is one load; an inner declaration puts
 * the meaning that it hides on a stack, from which closing the scope restores it. */
#include "sema/sema.h"

enum { SUGGESTION_LIMIT = 32 }; /* for one file, since each looks at every name */

void grow_meanings(Sema *sema)
{
    uint32_t count = sema->names->entries.count + 256;
    list_reserve(NULL, &sema->meanings, count);
    memset(sema->meanings.items + sema->meanings.count, 0, (count - sema->meanings.count) * sizeof(Meaning));
    sema->meanings.count = count;
}

void open_name_scope(Sema *sema) { list_push(sema->arena, &sema->scopes, sema->hidden.count); }

/* Brings a hidden meaning back, and returns the one that hid it. */
static inline HiddenMeaning reveal(Sema *sema, HiddenMeaning hidden)
{
    Meaning *meaning = &sema->meanings.items[hidden.name];
    HiddenMeaning inner = hidden;
    if (hidden.space == NAMESPACE_ORDINARY) {
        inner.meaning = meaning->ordinary;
        inner.depth = meaning->ordinary_depth;
        meaning->ordinary = hidden.meaning;
        meaning->ordinary_depth = hidden.depth;
    } else if (hidden.space == NAMESPACE_TAG) {
        inner.meaning = meaning->tagged;
        inner.depth = meaning->tag_depth;
        meaning->tagged = hidden.meaning;
        meaning->tag_depth = hidden.depth;
    } else {
        inner.meaning = meaning->label;
        meaning->label = hidden.meaning;
    }
    return inner;
}

void close_name_scope(Sema *sema)
{
    uint32_t mark = list_pop(&sema->scopes);
    while (sema->hidden.count > mark)
        reveal(sema, list_pop(&sema->hidden));
}

ScopeList suspend_name_scopes(Sema *sema)
{
    for (uint32_t i = sema->hidden.count; i-- > 0;)
        sema->hidden.items[i] = reveal(sema, sema->hidden.items[i]);
    ScopeList suspended = sema->scopes;
    sema->scopes = (ScopeList){0};
    return suspended;
}

void resume_name_scopes(Sema *sema, ScopeList suspended)
{
    sema->scopes = suspended;
    for (uint32_t i = 0; i < sema->hidden.count; i++)
        sema->hidden.items[i] = reveal(sema, sema->hidden.items[i]);
}

static void hide(Sema *sema, Name name, Namespace space, uint16_t depth, void *meaning)
{
    if (sema->scopes.count > 0)
        list_push(sema->arena, &sema->hidden, (HiddenMeaning){name, space, depth, meaning});
}

void bind_entity(Sema *sema, Entity *entity)
{
    Meaning *meaning = meaning_of(sema, entity->name);
    hide(sema, entity->name, NAMESPACE_ORDINARY, meaning->ordinary_depth, meaning->ordinary);
    meaning->ordinary = entity;
    meaning->ordinary_depth = sema->scopes.count;
}

void bind_tag(Sema *sema, CType *type)
{
    Meaning *meaning = meaning_of(sema, type->tag->name);
    hide(sema, type->tag->name, NAMESPACE_TAG, meaning->tag_depth, meaning->tagged);
    meaning->tagged = type;
    meaning->tag_depth = sema->scopes.count;
}

void bind_local_label(Sema *sema, Statement *label)
{
    Meaning *meaning = meaning_of(sema, label->name);
    hide(sema, label->name, NAMESPACE_LABEL, 0, meaning->label);
    meaning->label = label;
}

Entity *entity_in_this_scope(Sema *sema, Name name)
{
    const Meaning *meaning = meaning_of(sema, name);
    bool is_here = meaning->ordinary && meaning->ordinary_depth == sema->scopes.count;
    return is_here && meaning->ordinary->kind != ENTITY_UNDECLARED ? meaning->ordinary : NULL;
}

static const char *header_that_declares(const char *name)
{
    static const struct {
        const char *header, *names;
    } headers[] = {
        {"stdbool.h", " bool true false "},
        {"stddef.h", " NULL size_t ptrdiff_t offsetof wchar_t "},
        {"stdint.h", " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t "},
        {"stdio.h", " printf fprintf snprintf sprintf scanf puts putchar fopen FILE EOF stdin stdout stderr "},
        {"stdlib.h", " malloc calloc realloc free exit abort atoi abs qsort "},
        {"string.h", " memcpy memmove memset memcmp strlen strcmp strncmp strcpy strchr "},
        {"math.h", " sqrt pow fabs floor ceil sin cos exp log "},
        {"assert.h", " assert "},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (strstr(headers[i].names, name))
            return headers[i].header;
    return NULL;
}

const char *suggest_name(Sema *sema, Name name, bool wants_type)
{
    const char *header = header_that_declares(arena_format(sema->arena, " %s ", text_of(sema, name)));
    if (header)
        return arena_format(sema->arena, "; include <%s>", header);
    const CType *tagged = meaning_of(sema, name)->tagged;
    if (wants_type && tagged)
        return arena_format(sema->arena, "; did you mean '%s'?", spell(sema, tagged));
    if (++sema->suggestion_count > SUGGESTION_LIMIT)
        return "";
    Suggestion suggestion = {.wanted = text_of(sema, name)};
    for (Name other = 1; other < sema->names->entries.count; other++) {
        const Entity *entity = meaning_of(sema, other)->ordinary;
        if (entity ? entity->kind != ENTITY_UNDECLARED && (entity->kind == ENTITY_TYPEDEF) == wants_type
                   : !wants_type && is_name_deferred(sema->preprocessor, other))
            consider_spelling(&suggestion, text_of(sema, other));
    }
    for (TokenKind keyword = TOKEN_FIRST_KEYWORD; keyword <= TOKEN_SIZEOF; keyword++)
        if (wants_type || keyword >= TOKEN_IF)
            consider_spelling(&suggestion, token_kind_text(keyword));
    return suggestion_text(sema, &suggestion);
}
