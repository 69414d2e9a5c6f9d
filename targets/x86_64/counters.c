/* A loop's counter and its next value can share a register only if nothing reads the old one after the step. So the
 * addresses, sums and equality tests that follow the step in its block are made to read the new one, with their
 * constants adjusted. */
#include "x86_64/instructions.h"

#include <stdlib.h>

enum { FURTHEST = 32, LONGEST_LOOP = 512, LARGEST_STEP = 1 << 20, LARGEST_DISPLACEMENT = 1 << 30 };

typedef struct {
    Value old, new;
    int64_t distance;
    Type type;
    const MachineBlock *block;
} Step;

static bool reads(const MachineOperand *operand, Value value)
{
    return operand->kind == OPERAND_REGISTER && operand->value == value;
}

static void adjust_address(MachineOperand *address, const Step *step)
{
    int64_t displacement = address->kind == OPERAND_IMMEDIATE ? address->immediate : address->displacement;
    if (step->type != TYPE_I64 || llabs(displacement) > LARGEST_DISPLACEMENT)
        return;
    for (unsigned i = 1; i < group_size(address); i++) {
        bool is_index = address->modifiers & HAS_INDEX && i + 1 == group_size(address);
        if (reads(&address[i], step->old)) {
            address[i].value = step->new;
            displacement -= step->distance * (is_index ? 1 << (address->modifiers & SIZE_FIELD) : 1);
        }
    }
    if (address->kind == OPERAND_IMMEDIATE)
        address->immediate = displacement;
    else
        address->displacement = (int32_t)displacement;
}

/* sum = term + distance, without touching the flags. */
static void emit_sum(MachineFunction *mf, Type type, Value sum, Value term, int64_t distance)
{
    MachineOperand displacement = memory_at(immediate(distance));
    displacement.modifiers |= HAS_BASE;
    mf->position = NO_POSITION;
    EMIT(mf, X86_LEA, type, writing(sum), displacement, reading(term));
}

/* The one block from which the loop that ends in `latch` is entered, if the loop is short and leaves the value alone.
 */
static MachineBlock *entry_if_invariant(const MachineFunction *mf, const MachineBlock *latch, Value value)
{
    const MachineBlock *edge = latch->index + 1 < mf->blocks.count ? mf->blocks.items[latch->index + 1] : NULL;
    if (!edge || edge->source || edge->predecessors.items[0] != latch)
        return NULL;
    const MachineBlock *header = edge->successors.items[0];
    if (header->index > latch->index || header->predecessors.count != 2 ||
        !dominates(mf->fn->flow, header->source, latch->source))
        return NULL;
    int budget = LONGEST_LOOP;
    for (uint32_t i = header->index; i <= edge->index; i++)
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction)
            FOR_EACH_OPERAND (instruction, operand)
                if (budget-- < 0 || (operand->flags & WRITES && reads(operand, value)))
                    return NULL;
    return header->predecessors.items[header->predecessors.items[0] == edge];
}

static void adjust_comparison(MachineFunction *mf, Instruction *comparison, const Step *step)
{
    const Instruction *user = comparison->next;
    if (comparison->operand_count != 2 || type_bits(comparison->type) < 32 ||
        type_bits(comparison->type) > type_bits(step->type) || !user || user->op != X86_BRANCH ||
        (user->detail | 1) != IF_NE)
        return;
    bool is_second = reads(&comparison->operands[1], step->old);
    MachineOperand *counter = &comparison->operands[is_second], *bound = &comparison->operands[!is_second];
    if (!reads(counter, step->old))
        return;
    MachineBlock *entry = names_value(bound) ? entry_if_invariant(mf, step->block, bound->value) : NULL;
    if (entry) {
        Value moved = create_temporary(mf, comparison->type);
        insert_at(mf, entry, NULL);
        emit_sum(mf, comparison->type, moved, bound->value, step->distance);
        bound->value = moved;
        counter->value = step->new;
    } else if (bound->kind == OPERAND_IMMEDIATE && !bound->modifiers &&
               llabs(bound->immediate) < LARGEST_DISPLACEMENT) {
        bound->immediate += step->distance;
        counter->value = step->new;
    }
}

static bool adds_constant(const Instruction *instruction)
{
    const MachineOperand *operands = instruction->operands;
    return instruction->op == X86_ADD && names_value(&operands[0]) && names_value(&operands[1]) &&
           operands[2].kind == OPERAND_IMMEDIATE && !operands[2].modifiers &&
           llabs(operands[2].immediate) < LARGEST_STEP;
}

/* Returns whether the rest of the block has no more use for the old value. */
static bool follow_step(MachineFunction *mf, Instruction *addition, const Step *step)
{
    Instruction *next = addition->next;
    bool is_read = false;
    for (unsigned distance = 0; next && distance < FURTHEST; next = next->next, distance++) {
        if (next->op == X86_CMP)
            adjust_comparison(mf, next, step);
        /* A tied addition is there for its flags. */
        if (adds_constant(next) && next->operands[1].flags & IS_HINTED && reads(&next->operands[1], step->old) &&
            type_bits(next->type) <= type_bits(step->type)) {
            next->operands[1].value = step->new;
            next->operands[2].immediate -= step->distance;
        }
        FOR_EACH_OPERAND (next, operand) {
            if (operand->flags & WRITES && reads(operand, step->old))
                return false;
            if (operand->modifiers & IS_ADDRESS)
                adjust_address(operand, step);
            is_read |= reads(operand, step->old);
        }
    }
    return !next && !is_read;
}

static bool is_read_soon(const MachineBlock *block, Value value)
{
    for (int budget = FURTHEST; budget-- > 0; block = block->successors.items[0]) {
        for (Instruction *next = block->first; next && budget-- > 0; next = next->next)
            FOR_EACH_OPERAND (next, operand)
                if (reads(operand, value))
                    return operand->flags & READS;
        if (block->successors.count != 1)
            break;
    }
    return false;
}

/* A way out of the loop that wants the old value takes a step back. */
static void step_back_on_exits(MachineFunction *mf, const Step *step)
{
    const MachineBlock *block = step->block;
    for (uint32_t k = 0; k < block->successors.count && block->successors.count == 2; k++) {
        MachineBlock *exit = block->successors.items[k];
        if (exit->frequency > block->frequency / 4 || exit->predecessors.count != 1 || !is_read_soon(exit, step->old))
            continue;
        insert_at(mf, exit, exit->first);
        emit_sum(mf, step->type, step->old, step->new, -step->distance);
    }
}

void use_stepped_counters(MachineFunction *mf, Arena scratch)
{
    if (mf->fn->flow->loop_count <= 1)
        return;
    Value *copied_to = arena_array(&scratch, Value, mf->values.count);
    for (uint32_t i = mf->blocks.count; i--;) {
        for (Instruction *instruction = mf->blocks.items[i]->last; instruction; instruction = instruction->previous) {
            const MachineOperand *operands = instruction->operands;
            if (instruction->op == MACHINE_COPY)
                copied_to[operands[1].value] = operands[0].value;
            if (!adds_constant(instruction) || copied_to[operands[0].value] != operands[1].value ||
                class_of(mf, operands[0].value).bytes != class_of(mf, operands[1].value).bytes)
                continue;
            Step step = {operands[1].value, operands[0].value, operands[2].immediate, instruction->type,
                         mf->blocks.items[i]};
            if (follow_step(mf, instruction, &step))
                step_back_on_exits(mf, &step);
        }
    }
}
