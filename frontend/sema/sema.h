/* The meaning of C: scopes, declarations, and the building of checked, typed expressions. The parser calls these
 * as it reads. An error does not return: it is reported, and jumps to the parser's nearest point of recovery. */
#pragma once

#include "ir/module.h"
#include "preprocess/preprocess.h"
#include "sema/syntax.h"

enum {
    NESTING_LIMIT = 1024,          /* of expressions, statements, declarators, initialisers and structures together */
    CLEANUP_DEPTH_LIMIT = 1 << 14, /* since a jump looks at each scope that it leaves */
    ALIGNMENT_LIMIT = 1 << 28,
};
#define OBJECT_SIZE_LIMIT ((uint64_t)1 << 60)

/* What one name means now. */
typedef struct {
    Entity *ordinary;
    Entity *linked; /* what has this name and linkage, in scope or not */
    CType *tagged;
    Statement *label;
    uint16_t ordinary_depth, tag_depth;
    uint16_t builtin; /* these three remember the search of their tables; 0 until it is made */
    uint8_t builtin_type, attribute;
} Meaning;

typedef enum { NAMESPACE_ORDINARY, NAMESPACE_TAG, NAMESPACE_LABEL } Namespace;

typedef struct {
    Name name;
    uint16_t space, depth;
    void *meaning;
} HiddenMeaning;

typedef List(uint32_t) ScopeList;

typedef struct {
    Arena *arena;
    Names *names;
    Preprocessor *preprocessor;
    Diagnostics *diagnostics;
    Module *module;
    bool uses_gnu89_inline;
    Standard standard;
    CTypes types;
    jmp_buf *recovery;

    List(Meaning) meanings; /* by Name */
    List(HiddenMeaning) hidden;
    ScopeList scopes; /* for each open scope but the file's, how many meanings were hidden before it */

    List(Entity *) definitions; /* what this file may have to emit, in order */
    Table unrounded_halves;     /* the bits of the `float` that a _Float16 constant with excess precision came from */
    uint32_t suggestion_count;
    uint32_t cautions; /* AttributeFlags that pragmas have asked for. They only forbid rewrites, so they never end. */
    Entity *function;  /* whose body is being read */
    bool sees_float_environment; /* a function that reads or changes it has been declared */
    bool is_constant_context;    /* where a const variable stands for its value, as gcc and clang allow */
} Sema;

/* ---- messages.c ---- */

PRINTF_LIKE(3) _Noreturn void fail(Sema *sema, SourcePosition position, const char *format, ...);
/* For an error that has been reported. */
_Noreturn void recover(Sema *sema);
/* A fault that C89 or old compilers allowed: an error, unless the options ask for the warning `name`. */
PRINTF_LIKE(4) void report_old_fault(Sema *sema, SourcePosition position, const char *name, const char *format, ...);
/* Whether a warning that is off by default has been asked for, by name, or by name or with -Wall. */
bool is_warning_named(const Sema *sema, const char *name);
bool is_warning_wanted(const Sema *sema, const char *name);
/* "; did you mean 'x'?" or "". */
const char *suggestion_text(Sema *sema, const Suggestion *suggestion);

static inline const char *spell(Sema *sema, const CType *type) { return spell_type(&sema->types, type); }
static inline const char *text_of(const Sema *sema, Name name) { return name_text(sema->names, name); }
static inline CType *basic_type(const Sema *sema, CKind kind) { return sema->types.basic[kind]; }

/* ---- scope.c ---- */

void grow_meanings(Sema *sema);

/* Valid until the next call. */
static inline Meaning *meaning_of(Sema *sema, Name name)
{
    if (name >= sema->meanings.count)
        grow_meanings(sema);
    return &sema->meanings.items[name];
}

void open_name_scope(Sema *sema);
void close_name_scope(Sema *sema);
/* Between these two, only the scope of the file is open. */
ScopeList suspend_name_scopes(Sema *sema);
void resume_name_scopes(Sema *sema, ScopeList suspended);
void bind_entity(Sema *sema, Entity *entity);
void bind_tag(Sema *sema, CType *type);
void bind_local_label(Sema *sema, Statement *label);
Entity *entity_in_this_scope(Sema *sema, Name name);
/* The message's tail for an unknown name, from the types or the values that are in scope. */
const char *suggest_name(Sema *sema, Name name, bool wants_type);

/* ---- declare.c ---- */

typedef enum { STORAGE_NONE, STORAGE_TYPEDEF, STORAGE_EXTERN, STORAGE_STATIC, STORAGE_AUTO, STORAGE_REGISTER } Storage;

typedef struct {
    CType *type;
    Name name;
    SourcePosition position;
    Storage storage;
    bool is_inline, is_thread_local, is_constexpr;
    bool is_inferred;         /* the type is to come from the initialiser */
    bool was_array;           /* a parameter that is written as one */
    bool spells_record;       /* the specifiers have the word `struct` or `union` */
    bool is_definition;       /* an initialiser or a body follows */
    uint32_t least_alignment; /* from _Alignas, which C allows in fewer places than the attribute */
    Attributes attributes;
} Declaration;

Entity *new_entity(Sema *sema, EntityKind kind, Name name, CType *type, SourcePosition position);
/* A nameless object of static storage. */
Entity *new_static_object(Sema *sema, CType *type, SourcePosition position);
/* Enters a name that has no linkage in the current scope, where it must be new. */
void declare_unique(Sema *sema, Entity *entity);
Entity *declare(Sema *sema, const Declaration *declaration);
/* The external function of that name, declared with `type` if it is new. It enters no scope. */
Entity *library_function(Sema *sema, Name name, CType *type, SourcePosition position);
void merge_attributes(Attributes *into, const Attributes *from);
void note_definition(Sema *sema, Entity *entity);
void require_complete(Sema *sema, const CType *type, SourcePosition position, const char *what);
/* Settles tentative definitions, at the end of the file. */
void finish_definitions(Sema *sema);

static inline uint32_t attribute_flags(const Entity *entity)
{
    return entity->attributes ? entity->attributes->flags : 0;
}

static inline bool is_weak(const Entity *entity)
{
    return attribute_flags(entity) & (ATTRIBUTE_WEAK | ATTRIBUTE_WEAK_REFERENCE);
}

/* An attribute may ask for less than the type has. */
uint32_t declared_alignment(const Entity *entity);
/* What can be counted on: an object that this file places gets its type's alignment at least. */
uint32_t alignment_of_entity(const Entity *entity);

/* ---- layout.c ---- */

/* Places the members of a structure or union, and completes its type. `packing` is #pragma pack's limit, or 0. */
void lay_out_record(Sema *sema, CType *record, const Attributes *attributes, uint32_t packing);
/* The member with that name, or the anonymous member that holds it. */
const Member *require_member(Sema *sema, const CType *record, Name name, SourcePosition position);

/* ---- constants.c ---- */

Expression *integer_constant(Sema *sema, CType *type, Wide value, SourcePosition position);
Expression *float_constant(Sema *sema, CType *type, long double value, SourcePosition position);
/* Extended to 128 bits as its type's sign asks. */
SignedWide constant_value(const Expression *constant);
/* Of an integer too. */
long double real_value(const Expression *constant);
bool is_constant_true(const Expression *constant);
/* Loose ones count too. */
bool is_null_pointer_constant(const Expression *expression);
/* Returns `result`, which is loose from now on unless `operand` may stand in an integer constant expression. */
Expression *folded_from(Expression *result, const Expression *operand);
/* These return NULL when the result is no constant. */
Expression *fold_conversion(Sema *sema, const Expression *constant, CType *type);
Expression *fold_binary(Sema *sema, TokenKind op, const Expression *left, const Expression *right, CType *type);

static inline bool is_literal_constant(const Expression *expression) { return expression->kind <= EXPRESSION_FLOAT; }

typedef struct {
    const Expression *base; /* an entity or a string, or NULL for a plain number */
    int64_t offset;
} AddressConstant;

/* C17 6.6: whether a pointer, or an integer as wide, is known by the time the program is linked. */
bool evaluate_address(const Expression *expression, AddressConstant *address);
/* The constant that a constexpr object or its member holds, or NULL. Where a constant is needed, any part of a string
 * or of a const static object serves too. */
Expression *constant_content(Sema *sema, Expression *object);
/* What a pointer into a narrow string literal points to, or NULL for any other. */
const char *constant_text(const Expression *pointer);

/* ---- conversions.c ---- */

Expression *new_expression(Sema *sema, ExpressionKind kind, CType *type, SourcePosition position);
/* `right` may be NULL. */
Expression *new_operation(Sema *sema, ExpressionKind kind, CType *type, Expression *left, Expression *right,
                          SourcePosition position);
/* Arrays and functions decay. What else names an object still does: see `as_rvalue`. */
Expression *as_value(Sema *sema, Expression *expression);
Expression *as_rvalue(Sema *sema, Expression *expression);
Expression *as_condition(Sema *sema, Expression *expression);
Expression *promote(Sema *sema, Expression *expression);
Expression *promote_argument(Sema *sema, Expression *expression);
CType *promoted_type(Sema *sema, CType *type);
/* The usual arithmetic conversions, of promoted operands. */
CType *common_type(Sema *sema, const CType *a, const CType *b);
/* Unchecked. */
Expression *convert(Sema *sema, Expression *expression, CType *type);
Expression *reinterpret(Sema *sema, Expression *expression, CType *type);
/* As if by assignment. `purpose` completes "cannot convert A to B in ...". */
Expression *convert_implicitly(Sema *sema, Expression *expression, CType *type, const char *purpose);
Expression *make_cast(Sema *sema, Expression *expression, CType *type, SourcePosition position);
const Member *bit_field_of(const Expression *expression);

/* ---- operators.c ---- */

Expression *apply_unary_operator(Sema *sema, TokenKind op, Expression *operand, SourcePosition position);
Expression *apply_binary_operator(Sema *sema, TokenKind op, Expression *left, Expression *right,
                                  SourcePosition position);
/* `first` may be NULL, and is then left out. */
Expression *make_comma(Sema *sema, Expression *first, Expression *second);
/* `if_true` is NULL for GNU C's `a ?: b`. */
Expression *make_conditional(Sema *sema, Expression *condition, Expression *if_true, Expression *if_false,
                             SourcePosition position);

/* ---- complex.c ---- */

CType *complex_of(Sema *sema, const CType *part);
/* A part that is NULL is zero. */
Expression *make_complex(Sema *sema, CType *part, Expression *real, Expression *imaginary, SourcePosition position);
/* GNU C's __real__ and __imag__. */
Expression *make_part(Sema *sema, Expression *number, bool is_imaginary, SourcePosition position);
/* In the rest, at least one of the operands or types is complex. NULL means that they do not suit. */
CType *common_complex_type(Sema *sema, CType *left, CType *right);
Expression *convert_complex(Sema *sema, Expression *number, CType *type);
Expression *apply_complex_unary(Sema *sema, TokenKind op, Expression *number, SourcePosition position);
Expression *apply_complex_binary(Sema *sema, TokenKind op, Expression *left, Expression *right,
                                 SourcePosition position);
Expression *update_complex(Sema *sema, TokenKind op, Expression *target, Expression *operand, bool yields_old_value,
                           SourcePosition position);

/* ---- objects.c ---- */

Expression *entity_expression(Sema *sema, Entity *entity, SourcePosition position);
Expression *make_identifier(Sema *sema, Name name, SourcePosition position);
Expression *make_string(Sema *sema, CType *element, const char *bytes, uint64_t length, SourcePosition position);
/* A record with those parts, in rising order, that is only a value. */
Expression *make_literal(Sema *sema, CType *type, const InitialPart *parts, uint32_t count, SourcePosition position);
Expression *make_address(Sema *sema, Expression *operand, SourcePosition position);
Expression *address_as(Sema *sema, Expression *object, CType *pointee, SourcePosition position);
Expression *make_dereference(Sema *sema, Expression *pointer, SourcePosition position);
Expression *make_subscript(Sema *sema, Expression *left, Expression *right, SourcePosition position);
Expression *make_member(Sema *sema, Expression *record, Name name, bool is_arrow, SourcePosition position);
Expression *make_size(Sema *sema, CType *type, SourcePosition position);
uint32_t alignment_of_expression(const Expression *expression);
void mark_address_taken(Expression *object);
/* Fails unless the target can be modified. */
void note_assignment(Sema *sema, const Expression *target, SourcePosition position);
Expression *make_assignment(Sema *sema, Expression *target, Expression *value, SourcePosition position);
/* `target op = operand`. */
Expression *make_update(Sema *sema, TokenKind op, Expression *target, Expression *operand, SourcePosition position);
/* `op` is ++ or --. */
Expression *make_increment(Sema *sema, Token op, Expression *target, bool is_postfix);
/* Returns the assignment of `*value` to a new variable, and leaves that variable in `*value`. */
Expression *save_value(Sema *sema, Expression **value);

/* ---- calls.c ---- */

/* `arguments` has the callee first, and is kept. */
Expression *make_call(Sema *sema, Expression **arguments, uint32_t count, SourcePosition position);
Expression *new_list_expression(Sema *sema, ExpressionKind kind, uint32_t operation, CType *type,
                                Expression *const *arguments, uint32_t count, SourcePosition position);
void require_argument_count(Sema *sema, const char *callee, uint32_t count, uint32_t least, uint32_t most,
                            SourcePosition position);

/* ---- operations.c ---- */

/* TYPE_VOID for an aggregate. */
Type type_in_ir(const Module *module, const CType *type);

/* ---- slips.c ---- */

void warn_of_operands(Sema *sema, Token op, const Expression *left, const Expression *right);
/* An operand that stands beside a vector of such lanes. */
void warn_of_truncated_scalar(Sema *sema, Expression *scalar, CType *lane);
void warn_of_condition(Sema *sema, const Expression *condition);
void warn_of_unused_value(Sema *sema, const Expression *value);
/* Those bound since `mark`, a count of hidden meanings. */
void warn_of_unused_variables(Sema *sema, uint32_t mark);
/* A value that is returned. */
void warn_of_local_address(Sema *sema, const Expression *value);
/* The operand of `sizeof`. */
void warn_of_measured(Sema *sema, const Expression *operand);
/* For a switch on that type, with its cases in order and no default. */
void warn_of_missing_cases(Sema *sema, const CType *type, const Switch *choices, SourcePosition position);

/* ---- format.c ---- */

/* Warns of arguments that do not suit the format of a function like printf. */
void check_format(Sema *sema, const Expression *format, Expression *const *arguments, uint32_t count);
/* Likewise if the function is scanf or one of its kin. `arguments` has the callee first. */
void check_scanning(Sema *sema, const Entity *function, Expression *const *arguments, uint32_t count);
