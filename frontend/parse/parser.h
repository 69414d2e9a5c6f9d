/* The parser: recursive descent with two tokens of look-ahead and no backtracking. It checks as it reads, through
 * sema, and its functions are named for the grammar. */
#pragma once

#include "sema/sema.h"

/* One step of a declarator: pointer to, array of, or function returning. One of kind C_VOID only adds attributes. */
typedef struct {
    CKind kind;
    Qualifiers qualifiers;
    bool has_unspecified_length; /* [*] */
    bool is_for_parameter;       /* has something in its brackets that only a parameter may */
    SourcePosition position;
    union {
        Expression *length;
        Prototype *prototype;
        struct {
            uint32_t flags, alignment;
        };
    };
} Derivation;

/* One or the other is set. */
typedef struct ScopedName {
    Entity *enumerator;
    CType *tagged;
    struct ScopedName *next;
} ScopedName;

/* An aggregate that an initialiser has entered, and the element that it has reached. */
typedef struct {
    CType *type;
    const Member *bit_field; /* for braces around one */
    uint64_t offset, index;
    uint64_t repeats;      /* further elements that a range designator covers */
    uint32_t first_choice; /* how many union members had been chosen before that designator */
} InitialLevel;

/* What a construct sets for those within it, and recovery from an error puts back. */
typedef struct {
    uint32_t nesting;
    bool is_in_parameters;
    uint8_t header_semicolons; /* that the header of a `for` has still to pass */
    Statement *break_label, *continue_label;
    Statement *switch_statement;
    uint32_t switch_mark; /* how many meanings were hidden where it began */
} Surroundings;

typedef struct {
    uint32_t packing;
    Name label; /* of `#pragma pack(push, label)`, or NO_NAME */
} SavedPacking;

enum { TOKEN_BATCH_SIZE = 32 };

typedef struct {
    Sema sema;
    bool has_exceptions;
    Token token, previous;
    const Token *next, *end; /* those at hand after `token`: in `batch`, or the rest of a replay */
    bool is_replaying;       /* saved tokens are read in place of the preprocessor's */
    int32_t brace_depth;     /* of the tokens before `token` */
    bool is_interlude;       /* deferred declarations are being read, perhaps in the middle of a body */
    Entity *replayed_function;

    /* What pragmas have set, with the values that they have pushed. */
    uint32_t packing;
    Name visibility, target;
    List(SavedPacking) packings;
    List(Name) visibilities, targets;
    List(Token) symbol_pragmas;

    Surroundings around;
    Attributes leading_attributes; /* read before it was known that a declaration follows */
    bool has_unspecified_length;   /* [*] has stood among the parameters being read */
    Expression *sizes;             /* evaluates the lengths of the variable arrays read since it was last taken */

    /* The body being read. */
    Statement **tail;
    Statement *last_expression; /* the latest statement, if it is an expression's and could give a block's value */
    const Cleanup *scope;
    List(Statement *) gotos, labels;
    Statement *dispatch; /* labels the switch for the computed gotos of the body, or of the statement expression */
    List(Statement *) dispatch_switches;
    Entity *dispatch_address;
    uint32_t label_address_count;
    uint32_t bypass_count; /* of the labels placed so far that have `may_bypass` */

    /* Stacks for lists of unknown length, on the heap. Each user notes the count, pushes, copies and pops. */
    List(Expression *) arguments;
    List(Entity *) parameters;
    List(Member) members;
    List(Derivation) derivations;
    List(InitialPart) parts;
    List(InitialLevel) levels;
    List(Token) saved_tokens;
    Output text;

    Token batch[TOKEN_BATCH_SIZE];
} Parser;

/* ---- tokens.c ---- */

void step_token(Parser *parser);
Token look_ahead(Parser *parser);
/* Makes the first of these the token at hand. TOKEN_END follows them. */
void replay_tokens(Parser *parser, const Token *tokens, uint32_t count);
/* "expected WHAT before TOKEN". */
_Noreturn void fail_wanting(Parser *parser, const char *what);
void report_missing(Parser *parser, TokenKind kind);
_Noreturn void fail_nesting(Parser *parser);
/* Steps over a bracketed run of tokens, from its opening bracket. */
void skip_bracketed(Parser *parser);
/* Keeps the tokens from the opening brace at hand to its partner, and steps past them. */
void save_body(Parser *parser, Body *body);
/* Calls `parse_item` until a closing brace or the end of the file, and goes on after an error in any one item. */
void parse_items(Parser *parser, void (*parse_item)(Parser *));

static inline bool is_at(const Parser *parser, int kind) { return parser->token.kind == kind; }
static inline SourcePosition here(const Parser *parser) { return parser->token.position; }

/* Returns the token that it steps over. */
static inline Token advance(Parser *parser)
{
    step_token(parser);
    return parser->previous;
}

static inline bool accept(Parser *parser, int kind)
{
    if (!is_at(parser, kind))
        return false;
    advance(parser);
    return true;
}

static inline void expect(Parser *parser, int kind)
{
    if (!accept(parser, kind))
        report_missing(parser, kind);
}

static inline Name expect_identifier(Parser *parser)
{
    if (!is_at(parser, TOKEN_IDENTIFIER))
        fail_wanting(parser, "an identifier");
    return advance(parser).name;
}

static inline void enter_nesting(Parser *parser)
{
    if (++parser->around.nesting > NESTING_LIMIT)
        fail_nesting(parser);
}

static inline void leave_nesting(Parser *parser) { parser->around.nesting--; }

/* Moves the items of a stack from `mark` up into the arena. */
#define take_from(parser, stack, mark) \
    take_items((parser)->sema.arena, (stack)->items, &(stack)->count, mark, sizeof *(stack)->items)
void *take_items(Arena *arena, const void *items, uint32_t *count, uint32_t mark, size_t item_size);
void release_stacks(Parser *parser);

/* ---- pragmas.c ---- */

/* Reads the rest of a pragma's line straight from the preprocessor. */
void obey_pragma(Parser *parser);
void apply_symbol_pragmas(Parser *parser);
/* Both lists of target features as one. Either may be NO_NAME. */
Name join_targets(Parser *parser, Name first, Name second);

/* ---- attributes.c ---- */

bool is_attribute_supported(const char *name);
void parse_attribute_lists(Parser *parser, Attributes *attributes);

static inline bool is_at_attributes(Parser *parser)
{
    return is_at(parser, TOKEN_ATTRIBUTE) || (is_at(parser, '[') && look_ahead(parser).kind == '[');
}

static inline void parse_attributes(Parser *parser, Attributes *attributes)
{
    if (is_at_attributes(parser))
        parse_attribute_lists(parser, attributes);
}

/* For places where no attribute has a meaning. */
void skip_attributes(Parser *parser);
/* Levels of optimisation are hints, but a few options change what code means. False for one that cannot be obeyed. */
bool read_optimize_option(const char *text, uint32_t *flags);
uint32_t parse_alignment(Parser *parser);
/* Applies mode, vector_size and address_space, and clears them. */
CType *apply_type_attributes(Parser *parser, CType *type, Attributes *attributes, SourcePosition position);

/* ---- specifiers.c ---- */

bool starts_type(Parser *parser, Token token);
bool is_at_declaration(Parser *parser);
void parse_specifiers(Parser *parser, Declaration *specifiers, bool allows_storage);
Qualifiers parse_qualifiers(Parser *parser, Attributes *attributes);

/* ---- tags.c ---- */

CType *parse_record(Parser *parser);
CType *parse_enumeration(Parser *parser);

/* ---- declarators.c ---- */

typedef enum { DECLARATOR_NAMED, DECLARATOR_ABSTRACT, DECLARATOR_PARAMETER } DeclaratorKind;

/* Completes a copy of the specifiers with the name, type and attributes of one declarator. */
void parse_declarator(Parser *parser, Declaration *declaration, DeclaratorKind kind);
/* For places that evaluate none of the type's variable lengths. */
CType *parse_type_name(Parser *parser);
/* Also gives the expression that evaluates the type's variable lengths, or NULL. */
CType *parse_sized_type_name(Parser *parser, Expression **sizes);

/* ---- parameters.c ---- */

/* After the opening parenthesis. The parameters of an identifier list are `int` until they are declared. */
Prototype *parse_parameters(Parser *parser);
/* Those declarations, up to the brace of the body. */
void parse_old_parameters(Parser *parser, Prototype *prototype);

/* ---- declarations.c ---- */

void parse_declaration(Parser *parser);
void parse_static_assertion(Parser *parser);

/* ---- definitions.c ---- */

/* From just after the declarator. */
void parse_function_definition(Parser *parser, Declaration *declaration);
void parse_saved_body(Parser *parser, Entity *function);
/* Reads the next declarations that the preprocessor has put off and that may be for this name, as if they stood at file
 * scope. */
void parse_deferred_declarations(Parser *parser, Name name);
/* What a name stands for in a body that was put off, whatever the program has defined since. */
Name name_in_deferred_body(Parser *parser, Name name);

/* ---- initialisers.c ---- */

/* Sets the object's initialiser, and its length if its type lacks one. */
void parse_initialiser(Parser *parser, Entity *object);
void initialise_with(Parser *parser, Entity *object, Expression *value);

/* ---- expressions.c ---- */

Expression *parse_full_expression(Parser *parser);
Expression *parse_assignment(Parser *parser);
/* An operand that is wanted for its type, and so need not be constant where the expression around it must. */
Expression *parse_unevaluated(Parser *parser, Expression *(*parse_operand)(Parser *));
/* Returns an INTEGER node. `what` names it in the message if it is none. */
Expression *parse_integer_constant(Parser *parser, const char *what);
/* Pushes the arguments up to the closing parenthesis on their stack. */
void parse_arguments(Parser *parser);

/* ---- literals.c ---- */

Expression *parse_number(Parser *parser);
Expression *parse_character(Parser *parser);
Expression *parse_string(Parser *parser);
/* A plain string, for an attribute or asm. */
Name parse_text(Parser *parser);

/* ---- special_forms.c ---- */

Expression *parse_generic_selection(Parser *parser);
/* NULL, with nothing read, if the identifier at hand names no builtin. */
Expression *parse_builtin(Parser *parser);

/* ---- statements.c ---- */

/* Reads the braces of `sema.function`, whose parameters are in scope. */
void parse_function_body(Parser *parser);
void parse_statement(Parser *parser);
Expression *parse_statement_expression(Parser *parser);

/* ---- switches.c ---- */

void parse_switch(Parser *parser);
/* `case` or `default`. Neighbouring ones share `label`. */
void parse_case_label(Parser *parser, Statement *label);

/* ---- jumps.c ---- */

Statement *add_statement(Parser *parser, StatementKind kind, Expression *value, SourcePosition position);
Statement *new_label(Parser *parser);
void place_label(Parser *parser, Statement *label);
/* `condition` is NULL for STATEMENT_JUMP. */
Statement *add_jump(Parser *parser, StatementKind kind, Expression *condition, Statement *label,
                    SourcePosition position);
/* The label of that name, made if it is new. */
Statement *named_label(Parser *parser, Name name, SourcePosition position);
void declare_local_label(Parser *parser, Name name, SourcePosition position);
Expression *label_address(Parser *parser, Name name, SourcePosition position);
void add_computed_goto(Parser *parser, Expression *address, SourcePosition position);
/* At the end of a statement expression, whose scope is `own`: adds its switch, and goes back to the outer one. */
void leave_dispatch(Parser *parser, const Cleanup *own, Statement *outer_dispatch);
void enter_cleanup(Parser *parser, const Entity *variable, Expression *action);
void leave_cleanups(Parser *parser, const Cleanup *outer);
void check_jump(Parser *parser, const Cleanup *from, const Cleanup *to, SourcePosition position);
/* At the end of a body: checks its gotos, completes its dispatch switches, and forgets its labels. */
void finish_labels(Parser *parser, bool is_sound);

/* ---- assembly.c ---- */

void parse_assembly_statement(Parser *parser);
