/* Stack memory that is not at a fixed offset in the frame. Each lane has its own top of the stack, kept in a slot, and
 * the wave's stack pointer is kept above them all. */
#include "amdgpu/lower/lower.h"

static NodeId build_stack_pointer(Function *fn)
{
    return build_node(fn, (NodeShape){.op = AMDGPU_STACK_POINTER, .type = TYPE_I32}, NULL, 0);
}

/* Returns the slot. */
static NodeId start_stack_top(MachineFunction *mf)
{
    Function *fn = mf->fn;
    gpu_of(mf)->moves_stack_pointer = true;
    fn->cursor = after_phis(fn, ENTRY_BLOCK);
    NodeId slot = build_slot(fn, WORD_BYTES, WORD_BYTES);
    build_store(fn, slot, build_stack_pointer(fn), aligned_access(WORD_BYTES));
    return slot;
}

static NodeId build_aligned_up(Function *fn, NodeId address, uint64_t alignment)
{
    return build_with_integer(fn, OP_AND, build_with_integer(fn, OP_ADD, address, (int64_t)alignment - 1),
                              -(int64_t)alignment);
}

static void allocate_on_stack(Function *fn, NodeId alloca, NodeId slot)
{
    Access access = aligned_access(WORD_BYTES);
    NodeId start = build_aligned_up(fn, build_load(fn, TYPE_I32, slot, access), fn->nodes[alloca].immediate);
    NodeId size = build_resize(fn, TYPE_I32, operand(fn, alloca, 0), false);
    NodeId top = build_aligned_up(fn, build_binary(fn, OP_ADD, start, size), STACK_ALIGNMENT);
    build_store(fn, slot, top, access);

    InsertedLoop loop = begin_loop(fn, alloca);
    NodeId raised = build_binary(fn, OP_UMAX, build_stack_pointer(fn), BUILD(fn, AMDGPU_READFIRSTLANE, TYPE_I32, top));
    BUILD(fn, AMDGPU_SET_STACK_POINTER, TYPE_VOID, raised);
    end_loop(fn, loop, build_compare(fn, OP_ULT, raised, top));
    replace_node(fn, alloca, build_reinterpret(fn, node_type(fn, alloca), start));
}

/* The stack is only so aligned, so a stricter slot is found inside a larger one. */
static void realign_slot(Function *fn, NodeId id)
{
    Slot *slot = &fn->slots.items[fn->nodes[id].immediate];
    Slot wanted = *slot;
    if (wanted.alignment <= STACK_ALIGNMENT)
        return;
    *slot = (Slot){0, 1};
    NodeId room = build_integer_bits(fn, build_slot(fn, wanted.size + wanted.alignment, STACK_ALIGNMENT));
    replace_node(fn, id, build_reinterpret(fn, TYPE_PRIVATE_POINTER, build_aligned_up(fn, room, wanted.alignment)));
}

void lower_stack(MachineFunction *mf)
{
    Function *fn = mf->fn;
    Access word = aligned_access(WORD_BYTES);
    NodeId top = NO_NODE;
    for (NodeId id = 1, end = fn->node_count; id < end; id++) {
        Opcode op = node_op(fn, id);
        if (op == OP_SLOT)
            realign_slot(fn, id);
        if (op != OP_ALLOCA && op != OP_STACK_SAVE && op != OP_STACK_RESTORE)
            continue;
        fn->position = fn->nodes[id].position;
        top = top ? top : start_stack_top(mf);
        fn->cursor = before_node(fn, id);
        if (op == OP_ALLOCA) {
            allocate_on_stack(fn, id, top);
        } else if (op == OP_STACK_SAVE) {
            replace_node(fn, id, build_load(fn, node_type(fn, id), top, word));
        } else {
            build_store(fn, top, operand(fn, id, 0), word);
            delete_node(fn, id);
        }
    }
}
