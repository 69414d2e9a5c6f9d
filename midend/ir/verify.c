/* Checks what every pass may rely on: links, block structure, types, and that definitions dominate their uses. Near
 * linear. Integers may stand for pointers, since the back end turns one into the other. */
#include "analysis/schedule.h"
#include "ir/builder.h"

static const char *fault(Function *fn, NodeId id, const char *text)
{
    return arena_format(&fn->arena, "node %u (%s): %s", id, operation_of(fn->module, node_op(fn, id))->name, text);
}

static bool is_address(Type type)
{
    return !is_vector(type) && (is_pointer(type) || type == TYPE_I32 || type == TYPE_I64);
}
static bool is_scalar_integer(Type type) { return is_integer(type) && !is_vector(type); }

static bool is_valid_cast(Opcode op, Type from, Type to)
{
    if (op == OP_BITCAST)
        return type_bits(from) == type_bits(to) && !is_pointer(from) && !is_pointer(to);
    if (with_lane_type(from, to) != to)
        return false;
    switch (op) {
    case OP_TRUNC: return is_integer(from) && is_integer(to) && lane_bits(to) < lane_bits(from);
    case OP_FPTRUNC: return is_float(from) && is_float(to) && lane_bits(to) < lane_bits(from);
    case OP_ZEXT:
    case OP_SEXT: return is_valid_cast(OP_TRUNC, to, from);
    case OP_FPEXT: return is_valid_cast(OP_FPTRUNC, to, from);
    case OP_FPTOUI:
    case OP_FPTOSI: return is_float(from) && is_integer(to);
    case OP_UITOFP:
    case OP_SITOFP: return is_integer(from) && is_float(to);
    case OP_PTRTOINT: return is_pointer(from) && to == as_integer(from);
    case OP_INTTOPTR: return is_pointer(to) && from == as_integer(to);
    default: return is_address(lane_type(from)) && is_address(lane_type(to));
    }
}

static bool is_valid_shuffle(const Function *fn, NodeId id)
{
    Type source = node_type(fn, operand(fn, id, 0)), type = node_type(fn, id);
    NodeId mask = operand(fn, id, 2);
    if (!is_vector(source) || node_type(fn, operand(fn, id, 1)) != source || !is_vector(type) ||
        lane_type(type) != lane_type(source) || !is_constant(fn, mask) ||
        node_type(fn, mask) != with_lane_type(type, TYPE_I32))
        return false;
    for (unsigned i = 0; i < lane_count(type); i++)
        if (constant_lane(fn, mask, i) >= 2 * lane_count(source))
            return false;
    return true;
}

bool is_well_typed(const Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    uint32_t count = node->operand_count;
    Type type = node->type, types[3] = {0};
    bool has_one_type = true;
    for (uint32_t i = 0; i < count; i++) {
        if (i < COUNT_OF(types))
            types[i] = node_type(fn, operand(fn, id, i));
        has_one_type &= node_type(fn, operand(fn, id, i)) == types[0];
    }
    bool keeps_type = has_one_type && type == types[0];
    bool is_test = count == 2 && has_one_type && type == with_lane_type(types[0], TYPE_I1);
    switch (node->op) {
    case OP_FREEZE: return count == 1 && keeps_type;
    case OP_PHI: return count == 0 || keeps_type;
    case OP_ABS:
    case OP_POPCOUNT:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP:
    case OP_BITREVERSE: return count == 1 && keeps_type && is_integer(type);
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_UMULH:
    case OP_SMULH:
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_UADDSAT:
    case OP_SADDSAT:
    case OP_USUBSAT:
    case OP_SSUBSAT:
    case OP_EXPECT: return count == 2 && keeps_type && is_integer(type);
    case OP_FSHL:
    case OP_FSHR: return count == 3 && keeps_type && is_integer(type);
    case OP_FNEG:
    case OP_FABS:
    case OP_SQRT:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_FTRUNC:
    case OP_RINT: return count == 1 && keeps_type && is_float(type);
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV:
    case OP_COPYSIGN:
    case OP_FMIN:
    case OP_FMAX: return count == 2 && keeps_type && is_float(type);
    case OP_FMA: return count == 3 && keeps_type && is_float(type);
    case OP_UADDO:
    case OP_SADDO:
    case OP_SSUBO:
    case OP_UMULO:
    case OP_SMULO: return is_test && is_integer(types[0]);
    case OP_EQ:
    case OP_NE:
    case OP_ULT:
    case OP_ULE:
    case OP_SLT:
    case OP_SLE: return is_test && (is_integer(types[0]) || is_pointer(types[0]));
    case OP_FOEQ:
    case OP_FONE:
    case OP_FOLT:
    case OP_FOLE:
    case OP_FORD:
    case OP_FUEQ:
    case OP_FUNE:
    case OP_FULT:
    case OP_FULE:
    case OP_FUNO: return is_test && is_float(types[0]);
    case OP_FCLASS: return count == 2 && is_float(types[0]) && type == with_lane_type(types[0], TYPE_I1);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_FPTRUNC:
    case OP_FPEXT:
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_UITOFP:
    case OP_SITOFP:
    case OP_BITCAST:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_SPACECAST: return count == 1 && is_valid_cast(node->op, types[0], type);
    case OP_PTRADD: return count == 2 && is_pointer(type) && types[0] == type && types[1] == as_integer(type);
    case OP_SELECT:
        return count == 3 && types[1] == type && types[2] == type &&
               (types[0] == TYPE_I1 || types[0] == with_lane_type(type, TYPE_I1));
    case OP_EXTRACT: return count == 2 && is_vector(types[0]) && type == lane_type(types[0]) && types[1] == TYPE_I32;
    case OP_INSERT:
        return count == 3 && is_vector(type) && types[0] == type && types[1] == lane_type(type) && types[2] == TYPE_I32;
    case OP_SPLAT: return count == 1 && is_vector(type) && types[0] == lane_type(type);
    case OP_SHUFFLE: return count == 3 && is_valid_shuffle(fn, id);
    case OP_RESULT: return count == 1 && types[0] == TYPE_TUPLE;
    case OP_LOAD: return count == 1 && is_address(types[0]) && type != TYPE_VOID;
    case OP_STORE: return count == 2 && is_address(types[0]) && type == TYPE_VOID;
    case OP_MASKED_LOAD:
        return count == 3 && is_address(types[0]) && types[1] == with_lane_type(type, TYPE_I1) && types[2] == type;
    case OP_MASKED_STORE: return count == 3 && is_address(types[0]) && types[2] == with_lane_type(types[1], TYPE_I1);
    case OP_ATOMIC_UPDATE: return count == 2 && is_address(types[0]) && types[1] == type;
    case OP_COMPARE_EXCHANGE: return count == 3 && is_address(types[0]) && types[1] == type && types[2] == type;
    case OP_MEMCPY:
    case OP_MEMMOVE: return count == 3 && is_address(types[0]) && is_address(types[1]) && types[2] == TYPE_I64;
    case OP_MEMSET: return count == 3 && is_address(types[0]) && types[1] == TYPE_I8 && types[2] == TYPE_I64;
    case OP_ALLOCA: return count == 1 && types[0] == TYPE_I64;
    case OP_PREFETCH:
    case OP_STACK_RESTORE:
    case OP_VA_START: return count == 1 && is_address(types[0]);
    case OP_CALL: return count >= 1 && is_address(types[0]);
    case OP_ASSUME:
    case OP_BRANCH: return count == 1 && types[0] == TYPE_I1;
    case OP_SWITCH: return count == 1 && is_scalar_integer(types[0]) && lane_bits(types[0]) <= 64;
    default: return true;
    }
}

static const char *check_node(Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    uint32_t count = 0;
    FOR_EACH_USE (fn, id, use)
        if (fn->uses[use].value != id || use_index(fn, use) >= operand_count(fn, fn->uses[use].user) ||
            count++ > node->use_count)
            return fault(fn, id, "its list of uses is broken");
    if (count != node->use_count)
        return fault(fn, id, "its use count is wrong");
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node_op(fn, operand(fn, id, i)) == OP_NONE)
            return fault(fn, id, "an operand has been deleted");
    OperationClass kind = operation_of(fn->module, node->op)->operation_class;
    if (kind != CLASS_TRAPPING && (kind == CLASS_PURE) == is_pinned(fn, id))
        return fault(fn, id, "only pure nodes float, and all of them do");
    if (is_pinned(fn, id) && fn->blocks[node->block].is_deleted)
        return fault(fn, id, "its block has been deleted");
    return is_well_typed(fn, id) ? NULL : fault(fn, id, "its operands or its result have the wrong type");
}

static bool has_right_successors(const Function *fn, BlockId block)
{
    NodeId last = terminator(fn, block);
    uint32_t count = successor_count(fn, block);
    for (uint32_t i = 0; i < count; i++) {
        Edge edge = fn->blocks[block].successors.items[i];
        const Block *target = &fn->blocks[edge.block];
        if (target->is_deleted || edge.block == ENTRY_BLOCK || edge.index >= target->predecessors.count ||
            target->predecessors.items[edge.index].block != block || target->predecessors.items[edge.index].index != i)
            return false;
    }
    switch (node_op(fn, last)) {
    case OP_JUMP: return count == 1;
    case OP_BRANCH: return count == 2;
    case OP_RETURN:
    case OP_UNREACHABLE: return count == 0;
    case OP_SWITCH:
        for (uint32_t i = 0; i < switch_cases(fn, last)->count; i++)
            if (switch_cases(fn, last)->items[i].successor >= count)
                return false;
        return count > 0;
    default: return true;
    }
}

static const char *check_block(Function *fn, BlockId block)
{
    if (!terminator(fn, block))
        return arena_format(&fn->arena, "block %u is empty", block);
    NodeId previous = NO_NODE;
    FOR_EACH_NODE (fn, block, id) {
        const Node *node = &fn->nodes[id];
        if (node->block != block || node->previous != previous)
            return fault(fn, id, "its block's list is broken");
        if ((operation_of(fn->module, node->op)->operation_class == CLASS_TERMINATOR) != (id == terminator(fn, block)))
            return fault(fn, id, "a block has one terminator, at its end");
        if (node->op == OP_PHI && previous && node_op(fn, previous) != OP_PHI)
            return fault(fn, id, "phis come first in a block");
        if (node->op == OP_PHI && node->operand_count != predecessor_count(fn, block))
            return fault(fn, id, "it needs one operand for each predecessor");
        if (node->op == OP_RESULT && previous != operand(fn, id, 0) &&
            (node_op(fn, previous) != OP_RESULT || operand(fn, previous, 0) != operand(fn, id, 0)))
            return fault(fn, id, "it must follow its tuple");
        previous = id;
    }
    return has_right_successors(fn, block) ? NULL : fault(fn, previous, "its edges are wrong");
}

/* Whether `first` comes strictly before `second` on every path. Both are pinned; NO_NODE comes before all. */
static bool precedes(const Function *fn, const Flow *flow, const uint32_t *ranks, NodeId first, NodeId second)
{
    BlockId above = fn->nodes[first].block, below = fn->nodes[second].block;
    return !first || (above == below ? ranks[first] < ranks[second] : dominates(flow, above, below));
}

static const char *check_dominance(Function *fn, Arena scratch)
{
    const Flow *flow = flow_of(fn, scratch);
    uint32_t *ranks = arena_array(&scratch, uint32_t, fn->node_count), rank = 0;
    NodeId *needs = arena_array(&scratch, NodeId, fn->node_count); /* the last pinned node that a value rests on */
    FOR_EACH_BLOCK (fn, block) {
        FOR_EACH_NODE (fn, block, id) {
            ranks[id] = ++rank;
            needs[id] = id;
        }
    }
    NodeList floating = order_floating_nodes(fn, flow, &scratch);
    bool *is_torn = arena_array(&scratch, bool, fn->node_count); /* rests on nodes that no one path passes */
    for (uint32_t i = 0; i < floating.count; i++) {
        NodeId id = floating.items[i];
        for (uint32_t j = 0; j < operand_count(fn, id); j++) {
            NodeId used = operand(fn, id, j);
            if (!ranks[used])
                return fault(fn, id, "it depends on itself");
            is_torn[id] |= is_torn[used];
            if (needs[used] == needs[id] || precedes(fn, flow, ranks, needs[used], needs[id]))
                continue;
            is_torn[id] |= !precedes(fn, flow, ranks, needs[id], needs[used]);
            needs[id] = needs[used];
        }
        ranks[id] = 1;
    }
    for (uint32_t i = 0; i < flow->order_count; i++) {
        FOR_EACH_NODE (fn, flow->order[i], id) {
            for (uint32_t j = 0; j < operand_count(fn, id); j++) {
                NodeId used = operand(fn, id, j);
                NodeId place = node_op(fn, id) == OP_PHI ? terminator(fn, predecessor(fn, flow->order[i], j)) : id;
                if (is_reachable(flow, fn->nodes[place].block) &&
                    (is_torn[used] || !precedes(fn, flow, ranks, needs[used], place)))
                    return fault(fn, id, "an operand is not defined on every path to it");
            }
        }
    }
    return NULL;
}

const char *verify_function(Function *fn, Arena scratch)
{
    const char *text = NULL;
    for (NodeId id = 1; !text && id < fn->node_count; id++)
        if (node_op(fn, id) != OP_NONE)
            text = check_node(fn, id);
    FOR_EACH_BLOCK (fn, block)
        text = text ? text : check_block(fn, block);
    return text ? text : check_dominance(fn, scratch);
}
