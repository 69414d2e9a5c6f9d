/* What laying out a frame (frame.c) and writing it (prologue.c) share. */
#pragma once

#include "x86_64/instructions.h"

enum { GUARD_PAGE_BYTES = 4096 };

static inline bool is_protected(const MachineFunction *mf)
{
    return symbol_at(mf->fn->module, mf->fn->symbol)->flags & SYMBOL_STACK_PROTECTOR;
}

/* A smaller step is safe, since the next call touches the stack. */
static inline bool needs_probes(const MachineFunction *mf)
{
    const X86Function *state = state_of(mf);
    return mf->fn->module->options->probes_stack && state->frame_bytes + state->frame_alignment > GUARD_PAGE_BYTES;
}

/* Whether a third register reaches the slots, because both ends of the frame are at an unknown distance. */
static inline bool has_base_pointer(const X86Function *state)
{
    return state->slot_base != RSP && state->slot_base != RBP;
}

static inline unsigned pushed_bytes(const X86Function *state)
{
    return 8 * (__builtin_popcount(state->saved) + state->uses_frame_pointer);
}
