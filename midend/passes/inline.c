/* Inlining. Callees have been simplified already, so their sizes are close to the truth. A call is inlined when the
 * body, less the call and what constant arguments will fold, is small for the place it is called from; or when it is
 * the last call of a function that can then go. Linear in the code that it makes. */
#include "analysis/flow.h"
#include "passes/clone.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/program.h"

/* Sizes are in instructions. */
enum {
    PLAIN_GROWTH = 12,
    LEAF_GROWTH = 26,
    HINTED_GROWTH = 60,
    LOOP_FACTOR = 2,
    WAVE_FACTOR = 6,
    MAX_LAST_CALL_SIZE = 600,
    MAX_CALLER_SIZE = 12000,
    MAX_REVEALING_SIZE = 4 * MAX_CALLER_SIZE, /* an always_inline function may be handed its own address */
    MAX_ADDED_FRAME = 1024,                   /* bytes, which a recursive caller pays at every level */
    MAX_ROUNDS = 8,
};

/* ---- Summaries ---- */

static unsigned constant_bonus(const Function *fn, NodeId id, unsigned depth)
{
    unsigned bonus = 0;
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        Opcode op = node_op(fn, user);
        bool folds = !is_pinned(fn, user) && (operand_count(fn, user) == 1 || is_constant(fn, operand(fn, user, 1)));
        if (op == OP_BRANCH)
            bonus += 6;
        else if (op == OP_SWITCH)
            bonus += 4 * successor_count(fn, fn->nodes[user].block);
        else if ((op == OP_CALL && use_index(fn, use) == 0) ||
                 operation_of(fn->module, op)->operation_class == CLASS_TRAPPING)
            bonus += 12;
        else if (op == OP_SELECT && use_index(fn, use) == 0)
            bonus += 2;
        else if (folds && depth < 3)
            bonus += 1 + constant_bonus(fn, user, depth + 1);
    }
    return bonus;
}

static unsigned slot_bonus(const Function *fn, NodeId id, unsigned depth)
{
    unsigned bonus = 0;
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        if (node_op(fn, user) == OP_PTRADD && depth == 0 && is_constant(fn, operand(fn, user, 1)))
            bonus += slot_bonus(fn, user, 1);
        else if (node_op(fn, user) == OP_LOAD || node_op(fn, user) == OP_STORE)
            bonus += 2;
    }
    return bonus;
}

static uint8_t saturate(unsigned value) { return value > UINT8_MAX ? UINT8_MAX : (uint8_t)value; }

void summarise_for_inlining(Summary *summary, Function *fn, Arena scratch)
{
    const Symbol *symbol = symbol_at(fn->module, fn->symbol);
    bool is_forced = symbol->flags & SYMBOL_ALWAYS_INLINE;
    summary->size = summary->frame_size = 0;
    summary->has_calls = summary->has_tight_loop = false;
    summary->can_inline =
        !(symbol->flags & (SYMBOL_NO_INLINE | SYMBOL_RETURNS_TWICE)) && !function_signature(fn)->is_kernel &&
        (is_forced || symbol->linkage == LINKAGE_INLINE_ONLY || has_final_definition(fn->module, fn->symbol));
    for (NodeId id = 1; id < fn->node_count; id++) {
        const Node *node = &fn->nodes[id];
        if (node->op == OP_NONE)
            continue;
        summary->size += node_size(fn, id);
        if (node->op == OP_CALL) {
            SymbolId callee = direct_callee(fn, id);
            uint32_t flags = symbol_at(fn->module, callee)->flags;
            summary->has_calls = true;
            summary->can_inline &= callee != fn->symbol && !(flags & SYMBOL_RETURNS_TWICE);
        } else if (node->op == OP_SLOT) {
            summary->frame_size += fn->slots.items[node->immediate].size;
        } else if (node->op == OP_PARAMETER && node->immediate < MAX_WEIGHED_PARAMETERS) {
            summary->constant_bonuses[node->immediate] = saturate(constant_bonus(fn, id, 0));
            summary->slot_bonuses[node->immediate] = saturate(slot_bonus(fn, id, 0));
        } else if (node->op == OP_ALLOCA || node->op == OP_FRAME_ADDRESS || node->op == OP_RETURN_ADDRESS) {
            summary->has_dynamic_frame |= node->op == OP_ALLOCA;
            summary->can_inline &= is_forced;
        } else if (node->op == OP_VA_START) {
            summary->can_inline = false;
        }
    }
    const Flow *flow = flow_of(fn, scratch);
    for (LoopId id = 1; id < flow->loop_count; id++)
        summary->has_tight_loop |= flow->loops[id].end - flow->loops[id].start == 1;
}

/* ---- Deciding ---- */

typedef struct {
    Function *fn;
    const Program *program;
    Arena *arena;
    Cloner cloner;
    uint32_t size;
    NodeList revealed; /* copied calls that deserve a decision of their own */
} Inliner;

static uint32_t expected_saving(const Function *fn, NodeId call, const Summary *callee)
{
    uint32_t bonus = 0;
    for (uint32_t i = 0; i + 1 < operand_count(fn, call) && i < MAX_WEIGHED_PARAMETERS; i++) {
        Opcode op = node_op(fn, operand(fn, call, i + 1));
        if (op == OP_CONSTANT || op == OP_GLOBAL)
            bonus += callee->constant_bonuses[i];
        else if (op == OP_SLOT)
            bonus += callee->slot_bonuses[i];
    }
    return node_size(fn, call) + (bonus < callee->size * 3 / 4 ? bonus : callee->size * 3 / 4);
}

static uint32_t allowed_growth(Inliner *inliner, NodeId call, const Symbol *symbol, const Summary *callee)
{
    Function *fn = inliner->fn;
    BlockId block = fn->nodes[call].block;
    if (fn->module->options->optimises_for_size || is_cold_block(fn, block) ||
        (symbol->flags | symbol_at(fn->module, fn->symbol)->flags) & SYMBOL_COLD)
        return 0;
    uint32_t growth = symbol->flags & SYMBOL_INLINE_HINT ? HINTED_GROWTH
                      : callee->has_calls                ? PLAIN_GROWTH
                                                         : LEAF_GROWTH;
    /* A loop of one block may yet grow when it is vectorised, and an exported function keeps its own copy. */
    if (callee->has_tight_loop && !(symbol->flags & SYMBOL_INLINE_HINT) &&
        !is_droppable(fn->module, direct_callee(fn, call)))
        growth = 0;
    /* Where lanes run in waves a call costs hundreds of registers their freedom. */
    if (fn->module->target->has_waves)
        return growth * WAVE_FACTOR;
    return loop_depth(flow_of(fn, *inliner->arena), block) > 0 ? growth * LOOP_FACTOR : growth;
}

bool suits_last_call(const Program *program, SymbolId id)
{
    const Symbol *symbol = symbol_at(program->module, id);
    const Summary *summary = &program->summaries[id];
    return summary->can_inline && is_droppable(program->module, id) && symbol->linkage != LINKAGE_INLINE_ONLY &&
           !(symbol->flags & SYMBOL_COLD) && summary->size <= MAX_LAST_CALL_SIZE &&
           summary->frame_size <= MAX_ADDED_FRAME;
}

static bool pays_to_inline(Inliner *inliner, NodeId call, SymbolId id)
{
    const Function *fn = inliner->fn;
    const Summary *callee = &inliner->program->summaries[id];
    uint32_t saving = expected_saving(fn, call, callee);
    if (callee->size <= node_size(fn, call))
        return true;
    /* A body that will itself be copied everywhere leaves the choice to each copy. */
    if (symbol_at(fn->module, fn->symbol)->flags & SYMBOL_ALWAYS_INLINE || inliner->size > MAX_CALLER_SIZE ||
        callee->frame_size > MAX_ADDED_FRAME)
        return false;
    if (callee->referrer_count == 0 && has_one_use(fn, operand(fn, call, 0)) && suits_last_call(inliner->program, id))
        return true;
    return callee->size <= saving + allowed_growth(inliner, call, symbol_at(fn->module, id), callee);
}

static bool are_passed_alike(const Parameter *first, const Parameter *second, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (first[i].type != second[i].type || first[i].size != second[i].size ||
            (first[i].flags ^ second[i].flags) & ~PASS_NO_ALIAS)
            return false;
    return true;
}

static bool fits_call(const Function *fn, NodeId call, SignatureId id)
{
    const Signature *own = signature_at(fn->module, id);
    const Signature *called = signature_at(fn->module, (SignatureId)fn->nodes[call].immediate);
    return own->fixed_count == called->fixed_count && own->result_count == called->result_count &&
           are_passed_alike(own->parameters, called->parameters, own->fixed_count) &&
           are_passed_alike(own->results, called->results, own->result_count);
}

static bool should_inline(Inliner *inliner, NodeId call)
{
    const Function *fn = inliner->fn;
    SymbolId id = direct_callee(fn, call);
    const Symbol *symbol = symbol_at(fn->module, id);
    if (!symbol->body || !inliner->program->summaries[id].can_inline || !fits_call(fn, call, symbol->signature))
        return false;
    bool is_forced = symbol->flags & SYMBOL_ALWAYS_INLINE;
    if (symbol->features & ~symbol_at(fn->module, fn->symbol)->features) {
        if (is_forced)
            report_fatal(fn->module->diagnostics, fn->nodes[call].position,
                         "'%s' needs processor features that '%s' is not compiled for", symbol_name(fn->module, id),
                         symbol_name(fn->module, fn->symbol));
        return false;
    }
    return is_forced || (inliner->program->inlines_freely && pays_to_inline(inliner, call, id));
}

/* ---- Copying ---- */

static const NodeId *pass_arguments(Inliner *inliner, NodeId call, const Signature *signature)
{
    Function *fn = inliner->fn;
    NodeId *arguments = arena_raw_array(inliner->arena, NodeId, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Parameter parameter = signature->parameters[i];
        arguments[i] = operand(fn, call, i + 1);
        if (parameter.flags & PASS_BY_VALUE) {
            NodeId slot =
                build_cast(fn, OP_SPACECAST, parameter.type, build_slot(fn, parameter.size, parameter.alignment));
            NodeId operands[] = {slot, arguments[i], build_integer(fn, TYPE_I64, parameter.size)};
            build_access(fn, OP_MEMCPY, TYPE_VOID, aligned_access(1), operands, 3);
            arguments[i] = slot;
        }
    }
    return arguments;
}

static NodeId returned_value(Inliner *inliner, NodeId result, BlockId after)
{
    Function *fn = inliner->fn;
    uint32_t index = node_op(fn, result) == OP_RESULT ? (uint32_t)fn->nodes[result].immediate : 0;
    if (inliner->cloner.returning_blocks.count == 0)
        return build_poison(fn, node_type(fn, result));
    NodeId phi = build_phi(fn, after, node_type(fn, result));
    for (uint32_t i = 0; i < inliner->cloner.returning_blocks.count; i++)
        append_operand(fn, phi, operand(fn, terminator(fn, inliner->cloner.returning_blocks.items[i]), index));
    return remove_phi_if_trivial(fn, phi);
}

static void reveal_calls(Inliner *inliner, const Function *callee)
{
    bool is_forced = symbol_at(callee->module, callee->symbol)->flags & SYMBOL_ALWAYS_INLINE;
    FOR_EACH_BLOCK (callee, block) {
        FOR_EACH_NODE (callee, block, id) {
            bool is_open = node_op(callee, id) == OP_CALL && (is_forced || !direct_callee(callee, id));
            if (is_open && copy_made_of(&inliner->cloner, id))
                list_push(inliner->arena, &inliner->revealed, copy_made_of(&inliner->cloner, id));
        }
    }
}

/* The callee's arrays come to lie in the caller's frame. */
static void inherit_stack_protector(const Inliner *inliner, SymbolId id)
{
    const Summary *callee = &inliner->program->summaries[id];
    Symbol *caller = symbol_at(inliner->fn->module, inliner->fn->symbol);
    if ((callee->frame_size > 0 || callee->has_dynamic_frame) && !(caller->flags & SYMBOL_NO_STACK_PROTECTOR))
        caller->flags |= symbol_at(inliner->fn->module, id)->flags & SYMBOL_STACK_PROTECTOR;
}

/* The call starts a block, and `before` jumps to it. */
static void inline_call(Inliner *inliner, NodeId call, BlockId before)
{
    Function *fn = inliner->fn;
    SymbolId id = direct_callee(fn, call);
    Function *callee = symbol_at(fn->module, id)->body;
    BlockId after = fn->nodes[call].block;
    remove_terminator(fn, before);
    fn->cursor = at_end(before);
    fn->position = fn->nodes[call].position;
    Type stack = pointer_in_space(fn->module, fn->module->target->stack_space);
    NodeId saved =
        inliner->program->summaries[id].has_dynamic_frame ? build_leaf(fn, OP_STACK_SAVE, stack, 0) : NO_NODE;
    clone_function(&inliner->cloner, callee, pass_arguments(inliner, call, function_signature(callee)));
    if (inliner->size <= MAX_REVEALING_SIZE)
        reveal_calls(inliner, callee);
    inherit_stack_protector(inliner, id);

    while (node_op(fn, fn->nodes[call].next) == OP_RESULT)
        replace_node(fn, fn->nodes[call].next, returned_value(inliner, fn->nodes[call].next, after));
    build_before(fn, call);
    if (saved)
        BUILD(fn, OP_STACK_RESTORE, TYPE_VOID, saved);
    if (fn->nodes[call].use_count > 0)
        replace_node(fn, call, returned_value(inliner, call, after));
    else
        delete_node(fn, call);
    for (uint32_t i = 0; i < inliner->cloner.returning_blocks.count; i++) {
        BlockId block = inliner->cloner.returning_blocks.items[i];
        remove_terminator(fn, block);
        fn->cursor = at_end(block);
        build_jump(fn, after);
    }
}

/* Blocks are cut from the back, so that no node moves twice, and calls inlined from the front, so that a constant
 * result reaches the next call's copy. */
static bool inline_chosen(Inliner *inliner, NodeList calls)
{
    Function *fn = inliner->fn;
    uint32_t count = 0;
    for (uint32_t i = 0; i < calls.count; i++) {
        if (node_op(fn, calls.items[i]) == OP_CALL && should_inline(inliner, calls.items[i])) {
            inliner->size += inliner->program->summaries[direct_callee(fn, calls.items[i])].size;
            calls.items[count++] = calls.items[i];
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        BlockId before = fn->nodes[calls.items[i]].block, after = split_block(fn, calls.items[i]);
        fn->cursor = at_end(before);
        build_jump(fn, after);
    }
    for (uint32_t i = 0; i < count; i++)
        inline_call(inliner, calls.items[i], predecessor(fn, fn->nodes[calls.items[i]].block, 0));
    if (count > 0)
        remove_unreachable_blocks(fn, *inliner->arena);
    return count > 0;
}

bool inline_calls(Function *fn, const Program *program, Arena scratch)
{
    Inliner inliner = {fn, program, &scratch, {.fn = fn, .arena = &scratch}, fn->node_count / 2, {0}};
    FOR_EACH_BLOCK (fn, block)
        FOR_EACH_NODE (fn, block, id)
            if (node_op(fn, id) == OP_CALL)
                list_push(&scratch, &inliner.revealed, id);
    unsigned round = 0;
    for (; round < MAX_ROUNDS; round++) {
        NodeList calls = inliner.revealed;
        inliner.revealed = (NodeList){0};
        if (!inline_chosen(&inliner, calls))
            break;
    }
    return round > 0;
}
