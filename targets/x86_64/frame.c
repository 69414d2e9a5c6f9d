/* The stack frame. From the top down: the return address, the frame pointer if there is one, other saved registers,
 * the stack protector's guard, slots, and outgoing arguments. The frame is set up only on the paths that need it. */
#include "x86_64/frame.h"

enum { CALLEE_SAVED = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15 };
enum { RED_ZONE = 128, MAX_FRAME_BYTES = 1 << 30 };

void choose_registers(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    X86Function *state = state_of(mf);
    state->is_realigned = state->outgoing_alignment > 16;
    for (uint32_t i = 0; i < mf->slots.count; i++)
        state->is_realigned |= mf->slots.items[i].alignment > 16;
    state->uses_frame_pointer |= state->is_realigned || mf->fn->module->options->keeps_frame_pointer;
    unsigned bases = CALLEE_SAVED & ~(1 << RBP | state->named_by_assembly);
    state->slot_base = !state->has_alloca ? RSP : !state->is_realigned ? RBP : floor_log2(bases ? bases : 1 << R15);
    if (state->named_by_assembly & (state->uses_frame_pointer << RBP | has_base_pointer(state) << state->slot_base))
        report_fatal(mf->fn->module->diagnostics, symbol_at(mf->fn->module, mf->fn->symbol)->position,
                     "inline assembly uses a register that this function needs to reach its frame");

    mf->preserved.words[BANK_GENERAL * BANK_WORDS] = CALLEE_SAVED;
    mf->allocatable.words[BANK_GENERAL * BANK_WORDS] =
        0xffff & ~(1 << RSP | 1 << state->slot_base | state->uses_frame_pointer << RBP);
    if (state->has_alloca && mf->fn->module->options->probes_stack)
        mf->allocatable.words[BANK_GENERAL * BANK_WORDS] &= ~(1 << R11); /* it holds where the probes end */
    mf->allocatable.words[BANK_VECTOR * BANK_WORDS] = low_mask(VECTOR_REGISTERS);
    mf->allocatable.words[BANK_MASK * BANK_WORDS] = low_mask(MASK_REGISTERS) & ~1; /* k0 cannot mask a write */
    mf->allocatable.words[BANK_X87 * BANK_WORDS] = low_mask(X87_REGISTERS);
}

Register locate_slot(const MachineFunction *mf, uint32_t slot, int64_t *offset)
{
    const X86Function *state = state_of(mf);
    if (slot == state->incoming) {
        *offset = !state->is_framed ? 8 : state->uses_frame_pointer ? 16 : 8 + pushed_bytes(state) + state->frame_bytes;
        return state->is_framed && state->uses_frame_pointer ? RBP : RSP;
    }
    *offset = mf->slots.items[slot].offset + (slot == state->dynamic_base ? 0 : state->slot_bias);
    return slot == state->dynamic_base ? RSP : state->slot_base;
}

static void size_frame(MachineFunction *mf, Arena scratch)
{
    X86Function *state = state_of(mf);
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        if (has_register(&mf->used, bank_register(BANK_X87, i))) {
            state->x87_registers[i] = create_frame_slot(mf, 16, 16);
            mf->slots.items[state->x87_registers[i]].is_spill = true;
        }
    }
    state->outgoing_alignment = state->outgoing_alignment > 16 ? state->outgoing_alignment : 16;
    uint64_t size = align_up(state->outgoing_bytes, state->has_alloca ? state->outgoing_alignment : 8);
    mf->slots.items[state->incoming].is_placed = true;
    mf->slots.items[state->dynamic_base] = (FrameSlot){.is_placed = true, .offset = (int64_t)size};
    state->frame_alignment = state->has_calls || state->has_alloca || is_protected(mf) ? state->outgoing_alignment : 8;
    size = align_up(lay_out_slots(mf, size, &state->frame_alignment, scratch), 8);
    if (is_protected(mf)) {
        state->guard = create_frame_slot(mf, 8, 8);
        mf->slots.items[state->guard].offset = (int64_t)size;
        size += 8;
    }
    if (size > MAX_FRAME_BYTES)
        report_fatal(mf->fn->module->diagnostics, symbol_at(mf->fn->module, mf->fn->symbol)->position,
                     "the function's local variables take more than 1 GiB");

    state->is_realigned = state->frame_alignment > 16 || has_base_pointer(state);
    state->saved = (mf->used.words[BANK_GENERAL * BANK_WORDS] | 1 << state->slot_base) & CALLEE_SAVED &
                   ~(state->uses_frame_pointer << RBP);
    unsigned above = 8 + pushed_bytes(state);
    state->frame_bytes = align_up(above + size, state->frame_alignment < 16 ? 8 : 16) - above;
    if (state->slot_base == RBP)
        state->slot_bias = -(int32_t)(state->frame_bytes + pushed_bytes(state) - 8);
    if (!state->has_calls && !state->has_alloca && !state->is_realigned && !is_protected(mf) &&
        state->frame_bytes <= RED_ZONE) {
        state->slot_bias = -(int32_t)state->frame_bytes;
        state->frame_bytes = 0;
    }
}

typedef enum { NEEDS_FRAME = 1, FOLLOWS_NEED = 2, PRECEDES_NEED = 4, IS_BARE = 8 } BlockTrait;

/* Sets `must_stay` if code that does not name the frame may rely on it afterwards: through an address, or by a jump
 * back to setjmp, which a signal handler can make from any instruction. */
static bool needs_frame(const MachineFunction *mf, const MachineBlock *block, bool *must_stay)
{
    bool is_needed = false;
    FOR_EACH_INSTRUCTION (block, instruction) {
        is_needed |=
            instruction->op == X86_CALL || instruction->op == X86_THREAD_CALL || instruction->op == X86_INLINE_ASSEMBLY;
        *must_stay |= (instruction->flags & RETURNS_TWICE) != 0;
        FOR_EACH_OPERAND (instruction, operand) {
            bool is_slot = operand->kind == OPERAND_SLOT && operand->id != state_of(mf)->incoming;
            *must_stay |= is_slot && (instruction->op == X86_LEA || instruction->op == X86_INLINE_ASSEMBLY);
            is_needed |=
                is_slot || operand->kind == OPERAND_SPILLED ||
                (operand->kind == OPERAND_REGISTER && (register_bank(operand->reg) == BANK_X87 || operand->reg == RSP ||
                                                       has_register(&mf->preserved, operand->reg)));
        }
    }
    return is_needed;
}

/* Gives `trait` to all that can be reached from the blocks that have it, without entering one that has all of `stop`.
 */
static void spread(const MachineFunction *mf, uint8_t *traits, BlockTrait trait, unsigned stop, Arena scratch)
{
    MachineBlocks pending = {0};
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        if (traits[i] & trait)
            list_push(&scratch, &pending, mf->blocks.items[i]);
    while (pending.count) {
        const MachineBlock *block = list_pop(&pending);
        const MachineBlocks *next = trait == PRECEDES_NEED ? &block->predecessors : &block->successors;
        for (uint32_t i = 0; i < next->count; i++) {
            uint8_t *reached = &traits[next->items[i]->index];
            if (!(*reached & trait) && (*reached & stop) != stop) {
                *reached |= trait;
                list_push(&scratch, &pending, next->items[i]);
            }
        }
    }
}

/* Marks the blocks that run without a frame: those that the entry reaches without passing between two needs. */
static void find_bare_blocks(const MachineFunction *mf, uint8_t *traits, Arena scratch)
{
    enum { MOST_ADDED_INSTRUCTIONS = 32, NEVER = 0xff };
    bool must_stay = false;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        traits[i] = needs_frame(mf, mf->blocks.items[i], &must_stay) ? NEEDS_FRAME | FOLLOWS_NEED | PRECEDES_NEED : 0;
        if (traits[0])
            return;
    }
    spread(mf, traits, FOLLOWS_NEED, NEVER, scratch);
    spread(mf, traits, PRECEDES_NEED, NEVER, scratch);
    traits[0] |= IS_BARE;
    spread(mf, traits, IS_BARE, must_stay ? FOLLOWS_NEED : FOLLOWS_NEED | PRECEDES_NEED, scratch);

    unsigned crossings = 0;
    float framed_runs = 0;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        const MachineBlock *block = mf->blocks.items[i];
        for (uint32_t k = 0; k < block->successors.count; k++) {
            const MachineBlock *next = block->successors.items[k];
            /* Moving the stack pointer destroys the flags. */
            if ((traits[i] ^ traits[next->index]) & IS_BARE)
                crossings += state_of(mf)->reads_flags[next->index] ? MOST_ADDED_INSTRUCTIONS + 1 : 1;
            if (traits[i] & ~traits[next->index] & IS_BARE)
                framed_runs += block->successors.count == 1 ? block->frequency : next->frequency;
        }
    }
    if (crossings * (1 + pushed_bytes(state_of(mf)) / 8) > MOST_ADDED_INSTRUCTIONS || framed_runs > 0.9F)
        memset(traits, 0, mf->blocks.count);
}

static void emit_marker(MachineFunction *mf, Opcode op, MachineBlock *block, Instruction *before)
{
    insert_at(mf, block, before);
    mf->position = before && op == X86_EPILOGUE ? before->position : NO_POSITION;
    emit(mf, op, TYPE_VOID, NULL, 0);
}

void build_frame(MachineFunction *mf, Arena scratch)
{
    X86Function *state = state_of(mf);
    size_frame(mf, scratch);
    if (!pushed_bytes(state) && !state->frame_bytes)
        return;
    uint8_t *traits = arena_array(&scratch, uint8_t, mf->blocks.count);
    if (mf->fn->module->options->optimisation_level && !state->uses_frame_pointer && !is_protected(mf) &&
        !needs_probes(mf))
        find_bare_blocks(mf, traits, scratch);
    state->has_bare_blocks = traits[0] & IS_BARE;
    if (!state->has_bare_blocks)
        emit_marker(mf, X86_PROLOGUE, mf->blocks.items[0], mf->blocks.items[0]->first);
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        MachineBlock *block = mf->blocks.items[i];
        bool is_bare = traits[i] & IS_BARE;
        if (!is_bare && block->last && (block->last->op == X86_RET || block->last->op == X86_TAIL_CALL))
            emit_marker(mf, X86_EPILOGUE, block, block->last);
        for (uint32_t k = 0; k < block->successors.count; k++) {
            MachineBlock *next = block->successors.items[k];
            bool is_only = block->successors.count == 1;
            if ((traits[i] ^ traits[next->index]) & IS_BARE)
                emit_marker(mf, is_bare ? X86_PROLOGUE : X86_EPILOGUE, is_only ? block : next,
                            is_only ? NULL : next->first);
        }
    }
}

static bool is_framed_after(const MachineBlock *block, bool is_framed)
{
    FOR_EACH_INSTRUCTION (block, instruction)
        if (instruction->op == X86_PROLOGUE || instruction->op == X86_EPILOGUE)
            is_framed = instruction->op == X86_PROLOGUE;
    return is_framed;
}

/* Unwind directives describe the text from top to bottom, so a block that starts in another state than the one above
 * it ends in must say so. */
void note_unwind_states(MachineFunction *mf, Arena scratch)
{
    if (!pushed_bytes(state_of(mf)) && !state_of(mf)->frame_bytes)
        return;
    typedef struct {
        bool is_reached, starts_framed, ends_framed;
    } BlockState;
    BlockState *states = arena_array(&scratch, BlockState, mf->blocks.count);
    MachineBlocks pending = {0};
    list_push(&scratch, &pending, mf->blocks.items[0]);
    while (pending.count) {
        const MachineBlock *block = list_pop(&pending);
        bool is_framed = states[block->index].ends_framed = is_framed_after(block, states[block->index].starts_framed);
        for (uint32_t k = 0; k < block->successors.count; k++) {
            if (!states[block->successors.items[k]->index].is_reached) {
                states[block->successors.items[k]->index] = (BlockState){true, is_framed, false};
                list_push(&scratch, &pending, block->successors.items[k]);
            }
        }
    }
    for (uint32_t i = 1; i < mf->blocks.count; i++)
        if (states[i].starts_framed != states[i - 1].ends_framed)
            emit_marker(mf, X86_UNWIND_STATE, mf->blocks.items[i], mf->blocks.items[i]->first);
}
