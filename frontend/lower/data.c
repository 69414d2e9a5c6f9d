/* The first contents of static objects. Only the stretches that an initialiser touches take memory, so a huge
 * array with a few values costs little. */
#include "lower/lower.h"

#include <stdlib.h>

enum { RUN_GAP_LIMIT = 64, NULL_POINTER_LIMIT = 1 << 20 };

typedef struct {
    uint64_t offset, size;
    uint8_t *bytes;
    uint8_t *pointer_sizes; /* nonzero at the first byte of each pointer */
} Run;

typedef struct {
    Lowering *lowering;
    List(Run) runs;
    Table pointers; /* the index of the part that last put a pointer at each offset */
} Image;

SymbolId string_symbol(Lowering *lowering, const Expression *string)
{
    Module *module = lowering->module;
    uint32_t *slot = table_slot(lowering->sema->arena, &lowering->strings, (uintptr_t)string->bytes);
    if (!*slot) {
        *slot = create_local_symbol(module, "string", LINKAGE_PRIVATE);
        Symbol *symbol = symbol_at(module, *slot);
        symbol->is_defined = true;
        symbol->flags = SYMBOL_READ_ONLY;
        symbol->size = string->type->size;
        symbol->address_space = module->target->data_space;
        /* The bytes are those of an interned name, which outlives the module. */
        list_push(&module->arena, &symbol->pieces,
                  (DataPiece){.size = symbol->size, .bytes = (const uint8_t *)string->bytes});
    }
    Symbol *symbol = symbol_at(module, *slot);
    if (symbol->alignment < string->type->alignment)
        symbol->alignment = string->type->alignment;
    return *slot;
}

uint64_t part_size(const InitialPart *part)
{
    if (part->bit_field)
        return part->bit_field->unit_size;
    bool is_cut = part->value && part->value->kind == EXPRESSION_STRING &&
                  (!part->type->is_complete || part->value->type->size < part->type->size);
    return is_cut ? part->value->type->size : part->type->size;
}

typedef struct {
    Sema *sema;
    SourcePosition position;
    List(InitialPart) parts;
    uint32_t null_count;
} Filling;

static void add_null_pointers(Filling *filling, CType *type, uint64_t offset)
{
    Sema *sema = filling->sema;
    if (!holds_short_pointer(type))
        return;
    if (type->kind == C_POINTER) {
        if (++filling->null_count > NULL_POINTER_LIMIT)
            report_fatal(sema->diagnostics, filling->position,
                         "this object has too many short pointers: the limit is %d", NULL_POINTER_LIMIT);
        Expression *null = convert(sema, integer_constant(sema, basic_type(sema, C_INT), 0, NO_POSITION), type);
        list_push(sema->arena, &filling->parts, (InitialPart){.offset = offset, .type = type, .value = null});
    }
    for (uint64_t i = 0; type->kind == C_ARRAY && i < type->length; i++)
        add_null_pointers(filling, type->base, offset + i * type->base->size);
    for (uint32_t i = 0; is_record(type) && i < (type->kind == C_UNION ? 1 : type->tag->member_count); i++)
        add_null_pointers(filling, type->tag->members[i].type, offset + type->tag->members[i].offset);
}

const Initialiser *with_null_pointers(Lowering *lowering, CType *type, const Initialiser *initialiser,
                                      SourcePosition position)
{
    Sema *sema = lowering->sema;
    if (!holds_short_pointer(type))
        return initialiser;
    Filling filling = {.sema = sema, .position = position};
    add_null_pointers(&filling, type, 0);
    for (uint32_t i = 0; initialiser && i < initialiser->part_count; i++) {
        InitialPart part = initialiser->parts[i];
        list_push(sema->arena, &filling.parts, part);
        if (!part.value)
            add_null_pointers(&filling, part.type, part.offset);
    }
    return arena_copy(
        sema->arena,
        &(Initialiser){.parts = filling.parts.items, .part_count = filling.parts.count, .has_overrides = true},
        sizeof(Initialiser));
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_run(Image *image, Run run)
{
    Run *last = image->runs.count ? &list_last(&image->runs) : NULL;
    if (!last || run.offset < last->offset || run.offset > last->offset + last->size + RUN_GAP_LIMIT)
        list_push(image->lowering->scratch, &image->runs, run);
    else if (run.offset + run.size > last->offset + last->size)
        last->size = run.offset + run.size - last->offset;
}

static void plan_runs(Image *image, const Initialiser *initialiser)
{
    for (const InitialPart *part = initialiser->parts; part < initialiser->parts + initialiser->part_count; part++)
        if (part->value && part_size(part))
            add_run(image, (Run){.offset = part->offset, .size = part_size(part)});
    uint32_t count = image->runs.count;
    if (count > 1) {
        qsort(image->runs.items, count, sizeof(Run), compare_runs);
        image->runs.count = 0;
        for (uint32_t i = 0; i < count; i++)
            add_run(image, image->runs.items[i]);
    }
    for (uint32_t i = 0; i < image->runs.count; i++) {
        Run *run = &image->runs.items[i];
        run->bytes = arena_array(&image->lowering->module->arena, uint8_t, run->size);
        run->pointer_sizes = arena_array(image->lowering->scratch, uint8_t, run->size);
    }
}

/* The index of the first run that ends after `offset`. */
static uint32_t find_run(const Image *image, uint64_t offset)
{
    uint32_t low = 0, high = image->runs.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (image->runs.items[middle].offset + image->runs.items[middle].size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void clear_range(Image *image, uint64_t start, uint64_t end)
{
    for (uint32_t i = find_run(image, start); i < image->runs.count && image->runs.items[i].offset < end; i++) {
        const Run *run = &image->runs.items[i];
        uint64_t from = start > run->offset ? start - run->offset : 0;
        uint64_t to = end - run->offset < run->size ? end - run->offset : run->size;
        memset(run->bytes + from, 0, to - from);
        memset(run->pointer_sizes + from, 0, to - from);
    }
}

static void write_part(Image *image, const InitialPart *part, uint32_t index)
{
    uint64_t size = part_size(part);
    const Run *run = &image->runs.items[find_run(image, part->offset)];
    uint8_t *bytes = run->bytes + (part->offset - run->offset);
    const Expression *value = part->value;
    AddressConstant address;
    if (part->bit_field) {
        Wide unit = 0, mask = wide_mask(part->bit_field->bit_width) << part->bit_field->bit_offset;
        memcpy(&unit, bytes, size);
        unit = (unit & ~mask) | (value->bits << part->bit_field->bit_offset & mask);
        memcpy(bytes, &unit, size);
    } else if (value->kind == EXPRESSION_STRING || is_literal_constant(value)) {
        memcpy(bytes, value->kind == EXPRESSION_STRING ? (const void *)value->bytes : &value->bits, size);
    } else if (evaluate_address(value, &address) && address.base) {
        run->pointer_sizes[part->offset - run->offset] = (uint8_t)size;
        *table_slot(image->lowering->scratch, &image->pointers, part->offset) = index;
    } else {
        memcpy(bytes, &(SignedWide){holds_short_pointer(part->type) && !address.offset ? -1 : address.offset}, size);
    }
}

static void add_piece(Module *module, SymbolId symbol, DataPiece piece)
{
    while (piece.bytes && piece.size && !piece.bytes[piece.size - 1])
        piece.size--;
    if (piece.size)
        list_push(&module->arena, &symbol_at(module, symbol)->pieces, piece);
}

static void emit_run(Image *image, const Run *run, SymbolId symbol, const Initialiser *initialiser)
{
    Lowering *lowering = image->lowering;
    uint64_t start = 0;
    for (uint64_t at = 0; at < run->size && image->pointers.count; at++) {
        if (!run->pointer_sizes[at])
            continue;
        AddressConstant address;
        evaluate_address(initialiser->parts[table_get(&image->pointers, run->offset + at)].value, &address);
        SymbolId base = address.base->kind == EXPRESSION_STRING ? string_symbol(lowering, address.base)
                                                                : symbol_for(lowering, address.base->entity);
        add_piece(lowering->module, symbol,
                  (DataPiece){.offset = run->offset + start, .size = at - start, .bytes = run->bytes + start});
        add_piece(lowering->module, symbol,
                  (DataPiece){run->offset + at, run->pointer_sizes[at], NULL, base, address.offset});
        start = at + run->pointer_sizes[at];
        at = start - 1;
    }
    add_piece(lowering->module, symbol,
              (DataPiece){.offset = run->offset + start, .size = run->size - start, .bytes = run->bytes + start});
}

void set_initial_data(Lowering *lowering, SymbolId symbol, const Initialiser *initialiser)
{
    Image image = {.lowering = lowering};
    plan_runs(&image, initialiser);
    for (uint32_t i = 0; i < initialiser->part_count; i++) {
        const InitialPart *part = &initialiser->parts[i];
        if (initialiser->has_overrides && !part->bit_field)
            clear_range(&image, part->offset, part->offset + part->type->size);
        if (part->value && part_size(part))
            write_part(&image, part, i);
    }
    for (uint32_t i = 0; i < image.runs.count; i++)
        emit_run(&image, &image.runs.items[i], symbol, initialiser);
}
