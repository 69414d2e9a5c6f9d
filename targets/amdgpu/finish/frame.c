/* The frame. Each lane has its own stack in scratch memory, which grows upward: first the arguments that did not fit in
 * registers, then the saved registers, then spills and variables. Scalar registers have no path to memory, so they are
 * spilled and saved in the lanes of vector registers. Those are written whatever `exec` holds, so a function first
 * saves them for all 64 lanes. If there are too few, the last is a window on pages of further lanes in memory. */
#include "amdgpu/finish/finish.h"

/* Scratch offsets have 32 bits for the whole wave. */
enum { MAX_FRAME_BYTES = 1 << 25 };
/* A page is a word of the frame in the lower half of the wave, so that reaching it changes only one word of `exec`. */
enum { PAGE_LANES = WAVE_SIZE / 2 };

typedef struct {
    MachineFunction *mf;
    List(Register) saved_scalars, saved_vectors;
    List(Register) lane_holders;
    uint32_t first_paged_lane;
    uint32_t saves_offset, pages_offset, size;
} Frame;

/* ---- Layout ---- */

/* Returns how many pages are needed besides. */
static uint32_t choose_lane_holders(Frame *frame, uint32_t lane_count, Arena *arena)
{
    MachineFunction *mf = frame->mf;
    for (Register reg = V0; reg < V0 + VECTOR_REGISTERS && frame->lane_holders.count * WAVE_SIZE < lane_count; reg++)
        if (!has_register(&mf->used, reg) && (is_preserved(reg) || !gpu_of(mf)->has_calls))
            list_push(arena, &frame->lane_holders, reg);
    uint32_t held = frame->lane_holders.count * WAVE_SIZE;
    frame->first_paged_lane = lane_count <= held ? lane_count : held - WAVE_SIZE;
    return align_up(lane_count - frame->first_paged_lane, PAGE_LANES) / PAGE_LANES;
}

static void plan_frame(Frame *frame, Arena *arena)
{
    MachineFunction *mf = frame->mf;
    const GpuFunction *gpu = gpu_of(mf);
    for (Register reg = V0; reg < S0 + SCALAR_REGISTERS && !gpu->is_kernel; reg++) {
        bool is_changed = has_register(&mf->used, reg) || (gpu->has_calls && (reg | 1) == (RETURN_ADDRESS | 1)) ||
                          (reg == FRAME_POINTER && frame_register(mf) == reg);
        if (is_changed && is_preserved(reg) && reg < S0)
            list_push(arena, &frame->saved_vectors, reg);
        else if (is_changed && is_preserved(reg))
            list_push(arena, &frame->saved_scalars, reg);
    }
    uint32_t lane_count = frame->saved_scalars.count;
    for (FrameSlot *slot = mf->slots.items; slot < mf->slots.items + mf->slots.count; slot++)
        if (slot->is_spill && slot->bank == SCALAR_BANK) {
            slot->is_placed = true;
            slot->offset = lane_count;
            lane_count += slot->size / WORD_BYTES;
        }
    uint32_t page_count = choose_lane_holders(frame, lane_count, arena);

    frame->saves_offset = gpu->incoming_bytes;
    uint32_t saves = gpu->is_kernel ? 0 : frame->lane_holders.count + frame->saved_vectors.count,
             alignment = STACK_ALIGNMENT;
    frame->pages_offset = frame->saves_offset + saves * WORD_BYTES;
    uint64_t end = lay_out_slots(mf, frame->pages_offset + page_count * WORD_BYTES, &alignment, *arena);
    if (end > MAX_FRAME_BYTES)
        report_fatal(mf->fn->module->diagnostics, symbol_at(mf->fn->module, mf->fn->symbol)->position,
                     "this function needs %llu bytes of stack in each thread, and the limit is %d",
                     (unsigned long long)end, MAX_FRAME_BYTES);
    frame->size = align_up(end, STACK_ALIGNMENT);
}

/* ---- Saving and restoring ---- */

static void move_through_holder(MachineFunction *mf, Register scalar, unsigned count, Register holder, unsigned lane,
                                bool is_saving)
{
    for (unsigned i = 0; i < count; i++) {
        if (is_saving)
            EMIT_VECTOR(mf, GPU_WRITELANE, physical(holder, 1, READS | WRITES), physical(scalar + i, 1, READS),
                        immediate(lane + i));
        else
            EMIT_VECTOR(mf, AMDGPU_READLANE, physical(scalar + i, 1, WRITES), physical(holder, 1, READS),
                        immediate(lane + i));
    }
}

/* The lanes lie within one page. This leaves scc alone, and TEMPORARY itself to reach_far_offset. */
static void move_through_lanes(const Frame *frame, Register scalar, unsigned count, uint32_t lane, bool is_saving)
{
    MachineFunction *mf = frame->mf;
    if (lane < frame->first_paged_lane) {
        move_through_holder(mf, scalar, count, frame->lane_holders.items[lane / WAVE_SIZE], lane % WAVE_SIZE,
                            is_saving);
        return;
    }
    Register window = list_last(&frame->lane_holders);
    MachineOperand page = immediate(frame->pages_offset + (lane - frame->first_paged_lane) / PAGE_LANES * WORD_BYTES);
    emit_move(mf, physical(TEMPORARY + 1, 1, WRITES), physical(EXEC, 1, READS));
    emit_move(mf, physical(EXEC, 1, WRITES), immediate(-1));
    emit_stack_access(mf, GPU_LOAD, physical(window, 1, WRITES), frame_register(mf), page);
    move_through_holder(mf, scalar, count, window, lane % PAGE_LANES, is_saving);
    if (is_saving)
        emit_stack_access(mf, GPU_STORE, physical(window, 1, READS), frame_register(mf), page);
    emit_move(mf, physical(EXEC, 1, WRITES), physical(TEMPORARY + 1, 1, READS));
}

/* Neighbours go together. Returns the offset after the last. */
static uint32_t move_through_stack(const Frame *frame, const Register *registers, uint32_t count, uint32_t offset,
                                   bool is_saving)
{
    for (uint32_t i = 0, run; i < count; i += run, offset += run * WORD_BYTES) {
        for (run = 1; registers[i] % 2 == 0 && run < MAX_ACCESS_WORDS && i + run < count &&
                      registers[i + run] == registers[i] + run;)
            run++;
        emit_stack_access(frame->mf, is_saving ? GPU_STORE : GPU_LOAD,
                          physical(registers[i], run, is_saving ? READS : WRITES), STACK_POINTER, immediate(offset));
    }
    return offset;
}

static void move_saved_vectors(const Frame *frame, bool is_saving)
{
    MachineFunction *mf = frame->mf;
    uint32_t offset = move_through_stack(frame, frame->saved_vectors.items, frame->saved_vectors.count,
                                         frame->saves_offset, is_saving);
    if (!frame->lane_holders.count)
        return;
    EMIT_MASK(mf, GPU_OR_SAVE_EXEC, physical(S0, 2, WRITES), immediate(-1));
    move_through_stack(frame, frame->lane_holders.items, frame->lane_holders.count, offset, is_saving);
    emit_move(mf, exec_mask(WRITES), physical(S0, 2, READS));
}

/* No input of a function is in s[0:1], so the saves may use them. A kernel's stack starts at 0. */
static void emit_prologue(const Frame *frame)
{
    MachineFunction *mf = frame->mf;
    MachineOperand stack_pointer = physical(STACK_POINTER, 1, WRITES), size = immediate(frame->size);
    if (gpu_of(mf)->is_kernel) {
        if (frame->size)
            emit_move(mf, physical(frame_register(mf), 1, WRITES), immediate(0));
        if (frame_register(mf) == FRAME_POINTER)
            emit_move(mf, stack_pointer, size);
        return;
    }
    move_saved_vectors(frame, true);
    for (uint32_t i = 0; i < frame->saved_scalars.count; i++)
        move_through_lanes(frame, frame->saved_scalars.items[i], 1, i, true);
    if (frame_register(mf) == FRAME_POINTER) {
        emit_move(mf, physical(FRAME_POINTER, 1, WRITES), physical(STACK_POINTER, 1, READS));
        EMIT_SCALAR(mf, AMDGPU_ADD, stack_pointer, physical(STACK_POINTER, 1, READS), size);
    }
}

static void emit_epilogue(const Frame *frame)
{
    if (frame_register(frame->mf) == FRAME_POINTER)
        emit_move(frame->mf, physical(STACK_POINTER, 1, WRITES), physical(FRAME_POINTER, 1, READS));
    for (uint32_t i = 0; i < frame->saved_scalars.count; i++)
        move_through_lanes(frame, frame->saved_scalars.items[i], 1, i, false);
    move_saved_vectors(frame, false);
}

/* ---- What the allocator leaves ---- */

static void expand_spill(const Frame *frame, const Instruction *instruction)
{
    MachineFunction *mf = frame->mf;
    bool is_saving = instruction->op == MACHINE_SPILL;
    MachineOperand registers = instruction->operands[is_saving], spilled = instruction->operands[!is_saving];
    uint32_t start = (uint32_t)mf->slots.items[spill_slot(mf, spilled.value)].offset;
    bool is_scalar = register_bank(registers.reg) == SCALAR_BANK;
    for (unsigned i = 0, count; i < registers.width; i += count) {
        unsigned most = is_scalar ? PAGE_LANES - (start + spilled.part + i) % PAGE_LANES : MAX_ACCESS_WORDS;
        count = registers.width - i < most ? registers.width - i : most;
        if (is_scalar)
            move_through_lanes(frame, registers.reg + i, count, start + spilled.part + i, is_saving);
        else
            emit_stack_access(mf, is_saving ? GPU_STORE : GPU_LOAD, physical(registers.reg + i, count, registers.flags),
                              frame_register(mf), immediate(start + (spilled.part + i) * WORD_BYTES));
    }
}

/* Whether two copies of one register each are the halves of an aligned pair. */
static bool copy_one_pair(const Instruction *first, const Instruction *second)
{
    return second && second->op == MACHINE_COPY && first->operands[0].width == 1 && second->operands[0].width == 1 &&
           second->operands[0].reg == (first->operands[0].reg ^ 1) &&
           second->operands[1].reg == (first->operands[1].reg ^ 1) &&
           (first->operands[0].reg ^ first->operands[1].reg) % 2 == 0;
}

static void expand_copy(MachineFunction *mf, Instruction *copy)
{
    Register to = copy->operands[0].reg, from = copy->operands[1].reg;
    unsigned width = copy->operands[0].width;
    if (copy_one_pair(copy, copy->next)) {
        unlink_instruction(mf->block, copy->next);
        to &= ~1, from &= ~1, width = 2;
    }
    for (unsigned i = 0, count; i < width; i += count) {
        count = i + 1 < width && (to + i) % 2 == 0 && (from + i) % 2 == 0 ? 2 : 1;
        emit_move(mf, physical(to + i, count, WRITES), physical(from + i, count, READS));
    }
}

static void expand_swap(MachineFunction *mf, Register first, Register second)
{
    if (register_bank(first) == VECTOR_BANK) {
        EMIT_VECTOR(mf, GPU_SWAP, physical(first, 1, READS | WRITES), physical(second, 1, READS | WRITES));
        return;
    }
    Register ring[] = {TEMPORARY, first, second, TEMPORARY};
    for (unsigned i = 0; i < 3; i++)
        emit_move(mf, physical(ring[i], 1, WRITES), physical(ring[i + 1], 1, READS));
}

/* A literal has 32 bits. */
static bool expand_wide_constant(MachineFunction *mf, const Instruction *move)
{
    int64_t value = move->operands[1].immediate;
    if (move->operands[1].kind != OPERAND_IMMEDIATE || move->type != TYPE_I64 || is_inline_constant(value, TYPE_I64) ||
        (uint64_t)value <= INT32_MAX)
        return false;
    for (unsigned i = 0; i < 2; i++)
        emit_move(mf, physical(move->operands[0].reg + i, 1, WRITES), immediate((int32_t)(value >> i * WORD_BITS)));
    return true;
}

/* Returns whether the instruction is to stay. */
static bool expand_instruction(const Frame *frame, Instruction *instruction)
{
    MachineFunction *mf = frame->mf;
    FOR_EACH_OPERAND (instruction, operand) {
        if (operand->kind == OPERAND_SLOT)
            *operand = immediate(mf->slots.items[operand->id].offset + operand->displacement);
        else if (operand->kind == OPERAND_REGISTER)
            operand->width = operand_width(mf, operand);
    }
    switch (instruction->op) {
    case MACHINE_COPY: expand_copy(mf, instruction); return false;
    case MACHINE_SWAP: expand_swap(mf, instruction->operands[0].reg, instruction->operands[1].reg); return false;
    case MACHINE_SPILL:
    case MACHINE_RELOAD: expand_spill(frame, instruction); return false;
    case GPU_MOVE: return !expand_wide_constant(mf, instruction);
    case GPU_ENTRY: emit_prologue(frame); return false;
    case GPU_RETURN: emit_epilogue(frame); return true;
    default: return true;
    }
}

/* A spill may stand between a comparison and its use, so scc is kept in the low bit of the address meanwhile. */
static void reach_far_offset(MachineFunction *mf, Instruction *access)
{
    MachineOperand *base = &access->operands[MEMORY_BASE], *offset = &access->operands[MEMORY_OFFSET];
    int64_t far_part = offset->immediate & ~(int64_t)MAX_MEMORY_OFFSET;
    EMIT_SCALAR(mf, GPU_ADD_HIGH, physical(TEMPORARY, 1, WRITES), *base, immediate(far_part));
    *base = physical(TEMPORARY, 1, READS);
    EMIT_SCALAR(mf, GPU_TEST_BIT, *base, immediate(0));
    EMIT_SCALAR(mf, GPU_CLEAR_BIT, with_flags(*base, WRITES), immediate(0));
    offset->immediate -= far_part;
}

static void note_registers(Resources *resources, Instruction *instruction)
{
    FOR_EACH_OPERAND (instruction, operand) {
        unsigned end = register_index(operand->reg) + operand->width;
        uint16_t *count = operand->reg < S0 ? &resources->vector_registers : &resources->scalar_registers;
        if (operand->kind == OPERAND_REGISTER && operand->reg < S0 + SCALAR_REGISTERS && end > *count)
            *count = end;
    }
}

void build_gpu_frame(MachineFunction *mf, Arena scratch)
{
    Frame frame = {.mf = mf};
    plan_frame(&frame, &scratch);
    Resources *resources = &gpu_of(mf)->resources;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        MachineBlock *block = mf->blocks.items[i];
        FOR_EACH_INSTRUCTION (block, instruction) {
            insert_at(mf, block, instruction);
            mf->position = instruction->position;
            if (!expand_instruction(&frame, instruction))
                unlink_instruction(block, instruction);
        }
        FOR_EACH_INSTRUCTION (block, instruction) {
            insert_at(mf, block, instruction);
            if (info_of(instruction->op)->form == FORM_MEMORY &&
                (instruction->detail & MEMORY_SPACE) == SPACE_PRIVATE &&
                instruction->operands[MEMORY_OFFSET].immediate > MAX_MEMORY_OFFSET)
                reach_far_offset(mf, instruction);
            note_registers(resources, instruction);
        }
    }
    resources->stack_bytes += frame.size;
    resources->has_unbounded_stack |= gpu_of(mf)->moves_stack_pointer;
}
