/* Rule files once they are parsed and typed; docs/rules.md describes the language. A RuleSet is flat arrays that
 * refer to each other by index, so mcc-rulegen can write it out as constant data. The engine, the constant folder and
 * the prover all read this one form, whether it was built in or loaded at run time. */
#pragma once

#include "ir/operation.h"
#include "ir/type.h"
#include "support/list.h"

typedef uint32_t TermId;
typedef uint32_t TextId; /* an offset into RuleSet.text */
enum { NO_TERM = 0 };

/* Limits on one rule or operation. */
enum {
    MAX_SLOTS = 32,
    MAX_SIZES = 24,
    MAX_TYPES = 32,
    MAX_OPERANDS = 10,
    MAX_LOCALS = 8,
    MAX_RESULT_SIZE = 200,
    MAX_ROUNDS = 4096
};

/* ---- Types ---- */

/* The number `sizes[variable] * multiplier / divisor + offset`. Variable 0 is always 1. An instance in which the
 * division is not exact does not exist. */
typedef struct {
    int16_t variable, multiplier, divisor, offset;
} Size;

typedef enum { DIMENSION_KIND, DIMENSION_WIDTH, DIMENSION_LANES, DIMENSION_SPACE, DIMENSION_COUNT } Dimension;

/* A family of types. The kind is a TypeKind, and a scalar has one lane. */
typedef struct {
    Size dimensions[DIMENSION_COUNT];
} TypePattern;

/* What a rule or an operation owns. Giving each of its size variables a value makes an instance. */
typedef struct {
    TermId first_term;
    uint32_t first_type;
    uint16_t term_count;
    uint8_t type_count;
    uint8_t size_count; /* includes variable 0 */
} Scope;

/* A run of RuleSet.links. */
typedef struct {
    uint32_t first, count;
} TermList;

/* ---- Terms ---- */

typedef enum {
    FACT_KNOWN_ZEROS,
    FACT_KNOWN_ONES,
    FACT_UNSIGNED_MIN,
    FACT_UNSIGNED_MAX,
    FACT_SIGNED_MIN,
    FACT_SIGNED_MAX,
    FACT_SIGN_BITS,
    FACT_FLOAT_CLASSES,
    FACT_MAX_POPCOUNT,
    FACT_NEVER_POISON,
    FACT_COUNT
} FactWord;

static inline const char *fact_name(FactWord word)
{
    static const char names[FACT_COUNT][16] = {"known_zeros",  "known_ones",  "unsigned_min", "unsigned_max",
                                               "signed_min",   "signed_max",  "sign_bits",    "float_classes",
                                               "max_popcount", "never_poison"};
    return names[word];
}

typedef enum {
    TERM_VARIABLE, /* a parameter, or a variable of the pattern, whose name is the TextId `value` */
    TERM_INTEGER,  /* `value`, sign-extended or truncated; in a float type it is the bit pattern */
    TERM_FLOAT,    /* `value` has the bits of a double */
    TERM_SIZE,     /* `size` */
    TERM_LANE,     /* the index of the lane being computed */
    TERM_CALL,     /* `operation` on the operands; `value` is its Primitive */
    TERM_INDEX,    /* (variable, index): the index wraps at the variable's lane count */
    TERM_BITS,     /* (variable, offset) */
    TERM_ACROSS,   /* (variable, thread) */
    TERM_REPEAT,   /* (count, start, next): the counter is local `value`, and the total is local `value + 1` */
    TERM_LOCAL,    /* local `value` */
    TERM_FACT,     /* (matched term): the FactWord `value` */
    TERM_FLAG      /* whether the flag `value` is set: on (matched term), or with no operand on the node defined */
} TermKind;

/* Terms form a DAG in which operands come before their users. Each variable, each `name @` and each `let` is one term,
 * however often it is mentioned. */
typedef struct {
    union {
        int64_t value;
        Size size;
    };
    uint32_t operands; /* an index into RuleSet.links */
    /* For a call in a result: an i32 constant term. The flags that it has in all lanes are set too. */
    TermId more_flags;
    uint16_t operation;
    uint8_t kind, operand_count;
    uint8_t type;  /* counted from the scope's first_type */
    uint8_t flags; /* of a call: required by a pattern, set by a result */
    uint8_t slot;  /* numbers the parameters, or the matched terms; apart from those, the nodes that a result makes */
    uint8_t traits;
} Term;

enum {
    /* A variable of a pattern, or a call in a pattern that is not constant. */
    TERM_IS_MATCHED = 1,
    /* Its lanes come from evaluate_lane and are never poison; it is no node of the pattern or result, unless it is a
     * variable. Lanes of its type mean something only where it is an operand of a term that is not constant, or the
     * whole result. In a definition, every term but a parameter is one lane, and this marks capital parameters. */
    TERM_IS_CONSTANT = 2,
    /* A constant term that reads no variable, lane index or fact. */
    TERM_IS_FIXED = 4,
    /* Its value may differ between lanes even if no variable does. */
    TERM_READS_LANE = 8,
    /* It needs more than numbers, sizes and the lane's index. */
    TERM_READS_INPUT = 16
};

/* ---- Operations ---- */

/* All are total. Integer division and shifts are SMT-LIB's; counting the zeros of 0 gives the width; a comparison
 * gives 0 or 1. The three resizes accept any two widths. */
/* clang-format off */
#define PRIMITIVES(X) \
    X(ADD, add) X(SUB, sub) X(MUL, mul) X(UDIV, udiv) X(SDIV, sdiv) X(UREM, urem) X(SREM, srem) X(UMULH, umulh) \
    X(SMULH, smulh) X(AND, and) X(OR, or) X(XOR, xor) X(SHL, shl) X(LSHR, lshr) X(ASHR, ashr) X(EQ, eq) X(NE, ne) \
    X(ULT, ult) X(ULE, ule) X(SLT, slt) X(SLE, sle) X(SELECT, select) X(ZEXT, zext) X(SEXT, sext) X(TRUNC, trunc) \
    X(POPCOUNT, popcount) X(CTLZ, ctlz) X(CTTZ, cttz) X(REINTERPRET, reinterpret) X(FREEZE, freeze) X(FOEQ, foeq) \
    X(FOLT, folt) X(FLOAT_ADD, float_add) X(FLOAT_MUL, float_mul) X(FLOAT_DIV, float_div) X(FLOAT_SQRT, float_sqrt) \
    X(FLOAT_FMA, float_fma) X(FLOAT_ROUND, float_round) X(FLOAT_CONVERT, float_convert) \
    X(FLOAT_FROM_SIGNED, float_from_signed) X(FLOAT_FROM_UNSIGNED, float_from_unsigned) \
    X(FLOAT_TO_SIGNED, float_to_signed) X(FLOAT_TO_UNSIGNED, float_to_unsigned) X(READ, read) X(THREAD, thread) \
    X(EXEC, exec)
/* clang-format on */

#define PRIMITIVE_ENUMERATOR(upper, lower) PRIMITIVE_##upper,
typedef enum { NO_PRIMITIVE, PRIMITIVES(PRIMITIVE_ENUMERATOR) PRIMITIVE_COUNT } Primitive;

/* The last operand of the float primitives that round. float_to_signed and float_to_unsigned have none: they truncate
 * and saturate, and a NaN gives 0. */
typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

/* An `op` or a `define`. Parameter k is term `scope.first_term + k`. */
typedef struct {
    uint64_t features; /* that a rule needs in order to create it */
    Scope scope;
    TermList constraints; /* `where`: fixed i1 terms */
    TermId value;         /* NO_TERM for a primitive, and where nothing is known */
    TermId poison, undefined;
    TermId address, enabled; /* `at` and `only if` */
    TextId name, attributes, path;
    uint32_t line;
    uint16_t number; /* the opcode; those of `define`s count from FIRST_DEFINE */
    uint8_t operand_count, result_type;
    uint8_t primitive; /* a Primitive */
    uint8_t class;     /* an OperationClass */
    uint8_t flags;     /* that it may carry */
    bool is_commutative, is_define, is_variadic;
    bool is_lane_wise; /* lane k of the result depends on lane k of the operands alone, and not on k */
    bool is_generic;   /* its name has no prefix */
    uint32_t work;     /* the size of `value`, written out in full */
} Definition;

enum { FIRST_DEFINE = 0x8000 };

/* ---- Rules ---- */

typedef enum {
    PHASE_COMBINE,
    PHASE_TARGET,
    PHASE_LOWER,
    PHASE_PROMOTE,
    PHASE_SPLIT,
    PHASE_EXPAND,
    PHASE_FORM,
    PHASE_SELECT,
    PHASE_LATE,
    PHASE_RANGES,
    PHASE_FIELDS,
    PHASE_GIVEN,
    PHASE_COUNT
} Phase;

static inline const char *phase_name(Phase phase)
{
    static const char names[PHASE_COUNT][8] = {"combine", "target", "lower", "promote", "split",  "expand",
                                               "form",    "select", "late",  "ranges",  "fields", "given"};
    return names[phase];
}

typedef enum { PROFIT_SINGLE, PROFIT_CONSTANT, PROFIT_FIRST_PREDICATE } ProfitKind;

typedef struct {
    uint8_t kind; /* a ProfitKind; the target's predicates count up from the last */
    uint8_t slot;
    bool is_negated;
} Profit;

typedef struct {
    uint64_t features, absent_features;
    Scope scope;
    TermId pattern, result;
    TermList guards;
    /* Fixed i1 terms: the `where` clauses of the operations mentioned. An instance exists if they all hold. */
    TermList constraints;
    TermList matched; /* by slot; the root is slot 0 */
    uint32_t kept;    /* a bit for each slot that the result uses as a node */
    uint32_t first_profit;
    TextId name, path;
    TextId guard_texts; /* one after another, as they were written */
    uint32_t line;
    uint8_t profit_count;
    uint16_t phases;                 /* a bit for each Phase */
    uint8_t pattern_size;            /* calls that are matched */
    uint8_t made_count;              /* calls of the result that are not constant */
    uint8_t result_size;             /* those of them that will not be folded */
    uint8_t result_constraint_count; /* they come first; a graph that matches meets the others */
    bool may_grow;
    uint8_t padding[5];
} Rule;

/* ---- The matcher's tables ---- */

/* A screen is a guard in a form that is quick to run; see screen.c. It reads an array of words: a zero, these of the
 * node in each of the first registers, and the result of each of its own steps. */
typedef enum {
    NODE_WIDTH,
    NODE_CONSTANT,
    NODE_FLAGS,
    NODE_FIRST_FACT,
    NODE_WORD_COUNT = NODE_FIRST_FACT + FACT_COUNT
} NodeWord;

enum {
    ZERO_WORD,
    SCREENED_REGISTERS = 16,
    FIRST_STEP_WORD = 1 + SCREENED_REGISTERS * NODE_WORD_COUNT,
    SCREEN_WORD_COUNT = UINT8_MAX + 1,
    MAX_SCREEN_STEPS = SCREEN_WORD_COUNT - FIRST_STEP_WORD
};

static inline unsigned register_word(unsigned subject, NodeWord word) { return 1 + subject * NODE_WORD_COUNT + word; }

/* The value `(words[word] + offset) ^ inversion`, cut to the width of the step that reads it. */
typedef struct {
    int16_t offset;
    uint8_t word;
    int8_t inversion; /* 0 or -1 */
} ScreenOperand;

typedef struct {
    ScreenOperand operands[2];
    uint8_t width_word, width_offset; /* their sum is the width of the operands */
    uint16_t primitive;               /* a select gives its second operand if the first is odd, and otherwise 0 */
} ScreenStep;

enum { READS_NODE = 1, READS_FACTS = 2 };
enum { FIRST_IS_LESS = 1, BOTH_ARE_EQUAL = 2, FIRST_IS_GREATER = 4 };

typedef struct {
    uint32_t first_step;
    uint32_t reads; /* two bits for each register: READS_NODE and READS_FACTS */
    ScreenStep comparison;
    uint16_t step_count;
    uint16_t accepted_orders; /* of the comparison's operands */
} Screen;

/* A rule with the operands of some commutative calls swapped. Variants are sorted by the order of trying. */
typedef struct {
    uint32_t rule;
    uint32_t swaps; /* a bit for each slot */
} Variant;

/* The first four pick one of several keys. */
typedef enum {
    TEST_OPCODE,    /* on success the node's operands fill the next free registers */
    TEST_LANE_TYPE, /* its kind and width, as in a Type */
    TEST_LANES,
    TEST_KIND,
    TEST_INTEGER, /* the node is a constant with `key`, sign-extended, in every lane */
    TEST_LIMIT,   /* it is the constant that the Limit `key` names */
    TEST_SAME,    /* it is also in register `key` */
    TEST_FLAGS,
    TEST_NOT_CONSTANT,
    TEST_SCREEN, /* screen `key` passes */
    TEST_ACCEPT  /* variant `next` is a candidate */
} TestKind;

typedef enum { LIMIT_SIGN_BIT, LIMIT_LARGEST_SIGNED, LIMIT_TOP_INDEX, LIMIT_COUNT } Limit;

static inline uint64_t limit_value(Limit limit, unsigned width)
{
    return limit == LIMIT_TOP_INDEX ? width - 1 : ((uint64_t)1 << (width - 1)) - (limit == LIMIT_LARGEST_SIGNED);
}

static inline uint16_t lane_type_key(Type type) { return type_kind(type) << 8 | lane_bits(type); }

/* A tree of tests that narrows the variants down. Siblings lie side by side; all are tried. */
typedef struct {
    uint32_t next; /* the first of the tests that follow a success */
    uint16_t key;
    uint8_t kind, subject; /* the register tested */
    uint16_t skip;         /* how many siblings after this one cannot succeed if it does */
    uint8_t pushed;        /* operands, for TEST_OPCODE */
    bool is_last;
} Test;

/* Each phase has a tree. Two more hold the simplest rules of the first two phases, for nodes that are being built. */
enum { TREE_COUNT = PHASE_COUNT + 2 };

typedef struct {
    uint32_t trees;                   /* a bit for each that has rules for the opcode */
    uint32_t first_tests[TREE_COUNT]; /* after that of the root's opcode */
} Roots;

enum { MAX_REGISTERS = 64, CONSTANT_OPCODE = 1 };

typedef struct RuleSet {
    List(char) text;
    List(TypePattern) types;
    List(Term) terms;
    List(TermId) links;
    List(Definition) operations, defines;
    List(Rule) rules;
    List(Profit) profits;
    List(TextId) features, predicates;
    List(char) prelude; /* the aliases and lists, as text, for files that are loaded later */
    List(Variant) variants;
    List(Test) tests;
    List(ScreenStep) steps;
    List(Screen) screens;
    List(Roots) roots; /* by opcode */
} RuleSet;

/* The generic operations and rules. A target's own set starts with the same operations. */
extern const RuleSet generic_rules;

static inline const char *rule_text(const RuleSet *set, TextId text) { return set->text.items + text; }
static inline const Definition *definition_at(const RuleSet *set, unsigned number)
{
    return number < FIRST_DEFINE ? &set->operations.items[number] : &set->defines.items[number - FIRST_DEFINE];
}
/* Outside a pattern, these go from any width to any other. */
static inline bool is_resize(const Definition *operation)
{
    return operation->primitive >= PRIMITIVE_ZEXT && operation->primitive <= PRIMITIVE_TRUNC;
}
static inline const Term *term_at(const RuleSet *set, TermId id) { return &set->terms.items[id]; }
static inline TermId listed_term(const RuleSet *set, TermList list, unsigned index)
{
    return set->links.items[list.first + index];
}
static inline TermId term_operand(const RuleSet *set, const Term *term, unsigned index)
{
    return set->links.items[term->operands + index];
}
