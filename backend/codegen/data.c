/* What an assembly file holds besides functions: its opening and close, data, aliases and pooled constants. */
#include "codegen/steps.h"

#include <stdlib.h>

CodeFile *begin_code_file(Module *module, Output *out)
{
    CodeFile *file = reallocate(NULL, sizeof *file);
    *file = (CodeFile){.module = module, .out = out, .arena = arena_create(), .function_arena = arena_create()};
    if (module->target->backend->write_file_start)
        module->target->backend->write_file_start(file);
    if (module->source_path) {
        write_text(out, "\t.file\t");
        write_quoted(out, module->source_path, strlen(module->source_path));
        write_char(out, '\n');
    }
    for (uint32_t i = 0; i < module->file_assemblies.count; i++)
        write_format(out, "\t.text\n%s\n", module->file_assemblies.items[i]);
    return file;
}

static void write_zeros(Output *out, uint64_t count)
{
    if (count) {
        write_text(out, "\t.zero\t");
        write_unsigned(out, count);
        write_char(out, '\n');
    }
}

static bool looks_like_text(const uint8_t *bytes, uint64_t size)
{
    uint64_t printable = 0;
    for (uint64_t i = 0; i < size; i++)
        printable += bytes[i] >= ' ' && bytes[i] < 0x7f;
    return 4 * printable >= 3 * (size - 1) && printable;
}

static void write_data_bytes(Output *out, const uint8_t *bytes, uint64_t size)
{
    if (looks_like_text(bytes, size)) {
        write_text(out, "\t.ascii\t");
        write_quoted(out, (const char *)bytes, size);
        write_char(out, '\n');
        return;
    }
    for (uint64_t done = 0; done < size;) {
        unsigned unit = size - done >= 8 ? 8 : size - done >= 4 ? 4 : 1;
        write_text(out, unit == 8 ? "\t.quad\t" : unit == 4 ? "\t.long\t" : "\t.byte\t");
        for (unsigned column = 0; column < 4 && size - done >= unit; column++, done += unit) {
            uint64_t word = 0;
            memcpy(&word, bytes + done, unit);
            write_text(out, column ? ", 0x" : "0x");
            write_hex(out, word, 1);
        }
        write_char(out, '\n');
    }
}

static void write_pieces(CodeFile *file, const Symbol *symbol)
{
    uint64_t done = 0;
    for (const DataPiece *piece = symbol->pieces.items; piece < symbol->pieces.items + symbol->pieces.count; piece++) {
        write_zeros(file->out, piece->offset - done);
        done = piece->offset + piece->size;
        if (piece->bytes) {
            write_data_bytes(file->out, piece->bytes, piece->size);
            continue;
        }
        write_directive(file, piece->size == 8 ? "\t.quad\t" : "\t.long\t", piece->symbol,
                        piece->addend > 0 ? "+" : "");
        if (piece->addend)
            write_signed(file->out, piece->addend);
        write_char(file->out, '\n');
    }
    /* Even an empty object has an address of its own. */
    write_zeros(file->out, symbol->size ? symbol->size - done : 1);
}

void generate_data(CodeFile *file, SymbolId id)
{
    const Backend *backend = file->module->target->backend;
    const Symbol *symbol = symbol_at(file->module, id);
    if (symbol->alias_of || (backend->write_special_data && backend->write_special_data(file, id)))
        return;
    if (symbol->linkage == LINKAGE_COMMON) {
        write_binding(file, id);
        write_directive(file, "\t.comm\t", id, ",");
        write_format(file->out, "%llu,%u\n", (unsigned long long)symbol->size, symbol->alignment);
        return;
    }
    begin_symbol(file, id, symbol->alignment);
    write_pieces(file, symbol);
    if (symbol->linkage != LINKAGE_PRIVATE) {
        write_directive(file, "\t.size\t", id, ", ");
        write_unsigned(file->out, symbol->size);
        write_char(file->out, '\n');
    }
}

uint32_t pool_constant(CodeFile *file, const void *bytes, uint32_t size)
{
    uint64_t hash = size;
    for (uint32_t i = 0; i < size; i++)
        hash = hash_step(hash, ((const uint8_t *)bytes)[i]);
    uint32_t *known = table_slot(&file->arena, &file->pool_by_hash, hash);
    if (!*known || file->pool.items[*known - 1].size != size ||
        memcmp(file->pool.items[*known - 1].bytes, bytes, size) != 0) {
        PooledConstant constant = {arena_copy(&file->arena, bytes, size), size};
        list_push(&file->arena, &file->pool, constant);
        *known = file->pool.count;
    }
    return *known - 1;
}

void write_pool_label(CodeFile *file, uint32_t id)
{
    write_text(file->out, ".LC");
    write_unsigned(file->out, id);
}

static void write_pool(CodeFile *file)
{
    for (uint32_t id = 0, last_size = 0; id < file->pool.count; id++) {
        const PooledConstant *constant = &file->pool.items[id];
        if (constant->size != last_size) {
            write_format(file->out, "\t.section\t.rodata.cst%u,\"aM\",@progbits,%u\n", constant->size, constant->size);
            write_alignment(file->out, constant->size);
        }
        last_size = constant->size;
        write_pool_label(file, id);
        write_text(file->out, ":\n");
        write_data_bytes(file->out, constant->bytes, constant->size);
    }
}

void end_code_file(CodeFile *file)
{
    const Module *module = file->module;
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        if (symbol_at(module, id)->alias_of) {
            write_binding(file, id);
            write_directive(file, "\t.set\t", id, ", ");
            write_directive(file, "", symbol_at(module, id)->alias_of, "\n");
        }
    }
    for (SymbolId id = 1; id < file->spellings.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (file->spellings.items[id].text && !symbol->is_defined && !symbol->alias_of &&
            (symbol->linkage == LINKAGE_WEAK || symbol->visibility != VISIBILITY_DEFAULT))
            write_binding(file, id);
    }
    write_pool(file);
    if (module->target->backend->write_file_end)
        module->target->backend->write_file_end(file);
    arena_destroy(&file->arena);
    arena_destroy(&file->function_arena);
    free(file);
}
