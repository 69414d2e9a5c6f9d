/* What the files of the preprocessor share. Tokens flow upward: lexer.c cuts text into tokens, directive.c takes the
 * directives out of them, expand.c and substitute.c replace macros, and preprocess.c or print.c hands on the result. */
#pragma once

#include "preprocess/lexer.h"
#include "preprocess/preprocess.h"
#include "support/table.h"

#include <time.h>

enum {
    INCLUDE_DEPTH_LIMIT = 200,
    INCLUSION_LIMIT = 1 << 20,
    NESTING_LIMIT = 1024, /* of macro calls within arguments, and of the expression of an #if */
    PARAMETER_LIMIT = 1024,
    REPLACEMENT_LIMIT = 1 << 22,    /* tokens in one macro's arguments or replacement */
    EXPANSION_WORK_LIMIT = 1 << 26, /* tokens rescanned, and bytes that # and ## make, for one use of a macro */
};

enum { SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE };

typedef List(Token) TokenList;

typedef struct {
    const Token *items;
    uint32_t count;
} TokenRun;

/* clang-format off */
#define DIRECTIVES(X) \
    X(IF, "if") X(IFDEF, "ifdef") X(IFNDEF, "ifndef") X(ELIF, "elif") X(ELIFDEF, "elifdef") X(ELIFNDEF, "elifndef") \
    X(ELSE, "else") X(ENDIF, "endif") X(DEFINE, "define") X(UNDEF, "undef") X(INCLUDE, "include") \
    X(INCLUDE_NEXT, "include_next") X(LINE, "line") X(ERROR, "error") X(WARNING, "warning") X(PRAGMA, "pragma") \
    X(IDENT, "ident")

#define COMPUTED_MACROS(X) \
    X(FILE, "__FILE__") X(LINE, "__LINE__") X(COUNTER, "__COUNTER__") X(DATE, "__DATE__") X(TIME, "__TIME__") \
    X(TIMESTAMP, "__TIMESTAMP__") X(BASE_FILE, "__BASE_FILE__") X(FILE_NAME, "__FILE_NAME__") \
    X(INCLUDE_LEVEL, "__INCLUDE_LEVEL__") X(PRAGMA, "_Pragma") X(HAS_INCLUDE, "__has_include") \
    X(HAS_INCLUDE_NEXT, "__has_include_next") X(HAS_BUILTIN, "__has_builtin") X(HAS_ATTRIBUTE, "__has_attribute") \
    X(HAS_C_ATTRIBUTE, "__has_c_attribute")

#define X(name, spelling) DIRECTIVE_##name,
typedef enum { NO_DIRECTIVE, DIRECTIVES(X) } Directive;
#undef X
#define X(name, spelling) COMPUTED_##name,
typedef enum { NOT_COMPUTED, COMPUTED_MACROS(X) } ComputedMacro;
#undef X
/* clang-format on */

typedef struct {
    uint8_t keyword;   /* TokenKind, or 0 */
    uint8_t directive; /* Directive */
} Word;

/* Most macros of system headers are never used, so their text is read only when they first are. */
typedef struct Macro {
    const char *text;             /* what follows the name */
    struct Macro *declared_names; /* see defer.c */
    Token *body; /* NULL until read. The `name` of a parameter is its index, and that of __VA_OPT__ its token count. */
    SourcePosition position; /* of `text` */
    uint32_t length, token_count;
    unsigned parameter_count : 16, computed : 8;
    bool is_function_like : 1, is_variadic : 1, has_paste : 1, is_active : 1;
} Macro;

/* Tokens that are read before the text goes on: a macro's replacement, an argument being expanded, or a pragma. */
typedef struct {
    const Token *next, *end;
    Macro *macro;     /* active until these are read */
    TokenList buffer; /* to reuse then */
    bool is_argument; /* its end is TOKEN_END, and does not lead on */
} Context;

typedef struct {
    uint32_t start, end; /* among the call's tokens as written */
    uint32_t expanded_start, expanded_end;
    bool has_macro, is_expanded;
} Argument;

typedef struct {
    Token name;
    Macro *macro;
    SourcePosition position_mask, position_shift; /* from the body's positions to this expansion's */
    TokenList written, expanded;
    uint32_t first_argument;
    bool omits_variable_arguments;
} Call;

typedef struct {
    Call call;
    uint32_t change_count; /* of macros, before it */
    uint32_t argument_count;
    Argument arguments[];
} DeferredCall;

typedef struct {
    Lexer lexer; /* at its first token */
    const char *end;
    uint32_t change_count;
} DeferredText;

typedef struct {
    Name prefix;
    List(DeferredText) texts;
    uint32_t resumed_count;
} DeferredRegion;

typedef enum { NOT_RESUMING, RESUMING_TEXT, RESUMING_CALL } Resumption;

typedef struct {
    Macro *old;
    uint32_t earlier; /* 1 + the index of the change before this one to the same name, or 0 */
} MacroChange;

typedef struct {
    SourceFile *file; /* as first read; NULL if there is none at this path */
    Name guard;       /* the file is empty while this is defined */
    bool is_entered;
} Header;

typedef struct {
    SourceFile *file;
    Header *header;
    uint32_t next_folder;     /* where #include_next starts */
    uint32_t condition_count; /* open when the file began */
    SourcePosition first_token;
    Lexer outer;            /* where the including file goes on */
    bool gives_only_macros; /* -imacros, and what that includes */
} Inclusion;

typedef struct {
    SourcePosition position;
    Name guard; /* set if this is an #ifndef at the very start of its file, with no #else */
    bool was_taken, has_else;
} Condition;

typedef struct {
    Macro *macro;
    uint32_t earlier; /* 1 + the index of what was pushed for the same name before it, or 0 */
} SavedMacro;

/* A `#pragma GCC diagnostic` that is in force. */
typedef struct {
    SourcePosition position;
    const char *silenced_name; /* NULL unless it hides a warning */
} WarningPragma;

typedef struct Printer Printer;

struct Preprocessor {
    Lexer lexer;
    List(Context) contexts;
    Token held; /* by read_tokens, which lexed it and went no further */
    bool is_holding;
    List(Macro *) macros;    /* by Name */
    Name plain_lookup_limit; /* below which `macros` is the answer */
    Word *words;             /* by Name, below `word_limit` */
    Name word_limit, defined, variable_arguments, variable_option;

    PreprocessOptions options;
    Arena arena;
    Names *names;
    Diagnostics *diagnostics;
    Sources *sources;
    Output text; /* scratch, for a spelling under construction */

    List(Argument) arguments;        /* of the calls in progress */
    List(uint16_t) parameter_places; /* by Name: its index in the last macro that had it as a parameter */
    List(TokenList) spare_buffers;
    uint32_t argument_depth, expansion_work, counter;

    SourceFile *main_file, *built_in;
    List(Inclusion) inclusions;
    List(Condition) conditions;
    List(Header *) headers;
    Table header_at_path, folder_states, once_only;
    List(SourceFile *) entered; /* every inclusion so far, for the line markers of -E */
    List(const SourceFile *) dependencies;

    List(DeferredRegion) deferred_regions;
    bool defers_text;                    /* into the last of those */
    List(DeferredCall *) deferred_calls; /* NULL once resumed */
    Table deferred_call_of;              /* from a name to 1 + an index */
    List(MacroChange) macro_changes;     /* since anything was first put off */
    List(uint32_t) latest_changes;       /* by Name: 1 + an index */
    Resumption resumption;
    uint32_t resumed_change_count;

    List(SavedMacro) saved_macros;
    Table latest_saved_macros;           /* from a name to 1 + an index */
    List(WarningPragma) warning_pragmas; /* one for each of the last warning options */
    List(uint32_t) saved_warning_counts;
    bool keeps_every_pragma;
    Printer *definition_printer; /* for -dD, or NULL */
    time_t time_of_translation;  /* 0 until it is first wanted */
    FeatureTest *feature_test;
    void *feature_context;
};

Macro *find_macro_slowly(Preprocessor *pp, Name name);

static inline Macro *find_macro(Preprocessor *pp, Name name)
{
    return name < pp->plain_lookup_limit ? pp->macros.items[name] : find_macro_slowly(pp, name);
}

static inline void mark_keyword(const Preprocessor *pp, Token *token)
{
    if (token->name < pp->word_limit && pp->words[token->name].keyword)
        token->kind = pp->words[token->name].keyword;
}

static inline bool is_named(const Preprocessor *pp, Token token, const char *spelling)
{
    return token.kind == TOKEN_IDENTIFIER && strcmp(name_text(pp->names, token.name), spelling) == 0;
}

static inline bool ends_line(Token token) { return token.kind == TOKEN_LINE_END || token.kind == TOKEN_END; }

static inline TokenList take_buffer(Preprocessor *pp)
{
    TokenList buffer = pp->spare_buffers.count ? list_pop(&pp->spare_buffers) : (TokenList){0};
    buffer.count = 0;
    return buffer;
}

static inline void release_buffer(Preprocessor *pp, TokenList buffer)
{
    if (buffer.capacity)
        list_push(&pp->arena, &pp->spare_buffers, buffer);
}

/* directive.c */
/* Given a token that starts a directive or ends a file, acts on it and returns the next one that does neither. */
Token read_past_directives(Preprocessor *pp, Token token);
Name read_macro_name(Preprocessor *pp);
void expect_line_end(Preprocessor *pp);

static inline bool needs_directive_reader(Token token)
{
    return (token.kind == '#' && token.flags & TOKEN_STARTS_LINE) || token.kind == TOKEN_END;
}

/* condition.c: reads the rest of an #if. */
bool evaluate_condition(Preprocessor *pp);

/* include.c */
void enter_text(Preprocessor *pp, SourceFile *file, Header *header, uint32_t next_folder);
void include_header(Preprocessor *pp, bool is_next);
/* Reads a header's name, and tells whether it could be included. */
bool read_has_include(Preprocessor *pp, bool is_next);

/* macro.c */
void set_macro(Preprocessor *pp, Name name, Macro *macro);
/* Takes the rest of the line, from just after the name, as a macro whose body is not yet read. */
Macro *read_definition(Preprocessor *pp, Lexer *lexer);
void define_macro(Preprocessor *pp);
void remove_macro(Preprocessor *pp, SourcePosition position);
void read_macro_body(Preprocessor *pp, Macro *macro);

/* expand.c */
/* Drops the contexts that have been read, up to an argument's. Returns the next, or NULL if the text goes on. */
Context *current_context(Preprocessor *pp);
Token read_expanded(Preprocessor *pp);
/* Like read_expanded, when the first token has been read already. */
Token expand_from(Preprocessor *pp, Token token);
void push_tokens(Preprocessor *pp, TokenList tokens, Macro *macro);

/* Tokens are written in place on the busiest paths, since returning one costs more than finding it. */
static inline void read_unexpanded_into(Preprocessor *pp, Token *token)
{
    Context *context = pp->contexts.count ? &list_last(&pp->contexts) : NULL;
    if (context && context->next == context->end)
        context = current_context(pp);
    if (!context) {
        lex_into(&pp->lexer, token);
        if (needs_directive_reader(*token))
            *token = read_past_directives(pp, *token);
    } else if (context->next == context->end) {
        *token = (Token){.kind = TOKEN_END};
    } else {
        *token = *context->next++;
        const Macro *macro = token->kind == TOKEN_IDENTIFIER ? find_macro(pp, token->name) : NULL;
        if (macro && macro->is_active)
            token->flags |= TOKEN_NEVER_EXPANDS;
    }
}

Token read_unexpanded(Preprocessor *pp);

/* substitute.c */
/* The replacement of a call whose arguments have been collected. */
TokenList replace_call(Preprocessor *pp, Call *call);
/* Appends the full expansion of tokens after which nothing may be read. Going past a limit is blamed on `cause`. */
void expand_run(Preprocessor *pp, Token cause, TokenRun run, TokenList *out);
/* Replaces a call, and rescans the result with nothing after it. */
TokenList expand_call_alone(Preprocessor *pp, Call *call);

/* print.c */
void write_token(const Preprocessor *pp, Output *out, Token token);
/* Writes text with a backslash before each quote and backslash, as a string literal needs it. */
void write_escaped(Output *out, const char *text);
/* -dD: writes a #define, or an #undef if `macro` is NULL. */
void print_macro_change(Printer *printer, Name name, const Macro *macro, SourcePosition position);

/* defer.c */
/* These read the rest of `#pragma mcc defers` and `#pragma mcc declares`. */
void read_deferred_prefix(Preprocessor *pp, Lexer lexer);
void read_declared_names(Preprocessor *pp, Lexer lexer);
/* Moves on to the next directive, or the end of the file. */
void defer_text(Preprocessor *pp);
bool may_defer_call(const Preprocessor *pp);
void defer_call(Preprocessor *pp, const Call *call);
void note_macro_change(Preprocessor *pp, Name name, Macro *old);
/* What the name meant when what is now resumed was put off. */
Macro *macro_before_changes(const Preprocessor *pp, Name name, Macro *present);

/* computed.c: replaces `*token`, and returns false if by nothing. */
bool expand_computed_macro(Preprocessor *pp, ComputedMacro macro, Token *token);

/* pragma.c: acts on the rest of the lexer's line, or pushes it as tokens. */
void run_pragma(Preprocessor *pp, Lexer *lexer, SourcePosition position);

/* warning_pragmas.c: `operand` is what the string after the action holds, such as -Wunused. */
void control_warnings(Preprocessor *pp, Token action, const char *operand, SourcePosition position);

/* predefined.c */
void write_predefined_macros(Output *out, const PreprocessOptions *options);
/* Whether -undef keeps this predefined macro. */
bool survives_undef(const char *name);
