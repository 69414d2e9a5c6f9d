/* The preprocessor: translation phases 1 to 4 (C17 5.1.1.2), run on demand as the parser pulls tokens. */
#pragma once

#include "preprocess/token.h"
#include "support/diagnostics.h"

typedef struct Preprocessor Preprocessor;

/* How the text that stands in for a precompiled header starts. The header's path and a quote follow. */
#define STAND_IN_START "#include \""

typedef struct {
    unsigned year;  /* 1989, 1999, 2011, 2017 or 2023 */
    bool is_strict; /* -std=c17 and not gnu17 */
} Standard;

typedef enum { FEATURE_BUILTIN, FEATURE_ATTRIBUTE } FeatureKind;
/* Answers __has_builtin and __has_attribute. An attribute's name comes without its surrounding underscores. */
typedef bool FeatureTest(void *context, FeatureKind kind, const char *name);

typedef struct {
    const char *path;
    bool is_system, is_for_quotes_only;
} IncludeFolder;

/* -fmacro-prefix-map: a path that starts with `from` starts with `to` instead. The first match counts. */
typedef struct PathMap {
    const char *from, *to;
    const struct PathMap *next;
} PathMap;

const char *map_path(const PathMap *maps, const char *path, Arena *arena);

typedef struct {
    Standard standard;
    const IncludeFolder *folders; /* in search order, those for quotes only first */
    uint32_t folder_count;
    const char *predefined; /* the macros and declarations that describe the target and the options */
    const char *definitions, *macro_includes, *forced_includes; /* directives for -D and -U, -imacros and -include */
    const PathMap *path_maps;
    bool has_x87_long_double; /* or else it has the format of double */
    bool has_unsigned_char;
    bool has_only_standard_macros; /* -undef */
    bool is_preprocessed;          /* a .i file, in which nothing is expanded */
    bool is_assembly;              /* a .S file, in which an unknown directive is a comment */
    bool allows_missing_headers;   /* -MG */
} PreprocessOptions;

/* The options are copied, but not what they point to. */
Preprocessor *preprocessor_create(const PreprocessOptions *options, SourceFile *file, Names *names,
                                  Diagnostics *diagnostics);
void preprocessor_destroy(Preprocessor *pp);
void set_feature_test(Preprocessor *pp, FeatureTest *test, void *context);
Standard language_standard(const Preprocessor *pp);
bool is_char_unsigned(const Preprocessor *pp);
bool is_macro_defined(Preprocessor *pp, Name name);

/* The next token for the parser, with keywords given their kinds. Only the pragmas that change meaning appear. */
Token next_token(Preprocessor *pp);
/* Fills the array with at least the next token, and returns where the tokens end. It stops before a directive or a
 * macro, and after TOKEN_PRAGMA, so that those act in step with the parser. */
Token *read_tokens(Preprocessor *pp, Token *next, const Token *end);

/* Whether a macro call that declares the name has been put off by `#pragma mcc declares`. */
bool is_name_deferred(const Preprocessor *pp, Name name);
/* Whether that holds, or text has been put off by `#pragma mcc defers`. */
bool may_be_deferred(const Preprocessor *pp, Name name);
/* Expands, for good, what is likeliest to declare the name. The tokens last as long as the preprocessor. */
const Token *resume_deferred(Preprocessor *pp, Name name, uint32_t *token_count);

/* -E: the whole file as text. */
void write_preprocessed(Preprocessor *pp, Output *out, bool has_line_markers, bool keeps_definitions);
/* -dM: a #define for each macro that is defined now. */
void write_macros(Preprocessor *pp, Output *out);
/* -M: the headers read so far, in order. Returns NULL past the last. */
const char *included_header(const Preprocessor *pp, uint32_t index, bool *is_system);
