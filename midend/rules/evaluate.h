/* Runs definitions and constant expressions. This is the constant folder, the judge of guards, and the prover's
 * oracle. It knows nothing of the IR's graph. */
#pragma once

#include "rules/rules.h"
#include "support/wide.h"

typedef struct {
    Type type;
    bool is_splat;   /* only lanes[0] is stored */
    uint64_t poison; /* a bit for each lane */
    Wide lanes[MAX_LANES];
} Value;

static inline Wide value_lane(const Value *value, unsigned lane) { return value->lanes[value->is_splat ? 0 : lane]; }

/* What an evaluation cannot work out for itself. Either function may be NULL, which makes such values unknown. */
typedef struct {
    void *context;
    Wide (*fact)(void *context, FactWord word, unsigned slot);
    /* The value of `read`, or of a lane-wise operation or a `define` that has no definition. */
    Wide (*opaque)(void *context, unsigned operation, const Wide *operands, Type type);
    /* With a wave of several threads, operand k in thread t is `operands[t * operand_count + k]`. */
    unsigned thread_count, thread;
    uint64_t exec;
} World;

/* An instance of a rule or an operation, and the state of one evaluation in it. */
typedef struct {
    const RuleSet *set;
    const Scope *scope;
    const World *world;
    const Value *const *values; /* by slot; a rule needs only those of its constant variables */
    const uint8_t *flags;       /* by slot; in an operation, flags[0] are the node's own */
    unsigned lane, value_count;
    bool read_poison, is_unknown; /* set by an evaluation, never cleared */
    uint16_t sizes[MAX_SIZES];    /* UNBOUND_SIZE until bound */
    uint32_t known_types;         /* a bit for each of `types` */
    Type types[MAX_TYPES];
    Wide locals[MAX_LOCALS];
} Frame;

enum { UNBOUND_SIZE = UINT16_MAX };

/* An instance is made by open_frame, then bind_type or assignments to `sizes`, then resolve_types. */
void open_frame(Frame *frame, const RuleSet *set, const Scope *scope, const World *world);
/* Binds the sizes in the scope's type `index` so that it is `type`. False if it cannot be. */
bool bind_type(Frame *frame, unsigned index, Type type);
/* Fills in `types`; an unbound size is 1. False if one of them is no type: too wide, say, or half a lane. */
bool resolve_types(Frame *frame);
/* The instance of an operation that takes and gives these types. With `is_one_lane`, as for a call inside a
 * definition or a constant expression, lane counts are ignored. `where` clauses are left to all_hold. */
bool open_operation(Frame *frame, const RuleSet *set, const World *world, unsigned operation, const Type *operands,
                    Type result, bool is_one_lane);
/* Whether a node of the operation may take and give these types. */
bool fits_signature(const RuleSet *set, unsigned operation, const Type *operands, unsigned count, Type result);
/* Whether every term of the list is true in the frame's lane. */
bool all_hold(Frame *frame, TermList terms);

/* Lane `frame->lane` of a constant term, or of any term of a definition. */
Wide evaluate_lane(Frame *frame, TermId id);
/* All lanes of a rule's constant term. */
void evaluate_constant(Frame *frame, TermId id, Value *result);
/* The lanes in which a guard must hold, and the bits that a constant term has in all of them. */
unsigned guard_lane_count(const Frame *frame, const Rule *rule);
Wide evaluate_in_all_lanes(Frame *frame, const Rule *rule, TermId id);
/* Whether a rule's guard holds in every lane. */
bool guard_holds(Frame *frame, const Rule *rule, TermId guard);

/* `widths` are those of the operands, and `width` is the result's. Not for select, read, thread or exec. */
Wide evaluate_primitive(Primitive primitive, const Wide *operands, const unsigned *widths, unsigned width);

typedef enum { EVALUATED, EVALUATION_UNDEFINED, EVALUATION_UNKNOWN, EVALUATION_ILL_TYPED } Evaluation;

/* Runs a node. `result->type` must be set. A poison lane still gets the definition's total value; so does `freeze`,
 * which clears the poison. A condition of `undefined if` that reads poison is undefined. */
Evaluation evaluate_operation(const RuleSet *set, const World *world, unsigned operation, unsigned flags,
                              const Value *const *operands, Value *result);
