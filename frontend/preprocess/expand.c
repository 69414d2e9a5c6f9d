/* Macro replacement (C17 6.10.3). Replacements wait on a stack of contexts, and a macro is switched off while its own
 * is there. Arguments are expanded once, and only if they hold a macro and are used. Token buffers are recycled, so
 * memory follows the deepest nesting and not the amount of expansion. */
#include "preprocess/state.h"

enum {
    SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE,
    TRAIL_WORK_LIMIT = 1 << 12, /* past this much work on one use, no macro trail is kept for diagnostics */
};

TokenList take_buffer(Preprocessor *pp)
{
    TokenList buffer = pp->spare_buffers.count ? list_pop(&pp->spare_buffers) : (TokenList){0};
    buffer.count = 0;
    return buffer;
}

static void release_buffer(Preprocessor *pp, TokenList buffer)
{
    if (buffer.capacity)
        list_push(&pp->arena, &pp->spare_buffers, buffer);
}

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

typedef struct {
    Token name;
    const Macro *macro;
    SourcePosition position_mask, position_shift; /* from the body's positions to this expansion's */
    TokenList written, expanded;
    uint32_t first_argument;
    bool omits_variable_arguments;
} Call;

static void check_size(Preprocessor *pp, const Call *call, size_t token_count)
{
    if (token_count > REPLACEMENT_LIMIT)
        report_fatal(pp->diagnostics, call->name.position, "macro '%s' expands to more than %d tokens",
                     name_text(pp->names, call->name.name), REPLACEMENT_LIMIT);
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

/* Takes what it can of an argument straight from the current context. Returns the new depth of parentheses. */
static uint32_t collect_from_context(Preprocessor *pp, Call *call, Argument *argument, uint32_t depth)
{
    Context *context = &list_last(&pp->contexts);
    const Token *next = context->next;
    for (; next != context->end && call->written.count < call->written.capacity; next++) {
        Token token = *next;
        if (token.kind == TOKEN_IDENTIFIER) {
            const Macro *macro = find_macro(pp, token.name);
            argument->has_macro |= macro != NULL;
            token.flags |= macro && macro->is_active ? TOKEN_NEVER_EXPANDS : 0;
        } else if (ends_line(token) || (depth == 0 && (token.kind == ')' || token.kind == ','))) {
            break;
        } else {
            depth += (token.kind == '(') - (token.kind == ')');
        }
        token.flags &= ~TOKEN_STARTS_LINE;
        call->written.items[call->written.count++] = token;
    }
    context->next = next;
    return depth;
}

static bool collect_arguments(Preprocessor *pp, Call *call)
{
    read_unexpanded(pp);
    Argument argument = {0};
    for (uint32_t depth = 0, count = 1;;) {
        if (pp->contexts.count)
            depth = collect_from_context(pp, call, &argument, depth);
        Token token;
        read_unexpanded_into(pp, &token);
        if (token.kind == TOKEN_END || (token.kind == TOKEN_LINE_END && pp->lexer.in_directive)) {
            report_error(pp->diagnostics, call->name.position, "unterminated call of macro '%s'",
                         name_text(pp->names, call->name.name));
            return false;
        }
        if (depth == 0 && (token.kind == ')' || (token.kind == ',' && !(call->macro->is_variadic &&
                                                                        count == call->macro->parameter_count)))) {
            argument.end = call->written.count;
            list_push(&pp->arena, &pp->arguments, argument);
            if (token.kind == ')')
                return has_right_argument_count(pp, call);
            argument = (Argument){.start = argument.end};
            count++;
            continue;
        }
        depth += (token.kind == '(') - (token.kind == ')');
        argument.has_macro |= token.kind == TOKEN_IDENTIFIER && find_macro(pp, token.name);
        token.flags &= ~TOKEN_STARTS_LINE;
        list_push(&pp->arena, &call->written, token);
    }
}

typedef struct {
    const Token *items;
    uint32_t count;
} TokenRun;

static inline void append_run(Preprocessor *pp, TokenList *out, TokenRun run)
{
    list_reserve(&pp->arena, out, (size_t)out->count + run.count);
    if (run.count == 1)
        out->items[out->count] = *run.items;
    else if (run.count > 1)
        memcpy(out->items + out->count, run.items, run.count * sizeof *run.items);
    out->count += run.count;
}

/* The tokens at the front of the current context, up to the first macro. */
static TokenRun take_plain_run(Preprocessor *pp)
{
    Context *context = &list_last(&pp->contexts);
    const Token *first = context->next, *next = first;
    while (next != context->end && (next->kind != TOKEN_IDENTIFIER || !find_macro(pp, next->name)))
        next++;
    context->next = next;
    return (TokenRun){first, (uint32_t)(next - first)};
}

static TokenRun written_argument(const Preprocessor *pp, const Call *call, uint32_t index)
{
    const Argument *argument = &pp->arguments.items[call->first_argument + index];
    uint32_t count = argument->end - argument->start;
    return (TokenRun){count ? call->written.items + argument->start : NULL, count};
}

static TokenRun expanded_argument(Preprocessor *pp, Call *call, uint32_t index)
{
    TokenRun written = written_argument(pp, call, index);
    Argument argument = pp->arguments.items[call->first_argument + index];
    if (!argument.has_macro)
        return written;
    if (!argument.is_expanded) {
        if (++pp->argument_depth > NESTING_LIMIT)
            report_fatal(pp->diagnostics, call->name.position, "macro calls are nested more than %d deep",
                         NESTING_LIMIT);
        list_push(&pp->arena, &pp->contexts,
                  (Context){.next = written.items, .end = written.items + written.count, .is_argument = true});
        pp->expansion_work += written.count;
        argument.expanded_start = call->expanded.count;
        for (Token token; (token = read_expanded(pp)).kind != TOKEN_END;) {
            list_push(&pp->arena, &call->expanded, token);
            append_run(pp, &call->expanded, take_plain_run(pp));
            check_size(pp, call, call->expanded.count);
        }
        argument.expanded_end = call->expanded.count;
        argument.is_expanded = true;
        pp->arguments.items[call->first_argument + index] = argument;
        pp->contexts.count--;
        pp->argument_depth--;
    }
    uint32_t count = argument.expanded_end - argument.expanded_start;
    return (TokenRun){count ? call->expanded.items + argument.expanded_start : NULL, count};
}

void write_token(const Preprocessor *pp, Output *out, Token token)
{
    if (token.name)
        write_bytes(out, name_text(pp->names, token.name), name_length(pp->names, token.name));
    else if (token.kind <= TOKEN_LAST_CHARACTER && token.kind > ' ')
        write_char(out, (char)token.kind);
    else
        write_text(out, token_kind_text(token.kind));
}

void write_escaped(Output *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            write_char(out, '\\');
        write_char(out, *text == '\n' ? 'n' : *text);
    }
}

/* The token that `pp->text` spells, or one of kind TOKEN_END if it spells none or several. */
static Token token_from_text(Preprocessor *pp, const Call *call, SourcePosition position)
{
    TokenKind kind;
    pp->expansion_work += (uint32_t)pp->text.length;
    if (pp->text.length > REPLACEMENT_LIMIT)
        report_fatal(pp->diagnostics, call->name.position, "macro '%s' makes a token of more than %d bytes",
                     name_text(pp->names, call->name.name), REPLACEMENT_LIMIT);
    if (measure_token(&pp->lexer, output_text(&pp->text), &kind) != pp->text.length)
        return (Token){.kind = TOKEN_END};
    return spell_token(&pp->lexer, kind, pp->text.text, pp->text.length, position);
}

static Token stringify(Preprocessor *pp, const Call *call, TokenRun run, SourcePosition position)
{
    pp->text.length = 0;
    write_char(&pp->text, '"');
    for (uint32_t i = 0; i < run.count && pp->text.length <= REPLACEMENT_LIMIT; i++) {
        Token token = run.items[i];
        if (i > 0 && token.flags & TOKEN_AFTER_SPACE)
            write_char(&pp->text, ' ');
        if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER)
            write_escaped(&pp->text, name_text(pp->names, token.name));
        else
            write_token(pp, &pp->text, token);
    }
    write_char(&pp->text, '"');
    Token string = token_from_text(pp, call, position);
    if (string.kind == TOKEN_STRING)
        return string;
    report_error(pp->diagnostics, position, "'#' makes %s, which is not a valid string", pp->text.text);
    return (Token){TOKEN_STRING, 0, intern_text(pp->names, "\"\""), position};
}

/* Joins the token at `index` to the one before it. */
static void paste(Preprocessor *pp, const Call *call, TokenList *out, uint32_t index)
{
    Token *left = &out->items[index - 1], *right = left + 1;
    pp->text.length = 0;
    write_token(pp, &pp->text, *left);
    write_token(pp, &pp->text, *right);
    Token joined = token_from_text(pp, call, left->position);
    if (joined.kind == TOKEN_END) {
        if (!pp->options.is_assembly)
            report_error(pp->diagnostics, left->position, "pasting makes '%s', which is not a token", pp->text.text);
        right->flags &= ~TOKEN_AFTER_SPACE;
        return;
    }
    joined.flags = left->flags & TOKEN_AFTER_SPACE;
    *left = joined;
    memmove(right, right + 1, (--out->count - index) * sizeof *right);
}

static void substitute(Preprocessor *pp, Call *call, const Token *next, const Token *end, TokenList *out);

/* Appends what a parameter or __VA_OPT__ of the body stands for. */
static void add_operand(Preprocessor *pp, Call *call, const Token *token, SourcePosition position, bool is_pasted,
                        TokenList *out)
{
    uint32_t start = out->count;
    if (token->kind == TOKEN_PARAMETER) {
        TokenRun run = is_pasted ? written_argument(pp, call, token->name) : expanded_argument(pp, call, token->name);
        check_size(pp, call, (size_t)start + run.count);
        append_run(pp, out, run);
    } else if (token->kind == TOKEN_STRINGIFIED_PARAMETER) {
        Token string = stringify(pp, call, written_argument(pp, call, token->name), position);
        list_push(&pp->arena, out, string);
    } else {
        if (expanded_argument(pp, call, call->macro->parameter_count - 1U).count > 0)
            substitute(pp, call, token + 1, token + 1 + token->name, out);
        if (token->kind == TOKEN_STRINGIFIED_OPTIONAL) {
            Token string = stringify(pp, call, (TokenRun){out->items + start, out->count - start}, position);
            out->count = start;
            list_push(&pp->arena, out, string);
        }
    }
}

static bool is_operand(const Token *token)
{
    return token->kind >= TOKEN_PARAMETER && token->kind <= TOKEN_STRINGIFIED_OPTIONAL;
}

/* Copies the body's tokens up to the next parameter or ##, and returns where that is. */
static const Token *copy_plain_tokens(Preprocessor *pp, const Call *call, const Token *next, const Token *end,
                                      TokenList *out)
{
    list_reserve(&pp->arena, out, out->count + (size_t)(end - next));
    Token *copy = out->items + out->count;
    const SourcePosition mask = call->position_mask, shift = call->position_shift;
    for (; next < end && !is_operand(next) && !(next->flags & TOKEN_PASTES); next++, copy++) {
        *copy = *next;
        copy->position = (next->position & mask) + shift;
    }
    out->count = (uint32_t)(copy - out->items);
    return next;
}

static void substitute(Preprocessor *pp, Call *call, const Token *next, const Token *end, TokenList *out)
{
    bool follows_paste = false, has_left_operand = false;
    for (unsigned spacing = 0; next < end; next++) {
        if (!follows_paste && !spacing)
            next = copy_plain_tokens(pp, call, next, end, out);
        if (next == end)
            break;
        Token token = *next;
        token.position = (token.position & call->position_mask) + call->position_shift;
        uint32_t start = out->count;
        bool precedes_paste = token.flags & TOKEN_PASTES;
        if (!follows_paste)
            spacing |= token.flags & TOKEN_AFTER_SPACE;
        if (!is_operand(next)) {
            token.flags = 0;
            list_push(&pp->arena, out, token);
        } else {
            add_operand(pp, call, next, token.position, follows_paste || precedes_paste, out);
        }
        bool is_empty = out->count == start;
        if (follows_paste && next[-1].kind == ',' && token.kind == TOKEN_PARAMETER && call->macro->is_variadic &&
            token.name + 1 == call->macro->parameter_count) {
            /* GNU C: in `, ## __VA_ARGS__` nothing is pasted, and the comma goes when the arguments do. */
            out->count -= call->omits_variable_arguments;
            has_left_operand = false;
        } else if (!is_empty) {
            out->items[start].flags = (uint16_t)((out->items[start].flags & ~SPACING) | spacing);
            spacing = 0;
            if (has_left_operand)
                paste(pp, call, out, start);
        }
        if (token.kind == TOKEN_OPTIONAL || token.kind == TOKEN_STRINGIFIED_OPTIONAL)
            next += token.name;
        follows_paste = precedes_paste;
        has_left_operand = precedes_paste && (has_left_operand || !is_empty);
    }
}

static void expand_macro(Preprocessor *pp, Macro *macro, Token name)
{
    if (!macro->body)
        read_macro_body(pp, macro);
    Call call = {.name = name, .macro = macro, .position_shift = name.position, .first_argument = pp->arguments.count};
    if (macro->is_function_like) {
        call.written = take_buffer(pp);
        call.expanded = take_buffer(pp);
    }
    if ((!macro->is_function_like || collect_arguments(pp, &call)) && macro->token_count > 0) {
        SourcePosition start =
            pp->expansion_work < TRAIL_WORK_LIMIT
                ? add_expansion(pp->sources, name.name, macro->position, macro->length, name.position)
                : NO_POSITION;
        if (start) {
            call.position_mask = UINT32_MAX;
            call.position_shift = start - macro->position;
        }
        TokenList replacement = take_buffer(pp);
        substitute(pp, &call, macro->body, macro->body + macro->token_count, &replacement);
        pp->expansion_work += replacement.count;
        if (pp->expansion_work > EXPANSION_WORK_LIMIT)
            report_fatal(pp->diagnostics, name.position, "one macro expansion rescans more than %d tokens",
                         EXPANSION_WORK_LIMIT);
        push_tokens(pp, replacement, macro);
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
