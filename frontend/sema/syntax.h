/* The typed syntax that the parser hands to lowering. Every conversion is explicit, and constants are folded as
 * the tree is built. Statements are not a tree: a function's body is one list of labels, jumps and expressions. */
#pragma once

#include "preprocess/token.h"
#include "sema/types.h"
#include "support/wide.h"

typedef struct Statement Statement;

typedef enum {
    EXPRESSION_INTEGER, /* `bits`; the type may be a pointer */
    EXPRESSION_FLOAT,   /* `bits` */
    /* These name objects, though a member or lane of a value is only a value. To use one is to read it. */
    EXPRESSION_ENTITY,      /* `entity` */
    EXPRESSION_STRING,      /* `bytes` */
    EXPRESSION_LITERAL,     /* a compound literal: initialises the local `entity` */
    EXPRESSION_DEREFERENCE, /* `left` */
    EXPRESSION_MEMBER,      /* `left`, `member` */
    EXPRESSION_LANE,        /* `left`[`right`] */
    /* On `left`. */
    EXPRESSION_ADDRESS, /* also the decay of an array or function */
    EXPRESSION_CONVERT, /* by value: lane by lane, or from a lane to a whole vector */
    EXPRESSION_REINTERPRET,
    EXPRESSION_NEGATE,
    EXPRESSION_COMPLEMENT,
    EXPRESSION_NOT,
    /* On `left` and `right`. */
    EXPRESSION_ARITHMETIC, /* `op`; both operands have the type of the result */
    EXPRESSION_COMPARE,    /* `op` */
    EXPRESSION_OFFSET,     /* a pointer plus a count of elements */
    EXPRESSION_DIFFERENCE,
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_COMMA,
    EXPRESSION_CONDITIONAL, /* `right` is the ARMS */
    EXPRESSION_ARMS,
    EXPRESSION_ASSIGN,
    EXPRESSION_UPDATE,    /* ++, -- and compound assignment: stores `right`, which is computed from OLD_VALUE */
    EXPRESSION_OLD_VALUE, /* what the target of the innermost UPDATE holds */
    /* On `arguments`. */
    EXPRESSION_CALL,       /* the callee comes first */
    EXPRESSION_BUILTIN,    /* `operation` is a BuiltinKind */
    EXPRESSION_OPERATION,  /* `operation` is an IR opcode */
    EXPRESSION_STATEMENTS, /* `statements`, whose value is that of `result` unless that is NULL */
} ExpressionKind;

struct Expression {
    ExpressionKind kind : 8;
    bool is_lvalue : 1;
    bool has_effects : 1;
    bool is_parenthesised : 1;
    bool is_written_comparison : 1; /* though it may have been folded */
    bool yields_old_value : 1;      /* a postfix UPDATE */
    bool has_excess_precision : 1;  /* narrows the result of _Float16 arithmetic, which more of it may skip */
    bool is_loose : 1;        /* a constant folded from more than C17 6.6p6 allows an integer constant expression */
    bool tests_constancy : 1; /* the answer of __builtin_constant_p, which excuses the arm that it rules out */
    union {
        uint16_t op;     /* TokenKind */
        uint16_t detail; /* of a builtin; for an IR operation, its flags */
    };
    SourcePosition position;
    CType *type; /* keeps its qualifiers when the expression names an object */
    union {
        Wide bits;
        Entity *entity;
        const char *bytes;
        struct {
            Expression *left;
            union {
                Expression *right;
                const Member *member;
            };
        };
        struct {
            Expression **arguments;
            uint32_t argument_count, operation;
        };
        struct {
            Statement *statements;
            Expression *result;
        };
    };
};

/* One part of an object's first value. Later parts override earlier ones, and what no part covers is zero. */
typedef struct {
    uint64_t offset;
    CType *type;
    const Member *bit_field; /* or NULL */
    Expression *value;       /* NULL clears the part again; a string may be shorter or longer than its array */
} InitialPart;

/* The member that an initialiser names in the union at `offset`. */
typedef struct {
    CType *type;
    uint64_t offset;
    uint32_t member_index;
} UnionChoice;

typedef struct {
    InitialPart *parts;
    const UnionChoice *choices; /* in order, for an initialiser that copies this one and overrides some of it */
    uint32_t part_count, choice_count;
    bool has_overrides; /* the parts are not in rising order */
    uint64_t extent;    /* where the last part ends, which a flexible array member puts past the type's size */
} Initialiser;

typedef enum {
    ATTRIBUTE_ALWAYS_INLINE = 1 << 0,
    ATTRIBUTE_NOINLINE = 1 << 1,
    ATTRIBUTE_NORETURN = 1 << 2,
    ATTRIBUTE_RETURNS_TWICE = 1 << 3,
    ATTRIBUTE_CONST = 1 << 4,
    ATTRIBUTE_PURE = 1 << 5,
    ATTRIBUTE_MALLOC = 1 << 6,
    ATTRIBUTE_COLD = 1 << 7,
    ATTRIBUTE_GNU_INLINE = 1 << 8,
    ATTRIBUTE_WEAK = 1 << 9,
    ATTRIBUTE_USED = 1 << 10,
    ATTRIBUTE_UNUSED = 1 << 11,
    ATTRIBUTE_PACKED = 1 << 12,
    ATTRIBUTE_MAY_ALIAS = 1 << 13,
    ATTRIBUTE_TRANSPARENT_UNION = 1 << 14,
    ATTRIBUTE_CONSTRUCTOR = 1 << 15,
    ATTRIBUTE_DESTRUCTOR = 1 << 16,
    ATTRIBUTE_KERNEL = 1 << 17,
    ATTRIBUTE_UNINITIALISED = 1 << 18,
    ATTRIBUTE_DEPRECATED = 1 << 19,
    ATTRIBUTE_NODISCARD = 1 << 20,
    ATTRIBUTE_COMMON = 1 << 21,
    ATTRIBUTE_NOCOMMON = 1 << 22,
    ATTRIBUTE_NO_STACK_PROTECTOR = 1 << 23,
    ATTRIBUTE_WEAK_REFERENCE = 1 << 24,
    ATTRIBUTE_FLOAT_MODE = 1 << 25,
    ATTRIBUTE_WRAPS = 1 << 26,
    ATTRIBUTE_ALIASES_FREELY = 1 << 27,
    ATTRIBUTE_FLOAT_ENVIRONMENT = 1 << 28, /* a call may read or change the rounding mode or the exception flags */
    ATTRIBUTE_NEVER_CONTRACTS = 1 << 29,
} AttributeFlag;

/* Zero means "not given" in every field. */
typedef struct {
    uint32_t flags; /* AttributeFlag */
    uint32_t alignment;
    uint32_t vector_size;
    uint8_t mode_size, address_space;
    uint8_t format_index, first_formatted; /* of a function like printf, from 1 */
    uint16_t constructor_priority, destructor_priority;
    uint16_t work_group_limit;
    Name assembly_name, section, alias, visibility, target, forbidden_because;
    Entity *cleanup;
} Attributes;

/* Work that is due when a scope is left. The scopes of a function form a tree, through `outer`. */
typedef struct Cleanup Cleanup;
struct Cleanup {
    const Cleanup *outer;
    uint32_t depth;
    const Entity *variable; /* NULL for a statement expression */
    Expression *action;     /* NULL where the scope only forbids jumps into it */
};

typedef struct {
    SignedWide low, high;
    Statement *label;
    SourcePosition position;
} CaseRange;

typedef struct {
    List(CaseRange) cases;    /* in rising order, once the statement is whole */
    Statement *default_label; /* NULL when no other value can come */
} Switch;

typedef struct {
    Name name;
    const char *constraint;
    Expression *value;
    bool is_in_memory;
} AssemblyOperand;

typedef struct {
    const char *text;
    bool is_extended;
    uint32_t output_count;
    List(AssemblyOperand) operands; /* outputs first */
    List(const char *) clobbers;
} AssemblyStatement;

typedef enum {
    STATEMENT_EVALUATE,    /* `value` */
    STATEMENT_DECLARE,     /* allocates and initialises `variable` */
    STATEMENT_LABEL,       /* the place where jumps arrive */
    STATEMENT_JUMP,        /* to `label`, leaving the scopes from `scope` to the label's */
    STATEMENT_JUMP_IF,     /* to `label` if `value` is nonzero */
    STATEMENT_JUMP_UNLESS, /* ... or zero */
    STATEMENT_SWITCH,      /* on `value`, among `choices` */
    STATEMENT_LEAVE,       /* the scopes from `scope` to `outer_scope` */
    STATEMENT_RETURN,      /* `value` or NULL, leaving `scope` and all around it */
    STATEMENT_ASSEMBLY,
} StatementKind;

struct Statement {
    StatementKind kind : 8;
    bool is_placed : 1; /* a label that has been defined */
    bool is_loop_head : 1;
    bool may_bypass : 1; /* jumps to this label may pass over declarations that are in scope at it */
    SourcePosition position;
    Statement *next;
    const Cleanup *scope;
    union {
        struct {
            Expression *value;
            union {
                Statement *label;
                Switch *choices;
            };
        };
        struct {
            uint32_t jump_count; /* tells lowering when a block has all its predecessors */
            uint32_t number;     /* within its body; lowering gives it */
            uint32_t address;    /* what && gives, or 0 */
            Name name;
        };
        Entity *variable;
        const Cleanup *outer_scope;
        const AssemblyStatement *assembly;
    };
};

typedef struct {
    const Prototype *prototype; /* with the definition's own parameters */
    Statement *statements;
    SourcePosition end;
    bool calls_setjmp, uses_float_environment, needs_own_frame, is_being_lowered;
    bool is_deferred;                  /* by `#pragma mcc` */
    uint32_t local_count, label_count; /* that lowering has numbered */
    /* The body of an inline function in a system header stays as tokens until something needs it. */
    const Token *tokens;
    uint32_t token_count;
} Body;

typedef enum {
    ENTITY_LOCAL,
    ENTITY_GLOBAL, /* any object of static or thread storage */
    ENTITY_FUNCTION,
    ENTITY_TYPEDEF,
    ENTITY_ENUMERATOR,
    ENTITY_UNDECLARED, /* a name that has been reported once */
} EntityKind;

struct Entity {
    EntityKind kind : 8;
    bool is_internal : 1;    /* static, or of no linkage */
    bool has_no_linkage : 1; /* a static local or a compound literal, whose name is not unique */
    bool is_defined : 1;     /* if only tentatively */
    bool is_thread_local : 1;
    bool is_register : 1;
    bool is_constexpr : 1;
    bool is_address_taken : 1;
    bool is_assigned : 1; /* other than by its initialiser */
    bool is_used : 1;
    bool is_inline : 1;
    bool has_external_definition : 1; /* by C17 6.7.4, or by the older GNU rule */
    bool was_array : 1;               /* a parameter that is written as one */
    bool is_implicit : 1;             /* declared by its use */
    Name name;
    SourcePosition position;
    uint32_t number; /* its symbol, or its place among its body's locals; lowering gives it */
    CType *type;
    Attributes *attributes; /* NULL only for a local that has none */
    Expression *constant;   /* of an enumerator, or of a const scalar that starts with one */
    union {
        const Initialiser *initialiser;
        Body *body;
    };
};
