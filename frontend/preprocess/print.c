/* The preprocessor's results as text (-E, -dD and -dM). Line markers follow gcc's form, since ccache and distcc read
 * them: flag 1 enters a header, 2 returns from one, and 3 marks a system header. */
#include "preprocess/state.h"

enum { MOST_BLANK_LINES = 8 };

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

struct Printer {
    Preprocessor *pp;
    Output *out;
    bool has_line_markers;
    const SourceFile *file;
    const char *path;
    uint32_t line, entered_count;
    bool is_system, needs_new_line;
};

static void end_line(Printer *printer)
{
    if (printer->out->length > 0 && printer->out->text[printer->out->length - 1] != '\n') {
        write_char(printer->out, '\n');
        printer->line++;
    }
}

static void write_marker(Printer *printer, Location at, const char *flag)
{
    end_line(printer);
    write_text(printer->out, "# ");
    write_unsigned(printer->out, at.line);
    write_text(printer->out, " \"");
    write_escaped(printer->out, at.path);
    write_char(printer->out, '"');
    write_text(printer->out, flag);
    write_text(printer->out, at.is_system ? " 3\n" : "\n");
    printer->file = at.file;
    printer->path = at.path;
    printer->line = at.line;
    printer->is_system = at.is_system;
}

static void return_to(Printer *printer, const SourceFile *file)
{
    while (printer->file && printer->file != file && printer->file->included_from) {
        Location at = locate(printer->pp->sources, printer->file->included_from);
        at.line++;
        write_marker(printer, at, " 2");
    }
}

/* Even a header that gave no token is named, so that whoever reads the markers learns of every file. */
static void announce_headers(Printer *printer)
{
    while (printer->entered_count < printer->pp->entered.count) {
        SourceFile *file = printer->pp->entered.items[printer->entered_count++];
        return_to(printer, locate(printer->pp->sources, file->included_from).file);
        write_marker(printer, (Location){.path = file->path, .line = 1, .is_system = file->is_system, .file = file},
                     file->included_from ? " 1" : "");
    }
}

static void move_to_line(Printer *printer, Location at)
{
    end_line(printer);
    if (printer->has_line_markers) {
        announce_headers(printer);
        return_to(printer, at.file);
        if (at.path != printer->path || at.line - printer->line > MOST_BLANK_LINES ||
            at.is_system != printer->is_system)
            write_marker(printer, at, "");
        for (; printer->line < at.line; printer->line++)
            write_char(printer->out, '\n');
    }
}

static void start_line(Printer *printer, SourcePosition position)
{
    Location at = locate(printer->pp->sources, position);
    move_to_line(printer, at);
    for (const char *indent = at.line_text; *indent == ' ' || *indent == '\t'; indent++)
        write_char(printer->out, *indent);
}

/* A quick answer for most pairs of tokens, in either order. */
static bool keeps_apart(Token token, Token other)
{
    bool is_punctuator = token.kind > TOKEN_STRINGIFIED_OPTIONAL;
    return token.kind == '(' || token.kind == ')' || token.kind == ',' || token.kind == ';' ||
           (is_punctuator && other.kind == TOKEN_IDENTIFIER);
}

/* Whether the last token written, which starts at `start` in the output, would swallow the start of `token`. */
static bool would_join(Printer *printer, Token last, size_t start, Token token)
{
    if (keeps_apart(last, token) || keeps_apart(token, last))
        return false;
    Output *out = printer->out;
    size_t end = out->length;
    TokenKind kind;
    write_token(printer->pp, out, token);
    const char *text = output_text(out) + start;
    bool starts_comment = text[0] == '/' && (text[1] == '/' || text[1] == '*');
    bool may_start_ellipsis = text[0] == '.' && text[1] == '.' && token.position != last.position + 1;
    bool joins = starts_comment || may_start_ellipsis || measure_token(&printer->pp->lexer, text, &kind) > end - start;
    out->length = end;
    return joins;
}

void write_preprocessed(Preprocessor *pp, Output *out, bool has_line_markers, bool keeps_definitions)
{
    Printer printer = {.pp = pp, .out = out, .has_line_markers = has_line_markers, .needs_new_line = true};
    pp->definition_printer = keeps_definitions ? &printer : NULL;
    pp->keeps_every_pragma = true;
    Token last = {0};
    size_t last_start = out->length;
    for (Token token; (token = read_expanded(pp)).kind != TOKEN_END;) {
        /* The built-in declarations are left out, since whatever compiles the text has its own. */
        if (token.kind == TOKEN_LINE_END || list_last(&pp->inclusions).file == pp->built_in) {
            printer.needs_new_line = true;
            continue;
        }
        if (printer.needs_new_line || token.flags & TOKEN_STARTS_LINE || token.kind == TOKEN_PRAGMA) {
            start_line(&printer, token.position);
            if (token.kind == '#' && !pp->options.is_assembly) /* it must not look like a directive */
                write_char(out, ' ');
        } else if (token.flags & TOKEN_AFTER_SPACE || would_join(&printer, last, last_start, token)) {
            write_char(out, ' ');
        }
        printer.needs_new_line = false;
        last = token;
        last_start = out->length;
        write_token(pp, out, token);
    }
    if (has_line_markers) {
        announce_headers(&printer);
        return_to(&printer, NULL);
    }
    end_line(&printer);
    pp->definition_printer = NULL;
}

static void write_definition(Preprocessor *pp, Output *out, Name name, const Macro *macro)
{
    Lexer lexer = pp->lexer;
    start_lexer(&lexer, macro->text, macro->text + macro->length, macro->position);
    lexer.in_directive = true;
    write_format(out, "#define %s", name_text(pp->names, name));
    Token token = lex_token(&lexer);
    for (bool in_parameters = macro->is_function_like; in_parameters && !ends_line(token); token = lex_token(&lexer)) {
        write_token(pp, out, token);
        in_parameters = token.kind != ')';
    }
    write_char(out, ' ');
    for (token.flags = 0; !ends_line(token); token = lex_token(&lexer)) {
        if (token.flags & TOKEN_AFTER_SPACE)
            write_char(out, ' ');
        write_token(pp, out, token);
    }
    write_char(out, '\n');
}

void print_macro_change(Printer *printer, Name name, const Macro *macro, SourcePosition position)
{
    move_to_line(printer, locate(printer->pp->sources, position));
    if (macro)
        write_definition(printer->pp, printer->out, name, macro);
    else
        write_format(printer->out, "#undef %s\n", name_text(printer->pp->names, name));
    printer->line++;
    printer->needs_new_line = true;
}

void write_macros(Preprocessor *pp, Output *out)
{
    for (Name name = 1; name < pp->macros.count; name++)
        if (pp->macros.items[name] && !pp->macros.items[name]->computed)
            write_definition(pp, out, name, pp->macros.items[name]);
}
