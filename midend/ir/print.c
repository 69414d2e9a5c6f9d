/* Prints types, constants, data and function headers. */
#include "ir/constant.h"
#include "ir/printer.h"
#include "support/floats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_address_space(Output *out, unsigned space)
{
    if (space)
        write_format(out, " addrspace(%u)", space);
}

void print_type(Output *out, Type type)
{
    if (is_vector(type))
        write_format(out, "<%u x ", lane_count(type));
    unsigned bits = lane_bits(type);
    switch (type_kind(type)) {
    case KIND_VOID: write_text(out, "void"); break;
    case KIND_TUPLE: write_text(out, "{}"); break;
    case KIND_FLOAT:
        write_text(out, bits == 16 ? "half" : bits == 32 ? "float" : bits == 64 ? "double" : "x86_fp80");
        break;
    case KIND_INTEGER:
        write_char(out, 'i');
        write_unsigned(out, bits);
        break;
    case KIND_POINTER:
        write_text(out, "ptr");
        print_address_space(out, address_space(type));
        break;
    }
    if (is_vector(type))
        write_char(out, '>');
}

void print_quoted(Output *out, const void *bytes, size_t length)
{
    write_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = ((const uint8_t *)bytes)[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            write_char(out, (char)byte);
        } else {
            write_char(out, '\\');
            write_hex(out, byte, 2);
        }
    }
    write_char(out, '"');
}

void print_symbol_name(Output *out, const Module *module, SymbolId id)
{
    const char *name = symbol_name(module, id);
    size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.$0123456789");
    write_char(out, '@');
    if (name[plain] || !*name || (*name >= '0' && *name <= '9'))
        print_quoted(out, name, strlen(name));
    else
        write_bytes(out, name, plain);
}

void print_keyword(Output *out, const Keyword *words, uint32_t value)
{
    for (; words->word[0]; words++)
        if (words->value == value)
            write_format(out, "%s ", words->word);
}

void print_flags(Output *out, const Keyword *words, uint32_t flags)
{
    for (; words->word[0]; words++)
        if (words->value & flags)
            write_format(out, "%s ", words->word);
}

/* ---- Constants ---- */

static void print_wide(Output *out, Wide magnitude)
{
    if (magnitude > UINT64_MAX)
        print_wide(out, magnitude / 10);
    write_unsigned(out, (uint64_t)(magnitude > UINT64_MAX ? magnitude % 10 : magnitude));
}

/* LLVM wants a float written as the double of the same value. */
static void print_float(Output *out, Wide bits, unsigned width)
{
    long double value = float_from_bits(bits, width);
    char decimal[32];
    snprintf(decimal, sizeof decimal, "%Le", value);
    if (width != 80 && isfinite(value) && strtod(decimal, NULL) == value)
        write_text(out, decimal);
    else if (width == 16)
        write_format(out, "0xH%04X", (unsigned)bits);
    else if (width == 80)
        write_format(out, "0xK%04X%016lX", (unsigned)(bits >> 64), (uint64_t)bits);
    else if (width == 32 && isnan(value)) /* by hand, since a conversion would quiet it */
        write_format(out, "0x%016lX", (uint64_t)(bits >> 31 << 63 | (Wide)0x7ff << 52 | (bits & 0x7fffff) << 29));
    else
        write_format(out, "0x%016lX", (uint64_t)(width == 64 ? bits : float_to_bits(value, 64)));
}

static void print_scalar(Output *out, Type type, Wide bits)
{
    SignedWide value = wide_sign_extend(bits, lane_bits(type));
    if (is_float(type)) {
        print_float(out, bits, lane_bits(type));
    } else if (is_pointer(type) && bits == 0) {
        write_text(out, "null");
    } else if (is_pointer(type)) {
        write_format(out, "inttoptr (i%u %ld to ", lane_bits(type), (int64_t)value);
        print_type(out, type);
        write_char(out, ')');
    } else if (type == TYPE_I1) {
        write_text(out, bits ? "true" : "false");
    } else {
        write_text(out, value < 0 ? "-" : "");
        print_wide(out, value < 0 ? -(Wide)value : bits);
    }
}

void print_constant(Output *out, const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    if (!is_vector(type)) {
        print_scalar(out, type, constant_lane(fn, id, 0));
        return;
    }
    if (is_constant_equal_to(fn, id, 0)) {
        write_text(out, "zeroinitializer");
        return;
    }
    bool is_splat = is_simple_constant(fn, id);
    write_text(out, is_splat ? "splat (" : "<");
    for (unsigned i = 0; i < (is_splat ? 1 : lane_count(type)); i++) {
        write_text(out, i ? ", " : "");
        print_type(out, lane_type(type));
        write_char(out, ' ');
        print_scalar(out, lane_type(type), constant_lane(fn, id, i));
    }
    write_char(out, is_splat ? ')' : '>');
}

/* ---- Data ---- */

static void print_symbol_address(Output *out, const Module *module, SymbolId id)
{
    print_type(out, pointer_in_space(module, symbol_at(module, id)->address_space));
    write_char(out, ' ');
    print_symbol_name(out, module, id);
}

static void print_pointer_piece(Output *out, const Module *module, const DataPiece *piece, bool with_value)
{
    Type type = pointer_in_space(module, symbol_at(module, piece->symbol)->address_space);
    if (with_value && piece->addend == 0) {
        print_symbol_address(out, module, piece->symbol);
        return;
    }
    print_type(out, type);
    if (with_value) {
        write_text(out, " getelementptr (i8, ");
        print_symbol_address(out, module, piece->symbol);
        write_format(out, ", i64 %ld)", piece->addend);
    }
}

/* Data is a packed structure of byte arrays and pointers; this prints either its type or its value. */
static void print_fields(Output *out, const Module *module, const Symbol *symbol, bool with_values)
{
    const char *separator = "";
    uint64_t offset = 0;
    write_text(out, "<{ ");
    for (uint32_t i = 0; i <= symbol->pieces.count; i++) {
        const DataPiece *piece = i < symbol->pieces.count ? &symbol->pieces.items[i] : NULL;
        uint64_t gap = (piece ? piece->offset : symbol->size) - offset;
        if (gap > 0) {
            write_format(out, "%s[%lu x i8]%s", separator, gap, with_values ? " zeroinitializer" : "");
            separator = ", ";
        }
        if (!piece)
            break;
        write_text(out, separator);
        separator = ", ";
        offset = piece->offset + piece->size;
        if (!piece->bytes) {
            print_pointer_piece(out, module, piece, with_values);
            continue;
        }
        write_format(out, "[%lu x i8]%s", piece->size, with_values ? " c" : "");
        if (with_values)
            print_quoted(out, piece->bytes, piece->size);
    }
    write_text(out, " }>");
}

static void print_linkage(Output *out, const Symbol *symbol)
{
    if (symbol->is_defined || symbol->alias_of)
        print_keyword(out, linkage_words, symbol->linkage);
    else if (symbol->linkage == LINKAGE_WEAK)
        write_text(out, "extern_weak ");
    else if (!symbol->is_function)
        write_text(out, "external ");
    if (symbol->linkage != LINKAGE_INTERNAL && symbol->linkage != LINKAGE_PRIVATE)
        print_keyword(out, visibility_words, symbol->visibility);
}

static void print_placement(Output *out, const Module *module, const Symbol *symbol, const char *separator)
{
    if (symbol->section) {
        write_format(out, "%ssection ", separator);
        print_quoted(out, name_text(module->names, symbol->section), name_length(module->names, symbol->section));
    }
    if (symbol->alignment)
        write_format(out, "%salign %u", separator, symbol->alignment);
}

static void print_symbol_flags(Output *out, const Symbol *symbol)
{
    write_char(out, ' ');
    print_flags(out, symbol_flag_words, symbol->flags);
    out->length--;
}

static void print_variable(Output *out, const Module *module, SymbolId id)
{
    const Symbol *symbol = symbol_at(module, id);
    print_symbol_name(out, module, id);
    write_text(out, " = ");
    print_linkage(out, symbol);
    write_text(out, symbol->flags & SYMBOL_THREAD_LOCAL ? "thread_local " : "");
    if (symbol->alias_of) {
        write_text(out, symbol->is_function ? "alias void (), " : "alias i8, ");
        print_symbol_address(out, module, symbol->alias_of);
        write_char(out, '\n');
        return;
    }
    if (symbol->address_space)
        write_format(out, "addrspace(%u) ", symbol->address_space);
    write_text(out, symbol->flags & SYMBOL_READ_ONLY ? "constant " : "global ");
    if (symbol->pieces.count == 0 || !symbol->is_defined) {
        write_format(out, "[%lu x i8]%s", symbol->size, symbol->is_defined ? " zeroinitializer" : "");
    } else {
        print_fields(out, module, symbol, false);
        write_char(out, ' ');
        print_fields(out, module, symbol, true);
    }
    print_placement(out, module, symbol, ", ");
    print_symbol_flags(out, symbol);
    write_char(out, '\n');
}

/* ---- Functions ---- */

void print_parameter(Output *out, const Parameter *parameter)
{
    print_type(out, parameter->type);
    write_char(out, ' ');
    print_flags(out, parameter_flag_words, parameter->flags);
    if (parameter->flags & PASS_BY_VALUE)
        write_format(out, "byval([%u x i8]) align %u ", parameter->size, parameter->alignment);
}

void print_results(Output *out, const Parameter *results, uint32_t count, bool with_flags)
{
    if (count == 1 && with_flags)
        print_flags(out, parameter_flag_words, results->flags);
    write_text(out, count == 0 ? "void" : count > 1 ? "{ " : "");
    for (uint32_t i = 0; i < count; i++) {
        write_text(out, i ? ", " : "");
        print_type(out, results[i].type);
    }
    write_text(out, count > 1 ? " }" : "");
}

static void print_features(Output *out, const Target *target, FeatureSet features)
{
    if (target->processor_count == 0 || (features & ~target->processors[0].features) == 0)
        return;
    write_text(out, " \"target-features\"=\"");
    for (uint32_t i = 0; i < target->feature_count; i++)
        if (features >> i & 1)
            write_format(out, "+%s,", target->features[i].name);
    out->text[out->length - 1] = '"';
}

static void print_function_symbol(Printer *printer, SymbolId id, Arena scratch)
{
    Output *out = printer->out;
    Symbol symbol = *symbol_at(printer->module, id);
    const Signature *signature = signature_at(printer->module, symbol.signature);
    symbol.is_defined = symbol.body != NULL;
    write_text(out, symbol.body ? "\ndefine " : "\ndeclare ");
    print_linkage(out, &symbol);
    write_text(out, signature->is_kernel ? "amdgpu_kernel " : "");
    print_results(out, signature->results, signature->result_count, true);
    write_char(out, ' ');
    print_symbol_name(out, printer->module, id);
    write_char(out, '(');
    for (uint32_t i = 0; i < signature->fixed_count; i++) {
        write_text(out, i ? ", " : "");
        print_parameter(out, &signature->parameters[i]);
        write_format(out, "%%p%u", i);
    }
    write_text(out, !signature->is_variadic ? ")" : signature->fixed_count ? ", ...)" : "...)");
    print_symbol_flags(out, &symbol);
    if (symbol.priority)
        write_format(out, " \"priority\"=\"%u\"", symbol.priority);
    if (symbol.body)
        print_features(out, printer->module->target, symbol.features);
    print_placement(out, printer->module, &symbol, " ");
    write_text(out, symbol.body ? " {\n" : "\n");
    if (symbol.body) {
        print_body(printer, symbol.body, scratch);
        write_text(out, "}\n");
    }
}

static void finish_printing(Printer *printer)
{
    names_destroy(&printer->declared);
    output_free(&printer->declarations);
}

void print_function(Output *out, Function *fn, Arena scratch)
{
    Printer printer = {.out = out, .module = fn->module, .declared = names_create()};
    print_function_symbol(&printer, fn->symbol, scratch);
    finish_printing(&printer);
}

/* ---- The module ---- */

/* The reader goes by the functions' attributes; this table is what makes LLVM call them. */
static void print_startup_table(Output *out, const Module *module, const char *name, SymbolFlag flag)
{
    Output entries = {0};
    unsigned count = 0;
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (!(symbol->flags & flag) || !symbol->body)
            continue;
        write_format(&entries, "%s{ i32, ptr, ptr } { i32 %u, ", count++ ? ", " : "",
                     symbol->priority ? symbol->priority : UINT16_MAX);
        print_symbol_address(&entries, module, id);
        write_text(&entries, ", ptr null }");
    }
    if (count > 0)
        write_format(out, "@llvm.%s = appending global [%u x { i32, ptr, ptr }] [%s]\n", name, count,
                     output_text(&entries));
    output_free(&entries);
}

static bool *find_wanted_symbols(const Module *module, Arena *arena)
{
    bool *is_wanted = arena_array(arena, bool, module->symbols.count);
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        is_wanted[id] |= symbol->body || symbol->alias_of || (symbol->is_defined && !symbol->is_function);
        is_wanted[symbol->alias_of] = true;
        for (uint32_t i = 0; symbol->is_defined && i < symbol->pieces.count; i++)
            is_wanted[symbol->pieces.items[i].symbol] = true;
        for (NodeId node = 1; symbol->body && node < symbol->body->node_count; node++)
            if (node_op(symbol->body, node) == OP_GLOBAL && symbol->body->nodes[node].use_count > 0)
                is_wanted[symbol->body->nodes[node].immediate] = true;
    }
    return is_wanted;
}

void print_module(Output *out, Module *module, Arena scratch)
{
    Printer printer = {.out = out, .module = module, .declared = names_create()};
    write_format(out, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n", module->target->data_layout,
                 module->target->triple);
    for (uint32_t i = 0; i < module->file_assemblies.count; i++) {
        write_text(out, "module asm ");
        print_quoted(out, module->file_assemblies.items[i], strlen(module->file_assemblies.items[i]));
        write_char(out, '\n');
    }
    const bool *is_wanted = find_wanted_symbols(module, &scratch);
    for (SymbolId id = 1; id < module->symbols.count; id++)
        if (is_wanted[id] && (!symbol_at(module, id)->is_function || symbol_at(module, id)->alias_of))
            print_variable(out, module, id);
    print_startup_table(out, module, "global_ctors", SYMBOL_CONSTRUCTOR);
    print_startup_table(out, module, "global_dtors", SYMBOL_DESTRUCTOR);
    for (SymbolId id = 1; id < module->symbols.count; id++)
        if (is_wanted[id] && symbol_at(module, id)->is_function && !symbol_at(module, id)->alias_of)
            print_function_symbol(&printer, id, scratch);
    if (printer.declarations.length > 0)
        write_format(out, "\n%s", output_text(&printer.declarations));
    finish_printing(&printer);
}
