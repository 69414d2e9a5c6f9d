/* How C types are passed, and read back by va_arg: section 3.2.3 of the System V psABI for x86-64. */
#include "x86_64/vector/vector.h"

typedef enum { AS_NOTHING, AS_INTEGER, AS_SSE, AS_SSE_UP, AS_X87, AS_X87_UP, AS_MEMORY } EightbyteClass;

enum { MAX_EIGHTBYTES = 8 };

typedef struct {
    bool is_in_memory;
    unsigned integer_count, vector_count, piece_count;
    AbiLeaf pieces[2];
} Classified;

static EightbyteClass merge_classes(EightbyteClass first, EightbyteClass second)
{
    if (first == second || second == AS_NOTHING)
        return first;
    if (first == AS_NOTHING)
        return second;
    if (first == AS_MEMORY || second == AS_MEMORY)
        return AS_MEMORY;
    if (first == AS_INTEGER || second == AS_INTEGER)
        return AS_INTEGER;
    return first >= AS_X87 || second >= AS_X87 ? AS_MEMORY : AS_SSE;
}

static EightbyteClass class_of_eightbyte(Type type, unsigned index)
{
    if (type == TYPE_F80)
        return index ? AS_X87_UP : AS_X87;
    if (is_vector(type) && lane_count(type) == 1 && is_float(type))
        return AS_MEMORY; /* as gcc has it */
    if (is_float(type) || (is_vector(type) && type_bytes(type) >= 8))
        return index ? AS_SSE_UP : AS_SSE;
    return AS_INTEGER;
}

/* Returns false if the object goes in memory. */
static bool classify_eightbytes(const AbiType *type, FeatureSet features, EightbyteClass *classes)
{
    if (type->size > widest_register_bytes(features))
        return false;
    /* To gcc and clang both, an array of no elements is an unaligned field too, unless it starts an eightbyte. */
    for (uint32_t i = 0; i < type->empty_array_count; i++)
        if (type->empty_arrays[i].offset % 8 && type->empty_arrays[i].offset % type_bytes(type->empty_arrays[i].type))
            return false;
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        const AbiLeaf *leaf = &type->leaves[i];
        unsigned size = leaf->type == TYPE_F80 ? 16 : type_bytes(leaf->type);
        if (leaf->offset % size)
            return false;
        for (unsigned part = 0; 8 * part < size; part++) {
            EightbyteClass *merged = &classes[leaf->offset / 8 + part];
            *merged = merge_classes(*merged, class_of_eightbyte(leaf->type, part));
        }
    }
    for (unsigned i = 0; 8 * i < type->size; i++) {
        EightbyteClass before = i ? classes[i - 1] : AS_NOTHING;
        if (classes[i] == AS_MEMORY || (classes[i] == AS_X87_UP && before != AS_X87) ||
            (type->size > 16 && classes[i] != (i ? AS_SSE_UP : AS_SSE)))
            return false;
        if (classes[i] == AS_SSE_UP && before != AS_SSE && before != AS_SSE_UP)
            classes[i] = AS_SSE;
    }
    return true;
}

/* The type that carries `size` bytes from `offset`: that of a leaf which has them to itself, so that it needs no
 * conversion, or else the narrowest that covers what they hold. */
static Type piece_type(const AbiType *type, uint64_t offset, unsigned size, bool is_in_integer)
{
    const AbiLeaf *only = NULL;
    unsigned count = 0, used = 0;
    for (const AbiLeaf *leaf = type->leaves; leaf < type->leaves + type->leaf_count; leaf++) {
        uint64_t end = leaf->offset + type_bytes(leaf->type);
        if (end > offset && leaf->offset < offset + size) {
            only = leaf;
            count++;
            used = end - offset > used ? (unsigned)(end - offset) : used;
        }
    }
    if (count == 1 && only->offset == offset && used <= size && only->type != TYPE_I1 &&
        (size > 8 || !is_vector(only->type)))
        return only->type;
    if (size > 8)
        return vector_type(TYPE_I64, size / 8);
    if (!is_in_integer)
        return used <= 4 ? TYPE_F32 : TYPE_F64;
    return used <= 1 ? TYPE_I8 : used <= 2 ? TYPE_I16 : used <= 4 ? TYPE_I32 : TYPE_I64;
}

static Classified classify(const AbiType *type, FeatureSet features)
{
    Classified result = {0};
    EightbyteClass classes[MAX_EIGHTBYTES + 1] = {0};
    result.is_in_memory = !classify_eightbytes(type, features, classes);
    for (unsigned i = 0, next; !result.is_in_memory && 8 * i < type->size; i = next) {
        for (next = i + 1; classes[next] == AS_SSE_UP || classes[next] == AS_X87_UP;)
            next++;
        if (classes[i] == AS_NOTHING)
            continue;
        Type piece =
            classes[i] == AS_X87 ? TYPE_F80 : piece_type(type, 8 * i, 8 * (next - i), classes[i] == AS_INTEGER);
        result.pieces[result.piece_count++] = (AbiLeaf){.offset = 8 * i, .type = piece};
        result.integer_count += classes[i] == AS_INTEGER;
        result.vector_count += classes[i] == AS_SSE;
    }
    if (!type->is_aggregate && type->size && type->size < 4 && result.integer_count &&
        !is_vector(type->leaves[0].type)) {
        result.pieces[0] = type->leaves[0];
        result.pieces[0].flags = type->is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED;
    }
    return result;
}

static bool is_x87(const Classified *classified) { return classified->pieces[0].type == TYPE_F80; }

static AbiPassing in_pieces(const AbiCall *call, const Classified *classified)
{
    return (AbiPassing){ABI_PIECES, classified->piece_count,
                        arena_copy(call->arena, classified->pieces, sizeof classified->pieces)};
}

void x86_classify_call(const AbiCall *call, AbiPassing *passings)
{
    Classified result = classify(&call->types[0], call->features);
    if (call->types[0].is_complex && call->types[0].leaves[0].type == TYPE_F80) /* the class COMPLEX_X87 */
        result = (Classified){.piece_count = 2, .pieces = {call->types[0].leaves[0], call->types[0].leaves[1]}};
    passings[0] = result.is_in_memory ? (AbiPassing){.mode = ABI_INDIRECT} : in_pieces(call, &result);
    unsigned integers = result.is_in_memory, vectors = 0;

    for (uint32_t i = 1; i <= call->argument_count; i++) {
        /* An unnamed vector of over 16 bytes goes in memory. */
        Classified argument = classify(&call->types[i], i <= call->fixed_count ? call->features : 0);
        bool fits = integers + argument.integer_count <= INTEGER_ARGUMENT_REGISTERS &&
                    vectors + argument.vector_count <= VECTOR_ARGUMENT_REGISTERS;
        /* The back end itself puts on the stack a lone piece that finds no register. */
        bool is_lone = argument.piece_count == 1 && !call->types[i].is_aggregate;
        bool is_in_registers = !argument.is_in_memory && fits && !is_x87(&argument);
        passings[i] = is_in_registers || is_lone ? in_pieces(call, &argument) : (AbiPassing){.mode = ABI_BY_VALUE};
        if (is_in_registers) {
            integers += argument.integer_count;
            vectors += argument.vector_count;
        }
    }
}

static NodeId load_field(Function *fn, NodeId list, int64_t offset, Type type)
{
    return build_load(fn, type, build_offset(fn, list, offset), aligned_access(type_bytes(type)));
}

static void store_field(Function *fn, NodeId list, int64_t offset, NodeId value)
{
    build_store(fn, build_offset(fn, list, offset), value, aligned_access(type_bytes(node_type(fn, value))));
}

static NodeId take_from_stack(Function *fn, NodeId list, const AbiType *type)
{
    NodeId address = load_field(fn, list, VA_OVERFLOW_AREA, TYPE_POINTER);
    if (type->alignment > 8) {
        NodeId negated =
            build_binary(fn, OP_SUB, build_integer(fn, TYPE_I64, 0), build_reinterpret(fn, TYPE_I64, address));
        address = build_binary(fn, OP_PTRADD, address, build_with_integer(fn, OP_AND, negated, type->alignment - 1));
    }
    store_field(fn, list, VA_OVERFLOW_AREA, build_offset(fn, address, (int64_t)align_up(type->size, 8)));
    return address;
}

/* The address of the next saved register of a kind, which it counts as taken. */
static NodeId take_register(Function *fn, NodeId list, Type piece)
{
    bool is_sse = is_float(piece) || is_vector(piece);
    int64_t field = is_sse ? VA_VECTOR_OFFSET : VA_INTEGER_OFFSET;
    NodeId offset = load_field(fn, list, field, TYPE_I32);
    store_field(fn, list, field, build_with_integer(fn, OP_ADD, offset, is_sse ? 16 : 8));
    return build_binary(fn, OP_PTRADD, load_field(fn, list, VA_SAVE_AREA, TYPE_POINTER),
                        build_resize(fn, TYPE_I64, offset, false));
}

static NodeId take_from_registers(Function *fn, NodeId list, const AbiType *type, const Classified *passing)
{
    if (passing->piece_count == 1 && passing->pieces[0].offset == 0 && type->alignment <= 8)
        return take_register(fn, list, passing->pieces[0].type);
    NodeId copy = build_slot(fn, 16, 16);
    for (const AbiLeaf *piece = passing->pieces; piece < passing->pieces + passing->piece_count; piece++)
        store_field(fn, copy, (int64_t)piece->offset,
                    load_field(fn, take_register(fn, list, piece->type), 0, piece->type));
    return copy;
}

/* Goes on in a new block if the field is at most `limit`. */
static void require_room(Function *fn, NodeId list, int64_t field, int64_t limit, BlockId otherwise)
{
    BlockId next = create_block(fn);
    NodeId offset = load_field(fn, list, field, TYPE_I32);
    build_branch(fn, build_compare(fn, OP_ULE, offset, build_integer(fn, TYPE_I32, limit)), next, otherwise);
    fn->cursor = at_end(next);
}

NodeId x86_lower_va_arg(Function *fn, NodeId list, const AbiType *type)
{
    Classified argument = classify(type, 0);
    if (argument.is_in_memory || is_x87(&argument) || !argument.piece_count)
        return take_from_stack(fn, list, type);

    BlockId on_stack = create_block(fn), join = create_block(fn);
    if (argument.integer_count)
        require_room(fn, list, VA_INTEGER_OFFSET, SAVED_INTEGER_BYTES - 8 * argument.integer_count, on_stack);
    if (argument.vector_count)
        require_room(fn, list, VA_VECTOR_OFFSET, SAVE_AREA_BYTES - 16 * argument.vector_count, on_stack);
    NodeId saved = take_from_registers(fn, list, type, &argument);
    build_jump(fn, join);
    fn->cursor = at_end(on_stack);
    NodeId stacked = take_from_stack(fn, list, type);
    build_jump(fn, join);

    fn->cursor = at_end(join);
    NodeId address = build_phi(fn, join, TYPE_POINTER);
    append_operand(fn, address, saved);
    append_operand(fn, address, stacked);
    return address;
}
