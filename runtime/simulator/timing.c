/* Waits and hazards. Every instruction takes effect at once in the simulator, so this is where code that would be too
 * early on hardware is caught: a use of a register whose load has not been waited for, or too few wait states between
 * a pair of instructions that the manual's section on manually inserted wait states names. */
#include "simulator/opcodes.h"
#include "simulator/wave.h"

#define IN_FLIGHT UINT64_MAX

enum { LONGEST_VECTOR_HAZARD = 3, LONGEST_SCALAR_HAZARD = 5, WIDE_STORE_HAZARD = 2 };

static Queue queue_of(const Instruction *access)
{
    static const Queue queues[] = {[SPACE_FLAT] = QUEUE_FLAT,
                                   [SPACE_GLOBAL] = QUEUE_VECTOR,
                                   [SPACE_SCRATCH] = QUEUE_VECTOR,
                                   [SPACE_LDS] = QUEUE_LDS,
                                   [SPACE_CONSTANT] = QUEUE_SCALAR};
    return queues[access->space];
}

static void finish_all_but(Wave *wave, Queue queue, uint64_t remaining)
{
    if (wave->issued[queue] - wave->finished[queue] > remaining)
        wave->finished[queue] = wave->issued[queue] - remaining;
}

void wait_for_memory(Wave *wave, uint32_t vmcnt, uint32_t lgkmcnt)
{
    uint64_t *flat = wave->flat_finished_by_route;
    finish_all_but(wave, QUEUE_VECTOR, vmcnt);
    finish_all_but(wave, QUEUE_LDS, lgkmcnt);
    if (vmcnt == 0)
        flat[0] = wave->issued[QUEUE_FLAT];
    if (lgkmcnt == 0)
        flat[1] = wave->issued[QUEUE_FLAT], wave->finished[QUEUE_SCALAR] = wave->issued[QUEUE_SCALAR];
    wave->finished[QUEUE_FLAT] = flat[0] < flat[1] ? flat[0] : flat[1];
}

void require_loaded(Wave *wave, unsigned number)
{
    Timing *timing = &wave->timings[number];
    if (timing->settled_at != IN_FLIGHT)
        return;
    if (timing->written_at > wave->finished[queue_of(timing->writer)])
        fault(wave, first_lane(wave), "missing wait: the load into %s at line %u may not have finished",
              register_name(number).text, timing->writer->place.line);
    timing->settled_at = 0;
}

static bool is_vector_memory(const Instruction *instruction)
{
    return instruction->unit == UNIT_MEMORY && instruction->space <= SPACE_SCRATCH;
}

static bool crosses_lanes(const Instruction *instruction)
{
    return (instruction->traits & DPP) || instruction->unit == UNIT_MATRIX ||
           (instruction->operation == SWAP && instruction->detail);
}

static bool have_same_opcode(const Instruction *first, const Instruction *second)
{
    return first->unit == second->unit && first->operation == second->operation && first->type == second->type &&
           first->detail == second->detail;
}

static unsigned matrix_latency(const Wave *wave, const Instruction *product)
{
    if (matrix_shapes[product->detail].element == F32)
        return product->passes + 2;
    return product->passes + (wave->machine->program->is_gfx942 ? 3 : 4);
}

/* The wait states that `reader` needs before it takes, as source `position`, a scalar that a vector instruction wrote.
 */
static unsigned scalar_hazard(const Instruction *reader, unsigned position)
{
    if (is_vector_memory(reader))
        return 5;
    if (!is_vector_arithmetic(reader))
        return 0;
    if ((reader->unit == UNIT_LANES && position == 1) || (reader->operation == DIVIDE_FMA && position == 3))
        return 4;
    /* The manual excuses a carry, though clang waits for it too. */
    bool is_carry = reader->sources[position].type == MASK && reader->operation != SELECT;
    return is_carry ? 0 : 2;
}

static unsigned vector_hazard(const Wave *wave, const Instruction *writer, const Instruction *reader, unsigned position)
{
    bool is_accumulating = position == 2 && have_same_opcode(writer, reader);
    if (writer->unit == UNIT_MATRIX) {
        if (reader->unit != UNIT_MATRIX || position != 2)
            return matrix_latency(wave, writer);
        bool is_chained =
            reader->sources[2].first == writer->result.first && reader->result.count == writer->result.count;
        return is_chained ? 0 : matrix_latency(wave, writer) - 2;
    }
    if (writer->operation == DOT_PRODUCT)
        return is_accumulating ? 0 : 3;
    if (!is_vector_arithmetic(reader))
        return 0;
    if (crosses_lanes(reader))
        return 2;
    return reader->operation == READ_LANE || reader->operation == READ_FIRST_LANE || (writer->traits & WRITES_PART) ||
           (writer->traits & ~reader->traits & TRANSCENDENTAL);
}

static void require_wait_states(Wave *wave, unsigned number, unsigned needed)
{
    const Timing *timing = &wave->timings[number];
    uint64_t passed = wave->clock - timing->written_at - 1;
    if (passed < needed)
        fault(wave, first_lane(wave), "hazard: %s was written at line %u, which needs %u wait states here, not %u",
              register_name(number).text, timing->writer->place.line, needed, (unsigned)passed);
}

static void check_read(Wave *wave, const Instruction *reader, unsigned position, unsigned number)
{
    const Timing *timing = &wave->timings[number];
    if (timing->settled_at == IN_FLIGHT)
        require_loaded(wave, number);
    else if (is_vector_register(number))
        require_wait_states(wave, number, vector_hazard(wave, timing->writer, reader, position));
    else if (is_vector_arithmetic(timing->writer))
        require_wait_states(wave, number, scalar_hazard(reader, position));
}

/* The registers that an instruction depends on without naming them. */
static void check_implicit_reads(Wave *wave, const Instruction *reader)
{
    if (wave->timings[EXEC].settled_at > wave->clock && (reader->unit == UNIT_LANES || crosses_lanes(reader)))
        require_wait_states(wave, EXEC, reader->traits & DPP ? 5 : 4);
    if ((reader->traits & (INDEXED_SOURCE | INDEXED_RESULT)) && wave->timings[M0].writer)
        require_wait_states(wave, M0, 1);
}

/* Such a branch tests a flag, which a write of one half leaves as it was. */
static void check_branch_on_vcc(const Wave *wave)
{
    for (unsigned number = VCC; number < VCC + 2; number++) {
        const Instruction *writer = wave->timings[number].writer;
        if (writer && writer->result.first == number && writer->result.count == 1)
            fault(wave, first_lane(wave), "hazard: line %u wrote only half of vcc, which a branch does not notice",
                  writer->place.line);
    }
}

static bool is_overwritten_by(const Instruction *reader, const Instruction *writer)
{
    for (unsigned i = 0; i < reader->source_count; i++)
        if (operands_overlap(&reader->sources[i], &writer->result))
            return true;
    return false;
}

/* After a page fault the hardware repeats a whole clause, which is a run of scalar or of vector accesses. From its
 * first result on, it may only grow by loads, and may not overwrite what it reads. */
static void check_replay(Wave *wave, const Instruction *access)
{
    bool follows = wave->clause_end + 1 == wave->clock &&
                   (wave->clause_start->space == SPACE_CONSTANT) == (access->space == SPACE_CONSTANT);
    if (!follows)
        wave->clause_start = access;
    wave->clause_end = wave->clock;
    if (!follows || !access[-1].result.count)
        return;
    bool is_spoiled = access->operation != LOAD;
    for (const Instruction *member = wave->clause_start; member <= access; member++)
        is_spoiled |= is_overwritten_by(member, access) || is_overwritten_by(member, access - 1) ||
                      is_overwritten_by(access, member);
    if (is_spoiled)
        fault(wave, first_lane(wave), "hazard: the accesses from line %u on could not be repeated after a page fault",
              wave->clause_start->place.line);
}

static void check_write(Wave *wave, const Instruction *writer, unsigned number)
{
    const Timing *timing = &wave->timings[number];
    if (timing->settled_at == IN_FLIGHT) {
        /* Loads that finish in order may follow each other into one register. */
        if (writer->unit != UNIT_MEMORY || queue_of(writer) != queue_of(timing->writer) || queue_of(writer) > QUEUE_LDS)
            require_loaded(wave, number);
    }
    if (timing->overwritable_at > wave->clock && is_vector_arithmetic(writer) && writer->unit != UNIT_MATRIX)
        fault(wave, first_lane(wave), "hazard: line %u uses %s for %u more wait states", timing->holder->place.line,
              register_name(number).text, (unsigned)(timing->overwritable_at - wave->clock));
}

static inline void note_write(Wave *wave, const Instruction *writer, unsigned first, unsigned count)
{
    uint64_t settled_at = 0, written_at = wave->clock;
    if (writer->unit == UNIT_MEMORY)
        settled_at = IN_FLIGHT, written_at = wave->issued[queue_of(writer)];
    else if (writer->unit == UNIT_MATRIX)
        settled_at = wave->clock + 1 + matrix_latency(wave, writer);
    else if (is_vector_arithmetic(writer))
        settled_at = wave->clock + 1 + (is_vector_register(first) ? LONGEST_VECTOR_HAZARD : LONGEST_SCALAR_HAZARD);
    for (unsigned number = first; number < first + count; number++) {
        Timing *timing = &wave->timings[number];
        if (timing->settled_at == IN_FLIGHT || timing->overwritable_at > wave->clock)
            check_write(wave, writer, number);
        timing->settled_at = settled_at;
        timing->written_at = written_at;
        timing->writer = wave->instruction;
    }
}

static void hold(Wave *wave, const Operand *operand, unsigned wait_states)
{
    for (unsigned i = 0; i < operand->count; i++) {
        wave->timings[operand->first + i].overwritable_at = wave->clock + 1 + wait_states;
        wave->timings[operand->first + i].holder = wave->instruction;
    }
}

void check_timing(Wave *wave, const Instruction *instruction)
{
    wave->clock++;
    for (unsigned position = 0; position < instruction->source_count; position++) {
        const Operand *source = &instruction->sources[position];
        for (unsigned number = source->first; number < source->first + source->count; number++)
            if (wave->timings[number].settled_at > wave->clock)
                check_read(wave, instruction, position, number);
    }
    check_implicit_reads(wave, instruction);
    if (instruction->unit == UNIT_CONTROL && instruction->sources[1].first == VCC)
        check_branch_on_vcc(wave);
    if (instruction->unit == UNIT_MEMORY && instruction->space != SPACE_LDS && instruction->operation != WRITE_BACK)
        check_replay(wave, instruction);

    if (instruction->unit == UNIT_MEMORY)
        wave->issued[queue_of(instruction)]++;
    if (instruction->result.count)
        note_write(wave, instruction, instruction->result.first, instruction->result.count);
    if (instruction->flag.count == 2 || instruction->operation == SWAP)
        note_write(wave, instruction, instruction->flag.first, instruction->flag.count);
    if (instruction->traits & WRITES_EXEC)
        note_write(wave, instruction, EXEC, 2);
    if (instruction->size > 8 && is_vector_memory(instruction))
        hold(wave, &instruction->sources[DATA], WIDE_STORE_HAZARD);
    if (instruction->unit == UNIT_MATRIX) {
        hold(wave, &instruction->sources[2], instruction->passes - 1);
        hold(wave, &instruction->result, matrix_latency(wave, instruction));
    }
}
