/* Putting a call's arguments into a macro's body, with # and ## (C17 6.10.3.1 to 6.10.3.3). An argument is expanded
 * once, and only if it holds a macro and is used. */
#include "preprocess/state.h"
#include "support/name_lookup.h"

enum { TRAIL_WORK_LIMIT = 1 << 12 }; /* past this much work on one use, no macro trail is kept for diagnostics */

static void check_size(Preprocessor *pp, Token cause, size_t token_count)
{
    if (token_count > REPLACEMENT_LIMIT)
        report_fatal(pp->diagnostics, cause.position, "macro '%s' expands to more than %d tokens",
                     token_text(pp->names, cause), REPLACEMENT_LIMIT);
}

static void count_work(Preprocessor *pp, const Call *call, uint32_t amount)
{
    pp->expansion_work += amount;
    if (pp->expansion_work > EXPANSION_WORK_LIMIT)
        report_fatal(pp->diagnostics, call->name.position,
                     "one macro expansion rescans more than %d tokens and pasted bytes", EXPANSION_WORK_LIMIT);
}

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

void expand_run(Preprocessor *pp, Token cause, TokenRun run, TokenList *out)
{
    if (++pp->argument_depth > NESTING_LIMIT)
        report_fatal(pp->diagnostics, cause.position, "macro calls are nested more than %d deep", NESTING_LIMIT);
    list_push(&pp->arena, &pp->contexts,
              (Context){.next = run.items, .end = run.items + run.count, .is_argument = true});
    pp->expansion_work += run.count;
    for (;;) {
        append_run(pp, out, take_plain_run(pp));
        check_size(pp, cause, out->count);
        const Context *context = current_context(pp);
        if (context->next == context->end)
            break;
        Token token = read_expanded(pp);
        if (token.kind == TOKEN_END)
            break;
        list_push(&pp->arena, out, token);
    }
    pp->contexts.count--;
    pp->argument_depth--;
}

static TokenRun expanded_argument(Preprocessor *pp, Call *call, uint32_t index)
{
    TokenRun written = written_argument(pp, call, index);
    Argument argument = pp->arguments.items[call->first_argument + index];
    if (!argument.has_macro)
        return written;
    if (!argument.is_expanded) {
        if (!call->expanded.capacity)
            call->expanded = take_buffer(pp);
        argument.expanded_start = call->expanded.count;
        expand_run(pp, call->name, written, &call->expanded);
        argument.expanded_end = call->expanded.count;
        argument.is_expanded = true;
        pp->arguments.items[call->first_argument + index] = argument;
    }
    uint32_t count = argument.expanded_end - argument.expanded_start;
    return (TokenRun){count ? call->expanded.items + argument.expanded_start : NULL, count};
}

/* The token that `pp->text` spells, or one of kind TOKEN_END if it spells none or several. */
static Token token_from_text(Preprocessor *pp, const Call *call, SourcePosition position)
{
    TokenKind kind;
    if (pp->text.length > REPLACEMENT_LIMIT)
        report_fatal(pp->diagnostics, call->name.position, "macro '%s' makes a token of more than %d bytes",
                     name_text(pp->names, call->name.name), REPLACEMENT_LIMIT);
    count_work(pp, call, (uint32_t)pp->text.length);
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

/* The name that two spell together, or NO_NAME if it would be a long one. */
static Name intern_joined(Names *names, Name left, Name right)
{
    enum { LONGEST_PART = 2 * BYTE_GROUP_SIZE };
    char text[2 * LONGEST_PART + BYTE_GROUP_SIZE];
    const NameEntry *parts[] = {&names->entries.items[left], &names->entries.items[right]};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); length += parts[i++]->length) {
        if (parts[i]->length >= LONGEST_PART)
            return NO_NAME;
        memcpy(text + length, parts[i]->text, BYTE_GROUP_SIZE);
        if (parts[i]->length >= BYTE_GROUP_SIZE)
            memcpy(text + length + BYTE_GROUP_SIZE, parts[i]->text + BYTE_GROUP_SIZE, BYTE_GROUP_SIZE);
    }
    return intern_padded(names, text, length);
}

static Token join_tokens(Preprocessor *pp, const Call *call, Token left, Token right)
{
    if (left.kind == TOKEN_IDENTIFIER && right.kind == TOKEN_IDENTIFIER) {
        Name name = intern_joined(pp->names, left.name, right.name);
        if (name)
            return (Token){TOKEN_IDENTIFIER, 0, name, left.position};
    }
    pp->text.length = 0;
    write_token(pp, &pp->text, left);
    write_token(pp, &pp->text, right);
    return token_from_text(pp, call, left.position);
}

/* Joins the token at `index` to the one before it. */
static void paste(Preprocessor *pp, const Call *call, TokenList *out, uint32_t index)
{
    Token *left = &out->items[index - 1], *right = left + 1;
    Token joined = join_tokens(pp, call, *left, *right);
    if (joined.kind == TOKEN_END) {
        if (!pp->options.is_assembly)
            report_error(pp->diagnostics, left->position, "pasting makes '%s', which is not a token", pp->text.text);
        right->flags &= ~TOKEN_AFTER_SPACE;
        return;
    }
    joined.flags = left->flags & TOKEN_AFTER_SPACE;
    *left = joined;
    if (--out->count > index)
        memmove(right, right + 1, (out->count - index) * sizeof *right);
}

static void substitute(Preprocessor *pp, Call *call, const Token *next, const Token *end, TokenList *out);

/* Appends what a parameter or __VA_OPT__ of the body stands for. */
static void add_operand(Preprocessor *pp, Call *call, const Token *token, SourcePosition position, bool is_pasted,
                        TokenList *out)
{
    uint32_t start = out->count;
    if (token->kind == TOKEN_PARAMETER) {
        TokenRun run = is_pasted ? written_argument(pp, call, token->name) : expanded_argument(pp, call, token->name);
        check_size(pp, call->name, (size_t)start + run.count);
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

/* Whether the first or last operand within a __VA_OPT__ that is not empty gives no token. A ## outside then joins
 * nothing to that end (C23 6.10.5.2). `step` leads inward from it. */
static bool has_empty_end(Preprocessor *pp, Call *call, const Token *option, int step)
{
    if (option->kind != TOKEN_OPTIONAL)
        return false;
    const Token *end = step > 0 ? option + 1 : option + option->name;
    for (const Token *token = end; token->kind == TOKEN_PARAMETER; token += step) {
        bool goes_on = step > 0 ? token->flags & TOKEN_PASTES : token - 1 > option && token[-1].flags & TOKEN_PASTES;
        bool is_pasted = goes_on || token != end;
        if ((is_pasted ? written_argument(pp, call, token->name) : expanded_argument(pp, call, token->name)).count > 0)
            return false;
        if (!goes_on)
            return true;
    }
    return false;
}

static bool is_operand(const Token *token)
{
    return token->kind >= TOKEN_PARAMETER && token->kind <= TOKEN_STRINGIFIED_OPTIONAL;
}

/* Copies the body's tokens, and the arguments for its parameters, up to the first that needs more care than that.
 * Returns where that is. */
static const Token *copy_plain_tokens(Preprocessor *pp, const Call *call, const Token *next, const Token *end,
                                      TokenList *out)
{
    list_reserve(&pp->arena, out, out->count + (size_t)(end - next));
    Token *copy = out->items + out->count;
    size_t spare_room = out->capacity - out->count - (size_t)(end - next);
    const SourcePosition mask = call->position_mask, shift = call->position_shift;
    for (; next < end && !(next->flags & TOKEN_PASTES); next++) {
        if (!is_operand(next)) {
            *copy = *next;
            copy++->position = (next->position & mask) + shift;
            continue;
        }
        if (next->kind != TOKEN_PARAMETER)
            break;
        const Argument *argument = &pp->arguments.items[call->first_argument + next->name];
        uint32_t count = argument->end - argument->start;
        if (argument->has_macro || count == 0 || count > spare_room)
            break;
        spare_room -= count;
        const Token *from = call->written.items + argument->start;
        *copy = *from;
        copy->flags = (uint16_t)((from->flags & ~SPACING) | (next->flags & TOKEN_AFTER_SPACE));
        for (copy++; --count > 0;)
            *copy++ = *++from;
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
        if (has_left_operand && !is_empty && has_empty_end(pp, call, next, 1)) {
            has_left_operand = false;
            spacing = TOKEN_AFTER_SPACE;
        }
        if (has_left_operand && out->items[start - 1].kind == ',' && token.kind == TOKEN_PARAMETER &&
            call->macro->is_variadic && token.name + 1 == call->macro->parameter_count) {
            /* GNU C: in `, ## __VA_ARGS__` nothing is pasted, and the comma goes when the arguments do. */
            out->count -= call->omits_variable_arguments;
            has_left_operand = false;
        } else if (!is_empty) {
            out->items[start].flags = (uint16_t)((out->items[start].flags & ~SPACING) | spacing);
            spacing = 0;
            if (has_left_operand)
                paste(pp, call, out, start);
        }
        follows_paste = precedes_paste;
        has_left_operand = precedes_paste && (has_left_operand || !is_empty);
        if (has_left_operand && !is_empty && has_empty_end(pp, call, next, -1)) {
            has_left_operand = false;
            spacing = TOKEN_AFTER_SPACE;
        }
        if (token.kind == TOKEN_OPTIONAL || token.kind == TOKEN_STRINGIFIED_OPTIONAL)
            next += token.name;
    }
}

TokenList replace_call(Preprocessor *pp, Call *call)
{
    const Macro *macro = call->macro;
    SourcePosition use = call->name.position;
    SourcePosition start = pp->expansion_work < TRAIL_WORK_LIMIT
                               ? add_expansion(pp->sources, call->name.name, macro->position, macro->length, use)
                               : NO_POSITION;
    call->position_mask = start ? UINT32_MAX : 0;
    call->position_shift = start ? start - macro->position : use;
    TokenList replacement = take_buffer(pp);
    substitute(pp, call, macro->body, macro->body + macro->token_count, &replacement);
    count_work(pp, call, replacement.count);
    return replacement;
}

TokenList expand_call_alone(Preprocessor *pp, Call *call)
{
    TokenList replacement = replace_call(pp, call), result = take_buffer(pp);
    bool was_active = call->macro->is_active;
    call->macro->is_active = true;
    if (replacement.count > 0)
        expand_run(pp, call->name, (TokenRun){replacement.items, replacement.count}, &result);
    call->macro->is_active = was_active;
    release_buffer(pp, replacement);
    return result;
}
