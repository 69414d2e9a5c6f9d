/* Reads the top level of IR text: data, declarations and function headers. Bodies are read last, when every symbol
 * that they may name is known. */
#include "ir/reader.h"
#include "ir/text.h"

#include <stdlib.h>

typedef struct {
    SymbolId symbol;
    const char *text;
    const Name *parameter_names;
} PendingBody;

typedef List(PendingBody) PendingBodies;

static void read_linkage(Reader *reader, Symbol *symbol)
{
    if (take_word(reader, "extern_weak")) {
        symbol->linkage = LINKAGE_WEAK;
        symbol->is_defined = false;
    } else if (take_word(reader, "external")) {
        symbol->is_defined &= symbol->is_function;
    } else {
        symbol->linkage = (uint8_t)take_keyword(reader, linkage_words);
    }
    take_word(reader, "dso_local");
    symbol->visibility = (uint8_t)take_keyword(reader, visibility_words);
}

static void skip_unnamed_address(Reader *reader)
{
    if (!take_word(reader, "unnamed_addr"))
        take_word(reader, "local_unnamed_addr");
}

static FeatureSet read_features(Reader *reader)
{
    const Target *target = reader->module->target;
    const char *place = reader->next;
    FeatureSet features = 0;
    char *rest = read_string(reader, NULL);
    for (const char *name; (name = strsep(&rest, ","));) {
        uint32_t i = 0;
        while (i < target->feature_count && (name[0] != '+' || strcmp(name + 1, target->features[i].name) != 0))
            i++;
        if (i == target->feature_count)
            FAIL_AT(reader, place, "the target has no feature '%s'", name);
        features |= (FeatureSet)1 << i | target->features[i].implies;
    }
    return features;
}

static void read_symbol_tail(Reader *reader, Symbol *symbol)
{
    for (;;) {
        take_word(reader, ",");
        uint32_t flag = take_keyword(reader, symbol_flag_words);
        if (flag)
            symbol->flags |= flag;
        else if (take_word(reader, "section"))
            symbol->section = intern_text(reader->module->names, read_string(reader, NULL));
        else if (take_word(reader, "align"))
            symbol->alignment = read_alignment(reader);
        else if (take_word(reader, "\"priority\" ="))
            symbol->priority = (uint16_t)strtoul(read_string(reader, NULL), NULL, 10);
        else if (take_word(reader, "\"target-features\" ="))
            symbol->features |= read_features(reader);
        else if (take_word(reader, "#"))
            read_number(reader, UINT32_MAX);
        else if (!take_word(reader, "nounwind"))
            return;
    }
}

static void settle_symbol(Reader *reader, SymbolId id, Symbol symbol, const char *place)
{
    if (!reader->symbol_mentions.items[id])
        FAIL_AT(reader, place, "'@%s' is declared twice", symbol_name(reader->module, id));
    reader->symbol_mentions.items[id] = NULL;
    symbol.name = symbol_at(reader->module, id)->name;
    symbol.position = position_of(reader, place);
    *symbol_at(reader->module, id) = symbol;
}

/* ---- Data ---- */

static void add_piece(Reader *reader, Symbol *symbol, DataPiece piece)
{
    if (piece.size > 0)
        list_push(&reader->module->arena, &symbol->pieces, piece);
}

static void read_scalar_data(Reader *reader, Symbol *symbol, Type type, DataPiece piece)
{
    if (!is_pointer(type) || is_vector(type) || !take_address(reader, &piece.symbol, &piece.addend)) {
        Wide lanes[MAX_LANES];
        size_t lane_size = type_bytes(lane_type(type));
        if (!has_addresses(type))
            FAIL(reader, "a vector of i1 cannot be data");
        read_lanes(reader, type, lanes);
        uint8_t *bytes = arena_array(&reader->module->arena, uint8_t, piece.size);
        for (unsigned i = 0; i < lane_count(type); i++)
            memcpy(bytes + i * lane_size, &lanes[i], lane_size);
        piece.bytes = bytes;
    }
    add_piece(reader, symbol, piece);
}

/* Reads a type and a value of it, which lies at `offset`. Returns its size. */
static uint64_t read_data(Reader *reader, Symbol *symbol, uint64_t offset, uint64_t room, unsigned depth)
{
    const char *place = reader->next;
    DataPiece piece = {.offset = offset, .size = read_type_size(reader)};
    bool is_array = *place == '[', is_structure = strncmp(place, "<{", 2) == 0;
    uint64_t filled = 0;
    if (piece.size > room)
        FAIL_AT(reader, place, "the value does not fit the type around it");
    if (!symbol->is_defined || take_word(reader, "zeroinitializer") || take_word(reader, "undef") ||
        take_word(reader, "poison"))
        return piece.size;
    if (!is_array && !is_structure) {
        reader->next = place;
        read_scalar_data(reader, symbol, read_type(reader), piece);
        return piece.size;
    }
    if (is_array && take_word(reader, "c")) {
        piece.bytes = (const uint8_t *)read_string(reader, &filled);
        add_piece(reader, symbol, piece);
    } else {
        require_word(reader, is_array ? "[" : "<{");
        if (depth > MAX_TYPE_DEPTH)
            FAIL(reader, "data nests deeper than the limit of %d", MAX_TYPE_DEPTH);
        do
            filled += read_data(reader, symbol, offset + filled, piece.size - filled, depth + 1);
        while (take_word(reader, ","));
        require_word(reader, is_array ? "]" : "}>");
    }
    if (filled != piece.size)
        FAIL_AT(reader, place, "the type has %lu bytes, but its value has %lu", piece.size, filled);
    return piece.size;
}

static void read_variable_symbol(Reader *reader)
{
    const char *place = reader->next;
    SymbolId id = read_symbol_name(reader);
    Symbol symbol = {.is_defined = true};
    require_word(reader, "=");
    read_linkage(reader, &symbol);
    symbol.flags |= take_word(reader, "thread_local") ? SYMBOL_THREAD_LOCAL : 0;
    skip_unnamed_address(reader);
    if (take_word(reader, "alias")) {
        symbol.is_function = take_word(reader, "void ( )");
        if (!symbol.is_function)
            read_type_size(reader);
        require_word(reader, ",");
        symbol.address_space = (uint8_t)address_space(read_type(reader));
        symbol.alias_of = read_symbol_name(reader);
    } else {
        symbol.address_space = (uint8_t)read_address_space(reader);
        if (take_word(reader, "constant"))
            symbol.flags |= SYMBOL_READ_ONLY;
        else
            require_word(reader, "global");
        symbol.size = read_data(reader, &symbol, 0, UINT64_MAX, 0);
        symbol.alignment = symbol.size >= 16 ? 16 : 8;
        read_symbol_tail(reader, &symbol);
    }
    bool is_thread_local = symbol.flags & SYMBOL_THREAD_LOCAL;
    if (is_thread_local && !reader->module->target->has_threads)
        FAIL_AT(reader, place, "this target has no thread-local variables");
    if (symbol.linkage == LINKAGE_COMMON && (is_thread_local || symbol.alias_of || !has_only_zeros(&symbol)))
        FAIL_AT(reader, place, "a common variable starts as zero, and is not thread-local");
    settle_symbol(reader, id, symbol, place);
}

/* Points an alias straight at the definition that it stands for, and so all the aliases on the way. */
static void settle_alias(const Module *module, SymbolId id)
{
    const Symbol *alias = symbol_at(module, id);
    SymbolId last = id;
    for (uint32_t steps = 0; symbol_at(module, last)->alias_of && steps < module->symbols.count; steps++)
        last = symbol_at(module, last)->alias_of;
    const Symbol *aliased = symbol_at(module, last);
    if (aliased->alias_of || !aliased->is_defined || aliased->linkage == LINKAGE_INLINE_ONLY ||
        aliased->linkage == LINKAGE_COMMON || aliased->is_function != alias->is_function ||
        aliased->address_space != alias->address_space || (aliased->flags ^ alias->flags) & SYMBOL_THREAD_LOCAL)
        report_fatal(module->diagnostics, alias->position, "the alias does not lead to a definition of its own kind");
    for (SymbolId next; id != last; id = next) {
        next = symbol_at(module, id)->alias_of;
        symbol_at(module, id)->alias_of = last;
    }
}

/* ---- Functions ---- */

static void skip_body(Reader *reader)
{
    const char *end = strstr(reader->next, "\n}");
    if (!end)
        FAIL(reader, "the function has no '}' at the start of a line");
    advance_to(reader, end + 2);
}

static void read_function_symbol(Reader *reader, bool is_defined, PendingBodies *bodies)
{
    Symbol symbol = {.is_function = true, .is_defined = is_defined, .features = reader->module->options->features};
    read_linkage(reader, &symbol);
    Signature signature = {.is_kernel = take_word(reader, "amdgpu_kernel")};
    Results results = read_results(reader);
    const char *place = reader->next;
    if (is_intrinsic_name(place)) {
        (is_defined ? skip_body : skip_rest_of_line)(reader);
        return;
    }
    if (symbol.linkage == LINKAGE_COMMON)
        FAIL_AT(reader, place, "a function cannot be common");
    SymbolId id = read_symbol_name(reader);
    List(Parameter) parameters = {0};
    List(Name) names = {0};
    require_word(reader, "(");
    while (!signature.is_variadic && *reader->next != ')') {
        if (parameters.count > 0)
            require_word(reader, ",");
        signature.is_variadic = take_word(reader, "...");
        if (!signature.is_variadic) {
            list_push(reader->arena, &parameters, read_parameter(reader));
            list_push(reader->arena, &names, take_word(reader, "%") ? read_name(reader) : NO_NAME);
        }
    }
    require_word(reader, ")");
    for (uint32_t i = 0; is_defined && i < parameters.count; i++) {
        if (parameters.items[i].flags & PASS_RESULT_ADDRESS && results.count > 0)
            FAIL_AT(reader, place, "a function with an 'sret' parameter returns void");
        if (signature.is_kernel && !has_addresses(parameters.items[i].type))
            FAIL_AT(reader, place, "a kernel cannot take a vector of i1");
    }
    signature.parameters = parameters.items;
    signature.parameter_count = signature.fixed_count = parameters.count;
    signature.results = results.items;
    signature.result_count = results.count;
    symbol.signature = intern_signature(reader->module, &signature);
    skip_unnamed_address(reader);
    read_symbol_tail(reader, &symbol);
    settle_symbol(reader, id, symbol, place);
    if (is_defined) {
        if (*reader->next != '{')
            FAIL(reader, "expected '{'");
        list_push(reader->arena, bodies, (PendingBody){id, reader->next + 1, names.items});
        skip_body(reader);
    }
}

static void check_target(Reader *reader)
{
    const char *place = reader->next, *triple = read_string(reader, NULL), *own = reader->module->target->triple;
    if (strncmp(triple, own, strcspn(own, "-")) != 0)
        FAIL_AT(reader, place, "the file is for '%s', but the target is '%s'; pass --target=", triple, own);
}

static void read_file_assembly(Reader *reader)
{
    const char *text = read_string(reader, NULL);
    list_push(&reader->module->arena, &reader->module->file_assemblies, text);
}

void read_module(Module *module, const char *text, SourcePosition start, Arena scratch)
{
    Reader reader = {.module = module, .arena = &scratch, .text = text, .start = start};
    PendingBodies bodies = {0};
    advance_to(&reader, text);
    while (*reader.next) {
        if (take_word(&reader, "define"))
            read_function_symbol(&reader, true, &bodies);
        else if (take_word(&reader, "declare"))
            read_function_symbol(&reader, false, &bodies);
        else if (take_word(&reader, "module asm"))
            read_file_assembly(&reader);
        else if (take_word(&reader, "target triple ="))
            check_target(&reader);
        else if (is_intrinsic_name(reader.next) || *reader.next == '!' || take_word(&reader, "target datalayout") ||
                 take_word(&reader, "source_filename") || take_word(&reader, "attributes"))
            skip_rest_of_line(&reader);
        else if (*reader.next == '@')
            read_variable_symbol(&reader);
        else
            FAIL(&reader, "expected 'define', 'declare' or a global variable");
    }
    for (SymbolId id = 1; id < reader.symbol_mentions.count; id++)
        require_declared(&reader, id);
    for (SymbolId id = 1; id < reader.symbol_mentions.count; id++)
        if (symbol_at(module, id)->alias_of)
            settle_alias(module, id);
    for (uint32_t i = 0; i < bodies.count; i++) {
        Arena body_scratch = scratch;
        Reader body_reader = reader;
        body_reader.arena = &body_scratch;
        advance_to(&body_reader, bodies.items[i].text);
        read_body(&body_reader, bodies.items[i].symbol, bodies.items[i].parameter_names);
    }
}
