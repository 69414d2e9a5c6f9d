/* Gives each variable in LDS its address. Those that only one kernel can reach follow the shared ones, and overlap
 * those of other kernels. Linear: a function's body is read at most twice. */
#include "amdgpu/lower/lower.h"

/* Far more than any processor has, and small enough that no sum wraps. The kernel that needs it is refused. */
enum { MAX_LDS_BYTES = 1 << 30 };

typedef struct {
    CodeFile *file;
    List(SymbolId) pending;
} Reach;

static bool is_kernel(const Module *module, SymbolId id)
{
    return symbol_at(module, id)->is_function && signature_at(module, symbol_at(module, id)->signature)->is_kernel;
}

/* NO_SYMBOL stands for any kernel. */
static void add_user(Reach *reach, SymbolId id, SymbolId kernel)
{
    SymbolNotes *notes = notes_on(reach->file, id);
    if (is_kernel(reach->file->module, id))
        kernel = id;
    if (notes->is_used && (notes->only_user == kernel || notes->only_user == NO_SYMBOL))
        return;
    notes->only_user = notes->is_used ? NO_SYMBOL : kernel;
    notes->is_used = true;
    list_push(&reach->file->arena, &reach->pending, id);
}

static bool is_only_called(const Function *fn, NodeId function)
{
    FOR_EACH_USE (fn, function, use)
        if (node_op(fn, fn->uses[use].user) != OP_CALL || use_index(fn, use) != 0)
            return false;
    return true;
}

static void find_users(CodeFile *file)
{
    const Module *module = file->module;
    Reach reach = {.file = file};
    for (SymbolId id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->body && (is_kernel(module, id) || symbol->linkage != LINKAGE_INTERNAL ||
                             symbol->flags & (SYMBOL_USED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR)))
            add_user(&reach, id, NO_SYMBOL);
        if (symbol->alias_of)
            add_user(&reach, symbol->alias_of, NO_SYMBOL);
        for (uint32_t i = 0; i < symbol->pieces.count; i++)
            if (!symbol->pieces.items[i].bytes)
                add_user(&reach, symbol->pieces.items[i].symbol, NO_SYMBOL);
    }
    while (reach.pending.count) {
        SymbolId user = list_pop(&reach.pending), kernel = notes_on(file, user)->only_user;
        const Function *fn = symbol_at(module, user)->body;
        for (NodeId id = 1; fn && id < fn->node_count; id++)
            if (node_op(fn, id) == OP_GLOBAL)
                add_user(&reach, (SymbolId)fn->nodes[id].immediate,
                         is_local_variable(fn, id) || is_only_called(fn, id) ? kernel : NO_SYMBOL);
    }
}

static void place_variable(CodeFile *file, SymbolId id, SymbolId kernel)
{
    const Module *module = file->module;
    const Symbol *symbol = symbol_at(module, id);
    uint32_t *shared_bytes = &gpu_file(file)->shared_lds_bytes;
    uint32_t *end = kernel ? &notes_on(file, kernel)->lds_bytes : shared_bytes;
    uint64_t address = align_up(*end > *shared_bytes ? *end : *shared_bytes, symbol->alignment);
    if (!symbol->is_defined || symbol->pieces.count || address + symbol->size > MAX_LDS_BYTES) {
        report_error(module->diagnostics, symbol->position, "'%s' is in local memory, so it must be %s",
                     symbol_name(module, id),
                     !symbol->is_defined    ? "defined in this file"
                     : symbol->pieces.count ? "left uninitialised"
                                            : "smaller");
        return;
    }
    *end = address + symbol->size;
    notes_on(file, id)->lds_address = address;
}

void place_local_variables(CodeFile *file)
{
    const Module *module = file->module;
    List(SymbolId) variables = {0};
    for (SymbolId id = 1; id < module->symbols.count; id++)
        if (symbol_at(module, id)->address_space == SPACE_LOCAL)
            list_push(&file->arena, &variables, id);
    if (variables.count)
        find_users(file);
    for (int is_shared = 1; is_shared >= 0; is_shared--)
        for (uint32_t i = 0; i < variables.count; i++) {
            SymbolNotes notes = *notes_on(file, variables.items[i]);
            if (notes.is_used && (notes.only_user == NO_SYMBOL) == is_shared)
                place_variable(file, variables.items[i], notes.only_user);
        }
}
