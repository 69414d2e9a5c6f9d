/* Estimates of size and time. */
#include "passes/cost.h"

#include "ir/constant.h"

static bool is_free(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_NONE:
    case OP_CONSTANT:
    case OP_POISON:
    case OP_PARAMETER:
    case OP_GLOBAL:
    case OP_SLOT:
    case OP_FREEZE:
    case OP_BITCAST:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_PHI:
    case OP_RESULT:
    case OP_ASSUME:
    case OP_JUMP:
    case OP_RETURN:
    case OP_UNREACHABLE: return true;
    case OP_TRUNC: return !is_vector(node_type(fn, id));
    default: return false;
    }
}

uint32_t node_size(const Function *fn, NodeId id)
{
    switch (node_op(fn, id)) {
    case OP_PTRADD: return !is_constant(fn, operand(fn, id, 1));
    case OP_ZEXT:
    case OP_SEXT: return node_op(fn, operand(fn, id, 0)) != OP_LOAD;
    case OP_CALL: return 1 + operand_count(fn, id);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return 4;
    case OP_SWITCH: return 3 + successor_count(fn, fn->nodes[id].block);
    default: return !is_free(fn, id);
    }
}

unsigned operation_cost(const Function *fn, Opcode op, Type type)
{
    return fn->module->target->operation_cost(symbol_at(fn->module, fn->symbol)->features, op, type);
}

unsigned lanes_cost(const Function *fn, NodeId id, unsigned lanes)
{
    if (is_free(fn, id) && (lanes == 1 || node_op(fn, id) != OP_TRUNC))
        return 0;
    if (node_op(fn, id) >= OP_GENERIC_COUNT)
        return 1;
    Type type = node_type(fn, id), from = operand_count(fn, id) ? node_type(fn, operand(fn, id, 0)) : type;
    type = type_bits(from) > type_bits(type) ? from : type;
    type = lanes > 1 ? vector_type(type, lanes) : type;
    if (operation_of(fn->module, node_op(fn, id))->operation_class == CLASS_TRAPPING && !is_pinned(fn, id))
        return operation_cost(fn, OP_UMULH, type) + 3 * operation_cost(fn, OP_ADD, type); /* a constant divisor */
    return operation_cost(fn, node_op(fn, id), type);
}

enum { MAX_WALKED_NODES = 96 };

typedef struct {
    NodeId id;
    uint32_t uses_left;
    bool is_needed;
} Released;

typedef struct {
    const Function *fn;
    NodeId shared;
    Released nodes[MAX_WALKED_NODES];
    uint32_t count;
} Release;

static Released *find_released(Release *release, NodeId id)
{
    for (uint32_t i = 0; i < release->count; i++)
        if (release->nodes[i].id == id)
            return &release->nodes[i];
    return NULL;
}

/* Plays through the deletion of a use, and of all that only it kept alive. Returns false when out of room. */
static bool release_use(Release *release, NodeId id)
{
    const Function *fn = release->fn;
    if (id == release->shared || is_pinned(fn, id) || operand_count(fn, id) == 0)
        return true;
    Released *node = find_released(release, id);
    if (!node) {
        if (release->count == MAX_WALKED_NODES)
            return false;
        node = &release->nodes[release->count++];
        *node = (Released){id, fn->nodes[id].use_count ? fn->nodes[id].use_count : 1, false};
    }
    if (node->uses_left == 0)
        return true;
    if (--node->uses_left > 0)
        return true;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        if (!release_use(release, operand(fn, id, i)))
            return false;
    return true;
}

static unsigned cost_of_keeping(Release *release, NodeId id)
{
    Released *node = find_released(release, id);
    if (!node || node->uses_left > 0 || node->is_needed)
        return 0;
    node->is_needed = true;
    unsigned cost = node_cost(release->fn, id);
    for (uint32_t i = 0; i < operand_count(release->fn, id); i++)
        cost += cost_of_keeping(release, operand(release->fn, id, i));
    return cost;
}

unsigned exclusive_cost(const Function *fn, const NodeId *values, uint32_t count, const NodeId *dropped,
                        uint32_t dropped_count, NodeId shared, unsigned limit)
{
    Release release;
    release.fn = fn;
    release.shared = shared;
    release.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (fn->nodes[values[i]].use_count == 0 && !release_use(&release, values[i]))
            return limit + 1;
    for (uint32_t i = 0; i < dropped_count; i++)
        if (!release_use(&release, dropped[i]))
            return limit + 1;
    unsigned cost = 0;
    for (uint32_t i = 0; i < count; i++)
        cost += cost_of_keeping(&release, values[i]);
    return cost;
}
