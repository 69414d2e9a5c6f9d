/* What the optimiser knows across functions: who refers to whom, and what inlining each would cost. */
#pragma once

#include "ir/module.h"

typedef struct {
    SymbolId symbol;
    uint32_t count;
} Reference;

enum { MAX_WEIGHED_PARAMETERS = 8 };

typedef struct {
    List(Reference) references; /* to others */
    uint32_t referrer_count;    /* uses by others; the function being optimised does not count */
    uint32_t visit;
    unsigned exposure; /* Exposure, over all functions */
    bool is_put_off;   /* it is to be simplified as a part of its only caller */

    /* Set once the body has been simplified. */
    bool can_inline, has_dynamic_frame, has_calls, has_tight_loop;
    uint32_t size;
    uint64_t frame_size;
    /* The instructions saved when an argument is a constant, or the address of a slot. */
    uint8_t constant_bonuses[MAX_WEIGHED_PARAMETERS], slot_bonuses[MAX_WEIGHED_PARAMETERS];
} Summary;

typedef struct {
    Module *module;
    Summary *summaries; /* by SymbolId; symbols are added only after the last use of these */
    uint32_t visit;
    bool inlines_freely; /* or else only what is always_inline */
} Program;

/* Whether the symbol may go once nothing refers to it. */
bool is_droppable(const Module *module, SymbolId id);

/* inline.c */
void summarise_for_inlining(Summary *summary, Function *fn, Arena scratch);
/* Whether a function is inlined into the one place that calls it, so that it can go. */
bool suits_last_call(const Program *program, SymbolId id);
bool inline_calls(Function *fn, const Program *program, Arena scratch);

/* effects.c: sets the flags that say what calling a function may do. The first takes callees before callers. */
void find_endless_functions(Module *module, const SymbolId *order, uint32_t count, Arena scratch);
void infer_effects(Function *fn, Arena scratch);

/* pipeline.c. The first lays the function bare: one return, locals in registers, callees inlined. The second is worth
 * doing before the function is itself copied, and the third only suits finished code. */
void expose_function(Function *fn, const Program *program, Arena scratch);
void simplify_function(Function *fn, Arena scratch);
void finish_function(Function *fn, Arena scratch);
