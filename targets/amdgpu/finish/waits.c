/* Waits for memory. The hardware does not stall on a register whose load is under way, so the code must count. Each
 * wait comes as late as it can, and leaves as many operations outstanding as it can. What is outstanding flows along
 * the edges until nothing changes; an entry only ever gets younger, so that ends. */
#include "amdgpu/finish/finish.h"

/* The first two finish in order. A flat operation counts in both counters. */
typedef enum { QUEUE_VECTOR, QUEUE_LDS, QUEUE_SCALAR, QUEUE_FLAT, NO_QUEUE } Queue;

typedef struct {
    Register reg;
    uint8_t width; /* 0 stands for the queue's stores */
    uint8_t queue;
    uint8_t age; /* the operations of its queue that have been issued since, at least */
} Outstanding;

typedef List(Outstanding) OutstandingList;

typedef struct {
    unsigned vector, scalar;
} Counts;

static Queue queue_of(const Instruction *instruction)
{
    if (instruction->op == AMDGPU_BPERMUTE || instruction->op == GPU_WRITE_BACK)
        return instruction->op == AMDGPU_BPERMUTE ? QUEUE_LDS : QUEUE_VECTOR;
    if (form_of(instruction) != FORM_MEMORY)
        return NO_QUEUE;
    unsigned space = instruction->detail & MEMORY_SPACE;
    return instruction->detail & IN_SCALAR_UNIT ? QUEUE_SCALAR
           : space == SPACE_FLAT                ? QUEUE_FLAT
           : space == SPACE_LOCAL               ? QUEUE_LDS
                                                : QUEUE_VECTOR;
}

/* The greatest counts that make sure it has finished. */
static Counts counts_for(const Outstanding *operation)
{
    switch (operation->queue) {
    case QUEUE_VECTOR: return (Counts){operation->age, MAX_SCALAR_COUNT};
    case QUEUE_LDS: return (Counts){MAX_VECTOR_COUNT, operation->age};
    case QUEUE_SCALAR: return (Counts){MAX_VECTOR_COUNT, 0};
    default: return (Counts){0, 0};
    }
}

/* Loads that finish in order may follow each other into one register. A callee starts by waiting for everything. */
static bool depends_on(const Instruction *instruction, const Outstanding *operation)
{
    if (instruction->op == GPU_WAIT || instruction->op == GPU_RETURN)
        return true;
    MachineOperand loaded = physical(operation->reg, operation->width, WRITES);
    unsigned count = instruction->op == GPU_CALL ? 1 : instruction->operand_count;
    for (unsigned i = 0; i < count && operation->width; i++)
        if (registers_overlap(&instruction->operands[i], &loaded) &&
            (instruction->operands[i].flags & READS || operation->queue > QUEUE_LDS ||
             operation->queue != queue_of(instruction)))
            return true;
    return false;
}

/* Returns whether the list changed. */
static bool add_outstanding(Arena *arena, OutstandingList *list, Outstanding added)
{
    for (Outstanding *known = list->items; known < list->items + list->count; known++)
        if (known->reg == added.reg && known->width == added.width && known->queue == added.queue) {
            if (known->age <= added.age)
                return false;
            known->age = added.age;
            return true;
        }
    list_push(arena, list, added);
    return true;
}

/* Returns the wait that must come before the instruction. */
static Counts pass_instruction(Arena *arena, OutstandingList *list, const Instruction *instruction)
{
    Counts wait = {MAX_VECTOR_COUNT, MAX_SCALAR_COUNT};
    for (const Outstanding *operation = list->items; operation < list->items + list->count; operation++)
        if (depends_on(instruction, operation)) {
            Counts needed = counts_for(operation);
            wait.vector = needed.vector < wait.vector ? needed.vector : wait.vector;
            wait.scalar = needed.scalar < wait.scalar ? needed.scalar : wait.scalar;
        }
    Queue queue = queue_of(instruction);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count && instruction->op != GPU_CALL; i++) {
        Outstanding operation = list->items[i];
        Counts needed = counts_for(&operation);
        if (wait.vector <= needed.vector && wait.scalar <= needed.scalar)
            continue;
        operation.age += operation.queue == queue && queue <= QUEUE_LDS &&
                         operation.age + 1 < (queue == QUEUE_VECTOR ? MAX_VECTOR_COUNT : MAX_SCALAR_COUNT);
        list->items[kept++] = operation;
    }
    list->count = kept;
    if (queue != NO_QUEUE) {
        MachineOperand result = instruction->operand_count ? instruction->operands[MEMORY_RESULT] : (MachineOperand){0};
        add_outstanding(arena, list, (Outstanding){result.reg, result.width, queue, 0});
    }
    return wait;
}

static void pass_block(MachineFunction *mf, MachineBlock *block, OutstandingList *list, bool inserts, Arena *arena)
{
    FOR_EACH_INSTRUCTION (block, instruction) {
        Counts wait = pass_instruction(arena, list, instruction);
        if (!inserts)
            continue;
        insert_at(mf, block, instruction);
        mf->position = instruction->position;
        if (wait.vector < MAX_VECTOR_COUNT || wait.scalar < MAX_SCALAR_COUNT)
            EMIT_GPU(mf, GPU_WAIT, TYPE_VOID, 0, immediate(wait.vector), immediate(wait.scalar));
        if (instruction->op == GPU_WAIT)
            unlink_instruction(block, instruction);
    }
}

static void copy_list(Arena *arena, OutstandingList *to, const OutstandingList *from)
{
    to->count = 0;
    for (uint32_t i = 0; i < from->count; i++)
        list_push(arena, to, from->items[i]);
}

void insert_waits(MachineFunction *mf, Arena scratch)
{
    OutstandingList *on_entry = arena_array(&scratch, OutstandingList, mf->blocks.count), current = {0};
    bool *is_settled = arena_array(&scratch, bool, mf->blocks.count);
    for (bool goes_on = mf->blocks.count > 1; goes_on;) {
        goes_on = false;
        for (uint32_t i = 0; i < mf->blocks.count; i++) {
            MachineBlock *block = mf->blocks.items[i];
            if (is_settled[i])
                continue;
            is_settled[i] = true;
            copy_list(&scratch, &current, &on_entry[i]);
            pass_block(mf, block, &current, false, &scratch);
            for (uint32_t s = 0; s < block->successors.count; s++)
                for (uint32_t k = 0, next = block->successors.items[s]->index; k < current.count; k++)
                    if (add_outstanding(&scratch, &on_entry[next], current.items[k])) {
                        is_settled[next] = false;
                        goes_on |= next <= i;
                    }
        }
    }
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        pass_block(mf, mf->blocks.items[i], &on_entry[i], true, &scratch);
    if (!gpu_of(mf)->is_kernel) {
        insert_at(mf, mf->blocks.items[0], mf->blocks.items[0]->first);
        emit_full_wait(mf);
    }
}
