/* Assembles and links. One pass over each file lays out the data and numbers the instructions; when every symbol is
 * known, the data's expressions are evaluated and the instructions decoded. Linear in the text. */
#include "simulator/decode.h"
#include "simulator/library.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ALIGNMENT_LOG = 20 };

typedef enum { SECTION_CODE, SECTION_CONSTANT, SECTION_VARIABLE, SECTION_IGNORED } Section;

typedef struct {
    Statement value;
    uint64_t address;
    uint32_t size;
} Fixup;

typedef struct {
    Program *program;
    List(Statement) instructions;
    List(Fixup) fixups;
    Section section;
    uint64_t objects[SECTION_IGNORED]; /* the address of the region that each data section is filling, or 0 */
    uint32_t alignment;                /* asked for since the last byte of data */
    Name kernel;                       /* of the open .amdhsa_kernel block */
    bool is_in_metadata;
} Loader;

Symbol *make_symbol(Program *program, uint32_t file, Name name)
{
    uint32_t *number = table_slot(&program->arena, &program->symbol_numbers, pair_key(file, name));
    if (!*number) {
        list_push(&program->arena, &program->symbols, (Symbol){.name = name});
        *number = program->symbols.count;
    }
    return &program->symbols.items[*number - 1];
}

Symbol *find_symbol(const Program *program, uint32_t file, Name name)
{
    uint32_t number = table_get(&program->symbol_numbers, pair_key(file, name));
    return number && program->symbols.items[number - 1].is_defined ? &program->symbols.items[number - 1] : NULL;
}

static Symbol *define_symbol(Scanner *scanner, Name name)
{
    Symbol *symbol = make_symbol(scanner->program, scanner->file, name);
    if (symbol->is_defined)
        fail_at(scanner->place, "'%s' is defined twice", name_text(&scanner->program->names, name));
    symbol->is_defined = true;
    symbol->definition = (Statement){.place = scanner->place};
    return symbol;
}

static Region *start_object(Loader *loader, const char *name)
{
    RegionKind kind = loader->section == SECTION_CONSTANT ? REGION_CONSTANT : REGION_VARIABLE;
    Region *region = add_region(&loader->program->memory, name, kind, 0, loader->alignment);
    loader->objects[loader->section] = region->address;
    loader->alignment = 1;
    return region;
}

/* Adds `size` zero bytes to the current object, after any padding, and returns their address. */
static uint64_t reserve(Loader *loader, Scanner *scanner, uint64_t size)
{
    if (loader->section == SECTION_CODE)
        fail_at(scanner->place, "data in a code section");
    Region *region = find_region(&loader->program->memory, loader->objects[loader->section]);
    if (!region)
        region = start_object(loader, "data");
    uint64_t start = align_up(region->address + region->size, loader->alignment) - region->address;
    if (start + size > MAX_REGION_SIZE)
        fail_at(scanner->place, "an object may take at most %d bytes", MAX_REGION_SIZE);
    resize_region(region, start + size);
    loader->alignment = 1;
    return region->address + start;
}

static uint8_t *bytes_at(Loader *loader, uint64_t address)
{
    Region *region = find_region(&loader->program->memory, address);
    return region->bytes + (address - region->address);
}

/* Only a label declared as an @object starts a region: any other may lie inside one. */
static void define_label(Loader *loader, Scanner *scanner, Name name)
{
    Symbol *symbol = define_symbol(scanner, name);
    if (loader->section == SECTION_CODE)
        symbol->value = code_address(loader->instructions.count);
    else if (loader->section != SECTION_IGNORED && (symbol->is_object || !loader->objects[loader->section]))
        symbol->value = start_object(loader, name_text(&loader->program->names, name))->address;
    else if (loader->section != SECTION_IGNORED)
        symbol->value = reserve(loader, scanner, 0);
}

static char scan_escape(Scanner *scanner)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    unsigned value = 0, digits = 0;
    for (; digits < 3 && *scanner->at >= '0' && *scanner->at <= '7'; digits++)
        value = value * 8 + (*scanner->at++ - '0');
    if (digits || !*scanner->at)
        return (char)value;
    char character = *scanner->at++;
    for (; character == 'x' && isxdigit((unsigned char)*scanner->at); digits++, scanner->at++)
        value = value * 16 + (isdigit((unsigned char)*scanner->at) ? *scanner->at - '0' : (*scanner->at & 7) + 9);
    const char *letter = strchr(letters, character);
    return (char)(digits ? (int)value : letter ? meanings[letter - letters] : character);
}

static void read_strings(Loader *loader, Scanner *scanner, unsigned terminator_size)
{
    do {
        expect(scanner, '"');
        while (*scanner->at && *scanner->at != '"') {
            char character = *scanner->at++;
            *bytes_at(loader, reserve(loader, scanner, 1)) = character == '\\' ? scan_escape(scanner) : character;
        }
        expect(scanner, '"');
        reserve(loader, scanner, terminator_size);
    } while (accept(scanner, ','));
    expect_end(scanner);
}

static void read_values(Loader *loader, Scanner *scanner, unsigned size)
{
    do {
        Fixup fixup = {rest_of_line(scanner), reserve(loader, scanner, size), size};
        list_push(NULL, &loader->fixups, fixup);
        scanner->at += strcspn(scanner->at, ",");
    } while (accept(scanner, ','));
}

/* `.zero count, byte` and `.fill count, size, value`. In code they only pad after the last function. */
static void read_fill(Loader *loader, Scanner *scanner, unsigned has_size)
{
    uint64_t count = scan_in_range(scanner, 0, MAX_REGION_SIZE);
    uint64_t size = has_size && accept(scanner, ',') ? scan_in_range(scanner, 1, 8) : 1;
    uint64_t value = accept(scanner, ',') ? (uint32_t)scan_expression(scanner) : 0;
    if (loader->section == SECTION_CODE)
        return;
    uint8_t *bytes = bytes_at(loader, reserve(loader, scanner, count * size));
    for (uint64_t i = 0; value && i < count; i++)
        memcpy(bytes + i * size, &value, size);
}

static void read_alignment(Loader *loader, Scanner *scanner, unsigned is_logarithm)
{
    uint32_t alignment = is_logarithm ? 1U << scan_in_range(scanner, 0, MAX_ALIGNMENT_LOG)
                                      : scan_in_range(scanner, 1, 1 << MAX_ALIGNMENT_LOG);
    if (!is_power_of_two(alignment))
        fail_at(scanner->place, "an alignment must be a power of two");
    if (loader->section != SECTION_CODE && alignment > loader->alignment)
        loader->alignment = alignment;
}

static void read_common(Loader *loader, Scanner *scanner, unsigned is_global)
{
    Name name = scan_name(scanner);
    expect(scanner, ',');
    uint32_t size = scan_in_range(scanner, 0, MAX_REGION_SIZE);
    /* Unlike x86's, this target's `.comm` gives the alignment as a logarithm. */
    uint32_t alignment = accept(scanner, ',') ? 1U << scan_in_range(scanner, 0, MAX_ALIGNMENT_LOG) : 1;
    Program *program = loader->program;
    Symbol *symbol = define_symbol(scanner, name);
    const char *text = name_text(&program->names, name);
    symbol->value = add_region(&program->memory, text, REGION_VARIABLE, size, alignment)->address;
    symbol->is_global = symbol->is_weak = is_global && !symbol->is_local;
}

enum { MARK_GLOBAL, MARK_WEAK, MARK_LOCAL, MARK_TYPE };

static void read_mark(Loader *loader, Scanner *scanner, unsigned mark)
{
    Symbol *symbol = make_symbol(loader->program, scanner->file, scan_name(scanner));
    symbol->is_global |= mark == MARK_GLOBAL || mark == MARK_WEAK;
    symbol->is_weak |= mark == MARK_WEAK;
    symbol->is_local |= mark == MARK_LOCAL;
    symbol->is_object |= mark == MARK_TYPE && strstr(scanner->at, "object");
}

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

static void enter_section(Loader *loader, Scanner *scanner, const char *name)
{
    if (starts_with(name, ".init_array") || starts_with(name, ".fini_array"))
        fail_at(scanner->place, "constructors and destructors are not supported");
    bool is_ignored = starts_with(name, ".debug") || starts_with(name, ".note") || starts_with(name, ".AMDGPU");
    loader->section = starts_with(name, ".text") || strstr(scanner->at, "\"ax\"")         ? SECTION_CODE
                      : starts_with(name, ".rodata") || starts_with(name, ".data.rel.ro") ? SECTION_CONSTANT
                      : is_ignored                                                        ? SECTION_IGNORED
                                                                                          : SECTION_VARIABLE;
    loader->alignment = 1;
}

static const struct {
    const char *name;
    void (*read)(Loader *, Scanner *, unsigned);
    unsigned argument;
} directives[] = {
    {".byte", read_values, 1},
    {".short", read_values, 2},
    {".2byte", read_values, 2},
    {".long", read_values, 4},
    {".int", read_values, 4},
    {".4byte", read_values, 4},
    {".quad", read_values, 8},
    {".8byte", read_values, 8},
    {".ascii", read_strings, 0},
    {".asciz", read_strings, 1},
    {".string", read_strings, 1},
    {".zero", read_fill, false},
    {".space", read_fill, false},
    {".skip", read_fill, false},
    {".fill", read_fill, true},
    {".p2align", read_alignment, true},
    {".p2alignl", read_alignment, true},
    {".balign", read_alignment, false},
    {".align", read_alignment, false},
    {".comm", read_common, true},
    {".lcomm", read_common, false},
    {".globl", read_mark, MARK_GLOBAL},
    {".global", read_mark, MARK_GLOBAL},
    {".weak", read_mark, MARK_WEAK},
    {".local", read_mark, MARK_LOCAL},
    {".type", read_mark, MARK_TYPE},
};

static bool has_no_effect(const char *directive)
{
    static const char *const prefixes[] = {
        ".size", ".hidden", ".protected", ".internal", ".ident",
        ".file", ".loc",    ".cfi_",      ".addrsig",  ".amdhsa_code_object_version"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(directive, prefixes[i]))
            return true;
    return false;
}

static void read_directive(Loader *loader, Scanner *scanner, Name name)
{
    Program *program = loader->program;
    const char *text = name_text(&program->names, name);
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (strcmp(text, directives[i].name) != 0)
            continue;
        if (loader->section != SECTION_IGNORED || directives[i].read == read_mark || directives[i].read == read_common)
            directives[i].read(loader, scanner, directives[i].argument);
        return;
    }
    if (strcmp(text, ".section") == 0) {
        enter_section(loader, scanner, name_text(&program->names, scan_name(scanner)));
    } else if (!strcmp(text, ".text") || !strcmp(text, ".data") || !strcmp(text, ".bss") || !strcmp(text, ".rodata")) {
        enter_section(loader, scanner, text);
    } else if (strcmp(text, ".set") == 0) {
        Symbol *symbol = define_symbol(scanner, scan_name(scanner));
        expect(scanner, ',');
        symbol->definition = rest_of_line(scanner);
    } else if (strcmp(text, ".amdgcn_target") == 0) {
        program->is_gfx942 = strstr(scanner->at, "gfx942");
        if (!program->is_gfx942 && !strstr(scanner->at, "gfx950"))
            fail_at(scanner->place, "only gfx942 and gfx950 are simulated");
    } else if (strcmp(text, ".amdgpu_metadata") == 0) {
        loader->is_in_metadata = true;
    } else if (strcmp(text, ".amdhsa_kernel") == 0) {
        loader->kernel = scan_name(scanner);
    } else if (strcmp(text, ".end_amdhsa_kernel") == 0) {
        loader->kernel = NO_NAME;
    } else if (loader->kernel) {
        list_push(&program->arena, &program->settings, (KernelSetting){loader->kernel, name, rest_of_line(scanner)});
    } else if (!has_no_effect(text) && loader->section != SECTION_IGNORED) {
        fail_at(scanner->place, "unknown directive '%s'", text);
    }
}

static void read_line(Loader *loader, Scanner *scanner)
{
    if (loader->is_in_metadata) {
        loader->is_in_metadata = !accept_word(scanner, ".end_amdgpu_metadata");
        return;
    }
    while (peek(scanner)) {
        Statement statement = rest_of_line(scanner);
        Name name = scan_name(scanner);
        if (accept(scanner, ':')) {
            define_label(loader, scanner, name);
            continue;
        }
        if (accept(scanner, '='))
            define_symbol(scanner, name)->definition = rest_of_line(scanner);
        else if (statement.text[0] == '.')
            read_directive(loader, scanner, name);
        else if (loader->section == SECTION_CODE)
            list_push(NULL, &loader->instructions, statement);
        else
            fail_at(scanner->place, "an instruction outside a code section");
        return;
    }
}

static void cut_comment(char *line)
{
    char *end = line;
    for (bool is_quoted = false; *end && (is_quoted || (*end != ';' && (end[0] != '/' || end[1] != '/'))); end++) {
        if (*end == '\\' && end[1])
            end++;
        else if (*end == '"')
            is_quoted = !is_quoted;
    }
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = 0;
}

char *read_text_file(Arena *arena, const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    char *buffer = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&buffer, &capacity, 0, file) : -1;
    if (!file || ferror(file))
        fail_at((Place){path, 0}, "cannot read it: %s", strerror(errno));
    if (length > 0 && !buffer[length - 1])
        fail_at((Place){path, 0}, "it is not a text file");
    char *text = length > 0 ? arena_string(arena, buffer, length) : arena_string(arena, "", 0);
    free(buffer);
    fclose(file);
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static void export_symbols(Program *program, uint32_t first)
{
    for (uint32_t i = first, end = program->symbols.count; i < end; i++) {
        Symbol symbol = program->symbols.items[i];
        if (!symbol.is_global || !symbol.is_defined)
            continue;
        Symbol *global = make_symbol(program, 0, symbol.name);
        if (global->is_defined && !global->is_weak && !symbol.is_weak)
            fail_at(symbol.definition.place, "'%s' is also defined in %s", name_text(&program->names, symbol.name),
                    global->definition.place.file);
        if (!global->is_defined || !symbol.is_weak)
            *global = symbol;
    }
}

static void read_file(Loader *loader, const char *path, uint32_t file)
{
    Program *program = loader->program;
    uint32_t first_symbol = program->symbols.count;
    loader->section = SECTION_CODE;
    memset(loader->objects, 0, sizeof loader->objects);
    char *rest = read_text_file(&program->arena, path);
    Place place = {path, 0};
    while (rest) {
        char *line = strsep(&rest, "\n");
        cut_comment(line);
        place.line++;
        Scanner scanner = scan(program, (Statement){line, place, file});
        read_line(loader, &scanner);
    }
    if (loader->is_in_metadata || loader->kernel)
        fail_at(place, "the file ends inside an %s block", loader->kernel ? ".amdhsa_kernel" : ".amdgpu_metadata");
    list_push(NULL, &loader->instructions, (Statement){"s_code_end", place, file});
    export_symbols(program, first_symbol);
}

/* A weak symbol that nothing defines is a null pointer. */
static void define_missing_weak_symbols(Program *program)
{
    for (uint32_t i = 0, end = program->symbols.count; i < end; i++)
        if (program->symbols.items[i].is_weak)
            make_symbol(program, 0, program->symbols.items[i].name)->is_defined = true;
}

void load_program(Program *program, char *const *paths, uint32_t path_count)
{
    *program = (Program){.arena = arena_create(), .names = names_create()};
    Loader loader = {.program = program, .alignment = 1};
    for (uint32_t i = 0; i < path_count; i++)
        read_file(&loader, paths[i], i + 1);
    list_reserve(NULL, &program->code, loader.instructions.count);
    program->code.count = loader.instructions.count;
    link_library(program);
    define_missing_weak_symbols(program);

    for (uint32_t i = 0; i < loader.fixups.count; i++) {
        Fixup fixup = loader.fixups.items[i];
        Scanner scanner = scan(program, fixup.value);
        int64_t value = scan_expression(&scanner);
        if (!accept(&scanner, ','))
            expect_end(&scanner);
        if (value != sign_extend(value, 8 * fixup.size) && (uint64_t)value > low_mask(8 * fixup.size))
            fail_at(scanner.place, "the value does not fit in %u bytes", fixup.size);
        memcpy(bytes_at(&loader, fixup.address), &value, fixup.size);
    }
    decode_program(program, loader.instructions.items, loader.instructions.count);
    free(loader.fixups.items);
    free(loader.instructions.items);
}
