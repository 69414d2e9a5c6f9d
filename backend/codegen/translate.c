/* From the scheduled graph to machine code. It goes from the last node to the first, so that by the time it reaches a
 * node it knows whether anything still wants its value. Phis become copies at the ends of their predecessors. */
#include "codegen/steps.h"

#include <assert.h>

typedef struct Translation {
    Schedule schedule;
    Frequencies frequencies;
    MachineBlock **blocks; /* by BlockId */
    Value *values;         /* by NodeId */
    bool *is_passed;       /* by NodeId: it has had its turn */
    Table handed;          /* by NodeId */
    uint32_t *epochs;      /* by NodeId: changes at each block, and after each node that may write memory */
    uint32_t epoch;        /* of the node being translated */
    List(NodeId) parameters;
} Translation;

const Schedule *schedule_of(const MachineFunction *mf) { return &mf->translation->schedule; }
MachineBlock *machine_block_of(const MachineFunction *mf, BlockId block) { return mf->translation->blocks[block]; }
bool is_wanted(const MachineFunction *mf, NodeId id) { return mf->translation->values[id] != NO_VALUE; }

bool can_sink_load(const MachineFunction *mf, NodeId load)
{
    return mf->translation->epochs[load] == mf->translation->epoch && !has_effect(mf->fn, load);
}

bool hand_over(MachineFunction *mf, NodeId id, NodeId earlier)
{
    Translation *translation = mf->translation;
    BlockId block = translation->schedule.block_of[earlier];
    if (!block || translation->is_passed[earlier] || handed_to(mf, earlier) ||
        !dominates(mf->fn->flow, block, mf->block->source) ||
        translation->blocks[block]->frequency > 4 * mf->block->frequency)
        return false;
    *table_slot(mf->arena, &translation->handed, earlier) = id;
    value_of(mf, earlier);
    return true;
}

NodeId handed_to(const MachineFunction *mf, NodeId id) { return table_get(&mf->translation->handed, id); }

Value value_of(MachineFunction *mf, NodeId id)
{
    if (!mf->translation->values[id])
        mf->translation->values[id] = create_value(mf, mf->backend->register_class(mf, id));
    return mf->translation->values[id];
}

static bool is_made_afresh(MachineFunction *mf, NodeId id)
{
    return node_op(mf->fn, id) == OP_POISON || (mf->backend->is_cheap && mf->backend->is_cheap(mf, id));
}

static void compute_into(MachineFunction *mf, NodeId id, Value result)
{
    if (node_op(mf->fn, id) == OP_POISON)
        EMIT(mf, MACHINE_UNDEFINED, TYPE_VOID, writing(result));
    else
        mf->backend->translate(mf, id, result);
}

Value fresh_value_of(MachineFunction *mf, NodeId id)
{
    if (!is_made_afresh(mf, id))
        return value_of(mf, id);
    Value value = create_value(mf, mf->backend->register_class(mf, id));
    compute_into(mf, id, value);
    return value;
}

Value result_value(MachineFunction *mf, NodeId id, uint32_t index)
{
    const Function *fn = mf->fn;
    if (node_type(fn, id) != TYPE_TUPLE)
        return index ? NO_VALUE : mf->translation->values[id];
    FOR_EACH_USE (fn, id, use)
        if (fn->nodes[fn->uses[use].user].immediate == index)
            return mf->translation->values[fn->uses[use].user];
    return NO_VALUE;
}

Value parameter_value(MachineFunction *mf, uint32_t index)
{
    const Translation *translation = mf->translation;
    return index < translation->parameters.count ? translation->values[translation->parameters.items[index]] : NO_VALUE;
}

typedef struct {
    NodeId phi, source;
    uint32_t reader_count; /* copies not yet made that read the phi's old value */
    uint32_t source_copy;  /* plus one: the copy that writes `source`, if that is a phi of the same block */
    Value saved;           /* the phi's old value, set aside to break a cycle */
} PhiCopy;

static void emit_phi_copies_from(MachineFunction *mf, PhiCopy *copies, PhiCopy *copy)
{
    while (copy && copy->source && (!copy->reader_count || copy->saved)) {
        PhiCopy *next = copy->source_copy ? &copies[copy->source_copy - 1] : NULL;
        Value from = next && next->saved ? next->saved : value_of(mf, copy->source);
        EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(value_of(mf, copy->phi)), reading(from));
        copy->source = NO_NODE;
        if (next)
            next->reader_count--;
        copy = next;
    }
}

static NodeId phi_source(const MachineFunction *mf, NodeId phi, Edge edge)
{
    NodeId source = operand(mf->fn, phi, edge.index);
    return mf->backend->look_through ? mf->backend->look_through(mf, source) : source;
}

/* The copies of one edge happen at once, so each waits for those that read what it overwrites. */
static void emit_phi_copies(MachineFunction *mf, Edge edge, uint32_t *copy_of, Arena scratch)
{
    const Function *fn = mf->fn;
    List(PhiCopy) copies = {0};
    FOR_EACH_PHI (fn, edge.block, phi) {
        NodeId source = phi_source(mf, phi, edge);
        bool is_copied = source != phi && !is_made_afresh(mf, source);
        if (is_copied)
            list_push(&scratch, &copies, (PhiCopy){.phi = phi, .source = source});
        copy_of[phi] = is_copied ? copies.count : 0;
    }
    for (PhiCopy *copy = copies.items; copy < copies.items + copies.count; copy++) {
        if (node_op(fn, copy->source) == OP_PHI && fn->nodes[copy->source].block == edge.block)
            copy->source_copy = copy_of[copy->source];
        if (copy->source_copy)
            copies.items[copy->source_copy - 1].reader_count++;
    }
    for (uint32_t i = 0; i < copies.count; i++)
        emit_phi_copies_from(mf, copies.items, &copies.items[i]);
    for (PhiCopy *copy = copies.items; copy < copies.items + copies.count; copy++) {
        if (copy->source) {
            copy->saved = create_value(mf, class_of(mf, value_of(mf, copy->phi)));
            EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(copy->saved), reading(value_of(mf, copy->phi)));
            emit_phi_copies_from(mf, copies.items, copy);
        }
    }
    FOR_EACH_PHI (fn, edge.block, phi)
        if (is_made_afresh(mf, phi_source(mf, phi, edge)))
            compute_into(mf, phi_source(mf, phi, edge), value_of(mf, phi));
}

static void translate_node(MachineFunction *mf, MachineBlock *block, NodeId id)
{
    Translation *translation = mf->translation;
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    if (op == OP_PARAMETER) {
        while (translation->parameters.count <= fn->nodes[id].immediate)
            list_push(mf->arena, &translation->parameters, NO_NODE);
        translation->parameters.items[fn->nodes[id].immediate] = id;
    }
    if (op == OP_PARAMETER || op == OP_PHI || op == OP_RESULT || op == OP_JUMP || op == OP_UNREACHABLE)
        return;
    bool is_needed =
        translation->values[id] || (is_pinned(fn, id) && (node_type(fn, id) == TYPE_TUPLE || has_effect(fn, id)));
    translation->is_passed[id] = true;
    if (!is_needed)
        return;
    insert_at(mf, block, block->first);
    mf->position = fn->nodes[id].position;
    translation->epoch = translation->epochs[id];
    compute_into(mf, id, translation->values[id]);
}

static void translate_block(MachineFunction *mf, MachineBlock *block, uint32_t *copy_of, Arena scratch)
{
    const Function *fn = mf->fn;
    const Schedule *schedule = schedule_of(mf);
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Edge edge = fn->blocks[block->source].successors.items[i];
        if (node_op(fn, fn->blocks[edge.block].first) != OP_PHI)
            continue;
        assert(block->successors.count == 1 || !block->successors.items[i]->source);
        insert_at(mf, block->successors.count > 1 ? block->successors.items[i] : block, NULL);
        mf->position = NO_POSITION;
        mf->translation->epoch = 0;
        emit_phi_copies(mf, edge, copy_of, scratch);
    }
    for (uint32_t i = schedule->end[block->source], start = schedule->start[block->source]; i-- > start;)
        translate_node(mf, block, schedule->nodes[i]);
}

static void create_blocks(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    Translation *translation = mf->translation;
    const Flow *flow = flow_of(fn, scratch);
    translation->blocks = arena_array(mf->arena, MachineBlock *, fn->block_count);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        MachineBlock *block = create_machine_block(mf, translation->frequencies.of_block[flow->order[i]]);
        block->source = flow->order[i];
        translation->blocks[block->source] = block;
        list_push(mf->arena, &mf->blocks, block);
    }
    number_blocks(mf);
    for (uint32_t i = 0; i < flow->order_count; i++)
        for (uint32_t k = 0; k < successor_count(fn, flow->order[i]); k++)
            connect_blocks(mf, mf->blocks.items[i], translation->blocks[successor(fn, flow->order[i], k)]);
    split_critical_edges(mf, scratch);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        const MachineBlocks *successors = &translation->blocks[flow->order[i]]->successors;
        for (uint32_t k = 0; k < successors->count; k++)
            if (!successors->items[k]->source)
                successors->items[k]->frequency = translation->frequencies.of_edges[flow->order[i]][k];
    }
}

static void number_epochs(const Function *fn, Translation *translation)
{
    uint32_t epoch = 1;
    for (uint32_t i = 0; i < translation->schedule.node_count; i++) {
        NodeId id = translation->schedule.nodes[i];
        translation->epochs[id] = epoch;
        epoch += is_pinned(fn, id) && has_effect(fn, id);
    }
}

void translate_function(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    Translation *translation = mf->translation = arena_new(mf->arena, Translation);
    translation->frequencies = estimate_frequencies(fn, mf->arena);
    /* A wave often runs every arm of a branch, so there sharing always pays. */
    bool weighs_paths = fn->module->options->optimisation_level > 0 && !fn->module->target->has_waves;
    translation->schedule = schedule_function(
        fn, mf->arena,
        (ScheduleOptions){mf->backend->stays_late, mf, weighs_paths ? translation->frequencies.of_block : NULL});
    translation->values = arena_array(mf->arena, Value, fn->node_count);
    translation->is_passed = arena_array(mf->arena, bool, fn->node_count);
    translation->epochs = arena_array(mf->arena, uint32_t, fn->node_count);
    number_epochs(fn, translation);
    list_reserve(mf->arena, &mf->values, translation->schedule.node_count);
    for (uint32_t i = 0; i < fn->slots.count; i++)
        create_frame_slot(mf, fn->slots.items[i].size, fn->slots.items[i].alignment);
    create_blocks(mf, scratch);
    if (mf->backend->before_translation)
        mf->backend->before_translation(mf, scratch);

    uint32_t *copy_of = arena_raw_array(&scratch, uint32_t, fn->node_count);
    for (uint32_t i = mf->blocks.count; i--;)
        if (mf->blocks.items[i]->source)
            translate_block(mf, mf->blocks.items[i], copy_of, scratch);
    insert_at(mf, mf->blocks.items[0], mf->blocks.items[0]->first);
    mf->position = symbol_at(fn->module, fn->symbol)->position;
    mf->backend->translate_entry(mf);
}
