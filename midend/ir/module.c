/* The tables of a module: symbols by name, and signatures by content. */
#include "ir/module.h"

#include <stdio.h>
#include <stdlib.h>

Module *create_module(const Target *target, const Options *options, Diagnostics *diagnostics, Names *names)
{
    Module *module = reallocate(NULL, sizeof *module);
    *module = (Module){.arena = arena_create(),
                       .target = target,
                       .options = options,
                       .diagnostics = diagnostics,
                       .names = names,
                       .source_path = ""};
    list_push(NULL, &module->symbols, (Symbol){0});
    list_push(&module->arena, &module->signatures, (Signature){0});
    return module;
}

void destroy_module(Module *module)
{
    for (SymbolId id = 1; id < module->symbols.count; id++)
        if (symbol_at(module, id)->body)
            destroy_function(symbol_at(module, id)->body);
    free(module->symbols.items);
    arena_destroy(&module->arena);
    free(module);
}

SymbolId declare_symbol(Module *module, Name name)
{
    SymbolId *known = table_slot(&module->arena, &module->symbols_by_name, name);
    if (!*known) {
        *known = module->symbols.count;
        list_push(NULL, &module->symbols, (Symbol){.name = name, .features = module->options->features});
    }
    return *known;
}

SymbolId create_local_symbol(Module *module, const char *stem, Linkage linkage)
{
    Name name;
    uint32_t number = module->symbols.count;
    do {
        char text[128];
        name = intern(module->names, text, (size_t)snprintf(text, sizeof text, "%.100s.%u", stem, number++));
    } while (find_symbol(module, name));
    SymbolId id = declare_symbol(module, name);
    symbol_at(module, id)->linkage = linkage;
    return id;
}

SymbolId declare_library_function(Module *module, const char *name, SignatureId signature)
{
    SymbolId next_new = module->symbols.count;
    SymbolId id = declare_symbol(module, intern_text(module->names, name));
    if (id == next_new) {
        symbol_at(module, id)->is_function = true;
        symbol_at(module, id)->signature = signature;
    }
    return id;
}

bool has_final_definition(const Module *module, SymbolId id)
{
    const Symbol *symbol = symbol_at(module, id);
    if (!symbol->is_defined || symbol->linkage == LINKAGE_WEAK || symbol->linkage == LINKAGE_COMMON)
        return false;
    return symbol->linkage != LINKAGE_EXTERNAL || symbol->visibility != VISIBILITY_DEFAULT ||
           module->options->code_model != CODE_PIC;
}

bool has_only_zeros(const Symbol *symbol)
{
    for (const DataPiece *piece = symbol->pieces.items; piece < symbol->pieces.items + symbol->pieces.count; piece++)
        for (uint64_t i = 0; i < piece->size; i++)
            if (!piece->bytes || piece->bytes[i])
                return false;
    return true;
}

bool set_function_aside(Module *module, Name function, uint32_t errors_before)
{
    Diagnostics *diagnostics = module->diagnostics;
    if (!module->sets_functions_aside || errors_before > 0 || diagnostics->error_count == 0)
        return false;
    const char *reason = first_error(&module->arena, output_text(diagnostics->collected));
    list_push(&module->arena, &module->refusals, (Refusal){function, reason});
    diagnostics->collected->length = diagnostics->error_count = 0;
    return true;
}

static uint64_t hash_parameters(uint64_t hash, const Parameter *parameters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        hash = hash_step(hash, pair_key(parameters[i].type, parameters[i].flags + parameters[i].size));
    return hash_step(hash, count);
}

static bool are_equal_parameters(const Parameter *first, const Parameter *second, uint32_t count)
{
    return count == 0 || memcmp(first, second, count * sizeof *first) == 0;
}

static bool are_equal_signatures(const Signature *first, const Signature *second)
{
    return first->parameter_count == second->parameter_count && first->result_count == second->result_count &&
           first->fixed_count == second->fixed_count && first->is_variadic == second->is_variadic &&
           first->is_kernel == second->is_kernel &&
           are_equal_parameters(first->parameters, second->parameters, first->parameter_count) &&
           are_equal_parameters(first->results, second->results, first->result_count);
}

SignatureId intern_signature(Module *module, const Signature *signature)
{
    Signature copy = *signature;
    if (!copy.is_variadic)
        copy.fixed_count = copy.parameter_count;
    uint64_t key = hash_parameters(copy.fixed_count, copy.parameters, copy.parameter_count);
    key = hash_parameters(key, copy.results, copy.result_count);
    SignatureId *known = table_slot(&module->arena, &module->signatures_by_hash, key);
    while (*known && !are_equal_signatures(signature_at(module, *known), &copy))
        known = table_slot(&module->arena, &module->signatures_by_hash, ++key);
    if (!*known) {
        copy.parameters = arena_copy(&module->arena, copy.parameters, copy.parameter_count * sizeof(Parameter));
        copy.results = arena_copy(&module->arena, copy.results, copy.result_count * sizeof(Parameter));
        *known = module->signatures.count;
        list_push(&module->arena, &module->signatures, copy);
    }
    return *known;
}

SignatureId plain_signature(Module *module, Type result, const Type *parameters, uint32_t count)
{
    Parameter *list = arena_array(&module->arena, Parameter, count);
    for (uint32_t i = 0; i < count; i++)
        list[i].type = parameters[i];
    return intern_signature(module, &(Signature){.parameters = list,
                                                 .parameter_count = count,
                                                 .results = &(Parameter){.type = result},
                                                 .result_count = result != TYPE_VOID});
}

Opcode find_operation(const Module *module, const char *name, size_t length)
{
    for (unsigned op = 1; op < OP_GENERIC_COUNT + module->target->operation_count; op++) {
        const char *candidate = operation_of(module, op)->name;
        if (strncmp(candidate, name, length) == 0 && candidate[length] == '\0')
            return op;
    }
    return OP_NONE;
}
