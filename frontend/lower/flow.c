/* Jumps, and the operators that branch: &&, || and ?:. A branch on a constant makes no edge to the other side. */
#include "lower/lower.h"
#include "sema/builtins.h"

/* The operations worth computing in vain, so that a value needs no branch. */
enum { SPECULATION_BUDGET = 6 };

void enter_limbo(Lowering *lowering) { lowering->fn->cursor = at_end(lowering->limbo); }

void end_unreachable(Lowering *lowering)
{
    if (!is_dead(lowering))
        build_unreachable(lowering->fn);
    enter_limbo(lowering);
}

BlockId block_of(Lowering *lowering, Destination *destination)
{
    if (!destination->block)
        destination->block = create_block(lowering->fn);
    return destination->block;
}

void jump_to(Lowering *lowering, Destination *destination)
{
    if (!is_dead(lowering))
        build_jump(lowering->fn, block_of(lowering, destination));
    enter_limbo(lowering);
}

void branch_to(Lowering *lowering, NodeId condition, Destination *if_true, Destination *if_false, BranchHint hint)
{
    Function *fn = lowering->fn;
    condition = resolve(fn, condition);
    if (is_dead(lowering) || is_constant(fn, condition)) {
        jump_to(lowering, is_constant_equal_to(fn, condition, 0) ? if_false : if_true);
        return;
    }
    BlockId from = fn->cursor.block, taken = block_of(lowering, if_true);
    build_branch(fn, condition, taken, block_of(lowering, if_false));
    fn->nodes[terminator(fn, from)].immediate = hint;
    enter_limbo(lowering);
}

void arrive_at(Lowering *lowering, Destination *destination)
{
    Function *fn = lowering->fn;
    BlockId block = destination->block;
    if (!block)
        return;
    jump_to(lowering, destination);
    fn->cursor = at_end(block);
    enter_block(lowering->variables, block);
}

void arrive_at_open(Lowering *lowering, Destination *destination)
{
    open_block(lowering->variables, block_of(lowering, destination));
    destination->is_open = true;
    arrive_at(lowering, destination);
}

static BranchHint opposite(BranchHint hint)
{
    return hint == HINT_NONE ? hint : hint == HINT_LIKELY ? HINT_UNLIKELY : HINT_LIKELY;
}

/* Whether the conversion gives zero for zero alone. */
static bool keeps_truth(const Expression *conversion)
{
    const CType *from = conversion->left->type, *to = conversion->type;
    return to->kind == C_BOOL || (is_integer_ctype(from) && is_integer_ctype(to) && to->size >= from->size);
}

/* A chain of && or of || leans to the left, and may be of any length. */
static void lower_chain(Lowering *lowering, const Expression *chain, Destination *if_true, Destination *if_false,
                        BranchHint hint)
{
    uint32_t mark = lowering->spine.count;
    const Expression *operand = chain;
    for (; operand->kind == chain->kind; operand = operand->left)
        list_push(lowering->sema->arena, &lowering->spine, operand->right);
    bool is_and = chain->kind == EXPRESSION_AND;
    /* That all of an && is unlikely says little about each part, and likewise for a likely ||. */
    BranchHint early_hint = (hint == HINT_LIKELY) == is_and ? hint : HINT_NONE;
    for (; lowering->spine.count > mark; operand = list_pop(&lowering->spine)) {
        Destination next = {0};
        lower_branch(lowering, operand, is_and ? &next : if_true, is_and ? if_false : &next, early_hint);
        arrive_at(lowering, &next);
    }
    lower_branch(lowering, operand, if_true, if_false, hint);
}

void lower_branch(Lowering *lowering, const Expression *condition, Destination *if_true, Destination *if_false,
                  BranchHint hint)
{
    if (is_dead(lowering))
        return;
    lowering->depth++;
    if (condition->kind == EXPRESSION_NOT)
        lower_branch(lowering, condition->left, if_false, if_true, opposite(hint));
    else if (condition->kind == EXPRESSION_AND || condition->kind == EXPRESSION_OR)
        lower_chain(lowering, condition, if_true, if_false, hint);
    else if (condition->kind == EXPRESSION_CONVERT && keeps_truth(condition))
        lower_branch(lowering, condition->left, if_true, if_false, hint);
    else if (condition->kind == EXPRESSION_BUILTIN && condition->operation == BUILTIN_EXPECT)
        lower_branch(lowering, condition->arguments[0], if_true, if_false,
                     condition->arguments[1]->bits ? HINT_LIKELY : HINT_UNLIKELY);
    else
        branch_to(lowering, lower_truth(lowering, condition), if_true, if_false, hint);
    lowering->depth--;
}

/* Whether the expression can neither trap nor touch memory, and fits in what is left of the budget. */
static bool is_speculable(const Lowering *lowering, const Expression *expression, int *budget)
{
    switch (expression->kind) {
    case EXPRESSION_INTEGER:
    case EXPRESSION_FLOAT: return true;
    case EXPRESSION_ENTITY:
        return expression->entity->kind == ENTITY_LOCAL && is_promoted(lowering, expression->entity);
    case EXPRESSION_ADDRESS: return expression->left->kind == EXPRESSION_STRING;
    case EXPRESSION_CONVERT:
        if (is_floating(expression->type) != is_floating(expression->left->type) || expression->type->size > 8)
            return false;
        return expression->left->kind != EXPRESSION_CONVERT && is_speculable(lowering, expression->left, budget);
    case EXPRESSION_NEGATE:
    case EXPRESSION_COMPLEMENT:
    case EXPRESSION_NOT: return --*budget >= 0 && is_speculable(lowering, expression->left, budget);
    case EXPRESSION_ARITHMETIC:
        if (expression->op == '/' || expression->op == '%')
            return false;
        /* fall through */
    case EXPRESSION_COMPARE:
    case EXPRESSION_OFFSET:
    case EXPRESSION_AND:
    case EXPRESSION_OR:
    case EXPRESSION_CONDITIONAL: --*budget; /* fall through */
    case EXPRESSION_ARMS:
        return *budget >= 0 && is_speculable(lowering, expression->left, budget) &&
               is_speculable(lowering, expression->right, budget);
    default: return false;
    }
}

static bool is_cheap(const Lowering *lowering, const Expression *expression)
{
    int budget = SPECULATION_BUDGET;
    return lowering->module->options->optimisation_level > 0 && is_speculable(lowering, expression, &budget);
}

static NodeId lower_logical_value(Lowering *lowering, const Expression *logical)
{
    Function *fn = lowering->fn;
    bool is_and = logical->kind == EXPRESSION_AND;
    int length = 0;
    for (const Expression *link = logical; link->kind == logical->kind && length <= SPECULATION_BUDGET;
         link = link->left)
        length++;
    if (length <= SPECULATION_BUDGET && is_cheap(lowering, logical->right)) {
        NodeId left = lower_truth(lowering, logical->left), right = lower_truth(lowering, logical->right);
        NodeId settled = build_constant(fn, TYPE_I1, !is_and);
        return build_select(fn, left, is_and ? right : settled, is_and ? settled : right);
    }
    VariableId result = create_variable(lowering->variables, TYPE_I1);
    Destination rest = {0}, end = {0};
    set_variable(lowering, result, build_constant(fn, TYPE_I1, !is_and));
    lower_branch(lowering, logical->left, is_and ? &rest : &end, is_and ? &end : &rest, HINT_NONE);
    arrive_at(lowering, &rest);
    if (!is_dead(lowering))
        set_variable(lowering, result, lower_truth(lowering, logical->right));
    arrive_at(lowering, &end);
    return get_variable(lowering, result);
}

NodeId lower_truth(Lowering *lowering, const Expression *condition)
{
    switch (condition->kind) {
    case EXPRESSION_INTEGER:
    case EXPRESSION_FLOAT: return build_constant(lowering->fn, TYPE_I1, is_constant_true(condition));
    case EXPRESSION_NOT: return build_not(lowering->fn, lower_truth(lowering, condition->left));
    case EXPRESSION_AND:
    case EXPRESSION_OR: return lower_logical_value(lowering, condition);
    case EXPRESSION_COMPARE: {
        NodeId left = lower_value(lowering, condition->left);
        return compare_values(lowering, condition, left, lower_value(lowering, condition->right));
    }
    default: return test_nonzero(lowering, lower_value(lowering, condition));
    }
}

Place lower_conditional(Lowering *lowering, const Expression *conditional)
{
    const Expression *arms = conditional->right;
    CType *type = conditional->type;
    bool is_void = type->kind == C_VOID;
    bool is_plain_test = conditional->left->kind != EXPRESSION_BUILTIN;
    if (!is_void && is_plain_test && is_cheap(lowering, arms)) {
        NodeId condition = lower_truth(lowering, conditional->left), if_true = lower_value(lowering, arms->left);
        return value_place(type, build_select(lowering->fn, condition, if_true, lower_value(lowering, arms->right)));
    }
    Place result = is_void ? value_place(type, NO_NODE) : temporary_place(lowering, type);
    Destination starts[2] = {{0}}, end = {0};
    lower_branch(lowering, conditional->left, &starts[0], &starts[1], HINT_NONE);
    for (int i = 0; i < 2; i++) {
        arrive_at(lowering, &starts[i]);
        if (is_dead(lowering))
            continue;
        if (is_void)
            lower_effects(lowering, i ? arms->right : arms->left);
        else
            initialise_place(lowering, result, i ? arms->right : arms->left);
        jump_to(lowering, &end);
    }
    arrive_at(lowering, &end);
    return settle_place(lowering, result);
}
