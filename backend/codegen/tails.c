/* Shares the instructions with which several blocks end, where the blocks go on to the same place or to none. Runs on
 * allocated code, and leaves the predecessor lists stale. A block is compared with just one other for each tail that it
 * comes to share, so the cost is linear. */
#include "codegen/steps.h"

typedef struct {
    MachineFunction *mf;
    Arena *scratch;
    Table owners;         /* by destination and last instruction: the index of a block that ends so, plus one */
    MachineBlocks blocks; /* the old ones and then the tails */
    List(uint32_t) after; /* by index: that of the block that is to stand next, or 0 */
} Merger;

static bool is_same_operand(const MachineFunction *mf, const MachineOperand *first, const MachineOperand *second)
{
    if (first->kind != second->kind || first->modifiers != second->modifiers || first->part != second->part ||
        (first->flags ^ second->flags) & IS_TIED)
        return false;
    if (first->kind != OPERAND_REGISTER && first->kind != OPERAND_SPILLED)
        return first->immediate == second->immediate;
    bool is_same_place = first->kind == OPERAND_REGISTER
                             ? first->reg == second->reg && first->width == second->width
                             : spill_slot(mf, first->value) == spill_slot(mf, second->value);
    return is_same_place && class_of(mf, first->value).bytes == class_of(mf, second->value).bytes;
}

static bool is_same_instruction(const MachineFunction *mf, const Instruction *first, const Instruction *second)
{
    if (first->op != second->op || first->type != second->type || first->detail != second->detail ||
        first->operand_count != second->operand_count)
        return false;
    for (unsigned i = 0; i < first->operand_count; i++)
        if (!is_same_operand(mf, &first->operands[i], &second->operands[i]))
            return false;
    return true;
}

static uint64_t key_of(const MachineBlock *block)
{
    enum { MOST_SKIPPED = 4 };
    const MachineBlock *next = block->successors.count ? block->successors.items[0] : NULL;
    for (unsigned i = 0; i < MOST_SKIPPED && next && !next->first && next->successors.count == 1; i++)
        next = next->successors.items[0];
    uint64_t hash = block->last->op;
    FOR_EACH_OPERAND (block->last, operand)
        if (operand->kind != OPERAND_SPILLED)
            hash = hash_step(hash, operand->kind == OPERAND_REGISTER ? operand->reg : (uint64_t)operand->immediate);
    return pair_key(next ? next->index + 1 : 0, (uint32_t)(hash_step(hash, 0) >> 32));
}

/* Ends a block before `first`, and makes it go on to `tail`. */
static void cut_off(Merger *merger, MachineBlock *block, Instruction *first, MachineBlock *tail)
{
    block->last = first->previous;
    *(block->last ? &block->last->next : &block->first) = NULL;
    block->successors = (MachineBlocks){0};
    list_push(merger->mf->arena, &block->successors, tail);
}

/* Moves the instructions from `first` on to a new block. */
static MachineBlock *split_tail(Merger *merger, MachineBlock *block, Instruction *first)
{
    MachineBlock *tail = create_machine_block(merger->mf, block->frequency);
    tail->first = first;
    tail->last = block->last;
    tail->successors = block->successors;
    tail->index = merger->blocks.count;
    cut_off(merger, block, first, tail);
    first->previous = NULL;
    uint32_t follower = merger->after.items[block->index];
    list_push(merger->scratch, &merger->blocks, tail);
    list_push(merger->scratch, &merger->after, follower);
    merger->after.items[block->index] = tail->index;
    if (block->last)
        *table_slot(merger->scratch, &merger->owners, key_of(block)) = block->index + 1;
    return tail;
}

/* Returns whether the block has handed some of its instructions over. */
static bool share_tail(Merger *merger, MachineBlock *block)
{
    enum { SHORTEST_PART = 2 };
    uint64_t key = key_of(block);
    uint32_t *entry = table_slot(merger->scratch, &merger->owners, key);
    *entry = *entry ? *entry : block->index + 1;
    MachineBlock *owner = merger->blocks.items[*entry - 1];
    Instruction *own = NULL, *other = NULL;
    unsigned length = 0;
    for (Instruction *first = block->last, *second = owner->last;
         owner != block && first && second && is_same_instruction(merger->mf, first, second);
         first = first->previous, second = second->previous, length++) {
        own = first;
        other = second;
    }
    /* Sharing only a part may cost a jump each time. */
    if (!own || (own->previous && (length < SHORTEST_PART || block->frequency > 1)))
        return false;
    bool is_tail_already = !other->previous && owner->index >= merger->mf->blocks.count;
    MachineBlock *tail = is_tail_already ? owner : split_tail(merger, owner, other);
    *table_slot(merger->scratch, &merger->owners, key) = tail->index + 1;
    tail->frequency += block->frequency;
    cut_off(merger, block, own, tail);
    return true;
}

static bool may_share(const MachineBlock *block)
{
    return block->last && (block->successors.count == 1 || (!block->successors.count && block->last->clobbers));
}

void merge_tails(MachineFunction *mf, Arena scratch)
{
    uint32_t count = mf->blocks.count;
    Merger merger = {mf, &scratch, .blocks = {mf->blocks.items, count, count},
                     .after = {arena_array(&scratch, uint32_t, count), count, count}};
    for (uint32_t i = count; --i;)
        while (may_share(mf->blocks.items[i]) && share_tail(&merger, mf->blocks.items[i]))
            continue;
    if (merger.blocks.count == count)
        return;
    mf->blocks = (MachineBlocks){0};
    list_reserve(mf->arena, &mf->blocks, merger.blocks.count);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t index = i; index || !mf->blocks.count; index = merger.after.items[index])
            mf->blocks.items[mf->blocks.count++] = merger.blocks.items[index];
    number_blocks(mf);
}
