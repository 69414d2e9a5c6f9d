/* Macro calls that are put off until the parser meets a name that they declare. <immintrin.h> makes thousands of
 * functions with macros, and a file uses a few. After
 *
 *     #pragma mcc declares DEFINE(type, name, ...) name
 *
 * a call of DEFINE expands only the end of that line, to learn the names. The call itself is expanded later, if at all,
 * under the macro definitions of its own time, which a journal of later changes gives back. -E puts nothing off. */
#include "preprocess/state.h"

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

void defer_call(Preprocessor *pp, const Call *call)
{
    uint32_t argument_count = pp->arguments.count - call->first_argument;
    DeferredCall *deferred = arena_take(&pp->arena, sizeof *deferred + argument_count * sizeof(Argument));
    *deferred = (DeferredCall){*call, pp->macro_changes.count, argument_count};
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

void note_macro_change(Preprocessor *pp, Name name, Macro *old)
{
    uint32_t *latest = table_slot(&pp->arena, &pp->latest_change_of, name);
    list_push(&pp->arena, &pp->macro_changes, (MacroChange){old, *latest});
    *latest = pp->macro_changes.count;
}

Macro *macro_before_changes(const Preprocessor *pp, Name name, Macro *present)
{
    uint32_t change = table_get(&pp->latest_change_of, name);
    for (; change > pp->resumed->change_count; change = pp->macro_changes.items[change - 1].earlier)
        present = pp->macro_changes.items[change - 1].old;
    return present;
}

bool is_name_deferred(const Preprocessor *pp, Name name)
{
    uint32_t number = table_get(&pp->deferred_call_of, name);
    return number && pp->deferred_calls.items[number - 1];
}

const Token *resume_call(Preprocessor *pp, Name name, uint32_t *token_count)
{
    DeferredCall **slot = &pp->deferred_calls.items[table_get(&pp->deferred_call_of, name) - 1];
    Call call = (*slot)->call;
    pp->resumed = *slot;
    *slot = NULL;
    call.first_argument = pp->arguments.count;
    for (uint32_t i = 0; i < pp->resumed->argument_count; i++)
        list_push(&pp->arena, &pp->arguments, pp->resumed->arguments[i]);
    pp->plain_lookup_limit = 0;
    TokenList tokens = expand_call_alone(pp, &call);
    pp->resumed = NULL;
    pp->arguments.count = call.first_argument;
    release_buffer(pp, call.expanded);
    for (uint32_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind == TOKEN_IDENTIFIER)
            mark_keyword(pp, &tokens.items[i]);
    *token_count = tokens.count;
    return tokens.items;
}
