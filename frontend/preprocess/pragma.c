/* Pragmas. Those about the preprocessor or warnings are carried out here, those that change a program's meaning go on
 * to the parser, and the rest are ignored, as C17 6.10.6 asks. -E passes on all that a later compilation needs. */
#include "preprocess/state.h"

/* What is inside a plain string token, or NULL. */
static const char *string_content(Preprocessor *pp, Token token)
{
    const char *spelling = name_text(pp->names, token.name);
    return token.kind == TOKEN_STRING && spelling[0] == '"'
               ? arena_string(&pp->arena, spelling + 1, strlen(spelling) - 2)
               : NULL;
}

static const char *read_string_operand(Preprocessor *pp, Lexer *lexer)
{
    Token token = lex_token(lexer);
    const char *content = string_content(pp, token.kind == '(' ? lex_token(lexer) : token);
    return content ? content : "";
}

static void push_macro(Preprocessor *pp, Name name)
{
    uint32_t *latest = table_slot(&pp->arena, &pp->latest_saved_macros, name);
    list_push(&pp->arena, &pp->saved_macros, (SavedMacro){find_macro(pp, name), *latest});
    *latest = pp->saved_macros.count;
}

static void pop_macro(Preprocessor *pp, Name name)
{
    uint32_t *latest = table_slot(&pp->arena, &pp->latest_saved_macros, name);
    if (!*latest)
        return;
    SavedMacro saved = pp->saved_macros.items[*latest - 1];
    *latest = saved.earlier;
    set_macro(pp, name, saved.macro);
}

typedef enum { PRAGMA_CONSUMED, PRAGMA_FOR_LATER_RUN, PRAGMA_FOR_PARSER } PragmaFate;

/* Each of the words has a space on both sides. */
static bool is_among(Preprocessor *pp, Token token, const char *words)
{
    return strstr(words, arena_format(&pp->arena, " %s ", name_text(pp->names, token.name))) != NULL;
}

static PragmaFate run_gcc_pragma(Preprocessor *pp, Lexer *lexer, SourcePosition position)
{
    Token name = lex_token(lexer);
    if (is_named(pp, name, "system_header")) {
        Inclusion *inclusion = &list_last(&pp->inclusions);
        Location here = locate(pp->sources, lexer_position(&pp->lexer));
        if (inclusion->header)
            mark_line(pp->sources, lexer_position(&pp->lexer), here.line + 1, NULL, true);
    } else if (is_named(pp, name, "error")) {
        report_error(pp->diagnostics, position, "%s", read_string_operand(pp, lexer));
    } else if (is_named(pp, name, "warning")) {
        report_warning(pp->diagnostics, position, "%s", read_string_operand(pp, lexer));
    } else {
        if (is_named(pp, name, "diagnostic")) {
            Token action = lex_token(lexer);
            control_warnings(pp, action, read_string_operand(pp, lexer), position);
        }
        return is_among(pp, name, " visibility optimize target push_options pop_options reset_options ")
                   ? PRAGMA_FOR_PARSER
                   : PRAGMA_FOR_LATER_RUN;
    }
    return PRAGMA_CONSUMED;
}

static PragmaFate run_own_pragma(Preprocessor *pp, Lexer lexer)
{
    Token name = lex_token(&lexer);
    if (is_named(pp, name, "defers"))
        read_deferred_prefix(pp, lexer);
    else if (is_named(pp, name, "declares"))
        read_declared_names(pp, lexer);
    else
        return PRAGMA_FOR_LATER_RUN;
    return PRAGMA_CONSUMED;
}

static PragmaFate act_on_pragma(Preprocessor *pp, Lexer lexer, SourcePosition position)
{
    Token name = lex_token(&lexer);
    if (is_named(pp, name, "GCC"))
        return run_gcc_pragma(pp, &lexer, position);
    if (is_named(pp, name, "mcc"))
        return run_own_pragma(pp, lexer);
    if (is_named(pp, name, "once"))
        *table_slot(&pp->arena, &pp->once_only, list_last(&pp->inclusions).file->identity) = true;
    else if (is_named(pp, name, "push_macro"))
        push_macro(pp, intern_text(pp->names, read_string_operand(pp, &lexer)));
    else if (is_named(pp, name, "pop_macro"))
        pop_macro(pp, intern_text(pp->names, read_string_operand(pp, &lexer)));
    else if (is_among(pp, name, " STDC pack weak redefine_extname scalar_storage_order "))
        return PRAGMA_FOR_PARSER;
    else
        return PRAGMA_FOR_LATER_RUN;
    return PRAGMA_CONSUMED;
}

void run_pragma(Preprocessor *pp, Lexer *lexer, SourcePosition position)
{
    PragmaFate fate = act_on_pragma(pp, *lexer, position);
    if (fate == PRAGMA_CONSUMED || (fate == PRAGMA_FOR_LATER_RUN && !pp->keeps_every_pragma) ||
        list_last(&pp->inclusions).gives_only_macros) {
        skip_line(lexer);
        return;
    }
    TokenList tokens = take_buffer(pp);
    list_push(&pp->arena, &tokens, (Token){.kind = TOKEN_PRAGMA, .position = position});
    do {
        Token token = lex_token(lexer);
        token.flags |= tokens.count == 1 ? TOKEN_NEVER_EXPANDS | TOKEN_AFTER_SPACE : TOKEN_NEVER_EXPANDS;
        list_push(&pp->arena, &tokens, token);
    } while (list_last(&tokens).kind != TOKEN_LINE_END);
    push_tokens(pp, tokens, NULL);
}
