/* Bits that meet in one column of a sum or a comparison are tested together, the highest column first; then carries
 * and comparisons take a few nodes a bit. Words that never meet are tested one after the other. Those that steer, such
 * as counts and lane numbers, come before the data. */
#include "prove/order.h"

enum { COLUMN_COUNT = 1 << 11, RANK_COUNT = 1 << 7 };

static Placement *leader_of(const Order *order, uint32_t position)
{
    Placement *placement = &order->placements[position];
    if (placement->parent == position)
        return placement;
    Placement *leader = leader_of(order, placement->parent);
    placement->offset += order->placements[placement->parent].offset;
    placement->parent = leader->parent;
    return leader;
}

/* Puts bit 0 of `first` in the column of bit `shift` of `second`, unless they are in one group already. */
static void align(const Order *order, Expression first, Expression second, int shift)
{
    const Question *question = order->question;
    const Formula *formula = question->formula;
    if (is_known(formula, first) || is_known(formula, second) || width_of(formula, first) == 1 ||
        width_of(formula, second) == 1)
        return;
    uint32_t moved = question->positions[first], fixed = question->positions[second];
    Placement *follower = leader_of(order, moved), *leader = leader_of(order, fixed);
    if (follower == leader)
        return;
    follower->offset = order->placements[fixed].offset + shift - order->placements[moved].offset;
    follower->parent = leader->parent;
}

static void align_operands(const Order *order, Expression id)
{
    const Formula *formula = order->question->formula;
    const Form *form = form_at(formula, id);
    if (is_shift_form(form->op) && is_known(formula, form->operands[1])) {
        /* A lone sign bit is a truth value, and belongs to no column. */
        Wide count = form_at(formula, form->operands[1])->value;
        if (count < form->width - 1)
            align(order, id, form->operands[0], form->op == PRIMITIVE_SHL ? -(int)count : (int)count);
    } else if (is_comparison_form(form->op)) {
        align(order, form->operands[1], form->operands[0], 0);
    } else if (form->op <= PRIMITIVE_SUB || (form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR) ||
               form->op == PRIMITIVE_SELECT || (form->op >= PRIMITIVE_ZEXT && form->op <= PRIMITIVE_TRUNC) ||
               (is_product_form(form->op) && is_known(formula, form->operands[1]))) {
        for (unsigned i = 0; i < form->count; i++)
            align(order, form->operands[i], id, 0);
    }
}

static void note_uses(const Order *order, Expression id)
{
    const Question *question = order->question;
    const Form *form = form_at(question->formula, id);
    Placement *leader = leader_of(order, question->positions[id]);
    leader->has_data |= form->op == FORM_UNKNOWN ? form->unknown.role == ROLE_VALUE : form->op >= PRIMITIVE_FOEQ;
    leader->has_data |= is_product_form(form->op) || is_shift_form(form->op);
    if (is_shift_form(form->op))
        leader_of(order, question->positions[form->operands[1]])->is_count = true;
}

Order choose_order(const Question *question, Arena *arena)
{
    Expressions forms = question->forms;
    Order order = {question, arena_array(arena, Placement, forms.count + 1)};
    for (uint32_t i = 0; i < forms.count; i++) {
        order.placements[i + 1].parent = i + 1;
        align_operands(&order, forms.items[i]);
    }
    for (uint32_t i = 0; i < forms.count; i++)
        note_uses(&order, forms.items[i]);
    unsigned rank = 0;
    for (unsigned round = 0; round < 3; round++)
        for (uint32_t i = 0; i < forms.count; i++) {
            const Form *form = form_at(question->formula, forms.items[i]);
            Placement *leader = leader_of(&order, i + 1);
            unsigned turn = form->width == 1 ? 1 : leader->is_count || !leader->has_data ? 0 : 2;
            bool is_variable = form->op == FORM_UNKNOWN || (form->width > 1 && form->op != FORM_CONSTANT);
            if (turn == round && is_variable && !leader->rank)
                leader->rank = rank += rank < RANK_COUNT / 3 * (round + 1);
        }
    return order;
}

uint32_t level_of_bit(const Order *order, Expression id, unsigned bit)
{
    uint32_t position = order->question->positions[id];
    unsigned rank = leader_of(order, position)->rank;
    unsigned column = ((unsigned)order->placements[position].offset + bit + COLUMN_COUNT / 2) % COLUMN_COUNT;
    return (rank * COLUMN_COUNT + COLUMN_COUNT - 1 - column) * MAX_ORDERED_FORMS + position;
}
