/* What the allocator's steps share. They are: liveness; coalescing values into webs; a plan, which gives webs home
 * registers by priority; and a walk over the code, which follows the plan where it can and meets every constraint.
 * The plan is only advice: the walk makes right code from any plan, or from none. */
#pragma once

#include "allocate/mask.h"
#include "allocate/timeline.h"
#include "codegen/backend.h"

/* The top of each block and each instruction take one step. Step N reads at point 2N and writes at point 2N + 1. */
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
    List(Home) homes; /* in order */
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

    /* The walk's */
    int16_t reg;       /* NOWHERE: in its slot, or to be recomputed, if it is live at all */
    int16_t origin;    /* where it was before the current instruction, if `lifted_at` is that instruction */
    bool is_in_memory; /* too, while it has a register */
    bool needs_slot;
    Point lifted_at;
    uint32_t next_occurrence;
    float store_weight;
} Life;

typedef struct {
    Span span;
    uint32_t parent, after; /* `after`: the first loop that follows it and its inner loops */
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
    uint32_t loop; /* the innermost */
    bool is_header;
    List(Value) live_in; /* only of a header */
    Residents at_entry, at_exit;
} BlockInfo;

/* A wish that `narrow` be in the registers of `wide` from number `offset` on. */
typedef struct {
    Value wide, narrow;
    uint8_t offset;
    float weight;
} Affinity;

/* Sums over the steps before one. */
typedef struct {
    double runs, calls;
    uint32_t disturbance_count;
} Totals;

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
    Totals *totals;          /* by step */
    List(Mask) disturbances; /* the fixed and clobbered registers of instructions other than calls */
    List(Affinity) affinities;
    List(Web *) webs;
    Timeline planned[BANK_WORDS];
    bool returns_twice;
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
    return allocator->mf->blocks.items[block]->frequency;
}

/* How often calls run that something live throughout the span outlives. */
static inline double calls_within(const Allocator *allocator, Span span)
{
    uint32_t first = (span.from + 1) / 2, end = span.to / 2;
    return first < end ? allocator->totals[end].calls - allocator->totals[first].calls : 0;
}

/* Values of a web share a slot, unless they are only a part of it or setjmp may bring a dead one back. */
static inline bool uses_slot_of_web(const Allocator *allocator, Value value)
{
    RegisterClass own = class_of(allocator->mf, value), whole = allocator->lives[value].web->register_class;
    return !allocator->returns_twice && own.width == whole.width && own.bytes == whole.bytes;
}

/* liveness.c. Returns false if the bank has no values. */
bool find_lives(Allocator *allocator);
/* The index of the first span that ends after the point. */
uint32_t first_span_after(const Spans *spans, Point point);
bool is_live_at(const Life *life, Point point);
uint32_t first_occurrence_from(const Life *life, Point point);

/* webs.c */
void build_webs(Allocator *allocator, bool coalesces);
/* The indices of the keys, from the greatest key down, telling apart only those that differ by a fifth or so. */
uint32_t *rank_roughly(Arena *arena, const float *keys, uint32_t count);

/* plan.c */
void plan_homes(Allocator *allocator);
int home_at(const Allocator *allocator, Value value, Point point);
Mask planned_within(const Allocator *allocator, Span span);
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
