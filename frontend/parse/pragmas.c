/* The pragmas that change meaning. They take effect as the token stream reaches them, between any two tokens, so
 * a fault here is reported without disturbing the parser. */
#include "parse/parser.h"
#include "preprocess/literal.h"

enum { PRAGMA_TOKEN_LIMIT = 128 };

typedef struct {
    Parser *parser;
    Token tokens[PRAGMA_TOKEN_LIMIT + 1]; /* without brackets and commas; ends with TOKEN_END */
    const Token *next;
} Pragma;

static bool accept_word(Pragma *pragma, const char *word)
{
    bool matches = is_word(*pragma->next) && strcmp(text_of(&pragma->parser->sema, pragma->next->name), word) == 0;
    pragma->next += matches;
    return matches;
}

static Name accept_label(Pragma *pragma)
{
    return pragma->next->kind == TOKEN_IDENTIFIER ? pragma->next++->name : NO_NAME;
}

/* With a label, it pops up to the push that had the same, and says whether there was one. */
static bool pop_packing(Parser *parser, Name label)
{
    parser->packing = 0;
    while (parser->packings.count > 0) {
        SavedPacking saved = list_pop(&parser->packings);
        parser->packing = saved.packing;
        if (!label || saved.label == label)
            return true;
    }
    return !label;
}

static bool obey_pack(Pragma *pragma)
{
    Parser *parser = pragma->parser;
    Sema *sema = &parser->sema;
    if (accept_word(pragma, "push")) {
        Name label = accept_label(pragma);
        /* Whether a macro is expanded here differs between gcc and clang, and so does the layout. */
        if (label && is_macro_defined(sema->preprocessor, label))
            return false;
        list_push(sema->arena, &parser->packings, (SavedPacking){parser->packing, label});
    } else if (accept_word(pragma, "pop")) {
        if (!pop_packing(parser, accept_label(pragma)))
            return false;
    } else {
        parser->packing = 0;
    }
    if (pragma->next->kind != TOKEN_NUMBER)
        return true;
    Token number = *pragma->next++;
    uint64_t limit = read_integer_literal(sema->diagnostics, text_of(sema, number.name), number.position).value;
    if (limit > 16 || (limit && !is_power_of_two(limit)))
        return false;
    parser->packing = (uint32_t)limit;
    return true;
}

static bool obey_visibility(Pragma *pragma)
{
    Parser *parser = pragma->parser;
    if (accept_word(pragma, "pop")) {
        parser->visibility = parser->visibilities.count ? list_pop(&parser->visibilities) : NO_NAME;
        return true;
    }
    if (!accept_word(pragma, "push") || !is_word(*pragma->next))
        return false;
    list_push(parser->sema.arena, &parser->visibilities, parser->visibility);
    parser->visibility = pragma->next++->name;
    return true;
}

Name join_targets(Parser *parser, Name first, Name second)
{
    Sema *sema = &parser->sema;
    if (!first || !second || first == second)
        return first ? first : second;
    /* Only the last mention counts, so dropping an earlier one keeps the list short. */
    char *list = arena_format(sema->arena, ",%s,%s", text_of(sema, first), text_of(sema, second));
    char *repeat = strstr(list, arena_format(sema->arena, ",%s,", text_of(sema, second)));
    if (repeat) {
        const char *rest = repeat + 1 + name_length(sema->names, second);
        memmove(repeat, rest, strlen(rest) + 1);
    }
    return intern_text(sema->names, list + 1);
}

static bool obey_gcc(Pragma *pragma)
{
    Parser *parser = pragma->parser;
    Names *names = parser->sema.names;
    if (accept_word(pragma, "visibility"))
        return obey_visibility(pragma);
    if (accept_word(pragma, "push_options")) {
        list_push(parser->sema.arena, &parser->targets, parser->target);
    } else if (accept_word(pragma, "pop_options")) {
        parser->target = parser->targets.count ? list_pop(&parser->targets) : NO_NAME;
    } else if (accept_word(pragma, "reset_options")) {
        parser->target = NO_NAME;
    } else if (accept_word(pragma, "optimize")) {
        while (pragma->next->kind != TOKEN_END &&
               read_optimize_option(token_text(names, *pragma->next), &parser->sema.cautions))
            pragma->next++;
    } else if (accept_word(pragma, "target")) {
        for (; pragma->next->kind == TOKEN_STRING; pragma->next++) {
            Name quoted = pragma->next->name;
            Name features = intern(names, name_text(names, quoted) + 1, name_length(names, quoted) - 2);
            parser->target = join_targets(parser, parser->target, features);
        }
    }
    return true;
}

/* C17 6.10.6. */
static bool obey_standard(Pragma *pragma)
{
    Sema *sema = &pragma->parser->sema;
    bool is_access = accept_word(pragma, "FENV_ACCESS"), is_contract = accept_word(pragma, "FP_CONTRACT");
    if (!is_access && !is_contract && !accept_word(pragma, "CX_LIMITED_RANGE"))
        return false;
    if (accept_word(pragma, "ON"))
        sema->cautions |= is_access ? ATTRIBUTE_FLOAT_ENVIRONMENT : 0;
    else if (accept_word(pragma, "OFF"))
        sema->cautions |= is_contract ? ATTRIBUTE_NEVER_CONTRACTS : 0;
    else
        return accept_word(pragma, "DEFAULT");
    return true;
}

/* `weak name [= target]` and `redefine_extname name symbol` may come before the declaration, so they wait for the
 * end of the file, as three tokens each. */
static bool note_symbol_pragma(Pragma *pragma)
{
    Parser *parser = pragma->parser;
    if (pragma->next->kind != TOKEN_IDENTIFIER)
        return false;
    list_push(parser->sema.arena, &parser->symbol_pragmas, pragma->tokens[0]);
    list_push(parser->sema.arena, &parser->symbol_pragmas, *pragma->next++);
    pragma->next += pragma->next->kind == '=';
    list_push(parser->sema.arena, &parser->symbol_pragmas, *pragma->next);
    pragma->next += pragma->next->kind == TOKEN_IDENTIFIER;
    return true;
}

void apply_symbol_pragmas(Parser *parser)
{
    Sema *sema = &parser->sema;
    for (uint32_t i = 0; i < parser->symbol_pragmas.count; i += 3) {
        const Token *words = &parser->symbol_pragmas.items[i];
        bool is_weak = strcmp(text_of(sema, words[0].name), "weak") == 0;
        const Entity *aliased = is_weak && words[2].name ? meaning_of(sema, words[2].name)->linked : NULL;
        Entity *entity = meaning_of(sema, words[1].name)->linked;
        if (!entity && aliased)
            entity = new_entity(sema, aliased->kind, words[1].name, aliased->type, words[1].position);
        if (!entity)
            continue;
        entity->attributes->flags |= is_weak ? ATTRIBUTE_WEAK : 0;
        if (!words[2].name)
            continue;
        *(is_weak ? &entity->attributes->alias : &entity->attributes->assembly_name) = words[2].name;
        if (is_weak)
            note_definition(sema, entity);
    }
}

void obey_pragma(Parser *parser)
{
    Pragma pragma = {.parser = parser, .next = pragma.tokens};
    uint32_t count = 0;
    for (Token token;
         (token = next_token(parser->sema.preprocessor)).kind != TOKEN_LINE_END && token.kind != TOKEN_END;)
        if (token.kind != '(' && token.kind != ')' && token.kind != ',' && count < PRAGMA_TOKEN_LIMIT)
            pragma.tokens[count++] = token;
    bool is_understood = false;
    if (accept_word(&pragma, "pack"))
        is_understood = obey_pack(&pragma);
    else if (accept_word(&pragma, "GCC"))
        is_understood = obey_gcc(&pragma);
    else if (accept_word(&pragma, "STDC"))
        is_understood = obey_standard(&pragma);
    else if (accept_word(&pragma, "weak") || accept_word(&pragma, "redefine_extname"))
        is_understood = note_symbol_pragma(&pragma);
    if (!is_understood || pragma.next->kind != TOKEN_END || count == PRAGMA_TOKEN_LIMIT)
        report_error(parser->sema.diagnostics, pragma.tokens[0].position, "this form of '#pragma %s' is not supported",
                     token_text(parser->sema.names, pragma.tokens[0]));
}
