/* Setting the preprocessor up, and the last step toward the parser, where names become keywords. */
#include "preprocess/state.h"

#include <stdlib.h>

typedef struct {
    char spelling[20];
    uint8_t keyword, directive;
    uint16_t since; /* the first standard that has the keyword */
    bool is_gnu;    /* the gnu modes of earlier standards have it too */
} Spelling;

enum { NEVER = UINT16_MAX };

/* clang-format off */
#define KEYWORD(kind, text) {.spelling = text, .keyword = TOKEN_##kind},
#define C23_KEYWORD(kind, text) {.spelling = text, .keyword = TOKEN_##kind, .since = 2023},
#define GNU_KEYWORD(kind, text, year) {.spelling = text, .keyword = TOKEN_##kind, .since = year, .is_gnu = true},
#define DIRECTIVE(name, text) {.spelling = text, .directive = DIRECTIVE_##name},
static const Spelling spellings[] = {
    KEYWORDS(KEYWORD) C23_KEYWORDS(C23_KEYWORD) DIRECTIVES(DIRECTIVE)
    KEYWORD(ASM, "__asm") KEYWORD(ATTRIBUTE, "__attribute") KEYWORD(ALIGNOF, "__alignof") KEYWORD(ALIGNOF, "__alignof__")
    KEYWORD(COMPLEX, "__complex") KEYWORD(COMPLEX, "__complex__") KEYWORD(CONST, "__const") KEYWORD(CONST, "__const__")
    KEYWORD(IMAGINARY, "__imag") KEYWORD(INLINE, "__inline__") KEYWORD(INT128, "__int128__") KEYWORD(REAL, "__real")
    KEYWORD(RESTRICT, "__restrict__") KEYWORD(SIGNED, "__signed") KEYWORD(SIGNED, "__signed__")
    KEYWORD(THREAD_LOCAL, "__thread") KEYWORD(TYPEOF, "__typeof") KEYWORD(TYPEOF_UNQUAL, "__typeof_unqual")
    KEYWORD(VOLATILE, "__volatile") KEYWORD(VOLATILE, "__volatile__")
    GNU_KEYWORD(ASM, "asm", NEVER) GNU_KEYWORD(INLINE, "inline", 1999) GNU_KEYWORD(TYPEOF, "typeof", 2023)
    {.spelling = "restrict", .keyword = TOKEN_RESTRICT, .since = 1999},
    C23_KEYWORD(ALIGNAS, "alignas") C23_KEYWORD(ALIGNOF, "alignof") C23_KEYWORD(BOOL, "bool")
    C23_KEYWORD(STATIC_ASSERT, "static_assert") C23_KEYWORD(THREAD_LOCAL, "thread_local")
    C23_KEYWORD(TYPEOF_UNQUAL, "typeof_unqual")
};
/* clang-format on */

static void learn_words(Preprocessor *pp)
{
    Standard standard = pp->options.standard;
    pp->word_limit = pp->names->entries.count + (Name)COUNT_OF(spellings);
    pp->words = arena_array(&pp->arena, Word, pp->word_limit);
    for (const Spelling *next = spellings; next < spellings + COUNT_OF(spellings); next++) {
        Word *word = &pp->words[intern_text(pp->names, next->spelling)];
        word->directive |= next->directive;
        if (standard.year >= next->since || (next->is_gnu && !standard.is_strict))
            word->keyword |= next->keyword;
    }
    pp->defined = intern_text(pp->names, "defined");
    pp->variable_arguments = intern_text(pp->names, "__VA_ARGS__");
    pp->variable_option = intern_text(pp->names, "__VA_OPT__");
}

static void define_computed_macros(Preprocessor *pp)
{
#define X(name, spelling) spelling,
    static const char names[][20] = {COMPUTED_MACROS(X)};
#undef X
    Macro *macros = arena_array(&pp->arena, Macro, COUNT_OF(names));
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        macros[i].computed = i + 1;
        set_macro(pp, intern_text(pp->names, names[i]), &macros[i]);
    }
}

/* Puts a text of directives before what has been entered so far. */
static void enter_prelude(Preprocessor *pp, const char *path, const char *text, bool is_system)
{
    SourceFile *file = add_source(pp->sources, path, text, strlen(text));
    if (!file)
        report_fatal(pp->diagnostics, NO_POSITION, "the program's text is too large");
    file->is_system = is_system;
    enter_text(pp, file, NULL, 0);
}

/* What is entered last is read first. */
static void enter_command_line(Preprocessor *pp)
{
    const PreprocessOptions *options = &pp->options;
    if (options->forced_includes)
        enter_prelude(pp, "<command-line>", options->forced_includes, false);
    if (options->macro_includes) {
        enter_prelude(pp, "<command-line>", options->macro_includes, false);
        list_last(&pp->inclusions).gives_only_macros = true;
    }
    if (options->definitions)
        enter_prelude(pp, "<command-line>", options->definitions, false);
}

Preprocessor *preprocessor_create(const PreprocessOptions *options, SourceFile *file, Names *names,
                                  Diagnostics *diagnostics)
{
    Arena arena = arena_create();
    Preprocessor *pp = arena_take(&arena, sizeof *pp);
    *pp = (Preprocessor){.options = *options,
                         .arena = arena,
                         .names = names,
                         .diagnostics = diagnostics,
                         .sources = diagnostics->sources,
                         .main_file = file};
    pp->lexer = (Lexer){.names = names,
                        .diagnostics = diagnostics,
                        .is_assembly = options->is_assembly,
                        .has_digit_separators =
                            !options->is_assembly && (options->standard.year >= 2023 || !options->standard.is_strict)};
    pp->sources->macro_names = names;
    learn_words(pp);
    enter_text(pp, file, NULL, 0);
    define_computed_macros(pp);
    if (!options->is_preprocessed)
        enter_command_line(pp);
    Output predefined = {0};
    write_predefined_macros(&predefined, options);
    enter_prelude(pp, "<built-in>", output_text(&predefined), true);
    output_free(&predefined);
    pp->built_in = list_last(&pp->inclusions).file;
    return pp;
}

void preprocessor_destroy(Preprocessor *pp)
{
    free(pp->macros.items);
    output_free(&pp->text);
    Arena arena = pp->arena;
    arena_destroy(&arena);
}

void set_feature_test(Preprocessor *pp, FeatureTest *test, void *context)
{
    pp->feature_test = test;
    pp->feature_context = context;
}

Standard language_standard(const Preprocessor *pp) { return pp->options.standard; }

bool is_char_unsigned(const Preprocessor *pp) { return pp->options.has_unsigned_char; }

const char *map_path(const PathMap *maps, const char *path, Arena *arena)
{
    for (; maps; maps = maps->next)
        if (strncmp(path, maps->from, strlen(maps->from)) == 0)
            return arena_format(arena, "%s%s", maps->to, path + strlen(maps->from));
    return path;
}

static void refuse_stray(Preprocessor *pp, Token token)
{
    const char *text = name_text(pp->names, token.name), *quote = strpbrk(text, "'\"");
    unsigned char character = (unsigned char)text[0];
    if (quote) {
        report_error(pp->diagnostics, token.position, "missing terminating %c character", *quote);
    } else if (character == '\0') {
        report_fatal(pp->diagnostics, token.position, "a NUL byte is in the text; source files must be UTF-8");
    } else {
        report_error(pp->diagnostics, token.position,
                     character > ' ' && character <= '~' ? "stray '%c' in the program"
                                                         : "stray byte %#x in the program",
                     character);
    }
}

Token next_token(Preprocessor *pp)
{
    Token token = pp->held;
    if (!pp->is_holding)
        read_unexpanded_into(pp, &token);
    else if (needs_directive_reader(token))
        token = read_past_directives(pp, token);
    pp->is_holding = false;
    for (token = expand_from(pp, token); token.kind == TOKEN_STRAY; token = read_expanded(pp))
        refuse_stray(pp, token);
    if (token.kind == TOKEN_IDENTIFIER)
        mark_keyword(pp, &token);
    return token;
}

/* Finishes a token for the parser, unless it may start a directive, a macro call or a pragma, or be stray. */
static inline bool finish_plain_token(Preprocessor *pp, Token *token)
{
    if (token->kind != TOKEN_IDENTIFIER)
        return token->kind != '#' && token->kind != TOKEN_END && token->kind != TOKEN_STRAY &&
               token->kind != TOKEN_PRAGMA;
    if (find_macro(pp, token->name))
        return false;
    mark_keyword(pp, token);
    return true;
}

Token *read_tokens(Preprocessor *pp, Token *next, const Token *end)
{
    *next = next_token(pp);
    if (next++->kind == TOKEN_PRAGMA)
        return next;
    for (Context *context; pp->contexts.count > 0 && (context = current_context(pp));) {
        for (; context->next != context->end; context->next++, next++) {
            if (next == end)
                return next;
            *next = *context->next;
            if (!finish_plain_token(pp, next))
                return next;
        }
    }
    for (; next != end; next++) {
        lex_into(&pp->lexer, next);
        if (!finish_plain_token(pp, next)) {
            pp->held = *next;
            pp->is_holding = true;
            break;
        }
    }
    return next;
}
