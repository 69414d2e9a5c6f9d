/* Loads, stores and atomics. Every access is checked against the object, LDS allocation or stack that it falls in. */
#include "simulator/arithmetic.h"
#include "simulator/wave.h"

#include <inttypes.h>

/* The padding keeps the lanes' stacks from falling in the same cache sets. */
size_t scratch_stride(const Machine *machine) { return 2 * (size_t)machine->scratch_size + 192; }

__attribute__((noreturn)) static void fault_outside(Wave *wave, unsigned lane, const char *name, uint32_t limit,
                                                    int64_t offset, uint64_t size)
{
    fault(wave, lane, "out of bounds: %" PRIu64 " bytes at offset %" PRId64 " of %s, which has %u", size, offset, name,
          limit);
}

static inline Span locate_in_scratch(Wave *wave, unsigned lane, uint32_t offset, uint64_t size)
{
    uint32_t limit = wave->machine->scratch_size;
    if (offset > limit || size > limit - offset)
        fault_outside(wave, lane, "scratch memory", limit, (int32_t)offset, size);
    uint8_t *bytes = wave->scratch + lane * scratch_stride(wave->machine) + offset;
    return (Span){bytes, bytes + limit, limit - offset, false};
}

Span locate(Wave *wave, unsigned lane, uint64_t address, uint64_t size, Access access)
{
    if (address >> 32 == SCRATCH_APERTURE)
        return locate_in_scratch(wave, lane, address, size);
    Machine *machine = wave->machine;
    const Region *region =
        address >> 32 == LDS_APERTURE ? &machine->lds : find_region(&machine->program->memory, address);
    if (!region)
        fault(wave, lane, "out of bounds: there is no object at 0x%" PRIx64, address);
    uint64_t offset = address - region->address;
    uint64_t limit =
        access == WRITING || offset >= region->size ? region->size : align_up(region->size, region->alignment);
    if (offset > limit || size > limit - offset)
        fault_outside(wave, lane, region->name, region->size, (int64_t)offset, size);
    if (access == WRITING && region->kind == REGION_CONSTANT)
        fault(wave, lane, "a write to %s, which is read-only", region->name);
    return (Span){region->bytes + offset, region->doubts + offset, region->size - offset,
                  region->kind == REGION_BUFFER};
}

static inline Span locate_operand(Wave *wave, const Instruction *instruction, unsigned lane, unsigned part,
                                  Access access)
{
    uint64_t start = read_certain(wave, &instruction->sources[ADDRESS], lane, "an address") +
                     read_certain(wave, &instruction->sources[BASE], lane, "an address");
    uint64_t address = start + instruction->offsets[part];
    bool is_in_aperture = address >> 32 == LDS_APERTURE || address >> 32 == SCRATCH_APERTURE;
    if (instruction->space == SPACE_SCRATCH ? (int32_t)start < 0 && (int32_t)address >= 0
                                            : is_in_aperture && start >> 32 != address >> 32)
        fault(wave, lane, "the address lies below its space until the offset is added, which is too late");
    if (instruction->space == SPACE_CONSTANT && start % 4 && address % 4 == 0)
        fault(wave, lane, "a scalar load drops the two low bits of its base before the offset is added");
    switch (instruction->space) {
    case SPACE_SCRATCH: return locate_in_scratch(wave, lane, address, instruction->size);
    case SPACE_LDS: address = (uint64_t)LDS_APERTURE << 32 | (uint32_t)address; break;
    case SPACE_FLAT: break;
    default:
        if (is_in_aperture)
            fault(wave, lane, "only a flat instruction can use an address in LDS or scratch memory");
    }
    bool is_atomic = instruction->operation != LOAD && instruction->operation != STORE;
    if (is_atomic ? address % instruction->size : instruction->space == SPACE_CONSTANT && address % 4)
        fault(wave, lane, "the address 0x%" PRIx64 " is misaligned", address);
    if (is_atomic && instruction->size == 8 && address >> 32 == SCRATCH_APERTURE)
        fault(wave, lane, "the hardware drops an atomic operation on 64 bits of scratch memory");
    if (instruction->space == SPACE_CONSTANT && address % instruction->size &&
        operands_overlap(&instruction->result, &instruction->sources[BASE]))
        fault(wave, lane, "hazard: a scalar load that is not aligned to its size overwrites its own address");
    return locate(wave, lane, address, instruction->size, access);
}

static inline uint32_t load_part(const Instruction *instruction, const uint8_t *bytes)
{
    uint32_t value;
    if (instruction->size >= 4) {
        memcpy(&value, bytes, 4);
        return value;
    }
    value = instruction->size == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
    return instruction->traits & EXTENDS_SIGN ? (uint32_t)sign_extend(value, 8 * instruction->size) : value;
}

static inline void store_part(const Instruction *instruction, uint8_t *bytes, uint32_t value)
{
    if (instruction->size >= 4) {
        memcpy(bytes, &value, 4);
        return;
    }
    value >>= instruction->traits & HIGH_HALF ? 16 : 0;
    bytes[instruction->size - 1] = value >> 8;
    bytes[0] = value;
}

static void load(Wave *wave, const Instruction *instruction, unsigned lane)
{
    /* Both addresses of a pair come first, as the result may overwrite their register. */
    unsigned parts = instruction->traits & PAIRED ? 2 : 1, number = instruction->result.first;
    Span spans[2];
    for (unsigned part = 0; part < parts; part++)
        spans[part] = locate_operand(wave, instruction, lane, part, READING);
    Cell *cell = cell_at(wave, number, lane);
    for (unsigned part = 0; part < parts; part++) {
        for (unsigned offset = 0; offset < instruction->size; offset += 4, cell++, number++) {
            *cell = (Cell){load_part(instruction, spans[part].bytes + offset),
                           load_part(instruction, spans[part].doubts + offset)};
            if (cell->doubt)
                wave->origins[number] = (Origin){wave->instruction, NO_REGISTER};
        }
    }
}

static void store(Wave *wave, const Instruction *instruction, unsigned lane, unsigned part)
{
    Span span = locate_operand(wave, instruction, lane, part, WRITING);
    unsigned first = instruction->sources[DATA + part].first;
    const Cell *cell = cell_at(wave, first, lane);
    for (unsigned offset = 0; offset < instruction->size; offset += 4, cell++) {
        store_part(instruction, span.bytes + offset, cell->bits);
        store_part(instruction, span.doubts + offset, cell->doubt);
        if (span.is_output && load_part(instruction, span.doubts + offset))
            fault_on_doubt(wave, lane, first + offset / 4, "a buffer's contents");
    }
}

static void update(Wave *wave, const Instruction *instruction, unsigned lane)
{
    Span span = locate_operand(wave, instruction, lane, 0, WRITING);
    Value old = {0};
    memcpy(&old.bits, span.bytes, instruction->size);
    memcpy(&old.doubt, span.doubts, instruction->size);
    Value values[] = {old, read_operand(wave, &instruction->sources[DATA], lane),
                      read_operand(wave, &instruction->sources[SECOND_DATA], lane)};
    uint64_t results[2];
    for (unsigned is_other = 0; is_other < 2; is_other++) {
        uint64_t sources[4] = {0};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            uint64_t bits = values[i].bits ^ (is_other ? values[i].doubt : 0);
            sources[i] = instruction->type == I32 ? (uint64_t)(int32_t)bits : bits;
        }
        results[is_other] = compute(instruction, sources, lane).value;
    }
    uint64_t doubt = results[0] ^ results[1];
    if (doubt && span.is_output)
        fault_on_doubt(wave, lane, instruction->sources[DATA].first, "a buffer's contents");
    memcpy(span.bytes, &results[0], instruction->size);
    memcpy(span.doubts, &doubt, instruction->size);
    write_operand(wave, &instruction->result, lane, old);
}

void execute_access(Wave *wave, const Instruction *instruction)
{
    uint64_t lanes = instruction->space == SPACE_CONSTANT ? (uint64_t)1 << first_lane(wave) : active_lanes(wave);
    switch (instruction->operation) {
    case LOAD:
        FOR_EACH_LANE (lane, lanes)
            load(wave, instruction, lane);
        break;
    case STORE:
        FOR_EACH_LANE (lane, lanes)
            for (unsigned part = 0; part < (instruction->traits & PAIRED ? 2 : 1); part++)
                store(wave, instruction, lane, part);
        break;
    case PULL:
    case PUSH:
    case SWIZZLE: execute_between_lanes(wave, instruction); break;
    case WRITE_BACK: break;
    default: FOR_EACH_LANE (lane, lanes) update(wave, instruction, lane);
    }
}
