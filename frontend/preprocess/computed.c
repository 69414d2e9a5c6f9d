/* Macros whose value is worked out at each use: __FILE__, __LINE__, the __has_ family, and the _Pragma operator. */
#include "preprocess/attribute_names.h"
#include "preprocess/state.h"

#include <stdlib.h>

static bool expect_punctuator(Preprocessor *pp, Token name, TokenKind kind)
{
    if (read_expanded(pp).kind == kind)
        return true;
    report_error(pp->diagnostics, name.position, "expected '%s' in the use of %s", token_kind_text(kind),
                 name_text(pp->names, name.name));
    return false;
}

static void run_pragma_operator(Preprocessor *pp, Token name)
{
    if (!expect_punctuator(pp, name, '('))
        return;
    Token string = read_expanded(pp);
    if (string.kind != TOKEN_STRING) {
        report_error(pp->diagnostics, name.position, "_Pragma takes a string literal");
        return;
    }
    if (!expect_punctuator(pp, name, ')'))
        return;
    pp->text.length = 0;
    for (const char *next = strchr(name_text(pp->names, string.name), '"') + 1; *next != '"'; next++) {
        next += next[0] == '\\' && (next[1] == '"' || next[1] == '\\');
        write_char(&pp->text, *next);
    }
    SourceFile *file = add_source(pp->sources, "<_Pragma>", output_text(&pp->text), pp->text.length);
    if (!file)
        report_fatal(pp->diagnostics, name.position, "the program's text is too large");
    file->included_from = name.position;
    Lexer lexer = pp->lexer;
    start_lexer(&lexer, file->text, file->text + file->length, file->start);
    lexer.in_directive = true;
    run_pragma(pp, &lexer, name.position);
}

static unsigned read_has_feature(Preprocessor *pp, ComputedMacro macro, Token name)
{
    Token feature = macro == COMPUTED_HAS_BUILTIN ? read_unexpanded(pp) : read_expanded(pp);
    Token scope = {0}, after = read_unexpanded(pp);
    if (after.kind == ':' && read_unexpanded(pp).kind == ':') {
        scope = feature;
        feature = read_expanded(pp);
        after = read_unexpanded(pp);
    }
    if (feature.kind != TOKEN_IDENTIFIER || after.kind != ')') {
        report_error(pp->diagnostics, name.position, "%s takes one name", name_text(pp->names, name.name));
        return 0;
    }
    if (macro == COMPUTED_HAS_C_ATTRIBUTE && !scope.name)
        return standard_attribute_version(without_underscores(pp->names, feature.name));
    if (!pp->feature_test || (scope.name && strcmp(without_underscores(pp->names, scope.name), "gnu") != 0))
        return 0;
    return macro == COMPUTED_HAS_BUILTIN
               ? pp->feature_test(pp->feature_context, FEATURE_BUILTIN, name_text(pp->names, feature.name))
               : pp->feature_test(pp->feature_context, FEATURE_ATTRIBUTE, without_underscores(pp->names, feature.name));
}

static unsigned computed_number(Preprocessor *pp, ComputedMacro macro, Token name)
{
    switch (macro) {
    case COMPUTED_LINE: return locate(pp->sources, name.position).line;
    case COMPUTED_COUNTER: return pp->counter++;
    case COMPUTED_INCLUDE_LEVEL: return pp->inclusions.count - 1;
    case COMPUTED_HAS_INCLUDE:
    case COMPUTED_HAS_INCLUDE_NEXT: {
        if (!expect_punctuator(pp, name, '('))
            return 0;
        bool is_found = read_has_include(pp, macro == COMPUTED_HAS_INCLUDE_NEXT);
        return expect_punctuator(pp, name, ')') && is_found;
    }
    default: return expect_punctuator(pp, name, '(') ? read_has_feature(pp, macro, name) : 0;
    }
}

/* SOURCE_DATE_EPOCH is the convention of reproducible builds. */
static const char *format_time(Preprocessor *pp, const char *format)
{
    enum { LONGEST_TIME = 48 };
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    if (!pp->time_of_translation)
        pp->time_of_translation = epoch ? (time_t)strtoll(epoch, NULL, 10) : time(NULL);
    struct tm parts = {0};
    (epoch ? gmtime_r : localtime_r)(&pp->time_of_translation, &parts);
    char *text = arena_array(&pp->arena, char, LONGEST_TIME);
    strftime(text, LONGEST_TIME, format, &parts);
    return text;
}

/* NULL for a macro whose value is a number. */
static const char *computed_string(Preprocessor *pp, ComputedMacro macro, Token name)
{
    switch (macro) {
    case COMPUTED_FILE: return map_path(pp->options.path_maps, locate(pp->sources, name.position).path, &pp->arena);
    case COMPUTED_BASE_FILE: return map_path(pp->options.path_maps, pp->main_file->path, &pp->arena);
    case COMPUTED_FILE_NAME: return basename(locate(pp->sources, name.position).path);
    case COMPUTED_DATE: return format_time(pp, "%b %e %Y");
    case COMPUTED_TIME: return format_time(pp, "%T");
    case COMPUTED_TIMESTAMP: return format_time(pp, "%a %b %e %T %Y");
    default: return NULL;
    }
}

bool expand_computed_macro(Preprocessor *pp, ComputedMacro macro, Token *token)
{
    if (macro == COMPUTED_PRAGMA && (pp->argument_depth > 0 || pp->lexer.in_directive))
        return true; /* in an argument it acts later, when the replacement is rescanned */
    if (++pp->argument_depth > NESTING_LIMIT)
        report_fatal(pp->diagnostics, token->position, "macro calls are nested more than %d deep", NESTING_LIMIT);
    if (macro == COMPUTED_PRAGMA) {
        run_pragma_operator(pp, *token);
        pp->argument_depth--;
        return false;
    }
    const char *string = computed_string(pp, macro, *token);
    unsigned number = string ? 0 : computed_number(pp, macro, *token);
    pp->argument_depth--;
    pp->text.length = 0;
    if (string) {
        write_char(&pp->text, '"');
        write_escaped(&pp->text, string);
        write_char(&pp->text, '"');
    } else {
        write_unsigned(&pp->text, number);
    }
    token->kind = string ? TOKEN_STRING : TOKEN_NUMBER;
    token->name = intern(pp->names, pp->text.text, pp->text.length);
    return true;
}
