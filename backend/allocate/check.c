/* Checks an allocation by running it on symbols. Each register and spill slot holds the name of a value's part, or
 * nothing; a join keeps what all its edges agree on; and every read must find its own value. It trusts neither the
 * liveness nor the plan, but passes over a value that is read before any write on some path. */
#include "allocate/allocator.h"

typedef uint64_t Content; /* a value and a part, or 0 */

typedef struct {
    Allocator *allocator;
    unsigned register_count;
    uint32_t first_slot, place_count; /* places are the registers, and then the slots from `first_slot` on */
    Content *state;
} Checker;

static Content *slot_of(const Checker *checker, Value value)
{
    return &checker->state[checker->register_count + spill_slot(checker->allocator->mf, value) - checker->first_slot];
}

static void require(const Checker *checker, bool condition, Value value)
{
    const MachineFunction *mf = checker->allocator->mf;
    if (!condition && !checker->allocator->lives[value].is_undefined_somewhere)
        report_fault("value %u is misallocated in block %u", value, mf->block->index);
}

static bool is_ours(const Checker *checker, const MachineOperand *operand)
{
    return is_in_bank(checker->allocator, operand) ||
           (operand->kind == OPERAND_SPILLED &&
            class_of(checker->allocator->mf, operand->value).bank == checker->allocator->bank);
}

static bool holds(const Checker *checker, const MachineOperand *operand)
{
    if (operand->kind == OPERAND_SPILLED)
        return *slot_of(checker, operand->value) == pair_key(operand->value, 0);
    for (unsigned i = 0; i < operand_width(checker->allocator->mf, operand); i++)
        if (checker->state[register_index(operand->reg) + i] != pair_key(operand->value, operand->part + i))
            return false;
    return true;
}

static void fill(Checker *checker, const MachineOperand *operand)
{
    if (operand->kind == OPERAND_SPILLED) {
        *slot_of(checker, operand->value) = pair_key(operand->value, 0);
        return;
    }
    for (unsigned i = 0; i < class_of(checker->allocator->mf, operand->value).width; i++)
        checker->state[register_index(operand->reg) - operand->part + i] = pair_key(operand->value, i);
}

/* A new definition makes every older copy stale. */
static void define(Checker *checker, const MachineOperand *operand)
{
    for (unsigned i = 0; i < checker->register_count; i++)
        if (checker->state[i] >> 32 == operand->value)
            checker->state[i] = 0;
    if (checker->allocator->lives[operand->value].needs_slot &&
        *slot_of(checker, operand->value) >> 32 == operand->value)
        *slot_of(checker, operand->value) = 0;
    fill(checker, operand);
}

static void check_constraints(const Checker *checker, Instruction *instruction, const MachineOperand *operand)
{
    const MachineFunction *mf = checker->allocator->mf;
    unsigned first = operand->reg, end = first + operand_width(mf, operand);
    require(checker, (first - operand->part) % class_of(mf, operand->value).alignment == 0, operand->value);
    if (operand->flags & IS_TIED)
        require(checker, operand->reg == instruction->operands[operand->tie].reg, operand->value);
    FOR_EACH_OPERAND (instruction, other) {
        bool conflicts = other->flags & WRITES || (operand->flags & IS_EARLY && !(other->flags & IS_TIED));
        if (operand->flags & WRITES && other != operand && conflicts && is_in_bank(checker->allocator, other))
            require(checker, other->reg >= end || other->reg + operand_width(mf, other) <= first, operand->value);
    }
}

static void run_inserted(Checker *checker, const Instruction *instruction)
{
    const MachineOperand *to = &instruction->operands[0], *from = to + 1;
    if (instruction->op == MACHINE_COPY || instruction->op == MACHINE_SWAP) {
        Content old = checker->state[register_index(to->reg)];
        checker->state[register_index(to->reg)] = checker->state[register_index(from->reg)];
        if (instruction->op == MACHINE_SWAP)
            checker->state[register_index(from->reg)] = old;
        return;
    }
    if (instruction->op == MACHINE_SPILL || instruction->op == MACHINE_RELOAD)
        require(checker, holds(checker, from), from->value);
    fill(checker, to);
}

static void run_instruction(Checker *checker, Instruction *instruction)
{
    const Allocator *allocator = checker->allocator;
    const MachineOperand *operands = instruction->operands;
    if (instruction->flags & IS_INSERTED && is_ours(checker, operands)) {
        run_inserted(checker, instruction);
        return;
    }
    FOR_EACH_OPERAND (instruction, operand) {
        if (operand->flags & READS && is_ours(checker, operand))
            require(checker, holds(checker, operand), operand->value);
        if (is_in_bank(allocator, operand))
            check_constraints(checker, instruction, operand);
    }
    /* A copy between values that share a slot finds its result there already. */
    bool keeps_slot = instruction->op == MACHINE_COPY && is_ours(checker, &operands[0]) &&
                      is_ours(checker, &operands[1]) && allocator->lives[operands[0].value].needs_slot &&
                      operands[1].displacement == DIES &&
                      *slot_of(checker, operands[0].value) == pair_key(operands[1].value, 0);
    if (instruction->op == MACHINE_COPY && operands[0].kind == OPERAND_SPILLED && is_ours(checker, &operands[0]))
        require(checker, keeps_slot, operands[1].value);
    for (unsigned i = 0; instruction->clobbers && i < checker->register_count; i++)
        if (has_register(instruction->clobbers, bank_register(allocator->bank, i)))
            checker->state[i] = 0;
    FOR_EACH_OPERAND (instruction, operand)
        if (operand->flags & WRITES && is_ours(checker, operand))
            define(checker, operand);
    if (keeps_slot)
        *slot_of(checker, operands[0].value) = pair_key(operands[0].value, 0);
}

/* Returns whether the state at the top of some successor changed. */
static bool run_block(Checker *checker, MachineBlock *block, Content **entries)
{
    size_t size = checker->place_count * sizeof(Content);
    memcpy(checker->state, entries[block->index], size);
    checker->allocator->mf->block = block;
    FOR_EACH_INSTRUCTION (block, instruction)
        run_instruction(checker, instruction);

    bool has_changed = false;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Content **entry = &entries[block->successors.items[i]->index];
        has_changed |= !*entry;
        if (!*entry)
            *entry = arena_copy(checker->allocator->arena, checker->state, size);
        for (uint32_t place = 0; place < checker->place_count; place++) {
            if ((*entry)[place] && (*entry)[place] != checker->state[place]) {
                (*entry)[place] = 0;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

void check_allocation(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    Checker checker = {allocator, mf->backend->banks[allocator->bank].size, .first_slot = mf->slots.count};
    while (checker.first_slot && mf->slots.items[checker.first_slot - 1].is_spill)
        checker.first_slot--;
    for (unsigned i = checker.register_count; i < BANK_SIZE; i++)
        if (has_register(&mf->used, bank_register(allocator->bank, i)))
            checker.register_count = i + 1;
    checker.place_count = checker.register_count + mf->slots.count - checker.first_slot;
    checker.state = arena_array(allocator->arena, Content, checker.place_count);
    Content **entries = arena_array(allocator->arena, Content *, mf->blocks.count);
    entries[0] = arena_array(allocator->arena, Content, checker.place_count);

    /* States only lose what they know, so a read that fails once would fail in the end too. */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < mf->blocks.count; i++)
            if (entries[i])
                has_changed |= run_block(&checker, mf->blocks.items[i], entries);
    }
}
