/* A loop's counter and its next value can share a register only if nothing reads the old one after the step. So the
 * addresses and equality tests that follow the step in its block are made to read the new one, with their constants
 * adjusted. */
#include "x86_64/instructions.h"

#include <stdlib.h>

enum { FURTHEST = 32, LARGEST_STEP = 1 << 20, LARGEST_DISPLACEMENT = 1 << 30 };

typedef struct {
    Value old, new;
    int64_t distance;
    Type type;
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

static void adjust_comparison(Instruction *comparison, const Step *step)
{
    MachineOperand *counter = &comparison->operands[0], *bound = counter + 1;
    const Instruction *user = comparison->next;
    if (reads(counter, step->old) && bound->kind == OPERAND_IMMEDIATE && !bound->modifiers &&
        llabs(bound->immediate) < LARGEST_DISPLACEMENT && type_bits(comparison->type) >= 32 &&
        type_bits(comparison->type) <= type_bits(step->type) && user && user->op == X86_BRANCH &&
        (user->detail | 1) == IF_NE) {
        counter->value = step->new;
        bound->immediate += step->distance;
    }
}

static void follow_step(Instruction *addition)
{
    const MachineOperand *operands = addition->operands;
    Step step = {operands[1].value, operands[0].value, operands[2].immediate, addition->type};
    Instruction *next = addition->next;
    for (unsigned distance = 0; next && distance < FURTHEST; next = next->next, distance++) {
        if (next->op == X86_CMP)
            adjust_comparison(next, &step);
        FOR_EACH_OPERAND (next, operand) {
            if (operand->flags & WRITES && reads(operand, step.old))
                return;
            if (operand->modifiers & IS_ADDRESS)
                adjust_address(operand, &step);
        }
    }
}

void use_stepped_counters(MachineFunction *mf, Arena scratch)
{
    Value *copied_to = arena_array(&scratch, Value, mf->values.count);
    for (uint32_t i = mf->blocks.count; i--;) {
        for (Instruction *instruction = mf->blocks.items[i]->last; instruction; instruction = instruction->previous) {
            const MachineOperand *operands = instruction->operands;
            if (instruction->op == MACHINE_COPY)
                copied_to[operands[1].value] = operands[0].value;
            else if (instruction->op == X86_ADD && names_value(&operands[0]) && names_value(&operands[1]) &&
                     copied_to[operands[0].value] == operands[1].value && operands[2].kind == OPERAND_IMMEDIATE &&
                     !operands[2].modifiers && llabs(operands[2].immediate) < LARGEST_STEP &&
                     class_of(mf, operands[0].value).bytes == class_of(mf, operands[1].value).bytes)
                follow_step(instruction);
        }
    }
}
