/* Address spaces. A plain pointer is flat: it may point anywhere, and an access through it is the slowest kind. Most
 * can be traced to a stack slot, a variable or a kernel's argument, whose space is known. Linear in the graph. */
#include "amdgpu/lower/lower.h"
#include "analysis/flow.h"

enum { NO_SPACE = 0xff, MAX_REBUILT_DEPTH = 16 };

/* ---- Inference ---- */

static unsigned pointer_operand_end(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return op == OP_PHI || op == OP_SELECT ? operand_count(fn, id) : op == OP_PTRADD || op == OP_FREEZE;
}

/* NO_SPACE, for a pointer that takes its space from its operands or cannot be followed. */
static unsigned origin_space(const MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    if (op == OP_SPACECAST)
        return address_space(node_type(fn, operand(fn, id, 0)));
    if (op == OP_PARAMETER && gpu_of(mf)->is_kernel)
        return SPACE_GLOBAL;
    /* An offset from null is a whole address. */
    if (op == OP_PTRADD && is_constant(fn, operand(fn, id, 0)))
        return SPACE_FLAT;
    return pointer_operand_end(fn, id) || op == OP_POISON || is_constant_equal_to(fn, id, 0) ? NO_SPACE : SPACE_FLAT;
}

static unsigned common_space(unsigned first, unsigned second)
{
    if (first == NO_SPACE || first == second)
        return second;
    return first != SPACE_FLAT && second != SPACE_FLAT && !has_short_pointers(first) && !has_short_pointers(second)
               ? SPACE_GLOBAL
               : SPACE_FLAT;
}

/* By NodeId, for flat pointers. Each changes at most three times. */
static uint8_t *find_spaces(const MachineFunction *mf, Arena *arena)
{
    const Function *fn = mf->fn;
    uint8_t *spaces = arena_array(arena, uint8_t, fn->node_count);
    NodeList pending = {0};
    for (NodeId id = 1; id < fn->node_count; id++) {
        if (node_op(fn, id) == OP_NONE || node_type(fn, id) != TYPE_POINTER)
            continue;
        spaces[id] = origin_space(mf, id);
        if (spaces[id] != NO_SPACE)
            list_push(arena, &pending, id);
    }
    while (pending.count) {
        NodeId id = list_pop(&pending);
        FOR_EACH_USE (fn, id, use) {
            NodeId user = fn->uses[use].user;
            unsigned space = common_space(spaces[user], spaces[id]);
            if (use_index(fn, use) < pointer_operand_end(fn, user) && space != spaces[user]) {
                spaces[user] = space;
                list_push(arena, &pending, user);
            }
        }
    }
    return spaces;
}

/* The flat pointer, which is known to point into `space` and not to be null, as a pointer of that space. */
static NodeId narrowed(Function *fn, NodeId pointer, unsigned space, unsigned depth)
{
    Type type = pointer_in_space(fn->module, space), number = integer_type(lane_bits(type));
    if (node_op(fn, pointer) == OP_SPACECAST && node_type(fn, operand(fn, pointer, 0)) == type)
        return operand(fn, pointer, 0);
    if (node_op(fn, pointer) != OP_PTRADD || depth == MAX_REBUILT_DEPTH)
        return build_reinterpret(fn, type, build_resize(fn, number, build_reinterpret(fn, TYPE_I64, pointer), false));
    NodeId base = narrowed(fn, operand(fn, pointer, 0), space, depth + 1);
    return BUILD(fn, OP_PTRADD, type, base, build_resize(fn, number, operand(fn, pointer, 1), false));
}

static unsigned address_count(Opcode op)
{
    return op == OP_MEMCPY || op == OP_MEMMOVE ? 2 : (op >= OP_LOAD && op <= OP_COMPARE_EXCHANGE) || op == OP_MEMSET;
}

/* ---- Memory that does not change, which the scalar unit may read through a cache that stores do not reach ---- */

static NodeId base_of(const Function *fn, NodeId pointer)
{
    for (unsigned depth = 0; depth < MAX_REBUILT_DEPTH && node_op(fn, pointer) == OP_PTRADD; depth++)
        pointer = operand(fn, pointer, 0);
    return pointer;
}

static bool is_read_only(const Function *fn, NodeId pointer)
{
    const Node *base = &fn->nodes[base_of(fn, pointer)];
    return base->op == OP_GLOBAL && symbol_at(fn->module, (SymbolId)base->immediate)->flags & SYMBOL_READ_ONLY;
}

/* Whether global memory may differ afterwards, by this thread's doing or by another's. */
static bool changes_global_memory(const Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    if (node->op == OP_LOAD)
        return node->access.ordering > ORDER_RELAXED;
    if (address_count(node->op))
        return !has_short_pointers(node->access.address_space) || node->access.ordering > ORDER_RELAXED;
    return node->op == OP_CALL || node->op == OP_FENCE;
}

static void find_unchanging_loads(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    const Flow *flow = flow_of(fn, scratch);
    bool has_changes = false, has_barrier = false;
    NodeList loads = {0};
    uint32_t early_count = 0; /* of the loads that come before any change */
    for (uint32_t i = 0; i < flow->order_count; i++)
        FOR_EACH_NODE (fn, flow->order[i], id) {
            Access access = fn->nodes[id].access;
            has_barrier |= node_op(fn, id) == AMDGPU_BARRIER || node_op(fn, id) == AMDGPU_WAIT_FOR_MEMORY;
            if (changes_global_memory(fn, id)) {
                has_changes = true;
            } else if (node_op(fn, id) == OP_LOAD && access.address_space == SPACE_GLOBAL && !access.is_volatile &&
                       !access.ordering) {
                list_push(&scratch, &loads, id);
                if (!has_changes && !has_barrier && !flow->is_irreducible && !loop_depth(flow, flow->order[i]))
                    early_count = loads.count;
            }
        }
    for (uint32_t i = 0; i < loads.count; i++) {
        NodeId id = loads.items[i], address = operand(fn, id, 0);
        bool is_untouched = i < early_count || !has_changes;
        if ((gpu_of(mf)->is_kernel && is_untouched) || is_read_only(fn, address)) {
            set_operand(fn, id, 0, build_cast(fn, OP_SPACECAST, TYPE_CONSTANT_POINTER, address));
            fn->nodes[id].access.address_space = SPACE_CONSTANT;
        }
    }
}

void infer_address_spaces(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    const uint8_t *spaces = find_spaces(mf, &scratch);
    for (NodeId id = 1, end = fn->node_count; id < end; id++)
        for (unsigned i = 0; i < address_count(node_op(fn, id)); i++) {
            NodeId address = operand(fn, id, i);
            if (node_type(fn, address) != TYPE_POINTER || spaces[address] == SPACE_FLAT || spaces[address] == NO_SPACE)
                continue;
            fn->position = fn->nodes[id].position;
            set_operand(fn, id, i, narrowed(fn, address, spaces[address], 0));
            if (i == 0)
                fn->nodes[id].access.address_space = spaces[address];
        }
    if (fn->module->options->optimisation_level > 0)
        find_unchanging_loads(mf, scratch);
}

/* ---- Casts and variables ---- */

/* Null is -1 where pointers are short, since 0 is a good address there. */
static NodeId lowered_cast(Function *fn, NodeId pointer, Type type)
{
    unsigned from = address_space(node_type(fn, pointer)), to = address_space(type);
    NodeId number = build_integer_bits(fn, pointer), converted = number;
    if (has_short_pointers(from) != has_short_pointers(to)) {
        converted = build_resize(fn, TYPE_I32, number, false);
        if (has_short_pointers(from)) {
            NodeId aperture = BUILD(fn, AMDGPU_APERTURE, TYPE_I64, build_integer(fn, TYPE_I32, from));
            converted = BUILD(fn, AMDGPU_PAIR, TYPE_I64, number, BUILD(fn, AMDGPU_HIGH, TYPE_I32, aperture));
        }
        Opcode base = node_op(fn, base_of(fn, pointer));
        if (base != OP_SLOT && base != OP_GLOBAL) {
            NodeId null = build_integer(fn, node_type(fn, number), -has_short_pointers(from));
            converted = build_select(fn, build_compare(fn, OP_EQ, number, null),
                                     build_integer(fn, node_type(fn, converted), -has_short_pointers(to)), converted);
        }
    }
    return build_reinterpret(fn, type, converted);
}

void lower_addresses(MachineFunction *mf)
{
    Function *fn = mf->fn;
    for (NodeId id = 1; id < fn->node_count; id++)
        if (node_op(fn, id) == OP_SPACECAST) {
            fn->position = fn->nodes[id].position;
            replace_node(fn, id, lowered_cast(fn, operand(fn, id, 0), node_type(fn, id)));
        }
    for (NodeId id = 1; id < fn->node_count; id++)
        if (is_local_variable(fn, id)) {
            gpu_of(mf)->resources.may_use_lds = true;
            const SymbolNotes *notes = notes_on(mf->file, (SymbolId)fn->nodes[id].immediate);
            replace_node(fn, id,
                         build_reinterpret(fn, node_type(fn, id), build_integer(fn, TYPE_I32, notes->lds_address)));
        }
}
