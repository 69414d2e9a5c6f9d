/* Constant data, found from an address and read by a binary search of its pieces. */
#include "analysis/constant_data.h"

#include "analysis/address.h"

const Symbol *constant_data(const Function *fn, NodeId address, uint64_t size, uint64_t *offset)
{
    int64_t distance = 0;
    NodeId base = strip_constant_offset(fn, address, &distance);
    if (node_op(fn, base) == OP_SPACECAST)
        base = strip_constant_offset(fn, operand(fn, base, 0), &distance);
    if (node_op(fn, base) != OP_GLOBAL)
        return NULL;
    SymbolId id = (SymbolId)fn->nodes[base].immediate;
    const Symbol *symbol = symbol_at(fn->module, id);
    *offset = (uint64_t)distance;
    bool is_fixed = symbol->flags & (SYMBOL_READ_ONLY | SYMBOL_NEVER_WRITTEN) &&
                    !(symbol->flags & SYMBOL_UNINITIALISED) && !symbol->is_function && !symbol->alias_of &&
                    has_final_definition(fn->module, id);
    return is_fixed && size <= symbol->size && *offset <= symbol->size - size ? symbol : NULL;
}

/* The first piece that ends after `offset`. */
static uint32_t find_piece(const Symbol *symbol, uint64_t offset)
{
    uint32_t low = 0, high = symbol->pieces.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (symbol->pieces.items[middle].offset + symbol->pieces.items[middle].size > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool read_data(const Symbol *symbol, uint64_t offset, uint8_t *bytes, uint64_t size)
{
    memset(bytes, 0, size);
    for (uint32_t i = find_piece(symbol, offset); i < symbol->pieces.count; i++) {
        const DataPiece *piece = &symbol->pieces.items[i];
        if (piece->offset >= offset + size)
            break;
        if (!piece->bytes)
            return false;
        uint64_t start = piece->offset > offset ? piece->offset : offset;
        uint64_t end = piece->offset + piece->size < offset + size ? piece->offset + piece->size : offset + size;
        memcpy(bytes + (start - offset), piece->bytes + (start - piece->offset), end - start);
    }
    return true;
}

const DataPiece *find_pointer(const Symbol *symbol, uint64_t offset, uint64_t size)
{
    uint32_t index = find_piece(symbol, offset);
    const DataPiece *piece = index < symbol->pieces.count ? &symbol->pieces.items[index] : NULL;
    return piece && !piece->bytes && piece->offset == offset && piece->size == size ? piece : NULL;
}
