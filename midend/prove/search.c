/* The exhaustive search binds one unknown after another and turns back at the first false condition. The random one
 * is a walk: it changes a few unknowns at a time and keeps the change unless fewer assumptions hold, so it finds its
 * way into a narrow guard and then stays there. New values are edge cases, or are made from what other expressions
 * now are, or are worked out backward from an assumption that is not met. */
#include "prove/search.h"

#include "support/floats.h"

#include <math.h>

static void evaluate_forms(const Formula *formula, Expressions forms, Wide *values)
{
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *form = form_at(formula, forms.items[i]);
        if (form->op != FORM_UNKNOWN)
            values[forms.items[i]] = evaluate_form(formula, form, values);
    }
}

static unsigned count_false(Expressions conditions, const Wide *values)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < conditions.count; i++)
        count += !values[conditions.items[i]];
    return count;
}

unsigned count_false_conditions(const Question *question, Wide *values)
{
    evaluate_forms(question->formula, question->forms, values);
    return count_false(question->conditions, values);
}

/* ---- Every value ---- */

/* What can be worked out once `unknown`, and those of the levels before, have values. */
typedef struct {
    Expression unknown;
    Expressions forms, conditions;
} Level;

typedef struct {
    const Formula *formula;
    const Level *last;
    Wide *values;
    int64_t budget;
} Enumeration;

static Answer enumerate(Enumeration *enumeration, const Level *level)
{
    Wide count = (Wide)1 << width_of(enumeration->formula, level->unknown);
    for (Wide value = 0; value < count; value++) {
        enumeration->budget -= level->forms.count + 1;
        if (enumeration->budget < 0)
            return ANSWER_UNKNOWN;
        enumeration->values[level->unknown] = value;
        evaluate_forms(enumeration->formula, level->forms, enumeration->values);
        if (count_false(level->conditions, enumeration->values) > 0)
            continue;
        Answer answer = level == enumeration->last ? ANSWER_YES : enumerate(enumeration, level + 1);
        if (answer != ANSWER_NO)
            return answer;
    }
    return ANSWER_NO;
}

Answer search_exhaustively(const Question *question, Wide *values, uint64_t budget)
{
    enum { MAX_BITS = 26 }; /* guards prune, so this is more than the budget would seem to allow */
    const Formula *formula = question->formula;
    Level *levels = arena_array(formula->arena, Level, question->unknowns.count + 1);
    uint32_t *level_of = arena_array(formula->arena, uint32_t, formula->forms.count), count = 0, bits = 0;
    for (Role role = ROLE_CONSTANT; role <= ROLE_CHOICE; role++)
        for (uint32_t i = 0; i < question->unknowns.count; i++) {
            Expression id = question->unknowns.items[i];
            if (form_at(formula, id)->unknown.role == role) {
                levels[level_of[id] = ++count].unknown = id;
                bits += width_of(formula, id);
            }
        }
    if (bits > MAX_BITS)
        return ANSWER_UNKNOWN;
    for (uint32_t i = 0; i < question->forms.count; i++) {
        Expression id = question->forms.items[i];
        const Form *form = form_at(formula, id);
        if (form->op == FORM_APPLY)
            return ANSWER_UNKNOWN; /* one function is tried, not all */
        for (unsigned k = 0; k < form->count; k++)
            level_of[id] = level_of[form->operands[k]] > level_of[id] ? level_of[form->operands[k]] : level_of[id];
        list_push(formula->arena, &levels[level_of[id]].forms, id);
    }
    for (uint32_t i = 0; i < question->conditions.count; i++)
        list_push(formula->arena, &levels[level_of[question->conditions.items[i]]].conditions,
                  question->conditions.items[i]);
    return enumerate(&(Enumeration){formula, &levels[count], values, (int64_t)budget}, levels);
}

/* ---- Edge and random values ---- */

typedef struct {
    const Question *question;
    Wide *values;
    uint64_t state;
} Walk;

/* SplitMix64. */
static uint64_t next_random(Walk *walk)
{
    uint64_t bits = walk->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static unsigned below(Walk *walk, unsigned limit) { return (unsigned)((next_random(walk) >> 32) * limit >> 32); }
static Expression any_of(Walk *walk, Expressions list) { return list.items[below(walk, list.count)]; }

static Wide pick_float(Walk *walk, unsigned width)
{
    Wide infinity = infinity_bits(width), sign = (Wide)below(walk, 2) << (width - 1);
    const Wide edges[] = {
        0, 1, infinity & -infinity, infinity - 1, infinity, infinity + 1, infinity | quiet_bit(width)};
    if (below(walk, 3) == 0)
        return sign | edges[below(walk, COUNT_OF(edges))];
    long double value = below(walk, 2) ? below(walk, 9) / 2.0L : ldexpl(1, (int)below(walk, 140) - 10);
    return sign | (float_to_bits(value, width) + (below(walk, 4) ? 0 : below(walk, 3) - 1));
}

static Wide pick_integer(Walk *walk, unsigned width, Wide old)
{
    Wide noise = (Wide)next_random(walk) << 64 | next_random(walk), bit = (Wide)1 << below(walk, width);
    Wide other = walk->values[any_of(walk, walk->question->forms)];
    const Wide values[] = {
        0,
        below(walk, 4),
        below(walk, width + 2),
        below(walk, width + 2),
        (Wide)1 << (width - 1),
        bit,
        bit - 1,
        (bit - 1) << below(walk, width),
        noise,
        noise & (bit - 1),
        noise & -bit,
        old ^ bit,
        other,
        other,
        other,
        other - old,
        old & other,
        old | other,
    };
    Wide value = values[below(walk, COUNT_OF(values))];
    const Wide variants[] = {value, value, value, value, value, ~value, ~value, -value, value + 1, value - 1};
    return variants[below(walk, COUNT_OF(variants))];
}

/* Now and then the other lanes get the value too, or a guard on many lanes would never hold. */
static void change(Walk *walk, Expression id)
{
    const Question *question = walk->question;
    const Form *form = form_at(question->formula, id);
    Unknown unknown = form->unknown;
    bool is_float = unknown.detail && (unknown.role == ROLE_CONSTANT || unknown.role == ROLE_VALUE);
    Wide value = unknown.role == ROLE_POISON  ? below(walk, 8) == 0
                 : is_float && below(walk, 3) ? pick_float(walk, form->width)
                                              : pick_integer(walk, form->width, walk->values[id]);
    walk->values[id] = value & wide_mask(form->width);
    for (uint32_t i = below(walk, 3) ? 0 : question->unknowns.count; i > 0; i--) {
        const Form *other = form_at(question->formula, question->unknowns.items[i - 1]);
        if (other->unknown.subject == unknown.subject && other->unknown.role == unknown.role &&
            other->unknown.detail == unknown.detail && other->width == form->width)
            walk->values[question->unknowns.items[i - 1]] = walk->values[id];
    }
}

/* What operand `side` must be for the result to be `wanted`, if the other stays as it is; or else a guess. */
static Wide work_backward(Walk *walk, const Form *form, unsigned side, Wide wanted)
{
    Wide own = walk->values[form->operands[side]], other = walk->values[form->operands[!side]];
    Wide guess = pick_integer(walk, width_of(walk->question->formula, form->operands[side]), own);
    switch (form->op) {
    case PRIMITIVE_EQ: return wanted ? other : guess;
    case PRIMITIVE_ULT:
    case PRIMITIVE_SLT: return below(walk, 2) ? guess : !wanted ? other : side ? other + 1 : other - 1;
    case PRIMITIVE_AND: return wanted | (own & ~other);
    case PRIMITIVE_OR: return wanted & (own | ~other);
    case PRIMITIVE_XOR: return wanted ^ other;
    case PRIMITIVE_ADD: return wanted - other;
    case PRIMITIVE_SUB: return side ? other - wanted : wanted + other;
    case PRIMITIVE_SHL: return side || other >= form->width ? guess : wanted >> other;
    case PRIMITIVE_LSHR:
    case PRIMITIVE_ASHR: return side || other >= form->width ? guess : wanted << other;
    case PRIMITIVE_SELECT: return side ? wanted : !own;
    default: return form->count == 1 && form->op < PRIMITIVE_POPCOUNT ? wanted : guess;
    }
}

/* Follows one path down to an unknown, and gives it the value that would make the expression `wanted`. */
static void steer(Walk *walk, Expression id, Wide wanted)
{
    const Formula *formula = walk->question->formula;
    for (const Form *form = form_at(formula, id); form->count > 0; form = form_at(formula, id)) {
        unsigned side = form->count > 1 && below(walk, 2);
        if (form->op == PRIMITIVE_SELECT)
            side = below(walk, 4) == 0 ? 0 : walk->values[form->operands[0]] ? 1 : 2;
        else if (form->count > 1 && (is_known(formula, form->operands[side]) ||
                                     (form->width == 1 && form->op != PRIMITIVE_XOR && !is_comparison_form(form->op) &&
                                      walk->values[form->operands[side]] == wanted)))
            side = !side;
        id = form->operands[side];
        wanted = work_backward(walk, form, side, wanted) & wide_mask(width_of(formula, id));
    }
    if (!is_known(formula, id))
        walk->values[id] = wanted;
}

Answer search_randomly(const Question *question, Wide *values, uint64_t budget)
{
    enum { STEPS_BETWEEN_RESTARTS = 256, MAX_CHANGES = 3 };
    Walk walk = {question, values, question->hash};
    Expressions unknowns = question->unknowns, assumptions = question->conditions;
    assumptions.count -= assumptions.count > 0;
    Arena *arena = question->formula->arena;
    Wide *kept = arena_array(arena, Wide, question->forms.count);
    Expressions unmet = {0};
    for (uint64_t step = 0; step * question->forms.count <= budget; step++) {
        bool restarts = step % STEPS_BETWEEN_RESTARTS == 0;
        bool steers = !restarts && unmet.count > 0 && below(&walk, 4) > 0;
        for (unsigned i = steers ? 1 + below(&walk, unmet.count) : 0; i > 0; i--)
            steer(&walk, any_of(&walk, unmet), true);
        for (unsigned i = restarts ? unknowns.count
                          : steers ? 0
                                   : 1 + below(&walk, MAX_CHANGES);
             i > 0 && unknowns.count; i--)
            change(&walk, restarts ? unknowns.items[i - 1] : any_of(&walk, unknowns));
        if (count_false_conditions(question, values) == 0)
            return ANSWER_YES;
        if (restarts || count_false(assumptions, values) <= unmet.count) {
            unmet.count = 0;
            for (uint32_t i = 0; i < assumptions.count; i++)
                if (!values[assumptions.items[i]])
                    list_push(arena, &unmet, assumptions.items[i]);
            for (uint32_t i = 0; i < question->forms.count; i++)
                kept[i] = values[question->forms.items[i]];
        } else {
            for (uint32_t i = 0; i < question->forms.count; i++)
                values[question->forms.items[i]] = kept[i];
        }
    }
    return ANSWER_UNKNOWN;
}
