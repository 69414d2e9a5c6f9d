/* Wait states that the hardware leaves to the program, from the manual's table of manually inserted wait states. Each
 * instruction looks back a bounded distance, across edges too. It also parts accesses that a page fault
 * would spoil, and keeps a branch on vcc from testing a stale flag. */
#include "amdgpu/finish/finish.h"

enum { LONGEST_HAZARD = 5, LONGEST_MATRIX_HAZARD = 20, LONGEST_NOP = 16 };

typedef struct {
    const MachineFunction *mf;
    const Instruction *reader;
    unsigned horizon;
} Search;

/* ---- Wait states ---- */

static bool is_vector_memory(const Instruction *instruction)
{
    return form_of(instruction) == FORM_MEMORY && !(instruction->detail & IN_SCALAR_UNIT) &&
           (instruction->detail & MEMORY_SPACE) != SPACE_LOCAL;
}

static bool leaves_function(const Instruction *instruction)
{
    return instruction->op == GPU_CALL || instruction->op == GPU_RETURN;
}

static unsigned matrix_passes(const Instruction *product)
{
    enum { FIRST_FORMAT = 6 };
    bool has_bytes = is_scaled_product(product->op) && (product->operands[FIRST_FORMAT].immediate < 2 ||
                                                        product->operands[FIRST_FORMAT + 1].immediate < 2);
    return info_of(product->op)->pass_count << has_bytes;
}

static unsigned after_matrix_product(const Search *search, const Instruction *product)
{
    enum { SUMS = 3 };
    const Instruction *reader = search->reader;
    unsigned passes = matrix_passes(product), needed = 0;
    unsigned latency = passes + (product->type == TYPE_F32                              ? 2
                                 : is_gfx950(search->mf->fn->module->options->features) ? 4
                                                                                        : 3);
    bool is_product = form_of(reader) == FORM_MATRIX;
    if (leaves_function(reader))
        return latency;
    for (unsigned i = 0; i < reader->operand_count; i++) {
        const MachineOperand *operand = &reader->operands[i];
        bool is_chained = is_product && (i == 0 || i == SUMS) && reader->op == product->op &&
                          operand->reg == product->operands[0].reg;
        if (registers_overlap(operand, &product->operands[0]) && !is_chained)
            return latency;
        if (operand->flags & WRITES && !is_product && registers_overlap(operand, &product->operands[SUMS]))
            needed = passes - 1;
    }
    return needed;
}

/* A vector instruction has written operand `index` of the reader. */
static unsigned after_vector_write(const Instruction *writer, const Instruction *reader, unsigned index)
{
    bool is_lane_access = form_of(reader) == FORM_WAVE;
    if (register_bank(reader->operands[index].reg) == SCALAR_BANK) {
        if (is_vector_memory(reader) || (reader->op == GPU_CALL && index > 0))
            return 5;
        if (!is_vector_arithmetic(reader) || (reader->op == GPU_SUB_HIGH && writer->op == GPU_SUB_LOW && index == 4))
            return 0;
        return (is_lane_access && index == 2) || reader->op == AMDGPU_DIV_FMAS ? 4 : 2;
    }
    if (!is_vector_arithmetic(reader))
        return 0;
    if (form_of(reader) == FORM_MATRIX)
        return 2;
    return (is_lane_access && reader->op != GPU_WRITELANE) || mixes_precisions(writer->op) ||
           (info_of(writer->op)->traits & ~info_of(reader->op)->traits & IS_TRANSCENDENTAL);
}

static unsigned wait_states_between(const Search *search, const Instruction *earlier)
{
    const Instruction *reader = search->reader;
    if (form_of(earlier) == FORM_MATRIX)
        return after_matrix_product(search, earlier);
    unsigned needed = 0;
    if (is_vector_arithmetic(earlier)) {
        for (const MachineOperand *written = earlier->operands;
             written < earlier->operands + 2 && written->flags & WRITES; written++)
            for (unsigned i = 0; i < reader->operand_count; i++)
                if (reader->operands[i].flags & READS && registers_overlap(written, &reader->operands[i])) {
                    unsigned states = after_vector_write(earlier, reader, i);
                    needed = states > needed ? states : needed;
                }
    } else if (is_vector_memory(earlier) && earlier->operands[MEMORY_DATA].width > 2 && is_vector_arithmetic(reader)) {
        for (unsigned i = 0; i < 2; i++)
            if (reader->operands[i].flags & WRITES &&
                registers_overlap(&reader->operands[i], &earlier->operands[MEMORY_DATA]))
                needed = 2;
    }
    return needed;
}

/* The wait states still missing, looking back from `last` in `block`, after which `passed` have gone by. */
static unsigned missing_wait_states(const Search *search, const MachineBlock *block, const Instruction *last,
                                    unsigned passed)
{
    unsigned missing = 0;
    for (; last && passed < search->horizon; last = last->previous) {
        unsigned needed = wait_states_between(search, last);
        if (needed > passed + missing)
            missing = needed - passed;
        passed += last->op == GPU_NOP ? last->operands[0].immediate + 1 : 1;
    }
    for (uint32_t i = 0; i < block->predecessors.count && passed < search->horizon; i++) {
        const MachineBlock *before = block->predecessors.items[i];
        const Instruction *end = before->last;
        /* A branch that is taken passes over the jump after it. */
        if (end && end->op == MACHINE_JUMP && before->successors.items[0] == block && before->successors.count == 2)
            end = end->previous;
        unsigned there = missing_wait_states(search, before, end, passed);
        missing = there > missing ? there : missing;
    }
    return missing;
}

/* ---- Replay ---- */

/* Memory instructions of one unit that follow each other. After a page fault the hardware does them all again. */
typedef struct {
    bool has_results, is_scalar;
    RegisterSet read, written;
} Clause;

static bool can_fault(const Instruction *instruction)
{
    return form_of(instruction) == FORM_MEMORY && (instruction->detail & MEMORY_SPACE) != SPACE_LOCAL;
}

/* Returns whether the clause can still be repeated: no store follows a result, and no result is an operand too. One
 * load alone is safe. */
static bool extend_clause(Clause *clause, const Instruction *access)
{
    bool had_results = clause->has_results, has_overlap = false;
    clause->has_results |= access->operands[MEMORY_RESULT].kind == OPERAND_REGISTER;
    for (unsigned i = 0; i < MEMORY_OFFSET; i++)
        for (unsigned word = 0; word < access->operands[i].width; word++)
            add_register(i == MEMORY_RESULT ? &clause->written : &clause->read, access->operands[i].reg + word);
    for (size_t i = 0; i < COUNT_OF(clause->read.words); i++)
        has_overlap |= (clause->read.words[i] & clause->written.words[i]) != 0;
    return !had_results || (access->op == GPU_LOAD && !has_overlap);
}

/* Returns whether something must stand between the access and the clause before it. */
static bool breaks_replay(Clause *clause, const Instruction *access, bool follows_access)
{
    bool is_scalar = access->detail & IN_SCALAR_UNIT, would_join = follows_access && is_scalar == clause->is_scalar;
    if (would_join && extend_clause(clause, access))
        return false;
    *clause = (Clause){.is_scalar = is_scalar};
    extend_clause(clause, access);
    return would_join;
}

/* ---- The pass ---- */

/* A branch on vcc tests a flag that only a write of the whole pair updates. The mask was made in the same block. */
static void refresh_vcc_flag(MachineFunction *mf, const Instruction *branch)
{
    for (const Instruction *earlier = branch->previous; earlier; earlier = earlier->previous)
        for (const MachineOperand *operand = earlier->operands; operand < earlier->operands + earlier->operand_count;
             operand++)
            if (operand->flags & WRITES && registers_overlap(operand, &branch->operands[0])) {
                if (operand->width == 1)
                    emit_move(mf, physical(VCC, 2, WRITES), physical(VCC, 2, READS));
                return;
            }
}

static void emit_wait_states(MachineFunction *mf, unsigned count)
{
    for (unsigned states; count > 0; count -= states) {
        states = count < LONGEST_NOP ? count : LONGEST_NOP;
        EMIT_GPU(mf, GPU_NOP, TYPE_VOID, 0, immediate(states - 1));
    }
}

void avoid_hazards(MachineFunction *mf)
{
    Search search = {.mf = mf, .horizon = gpu_of(mf)->has_matrix_products ? LONGEST_MATRIX_HAZARD : LONGEST_HAZARD};
    Clause clause = {0};
    bool follows_access = false;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        MachineBlock *block = mf->blocks.items[i];
        FOR_EACH_INSTRUCTION (block, instruction) {
            insert_at(mf, block, instruction);
            mf->position = instruction->position;
            if (instruction->op == GPU_BRANCH && instruction->operands[0].kind == OPERAND_REGISTER)
                refresh_vcc_flag(mf, instruction);
            bool is_exposed = form_of(instruction) == FORM_CONTROL ? leaves_function(instruction)
                                                                   : !(instruction->detail & IN_SCALAR_UNIT);
            search.reader = instruction;
            unsigned missing = is_exposed ? missing_wait_states(&search, block, instruction->previous, 0) : 0;
            if (can_fault(instruction) && breaks_replay(&clause, instruction, follows_access && !missing))
                missing = 1;
            follows_access = can_fault(instruction);
            emit_wait_states(mf, missing);
        }
    }
}
