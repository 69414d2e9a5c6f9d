/* The text of prologues and epilogues, with the directives that let an unwinder follow them. */
#include "x86_64/frame.h"

static void write_numbered(Output *out, const char *before, int64_t number, const char *after)
{
    write_text(out, before);
    write_signed(out, number);
    write_text(out, after);
}

static void write_with_register(Output *out, const char *before, Register reg, const char *after)
{
    write_text(out, before);
    write_register(out, reg, 8);
    write_text(out, after);
}

static void write_depth(const MachineFunction *mf, unsigned depth)
{
    if (!state_of(mf)->uses_frame_pointer)
        write_numbered(mf->file->out, "\t.cfi_def_cfa_offset ", depth, "\n");
}

/* Says where the caller's registers are: in the frame, or back in place. */
static void write_saved_places(const MachineFunction *mf)
{
    const X86Function *state = state_of(mf);
    int depth = 8;
    for (int reg = -1; reg <= R15; reg++) {
        if (reg < 0 ? !state->uses_frame_pointer : !(state->saved >> reg & 1))
            continue;
        write_with_register(mf->file->out, state->is_framed ? "\t.cfi_offset " : "\t.cfi_restore ", reg < 0 ? RBP : reg,
                            state->is_framed ? "" : "\n");
        if (state->is_framed)
            write_numbered(mf->file->out, ", -", depth += 8, "\n");
    }
}

static void write_guard_access(MachineFunction *mf, const char *before, const char *after)
{
    MachineOperand guard = memory_at(place(OPERAND_SLOT, state_of(mf)->guard, 0));
    write_text(mf->file->out, before);
    write_operand(mf, &guard, 8);
    write_text(mf->file->out, after);
}

/* Moves the stack pointer down to the address in a register, and touches each page on the way. */
static void write_descent(Output *out, Register bottom)
{
    write_numbered(out, "8087:\ttestq\t%rsp, (%rsp)\n\tsubq\t$", GUARD_PAGE_BYTES, ", %rsp\n");
    write_with_register(out, "\tcmpq\t", bottom, ", %rsp\n\tjg\t8087b\n");
    write_with_register(out, "\tmovq\t", bottom, ", %rsp\n\ttestq\t%rsp, (%rsp)\n");
}

static void write_probed_frame(const MachineFunction *mf, unsigned depth)
{
    const X86Function *state = state_of(mf);
    Output *out = mf->file->out;
    write_numbered(out, "\tleaq\t-", state->frame_bytes, "(%rsp), %r11\n");
    if (state->is_realigned)
        write_numbered(out, "\tandq\t$-", state->frame_alignment, ", %r11\n");
    if (!state->uses_frame_pointer)
        write_numbered(out, "\t.cfi_def_cfa %r11, ", depth + state->frame_bytes, "\n");
    write_descent(out, R11);
    if (!state->uses_frame_pointer)
        write_text(out, "\t.cfi_def_cfa_register %rsp\n");
}

void write_prologue(MachineFunction *mf, const Instruction *instruction)
{
    (void)instruction;
    X86Function *state = state_of(mf);
    Output *out = mf->file->out;
    unsigned depth = 8;
    if (state->uses_frame_pointer)
        write_text(out, "\tpushq\t%rbp\n\t.cfi_def_cfa_offset 16\n\t.cfi_offset %rbp, -16\n\tmovq\t%rsp, "
                        "%rbp\n\t.cfi_def_cfa_register %rbp\n");
    for (unsigned reg = 0; reg <= R15; reg++) {
        if (state->saved >> reg & 1) {
            write_with_register(out, "\tpushq\t", reg, "\n");
            write_depth(mf, depth += 8);
        }
    }
    state->is_framed = true;
    if (needs_probes(mf)) {
        write_probed_frame(mf, depth);
    } else if (state->frame_bytes) {
        write_numbered(out, "\tsubq\t$", state->frame_bytes, ", %rsp\n");
        write_depth(mf, depth + state->frame_bytes);
    }
    if (state->saved)
        write_saved_places(mf);
    if (state->is_realigned)
        write_numbered(out, "\tandq\t$-", state->frame_alignment, ", %rsp\n");
    if (has_base_pointer(state))
        write_with_register(out, "\tmovq\t%rsp, ", state->slot_base, "\n");
    if (is_protected(mf))
        write_guard_access(mf, "\tmovq\t%fs:40, %r11\n\tmovq\t%r11, ", "\n\txorl\t%r11d, %r11d\n");
}

void write_epilogue(MachineFunction *mf, const Instruction *instruction)
{
    (void)instruction;
    X86Function *state = state_of(mf);
    Output *out = mf->file->out;
    unsigned depth = 8 + pushed_bytes(state);
    if (is_protected(mf))
        write_guard_access(mf, "\tmovq\t", ", %r11\n\tsubq\t%fs:40, %r11\n\tje\t.+7\n\tcall\t__stack_chk_fail@PLT\n");
    if (state->has_alloca || state->is_realigned) {
        write_numbered(out, "\tleaq\t", 16 - (int64_t)depth, "(%rbp), %rsp\n");
    } else if (state->frame_bytes) {
        write_numbered(out, "\taddq\t$", state->frame_bytes, ", %rsp\n");
        write_depth(mf, depth);
    }
    for (unsigned reg = R15 + 1; reg--;) {
        if (state->saved >> reg & 1) {
            write_with_register(out, "\tpopq\t", reg, "\n");
            write_depth(mf, depth -= 8);
        }
    }
    if (state->uses_frame_pointer)
        write_text(out, "\tpopq\t%rbp\n\t.cfi_def_cfa %rsp, 8\n");
    state->is_framed = false;
    /* Up to the return, the red zone keeps the saved copies true. */
    if (state->has_bare_blocks)
        write_saved_places(mf);
}

void write_unwind_state(MachineFunction *mf, const Instruction *instruction)
{
    (void)instruction;
    X86Function *state = state_of(mf);
    state->is_framed = !state->is_framed;
    if (state->uses_frame_pointer)
        write_text(mf->file->out, "\t.cfi_def_cfa %rbp, 16\n");
    write_depth(mf, state->is_framed ? 8 + pushed_bytes(state) + state->frame_bytes : 8);
    if (state->has_bare_blocks)
        write_saved_places(mf);
}

/* The operand is the stack pointer, or else holds its next value. */
void write_align_stack(MachineFunction *mf, const Instruction *instruction)
{
    Register bottom = instruction->operands[0].reg;
    write_numbered(mf->file->out, "\tandq\t$-", state_of(mf)->outgoing_alignment, "");
    write_with_register(mf->file->out, ", ", bottom, "\n");
    if (bottom != RSP)
        write_descent(mf->file->out, bottom);
}
