/* The front end has split aggregates already, by abi.c. So each part of a signature takes the next register of its
 * kind, or else the next place on the stack. */
#include "x86_64/placement.h"

const Register integer_arguments[INTEGER_ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};

static void place_part(Placement *placement, PartPlace *location, bool is_result, bool is_named)
{
    const Parameter *parameter = location->parameter;
    bool is_by_value = parameter->flags & PASS_BY_VALUE;
    X86Bank bank = is_by_value ? BANK_X87 : class_of_type(location->type).bank;
    uint32_t size = is_by_value ? parameter->size : location->type == TYPE_F80 ? 16 : type_bytes(location->type);
    location->is_in_register = true;
    if (bank == BANK_GENERAL && placement->integer_count < INTEGER_ARGUMENT_REGISTERS) {
        location->reg =
            is_result ? (placement->integer_count ? RDX : RAX) : integer_arguments[placement->integer_count];
        placement->integer_count++;
    } else if (bank == BANK_VECTOR && placement->vector_count < VECTOR_ARGUMENT_REGISTERS && (is_named || size <= 16)) {
        location->reg = XMM0 + placement->vector_count++;
    } else {
        uint32_t alignment = is_by_value ? parameter->alignment : size;
        location->is_in_register = false;
        location->offset = align_up(placement->stack_bytes, alignment > 8 ? alignment : 8);
        placement->stack_bytes = location->offset + align_up(size, 8);
        placement->stack_alignment = alignment > placement->stack_alignment ? alignment : placement->stack_alignment;
    }
}

Placement place_parts(const MachineFunction *mf, const Signature *signature, bool is_result)
{
    Placement placement = {0};
    const Parameter *parameters = is_result ? signature->results : signature->parameters;
    uint32_t count = is_result ? signature->result_count : signature->parameter_count;
    placement.parts.items = arena_raw_array(mf->arena, PartPlace, placement.parts.capacity = count);
    for (uint32_t i = 0; i < count; i++) {
        PartPlace location = {.parameter = &parameters[i]};
        Type type = parameters[i].type;
        if (is_vector(type) && (lane_bits(type) == 1 || !is_power_of_two(lane_count(type))))
            report_fatal(mf->fn->module->diagnostics, mf->position,
                         "x86-64 has no convention for passing a vector of %u lanes of %u bits", lane_count(type),
                         lane_bits(type));
        for (uint32_t left = legal_parts(mf->fn, &mf->backend->legality, parameters[i].type, &location.type); left;
             left--) {
            place_part(&placement, &location, is_result, is_result || i < signature->fixed_count);
            list_push(mf->arena, &placement.parts, location);
        }
    }
    if (is_result && (placement.integer_count > 2 || placement.vector_count > 2 || placement.stack_bytes > 32))
        report_fatal(mf->fn->module->diagnostics, mf->position,
                     "the results do not fit the registers that return them");
    return placement;
}
