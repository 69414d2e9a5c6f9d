/* What is left to do for spilled values after the walk, which stores a value only when it is about to lose its
 * register. Where those stores run more often than its definitions, it is stored at each definition instead. Values
 * whose lives do not overlap then share slots. */
#include "allocate/allocator.h"

static bool is_stored_early(const Life *life) { return life->store_weight > life->write_weight; }

static void move_stores(Allocator *allocator, MachineBlock *block, const bool *is_early)
{
    for (Instruction *instruction = block->first, *next; instruction; instruction = next) {
        next = instruction->next;
        if (instruction->op == MACHINE_SPILL && is_early[instruction->operands[0].value])
            unlink_instruction(block, instruction);
        if (instruction->flags & IS_INSERTED)
            continue;
        insert_at(allocator->mf, block, next);
        allocator->mf->position = instruction->position;
        FOR_EACH_OPERAND (instruction, operand)
            if (operand->flags & WRITES && names_value(operand) && is_early[operand->value] &&
                operand->displacement != DIES)
                emit_store(allocator, operand->value, (int)register_index(operand->reg) - operand->part);
    }
}

static void store_early(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    bool *is_early = NULL;
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        if (is_stored_early(&allocator->lives[allocator->values.items[i]])) {
            is_early = is_early ? is_early : arena_array(allocator->arena, bool, mf->values.count);
            is_early[allocator->values.items[i]] = true;
        }
    }
    /* Nothing can follow a branch. */
    for (uint32_t i = 0; is_early && i < mf->blocks.count; i++) {
        Instruction *last = mf->blocks.items[i]->last;
        if (last && last->flags & IS_BRANCH)
            FOR_EACH_OPERAND (last, operand)
                if (operand->flags & WRITES && names_value(operand))
                    is_early[operand->value] = false;
    }
    for (uint32_t i = 0; is_early && i < mf->blocks.count; i++)
        move_stores(allocator, mf->blocks.items[i], is_early);
}

/* The first 64 slots, which are the ones that get shared. */
typedef struct {
    Timeline timeline;
    uint32_t slots[64];
    unsigned count;
} SlotPool;

static uint32_t take_slot(Allocator *allocator, SlotPool *pool, unsigned bytes, const Spans *spans, unsigned list_count)
{
    MachineFunction *mf = allocator->mf;
    if (!pool->timeline.level_count)
        pool->timeline = create_timeline(allocator->arena, allocator->point_count);
    uint64_t taken = allocator->returns_twice ? UINT64_MAX : 0;
    for (const Spans *list = spans; list < spans + list_count; list++)
        for (uint32_t i = 0; i < list->count; i++)
            taken |= taken_between(&pool->timeline, list->items[i].from, list->items[i].to);

    unsigned index = 0;
    while (index < pool->count && (taken >> index & 1 || mf->slots.items[pool->slots[index]].size != bytes))
        index++;
    if (index == pool->count) {
        unsigned alignment = bytes & -bytes;
        uint32_t slot = create_frame_slot(mf, bytes, alignment < 16 ? alignment : 16);
        mf->slots.items[slot].is_spill = true;
        mf->slots.items[slot].bank = allocator->bank;
        if (index == COUNT_OF(pool->slots))
            return slot;
        pool->slots[pool->count++] = slot;
    }
    for (const Spans *list = spans; list < spans + list_count; list++)
        for (uint32_t i = 0; i < list->count; i++)
            mark_timeline(&pool->timeline, list->items[i].from, list->items[i].to, (uint64_t)1 << index);
    return pool->slots[index];
}

void settle_spills(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    store_early(allocator);
    SlotPool pool = {0};
    for (uint32_t i = 0; i < allocator->webs.count; i++) {
        const Web *web = allocator->webs.items[i];
        uint32_t shared = UINT32_MAX;
        for (Value member = web->first_member; member; member = allocator->lives[member].next_member) {
            const Life *life = &allocator->lives[member];
            if (!life->needs_slot)
                continue;
            if (!uses_slot_of_web(allocator, member)) {
                mf->values.items[member].slot =
                    take_slot(allocator, &pool, class_of(mf, member).bytes, &life->spans, 1);
                continue;
            }
            if (shared == UINT32_MAX)
                shared = take_slot(allocator, &pool, web->register_class.bytes, web->spans, web->register_class.width);
            mf->values.items[member].slot = shared;
        }
    }
}
