/* Macro definitions (C17 6.10.3): recording them, and turning their text into a body ready for substitution. */
#include "preprocess/state.h"

/* The table runs well ahead of the names in use, so that find_macro seldom gets here. */
Macro *find_macro_slowly(Preprocessor *pp, Name name)
{
    if (name >= pp->macros.count) {
        uint32_t count = name + 1024;
        list_reserve(NULL, &pp->macros, count);
        memset(pp->macros.items + pp->macros.count, 0, (count - pp->macros.count) * sizeof(Macro *));
        pp->macros.count = count;
    }
    if (pp->resumption)
        return macro_before_changes(pp, name, pp->macros.items[name]);
    pp->plain_lookup_limit = pp->macros.count;
    return pp->macros.items[name];
}

bool is_macro_defined(Preprocessor *pp, Name name) { return find_macro(pp, name) != NULL; }

void set_macro(Preprocessor *pp, Name name, Macro *macro)
{
    note_macro_change(pp, name, find_macro(pp, name));
    pp->macros.items[name] = macro;
}

typedef struct {
    Preprocessor *pp;
    Lexer lexer;
    Macro *macro;
    Name parameters[PARAMETER_LIMIT];
    TokenList body;
} MacroReader;

/* `parameter_places` is never cleared, so what it says is checked. */
static int parameter_index(const MacroReader *reader, Token token)
{
    if (token.kind != TOKEN_IDENTIFIER || token.name >= reader->pp->parameter_places.count)
        return -1;
    int index = reader->pp->parameter_places.items[token.name];
    return index < reader->macro->parameter_count && reader->parameters[index] == token.name ? index : -1;
}

static void add_parameter(MacroReader *reader, Name name)
{
    Preprocessor *pp = reader->pp;
    if (name >= pp->parameter_places.count) {
        list_reserve(&pp->arena, &pp->parameter_places, (size_t)name + 1);
        memset(pp->parameter_places.items + pp->parameter_places.count, 0,
               (name + 1 - pp->parameter_places.count) * sizeof(uint16_t));
        pp->parameter_places.count = name + 1;
    }
    pp->parameter_places.items[name] = reader->macro->parameter_count;
    reader->parameters[reader->macro->parameter_count++] = name;
}

static bool refuse(const MacroReader *reader, Token token, const char *message)
{
    report_error(reader->pp->diagnostics, token.position, "%s", message);
    return false;
}

static bool read_parameters(MacroReader *reader)
{
    Macro *macro = reader->macro;
    lex_token(&reader->lexer);
    for (Token token = lex_token(&reader->lexer); token.kind != ')' || macro->parameter_count > 0;
         token = lex_token(&reader->lexer)) {
        if (macro->parameter_count == PARAMETER_LIMIT)
            return refuse(reader, token, "a macro has more than 1024 parameters");
        if (token.kind != TOKEN_IDENTIFIER && token.kind != TOKEN_ELLIPSIS)
            return refuse(reader, token, "expected the name of a macro parameter");
        if (parameter_index(reader, token) >= 0)
            return refuse(reader, token, "duplicate macro parameter");
        add_parameter(reader, token.name ? token.name : reader->pp->variable_arguments);
        if (token.name)
            token = lex_token(&reader->lexer);
        macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
        if (macro->is_variadic)
            token = lex_token(&reader->lexer);
        if (token.kind == ')')
            break;
        if (token.kind != ',' || macro->is_variadic)
            return refuse(reader, token, "expected ')' at the end of the macro's parameters");
    }
    return true;
}

static bool read_replacement(MacroReader *reader, TokenKind closer);

/* Adds the token, recognising a parameter or __VA_OPT__ and any # before it. */
static bool add_body_token(MacroReader *reader, Token token, bool is_within_option)
{
    Preprocessor *pp = reader->pp;
    bool is_stringified = token.kind == '#' && reader->macro->is_function_like;
    Lexer before_operand = reader->lexer;
    Token operand = is_stringified ? lex_token(&reader->lexer) : token;
    bool is_option = operand.name == pp->variable_option && reader->macro->is_variadic;
    int index = parameter_index(reader, operand);
    if (index >= 0) {
        token.kind = is_stringified ? TOKEN_STRINGIFIED_PARAMETER : TOKEN_PARAMETER;
        token.name = (Name)index;
    } else if (is_option) {
        token.kind = is_stringified ? TOKEN_STRINGIFIED_OPTIONAL : TOKEN_OPTIONAL;
    } else if (is_stringified) {
        if (!pp->options.is_assembly)
            return refuse(reader, token, "'#' is not followed by a macro parameter");
        reader->lexer = before_operand;
    }
    list_push(&pp->arena, &reader->body, token);
    if (!is_option)
        return true;
    if (is_within_option)
        return refuse(reader, operand, "__VA_OPT__ cannot be nested");
    if (lex_token(&reader->lexer).kind != '(')
        return refuse(reader, operand, "expected '(' after __VA_OPT__");
    uint32_t start = reader->body.count;
    bool is_valid = read_replacement(reader, ')');
    reader->body.items[start - 1].name = reader->body.count - start;
    return is_valid;
}

static bool read_replacement(MacroReader *reader, TokenKind closer)
{
    uint32_t start = reader->body.count, last = start;
    for (int depth = 0;;) {
        Token token = lex_token(&reader->lexer);
        bool is_empty = reader->body.count == start;
        bool is_closer = token.kind == closer && (closer != ')' || depth == 0);
        if (is_closer ? !is_empty && reader->body.items[last].flags & TOKEN_PASTES
                      : is_empty && token.kind == TOKEN_PASTE)
            return refuse(reader, token, "'##' cannot appear at either end of a macro's replacement");
        if (is_closer)
            return true;
        if (token.kind == TOKEN_LINE_END)
            return refuse(reader, token, "expected ')' at the end of __VA_OPT__");
        depth += (token.kind == '(') - (token.kind == ')');
        if (is_empty)
            token.flags = 0;
        if (token.kind == TOKEN_PASTE) {
            reader->body.items[last].flags |= TOKEN_PASTES;
            reader->macro->has_paste = true;
            continue;
        }
        last = reader->body.count;
        if (!add_body_token(reader, token, closer == ')'))
            return false;
    }
}

void read_macro_body(Preprocessor *pp, Macro *macro)
{
    MacroReader reader;
    reader.pp = pp;
    reader.lexer = pp->lexer;
    reader.macro = macro;
    reader.body = take_buffer(pp);
    start_lexer(&reader.lexer, macro->text, macro->text + macro->length, macro->position);
    reader.lexer.in_directive = true;
    if ((!macro->is_function_like || read_parameters(&reader)) && read_replacement(&reader, TOKEN_LINE_END))
        macro->token_count = reader.body.count;
    macro->body = arena_copy(&pp->arena, reader.body.items, macro->token_count * sizeof(Token));
    list_push(&pp->arena, &pp->spare_buffers, reader.body);
}

static bool are_alike(Preprocessor *pp, Macro *old, const Macro *new)
{
    if (old->computed)
        return false;
    if (!old->body)
        read_macro_body(pp, old);
    if (old->token_count != new->token_count || old->parameter_count != new->parameter_count ||
        old->is_function_like != new->is_function_like || old->is_variadic != new->is_variadic)
        return false;
    for (uint32_t i = 0; i < old->token_count; i++)
        if (memcmp(&old->body[i], &new->body[i], offsetof(Token, position)) != 0)
            return false;
    return true;
}

Macro *read_definition(Preprocessor *pp, Lexer *lexer)
{
    Macro *macro = arena_take(&pp->arena, sizeof *macro);
    *macro = (Macro){
        .text = lexer->next, .position = lexer_position(lexer), .is_function_like = *skip_splices(lexer->next) == '('};
    skip_line(lexer);
    macro->length = (uint32_t)(lexer->next - macro->text);
    return macro;
}

static bool is_definition_ignored(const Preprocessor *pp, Name name)
{
    if (list_last(&pp->inclusions).file != pp->built_in)
        return pp->options.is_preprocessed; /* -dD leaves definitions in text that has been expanded already */
    return pp->options.has_only_standard_macros && !survives_undef(name_text(pp->names, name));
}

void define_macro(Preprocessor *pp)
{
    Name name = read_macro_name(pp);
    if (!name || is_definition_ignored(pp, name))
        return;
    Macro *macro = read_definition(pp, &pp->lexer), *old = find_macro(pp, name);
    set_macro(pp, name, macro);
    if (pp->definition_printer)
        print_macro_change(pp->definition_printer, name, macro, macro->position);
    if (list_last(&pp->inclusions).file->is_system)
        return;
    read_macro_body(pp, macro);
    if (old && !are_alike(pp, old, macro)) {
        uint32_t length = name_length(pp->names, name);
        report_named_warning(pp->diagnostics, macro->position - length, "macro-redefined", "'%s' macro redefined",
                             name_text(pp->names, name));
        if (!old->computed)
            report_note(pp->diagnostics, old->position - length, "the previous definition is here");
    }
}

void remove_macro(Preprocessor *pp, SourcePosition position)
{
    Name name = read_macro_name(pp);
    set_macro(pp, name, NULL);
    if (pp->definition_printer && name)
        print_macro_change(pp->definition_printer, name, NULL, position);
    expect_line_end(pp);
}
