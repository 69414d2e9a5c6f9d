/* Declarations that are put off until the parser meets a name that it does not know. <immintrin.h> makes thousands of
 * functions with macros, and a file uses a few. There are two sieves, a coarse one and a fine one. After
 *
 *     #pragma mcc defers prefix_
 *
 * the text between directives is not even cut into tokens; it is tried first for names with that prefix. After
 *
 *     #pragma mcc declares DEFINE(type, name, ...) name
 *
 * a call of DEFINE expands only the end of that line, to learn the names that it is for. Either is expanded later, if
 * at all, under the macros of its own time, which a journal of later changes gives back. -E puts nothing off. */
#include "preprocess/state.h"

/* How many changes of macros lie before what is being expanded. */
static uint32_t present_change_count(const Preprocessor *pp)
{
    return pp->resumption ? pp->resumed_change_count : pp->macro_changes.count;
}

/* ---- Putting off ---- */

void read_deferred_prefix(Preprocessor *pp, Lexer lexer)
{
    Token prefix = lex_token(&lexer);
    pp->defers_text = prefix.kind == TOKEN_IDENTIFIER && !pp->keeps_every_pragma;
    if (pp->defers_text)
        list_push(&pp->arena, &pp->deferred_regions, (DeferredRegion){.prefix = prefix.name});
}

void defer_text(Preprocessor *pp)
{
    Lexer *lexer = &pp->lexer;
    skip_blanks(lexer);
    DeferredText text = {.lexer = *lexer, .change_count = pp->macro_changes.count};
    while (skip_blanks(lexer) != '#' && lexer->next < lexer->end)
        skip_line(lexer);
    text.end = lexer->next;
    if (text.end != text.lexer.next)
        list_push(&pp->arena, &list_last(&pp->deferred_regions).texts, text);
}

void read_declared_names(Preprocessor *pp, Lexer lexer)
{
    Token name = lex_token(&lexer);
    Macro *macro = name.kind == TOKEN_IDENTIFIER ? find_macro(pp, name.name) : NULL;
    Macro *names = read_definition(pp, &lexer);
    read_macro_body(pp, names);
    if (macro && !macro->body && !macro->computed)
        read_macro_body(pp, macro);
    if (!macro || !macro->is_function_like || names->parameter_count > macro->parameter_count)
        report_error(pp->diagnostics, name.position, "expected a function-like macro, with its parameters");
    else if (!pp->keeps_every_pragma)
        macro->declared_names = names;
}

bool may_defer_call(const Preprocessor *pp)
{
    return pp->resumption ? pp->resumption == RESUMING_TEXT && pp->argument_depth == 1
                          : pp->argument_depth == 0 && !pp->lexer.in_directive;
}

void defer_call(Preprocessor *pp, const Call *call)
{
    uint32_t argument_count = pp->arguments.count - call->first_argument;
    DeferredCall *deferred = arena_take(&pp->arena, sizeof *deferred + argument_count * sizeof(Argument));
    *deferred = (DeferredCall){*call, present_change_count(pp), argument_count};
    memcpy(deferred->arguments, pp->arguments.items + call->first_argument, argument_count * sizeof(Argument));
    deferred->call.written.items = arena_copy(&pp->arena, call->written.items, call->written.count * sizeof(Token));
    list_push(&pp->arena, &pp->deferred_calls, deferred);

    Call naming = *call;
    naming.macro = call->macro->declared_names;
    TokenList names = expand_call_alone(pp, &naming);
    for (uint32_t i = 0; i < names.count; i++)
        *table_slot(&pp->arena, &pp->deferred_call_of, names.items[i].name) = pp->deferred_calls.count;
    release_buffer(pp, names);
    release_buffer(pp, naming.expanded);
}

/* ---- The journal ---- */

void note_macro_change(Preprocessor *pp, Name name, Macro *old)
{
    if (pp->deferred_calls.count == 0 && pp->deferred_regions.count == 0)
        return;
    while (pp->latest_changes.count <= name)
        list_push(&pp->arena, &pp->latest_changes, 0);
    list_push(&pp->arena, &pp->macro_changes, (MacroChange){old, pp->latest_changes.items[name]});
    pp->latest_changes.items[name] = pp->macro_changes.count;
}

Macro *macro_before_changes(const Preprocessor *pp, Name name, Macro *present)
{
    uint32_t change = name < pp->latest_changes.count ? pp->latest_changes.items[name] : 0;
    for (; change > pp->resumed_change_count; change = pp->macro_changes.items[change - 1].earlier)
        present = pp->macro_changes.items[change - 1].old;
    return present;
}

/* ---- Resuming ---- */

bool is_name_deferred(const Preprocessor *pp, Name name)
{
    uint32_t number = table_get(&pp->deferred_call_of, name);
    return number && pp->deferred_calls.items[number - 1];
}

/* Of those with text left, the first with the longest prefix of the name, or else the first. */
static DeferredRegion *likeliest_region(const Preprocessor *pp, Name name)
{
    DeferredRegion *best = NULL;
    uint32_t best_length = 0;
    for (uint32_t i = 0; i < pp->deferred_regions.count; i++) {
        DeferredRegion *region = &pp->deferred_regions.items[i];
        uint32_t length = name_length(pp->names, region->prefix);
        if (strncmp(name_text(pp->names, name), name_text(pp->names, region->prefix), length) != 0)
            length = 0;
        if (region->resumed_count < region->texts.count && (!best || length > best_length)) {
            best = region;
            best_length = length;
        }
    }
    return best;
}

bool may_be_deferred(const Preprocessor *pp, Name name)
{
    return is_name_deferred(pp, name) || likeliest_region(pp, name);
}

static void start_resuming(Preprocessor *pp, Resumption resumption, uint32_t change_count)
{
    pp->resumption = resumption;
    pp->resumed_change_count = change_count;
    pp->plain_lookup_limit = pp->expansion_work = 0;
}

static TokenList resume_text(Preprocessor *pp, DeferredText text)
{
    start_resuming(pp, RESUMING_TEXT, text.change_count);
    TokenList written = take_buffer(pp), tokens = take_buffer(pp);
    while (skip_blanks(&text.lexer), text.lexer.next < text.end)
        list_push(&pp->arena, &written, lex_token(&text.lexer));
    expand_run(pp, written.items[0], (TokenRun){written.items, written.count}, &tokens);
    release_buffer(pp, written);
    return tokens;
}

static TokenList resume_call(Preprocessor *pp, const DeferredCall *deferred)
{
    start_resuming(pp, RESUMING_CALL, deferred->change_count);
    Call call = deferred->call;
    call.first_argument = pp->arguments.count;
    for (uint32_t i = 0; i < deferred->argument_count; i++)
        list_push(&pp->arena, &pp->arguments, deferred->arguments[i]);
    TokenList tokens = expand_call_alone(pp, &call);
    pp->arguments.count = call.first_argument;
    release_buffer(pp, call.expanded);
    return tokens;
}

/* The name may have come from a macro that is still being rescanned, which means nothing to what was put off. */
static void switch_open_macros(Preprocessor *pp, bool is_active)
{
    for (uint32_t i = 0; i < pp->contexts.count; i++)
        if (pp->contexts.items[i].macro)
            pp->contexts.items[i].macro->is_active = is_active;
}

const Token *resume_deferred(Preprocessor *pp, Name name, uint32_t *token_count)
{
    TokenList tokens;
    switch_open_macros(pp, false);
    if (is_name_deferred(pp, name)) {
        uint32_t index = table_get(&pp->deferred_call_of, name) - 1;
        tokens = resume_call(pp, pp->deferred_calls.items[index]);
        pp->deferred_calls.items[index] = NULL;
    } else {
        DeferredRegion *region = likeliest_region(pp, name);
        tokens = resume_text(pp, region->texts.items[region->resumed_count++]);
    }
    pp->resumption = NOT_RESUMING;
    switch_open_macros(pp, true);
    Token *kept = arena_copy(&pp->arena, tokens.items, tokens.count * sizeof(Token));
    for (uint32_t i = 0; i < tokens.count; i++)
        if (kept[i].kind == TOKEN_IDENTIFIER)
            mark_keyword(pp, &kept[i]);
    *token_count = tokens.count;
    release_buffer(pp, tokens);
    return kept;
}
