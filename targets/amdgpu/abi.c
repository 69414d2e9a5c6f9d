/* clang's calling convention. Every scalar takes whole registers, however narrow it is. */
#include "amdgpu/amdgpu.h"

enum { AGGREGATE_REGISTERS = 16, RESULT_REGISTERS = 32, PACKED_BYTES = 8 };

/* A vector of bytes takes a register for each lane. */
static unsigned scalar_registers(Type type) { return lane_bits(type) <= 8 ? lane_count(type) : word_count(type); }

static void add_piece(AbiPassing *passing, uint64_t offset, Type type)
{
    passing->pieces[passing->piece_count++] = (AbiLeaf){offset, type};
}

static bool has_one_member(const AbiType *type)
{
    return type->leaf_count == 1 && type_bytes(type->leaves[0].type) == type->size;
}

static bool has_overlapping_members(const AbiType *type)
{
    for (uint32_t i = 1; i < type->leaf_count; i++)
        if (type->leaves[i].offset <= type->leaves[i - 1].offset)
            return true;
    return false;
}

/* Returns the registers that the pieces take. They are left out if that is more than an aggregate may have. */
static unsigned cut_into_pieces(const AbiType *type, AbiPassing *passing)
{
    if (type->size > AGGREGATE_REGISTERS * WORD_BYTES && type->is_aggregate)
        return AGGREGATE_REGISTERS + 1;
    if (!type->is_aggregate && type->size && !type->leaf_count)
        return RESULT_REGISTERS + 1;
    bool is_packed = type->is_aggregate && !has_one_member(type) &&
                     (type->size <= PACKED_BYTES || has_overlapping_members(type) || type->leaf_count > MAX_ABI_PIECES);
    unsigned registers = 0;
    if (is_packed) {
        for (; registers * WORD_BYTES < type->size; registers++)
            add_piece(passing, registers * WORD_BYTES, type->size <= 2 ? TYPE_I16 : TYPE_I32);
        return registers;
    }
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        add_piece(passing, type->leaves[i].offset, type->leaves[i].type);
        registers += scalar_registers(type->leaves[i].type);
    }
    Type first = passing->pieces[0].type;
    if (!type->is_aggregate && type->size && type->size < WORD_BYTES && is_integer(first) && !is_vector(first))
        passing->flags = type->is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED;
    return registers;
}

void amdgpu_classify_call(const AbiCall *call, AbiPassing *passings)
{
    unsigned registers_left = AGGREGATE_REGISTERS;
    for (uint32_t i = 0; i <= call->argument_count; i++) {
        const AbiType *type = &call->types[i];
        passings[i] = (AbiPassing){.mode = ABI_PIECES};
        unsigned registers = cut_into_pieces(type, &passings[i]);
        bool is_large = type->is_aggregate && type->size > PACKED_BYTES && !has_one_member(type);
        bool lies_in_memory = i > 0 && (call->is_kernel || i > call->fixed_count);
        if (lies_in_memory) {
            if (type->size && (passings[i].piece_count != 1 || (type->is_aggregate && !has_one_member(type))))
                passings[i] = (AbiPassing){.mode = ABI_BY_VALUE};
        } else if (registers > (!is_large ? RESULT_REGISTERS : i == 0 ? AGGREGATE_REGISTERS : registers_left)) {
            passings[i] = (AbiPassing){.mode = ABI_INDIRECT};
        } else if (i > 0) {
            registers_left -= registers < registers_left ? registers : registers_left;
        }
    }
}

/* The list points at the next argument. They lie side by side, each rounded up to whole words. */
NodeId amdgpu_lower_va_arg(Function *fn, NodeId list, const AbiType *type)
{
    Access access = aligned_access(type_bytes(TYPE_POINTER));
    NodeId argument = build_load(fn, TYPE_POINTER, list, access);
    build_store(fn, list, build_offset(fn, argument, (int64_t)align_up(type->size, WORD_BYTES)), access);
    return argument;
}

uint32_t kernel_parameter_size(const Parameter *parameter)
{
    return parameter->flags & PASS_BY_VALUE ? parameter->size : type_bytes(parameter->type);
}

uint32_t kernel_parameter_offset(const Parameter *parameter, uint32_t end)
{
    return align_up(end, parameter->flags & PASS_BY_VALUE ? parameter->alignment : type_bytes(parameter->type));
}
