/* Walks a body's list of statements. Code that nothing reaches is skipped, though its jumps are still counted, so
 * that a label's block is sealed as soon as the last jump to it has gone by. */
#include "lower/lower.h"
#include "sema/builtins.h"

/* A case range of more values than this is tested by a comparison. */
enum { LISTED_RANGE_LIMIT = 64 };

static Destination *destination_of(Lowering *lowering, Statement *label)
{
    Frame *frame = lowering->frame;
    if (!label->number)
        label->number = ++frame->function->body->label_count;
    while (frame->labels.count < label->number)
        list_push(lowering->scratch, &frame->labels, NULL);
    Destination **slot = &frame->labels.items[label->number - 1];
    if (!*slot)
        *slot = arena_new(lowering->scratch, Destination);
    return *slot;
}

static void seal(Lowering *lowering, Destination *destination)
{
    if (destination && destination->is_open) {
        destination->is_open = false;
        seal_block(lowering->variables, destination->block);
    }
}

static void count_jump(Lowering *lowering, Statement *label)
{
    Destination *destination = destination_of(lowering, label);
    if (++destination->jumps_seen == label->jump_count)
        seal(lowering, destination);
}

/* Some jumps are never met, since they lie in operands that are not evaluated. */
void seal_labels(Lowering *lowering)
{
    for (uint32_t i = 0; i < lowering->frame->labels.count; i++)
        seal(lowering, lowering->frame->labels.items[i]);
}

/* To free the outermost variable-length array is to free them all. */
void run_cleanups(Lowering *lowering, const Cleanup *from, const Cleanup *to)
{
    const Expression *release = NULL;
    for (; from && from != to && !is_dead(lowering); from = from->outer) {
        if (from->action && is_effect(from->action, OP_STACK_RESTORE)) {
            release = from->action;
        } else if (from->action) {
            count_step(lowering);
            lower_effects(lowering, from->action);
        }
    }
    if (release && !is_dead(lowering))
        lower_effects(lowering, release);
}

static bool is_listed(const CaseRange *range, Type type)
{
    return lane_bits(type) <= 64 && range->high - range->low < LISTED_RANGE_LIMIT;
}

static void test_range(Lowering *lowering, NodeId value, Type type, const CaseRange *range)
{
    Function *fn = lowering->fn;
    NodeId distance = build_binary(fn, OP_SUB, value, build_constant(fn, type, (Wide)range->low));
    NodeId is_within =
        build_compare(fn, OP_ULE, distance, build_constant(fn, type, (Wide)range->high - (Wide)range->low));
    Destination next = {0};
    branch_to(lowering, is_within, destination_of(lowering, range->label), &next, HINT_NONE);
    arrive_at(lowering, &next);
}

static Statement *label_for_constant(const Switch *choices, SignedWide value)
{
    for (uint32_t i = 0; i < choices->cases.count; i++)
        if (choices->cases.items[i].low <= value && value <= choices->cases.items[i].high)
            return choices->cases.items[i].label;
    return choices->default_label;
}

static void dispatch(Lowering *lowering, const Switch *choices, NodeId value, const CType *value_type)
{
    Function *fn = lowering->fn;
    Type type = ir_type(lowering, value_type);
    const CaseRange *first = choices->cases.items, *end = first ? first + choices->cases.count : first;
    if (is_constant(fn, value) && !is_dead(lowering)) {
        Wide bits = constant_lane(fn, value, 0);
        Statement *label = label_for_constant(
            choices, is_signed_ctype(value_type) ? wide_sign_extend(bits, lane_bits(type)) : (SignedWide)bits);
        if (label)
            jump_to(lowering, destination_of(lowering, label));
    }
    for (const CaseRange *range = first; range != end; range++)
        if (!is_listed(range, type))
            test_range(lowering, value, type, range);
    if (is_dead(lowering))
        return;
    Destination nowhere = {0},
                *otherwise = choices->default_label ? destination_of(lowering, choices->default_label) : &nowhere;
    if (lane_bits(type) > 64 || first == end) {
        jump_to(lowering, otherwise);
    } else {
        NodeId node = build_switch(fn, value, block_of(lowering, otherwise));
        for (const CaseRange *range = first; range != end; range++)
            for (SignedWide number = range->low; is_listed(range, type) && number <= range->high; number++)
                add_switch_case(fn, node, (uint64_t)number & low_mask(lane_bits(type)),
                                block_of(lowering, destination_of(lowering, range->label)));
        enter_limbo(lowering);
    }
    arrive_at(lowering, &nowhere);
    end_unreachable(lowering);
}

static void lower_switch(Lowering *lowering, const Statement *statement)
{
    const Switch *choices = statement->choices;
    if (!is_dead(lowering))
        dispatch(lowering, choices, lower_value(lowering, statement->value), statement->value->type);
    for (uint32_t i = 0; i < choices->cases.count; i++)
        count_jump(lowering, choices->cases.items[i].label);
    if (choices->default_label)
        count_jump(lowering, choices->default_label);
}

static void lower_jump(Lowering *lowering, const Statement *jump)
{
    Destination *destination = destination_of(lowering, jump->label), next = {0};
    if (jump->kind == STATEMENT_JUMP) {
        run_cleanups(lowering, jump->scope, jump->label->scope);
        jump_to(lowering, destination);
    } else {
        bool jumps_if_true = jump->kind == STATEMENT_JUMP_IF;
        lower_branch(lowering, jump->value, jumps_if_true ? destination : &next, jumps_if_true ? &next : destination,
                     HINT_NONE);
    }
    count_jump(lowering, jump->label);
    arrive_at(lowering, &next);
}

static void lower_label(Lowering *lowering, Statement *label)
{
    Destination *destination = destination_of(lowering, label);
    lowering->frame->era += label->may_bypass;
    (destination->jumps_seen < label->jump_count ? arrive_at_open : arrive_at)(lowering, destination);
}

static void lower_evaluation(Lowering *lowering, const Expression *value)
{
    lower_effects(lowering, value);
    /* No jump can enter the scope of a variable-length array, so none needs a phi for the stack that it saved. */
    if (value->kind == EXPRESSION_ASSIGN && is_effect(value->right, OP_STACK_SAVE))
        fix_value(lowering, value->left->entity, true);
}

static void lower_live_statement(Lowering *lowering, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_EVALUATE: lower_evaluation(lowering, statement->value); break;
    case STATEMENT_DECLARE: lower_declaration(lowering, statement->variable); break;
    case STATEMENT_LEAVE: run_cleanups(lowering, statement->scope, statement->outer_scope); break;
    case STATEMENT_RETURN: lower_return(lowering, statement->value, statement->scope); break;
    default: lower_assembly(lowering, statement);
    }
}

void lower_statements(Lowering *lowering, Statement *first)
{
    for (Statement *statement = first; statement; statement = statement->next) {
        if (statement->kind == STATEMENT_LABEL) {
            lower_label(lowering, statement);
            continue;
        }
        set_position(lowering, statement->position);
        count_step(lowering);
        if (statement->kind >= STATEMENT_JUMP && statement->kind <= STATEMENT_JUMP_UNLESS)
            lower_jump(lowering, statement);
        else if (statement->kind == STATEMENT_SWITCH)
            lower_switch(lowering, statement);
        else if (!is_dead(lowering))
            lower_live_statement(lowering, statement);
    }
}
