/* A running wave, and the machine around it.
 *
 * Compilers copy, spill and even compute with registers that were never written, wherever the result does not matter.
 * So such a read is not an error at once. Each bit carries a doubt, which says that it would differ had the garbage
 * been the opposite, and an instruction with a doubtful source is computed for both cases. The run stops when a doubt
 * reaches a branch, exec, an address or an output, and blames the instruction that read the garbage. */
#pragma once

#include "simulator/program.h"
#include "support/output.h"

typedef struct {
    uint64_t bits, doubt;
} Value;

/* Loads finish in order within each of the first two queues, and in any order in the others. */
typedef enum { QUEUE_VECTOR, QUEUE_LDS, QUEUE_SCALAR, QUEUE_FLAT, QUEUE_COUNT } Queue;

/* What the wait and hazard checks know of a register. Times are counted in wait states. */
typedef struct {
    uint64_t settled_at; /* from then on, no reader need look further; never while a load may be in flight */
    uint64_t written_at; /* for a load, its number in its queue */
    uint64_t overwritable_at;
    const Instruction *writer, *holder; /* the holder is what `overwritable_at` waits for */
} Timing;

/* The first instruction that read the garbage in a doubtful register. None if the register is itself unwritten. */
typedef struct {
    const Instruction *reader;
    uint16_t number; /* of the register it read; NO_REGISTER for memory */
} Origin;

enum { NO_REGISTER = REGISTER_COUNT, STACK_POINTER = 32, RETURN_ADDRESS = 30, THREAD_IDS = FIRST_VECTOR + 31 };

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_RETURNED, WAVE_ENDED } WaveState;

typedef struct {
    Program *program;
    uint64_t step_limit, steps;
    uint64_t counts[UNIT_MATRIX + 1];
    bool is_tracing, prints_counts;
    bool is_kernel;
    uint16_t register_limits[3]; /* what the kernel's descriptor asks for */
    Region lds;
    uint32_t scratch_size;
    bool separates_lanes;       /* hold standard output back, to print it lane after lane */
    Output outputs[LANE_COUNT]; /* what is held back */
    Output text;                /* being formatted by the library */
} Machine;

typedef struct {
    Machine *machine;
    const Instruction *instruction; /* being executed */
    uint32_t next;
    WaveState state;
    uint32_t number, block[3];
    uint8_t indexed_operands; /* set by s_set_gpr_idx_on */
    uint64_t clock;
    uint64_t issued[QUEUE_COUNT], finished[QUEUE_COUNT];
    uint64_t flat_finished_by_route[2];
    const Instruction *clause_start; /* of the latest run of accesses */
    uint64_t clause_end;             /* the clock at its last */
    uint8_t *scratch;                /* for each lane, its bytes and then their doubts */
    Cell scalars[FIRST_VECTOR];
    Timing timings[REGISTER_COUNT];
    Origin origins[REGISTER_COUNT];
    Cell vectors[LANE_COUNT][REGISTER_COUNT - FIRST_VECTOR];
} Wave;

/* Where a piece of memory is kept. */
typedef struct {
    uint8_t *bytes, *doubts;
    size_t available; /* up to the end of the object */
    bool is_output;
} Span;

typedef enum { READING, WRITING } Access;

/* Returning here from `main` ends the run. */
#define EXIT_ADDRESS (code_address(0) - INSTRUCTION_SIZE)
#define UNWRITTEN ((Cell){UINT32_MAX, UINT32_MAX})
#define FOR_EACH_LANE(lane, mask) \
    for (uint64_t lanes_left = (mask), lane; lanes_left && (lane = __builtin_ctzll(lanes_left), true); \
         lanes_left &= lanes_left - 1)

/* execute.c */
/* Runs until the wave stops or has taken `steps` instructions. */
void run_wave(Wave *wave, uint64_t steps);
void jump(Wave *wave, uint64_t address);

/* access.c */
/* Stops the run unless `size` bytes at the flat address can be accessed. */
Span locate(Wave *wave, unsigned lane, uint64_t address, uint64_t size, Access access);
void execute_access(Wave *wave, const Instruction *instruction);
size_t scratch_stride(const Machine *machine);

/* lanes.c and matrix.c */
/* Puts the source that DPP picks for each lane in SHUFFLED, and returns the lanes that go on to execute. */
uint64_t shuffle_source(Wave *wave, const Instruction *instruction, const Operand *source);
void execute_between_lanes(Wave *wave, const Instruction *instruction);
void execute_matrix(Wave *wave, const Instruction *instruction);

/* timing.c */
/* Stops the run if the instruction comes too early, and notes when its own results will be ready. */
void check_timing(Wave *wave, const Instruction *instruction);
void wait_for_memory(Wave *wave, uint32_t vmcnt, uint32_t lgkmcnt);
void require_loaded(Wave *wave, unsigned number);

/* report.c */
__attribute__((noreturn, format(printf, 3, 4))) void fault(const Wave *wave, unsigned lane, const char *format, ...);
/* Reports that `use` (such as "the address") depends on the doubt in register `number`. */
__attribute__((noreturn)) void fault_on_doubt(const Wave *wave, unsigned lane, unsigned number, const char *use);
/* Passes the blame for the current instruction's doubtful sources on to its results. */
void inherit_doubt(Wave *wave, const Instruction *instruction, unsigned lane);
void trace(Wave *wave, const Instruction *instruction, uint64_t exec);
/* Prints held-back output and any counts, and ends the process. */
__attribute__((noreturn)) void finish(Machine *machine, int status);

typedef struct {
    char text[16];
} RegisterName;

RegisterName register_name(unsigned number);

static inline Cell *cell_at(Wave *wave, unsigned number, unsigned lane)
{
    return is_vector_register(number) ? &wave->vectors[lane][number - FIRST_VECTOR] : &wave->scalars[number];
}

static inline Value join_cells(Cell low, Cell high)
{
    return (Value){low.bits | (uint64_t)high.bits << 32, low.doubt | (uint64_t)high.doubt << 32};
}

static inline Value read_operand(Wave *wave, const Operand *operand, unsigned lane)
{
    const Cell *cells = operand->count ? cell_at(wave, operand->first, lane) : operand->constant;
    return join_cells(cells[0], operand->count == 1 ? (Cell){0} : cells[1]);
}

static inline void write_registers(Wave *wave, unsigned first, unsigned count, unsigned lane, Value value)
{
    Cell *cells = cell_at(wave, first, lane);
    if (count > 0)
        cells[0] = (Cell){(uint32_t)value.bits, (uint32_t)value.doubt};
    if (count > 1)
        cells[1] = (Cell){value.bits >> 32, value.doubt >> 32};
}

static inline void write_operand(Wave *wave, const Operand *operand, unsigned lane, Value value)
{
    write_registers(wave, operand->first, operand->count, lane, value);
}

static inline uint64_t active_lanes(const Wave *wave)
{
    return join_cells(wave->scalars[EXEC], wave->scalars[EXEC + 1]).bits;
}
static inline unsigned first_lane(const Wave *wave)
{
    return active_lanes(wave) ? __builtin_ctzll(active_lanes(wave)) : 0;
}

/* The operand's value, which must not be in doubt. */
static inline uint64_t read_certain(Wave *wave, const Operand *operand, unsigned lane, const char *use)
{
    Value value = read_operand(wave, operand, lane);
    if (value.doubt)
        fault_on_doubt(wave, lane, operand->first + !(uint32_t)value.doubt, use);
    return value.bits;
}

/* By clang's calling convention. */
static inline bool is_callee_saved(unsigned number)
{
    if (number >= FIRST_ACCUMULATOR)
        return number >= FIRST_ACCUMULATOR + 32;
    if (number >= FIRST_VECTOR)
        return number >= FIRST_VECTOR + 40 && (number - FIRST_VECTOR) / 8 % 2 == 1;
    return number >= STACK_POINTER && number < SCALAR_COUNT && number / 8 % 2 == 0;
}
