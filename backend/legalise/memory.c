/* Block copies and fills as loads and stores or as calls, and masked accesses lane by lane. */
#include "legalise/legaliser.h"

enum { MOVES_IN_FLIGHT = 2 };

typedef struct {
    uint64_t offset;
    Type type;
    NodeId value;
} Move;

static Type move_type(Type widest, uint64_t size)
{
    return size <= 8 && !(is_vector(widest) && type_bytes(widest) == size) ? integer_type((unsigned)size * 8)
           : is_vector(widest) ? vector_type(widest, (unsigned)size * 8 / lane_bits(widest))
                               : widest;
}

static NodeId repeat_byte(Function *fn, Type type, NodeId byte)
{
    NodeId lane = build_cast(fn, OP_ZEXT, integer_type(lane_bits(type)), byte);
    if (lane_bits(type) > 8)
        lane = build_binary(fn, OP_MUL, lane, build_constant(fn, node_type(fn, lane), ~(Wide)0 / 255));
    lane = build_reinterpret(fn, lane_type(type), lane);
    return is_vector(type) ? BUILD(fn, OP_SPLAT, type, lane) : lane;
}

static void build_moves(const Legaliser *legaliser, NodeId id, uint64_t size)
{
    Function *fn = legaliser->fn;
    Node node = fn->nodes[id];
    NodeId destination = operand(fn, id, 0), source = operand(fn, id, 1);
    Type widest = legaliser->legality->widest_move(fn);
    List(Move) moves = {0};
    for (uint64_t offset = 0, step = type_bytes(widest); offset < size; offset += step) {
        uint64_t left = size - offset;
        while (step > size || step >= 2 * left || (step > left && node.access.is_volatile))
            step /= 2;
        if (step > left) /* one move that overlaps the last does for an odd remainder */
            offset = size - step;
        list_push(legaliser->scratch, &moves, (Move){offset, move_type(widest, step), NO_NODE});
    }
    /* Where the two may overlap, all is read before any is written. */
    for (uint32_t loaded = 0, stored = 0; stored < moves.count;) {
        bool loads = loaded < moves.count && (node.op == OP_MEMMOVE || loaded < stored + MOVES_IN_FLIGHT);
        Move *move = &moves.items[loads ? loaded++ : stored++];
        Access access = access_at_offset(node.access, move->offset);
        if (!loads)
            build_store(fn, build_offset(fn, destination, (int64_t)move->offset), move->value, access);
        else if (node.op == OP_MEMSET)
            move->value = repeat_byte(fn, move->type, source);
        else
            move->value = build_load(fn, move->type, build_offset(fn, source, (int64_t)move->offset), access);
    }
}

static void call_block_function(Function *fn, NodeId id)
{
    bool fills = node_op(fn, id) == OP_MEMSET;
    Type types[] = {TYPE_POINTER, fills ? TYPE_I32 : TYPE_POINTER, TYPE_I64};
    NodeId arguments[3] = {[2] = operand(fn, id, 2)};
    for (uint32_t i = 0; i < 2; i++)
        arguments[i] = build_cast(fn, types[i] == TYPE_I32 ? OP_ZEXT : OP_SPACECAST, types[i], operand(fn, id, i));
    SignatureId signature = plain_signature(fn->module, TYPE_POINTER, types, 3);
    SymbolId callee = declare_library_function(fn->module, operation_of(fn->module, node_op(fn, id))->name, signature);
    build_call(fn, signature, build_global(fn, callee), arguments, 3);
}

void lower_block_operation(const Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    NodeId size = operand(fn, id, 2);
    fn->cursor = before_node(fn, id);
    fn->position = fn->nodes[id].position;
    if (is_constant(fn, size) && fn->nodes[size].immediate <= legaliser->legality->inline_copy_limit)
        build_moves(legaliser, id, fn->nodes[size].immediate);
    else
        call_block_function(fn, id);
    delete_node(fn, id);
}

/* A lane that is switched off touches a spare slot instead, which takes no branch. */
NodeId scalarise_masked_access(Function *fn, NodeId id)
{
    bool loads = node_op(fn, id) == OP_MASKED_LOAD;
    NodeId mask = operand(fn, id, loads ? 1 : 2), values = operand(fn, id, loads ? 2 : 1), result = values;
    Type type = node_type(fn, values);
    unsigned size = type_bytes(lane_type(type));
    Access access = {.address_space = fn->nodes[id].access.address_space};
    if (access.address_space != fn->module->target->stack_space)
        refuse_node(fn, id);
    list_push(&fn->arena, &fn->slots, (Slot){size, size});
    NodeId spare = build_leaf(fn, OP_SLOT, node_type(fn, operand(fn, id, 0)), fn->slots.count - 1);
    for (unsigned i = 0; i < lane_count(type); i++) {
        NodeId is_on = lane_of(fn, mask, i), value = lane_of(fn, values, i);
        NodeId address = build_select(fn, is_on, build_offset(fn, operand(fn, id, 0), i * size), spare);
        if (loads)
            result = build_insert(fn, result,
                                  build_select(fn, is_on, build_load(fn, lane_type(type), address, access), value), i);
        else
            build_store(fn, address, value, access);
    }
    return loads ? result : id;
}
