/* Cuts questions out of a claim. Leaving an assumption out can only make a fault easier to find, so a "no" to the
 * smaller question is a "no" to the whole. */
#include "prove/claim.h"

static void include(Question *question, Expression id)
{
    if (question->positions[id])
        return;
    Formula *formula = question->formula;
    const Form *form = form_at(formula, id);
    for (unsigned i = 0; i < form->count; i++)
        include(question, form->operands[i]);
    list_push(formula->arena, &question->forms, id);
    question->positions[id] = question->forms.count;
    uint64_t hash = hash_step(question->hash, pair_key(form->op, form->width));
    if (form->op == FORM_UNKNOWN)
        list_push(formula->arena, &question->unknowns, id);
    else
        hash = hash_step(hash_step(hash, (uint64_t)form->value), (uint64_t)(form->value >> 64));
    for (unsigned i = 0; i < form->count; i++)
        hash = hash_step(hash, question->positions[form->operands[i]]);
    question->hash = hash;
}

Question pose_question(Formula *formula, Expressions conditions)
{
    Question question = {formula, conditions, .positions = arena_array(formula->arena, uint32_t, formula->forms.count)};
    /* The last condition goes first, as it is the one that names the lane. */
    for (uint32_t i = conditions.count; i-- > 0;) {
        include(&question, conditions.items[i]);
        question.hash = hash_step(question.hash, question.positions[conditions.items[i]]);
    }
    return question;
}

enum { READS_LANE = 1, SHARES_LANE = 2 };

/* By Expression: how it is related to the unknowns of the question. */
static uint8_t *relate(const Question *question)
{
    const Formula *formula = question->formula;
    uint8_t *relations = arena_array(formula->arena, uint8_t, formula->forms.count);
    for (Expression id = 0; id < formula->forms.count; id++) {
        const Form *form = form_at(formula, id);
        if (form->op == FORM_UNKNOWN) {
            bool is_lane = form->unknown.role == ROLE_CONSTANT || form->unknown.role == ROLE_VALUE ||
                           form->unknown.role == ROLE_POISON;
            relations[id] = !is_lane ? 0 : question->positions[id] ? READS_LANE | SHARES_LANE : READS_LANE;
        }
        for (unsigned i = 0; i < form->count; i++)
            relations[id] |= relations[form->operands[i]];
    }
    return relations;
}

static void add_related(Expressions *conditions, Expressions assumptions, const uint8_t *relations, Arena *arena)
{
    for (uint32_t i = 0; i < assumptions.count; i++) {
        unsigned relation = relations ? relations[assumptions.items[i]] : 0;
        if (relation & SHARES_LANE || !(relation & READS_LANE))
            list_push(arena, conditions, assumptions.items[i]);
    }
}

static bool has_several_lanes(const Formula *formula)
{
    for (Expression id = 0; id < formula->forms.count; id++)
        if (form_at(formula, id)->op == FORM_UNKNOWN &&
            (form_at(formula, id)->unknown.lane || form_at(formula, id)->unknown.thread))
            return true;
    return false;
}

Question ask_about_fault(Claim *claim, const Fault *fault, bool is_whole)
{
    Formula *formula = &claim->formula;
    Expression happens = fault->happens;
    Question question = pose_question(formula, (Expressions){&happens, 1, 1});
    /* A guard may bring in another variable, whose facts then matter too. */
    for (unsigned round = 0; round < 2; round++) {
        const uint8_t *relations = is_whole || !has_several_lanes(formula) ? NULL : relate(&question);
        Expressions conditions = {0};
        add_related(&conditions, claim->guards, relations, formula->arena);
        add_related(&conditions, claim->givens, relations, formula->arena);
        list_push(formula->arena, &conditions, happens);
        question = pose_question(formula, conditions);
        if (!relations)
            break;
    }
    return question;
}

static void add_ways(Formula *formula, Expressions *ways, Expression id)
{
    const Form *form = form_at(formula, id);
    if (form->op == PRIMITIVE_OR) {
        add_ways(formula, ways, form->operands[0]);
        add_ways(formula, ways, form->operands[1]);
    } else {
        list_push(formula->arena, ways, id);
    }
}

/* A conjunct that is a disjunction, or none. */
static Expression find_disjunction(const Formula *formula, Expression id)
{
    const Form *form = form_at(formula, id);
    if (form->op != PRIMITIVE_AND)
        return form->op == PRIMITIVE_OR ? id : NO_EXPRESSION;
    Expression found = find_disjunction(formula, form->operands[1]);
    return found ? found : find_disjunction(formula, form->operands[0]);
}

Expressions list_ways(Formula *formula, const Fault *fault)
{
    Expression disjunction = find_disjunction(formula, fault->happens);
    Expressions ways = {0};
    add_ways(formula, &ways, disjunction ? disjunction : TRUE_EXPRESSION);
    return ways;
}

Question ask_about_guards(Claim *claim)
{
    Formula *formula = &claim->formula;
    Expressions conditions = {0};
    add_related(&conditions, claim->guards, NULL, formula->arena);
    add_related(&conditions, claim->givens, NULL, formula->arena);
    Expressions unknowns = pose_question(formula, conditions).unknowns;
    for (uint32_t i = 0; i < unknowns.count; i++)
        if (form_at(formula, unknowns.items[i])->unknown.role == ROLE_POISON) {
            Expression is_sound = make_not(formula, unknowns.items[i]);
            list_push(formula->arena, &conditions, is_sound);
        }
    /* The last condition stands for the fault, which a search does not steer toward. */
    list_push(formula->arena, &conditions, TRUE_EXPRESSION);
    return pose_question(formula, conditions);
}
