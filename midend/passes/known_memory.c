/* Memory operations and library calls whose operands say enough to do them now: loads from constant data, short copies
 * and fills, and string functions of constant strings. One sweep. */
#include "analysis/alias.h"
#include "analysis/constant_data.h"
#include "passes/bit_idioms.h"
#include "passes/bytes.h"
#include "passes/edges.h"
#include "passes/transforms.h"

enum { MAX_CONSTANT_STRING = 256, MAX_SINGLE_ACCESS = 8 };

static NodeId fold_load(Function *fn, NodeId load)
{
    Type type = node_type(fn, load);
    uint64_t offset;
    const Symbol *symbol = constant_data(fn, operand(fn, load, 0), type_bytes(type), &offset);
    uint8_t bytes[MAX_LANES];
    if (!symbol)
        return fold_table_of_places(fn, load);
    if (type_bytes(type) > sizeof bytes || lane_bits(type) < 8)
        return NO_NODE;
    if (read_data(symbol, offset, bytes, type_bytes(type)))
        return build_constant_from_bytes(fn, type, bytes);
    const DataPiece *piece = find_pointer(symbol, offset, type_bytes(type));
    if (!piece || (type != TYPE_POINTER &&
                   type != pointer_in_space(fn->module, symbol_at(fn->module, piece->symbol)->address_space)))
        return NO_NODE;
    return build_cast(fn, OP_SPACECAST, type, build_offset(fn, build_global(fn, piece->symbol), piece->addend));
}

/* A copy or fill that one register can do becomes a store, which the other passes understand better. */
static bool shorten_block_access(Function *fn, NodeId id)
{
    NodeId size = operand(fn, id, 2), source = operand(fn, id, 1);
    if (is_constant_equal_to(fn, size, 0) || source == operand(fn, id, 0)) {
        delete_node(fn, id);
        return true;
    }
    Type type = is_constant(fn, size) ? type_for_bytes(fn->nodes[size].immediate) : TYPE_VOID;
    if (!type || type_bytes(type) > MAX_SINGLE_ACCESS)
        return false;
    Access access = fn->nodes[id].access;
    NodeId value =
        node_op(fn, id) == OP_MEMSET ? build_repeated_byte(fn, source, type) : build_load(fn, type, source, access);
    NodeId known = node_op(fn, value) == OP_LOAD && node_op(fn, id) != OP_MEMSET ? fold_load(fn, value) : NO_NODE;
    build_store(fn, operand(fn, id, 0), known ? known : value, access);
    delete_node(fn, id);
    return true;
}

/* ---- The C library ---- */

/* The length of a constant string, which is copied to `text`; or -1. */
static int read_string(const Function *fn, NodeId address, uint8_t *text)
{
    uint64_t offset;
    const Symbol *symbol = constant_data(fn, address, 1, &offset);
    if (!symbol)
        return -1;
    uint64_t size = symbol->size - offset < MAX_CONSTANT_STRING ? symbol->size - offset : MAX_CONSTANT_STRING;
    const uint8_t *end = read_data(symbol, offset, text, size) ? memchr(text, 0, size) : NULL;
    return end ? (int)(end - text) : -1;
}

static NodeId fold_strlen(Function *fn, NodeId call)
{
    uint8_t text[MAX_CONSTANT_STRING];
    int length = read_string(fn, operand(fn, call, 1), text);
    return length < 0 ? NO_NODE : build_integer(fn, TYPE_I64, length);
}

static NodeId fold_strcmp(Function *fn, NodeId call)
{
    uint8_t first[MAX_CONSTANT_STRING], second[MAX_CONSTANT_STRING];
    if (read_string(fn, operand(fn, call, 1), first) < 0 || read_string(fn, operand(fn, call, 2), second) < 0)
        return NO_NODE;
    int order = strcmp((const char *)first, (const char *)second);
    return build_integer(fn, TYPE_I32, (order > 0) - (order < 0));
}

static NodeId fold_strcpy(Function *fn, NodeId call)
{
    uint8_t text[MAX_CONSTANT_STRING];
    int length = read_string(fn, operand(fn, call, 2), text);
    if (length < 0)
        return NO_NODE;
    NodeId operands[] = {operand(fn, call, 1), operand(fn, call, 2), build_integer(fn, TYPE_I64, length + 1)};
    build_access(fn, OP_MEMCPY, TYPE_VOID, aligned_access(1), operands, 3);
    return operands[0];
}

static bool is_only_compared_with_zero(const Function *fn, NodeId id)
{
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        if ((node_op(fn, user) != OP_EQ && node_op(fn, user) != OP_NE) ||
            !is_constant_equal_to(fn, operand(fn, user, 1), 0))
            return false;
    }
    return true;
}

/* Up to 16 bytes are tested for equality with two pairs of loads, which may overlap. */
static NodeId fold_memcmp(Function *fn, NodeId call)
{
    NodeId count = operand(fn, call, 3);
    if (!is_constant(fn, count) || fn->nodes[count].immediate > 2 * MAX_SINGLE_ACCESS ||
        !is_only_compared_with_zero(fn, call))
        return NO_NODE;
    int64_t size = signed_constant(fn, count);
    int64_t step = size >= MAX_SINGLE_ACCESS ? MAX_SINGLE_ACCESS : (int64_t)1 << floor_log2((uint64_t)size | 1);
    Type type = type_for_bytes((uint64_t)step);
    NodeId difference = build_integer(fn, type, 0);
    for (int64_t done = 0; done < size; done += step) {
        NodeId parts[2];
        for (uint32_t i = 0; i < 2; i++) {
            NodeId address = build_offset(fn, operand(fn, call, i + 1), done ? size - step : 0);
            NodeId load = build_load(fn, type, address, aligned_access(1)), known = fold_load(fn, load);
            parts[i] = known ? known : load;
        }
        difference = build_binary(fn, OP_OR, difference, build_binary(fn, OP_XOR, parts[0], parts[1]));
    }
    return build_cast(fn, OP_ZEXT, TYPE_I32, build_compare(fn, OP_NE, difference, build_integer(fn, type, 0)));
}

typedef struct {
    const char *name;
    Type result, parameters[3];
    NodeId (*fold)(Function *fn, NodeId call);
} LibraryFunction;

static const LibraryFunction library_functions[] = {
    {"strlen", TYPE_I64, {TYPE_POINTER}, fold_strlen},
    {"strcmp", TYPE_I32, {TYPE_POINTER, TYPE_POINTER}, fold_strcmp},
    {"strcpy", TYPE_POINTER, {TYPE_POINTER, TYPE_POINTER}, fold_strcpy},
    {"memcmp", TYPE_I32, {TYPE_POINTER, TYPE_POINTER, TYPE_I64}, fold_memcmp},
};

static bool has_prototype(const Function *fn, NodeId call, const LibraryFunction *function)
{
    uint32_t count = operand_count(fn, call) - 1;
    for (uint32_t i = 0; i < COUNT_OF(function->parameters); i++)
        if (function->parameters[i] != (i < count ? node_type(fn, operand(fn, call, i + 1)) : TYPE_VOID))
            return false;
    return count <= COUNT_OF(function->parameters) && node_type(fn, call) == function->result;
}

static NodeId fold_call(Function *fn, NodeId call)
{
    SymbolId callee = direct_callee(fn, call);
    if (!callee || symbol_at(fn->module, callee)->is_defined || !fn->module->options->has_builtins)
        return NO_NODE;
    for (const LibraryFunction *function = library_functions;
         function < library_functions + COUNT_OF(library_functions); function++)
        if (has_prototype(fn, call, function) && strcmp(function->name, symbol_name(fn->module, callee)) == 0)
            return function->fold(fn, call);
    return NO_NODE;
}

static bool fold_node(Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op != OP_CALL && !((op == OP_LOAD || is_block_access(op)) && is_plain_access(fn, id)))
        return false;
    build_before(fn, id);
    if (is_block_access(op))
        return shorten_block_access(fn, id);
    NodeId value = op == OP_LOAD ? fold_load(fn, id) : fold_call(fn, id);
    if (value)
        replace_node(fn, id, value);
    return value;
}

bool fold_known_memory(Function *fn, Arena scratch)
{
    (void)scratch;
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_NODE (fn, block, id)
            has_changed |= fold_node(fn, id);
    return has_changed;
}
