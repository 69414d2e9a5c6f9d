/* Finding macro calls and rescanning their replacements (C17 6.10.3). Replacements wait on a stack of contexts, and a
 * macro is switched off while its own is there. Token buffers are recycled, so memory follows the deepest nesting and
 * not the amount of expansion. */
#include "preprocess/state.h"

void push_tokens(Preprocessor *pp, TokenList tokens, Macro *macro)
{
    const Token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    list_push(&pp->arena, &pp->contexts, (Context){tokens.items, end, macro, tokens, false});
    if (macro)
        macro->is_active = true;
}

Context *current_context(Preprocessor *pp)
{
    for (; pp->contexts.count > 0; pp->contexts.count--) {
        Context *context = &list_last(&pp->contexts);
        if (context->next != context->end || context->is_argument)
            return context;
        if (context->macro)
            context->macro->is_active = false;
        release_buffer(pp, context->buffer);
    }
    pp->expansion_work = 0;
    return NULL;
}

Token read_unexpanded(Preprocessor *pp)
{
    Token token;
    read_unexpanded_into(pp, &token);
    return token;
}

static bool is_call_next(Preprocessor *pp)
{
    const Context *context = current_context(pp);
    return context ? context->next != context->end && context->next->kind == '(' : skip_blanks(&pp->lexer) == '(';
}

static bool has_right_argument_count(Preprocessor *pp, Call *call)
{
    const Macro *macro = call->macro;
    uint32_t count = pp->arguments.count - call->first_argument;
    if (count == 1 && call->written.count == 0 && macro->parameter_count == macro->is_variadic) {
        call->omits_variable_arguments = !pp->options.standard.is_strict;
        return true;
    }
    if (macro->is_variadic && count + 1 == macro->parameter_count) {
        call->omits_variable_arguments = true;
        list_push(&pp->arena, &pp->arguments, (Argument){0});
        return true;
    }
    if (count == macro->parameter_count)
        return true;
    report_error(pp->diagnostics, call->name.position, "macro '%s' takes %s%d argument%s, but is given %u",
                 name_text(pp->names, call->name.name), macro->is_variadic ? "at least " : "",
                 macro->parameter_count - macro->is_variadic, macro->parameter_count == 1 ? "" : "s", count);
    report_note(pp->diagnostics, macro->position, "it is defined here");
    return false;
}

/* A call's arguments, as far as they have been collected. */
typedef struct {
    Argument argument;
    uint32_t depth;       /* of parentheses */
    uint32_t commas_left; /* that end an argument, before the variable ones */
} Collector;

/* Adds a token, for which `written` has room. Returns false for the closing parenthesis. */
static inline bool collect_token(Preprocessor *pp, Collector *collector, TokenList *written, const Token *token)
{
    Token *copy = &written->items[written->count];
    *copy = *token;
    copy->flags &= ~TOKEN_STARTS_LINE;
    if (token->kind == TOKEN_IDENTIFIER) {
        const Macro *macro = find_macro(pp, token->name);
        if (macro) {
            collector->argument.has_macro = true;
            copy->flags |= macro->is_active ? TOKEN_NEVER_EXPANDS : 0;
        }
    } else if (collector->depth == 0 && (token->kind == ')' || (token->kind == ',' && collector->commas_left > 0))) {
        collector->commas_left--;
        collector->argument.end = written->count;
        list_push(&pp->arena, &pp->arguments, collector->argument);
        collector->argument = (Argument){.start = written->count};
        return token->kind == ',';
    } else {
        collector->depth += (token->kind == '(') - (token->kind == ')');
    }
    written->count++;
    return true;
}

static bool collect_arguments(Preprocessor *pp, Call *call)
{
    Token token;
    read_unexpanded_into(pp, &token);
    Collector collector = {.commas_left = call->macro->is_variadic ? call->macro->parameter_count - 1U : UINT32_MAX};
    bool is_open = true;
    if (pp->contexts.count > 0 && !pp->lexer.in_directive) { /* most calls lie within one replacement */
        Context *context = &list_last(&pp->contexts);
        const Token *next = context->next, *end = context->end;
        while (is_open && next != end) {
            list_reserve(&pp->arena, &call->written, (size_t)call->written.count + 1);
            is_open = collect_token(pp, &collector, &call->written, next++);
        }
        context->next = next;
    }
    while (is_open) {
        read_unexpanded_into(pp, &token);
        if (token.kind == TOKEN_END || (token.kind == TOKEN_LINE_END && pp->lexer.in_directive)) {
            report_error(pp->diagnostics, call->name.position, "unterminated call of macro '%s'",
                         name_text(pp->names, call->name.name));
            return false;
        }
        list_reserve(&pp->arena, &call->written, (size_t)call->written.count + 1);
        is_open = collect_token(pp, &collector, &call->written, &token);
    }
    return has_right_argument_count(pp, call);
}

static void expand_macro(Preprocessor *pp, Macro *macro, Token name)
{
    if (!macro->body)
        read_macro_body(pp, macro);
    Call call = {.name = name, .macro = macro, .first_argument = pp->arguments.count};
    if (macro->is_function_like)
        call.written = take_buffer(pp);
    if ((!macro->is_function_like || collect_arguments(pp, &call)) && macro->token_count > 0) {
        if (macro->declared_names && may_defer_call(pp))
            defer_call(pp, &call);
        else
            push_tokens(pp, replace_call(pp, &call), macro);
    }
    pp->arguments.count = call.first_argument;
    release_buffer(pp, call.expanded);
    release_buffer(pp, call.written);
}

Token expand_from(Preprocessor *pp, Token token)
{
    for (;;) {
        Macro *macro = token.kind == TOKEN_IDENTIFIER ? find_macro(pp, token.name) : NULL;
        if (!macro || token.flags & TOKEN_NEVER_EXPANDS || (macro->is_function_like && !is_call_next(pp)))
            return token;
        if (!macro->computed)
            expand_macro(pp, macro, token);
        else if (expand_computed_macro(pp, macro->computed, &token))
            return token;
        unsigned spacing = token.flags & SPACING;
        token = read_unexpanded(pp);
        token.flags |= spacing;
    }
}

Token read_expanded(Preprocessor *pp) { return expand_from(pp, read_unexpanded(pp)); }
