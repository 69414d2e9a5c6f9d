/* What the parts of the rule parser share. Parsing, name resolution and type inference are one pass: each term is
 * added to the set as it is read, with a type that may still hold unknowns, and close_scope settles them. */
#pragma once

#include "rules/rules.h"
#include "rules/tokens.h"
#include "support/table.h"

typedef enum { BINDING_TERM, BINDING_SIZE, BINDING_TYPE } BindingKind;

typedef struct {
    const char *name;
    BindingKind kind;
    TermId term;
    TypePattern type; /* a size is kept as the width */
} Binding;

/* An `alias` or a `list`. */
typedef struct {
    const Words *parameters;
    uint32_t parameter_count;
    Words body;
    bool is_list;
} Macro;

typedef struct {
    const char *name;
    Size value;
    bool is_bound;
} Unknown;

typedef struct {
    TypePattern type;
    SourcePosition position;
    uint32_t work; /* see terms.c */
} TermNotes;

typedef enum { IN_DEFINITION, IN_PATTERN, IN_RESULT, IN_GUARD } Context;

typedef struct {
    RuleSet *set;
    Arena *arena, scratch;
    Diagnostics *diagnostics;
    jmp_buf failure;
    Names names;
    Table operations, macro_indices, rule_positions; /* by Name; the first two hold an index plus one */
    List(Macro) macros;

    const Word *word;
    SourcePosition alias_use; /* errors inside an alias are reported where it is used */
    TextId path;
    unsigned phases, depth;
    size_t expanded_words;

    /* The declaration being read. */
    Context context;
    TermId first_term;
    List(TermNotes) notes; /* by term, from first_term */
    List(Unknown) unknowns;
    uint32_t rigid_count; /* the unknowns of a signature, which its definition must not narrow */
    List(Binding) bindings;
    uint32_t first_visible; /* an alias sees only its own bindings */
    List(TermId) pattern_constraints, result_constraints;
    uint64_t features;
    unsigned local_count, flags_read;
} Parser;

/* ---- parser.c ---- */

PRINTF_LIKE(3) _Noreturn void fail_at(Parser *parser, SourcePosition position, const char *format, ...);
_Noreturn void fail_expecting(Parser *parser, const char *what);
_Noreturn void fail_unknown(Parser *parser, const Word *word, const char *what, const char *suggestion);
bool is_at(const Parser *parser, const char *text);
bool accept_word(Parser *parser, const char *text);
void expect_word(Parser *parser, const char *text);
const Word *expect_name(Parser *parser);
/* Skips an opening bracket and all up to its partner, and returns what lay between. */
Words skip_brackets(Parser *parser);
void enter_nesting(Parser *parser);
bool is_capital(const char *name);

TextId add_text(Parser *parser, const char *text);
TermList add_links(Parser *parser, const TermId *terms, size_t count);
/* These give NULL for an unknown name. */
const Definition *find_definition(Parser *parser, const char *name);
const Macro *find_macro(Parser *parser, const char *name);
const Binding *find_binding(const Parser *parser, const char *name);
void add_binding(Parser *parser, const Word *name, Binding binding);

/* ---- infer.c ---- */

void open_scope(Parser *parser);
Size fixed_size(int value);
TypePattern unknown_type(Parser *parser);
TypePattern fixed_type(TypeKind kind, unsigned width);
TypePattern parse_type(Parser *parser);
/* A type of `operation` with its sizes replaced by the unknowns from `base` + 1 on. */
TypePattern instantiate_type(Parser *parser, const Definition *operation, unsigned index, int base);
int add_unknowns(Parser *parser, unsigned count);
Size instantiate_size(Size size, int base);
/* Makes the term's type `expected`, or fails. Lanes are left alone in a definition or if `is_one_lane`. */
void require_type(Parser *parser, TermId term, TypePattern expected, bool is_one_lane);
Scope close_scope(Parser *parser);

static inline TermNotes *notes_of(const Parser *parser, TermId term)
{
    return &parser->notes.items[term - parser->first_term];
}

/* ---- terms.c ---- */

TermId add_term(Parser *parser, Term term, const TermId *operands, TypePattern type, SourcePosition position);
TermId add_integer(Parser *parser, int64_t value, SourcePosition position);
TermId add_call(Parser *parser, const Definition *operation, const TermId *operands, unsigned count,
                SourcePosition position);
void require_constant(Parser *parser, TermId term, const char *what);

static inline Term *edit_term(const Parser *parser, TermId term) { return &parser->set->terms.items[term]; }

/* ---- expressions.c ---- */

/* An expression, and its type annotation if it has one. */
TermId parse_expression(Parser *parser);
TermId parse_condition(Parser *parser);
void parse_lets(Parser *parser);
/* A NodeFlag, or 0. */
unsigned flag_named(const char *name);

/* ---- declarations.c ---- */

void parse_operation(Parser *parser, bool is_define);
void parse_rule(Parser *parser);
