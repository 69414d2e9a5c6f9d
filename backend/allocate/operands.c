/* Chooses the registers of one instruction. Every read is a request that its value be in some register, every value
 * in the way is lifted out of its own, and all the moves that result are made at once, before the instruction. */
#include "allocate/walk.h"

static bool dies(const MachineOperand *operand) { return operand->displacement == DIES; }

static void set_register(const Walk *walk, MachineOperand *operand, int first)
{
    operand->reg = bank_register(walk->allocator->bank, first + operand->part);
}

/* Where the value was before this instruction. */
static int origin_of(const Walk *walk, Value value)
{
    const Life *life = &walk->lives[value];
    return life->lifted_at == walk->point ? life->origin : life->reg;
}

static bool is_requested(const Walk *walk, Value value, int reg)
{
    for (const Transfer *transfer = walk->transfers.items; transfer < walk->transfers.items + walk->transfers.count;
         transfer++)
        if (transfer->value == value && transfer->to == reg)
            return true;
    return false;
}

static void request(Walk *walk, Value value, int reg)
{
    if (!is_requested(walk, value, reg))
        list_push(walk->allocator->arena, &walk->transfers, (Transfer){value, origin_of(walk, value), reg});
    if (reg != NOWHERE)
        mask_add(&walk->read, reg, width_of(walk, value));
}

static void claim_for_write(Walk *walk, MachineOperand *operand, int reg)
{
    set_register(walk, operand, reg);
    mask_add(&walk->written, reg, width_of(walk, operand->value));
    if (operand->flags & IS_EARLY)
        mask_add(&walk->read, reg, width_of(walk, operand->value));
}

static void claim_fixed(Walk *walk, Instruction *instruction)
{
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if (!(operand->flags & IS_FIXED))
            continue;
        int reg = (int)register_index(operand->reg);
        if (operand->flags & READS && walk->lives[operand->value].reg != reg)
            vacate_registers(walk, reg, width_of(walk, operand->value));
        if (operand->flags & READS)
            request(walk, operand->value, reg);
        if (operand->flags & WRITES)
            claim_for_write(walk, operand, reg);
    }
    if (instruction->clobbers)
        walk->written = mask_or(walk->written, mask_of_bank(instruction->clobbers, walk->allocator->bank));
    Mask lost = mask_and(walk->written, walk->occupied);
    for (int reg; (reg = mask_take(&lost)) != NOWHERE;)
        vacate_registers(walk, reg, 1);
}

/* How much it would save to overwrite a read operand with the result. */
static int merit_as_tied(const Walk *walk, const MachineOperand *operand, Value result)
{
    int origin = origin_of(walk, operand->value);
    if (origin == NOWHERE)
        return 1;
    return !dies(operand) ? 0 : origin == home_at(walk->allocator, result, walk->point + 1) ? 3 : 2;
}

static void commute_if_better(const Walk *walk, MachineOperand *first, Value result)
{
    MachineOperand *second = first + 1, swapped = *second;
    if (!is_in_bank(walk->allocator, second))
        return;
    bool is_better = first->flags & (IS_TIED | IS_HINTED)
                         ? merit_as_tied(walk, second, result) > merit_as_tied(walk, first, result)
                         : origin_of(walk, first->value) == NOWHERE;
    if (!is_better)
        return;
    const MachineFunction *mf = walk->allocator->mf;
    bool is_narrower = class_of(mf, first->value).bytes < class_of(mf, second->value).bytes;
    uint8_t second_flags = second->flags & ~(is_narrower ? MAY_BE_SPILLED : 0);
    swapped.flags = first->flags;
    swapped.tie = first->tie;
    *second = *first;
    second->flags = second_flags;
    *first = swapped;
}

static bool is_read_in_place(const Walk *walk, const MachineOperand *operand)
{
    int origin = origin_of(walk, operand->value);
    return origin != NOWHERE && (!mask_has_any(&walk->read, origin, width_of(walk, operand->value)) ||
                                 is_requested(walk, operand->value, origin));
}

/* The registers that reads other than `tied` could use where they are. */
static Mask other_origins(const Walk *walk, const MachineOperand *tied)
{
    Mask origins = {0};
    FOR_EACH_IN_RANGE (walk->operands, operand)
        if (operand->flags & READS && operand->value != tied->value && origin_of(walk, operand->value) != NOWHERE)
            mask_add(&origins, origin_of(walk, operand->value), width_of(walk, operand->value));
    return origins;
}

/* Both are whole values. They count as fixed afterwards, so that the later steps pass them over. */
static void assign_tied(Walk *walk, Instruction *instruction, MachineOperand *read, MachineOperand *written)
{
    int origin = origin_of(walk, read->value), reg = origin;
    bool is_spent = dies(read) || read == written;
    bool stays = is_spent && instruction->op != MACHINE_COPY && is_read_in_place(walk, read) &&
                 is_allowed_in(walk, written->value, origin, &walk->written);
    if (!stays) {
        Mask claimed = mask_or(walk->read, walk->written), avoided = mask_or(claimed, other_origins(walk, read));
        if (!is_spent && origin != NOWHERE && instruction->op != MACHINE_COPY)
            mask_add(&avoided, origin, width_of(walk, read->value));
        /* Sparing the other operands a move is a luxury, which many tied ones together cannot afford. */
        Mask left = mask_without(walk->allocator->allocatable, avoided);
        bool has_room = !mask_is_empty(mask_starts(left, class_of(walk->allocator->mf, written->value)));
        reg = make_room_for(walk, written->value, has_room ? avoided : claimed, origin);
    }
    request(walk, read->value, reg);
    set_register(walk, read, reg);
    claim_for_write(walk, written, reg);
    read->flags |= IS_FIXED;
    written->flags |= IS_FIXED;
}

static inline bool is_whole_copy(const Walk *walk, const Instruction *instruction)
{
    const MachineOperand *to = &instruction->operands[0], *from = to + 1;
    const MachineFunction *mf = walk->allocator->mf;
    return instruction->op == MACHINE_COPY && is_in_bank(walk->allocator, to) && is_in_bank(walk->allocator, from) &&
           to->flags == WRITES && from->flags == READS && operand_width(mf, to) == width_of(walk, to->value) &&
           operand_width(mf, from) == width_of(walk, from->value) &&
           class_of(mf, from->value).alignment <= class_of(mf, to->value).alignment;
}

static bool is_free_read(const MachineOperand *operand)
{
    return (operand->flags & (READS | WRITES | IS_FIXED)) == READS;
}

static void assign_ties(Walk *walk, Instruction *instruction)
{
    MachineOperand *operands = instruction->operands;
    if (is_whole_copy(walk, instruction)) {
        assign_tied(walk, instruction, &operands[1], &operands[0]);
        return;
    }
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if (operand->flags & IS_FIXED)
            continue;
        MachineOperand *written = operand->flags & WRITES ? operand : &operands[operand->tie];
        if (operand->flags & COMMUTES)
            commute_if_better(walk, operand, written->value);
        if (operand->flags & IS_TIED || (operand->flags & (READS | WRITES)) == (READS | WRITES))
            assign_tied(walk, instruction, operand, written);
    }
}

static bool is_better_in_memory(const Walk *walk, const MachineOperand *operand)
{
    const Life *life = &walk->lives[operand->value];
    return operand->flags & MAY_BE_SPILLED && (!life->recipe || life->recipe->flags & IS_PLAIN_LOAD) &&
           origin_of(walk, operand->value) == NOWHERE &&
           (dies(operand) || home_at(walk->allocator, operand->value, walk->point) == NOWHERE);
}

static void read_from_memory(Life *life, MachineOperand *operand)
{
    if (life->recipe) {
        *operand = life->recipe->operands[1];
    } else {
        operand->kind = OPERAND_SPILLED;
        life->needs_slot = true;
    }
}

/* Returns the operand that is to be read straight from memory, if any. */
static MachineOperand *assign_reads(Walk *walk)
{
    /* First those that need no move, lest another be moved onto them. */
    bool is_complete = true;
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if (!is_free_read(operand))
            continue;
        if (is_read_in_place(walk, operand)) {
            request(walk, operand->value, origin_of(walk, operand->value));
            set_register(walk, operand, origin_of(walk, operand->value));
        } else {
            is_complete = false;
        }
    }
    MachineOperand *in_memory = NULL;
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if (is_complete || !is_free_read(operand) || is_read_in_place(walk, operand))
            continue;
        Value value = operand->value;
        int reg = walk->lives[value].reg;
        if (reg == NOWHERE && !in_memory && is_better_in_memory(walk, operand)) {
            in_memory = operand;
            continue;
        }
        if (reg == NOWHERE) {
            lift_value(walk, value);
            reg = make_room_for(walk, value, dies(operand) ? walk->read : mask_or(walk->read, walk->written), NOWHERE);
            settle(walk, value, reg);
        }
        request(walk, value, reg);
        set_register(walk, operand, reg);
    }
    return in_memory;
}

static int hint_for_write(const Walk *walk, Instruction *instruction, const MachineOperand *written)
{
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        bool is_source = instruction->op == MACHINE_COPY || instruction->op == MACHINE_COLLECT
                             ? operand != written
                             : operand->flags & IS_HINTED && &instruction->operands[operand->tie] == written;
        if (is_source)
            return (int)register_index(operand->reg) - written->part;
    }
    return NOWHERE;
}

static void assign_writes(Walk *walk, Instruction *instruction)
{
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if ((operand->flags & (WRITES | IS_FIXED)) != WRITES)
            continue;
        Mask avoided = operand->flags & IS_EARLY ? mask_or(walk->read, walk->written) : walk->written;
        claim_for_write(walk, operand,
                        make_room_for(walk, operand->value, avoided, hint_for_write(walk, instruction, operand)));
    }
}

static void forget_spent_values(Walk *walk)
{
    FOR_EACH_IN_RANGE (walk->operands, operand)
        if (operand->flags & READS && (dies(operand) || operand->flags & WRITES))
            lift_value(walk, operand->value);
}

static bool is_spent_by(const Walk *walk, Value value)
{
    FOR_EACH_IN_RANGE (walk->operands, operand)
        if (operand->value == value && (dies(operand) || operand->flags & WRITES))
            return true;
    return false;
}

/* A lifted value that lives on goes home, or to a spare register, or else to memory. */
static void rehouse(Walk *walk, Value value)
{
    Life *life = &walk->lives[value];
    Mask avoided = mask_or(walk->read, walk->written);
    int reg = home_at(walk->allocator, value, walk->point);
    if (life->origin == NOWHERE)
        return;
    if (!is_allowed_in(walk, value, reg, &avoided) || !is_vacant(walk, value, reg))
        reg = life->recipe ? NOWHERE : find_spare_register(walk, value, avoided);
    if (reg == NOWHERE && !life->recipe) {
        const Allocator *allocator = walk->allocator;
        Mask taken =
            mask_or(mask_or(avoided, walk->occupied), mask_of_bank(&allocator->mf->preserved, allocator->bank));
        reg = first_choice(allocator,
                           mask_starts(mask_without(allocator->allocatable, taken), class_of(allocator->mf, value)));
    }
    if (reg != NOWHERE && is_lost_before_use(walk, value, reg))
        reg = NOWHERE;
    if (reg != NOWHERE)
        settle(walk, value, reg);
    if (reg != NOWHERE || !life->is_in_memory)
        request(walk, value, reg);
}

static inline void define_result(Walk *walk, const MachineOperand *operand)
{
    release(walk, operand->value);
    settle(walk, operand->value, (int)register_index(operand->reg) - operand->part);
    walk->lives[operand->value].is_in_memory = false;
    if (dies(operand))
        release(walk, operand->value);
}

static void assign_in_general(Walk *walk, Instruction *instruction)
{
    walk->allocator->mf->position = instruction->position;
    walk->read = walk->written = (Mask){0};
    walk->lifted.count = walk->transfers.count = 0;
    forget_spent_values(walk);
    claim_fixed(walk, instruction);
    assign_ties(walk, instruction);
    MachineOperand *in_memory = assign_reads(walk);
    forget_spent_values(walk);
    assign_writes(walk, instruction);

    for (uint32_t i = 0; i < walk->lifted.count; i++) {
        Value value = walk->lifted.items[i];
        if (walk->lives[value].origin == NOWHERE)
            walk->lives[value].is_in_memory = true;
        if (walk->lives[value].reg == NOWHERE && !is_spent_by(walk, value))
            rehouse(walk, value);
    }
    walk->used = mask_or(walk->used, walk->read);
    insert_at(walk->allocator->mf, walk->block, instruction);
    emit_transfers(walk->allocator, walk->transfers.items, walk->transfers.count);
    FOR_EACH_IN_RANGE (walk->operands, operand)
        if (operand->flags & WRITES)
            define_result(walk, operand);
    if (in_memory)
        read_from_memory(&walk->lives[in_memory->value], in_memory);
}

static int choose_without_plan(const Walk *walk, const Instruction *instruction, const MachineOperand *written,
                               const MachineOperand *tied)
{
    const Allocator *allocator = walk->allocator;
    int hint = walk->lives[written->value].web->hint;
    const MachineOperand *source = tied ? tied : instruction->op == MACHINE_COPY ? written + 1 : NULL;
    if (source)
        return dies(source) && is_in_bank(allocator, source) && width_of(walk, source->value) == 1
                   ? walk->lives[source->value].reg
                   : NOWHERE;
    Mask free = mask_without(allocator->inexpensive, walk->occupied);
    return hint != NOWHERE && mask_has(&free, hint) ? hint : first_choice(allocator, free);
}

/* Most instructions find their reads in registers and their result's home empty. Returns false for the others. */
static bool assign_quickly(Walk *walk, const Instruction *instruction)
{
    MachineOperand *written = NULL, *tied = NULL;
    Life *lives = walk->lives;
    unsigned deaths = 0;
    if (instruction->clobbers)
        return false;
    FOR_EACH_IN_RANGE (walk->operands, operand) {
        if (operand->flags == WRITES && !written && lives[operand->value].width == 1) {
            written = operand;
            continue;
        }
        if (operand->flags & (WRITES | IS_FIXED) || lives[operand->value].reg == NOWHERE)
            return false;
        tied = operand->flags & IS_TIED ? operand : tied;
        deaths += dies(operand);
        set_register(walk, operand, lives[operand->value].reg);
    }
    int home = NOWHERE;
    if (written) {
        home = walk->allocator->is_planned ? home_at(walk->allocator, written->value, walk->point + 1)
                                           : choose_without_plan(walk, instruction, written, tied);
        if (home == NOWHERE || (tied && lives[tied->value].reg != home) ||
            (mask_has(&walk->occupied, home) && !is_spent_by(walk, walk->holders[home])))
            return false;
    }
    if (deaths)
        FOR_EACH_IN_RANGE (walk->operands, operand)
            if (operand != written && dies(operand))
                release(walk, operand->value);
    if (written) {
        set_register(walk, written, home);
        define_result(walk, written);
    }
    return true;
}

/* A copy between two values that share a slot need not touch it. */
static void assign_copy(Walk *walk, Instruction *copy)
{
    MachineOperand *operands = copy->operands;
    Life *to = &walk->lives[operands[0].value], *from = &walk->lives[operands[1].value];
    bool keeps_slot = to->web == from->web && (from->reg == NOWHERE || from->is_in_memory) &&
                      uses_slot_of_web(walk->allocator, operands[0].value) &&
                      uses_slot_of_web(walk->allocator, operands[1].value);
    if (keeps_slot && from->reg == NOWHERE) {
        operands[0].kind = operands[1].kind = OPERAND_SPILLED;
        to->needs_slot = from->needs_slot = true;
        return;
    }
    if (!assign_quickly(walk, copy))
        assign_in_general(walk, copy);
    if (keeps_slot)
        to->is_in_memory = to->needs_slot = true;
}

void assign_operands(Walk *walk, const Step *step)
{
    walk->operands = operands_of(walk->allocator, step);
    if (is_whole_copy(walk, step->instruction))
        assign_copy(walk, step->instruction);
    else if (!assign_quickly(walk, step->instruction))
        assign_in_general(walk, step->instruction);
}
