/* A comparison is a subtraction that drops its result, and a test for overflow is such an addition or product. Where
 * the result is wanted close by as well, one instruction does for both. This runs before allocation. */
#include "x86_64/instructions.h"

enum { FURTHEST = 12 };

static bool is_same_input(const MachineOperand *first, const MachineOperand *second)
{
    if (first->kind != second->kind || first->modifiers || second->modifiers)
        return false;
    return names_value(first) ? first->value == second->value
                              : first->kind == OPERAND_IMMEDIATE && first->immediate == second->immediate;
}

static const MachineOperand *inputs_of(const Instruction *test) { return test->operands + (test->op != X86_CMP); }

static bool is_twin(const Instruction *test, const Instruction *other, bool is_swapped)
{
    const MachineOperand *inputs = inputs_of(test);
    return other->operand_count == 3 && is_same_input(&inputs[is_swapped], &other->operands[1]) &&
           is_same_input(&inputs[!is_swapped], &other->operands[2]);
}

static bool is_constant_operand(const MachineOperand *operand)
{
    return operand->kind == OPERAND_IMMEDIATE && !operand->modifiers;
}

static bool try_swapping(Instruction *reader)
{
    if ((reader->detail | 1) == IF_NO || (reader->op != X86_BRANCH && reader->op != X86_SET && reader->op != X86_CMOV))
        return false;
    bool is_of_sign = (reader->detail | 1) == IF_NS;
    reader->detail = with_operands_swapped(is_of_sign ? IF_L | (reader->detail & 1) : reader->detail);
    return true;
}

/* May rewrite the other instruction, or the comparison's only reader, which follows it, to make them fit. */
static bool can_stand_for_comparison(Instruction *other, Instruction *comparison)
{
    const MachineOperand *left = &comparison->operands[0], *right = left + 1;
    MachineOperand *added = &other->operands[2];
    if (other->op == X86_SUB)
        return is_twin(comparison, other, false) ||
               (is_twin(comparison, other, true) && try_swapping(comparison->next));
    if (other->op == X86_XOR)
        return (comparison->next->detail | 1) == IF_NE && flag_effect_of(comparison->next) == FLAGS_READ &&
               (is_twin(comparison, other, false) || is_twin(comparison, other, true));
    if (!is_constant_operand(right) || (other->op != X86_NEG && other->op != X86_ADD) ||
        !is_same_input(left, &other->operands[1]))
        return false;
    if (other->op == X86_NEG)
        return !right->immediate && try_swapping(comparison->next);
    if (!is_constant_operand(added) || added->immediate != -right->immediate || !(other->operands[1].flags & IS_HINTED))
        return false;
    other->op = X86_SUB;
    added->immediate = right->immediate;
    return true;
}

static bool can_merge(Instruction *test, Instruction *other)
{
    if (other->type != test->type || other->detail == ONLY_FOR_FLAGS || other->operand_count < 2 ||
        !names_value(&other->operands[0]))
        return false;
    return test->op == X86_CMP ? can_stand_for_comparison(other, test)
                               : other->op == test->op && (is_twin(test, other, false) || is_twin(test, other, true));
}

/* It must not become lea, which sets no flags. */
static void tie(Instruction *instruction)
{
    MachineOperand *first = &instruction->operands[1];
    if (first->flags & IS_HINTED)
        first->flags ^= IS_HINTED | IS_TIED;
}

static bool merge_with_earlier(MachineBlock *block, Instruction *test)
{
    Instruction *earlier = test->previous;
    for (unsigned distance = 0; earlier && distance < FURTHEST; distance++, earlier = earlier->previous) {
        if (can_merge(test, earlier)) {
            tie(earlier);
            unlink_instruction(block, test);
            return true;
        }
        if (flag_effect_of(earlier) != FLAGS_KEPT || earlier->op == MACHINE_COPY)
            break;
    }
    return false;
}

/* Copies end the search: they alone write a value that has been written before. */
static bool merge_with_later(MachineFunction *mf, MachineBlock *block, Instruction *test, MachineBlock *searched,
                             Instruction *later)
{
    for (unsigned distance = 0; later && later->op != MACHINE_COPY && distance < FURTHEST;
         distance++, later = later->next) {
        if (can_merge(test, later)) {
            unlink_instruction(searched, later);
            insert_at(mf, block, test);
            link_instruction(mf, later);
            unlink_instruction(block, test);
            tie(later);
            return true;
        }
    }
    return false;
}

/* Whether an `imul` gives the low half of what a `mul` does. */
static bool is_low_half(const Instruction *product, const Instruction *test)
{
    if (product->op != X86_IMUL || product->type != test->type || product->operand_count != 3 || product->detail ||
        !names_value(&product->operands[1]) || !names_value(&product->operands[2]))
        return false;
    Value first = product->operands[1].value, second = product->operands[2].value;
    return (first == test->operands[2].value && second == test->operands[3].value) ||
           (second == test->operands[2].value && first == test->operands[3].value);
}

/* A `mul` has fixed registers, so it is the one that stays. */
static void merge_unsigned_product(MachineFunction *mf, MachineBlock *block, Instruction *test)
{
    Instruction *earlier = test->previous, *later = test->next;
    for (unsigned distance = 0;
         earlier && distance < FURTHEST && earlier->op != MACHINE_COPY && flag_effect_of(earlier) == FLAGS_KEPT;
         distance++)
        earlier = earlier->previous;
    for (unsigned distance = 0; later && distance < FURTHEST && later->op != MACHINE_COPY && !is_low_half(later, test);
         distance++)
        later = later->next;
    Instruction *product = earlier && is_low_half(earlier, test) ? earlier
                           : later && is_low_half(later, test)   ? later
                                                                 : NULL;
    if (!product)
        return;
    if (product == earlier) {
        insert_at(mf, block, earlier);
        unlink_instruction(block, test);
        test = emit_copy_of(mf, test);
    }
    test->operands[0].value = product->operands[0].value;
    test->detail = 0;
    unlink_instruction(block, product);
}

void share_flag_results(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        MachineBlock *block = mf->blocks.items[i];
        FOR_EACH_INSTRUCTION (block, test) {
            if (test->op == X86_MUL && test->detail == ONLY_FOR_FLAGS)
                merge_unsigned_product(mf, block, test);
            bool is_overflow_test = (test->op == X86_ADD || test->op == X86_IMUL) && test->detail == ONLY_FOR_FLAGS;
            bool is_comparison_of_values =
                test->op == X86_CMP && names_value(&test->operands[0]) && test->operand_count == 2;
            if ((!is_overflow_test && !is_comparison_of_values) || merge_with_earlier(block, test) ||
                merge_with_later(mf, block, test, block, test->next))
                continue;
            /* On one side of a branch, a subtraction moved up would cost the other side a copy. */
            for (uint32_t k = 0; is_overflow_test && block->successors.count == 2 && k < 2; k++)
                if (merge_with_later(mf, block, test, block->successors.items[k], block->successors.items[k]->first))
                    break;
        }
    }
}
