/* The instruction loop, with the control, scalar and vector instructions. Only active lanes cost time. */
#include "simulator/arithmetic.h"
#include "simulator/library.h"

/* A call or return refills the pipeline, and compilers count on it to outlast every hazard. */
enum { JUMP_WAIT_STATES = 24, INDEXED_RESULT_BIT = 3 };

static inline Outcome compute_halves(const Instruction *instruction, const uint64_t *raw, unsigned lane)
{
    uint64_t sources[4] = {0};
    for (unsigned i = 0; i < instruction->source_count; i++)
        sources[i] = look_through(&instruction->views[0][i], raw[i]);
    Outcome outcome = compute(instruction, sources, lane);
    if (instruction->traits & PACKED) {
        unsigned width = instruction->result_width / 2;
        for (unsigned i = 0; i < instruction->source_count; i++)
            sources[i] = look_through(&instruction->views[1][i], raw[i]);
        outcome.value = (outcome.value & low_mask(width)) | compute(instruction, sources, lane).value << width;
    }
    if (instruction->traits & TESTS_RESULT)
        outcome.flag = outcome.value & low_mask(instruction->result_width);
    return outcome;
}

/* Returns the result, and sets bit `lane` of `flags`. */
static inline Value evaluate(Wave *wave, const Instruction *instruction, unsigned lane, Value *flags)
{
    uint64_t raw[MAX_SOURCES], other[MAX_SOURCES], doubt = 0;
    for (unsigned i = 0; i < instruction->source_count; i++) {
        Value source = read_operand(wave, &instruction->sources[i], lane);
        if (instruction->sources[i].type == MASK)
            source = (Value){source.bits >> lane & 1, source.doubt >> lane & 1};
        raw[i] = source.bits;
        other[i] = source.bits ^ source.doubt;
        doubt |= source.doubt;
    }
    Outcome outcome = compute_halves(instruction, raw, lane);
    flags->bits |= (uint64_t)outcome.flag << lane;
    if (!doubt)
        return (Value){outcome.value, 0};
    Outcome otherwise = compute_halves(instruction, other, lane);
    if (otherwise.value != outcome.value || otherwise.flag != outcome.flag)
        inherit_doubt(wave, instruction, lane);
    flags->doubt |= (uint64_t)(outcome.flag != otherwise.flag) << lane;
    return (Value){outcome.value, outcome.value ^ otherwise.value};
}

static uint64_t place_narrow_result(const Instruction *instruction, uint64_t result, uint64_t old)
{
    uint64_t mask = low_mask(instruction->result_width);
    result &= low_mask(type_width(instruction->result.type));
    result =
        instruction->traits & EXTENDS_SIGN ? (uint64_t)sign_extend(result, instruction->result_width) : result & mask;
    old = instruction->traits & KEEPS_REST ? old & ~(mask << instruction->result_shift) : 0;
    return result << instruction->result_shift | old;
}

static void execute_vector(Wave *wave, const Instruction *instruction, uint64_t lanes)
{
    Value flags = {0};
    FOR_EACH_LANE (lane, lanes) {
        Value result = evaluate(wave, instruction, lane, &flags);
        if (instruction->result_width && instruction->result_width < 32) {
            Value old = read_operand(wave, &instruction->result, lane);
            result = (Value){place_narrow_result(instruction, result.bits, old.bits),
                             place_narrow_result(instruction, result.doubt, old.doubt)};
        }
        write_operand(wave, &instruction->result, lane, result);
    }
    write_operand(wave, &instruction->flag, 0, flags);
    if (instruction->traits & WRITES_EXEC) {
        write_registers(wave, EXEC, 2, 0, flags);
        wave->origins[EXEC] = wave->origins[EXEC + 1] = wave->origins[instruction->flag.first];
    }
}

static void execute_dpp(Wave *wave, const Instruction *instruction)
{
    Instruction plain = *instruction;
    Operand *source = &plain.sources[instruction->traits & REVERSED ? 1 : 0];
    uint64_t lanes = shuffle_source(wave, instruction, source);
    source->first = SHUFFLED;
    execute_vector(wave, &plain, lanes);
}

/* Moves are common, and compilers use them to save whole registers with all 64 lanes on. */
static void execute_copy(Wave *wave, const Instruction *instruction, uint64_t lanes)
{
    bool has_doubt = false;
    FOR_EACH_LANE (lane, lanes) {
        Value value = read_operand(wave, &instruction->sources[0], lane);
        if (value.doubt && !has_doubt) {
            inherit_doubt(wave, instruction, lane);
            has_doubt = true;
        }
        write_operand(wave, &instruction->result, lane, value);
    }
}

static void execute_scalar(Wave *wave, const Instruction *instruction)
{
    Value flag = {0}, result = evaluate(wave, instruction, 0, &flag);
    if (instruction->traits & SAVES_EXEC) {
        Value old = join_cells(wave->scalars[EXEC], wave->scalars[EXEC + 1]);
        write_registers(wave, EXEC, 2, 0, result);
        wave->origins[EXEC] = wave->origins[EXEC + 1] = wave->origins[instruction->result.first];
        result = old;
    }
    write_operand(wave, &instruction->result, 0, result);
    write_operand(wave, &instruction->flag, 0, flag);
}

static void go_to(Wave *wave, uint64_t address)
{
    uint64_t offset = address - code_address(0);
    if (offset % INSTRUCTION_SIZE || offset / INSTRUCTION_SIZE >= wave->machine->program->code.count)
        fault(wave, first_lane(wave), "a jump to 0x%llx, where there is no instruction", (unsigned long long)address);
    wave->next = offset / INSTRUCTION_SIZE;
}

void jump(Wave *wave, uint64_t address)
{
    wave->clock += JUMP_WAIT_STATES;
    if (address == EXIT_ADDRESS)
        wave->state = WAVE_RETURNED;
    else
        go_to(wave, address);
}

static void branch(Wave *wave, const Instruction *instruction, uint64_t target)
{
    Value condition = read_operand(wave, &instruction->sources[1], 0);
    if (!condition.bits != !(condition.bits ^ condition.doubt))
        read_certain(wave, &instruction->sources[1], first_lane(wave), "a branch");
    if (!condition.bits == (instruction->operation == BRANCH_IF_ZERO))
        go_to(wave, target);
}

static void execute_control(Wave *wave, const Instruction *instruction)
{
    uint64_t operand = read_certain(wave, &instruction->sources[0], first_lane(wave), "a jump or an index");
    write_operand(wave, &instruction->result, 0, (Value){code_address(wave->next), 0});
    switch (instruction->operation) {
    case NOP: wave->clock += operand & 15; break;
    case WAIT: wait_for_memory(wave, instruction->offsets[0], instruction->offsets[1]); break;
    case BRANCH: go_to(wave, operand); break;
    case BRANCH_IF_ZERO:
    case BRANCH_UNLESS_ZERO: branch(wave, instruction, operand); break;
    case JUMP: jump(wave, operand); break;
    case BARRIER: wave->state = WAVE_AT_BARRIER; break;
    case END: wave->state = WAVE_ENDED; break;
    case INDEXING_ON: wave->scalars[M0] = (Cell){operand & 0xff, 0}; /* fall through */
    case INDEXING_OFF: wave->indexed_operands = instruction->detail; break;
    case TRAP: fault(wave, first_lane(wave), "the program trapped");
    case OVERRUN: fault(wave, first_lane(wave), "execution ran past the end of the code");
    default: break;
    }
}

static void index_operand(Wave *wave, Operand *operand)
{
    uint64_t first = operand->first + read_certain(wave, &(Operand){.first = M0, .count = 1}, 0, "a register index");
    unsigned end = is_vector_register(operand->first) ? FIRST_ACCUMULATOR : SCALAR_COUNT;
    if (first + operand->count > end)
        fault(wave, first_lane(wave), "m0 indexes past the last register");
    operand->first = first;
}

/* Makes a copy of the instruction in which m0 is added to the numbers of the registers that it indexes. */
static const Instruction *apply_index(Wave *wave, const Instruction *instruction, Instruction *copy)
{
    unsigned operands = is_vector_arithmetic(instruction) ? wave->indexed_operands : 0;
    *copy = *instruction;
    for (unsigned i = 0; i < INDEXED_RESULT_BIT; i++)
        if ((operands >> i & 1) && is_vector_register(copy->sources[i].first))
            index_operand(wave, &copy->sources[i]);
    if (instruction->traits & INDEXED_SOURCE)
        index_operand(wave, &copy->sources[0]);
    if ((operands >> INDEXED_RESULT_BIT & 1) || (instruction->traits & INDEXED_RESULT))
        index_operand(wave, &copy->result);
    return copy;
}

static void check_register_limits(Wave *wave, const Instruction *instruction)
{
    for (unsigned file = 0; file < 3; file++)
        if (instruction->register_limits[file] > wave->machine->register_limits[file])
            fault(wave, first_lane(wave), "%c%d is beyond the %d registers of its kind that the kernel asks for",
                  "sva"[file], instruction->register_limits[file] - 1, wave->machine->register_limits[file]);
}

static inline void execute(Wave *wave, const Instruction *instruction)
{
    switch (instruction->unit) {
    case UNIT_VECTOR:
        if (instruction->traits & DPP)
            execute_dpp(wave, instruction);
        else if (instruction->traits & COPIES)
            execute_copy(wave, instruction, active_lanes(wave));
        else
            execute_vector(wave, instruction, active_lanes(wave));
        break;
    case UNIT_SCALAR:
        if (instruction->traits & COPIES)
            execute_copy(wave, instruction, 1);
        else
            execute_scalar(wave, instruction);
        break;
    case UNIT_CONTROL: execute_control(wave, instruction); break;
    case UNIT_MEMORY: execute_access(wave, instruction); break;
    case UNIT_LANES: execute_between_lanes(wave, instruction); break;
    case UNIT_MATRIX: execute_matrix(wave, instruction); break;
    case UNIT_LIBRARY: call_library(wave, instruction); break;
    case UNIT_UNKNOWN:
        fault(wave, first_lane(wave), "unknown instruction '%.*s'", (int)strcspn(instruction->text, " \t"),
              instruction->text);
    }
}

void run_wave(Wave *wave, uint64_t steps)
{
    Machine *machine = wave->machine;
    const Instruction *code = machine->program->code.items;
    Instruction indexed;
    for (; steps && wave->state == WAVE_RUNNING; steps--) {
        const Instruction *instruction = &code[wave->next++];
        /* What goes wrong in the library is reported at the call. */
        if (instruction->unit != UNIT_LIBRARY)
            wave->instruction = instruction;
        if (machine->steps++ == machine->step_limit)
            fault(wave, first_lane(wave), "the step limit of %llu is reached", (unsigned long long)machine->step_limit);
        machine->counts[instruction->unit]++;
        if (machine->is_kernel)
            check_register_limits(wave, instruction);
        if (wave->indexed_operands || (instruction->traits & (INDEXED_SOURCE | INDEXED_RESULT)))
            instruction = apply_index(wave, instruction, &indexed);

        uint64_t exec = active_lanes(wave);
        check_timing(wave, instruction);
        execute(wave, instruction);
        if (machine->is_tracing)
            trace(wave, instruction, exec);
        uint64_t doubtful_lanes = join_cells(wave->scalars[EXEC], wave->scalars[EXEC + 1]).doubt;
        if (doubtful_lanes)
            fault_on_doubt(wave, __builtin_ctzll(doubtful_lanes), EXEC + !(uint32_t)doubtful_lanes, "exec");
    }
}
