/* What the user sees of a run: faults, the trace and the counts. */
#include "simulator/wave.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

RegisterName register_name(unsigned number)
{
    static const char *const specials[FIRST_VECTOR] = {[VCC] = "vcc_lo",   [VCC + 1] = "vcc_hi",   [M0] = "m0",
                                                       [EXEC] = "exec_lo", [EXEC + 1] = "exec_hi", [SCC] = "scc"};
    RegisterName name;
    if (number >= FIRST_ACCUMULATOR)
        snprintf(name.text, sizeof name.text, "a%u", number - FIRST_ACCUMULATOR);
    else if (number >= FIRST_VECTOR)
        snprintf(name.text, sizeof name.text, "v%u", number - FIRST_VECTOR);
    else
        snprintf(name.text, sizeof name.text, specials[number] ? specials[number] : "s%u", number);
    return name;
}

static void release_output(Machine *machine)
{
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        if (machine->outputs[lane].length)
            fwrite(machine->outputs[lane].text, 1, machine->outputs[lane].length, stdout);
}

__attribute__((noreturn)) static void blame(const Wave *wave, const Instruction *culprit, unsigned lane,
                                            const char *message)
{
    char launch[96] = "";
    if (wave->machine->is_kernel)
        snprintf(launch, sizeof launch, " of wave %u of block %u,%u,%u", wave->number, wave->block[0], wave->block[1],
                 wave->block[2]);
    release_output(wave->machine);
    fail_at(culprit->place, "lane %u%s: %s\n    %s", lane, launch, message, culprit->text);
}

void fault(const Wave *wave, unsigned lane, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    blame(wave, wave->instruction, lane, message);
}

static Origin origin_of(const Wave *wave, unsigned number)
{
    return wave->origins[number].reader ? wave->origins[number] : (Origin){wave->instruction, number};
}

void fault_on_doubt(const Wave *wave, unsigned lane, unsigned number, const char *use)
{
    Origin origin = origin_of(wave, number);
    Place place = wave->instruction->place;
    Arena *arena = &wave->machine->program->arena;
    const char *what = origin.number == NO_REGISTER
                           ? "a load of what was stored from an unwritten register"
                           : arena_format(arena, "a read of unwritten register %s", register_name(origin.number).text);
    blame(wave, origin.reader, lane, arena_format(arena, "%s decides %s at %s:%u", what, use, place.file, place.line));
}

void inherit_doubt(Wave *wave, const Instruction *instruction, unsigned lane)
{
    for (unsigned position = 0; position < instruction->source_count; position++) {
        const Operand *source = &instruction->sources[position];
        for (unsigned number = source->first; number < source->first + source->count; number++) {
            if (!cell_at(wave, number, lane)->doubt)
                continue;
            Origin origin = origin_of(wave, number);
            for (unsigned i = 0; i < instruction->result.count; i++)
                wave->origins[instruction->result.first + i] = origin;
            for (unsigned i = 0; i < instruction->flag.count; i++)
                wave->origins[instruction->flag.first + i] = origin;
            return;
        }
    }
}

/* Highest dword first. A `?` follows a doubtful value. */
static void trace_value(Wave *wave, const Operand *operand, unsigned lane)
{
    uint32_t doubt = 0;
    for (unsigned i = operand->count; i-- > 0;) {
        Cell cell = *cell_at(wave, operand->first + i, lane);
        fprintf(stderr, "%08x", cell.bits);
        doubt |= cell.doubt;
    }
    if (doubt)
        fputc('?', stderr);
}

/* A vector result is listed for each active lane, or once if they all agree. */
static void trace_result(Wave *wave, const Operand *operand, uint64_t lanes)
{
    if (!is_vector_register(operand->first))
        lanes = 1;
    if (!operand->count || !lanes)
        return;
    bool is_uniform = true;
    const Cell *first = cell_at(wave, operand->first, __builtin_ctzll(lanes));
    FOR_EACH_LANE (lane, lanes)
        is_uniform &= memcmp(first, cell_at(wave, operand->first, lane), operand->count * sizeof(Cell)) == 0;
    fprintf(stderr, " %s", register_name(operand->first).text);
    char separator = '=';
    FOR_EACH_LANE (lane, is_uniform ? lanes & -lanes : lanes) {
        fputc(separator, stderr);
        trace_value(wave, operand, lane);
        separator = ',';
    }
}

void trace(Wave *wave, const Instruction *instruction, uint64_t exec)
{
    if (wave->machine->is_kernel)
        fprintf(stderr, "block %u,%u,%u wave %u ", wave->block[0], wave->block[1], wave->block[2], wave->number);
    fprintf(stderr, "%s:%u: %-48s ; exec=%" PRIx64, instruction->place.file, instruction->place.line, instruction->text,
            exec);
    trace_result(wave, &instruction->result, exec);
    trace_result(wave, &instruction->flag, exec);
    fputc('\n', stderr);
}

void finish(Machine *machine, int status)
{
    const uint64_t *counts = machine->counts;
    release_output(machine);
    fflush(stdout);
    if (machine->is_kernel || machine->prints_counts)
        fprintf(machine->is_kernel ? stdout : stderr,
                "executed %" PRIu64 " instructions: %" PRIu64 " scalar, %" PRIu64 " vector, %" PRIu64
                " matrix, %" PRIu64 " memory, %" PRIu64 " control\n",
                machine->steps - counts[UNIT_LIBRARY], counts[UNIT_SCALAR], counts[UNIT_VECTOR] + counts[UNIT_LANES],
                counts[UNIT_MATRIX], counts[UNIT_MEMORY], counts[UNIT_CONTROL]);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_at(COMMAND_LINE, "cannot write the output");
    exit(status);
}
