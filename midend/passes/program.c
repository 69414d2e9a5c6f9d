/* The order of work across a module. Only what the roots reach is optimised. A first walk simplifies functions, callees
 * first, and frees each body as soon as its last call has been inlined. A second finishes those still referred to. */
#include "passes/program.h"

#include "analysis/alias.h"
#include "passes/passes.h"
#include "passes/run.h"

typedef List(SymbolId) SymbolList;

bool is_droppable(const Module *module, SymbolId id)
{
    const Symbol *symbol = symbol_at(module, id);
    return (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE ||
            symbol->linkage == LINKAGE_INLINE_ONLY) &&
           !(symbol->flags & (SYMBOL_USED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR));
}

static void add_reference(Program *program, SymbolId from, SymbolId to, uint32_t count, unsigned exposure)
{
    list_push(&program->module->arena, &program->summaries[from].references, (Reference){to, count});
    program->summaries[to].referrer_count += count;
    program->summaries[to].exposure |= exposure;
}

static void add_body_references(Program *program, const Function *fn, bool finds_exposure, Arena scratch)
{
    program->summaries[fn->symbol].references.count = 0;
    for (NodeId id = 1; id < fn->node_count; id++) {
        const Node *node = &fn->nodes[id];
        if (node->op != OP_GLOBAL || node->use_count == 0)
            continue;
        SymbolId to = (SymbolId)node->immediate;
        bool is_watched = finds_exposure && !symbol_at(fn->module, to)->is_function && is_droppable(fn->module, to);
        add_reference(program, fn->symbol, to, node->use_count, is_watched ? find_exposure(fn, id, scratch) : 0);
    }
}

static void find_references(Program *program, SymbolId id, Arena scratch)
{
    const Symbol *symbol = symbol_at(program->module, id);
    if (symbol->body)
        add_body_references(program, symbol->body, true, scratch);
    if (symbol->alias_of)
        add_reference(program, id, symbol->alias_of, 1, EXPOSURE_ESCAPES);
    for (uint32_t i = 0; i < symbol->pieces.count; i++)
        if (!symbol->pieces.items[i].bytes)
            add_reference(program, id, symbol->pieces.items[i].symbol, 1, EXPOSURE_ESCAPES);
}

typedef struct {
    SymbolId symbol;
    uint32_t next_reference;
} Visit;

/* The symbols that the roots reach, each after those it refers to, cycles aside. The first walk finds the references;
 * a later one does not enter bodies that were only for inlining. */
static SymbolList order_symbols(Program *program, Arena scratch)
{
    const Module *module = program->module;
    bool is_first = program->visit++ == 0;
    SymbolList order = {0};
    Visit *stack = arena_raw_array(&scratch, Visit, module->symbols.count);
    uint32_t depth = 0;
    for (SymbolId root = 1; root < module->symbols.count; root++) {
        SymbolId next = symbol_at(module, root)->is_defined && !is_droppable(module, root) ? root : NO_SYMBOL;
        do {
            if (next && program->summaries[next].visit != program->visit &&
                (is_first || symbol_at(module, next)->linkage != LINKAGE_INLINE_ONLY)) {
                program->summaries[next].visit = program->visit;
                if (is_first)
                    find_references(program, next, scratch);
                stack[depth++] = (Visit){next, 0};
            }
            next = NO_SYMBOL;
            if (depth == 0)
                break;
            Visit *top = &stack[depth - 1];
            const Summary *summary = &program->summaries[top->symbol];
            if (top->next_reference < summary->references.count)
                next = summary->references.items[top->next_reference++].symbol;
            else
                list_push(&program->module->arena, &order, stack[--depth].symbol);
        } while (depth > 0);
    }
    return order;
}

static void drop_definition(Module *module, SymbolId id)
{
    Symbol *symbol = symbol_at(module, id);
    if (symbol->body)
        destroy_function(symbol->body);
    symbol->is_defined = false;
    symbol->pieces.count = 0;
    symbol->linkage = symbol->linkage == LINKAGE_INLINE_ONLY ? LINKAGE_EXTERNAL : symbol->linkage;
}

static void drop_unvisited(Program *program)
{
    for (SymbolId id = 1; id < program->module->symbols.count; id++)
        if (program->summaries[id].visit != program->visit && symbol_at(program->module, id)->is_defined)
            drop_definition(program->module, id);
}

static void mark_hidden_data(Program *program, SymbolId id)
{
    Symbol *symbol = symbol_at(program->module, id);
    unsigned exposure = program->summaries[id].exposure;
    if (symbol->is_function || !symbol->is_defined || symbol->alias_of || symbol->section ||
        !is_droppable(program->module, id) || exposure & EXPOSURE_ESCAPES)
        return;
    symbol->flags |= SYMBOL_ADDRESS_HIDDEN | (exposure & EXPOSURE_WRITTEN ? 0 : SYMBOL_NEVER_WRITTEN);
}

/* Takes back a symbol's references, and lists those whom it referred to. */
static void withdraw_references(Program *program, SymbolId id, SymbolList *suspects, Arena *arena)
{
    Summary *summary = &program->summaries[id];
    for (uint32_t i = 0; i < summary->references.count; i++) {
        Reference reference = summary->references.items[i];
        program->summaries[reference.symbol].referrer_count -= reference.count;
        list_push(arena, suspects, reference.symbol);
    }
    summary->references.count = 0;
}

/* What `restrict` says is lost in inlining, so it has to be used before. */
static bool has_restricted_parameters(const Function *fn)
{
    const Signature *signature = function_signature(fn);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & PASS_NO_ALIAS)
            return true;
    return false;
}

static bool can_put_off(Program *program, Function *fn, Arena scratch)
{
    Summary *summary = &program->summaries[fn->symbol];
    if (!program->inlines_freely || summary->referrer_count != 1 || summary->exposure & EXPOSURE_ESCAPES ||
        has_restricted_parameters(fn))
        return false;
    summarise_for_inlining(summary, fn, scratch);
    return suits_last_call(program, fn->symbol);
}

static void simplify_symbol(Program *program, SymbolId id, Arena scratch)
{
    Module *module = program->module;
    Function *fn = symbol_at(module, id)->body;
    SymbolList suspects = {0};
    withdraw_references(program, id, &suspects, &scratch);
    Summary *summary = &program->summaries[id];
    if (!summary->is_put_off)
        expose_function(fn, program, scratch);
    summary->is_put_off = !summary->is_put_off && can_put_off(program, fn, scratch);
    if (!summary->is_put_off) {
        simplify_function(fn, scratch);
        summarise_for_inlining(summary, fn, scratch);
    }
    add_body_references(program, fn, false, scratch);
    pack_function(fn);
    while (suspects.count > 0) {
        SymbolId suspect = list_pop(&suspects);
        if (program->summaries[suspect].referrer_count == 0 && symbol_at(module, suspect)->body &&
            is_droppable(module, suspect)) {
            withdraw_references(program, suspect, &suspects, &scratch);
            drop_definition(module, suspect);
        }
    }
}

void optimise_module(Module *module, FunctionSink *sink, void *context, Arena scratch)
{
    Program program = {.module = module};
    program.inlines_freely = module->options->optimisation_level > 0 && is_pass_enabled(module, "inline");
    program.summaries = arena_array(&module->arena, Summary, module->symbols.count);
    SymbolList order = order_symbols(&program, scratch);
    drop_unvisited(&program);
    for (uint32_t i = 0; i < order.count && module->options->optimisation_level > 0; i++)
        mark_hidden_data(&program, order.items[i]);
    if (module->options->optimisation_level > 0 && is_pass_enabled(module, "effects"))
        find_endless_functions(module, order.items, order.count, scratch);
    for (uint32_t i = 0; i < order.count; i++)
        if (symbol_at(module, order.items[i])->body)
            simplify_symbol(&program, order.items[i], scratch);
    for (uint32_t i = 0; i < order.count; i++)
        if (symbol_at(module, order.items[i])->body && program.summaries[order.items[i]].is_put_off)
            simplify_symbol(&program, order.items[i], scratch);

    order = order_symbols(&program, scratch);
    drop_unvisited(&program);
    for (uint32_t i = 0; i < order.count; i++) {
        Function *fn = symbol_at(module, order.items[i])->body;
        if (!fn)
            continue;
        finish_function(fn, scratch);
        if (sink)
            sink(fn, context, scratch);
    }
}
