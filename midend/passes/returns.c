/* Returns, and the calls just before them. Early on a function gets a single return, so that its results meet in phis
 * that other passes can work on. Recursion in tail position becomes a loop, and at the end other calls there are marked
 * for the back end. Linear in the function's size. */
#include "analysis/alias.h"
#include "passes/edges.h"
#include "passes/transforms.h"

bool merge_returns(Function *fn, Arena scratch)
{
    List(BlockId) returning = {0};
    FOR_EACH_BLOCK (fn, block)
        if (ends_in(fn, block, OP_RETURN))
            list_push(&scratch, &returning, block);
    if (returning.count < 2)
        return false;
    BlockId exit = create_block(fn);
    NodeId first = terminator(fn, returning.items[0]);
    uint32_t count = operand_count(fn, first);
    NodeId *results = arena_raw_array(&scratch, NodeId, count);
    for (uint32_t i = 0; i < count; i++) {
        results[i] = build_phi(fn, exit, node_type(fn, operand(fn, first, i)));
        for (uint32_t j = 0; j < returning.count; j++)
            append_operand(fn, results[i], operand(fn, terminator(fn, returning.items[j]), i));
    }
    for (uint32_t i = 0; i < returning.count; i++) {
        fn->position = fn->nodes[terminator(fn, returning.items[i])].position;
        remove_terminator(fn, returning.items[i]);
        fn->cursor = at_end(returning.items[i]);
        build_jump(fn, exit);
    }
    fn->cursor = at_end(exit);
    build_return(fn, results, count);
    return true;
}

/* Whether the frame may be given up before a call: nothing else can hold a pointer into it. */
static bool is_frame_private(const Function *fn, Arena scratch)
{
    for (NodeId id = 1; id < fn->node_count; id++) {
        Opcode op = node_op(fn, id);
        if (op == OP_ALLOCA || op == OP_VA_START || op == OP_FRAME_ADDRESS || op == OP_RETURN_ADDRESS ||
            (op == OP_CALL && call_flags(fn, id) & SYMBOL_RETURNS_TWICE))
            return false;
        bool is_in_frame = op == OP_SLOT || (op == OP_PARAMETER && parameter_flags(fn, id) & PASS_BY_VALUE);
        if (is_in_frame && find_exposure(fn, id, scratch) & EXPOSURE_ESCAPES)
            return false;
    }
    return !function_signature(fn)->is_kernel;
}

typedef struct {
    NodeId call;
    NodeId result; /* what the function returns after it, if anything */
} LastCall;

/* The call that ends a block from which the function returns at once, with at most one result. */
static LastCall find_last_call(const Function *fn, BlockId block)
{
    NodeId end = terminator(fn, block), call = fn->nodes[end].previous;
    if (node_op(fn, call) != OP_CALL)
        return (LastCall){0};
    Edge exit = {0};
    if (node_op(fn, end) == OP_JUMP) {
        exit = skip_empty_blocks(fn, edge_target(fn, block, 0));
        end = after_phis(fn, exit.block).before;
    }
    if (node_op(fn, end) != OP_RETURN || operand_count(fn, end) > 1)
        return (LastCall){0};
    NodeId result = operand_count(fn, end) ? operand(fn, end, 0) : NO_NODE;
    if (result && exit.block && fn->nodes[result].block == exit.block)
        return (LastCall){call, operand(fn, result, exit.index)};
    /* A floating result might depend on the exit's phis. */
    return !exit.block || !result || result == call ? (LastCall){call, result} : (LastCall){0};
}

bool mark_tail_calls(Function *fn, Arena scratch)
{
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        LastCall last = find_last_call(fn, block);
        if (!last.call || (last.result && last.result != last.call))
            continue;
        if (!has_changed && (fn->module->target->has_waves || !is_frame_private(fn, scratch)))
            return false;
        has_changed = true;
        fn->nodes[last.call].flags |= FLAG_TAIL;
        fn->position = fn->nodes[last.call].position;
        remove_terminator(fn, block);
        fn->cursor = at_end(block);
        build_return(fn, &last.result, last.result != NO_NODE);
    }
    if (has_changed)
        remove_unreachable_blocks(fn, scratch);
    return has_changed;
}

/* ---- Tail recursion ---- */

/* For `return x + f(...)` and the like, the x; the operation can be done on the way in. */
static NodeId accumulated_operand(const Function *fn, LastCall last)
{
    Opcode op = node_op(fn, last.result);
    if ((op != OP_ADD && op != OP_MUL) || !has_one_use(fn, last.call) || !has_one_use(fn, last.result))
        return NO_NODE;
    NodeId left = operand(fn, last.result, 0), right = operand(fn, last.result, 1);
    return left == last.call ? right : right == last.call ? left : NO_NODE;
}

static bool can_become_loop(const Function *fn)
{
    const Signature *signature = function_signature(fn);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & (PASS_BY_VALUE | PASS_NO_ALIAS))
            return false;
    return !signature->is_variadic && has_final_definition(fn->module, fn->symbol) && !fn->module->target->has_waves;
}

static NodeId build_loop_phi(Function *fn, BlockId header, NodeId first)
{
    NodeId phi = build_phi(fn, header, node_type(fn, first));
    append_operand(fn, phi, first);
    return phi;
}

/* Moves the body to a new block, with a phi in place of each parameter, and then one for the running result. */
static BlockId open_loop(Function *fn, NodeId *phis, Opcode accumulation)
{
    const Signature *signature = function_signature(fn);
    BlockId header = split_block(fn, fn->blocks[ENTRY_BLOCK].first);
    fn->cursor = at_end(ENTRY_BLOCK);
    build_jump(fn, header);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        phis[i] = build_phi(fn, header, signature->parameters[i].type);
        replace_node(fn, build_parameter(fn, i), phis[i]);
        append_operand(fn, phis[i], build_parameter(fn, i));
    }
    if (accumulation)
        phis[signature->parameter_count] =
            build_loop_phi(fn, header, build_integer(fn, signature->results[0].type, accumulation == OP_MUL));
    return header;
}

bool turn_tail_recursion_into_loop(Function *fn, Arena scratch)
{
    List(LastCall) calls = {0};
    Opcode accumulation = OP_NONE;
    FOR_EACH_BLOCK (fn, block) {
        LastCall last = find_last_call(fn, block);
        if (!last.call || direct_callee(fn, last.call) != fn->symbol ||
            fn->nodes[last.call].immediate != symbol_at(fn->module, fn->symbol)->signature)
            continue;
        bool accumulates = last.result && last.result != last.call;
        if (accumulates &&
            (!accumulated_operand(fn, last) || (accumulation && accumulation != node_op(fn, last.result))))
            continue;
        accumulation = accumulates ? node_op(fn, last.result) : accumulation;
        list_push(&scratch, &calls, last);
    }
    if (calls.count == 0 || !can_become_loop(fn) || !is_frame_private(fn, scratch))
        return false;

    FoldHook *fold = fn->fold;
    fn->fold = NULL; /* it must not see the phis before they have all their operands */
    uint32_t count = function_signature(fn)->parameter_count;
    NodeId *phis = arena_raw_array(&scratch, NodeId, count + 1);
    BlockId header = open_loop(fn, phis, accumulation);
    for (uint32_t i = 0; i < calls.count; i++) {
        LastCall last = {calls.items[i].call, resolve(fn, calls.items[i].result)};
        BlockId block = fn->nodes[last.call].block;
        for (uint32_t j = 0; j < count; j++)
            append_operand(fn, phis[j], operand(fn, last.call, j + 1));
        if (accumulation)
            append_operand(fn, phis[count],
                           last.result == last.call
                               ? phis[count]
                               : build_binary(fn, accumulation, phis[count], accumulated_operand(fn, last)));
        remove_terminator(fn, block);
        fn->cursor = at_end(block);
        build_jump(fn, header);
        if (fn->nodes[last.call].use_count > 0)
            replace_node(fn, last.call, build_poison(fn, node_type(fn, last.call)));
        else
            delete_node(fn, last.call);
    }
    FOR_EACH_BLOCK (fn, block) {
        NodeId end = terminator(fn, block);
        if (accumulation && node_op(fn, end) == OP_RETURN)
            set_operand(fn, end, 0, build_binary(fn, accumulation, phis[count], operand(fn, end, 0)));
    }
    fn->fold = fold;
    remove_unreachable_blocks(fn, scratch);
    return true;
}
