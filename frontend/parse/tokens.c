/* The parser's view of the token stream, and its recovery from errors. */
#include "parse/parser.h"

#include <stdlib.h>

__attribute__((noinline)) static void fetch_batch(Parser *parser)
{
    parser->next = parser->batch;
    if (parser->is_replaying) {
        parser->batch[0] = (Token){.kind = TOKEN_END, .position = here(parser)};
        parser->end = parser->batch + 1;
        return;
    }
    for (;; obey_pragma(parser)) {
        parser->end = read_tokens(parser->sema.preprocessor, parser->batch, parser->batch + TOKEN_BATCH_SIZE);
        if (parser->batch[0].kind != TOKEN_PRAGMA)
            return;
    }
}

static inline const Token *peek(Parser *parser)
{
    if (parser->next == parser->end)
        fetch_batch(parser);
    return parser->next;
}

static const int8_t brace_steps[TOKEN_KIND_COUNT] = {['{'] = 1, ['}'] = -1};

void step_token(Parser *parser)
{
    parser->brace_depth += brace_steps[parser->token.kind];
    parser->previous = parser->token;
    parser->token = *peek(parser);
    parser->next++;
}

Token look_ahead(Parser *parser) { return *peek(parser); }

void replay_tokens(Parser *parser, const Token *tokens, uint32_t count)
{
    parser->is_replaying = true;
    parser->next = tokens;
    parser->end = count ? tokens + count : tokens;
    step_token(parser);
}

void save_body(Parser *parser, Body *body)
{
    list_push(NULL, &parser->saved_tokens, parser->token);
    for (int32_t depth = 1; depth > 0;) {
        const Token *next = peek(parser);
        if (next->kind == TOKEN_END)
            report_fatal(parser->sema.diagnostics, here(parser), "this '{' is never closed");
        for (; next != parser->end && depth > 0; next++)
            depth += brace_steps[next->kind];
        uint32_t count = (uint32_t)(next - parser->next);
        list_reserve(NULL, &parser->saved_tokens, parser->saved_tokens.count + count);
        memcpy(parser->saved_tokens.items + parser->saved_tokens.count, parser->next, count * sizeof(Token));
        parser->saved_tokens.count += count;
        parser->next = next;
    }
    parser->token = list_last(&parser->saved_tokens);
    parser->brace_depth++;
    body->token_count = parser->saved_tokens.count;
    body->tokens = take_from(parser, &parser->saved_tokens, 0);
    step_token(parser);
}

static SourcePosition end_of_previous(const Parser *parser)
{
    Token previous = parser->previous;
    if (previous.position >= FIRST_EXPANSION_POSITION || previous.position == NO_POSITION)
        return previous.position;
    /* A pasted or stringified token may be longer than the text at its position. */
    Location location = locate(parser->sema.diagnostics->sources, previous.position);
    size_t length = strlen(token_text(parser->sema.names, previous));
    return previous.position + (location.column - 1 + length <= location.line_length ? (uint32_t)length : 0);
}

void fail_wanting(Parser *parser, const char *what)
{
    if (is_at(parser, TOKEN_END))
        report_fatal(parser->sema.diagnostics, end_of_previous(parser), "expected %s at the end of the file", what);
    fail(&parser->sema, here(parser), "expected %s before '%s'", what, token_text(parser->sema.names, parser->token));
}

/* A semicolon left off the end of a line is the commonest slip, and reading goes on as if it were there. */
void report_missing(Parser *parser, TokenKind kind)
{
    if (kind != ';' || !(parser->token.flags & TOKEN_STARTS_LINE || is_at(parser, '}')))
        fail_wanting(parser, arena_format(parser->sema.arena, "'%s'", token_kind_text(kind)));
    report_error(parser->sema.diagnostics, end_of_previous(parser), "expected ';' after '%s'",
                 token_text(parser->sema.names, parser->previous));
}

void fail_nesting(Parser *parser)
{
    report_fatal(parser->sema.diagnostics, here(parser), "nested too deeply: the limit is %d levels", NESTING_LIMIT);
}

void skip_bracketed(Parser *parser)
{
    uint32_t depth = 0;
    do {
        if (is_at(parser, TOKEN_END))
            fail_wanting(parser, "a closing bracket");
        int kind = advance(parser).kind;
        depth += (kind == '(' || kind == '[' || kind == '{') - (kind == ')' || kind == ']' || kind == '}');
    } while (depth > 0);
}

void *take_items(Arena *arena, const void *items, uint32_t *count, uint32_t mark, size_t item_size)
{
    size_t size = (*count - mark) * item_size;
    *count = mark;
    return size ? arena_copy(arena, (const char *)items + mark * item_size, size) : NULL;
}

void release_stacks(Parser *parser)
{
    void *stacks[] = {parser->arguments.items,   parser->parameters.items, parser->members.items,
                      parser->derivations.items, parser->parts.items,      parser->levels.items,
                      parser->saved_tokens.items};
    for (size_t i = 0; i < COUNT_OF(stacks); i++)
        free(stacks[i]);
    output_free(&parser->text);
}

/* Steps past the end of the broken item: its semicolon or closing brace, and any `else` parts after that. Within
 * the header of a `for`, that many semicolons are still to come. */
static void skip_item(Parser *parser, int32_t brace_depth, unsigned header_semicolons)
{
    while (!is_at(parser, TOKEN_END) && !(is_at(parser, '}') && parser->brace_depth <= brace_depth)) {
        int kind = advance(parser).kind;
        bool ends_block =
            kind == '}' && (parser->token.flags & TOKEN_STARTS_LINE || parser->token.kind >= TOKEN_FIRST_KEYWORD);
        if (parser->brace_depth > brace_depth)
            continue;
        if (kind == ')' && (is_word(parser->token) || is_at(parser, '{'))) /* the header has ended early */
            header_semicolons = 0;
        if (kind == ';' && header_semicolons > 0)
            header_semicolons--;
        else if ((kind == ';' || ends_block) && !is_at(parser, TOKEN_ELSE))
            break;
    }
}

void parse_items(Parser *parser, void (*parse_item)(Parser *))
{
    Sema *sema = &parser->sema;
    const Surroundings around = parser->around;
    const int32_t brace_depth = parser->brace_depth;
    const uint32_t scope_count = sema->scopes.count, argument_count = parser->arguments.count,
                   parameter_count = parser->parameters.count, derivation_count = parser->derivations.count,
                   part_count = parser->parts.count, level_count = parser->levels.count;
    const bool is_constant_context = sema->is_constant_context;
    Entity *const function = sema->function;
    jmp_buf recovery, *const outer = sema->recovery;
    if (setjmp(recovery)) {
        skip_item(parser, brace_depth, around.header_semicolons ? 0 : parser->around.header_semicolons);
        while (sema->scopes.count > scope_count)
            close_name_scope(sema);
        parser->around = around;
        parser->arguments.count = argument_count;
        parser->parameters.count = parameter_count;
        parser->derivations.count = derivation_count;
        parser->parts.count = part_count;
        parser->levels.count = level_count;
        parser->sizes = NULL;
        sema->is_constant_context = is_constant_context;
        sema->function = function;
    }
    sema->recovery = &recovery;
    while (!is_at(parser, '}') && !is_at(parser, TOKEN_END))
        parse_item(parser);
    sema->recovery = outer;
}
