/* Decides whether a candidate refines the root, for all values of the inputs that their facts allow, by building the
 * circuits of both. Every rewrite that the search makes rests on this file, circuits.c and diagram.c alone. */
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

static Bit is_outside(Diagrams *diagrams, const Number *number, uint64_t low, uint64_t high, bool is_signed)
{
    uint64_t mask = low_mask(number->width), lowest = is_signed ? top_bit(number->width) : 0;
    Number bound = constant_number(low, number->width);
    Bit below = (low & mask) == lowest ? NEVER : number_is_less(diagrams, number, &bound, is_signed);
    bound = constant_number(high, number->width);
    return ((high + 1) & mask) == lowest ? below
                                         : bit_or(diagrams, below, number_is_less(diagrams, &bound, number, is_signed));
}

/* Returns when the input breaks its facts. One that is poison has no value, and is given any that keeps them. */
static Bit encode_input(Window *window, unsigned input)
{
    Diagrams *diagrams = &window->diagrams;
    const ValueFacts *facts = &window->facts[input];
    Number *number = &window->numbers[window->inputs[input]];
    *number = constant_number(facts->ones, facts->width);
    Bit some = NEVER, several = NEVER;
    for (unsigned i = 0; i < number->width; i++) {
        if (!((facts->zeros | facts->ones) >> i & 1))
            number->bits[i] = bit_variable(diagrams, variable_of(window, input, i));
        if (facts->has_one_bit_at_most) {
            several = bit_choose(diagrams, number->bits[i], some, several);
            some = bit_or(diagrams, number->bits[i], some);
        }
    }
    number->poison = facts->is_never_poison ? NEVER : bit_variable(diagrams, input);
    window->parts[window->inputs[input]].is_encoded = true;
    Bit outside = bit_or(diagrams, is_outside(diagrams, number, facts->unsigned_min, facts->unsigned_max, false),
                         is_outside(diagrams, number, (uint64_t)facts->signed_min, (uint64_t)facts->signed_max, true));
    return bit_or(diagrams, outside, several);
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

static Bit find_where_root_matters(Window *window)
{
    Diagrams *diagrams = &window->diagrams;
    clear_diagrams(diagrams);
    Bit matters = ALWAYS;
    for (unsigned i = 0; i < window->input_count; i++)
        matters = bit_and_not(diagrams, matters, encode_input(window, i));
    for (unsigned i = 0; i < window->given_count; i++)
        matters = bit_and(diagrams, matters, encode(window, window->given[i])->bits[0]);
    return bit_and_not(diagrams, matters, encode(window, window->root)->poison);
}

/* Adds the input for which `wrong` holds that is nearest to the `liked` bits. */
static void add_counterexample(Window *window, Bit wrong, uint64_t *liked)
{
    while (wrong != ALWAYS) {
        const Decision *decision = &window->diagrams.decisions[wrong];
        unsigned place = (decision->variable - FIRST_STEERING) % GROUP_SIZE;
        uint64_t *value = &liked[place % MAX_INPUTS], bit = (uint64_t)1 << (63 - place / MAX_INPUTS);
        if ((*value & bit ? decision->if_set : decision->if_clear) == NEVER)
            *value ^= bit;
        wrong = *value & bit ? decision->if_set : decision->if_clear;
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
    Bit wrong = bit_and(diagrams, window->matters, other->poison);
    for (unsigned i = 0; i < root->width && wrong == NEVER; i++)
        wrong = bit_and(diagrams, window->matters, bit_xor(diagrams, root->bits[i], other->bits[i]));
    if (is_out_of_steps(diagrams) || window->matters == NEVER)
        return CANDIDATE_UNDECIDED;
    if (wrong == NEVER)
        return CANDIDATE_PROVED;
    /* No sample can show that a candidate lets in the poison of an input. */
    while (diagrams->decisions[wrong].variable < FIRST_STEERING)
        wrong = diagrams->decisions[wrong].if_clear;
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
