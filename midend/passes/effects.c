/* Finds out what calling a function may do, for the benefit of its callers. A few sweeps of each function. */
#include "analysis/alias.h"
#include "analysis/flow.h"
#include "passes/program.h"

/* A call that stays runs the external definition, which need not do what an inline one does (C17 6.7.4p7). */
static bool runs_own_body(const Module *module, SymbolId id)
{
    const Symbol *symbol = symbol_at(module, id);
    return symbol->body && symbol->linkage != LINKAGE_INLINE_ONLY && has_final_definition(module, id);
}

static bool is_in_frame(const Function *fn, NodeId address)
{
    return node_op(fn, decompose_address(fn, address).base) == OP_SLOT;
}

enum { NO_EFFECT = SYMBOL_READS_NO_MEMORY | SYMBOL_WRITES_NO_MEMORY | SYMBOL_ONLY_READS };

/* Those of the flags in NO_EFFECT that the node leaves true. */
static uint32_t flags_kept_by(const Function *fn, NodeId id)
{
    if (is_plain(fn, id, OP_LOAD))
        return is_in_frame(fn, operand(fn, id, 0)) ? NO_EFFECT : NO_EFFECT & ~SYMBOL_READS_NO_MEMORY;
    if (is_plain(fn, id, OP_STORE) || is_plain(fn, id, OP_MEMSET))
        return is_in_frame(fn, operand(fn, id, 0)) ? NO_EFFECT : 0;
    if (node_op(fn, id) == OP_CALL) {
        uint32_t flags = call_flags(fn, id);
        return has_effect(fn, id) ? flags & SYMBOL_ONLY_READS : flags | SYMBOL_ONLY_READS;
    }
    if (node_op(fn, id) == OP_RETURN_ADDRESS || node_op(fn, id) == OP_FRAME_ADDRESS) /* each call has its own */
        return NO_EFFECT & ~(SYMBOL_READS_NO_MEMORY | SYMBOL_WRITES_NO_MEMORY);
    bool is_harmless = node_op(fn, id) == OP_ASSUME || !fn->nodes[id].next ||
                       operation_of(fn->module, node_op(fn, id))->operation_class != CLASS_MEMORY;
    return is_harmless && !is_convergent(fn, id) ? NO_EFFECT : 0;
}

void infer_effects(Function *fn, Arena scratch)
{
    if (!runs_own_body(fn->module, fn->symbol))
        return;
    uint32_t flags = NO_EFFECT;
    bool returns = false;
    FOR_EACH_BLOCK (fn, block) {
        returns |= node_op(fn, terminator(fn, block)) == OP_RETURN;
        for (NodeId id = fn->blocks[block].first; id && flags; id = fn->nodes[id].next)
            flags &= flags_kept_by(fn, id);
    }
    /* A loop may never end, and then the call may not be dropped. */
    if (flags && (flow_of(fn, scratch)->loop_count > 1 || flow_of(fn, scratch)->is_irreducible))
        flags &= SYMBOL_ONLY_READS;
    symbol_at(fn->module, fn->symbol)->flags |= returns ? flags : SYMBOL_NO_RETURN;
}

/* ---- Functions that never return, even by way of each other ---- */

enum { MAX_RETURN_ROUNDS = 10 };

static bool calls_endless_function(const Function *fn, BlockId block, const bool *is_endless)
{
    for (NodeId id = fn->blocks[block].first; id; id = fn->nodes[id].next) {
        SymbolId callee = node_op(fn, id) == OP_CALL ? direct_callee(fn, id) : NO_SYMBOL;
        if (callee && (is_endless[callee] || symbol_at(fn->module, callee)->flags & SYMBOL_NO_RETURN))
            return true;
    }
    return false;
}

static bool reaches_return(const Function *fn, const bool *is_endless, Arena scratch)
{
    bool *is_seen = arena_array(&scratch, bool, fn->block_count);
    BlockId *pending = arena_raw_array(&scratch, BlockId, fn->block_count);
    uint32_t count = 0;
    for (pending[count++] = ENTRY_BLOCK; count > 0;) {
        BlockId block = pending[--count];
        if (calls_endless_function(fn, block, is_endless))
            continue;
        if (node_op(fn, terminator(fn, block)) == OP_RETURN)
            return true;
        for (uint32_t i = 0; i < successor_count(fn, block); i++) {
            if (!is_seen[successor(fn, block, i)])
                pending[count++] = successor(fn, block, i);
            is_seen[successor(fn, block, i)] = true;
        }
    }
    return false;
}

/* Each is taken to be endless until a way out shows. Only calls back up the order need another round. */
void find_endless_functions(Module *module, const SymbolId *order, uint32_t count, Arena scratch)
{
    bool *is_endless = arena_array(&scratch, bool, module->symbols.count), has_changed = true;
    for (uint32_t i = 0; i < count; i++)
        is_endless[order[i]] = runs_own_body(module, order[i]);
    for (unsigned round = 0; has_changed && round < MAX_RETURN_ROUNDS; round++) {
        has_changed = false;
        for (const SymbolId *id = order; id < order + count; id++) {
            if (is_endless[*id] && reaches_return(symbol_at(module, *id)->body, is_endless, scratch)) {
                is_endless[*id] = false;
                has_changed = true;
            }
        }
    }
    for (uint32_t i = 0; !has_changed && i < count; i++)
        symbol_at(module, order[i])->flags |= is_endless[order[i]] ? SYMBOL_NO_RETURN : 0;
}
