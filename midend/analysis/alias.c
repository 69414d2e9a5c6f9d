/* Alias analysis: first by type, then by offset from a shared base, then by the objects pointed into. */
#include "analysis/alias.h"

#include "ir/builder.h"

enum { MAX_OBJECT_STEPS = 24, MAX_EXPOSURE_POINTERS = 2000 };

/* ---- Objects ---- */

typedef struct {
    NodeId object;
    NodeId seen[MAX_OBJECT_STEPS];
    unsigned seen_count, steps;
} ObjectSearch;

/* Whether every way back from `id`, through offsets, phis and casts of address space, ends at one object. */
static bool has_one_object(const Function *fn, NodeId id, ObjectSearch *search)
{
    for (; node_op(fn, id) == OP_PTRADD || node_op(fn, id) == OP_SPACECAST; id = operand(fn, id, 0))
        if (++search->steps >= MAX_OBJECT_STEPS)
            return false;
    if (node_op(fn, id) != OP_PHI) {
        if (!search->object)
            search->object = id;
        return search->object == id;
    }
    for (unsigned i = 0; i < search->seen_count; i++)
        if (search->seen[i] == id)
            return true;
    if (++search->steps >= MAX_OBJECT_STEPS || operand_count(fn, id) - 1 >= MAX_OBJECT_STEPS)
        return false;
    search->seen[search->seen_count++] = id;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (!has_one_object(fn, operand(fn, id, i), search))
            return false;
    return true;
}

static const Pointer *pointer_of(Aliases *aliases, NodeId id)
{
    uint32_t index = map_get(&aliases->pointer_indices, id);
    if (index)
        return aliases->pointers.items[index - 1];
    Pointer *pointer = arena_raw_array(aliases->arena, Pointer, 1);
    pointer->address = decompose_address(aliases->fn, id);
    ObjectSearch search;
    search.object = search.seen_count = search.steps = 0;
    NodeId base = pointer->address.base;
    pointer->object = has_one_object(aliases->fn, base, &search) && search.object ? search.object : base;
    list_push(aliases->arena, &aliases->pointers, pointer);
    map_set(aliases->arena, &aliases->pointer_indices, id, aliases->pointers.count);
    return pointer;
}

static unsigned exposure_of_use(const Function *fn, UseId use)
{
    NodeId user = fn->uses[use].user;
    uint32_t index = use_index(fn, use);
    unsigned access = is_plain_access(fn, user) ? 0 : EXPOSURE_ESCAPES;
    switch (node_op(fn, user)) {
    case OP_LOAD:
    case OP_MASKED_LOAD: return access | EXPOSURE_READ;
    case OP_STORE:
    case OP_MASKED_STORE: return index == 0 ? access | EXPOSURE_WRITTEN : EXPOSURE_ESCAPES;
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE: return access | (index == 0 ? EXPOSURE_WRITTEN : EXPOSURE_READ);
    case OP_PHI:
    case OP_SELECT: return EXPOSURE_MERGED;
    case OP_PTRADD:
    case OP_SPACECAST:
    case OP_PREFETCH:
    case OP_EQ:
    case OP_NE:
    case OP_ULT:
    case OP_ULE: return 0;
    default: return EXPOSURE_ESCAPES;
    }
}

unsigned find_exposure(const Function *fn, NodeId pointer, Arena scratch)
{
    NodeList pending = {0};
    Table merges = {0};
    unsigned exposure = 0;
    list_push(&scratch, &pending, pointer);
    while (pending.count > 0) {
        NodeId derived = list_pop(&pending);
        FOR_EACH_USE (fn, derived, use) {
            NodeId user = fn->uses[use].user;
            unsigned added = exposure_of_use(fn, use);
            exposure |= added;
            if (added & EXPOSURE_ESCAPES || merges.count > MAX_EXPOSURE_POINTERS)
                return exposure | EXPOSURE_ESCAPES;
            bool is_new_merge = added == EXPOSURE_MERGED && (*table_slot(&scratch, &merges, user))++ == 0;
            if (is_new_merge || node_op(fn, user) == OP_PTRADD || node_op(fn, user) == OP_SPACECAST)
                list_push(&scratch, &pending, user);
        }
    }
    return exposure;
}

unsigned exposure_of(Aliases *aliases, NodeId object)
{
    if (!map_get(&aliases->exposures, object)) {
        unsigned exposure = find_exposure(aliases->fn, object, *aliases->arena);
        map_set(aliases->arena, &aliases->exposures, object, exposure + 1);
    }
    return map_get(&aliases->exposures, object) - 1;
}

static const Symbol *global_of(const Function *fn, NodeId id)
{
    return node_op(fn, id) == OP_GLOBAL ? symbol_at(fn->module, (SymbolId)fn->nodes[id].immediate) : NULL;
}

/* Memory that, while the function runs, is reached only through pointers derived from this one. */
static bool is_local_object(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_SLOT:
    case OP_ALLOCA: return true;
    case OP_CALL: return call_flags(fn, id) & SYMBOL_FRESH_RESULT;
    case OP_PARAMETER: return parameter_flags(fn, id) & (PASS_NO_ALIAS | PASS_BY_VALUE);
    default: return false;
    }
}

/* Two names for one object are beyond C, but `alias` makes them, and so does the linker at the ends of a section. */
static bool may_name(const Symbol *name, const Symbol *object)
{
    return name->alias_of || (object->section && !name->is_defined);
}

/* Whether `other`, which is a different node, cannot point into `object`. */
static bool is_hidden_from(Aliases *aliases, NodeId object, NodeId other)
{
    const Function *fn = aliases->fn;
    Opcode op = node_op(fn, other);
    bool comes_from_outside = op == OP_LOAD || op == OP_CALL || op == OP_PARAMETER;
    const Symbol *global = global_of(fn, object), *other_global = global_of(fn, other);
    if (global && other_global)
        return !may_name(global, other_global) && !may_name(other_global, global);
    if (global)
        return comes_from_outside && global->flags & SYMBOL_ADDRESS_HIDDEN;
    if (!is_local_object(fn, object))
        return false;
    if (other_global || op == OP_PARAMETER || is_local_object(fn, other))
        return true;
    unsigned exposure = exposure_of(aliases, object);
    return !(exposure & EXPOSURE_ESCAPES) &&
           (comes_from_outside || ((op == OP_PHI || op == OP_SELECT) && !(exposure & EXPOSURE_MERGED)));
}

/* ---- Pairs of extents ---- */

Extent extent_of(Aliases *aliases, NodeId id, uint32_t index)
{
    const Function *fn = aliases->fn;
    Extent extent = {pointer_of(aliases, operand(fn, id, index)), UNKNOWN_SIZE, fn->nodes[id].access.alias_class,
                     false};
    Opcode op = node_op(fn, id);
    if (op == OP_LOAD || op == OP_MASKED_LOAD)
        extent.size = type_bytes(node_type(fn, id));
    else if (op == OP_STORE || op == OP_MASKED_STORE)
        extent.size = type_bytes(node_type(fn, operand(fn, id, 1)));
    else if (is_simple_constant(fn, operand(fn, id, 2)) && fn->nodes[operand(fn, id, 2)].immediate < UNKNOWN_SIZE)
        extent.size = fn->nodes[operand(fn, id, 2)].immediate;
    return extent;
}

static bool has_declared_type(const Function *fn, NodeId object)
{
    return node_op(fn, object) == OP_GLOBAL || node_op(fn, object) == OP_SLOT;
}

bool are_always_apart(Aliases *aliases, Extent first, Extent second)
{
    NodeId one = first.pointer->object, other = second.pointer->object;
    if (first.alias_class && second.alias_class && first.alias_class != second.alias_class &&
        (!(first.is_delayed || second.is_delayed) || has_declared_type(aliases->fn, one) ||
         has_declared_type(aliases->fn, other)))
        return true;
    return one != other && (is_hidden_from(aliases, one, other) || is_hidden_from(aliases, other, one));
}

/* The largest power of two that divides every scale; 0 if there is no term. */
static uint64_t common_stride(const Address *first, const Address *second)
{
    uint64_t scales = 0;
    for (uint32_t i = 0; i < first->term_count; i++)
        scales |= first->terms[i].scale;
    for (uint32_t i = 0; i < second->term_count; i++)
        scales |= second->terms[i].scale;
    return scales & -scales;
}

/* Whether `fixed` ends before `indexed` starts, as a field does that stands before an array with a small index. */
static bool ends_before(const Function *fn, Extent fixed, Extent indexed)
{
    const Address *low = &fixed.pointer->address, *high = &indexed.pointer->address;
    for (uint32_t i = 0; i < high->term_count; i++)
        if (high->terms[i].extension != OP_ZEXT || high->terms[i].scale > UINT16_MAX ||
            lane_bits(node_type(fn, high->terms[i].value)) + 32 > lane_bits(node_type(fn, high->base)))
            return false;
    return low->term_count == 0 && (SignedWide)low->offset + fixed.size <= high->offset;
}

static bool may_overlap(Aliases *aliases, Extent first, Extent second)
{
    const Address *one = &first.pointer->address, *other = &second.pointer->address;
    if (one->base == other->base) {
        uint64_t distance = (uint64_t)other->offset - (uint64_t)one->offset;
        /* Offsets are trusted before types, so that punning in plain sight works as with other compilers. */
        if (have_same_variable_part(one, other))
            return distance < first.size || -distance < second.size;
        uint64_t mask = common_stride(one, other) - 1;
        if ((distance & mask) >= first.size && (-distance & mask) >= second.size)
            return false;
        if (ends_before(aliases->fn, first, second) || ends_before(aliases->fn, second, first))
            return false;
    }
    return !are_always_apart(aliases, first, second);
}

bool covers(Extent outer, Extent inner, uint64_t *offset)
{
    *offset = (uint64_t)inner.pointer->address.offset - (uint64_t)outer.pointer->address.offset;
    return outer.size != UNKNOWN_SIZE && inner.size <= outer.size && *offset <= outer.size - inner.size &&
           have_same_variable_part(&outer.pointer->address, &inner.pointer->address);
}

/* ---- What a node does to an extent ---- */

uint32_t call_flags(const Function *fn, NodeId call)
{
    uint32_t flags = symbol_at(fn->module, direct_callee(fn, call))->flags;
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[call].immediate);
    /* The call itself reads an argument that it copies, which may be one that the callee does not declare. */
    for (uint32_t i = 0; flags & SYMBOL_READS_NO_MEMORY && i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & PASS_BY_VALUE)
            flags &= ~SYMBOL_READS_NO_MEMORY;
    return flags;
}

bool touches_memory(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    if (op == OP_CALL)
        return !(call_flags(fn, id) & SYMBOL_READS_NO_MEMORY);
    return op != OP_ASSUME && op != OP_PREFETCH && operation_of(fn->module, op)->operation_class == CLASS_MEMORY;
}

bool may_write_anything(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_LOAD:
    case OP_MASKED_LOAD: return fn->nodes[id].access.ordering != ORDER_NONE;
    case OP_CALL: return !(call_flags(fn, id) & (SYMBOL_WRITES_NO_MEMORY | SYMBOL_ONLY_READS));
    default: return touches_memory(fn, id);
    }
}

/* Whether an operation that names no extent of its own, such as a call, can get at this one. */
static bool can_reach(Aliases *aliases, NodeId id, Extent extent)
{
    const Function *fn = aliases->fn;
    NodeId object = extent.pointer->object;
    /* Another lane may share a `restrict` pointer, and a call may hold the barrier that makes its writes visible. */
    bool is_private = node_op(fn, object) == OP_SLOT ||
                      (node_op(fn, id) == OP_CALL && !fn->module->target->has_waves && is_local_object(fn, object));
    if (node_op(fn, id) == OP_CALL && call_flags(fn, id) & SYMBOL_RETURNS_TWICE)
        return true;
    return !is_private || exposure_of(aliases, object) & EXPOSURE_ESCAPES;
}

static bool is_unordered_access(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return (op == OP_LOAD || op == OP_STORE || op == OP_MASKED_LOAD || op == OP_MASKED_STORE || is_block_access(op)) &&
           fn->nodes[id].access.ordering == ORDER_NONE;
}

bool may_write(Aliases *aliases, NodeId id, Extent extent)
{
    const Function *fn = aliases->fn;
    if (!may_write_anything(fn, id))
        return false;
    const Symbol *global = global_of(fn, extent.pointer->object);
    if (global && global->flags & (SYMBOL_READ_ONLY | SYMBOL_NEVER_WRITTEN))
        return false;
    return is_unordered_access(fn, id) ? may_overlap(aliases, extent_of(aliases, id, 0), extent)
                                       : can_reach(aliases, id, extent);
}

bool may_read(Aliases *aliases, NodeId id, Extent extent)
{
    const Function *fn = aliases->fn;
    if (!is_unordered_access(fn, id))
        return touches_memory(fn, id) && can_reach(aliases, id, extent);
    Opcode op = node_op(fn, id);
    if (op == OP_STORE || op == OP_MASKED_STORE || op == OP_MEMSET)
        return false;
    return may_overlap(aliases, extent_of(aliases, id, op == OP_MEMCPY || op == OP_MEMMOVE), extent);
}

bool cannot_fault(const Function *fn, NodeId load)
{
    int64_t offset = 0;
    NodeId base = strip_constant_offset(fn, operand(fn, load, 0), &offset);
    const Symbol *global = global_of(fn, base);
    Slot object = {0};
    if (node_op(fn, base) == OP_SLOT)
        object = fn->slots.items[fn->nodes[base].immediate];
    else if (global && !global->is_function && global->linkage != LINKAGE_WEAK)
        object = (Slot){global->size, global->alignment};
    uint64_t size = type_bytes(node_type(fn, load));
    bool is_aligned = !(((uint64_t)offset | object.alignment) & low_mask(fn->nodes[load].access.alignment_log2));
    return is_aligned && size <= object.size && (uint64_t)offset <= object.size - size;
}
