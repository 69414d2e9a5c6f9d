/* Keeps arithmetic on its own side of a call such as fesetround or fetestexcept. Float operations are pure nodes, free
 * to move and to merge, so every variable goes through volatile memory during the call: what it holds is finished
 * before, and what is made from it starts after. Code between such calls is optimised as usual. */
#include "lower/lower.h"

static bool holds_number(const Local *local) { return local->variable && !is_pointer(local->type); }

static Access volatile_access(Type type)
{
    Access access = aligned_access(type_bytes(type) & -type_bytes(type));
    access.is_volatile = true;
    return access;
}

/* An object that is in memory already need only be one that the call might change. */
static void expose(Lowering *lowering, NodeId address)
{
    Function *fn = lowering->fn;
    Type type = type_of(fn, address);
    count_step(lowering);
    if (!lowering->exposed_address)
        lowering->exposed_address = build_slot(fn, type_bytes(type), type_bytes(type));
    build_store(fn, lowering->exposed_address, address, volatile_access(type));
}

void settle_variables(Lowering *lowering)
{
    for (Frame *frame = lowering->frame; frame; frame = frame->caller) {
        for (uint32_t i = 0; i < frame->locals.count; i++) {
            Local *local = &frame->locals.items[i];
            if (!local->variable && local->address && node_op(lowering->fn, local->address) == OP_SLOT)
                expose(lowering, local->address);
            if (!holds_number(local))
                continue;
            count_step(lowering);
            Access access = volatile_access(local->type);
            if (!local->address)
                local->address = build_slot(lowering->fn, type_bytes(local->type), 1U << access.alignment_log2);
            build_store(lowering->fn, local->address, get_variable(lowering, local->variable), access);
        }
    }
    emit_compiler_barrier(lowering);
}

void refresh_variables(Lowering *lowering)
{
    emit_compiler_barrier(lowering);
    for (Frame *frame = lowering->frame; frame; frame = frame->caller) {
        for (uint32_t i = 0; i < frame->locals.count; i++) {
            Local *local = &frame->locals.items[i];
            if (!holds_number(local))
                continue;
            count_step(lowering);
            local->value = NO_NODE;
            set_variable(lowering, local->variable,
                         build_load(lowering->fn, local->type, local->address, volatile_access(local->type)));
        }
    }
}
