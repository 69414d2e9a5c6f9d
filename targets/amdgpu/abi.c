/* clang's calling convention. Every scalar takes whole registers, however narrow it is. */
#include "amdgpu/fields.h"

enum { AGGREGATE_REGISTERS = 16, RESULT_REGISTERS = 32, PACKED_BYTES = 8 };

typedef struct {
    Layouts layouts;
    uint64_t budget;      /* the registers that clang thinks are left for aggregates */
    uint64_t words;       /* of the arguments so far that take a register while there is one */
    uint64_t stack_words; /* of those that never do */
} Classifier;

static AbiPassing in_pieces(LeafList pieces) { return (AbiPassing){ABI_PIECES, pieces.count, pieces.items}; }

/* Of the pieces that may have any. */
static uint64_t registers_taken(const AbiPassing *passing)
{
    uint64_t registers = 0;
    for (uint32_t i = 0; i < passing->piece_count; i++)
        registers += passing->pieces[i].flags & PASS_ON_STACK ? 0 : scalar_registers(passing->pieces[i].type);
    return registers;
}

static AbiPassing as_scalar(Arena *arena, const AbiType *type, const AbiType *scalar)
{
    AbiLeaf *piece = arena_copy(arena, scalar->leaves, sizeof *piece);
    if (type == scalar && type->size < WORD_BYTES && is_integer(piece->type) && !is_vector(piece->type))
        piece->flags = type->is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED;
    return (AbiPassing){ABI_PIECES, 1, piece};
}

static AbiPassing as_words(Arena *arena, const AbiType *type, uint64_t padding, uint32_t flags)
{
    LeafList pieces = {0};
    for (uint64_t i = 0; i < padding; i++)
        list_push(arena, &pieces, ((AbiLeaf){0, TYPE_I32, flags}));
    for (uint64_t offset = 0; offset < type->size; offset += WORD_BYTES)
        list_push(arena, &pieces, ((AbiLeaf){offset, type->size <= 2 && !flags ? TYPE_I16 : TYPE_I32, flags}));
    return in_pieces(pieces);
}

/* clang passes a union as one of its members, and so loses what another member keeps in that one's holes. mcc sends
 * those words as well, at the very end, where clang's code does not look. */
static AbiPassing as_fields(Classifier *classifier, const AbiType *type, uint32_t lost_flags)
{
    LeafList fields = list_fields(&classifier->layouts, type),
             pieces = list_lost_words(&classifier->layouts, type, fields);
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i].flags = lost_flags;
    for (uint32_t i = 0; i < fields.count; i++)
        list_push(classifier->layouts.arena, &pieces, fields.items[i]);
    return in_pieces(pieces);
}

static AbiPassing classify_result(Classifier *classifier, const AbiType *type)
{
    Arena *arena = classifier->layouts.arena;
    const Layout *layout = layout_of(&classifier->layouts, type);
    AbiPassing passing = {.mode = ABI_INDIRECT};
    if (layout->is_empty)
        return (AbiPassing){.mode = ABI_PIECES};
    if (layout->only_scalar)
        passing = as_scalar(arena, type, layout->only_scalar);
    else if (!type->has_flexible_array && type->size <= PACKED_BYTES)
        passing = as_words(arena, type, 0, 0);
    else if (!type->has_flexible_array && layout->estimate <= AGGREGATE_REGISTERS)
        passing = as_fields(classifier, type, PASS_LAST);
    uint64_t all = registers_taken(&passing), known = all;
    for (uint32_t i = 0; i < passing.piece_count; i++)
        known -= passing.pieces[i].flags == PASS_LAST;
    return known > RESULT_REGISTERS || all > MAX_ABI_RESULTS ? (AbiPassing){.mode = ABI_INDIRECT} : passing;
}

static void spend(Classifier *classifier, uint64_t registers)
{
    classifier->budget -= registers < classifier->budget ? registers : classifier->budget;
}

static AbiPassing copy_to_stack(Classifier *classifier, const AbiType *type)
{
    uint64_t used =
        classifier->stack_words + (classifier->words > ARGUMENT_REGISTERS ? classifier->words - ARGUMENT_REGISTERS : 0);
    uint64_t padding = align_up(used, align_up(type->alignment, WORD_BYTES) / WORD_BYTES) - used;
    AbiPassing passing = as_words(classifier->layouts.arena, type, padding, PASS_ON_STACK);
    classifier->stack_words += passing.piece_count;
    return passing;
}

static AbiPassing classify_argument(Classifier *classifier, const AbiType *type)
{
    Arena *arena = classifier->layouts.arena;
    const Layout *layout = layout_of(&classifier->layouts, type);
    if (layout->is_empty)
        return (AbiPassing){.mode = ABI_PIECES};
    if (layout->only_scalar) {
        spend(classifier, type->is_aggregate ? 0 : layout->estimate);
        return as_scalar(arena, type, layout->only_scalar);
    }
    if (type->has_flexible_array)
        return copy_to_stack(classifier, type);
    if (type->size <= PACKED_BYTES) {
        spend(classifier, align_up(type->size, WORD_BYTES) / WORD_BYTES);
        return as_words(arena, type, 0, 0);
    }
    if (!classifier->budget || layout->estimate > classifier->budget)
        return (AbiPassing){.mode = ABI_INDIRECT};
    spend(classifier, layout->estimate);
    return as_fields(classifier, type, PASS_LAST | PASS_ON_STACK);
}

/* The arguments of a kernel, and the extra ones of a variadic function, lie in a buffer. A runtime matches a kernel's
 * by their number, so there an empty one counts too. */
static AbiPassing classify_buffered(Classifier *classifier, const AbiType *type, bool is_kernel)
{
    const AbiType *scalar = layout_of(&classifier->layouts, type)->only_scalar;
    if (scalar && scalar_registers(scalar->leaves[0].type) <= RESULT_REGISTERS)
        return as_scalar(classifier->layouts.arena, type, scalar);
    return (AbiPassing){.mode = type->size || is_kernel ? ABI_BY_VALUE : ABI_PIECES};
}

void amdgpu_classify_call(const AbiCall *call, AbiPassing *passings)
{
    Classifier classifier = {.layouts = {.arena = call->arena}, .budget = AGGREGATE_REGISTERS};
    passings[0] = classify_result(&classifier, &call->types[0]);
    classifier.words = passings[0].mode == ABI_INDIRECT;
    for (uint32_t i = 1; i <= call->argument_count; i++) {
        passings[i] = call->is_kernel || i > call->fixed_count
                          ? classify_buffered(&classifier, &call->types[i], call->is_kernel)
                          : classify_argument(&classifier, &call->types[i]);
        classifier.words += passings[i].mode == ABI_PIECES ? registers_taken(&passings[i]) : 1;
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
    return align_up(end, parameter->flags & PASS_BY_VALUE ? parameter->alignment : scalar_alignment(parameter->type));
}
