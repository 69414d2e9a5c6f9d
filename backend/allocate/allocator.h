/* What the allocator's steps share. They are: liveness; coalescing values into webs; a plan, which gives webs home
 * registers by priority; and a walk over the code, which follows the plan where it can and meets every constraint.
 * The plan is only advice: the walk makes right code from any plan, or from none. */
#pragma once

#include "allocate/mask.h"
#include "allocate/timeline.h"
#include "codegen/backend.h"

/* The top of each block takes one step, and so does each instruction that names or clobbers registers of the bank.
 * Step N reads at point 2N and writes at point 2N + 1. */
typedef uint32_t Point;

/* The points from `from` up to `to`, which is left out. */
typedef struct {
    Point from, to;
} Span;

typedef List(Span) Spans; /* in order, and disjoint */

typedef struct {
    MachineOperand *operand;
    Point point;
    uint32_t block;
} Occurrence;

/* A register that the plan gives to a web, wherever the web is live in the span. */
typedef struct {
    Span span;
    int reg;
} Home;

/* Values that are best kept in the same registers, and whose lives allow it. */
typedef struct Web {
    RegisterClass register_class;
    Spans *spans; /* for each of its registers */
    /* While webs grow: one that has joined this, and whose spans are not merged into `spans` yet. */
    struct Web *absorbed;
    const struct Web *rival; /* the last that it could not join */
    Value first_member;
    uint32_t span_count; /* with those of `absorbed` */
    float weight;        /* how often its values are read or written */
    int hint;            /* where a fixed operand wants it */
    float hint_weight;
    bool is_local; /* to one block */
    bool crosses_call;
    int only_home;    /* for all its life, or NOWHERE */
    List(Home) homes; /* otherwise; in order */
} Web;

typedef struct {
    Occurrence *occurrences; /* in order */
    uint32_t occurrence_count, write_count;
    Spans spans;
    Instruction *recipe; /* the recomputable instruction that is its only definition */
    float write_weight;
    bool is_undefined_somewhere; /* live at the top of the function */

    Web *web;
    Value next_member;
    uint8_t offset; /* in the web */
    uint8_t width;

    /* The walk's */
    int16_t reg;       /* NOWHERE: in its slot, or to be recomputed, if it is live at all */
    int16_t origin;    /* where it was before the current instruction, if `lifted_at` is that instruction */
    bool is_in_memory; /* too, while it has a register */
    bool needs_slot;
    Point lifted_at;
    uint32_t next_occurrence, next_span;
    float store_weight;
} Life;

typedef struct {
    Span span;
    uint32_t parent, after; /* `after`: the first loop that follows it and its inner loops */
    uint32_t height;        /* how deep the loops in it are nested */
    bool is_crowded;        /* more is live at some point than there are registers */
} MachineLoop;

typedef struct {
    Value value;
    int16_t reg;
    bool is_in_memory;
} Resident;

typedef List(Resident) Residents;

typedef struct {
    Span span;
    float frequency;
    uint32_t loop; /* the innermost */
    bool is_header;
    List(Value) live_in; /* only of a header, and not all if they are very many */
    Residents at_entry, at_exit;
} BlockInfo;

/* A wish that `narrow` be in the registers of `wide` from number `offset` on. */
typedef struct {
    Value wide, narrow;
    uint8_t offset;
    float weight;
} Affinity;

typedef struct {
    Instruction *instruction; /* NULL at the top of a block, and in the entry after the last step */
    uint32_t first_operand;   /* in Allocator.operands */
    /* Sums over the steps before this one */
    uint32_t disturbance_count;
    double runs, calls;
} Step;

typedef struct {
    MachineOperand **first, **end;
} OperandRange;

#define FOR_EACH_IN_RANGE(range, operand) \
    for (MachineOperand **operand##_next = (range).first, **operand##_end = (range).end, *operand; \
         operand##_next < operand##_end && (operand = *operand##_next, true); operand##_next++)

typedef struct {
    MachineFunction *mf;
    Arena *arena;
    unsigned bank;
    Mask allocatable;
    Mask clobbered;   /* by some call */
    Mask inexpensive; /* using one more of these adds nothing to the prologue or the register count */

    Life *lives; /* by Value */
    List(Value) values;
    BlockInfo *blocks;
    List(MachineLoop) loops; /* outer before inner; entry 0 is the function */
    Point point_count;
    Step *steps;
    List(MachineOperand *) operands; /* those of the bank, step after step */
    List(Mask) disturbances;         /* the fixed and clobbered registers of instructions other than calls */
    List(Affinity) affinities;
    List(Occurrence) rivals; /* reads beside a tied one, which the result cannot overwrite */
    List(Web *) webs;
    Timeline planned[BANK_WORDS], wishes;
    unsigned timeline_count;
    bool is_planned, returns_twice;
} Allocator;

/* Private flags. The first is on the allocator's own instructions; the second is the `displacement` of an operand
 * after which its value is dead. */
enum { IS_INSERTED = 128, DIES = 1 };

static inline bool is_in_bank(const Allocator *allocator, const MachineOperand *operand)
{
    return names_value(operand) && class_of(allocator->mf, operand->value).bank == allocator->bank;
}

static inline float frequency_of(const Allocator *allocator, uint32_t block)
{
    return allocator->blocks[block].frequency;
}

static inline OperandRange operands_of(const Allocator *allocator, const Step *step)
{
    return (OperandRange){allocator->operands.items + step->first_operand,
                          allocator->operands.items + step[1].first_operand};
}

/* How often calls run that something live throughout the span outlives. */
static inline double calls_within(const Allocator *allocator, Span span)
{
    uint32_t first = (span.from + 1) / 2, end = span.to / 2;
    return first < end ? allocator->steps[end].calls - allocator->steps[first].calls : 0;
}

/* Values of a web share a slot, unless they are only a part of it or setjmp may bring a dead one back. */
static inline bool uses_slot_of_web(const Allocator *allocator, Value value)
{
    RegisterClass own = class_of(allocator->mf, value), whole = allocator->lives[value].web->register_class;
    return !allocator->returns_twice && own.width == whole.width && own.bytes == whole.bytes;
}

/* steps.c. Returns false if the bank has no values. */
bool find_steps(Allocator *allocator);

/* liveness.c */
void find_lives(Allocator *allocator);
/* The index of the first span that ends after the point. */
uint32_t first_span_after(const Spans *spans, Point point);
uint32_t first_occurrence_from(const Life *life, Point point);

/* webs.c */
void build_webs(Allocator *allocator, bool coalesces);
/* The indices of the keys, from the greatest key down, telling apart only those that differ by a fifth or so. */
uint32_t *rank_roughly(Arena *arena, const float *keys, uint32_t count);

/* plan.c */
void plan_homes(Allocator *allocator);
int search_homes(const Life *life, Point point);
static inline int home_at(const Allocator *allocator, Value value, Point point)
{
    const Life *life = &allocator->lives[value];
    return life->web->only_home != NOWHERE ? life->web->only_home + life->offset : search_homes(life, point);
}
/* It may have more bits set, above the bank's last register. */
Mask planned_within(const Allocator *allocator, Span span);
/* The registers that instructions other than calls need for themselves. Each such one takes from the budget. */
Mask disturbed_within(const Allocator *allocator, Span span, unsigned *budget);
enum { DISTURBANCE_BUDGET = 16 };
/* The one that the target likes best, or NOWHERE. */
int first_choice(const Allocator *allocator, Mask candidates);

/* walk.c */
void assign_registers(Allocator *allocator);

/* moves.c: these insert at the function's insertion point. */
typedef struct {
    Value value;
    int16_t from, to; /* NOWHERE is memory */
} Transfer;

/* As if all happened at once. */
void emit_transfers(Allocator *allocator, const Transfer *transfers, uint32_t count);
void emit_store(Allocator *allocator, Value value, int reg);
/* Lowers MACHINE_COLLECT, and removes the instructions that do nothing. */
void tidy_copies(Allocator *allocator);

/* spills.c: moves stores to the definitions where that is cheaper, and gives out slots. */
void settle_spills(Allocator *allocator);

/* check.c: reports a fatal error unless every read finds its value on every path. */
void check_allocation(Allocator *allocator);
