/* Decides whether a candidate refines the root, for all values of the inputs that their facts allow, by building the
 * circuits of both. Every rewrite that the search makes rests on this file, circuits.c and support/diagram.c alone. */
#include "analysis/transfer.h"
#include "search/window.h"

/* The order of the variables: whether each input is poison; the bits of shift counts and truth values, which steer the
 * rest; the other bits. Bits of one weight stand together, the highest first. */
enum { FIRST_STEERING = MAX_INPUTS, GROUP_SIZE = 64 * MAX_INPUTS };

static unsigned variable_of(const Window *window, unsigned input, unsigned bit)
{
    bool steers = window->parts[window->inputs[input]].is_count || window->facts[input].unsigned_max <= 1;
    return FIRST_STEERING + (steers ? 0 : GROUP_SIZE) + (63 - bit) * MAX_INPUTS + input;
}

static Diagram is_outside(Diagrams *diagrams, const Number *number, uint64_t low, uint64_t high, bool is_signed)
{
    uint64_t mask = low_mask(number->width), lowest = is_signed ? top_bit(number->width) : 0;
    Number bound = constant_number(low, number->width);
    Diagram below = (low & mask) == lowest ? NEVER : number_is_less(diagrams, number, &bound, is_signed);
    bound = constant_number(high, number->width);
    return ((high + 1) & mask) == lowest
               ? below
               : diagram_or(diagrams, below, number_is_less(diagrams, &bound, number, is_signed));
}

/* Returns when the input breaks its facts. One that is poison has no value, and is given any that keeps them. */
static Diagram encode_input(Window *window, unsigned input)
{
    Diagrams *diagrams = &window->diagrams;
    const ValueFacts *facts = &window->facts[input];
    Number *number = &window->numbers[window->inputs[input]];
    *number = constant_number(facts->ones, facts->width);
    Diagram some = NEVER, several = NEVER;
    for (unsigned i = 0; i < number->width; i++) {
        if (!((facts->zeros | facts->ones) >> i & 1))
            number->bits[i] = diagram_variable(diagrams, variable_of(window, input, i));
        if (facts->has_one_bit_at_most) {
            several = diagram_choose(diagrams, number->bits[i], some, several);
            some = diagram_or(diagrams, number->bits[i], some);
        }
    }
    number->poison = facts->is_never_poison ? NEVER : diagram_variable(diagrams, input);
    window->parts[window->inputs[input]].is_encoded = true;
    Diagram outside =
        diagram_or(diagrams, is_outside(diagrams, number, facts->unsigned_min, facts->unsigned_max, false),
                   is_outside(diagrams, number, (uint64_t)facts->signed_min, (uint64_t)facts->signed_max, true));
    return diagram_or(diagrams, outside, several);
}

static const Number *encode(Window *window, PartId id)
{
    Part *part = &window->parts[id];
    Number *number = &window->numbers[id];
    if (part->is_encoded)
        return number;
    const Number *operands[3] = {NULL};
    for (unsigned i = 0; i < COUNT_OF(operands) && part->operands[i]; i++)
        operands[i] = encode(window, part->operands[i]);
    *number = part->op == OP_CONSTANT
                  ? constant_number(part->constant, lane_bits(part->type))
                  : apply_circuit(&window->diagrams, part->op, part->flags, lane_bits(part->type), operands);
    part->is_encoded = true;
    return number;
}

static Diagram find_where_root_matters(Window *window)
{
    Diagrams *diagrams = &window->diagrams;
    *diagrams = create_diagrams(diagrams->arena, diagrams->budget);
    Diagram matters = ALWAYS;
    for (unsigned i = 0; i < window->input_count; i++)
        matters = diagram_and_not(diagrams, matters, encode_input(window, i));
    for (unsigned i = 0; i < window->given_count; i++)
        matters = diagram_and(diagrams, matters, encode(window, window->given[i])->bits[0]);
    return diagram_and_not(diagrams, matters, encode(window, window->root)->poison);
}

/* Adds the input for which `wrong` holds that is nearest to the `liked` bits. */
static void add_counterexample(Window *window, Diagram wrong, uint64_t *liked)
{
    const Diagrams *diagrams = &window->diagrams;
    while (wrong != ALWAYS) {
        uint32_t level = diagram_level(diagrams, wrong), place = (level - FIRST_STEERING) % GROUP_SIZE;
        uint64_t *value = &liked[place % MAX_INPUTS], bit = (uint64_t)1 << (63 - place / MAX_INPUTS);
        if (diagram_branch(diagrams, wrong, level, *value & bit) == NEVER)
            *value ^= bit;
        wrong = diagram_branch(diagrams, wrong, level, *value & bit);
    }
    for (unsigned i = 0; i < window->input_count; i++)
        liked[i] = (liked[i] & ~window->facts[i].zeros) | window->facts[i].ones;
    add_sample(window, liked);
}

Judgement judge_candidate(Window *window, PartId candidate)
{
    Diagrams *diagrams = &window->diagrams;
    if (window->matters == NEVER)
        window->matters = find_where_root_matters(window);
    const Number *root = encode(window, window->root), *other = encode(window, candidate);
    Diagram wrong = diagram_and(diagrams, window->matters, other->poison);
    for (unsigned i = 0; i < root->width && wrong == NEVER; i++)
        wrong = diagram_and(diagrams, window->matters, diagram_xor(diagrams, root->bits[i], other->bits[i]));
    if (is_spent(diagrams) || window->matters == NEVER)
        return CANDIDATE_UNDECIDED;
    if (wrong == NEVER)
        return CANDIDATE_PROVED;
    /* No sample can show that a candidate lets in the poison of an input. */
    for (uint32_t level = 0; level < FIRST_STEERING; level++)
        wrong = diagram_branch(diagrams, wrong, level, false);
    if (wrong == NEVER)
        return CANDIDATE_UNDECIDED;
    /* The lowest and the highest give the exact bounds of a range that was guessed too short. */
    for (unsigned kind = 0; kind < 3; kind++) {
        uint64_t liked[MAX_INPUTS];
        for (unsigned i = 0; i < MAX_INPUTS; i++)
            liked[i] = kind == 2 ? next_random(window) : -(uint64_t)kind;
        add_counterexample(window, wrong, liked);
    }
    return CANDIDATE_REFUTED;
}
