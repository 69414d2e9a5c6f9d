/* clang's calling convention. Every scalar takes whole registers, however narrow it is. */
#include "amdgpu/amdgpu.h"

enum { AGGREGATE_REGISTERS = 16, PACKED_BYTES = 8 };

/* A vector of bytes takes a register for each lane. */
static unsigned scalar_registers(Type type) { return lane_bits(type) <= 8 ? lane_count(type) : word_count(type); }

static bool has_one_member(const AbiType *type)
{
    return type->leaf_count == 1 && type_bytes(type->leaves[0].type) == type->size;
}

/* Field by field, or for a small aggregate word by word. False if that takes more registers than any value may have. */
static bool cut_into_pieces(const AbiType *type, AbiPassing *passing)
{
    if (type->is_aggregate && !has_one_member(type) && type->size <= PACKED_BYTES) {
        for (uint64_t offset = 0; offset < type->size; offset += WORD_BYTES)
            passing->pieces[passing->piece_count++] = (AbiLeaf){offset, type->size <= 2 ? TYPE_I16 : TYPE_I32};
        return true;
    }
    unsigned registers = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        registers += scalar_registers(type->fields[i].type);
        if (registers > MAX_ABI_PIECES)
            return false;
        passing->pieces[passing->piece_count++] = type->fields[i];
    }
    Type first = passing->pieces[0].type;
    if (!type->is_aggregate && type->size < WORD_BYTES && is_integer(first) && !is_vector(first))
        passing->flags = type->is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED;
    return type->field_count || !type->size;
}

void amdgpu_classify_call(const AbiCall *call, AbiPassing *passings)
{
    unsigned registers_left = AGGREGATE_REGISTERS;
    for (uint32_t i = 0; i <= call->argument_count; i++) {
        const AbiType *type = &call->types[i];
        passings[i] = (AbiPassing){.mode = ABI_PIECES};
        bool fits = cut_into_pieces(type, &passings[i]), is_scalar = !type->is_aggregate || has_one_member(type);
        bool is_large = !is_scalar && type->size > PACKED_BYTES;
        /* clang's estimate, which is not what the pieces take. */
        unsigned registers = is_large                        ? type->member_words
                             : is_scalar && type->leaf_count ? scalar_registers(type->leaves[0].type)
                                                             : passings[i].piece_count;
        if (i > 0 && (call->is_kernel || i > call->fixed_count)) {
            if (!fits || (type->size && !is_scalar))
                passings[i] = (AbiPassing){.mode = ABI_BY_VALUE};
        } else if (!fits || (is_large && registers > registers_left)) {
            passings[i] = (AbiPassing){.mode = ABI_INDIRECT};
        } else if (i > 0 && !(type->is_aggregate && is_scalar)) {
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
