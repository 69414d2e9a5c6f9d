/* The ELF directives that functions and data have in common: names, sections, binding and visibility. */
#include "codegen/steps.h"

#include <ctype.h>
#include <fnmatch.h>

void write_quoted(Output *out, const char *text, size_t length)
{
    write_char(out, '"');
    for (const uint8_t *byte = (const uint8_t *)text, *end = byte + length; byte < end; byte++) {
        if (*byte >= ' ' && *byte < 0x7f && *byte != '"' && *byte != '\\')
            write_char(out, (char)*byte);
        else
            write_bytes(out, (char[]){'\\', '0' + (*byte >> 6), '0' + (*byte >> 3 & 7), '0' + (*byte & 7)}, 4);
    }
    write_char(out, '"');
}

static bool is_plain_name(const char *name)
{
    if (isdigit((uint8_t)*name) || *name == '$')
        return false;
    for (; *name; name++)
        if (!isalnum((uint8_t)*name) && *name != '_' && *name != '.' && *name != '$')
            return false;
    return true;
}

/* Quotes do not keep the assembler from taking these for a register, the current address, a section, or one of mcc's
 * own labels. */
static bool is_reserved_name(const char *name)
{
    static const char *const patterns[] = {".",       ".text",        ".data",        ".bss",
                                           ".rodata", ".L[BC][0-9]*", ".Lnear[0-9]*", ".L*.[0-9]*"};
    bool is_reserved = !*name || *name == '%';
    for (size_t i = 0; *name == '.' && i < COUNT_OF(patterns); i++)
        is_reserved |= fnmatch(patterns[i], name, 0) == 0;
    return is_reserved;
}

static void write_name(CodeFile *file, const char *prefix, SymbolId id)
{
    const char *name = symbol_name(file->module, id);
    if (is_reserved_name(name))
        report_fatal(file->module->diagnostics, symbol_at(file->module, id)->position,
                     "'%s' has another meaning in assembly, so it cannot name a symbol", name);
    if (is_plain_name(name)) {
        write_text(file->out, prefix);
        write_text(file->out, name);
        return;
    }
    /* Assemblers do not read escapes alike in all the places where a name can stand. */
    if (strpbrk(name, "\"\\\n\r"))
        report_fatal(file->module->diagnostics, symbol_at(file->module, id)->position,
                     "a symbol's name cannot hold a quote, a backslash or a line break");
    write_format(file->out, "\"%s%s\"", prefix, name);
}

void write_symbol(CodeFile *file, SymbolId symbol)
{
    while (file->spellings.count <= symbol)
        list_push(&file->arena, &file->spellings, (Spelling){0});
    Spelling *spelling = &file->spellings.items[symbol];
    Output *out = file->out;
    if (spelling->text) {
        write_bytes(out, spelling->text, spelling->length);
        return;
    }
    size_t start = out->length;
    bool is_private = symbol_at(file->module, symbol)->linkage == LINKAGE_PRIVATE;
    write_name(file, is_private ? ".L" : "", symbol);
    *spelling = (Spelling){arena_copy(&file->arena, out->text + start, out->length - start), out->length - start};
}

void write_directive(CodeFile *file, const char *directive, SymbolId id, const char *rest)
{
    write_text(file->out, directive);
    write_symbol(file, id);
    write_text(file->out, rest);
}

static bool holds_addresses(const Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->pieces.count; i++)
        if (!symbol->pieces.items[i].bytes)
            return true;
    return false;
}

typedef enum { IS_ALLOCATED = 1, IS_WRITABLE = 2, IS_EXECUTABLE = 4, IS_THREAD_LOCAL = 8 } SectionFlag;

static unsigned flags_needed_by(const Module *module, const Symbol *symbol)
{
    if (symbol->is_function)
        return IS_ALLOCATED | IS_EXECUTABLE;
    if (symbol->flags & SYMBOL_THREAD_LOCAL)
        return IS_ALLOCATED | IS_WRITABLE | IS_THREAD_LOCAL;
    bool is_relocated = module->options->code_model != CODE_ABSOLUTE && holds_addresses(symbol);
    return symbol->flags & SYMBOL_READ_ONLY && !is_relocated ? IS_ALLOCATED : IS_ALLOCATED | IS_WRITABLE;
}

/* A section has one set of flags, so one that the program names gets all that its symbols need. */
static void gather_section_flags(CodeFile *file)
{
    const Module *module = file->module;
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (!symbol->section || !symbol->is_defined)
            continue;
        uint32_t *flags = table_slot(&file->arena, &file->section_flags, symbol->section);
        if (*flags && (*flags ^ flags_needed_by(module, symbol)) & IS_THREAD_LOCAL)
            report_fatal(module->diagnostics, symbol->position,
                         "the section '%s' cannot hold both thread-local and other symbols",
                         name_text(module->names, symbol->section));
        *flags |= flags_needed_by(module, symbol);
    }
}

static const char *default_section(const Symbol *symbol, unsigned flags)
{
    if (flags & IS_EXECUTABLE)
        return ".text";
    if (flags & IS_THREAD_LOCAL)
        return has_only_zeros(symbol) ? ".tbss" : ".tdata";
    if (symbol->flags & SYMBOL_READ_ONLY)
        return flags & IS_WRITABLE ? ".data.rel.ro" : ".rodata";
    return has_only_zeros(symbol) ? ".bss" : ".data";
}

/* The assembler and the linker know some sections by their names, with any suffix after a dot, whatever the flags say.
 */
static void check_named_section(const Module *module, const Symbol *symbol)
{
    static const struct {
        char stem[8];
        bool is_thread_local, holds_only_zeros;
    } known[] = {{".text", false, false}, {".rodata", false, false}, {".data", false, false},  {".tdata", true, false},
                 {".bss", false, true},   {".lbss", false, true},    {".noinit", false, true}, {".tbss", true, true}};
    const char *name = name_text(module->names, symbol->section);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t length = strlen(known[i].stem);
        if (strncmp(name, known[i].stem, length) != 0 || (name[length] && name[length] != '.'))
            continue;
        if (known[i].is_thread_local != ((symbol->flags & SYMBOL_THREAD_LOCAL) != 0))
            report_fatal(module->diagnostics, symbol->position, "the section '%s' can hold %s thread-local variables",
                         name, known[i].is_thread_local ? "only" : "no");
        if (known[i].holds_only_zeros && (symbol->is_function || !has_only_zeros(symbol)))
            report_fatal(module->diagnostics, symbol->position, "the section '%s' can hold only zeros", name);
    }
}

/* The assembler knows the type of a section by its name. */
static void enter_section(CodeFile *file, SymbolId id)
{
    const Module *module = file->module;
    const Symbol *symbol = symbol_at(module, id);
    unsigned flags = flags_needed_by(module, symbol);
    bool has_own = symbol->is_function ? module->options->has_function_sections : module->options->has_data_sections;
    if (symbol->is_function && !has_own && !symbol->section) {
        write_text(file->out, "\t.text\n");
        return;
    }
    write_text(file->out, "\t.section\t");
    if (symbol->section) {
        check_named_section(module, symbol);
        if (!file->section_flags.count)
            gather_section_flags(file);
        flags |= table_get(&file->section_flags, symbol->section);
        write_quoted(file->out, name_text(module->names, symbol->section), name_length(module->names, symbol->section));
    } else if (has_own) {
        write_name(file, arena_format(&file->arena, "%s.", default_section(symbol, flags)), id);
    } else {
        write_text(file->out, default_section(symbol, flags));
    }
    write_text(file->out, ",\"");
    for (unsigned left = flags; left; left &= left - 1)
        write_char(file->out, "awxT"[__builtin_ctz(left)]);
    write_text(file->out, "\"\n");
}

void write_binding(CodeFile *file, SymbolId id)
{
    const Symbol *symbol = symbol_at(file->module, id);
    if (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE)
        return;
    write_directive(file, symbol->linkage == LINKAGE_WEAK ? "\t.weak\t" : "\t.globl\t", id, "\n");
    if (symbol->visibility != VISIBILITY_DEFAULT)
        write_directive(file, symbol->visibility == VISIBILITY_HIDDEN ? "\t.hidden\t" : "\t.protected\t", id, "\n");
}

void write_alignment(Output *out, unsigned alignment)
{
    if (alignment > 1) {
        write_text(out, "\t.p2align\t");
        write_unsigned(out, floor_log2(alignment));
        write_char(out, '\n');
    }
}

void begin_symbol(CodeFile *file, SymbolId id, unsigned alignment)
{
    const Symbol *symbol = symbol_at(file->module, id);
    enter_section(file, id);
    write_alignment(file->out, alignment);
    write_binding(file, id);
    if (symbol->linkage != LINKAGE_PRIVATE)
        write_directive(file, "\t.type\t", id, symbol->is_function ? ",@function\n" : ",@object\n");
    write_directive(file, "", id, ":\n");
}
