/* Directives (C17 6.10): telling them apart, conditional groups, #line and #error. A skipped group is scanned line by
 * line without making tokens. */
#include "preprocess/literal.h"
#include "preprocess/state.h"

static Directive directive_named(const Preprocessor *pp, Token token)
{
    return token.kind == TOKEN_IDENTIFIER && token.name < pp->word_limit ? pp->words[token.name].directive
                                                                         : NO_DIRECTIVE;
}

Name read_macro_name(Preprocessor *pp)
{
    Token token = lex_token(&pp->lexer);
    if (token.kind == TOKEN_IDENTIFIER && token.name != pp->defined)
        return token.name;
    report_error(pp->diagnostics, token.position,
                 token.name == pp->defined ? "'defined' cannot be a macro name" : "expected a macro name");
    skip_line(&pp->lexer);
    return NO_NAME;
}

void expect_line_end(Preprocessor *pp)
{
    if (pp->contexts.count == 0 && *pp->lexer.next == '\n')
        return;
    Token token = read_unexpanded(pp);
    if (token.kind != TOKEN_LINE_END)
        report_named_warning(pp->diagnostics, token.position, "extra-tokens", "extra tokens at the end of a directive");
}

/* Drops what is left of a directive, which may be in the middle of a macro's replacement. */
static void finish_line(Preprocessor *pp)
{
    while (pp->contexts.count > 0)
        read_unexpanded(pp);
    if (*pp->lexer.next != '\n')
        skip_line(&pp->lexer);
}

/* The X of an `#if !defined X` or `#if !defined(X)` that tests nothing else. */
static Name negated_macro(const Preprocessor *pp)
{
    Lexer ahead = pp->lexer;
    if (lex_token(&ahead).kind != '!' || lex_token(&ahead).name != pp->defined)
        return NO_NAME;
    Token name = lex_token(&ahead);
    if (name.kind == '(') {
        name = lex_token(&ahead);
        lex_token(&ahead);
    }
    return lex_token(&ahead).kind == TOKEN_LINE_END ? name.name : NO_NAME;
}

static bool is_group_taken(Preprocessor *pp, Directive directive)
{
    if (directive == DIRECTIVE_IF || directive == DIRECTIVE_ELIF)
        return evaluate_condition(pp);
    bool is_taken = directive == DIRECTIVE_ELSE || (find_macro(pp, read_macro_name(pp)) != NULL) ==
                                                       (directive == DIRECTIVE_IFDEF || directive == DIRECTIVE_ELIFDEF);
    expect_line_end(pp);
    return is_taken;
}

static void open_condition(Preprocessor *pp, Directive directive, SourcePosition position)
{
    Condition condition = {.position = position};
    if (position == list_last(&pp->inclusions).first_token && directive != DIRECTIVE_IFDEF) {
        Lexer ahead = pp->lexer;
        condition.guard = directive == DIRECTIVE_IF ? negated_macro(pp) : lex_token(&ahead).name;
    }
    list_push(&pp->arena, &pp->conditions, condition);
}

static void close_condition(Preprocessor *pp)
{
    Name guard = list_pop(&pp->conditions).guard;
    expect_line_end(pp);
    Header *header = list_last(&pp->inclusions).header;
    if (guard && header) {
        Lexer ahead = pp->lexer;
        ahead.in_directive = false;
        skip_blanks(&ahead);
        if (ahead.next >= ahead.end)
            header->guard = guard;
    }
}

/* Finds the #elif, #else or #endif that ends the present group, or NO_DIRECTIVE at the end of the file. */
static Directive skip_group(Preprocessor *pp, SourcePosition *position)
{
    Lexer *lexer = &pp->lexer;
    for (uint32_t depth = 0; lexer->next < lexer->end; skip_line(lexer)) {
        lexer->next++;
        char first = skip_blanks(lexer);
        *position = lexer_position(lexer);
        if ((first != '#' && first != '%') || lex_token(lexer).kind != '#')
            continue;
        first = skip_blanks(lexer);
        Directive directive = first == 'i' || first == 'e' ? directive_named(pp, lex_token(lexer)) : NO_DIRECTIVE;
        if (directive == NO_DIRECTIVE || directive > DIRECTIVE_ENDIF)
            continue;
        if (directive <= DIRECTIVE_IFNDEF)
            depth++;
        else if (depth == 0)
            return directive;
        else if (directive == DIRECTIVE_ENDIF)
            depth--;
    }
    return NO_DIRECTIVE;
}

/* Acts on a directive from #if to #endif, and on those that follow it, until text is to be read again. */
static void run_conditional(Preprocessor *pp, Directive directive, SourcePosition position)
{
    if (directive <= DIRECTIVE_IFNDEF) {
        open_condition(pp, directive, position);
    } else if (pp->conditions.count == list_last(&pp->inclusions).condition_count) {
        report_error(pp->diagnostics, position, "this directive has no #if");
        return;
    }
    for (; directive != DIRECTIVE_ENDIF; directive = skip_group(pp, &position)) {
        Condition *condition = &list_last(&pp->conditions);
        if (directive == NO_DIRECTIVE)
            return;
        if (condition->has_else)
            report_error(pp->diagnostics, position, "only #endif can follow #else");
        condition->has_else |= directive == DIRECTIVE_ELSE;
        if (directive > DIRECTIVE_IFNDEF)
            condition->guard = NO_NAME;
        if (!condition->was_taken && is_group_taken(pp, directive)) {
            condition->was_taken = true;
            return;
        }
        finish_line(pp);
    }
    close_condition(pp);
}

/* `#line 5 "path"`, or the marker `# 5 "path" flags` that -E writes, in which flag 3 means a system header. */
static void set_line(Preprocessor *pp, Token number, bool is_marker)
{
    uint64_t line = number.kind == TOKEN_NUMBER ? 0 : UINT64_MAX;
    for (const char *digit = name_text(pp->names, number.name); *digit && line <= INT32_MAX; digit++)
        line = *digit >= '0' && *digit <= '9' ? line * 10 + (uint64_t)(*digit - '0') : UINT64_MAX;
    if (line > INT32_MAX) {
        report_error(pp->diagnostics, number.position, "#line needs a decimal number of at most 2147483647");
        return;
    }
    Token path = read_expanded(pp);
    bool has_path = path.kind != TOKEN_LINE_END;
    if (has_path && (path.kind != TOKEN_STRING || name_text(pp->names, path.name)[0] != '"')) {
        report_error(pp->diagnostics, path.position, "#line needs a plain string for the file name");
        return;
    }
    bool is_system = !(is_marker && has_path) && locate(pp->sources, lexer_position(&pp->lexer)).is_system;
    for (Token flag; is_marker && (flag = read_unexpanded(pp)).kind == TOKEN_NUMBER;)
        is_system |= strcmp(name_text(pp->names, flag.name), "3") == 0;
    expect_line_end(pp);
    finish_line(pp);
    pp->text.length = 0;
    if (has_path)
        read_string_literal(pp->diagnostics, name_text(pp->names, path.name), path.position, ENCODING_PLAIN, &pp->text);
    mark_line(pp->sources, lexer_position(&pp->lexer), (uint32_t)line, has_path ? output_text(&pp->text) : NULL,
              is_system);
}

static void report_user_message(Preprocessor *pp, Directive directive, SourcePosition position)
{
    pp->text.length = 0;
    for (Token token; (token = lex_token(&pp->lexer)).kind != TOKEN_LINE_END;) {
        if (token.flags & TOKEN_AFTER_SPACE)
            write_char(&pp->text, ' ');
        write_token(pp, &pp->text, token);
    }
    if (directive == DIRECTIVE_ERROR)
        report_error(pp->diagnostics, position, "#error%s", output_text(&pp->text));
    else
        report_named_warning(pp->diagnostics, position, "cpp", "#warning%s", output_text(&pp->text));
}

static void refuse_directive(Preprocessor *pp, Token name)
{
#define X(directive, spelling) spelling,
    static const char spellings[][16] = {DIRECTIVES(X)};
#undef X
    Suggestion suggestion = {.wanted = token_text(pp->names, name)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        consider_spelling(&suggestion, spellings[i]);
    if (suggestion.best)
        report_error(pp->diagnostics, name.position, "unknown directive #%s; did you mean #%s?", suggestion.wanted,
                     suggestion.best);
    else
        report_error(pp->diagnostics, name.position, "unknown directive #%s", suggestion.wanted);
}

/* Returns false for a comment of assembly, which stays as it is. */
static bool run_directive(Preprocessor *pp, SourcePosition position)
{
    Token name = lex_token(&pp->lexer);
    Directive directive = directive_named(pp, name);
    switch (directive) {
    case DIRECTIVE_DEFINE: define_macro(pp); break;
    case DIRECTIVE_UNDEF: remove_macro(pp, position); break;
    case DIRECTIVE_INCLUDE:
    case DIRECTIVE_INCLUDE_NEXT: include_header(pp, directive == DIRECTIVE_INCLUDE_NEXT); return true;
    case DIRECTIVE_LINE: set_line(pp, read_expanded(pp), false); break;
    case DIRECTIVE_ERROR:
    case DIRECTIVE_WARNING: report_user_message(pp, directive, position); break;
    case DIRECTIVE_PRAGMA: run_pragma(pp, &pp->lexer, position); return true;
    case DIRECTIVE_IDENT: break;
    case NO_DIRECTIVE:
        if (pp->options.is_assembly)
            return false;
        if (name.kind == TOKEN_NUMBER)
            set_line(pp, name, true);
        else if (name.kind != TOKEN_LINE_END)
            refuse_directive(pp, name);
        break;
    default: run_conditional(pp, directive, position); break;
    }
    finish_line(pp);
    return true;
}

/* Returns false at the end of the main file. */
static bool leave_text(Preprocessor *pp)
{
    const Inclusion *inclusion = &list_last(&pp->inclusions);
    while (pp->conditions.count > inclusion->condition_count)
        report_error(pp->diagnostics, list_pop(&pp->conditions).position, "this conditional has no #endif");
    if (pp->inclusions.count == 1)
        return false;
    if (pp->options.is_preprocessed) /* only the built-in declarations were wanted */
        pp->macros.count = pp->plain_lookup_limit = 0;
    pp->lexer = list_pop(&pp->inclusions).outer;
    pp->lexer.in_directive = false;
    return true;
}

static Token lex_after_directive(Preprocessor *pp)
{
    bool discards_text = list_last(&pp->inclusions).gives_only_macros;
    if (pp->defers_text && !discards_text)
        defer_text(pp);
    Token token = lex_token(&pp->lexer);
    while (discards_text && !needs_directive_reader(token))
        token = lex_token(&pp->lexer);
    return token;
}

Token read_past_directives(Preprocessor *pp, Token token)
{
    for (; needs_directive_reader(token); token = lex_after_directive(pp)) {
        if (token.kind == TOKEN_END) {
            if (!leave_text(pp))
                break;
            continue;
        }
        const char *after_hash = pp->lexer.next;
        pp->lexer.in_directive = true;
        bool is_directive = run_directive(pp, token.position);
        pp->lexer.in_directive = false;
        if (!is_directive) {
            pp->lexer.next = after_hash;
            break;
        }
        if (pp->contexts.count > 0) /* a pragma to hand on */
            return read_unexpanded(pp);
    }
    return token;
}
