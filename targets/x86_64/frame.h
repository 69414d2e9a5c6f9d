/* What laying out a frame (frame.c) and writing it (prologue.c) share. */
#pragma once

#include "x86_64/instructions.h"

/* Reaches the slots when both ends of the frame are at an unknown distance. */
enum { BASE_POINTER = R15 };

static inline bool is_protected(const MachineFunction *mf)
{
    return symbol_at(mf->fn->module, mf->fn->symbol)->flags & SYMBOL_STACK_PROTECTOR;
}

static inline unsigned pushed_bytes(const X86Function *state)
{
    return 8 * (__builtin_popcount(state->saved) + state->uses_frame_pointer);
}
