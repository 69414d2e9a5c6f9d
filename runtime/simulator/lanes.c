/* Instructions that move values between lanes, or between a lane and a scalar register. */
#include "simulator/wave.h"

static bool is_active(const Wave *wave, int lane) { return lane >= 0 && (active_lanes(wave) >> lane & 1); }

uint64_t shuffle_source(Wave *wave, const Instruction *instruction, const Operand *source)
{
    uint64_t lanes = 0;
    FOR_EACH_LANE (lane, active_lanes(wave)) {
        int8_t from = instruction->lane_sources[lane];
        if (from == DISABLED_LANE || (!is_active(wave, from) && !(instruction->traits & DPP_READS_ZERO)))
            continue;
        write_registers(wave, SHUFFLED, 2, lane, is_active(wave, from) ? read_operand(wave, source, from) : (Value){0});
        lanes |= (uint64_t)1 << lane;
    }
    Origin origin = wave->origins[source->first];
    wave->origins[SHUFFLED] = wave->origins[SHUFFLED + 1] =
        origin.reader ? origin : (Origin){wave->instruction, source->first};
    return lanes;
}

static void copy_between(Wave *wave, const Instruction *instruction, unsigned from, unsigned to)
{
    Value value = read_operand(wave, &instruction->sources[0], from);
    if (value.doubt)
        inherit_doubt(wave, instruction, from);
    write_operand(wave, &instruction->result, to, value);
}

/* v_swap_b32 has a distance of 0. The permlane forms trade the result's odd rows for the source's even ones. */
static void swap(Wave *wave, const Instruction *instruction, unsigned distance)
{
    FOR_EACH_LANE (lane, active_lanes(wave)) {
        if (lane & distance)
            continue;
        Cell *result = cell_at(wave, instruction->result.first, lane + distance);
        Cell *source = cell_at(wave, instruction->sources[0].first, lane), old = *result;
        if (result->doubt || source->doubt)
            inherit_doubt(wave, instruction, lane);
        *result = *source;
        *source = old;
    }
}

static unsigned swizzled_lane(unsigned pattern, unsigned lane)
{
    if (pattern >> 15)
        return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

/* These pass through the LDS hardware without touching its memory. An inactive or missing partner gives 0. */
static void permute(Wave *wave, const Instruction *instruction)
{
    Operation operation = instruction->operation;
    const Operand *data = &instruction->sources[operation == SWIZZLE ? ADDRESS : DATA];
    Value results[LANE_COUNT] = {0};
    FOR_EACH_LANE (lane, active_lanes(wave)) {
        uint64_t partner = swizzled_lane(instruction->offsets[0], lane);
        if (operation != SWIZZLE)
            partner = (read_certain(wave, &instruction->sources[ADDRESS], lane, "a lane's number") +
                       instruction->offsets[0]) /
                      4 % LANE_COUNT;
        unsigned from = operation == PUSH ? lane : partner, to = operation == PUSH ? partner : lane;
        if (is_active(wave, from))
            results[to] = read_operand(wave, data, from);
        if (results[to].doubt)
            inherit_doubt(wave, instruction, from);
    }
    FOR_EACH_LANE (lane, active_lanes(wave))
        write_operand(wave, &instruction->result, lane, results[lane]);
}

void execute_between_lanes(Wave *wave, const Instruction *instruction)
{
    switch (instruction->operation) {
    case READ_FIRST_LANE: copy_between(wave, instruction, first_lane(wave), 0); break;
    case READ_LANE:
    case WRITE_LANE: {
        unsigned lane = read_certain(wave, &instruction->sources[1], 0, "a lane's number") % LANE_COUNT;
        copy_between(wave, instruction, lane, lane);
        break;
    }
    case SWAP: swap(wave, instruction, instruction->detail); break;
    default: permute(wave, instruction);
    }
}
